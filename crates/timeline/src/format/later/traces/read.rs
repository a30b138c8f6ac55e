//! Reading a block's traces.

use super::numbers::{NumberReader, Pool};
use super::stream::Stream;
use super::{Form, List, MOST_BYTES, Past, TracesFile};
use crate::format::v1::{IntentNumbers, LabelReader, MEANINGS, RELATIONS, variant};
use crate::format::{Damage, each, shapes};
use std::collections::BTreeMap;
use tickscope_core::{AgentId, Check, Choice, Detail, Gizmo, LayerDetail, Pen, StateJson, Tick};

struct Reader<'a> {
    labels: LabelReader,
    forms: &'a [Form],
    layout: Stream<'a>,
    edits: Stream<'a>,
    numbers: NumberReader<'a>,
    /// How many more bytes it may unpack.
    room: usize,
    floats: Vec<f32>,
}

/// Fills in ticks that have their poses and final intents.
pub(in crate::format) fn read(file: &TracesFile, ticks: &mut [Tick]) -> Result<(), Damage> {
    let [layout, edits, codes, bytes] =
        [&file.layout, &file.edits, &file.codes, &file.numbers].map(|it| Stream(&it.0));
    let (labels, numbers) =
        (LabelReader::new(&file.labels), NumberReader { codes, bytes, pool: Pool::default() });
    let mut reader = Reader {
        labels,
        forms: &file.forms,
        layout,
        edits,
        numbers,
        room: MOST_BYTES,
        floats: Vec::new(),
    };
    let mut pasts = BTreeMap::<AgentId, Vec<Past>>::new();
    for tick in ticks {
        let mut id = 0_u64;
        let watched = each(0..reader.layout.size()?, |_| -> Result<_, Damage> {
            id = id.wrapping_add(reader.layout.number()?);
            Ok(AgentId(id))
        })?;
        reader.numbers.pool.start_tick(tick, &watched);
        for id in watched {
            let (pasts, count) = (pasts.entry(id).or_default(), reader.layout.size()?);
            reader.numbers.pool.start_agent();
            let mut layer = |index: usize| {
                pasts.resize_with(pasts.len().max(index + 1), Past::default);
                reader.layer(&mut pasts[index])
            };
            let start = layer(0)?.intent;
            tick.decisions.details.insert(id, Detail { start, layers: each(1..=count, layer)? });
        }
    }
    Ok(())
}

impl Reader<'_> {
    fn layer(&mut self, past: &mut Past) -> Result<LayerDetail, Damage> {
        let Self { labels, forms, layout, edits, numbers, room, floats } = self;
        let mut spend = |bytes: usize| {
            room.checked_sub(bytes).map(|left| *room = left).ok_or("a block's traces are too large")
        };
        (past.used, past.form) = (0, layout.size()?.checked_sub(1).unwrap_or(past.form));
        let (form, mut detail) =
            (forms.get(past.form).ok_or("a trace has no form")?, LayerDetail::default());
        spend(form.bytes())?;
        numbers.list(past.list(List::Intent), IntentNumbers::default().len(), floats)?;
        detail.intent = form.intent.read(std::array::from_fn(|index| floats[index]), labels)?;
        detail.checks = each(&form.checks, |&(subject, holds, compared)| -> Result<_, Damage> {
            let mut check = Check { subject: labels.get(subject)?, numbers: None, holds };
            if let Some((relation, name)) = compared {
                numbers.list(past.list(List::Check(subject)), 2, floats)?;
                check.numbers =
                    Some((floats[0], variant(&RELATIONS, relation)?, labels.get(name)?, floats[1]));
            }
            Ok(check)
        })?;
        detail.values = each(&form.values, |&name| -> Result<_, Damage> {
            numbers.list(past.list(List::Value(name)), 1, floats)?;
            Ok((labels.get(name)?, floats[0]))
        })?;
        detail.choices =
            each(form.choices.iter().enumerate(), |(index, &chosen)| -> Result<_, Damage> {
                numbers.list(past.list(List::Scores), 1, floats)?;
                let text = past.words(index).read(edits, numbers)?;
                spend(text.len())?;
                Ok(Choice { text, score: floats[0], chosen })
            })?;
        detail.gizmos = each(
            (form.choices.len()..).zip(&form.gizmos),
            |(index, &(group, meaning, shape))| -> Result<_, Damage> {
                let slots = past.list(List::Gizmo(group, shape));
                let count = layout.size()?.checked_sub(1).unwrap_or(slots.len());
                spend(count.saturating_mul(4))?;
                numbers.list(slots, count, floats)?;
                let words = if shapes::has_words(shape) {
                    past.words(index).read(edits, numbers)?
                } else {
                    String::new()
                };
                spend(words.len())?;
                let pen = Pen { group: labels.get(group)?, meaning: variant(&MEANINGS, meaning)? };
                Ok(Gizmo { pen, shape: shapes::read(shape, floats, words)? })
            },
        )?;
        detail.text = form.has_reason.then(|| past.reason.read(edits, numbers)).transpose()?;
        detail.state = StateJson(past.state.read(edits, numbers)?);
        spend(detail.text.as_ref().map_or(0, String::len) + detail.state.0.len())?;
        Ok(detail)
    }
}
