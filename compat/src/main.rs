//! Prints a hash for each pinned scene and each scene of the gallery, to compare between builds.
//! It fails if a pinned hash has changed.

use std::error::Error;
use tickscope::scenario::Scenario;
use tickscope_compat::{PINNED, PINNED_TICKS, frozen_setup, run};

fn main() -> Result<(), Box<dyn Error>> {
    for (name, pinned) in PINNED {
        let Some(setup) = if_it_can_run(frozen_setup(name))? else { continue };
        let hash = run(setup.with_ticks(PINNED_TICKS))?.hash;
        println!("pinned/{name} {hash:016x}");
        if hash != pinned {
            return Err(format!("{name} should give {pinned:016x}").into());
        }
    }
    let registry = tickscope::registry();
    for fixture in tickscope_fixtures::all() {
        let read =
            Scenario::parse(fixture.text, fixture.path, &tickscope_fixtures::file, &registry);
        let Some(scenario) = if_it_can_run(read.map_err(Into::into))? else { continue };
        println!("{} {:016x}", fixture.path, run(scenario.into_setup())?.hash);
    }
    Ok(())
}

/// `None` for a scene whose physics this build was made without.
fn if_it_can_run<T>(loaded: Result<T, Box<dyn Error>>) -> Result<Option<T>, Box<dyn Error>> {
    match loaded {
        Err(error) if !cfg!(feature = "rapier") && error.to_string().contains("without Rapier") => {
            Ok(None)
        }
        other => other.map(Some),
    }
}
