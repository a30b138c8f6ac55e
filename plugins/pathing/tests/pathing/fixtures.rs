//! The gallery scenes of `pathing.follow`.

use crate::registry;
use tickscope_core::Vec2;
use tickscope_testkit::{Run, assert_deterministic, assert_transcript};

/// Runs a fixture in which nobody may touch a wall, and no detector may fire.
fn run(name: &str) -> Run {
    let run = Run::fixture(&registry(), name);
    for frame in run.ticks().iter().map(|tick| &tick.frame) {
        for agent in &frame.agents {
            let wall = frame.level.nearest_wall(agent.at(), agent.radius());
            assert_eq!(wall, None, "{} on tick {}", agent.name, frame.tick);
        }
    }
    assert_eq!(run.faults(), []);
    assert_deterministic(&registry(), run.setup());
    run
}

#[test]
fn each_body_takes_the_doors_that_it_fits_through() {
    let run = run("pathing/follow.ron");
    let doors = |name| {
        let path = run.path(name);
        let crossings = path.windows(2).filter(|step| (step[0].x < 12.5) != (step[1].x < 12.5));
        let mut rows: Vec<_> = crossings.map(|step| step[0].y as i32).collect();
        rows.dedup();
        rows
    };
    assert!(doors("scout").len() > 1 && doors("scout")[0] == 7, "{:?}", doors("scout"));
    assert_eq!(doors("porter"), [3]);
    assert!(!doors("ogre").is_empty() && doors("ogre").iter().all(|&row| row >= 11));
    let grid = run.end().level.grid().unwrap();
    assert!(run.path("porter").iter().all(|&at| grid.cost(grid.tile_at(at)) == 1));
    assert_transcript!(run.transcript().layers(&["pathing.follow"]));
}

#[test]
fn the_body_that_snagged_gets_round_the_corner() {
    let run = run("pathing/corner-cured.ron");
    assert!(run.distance("grunt", "hero") < 1.01);
    assert_transcript!(run);
}

#[test]
fn walkers_rest_near_the_goals_that_they_cannot_reach() {
    let run = run("pathing/unreachable.ron");
    for (agent, gap) in run.end().agents.iter().zip([2.0, 2.6, 3.1, 1.3]) {
        assert_eq!(agent.speed(), 0.0);
        assert!(agent.at().distance(agent.goal.unwrap()) < gap, "{} {}", agent.name, agent.at());
    }
    assert_transcript!(run);
}

#[test]
fn the_whole_crowd_arrives_by_the_flow_field() {
    let run = run("pathing/flow-field.ron");
    assert!(run.end().agents.iter().all(|agent| agent.at().distance(Vec2::new(28.5, 8.5)) < 0.01));
    assert_transcript!(run.transcript().only(&["walker-1", "walker-60"]));
}
