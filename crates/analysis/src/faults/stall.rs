//! Tells when an agent wants to move or to get somewhere and makes no progress. Whether that is
//! `stuck`, `deadlock` or an honest wait depends on its neighbours, and is left to `blocking`.

use super::{FaultKind, Log, Moment, Stamp, company};
use tickscope_core::{Body, Motion, Note, Purpose, Vec2, math};

/// So many seconds without progress are a stall.
const PATIENCE: f32 = 3.0;
/// A shorter pause in wanting to move does not end a stall, in seconds.
const LAPSE: f32 = 0.5;
/// Getting this share of the asked distance away from where the stall began is progress.
const PROGRESS: f32 = 0.25;
/// One width is always progress, unless it is below this share of the asked distance: a creep.
const CREEP: f32 = 0.1;
/// A body that does this share of what is asked is free.
const FREE: f32 = 0.5;
/// Without a far goal, a free body is dithering only if it walks so many widths and gets nowhere.
const DITHER: f32 = 3.0;
/// It stands still if it is slower than so many widths a second...
const STILL_WIDTHS: f32 = 0.04;
/// ...and than this share of its top speed.
const STILL_SHARE: f32 = 0.05;
/// A slow walker is on its way if it still asks for this share of its mean speed and has gained this
/// share of all that it asked for. One that is grinding to a halt asks for less and less.
const STEADY: f32 = 0.9;
/// Below this share of the speed at which it stands still, even a steady pace is a creep.
const SLOWEST_PACE: f32 = 0.1;
/// One that stops of its own accord within so many widths of its goal has arrived.
const NEAR_ENOUGH: f32 = 2.0;
/// Pacing within so many widths is a stall too, if it gets no nearer to a fixed goal...
const PACING_WIDTHS: f32 = 6.0;
/// ...for so many seconds.
const PACING_PATIENCE: f32 = 10.0;
/// The seconds of acceleration that stand for the speed that a body can be asked for.
const RUN_UP: f32 = 1.0;
/// A car that has turned so far, in radians, is turning round where there is little room.
const TURNING: f32 = 0.5;
/// A car that rolls to and fro for over so many widths is shunting, and is given so many seconds.
const SHUNTING: (f32, f32) = (1.0, 8.0);

/// An agent that has made no progress for too long.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stalled {
    pub(super) since: Stamp,
    /// How far it is from where it was then.
    pub(super) gained: f32,
    /// The mean speed that it has asked for.
    pub(super) asked_speed: f32,
    /// It stands still by choice, which is a fault only in a deadlock.
    pub(super) yields: bool,
    /// It has stood or stepped aside by choice for some of the time, as in a queue.
    pub(super) has_waited: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Stall {
    spot: Option<Effort>,
    /// With the goal, and the nearest that it has been to it.
    pacing: Option<(Effort, Vec2, f32)>,
    stalled: Option<Stalled>,
    /// Its goal on the tick before.
    goal: Option<Vec2>,
    /// What `blocking` made of the stall, and from when.
    pub(super) verdict: Option<(FaultKind, Stamp)>,
    /// When `blocking` last saw somebody in its way.
    pub(super) blocked: Option<Stamp>,
    /// When `blocking` last saw somebody near it move, while it waited.
    pub(super) queue_moved: Option<Stamp>,
}

/// What has been asked and done since the last progress.
#[derive(Clone, Copy, Debug, Default)]
struct Effort {
    since: Stamp,
    last_wanted: Stamp,
    gained: Vec2,
    asked: f32,
    walked: f32,
    /// The seconds for which it really tried, and did not yield.
    tried: f32,
    /// The way that it faced at first.
    heading: Option<f32>,
}

#[derive(Clone, Copy, PartialEq)]
enum Want {
    Nothing,
    ToYield,
    ToGo,
}

impl Stall {
    pub(super) fn stalled(&self) -> Option<&Stalled> {
        self.stalled.as_ref()
    }

    /// Whether there is already a finding for its stall.
    pub(super) fn is_explained(&self) -> bool {
        self.verdict.is_some()
    }

    /// Whether it wants to get somewhere, stalled or not.
    pub(super) fn is_trying(&self) -> bool {
        self.spot.is_some()
    }

    pub(super) fn push(&mut self, now: &Moment<'_>, circling: bool, log: &mut Log) {
        let speed = asked_speed(now);
        let want = want(now, speed);
        // On a very short round it gets nowhere, though it reaches each point in turn.
        let goals = std::mem::replace(&mut self.goal, now.intent.goal).zip(now.intent.goal);
        if goals.is_some_and(|(old, new)| {
            old.distance(now.agent.at()) <= now.width
                && old.distance(new) > 2.0 * now.width
                && company::is_moving(now.agent)
        }) {
            self.spot = None;
        }
        let on_the_spot = self.on_the_spot(now, want, speed);
        let pacing = self.pacing(now, if circling { Want::Nothing } else { want }, speed);
        self.stalled = on_the_spot.or(pacing);
        match (self.stalled, self.verdict) {
            (None, _) => self.verdict = None,
            // The finding is there already, so this only extends it.
            (_, Some((kind, since))) if want != Want::Nothing => {
                now.report(log, kind, since, String::new);
            }
            _ => {}
        }
    }

