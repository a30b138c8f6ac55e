//! Walkers among walls and other bodies, judged by where they went.

mod cases;
mod choosers;
mod company;
mod detectors;
mod hosts;
mod polygons;
mod scenes;
mod trials;
mod variation;

use rayon::prelude::*;
use tickscope::analysis::{Detectors, Finding};
use tickscope::{Agent, Frame, Senses, Setup, Watch, World, registry};

/// At the end nobody may walk further than this share of its radius in [`LAST`] seconds.
const SHUFFLE: f32 = 0.25;
const LAST: f64 = 3.0;

fn setup(ron: &str) -> Setup {
    tickscope_testkit::setup(&registry(), ron)
}

/// How a run went.
struct Outcome {
    end: Frame,
    /// The least distance between two centres, as a share of their radii together.
    closest: f32,
    /// The agents that were still walking at the end.
    shufflers: Vec<String>,
    /// From when everyone was within 0.5 m of its goal, in seconds.
    all_there_at: Option<f64>,
    faults: Vec<Finding>,
}

impl Outcome {
    /// Runs to the end, or until all have been at their goals and still for a while.
    fn of(setup: Setup) -> Self {
        let (ticks, seconds) = (setup.ticks, setup.ticks as f64 / setup.tick_rate);
        let has_goals = setup.agents.iter().any(|agent| agent.goal.is_some());
        let mut world = World::new(&registry(), setup).unwrap();
        let (mut detectors, mut closest, mut all_there_at) =
            (Detectors::new(), f32::INFINITY, None);
        let mut walked = vec![0.0; world.frame().agents.len()];
        for _ in 0..ticks {
            let tick = world.step(&Watch::NONE);
            detectors.push(&tick);
            let now = world.frame();
            closest = closest.min(self::closest(now));
            all_there_at = (has_goals && now.agents.iter().all(is_there))
                .then(|| all_there_at.unwrap_or(now.time));
            let end = all_there_at.map_or(seconds, |time| seconds.min(time + 4.0 * LAST));
            for (walked, (before, after)) in
                walked.iter_mut().zip(tick.frame.agents.iter().zip(&now.agents))
            {
                *walked = if now.time > end - LAST {
                    *walked + before.at().distance(after.at())
                } else {
                    0.0
                };
            }
            if now.time >= end {
                break;
            }
        }
        let end = world.frame().clone();
        let shufflers =
            end.agents.iter().zip(walked).filter(|(it, walked)| *walked > SHUFFLE * it.radius());
        let shufflers = shufflers.map(|(agent, _)| agent.name.to_string()).collect();
        Self { end, closest, shufflers, all_there_at, faults: detectors.finish() }
    }

    fn late(&self) -> Vec<String> {
        let late = self.end.agents.iter().filter(|agent| !is_there(agent));
        late.map(|agent| format!("{} at {:.1}", agent.name, agent.at())).collect()
    }

    /// What went wrong, if anything did.
    fn complaint(&self) -> Option<String> {
        let Self { closest, shufflers, .. } = self;
        let late = self.late();
        (!late.is_empty() || *closest < 0.9 || !shufflers.is_empty())
            .then(|| format!("late {late:?}, closest {closest:.3}, shuffling {shufflers:?}"))
    }
}

fn is_there(agent: &Agent) -> bool {
    agent.goal.is_none_or(|goal| goal.distance(agent.at()) <= 0.5)
}

fn closest(frame: &Frame) -> f32 {
    let senses = Senses::new(frame);
    let nearest = |agent: &Agent| {
        let near = senses.nearest_solid(agent, agent.radius() + senses.largest_solid_radius(), 2);
        near.iter().map(|it| it.distance / agent.contact_distance(it.agent)).fold(1.0, f32::min)
    };
    frame.agents.iter().map(nearest).fold(1.0, f32::min)
}

/// Runs a scene for each seed, prints the figures, and returns how many went wrong. The text of
/// each that did is left in the target folder, ready for the inspector.
fn failures(
    name: &str,
    seeds: std::ops::Range<u64>,
    scene: impl Fn(u64) -> String + Sync,
) -> usize {
    failures_of(name, seeds, |seed| setup(&scene(seed)))
}

fn failures_of(
    name: &str,
    seeds: std::ops::Range<u64>,
    scene: impl Fn(u64) -> Setup + Sync,
) -> usize {
    let run = |seed| (seed, Outcome::of(scene(seed)));
    let outcomes: Vec<_> = seeds.into_par_iter().map(run).collect();
    let mut failed = 0;
    for (seed, outcome) in &outcomes {
        let complaint = outcome.complaint();
        failed += usize::from(complaint.is_some());
        if let Some(complaint) = complaint.or(outcome.faults.first().map(Finding::to_string)) {
            let path = format!("{}/{name}-{seed}.ron", env!("CARGO_TARGET_TMPDIR"));
            tickscope::scenario::write_scenario(&scene(*seed), path).unwrap();
            println!("{name}-{seed}: {complaint}");
        }
    }
    let mut times: Vec<_> = outcomes.iter().filter_map(|(_, it)| it.all_there_at).collect();
    times.sort_by(f64::total_cmp);
    let closest = outcomes.iter().map(|(_, it)| it.closest).fold(1.0, f32::min);
    let flagged = outcomes.iter().filter(|(_, it)| !it.faults.is_empty()).count();
    println!(
        "{name}: {} of {} sound; all there after {:.0?} s (median), {:.0?} s (worst); closest {closest:.3}; {flagged} with findings",
        outcomes.len() - failed,
        outcomes.len(),
        times.get(times.len() / 2),
        times.last(),
    );
    failed
}
