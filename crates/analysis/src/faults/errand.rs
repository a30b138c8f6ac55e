//! `stuck`, judged from what happened: an agent has somewhere to be, there is a way, and it gets no
//! nearer along that way, whatever its layers say of themselves.

use super::{FaultKind, Log, Moment, Stamp, blocking, company};
use tickscope_core::outline::is_called;
use tickscope_core::{AgentId, Body, Motion, MoveStatus, Note, Purpose, Senses, Vec2};
use tickscope_nav::{Berth, Obstacle, Planner, Search};

/// Waiting is excused for so many seconds in which nobody near it moves either...
const PATIENCE: f32 = 5.0;
/// ...and walking about for so many, or with others moving near it, for [`company::LONGEST_QUEUE`].
const WALKING_PATIENCE: f32 = 20.0;
/// It is looked into after so many seconds without getting nearer.
const SUSPECT: f32 = 2.0;
/// The way is measured at most this often, in seconds, and only after it has moved.
const MEASURE_EVERY: f32 = 1.0;
/// Within so many widths of a goal, or of touching a target, it is there.
const THERE: f32 = 0.75;
/// A destination that has moved so many widths is a new one.
const NEW: f32 = 2.0;
/// One that has got this share of its walk away from where it began may be on a detour.
const DETOUR: f32 = 0.3;
/// With these reasons `steering.avoid` puts a place of its own in the goal. The last two are in
/// recordings of the first release.
const STAND_INS: [&str; 3] = ["others fill the place", "giving way", "waiting in a bay"];

#[derive(Clone, Copy, Debug)]
enum Destination {
    Goal(Vec2),
    Target(AgentId),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Errand {
    /// As its layers last gave it.
    destination: Option<Destination>,
    effort: Option<Effort>,
}

/// What has happened since it last got nearer.
#[derive(Clone, Debug, Default)]
struct Effort {
    end: Vec2,
    since: Stamp,
    start: Vec2,
    walked: f32,
    /// The least straight distance so far.
    nearest: f32,
    /// The shortest that the way has been.
    shortest: Option<f32>,
    /// When and where the way was last measured, and its length if there is one.
    measured: Option<(Stamp, Vec2, Option<f32>)>,
    /// The seconds for which neither it nor anyone near it has moved.
    idle: f32,
    is_reported: bool,
}

impl Errand {
    pub(super) fn is_suspect(&self, now: Stamp) -> bool {
        self.effort.as_ref().is_some_and(|effort| now.since(effort.since) >= SUSPECT)
    }

    pub(super) fn push(&mut self, now: &Moment<'_>, log: &mut Log) {
        let is_stood_in = now.notes.iter().any(is_stand_in);
        if !is_stood_in {
            self.destination = destination(now);
        }
        let Some((end, distance)) = self.end(now).filter(|it| it.1 > THERE * now.width) else {
            self.effort = None;
            return;
        };
        let at = now.agent.at();
        let fresh =
            Effort { end, since: now.stamp, start: at, nearest: distance, ..Effort::default() };
        match &mut self.effort {
            Some(effort) if effort.end.distance(end) <= NEW * now.width => {
                effort.walked += now.moved.length();
                if distance < effort.nearest - now.width.min(distance / 4.0) {
                    *effort = fresh;
                } else if effort.is_reported {
                    now.report(log, FaultKind::Stuck, effort.since, String::new);
                }
            }
            effort => *effort = Some(fresh),
        }
    }

    /// Where it is bound, and how far its body is from being there.
    fn end(&self, now: &Moment<'_>) -> Option<(Vec2, f32)> {
        let (end, touching) = match self.destination? {
            Destination::Goal(goal) => (goal, 0.0),
            Destination::Target(id) => {
                now.frame.agent(id).map(|it| (it.at(), now.agent.contact_distance(it)))?
            }
        };
        Some((end, now.frame.level.offset(now.agent.at(), end).length() - touching))
    }

