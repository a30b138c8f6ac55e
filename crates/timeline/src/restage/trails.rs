//! Keeping only the points of each trail that matter.

use tickscope_core::{Restaged, TrailPoint, math};

/// All trails together keep at most so many points, if any of the tolerances gets them there.
const MOST_POINTS: usize = 60_000;
/// In metres, for the trails that agents follow and for those that are only drawn as ghosts.
const TOLERANCES: [(f32, f32); 6] =
    [(0.0, 0.01), (0.0, 0.1), (0.001, 0.1), (0.01, 0.1), (0.1, 0.5), (0.5, 2.0)];
/// An error of velocity counts as the distance of so many seconds, and a radian as so many metres.
const SECONDS: f32 = 0.02;
const METRES_A_RADIAN: f32 = 0.1;

pub(super) fn thin(restaged: &mut Restaged, notes: &mut Vec<String>) {
    let Restaged { follow, agents, .. } = restaged;
    let (mut trails, mut used) = (Vec::new(), 0.0);
    for (followed, drawn) in TOLERANCES {
        let each = agents.iter().map(|(name, agent)| match follow.contains(name) {
            true => thinned(&agent.trail, followed),
            false => thinned(&agent.trail, drawn).into_iter().map(rounded).collect(),
        });
        (trails, used) = (each.collect::<Vec<Vec<_>>>(), followed);
        if trails.iter().map(Vec::len).sum::<usize>() <= MOST_POINTS {
            break;
        }
    }
    agents.values_mut().zip(trails).for_each(|(agent, trail)| agent.trail = trail);
    if used > 0.0 {
        notes.push(format!("to fit in a scenario, trails are followed only to within {used} m"));
    }
}

/// Douglas and Peucker's method, with distances taken at equal times.
fn thinned(trail: &[TrailPoint], tolerance: f32) -> Vec<TrailPoint> {
    let mut is_kept = vec![false; trail.len()];
    let mut spans = vec![(0, trail.len().saturating_sub(1))];
    while let Some((first, last)) = spans.pop().filter(|_| !trail.is_empty()) {
        (is_kept[first], is_kept[last]) = (true, true);
        let error = |index: usize| {
            let (real, even) = (trail[index], trail[first].between(trail[last], trail[index].tick));
            let turn = math::wrap_angle(real.heading - even.heading).abs();
            let speed = real.velocity.distance(even.velocity);
            (real.at.distance(even.at).max(SECONDS * speed).max(METRES_A_RADIAN * turn), index)
        };
        let worst = (first + 1..last).map(error).max_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((_, index)) = worst.filter(|(error, _)| *error > tolerance) {
            spans.extend([(first, index), (index, last)]);
        }
    }
    trail.iter().zip(is_kept).filter(|(_, is_kept)| *is_kept).map(|(point, _)| *point).collect()
}

/// To the millimetre, which halves its text.
fn rounded(TrailPoint { tick, at, velocity, heading }: TrailPoint) -> TrailPoint {
    let round = |number: f32| (number * 1000.0).round() / 1000.0 + 0.0;
    TrailPoint { tick, at: at.map(round), velocity: velocity.map(round), heading: round(heading) }
}
