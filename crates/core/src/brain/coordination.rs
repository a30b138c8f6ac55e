//! Lets a [`Coordinated`] behaviour see all of its agents at once, whatever their kinds.

use super::batch::{LayerOutput, guarded};
use super::chunk::Chunk;
use super::column::{Column, Store};
use super::group::{Group, StackSet};
use super::is_enabled;
use crate::{Coordinated, Failure, Label, Member, Rng, Senses, Source};

/// One layer of one kind, and the agents whose rows it holds.
pub(crate) struct Part<'a, 'b> {
    store: &'a mut dyn Store,
    chunks: &'a [Chunk<'b>],
    /// The stack that the layer is nested in, and the stacks that each row is running.
    within: Option<(usize, &'a [StackSet])>,
}

/// [`run`] for one behaviour.
pub(crate) type Coordinate = fn(Vec<Part<'_, '_>>, &Senses<'_>, Rng);

pub(crate) fn run<B: Coordinated>(parts: Vec<Part<'_, '_>>, senses: &Senses<'_>, mut rng: Rng) {
    let mut members = Vec::with_capacity(senses.agents.len());
    let kinds = parts.chunk_by(|a, b| std::ptr::eq(a.chunks, b.chunks)).count();
    let has_repeats = kinds < parts.len();
    for Part { store, chunks, within } in parts {
        let (params, states) = Column::<B, B::State>::of(store).parts();
        let mut states = states.iter_mut().enumerate();
        let is_idle = |row: usize| within.is_some_and(|(stack, sets)| !sets[row].contains(stack));
        for chunk in chunks {
            let rows = chunk.agents.iter().zip(&mut states);
            let rows = rows
                .filter(|(agent, (row, _))| !agent.suspended && (B::EVERY_USE || !is_idle(*row)));
            members.extend(rows.map(|(agent, (_, state))| Member {
                agent,
                params: params.of(agent.id),
                state,
            }));
        }
    }
    if has_repeats {
        members.sort_by_key(|member| (member.agent.kind, member.agent.id));
        members.dedup_by(|a, b| !B::EVERY_USE && a.agent.id == b.agent.id);
    }
    B::coordinate(&mut members, senses, &mut rng);
}

/// Runs each coordinated behaviour once. `by_kind` is in step with `groups`.
pub(super) fn coordinate(
    groups: &mut [Group],
    by_kind: &[Vec<Chunk<'_>>],
    plugins: &[(Label, bool)],
    senses: &Senses<'_>,
    output: &mut LayerOutput,
) {
    let mut jobs: Vec<(Label, Coordinate, Rng, Source, Vec<Part<'_, '_>>)> = Vec::new();
    for (group, chunks) in groups.iter_mut().zip(by_kind) {
        let Some(&first) = group.ids.first() else { continue };
        for (layer, outline) in group.layers.iter_mut().zip(&group.outline.layers) {
            let Some(coordinate) = layer.definition.coordinate else { continue };
            if !is_enabled(plugins, layer) {
                continue;
            }
            let (name, within) = (layer.definition.name, outline.within);
            let within = within.map(|stack| (stack, &group.running.states[..]));
            let part = Part { store: &mut *layer.store, chunks, within };
            match jobs.iter_mut().find(|job| job.0 == name) {
                Some(job) => job.4.push(part),
                None => {
                    let rng = layer.rng.keyed(Rng::new(senses.tick, "coordinate").bits());
                    jobs.push((name, coordinate, rng, Source::Agent(first), vec![part]));
                }
            }
        }
    }
    for (layer, coordinate, rng, source, parts) in jobs {
        let result = guarded(|| {
            coordinate(parts, senses, rng);
            true
        });
        output.failures.extend(result.err().map(|cause| Failure { source, layer, cause }));
    }
}
