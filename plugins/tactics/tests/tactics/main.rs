//! Each leaf by itself, judged from positions, actions and props.

mod doing;
mod senses;
mod spots;

use tickscope_core::{Action, Registry};
use tickscope_testkit::Run;

const WALK: &str = r#"("pathing.follow", ()), ("steering.avoid", ())"#;

fn registry() -> Registry {
    Registry::new()
        .with(tickscope_tactics::TacticsPlugin)
        .with(tickscope_decide::DecidePlugin)
        .with(tickscope_pathing::PathingPlugin)
        .with(tickscope_script::ScriptPlugin)
        .with(tickscope_steering::SteeringPlugin)
}

/// Six seconds in a yard of 16 by 8 m, with a wall at x = 8 from y = 4 up, and a cell in the north-east corner.
fn yard(stack: &str, agents: &str, commands: &str) -> String {
    let (top, open) = ("........#....#..", "................");
    format!(
        r#"(ticks: 360, level: Rows(rows: ["{top}", "{top}", "........#....###", "........#.......", {open:?}, {open:?}, {open:?}, {open:?}]),
        kinds: {{
            "guard": (body: Disc(radius: 0.3, turn_rate_deg: 90), props: {{"ammo": 5, "mood": "calm"}}, stack: [{stack}]),
            "hero": (body: Disc(radius: 0.3), props: {{"health": 100}}),
        }},
        agents: [{agents}], commands: [{commands}])"#
    )
}

fn run(stack: &str, agents: &str, commands: &str) -> Run {
    Run::text(&registry(), &yard(stack, agents, commands))
}

/// The ticks on which an agent used an action.
fn uses(run: &Run, name: &str) -> Vec<usize> {
    let history = run.history(name);
    (0..history.len())
        .filter(|&tick| matches!(history[tick].1.action, Some(Action::Use { .. })))
        .collect()
}
