//! What the failing run says of where to look.

use crate::reasons::Reasons;
use std::collections::{BTreeMap, BTreeSet};
use tickscope_core::{Label, Source, Tick};

#[derive(Default)]
pub(super) struct Clues {
    pub(super) reasons: Reasons,
    /// The kinds of the agents that the faults concern, and the layers that they blame.
    pub(super) kinds: BTreeSet<Label>,
    pub(super) layers: BTreeSet<Label>,
    /// By kind, layer, and the name of the limit.
    checks: BTreeMap<(Label, Label, Label), NearMiss>,
}

/// The nearest that a traced check came to the other answer.
#[derive(Clone, Copy)]
pub(super) struct NearMiss {
    /// Between its two numbers, as a share of the larger.
    pub(super) gap: f32,
    pub(super) measured: f32,
    limit: f32,
}

impl Clues {
    pub(super) fn push(&mut self, tick: &Tick) {
        self.reasons.push(tick);
        for agent in tick.decisions.details.keys().filter_map(|&id| tick.frame.agent(id)) {
            for (note, detail) in tick.layers(Source::Agent(agent.id)) {
                let checks = detail.into_iter().flat_map(|detail| &detail.checks);
                for (measured, _, name, limit) in checks.filter_map(|check| check.numbers) {
                    let gap = (measured - limit).abs() / measured.abs().max(limit.abs());
                    let miss = NearMiss { gap, measured, limit };
                    let known = self.checks.entry((agent.kind, note.layer, name)).or_insert(miss);
                    if gap < known.gap || known.gap.is_nan() {
                        *known = miss;
                    }
                }
            }
        }
    }

    /// Of the checks of this layer whose limit has this name or this value.
    pub(super) fn near_miss(
        &self,
        kind: Label,
        layer: Label,
        field: &str,
        value: f64,
    ) -> Option<NearMiss> {
        let own = self.checks.iter().filter(|((its_kind, its_layer, name), miss)| {
            (*its_kind, *its_layer) == (kind, layer)
                && (*name == field || miss.limit == value as f32)
        });
        own.map(|(_, miss)| *miss)
            .filter(|it| it.gap.is_finite())
            .min_by(|a, b| a.gap.total_cmp(&b.gap))
    }
}
