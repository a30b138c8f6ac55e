//! The gizmos that no plugin has to draw, because the intents say it all.

use tickscope_core::{
    Action, Agent, Gizmo, Meaning, Motion, Pen, Shape, Source, Stimulus, Tick, Vec2, math,
};

const TARGET: Pen = Pen::new("target lines", Meaning::Target);
const GOAL: Pen = Pen::new("goals", Meaning::Route);
/// The last layer's vector is the one that counts; those that it overrode are construction lines.
const STEERING: Pen = Pen::new("steering vectors", Meaning::Steering);
const OVERRIDDEN: Pen = Pen::new("steering vectors", Meaning::Guide);
const ACTION: Pen = Pen::new("actions", Meaning::Threat);
pub(super) const STIMULUS: Pen = Pen::new("stimuli", Meaning::Sense);

/// The length of a vector at top speed, in radii of the body, and the most for any speed.
const FULL_SPEED: f32 = 4.0;
const LONGEST: f32 = 8.0;

/// An agent's target line, goal, named action and steering vectors, the last with their layers' names if `named`.
pub(super) fn gizmos(tick: &Tick, source: Source, named: bool) -> Vec<Gizmo> {
    let Source::Agent(id) = source else { return Vec::new() };
    let Some((agent, intent)) = tick.frame.index_of(id).and_then(|index| tick.agents().nth(index))
    else {
        return Vec::new();
    };
    let mut gizmos = Vec::new();
    let mut add = |pen, shape| gizmos.push(Gizmo { pen, shape });
    if let Some(target) = intent.target.and_then(|target| tick.frame.agent(target)) {
        add(TARGET, Shape::Path(vec![agent.at(), target.at()]));
    }
    if let Some(goal) = intent.goal {
        add(GOAL, Shape::Cross(goal));
    }
    if let Some(Action::Use { name, target, .. }) = intent.action {
        let aim = target.and_then(|id| tick.frame.agent(id)).map_or(agent.at(), Agent::at);
        add(ACTION, Shape::Arrow(agent.at(), aim));
        add(ACTION, Shape::Text(agent.at().midpoint(aim), name.to_string()));
    }

    let layers = tick
        .layers(source)
        .filter_map(|(note, detail)| Some((Some(note.layer), detail?.intent.motion)));
    let mut changes: Vec<_> = layers.chain([(None, intent.motion)]).collect();
    changes.dedup_by_key(|(_, motion)| *motion);
    changes.retain(|(_, motion)| vector(agent, *motion) != Vec2::ZERO);
    for &(layer, motion) in &changes {
        let pen = if motion == intent.motion { STEERING } else { OVERRIDDEN };
        let vector = vector(agent, motion);
        let start = agent.at() + vector.normalize_or_zero() * agent.radius();
        add(pen, Shape::Arrow(start, start + vector));
        if let Some(layer) = layer.filter(|_| named && changes.len() > 1) {
            add(pen, Shape::Text(start + vector, layer.to_string()));
        }
    }
    gizmos
}

/// Where a stimulus is, how far it carries, and its name if it is `named`.
pub(super) fn stimulus(stimulus: &Stimulus, named: bool) -> impl Iterator<Item = Gizmo> {
    let name = named.then(|| Shape::Text(stimulus.at, stimulus.what.to_string()));
    let shapes = [Shape::Circle(stimulus.at, stimulus.range), Shape::Cross(stimulus.at)];
    shapes.into_iter().chain(name).map(|shape| Gizmo { pen: STIMULUS, shape })
}

/// A motion as an arrow. It is scaled to the body, so it reads alike in metres and in pixels.
fn vector(agent: &Agent, motion: Motion) -> Vec2 {
    let in_radii = match motion {
        Motion::Velocity(velocity) if agent.body.max_speed() > 0.0 => {
            velocity / agent.body.max_speed() * FULL_SPEED
        }
        Motion::Velocity(velocity) => velocity.normalize_or_zero(),
        // A car is long, so its arrow is fewer radii.
        Motion::Drive(pedals) => {
            let steered = math::direction(agent.heading + pedals.steer_deg.to_radians());
            steered * pedals.throttle * FULL_SPEED / 2.0
        }
        _ => Vec2::ZERO,
    };
    in_radii.clamp_length_max(LONGEST) * agent.radius()
}
