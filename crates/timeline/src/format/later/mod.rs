//! What a block holds beyond format 1: every later field of an agent or an intent, stimuli, and
//! the traces of watched agents.

mod columns;
mod traces;
mod values;

pub(crate) use traces::TraceWriter;

use super::{Damage, Written};
use columns::{ColumnReader, ColumnWriter, ColumnsFile};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use tickscope_core::fields::{AGENT_FIELDS, INTENT_FIELDS, agent_columns_set, intent_columns_set};
use tickscope_core::{AgentId, Decisions, Intent, Name, Stimulus, Tick, Vec2};
use values::{ValueReader, ValueWriter, ValuesFile};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct LaterFile {
    values: ValuesFile,
    /// One for each tick of the block; none in format 1.
    ticks: Vec<TickFile>,
    #[serde(skip_serializing_if = "Option::is_none")]
    traces: Option<traces::TracesFile>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct TickFile {
    #[serde(skip_serializing_if = "ColumnsFile::is_empty")]
    agents: ColumnsFile,
    #[serde(skip_serializing_if = "ColumnsFile::is_empty")]
    intents: ColumnsFile,
    /// The intents within traces, in the order of [`traced`].
    #[serde(skip_serializing_if = "ColumnsFile::is_empty")]
    traced: ColumnsFile,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    stimuli: Vec<StimulusFile>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    emitted: Vec<StimulusFile>,
}

/// What, where, range and source.
#[derive(Serialize, Deserialize)]
struct StimulusFile(Name, Vec2, f32, Option<AgentId>);

pub(super) fn encode(ticks: &[Arc<Tick>], traces: &TraceWriter) -> Written<LaterFile> {
    let mut values = ValueWriter::default();
    let mut agents = ColumnWriter::new(AGENT_FIELDS, agent_columns_set);
    let [mut intents, mut traced_intents] =
        [(); 2].map(|()| ColumnWriter::new(INTENT_FIELDS, intent_columns_set));
    let stimuli = |all: &[Stimulus]| {
        all.iter().map(|it| StimulusFile(it.what.clone(), it.at, it.range, it.source)).collect()
    };
    let later = super::each(ticks.iter().zip(&traces.intents), |(tick, traced)| -> Written<_> {
        let Tick { frame, decisions, .. } = &**tick;
        Ok(TickFile {
            agents: agents.write(frame.agents.iter(), &mut values)?,
            intents: intents.write(decisions.intents().iter(), &mut values)?,
            traced: traced_intents.write(traced.iter(), &mut values)?,
            stimuli: stimuli(&frame.stimuli),
            emitted: stimuli(&decisions.emitted),
        })
    })?;
    Ok(LaterFile { values: values.finish(), ticks: later, traces: traces.file() })
}

/// Fills in ticks that format 1's codec has read.
pub(super) fn decode(file: LaterFile, ticks: &mut [Tick]) -> Result<(), Damage> {
    file.traces.map_or(Ok(()), |traces| traces::read(&traces, ticks))?;
    // A few bytes can stand for many props, so there may be no more values than places for them.
    let rows = |tick: &Tick| tick.frame.agents.len() + traced(&tick.decisions).count();
    let most = ticks.iter().map(rows).sum::<usize>() * (AGENT_FIELDS.len() + INTENT_FIELDS.len());
    let values = ValueReader::new(file.values, most)?;
    let mut agents = ColumnReader::new(AGENT_FIELDS);
    let (mut intents, mut traced_intents) =
        (ColumnReader::new(INTENT_FIELDS), ColumnReader::new(INTENT_FIELDS));
    let stimulus = |StimulusFile(what, at, range, source)| {
        let mut stimulus = Stimulus::new(what, at, range);
        stimulus.source = source;
        stimulus
    };
    for (Tick { frame, decisions, .. }, file) in ticks.iter_mut().zip(file.ticks) {
        agents.read(&file.agents, frame.agents.iter_mut(), &values)?;
        intents.read(&file.intents, decisions.intents_mut().iter_mut(), &values)?;
        traced_intents.read(&file.traced, traced_mut(decisions), &values)?;
        frame.stimuli = file.stimuli.into_iter().map(stimulus).collect();
        decisions.emitted = file.emitted.into_iter().map(stimulus).collect();
    }
    Ok(())
}

/// Each watched agent's starting intent, and then the intent after each of its layers.
fn traced(decisions: &Decisions) -> impl Iterator<Item = &Intent> + Clone {
    decisions.details.values().flat_map(|detail| {
        std::iter::once(&detail.start).chain(detail.layers.iter().map(|layer| &layer.intent))
    })
}

fn traced_mut(decisions: &mut Decisions) -> impl Iterator<Item = &mut Intent> {
    decisions.details.values_mut().flat_map(|detail| {
        let after_layers = detail.layers.iter_mut().map(|layer| &mut layer.intent);
        std::iter::once(&mut detail.start).chain(after_layers)
    })
}
