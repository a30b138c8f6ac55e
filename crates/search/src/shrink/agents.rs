//! Dropping agents. Ids key randomness, so the rest keep theirs until a plain file is seen to fail too.

use super::{Likeness, Shrinker};
use crate::SearchError;
use crate::layers::all_specs;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::sync::Arc;
use tickscope_core::edit::{AgentField, Path};
use tickscope_core::{
    Agent, AgentId, AgentSpec, Command, Name, Restaged, RestagedAgent, Scheduled, Setup,
};

/// How many other seeds are tried for a fault that goes with the old ids.
const OTHER_SEEDS: u64 = 30;

impl Shrinker<'_> {
    /// Gives each agent an entry, a name and an id of its own.
    pub(super) fn name_everyone(&mut self) -> Result<(), SearchError> {
        if self.best.restaged.is_some() {
            return Ok(());
        }
        let (mut bare, mut born) = (self.best.clone(), BTreeMap::<AgentId, Agent>::new());
        bare.commands.clear();
        let start = tickscope_core::World::new(self.runner.registry, bare)?.frame().clone();
        born.extend(start.agents.iter().map(|agent| (agent.id, agent.clone())));
        let last_spawn = self
            .best
            .commands
            .iter()
            .filter(|due| matches!(due.command, Command::Spawn(_)))
            .map(|due| due.tick)
            .max();
        if let Some(last) = last_spawn {
            let mut trial = self.runner.start(self.best.clone())?;
            self.meter.one(|cost| {
                trial.run_to((last + 1).min(self.best.ticks), cost, |_, tick| {
                    tick.frame
                        .agents
                        .iter()
                        .for_each(|it| _ = born.entry(it.id).or_insert_with(|| it.clone()));
                    ControlFlow::Continue(())
                })
            })?;
        }

        let (mut named, mut pins) =
            (self.best.clone(), Restaged { facts: start.facts, ..Restaged::default() });
        let mut born = born.into_values();
        let mut each_alone = |spec: &AgentSpec| {
            let alone = |agent: Agent| {
                let mut own = spec.clone().named(agent.name.clone()).group(1, 0.0);
                own.at = if spec.scatter > 0.0 { agent.at() } else { spec.at };
                pins.agents.insert(
                    agent.name,
                    RestagedAgent { id: agent.id, kind: agent.kind, ..Default::default() },
                );
                own
            };
            Vec::from_iter(born.by_ref().take(spec.count).map(alone))
        };
        named.agents = self.best.agents.iter().flat_map(&mut each_alone).collect();
        named.commands.sort_by_key(|due| due.tick);
        let commands =
            std::mem::take(&mut named.commands).into_iter().flat_map(|due| match &due.command {
                Command::Spawn(spec) => {
                    let spawn =
                        |own| Scheduled { tick: due.tick, command: Command::Spawn(Box::new(own)) };
                    each_alone(spec).into_iter().map(spawn).collect()
                }
                _ => vec![due],
            });
        named.commands = commands.collect();
        named.restaged = Some(Arc::new(pins));
        self.take_first(&[named], Likeness::Loose, |it| Some(it.clone()));
        Ok(())
    }

    pub(super) fn drop_agents(&mut self) {
        let (fault, targets) = (&self.witness.fault, &self.witness.targets);
        let is_needed = |name: &Name| fault.concerns(name) || targets.contains(name);
        let spare = all_specs(&self.best)
            .enumerate()
            .filter(|(_, it)| !it.name.as_ref().is_some_and(is_needed));
        let mut spare = Vec::from_iter(
            spare.map(|(index, it)| (index, it.at.distance(fault.at.unwrap_or_default()))),
        );
        spare.sort_by(|a, b| b.1.total_cmp(&a.1));
        self.reduce(&spare, Likeness::Loose, |setup, dropped| {
            let setup = without_agents(setup, &dropped.iter().map(|it| it.0).collect());
            Some(setup).filter(|it| all_specs(it).next().is_some())
        });
    }

    /// Takes away the old ids, and all else that was restaged. Says whether the fault let it.
    pub(super) fn make_plain(&mut self) -> bool {
        let mut plain = self.best.clone();
        let Some(restaged) = plain.restaged.take() else { return false };
        let old_ids = all_specs(&plain).map(|spec| restaged.agent_of(spec).map(|it| it.id));
        let new_ids: BTreeMap<_, _> =
            old_ids.zip(0..).filter_map(|(old, new)| Some((old?, AgentId(new)))).collect();
        for due in &mut plain.commands {
            if let Command::Place { agent, .. } | Command::Launch { agent, .. } = &mut due.command {
                *agent = new_ids.get(agent).copied().unwrap_or(*agent);
            }
        }
        let seeds = Vec::from_iter((0..=OTHER_SEEDS).map(|more| plain.seed.wrapping_add(more)));
        let likeness =
            if self.witness.fault.is_unmet() { Likeness::Close } else { Likeness::Loose };
        self.take_first(&seeds, likeness, |&seed| Some(plain.clone().with_seed(seed))).is_some()
    }
}

/// `dropped` counts through the entries and then the spawns. Whatever names one of them goes too.
fn without_agents(setup: &Setup, dropped: &BTreeSet<usize>) -> Setup {
    let gone = all_specs(setup).enumerate().filter(|(index, _)| dropped.contains(index));
    let mut names: BTreeSet<Name> = gone.filter_map(|(_, spec)| spec.name.clone()).collect();
    let kept = all_specs(setup).enumerate().filter(|(index, _)| !dropped.contains(index));
    kept.filter_map(|(_, spec)| spec.name.as_ref()).for_each(|name| _ = names.remove(name));

    let (mut setup, mut ids, mut index) = (setup.clone(), BTreeSet::new(), 0..);
    if let Some(restaged) = setup.restaged.as_mut().map(Arc::make_mut) {
        ids.extend(names.iter().filter_map(|name| Some(restaged.agents.remove(name)?.id)));
        restaged.follow.retain(|name| !names.contains(name));
    }
    let mut keeps = |spec: &mut AgentSpec| {
        spec.target.take_if(|name| names.contains(name));
        index.next().is_some_and(|index| !dropped.contains(&index))
    };
    setup.agents.retain_mut(&mut keeps);
    setup.commands.retain_mut(|due| match &mut due.command {
        Command::Spawn(spec) => keeps(spec),
        Command::Set { path: Path::Agent(name, field), value } => {
            let aims_at_one =
                *field == AgentField::Target && value.as_str().is_some_and(|it| names.contains(it));
            !names.contains(name) && !aims_at_one
        }
        Command::Remove(name) => !names.contains(name),
        Command::Place { agent, .. } | Command::Launch { agent, .. } => !ids.contains(agent),
        Command::Emit { source, .. } => {
            source.take_if(|name| names.contains(name));
            true
        }
        _ => true,
    });
    super::parts::fit_replay(&mut setup);
    setup
}
