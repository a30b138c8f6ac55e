//! `steering.avoid`: bending the velocity round other agents.
//!
//! Four steps, from polite to firm: give way in a corridor, veer from whoever is ahead, make room
//! for whoever is touching, and never close more than half of a gap. If both sides keep to the
//! last, they cannot overlap.

mod passing;
mod settling;

use crate::limits::{Limits, stopping_room};
use passing::GivingWay;
use settling::Settling;
use tickscope_core::{Neighbour, prelude::*};

const THREAT: Pen = Pen::new("avoidance", Meaning::Threat);

/// Bends the velocity round other agents. Everyone passes on the same side, so crowds swirl and do not jam.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Avoid {
    /// How far ahead it looks for a collision, in seconds.
    #[schemars(range(min = 0.05, max = 10.0))]
    look_ahead: f32,
    /// The gap at which it begins to make room, as a share of the two bodies' radii together.
    #[schemars(range(min = 0.01, max = 2.0))]
    personal_space: f32,
    /// How hard it makes room when touching, as a share of its top speed.
    #[schemars(range(min = 0.0, max = 4.0))]
    shove: f32,
    /// The most that it veers from its way, in degrees.
    #[schemars(range(min = 0.0, max = 135.0))]
    veer_deg: f32,
    /// How long it takes to veer, and to straighten again, in seconds.
    #[schemars(range(min = 0.01, max = 5.0))]
    reaction: f32,
    /// How many of the nearest agents it heeds.
    #[schemars(range(min = 1, max = 64))]
    neighbours: u32,
    /// Whether it veers left when both sides are as good. Agents that meet should agree.
    keep_left: bool,
    /// Kinds that it walks into, such as a ball.
    ignores: Vec<KindName>,
    /// How long it stays blocked before it backs out, in seconds.
    #[schemars(range(min = 0.05, max = 60.0))]
    patience: f32,
}

