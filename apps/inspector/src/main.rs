//! The inspector with every plugin and the built-in gallery.

use tickscope_inspector::{Gallery, run_with};

fn main() -> std::process::ExitCode {
    let scenarios = tickscope_fixtures::all().iter().map(|fixture| (fixture.path, fixture.text));
    let gallery = Gallery::new()
        .with_embedded(scenarios, tickscope_fixtures::file)
        .with_kinds(tickscope::READY_KINDS);
    run_with(tickscope::registry(), gallery.opening("pathing/classic.ron"))
}
