use crate::toy::{guarded_hero, run};
use tickscope_analysis::{first_difference_of_runs, side_by_side};
use tickscope_core::{Setup, Tick, Watch};

fn ticks(setup: Setup) -> Vec<Tick> {
    run(setup, Watch::ALL).collect()
}

fn parting(commands: &str) -> String {
    let edited = ticks(guarded_hero(&format!("commands: [{commands}]")));
    let difference = first_difference_of_runs(ticks(guarded_hero("")), edited);
    difference.map_or_else(|| "same".into(), |it| it.to_string())
}

#[test]
fn who_is_watched_and_the_order_of_agents_in_a_tick_make_no_difference() {
    let (all, none) = (run(guarded_hero(""), Watch::ALL), run(guarded_hero(""), Watch::NONE));
    assert_eq!(first_difference_of_runs(all, none), None);

    let mut reversed = guarded_hero("");
    reversed.agents.reverse();
    let (left, right) = (ticks(guarded_hero("")), ticks(reversed));
    assert!(side_by_side(&left[40], &right[40], "guard").iter().all(|row| !row.differs));
    assert_eq!(first_difference_of_runs(left, right).unwrap().field, "hash");
}

#[test]
fn an_edit_counts_from_the_tick_on_which_it_changes_a_decision() {
    let wider = r#"(tick: 5, set: "agents/guard/toy.guard/radius", to: 5)"#;
    assert_eq!(parting(wider), "tick 20, guard, target: none against hero");
}

#[test]
fn a_later_agents_pose_comes_before_an_earlier_agents_decision() {
    let both = r#"(tick: 5, set: "agents/guard/toy.guard/radius", to: 9),
        (tick: 5, set: "agents/rock/at", to: (18, 1))"#;
    assert_eq!(parting(both), "tick 5, rock, pos: (19, 5.3, 0) against (18, 1, 0)");
}

#[test]
fn states_facts_and_missing_agents_are_named() {
    let state = r#"(tick: 7, set: "agents/guard/toy.guard/state/count", to: 3)"#;
    assert_eq!(parting(state), "tick 7, guard, toy.guard/state/count: 0 against 3");
    let fact = r#"(tick: 7, set: "rules/toy.clock/head_start", to: 2)"#;
    assert_eq!(parting(fact), "tick 7, facts/seconds: 0 against 2");
    assert_eq!(parting(r#"(tick: 7, remove: "rock")"#), "tick 7, rock, exists: yes against no");
    let spawn = r#"(tick: 7, spawn: (name: "stone", kind: "rock", at: (1, 1)))"#;
    assert_eq!(parting(spawn), "tick 7, stone, exists: no against yes");
}

#[test]
fn a_run_that_ends_early_differs_but_one_that_starts_late_does_not() {
    let whole = ticks(guarded_hero(""));
    assert_eq!(first_difference_of_runs(&whole, &whole[10..]), None);
    let difference = first_difference_of_runs(&whole[..10], &whole).unwrap();
    assert_eq!(difference.to_string(), "tick 10, end: has ended against goes on");
}

#[test]
fn side_by_side_marks_the_values_that_differ() {
    let run = ticks(guarded_hero(""));
    let rows = side_by_side(&run[29], &run[30], "guard");
    let differing: Vec<_> = rows.iter().filter(|it| it.differs).map(|it| &*it.field).collect();
    assert_eq!(differing, ["target", "toy.guard/state/mode", "toy.guard/state/count"]);
    assert!(rows.iter().any(|row| row.field == "pos" && row.left == "(1, 5.3, 0)"));
}