impl Default for Avoid {
    fn default() -> Self {
        Self {
            look_ahead: 1.0,
            personal_space: 0.25,
            shove: 0.5,
            veer_deg: 80.0,
            reaction: 0.3,
            neighbours: 8,
            keep_left: false,
            ignores: Vec::new(),
            patience: 1.0,
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Course {
    /// How far it is veering from its way, in radians; left is positive.
    veer: f32,
    /// Rises to 1 while it is blocked, and makes it veer further.
    #[schemars(range(min = 0.0, max = 1.0))]
    frustration: f32,
    /// Whether others fill the place that it is going to.
    settling: Settling,
    /// The bay that it is using, while it lets someone by in a corridor.
    giving_way: Option<Box<GivingWay>>,
}

impl Behaviour for Avoid {
    const NAME: &'static str = "steering.avoid";
    type State = Course;

    fn decide(&self, course: &mut Course, intent: &mut Intent, cx: &mut Cx<'_>) {
        if matches!(intent.motion, Motion::Drive(_)) {
            cx.trace.why("pedals cannot be bent");
            return;
        }
        let top_speed = intent.paced(cx.me.body.max_speed());
        let asked = intent.motion.velocity().unwrap_or_default().clamp_length_max(top_speed);
        let is_travelling = intent.purpose == Purpose::Travel;
        let near = self.near(asked.length().max(cx.me.speed()), intent, cx);
        let mut limits = Limits::default();
        let room = self.keep_apart(&near, &mut limits, cx);
        let way = cx.destination(intent).map(|point| cx.offset_to(point));
        let settled = course.settling.update(way, &near, self.personal_space, intent, cx);

        let wanted = if let Some(to_bay) =
            passing::give_way(&mut course.giving_way, &near, asked, intent, cx)
        {
            (course.veer, course.frustration) = (0.0, 0.0);
            to_bay
        } else if settled {
            (course.veer, course.frustration, intent.purpose) = (0.0, 0.0, Purpose::Wait);
            (intent.goal, intent.progress) = (Some(cx.me.at()), Some(MoveStatus::Arrived));
            cx.trace.why("others fill the place").detail(format_args!(
                "others fill the place; stopping {:.1} m short",
                way.unwrap_or_default().length()
            ));
            Vec2::ZERO
        } else {
            let to_go = way.map_or(f32::INFINITY, Vec2::length);
            // Close to its goal it gives ground, or those who have arrived would wall out the rest.
            let firm =
                if room == Vec2::ZERO { asked } else { asked.clamp_length_max(to_go / GIVE) };
            let ahead = self.steer(course, firm, to_go, &near, cx);
            explain(ahead, near.first().filter(|_| room != Vec2::ZERO), course.veer, cx);
            if course.veer == 0.0 { firm } else { math::rotate(firm, course.veer) }
        };

        let velocity =
            limits.obey((wanted + room).clamp_length_max(top_speed), cx.me, cx.senses.dt);
        let is_wedged = near
            .get(1)
            .is_some_and(|second| gap(second, cx.me) < self.personal_space * cx.me.radius());
        let blocked = is_wedged && velocity.length() < BLOCKED * wanted.length();
        let change = cx.senses.dt / self.patience;
        course.frustration =
            (course.frustration + if blocked { change } else { -change }).clamp(0.0, 1.0);
        let gets_nowhere = velocity.dot(asked) < HELD_UP * asked.length_squared();
        report(is_travelling & !near.is_empty() & gets_nowhere, way, intent, cx.me);
        if velocity != asked || (intent.pace.is_some() && intent.motion != Motion::Hold) {
            intent.motion = Motion::Velocity(velocity);
        }
    }
}

/// Tells the next frame whether others held it up. In a crowd that is a coin toss, so it does not
/// branch on it.
#[inline]
fn report(is_held_up: bool, way: Option<Vec2>, intent: &mut Intent, me: &Agent) {
    let to_go = intent.progress.map_or_else(|| way.map(Vec2::length), MoveStatus::to_go);
    // Near its goal it gives ground on purpose.
    if let Some(to_go) = to_go.filter(|&to_go| to_go > me.radius()) {
        let held_up = Some(MoveStatus::HeldUp { to_go });
        intent.progress = std::hint::select_unpredictable(is_held_up, held_up, intent.progress);
    }
}

/// A smaller veer than this is straight on, in radians.
const STRAIGHT: f32 = 0.005;
/// It passes on its unusual side of someone who is this share of the way out of its path.
const OTHER_SIDE: f32 = 0.3;
/// At its most frustrated it veers this far, in radians. Only backing out breaks an arch of agents that lean on each other.
const BACKING_OUT: f32 = 2.5;
/// Getting less than this share of the speed that it wants is being blocked.
const BLOCKED: f32 = 0.05;
/// Making less than this share of the headway that was asked of it is being held up.
const HELD_UP: f32 = 0.1;
/// The most of an intrusion that it undoes in one tick. More would overshoot among six neighbours, and shake.
const STEADY: f32 = 0.4;
/// With this many others near, it is in a crowd.
const CROWD: f32 = 3.0;
/// When jostled, it makes for its goal no faster than would get it there in this long, in seconds.
const GIVE: f32 = 1.0;

impl Avoid {
    /// The nearest solid agents that it could meet soon, leaving out the target that it is making for.
    #[inline(always)]
    fn near<'a>(&self, speed: f32, intent: &Intent, cx: &Cx<'a>) -> tickscope_core::Neighbours<'a> {
        let me = cx.me;
        let touching =
            (me.radius() + cx.senses.largest_solid_radius()) * (1.0 + self.personal_space);
        let braking = me.body.max_accel().map_or(0.0, |accel| speed / accel.max(f32::EPSILON));
        let reach = (speed * self.look_ahead.max(braking.min(10.0)))
            .max(2.0 * me.body.max_speed() * cx.senses.dt);
        let mut near = cx.senses.nearest_solid(me, touching + reach, self.neighbours as usize);
        let sought =
            intent.target.filter(|_| intent.goal.is_none() && intent.purpose == Purpose::Travel);
        if sought.is_some() || !self.ignores.is_empty() {
            near.retain(|other| {
                Some(other.agent.id) != sought
                    && !self.ignores.contains(&KindName(other.agent.kind))
            });
        }
        near
    }

    /// Eases the veer towards what those ahead call for, and gives the one that calls for most.
    fn steer<'a, 'n>(
        &self,
        course: &mut Course,
        wanted: Vec2,
        to_go: f32,
        near: &'n [Neighbour<'a>],
        cx: &Cx<'_>,
    ) -> Option<&'n Neighbour<'a>> {
        let (me, speed) = (cx.me, wanted.length());
        // Among a few it reads their courses and takes the shorter way round. In a crowd that
        // makes everyone dither, so there it goes by where they are and keeps to its side.
        let freedom = 1.0 - (near.len().saturating_sub(1) as f32 / CROWD).min(1.0);
        let (mut worst, mut ahead, mut lean) = (0.0, None, 0.0);
        let (per_speed, per_reach) = (speed.recip(), (speed * self.look_ahead).recip());
        for other in if speed > 0.0 { near } else { &[] } {
            let touching = me.radius() + other.agent.radius();
            let closing = wanted - other.agent.velocity() * freedom;
            let closing_speed = closing.length().max(f32::EPSILON);
            // How far to its left the other will pass, where 1 is clear, and how soon they would touch.
            let miss = closing.perp_dot(other.offset)
                / (closing_speed * touching * (1.0 + self.personal_space));
            let soon = 1.0 - (other.distance - touching).max(0.0) * per_reach;
            // In a crowd these are coin tosses, and `&` spares the processor guessing at each.
            let matters = (other.offset.dot(wanted) > 0.0)
                & (other.offset.dot(closing) > 0.0)
                & (other.distance <= to_go + me.radius() * self.personal_space);
            let urgency = f32::from(matters)
                * soon.max(0.0)
                * (1.0 - miss * miss).max(0.0)
                * (closing_speed * per_speed).min(1.0);
            lean += urgency * miss;
            (worst, ahead) = std::hint::select_unpredictable(
                urgency > worst,
                (urgency, Some(other)),
                (worst, ahead),
            );
        }
        let usual = if self.keep_left { 1.0 } else { -1.0 };
        let side = if lean * usual * freedom > OTHER_SIDE * worst && course.frustration == 0.0 {
            -usual
        } else {
            usual
        };
        let size = worst * self.veer_deg.to_radians();
        let veer = side * (size + (BACKING_OUT - size) * course.frustration);
        course.veer += (veer - course.veer) * (cx.senses.dt / self.reaction).min(1.0);
        if veer == 0.0 && course.veer.abs() < STRAIGHT {
            course.veer = 0.0;
        }
        ahead
    }

