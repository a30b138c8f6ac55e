//! Notices an agent so far from the origin that rounding eats its steps.

use tickscope_core::{Agent, Intent, Tick};

/// With fewer positions than this to a step, its speed is visibly wrong.
const FEWEST_POSITIONS: f32 = 8.0;
/// With this many, its speed is right to within 2%.
const ENOUGH_POSITIONS: f32 = 32.0;
/// Below both this speed in m/s and a tenth of its top speed, an agent is starting or stopping.
const CRAWL: f32 = 0.5;

/// What to tell the user, if some agent's step on this tick is too small for where it stands.
#[doc(hidden)]
pub fn rounding_warning(tick: &Tick) -> Option<String> {
    tick.agents().find_map(|(agent, intent)| {
        let (step, far) = lost_step(agent, intent, tick.frame.dt)?;
        // An `f32` below 2^24 times some power of two has gaps of at most that power.
        let usable = power_of_two_below(step / ENOUGH_POSITIONS) * (1 << f32::MANTISSA_DIGITS) as f32;
        Some(format!(
            "tick {}: {} is {} from the origin, where positions round to {}, so its steps of {} are \
             distorted or lost; keep it within {} of the origin, or lower the tick rate",
            tick.frame.tick,
            agent.name,
            length(far),
            length(gap_at(far)),
            length(step),
            length(usable),
        ))
    })
}

/// The agent's step, and the coordinate that is too coarse for it.
fn lost_step(agent: &Agent, intent: &Intent, dt: f32) -> Option<(f32, f32)> {
    let (at, top_speed) = (agent.at().abs(), agent.body.max_speed());
    let least_speed = CRAWL.min(0.1 * top_speed);
    // A wreck has no top speed, and takes no steps to lose.
    if top_speed == 0.0 || gap_at(at.max_element()) * FEWEST_POSITIONS <= least_speed * dt {
        return None;
    }
    let velocity = intent.motion.velocity().unwrap_or(agent.velocity()).clamp_length_max(top_speed);
    let speed = velocity.length();
    let moves_along = |axis: &usize| velocity[*axis].abs() > 0.1 * speed;
    let far = (0..2).filter(moves_along).map(|axis| at[axis]).reduce(f32::max)?;
    (speed >= least_speed && gap_at(far) * FEWEST_POSITIONS > speed * dt)
        .then_some((speed * dt, far))
}

/// From one position to the next that an `f32` can hold.
fn gap_at(coordinate: f32) -> f32 {
    coordinate.next_up() - coordinate
}

fn power_of_two_below(number: f32) -> f32 {
    const EXPONENT_BITS: u32 = 0x7f80_0000;
    f32::from_bits(number.to_bits() & EXPONENT_BITS)
}

fn length(metres: f32) -> String {
    match metres {
        1000.0.. => format!("{:.0} km", (metres / 1000.0).floor()),
        1.0.. => format!("{metres:.0} m"),
        0.002.. => format!("{:.0} mm", metres * 1e3),
        _ => format!("{:.0} µm", metres * 1e6),
    }
}
