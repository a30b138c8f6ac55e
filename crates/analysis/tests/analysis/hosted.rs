//! Ticks as a game makes them: uneven in length, with its own ids, and agents that come and go.

use crate::toy::{findings, summary};
use std::sync::Arc;
use tickscope_analysis::{Detectors, Search};
use tickscope_core::prelude::*;
use tickscope_core::{Decisions, Grid, Terrain, Tick};

/// 600 ticks in a room with a pillar at (2.5, 1.5). Each agent asks for its `vel`.
fn game(agents: impl Fn(u64) -> Vec<Agent>) -> impl Iterator<Item = Tick> {
    let grid = Grid::from_rows(&[".....", "..#..", "....."], 1.0).unwrap();
    let mut frame = Frame::new(Arc::new(Level::new(Terrain::Grid(grid)).unwrap()), 0.0);
    (0..600).map(move |tick| {
        frame.time += f64::from(frame.dt);
        (frame.tick, frame.agents) = (tick, agents(tick));
        frame.dt = [0.004, 0.03, 0.0, 0.05][tick as usize % 4];
        let mut decisions = Decisions::default();
        for agent in &frame.agents {
            let mut intent = Intent::default();
            intent.motion = Motion::Velocity(agent.velocity());
            decisions.push(intent, []);
        }
        Tick::new(frame.clone(), decisions)
    })
}

fn agent(id: u64, name: &str, (x, y): (f32, f32), speed: f32) -> Agent {
    let mut agent = Agent::new(AgentId(id), name, "npc", Body::disc(0.4, 2.0), Vec2::new(x, y));
    agent.vel.x = speed;
    agent
}

#[test]
fn a_stuck_agent_is_followed_while_others_come_and_go() {
    let found = findings(game(|tick| {
        let guest = agent(tick / 50, "guest", (0.5, 0.5), 2.0);
        let guest = (tick % 50 < 40).then_some(guest);
        guest.into_iter().chain([agent(9000, "pusher", (1.6, 1.5), 2.0)]).collect()
    }));
    assert_eq!(summary(&found), "stuck pusher");
    assert_eq!((found.len(), found[0].from, found[0].to), (1, 0, 599));
}

#[test]
fn a_body_in_a_wall_is_found_but_a_touch_or_a_brief_dent_is_not() {
    let found = findings(game(|tick| {
        vec![
            agent(1, "inside", if tick == 7 { (2.5, 1.5) } else { (0.5, 0.5) }, 0.0),
            agent(2, "sunk", (1.9, 1.5), 0.0),
            agent(3, "touching", (3.39, 1.5), 0.0),
            agent(4, "dented", (2.5, if tick < 4 { 0.9 } else { 0.6 }), 0.0),
        ]
    }));
    assert_eq!(summary(&found), "in_wall inside, in_wall sunk");
}

#[test]
fn a_pose_that_is_not_finite_is_found_and_upsets_nobody_else() {
    let found = findings(game(|_| {
        vec![
            agent(1, "lost", (f32::NAN, 1.0), 0.0),
            agent(2, "gone", (f32::INFINITY, 1.0), 0.0),
            agent(3, "pusher", (1.6, 1.5), 2.0),
        ]
    }));
    assert_eq!(summary(&found), "not_finite gone, not_finite lost, stuck pusher");
}

#[test]
#[ignore = "600 ticks of 10,000 agents"]
fn a_great_crowd_gives_one_finding_and_one_match_for_its_one_stuck_member() {
    let crowd: Vec<_> = (0..10_000)
        .map(|id| agent(id, &format!("npc-{id}"), (1.6, 1.5), if id == 77 { 2.0 } else { 0.0 }))
        .collect();
    let mut detectors = Detectors::new();
    let mut search =
        Search::new("agent.speed > 1 && distance(agent, 'npc-9999') < 1".parse().unwrap());
    for tick in game(|_| crowd.clone()) {
        detectors.push(&tick);
        search.push(&tick).unwrap();
    }
    assert_eq!(summary(detectors.findings()), "stuck npc-77");
    assert_eq!(search.finish().unwrap().len(), 1);
}
