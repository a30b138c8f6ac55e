//! Turns a frame into intents: the coaches first, then each kind's stack.

pub(crate) mod batch;
mod chunk;
pub(crate) mod column;
pub(crate) mod coordination;
mod edits;
pub(crate) mod layer;
mod options;

pub use edits::{BrainEdit, Owner};
pub use options::{Threads, Watch};

use crate::{
    Agent, AgentId, CoachCx, Decisions, Error, Failure, FailureCause, Frame, Intent, Label,
    MoveStatus, Note, Order, Registry, Report, Role, Senses, Setup, Source, Trace, edit,
};
use batch::{Batch, LayerOutput, guarded};
use chunk::{Chunk, ChunkPlan, own_intent};
use column::Runner;
use layer::{Builder, Layer};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// The coaches and stacks of a setup, with everything that they remember.
#[derive(Clone)]
pub struct Brain {
    /// Sorted, and in step with `groups`.
    kinds: Arc<[Label]>,
    groups: Vec<Group>,
    coaches: BTreeMap<Label, [Layer; 1]>,
    plugins: Vec<(Label, bool)>,
    edits: Vec<BrainEdit>,
    pub(crate) threads: Threads,
    state_words: usize,
    /// The agents that are remembered while they are out of the frame.
    suspended: BTreeSet<AgentId>,
    /// What each agent's layers reported on the last frame.
    progress: Vec<Option<MoveStatus>>,
}

/// The agents of one kind. Row N of every layer belongs to the Nth id.
#[derive(Clone)]
struct Group {
    ids: Vec<AgentId>,
    layers: Vec<Layer>,
}

impl Brain {
    /// Builds the brain from the setup's seed, plugins, kinds and teams.
    pub fn new(registry: &Registry, setup: &Setup) -> Result<Self, Error> {
        let kinds: Arc<[Label]> = setup.kinds.keys().copied().collect();
        let builder = Builder { registry, seed: setup.seed, kinds: &kinds };
        let mut groups = Vec::new();
        for (name, kind) in &setup.kinds {
            let (fields, schema) = edit::body_fields(&kind.body);
            edit::validate(&fields, schema, &[])
                .map_err(|error| error.within("body").within(name).within("kinds"))?;
            let layers = builder.stack(Role::Behaviour, &kind.stack);
            let layers =
                layers.map_err(|error| error.within("stack").within(name).within("kinds"))?;
            groups.push(Group { ids: Vec::new(), layers });
        }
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
            kinds,
            groups,
            coaches,
            plugins,
            edits: Vec::new(),
            threads: Threads::default(),
            state_words: 0,
            suspended: BTreeSet::new(),
            progress: Vec::new(),
        };
        for (index, name) in setup.plugins.iter().flatten().enumerate() {
            let plugin =
                brain.plugin_index(name).map_err(|error| error.within(index).within("plugins"))?;
            brain.plugins[plugin].1 = true;
        }
        Ok(brain)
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
        let senses = Senses::new(frame);
        let mut output = LayerOutput::default();
        let (orders, reports) = self.coach(&senses, watch, &mut output);
        let split = self.threads.split(frame.agents.len());
        let longest = split.map_or(usize::MAX, |(_, rows)| rows);
        let plan =
            ChunkPlan::new(frame, &self.kinds, |kind| self.groups[kind].layers.len(), longest);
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
        coordination::coordinate(&mut self.groups, &by_kind, &self.plugins, &senses, &mut output);
        for (group, chunks) in self.groups.iter_mut().zip(&mut by_kind) {
            let stack_size = group.layers.len();
            for (place, layer) in group.layers.iter_mut().enumerate() {
                let Runner::Behaviour(run) = layer.definition.runner else { continue };
                let batch = Batch {
                    senses: &senses,
                    layer: layer.name,
                    place,
                    stack_size,
                    enabled: is_enabled(&self.plugins, layer),
                    rng: layer.rng.keyed(frame.tick),
                    threads: &self.threads,
                    chunks,
                };
                run(&mut *layer.store, batch, &mut output);
            }
        }

        let details = watch
            .is_on()
            .then(|| by_kind.into_iter().flatten().flat_map(|it| it.details).collect());
        decisions.details = details.unwrap_or_default();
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

impl Group {
    /// Makes the rows match the agents that are in the frame now, and adds the suspended ones that
    /// are back to `returned`.
    fn follow(
        &mut self,
        chunks: &[Chunk<'_>],
        suspended: &BTreeSet<AgentId>,
        returned: &mut Vec<AgentId>,
    ) {
        let mut rest = &self.ids[..];
        let is_same = chunks.iter().all(|Chunk { agents, .. }| {
            let ids = rest.split_off(..agents.len());
            ids.is_some_and(|ids| ids.iter().zip(*agents).all(|(id, agent)| *id == agent.id))
        });
        if is_same && rest.is_empty() {
            return;
        }
        let present = chunks.iter().flat_map(|chunk| chunk.agents).map(|agent| agent.id);
        let old_ids = std::mem::replace(&mut self.ids, present.collect());
        let is_back = |id: &&AgentId| suspended.contains(id) && old_ids.binary_search(id).is_err();
        returned.extend(self.ids.iter().filter(is_back));
        for layer in &mut self.layers {
            layer.store.rearrange(&old_ids, &self.ids, suspended);
        }
    }
}

impl LayerOutput {
    pub(crate) fn add_to(mut self, decisions: &mut Decisions) {
        decisions.events.append(&mut self.events);
        decisions.failures.append(&mut self.failures);
        for (layer, stimulus) in self.emitted {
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
