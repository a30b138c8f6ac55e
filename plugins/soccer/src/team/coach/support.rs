//! Where to run to be worth passing to.

use super::duties::{Duty, Job, Planner};
use crate::team::race::Runner;
use crate::team::view::{best, worth};
use tickscope_core::Shape;
use tickscope_core::prelude::*;

const HEAT: Pen = Pen::new("support spots", Meaning::Safe);
/// The pitch is cut into so many spots, along and across.
const SPOTS: IVec2 = IVec2::new(16, 8);
/// The player with the ball needs a choice.
const FEWEST_RUNNERS: usize = 2;
/// While a pass rolls a metre, an opponent can run about this far.
const CLOSING: f32 = 0.22;
/// A lane that an opponent misses by this many metres is wide open.
const OPEN_LANE: f32 = 2.5;
/// A spot this many metres from every opponent is free.
const FREE: f32 = 6.0;
/// A cut lane or a crowded spot still scores this share: opponents move.
const AT_WORST: f32 = 0.25;
/// A spot's score halves for a runner who is this many seconds away.
const FAR_OFF: f32 = 4.0;
/// A runner likes the spot that it already has this much more.
const INCUMBENT: f32 = 1.15;
/// Runners keep this share of `pass_length` apart.
const APART: f32 = 0.7;
/// The heat map is drawn in this many grades, and only above this grade.
const GRADES: f32 = 8.0;
const COLD: f32 = 0.25;

/// Takes the runners out of `free`, and gives each the best spot that is left.
pub(super) fn send_runners(
    planner: &Planner<'_, '_>,
    free: &mut Vec<&Runner<'_>>,
    old: &[Job],
) -> Vec<Job> {
    let mut spots = score_spots(planner);
    let mut jobs = Vec::new();
    let spared = free.len().saturating_sub(planner.tactics.stay_back).max(FEWEST_RUNNERS);
    for _ in 0..planner.tactics.runners.min(spared) {
        let job =
            |index: usize, spot| Job { player: free[index].agent.id, duty: Duty::Support(spot) };
        let pairs = (0..free.len()).flat_map(|index| spots.iter().map(move |&spot| (index, spot)));
        let Some((index, (spot, _))) = best(pairs, |&(index, (spot, score))| {
            let habit = if old.contains(&job(index, spot)) { INCUMBENT } else { 1.0 };
            score * habit / (1.0 + free[index].time_to(spot) / FAR_OFF)
        }) else {
            break;
        };
        jobs.push(job(index, spot));
        free.remove(index);
        spots.retain(|(other, _)| other.distance(spot) > APART * planner.tactics.pass_length);
    }
    jobs
}

/// Draws the spots as they score now.
pub(super) fn draw(planner: &Planner<'_, '_>, trace: &mut Trace) {
    trace.draw(HEAT, || {
        let spots = score_spots(planner);
        let top = spots.iter().map(|&(_, score)| score).fold(f32::EPSILON, f32::max);
        let graded = spots.into_iter().map(|(spot, score)| {
            (planner.view.world(spot), (score / top * GRADES).floor() / GRADES)
        });
        Shape::Heat(cell(planner), graded.filter(|&(_, grade)| grade > COLD).collect())
    });
}

fn cell(planner: &Planner<'_, '_>) -> Vec2 {
    let pitch = planner.view.game.pitch;
    Vec2::new(pitch.length, pitch.width) / SPOTS.as_vec2()
}

fn score_spots(planner: &Planner<'_, '_>) -> Vec<(Vec2, f32)> {
    let (cell, first) = (cell(planner), Vec2::new(0.5, 0.5 - SPOTS.y as f32 / 2.0));
    let grid = (0..SPOTS.x).flat_map(|x| (0..SPOTS.y).map(move |y| IVec2::new(x, y)));
    grid.map(|at| (first + at.as_vec2()) * cell).map(|spot| (spot, score(planner, spot))).collect()
}

/// A good spot is worth having the ball at, a comfortable pass away, free, and at the end of an open lane.
fn score(planner: &Planner<'_, '_>, spot: Vec2) -> f32 {
    let (view, ball) = (planner.view, planner.contest.focus);
    let (mut lane, mut room) = (OPEN_LANE, FREE);
    for opponent in &view.opponents {
        let nearest = math::nearest_on_segment(opponent.at, ball, spot);
        lane = lane.min(nearest.distance(opponent.at) - CLOSING * nearest.distance(ball));
        room = room.min(opponent.at.distance(spot));
    }
    let eased = |share: f32| AT_WORST + (1.0 - AT_WORST) * share.max(0.0);
    let length = ball.distance(spot) / planner.tactics.pass_length;
    let comfort = if length < 1.0 { length } else { 1.0 / (length * length) };
    // Squared, or the safe spots behind the ball win and the team never gets forward.
    let worth = worth(&view.game.pitch, spot);
    worth * worth * comfort * eased(lane / OPEN_LANE) * eased(room / FREE)
}
