//! What the scenario is for. A blinded monster is never stuck, so a run without faults is cured only
//! if everybody still tries.

use super::errand::{Attempt, Demand, Errand};
use crate::Fault;
use crate::fault::width;
use std::collections::BTreeMap;
use tickscope_core::{AgentId, MoveStatus, Name, Tick, Vec2};

/// An agent that stays within so many widths of its start has not moved.
const STILL: f32 = 2.0;
/// So many agents at fault have their errands followed.
const MOST_ERRANDS: usize = 256;

/// What one run has shown so far.
#[derive(Clone, Default)]
pub(super) struct Conduct {
    agents: BTreeMap<AgentId, Activity>,
    attempts: Vec<Attempt>,
}

#[derive(Clone)]
struct Activity {
    start: Vec2,
    width: f32,
    /// The farthest that it has been from its start.
    roamed: f32,
    /// The first tick on which it had a target.
    first_target: Option<u64>,
    /// The ticks on which it had a goal or target far off, less those on which it had none.
    bound: i64,
    /// Whether it has been at the goal that the scenario gave it.
    has_arrived: bool,
    /// Whether it has gone further than its width in a tick.
    has_leapt: bool,
}

/// One errand, with the unedited attempt when its fault was found.
struct Duty {
    errand: Errand,
    id: AgentId,
    found: u64,
    is_detected: bool,
    then: Attempt,
}

#[derive(Default)]
pub(super) struct Purpose {
    duties: Vec<Duty>,
    unedited: Conduct,
}

impl Purpose {
    /// Takes up the errands of a fault, on the tick that it is found.
    pub(super) fn add(&mut self, fault: &Fault, faults: &[Fault], tick: &Tick) {
        // An `Eventually` about an agent says where it is to get.
        let is_told = |name: &Name| faults.iter().any(|it| it.is_unmet() && it.concerns(name));
        for agent in tick.agents().filter(|(me, _)| fault.concerns(&me.name) && !is_told(&me.name))
        {
            let id = agent.0.id;
            let is_known = self
                .duties
                .iter()
                .any(|it| it.id == id && (it.is_detected || !fault.is_detected()));
            if is_known || self.duties.len() >= MOST_ERRANDS {
                continue;
            }
            let errand = Errand::new(fault, tick, agent);
            if fault.is_detected()
                || (errand.demand == Demand::SetOff && !errand.is_forbidden(fault, &tick.frame))
            {
                let (found, is_detected) = (fault.found, fault.is_detected());
                self.duties.push(Duty { errand, id, found, is_detected, then: Attempt::default() });
            }
        }
    }

    /// Follows the unedited run, once every errand is known.
    pub(super) fn learn(&mut self, tick: &Tick) {
        let mut conduct = std::mem::take(&mut self.unedited);
        self.follow(&mut conduct, tick);
        for (duty, attempt) in self.duties.iter_mut().zip(&conduct.attempts) {
            if duty.found == tick.frame.tick {
                duty.then = attempt.clone();
            }
        }
        self.unedited = conduct;
    }

    pub(super) fn settle(&mut self, has_expectations: bool) {
        for (duty, whole) in self.duties.iter_mut().zip(&self.unedited.attempts) {
            duty.errand.settle(whole, has_expectations);
        }
    }

    /// A run that ends before a freed agent could arrive is judged up to this tick.
    pub(super) fn deadline(&self) -> u64 {
        self.duties.iter().map(|duty| duty.errand.deadline).max().unwrap_or(0)
    }

    pub(super) fn follow(&self, conduct: &mut Conduct, tick: &Tick) {
        conduct.attempts.resize_with(self.duties.len(), Attempt::default);
        for (duty, attempt) in self.duties.iter().zip(&mut conduct.attempts) {
            duty.errand.follow(attempt, tick);
        }
        let frame = &tick.frame;
        for (me, intent) in tick.agents() {
            let (start, width) = (me.at(), width(me));
            let fresh = Activity {
                start,
                width,
                roamed: 0.0,
                first_target: None,
                bound: 0,
                has_arrived: false,
                has_leapt: false,
            };
            let activity = conduct.agents.entry(me.id).or_insert(fresh);
            let width = self.unedited.agents.get(&me.id).map_or(width, |it| it.width);
            let distance = |place| frame.level.offset(me.at(), place).length();
            activity.roamed = activity.roamed.max(distance(activity.start));
            activity.first_target = activity.first_target.or(intent.target.map(|_| frame.tick));
            activity.bound +=
                if me.goal.or(intent.goal).is_some_and(|it| distance(it) > STILL * width)
                    || me.target.is_some()
                {
                    1
                } else {
                    -1
                };
            activity.has_leapt |= me.speed() * frame.dt > width;
            activity.has_arrived |= me.goal.is_some_and(|goal| {
                let is_most_of_the_way = distance(goal) < activity.roamed / 2.0;
                distance(goal) <= width
                    || (me.move_status == Some(MoveStatus::Arrived) && is_most_of_the_way)
            });
        }
    }

    /// Whether every errand has been seen through.
    pub(super) fn has_errands_done(&self, conduct: &Conduct) -> bool {
        self.each_duty(conduct)
            .all(|(duty, now, whole)| duty.errand.is_kept(now, &duty.then, whole))
    }

    pub(super) fn is_kept(&self, conduct: &Conduct) -> bool {
        self.has_errands_done(conduct) && self.everybody_tries(conduct)
    }

    /// For a run from another start, in which an errand may never come up.
    pub(super) fn is_kept_nearby(&self, conduct: &Conduct) -> bool {
        self.each_duty(conduct).all(|(duty, now, _)| {
            duty.errand.demand != Demand::Arrive
                || now.ticks == 0
                || duty.errand.has_arrived(now, &duty.then)
        })
    }

    pub(super) fn everybody_tries(&self, conduct: &Conduct) -> bool {
        let both = |id: &AgentId| self.unedited.agents.get(id).zip(conduct.agents.get(id));
        let plays_fair = |duty: &Duty| {
            both(&duty.id).is_none_or(|(was, is)| {
                let still_notices = was.first_target.is_none_or(|tick| tick > duty.found)
                    || is.first_target.is_some();
                // Between two ticks, a fast enough body passes what it must never touch.
                still_notices && (was.has_leapt || !is.has_leapt)
            })
        };
        let still_goes = |(was, is): (&Activity, &Activity)| {
            let is_frozen =
                is.bound > 0 && is.roamed < (was.roamed / 4.0).min(STILL * was.width / 2.0);
            !is_frozen && (is.has_arrived || !was.has_arrived)
        };
        self.duties.iter().all(plays_fair)
            && self.unedited.agents.keys().filter_map(both).all(still_goes)
    }

    fn each_duty<'a>(
        &'a self,
        conduct: &'a Conduct,
    ) -> impl Iterator<Item = (&'a Duty, &'a Attempt, &'a Attempt)> {
        let attempts = conduct.attempts.iter().zip(&self.unedited.attempts);
        self.duties.iter().zip(attempts).map(|(duty, (now, whole))| (duty, now, whole))
    }
}
