//! The same traffic on threads, after seeking, and in a game that moves its own bodies.

use super::cases::case;
use super::company::for_seeds;
use super::{closest, scenes, setup};
use tickscope::{AgentId, Game, Rng, Vec2, registry};

#[test]
fn threads_seeking_and_tracing_change_nothing() {
    for name in ["crowds-at-door", "pocket-of-bodies", "surround", "wide-bodies-in-corridor"] {
        let setup = setup(&case(&format!("stuck/{name}")));
        let ticks = 12 * setup.tick_rate as u64;
        tickscope_testkit::assert_deterministic(&registry(), &setup.with_ticks(ticks));
    }
}

/// Plays a scene in a game whose frames differ in length, and which only adds up velocities.
fn play(scene: &str, seed: u64) -> Option<String> {
    let (setup, mut rng) = (setup(scene), Rng::new(seed, "frames"));
    let mut game = Game::new(&registry(), setup.clone()).unwrap();
    let mut bodies: Vec<_> = setup.agents.iter().map(|agent| (agent.at, Vec2::ZERO)).collect();
    let (mut least, mut time) = (1.0_f32, 0.0);
    while time < 60.0 {
        let dt = rng.range(0.008, 0.04);
        let mut frame = game.frame(dt);
        for ((spec, (at, _)), id) in setup.agents.iter().zip(&bodies).zip(1..) {
            let agent = frame.agent(id, &spec.kind, *at);
            spec.goal.inspect(|&goal| _ = agent.goal(goal));
        }
        let tick = frame.think().unwrap();
        for ((at, velocity), id) in bodies.iter_mut().zip(1..) {
            let wanted = tick.intent(AgentId(id)).unwrap().motion.velocity().unwrap_or_default();
            *velocity = velocity.move_towards(wanted, 15.0 * dt);
            *at += *velocity * dt;
            // Nothing in this game stops a body at a wall.
            if let Some(wall) = setup.level.nearest_wall(*at, 0.2) {
                return Some(format!("agent {id} is {} from a wall at {at}", wall.distance));
            }
        }
        (least, time) = (least.min(closest(&tick.frame)), time + dt);
    }
    let is_late = |(spec, (at, _)): &(&tickscope::AgentSpec, &(Vec2, Vec2))| {
        spec.goal.is_some_and(|goal| goal.distance(*at) > 0.5)
    };
    let late = setup.agents.iter().zip(&bodies).filter(is_late).count();
    (late > 0 || least < 0.9).then(|| format!("{late} late, closest {least}"))
}

#[test]
fn a_game_gets_its_walkers_through() {
    for name in
        ["blocked-door", "pocket-of-bodies", "queues-in-corridor", "wide-bodies-in-corridor"]
    {
        assert_eq!(play(&case(&format!("stuck/{name}")), 0), None, "{name}");
    }
}

#[test]
#[ignore = "many long runs"]
fn so_it_does_in_generated_streets_and_doors() {
    for_seeds(0..100, |seed| play(&scenes::street(seed), seed));
    for_seeds(0..50, |seed| play(&scenes::door(seed), seed));
}
