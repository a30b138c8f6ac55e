//! Turns a frame into intents: the coaches first, then each kind's stack.

pub(crate) mod batch;
pub(crate) mod chunk;
pub(crate) mod column;
pub(crate) mod coordination;
mod edits;
pub(crate) mod effects;
mod group;
pub(crate) mod layer;
mod memory;
mod options;
mod other;
pub(crate) mod params;
mod prefetch;
pub(crate) mod rows;
mod stopwatch;
pub(crate) mod turn;
pub(crate) mod walk;

pub use edits::{BrainEdit, Owner};
pub use memory::{AgentMemory, Memory};
pub use options::{Threads, Watch};
pub use stopwatch::{Clock, Lap};

use crate::declared::Names;
use crate::outline::{Outline, Stacks};
use crate::{
    Agent, AgentId, Body, CoachCx, Decisions, Error, Failure, FailureCause, Frame, Intent, Label,
    Level, MoveStatus, Note, Order, Prop, Registry, Report, Restaged, Role, Senses, Setup, Source,
    Trace, edit,
};
use batch::{Batch, LayerOutput, LayerRun, guarded};
use chunk::{ChunkPlan, own_intent};
use column::Runner;
use effects::Effect;
use group::Group;
use layer::{Builder, Layer};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use stopwatch::Stopwatch;

/// The coaches and stacks of a setup, with everything that they remember.
#[derive(Clone)]
pub struct Brain {
    /// Sorted, and in step with `groups`.
    kinds: Arc<[Label]>,
    groups: Vec<Group>,
    /// What the groups were built from, and with.
    stacks: Arc<Stacks>,
    materials: Arc<Materials>,
    coaches: BTreeMap<Label, [Layer; 1]>,
    plugins: Vec<(Label, bool)>,
    edits: Vec<BrainEdit>,
    pub(crate) threads: Threads,
    pub(crate) stopwatch: Stopwatch,
    state_words: usize,
    /// The agents that are remembered while they are out of the frame.
    suspended: BTreeSet<AgentId>,
    /// What each agent's layers reported on the last frame.
    progress: Vec<Option<MoveStatus>>,
    /// The props that layers asked on the last frame to change, until the host takes them.
    prop_changes: Vec<(AgentId, Label, Prop)>,
    /// With the tick rate.
    restaged: Option<(Arc<Restaged>, f64)>,
    /// What a restaged scenario has that no longer fits, and is left out.
    pub(crate) left_out: Arc<Vec<Error>>,
}

/// What building a stack takes besides its layers.
#[derive(Clone)]
struct Materials {
    registry: Registry,
    seed: u64,
    names: Names,
}

impl Brain {
    /// Builds the brain from the setup's seed, plugins, kinds and teams.
    pub fn new(registry: &Registry, setup: &Setup) -> Result<Self, Error> {
        let mut brain = Self::blank(registry, setup)?;
        match (&setup.memory, &setup.restaged) {
            (Some(memory), _) => brain.remember(memory)?,
            (None, Some(restaged)) => brain.left_out = brain.restage(restaged).into(),
            (None, None) => {}
        }
        Ok(brain)
    }