    /// Looks into an agent that is suspect. `elapsed` is the time since the last survey.
    pub(super) fn survey(
        &mut self,
        now: &Moment<'_>,
        senses: &Senses<'_>,
        elapsed: f32,
        log: &mut Log,
    ) {
        let Some((effort, destination)) = self.effort.as_mut().zip(self.destination) else {
            return;
        };
        let Some(to_go) = effort.measure(now) else { return };
        let shortest = *effort.shortest.get_or_insert(to_go);
        if to_go < shortest - now.width {
            let Effort { end, nearest, measured, .. } = *effort;
            let (since, start, shortest) = (now.stamp, now.agent.at(), Some(to_go));
            *effort =
                Effort { end, since, start, nearest, shortest, measured, ..Effort::default() };
            return;
        }
        if effort.is_reported {
            return;
        }
        let (seconds, others_move) =
            (now.stamp.since(effort.since), company::others_move(now, senses));
        effort.idle = match others_move || company::is_moving(now.agent) {
            true => 0.0,
            false => effort.idle + elapsed,
        };
        let gained = now.frame.level.offset(effort.start, now.agent.at()).length();
        let is_still =
            effort.idle + SUSPECT >= PATIENCE && seconds >= PATIENCE && !effort.creeps(now);
        let patience = if others_move { company::LONGEST_QUEUE } else { WALKING_PATIENCE };
        let goes_nowhere = seconds >= patience
            && gained <= (DETOUR * effort.walked).max(now.width)
            && !effort.creeps(now);
        if !is_still && !goes_nowhere {
            return;
        }

        let way = now.frame.level.offset(now.agent.at(), effort.end);
        let blocker = blocking::blocker_towards(senses, now, way);
        // Two that face each other are most likely about to be reported as a deadlock.
        let is_oncoming = |index: usize| {
            let other = (&now.frame.agents[index], &now.tick.decisions.intents()[index]);
            let other = Moment::new(now.tick, index, other, None, 0.0);
            other.way.is_some_and(|theirs| theirs.dot(way) < 0.0) && !other.has_arrived()
        };
        if blocker.is_some_and(is_oncoming) && seconds < WALKING_PATIENCE {
            return;
        }
        let (target, what) = match destination {
            Destination::Goal(Vec2 { x, y }) => (None, format!("its goal ({x:.1}, {y:.1})")),
            Destination::Target(id) => {
                // With nobody in its way, it may well mean to stand off from its target.
                let Some(target) = now.frame.agent(id).filter(|_| blocker.is_some()) else {
                    return;
                };
                (Some(target), target.name.to_string())
            }
        };
        if !company::has_room(now, senses, effort.end, target, to_go) {
            return;
        }
        effort.is_reported = true;
        now.report(log, FaultKind::Stuck, effort.since, || {
            let Vec2 { x, y } = now.agent.at();
            let text = format!("no nearer in {seconds:.1} s at ({x:.1}, {y:.1}); {what} is {to_go:.1} m off by an open way");
            match blocker {
                Some(other) => format!("{text}; {} is in the way", now.frame.agents[other].name),
                None => text,
            }
        });
    }
}

impl Effort {
    /// The length of the way, if its body has one.
    fn measure(&mut self, now: &Moment<'_>) -> Option<f32> {
        let (level, at) = (now.level(), now.agent.at());
        let is_stale = |&(when, place, _): &(Stamp, Vec2, _)| {
            now.stamp.since(when) >= MEASURE_EVERY && place.distance(at) > now.width / 4.0
        };
        if self.measured.as_ref().is_none_or(is_stale) {
            let berth = Berth::new(level, now.agent.radius(), 0.0);
            let plan = Planner::new(level, berth).plan(at, self.end, Search::Alone);
            let legs = plan.points.windows(2).map(|leg| leg[0].distance(leg[1]));
            let is_open = plan.obstacle.is_none_or(|it| it == Obstacle::BesideWall);
            self.measured = Some((now.stamp, at, is_open.then(|| legs.sum::<f32>() + plan.beyond)));
        }
        self.measured?.2
    }

    /// Whether it is only slow: it travels, and goes about as fast as it asks to.
    fn creeps(&self, now: &Moment<'_>) -> bool {
        let asked = now.intent.motion.velocity().unwrap_or_default();
        let gained = now.frame.level.offset(self.start, now.agent.at());
        let expected = asked.length_squared() * now.stamp.since(self.since);
        now.intent.purpose == Purpose::Travel
            && expected > 0.0
            && (0.5..2.0).contains(&(gained.dot(asked) / expected))
    }
}

fn is_stand_in(note: &Note) -> bool {
    STAND_INS.contains(&note.why.as_str()) && is_called(&note.layer, "steering.avoid")
}

fn destination(now: &Moment<'_>) -> Option<Destination> {
    let (me, intent) = (now.agent, now.intent);
    let can_walk = matches!(me.body, Body::Disc(_))
        && intent.paced(me.body.max_speed()) > 0.0
        && now.notes.iter().any(|note| ![Note::DISABLED, Note::SUSPENDED].contains(&note.why));
    // The first release had no move status.
    let is_near_enough = me.move_status == Some(MoveStatus::Arrived)
        || (intent.purpose == Purpose::Wait && now.notes.iter().any(|note| note.why == "arrived"));
    if !can_walk || is_near_enough || intent.purpose == Purpose::Circle {
        return None;
    }
    let is_seeking = (intent.purpose == Purpose::Travel && intent.motion != Motion::Hold)
        || matches!(
            me.move_status,
            Some(MoveStatus::HeldUp { .. } | MoveStatus::AwaitingRoute { .. })
        );
    let target = intent.target.filter(|_| is_seeking).map(Destination::Target);
    intent.goal.map(Destination::Goal).or(target)
}
