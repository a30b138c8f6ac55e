//! How many steps of rapier a tick takes.

use tickscope_core::{Agent, Body, Intent, Level, Vec2};

/// The springs need steps at least this short, in seconds.
const LONGEST_STEP: f32 = 1.0 / 60.0;
/// The share of its height that a car may sink into something in one step. Much deeper, and the
/// shortest way out is over the roof.
const DEEPEST_BITE: f32 = 0.3;
/// Bounds the parts into which a crash at an absurd speed splits a step.
const MOST_CRASH_STEPS: f32 = 32.0;
/// The share of its radius that a disc may cross in one step, near something that it could hit.
/// Two that meet head on then never get their centres past each other.
const STRIDE: f32 = 0.5;
/// Bounds the steps for a disc that crosses hundreds of times its own size in one tick.
const MOST_DISC_STEPS: f32 = 1024.0;
/// Past so many fast discs, looking at every pair costs more than the steps that it can save.
const MOST_LOOKS: usize = 32;

#[derive(Clone, Copy)]
pub(crate) struct Steps {
    pub(crate) count: u32,
    /// The length of each.
    pub(crate) dt: f32,
    /// Whether a disc past its safe speed may hit something.
    pub(crate) are_for_discs: bool,
    /// Whether some disc needed shorter steps than it got.
    are_too_long: bool,
}

impl Steps {
    /// Enough for the springs, and more if bodies are about to meet at speed.
    pub(crate) fn for_tick(agents: &[Agent], intents: &[Intent], level: &Level, dt: f32) -> Self {
        const ROUNDING: f32 = 1e-3;
        let usual = (dt / LONGEST_STEP - ROUNDING).ceil().max(1.0);
        let for_cars = crash_steps(agents, dt).min(usual * MOST_CRASH_STEPS);
        let fast_disc = disc_steps(agents, intents, level, dt);
        let for_discs = fast_disc.unwrap_or(usual);
        let count = usual.max(for_cars).max(for_discs.min(MOST_DISC_STEPS)).ceil();
        let (are_for_discs, are_too_long) = (fast_disc.is_some(), for_discs > count);
        Self { count: count as u32, dt: dt / count, are_for_discs, are_too_long }
    }

    /// A disc gives up speed, when the steps cannot be made short enough, rather than skip a body.
    pub(crate) fn limit(self, velocity: Vec2, radius: f32) -> Vec2 {
        match self.are_too_long {
            true => velocity.clamp_length_max(STRIDE * radius / self.dt),
            false => velocity,
        }
    }
}

fn crash_steps(agents: &[Agent], dt: f32) -> f32 {
    let mut most = 1.0_f32;
    for (agent, car) in agents.iter().filter_map(|agent| Some((agent, agent.body.car()?))) {
        for other in agents {
            let closing = agent.vel.distance(other.vel) * dt;
            let steps = closing / (DEEPEST_BITE * car.height());
            if steps > most
                && agent.pos.distance(other.pos) < agent.radius() + other.radius() + closing
            {
                most = steps;
            }
        }
    }
    most
}

/// The speed up to which rapier's usual steps and soft contacts stop a disc.
fn safe_speed(radius: f32, dt: f32) -> f32 {
    const MOST: f32 = 20.0;
    /// In a shorter step than this, a contact's spring has no time to answer.
    const SPRING_TIME: f32 = 1.0 / 240.0;
    (STRIDE * radius / LONGEST_STEP).min(MOST) * (dt / SPRING_TIME).min(1.0)
}

/// `None` unless a disc past its safe speed may hit something. Only such a disc costs a look at
/// the others.
fn disc_steps(agents: &[Agent], intents: &[Intent], level: &Level, dt: f32) -> Option<f32> {
    // A disc can turn at once, so what it is about to do counts as much as what it was doing.
    let reach = |(agent, intent): (&Agent, &Intent)| match agent.body {
        Body::Disc(disc) => {
            let next = disc.next_velocity(agent.velocity(), intent.motion, dt);
            next.length().max(agent.speed()) * dt
        }
        _ => agent.speed() * dt,
    };
    let all = || agents.iter().zip(agents.iter().zip(intents).map(reach));
    let (mut most, mut looks) = (None, 0);
    for (agent, own_reach) in all().filter(|(agent, _)| agent.body.car().is_none()) {
        let steps = own_reach / (STRIDE * agent.radius());
        let can_meet = |(other, reach): (&Agent, f32)| {
            let gap = agent.at().distance(other.at()) - agent.radius() - other.radius();
            other.id != agent.id && gap < own_reach + reach
        };
        let can_hit_wall = || level.nearest_wall(agent.at(), agent.radius() + own_reach).is_some();
        let is_fast = own_reach > safe_speed(agent.radius(), dt) * dt;
        if is_fast && Some(steps) > most {
            looks += 1;
            if looks > MOST_LOOKS || can_hit_wall() || all().any(can_meet) {
                most = Some(steps);
            }
        }
    }
    most
}
