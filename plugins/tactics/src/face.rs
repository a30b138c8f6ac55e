//! `tactics.face`: which way to look, wherever it moves.

use crate::place::Place;
use tickscope_core::prelude::*;

const FACING: Pen = Pen::new("facing", Meaning::Guide);

/// Sets the way that it faces. The body's turn rate limits how fast it turns.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Face {
    /// What it looks at.
    at: Look,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
enum Look {
    /// Its target or, with none, its goal.
    #[default]
    Target,
    /// Its goal.
    Goal,
    /// So many degrees anticlockwise from east.
    Heading(#[schemars(range(min = -360.0, max = 360.0))] f32),
    /// All round, turning anticlockwise at so many degrees a second.
    Around(#[schemars(range(min = -1440.0, max = 1440.0))] f32),
}

impl Behaviour for Face {
    const NAME: &'static str = "tactics.face";
    type State = ();

    fn decide(&self, (): &mut (), intent: &mut Intent, cx: &mut Cx<'_>) {
        let towards = |place: Place| {
            Some(math::angle_of(cx.offset_to(place.find(intent, cx)?).try_normalize()?))
        };
        let (angle, why) = match self.at {
            Look::Target => (towards(Place::Target), "facing its target"),
            Look::Goal => (towards(Place::Goal), "facing its goal"),
            Look::Heading(degrees) => (Some(degrees.to_radians()), "facing one way"),
            Look::Around(rate) => {
                (Some(cx.me.heading + rate.to_radians() * cx.senses.dt), "looking about")
            }
        };
        let Some(angle) = angle.map(math::wrap_angle) else {
            cx.trace.why("nothing to face");
            return;
        };
        intent.face = Some(angle);
        cx.trace.arrow(
            FACING,
            cx.me.at(),
            cx.me.at() + math::direction(angle) * 3.0 * cx.me.radius(),
        );
        cx.trace.why(why);
    }
}
