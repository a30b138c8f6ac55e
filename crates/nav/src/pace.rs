//! How fast a body may go and still stop in time.

/// The highest speed for this tick from which a body can come to rest exactly `distance` ahead.
///
/// `max_accel` is [`tickscope_core::Body::max_accel`]. The sum is over whole ticks, because
/// `sqrt(2 a d)` overshoots, and the body then shakes on the spot.
pub fn stopping_speed(distance: f32, max_accel: Option<f32>, dt: f32) -> f32 {
    let distance = distance.max(0.0);
    let Some(accel) = max_accel else { return distance / dt };
    let slowing = accel * dt;
    if slowing <= 0.0 {
        return 0.0;
    }
    let braking_ticks = (((1.0 + 8.0 * distance / (slowing * dt)).sqrt() - 1.0) / 2.0).floor();
    distance / ((braking_ticks + 1.0) * dt) + braking_ticks * slowing / 2.0
}

/// How far a body goes if it moves at `speed` for this tick and then brakes as hard as it can.
pub fn stopping_distance(speed: f32, max_accel: Option<f32>, dt: f32) -> f32 {
    let Some(slowing) = max_accel.map(|accel| accel * dt).filter(|&slowing| slowing > 0.0) else {
        return speed * dt;
    };
    let braking_ticks = (speed / slowing).floor();
    (braking_ticks + 1.0) * dt * (speed - braking_ticks * slowing / 2.0)
}
