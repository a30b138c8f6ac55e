//! Dropping commands, layers, and the small parts of a scenario.

use super::{Likeness, Shrinker};
use crate::layers::{kinds_in_use, set_stack, written_at};
use crate::{Cause, Fault};
use std::collections::BTreeSet;
use std::sync::Arc;
use tickscope_core::outline::{Outline, Stacks};
use tickscope_core::{Command, Facts, Label, Name, Props, Region, Setup, edit};

/// Something that a scenario can do without.
enum Part {
    Rule(usize),
    Team(Label),
    Region(Name),
    Kind(Label),
    KindProps(Label),
    /// Of an entry of `agents`.
    Props(usize),
    Override(usize, String),
}

/// The scenario with only what a bug report needs of its looks, its expectations and its recording.
pub(super) fn bare(setup: &Setup, fault: &Fault) -> Setup {
    let mut setup = setup.clone();
    setup.expect.retain(|it| matches!(&fault.cause, Cause::Expectation(own) if own == it));
    setup.expect.dedup();
    setup.kinds.values_mut().for_each(|kind| kind.sprite = None);
    if let Some(restaged) = setup.restaged.as_mut().map(Arc::make_mut) {
        (restaged.drift, restaged.kinds_file) = (Vec::new(), None);
        let only_drawn =
            restaged.agents.iter_mut().filter(|(name, _)| !restaged.follow.contains(*name));
        only_drawn.for_each(|(_, agent)| agent.trail.clear());
    }
    setup
}

/// A replay cannot be longer than the commands that are left.
pub(super) fn fit_replay(setup: &mut Setup) {
    if let Some(restaged) = setup.restaged.as_mut().filter(|it| it.replayed > setup.commands.len())
    {
        Arc::make_mut(restaged).replayed = setup.commands.len();
    }
}

impl Shrinker<'_> {
    pub(super) fn drop_commands(&mut self) {
        let commands = self.best.commands.iter().enumerate().rev();
        let spare = Vec::from_iter(
            commands.filter(|it| !matches!(it.1.command, Command::Spawn(_))).map(|it| it.0),
        );
        let likeness =
            if self.witness.fault.is_unmet() { Likeness::Close } else { Likeness::Loose };
        self.reduce(&spare, likeness, |setup, dropped| {
            let (mut setup, dropped, mut index) =
                (setup.clone(), BTreeSet::from_iter(dropped.iter().copied()), 0..);
            setup.commands.retain(|_| index.next().is_some_and(|index| !dropped.contains(&index)));
            fit_replay(&mut setup);
            Some(setup)
        });
    }

    pub(super) fn drop_parts(&mut self) {
        let (setup, used) = (&self.best, kinds_in_use(&self.best));
        let mut parts = Vec::from_iter(
            setup.kinds.keys().filter(|it| !used.contains(*it)).map(|&it| Part::Kind(it)),
        );
        parts.extend(setup.level.regions().map(|(name, _)| Part::Region(name.into())));
        parts.extend(
            (0..setup.rules.len())
                .map(Part::Rule)
                .chain(setup.teams.keys().map(|&it| Part::Team(it))),
        );
        parts.extend(
            setup.kinds.iter().filter(|it| !it.1.props.is_empty()).map(|it| Part::KindProps(*it.0)),
        );
        for (index, spec) in setup.agents.iter().enumerate() {
            parts.extend((!spec.props.is_empty()).then_some(Part::Props(index)));
            parts.extend(spec.overrides.keys().map(|layer| Part::Override(index, layer.clone())));
        }
        self.reduce(&parts, Likeness::Close, without_parts);
    }

    /// Options, states and steps too.
    pub(super) fn drop_layers(&mut self) {
        let (stacks, mut places) = (Stacks::new(&self.best), Vec::new());
        for &kind in self.best.kinds.keys() {
            let outline =
                Outline::new(&stacks, kind, Some(self.runner.registry)).unwrap_or_default();
            for layer in outline.layers.iter().filter(|layer| written_at(layer).0 == kind) {
                let place = written_at(layer).1.to_vec();
                let entries =
                    outline.stacks[layer.stacks.clone()].iter().filter_map(|stack| stack.entry);
                let entries = entries.map(|(list, index)| {
                    [&place[..], &["1".into(), list.into(), index.to_string()]].concat()
                });
                places.extend(entries.chain([place.clone()]).map(|place| (kind, place)));
            }
        }
        places.sort_by_cached_key(|(kind, place)| {
            (*kind, Vec::from_iter(place.iter().map(|it| it.parse::<usize>().ok())))
        });
        self.reduce(
            &Vec::from_iter(places.iter().enumerate()),
            Likeness::Exact,
            |setup, dropped| {
                let (mut setup, mut dropped) = (setup.clone(), dropped.to_vec());
                // From the last, so that the places of the others stay as they are.
                dropped.sort_by_key(|it| std::cmp::Reverse(it.0));
                for (_, (kind, place)) in dropped {
                    let (mut stack, (index, list)) =
                        (Stacks::new(&setup).of(*kind).ok()?.clone(), place.split_last()?);
                    edit::field(&mut stack, list).ok()?.as_array_mut()?.remove(index.parse().ok()?);
                    set_stack(&mut setup, *kind, &stack);
                }
                Some(setup)
            },
        );
    }
}

fn without_parts(setup: &Setup, dropped: &[&Part]) -> Option<Setup> {
    let (mut setup, mut rules, mut regions) = (setup.clone(), BTreeSet::new(), Vec::new());
    for part in dropped {
        match part {
            Part::Rule(index) => _ = rules.insert(*index),
            Part::Team(team) => _ = setup.teams.remove(team),
            Part::Region(name) => regions.push((name.clone(), None::<Region>)),
            Part::Kind(kind) => _ = setup.kinds.remove(kind),
            Part::KindProps(kind) => {
                _ = setup.kinds.get_mut(kind).map(|it| it.props = Props::default())
            }
            Part::Props(index) => setup.agents[*index].props = Props::default(),
            Part::Override(index, layer) => _ = setup.agents[*index].overrides.remove(layer),
        }
    }
    // With no recording behind them, the facts are only what the rules announced.
    if let Some(pins) = setup.restaged.as_mut().filter(|it| it.ticks == 0 && !rules.is_empty()) {
        Arc::make_mut(pins).facts = Facts::default();
    }
    rules.into_iter().rev().for_each(|index| _ = setup.rules.remove(index));
    if !regions.is_empty() {
        setup.level = setup.level.with_regions(regions).ok()?.into();
    }
    Some(setup)
}
