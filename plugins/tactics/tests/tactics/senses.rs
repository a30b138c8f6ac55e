//! Seeing, hearing, remembering and finding the nearest.

use crate::{WALK, run};
use tickscope_core::Vec2;

#[test]
fn it_notices_only_within_its_cone_and_range_with_no_wall_between_and_sooner_when_near() {
    let noticed_at = |hero: &str| {
        let agents =
            format!(r#"(name: "g", kind: "guard", at: (5, 5)), (kind: "hero", at: {hero})"#);
        let run = run(
            r#"("tactics.see", (kinds: ["hero"], radius: 4, view_deg: 160, notice: 1))"#,
            &agents,
            "",
        );
        run.history("g").iter().position(|(_, intent)| intent.target.is_some())
    };
    assert_eq!(noticed_at("(6, 5)"), Some(23));
    assert!(matches!(noticed_at("(6, 1.2)"), Some(56..=60)));
    for hidden in ["(4, 5)", "(5.2, 7.5)", "(6, 0.9)"] {
        assert_eq!(noticed_at(hidden), None, "{hidden}");
    }
    let walled = run(
        r#"("tactics.see", (kinds: ["hero"]))"#,
        r#"(name: "g", kind: "guard", at: (7, 6)), (kind: "hero", at: (10, 6))"#,
        "",
    );
    assert!(walled.history("g").iter().all(|(_, intent)| intent.target.is_none()));
}

#[test]
fn a_glimpse_is_not_enough_and_the_meter_drains() {
    let noticed = |back: u64| {
        let put = |tick, at| format!(r#"(tick: {tick}, set: "agents/h/at", to: {at}),"#);
        let commands = put(20, "(1, 1)") + &put(back, "(7, 2)") + &put(back + 20, "(1, 1)");
        let agents =
            r#"(name: "g", kind: "guard", at: (3, 2)), (name: "h", kind: "hero", at: (7, 2))"#;
        !run(r#"("tactics.see", (kinds: ["hero"], notice: 1, calm: 3))"#, agents, &commands)
            .events("noticed")
            .is_empty()
    };
    assert!(noticed(40) && !noticed(200));
}

#[test]
fn it_goes_to_a_noise_within_range_and_a_wall_can_muffle_one() {
    let gets_there = |params: &str, range: f32| {
        let stack = format!(r#"("tactics.hear", (what: ["stone"], {params})), {WALK}"#);
        let stone = format!(r#"(tick: 5, emit: (what: "stone", at: (10, 6), range: {range}))"#);
        run(&stack, r#"(name: "g", kind: "guard", at: (6, 6))"#, &stone)
            .agent("g")
            .at()
            .distance(Vec2::new(10.0, 6.0))
            < 0.1
    };
    assert!(gets_there("", 5.0) && gets_there("through_walls: 0.5", 9.0));
    assert!(
        !gets_there("", 3.9)
            && !gets_there("through_walls: 0.5", 5.0)
            && !gets_there("seconds: 1", 5.0)
    );
}

#[test]
fn it_goes_to_where_it_last_saw_someone_and_so_do_the_teammates_that_it_tells() {
    let stack = format!(
        r#"("tactics.see", (kinds: ["hero"], radius: 4)), ("tactics.remember", (told_by: ["shout"])),
        ("decide.select", (options: [(name: "tell", when: "has(agent.target)", stack: [("tactics.emit", (what: "shout", range: 9, every: 0.2)), ("tactics.stand", ())])])), {WALK}"#
    );
    let agents = r#"(name: "g", kind: "guard", team: "red", at: (2, 2)), (name: "h", kind: "hero", at: (5, 2)),
        (name: "mate", kind: "guard", team: "red", at: (9.6, 6)), (name: "far", kind: "guard", team: "red", at: (15, 2)),
        (name: "foe", kind: "guard", team: "blue", at: (1, 7))"#;
    let run = run(&stack, agents, r#"(tick: 40, set: "agents/h/at", to: (15, 7))"#);
    let off = |name| run.agent(name).at().distance(Vec2::new(5.0, 2.0));
    assert!(off("g") < 1.2 && off("mate") < 1.2, "{} {}", off("g"), off("mate"));
    assert_eq!(
        (run.agent("far").at(), run.agent("foe").at()),
        (Vec2::new(15.0, 2.0), Vec2::new(1.0, 7.0))
    );
}

#[test]
fn the_nearest_is_passed_over_if_there_is_no_route_to_it_and_with_none_the_next_option_runs() {
    let stack = format!(
        r#"("decide.select", (options: [(name: "fetch", stack: [("tactics.nearest", (kinds: ["hero"]))]), (name: "idle")])), {WALK}"#
    );
    let agents = r#"(name: "g", kind: "guard", at: (14, 4)), (kind: "hero", at: (15, 7)), (name: "open", kind: "hero", at: (7, 1))"#;
    assert!(run(&stack, agents, "").distance("g", "open") < 0.7);
    assert_eq!(
        run(&stack, r#"(name: "g", kind: "guard", at: (14, 4))"#, "").modes("g", "decide.select"),
        ["idle"]
    );
}
