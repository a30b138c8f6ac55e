//! `steering.avoid`: bending the velocity round other agents.
//!
//! It veers from whoever is ahead, makes room for whoever is touching, and never closes more than
//! half of a gap. If both sides keep to the last, they cannot overlap. Where veering is not enough
//! the agents agree among themselves: on turns in a jam, and on places round a target.

mod errand;
mod settling;
mod surround;
mod traffic;
mod veering;

use crate::limits::{Limits, stopping_room};
use errand::{Errand, Stage, awaits_a_route};
use settling::Settling;
use tickscope_core::{Coordinated, Member, Neighbour, Neighbours, Rng, prelude::*};
use tickscope_nav::{Circle, stays_put};
use traffic::Walker;

/// Bends the velocity round other agents. In the open everyone passes on the same side. Among
/// walls they take turns and make way, and those with one target spread round it.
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
    /// The widest gap that it leaves to its target so that more fit round it, in metres.
    #[schemars(range(min = 0.0, max = 100.0))]
    spread: f32,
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
            spread: 0.45,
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
    /// The share of its headway that others have lately cost it. It is kept only among walls.
    #[serde(default, skip_serializing_if = "is_zero")]
    #[schemars(range(min = 0.0, max = 1.0))]
    hindered: f32,
    /// Where it is going, while others may need to know.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    errand: Option<Errand>,
    /// Its part in a jam.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    walker: Option<Box<Walker>>,
    /// Its place round its target, as an offset from that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<[f32; 2]>")]
    place: Option<Vec2>,
}

fn is_zero(number: &f32) -> bool {
    *number == 0.0
}

impl Coordinated for Avoid {
    fn coordinate(members: &mut [Member<'_, Self>], senses: &Senses<'_>, rng: &mut Rng) {
        if senses.is_on_beat(surround::ROUND, 0.0) {
            surround::assign(members, senses);
        }
        let is_among_walls =
            |it: &Member<'_, Self>| senses.level().for_kind(it.agent.kind).has_inner_walls();
        if senses.is_on_beat(traffic::ROUND, 0.0) && members.iter().any(is_among_walls) {
            traffic::take_turns(members, senses, traffic::ROUND.max(senses.dt), rng);
        }
    }
}

impl Behaviour for Avoid {
    const NAME: &'static str = "steering.avoid";
    const JOB: Option<Job> = Some(Job::Avoid);
    type State = Course;

    fn prepare(&self, body: &Body, level: &Level) {
        tickscope_nav::Spots::new(level, body.radius());
    }

