//! Whom the monster can see, and which of them it wants.

use super::Hunter;
use super::state::{Mode, State};
use tickscope_core::{Neighbour, Shape, prelude::*};
use tickscope_nav::in_sight;

const VIEW: Pen = Pen::new("view", Meaning::Sense);
const BLOCKED: Pen = Pen::new("sight lines", Meaning::Rejected);
/// A rival takes the target's place when it is nearer than this share of the target's distance.
const MUCH_NEARER: f32 = 0.6;
/// After the leash has ended a hunt, it starts no other until it is back within this share of it...
const BACK_WITHIN: f32 = 0.5;
/// ...and then only for someone within this share, whom it can reach.
const WORTH_CHASING: f32 = 0.9;

impl Hunter {
    /// The one to hunt, of those that it sees.
    pub(super) fn look<'a>(
        &self,
        state: &State,
        home: Vec2,
        cx: &mut Cx<'a>,
    ) -> Option<Neighbour<'a>> {
        self.draw_view(state, cx);
        let target = state.target.and_then(|id| cx.senses.see(cx.me, id));
        let Some(target) = target.filter(|target| self.still_sees(target, cx)) else {
            return self.notice(state, home, cx);
        };
        if state.loyal_for > 0.0 || state.mode == Mode::Attack {
            return Some(target);
        }
        let is_thwarted = state.reach.is_out_of_reach(target.agent, cx);
        let within = if is_thwarted { self.radius } else { target.distance * MUCH_NEARER };
        let rival = cx
            .senses
            .neighbours_of(cx.me, within, &self.notices)
            .into_iter()
            .find(|it| !state.reach.is_out_of_reach(it.agent, cx) && self.sees(it, cx));
        rival.or(Some(target))
    }

    /// Traces the tests that [`Hunter::look`] would put to one agent.
    pub(super) fn explain_sight<'a>(
        &self,
        state: &State,
        home: Vec2,
        other: &Neighbour<'a>,
        cx: &mut Cx<'a>,
    ) {
        // The tests of the others would be taken for those of `other`.
        let empty = std::mem::take(&mut cx.trace);
        let prey = self.look(state, home, cx);
        cx.trace = empty;

        let is_target = state.target == Some(other.agent.id);
        let test = if is_target { Self::still_sees } else { Self::sees };
        let why = if !cx.trace.check("`notices` has their kind", self.hunts(other.agent)) {
            "it does not hunt their kind"
        } else if !test(self, other, cx) {
            "it cannot see them"
        } else if prey.is_some_and(|prey| prey.agent.id == other.agent.id) {
            "it sees them, and hunts them"
        } else if !state.reach.is_blank() && !is_worth_a_try(state, other.agent, cx) {
            "it sees them, but has given up on getting there"
        } else if !self.may_hunt(state, home, other.agent.at(), cx) {
            "it sees them, but its leash holds it back"
        } else if let Some(prey) = prey {
            let is_kept = state.target == Some(prey.agent.id);
            let limit = match is_kept {
                true => ("worth changing within", prey.distance * MUCH_NEARER),
                false => ("the nearest", prey.distance),
            };
            if cx.trace.below(("distance", other.distance), limit) && is_kept {
                cx.trace.at_most(("seconds still loyal", state.loyal_for), ("", 0.0));
                cx.trace.check("it is not attacking", state.mode != Mode::Attack);
            }
            return cx.trace.detail(format_args!("it sees them, but hunts {}", prey.agent.name));
        } else {
            "it sees them"
        };
        cx.trace.why(why);
    }

    fn hunts(&self, agent: &Agent) -> bool {
        self.notices.contains(&KindName(agent.kind))
    }

    fn notice<'a>(&self, state: &State, home: Vec2, cx: &mut Cx<'a>) -> Option<Neighbour<'a>> {
        if heeds_nothing(state, home, self.leash(), cx) {
            return None;
        }
        let mut near = cx.senses.neighbours_of(cx.me, self.radius, &self.notices);
        if near.is_empty() && state.target.is_none() {
            self.explain_nobody_near(cx);
        }
        near.sort_by_key(|other| state.reach.is_out_of_reach(other.agent, cx));
        near.into_iter().find(|other| {
            self.sees(other, cx)
                && (state.reach.is_blank() || is_worth_a_try(state, other.agent, cx))
                && (!state.leashed || self.is_within_leash(other.agent.at(), home, cx))
        })
    }

    /// Whether the leash lets it start a hunt at this place.
    pub(super) fn may_hunt(&self, state: &State, home: Vec2, place: Vec2, cx: &mut Cx<'_>) -> bool {
        !state.leashed
            || (!heeds_nothing(state, home, self.leash(), cx)
                && self.is_within_leash(place, home, cx))
    }

    fn is_within_leash(&self, place: Vec2, home: Vec2, cx: &mut Cx<'_>) -> bool {
        let from_home = ("their distance from home", cx.senses.offset(home, place).length());
        cx.trace.at_most(from_home, ("worth chasing within", self.leash() * WORTH_CHASING))
    }

    /// The test for someone new.
    fn sees(&self, other: &Neighbour<'_>, cx: &mut Cx<'_>) -> bool {
        let angle = math::angle_between(cx.me.forward(), other.offset).abs().to_degrees();
        cx.trace.at_most(("distance", other.distance), ("radius", self.radius))
            && (cx
                .trace
                .at_most(("angle", angle.min(180.0)), ("half its view", self.view_deg / 2.0))
                || cx.trace.at_most(("gap", gap(cx.me, other)), ("hearing", self.hearing)))
            && has_sight_line(other, cx)
    }

    /// The looser test for its target, so that one on the edge of the view is not lost at once.
    fn still_sees(&self, target: &Neighbour<'_>, cx: &mut Cx<'_>) -> bool {
        self.hunts(target.agent)
            && cx.trace.at_most(("distance", target.distance), ("lost at", self.lose_radius()))
            && has_sight_line(target, cx)
    }

    fn lose_radius(&self) -> f32 {
        self.radius * self.lose_factor
    }

    /// Only checks and gizmos speak of the unseen. The reason is the same wherever they are.
    fn explain_nobody_near(&self, cx: &mut Cx<'_>) {
        if cx.trace.is_on()
            && let Some(nearest) = cx.senses.nearest_of(cx.me, &self.notices)
        {
            self.sees(&nearest, cx);
        }
    }

    fn draw_view(&self, state: &State, cx: &mut Cx<'_>) {
        let (reach, width_deg) = match state.target {
            Some(_) => (self.lose_radius(), 360.0),
            None => (self.radius, self.view_deg),
        };
        let (eye, heading) = (cx.me.at(), cx.me.heading);
        cx.trace.draw(VIEW, || Shape::View { eye, heading, width_deg, reach });
    }
}

