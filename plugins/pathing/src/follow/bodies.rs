//! Learning of bodies that stay put, so that the route goes round them.

use super::state::State;
use super::{Errand, Follow};
use crate::pens::IN_THE_WAY;
use tickscope_core::prelude::*;
use tickscope_nav::{Circle, is_still, stays_put};

/// How often it looks at the bodies ahead, in seconds.
const REVIEW: f32 = 0.2;
/// Agents look at so many different moments, which spreads the work.
const PHASES: u64 = 12;
/// It looks as far ahead as it goes in this many seconds...
const LOOK_TIME: f32 = 1.2;
/// ...and at least this many of its own widths.
const LOOK_WIDTHS: f32 = 4.0;
/// How many bodies it looks at, and how many it learns of beside one that is in the way.
const NEAREST: usize = 16;
/// How many bodies it remembers.
const MOST_KNOWN: usize = 64;
/// One that has arrived may yet make way. It is gone round after holding this agent up for so many seconds...
const WAIT_FOR_RESTING: f32 = 2.0;
/// ...and one that is itself held up, after so many.
const WAIT_FOR_HELD_UP: f32 = 10.0;
/// Slower than this share of its top speed, a body that touches another is pressing on it.
const PRESSING: f32 = 0.15;
/// Bodies touch within so many times their radii together.
const TOUCHING: f32 = 1.001;
/// With no way round, it tries again after so many seconds.
const RETRY: f32 = 3.0;
/// A body that has moved by this share of its radius is forgotten.
const MOVED: f32 = 0.25;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Bodies {
    /// Who they are, oldest first.
    ids: Vec<AgentId>,
    /// Where they stood, in the same order.
    circles: Vec<Circle>,
    /// The body that was in the way at its last look. It must still be at the next.
    suspect: Option<AgentId>,
    /// The body that last made it plan again.
    cause: Option<AgentId>,
    /// For how many seconds it has been held up.
    held_up: f32,
    /// If there was no way round them, the seconds until it tries again.
    pub(super) retry_in: Option<f32>,
    /// Whether they have changed since it planned.
    pub(super) are_news: bool,
}

impl Bodies {
    /// Those that it knows of, but for any that stand where it is going.
    pub(super) fn circles(&self, errand: &Errand<'_>) -> Vec<Circle> {
        let is_passed = |body: &Circle| !errand.ends_at(*body);
        self.circles.iter().copied().filter(is_passed).collect()
    }

    pub(super) fn found_no_way(&mut self) {
        self.retry_in = Some(RETRY);
    }

    /// Draws them, and gives the one to name.
    pub(super) fn show<'a>(&self, cx: &mut Cx<'a>) -> Option<&'a Agent> {
        for body in &self.circles {
            cx.trace.circle(IN_THE_WAY, body.at, body.radius + cx.me.radius());
        }
        cx.senses.agent(self.cause?)
    }

    fn forget_the_moved(&mut self, errand: &Errand<'_>, cx: &Cx<'_>) {
        let is_there = |(id, body): &(AgentId, Circle)| {
            cx.senses.agent(*id).is_some_and(|agent| {
                agent.body.is_solid()
                    && errand.quarry.is_none_or(|quarry| quarry.id != *id)
                    && cx.senses.offset(body.at, agent.at()).length() <= MOVED * body.radius
            })
        };
        let known = self.ids.iter().copied().zip(self.circles.iter().copied());
        let (ids, circles): (Vec<_>, _) = known.filter(is_there).unzip();
        self.are_news |= ids.len() < self.ids.len();
        (self.ids, self.circles) = (ids, circles);
    }

    fn learn(&mut self, agent: &Agent, cx: &Cx<'_>) {
        if self.ids.contains(&agent.id) {
            return;
        }
        if self.ids.len() >= MOST_KNOWN {
            self.ids.remove(0);
            self.circles.remove(0);
        }
        self.ids.push(agent.id);
        self.circles.push(circle(agent, cx));
        self.are_news = true;
    }

    fn will_stay(&self, agent: &Agent, cx: &Cx<'_>) -> bool {
        let patience = match agent.move_status {
            Some(MoveStatus::Arrived | MoveStatus::NoRoute) => WAIT_FOR_RESTING,
            _ => WAIT_FOR_HELD_UP,
        };
        stays_put(agent) || (self.held_up >= patience && (is_still(agent) || presses_on(agent, cx)))
    }
}

