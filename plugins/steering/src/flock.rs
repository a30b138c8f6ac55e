//! `steering.separation`, `steering.cohesion` and `steering.alignment`: the three rules of a flock.
//!
//! Each adds a push to the velocity that the earlier layers left.

use tickscope_core::{Neighbours, prelude::*};

const FLOCK: Pen = Pen::new("flock", Meaning::Sense);

/// A bird heeds about seven others, and more would cost time for no better flock.
const MOST_MATES: usize = 12;

/// Pushes away from agents of its kind that are too near.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Separation {
    /// The distance between centres at which the push begins, in metres.
    #[schemars(range(min = 0.01, max = 1000.0))]
    radius: f32,
    /// The push from an agent on the very same spot, as a share of its top speed.
    #[schemars(range(min = 0.0, max = 10.0))]
    weight: f32,
}

impl Default for Separation {
    fn default() -> Self {
        Self { radius: 2.0, weight: 2.0 }
    }
}

impl Behaviour for Separation {
    const NAME: &'static str = "steering.separation";
    type State = ();

    fn decide(&self, (): &mut (), intent: &mut Intent, cx: &mut Cx<'_>) {
        let Some(mates) = mates(self.radius, cx) else { return };
        let mut push = Vec2::ZERO;
        for mate in &mates {
            let depth = 1.0 - mate.distance / self.radius;
            push -=
                mate.offset.try_normalize().unwrap_or_else(|| cx.rng.direction()) * depth * depth;
        }
        add(push * self.weight * intent.paced(cx.me.body.max_speed()), intent, cx);
        let (count, nearest) = (mates.len(), mates[0].distance);
        cx.trace
            .why("keeping apart")
            .detail(format_args!("keeping apart from {count}, the nearest {nearest:.1} m off"));
    }
}

/// Pulls towards the middle of the nearby agents of its kind.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Cohesion {
    /// How far it looks, in metres.
    #[schemars(range(min = 0.01, max = 1000.0))]
    radius: f32,
    /// The pull from a middle at the edge of its sight, as a share of its top speed.
    #[schemars(range(min = 0.0, max = 10.0))]
    weight: f32,
}

impl Default for Cohesion {
    fn default() -> Self {
        Self { radius: 6.0, weight: 0.6 }
    }
}

impl Behaviour for Cohesion {
    const NAME: &'static str = "steering.cohesion";
    type State = ();

    fn decide(&self, (): &mut (), intent: &mut Intent, cx: &mut Cx<'_>) {
        let Some(mates) = mates(self.radius, cx) else { return };
        let middle = mates.iter().map(|mate| mate.offset).sum::<Vec2>() / mates.len() as f32;
        add(middle / self.radius * self.weight * intent.paced(cx.me.body.max_speed()), intent, cx);
        cx.trace.cross(FLOCK, cx.me.at() + middle);
        let (count, distance) = (mates.len(), middle.length());
        cx.trace
            .why("joining the others")
            .detail(format_args!("joining {count}, whose middle is {distance:.1} m off"));
    }
}

/// Turns to go the way that the nearby agents of its kind go.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Alignment {
    /// How far it looks, in metres.
    #[schemars(range(min = 0.01, max = 1000.0))]
    radius: f32,
    /// How much of their mean velocity it adds to its own.
    #[schemars(range(min = 0.0, max = 10.0))]
    weight: f32,
}

impl Default for Alignment {
    fn default() -> Self {
        Self { radius: 4.0, weight: 0.8 }
    }
}

impl Behaviour for Alignment {
    const NAME: &'static str = "steering.alignment";
    type State = ();

    fn decide(&self, (): &mut (), intent: &mut Intent, cx: &mut Cx<'_>) {
        let Some(mates) = mates(self.radius, cx) else { return };
        let mean =
            mates.iter().map(|mate| mate.agent.velocity()).sum::<Vec2>() / mates.len() as f32;
        add(mean * self.weight, intent, cx);
        let (count, degrees) = (mates.len(), math::angle_of(mean).to_degrees());
        cx.trace
            .why("going the others' way")
            .detail(format_args!("going the way of {count}, at {degrees:.0} degrees"));
    }
}

/// The nearest agents of this one's kind. If there are none it says so.
fn mates<'a>(radius: f32, cx: &mut Cx<'a>) -> Option<Neighbours<'a>> {
    let mut mates = cx.senses.neighbours(cx.me, radius);
    mates.retain(|mate| mate.agent.kind == cx.me.kind);
    mates.truncate(MOST_MATES);
    cx.trace.circle(FLOCK, cx.me.at(), radius);
    cx.trace.value("mates", mates.len() as f32);
    if mates.is_empty() {
        cx.trace.why("alone").detail(format_args!("none of its kind within {radius:.1} m"));
        return None;
    }
    Some(mates)
}

/// The sum may pass the top speed. The body limits it last, so the order of the three does not
/// matter unless there is a pace.
fn add(push: Vec2, intent: &mut Intent, cx: &mut Cx<'_>) {
    cx.trace.value("push", push.length());
    intent.move_at(intent.motion.velocity().unwrap_or_default() + push);
}
