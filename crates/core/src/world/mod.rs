//! Our own host of the brain: a fixed tick, physics and rules.

mod apply;
mod movement;
mod restaged;
mod spawn;

use crate::brain::batch::{LayerOutput, guarded};
use crate::brain::column::Runner;
use crate::brain::is_enabled;
use crate::brain::layer::{Builder, Layer};
use crate::naming::Naming;
use crate::tick::HashedFrame;
use crate::{
    Agent, Applied, Body, Brain, Clock, Command, Contact, Decisions, Definition, Error, Frame,
    Label, Lap, Note, Origin, Physics, Props, Registry, Role, RuleCx, Scheduled, Setup, Source,
    Threads, Tick, Trace, Watch, limits,
};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A running scenario. A clone goes on with exactly the same bits, so a clone is a keyframe.
#[derive(Clone)]
pub struct World {
    setup: Arc<Setup>,
    /// Indices of the setup's commands, in the order that they land.
    schedule: Arc<[usize]>,
    frame: Frame,
    brain: Brain,
    physics: Backend,
    rules: Vec<Layer>,
    /// The body that a new agent of each kind gets.
    bodies: BTreeMap<Label, Body>,
    /// The props that lie under each agent's own.
    kind_props: BTreeMap<Label, Props>,
    /// How many of the coming frame's stimuli are from commands.
    commanded_stimuli: usize,
    next_id: u64,
    naming: Naming,
    /// The commands that have landed before the coming frame.
    landed: Vec<Applied>,
}

struct Backend(Box<dyn Physics>);

impl Clone for Backend {
    fn clone(&self) -> Self {
        Self(self.0.fork())
    }
}

impl World {
    /// Checks the setup and builds tick 0. An error's place follows the scenario's text.
    pub fn new(registry: &Registry, setup: impl Into<Arc<Setup>>) -> Result<Self, Error> {
        let setup: Arc<Setup> = setup.into();
        let physics = registry.physics(setup.physics).map_err(|error| error.within("physics"));
        let mut world = Self::with(registry, setup, physics)?;
        world.physics.0.prepare(&world.frame.level);
        world.prepare_tables();
        Ok(world)
    }

    /// A world in which nothing moves, for checking edits to a game's kinds, whose bodies no
    /// backend of ours need carry.
    #[doc(hidden)]
    pub fn standing_still(registry: &Registry, mut setup: Setup) -> Result<Self, Error> {
        setup.rules.clear();
        Self::with(registry, setup.into(), Ok(Box::new(crate::physics::Still)))
    }

    fn with(
        registry: &Registry,
        mut setup: Arc<Setup>,
        physics: Result<Box<dyn Physics>, Error>,
    ) -> Result<Self, Error> {
        if setup.memory.is_some() {
            // It is of a game's agents, and not of those that will have their ids here.
            Arc::make_mut(&mut setup).memory = None;
        }
        if !(0.1..=limits::TICK_RATE).contains(&setup.tick_rate) {
            let message = format!("it must be from 0.1 to {} ticks a second", limits::TICK_RATE);
            return Err(Error::new(message).within("tick_rate"));
        }
        let kinds: Vec<Label> = setup.kinds.keys().copied().collect();
        let rules =
            Builder { registry, seed: setup.seed, kinds: &kinds }.stack(Role::Rule, &setup.rules);
        let mut schedule: Vec<usize> = (0..setup.commands.len()).collect();
        schedule.sort_by_key(|&index| setup.commands[index].tick);
        let mut world = Self {
            schedule: schedule.into(),
            frame: Frame::new(setup.level.clone(), (1.0 / setup.tick_rate) as f32),
            brain: Brain::new(registry, &setup)?,
            physics: Backend(physics?),
            rules: rules.map_err(|error| error.within("rules"))?,
            bodies: BTreeMap::new(),
            kind_props: setup
                .kinds
                .iter()
                .map(|(name, kind)| (*name, kind.props.clone()))
                .collect(),
            commanded_stimuli: 0,
            next_id: setup.restaged.as_ref().map_or(0, |it| it.first_free_id()),
            naming: Naming::default(),
            landed: Vec::new(),
            setup,
        };
        world.set_clock();
        world.populate()?;
        world.restage_rules();
        world.rehearse_schedule()?;
        world.prepare_frame(Vec::new());
        Ok(world)
    }

