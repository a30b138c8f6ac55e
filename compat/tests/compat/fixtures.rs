use rayon::prelude::*;
use tickscope::Setup;
use tickscope_compat::{PINNED, PINNED_TICKS, frozen, frozen_setup, run};

fn all_fixtures() -> Vec<(String, Setup)> {
    let entries = |folder| std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = entries(frozen("fixtures")).filter(|path| path.is_dir()).flat_map(entries);
    let scenarios = files.filter(|path| path.extension().is_some_and(|it| it == "ron"));
    let names = scenarios.map(|path| path.to_str().unwrap().to_owned());
    let all: Vec<_> = names.map(|name| (name.clone(), frozen_setup(&name).unwrap())).collect();
    assert_eq!(all.len(), 31);
    all
}

#[test]
fn every_released_fixture_loads_and_meets_its_expectations() {
    all_fixtures().into_par_iter().for_each(|(name, setup)| {
        let summary = run(setup).unwrap();
        assert!(summary.passed(), "{name}: {:?} {:?}", summary.failures, summary.verdicts);
    });
}

#[test]
fn the_classics_and_scripts_give_the_bits_that_they_were_released_with() {
    for (name, pinned) in PINNED {
        let hash = run(frozen_setup(name).unwrap().with_ticks(PINNED_TICKS)).unwrap().hash;
        assert_eq!(format!("{hash:016x}"), format!("{pinned:016x}"), "{name}");
    }
}