    /// One that remembers nothing.
    fn blank(registry: &Registry, setup: &Setup) -> Result<Self, Error> {
        let restaged = setup.restaged.clone();
        restaged.as_deref().map_or(Ok(()), Restaged::check).map_err(|it| it.within("restaged"))?;
        let kinds: Arc<[Label]> = setup.kinds.keys().copied().collect();
        let builder = Builder { registry, seed: setup.seed, kinds: &kinds };
        for (name, kind) in &setup.kinds {
            let (fields, schema) = edit::body_fields(&kind.body);
            edit::validate(&fields, schema, &[])
                .map_err(|error| error.within("body").within(name).within("kinds"))?;
        }
        setup.level.check_kinds(&kinds)?;
        let mut coaches = BTreeMap::new();
        for (name, team) in &setup.teams {
            if let Some(spec) = &team.coach {
                let coach = builder.layer(Role::Coach, spec, 0);
                coaches.insert(
                    *name,
                    [coach.map_err(|error| error.within("coach").within(name).within("teams"))?],
                );
            }
        }
        let plugins =
            registry.plugins().iter().map(|&plugin| (plugin, setup.plugins.is_none())).collect();
        let mut brain = Self {
            groups: vec![Group::default(); kinds.len()],
            kinds,
            stacks: Arc::default(),
            materials: Arc::new(Materials {
                registry: registry.clone(),
                seed: setup.seed,
                names: Names::of(setup),
            }),
            prop_changes: Vec::new(),
            coaches,
            plugins,
            edits: Vec::new(),
            threads: Threads::default(),
            stopwatch: Stopwatch::default(),
            state_words: 0,
            suspended: BTreeSet::new(),
            progress: Vec::new(),
            restaged: restaged.map(|restaged| (restaged, setup.tick_rate)),
            left_out: Arc::default(),
        };
        brain.restack(Stacks::new(setup))?;
        for (index, name) in setup.plugins.iter().flatten().enumerate() {
            let plugin =
                brain.plugin_index(name).map_err(|error| error.within(index).within("plugins"))?;
            brain.plugins[plugin].1 = true;
        }
        Ok(brain)
    }

    /// Builds every kind's layers from `stacks`, or changes nothing.
    fn restack(&mut self, stacks: Stacks) -> Result<(), Error> {
        let Materials { registry, seed, names } = &*self.materials;
        let builder = Builder { registry, seed: *seed, kinds: &self.kinds };
        let outlines = self.kinds.iter().map(|&kind| Outline::new(&stacks, kind, Some(registry)));
        let mut outlines: Vec<(Outline, usize)> = outlines
            .zip(0_usize..)
            .map(|(it, index)| Ok((it?, index)))
            .collect::<Result<_, Error>>()?;
        check_agent_layers(
            outlines
                .iter()
                .map(|(outline, index)| outline.layers.len() * self.groups[*index].ids.len())
                .sum(),
        )?;
        // A fault in a shared stack is found where it is written, before any kind that shares it.
        outlines.sort_by_key(|(outline, _)| outline.layers.len());
        let mut groups = vec![Group::default(); self.groups.len()];
        for (outline, index) in outlines {
            groups[index] = self.groups[index].restacked(outline, builder)?;
        }
        for (group, &kind) in groups.iter().zip(&*self.kinds) {
            group.check_names(names, is_shared(&groups, kind))?;
        }
        (self.groups, self.stacks) = (groups, Arc::new(stacks));
        Ok(())
    }

    /// What its stacks allow but probably do not mean, such as an option that can never run.
    pub fn warnings(&self) -> Vec<Error> {
        self.groups.iter().flat_map(Group::warnings).chain(self.left_out.iter().cloned()).collect()
    }

