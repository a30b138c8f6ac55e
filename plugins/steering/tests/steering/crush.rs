//! Discs on concentric rings, each walking to the opposite point.

use crate::registry;
use std::f32::consts::TAU;
use tickscope_analysis::Detectors;
use tickscope_core::{AgentSpec, Frame, Rng, Senses, Setup, Vec2, Watch, World, math};

/// Rings are 1.5 m apart from a radius of 10 m, and agents `spacing` apart along them.
fn crush(count: usize, spacing: f32, seed: u64) -> Setup {
    let mut setup = tickscope_testkit::setup(
        &registry(),
        r#"(tick_rate: 10, agents: [], kinds: {"walker": (body: Disc(radius: 0.5, max_speed: 2),
            stack: [("steering.arrive", ()), ("steering.avoid", ())])})"#,
    );
    let mut rng = Rng::new(seed, "rings");
    let places = (0..).flat_map(|ring| {
        let radius = 10.0 + 1.5 * ring as f32;
        // Seed 0 is perfectly symmetric.
        let (seats, turn) =
            ((TAU * radius / spacing) as usize, if seed == 0 { 0.0 } else { rng.range(0.0, TAU) });
        (0..seats)
            .map(move |seat| math::direction(turn + TAU * seat as f32 / seats as f32) * radius)
    });
    setup.agents =
        places.take(count).map(|at: Vec2| AgentSpec::new("walker", at).with_goal(-at)).collect();
    setup
}

fn closest(frame: &Frame) -> f32 {
    let senses = Senses::new(frame);
    frame
        .agents
        .iter()
        .flat_map(|agent| senses.nearest_few(agent, 1.1, 1))
        .fold(1.1, |least, near| near.distance.min(least))
}

fn arrived(frame: &Frame) -> f32 {
    frame.agents.iter().filter(|agent| agent.at().distance(agent.goal.unwrap()) < 0.1).count()
        as f32
        / frame.agents.len() as f32
}

/// Returns the share that is within 10 cm of its goal after 100 s, and the closest that two centres came.
fn judge(count: usize, spacing: f32, seed: u64) -> (f32, f32) {
    let mut world = World::new(&registry(), crush(count, spacing, seed)).unwrap();
    let (mut detectors, mut least, mut nearly_all_at) = (Detectors::new(), f32::INFINITY, None);
    for _ in 0..1000 {
        detectors.push(&world.step(&Watch::NONE));
        least = least.min(closest(world.frame()));
        nearly_all_at =
            nearly_all_at.or((arrived(world.frame()) >= 0.98).then_some(world.frame().time));
    }
    let (share, faults) = (arrived(world.frame()), detectors.finish().len());
    println!(
        "{count} at {spacing}, seed {seed}: {share} arrived, 98% by {nearly_all_at:?} s, closest {least:.4}, {faults} faults"
    );
    (share, least)
}

#[test]
fn a_small_crush_clears_with_no_overlap() {
    let (share, closest) = judge(140, 1.5, 0);
    assert!(share == 1.0 && closest >= 0.999);
}

#[test]
#[ignore = "many long runs"]
fn a_crush_of_a_thousand_clears_with_no_overlap() {
    for (spacing, seed) in [(1.5, 0), (1.5, 1), (1.5, 2), (1.2, 0), (1.25, 3), (2.0, 4), (3.0, 5)] {
        let (share, closest) = judge(1000, spacing, seed);
        assert!(share >= 0.98 && closest >= 0.999);
    }
}