    /// Runs one tick, and returns the frame on which it began with the decisions made on it.
    ///
    /// A layer that panics or gives NaN is listed in [`Decisions::failures`]; the world stays usable.
    pub fn step(&mut self, watch: &Watch) -> Tick {
        let (threads, agents) = (self.brain.threads.clone(), self.frame.agents.len());
        let (before, mut decisions, contacts) = threads.enter(agents, || {
            let (decisions, before) = threads.join(
                agents,
                || self.brain.think(&self.frame, watch),
                || HashedFrame::copy_of(&self.frame),
            );
            let start = self.brain.stopwatch.start();
            let contacts = self.move_bodies(&before.frame, decisions.intents());
            self.brain.stopwatch.stop(start, Label::default(), Label::new("physics"));
            (before, decisions, contacts)
        });
        self.frame.tick += 1;
        self.set_clock();
        (self.frame.stimuli, self.commanded_stimuli) = (decisions.emitted.clone(), 0);
        let commands = std::mem::take(&mut self.landed);
        // Before the rules, so that a ruling on the same prop builds on this.
        for (id, key, value) in self.brain.take_prop_changes() {
            if let Some(agent) = self.frame.agent(id) {
                self.land(Command::set_prop(agent, &*key, value), Origin::Rule);
            }
        }
        let start = self.brain.stopwatch.start();
        let rulings = self.referee(&before.frame, &contacts, watch, &mut decisions);

        let mut tick = before.with(decisions);
        tick.commands = commands;
        self.prepare_frame(rulings);
        self.brain.stopwatch.stop(start, Label::default(), Label::new("rules and commands"));
        tick
    }

    /// Has `work` step it, and gives the time of each part.
    #[doc(hidden)]
    pub fn timed<T>(&mut self, clock: Clock, work: impl FnOnce(&mut Self) -> T) -> (T, Vec<Lap>) {
        self.brain.stopwatch.clock = Some(clock);
        (work(self), std::mem::take(&mut self.brain.stopwatch).laps)
    }

    /// The frame on which the next step will decide.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// What it was built from.
    pub fn setup(&self) -> &Arc<Setup> {
        &self.setup
    }

    /// Its brain, as it is before the next step.
    pub fn brain(&self) -> &Brain {
        &self.brain
    }

    /// The name and definition of each rule.
    pub fn rules(&self) -> impl Iterator<Item = (Label, &Arc<Definition>)> {
        self.rules.iter().map(|rule| (rule.name, &rule.definition))
    }

    /// Sets the threads that the brain may use.
    pub fn set_threads(&mut self, threads: Threads) {
        self.brain.set_threads(threads);
    }

    /// Roughly the memory that a clone takes.
    pub fn bytes(&self) -> usize {
        let is_painted =
            self.frame.level.terrain_fingerprint() != self.setup.level.terrain_fingerprint();
        size_of::<Self>()
            + self.frame.level.grid().filter(|_| is_painted).map_or(0, |grid| grid.costs().len())
            + self.frame.agents.len() * size_of::<Agent>()
            + self.brain.bytes()
            + self.physics.0.bytes()
    }

    /// For the body of each kind, and the first few that agents have of their own.
    fn prepare_tables(&self) {
        const MOST_OWN: usize = 16;
        let mut bodies = Vec::from_iter(self.bodies.iter().map(|(&kind, body)| (kind, body)));
        for Agent { kind, body, .. } in &self.frame.agents {
            let is_same = |other: &Body| other.radius() == body.radius();
            if bodies.len() < self.bodies.len() + MOST_OWN
                && !self.bodies.get(kind).is_some_and(is_same)
                && !bodies[self.bodies.len()..].iter().any(|it| it.0 == *kind && is_same(it.1))
            {
                bodies.push((*kind, body));
            }
        }
        bodies
            .into_iter()
            .for_each(|(kind, body)| self.brain.prepare(kind, body, &self.frame.level));
    }

    /// Gives the frame its time and its length, once it has its number.
    fn set_clock(&mut self) {
        let (Frame { tick, time, dt, .. }, rate) = (&mut self.frame, self.setup.tick_rate);
        match self.setup.restaged.as_ref().map(|it| &it.steps).filter(|it| !it.is_empty()) {
            None => *time = *tick as f64 / rate,
            Some(steps) => {
                *time += if *tick > 0 { f64::from(*dt) } else { 0.0 };
                *dt = steps.get(*tick as usize).copied().unwrap_or((1.0 / rate) as f32);
            }
        }
    }

