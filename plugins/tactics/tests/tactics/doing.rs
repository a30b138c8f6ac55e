//! Actions, props, stimuli, facing, pace and tokens.

use crate::{WALK, registry, run, uses, yard};
use tickscope_core::{Prop, Vec2};
use tickscope_testkit::{assert_deterministic, setup};

const PAIR: &str =
    r#"(name: "g", kind: "guard", at: (2, 2), target: "h"), (name: "h", kind: "hero", at: (2, 6))"#;

#[test]
fn an_action_keeps_to_its_rate_range_aim_and_count() {
    let ticks = |params: &str| {
        uses(&run(&format!(r#"("tactics.use", (action: "fire", {params}))"#), PAIR, ""), "g")
    };
    assert_eq!(ticks("every: 1.5"), [0, 90, 180, 270]);
    assert_eq!(ticks("every: 0.1, times: 3"), [0, 6, 12]);
    assert_eq!(ticks("range: 3.9"), [0; 0]);
    assert!(matches!(ticks("every: 9, range: 4.1, aim_deg: 15")[..], [50 | 51]));
    let walled = r#"(name: "g", kind: "guard", at: (7, 6), target: "h"), (name: "h", kind: "hero", at: (10, 6))"#;
    assert_eq!(uses(&run(r#"("tactics.use", ())"#, walled, ""), "g"), [0; 0]);
}

#[test]
fn being_cut_off_does_not_get_round_the_rate() {
    let stack = r#"("decide.select", (options: [(name: "a", when: "tick % 2 == 0", stack: [("tactics.use", (every: 2))])]))"#;
    assert_eq!(uses(&run(stack, PAIR, ""), "g"), [0, 120, 240]);
}

#[test]
fn changes_to_props_land_on_the_next_frame_and_add_up() {
    let stack = r#"("tactics.use", (every: 1, changes: {"ammo": -1}, target_changes: {"health": -5})),
        ("tactics.set", (prop: "mood", to: "angry")), ("tactics.set", (prop: "health", add: -1, on_target: true))"#;
    let run = run(stack, &format!(r#"{PAIR}, (kind: "guard", at: (4, 2), target: "h")"#), "");
    let prop = |tick: usize, name, key| {
        run.ticks()[tick].frame.named(name).unwrap().props.get(key).cloned()
    };
    assert_eq!(
        (prop(0, "g", "mood"), prop(1, "g", "mood")),
        (Some("calm".into()), Some("angry".into()))
    );
    assert_eq!(
        (prop(1, "h", "health"), prop(359, "h", "health")),
        (Some(Prop::Number(88.0)), Some(38.into()))
    );
    assert_eq!(prop(359, "g", "ammo"), Some((-1).into()));
}

#[test]
fn a_misspelt_prop_is_refused() {
    for layer in
        [r#"("tactics.set", (prop: "amo", to: 1))"#, r#"("tactics.use", (changes: {"amo": 1}))"#]
    {
        let panic =
            std::panic::catch_unwind(|| setup(&registry(), &yard(layer, PAIR, ""))).unwrap_err();
        assert!(panic.downcast_ref::<String>().unwrap().contains("did you mean `ammo`?"));
    }
}

#[test]
fn a_stimulus_is_emitted_once_or_at_a_rate_and_a_throw_stops_at_a_wall() {
    let emitted = |params: &str| {
        let run =
            run(&format!(r#"("tactics.emit", ({params}))"#), r#"(kind: "guard", at: (5, 6))"#, "");
        let stimuli = run.ticks().iter().flat_map(|tick| {
            tick.frame.stimuli.iter().map(|it| (tick.frame.tick, (it.at.x * 10.0).round()))
        });
        stimuli.collect::<Vec<_>>()
    };
    assert_eq!(emitted("every: 2.5"), [(1, 50.0), (151, 50.0), (301, 50.0)]);
    assert_eq!((emitted("ahead: 2"), emitted("ahead: 6")), (vec![(1, 70.0)], vec![(1, 77.0)]));
}

#[test]
fn it_faces_one_way_while_it_walks_another_at_its_pace_or_stands() {
    let run_with = |layers: &str| run(&format!("{layers}, {WALK}"), PAIR, "");
    let walker =
        run_with(r#"("tactics.pace", (speed: 0.5)), ("tactics.face", (at: Heading(-90)))"#);
    assert!(walker.agent("g").at().distance(Vec2::new(2.0, 5.0)) < 0.05);
    assert!(walker.agent("g").forward().y < -0.999);
    let sentry = run_with(r#"("tactics.stand", ()), ("tactics.face", ())"#);
    assert_eq!((sentry.agent("g").at(), sentry.faults()), (Vec2::new(2.0, 2.0), Vec::new()));
    assert!(sentry.agent("g").forward().y > 0.999);
    let looker = run_with(r#"("tactics.stand", ()), ("tactics.face", (at: Around(30)))"#);
    assert!(looker.agent("g").forward().x < -0.999);
}

#[test]
fn only_so_many_hold_a_token_all_get_a_turn_and_one_that_is_cut_off_gives_it_up() {
    let attackers = |token: &str, commands: &str| {
        let stack = format!(
            r#"("decide.select", (options: [(name: "fight", when: "agent.props.ammo > 0", stack: [("tactics.token", ({token})), ("tactics.use", (every: 0))])]))"#
        );
        let agents = r#"(kind: "guard", at: (4, 2), count: 5, scatter: 1.5)"#;
        assert_deterministic(&registry(), &setup(&registry(), &yard(&stack, agents, commands)));
        let run = run(&stack, agents, commands);
        let on = |tick: &tickscope_core::Tick| {
            tick.agents().filter(|it| it.1.action.is_some()).map(|it| it.0.id.0).collect()
        };
        run.ticks().iter().map(on).collect::<Vec<Vec<_>>>()
    };
    let turns = attackers("count: 2, hold: 1", "");
    assert!(turns[1..].iter().all(|ids| ids.len() == 2));
    assert!(
        (0..5).all(|id| turns.iter().filter(|ids| ids.contains(&id)).count() >= 115),
        "{turns:?}"
    );
    let cut = attackers(
        "count: 2",
        r#"(tick: 100, set: "agents/guard-1/props/ammo", to: 0), (tick: 200, remove: "guard-2")"#,
    );
    assert_eq!(
        [&cut[99][..], &cut[100], &cut[101], &cut[200]],
        [&[0, 1][..], &[1], &[1, 2], &[2, 3]]
    );
}
