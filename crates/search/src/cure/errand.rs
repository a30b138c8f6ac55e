//! Where an agent at fault was going, and whether it still goes there after an edit.

use crate::fault::{mentions, width};
use crate::{Cause, Fault};
use tickscope_analysis::FaultKind;
use tickscope_core::{Agent, AgentId, Frame, Intent, MoveStatus, Purpose, Tick, Vec2};
use tickscope_nav::{Berth, Planner, Search, no_wall_between};

/// Within so many widths of a goal, or of touching a target, it is there.
const THERE: f32 = 0.75;
/// A goal within so many widths of the target only stands for the target.
const SAME_PLACE: f32 = 2.0;
/// An agent gets so many times what the rest of its way takes at top speed, and at most so many seconds.
const TIME_TO_ARRIVE: (f32, f32) = (2.5, 60.0);
/// A `Never` that reads one of these is about what an agent decides, so deciding otherwise is the cure.
const DECISIONS: [&str; 9] =
    ["target", "goal", "mode", "role", "state", "layers", "stacks", "action", "events"];

/// What an edited run must show of the agent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Demand {
    /// It gets there.
    Arrive,
    /// It gets there, or gets further than it did.
    GetPast,
    /// The same, or it sets off and then turns to something else.
    SetOff,
    /// It was not held up, or not going anywhere in particular. It keeps on as it did.
    KeepOn,
}

/// Lengths are those of the unedited bodies, so that growing one gets it no nearer.
#[derive(Clone, Debug)]
pub(super) struct Errand {
    pub(super) demand: Demand,
    id: AgentId,
    width: f32,
    radius: f32,
    /// With the distance at which they touch.
    target: Option<(AgentId, f32)>,
    /// Its goal, or else where its target was.
    place: Option<Vec2>,
    /// The goal is a choice of its own layers, and another run may choose another.
    is_own_goal: bool,
    is_stall: bool,
    from: u64,
    /// The tick by which it could be there.
    pub(super) deadline: u64,
}

/// How far one run has taken an errand.
#[derive(Clone, Debug, Default)]
pub(super) struct Attempt {
    /// The ticks on which it had that target or goal.
    pub(super) ticks: u64,
    has_dropped_it: bool,
    nearest: Option<f32>,
    is_there: bool,
    visits: u32,
    is_there_since: bool,
    /// The least distance at which its mover said that it had arrived.
    stopped_at: Option<f32>,
    /// It has walked to a goal of its own since the fault began, and has been far from one.
    reached_own: bool,
    was_far: bool,
    walked: f32,
    /// The sum of how straight it asked to go at its target. One that flees has less than zero.
    approach: f32,
}

impl Errand {
    /// From the tick on which the fault was found.
    pub(super) fn new(fault: &Fault, tick: &Tick, (me, intent): (&Agent, &Intent)) -> Self {
        let frame = &tick.frame;
        let target = intent.target.and_then(|id| frame.agent(id));
        let place = intent.goal.or(target.map(Agent::at)).filter(|it| it.is_finite());
        let is_at_target =
            |goal: Vec2| target.is_some_and(|it| it.at().distance(goal) <= SAME_PLACE * width(me));
        let seconds = place
            .map_or(0.0, |place| way_length(frame, me, place) / intent.paced(me.body.max_speed()));
        let seconds = (TIME_TO_ARRIVE.0 * seconds).min(TIME_TO_ARRIVE.1);
        // One that only shakes or dithers near a target may well mean to stand off from it.
        let is_bound = fault.is_stall()
            || fault.cause == Cause::Detector(FaultKind::InWall)
            || (fault.is_detected() && me.goal.is_some());
        let demand = match place.filter(|_| intent.purpose != Purpose::Circle) {
            Some(_) if is_bound => Demand::GetPast,
            Some(_) if !fault.is_detected() => Demand::SetOff,
            _ => Demand::KeepOn,
        };
        Self {
            demand,
            id: me.id,
            width: width(me),
            radius: me.radius(),
            target: target.map(|it| (it.id, me.contact_distance(it))),
            place,
            is_own_goal: intent
                .goal
                .is_some_and(|goal| me.goal != Some(goal) && !is_at_target(goal)),
            is_stall: fault.is_stall(),
            from: fault.from,
            deadline: if is_bound { fault.from + (seconds / frame.dt) as u64 } else { 0 },
        }
    }

    /// Whether the fault is a `Never` that forbids the errand itself.
    pub(super) fn is_forbidden(&self, fault: &Fault, frame: &Frame) -> bool {
        let target = self.target.and_then(|(id, _)| frame.agent(id));
        let names = target.into_iter().flat_map(|it| [&*it.name, it.kind.as_str()]);
        fault.query().is_some_and(|query| names.chain(DECISIONS).any(|word| mentions(query, word)))
    }

