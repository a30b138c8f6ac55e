//! Bringing a world or a brain to any tick of the current branch, and making ticks with it.

use super::{Head, Timeline};
use crate::costs::clock;
use crate::rethink::{cannot_run, lacks_detail};
use crate::{Branch, Error, Mover, Rethinker};
use std::sync::Arc;
use tickscope_core::{Applied, Brain, Origin, Source, Tick, Watch, World};

/// A tick with as much detail on one agent as can honestly be given.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explained {
    /// The tick.
    pub tick: Arc<Tick>,
    /// The agent, coach or rule that was asked about.
    pub source: Source,
    /// Where its detail comes from.
    pub provenance: Provenance,
}

/// Where the detail of an [`Explained`] tick comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Provenance {
    /// It was traced when the tick was made.
    Recorded,
    /// It was worked out again, and agrees with what was recorded.
    Rederived,
    /// There is none, only the fixed reasons, for this cause.
    Unavailable(String),
}

impl Timeline {
    /// A tick with the full trace of this agent, coach or rule, whether or not it was watched.
    pub fn explain(&mut self, tick: u64, name: &str) -> Result<Explained, Error> {
        let recorded = self.current().history.tick(tick)?;
        let source = recorded.source(name)?;
        let explained = |tick, provenance| Ok(Explained { tick, source, provenance });
        let id = match source {
            Source::Agent(id) if lacks_detail(&recorded, id) => id,
            _ => return explained(recorded, Provenance::Recorded),
        };
        let cause = match self.detail(tick, &Watch::NONE.and(name)) {
            Ok(detailed) if !lacks_detail(&detailed, id) => {
                return explained(Arc::new(detailed), Provenance::Rederived);
            }
            Ok(_) => match &self.states[self.current].brains.cursor {
                Some((_, brain)) if brain.disagreement(id).is_some() => brain.why_no_detail(id),
                _ => format!("today's code decides otherwise from tick {tick}"),
            },
            Err(Error::Refused(cause)) => cannot_run(cause),
            Err(other) => return Err(other),
        };
        explained(recorded, Provenance::Unavailable(format!("{name} was not watched, and {cause}")))
    }

    /// A tick with the full trace of each watched agent for which today's code agrees with it.
    /// Asking for ticks in order costs one tick each.
    pub fn detail(&mut self, tick: u64, watch: &Watch) -> Result<Tick, Error> {
        let recorded = self.current().history.tick(tick)?;
        if self.current().recorded || self.current().what_if {
            let mut brain = self.brain_before(tick)?;
            let detailed = brain.detail(&recorded, watch);
            self.park_brain(tick + 1, brain);
            return Ok(detailed);
        }
        let mut world = self.world_before(tick)?;
        let again = step(&mut world, self.current(), watch);
        self.states[self.current].worlds.cursor = Some((tick + 1, world));
        let mut detailed = Tick::clone(&recorded);
        if again.hash == recorded.hash {
            detailed.decisions.details.extend(again.decisions.details);
        }
        Ok(detailed)
    }

    /// The world as it is when it decides `tick`, with that tick's edits made.
    pub fn world_at(&mut self, tick: u64) -> Result<World, Error> {
        self.current().history.check(tick)?;
        let mut world = self.world_before(tick)?;
        self.states[self.current].worlds.cursor = Some((tick, world.clone()));
        land(&mut world, self.current());
        Ok(world)
    }

    /// The brain as it is when it decides `tick`. It needs no physics, so it serves a game's recording too.
    pub fn brain_at(&mut self, tick: u64) -> Result<Brain, Error> {
        if !self.current().recorded && !self.current().what_if {
            return Ok(self.world_at(tick)?.brain().clone());
        }
        let recorded = self.current().history.tick(tick)?;
        let mut brain = self.brain_before(tick)?;
        self.park_brain(tick, brain.clone());
        brain.catch_up(&recorded);
        Ok(brain.brain().clone())
    }

    /// Replays a recorded branch to its end with today's code, and gives the first tick that differs.
    /// The recording goes on showing what was recorded.
    pub fn check_reproduction(&mut self) -> Result<Option<u64>, Error> {
        let end = self.current().history.range().end;
        if self.current().recorded && self.current().differs_from.is_none() {
            match self.mover() {
                Mover::World => drop(self.world_before(end)?),
                Mover::Game => {
                    self.states[self.current].branch.differs_from =
                        self.think_until(end, false)?.first_disagreement()
                }
            }
        }
        Ok(self.current().differs_from)
    }

    /// The world about to run `tick`, before a person's commands for it.
    pub(super) fn world_before(&mut self, tick: u64) -> Result<World, Error> {
        if self.mover() == Mover::Game {
            return Err(Error::refused(
                "a game moved these agents, so there is no world to run again",
            ));
        }
        let state = &mut self.states[self.current];
        let (from, mut world) = match state.worlds.take_nearest(tick) {
            Some(nearest) => nearest,
            None => (0, World::new(&self.registry, self.setup.clone())?),
        };
        world.set_threads(self.threads.clone());
        self.progress.repeat(tick - from, || {
            let now = world.frame().tick;
            self.budget.used +=
                state.worlds.offer(now, self.budget.keyframe_interval, &world, || world.bytes());
            let hash = step(&mut world, &state.branch, &Watch::NONE).hash;
            let unchecked = state.branch.recorded
                && state.branch.differs_from.is_none()
                && now >= state.compared;
            if unchecked && state.branch.history.range().contains(&now) {
                state.branch.differs_from =
                    (state.branch.history.tick(now)?.hash != hash).then_some(now);
                state.compared = now + 1;
            }
            self.budget.spread(&mut state.worlds);
            Ok(())
        })?;
        Ok(world)
    }

