//! Cover, flanks and firing places.

use crate::{WALK, registry, run, yard};
use tickscope_core::{Shape, Source, math};
use tickscope_nav::in_sight;
use tickscope_testkit::{Run, assert_deterministic, setup};

fn sees_hero(run: &Run, name: &str) -> bool {
    in_sight(&run.end().level, run.agent(name).at(), run.agent("h").at())
}

#[test]
fn a_squad_takes_cover_and_no_two_settle_on_one_spot() {
    for seed in 0..20 {
        let stack = format!(r#"("tactics.spot", (sight: Hidden, radius: 8, apart: 1)), {WALK}"#);
        let agents = r#"(kind: "guard", at: (7, 2), count: 6, scatter: 1.7, target: "h"), (name: "h", kind: "hero", at: (2, 6))"#;
        let run = Run::new(
            &registry(),
            setup(&registry(), &yard(&stack, agents, "")).with_seed(seed).with_ticks(900),
        );
        let names: Vec<_> = (1..=6).map(|number| format!("guard-{number}")).collect();
        for (index, name) in names.iter().enumerate() {
            assert!(
                !sees_hero(&run, name) && run.agent(name).speed() < 0.05,
                "seed {seed}: {name}"
            );
            assert!(
                names[..index].iter().all(|other| run.distance(name, other) > 0.9),
                "seed {seed}: {name}"
            );
        }
        assert_eq!(run.faults(), [], "seed {seed}");
    }
}

#[test]
fn three_that_come_from_one_side_spread_round_their_target_with_a_clear_line() {
    let stack = format!(
        r#"("tactics.spot", (around: Target, layout: Ring, radius: 3, sight: Clear, spread: 3)), {WALK}"#
    );
    let agents = r#"(kind: "guard", at: (13, 2), count: 3, scatter: 1, target: "h"), (name: "h", kind: "hero", at: (4.5, 4))"#;
    assert_deterministic(&registry(), &setup(&registry(), &yard(&stack, agents, "")));
    let (run, names) = (run(&stack, agents, ""), ["guard-1", "guard-2", "guard-3"]);
    let way = |name| run.agent(name).at() - run.agent("h").at();
    for (index, name) in names.into_iter().enumerate() {
        assert!(sees_hero(&run, name) && (run.distance(name, "h") - 3.0).abs() < 0.1);
        assert!(
            math::angle_between(way(name), way(names[(index + 1) % 3])).abs().to_degrees() > 70.0
        );
    }
}

#[test]
fn it_moves_when_its_cover_is_blown() {
    let stack = format!(r#"("tactics.spot", (sight: Hidden, radius: 6)), {WALK}"#);
    let agents = r#"(name: "g", kind: "guard", at: (10, 6), target: "h"), (name: "h", kind: "hero", at: (5, 6))"#;
    let run = run(&stack, agents, r#"(tick: 100, set: "agents/h/at", to: (12, 6))"#);
    assert!(!sees_hero(&run, "g") && run.agent("g").at().x < 8.0);
}

#[test]
fn with_no_spot_it_fails_steadily_and_each_candidate_says_why() {
    let stack = format!(
        r#"("decide.select", (options: [(name: "hide", stack: [("tactics.spot", (sight: Hidden, radius: 2))]), (name: "stay", stack: [("tactics.stand", ())])])), {WALK}"#
    );
    let run = run(
        &stack,
        r#"(name: "g", kind: "guard", at: (2, 1.5), target: "h"), (name: "h", kind: "hero", at: (5, 6))"#,
        "",
    );
    assert_eq!(run.modes("g", "decide.select"), ["hide", "stay"]);
    assert_eq!(run.faults(), []);
    let tick = &run.ticks()[200];
    let (note, detail) = tick.layers(Source::Agent(run.agent("g").id)).nth(1).unwrap();
    assert_eq!(note.text(detail), "no spot passes: 2 in a wall, 11 in the threat's sight");
    assert_eq!(
        detail.unwrap().gizmos.iter().filter(|it| matches!(it.shape, Shape::Text(..))).count(),
        13
    );
}
