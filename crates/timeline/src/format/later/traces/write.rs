//! Writing a block's traces.

use super::numbers::NumberWriter;
use super::stream::put;
use super::{Form, List, MOST_BYTES, Past, TracesFile};
use crate::format::bytes::Bytes;
use crate::format::v1::{LabelWriter, MEANINGS, OutlineFile, RELATIONS, code, intent_numbers};
use crate::format::{Unwritable, Written, shapes};
use std::collections::{BTreeMap, HashMap};
use tickscope_core::{AgentId, Intent, LayerDetail, Tick};

#[derive(Default)]
pub(crate) struct TraceWriter {
    pasts: BTreeMap<AgentId, Vec<Past>>,
    /// For each tick, the intents within its traces, whose later fields go in columns.
    pub(in crate::format) intents: Vec<Vec<Intent>>,
    writer: Writer,
}

#[derive(Default)]
struct Writer {
    labels: LabelWriter,
    forms: Vec<Form>,
    form_numbers: HashMap<Form, usize>,
    layout: Vec<u8>,
    edits: Vec<u8>,
    numbers: NumberWriter,
    /// What a reader will unpack.
    bytes: usize,
    /// Room for the present layer's.
    form: Form,
    floats: Vec<f32>,
}

impl TraceWriter {
    /// Takes the traces of a block's next tick.
    pub(crate) fn push(&mut self, tick: &Tick) -> Written<()> {
        let (writer, mut start) = (&mut self.writer, LayerDetail::default());
        let watched = Vec::from_iter(tick.decisions.details.keys().copied());
        put(&mut writer.layout, watched.len() as u64);
        watched.iter().fold(0, |last, id| {
            put(&mut writer.layout, id.0 - last);
            id.0
        });
        if !watched.is_empty() {
            writer.numbers.start_tick(tick, &watched);
        }
        let mut intents = Vec::with_capacity(self.intents.last().map_or(0, Vec::len));
        for (&id, detail) in &tick.decisions.details {
            let pasts = self.pasts.entry(id).or_default();
            pasts.resize_with(pasts.len().max(detail.layers.len() + 1), Past::default);
            put(&mut writer.layout, detail.layers.len() as u64);
            writer.numbers.pool.start_agent();
            start.intent = detail.start;
            for (layer, past) in [&start].into_iter().chain(&detail.layers).zip(pasts) {
                intents.push(layer.intent);
                writer.layer(layer, past)?;
            }
        }
        self.intents.push(intents);
        if writer.bytes > MOST_BYTES {
            return Err(Unwritable(format!(
                "over {} MiB of traces in half a second; watch fewer agents",
                MOST_BYTES >> 20
            )));
        }
        Ok(())
    }

    /// There are none if nobody was watched.
    pub(in crate::format) fn file(&self) -> Option<TracesFile> {
        let Writer { labels, forms, layout, edits, numbers, .. } = &self.writer;
        (!self.pasts.is_empty()).then(|| {
            let [layout, edits, codes, numbers] =
                [layout, edits, &numbers.codes, &numbers.bytes].map(|it| Bytes(it.clone()));
            TracesFile {
                labels: labels.texts.clone(),
                forms: forms.clone(),
                layout,
                edits,
                codes,
                numbers,
            }
        })
    }
}

impl Writer {
    fn layer(&mut self, detail: &LayerDetail, past: &mut Past) -> Written<()> {
        let Self { labels, layout, edits, numbers, form, floats, bytes, .. } = self;
        (past.used, form.has_reason, form.intent) =
            (0, detail.text.is_some(), OutlineFile::write(&detail.intent, labels)?);
        numbers.list(past.list(List::Intent), &intent_numbers(&detail.intent)?);
        form.checks.clear();
        for check in &detail.checks {
            let (subject, mut compared) = (labels.id(check.subject), None);
            if let Some((left, relation, name, right)) = check.numbers {
                compared = Some((code(&RELATIONS, relation)?, labels.id(name)));
                numbers.list(past.list(List::Check(subject)), &[left, right]);
            }
            form.checks.push((subject, check.holds, compared));
        }
        form.values.clear();
        for &(name, value) in &detail.values {
            form.values.push(labels.id(name));
            numbers.list(past.list(List::Value(labels.id(name))), &[value]);
        }
        form.choices.clear();
        for (index, choice) in detail.choices.iter().enumerate() {
            form.choices.push(choice.chosen);
            numbers.list(past.list(List::Scores), &[choice.score]);
            past.words(index).write(&choice.text, edits, numbers);
            *bytes += choice.text.len();
        }
        form.gizmos.clear();
        // The form comes first in the layout, and is not known yet.
        let sizes_from = layout.len();
        for (index, gizmo) in (detail.choices.len()..).zip(&detail.gizmos) {
            floats.clear();
            let ((shape, words), group) =
                (shapes::write(&gizmo.shape, floats)?, labels.id(gizmo.pen.group));
            form.gizmos.push((group, code(&MEANINGS, gizmo.pen.meaning)?, shape));
            let slots = past.list(List::Gizmo(group, shape));
            put(layout, if slots.len() == floats.len() { 0 } else { floats.len() as u64 + 1 });
            numbers.list(slots, floats);
            if shapes::has_words(shape) {
                past.words(index).write(words, edits, numbers);
            }
            *bytes += 4 * floats.len() + words.len();
        }
        detail.text.iter().for_each(|text| past.reason.write(text, edits, numbers));
        past.state.write(&detail.state.0, edits, numbers);
        *bytes += form.bytes() + detail.text.as_ref().map_or(0, String::len) + detail.state.0.len();

        let sizes = layout.len() - sizes_from;
        if self.forms.get(past.form).is_some_and(|last| last.is_same(form)) {
            put(layout, 0);
        } else {
            past.form = self.form_numbers.get(form).copied().unwrap_or_else(|| {
                self.form_numbers.insert(form.clone(), self.forms.len());
                self.forms.push(form.clone());
                self.forms.len() - 1
            });
            put(layout, past.form as u64 + 1);
        }
        layout[sizes_from..].rotate_left(sizes);
        Ok(())
    }
}
