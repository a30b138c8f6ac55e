//! `pathing.follow`: go straight if the body can, or else plan a route and walk it taut.

mod bodies;
mod braking;
mod planning;
mod queue;
mod regions;
mod request;
mod state;
mod walking;

use crate::pens::ROUTE;
use state::{Detour, Mode, Route, State};
use tickscope_core::{Body, Level, Neighbour, prelude::*};
use tickscope_nav::{
    Berth, Circle, Mark, Planner, Puller, has_room, is_plain_floor, no_wall_between, stand_clear,
};
use walking::Way;

/// A line of sight of over so many tiles is dear to test and slow to change, so that is done only every so many seconds.
const FAR_SIGHT: (f32, f32) = (16.0, 0.1);

/// Follows a route that its body fits through, round walls and bodies that stay put, and
/// stops at the end. If it cannot get there, it says why and waits as near as it can.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Follow {
    /// In m/s. Left out, it is the body's top speed.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    speed: Option<f32>,
    /// The gap that it keeps from walls where there is room, as a share of its radius.
    #[schemars(range(min = 0.0, max = 1.0))]
    margin: f32,
    /// How far before the destination it stops, in metres. It also stops on touching its target.
    #[schemars(range(min = 0.0, max = 1000.0))]
    stop_short: f32,
    /// It plans again when the destination has moved by this share of its distance.
    #[schemars(range(min = 0.0, max = 1.0))]
    replan_drift: f32,
    /// When so many agents want a route to one goal or target at once, they share a flow field.
    #[schemars(range(min = 2, max = 1_000_000))]
    crowd: usize,
    /// About how many tiles all agents together may look at in a tick. Past it, searches wait and go on in the next.
    #[schemars(range(min = 1, max = 100_000_000))]
    tiles_per_tick: usize,
    /// About the longest that it waits for a route, in seconds. A queue that would take longer overrules the budget.
    #[schemars(range(min = 0.0, max = 10.0))]
    longest_wait: f32,
    /// Kinds that it does not go round, such as a ball.
    ignores: Vec<KindName>,
}

impl Default for Follow {
    fn default() -> Self {
        Self {
            speed: None,
            margin: 0.2,
            stop_short: 0.0,
            replan_drift: 0.1,
            crowd: 16,
            tiles_per_tick: 85_000,
            longest_wait: 3.0,
            ignores: Vec::new(),
        }
    }
}

/// What one tick's decision is about.
struct Errand<'a> {
    /// The destination, on this side of any wrapped edge.
    goal: Vec2,
    /// The intent's target, if the destination is within its body.
    quarry: Option<&'a Agent>,
    /// How near to the destination is near enough.
    reach: f32,
    berth: Berth,
    /// The bodies to go round.
    bodies: Vec<Circle>,
}

impl Behaviour for Follow {
    const NAME: &'static str = "pathing.follow";
    const JOB: Option<Job> = Some(Job::Move);
    type State = State;

    fn decide(&self, state: &mut State, intent: &mut Intent, cx: &mut Cx<'_>) {
        if is_circling(state, intent, cx) {
            *state = State::default();
            cx.trace.why("already circling its target");
            return;
        }
        let Some(mut errand) = self.errand(intent, cx) else {
            *state = State::default();
            cx.trace.why("nowhere to go");
            return;
        };
        self.watch_bodies(state, &errand, cx);
        errand.bodies = state.bodies.as_ref().map(|it| it.circles(&errand)).unwrap_or_default();
        let is_straight = match state.route.is_some() || state.request.is_some() {
            true if can_skip_a_look(errand.goal, cx) => false,
            _ => errand.is_straight(state, cx),
        };
        if cx.trace.check("the straight way is clear", is_straight) {
            (state.route, state.request) = (None, None);
            if let Some(bodies) = &mut state.bodies {
                (bodies.are_news, bodies.retry_in) = (false, None);
            }
            cx.trace.line(ROUTE, cx.me.at(), errand.goal);
            state.mode = self.walk(&Way::straight(&errand), &errand, state.mode, intent, cx);
            return;
        }
        self.keep_route_fresh(state, &errand, intent, cx);
        state.mode = match &state.route {
            Some(route) => {
                let way = Way::along(route, &errand, cx).past(route, state.bodies.as_deref(), cx);
                self.walk(&way, &errand, state.mode, intent, cx)
            }
            None => {
                self.walk_blind(
                    state.request.as_ref().map_or(0.0, |it| it.waited),
                    &errand,
                    intent,
                    cx,
                );
                Mode::Walking
            }
        };
    }

    fn prepare(&self, body: &Body, level: &Level) {
        Planner::new(level, self.berth(level, body.radius())).prepare();
    }
}

impl Follow {
    fn berth(&self, level: &Level, radius: f32) -> Berth {
        Berth::new(level, radius, self.margin * radius)
    }