    /// Settles what to ask, from how the unedited run went.
    pub(super) fn settle(&mut self, unedited: &Attempt, has_expectations: bool) {
        let flees = self.target.is_some() && !self.is_own_goal && unedited.approach < 0.0;
        if flees {
            (self.demand, self.place) = (Demand::KeepOn, None);
        } else if !has_expectations && (self.demand == Demand::GetPast || unedited.is_there_since) {
            self.demand = Demand::Arrive;
        }
    }

    pub(super) fn follow(&self, attempt: &mut Attempt, tick: &Tick) {
        let frame = &tick.frame;
        let Some((me, intent)) = frame.agent(self.id).zip(tick.intent(self.id)) else { return };
        let distance = |place| frame.level.offset(me.at(), place).length();
        let target = self.target.and_then(|(id, touching)| Some((frame.agent(id)?.at(), touching)));
        let has_it = match self.target {
            Some((id, _)) => intent.target == Some(id),
            None => intent
                .goal
                .zip(self.place)
                .is_some_and(|(now, then)| now.distance(then) <= self.width),
        };
        attempt.has_dropped_it |= attempt.ticks > 0 && !has_it;
        attempt.ticks += u64::from(has_it);
        attempt.walked += me.speed() * frame.dt;
        if let Some((at, _)) = target.filter(|_| has_it) {
            let asked = intent.motion.velocity().unwrap_or(me.velocity()).normalize_or_zero();
            attempt.approach += asked.dot(frame.level.offset(me.at(), at).normalize_or_zero());
        }

        let slack = THERE * self.width + me.speed() * frame.dt;
        let ends = target.into_iter().chain(self.place.map(|place| (place, self.radius / 2.0)));
        let gaps = ends.map(|(at, touching)| (distance(at) - touching, at));
        let nearest = gaps.min_by(|a, b| a.0.total_cmp(&b.0));
        let is_open = |at| no_wall_between(frame.level.for_kind(me.kind), me.at(), at);
        let is_there = nearest.is_some_and(|(gap, at)| gap <= slack && is_open(at));
        attempt.visits += u32::from(is_there && !attempt.is_there && attempt.ticks > 0);
        attempt.is_there = is_there;
        attempt.is_there_since |= is_there && frame.tick >= self.from && attempt.ticks > 0;
        if let Some((gap, at)) = nearest.filter(|_| has_it) {
            attempt.nearest = Some(attempt.nearest.map_or(gap, |least| least.min(gap)));
            if me.move_status == Some(MoveStatus::Arrived) && is_open(at) {
                attempt.stopped_at = Some(attempt.stopped_at.map_or(gap, |least| least.min(gap)));
            }
        }
        if let Some(to_go) = intent.goal.filter(|_| has_it || self.target.is_none()).map(distance) {
            attempt.reached_own |= attempt.was_far && to_go <= slack && frame.tick >= self.from;
            attempt.was_far |= to_go > SAME_PLACE * self.width;
        }
    }

    /// `then` is the unedited attempt on the tick that the fault was found.
    pub(super) fn has_arrived(&self, now: &Attempt, then: &Attempt) -> bool {
        now.is_there_since
            || now.visits > then.visits
            // An archer stops short of its target. So would one that was told to stop where it was stuck.
            || self.is_nearer(now.stopped_at, then)
            || (self.is_own_goal && now.reached_own && (self.target.is_some() || now.ticks == 0))
    }

    /// `whole` is the unedited attempt at the end of its run.
    pub(super) fn is_kept(&self, now: &Attempt, then: &Attempt, whole: &Attempt) -> bool {
        let is_past = self.is_nearer(now.nearest, then);
        match self.demand {
            _ if self.place.is_some() && self.has_arrived(now, then) => true,
            Demand::Arrive => false,
            Demand::GetPast => is_past,
            Demand::SetOff => is_past || now.has_dropped_it || (self.is_own_goal && now.ticks == 0),
            Demand::KeepOn => {
                let share = if self.is_stall { 1.0 } else { 0.1 };
                let is_bound = self.target.is_some() || (self.place.is_some() && !self.is_own_goal);
                let keeps_it = !is_bound || 2 * now.ticks >= whole.ticks;
                keeps_it && now.walked >= share * then.walked
            }
        }
    }

    fn is_nearer(&self, gap: Option<f32>, then: &Attempt) -> bool {
        gap.zip(then.nearest).is_some_and(|(gap, before)| gap < before - self.width)
    }
}

fn way_length(frame: &Frame, me: &Agent, to: Vec2) -> f32 {
    let level = frame.level.for_kind(me.kind);
    // For a point, since the cure may be a slimmer body.
    let berth = Berth::new(level, me.radius().min(level.wall_scale() / 4.0), 0.0);
    let plan = Planner::new(level, berth).plan(me.at(), to, Search::Alone);
    plan.points.windows(2).map(|leg| leg[0].distance(leg[1])).sum::<f32>() + plan.beyond
}
