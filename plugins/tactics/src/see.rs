//! `tactics.see`: a view cone, and a meter that fills while someone is in it.

use tickscope_core::{Neighbour, Shape, prelude::*};
use tickscope_nav::in_sight;

const VIEW: Pen = Pen::new("view", Meaning::Sense);
const SEEN: Pen = Pen::new("sight lines", Meaning::Target);
const BLOCKED: Pen = Pen::new("sight lines", Meaning::Rejected);
/// The meter fills so many times as fast at arm's length as at the edge of the view.
const NEAR_GAIN: f32 = 3.0;
/// A target, once noticed, is lost at so many times the radius.
const LOSE_FACTOR: f32 = 1.25;
/// A target stays one for so many seconds behind a wall, so that a post does not make it flicker.
const GRACE: f32 = 0.3;

/// Makes whoever it has noticed its target. With nobody noticed, it leaves the intent alone.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct See {
    /// The kinds of agent that it looks for.
    kinds: Vec<KindName>,
    /// How far it sees, in metres between centres. Walls block its view.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    radius: f32,
    /// The full width of its view cone, in degrees. A target, once noticed, is watched all round.
    #[schemars(range(min = 0.0, max = 360.0))]
    view_deg: f32,
    /// The seconds that the meter takes to fill at the edge of its view. Close by it takes a third of that.
    #[schemars(range(min = 0.0, max = 600.0))]
    notice: f32,
    /// The seconds that a full meter takes to empty with nobody in view.
    #[schemars(range(min = 0.0, max = 600.0))]
    calm: f32,
}

impl Default for See {
    fn default() -> Self {
        Self { kinds: Vec::new(), radius: 8.0, view_deg: 140.0, notice: 0.3, calm: 3.0 }
    }
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct State {
    /// The meter, from 0 to 1. At 1 it has noticed.
    awareness: f32,
    /// Whom it has noticed.
    noticed: Option<AgentId>,
    /// The seconds for which they have been out of sight.
    unseen_for: f32,
}

impl Behaviour for See {
    const NAME: &'static str = "tactics.see";
    type State = State;

    fn decide(&self, state: &mut State, intent: &mut Intent, cx: &mut Cx<'_>) {
        let dt = cx.senses.dt;
        let known = state.noticed.and_then(|id| cx.senses.see(cx.me, id));
        let visible = known.filter(|it| self.still_sees(it, cx)).or_else(|| self.look(cx));
        match visible {
            Some(other) => {
                let nearness = 1.0 - (other.distance / self.radius.max(f32::MIN_POSITIVE)).min(1.0);
                let gain = (1.0 + (NEAR_GAIN - 1.0) * nearness) * dt / self.notice;
                (state.awareness, state.unseen_for) = ((state.awareness + gain).min(1.0), 0.0);
                let noticed = (state.awareness >= 1.0).then_some(other.agent.id);
                if std::mem::replace(&mut state.noticed, noticed) != noticed && noticed.is_some() {
                    cx.trace.event("noticed", noticed);
                }
                cx.trace.line(SEEN, cx.me.at(), cx.me.at() + other.offset * state.awareness);
                let (name, distance, full) =
                    (&other.agent.name, other.distance, 100.0 * state.awareness);
                match noticed {
                    Some(_) => cx
                        .trace
                        .why("sees its target")
                        .detail(format_args!("sees {name}, {distance:.1} m off")),
                    None => cx
                        .trace
                        .why("growing suspicious")
                        .detail(format_args!("glimpses {name}; the meter is at {full:.0}%")),
                }
            }
            None if known.is_some_and(|it| it.distance <= LOSE_FACTOR * self.radius)
                && state.unseen_for < GRACE =>
            {
                state.unseen_for += dt;
                cx.trace.why("its target is just out of sight");
            }
            None => {
                if let Some(lost) = state.noticed.take() {
                    cx.trace.event("lost sight", Some(lost));
                }
                (state.awareness, state.unseen_for) =
                    ((state.awareness - dt / self.calm).max(0.0), 0.0);
                cx.trace.why("sees nobody");
            }
        }
        intent.target = state.noticed.or(intent.target);
        cx.trace.value("awareness", state.awareness);
        self.draw_view(cx);
    }

    fn explain_other(&self, state: &State, other: &Agent, cx: &mut Cx<'_>) {
        let Some(seen) = cx.senses.see(cx.me, other.id) else { return };
        let is_noticed = state.noticed == Some(other.id);
        let test = if is_noticed { Self::still_sees } else { Self::sees };
        let why = if !cx
            .trace
            .check("`kinds` has their kind", self.kinds.contains(&KindName(other.kind)))
        {
            "it does not look for their kind"
        } else if !test(self, &seen, cx) {
            "it cannot see them"
        } else if is_noticed {
            "it has noticed them"
        } else {
            // The tests of the others would be taken for those of `other`.
            let so_far = std::mem::take(&mut cx.trace);
            let known = state.noticed.and_then(|id| cx.senses.see(cx.me, id));
            let watched = known.filter(|it| self.still_sees(it, cx)).or_else(|| self.look(cx));
            cx.trace = so_far;
            if let Some(rival) = watched.filter(|it| it.agent.id != other.id) {
                let (name, distance) = (&rival.agent.name, rival.distance);
                return cx.trace.detail(format_args!(
                    "it can see them, but is watching {name}, {distance:.1} m off"
                ));
            }
            cx.trace.at_least(("awareness", state.awareness), ("full at", 1.0));
            "it can see them, and its meter is filling"
        };
        cx.trace.why(why);
    }
}

impl See {
    /// The nearest that it can see.
    fn look<'a>(&self, cx: &mut Cx<'a>) -> Option<Neighbour<'a>> {
        let near = cx.senses.neighbours_of(cx.me, self.radius, &self.kinds);
        // Only to show by how much the nearest is out of range.
        if near.is_empty()
            && cx.trace.is_on()
            && let Some(nearest) = cx.senses.nearest_of(cx.me, &self.kinds)
        {
            self.sees(&nearest, cx);
        }
        near.into_iter().find(|other| self.sees(other, cx))
    }

    fn sees(&self, other: &Neighbour<'_>, cx: &mut Cx<'_>) -> bool {
        let angle = math::angle_between(cx.me.forward(), other.offset).abs().to_degrees();
        cx.trace.at_most(("distance", other.distance), ("radius", self.radius))
            && cx.trace.at_most(("angle", angle.min(180.0)), ("half its view", self.view_deg / 2.0))
            && has_sight_line(other, cx)
    }

    fn still_sees(&self, target: &Neighbour<'_>, cx: &mut Cx<'_>) -> bool {
        cx.trace.at_most(("distance", target.distance), ("lost at", LOSE_FACTOR * self.radius))
            && has_sight_line(target, cx)
    }

    fn draw_view(&self, cx: &mut Cx<'_>) {
        let (eye, heading) = (cx.me.at(), cx.me.heading);
        cx.trace.draw(VIEW, || Shape::View {
            eye,
            heading,
            width_deg: self.view_deg,
            reach: self.radius,
        });
    }
}

pub(crate) fn has_sight_line(other: &Neighbour<'_>, cx: &mut Cx<'_>) -> bool {
    let at = cx.me.at();
    let is_clear = in_sight(cx.senses.level(), at, other.agent.at());
    if !is_clear {
        cx.trace.line(BLOCKED, at, at + other.offset);
    }
    cx.trace.check("no wall is in the way", is_clear)
}
