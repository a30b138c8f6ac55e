//! `steering.orbit`: circling the target smoothly, on a ring that breathes.

use crate::limits::off_walls;
use crate::moves::{away_from, is_led_round_a_wall, target, top_speed};
use tickscope_core::{Neighbour, prelude::*};
use tickscope_nav::sweep_circle;

const RING: Pen = Pen::new("orbit", Meaning::Guide);
const PROBE: Pen = Pen::new("wall probes", Meaning::Threat);

/// How quickly it closes a gap to the ring, in seconds.
const SETTLE: f32 = 0.25;
/// How far round the ring it looks for walls, in seconds, and with how many probes.
const LOOK_AHEAD: f32 = 0.8;
const PROBES: u8 = 6;
/// The gap that it keeps from walls and from the target, in its own radii.
const MARGIN: f32 = 0.4;
/// The share of its acceleration that going round may use. The rest is for corrections.
const TURNING_SHARE: f32 = 0.7;
/// The share of its speed at which it goes back out to the ring after a wall.
const WIDENING_SHARE: f32 = 0.5;

/// Circles the target. Where a wall crosses the ring it cuts inside, or with no room turns back.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Orbit {
    /// The mean radius of the ring, in metres.
    #[schemars(range(min = 0.01, max = 1000.0))]
    radius: f32,
    /// How far the ring breathes in and out, in metres. Its radius is `radius + probe * sin(time)`.
    #[schemars(range(min = 0.0, max = 1000.0))]
    probe: f32,
    /// Which way it sets off.
    clockwise: bool,
    /// In m/s. By default, the body's top speed.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    speed: Option<f32>,
}

impl Default for Orbit {
    fn default() -> Self {
        Self { radius: 3.0, probe: 0.5, clockwise: false, speed: None }
    }
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Direction {
    /// Whether a wall has turned it back.
    reversed: bool,
    /// The narrower ring that a wall has put it on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    narrowed: Option<f32>,
}

impl Behaviour for Orbit {
    const NAME: &'static str = "steering.orbit";
    const JOB: Option<Job> = Some(Job::Other("orbit"));
    type State = Direction;

    fn decide(&self, direction: &mut Direction, intent: &mut Intent, cx: &mut Cx<'_>) {
        let Some(target) = target(intent, cx) else { return };
        let (me, name, dt) = (cx.me, &target.agent.name, cx.senses.dt);
        if is_led_round_a_wall(&target, intent, cx) {
            return cx
                .trace
                .why("the target is behind a wall")
                .detail(format_args!("{name} is behind a wall; following the route"));
        }
        let (outwards, speed) = (away_from(target.offset, me), top_speed(self.speed, intent, me));
        let ring = self.ring(cx.senses.time);
        let mut sense = if self.clockwise == direction.reversed { 1.0 } else { -1.0 };
        let closest = (1.0 + MARGIN) * me.radius() + target.agent.radius();
        let mut room = room_ahead(&target, ring, sense * speed, cx);
        if room < ring && cx.trace.below(("room ahead", room), ("closest", closest)) {
            let behind = room_ahead(&target, ring, -sense * speed, cx);
            if behind >= closest {
                (direction.reversed, sense, room) = (!direction.reversed, -sense, behind);
                cx.trace.event("turned back", None);
            }
        }

        // The room can leap as a corner comes in and out of the probes, so it widens only slowly.
        let widening = WIDENING_SHARE * speed * dt;
        room = direction.narrowed.map_or(room, |narrowed| room.min(narrowed + widening));
        direction.narrowed = (room < ring).then_some(room.max(closest));

        let (wanted, growth) = if room < ring {
            (room.max(closest), 0.0)
        } else {
            (ring, (self.ring(cx.senses.time + f64::from(dt)) - ring) / dt)
        };
        // It steers by its velocity relative to the target, and puts what speed is left into going round.
        let drift = target.agent.velocity();
        let radial = (drift.dot(outwards) + growth + (wanted - target.distance) / SETTLE.max(dt))
            .clamp(-speed, speed);
        let cornering = me
            .body
            .max_accel()
            .map_or(f32::INFINITY, |accel| (TURNING_SHARE * accel * wanted).sqrt());
        let round = (speed * speed - radial * radial)
            .sqrt()
            .min(cornering + sense * drift.dot(outwards.perp()));
        // A straight step along the tangent would land outside the ring.
        let sag = (round - sense * drift.dot(outwards.perp())).powi(2) * dt
            / (2.0 * target.distance.max(closest));
        let velocity = outwards * (radial - sag.min(speed)) + outwards.perp() * sense * round;
        intent.motion = Motion::Velocity(off_walls(
            velocity.clamp_length_max(speed),
            0.25 * MARGIN * me.radius(),
            cx,
        ));
        if target.distance < 2.0 * (self.radius + self.probe) {
            intent.purpose = Purpose::Circle;
        }

        cx.trace.circle(RING, me.at() + target.offset, ring);
        cx.trace.value("ring", ring);
        let why = if room < ring { "cutting inside a wall" } else { "circling the target" };
        cx.trace.why(why).detail(format_args!(
            "{why}: {:.2} m from {name}, making for {wanted:.2}",
            target.distance
        ));
    }
}

impl Orbit {
    fn ring(&self, time: f64) -> f32 {
        (self.radius + self.probe * math::sin((time % std::f64::consts::TAU) as f32)).max(0.0)
    }
}

/// The widest ring up to `ring` that is clear of walls for a while ahead. `speed` is negative clockwise.
fn room_ahead(target: &Neighbour<'_>, ring: f32, speed: f32, cx: &mut Cx<'_>) -> f32 {
    let (level, me) = (cx.senses.level(), cx.me);
    if !level.has_walls() {
        return ring;
    }
    let (centre, outwards) = (me.at() + target.offset, away_from(target.offset, me));
    let arc = (speed * LOOK_AHEAD / ring.max(me.radius())).clamp(-1.0, 1.0);
    let bearings = (0..=PROBES)
        .map(|probe| math::rotate(outwards, arc * f32::from(probe) / f32::from(PROBES)));
    let hits = bearings.filter_map(|bearing| {
        sweep_circle(level, centre, bearing * ring, (1.0 + MARGIN) * me.radius())
    });
    hits.inspect(|hit| cx.trace.line(PROBE, centre, hit.point))
        .fold(ring, |room, hit| room.min(hit.distance))
}
