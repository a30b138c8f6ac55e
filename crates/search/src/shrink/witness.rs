//! Whether a smaller scenario still has the same fault.

use crate::budget::Cost;
use crate::fault::width;
use crate::trial::Runner;
use crate::{Cause, Fault, SearchError};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use tickscope_core::{Name, Note, Rect, Setup, Tick, Vec2};

/// In seconds.
const SAME_TIME: f64 = 0.5;

/// How like the old fault the new one must be.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Likeness {
    /// It has the same cause and agent.
    Loose,
    /// It is also at the same place and blames the same layer.
    Close,
    /// It also comes at the same time, and the agent's layers give the same reasons. Without its
    /// mover, any agent is stuck.
    Exact,
}

/// What a run showed of the fault.
pub(super) struct Witness {
    pub(super) fault: Fault,
    /// Round all the places where agents were or were going.
    pub(super) travelled: Rect,
    /// Those whom the agents that the fault concerns had as targets.
    pub(super) targets: BTreeSet<Name>,
    /// Where each agent ended, and its width.
    ends: BTreeMap<Name, (Vec2, f32)>,
    /// For an expectation, whether the run failed to test it at all.
    is_untested: bool,
    /// Those of the fault's agent, on the last tick.
    notes: Vec<Note>,
    /// How far that agent walked.
    walked: f32,
    seconds: f64,
}

impl Witness {
    pub(super) fn of(
        runner: Runner<'_>,
        setup: Setup,
        wanted: &Fault,
        cost: &mut Cost,
    ) -> Result<Option<Self>, SearchError> {
        let mut trial = runner.start(setup)?;
        let (mut travelled, mut targets) = (None::<Rect>, BTreeSet::new());
        let (mut notes, mut walked) = (Vec::new(), 0.0);
        let mut look = |tick: &Tick| {
            if let Some(index) =
                tick.frame.agents.iter().position(|it| Some(&it.name) == wanted.agent.as_ref())
            {
                tick.decisions.notes(index).clone_into(&mut notes);
                walked += tick.frame.agents[index].speed() * tick.frame.dt;
            }
            for (agent, intent) in tick.agents() {
                let places = travelled.iter().flat_map(|it| [it.min, it.max]).chain([agent.at()]);
                travelled =
                    Some(Rect::around(places.chain(intent.goal.filter(|it| it.is_finite()))));
                let target =
                    intent.target.filter(|_| wanted.is_unmet()).and_then(|id| tick.frame.agent(id));
                if let Some(target) =
                    target.filter(|it| !targets.contains(&it.name) && wanted.concerns(&agent.name))
                {
                    targets.insert(target.name.clone());
                }
            }
        };
        trial.run(cost, |trial, tick| {
            look(tick);
            if trial.faults.iter().any(|it| it.is_like(wanted)) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        // A query that names what has gone would be an error, and no failure.
        let is_untested = matches!(wanted.cause, Cause::Expectation(_))
            && trial.is_untested()?
            && wanted.is_unmet();
        let ends = trial
            .world
            .frame()
            .agents
            .iter()
            .map(|it| (it.name.clone(), (it.at(), width(it))))
            .collect();
        let seconds = trial.world.frame().time;
        let fault = trial.finish()?.into_iter().find(|it| it.is_like(wanted));
        Ok(fault.map(|fault| Self {
            fault,
            travelled: travelled.unwrap_or_default(),
            targets,
            ends,
            is_untested,
            notes,
            walked,
            seconds,
        }))
    }

    pub(super) fn is_like(&self, old: &Self, likeness: Likeness) -> bool {
        let (fault, was) = (&self.fault, &old.fault);
        if self.is_untested != old.is_untested || (fault.found == 0 && was.found > 0) {
            return false;
        }
        if fault.is_unmet() {
            // Nothing happens in an empty scene either, so those that the query is about must do as they did.
            let is_about_some = self.ends.keys().any(|name| fault.concerns(name));
            let mut ends =
                self.ends.iter().filter(|(name, _)| !is_about_some || fault.concerns(name));
            let is_as_it_was = |(name, (at, width)): (&Name, &(Vec2, f32))| {
                old.ends.get(name).is_some_and(|it| it.0.distance(*at) <= *width)
            };
            return likeness == Likeness::Loose || ends.all(is_as_it_was);
        }
        let is_near = fault
            .at
            .zip(was.at)
            .zip(was.body)
            .is_none_or(|((a, b), (_, width))| a.distance(b) <= width);
        let is_close = is_near && fault.layer == was.layer;
        let is_as_said = |note: &Note| {
            note.is_stack()
                || old.notes.iter().all(|it| it.layer != note.layer || it.why == note.why)
        };
        match likeness {
            Likeness::Loose => true,
            Likeness::Close => is_close,
            Likeness::Exact => {
                let is_as_far = was
                    .body
                    .is_none_or(|(_, width)| (self.walked - old.walked).abs() <= width / 2.0);
                is_close
                    && is_as_far
                    && (self.seconds - old.seconds).abs() <= SAME_TIME
                    && self.notes.iter().all(is_as_said)
            }
        }
    }
}