    fn on_the_spot(&mut self, now: &Moment<'_>, want: Want, speed: f32) -> Option<Stalled> {
        let effort = self.spot.get_or_insert_with(|| Effort::new(now.stamp));
        effort.add(now, want, speed);
        let (seconds, gained) = (now.stamp.since(effort.since), effort.gained.length());
        let asked = effort.asked * (PATIENCE / seconds).min(1.0);
        let leash = now.width.max(CREEP * asked).max(2.0 * now.moved.length());
        let lapsed =
            now.stamp.since(effort.last_wanted) > LAPSE || effort.since.tick == now.stamp.tick;
        let turned =
            math::wrap_angle(now.agent.heading - *effort.heading.get_or_insert(now.agent.heading));
        let is_over = gained > leash
            || (now.agent.body.car().is_some() && turned.abs() > TURNING)
            || (want == Want::Nothing && (lapsed || now.has_arrived()))
            || (seconds >= PATIENCE && !effort.gets_nowhere(now, asked));
        let shunts = now.agent.body.car().is_some() && effort.walked > SHUNTING.0 * now.width;
        let stalled =
            (seconds >= if shunts { SHUNTING.1 } else { PATIENCE }).then(|| effort.stalled(now));
        if is_over {
            // Starting again on this very tick lets a long creep join up into one finding.
            self.spot = (want != Want::Nothing).then(|| Effort::new(now.stamp));
        }
        stalled.filter(|_| !is_over)
    }

    fn pacing(&mut self, now: &Moment<'_>, want: Want, speed: f32) -> Option<Stalled> {
        let wanted = want != Want::Nothing && now.intent.purpose != Purpose::Circle;
        let Some((goal, way)) = now.intent.goal.zip(now.way).filter(|_| wanted) else {
            self.pacing = None;
            return None;
        };
        let fresh = (Effort::new(now.stamp), goal, way.length());
        let (effort, old_goal, nearest) = self.pacing.get_or_insert(fresh);
        effort.add(now, want, speed);
        if goal.distance(*old_goal) > now.width
            || way.length() < *nearest - now.width
            || effort.gained.length() > PACING_WIDTHS * now.width
        {
            self.pacing = Some(fresh);
            return None;
        }
        let paces = effort.walked > PACING_WIDTHS * now.width;
        (paces && now.stamp.since(effort.since) >= PACING_PATIENCE).then(|| effort.stalled(now))
    }
}

impl Effort {
    fn new(since: Stamp) -> Self {
        Self { since, last_wanted: since, ..Self::default() }
    }

    fn add(&mut self, now: &Moment<'_>, want: Want, speed: f32) {
        if self.since.tick == now.stamp.tick {
            return;
        }
        self.gained += now.moved;
        self.walked += now.moved.length();
        self.asked += speed * now.dt;
        self.tried += if want == Want::ToGo { now.dt } else { 0.0 };
        if want != Want::Nothing {
            self.last_wanted = now.stamp;
        }
    }

    /// `asked` is the distance asked for in the time of one `PATIENCE`.
    fn gets_nowhere(&self, now: &Moment<'_>, asked: f32) -> bool {
        let standing = still_speed(now) * PATIENCE;
        if self.gained.length() >= (PROGRESS * asked).max(standing) || self.keeps_pace(now) {
            return false;
        }
        let is_free = self.walked > (FREE * self.asked).max(standing);
        let has_somewhere_to_be = now.way.is_some() && now.intent.purpose != Purpose::Circle;
        // A short patrol also gets nowhere, but it is free and has nowhere else to be.
        let goal_is_far = now.intent.goal.is_some() && is_far(now);
        !is_free || (has_somewhere_to_be && (goal_is_far || asked > DITHER * now.width))
    }

    /// Whether it goes just as it asks to, however slow that is for its body.
    fn keeps_pace(&self, now: &Moment<'_>) -> bool {
        let pace = self.asked / now.stamp.since(self.since);
        pace > SLOWEST_PACE * still_speed(now)
            && asked_speed(now) >= STEADY * pace
            && self.gained.length() >= STEADY * self.asked
    }

    fn stalled(&self, now: &Moment<'_>) -> Stalled {
        let seconds = now.stamp.since(self.since);
        Stalled {
            since: self.since,
            gained: self.gained.length(),
            asked_speed: self.asked / seconds,
            yields: self.tried < seconds / 2.0,
            has_waited: self.tried < seconds - LAPSE,
        }
    }
}

fn is_far(now: &Moment<'_>) -> bool {
    now.way.is_some_and(|way| way.length() > NEAR_ENOUGH * now.width)
}

fn still_speed(now: &Moment<'_>) -> f32 {
    (STILL_WIDTHS * now.width).min(STILL_SHARE * now.agent.body.max_speed())
}

/// The speed that the intent asks for, as far as the body could give it.
fn asked_speed(now: &Moment<'_>) -> f32 {
    let body = &now.agent.body;
    let speed = match (now.intent.motion, body) {
        (Motion::Velocity(velocity), _) => velocity.length(),
        (Motion::Drive(pedals), Body::Car(car)) => {
            pedals.throttle.abs().min(1.0)
                * (1.0 - pedals.brake).max(0.0)
                * car.engine_accel
                * RUN_UP
        }
        (Motion::Drive(pedals), _) => pedals.throttle.abs() * body.max_speed(),
        _ => 0.0,
    };
    speed.min(body.max_speed()).min(body.max_accel().map_or(speed, |accel| accel * RUN_UP))
}

fn want(now: &Moment<'_>, speed: f32) -> Want {
    let (pushes, purpose) = (speed > still_speed(now), now.intent.purpose);
    if now.has_arrived() {
        return Want::Nothing;
    }
    if pushes && purpose != Purpose::Wait {
        return Want::ToGo;
    }
    let thinks = now.notes.iter().any(|note| note.why != Note::DISABLED);
    // A walker may well stand and watch its target, but a car with a target means to reach it.
    let must_get_there = now.intent.goal.is_some() || now.agent.body.car().is_some();
    match purpose {
        _ if !(thinks && is_far(now)) => Want::Nothing,
        Purpose::Travel if must_get_there => Want::ToGo,
        Purpose::Travel | Purpose::Wait => Want::ToYield,
        _ => Want::Nothing,
    }
}
