//! A tick as one line of JSON.

use crate::field_view::{FieldView, name_of};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;
use std::fmt;
use tickscope_core::fields::{self, AGENT_FIELDS, INTENT_FIELDS, Use};
use tickscope_core::{
    Agent, Facts, Intent, Label, LayerDetail, Name, Note, Source, Stimulus, Tick, Vec2,
};

/// Frame N and the decisions made on it. `Display` gives the line, without its newline.
#[derive(Clone, Copy, Debug)]
pub struct DumpLine<'a>(&'a Tick);

impl<'a> DumpLine<'a> {
    /// The line for this tick.
    pub fn new(tick: &'a Tick) -> Self {
        Self(tick)
    }
}

/// A hash as dumps show it: sixteen hexadecimal digits.
pub fn hash_text(hash: u64) -> String {
    format!("{hash:016x}")
}

impl fmt::Display for DumpLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

impl Serialize for DumpLine<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let tick = self.0;
        let Tick { frame, decisions, .. } = tick;
        let events = decisions.events.iter().map(|event| EventView {
            source: event.source.name(frame),
            layer: event.layer,
            what: event.what,
            other: event.other.and_then(|id| name_of(frame, id)),
        });
        let reports = decisions.reports.iter().map(|report| ReportView {
            name: report.source.name(frame),
            layer: LayerView::new(&report.note, report.detail.as_ref(), &[]),
        });
        let stimulus = |it: &Stimulus| StimulusView {
            what: it.what.clone(),
            at: it.at,
            range: it.range,
            source: it.source.and_then(|id| name_of(frame, id)),
        };
        LineView {
            tick: frame.tick,
            hash: hash_text(tick.hash),
            facts: &frame.facts,
            events: events.collect(),
            agents: tick
                .agents()
                .map(|(agent, intent)| AgentView { tick, agent, intent })
                .collect(),
            reports: reports.collect(),
            stimuli: frame.stimuli.iter().map(stimulus).collect(),
        }
        .serialize(serializer)
    }
}

#[derive(Serialize)]
struct LineView<'a> {
    tick: u64,
    hash: String,
    facts: &'a Facts,
    events: Vec<EventView<'a>>,
    agents: Vec<AgentView<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    reports: Vec<ReportView<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    stimuli: Vec<StimulusView<'a>>,
}

#[derive(Serialize)]
struct StimulusView<'a> {
    what: Name,
    at: Vec2,
    range: f32,
    source: Option<&'a str>,
}

#[derive(Serialize)]
struct EventView<'a> {
    source: String,
    layer: Label,
    what: Label,
    other: Option<&'a str>,
}

#[derive(Serialize)]
struct ReportView<'a> {
    name: String,
    layer: LayerView<'a>,
}

struct AgentView<'a> {
    tick: &'a Tick,
    agent: &'a Agent,
    intent: &'a Intent,
}

#[derive(Serialize)]
struct LayerView<'a> {
    behaviour: &'a str,
    /// The nested stack that it is in.
    #[serde(skip_serializing_if = "Option::is_none")]
    within: Option<&'a str>,
    why: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    mode: Option<Label>,
    #[serde(skip_serializing_if = "Option::is_none")]
    state: Option<&'a RawValue>,
    #[serde(skip_serializing_if = "<[_]>::is_empty", serialize_with = "as_map")]
    values: &'a [(Label, f32)],
}

impl Serialize for AgentView<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { tick, agent, intent } = *self;
        let views = |wanted| {
            let own = fields::with(AGENT_FIELDS, wanted);
            let decided = fields::with(INTENT_FIELDS, wanted);
            own.map(|field| FieldView::new(field, agent, &tick.frame))
                .chain(decided.map(|field| FieldView::new(field, intent, &tick.frame)))
        };
        let mut map = serializer.serialize_map(None)?;
        let set = views(Use::DumpIfSet).filter(|view| !view.value.is_empty());
        for view in views(Use::Dump).chain(set) {
            map.serialize_entry(view.name, &view)?;
        }
        let layers = tick.layers(Source::Agent(agent.id));
        let stacks: Vec<Note> =
            tick.stacks(Source::Agent(agent.id)).map(|(note, _)| *note).collect();
        let layers: Vec<_> =
            layers.map(|(note, detail)| LayerView::new(note, detail, &stacks)).collect();
        map.serialize_entry("layers", &layers)?;
        let considered = stacks.iter().filter(|note| !note.why.is_empty());
        let stacks: serde_json::Map<_, _> = considered
            .map(|it| (it.layer.trim_end_matches(':').into(), it.why.as_str().into()))
            .collect();
        if !stacks.is_empty() {
            map.serialize_entry("stacks", &stacks)?;
        }
        map.end()
    }
}

impl<'a> LayerView<'a> {
    fn new(note: &Note, detail: Option<&'a LayerDetail>, stacks: &[Note]) -> Self {
        let (within, behaviour) = note.place(stacks);
        Self {
            behaviour,
            within,
            why: note.text(detail),
            mode: note.mode,
            state: detail
                .map(|detail| serde_json::from_str(&detail.state.0).unwrap_or(RawValue::NULL)),
            values: detail.map_or(&[], |detail| &detail.values),
        }
    }
}

/// Of two values with one name the last is kept, since a JSON object holds each key once.
fn as_map<S: Serializer>(values: &[(Label, f32)], serializer: S) -> Result<S::Ok, S::Error> {
    let is_last = |index: usize| values[index + 1..].iter().all(|later| later.0 != values[index].0);
    serializer.collect_map((0..values.len()).filter(|&index| is_last(index)).map(|i| values[i]))
}
