//! Chase and Attack: what it does while it sees its target.

use super::Hunter;
use super::legs::face_if_rooted;
use super::sight::gap;
use super::state::{Mode, State};
use tickscope_core::{Neighbour, prelude::*};

const REACH: Pen = Pen::new("attack range", Meaning::Threat);
/// An attack ends this far beyond the range at which it starts, in the monster's own radii.
const BREAK_OFF: f32 = 2.0;

impl Hunter {
    /// The goal is left empty, so that the next layer heads for the target and stops against it.
    pub(super) fn chase(
        &self,
        state: &mut State,
        prey: &Neighbour<'_>,
        intent: &mut Intent,
        cx: &mut Cx<'_>,
    ) {
        let (me, name, distance) = (cx.me, &prey.agent.name, prey.distance);
        let slack = if state.mode == Mode::Attack { BREAK_OFF * me.radius() } else { 0.0 };
        let (gap, range) = (gap(me, prey), self.attack_range + slack);
        cx.trace.value("distance", distance);
        cx.trace.circle(REACH, me.at(), me.radius() + range);
        if !cx.trace.at_most(("gap", gap), ("attacks within", range)) {
            state.mode = Mode::Chase;
            face_if_rooted(Some(prey.agent.at()), intent, cx);
            if state.reach.is_thwarted(prey.agent, cx) {
                self.look_for_another(state, intent, cx);
                let text = format_args!(
                    "cannot reach {name} (distance {distance:.1}); looking for another"
                );
                return cx.trace.why("cannot reach its target").detail(text);
            }
            let text = format_args!("chasing {name} (distance {distance:.1})");
            cx.trace.why("chasing its target").detail(text);
            return;
        }
        state.mode = Mode::Attack;
        state.reach.has_reached(prey.agent);
        intent.face = Some(math::angle_of(prey.offset));
        if state.next_attack < cx.senses.dt / 2.0 {
            state.next_attack = self.attack_every;
            cx.trace.event("attacked", Some(prey.agent.id));
            let action = self.attack.map(|name| Action::named(name, Some(prey.agent.id)));
            intent.action = action.or(intent.action);
        }
        if !self.closes_in {
            (intent.goal, intent.purpose) = (Some(me.at()), Purpose::Wait);
        }
        let text = format_args!("attacking {name} (gap {:.1}, within {range:.1})", gap.max(0.0));
        cx.trace.why("attacking its target").detail(text);
    }

    /// It still gets as near as it can, and once there it looks round now and then.
    fn look_for_another(&self, state: &mut State, intent: &mut Intent, cx: &mut Cx<'_>) {
        let rate = self.look_rate(cx);
        if !tickscope_nav::is_still(cx.me) || state.leg.has_looked_round(rate, self.pause, cx) {
            state.leg.restart(None);
        }
        state.leg.carry_on(rate, self.pause, intent, cx);
        intent.purpose = Purpose::Travel;
    }
}
