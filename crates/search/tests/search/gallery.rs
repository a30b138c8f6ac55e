//! Our own behaviours, explored. The scenarios are what that once found.

use crate::{fixture, passes, run, scene, with};
use tickscope_search::Explore;
use tickscope_testkit::{FaultKind, Run};

fn found(name: &str) -> Run {
    let run = Run::file(&tickscope::registry(), format!("tests/scenarios/{name}.ron"));
    assert!(passes(run.setup()), "{name}: {:?}", run.faults());
    run
}

#[test]
fn walkers_that_were_held_up_for_good_get_where_they_were_going() {
    for name in ["pressed-by-a-corner", "pressed-by-a-wall", "goal-in-the-mouth", "last-step-taken"]
    {
        for agent in &found(name).end().agents {
            let gap = agent.at().distance(agent.goal.unwrap());
            assert!(gap < 0.9 && agent.speed() < 0.1, "{name}: {} is {gap} m off", agent.name);
        }
    }
}

#[test]
fn an_attacker_in_a_jam_keeps_out_of_its_target() {
    found("attacker-in-a-jam");
}

#[test]
fn two_that_rest_side_by_side_with_no_route_are_not_deadlocked() {
    found("two-with-no-route");
}

#[test]
fn one_that_is_cornered_is_stuck_unless_it_is_being_attacked() {
    let stuck = |action: &str| {
        let run = run(scene(&format!(
            r#"(physics: Rapier2d, level: Rows(rows: ["......"]), kinds: {{
                "thief": (body: Disc(radius: 0.4), stack: [("steering.seek", ())]),
                "guard": (body: Disc(radius: 0.4), stack: [("chase.pursue", ()), {action}])}},
            agents: [(name: "thief", kind: "thief", at: (0.5, 0.5), goal: (5.5, 0.5)), (kind: "guard", at: (1.4, 0.5), target: "thief")])"#
        )));
        run.faults().iter().any(|it| &*it.agent == "thief")
    };
    assert!(stuck("") && !stuck(r#"("tactics.use", (action: "strike"))"#));
}

#[test]
fn a_car_that_shunts_for_a_few_seconds_is_not_stuck_and_a_wreck_has_no_steps_to_lose() {
    let run = run(with(fixture("driving/derby.ron"), &["seed=16"]));
    assert!(run.faults().iter().all(|it| it.kind != FaultKind::Stuck), "{:?}", run.faults());
    assert_eq!(run.ticks().iter().find_map(tickscope::analysis::rounding_warning), None);
}

#[test]
#[ignore = "makes some thousands of runs"]
fn the_quick_scenes_have_hardly_a_fault_from_other_starts() {
    let scenes = "chase/missiles chase/pursue-and-intercept chase/through-the-edge monster/distraction monster/hunter \
        pathing/follow pathing/unreachable soccer/three-on-one steering/busy-door steering/corridor steering/escort \
        steering/keep-away-and-orbit steering/passing-bay";
    for name in scenes.split_whitespace() {
        let mut explore = Explore::new(fixture(&format!("{name}.ron")));
        (explore.budget.runs, explore.detectors_only) = (150, true);
        let found = explore.run(&tickscope::registry()).unwrap().found;
        assert!(
            found.iter().map(|group| group.runs).sum::<u64>() <= 2,
            "{name}: {:?}",
            found[0].fault
        );
    }
}
