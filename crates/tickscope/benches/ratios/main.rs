//! Every speed figure of `docs/performance.md`, each as a ratio within one run.
//!
//! `cargo bench -p tickscope --bench ratios [-- loads elsewhere search meshes crowd choices recording flight seeking memory]`

mod choices;
mod crowd;
mod flight;
mod history;
mod loads;
mod memory;
mod meshes;
mod scenes;
mod search;

use std::time::{Duration, Instant};

type BenchResult = Result<(), Box<dyn std::error::Error>>;
type Part = (&'static str, fn() -> BenchResult);

const PARTS: [Part; 10] = [
    ("loads", loads::measure),
    ("elsewhere", loads::elsewhere),
    ("search", search::measure),
    ("meshes", meshes::measure),
    ("crowd", crowd::measure),
    ("choices", choices::measure),
    ("recording", history::recording),
    ("flight", flight::measure),
    ("seeking", history::seeking),
    ("memory", memory::measure),
];

fn main() -> BenchResult {
    tickscope_sweep::keep_freed_memory();
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let Some(outcome) = memory::as_child(&arguments) {
        return outcome;
    }
    // `cargo test --all-targets` runs this too, without the flag.
    if !arguments.iter().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let chosen: Vec<_> = arguments.iter().filter(|argument| !argument.starts_with('-')).collect();
    for (name, measure) in PARTS {
        if chosen.is_empty() || chosen.iter().any(|chosen| *chosen == name) {
            println!("\n{name}");
            measure()?;
        }
    }
    Ok(())
}

#[expect(clippy::disallowed_methods, reason = "a benchmark needs a clock")]
fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    std::hint::black_box(work());
    start.elapsed()
}

/// The quickest of a few tries, which is the one least disturbed.
fn best_of<T>(tries: usize, mut work: impl FnMut() -> T) -> Duration {
    (0..tries).map(|_| time(&mut work)).min().unwrap_or_default()
}

fn report(what: &str, figure: f64, detail: std::fmt::Arguments<'_>) {
    println!("  {what:58} {figure:7.2}  {detail}");
}
