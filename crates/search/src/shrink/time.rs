//! Dropping the ticks after a fault, and those long before it.

use super::parts::fit_replay;
use super::{Likeness, Shrinker};
use crate::Fault;
use std::ops::ControlFlow;
use std::sync::Arc;
use tickscope_core::edit::{AgentField, Path};
use tickscope_core::{AgentSpec, Command, Frame, Setup, edit};

/// The start is moved to so many seconds before the fault began, with the shortest tried first.
const LEADS: [f64; 3] = [1.0, 4.0, 15.0];
/// That is done only to save more than so many seconds.
const WORTH_SAVING: f64 = 3.0;

/// Leaves room for the fault to come later in a smaller scenario.
pub(super) fn leave_little_over(setup: &mut Setup, fault: &Fault) {
    if !fault.is_unmet() {
        end_at(setup, fault.found + fault.found / 2 + (3.0 * setup.tick_rate) as u64 + 1);
    }
}

/// On the next whole second.
pub(super) fn end_soon_after(setup: &mut Setup, fault: &Fault) {
    if !fault.is_unmet() {
        end_at(setup, (fault.found + 1).next_multiple_of((setup.tick_rate.round() as u64).max(1)));
    }
}

fn end_at(setup: &mut Setup, ticks: u64) {
    setup.ticks = setup.ticks.min(ticks);
    let end = setup.ticks;
    setup.commands.retain(|due| due.tick < end);
    fit_replay(setup);
    if let Some(restaged) =
        setup.restaged.as_mut().filter(|it| it.ticks > end + 1).map(Arc::make_mut)
    {
        restaged.ticks = end + 1;
        restaged.steps.truncate(end as usize + 1);
        for agent in restaged.agents.values_mut() {
            agent.trail.truncate(agent.trail.partition_point(|point| point.tick <= end) + 1);
        }
    }
}

impl Shrinker<'_> {
    /// Starts everyone where they were shortly before the fault, with fresh states.
    pub(super) fn start_later(&mut self) {
        let (setup, fault) = (self.best.clone(), &self.witness.fault);
        let has_trails = setup.restaged.as_ref().is_some_and(|it| it.ticks > 0);
        let ticks = |seconds: f64| (seconds * setup.tick_rate) as u64;
        let starts = LEADS.map(|lead| fault.from.saturating_sub(ticks(lead)));
        if fault.is_unmet()
            || has_trails
            || starts[0] <= ticks(WORTH_SAVING)
            || self.meter.runs_left() == 0
        {
            return;
        }
        let (Ok(mut trial), mut frames) = (self.runner.start(setup.clone()), Vec::new()) else {
            return;
        };
        let _ = self.meter.one(|cost| {
            trial.run_to(starts[0] + 1, cost, |_, tick| {
                if starts.contains(&tick.frame.tick) && tick.frame.tick > ticks(WORTH_SAVING) {
                    frames.insert(0, tick.frame.clone());
                }
                ControlFlow::Continue(())
            })
        });
        self.take_first(&frames, Likeness::Close, |frame| Some(starting_at(&setup, frame)));
    }
}

/// The commands up to this frame land on tick 0, but for those whose work the frame shows.
fn starting_at(setup: &Setup, frame: &Frame) -> Setup {
    let mut setup = setup.clone();
    let put = |spec: &mut AgentSpec| {
        let Some(agent) = spec.name.as_ref().and_then(|name| frame.named(name)) else { return };
        let round = |number: f32| (number * 1000.0).round() / 1000.0;
        (spec.at, spec.velocity) = (agent.at().map(round), agent.velocity().map(round));
        (spec.heading_deg, spec.goal) = (Some(agent.heading.to_degrees().round()), agent.goal);
        let of_kind = edit::to_json(&setup.kinds[&spec.kind].props);
        let changed = agent.props.iter().filter(|(key, prop)| of_kind[*key] != edit::to_json(prop));
        changed.for_each(|(key, prop)| _ = spec.props.set(key, prop.clone()));
    };
    setup.agents.iter_mut().for_each(put);
    setup.commands.retain_mut(|due| {
        use AgentField::{At, Goal, HeadingDeg, Props, Velocity};
        let is_past = due.tick <= frame.tick;
        due.tick = due.tick.saturating_sub(frame.tick);
        match &mut due.command {
            _ if !is_past => true,
            Command::Spawn(spec) => {
                put(spec);
                true
            }
            Command::Set {
                path: Path::Agent(_, At | Goal | HeadingDeg | Props(_) | Velocity),
                ..
            } => false,
            command => !matches!(
                command,
                Command::Emit { .. } | Command::Place { .. } | Command::Launch { .. }
            ),
        }
    });
    setup.ticks -= frame.tick;
    setup
}