    /// A frame as layers and rules are to see it.
    #[doc(hidden)]
    pub fn on_its_clock<'a>(&self, frame: &'a Frame) -> Cow<'a, Frame> {
        match &self.restaged {
            Some((restaged, tick_rate)) => Cow::Owned(restaged.on_its_clock(frame, *tick_rate)),
            None => Cow::Borrowed(frame),
        }
    }

    /// The props that layers asked on the last frame to change. The host sets them for the next.
    #[doc(hidden)]
    pub fn take_prop_changes(&mut self) -> Vec<(AgentId, Label, Prop)> {
        std::mem::take(&mut self.prop_changes)
    }

    /// Has a kind's layers build their tables for this body and level, which a tick would otherwise.
    #[doc(hidden)]
    pub fn prepare(&self, kind: Label, body: &Body, level: &Level) {
        let layers = self
            .kinds
            .binary_search(&kind)
            .into_iter()
            .flat_map(|index| &self.groups[index].layers);
        for layer in layers.filter(|layer| is_enabled(&self.plugins, layer)) {
            if let Runner::Behaviour { prepare, .. } = layer.definition.runner {
                // A layer that panics here does so again as it decides, where that is reported.
                let _ = guarded(|| {
                    prepare(&*layer.store, body, level.for_kind(kind));
                    true
                });
            }
        }
    }

    /// How many layers a kind has, nested ones included.
    pub(crate) fn layer_count(&self, kind: Label) -> usize {
        self.kinds.binary_search(&kind).map_or(0, |index| self.groups[index].layers.len())
    }

    /// Those of all its agents together.
    pub(crate) fn agent_layers(&self) -> usize {
        self.groups.iter().map(|group| group.ids.len() * group.layers.len()).sum()
    }

    /// Sets the threads that it may use.
    pub fn set_threads(&mut self, threads: Threads) {
        self.threads = threads;
    }

    /// Decides for every agent of the frame, whose agents must be sorted by id.
    ///
    /// A new id gets fresh states, and those of an id that has gone are dropped unless it was
    /// [suspended](BrainEdit::Suspend). An agent of a kind that the setup does not have holds still.
    pub fn think(&mut self, frame: &Frame, watch: &Watch) -> Decisions {
        let frame = &*self.on_its_clock(frame);
        let senses = Senses::new(frame);
        let mut output = LayerOutput::default();
        let start = self.stopwatch.start();
        let (orders, reports) = self.coach(&senses, watch, &mut output);
        self.stopwatch.stop(start, Label::default(), Label::new("coaches"));
        let split = self.threads.split(frame.agents.len());
        let longest = split.map_or(usize::MAX, |(_, rows)| rows);
        // With a chooser, how many notes an agent has is known only afterwards.
        let notes = |group: &Group| if group.has_chooser() { 0 } else { group.layers.len() };
        let notes: Vec<usize> = self.groups.iter().map(notes).collect();
        let plan = ChunkPlan::new(frame, &self.kinds, |kind| notes[kind], longest);
        let mut decisions = plan.start(frame, &orders);
        if split.is_some() {
            // Left until a layer asks, it would keep every other thread waiting.
            senses.prepare();
        }

        let mut by_kind = plan.split(&mut decisions, self.groups.len(), watch);
        let mut returned = Vec::new();
        for (group, chunks) in self.groups.iter_mut().zip(&by_kind) {
            group.follow(chunks, &self.suspended, &mut returned);
        }
        coordination::coordinate(
            &mut self.groups,
            &by_kind,
            &self.plugins,
            &senses,
            &mut self.stopwatch,
            &mut output,
        );
        for ((group, chunks), &kind) in self.groups.iter_mut().zip(&mut by_kind).zip(&*self.kinds) {
            let senses = senses.for_kind(kind);
            if group.has_chooser() {
                let (start, clock) = (self.stopwatch.start(), self.stopwatch.clock);
                let times = walk::run(
                    group,
                    chunks,
                    (&senses, &self.plugins, &self.threads),
                    clock,
                    &mut output,
                );
                self.stopwatch.stop_tree(
                    start,
                    kind,
                    group.layers.iter().map(|it| it.name).zip(times.iter().copied()),
                );
                continue;
            }
            let stack_size = group.layers.len();
            for (place, layer) in group.layers.iter_mut().enumerate() {
                let Runner::Behaviour { batch: run_batch, .. } = layer.definition.runner else {
                    continue;
                };
                let run = LayerRun::new(layer, is_enabled(&self.plugins, layer), &senses);
                let batch = Batch { run, place, stack_size, threads: &self.threads, chunks };
                let start = self.stopwatch.start();
                run_batch(&mut *layer.store, batch, &mut output);
                self.stopwatch.stop(start, kind, layer.name);
            }
        }

        let (details, walked) = chunk::gather(by_kind);
        decisions.details = details;
        decisions.insert_notes(walked);
        self.prop_changes = effects::prop_changes(&output.effects, frame);
        returned.into_iter().for_each(|id| self.forget(id));
        self.progress.clear();
        self.progress.extend(decisions.intents_mut().iter_mut().map(|intent| {
            intent.via = None;
            intent.progress.take()
        }));
        decisions.reports = reports;
        decisions.edits = std::mem::take(&mut self.edits);
        self.state_words = output.state_words;
        output.add_to(&mut decisions);
        decisions
    }

    /// Finishes an agent's move, after a host has moved it and turned it to face its velocity: applies
    /// its facing, and works out its move status. It was at `index` of `before`, the last frame.
    #[doc(hidden)]
    #[inline]
    pub fn finish_move(&self, agent: &mut Agent, before: &Frame, index: usize, intent: &Intent) {
        let was = &before.agents[index];
        let reported = intent.progress.or(self.progress.get(index).copied().flatten());
        agent.turn(was, intent.face, before.dt);
        let is_bound = reported.is_some() || intent.goal.is_some() || intent.target.is_some();
        agent.move_status = match is_bound {
            true => MoveStatus::after_move(reported, intent, (was, agent), before),
            false => None,
        };
    }

    /// Roughly the memory that a clone takes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + 8 * (self.state_words + self.progress.len()) + 256 * self.groups.len()
    }

    /// Each coach writes the starting intents of its team.
    fn coach(
        &mut self,
        senses: &Senses<'_>,
        watch: &Watch,
        output: &mut LayerOutput,
    ) -> (BTreeMap<AgentId, Intent>, Vec<Report>) {
        let (mut all_orders, mut reports) = (BTreeMap::new(), Vec::new());
        for (&team, [layer]) in &mut self.coaches {
            let Runner::Coach(direct) = layer.definition.runner else { continue };
            let members = senses.agents.iter().filter(|agent| agent.team == Some(team));
            let mut orders: Vec<_> = members
                .map(|member| Order { member, intent: own_intent(senses, member) })
                .collect();
            let rng = layer.rng.keyed(crate::Rng::new(senses.tick, &team).bits());
            let mut cx = CoachCx { team, senses, rng, trace: Trace::new(watch.is_on()) };
            let result = guarded(|| {
                if is_enabled(&self.plugins, layer) {
                    direct(&mut *layer.store, &mut orders, &mut cx);
                } else {
                    cx.trace.why = Note::DISABLED;
                }
                orders.iter().all(|order| order.intent.is_finite())
            });
            let result = cx.trace.verdict(result);
            if result.is_ok() {
                all_orders.extend(orders.iter().map(|order| (order.member.id, order.intent)));
            }
            reports.push(layer.report(Source::Coach(team), cx.trace, result, output));
        }
        (all_orders, reports)
    }
}

