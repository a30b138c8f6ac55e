//! `tactics.nearest`: the nearest agent of some kinds.

use crate::rate::LastTime;
use tickscope_core::prelude::*;
use tickscope_nav::in_sight;

const NEAREST: Pen = Pen::new("nearest", Meaning::Target);
/// Another takes its target's place when it is nearer than this share of the target's distance.
const MUCH_NEARER: f32 = 0.7;
/// It passes over one that it has no route to for so many seconds, and over at most so many.
const SHUNS_FOR: f32 = 10.0;
const MOST_SHUNNED: usize = 16;

/// Makes the nearest agent of some kinds its target, seen or not, and drops any goal. It fails if
/// there is none, and passes over one that the mover has found no route to.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Nearest {
    /// The kinds of agent that it looks for.
    kinds: Vec<KindName>,
    /// How far it looks, in metres. Left out, it looks everywhere.
    #[schemars(range(min = 0.0, max = 1_000_000.0))]
    radius: Option<f32>,
    /// Whether it passes over those behind a wall.
    needs_sight: bool,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct State {
    /// Its target.
    nearest: Option<AgentId>,
    /// Those that it had no route to, and when.
    shunned: Vec<(AgentId, LastTime)>,
}

impl Behaviour for Nearest {
    const NAME: &'static str = "tactics.nearest";
    const CAN_FAIL: bool = true;
    type State = State;

    fn decide(&self, state: &mut State, intent: &mut Intent, cx: &mut Cx<'_>) {
        let (me, senses) = (cx.me, cx.senses);
        state.shunned.retain(|(_, since)| since.wait(SHUNS_FOR, senses).is_some());
        if let Some(old) = state.nearest.filter(|_| me.move_status == Some(MoveStatus::NoRoute)) {
            cx.trace.event("found no route", Some(old));
            state.shunned.insert(0, (old, LastTime::now(senses)));
            state.shunned.truncate(MOST_SHUNNED);
        }
        let will_do = |other: &Agent| self.will_do(state, me, other, senses, &mut Trace::off());
        let kept = state.nearest.and_then(|id| senses.see(me, id)).filter(|it| will_do(it.agent));
        let best = senses.nearest(me, will_do);
        let found = best
            .filter(|best| kept.is_none_or(|kept| best.distance < MUCH_NEARER * kept.distance))
            .or(kept);
        state.nearest = found.map(|it| it.agent.id);
        let Some(found) = found else {
            cx.trace.why(if state.shunned.is_empty() {
                "there is none"
            } else {
                "there is none with a route to it"
            });
            return cx.fail();
        };
        (intent.target, intent.goal) = (state.nearest, None);
        (intent.motion, intent.purpose) = (Motion::Hold, Purpose::Travel);
        cx.trace.line(NEAREST, me.at(), me.at() + found.offset);
        cx.trace.value("distance", found.distance);
        cx.trace
            .why("found one")
            .detail(format_args!("{} is {:.1} m off", found.agent.name, found.distance));
    }

    fn explain_other(&self, state: &State, other: &Agent, cx: &mut Cx<'_>) {
        let (me, senses) = (cx.me, cx.senses);
        let will_do = |other: &Agent| self.will_do(state, me, other, senses, &mut Trace::off());
        if !self.will_do(state, me, other, senses, &mut cx.trace) {
            cx.trace.why("it passes over them");
            return;
        }
        let distance = ("distance", cx.offset_to(other.at()).length());
        let kept = state.nearest.and_then(|id| senses.see(me, id)).filter(|it| will_do(it.agent));
        let rivals = [
            kept.map(|it| (it, "worth changing within", MUCH_NEARER * it.distance)),
            senses.nearest(me, will_do).map(|it| (it, "the nearest", it.distance)),
        ];
        let mut rivals = rivals.into_iter().flatten().take_while(|it| it.0.agent.id != other.id);
        match rivals.find(|&(_, name, limit)| !cx.trace.below(distance, (name, limit))) {
            Some((rival, ..)) => cx.trace.detail(format_args!("it prefers {}", rival.agent.name)),
            None => _ = cx.trace.why("nothing rules them out"),
        }
    }

    fn restart(&self, state: &mut State) {
        state.nearest = None;
    }
}

impl Nearest {
    #[inline]
    fn will_do(
        &self,
        state: &State,
        me: &Agent,
        other: &Agent,
        senses: &Senses<'_>,
        trace: &mut Trace,
    ) -> bool {
        let distance = || ("distance", senses.offset(me.at(), other.at()).length());
        let is_seen = || in_sight(senses.level(), me.at(), other.at());
        trace.check("`kinds` has their kind", self.kinds.contains(&KindName(other.kind)))
            && self.radius.is_none_or(|radius| trace.at_most(distance(), ("radius", radius)))
            && trace.check(
                "it has not failed to find a route to them",
                state.shunned.iter().all(|(id, _)| *id != other.id),
            )
            && (!self.needs_sight || trace.check("no wall is in the way", is_seen()))
    }
}
