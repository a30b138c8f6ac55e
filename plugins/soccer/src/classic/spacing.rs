use crate::game::is_player;
use crate::running::sprint_to;
use tickscope_core::prelude::*;

/// Heads for the point opposite a player of either team who is too near, whatever it was doing.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct ClassicSpacing {
    /// How near is too near, in metres from centre to centre.
    #[schemars(range(min = 0.0, max = 20.0))]
    space: f32,
}

impl Default for ClassicSpacing {
    fn default() -> Self {
        Self { space: 1.0 }
    }
}

impl Behaviour for ClassicSpacing {
    const NAME: &'static str = "soccer.classic_spacing";
    type State = ();

    fn decide(&self, _: &mut (), intent: &mut Intent, cx: &mut Cx<'_>) {
        match cx.senses.nearest(cx.me, is_player) {
            Some(other)
                if cx.trace.at_most(("distance", other.distance), ("space", self.space)) =>
            {
                let name = &other.agent.name;
                cx.trace.why("a player is too near").detail(format_args!("{name} is too near"));
                intent.purpose = Purpose::Travel;
                sprint_to(cx.me.at() - other.offset, cx.me, intent);
            }
            _ => _ = cx.trace.why("it has room"),
        }
    }
}
