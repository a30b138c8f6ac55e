//! Lets a [`Coordinated`] behaviour see all of its agents at once, whatever their kinds.

use super::batch::{LayerOutput, guarded};
use super::chunk::Chunk;
use super::column::{Column, Store};
use super::group::{Group, StackSet};
use super::{Stopwatch, is_enabled};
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

pub(crate) fn run<B: Coordinated>(mut parts: Vec<Part<'_, '_>>, senses: &Senses<'_>, mut rng: Rng) {
    let mut members = Vec::with_capacity(senses.agents.len());
    for uses in parts.chunk_by_mut(|a, b| std::ptr::eq(a.chunks, b.chunks)) {
        let agents = uses[0].chunks.iter().flat_map(|chunk| chunk.agents).enumerate();
        let uses = uses.iter_mut().map(|Part { store, within, .. }| {
            let (params, states) = Column::<B, B::State>::of(&mut **store).parts();
            (params, states.iter_mut(), *within)
        });
        let mut uses: Vec<_> = uses.collect();
        agents.for_each(|(row, agent)| {
            let mut is_wanted = !agent.suspended;
            for (params, states, within) in &mut uses {
                let is_running = within.is_none_or(|(stack, sets)| sets[row].contains(stack));
                if let Some(state) =
                    states.next().filter(|_| is_wanted && (B::EVERY_USE || is_running))
                {
                    members.push(Member { agent, params: params.of(agent.id), state });
                    is_wanted = B::EVERY_USE;
                }
            }
        });
    }
    B::coordinate(&mut members, senses, &mut rng);
}

/// Runs each coordinated behaviour once. `by_kind` is in step with `groups`.
pub(super) fn coordinate(
    groups: &mut [Group],
    by_kind: &[Vec<Chunk<'_>>],
    plugins: &[(Label, bool)],
    senses: &Senses<'_>,
    stopwatch: &mut Stopwatch,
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
        let start = stopwatch.start();
        let result = guarded(|| {
            coordinate(parts, senses, rng);
            true
        });
        stopwatch.stop(start, Label::default(), layer);
        output.failures.extend(result.err().map(|cause| Failure { source, layer, cause }));
    }
}
