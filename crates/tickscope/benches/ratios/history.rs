//! What recording costs, and what seeking costs.

use crate::crowd::{crush, median};
use crate::{BenchResult, best_of, memory, report, scenes, time};
use std::path::Path;
use std::time::Duration;
use tickscope::scenario::Scenario;
use tickscope::timeline::{History, Mover, Provenance, Recorder, Recording, Timeline};
use tickscope::{Setup, Watch, World, registry};

/// Both sides of a seek are timed so often, or one busy moment would pass for a slow minute.
const ROUNDS: usize = 3;

pub(crate) fn recording() -> BenchResult {
    let (setup, folder) = (crush(1000), tempfile::tempdir()?);
    let (start, path) = (World::new(&registry(), setup.clone())?, folder.path().join("crush.mcap"));
    let (mut plain, mut recorded) = (Duration::MAX, Duration::MAX);
    for _ in 0..5 {
        let mut world = start.clone();
        plain = plain.min(time(|| (0..setup.ticks).for_each(|_| drop(world.step(&Watch::NONE)))));
        let (mut world, watch) = (start.clone(), Watch::default());
        recorded = recorded.min(time(|| {
            let mut recorder =
                Recorder::create(&path, &setup, Mover::World).expect("the folder can be written");
            (0..setup.ticks)
                .try_for_each(|_| recorder.push(world.step(&watch)))
                .and_then(|()| recorder.finish())
                .expect("the disk has room");
        }));
    }
    let bytes = std::fs::metadata(&path)?.len() as f64 / (1000 * setup.ticks) as f64;
    report(
        "the crush of 1,000 recorded, against untraced",
        recorded.div_duration_f64(plain),
        format_args!("{recorded:.0?} and {plain:.0?}"),
    );
    report("bytes on disk for each agent-tick", bytes, format_args!("64 agents watched"));
    if scenes::maps().is_some() && memory::can_measure() {
        hunters(&path)?;
        late_explain(&path)?;
    }
    Ok(())
}

/// As `tickscope run --record` does.
pub(crate) fn record(mut world: World, path: &Path) -> BenchResult {
    let (mut recorder, watch) =
        (Recorder::create(path, world.setup(), Mover::World)?, Watch::default());
    for _ in 0..world.setup().ticks {
        recorder.push(world.step(&watch))?;
        recorder.offer_checkpoint(world.brain(), world.setup());
    }
    Ok(recorder.finish()?)
}

fn hunters(path: &Path) -> BenchResult {
    let start = World::new(&registry(), scenes::load("100-hunters").with_ticks(1800))?;
    let (ticks, mut times) = (start.setup().ticks, [0; 2]);
    for _ in 0..5 {
        let (before, mut world) = (memory::cpu_time(), start.clone());
        (0..ticks).for_each(|_| drop(world.step(&Watch::NONE)));
        let between = memory::cpu_time();
        record(start.clone(), path)?;
        times = [times[0] + between - before, times[1] + memory::cpu_time() - between];
    }
    report(
        "100-hunters recorded, in CPU time against untraced",
        times[1] as f64 / times[0] as f64,
        format_args!("for 30 s"),
    );
    let bytes =
        std::fs::metadata(path)?.len() as f64 / (start.frame().agents.len() as u64 * ticks) as f64;
    report("bytes on disk for each agent-tick", bytes, format_args!("64 agents watched"));
    Ok(())
}

fn late_explain(path: &Path) -> BenchResult {
    let world = World::new(&registry(), scenes::load("an-hour"))?;
    let hunter =
        world.frame().agents.iter().rfind(|agent| agent.kind == "k0").ok_or("it has no hunter")?;
    let (name, last) = (hunter.name.clone(), world.setup().ticks - 1);
    record(world, path)?;
    let [early, late] = [100, last].map(|tick| {
        best_of(ROUNDS, || {
            let explained =
                Timeline::open(&registry(), path).and_then(|mut it| it.explain(tick, &name));
            assert_eq!(explained.expect("it was recorded").provenance, Provenance::Rederived);
        })
    });
    report(
        "an-hour: opening and a late explain, against an early one",
        late.div_duration_f64(early),
        format_args!("{late:.0?} and {early:.0?}"),
    );
    Ok(())
}

pub(crate) fn seeking() -> BenchResult {
    seek_in("crush of 1,000", crush(1000))?;
    for name in ["soccer/match.ron", "pathing/classic.ron"] {
        let path = format!("{}/../../fixtures/{name}", env!("CARGO_MANIFEST_DIR"));
        seek_in(name, Scenario::load(path, &registry())?.into_setup())?;
    }
    Ok(())
}

fn seek_in(name: &str, setup: Setup) -> BenchResult {
    let ticks = (600.0 * setup.tick_rate) as u64;
    let start = World::new(&registry(), setup.clone())?;
    let run = || {
        let mut world = start.clone();
        (0..ticks).for_each(|_| drop(world.step(&Watch::default())));
    };
    let sixty = best_of(ROUNDS, run) / (ticks / 60) as u32;

    let (mut timeline, folder) = (Timeline::new(&registry(), setup)?, tempfile::tempdir()?);
    timeline.extend_to(ticks - 1)?;
    timeline.save(folder.path().join("run.mcap"))?;
    // The clone keeps every block, while a budget of nothing empties the cache that it shares.
    let live = timeline.current().history.clone();
    timeline.set_budget(0);
    let file = Recording::open(folder.path().join("run.mcap"))?;
    for (place, history) in [("memory", &live), ("a file", &file.current().history)] {
        assert_eq!(history.range(), 0..ticks);
        let mut tenths = [Duration::MAX; 10];
        for _ in 0..ROUNDS {
            for (tenth, best) in (0..).zip(&mut tenths) {
                *best = cold_seek(history, tenth * ticks / 10..(tenth + 1) * ticks / 10).min(*best);
            }
        }
        let (slowest, early, late) =
            (*tenths.iter().max().expect("there are ten"), tenths[0], tenths[9]);
        report(
            &format!("{name} in {place}, against 60 traced ticks"),
            slowest.div_duration_f64(sixty),
            format_args!("first minute {early:.2?}, last {late:.2?}; 60 ticks {sixty:.2?}"),
        );
    }
    Ok(())
}

/// The typical cost of reaching a tick of `range`. A scan of one tick leaves nothing in the cache.
fn cold_seek(history: &History, range: std::ops::Range<u64>) -> Duration {
    let step = (range.end - range.start) / 31;
    let ticks = (0..31).map(|index| range.start + index * step);
    median(ticks.map(|tick| time(|| history.ticks_in(tick..tick + 1).next())))
}