    fn errand<'a>(&self, intent: &Intent, cx: &Cx<'a>) -> Option<Errand<'a>> {
        let (me, level) = (cx.me, cx.senses.level());
        let destination = cx.destination(intent)?;
        let is_there = |other: &&Agent| {
            other.id != me.id && level.offset(other.at(), destination).length() <= other.radius()
        };
        let quarry = cx.target(intent).map(|target| target.agent).filter(is_there);
        let touching = quarry.map_or(0.0, |quarry| me.contact_distance(quarry));
        let across_edge = level.wrap_size().map(|_| me.at() + cx.offset_to(destination));
        Some(Errand {
            goal: across_edge.unwrap_or(destination),
            quarry,
            reach: self.stop_short.max(touching),
            berth: self.berth(level, me.radius()),
            bodies: Vec::new(),
        })
    }
}

impl Errand<'_> {
    fn is_straight(&self, state: &State, cx: &Cx<'_>) -> bool {
        // Leaving a route takes more room than staying off one, so it does not dither between them.
        let radius = if state.route.is_some() { self.berth.plan } else { self.berth.follow };
        let (at, level) = (cx.me.at(), cx.senses.level());
        let eye = stand_clear(level, at, radius);
        let stop = self.goal.move_towards(eye, self.reach);
        !self.bodies.iter().any(|body| body.blocks(at, stop, radius))
            && has_room(level, eye, stop, radius)
            && no_wall_between(level, stop, self.goal)
            && is_plain_floor(level, at, stop)
    }
}

impl Route {
    fn berth(&self, errand: &Errand<'_>) -> Berth {
        let berth = self.room.map_or(errand.berth, |room| errand.berth.within(room));
        if self.detour == Some(Detour::Tight) { berth.tight() } else { berth }
    }

    /// Moves the aim to the furthest point in view, and forgets what is well behind.
    /// Returns false if the body has been pushed out of sight of the route.
    fn take_aim(&mut self, errand: &Errand<'_>, cx: &Cx<'_>) -> bool {
        /// The points kept behind the aim, to fall back on after a push.
        const KEPT: usize = 3;
        let (level, berth) = (cx.senses.level(), self.berth(errand));
        let bodies = if self.detour.is_some() { &errand.bodies[..] } else { &[] };
        let at = stand_clear(level, cx.me.at(), berth.follow);
        let puller = Puller::new(level, berth.follow, self.weighted).round(bodies);
        let aim = |eye| puller.aim(eye, &self.points, Mark { next: self.next, at: self.aim });
        // A route that begins against a body is in view only from there.
        let eye = clear_of(bodies, at, berth.follow);
        let Some(mark) = aim(eye).or_else(|| (eye != at).then(|| aim(at)).flatten()) else {
            return false;
        };
        let passed = self.points.drain(..mark.next.saturating_sub(KEPT)).len();
        (self.next, self.aim) = (mark.next - passed, mark.at);
        true
    }
}

/// Whether a place is so far off that what it last saw that way will do for this tick.
fn can_skip_a_look(place: Vec2, cx: &Cx<'_>) -> bool {
    const PHASES: u64 = 6;
    let (level, (tiles, seconds)) = (cx.senses.level(), FAR_SIGHT);
    let far = tiles * level.wall_scale().max(cx.me.radius()) + cx.me.body.max_speed() * seconds;
    cx.me.at().distance_squared(place) > far * far
        && level.has_inner_walls()
        && !cx.senses.is_on_beat(seconds, (cx.me.id.0 % PHASES) as f32 / PHASES as f32)
}

/// Whether an earlier layer is taking it round a target in plain view.
fn is_circling(state: &State, intent: &Intent, cx: &Cx<'_>) -> bool {
    let (level, me) = (cx.senses.level(), cx.me);
    // Leaving a route takes more than a glimpse, so that it does not dither at a corner.
    let width = if state.route.is_some() { me.radius() / 2.0 } else { 0.0 };
    let is_in_view = |target: Neighbour<'_>| {
        let side = target.offset.normalize_or_zero().perp() * width;
        [side, -side].iter().all(|&side| no_wall_between(level, me.at() + side, target.agent.at()))
    };
    intent.purpose == Purpose::Circle
        && intent.goal.is_none()
        && intent.motion != Motion::Hold
        && cx.target(intent).is_some_and(is_in_view)
}

/// The same place, or one just beside it at which a circle no longer overlaps a body.
fn clear_of(bodies: &[Circle], place: Vec2, radius: f32) -> Vec2 {
    bodies.iter().fold(place, |place, body| match body.covers(place, radius) {
        true => body.at + (place - body.at).normalize_or(Vec2::X) * (body.radius + radius),
        false => place,
    })
}