pub(crate) fn check_agent_layers(count: usize) -> Result<(), Error> {
    let (most, fits) = (crate::limits::AGENT_LAYERS, count <= crate::limits::AGENT_LAYERS);
    let refusal = || {
        Error::new(format!(
            "the agents would have {count} layers in all, which is past the limit of {most}"
        ))
    };
    fits.then_some(()).ok_or_else(refusal)
}

fn is_shared(groups: &[Group], kind: Label) -> bool {
    groups.iter().any(|group| group.outline.shares(kind))
}

impl LayerOutput {
    pub(crate) fn add_to(mut self, decisions: &mut Decisions) {
        decisions.events.append(&mut self.events);
        decisions.failures.append(&mut self.failures);
        for (layer, effect) in self.effects {
            let Effect::Emit(stimulus) = effect else { continue };
            if let Err(error) = stimulus.check(decisions.emitted.len()) {
                let source = Source::Agent(stimulus.source.unwrap_or_default());
                let cause = FailureCause::Refused(error.message().to_owned());
                decisions.failures.push(Failure { source, layer, cause });
                break;
            }
            decisions.emitted.push(stimulus);
        }
        decisions.state_hash = decisions.state_hash.wrapping_add(self.state_hash);
    }
}

pub(crate) fn is_enabled(plugins: &[(Label, bool)], layer: &Layer) -> bool {
    plugins.contains(&(layer.definition.plugin, true))
}
