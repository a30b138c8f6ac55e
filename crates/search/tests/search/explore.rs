use crate::{SNAG, fixture, passes, run, scene, with};
use tickscope::{Setup, Shape};
use tickscope_search::{Cause, Exploration, Explore, Shard};
use tickscope_testkit::{FaultKind, assert_explores_clean};

/// From here the grunt has a straight run.
const SAFE_START: &str = "agents/grunt/at=(8.25, 5.75)";

fn explore(setup: &Setup, runs: u64, change: impl FnOnce(&mut Explore)) -> Exploration {
    let mut explore = Explore::new(setup.clone());
    explore.budget.runs = runs;
    change(&mut explore);
    explore.run(&tickscope::registry()).unwrap()
}

fn summary(explored: &Exploration) -> Vec<(u64, u64, &Setup)> {
    explored.found.iter().map(|group| (group.first_run, group.runs, &group.setup)).collect()
}

#[test]
fn from_a_start_that_does_not_snag_it_finds_the_snag_well_within_200_runs() {
    for seed in 0..3 {
        let setup = with(fixture(SNAG), &[SAFE_START]).with_seed(seed);
        assert!(passes(&setup));
        let explored = explore(&setup, 60, |_| {});
        assert!((1..=4).contains(&explored.found.len()), "{:?}", explored.found);
        for group in &explored.found {
            let faults = run(group.setup.clone()).faults();
            assert_eq!((faults[0].kind, &*faults[0].agent), (FaultKind::Stuck, "grunt"));
            assert!(group.is_shrunk && group.first_run > 0 && group.setup.ticks < 600);
            assert!(
                group.places.iter().all(|at| (3.0..7.0).contains(&at.x)),
                "only the pillar snags"
            );
            assert!(explored.map.iter().any(|it| it.shape == Shape::Cross(group.places[0])));
        }
    }
}

#[test]
fn with_the_other_planner_it_finds_nothing() {
    let setup = with(fixture("pathing/corner-cured.ron"), &[SAFE_START]);
    assert_explores_clean(&tickscope::registry(), &setup, 200);
}

#[test]
#[should_panic(expected = "The first, shrunk:\nScenario(")]
fn the_assertion_fails_with_a_scenario_to_open() {
    assert_explores_clean(&tickscope::registry(), &with(fixture(SNAG), &[SAFE_START]), 40);
}

#[test]
fn starts_and_goals_go_only_where_the_body_fits_and_can_get_to() {
    let setup = |never: &str| {
        scene(&format!(
            r#"(ticks: 20, level: Rows(rows: ["......#....#...", "...........#...", "......#....#...", "......#....#..."]),
            kinds: {{"ogre": (body: Disc(radius: 0.7), stack: [("pathing.follow", ())])}},
            agents: [(name: "ogre", kind: "ogre", at: (1, 1), goal: (2, 1))], expect: [Never("tick == 1 && ({never})")])"#
        ))
    };
    let beyond = "agent.pos[0] > 5.6 || agent.goal[0] > 5.6 || agent.pos[1] < 0.69";
    assert_eq!(explore(&setup(beyond), 300, |_| {}).found.len(), 0);
    for within in ["agent.pos[0] > 5.0", "agent.goal[0] > 5.0 && agent.goal[1] > 3.0"] {
        let found = explore(&setup(within), 300, |_| {}).found;
        assert!(
            matches!(&found[..], [one] if matches!(one.fault.cause, Cause::Expectation(_)) && !passes(&one.setup))
        );
    }
}

#[test]
fn it_presses_keys_and_blames_neither_those_nor_a_start_that_breaks_a_never() {
    let setup = |never: &str| {
        scene(&format!(
            r#"(level: Open(size: (6, 6), edges: Walls), kinds: {{"player": (stack: [("script.player", ())])}},
            agents: [(name: "hero", kind: "player", at: (3, 3))], expect: [Never("{never}"), Eventually("false")])"#
        ))
    };
    assert_eq!(explore(&setup("tick == 0 && agent.pos[0] < 2.0"), 100, |_| {}).found.len(), 0);
    let found = explore(&setup("agent.speed > 1.0"), 20, |_| {}).found;
    assert_eq!((found.len(), found[0].setup.commands.len()), (1, 1));
    assert_eq!(
        explore(&setup("agent.speed > 1.0"), 20, |it| it.detectors_only = true).found.len(),
        0
    );
}

#[test]
fn it_lists_the_modes_and_options_that_never_ran() {
    let setup = scene(
        r#"(ticks: 60, kinds: {"guard": (stack: [("decide.select", (options: [
            (name: "never", when: "time < 0.0", stack: [("monster.classic", ())]),
            (name: "east", when: "agent.pos[0] > 4.0"),
            (name: "idle", stack: [("monster.classic", (state_time: 0.1))])]))])},
        agents: [(kind: "guard", at: (0, 0))])"#,
    );
    let unused =
        |runs| Vec::from_iter(explore(&setup, runs, |_| {}).unused.iter().map(ToString::to_string));
    assert_eq!(
        unused(50),
        ["guard, decide.select: never", "guard, idle:monster.classic: Tracking"]
    );
    assert!(unused(1).contains(&"guard, decide.select: east".to_owned()));
}

#[test]
fn threads_change_nothing_and_shards_share_the_runs() {
    let setup = with(fixture(SNAG), &[SAFE_START]);
    let [one, many] = [1, 6].map(|threads| explore(&setup, 41, |it| it.budget.threads = threads));
    assert_eq!((summary(&one), &one.map), (summary(&many), &many.map));
    let shards =
        [0, 1].map(|index| explore(&setup, 41, |it| it.shard = Shard::new(index, 2).unwrap()));
    assert_eq!([shards[0].runs, shards[1].runs], [21, 20]);
    for (index, shard) in (0..).zip(&shards) {
        assert!(
            !shard.found.is_empty() && shard.found.iter().all(|group| group.first_run % 2 == index)
        );
    }
}