    fn decide(&self, course: &mut Course, intent: &mut Intent, cx: &mut Cx<'_>) {
        if matches!(intent.motion, Motion::Drive(_)) {
            course.errand = None;
            cx.trace.why("pedals cannot be bent");
            return;
        }
        let top_speed = intent.paced(cx.me.body.max_speed());
        let asked = intent.motion.velocity().unwrap_or_default().clamp_length_max(top_speed);
        let is_travelling = intent.purpose == Purpose::Travel;
        let among_walls = cx.senses.level().has_inner_walls();
        let is_heeded = among_walls || (intent.target.is_some() && intent.goal.is_none());
        // In a jam it must not lose its turn because its mover is waiting for a new route.
        if !(is_heeded && course.walker.is_some() && awaits_a_route(intent)) {
            course.errand = if is_heeded { Errand::of(intent, asked, cx) } else { None };
        }
        if !among_walls && course.walker.is_some() {
            course.walker = None;
        }
        let is_bidden = course.walker.is_some() || course.place.is_some();
        let speed = if is_bidden { top_speed } else { asked.length() };
        let mut near = self.near(speed.max(cx.me.speed()), course, intent, cx);
        let mut limits = Limits::default();
        let squeeze = course.walker.as_ref().map_or(0.0, |walker| walker.squeeze());
        let mut room = self.keep_apart(&near, squeeze, &mut limits, cx);
        // With no route, all that it can hope for is the place where the mover stops.
        let hope = intent.via.filter(|_| intent.progress == Some(MoveStatus::NoRoute));
        let way = hope.or(cx.destination(intent)).map(|point| cx.offset_to(point));
        let settled = course.settling.update(way, &near, self.personal_space, intent, cx);
        if let Some(errand) =
            course.errand.as_mut().filter(|it| settled && it.stage == Stage::Going)
        {
            errand.stage = Stage::Settled;
        }

        let agreed =
            if is_bidden { course.do_as_agreed(asked, &mut limits, intent, cx) } else { None };
        let wanted = if let Some(agreed) = agreed {
            (course.veer, course.frustration) = (0.0, 0.0);
            // Spots and places may be closer together than personal space allows.
            if !course.walker.as_ref().is_some_and(|walker| walker.is_easing()) {
                room = Vec2::ZERO;
            }
            agreed
        } else if settled {
            (course.veer, course.frustration, intent.purpose) = (0.0, 0.0, Purpose::Wait);
            intent.progress = Some(MoveStatus::Arrived);
            cx.trace.why("others fill the place").detail(format_args!(
                "others fill the place; stopping {:.1} m short",
                way.unwrap_or_default().length()
            ));
            intent.goal = Some(cx.me.at());
            // Giving ground must not put it back in the door that it came by.
            let behind = cx.me.at() + room.normalize_or_zero() * cx.me.radius();
            if among_walls
                && room != Vec2::ZERO
                && traffic::is_in_passage(cx.senses.level(), behind, cx.me.radius())
            {
                room = Vec2::ZERO;
            }
            Vec2::ZERO
        } else {
            if intent.via.is_some() && drop_those_gone_round(&mut near, asked, cx.me) {
                room = self.keep_apart(&near, 0.0, &mut Limits::default(), cx);
            }
            let to_go = way.map_or(f32::INFINITY, Vec2::length);
            // Close to its goal it gives ground, or those who have arrived would wall out the rest.
            let firm =
                if room == Vec2::ZERO { asked } else { asked.clamp_length_max(to_go / GIVE) };
            let left = course
                .errand
                .filter(|it| among_walls && it.stage != Stage::Idle)
                .map(|it| it.to_go);
            if room != Vec2::ZERO && left.is_some_and(|left| left < cx.me.radius()) {
                course.stay(intent);
            }
            let ahead = self.steer(course, firm, to_go, &near, cx);
            veering::explain(ahead, near.first().filter(|_| room != Vec2::ZERO), course.veer, cx);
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
        if among_walls {
            course.note_headway(velocity, asked, cx.senses.dt);
        }
        let gets_nowhere = velocity.dot(asked) < HELD_UP * asked.length_squared();
        report(
            is_travelling & !near.is_empty() & gets_nowhere & agreed.is_none(),
            way,
            intent,
            cx.me,
        );
        if velocity != asked || (intent.pace.is_some() && intent.motion != Motion::Hold) {
            intent.motion = Motion::Velocity(velocity);
        }
    }
}

impl Course {
    /// The velocity of its step in a jam, or else towards its place round its target.
    #[inline(never)]
    fn do_as_agreed(
        &mut self,
        asked: Vec2,
        limits: &mut Limits,
        intent: &mut Intent,
        cx: &mut Cx<'_>,
    ) -> Option<Vec2> {
        let (me, errand) = (cx.me, self.errand.as_ref()?);
        let step = self.walker.as_mut().and_then(|walker| walker.walk(errand, asked, intent, cx));
        let velocity = step.or_else(|| {
            let sidestep = SIDESTEP * intent.paced(me.body.max_speed());
            surround::close_in(self.place?, asked.length().max(sidestep), intent, cx)
        })?;
        // It is off the way that the mover found safe.
        limits.add_walls(cx.senses.level(), me, me.at(), 0.0, cx.senses.dt);
        Some(velocity)
    }