    /// The push away from whoever is too close. It adds the limits that keep it from touching anyone.
    #[inline]
    fn keep_apart(&self, near: &[Neighbour<'_>], limits: &mut Limits, cx: &mut Cx<'_>) -> Vec2 {
        let (me, dt) = (cx.me, cx.senses.dt);
        let mut push = Vec2::ZERO;
        let stopping = stopping_room(me, dt);
        for other in near {
            let touching = me.radius() + other.agent.radius();
            let gap = other.distance - touching;
            let space = self.personal_space * touching;
            if gap >= space && gap >= 2.0 * stopping {
                continue;
            }
            let towards = if other.distance > 0.0 {
                other.offset / other.distance
            } else {
                cx.rng.direction()
            };
            let hardest = (self.shove * me.body.max_speed()).min(STEADY * space / dt);
            push -= towards * hardest * (1.0 - gap / space).clamp(0.0, 2.0);
            limits.stop_within(towards, gap / 2.0, me, dt);
        }
        if !near.is_empty() && cx.senses.level().has_walls() {
            limits.add_walls(cx.senses.level(), me, me.at(), 0.0, dt);
        }
        push
    }
}

fn gap(other: &Neighbour<'_>, me: &Agent) -> f32 {
    other.distance - me.radius() - other.agent.radius()
}

fn explain(
    ahead: Option<&Neighbour<'_>>,
    touching: Option<&Neighbour<'_>>,
    veer: f32,
    cx: &mut Cx<'_>,
) {
    let (side, degrees) = (if veer > 0.0 { "left" } else { "right" }, veer.abs().to_degrees());
    let Some(other) = ahead.or(touching) else {
        cx.trace.why("nobody in the way");
        if veer != 0.0 {
            cx.trace.detail(format_args!(
                "nobody in the way; straightening from {degrees:.1} degrees {side}"
            ));
        }
        return;
    };
    let (name, gap) = (&other.agent.name, gap(other, cx.me));
    cx.trace.value("gap", gap);
    cx.trace.value("veer_deg", veer.to_degrees());
    cx.trace.line(THREAT, cx.me.at(), cx.me.at() + other.offset);
    if ahead.is_some() {
        cx.trace.why("veering round someone").detail(format_args!(
            "veering {degrees:.0} degrees {side} round {name}, {gap:.2} m off"
        ));
    } else {
        cx.trace.why("making room").detail(format_args!("making room for {name}, {gap:.2} m off"));
    }
}
