//! Peak memory of a run and of one ten times as long, and page faults, each in a process of its own.

use crate::crowd::crush;
use crate::{BenchResult, report};
use std::process::Command;
use tickscope::timeline::{Mover, Recorder, Timeline};
use tickscope::{Watch, World, registry};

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

fn page_faults() -> Option<u64> {
    let stat = std::fs::read_to_string("/proc/self/stat").ok()?;
    stat.rsplit_once(')')?.1.split_whitespace().nth(7)?.parse().ok()
}

fn peak_mib() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().trim_end_matches(" kB");
    Some(kibibytes.parse::<f64>().ok()? / 1024.0)
}
