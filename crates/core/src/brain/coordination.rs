//! Lets a [`Coordinated`] behaviour see all of its agents at once, whatever their kinds.

use super::batch::{LayerOutput, guarded};
use super::chunk::Chunk;
use super::column::{Column, Store};
use super::{Group, is_enabled};
use crate::{Coordinated, Failure, Label, Member, Rng, Senses, Source};

/// One layer of one kind, and the agents whose rows it holds.
pub(crate) struct Part<'a, 'b> {
    store: &'a mut dyn Store,
    chunks: &'a [Chunk<'b>],
}

/// [`run`] for one behaviour.
pub(crate) type Coordinate = fn(Vec<Part<'_, '_>>, &Senses<'_>, Rng);

pub(crate) fn run<B: Coordinated>(parts: Vec<Part<'_, '_>>, senses: &Senses<'_>, mut rng: Rng) {
    let mut members = Vec::with_capacity(senses.agents.len());
    for Part { store, chunks } in parts {
        let Column { shared, overrides, states, .. } = Column::<B, B::State>::of(store);
        let mut states = states.iter_mut();
        for chunk in chunks {
            let rows = chunk.agents.iter().zip(&mut states).filter(|(agent, _)| !agent.suspended);
            members.extend(rows.map(|(agent, state)| {
                let own = if overrides.is_empty() { None } else { overrides.get(&agent.id) };
                Member { agent, params: own.map_or(&**shared, |own| &own.params), state }
            }));
        }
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
        for layer in &mut group.layers {
            let Some(coordinate) = layer.definition.coordinate else { continue };
            // A second use in one stack has another name. Leaving it out keeps each agent to one row.
            if layer.name != layer.definition.name || !is_enabled(plugins, layer) {
                continue;
            }
            let part = Part { store: &mut *layer.store, chunks };
            match jobs.iter_mut().find(|job| job.0 == layer.name) {
                Some(job) => job.4.push(part),
                None => {
                    let rng = layer.rng.keyed(Rng::new(senses.tick, "coordinate").bits());
                    jobs.push((layer.name, coordinate, rng, Source::Agent(first), vec![part]));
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