impl Follow {
    /// Brings what it knows of bodies up to date, a few times a second.
    pub(super) fn watch_bodies(&self, state: &mut State, errand: &Errand<'_>, cx: &mut Cx<'_>) {
        let (me, elapsed) = (cx.me, REVIEW.max(cx.senses.dt));
        if !cx.senses.is_on_beat(REVIEW, (me.id.0 % PHASES) as f32 / PHASES as f32)
            || !me.body.is_solid()
        {
            return;
        }
        let mut bodies = state.bodies.take().map(|bodies| *bodies).unwrap_or_default();
        // Pushing shakes both bodies, so the move status does not always show it.
        let is_pressing = || {
            let reach = TOUCHING * (me.radius() + cx.senses.largest_solid_radius());
            is_slow(me)
                && cx.senses.nearest_solid(me, reach, 2).iter().any(|it| presses_on(it.agent, cx))
        };
        bodies.held_up = match me.move_status {
            Some(MoveStatus::HeldUp { .. }) => bodies.held_up + elapsed,
            Some(status) if status != MoveStatus::Arrived && is_pressing() => {
                bodies.held_up + elapsed
            }
            _ => (bodies.held_up - elapsed).max(0.0),
        }
        .min(1.1 * WAIT_FOR_HELD_UP);
        bodies.retry_in = bodies.retry_in.map(|left| left - elapsed);
        bodies.are_news |= bodies.retry_in.is_some_and(|left| left <= 0.0);
        bodies.forget_the_moved(errand, cx);

        let blocker = self.first_in_the_way(&bodies, state, errand, cx);
        let was_suspect = std::mem::replace(&mut bodies.suspect, blocker.map(|it| it.id));
        if let Some(blocker) = blocker.filter(|blocker| was_suspect == Some(blocker.id)) {
            let reach = 2.0 * LOOK_WIDTHS * (me.radius() + blocker.radius());
            for other in cx.senses.nearest_solid(blocker, reach, NEAREST) {
                if self.minds(other.agent, errand, me) && bodies.will_stay(other.agent, cx) {
                    bodies.learn(other.agent, cx);
                }
            }
            bodies.learn(blocker, cx);
            bodies.cause = Some(blocker.id);
        }
        let is_blank = bodies.ids.is_empty() && bodies.suspect.is_none() && bodies.held_up == 0.0;
        state.bodies = (!is_blank || bodies.are_news).then(|| Box::new(bodies));
    }

    /// The nearest body on the way ahead that will stay there, and that it does not know of yet.
    fn first_in_the_way<'a>(
        &self,
        bodies: &Bodies,
        state: &State,
        errand: &Errand<'_>,
        cx: &Cx<'a>,
    ) -> Option<&'a Agent> {
        let me = cx.me;
        if me.move_status == Some(MoveStatus::Arrived) {
            return None;
        }
        let look = (LOOK_TIME * me.speed()).max(LOOK_WIDTHS * 2.0 * me.radius());
        let stop = errand.goal.move_towards(me.at(), errand.reach);
        let (aim, bends) = state.route.as_ref().map_or((stop, &[][..]), |route| {
            (route.aim, route.points.get(route.next..).unwrap_or_default())
        });
        let ends = || std::iter::once(aim).chain(bends.iter().copied()).take(4);
        let near = cx.senses.nearest_solid(me, look + cx.senses.largest_solid_radius(), NEAREST);
        near.into_iter().map(|other| other.agent).find(|other| {
            let body = circle(other, cx);
            let mut legs = std::iter::once(me.at()).chain(ends()).zip(ends());
            bodies.will_stay(other, cx)
                && self.minds(other, errand, me)
                && !bodies.ids.contains(&other.id)
                && !errand.ends_at(body)
                && legs.any(|(from, to)| body.blocks(from, to, errand.berth.guard))
        })
    }

    fn minds(&self, other: &Agent, errand: &Errand<'_>, me: &Agent) -> bool {
        // Those who are bound for the same place are its own queue or crowd.
        let is_fellow = (other.goal, other.target) == (me.goal, me.target)
            && other.kind == me.kind
            && other.move_status.is_some();
        other.id != me.id
            && !is_fellow
            && errand.quarry.is_none_or(|quarry| quarry.id != other.id)
            && !self.ignores.contains(&KindName(other.kind))
    }
}

impl Errand<'_> {
    /// Whether the body stands on the destination, so that there is no going round it.
    fn ends_at(&self, body: Circle) -> bool {
        body.covers(self.goal, self.berth.body - self.reach.min(self.berth.body + body.radius))
    }
}

fn is_slow(agent: &Agent) -> bool {
    agent.speed() <= PRESSING * agent.body.max_speed()
}

fn presses_on(other: &Agent, cx: &Cx<'_>) -> bool {
    is_slow(other)
        && is_slow(cx.me)
        && cx.offset_to(other.at()).length() < TOUCHING * (cx.me.radius() + other.radius())
}

/// On this agent's side of any wrapped edge.
fn circle(agent: &Agent, cx: &Cx<'_>) -> Circle {
    Circle { at: cx.me.at() + cx.offset_to(agent.at()), radius: agent.radius() }
}
