//! The game's own two layers. The rest of a guard is built in.

use tickscope::prelude::*;

pub(crate) const HEALTH: PropKey<f32> = PropKey::new("health");
pub(crate) const HEALS: PropKey<f32> = PropKey::new("heals");
const ARMED: PropKey<bool> = PropKey::new("armed");

pub(crate) struct StealthPlugin;

impl Plugin for StealthPlugin {
    fn name(&self) -> &'static str {
        "stealth"
    }

    fn register(&self, registry: &mut Registry) {
        registry.behaviour::<Shout>().behaviour::<SelfCare>();
    }
}

/// Calls others to its target, on the tick that it gets one.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
struct Shout {
    /// How far from the target the call is heard, in metres.
    #[schemars(range(min = 0.0, max = 1000.0))]
    range: f32,
}

impl Default for Shout {
    fn default() -> Self {
        Self { range: 12.0 }
    }
}

impl Behaviour for Shout {
    const NAME: &'static str = "stealth.shout";
    /// Whether it had a target on the tick before.
    type State = bool;

    fn decide(&self, had_target: &mut bool, intent: &mut Intent, cx: &mut Cx<'_>) {
        let target = cx.target(intent);
        let is_news = !std::mem::replace(had_target, target.is_some());
        match target.filter(|_| is_news) {
            Some(target) => {
                cx.emit("shout", target.agent.at(), self.range);
                cx.trace.why("raising the alarm");
            }
            None => _ = cx.trace.why("nothing new to report"),
        }
    }
}

/// When it is hurt, backs away to a medkit with its eyes on its target. It stays in the fight if
/// it cannot get there.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
struct SelfCare {
    /// The health below which it is hurt.
    #[schemars(range(min = 0.0, max = 1000.0))]
    hurt_below: f32,
}

impl Default for SelfCare {
    fn default() -> Self {
        Self { hurt_below: 50.0 }
    }
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Errand {
    /// The medkit that it made for on the tick before.
    bound_for: Option<AgentId>,
    /// The medkits that it has found no route to.
    out_of_reach: Vec<AgentId>,
}

impl Behaviour for SelfCare {
    const NAME: &'static str = "stealth.self_care";
    type State = Errand;

    fn decide(&self, errand: &mut Errand, intent: &mut Intent, cx: &mut Cx<'_>) {
        if cx.prop(ARMED) == Some(false) {
            intent.action = None;
        }
        let tried = errand.bound_for.take();
        errand
            .out_of_reach
            .extend(tried.filter(|_| cx.me.move_status == Some(MoveStatus::NoRoute)));

        let health = cx.prop(HEALTH).unwrap_or(f32::INFINITY);
        if !cx.trace.below(("health", health), ("hurt below", self.hurt_below)) {
            cx.trace.why("fit to fight");
            return;
        }
        let is_of_use = |it: &Agent| it.kind == "medkit" && !errand.out_of_reach.contains(&it.id);
        let Some(medkit) = cx.senses.nearest(cx.me, is_of_use).map(|near| near.agent) else {
            cx.trace.why("hurt, with no medkit in reach");
            return;
        };
        errand.bound_for = Some(medkit.id);
        (intent.goal, intent.pace, intent.purpose) = (Some(medkit.at()), None, Purpose::Travel);
        intent.face = cx.target(intent).map(|target| math::angle_of(target.offset));
        if cx.offset_to(medkit.at()).length() <= cx.me.contact_distance(medkit) {
            intent.action = Some(Action::named("take", Some(medkit.id)));
        }
        cx.trace.why("making for a medkit").detail(format_args!("making for {}", medkit.name));
    }
}
