//! `tactics.pace` and `tactics.stand`: going slowly, and not at all.

use tickscope_core::prelude::*;

const PACE: Pen = Pen::new("pace", Meaning::Guide);

/// Sets the most speed that movers ask for, unless the pace is slower already.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Pace {
    /// In m/s. At 0 it does not even make way for others.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    speed: f32,
}

impl Default for Pace {
    fn default() -> Self {
        Self { speed: 1.4 }
    }
}

impl Behaviour for Pace {
    const NAME: &'static str = "tactics.pace";
    type State = ();

    fn decide(&self, (): &mut (), intent: &mut Intent, cx: &mut Cx<'_>) {
        intent.pace = Some(intent.paced(self.speed));
        if let Some(velocity) = intent.motion.velocity() {
            intent.move_at(velocity);
        }
        // As far as it can go in a second.
        cx.trace.circle(PACE, cx.me.at(), self.speed);
        cx.trace.why("keeping to a pace").detail(format_args!("at most {:.1} m/s", self.speed));
    }
}

/// Stays where it is, and keeps its target. Without this, a later mover would go to the target or the goal.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Stand {}

impl Behaviour for Stand {
    const NAME: &'static str = "tactics.stand";
    type State = ();

    fn decide(&self, (): &mut (), intent: &mut Intent, cx: &mut Cx<'_>) {
        stand(intent, cx.me);
        cx.trace.cross(PACE, cx.me.at());
        cx.trace.why("standing");
    }
}

pub(crate) fn stand(intent: &mut Intent, me: &Agent) {
    intent.goal = intent.target.map(|_| me.at());
    (intent.motion, intent.purpose) = (Motion::Hold, Purpose::Wait);
}