    /// Jostled on its goal, it has arrived, though it may never stand exactly there.
    fn stay(&mut self, intent: &mut Intent) {
        self.errand.iter_mut().for_each(|errand| errand.stage = Stage::There);
        intent.purpose = Purpose::Wait;
        intent.progress =
            intent.progress.filter(|&it| it == MoveStatus::NoRoute).or(Some(MoveStatus::Arrived));
    }

    fn note_headway(&mut self, velocity: Vec2, asked: Vec2, dt: f32) {
        let is_going =
            asked.length_squared() > 0.0 && self.errand.is_some_and(|it| !it.is_resting());
        let lost = if is_going { 1.0 - velocity.dot(asked) / asked.length_squared() } else { 0.0 };
        self.hindered += (lost.clamp(0.0, 1.0) - self.hindered) * (dt / LATELY).min(1.0);
        if lost <= 0.0 && self.hindered < 0.01 {
            self.hindered = 0.0;
        }
    }
}

/// Leaves out the bodies that stay put and that the mover already steers clear of. Veering from
/// them would throw it off a route that has just room. Returns whether there were any.
fn drop_those_gone_round(near: &mut Neighbours<'_>, asked: Vec2, me: &Agent) -> bool {
    let (before, heading) = (near.len(), asked.normalize_or_zero());
    near.retain(|other| {
        let body = Circle { at: other.offset, radius: other.agent.radius() };
        let look = gap(other, me).max(0.0) + 2.0 * me.radius();
        !stays_put(other.agent)
            || gap(other, me) < 0.0
            || body.blocks(Vec2::ZERO, heading * look, me.radius())
    });
    near.len() < before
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

/// Getting less than this share of the speed that it wants is being blocked.
const BLOCKED: f32 = 0.05;
/// Making less than this share of the headway that was asked of it is being held up.
const HELD_UP: f32 = 0.1;
/// The most of an intrusion that it undoes in one tick. More would overshoot among six neighbours, and shake.
const STEADY: f32 = 0.4;
/// When jostled, it makes for its goal no faster than would get it there in this long, in seconds.
const GIVE: f32 = 1.0;
/// About how long lost headway is remembered, in seconds.
const LATELY: f32 = 0.4;
/// It moves round its target at this share of its top speed, unless it is asked for more.
const SIDESTEP: f32 = 0.5;

impl Avoid {
    /// The nearest solid agents that it could meet soon, leaving out the target that it is making
    /// for unless it has a place beside that.
    #[inline(always)]
    fn near<'a>(
        &self,
        speed: f32,
        course: &Course,
        intent: &Intent,
        cx: &Cx<'a>,
    ) -> Neighbours<'a> {
        let me = cx.me;
        let touching =
            (me.radius() + cx.senses.largest_solid_radius()) * (1.0 + self.personal_space);
        let braking = me.body.max_accel().map_or(0.0, |accel| speed / accel.max(f32::EPSILON));
        let reach = (speed * self.look_ahead.max(braking.min(10.0)))
            .max(2.0 * me.body.max_speed() * cx.senses.dt);
        let mut near = cx.senses.nearest_solid(me, touching + reach, self.neighbours as usize);
        let is_seeking = (intent.goal.is_none() && intent.purpose == Purpose::Travel)
            || course.errand.is_some_and(|it| it.target.is_some());
        let sought = intent.target.filter(|_| is_seeking && course.place.is_none());
        if sought.is_some() || !self.ignores.is_empty() {
            near.retain(|other| {
                Some(other.agent.id) != sought
                    && !self.ignores.contains(&KindName(other.agent.kind))
            });
        }
        near
    }

    /// The push away from whoever is too close. It adds the limits that keep it from touching anyone.
    #[inline]
    fn keep_apart(
        &self,
        near: &[Neighbour<'_>],
        squeeze: f32,
        limits: &mut Limits,
        cx: &mut Cx<'_>,
    ) -> Vec2 {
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
            limits.stop_within(towards, (gap + squeeze * touching) / 2.0, me, dt);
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
