//! Peak memory of a run and of one ten times as long, and page faults, each in a process of its own.

use crate::crowd::crush;
use crate::{BenchResult, report, scenes};
use std::process::Command;
use tickscope::timeline::{Mover, Recorder, Recording, Timeline};
use tickscope::{IVec2, Scheduled, Watch, World, registry};

const CHILD: &str = "--memory-of";
const SHORT: u64 = 1000;
const BUDGET_MIB: usize = 32;

pub(crate) fn can_measure() -> bool {
    peak_mib().ok_or_else(|| println!("  skipped: it reads /proc/self/status")).is_ok()
}

/// The figure that a process of its own gives for one way to run.
pub(crate) fn child(way: &str, ticks: u64) -> Result<f64, Box<dyn std::error::Error>> {
    let output =
        Command::new(std::env::current_exe()?).args([CHILD, way, &ticks.to_string()]).output()?;
    Ok(String::from_utf8(output.stdout)?.trim().parse()?)
}

pub(crate) fn measure() -> BenchResult {
    if !can_measure() {
        return Ok(());
    }
    let (short, long) = (child("recorder", SHORT)?, child("recorder", 10 * SHORT)?);
    report(
        "headless and recording, ten times as long",
        long / short,
        format_args!("{short:.0} and {long:.0} MiB"),
    );
    let history = child("timeline", 10 * SHORT)? - child("timeline", 0)?;
    report(
        "the inspector's timeline against its budget",
        history / BUDGET_MIB as f64,
        format_args!("{history:.0} of {BUDGET_MIB} MiB"),
    );
    if scenes::maps().is_some() {
        for (way, what, ticks) in [
            ("chasers", "recording 30-classic-chasers", 180),
            ("digging", "opening and reading digging", 1806),
        ] {
            let (short, long) = (child(way, ticks)?, child(way, 10 * ticks)?);
            report(
                &format!("{what}, ten times as long"),
                long / short,
                format_args!("{short:.0} and {long:.0} MiB"),
            );
        }
    }
    // The other parts share a heap that is already large, which would hide this cost.
    report(
        "page faults in a tick of 10,000, in a new process",
        (child("faults", 110)? - child("faults", 10)?) / 100.0,
        format_args!(""),
    );
    Ok(())
}

/// Does one run and prints its peak memory or page faults, if the arguments ask for that.
pub(crate) fn as_child(arguments: &[String]) -> Option<BenchResult> {
    let [flag, way, ticks] = arguments else { return None };
    (flag == CHILD).then(|| {
        let (setup, ticks) = (crush(1000), ticks.parse()?);
        if way == "faults" {
            let mut world = World::new(&registry(), crush(10_000))?;
            (0..ticks).for_each(|_| drop(world.step(&Watch::NONE)));
            println!("{}", page_faults().ok_or("there is no count of page faults")?);
            return Ok(());
        }
        if way == "flight" {
            crate::flight::Hunt::play(ticks)?;
        } else if way == "chasers" {
            let world =
                World::new(&registry(), scenes::load("30-classic-chasers").with_ticks(ticks))?;
            crate::history::record(world, &tempfile::tempdir()?.path().join("run.mcap"))?;
        } else if way == "digging" {
            dig(ticks)?;
        } else if way == "timeline" {
            let mut timeline = Timeline::new(&registry(), setup)?;
            timeline.set_budget(BUDGET_MIB << 20);
            timeline.extend_to(ticks)?;
        } else {
            let folder = tempfile::tempdir()?;
            let mut recorder =
                Recorder::create(folder.path().join("run.mcap"), &setup, Mover::World)?;
            let mut world = World::new(&registry(), setup)?;
            (0..ticks).try_for_each(|_| recorder.push(world.step(&Watch::default())))?;
            recorder.finish()?;
        }
        println!("{}", peak_mib().unwrap_or_default());
        Ok(())
    })
}

/// Records a tile that is painted on every sixth tick, and reads all of that. The peak is of both.
fn dig(ticks: u64) -> BenchResult {
    let (mut setup, folder) = (scenes::load("digging").with_ticks(ticks), tempfile::tempdir()?);
    let paint = |index: i32| tickscope::Command::Paint {
        tiles: vec![IVec2::new(index % 1000, 1020 - index / 1000)],
        cost: 2,
    };
    setup.commands = (0..ticks / 6)
        .map(|index| Scheduled { tick: 6 * index + 1, command: paint(index as i32) })
        .collect();
    let path = folder.path().join("run.mcap");
    crate::history::record(World::new(&registry(), setup)?, &path)?;
    Ok(Recording::open(path)?.current().history.ticks().try_for_each(|tick| tick.map(drop))?)
}

/// That of all threads so far, in the kernel's clock ticks.
pub(crate) fn cpu_time() -> u64 {
    [11, 12].into_iter().filter_map(stat).sum()
}

fn page_faults() -> Option<u64> {
    stat(7)
}

fn stat(field: usize) -> Option<u64> {
    let stat = std::fs::read_to_string("/proc/self/stat").ok()?;
    stat.rsplit_once(')')?.1.split_whitespace().nth(field)?.parse().ok()
}

fn peak_mib() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().trim_end_matches(" kB");
    Some(kibibytes.parse::<f64>().ok()? / 1024.0)
}