    /// The brain about to think `tick`, before that tick's edits.
    pub(super) fn brain_before(&mut self, tick: u64) -> Result<Rethinker, Error> {
        self.think_until(tick, true)
    }

    fn think_until(&mut self, tick: u64, may_skip: bool) -> Result<Rethinker, Error> {
        let state = &mut self.states[self.current];
        let history = state.branch.history.clone();
        let first = history.range().start;
        let mut nearest = (state.brains.take_nearest(tick))
            .filter(|(at, brain)| *at >= first && (may_skip || !brain.has_skipped));
        let from = nearest.as_ref().map_or(first, |(at, _)| *at);
        if may_skip
            && let Some((at, memory)) = history.checkpoint_in(from..=tick)?
            && let Ok(brain) = Rethinker::from_checkpoint(&self.registry, &self.setup, &memory)
        {
            nearest = Some((at, brain));
        }
        let (mut now, mut brain) = match nearest {
            Some(nearest) => nearest,
            None => (first.min(tick), Rethinker::new(&self.registry, &self.setup)?),
        };
        self.progress.repeat(tick - now, || {
            self.budget.used +=
                state
                    .brains
                    .offer(now, self.budget.keyframe_interval, &brain, || brain.brain().bytes());
            brain.follow(&*history.tick(now)?, &Watch::NONE);
            now += 1;
            self.budget.spread(&mut state.brains);
            Ok(())
        })?;
        Ok(brain)
    }

    fn park_brain(&mut self, tick: u64, brain: Rethinker) {
        let brains = &mut self.states[self.current].brains;
        self.budget.used +=
            brains.offer(tick, self.budget.keyframe_interval, &brain, || brain.brain().bytes());
        brains.cursor = Some((tick, brain));
        self.keep_to_budget();
    }

    pub(super) fn next_simulated(&mut self) -> Result<Tick, Error> {
        let now = self.current().history.range().end;
        let mut world = match self.states[self.current].head.take() {
            Some(Head::World(world)) => world,
            _ => Box::new(self.world_before(now)?),
        };
        world.set_threads(self.threads.clone());
        let state = &mut self.states[self.current];
        self.budget.used +=
            state.worlds.offer(now, self.budget.keyframe_interval, &world, || world.bytes());
        // A checkpoint has its tick's edits made, and a person's land within the step.
        if state.branch.commands_at(now).is_empty() {
            state.branch.history.offer_checkpoint(&world);
        }
        let start = clock();
        let (tick, laps) = world.timed(clock, |world| step(world, &state.branch, &self.watch));
        state.branch.history.tail_costs.push(now, clock().saturating_sub(start), laps);
        state.head = Some(Head::World(world));
        Ok(tick)
    }

    /// The next recorded frame of the game, with what the brain would have decided on it.
    pub(super) fn next_what_if(&mut self) -> Result<Option<Tick>, Error> {
        let now = self.current().history.range().end;
        let Some(recorded) = self.game_tick(now)? else { return Ok(None) };
        let mut brain = match self.states[self.current].head.take() {
            Some(Head::Brain(brain)) => brain,
            _ => Box::new(self.brain_before(now)?),
        };
        let state = &mut self.states[self.current];
        self.budget.used += state
            .brains
            .offer(now, self.budget.keyframe_interval, &brain, || brain.brain().bytes());
        brain.catch_up(&recorded);
        let mut commands = recorded.commands.clone();
        for due in state.branch.commands_at(now) {
            let refused =
                brain.apply(&due.command, &recorded.frame).err().map(|error| error.to_string());
            commands.push(Applied::new(due.command.clone(), Origin::User, refused));
        }
        let mut tick = Tick::new(recorded.frame.clone(), brain.think(&recorded, &self.watch));
        tick.commands = commands;
        state.head = Some(Head::Brain(brain));
        Ok(Some(tick))
    }

    /// A tick of the game's own run, if it has got that far.
    pub(super) fn game_tick(&self, tick: u64) -> Result<Option<Arc<Tick>>, Error> {
        let own = self
            .branches()
            .find(|branch| !branch.what_if && branch.history.range().contains(&tick));
        own.map(|branch| branch.history.tick(tick)).transpose()
    }
}

/// Lands a person's commands for the coming tick, and returns those that no longer can.
pub(super) fn land(world: &mut World, branch: &Branch) -> Vec<Applied> {
    let refused = branch.commands_at(world.frame().tick).iter().filter_map(|due| {
        let error = world.apply(due.command.clone()).err()?;
        Some(Applied::new(due.command.clone(), Origin::User, Some(error.to_string())))
    });
    refused.collect()
}

fn step(world: &mut World, branch: &Branch, watch: &Watch) -> Tick {
    let refused = land(world, branch);
    let mut tick = world.step(watch);
    tick.commands.extend(refused);
    tick
}