    fn referee(
        &mut self,
        before: &Frame,
        contacts: &[Contact],
        watch: &Watch,
        decisions: &mut Decisions,
    ) -> Vec<Command> {
        let (mut rulings, mut output) = (Vec::new(), LayerOutput::default());
        if self.rules.is_empty() {
            return rulings;
        }
        let before = &*self.brain.on_its_clock(before);
        for rule in &mut self.rules {
            let Runner::Rule { judge, announce } = rule.definition.runner else { continue };
            let after = self.brain.on_its_clock(&self.frame);
            let mut cx = RuleCx {
                before,
                after: &after,
                intents: decisions.intents(),
                contacts,
                rng: rule.rng.keyed(before.tick),
                trace: Trace::new(watch.is_on()),
                commands: Vec::new(),
            };
            let mut facts = self.frame.facts.clone();
            let result = guarded(|| {
                if is_enabled(self.brain.plugins(), rule) {
                    judge(&mut *rule.store, &mut cx);
                    announce(&mut *rule.store, cx.after, &mut facts);
                } else {
                    cx.trace.why = Note::DISABLED;
                }
                true
            });
            let RuleCx { mut trace, commands, .. } = cx;
            let result = trace.verdict(result);
            if result.is_ok() {
                rulings.extend(commands);
                self.frame.facts = facts;
            }
            decisions.reports.push(rule.report(
                Source::Rule(rule.name),
                trace,
                result,
                &mut output,
            ));
        }
        output.add_to(decisions);
        rulings
    }

    /// Has the rules write their facts anew, at the start or after one was edited.
    fn announce(&mut self) {
        let (mut facts, frame) = (self.frame.facts.clone(), self.brain.on_its_clock(&self.frame));
        for rule in &mut self.rules {
            if let Runner::Rule { announce, .. } = rule.definition.runner {
                // A rule that panics here does so again in `referee`, which reports it.
                let _ = guarded(|| {
                    announce(&mut *rule.store, &frame, &mut facts);
                    true
                });
            }
        }
        self.frame.facts = facts;
    }

    /// Lands the rulings, and then the scenario's commands for the coming frame.
    fn prepare_frame(&mut self, rulings: Vec<Command>) {
        for command in rulings {
            self.land(command, Origin::Rule);
        }
        let (setup, schedule, now) = (self.setup.clone(), self.schedule.clone(), self.frame.tick);
        let first = schedule.partition_point(|&index| setup.commands[index].tick < now);
        for due in schedule[first..]
            .iter()
            .map(|&index| &setup.commands[index])
            .take_while(|due| due.tick == now)
        {
            self.land(due.command.clone(), Origin::Scenario);
        }
    }

    fn land(&mut self, command: Command, origin: Origin) {
        let refused = self.carry_out(&command).err().map(|error| error.to_string());
        self.landed.push(Applied { command, origin, refused });
    }

    /// Tries every scheduled command on a copy, so that a bad one is refused before the run.
    fn rehearse_schedule(&mut self) -> Result<(), Error> {
        if self.schedule.is_empty() {
            return Ok(());
        }
        let replayed = self.setup.restaged.as_ref().map_or(0, |it| it.replayed);
        let (mut copy, mut skipped) = (self.clone(), Vec::new());
        for &index in self.schedule.iter() {
            let Scheduled { tick, command } = &self.setup.commands[index];
            if std::mem::replace(&mut copy.frame.tick, *tick) != *tick {
                (copy.frame.stimuli, copy.commanded_stimuli) = (Vec::new(), 0);
            }
            match copy.carry_out(command) {
                Ok(()) => {}
                Err(error) if index < replayed => skipped.push(error),
                // The command's own place is a path in the world, not in the scenario's text.
                Err(error) => {
                    return Err(Error::new(error.to_string()).within(index).within("commands"));
                }
            }
        }
        if let Some(first) = skipped.first() {
            let count = skipped.len();
            let message =
                format!("{count} of the replayed commands will be skipped; the first is {first}");
            Arc::make_mut(&mut self.brain.left_out).push(Error::new(message).within("restaged"));
        }
        Ok(())
    }
}