fn is_worth_a_try(state: &State, other: &Agent, cx: &mut Cx<'_>) -> bool {
    let has_given_up = state.reach.has_given_up_on(other, cx);
    cx.trace.check("it has not already failed to get to them there", !has_given_up)
}

/// Whether another body is close enough to be what holds it up.
pub(super) fn is_in_company(cx: &Cx<'_>) -> bool {
    let reach = 4.0 * cx.me.radius() + cx.senses.largest_solid_radius();
    !cx.senses.nearest_solid(cx.me, reach, 1).is_empty()
}

/// Whether it is on the first part of the way home from the end of its leash.
fn heeds_nothing(state: &State, home: Vec2, leash: f32, cx: &mut Cx<'_>) -> bool {
    state.leashed && state.mode == Mode::Return && {
        let from_home = ("from home", cx.offset_to(home).length());
        cx.trace.above(from_home, ("heeds nobody until", leash * BACK_WITHIN))
    }
}

/// The room between two bodies.
pub(super) fn gap(me: &Agent, other: &Neighbour<'_>) -> f32 {
    other.distance - me.radius() - other.agent.radius()
}

fn has_sight_line(other: &Neighbour<'_>, cx: &mut Cx<'_>) -> bool {
    let at = cx.me.at();
    let clear = in_sight(cx.senses.level(), at, other.agent.at());
    if !clear {
        cx.trace.line(BLOCKED, at, at + other.offset);
    }
    cx.trace.check("no wall is in the way", clear)
}
