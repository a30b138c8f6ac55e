//! What the players off the ball do. Duties are shared out now and then; their stations move
//! with the play on every tick.

use super::contest::Contest;
use super::{Phase, Plan, Tactics, support};
use crate::formation;
use crate::game::is_keeper;
use crate::team::race::Runner;
use crate::team::role::Role;
use crate::team::view::{View, best, danger};
use tickscope_core::prelude::*;

const MARKING: Pen = Pen::new("marking", Meaning::Threat);
const SHOT_LINE: Pen = Pen::new("marking", Meaning::Guide);
const RUN: Pen = Pen::new("support spots", Meaning::Target);
/// A player keeps its duty unless another is this many metres nearer to it.
const INCUMBENT: f32 = 4.0;
/// The formation follows the ball across the pitch by this share.
const LEAN: f32 = 0.35;
/// The front of the formation stands this share of the way from the goal to the ball.
const FRONT: f32 = 0.95;
/// The cover, and the blocker of a near shot, stand this share of the way.
const COVER: f32 = 0.4;
const NEAR_BLOCK: f32 = 0.6;
/// A marker leans this far from the goal side towards the ball side.
const TO_BALL_SIDE: f32 = 0.4;
/// A marker allows for where its opponent will be in this many seconds.
const ANTICIPATION: f32 = 0.3;

/// What one player is asked to do.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(super) enum Duty {
    /// Keep a place in the formation, given as its index and the number of places.
    Hold(usize, usize),
    /// Run to this spot, in the team's coordinates.
    Support(#[schemars(with = "[f32; 2]")] Vec2),
    /// Stand on the line of the shot.
    Block,
    /// Wait behind the others.
    Cover,
    /// Stay goal side of this opponent.
    Mark(AgentId),
}

/// A player and its duty.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(super) struct Job {
    /// Who.
    pub player: AgentId,
    /// What.
    pub duty: Duty,
}

/// What the duties are worked out from.
pub(super) struct Planner<'p, 'a> {
    pub tactics: &'p Tactics,
    pub view: &'p View<'a>,
    pub contest: &'p Contest<'a>,
}

impl Planner<'_, '_> {
    /// Shares the duties out anew if it is time, or if the players off the ball have changed.
    pub(super) fn review(&self, plan: &mut Plan) {
        let is_free =
            |mate: &&Runner<'_>| !is_keeper(mate.agent) && !self.contest.is_chaser(mate.agent);
        let free = self.view.mates.iter().filter(is_free);
        let now = self.view.game.frame.time;
        let same =
            free.clone().map(|mate| mate.agent.id).eq(plan.jobs.iter().map(|job| job.player));
        if same && now < plan.review_at {
            return;
        }
        let mut free: Vec<_> = free.collect();
        let (mut jobs, mut duties) = match plan.mode {
            Phase::Attack => (support::send_runners(self, &mut free, &plan.jobs), Vec::new()),
            _ => (Vec::new(), self.defensive_duties(free.len())),
        };
        let places = free.len() - duties.len();
        duties.extend((0..places).map(|place| Duty::Hold(place, places)));
        for duty in duties {
            let (job, station) = (|player| Job { player, duty }, self.station(duty));
            let nearness = |&index: &usize| {
                let has_it = plan.jobs.contains(&job(free[index].agent.id));
                f32::from(has_it) * INCUMBENT - free[index].at.distance(station)
            };
            let nearest = best(0..free.len(), nearness);
            jobs.extend(nearest.map(|index| job(free.remove(index).agent.id)));
        }
        jobs.sort_by_key(|job| job.player);
        (plan.jobs, plan.review_at) = (jobs, now + f64::from(self.tactics.replan));
    }

    /// The role and station for a job.
    pub(super) fn order(&self, job: &Job, intent: &mut Intent, trace: &mut Trace) -> (Role, Vec2) {
        let (view, station) = (self.view, self.station(job.duty));
        let role = match job.duty {
            Duty::Hold(..) => Role::Hold,
            Duty::Cover => Role::Cover,
            Duty::Support(spot) => {
                trace.cross(RUN, view.world(spot));
                Role::Support
            }
            Duty::Block => {
                if view.game.pitch.is_in_own_half(station) {
                    trace.line(SHOT_LINE, view.world(self.contest.focus), view.world(Vec2::ZERO));
                }
                Role::Block
            }
            Duty::Mark(opponent) => {
                let frame = view.game.frame;
                if let (Some(marker), Some(marked)) =
                    (frame.agent(job.player), frame.agent(opponent))
                {
                    trace.line(MARKING, marker.at(), marked.at());
                    intent.target = Some(opponent);
                }
                Role::Mark
            }
        };
        (role, station)
    }

    /// At most `count` duties, most urgent first.
    fn defensive_duties(&self, count: usize) -> Vec<Duty> {
        let on_the_ball = self.contest.rival.map(|(rival, _)| rival.agent.id);
        let mut threats: Vec<_> = (self.view.opponents.iter())
            .filter(|other| !is_keeper(other.agent) && Some(other.agent.id) != on_the_ball)
            .map(|other| (danger(&self.view.game.pitch, other.at), other.agent.id))
            .collect();
        threats.sort_by(|a, b| b.0.total_cmp(&a.0));
        threats.truncate((count as f32 * self.tactics.markers).round() as usize);
        let mut marks = threats.into_iter().map(|(_, opponent)| Duty::Mark(opponent));
        let urgent = [Some(Duty::Block), marks.next(), Some(Duty::Cover)];
        urgent.into_iter().flatten().chain(marks).take(count).collect()
    }

    fn station(&self, duty: Duty) -> Vec2 {
        let (tactics, ball) = (self.tactics, self.contest.focus);
        match duty {
            Duty::Support(spot) => spot,
            Duty::Cover => ball * COVER,
            Duty::Block => {
                let (way, distance) = ball.normalize_and_length();
                way * (distance - tactics.block_distance).max(distance * NEAR_BLOCK)
            }
            Duty::Mark(id) => {
                let marked = self.view.opponents.iter().find(|other| other.agent.id == id);
                let at = marked.map_or(ball, |marked| marked.at + marked.velocity * ANTICIPATION);
                let (to_goal, to_ball) = (-at.normalize_or_zero(), (ball - at).normalize_or_zero());
                at + to_goal.lerp(to_ball, TO_BALL_SIDE).normalize_or(to_goal)
                    * tactics.mark_distance
            }
            Duty::Hold(place, places) => {
                let (slot, pitch) = (formation::slot(place, places), self.view.game.pitch);
                let depth = if places == 1 { 0.0 } else { slot.x };
                let share = tactics.line_height + (FRONT - tactics.line_height) * depth;
                let across = slot.y * tactics.width * pitch.width / 2.0;
                Vec2::new((ball.x * share).max(pitch.goal_width), ball.y * LEAN + across)
            }
        }
    }
}
