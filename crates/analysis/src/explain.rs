//! Why an agent, coach or rule did what it did on one tick.

use crate::field_view::{FieldView, name_of};
use serde_json::Value;
use std::fmt;
use tickscope_core::fields::{AGENT_FIELDS, Use, with};
use tickscope_core::{
    Agent, Check, Choice, Error, Frame, Intent, Label, LayerDetail, Note, Source, Tick,
};

/// A state's list is cut to so many items when it is shown.
const MOST_ITEMS: usize = 8;

/// One agent, coach or rule at one tick, layer by layer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// When.
    pub tick: u64,
    /// The same in seconds.
    pub time: f64,
    /// Who.
    pub source: Source,
    /// The name of the agent, team or rule.
    pub name: String,
    /// Its kind and team, or `coach` or `rule`.
    pub about: String,
    /// The agent as it was when it decided; `None` for a coach or a rule.
    pub agent: Option<Agent>,
    /// What its layers could read of it besides its pose: each prop as `props/KEY`, and its move
    /// status. Each name is also that of a [`crate::Series::Field`], if it is a number.
    pub data: Vec<(String, String)>,
    /// Whether the tick holds its numbers and states, and not only its reasons.
    pub watched: bool,
    /// What was set in the intent before the first layer. Empty unless it is watched.
    pub start: Vec<IntentField>,
    /// The layers that ran, in the order that they decided.
    pub layers: Vec<LayerExplanation>,
    /// The motion of the final intent, and whatever else is set in it.
    pub intent: Vec<IntentField>,
}

/// What one layer decided.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LayerExplanation {
    /// The behaviour's name.
    pub layer: Label,
    /// Whether its plugin is disabled, so that it passed the intent through.
    pub disabled: bool,
    /// Whether it panicked or gave a number that is not finite. The reason says which.
    pub failed: bool,
    /// Its state's mode.
    pub mode: Option<Label>,
    /// Its reason, with numbers if it is watched.
    pub reason: String,
    /// The checks behind the reason.
    pub checks: Vec<Check>,
    /// Its named values.
    pub values: Vec<(Label, f32)>,
    /// The options that it scored.
    pub choices: Vec<Choice>,
    /// Its state after deciding; `None` if it has none or is not watched.
    pub state: Option<Value>,
    /// What it changed in the intent.
    pub changes: Vec<Change>,
    /// Each option, state or step that it considered, with what became of it.
    pub stacks: Vec<(Label, String)>,
    /// The events that it reported, each with the other agent's name.
    pub events: Vec<String>,
}

/// One field of an intent, in words.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct IntentField {
    /// Its name in a dump, such as `goal` or `motion`.
    pub field: &'static str,
    /// Its value, with agents by name.
    pub value: String,
}

/// A field of the intent that a layer changed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// As in [`IntentField::field`].
    pub field: &'static str,
    /// What the layer was given.
    pub from: String,
    /// What it left.
    pub to: String,
}

impl Explanation {
    /// Explains the agent, team or rule of this name, or gives the nearest name.
    pub fn named(tick: &Tick, name: &str) -> Result<Self, Error> {
        Ok(Self::new(tick, tick.source(name)?))
    }

    /// Explains this agent, coach or rule. One that is not in the tick has no layers.
    pub fn new(tick: &Tick, source: Source) -> Self {
        let frame = &tick.frame;
        let id = if let Source::Agent(id) = source { Some(id) } else { None };
        let index = id.and_then(|id| frame.index_of(id));
        let agent = index.map(|index| &frame.agents[index]);
        let start = id.and_then(|id| tick.decisions.details.get(&id)).map(|detail| detail.start);
        let last = index.and_then(|index| tick.decisions.intents().get(index));

        let mut given = start;
        let layers = tick.layers(source).map(|(note, detail)| {
            let mut layer = LayerExplanation::new(tick, source, note, detail);
            if let (Some(given), Some(detail)) = (&mut given, detail) {
                layer.changes = changes(frame, given, &detail.intent);
                *given = detail.intent;
            }
            layer
        });
        Self {
            tick: frame.tick,
            time: frame.time,
            source,
            name: source.name(frame),
            about: about(source, agent),
            agent: agent.cloned(),
            data: agent.map_or_else(Vec::new, |agent| data(agent, frame)),
            watched: start.is_some() || tick.layers(source).any(|(_, detail)| detail.is_some()),
            start: start.map_or_else(Vec::new, |start| fields(frame, &start, |_| false)),
            layers: layers.collect(),
            intent: last.map_or_else(Vec::new, |last| fields(frame, last, |name| name == "motion")),
        }
    }
}

impl LayerExplanation {
    fn new(tick: &Tick, source: Source, note: &Note, detail: Option<&LayerDetail>) -> Self {
        let is_mine = |other: Source, layer: Label| other == source && layer == note.layer;
        let failure = tick.decisions.failures.iter().find(|it| is_mine(it.source, it.layer));
        let events = tick.decisions.events.iter().filter(|it| is_mine(it.source, it.layer));
        let events =
            events.map(|event| match event.other.and_then(|id| name_of(&tick.frame, id)) {
                Some(other) => format!("{} ({other})", event.what),
                None => event.what.to_string(),
            });
        Self {
            layer: note.layer,
            disabled: note.why == Note::DISABLED,
            failed: failure.is_some(),
            mode: note.mode,
            reason: failure.map_or_else(|| note.text(detail).into(), |it| it.cause.to_string()),
            checks: detail.map(|detail| detail.checks.clone()).unwrap_or_default(),
            values: detail.map(|detail| detail.values.clone()).unwrap_or_default(),
            choices: detail.map(|detail| detail.choices.clone()).unwrap_or_default(),
            state: detail.map(|detail| detail.state.value()).filter(|state| !state.is_null()),
            changes: Vec::new(),
            stacks: stacks_of(tick, source, note),
            events: events.collect(),
        }
    }

    /// The state on one line, with numbers rounded and long lists cut short.
    fn state_text(&self) -> Option<String> {
        self.state.as_ref().map(|state| match state {
            Value::Object(fields) => joined(fields.iter().map(brief_field)),
            other => brief(other),
        })
    }
}

/// The notes on a layer's stacks follow its own.
fn stacks_of(tick: &Tick, source: Source, layer: &Note) -> Vec<(Label, String)> {
    let Source::Agent(id) = source else { return Vec::new() };
    let notes = tick.frame.index_of(id).map_or(&[][..], |index| tick.decisions.notes(index));
    let own = notes
        .iter()
        .skip_while(|note| note.layer != layer.layer)
        .skip(1)
        .take_while(|it| it.is_stack());
    let line = |own: &Note| {
        let (note, detail) = tick
            .stacks(source)
            .find(|(note, _)| note.layer == own.layer && !note.why.is_empty())?;
        let checks = detail.iter().flat_map(|it| &it.checks).map(|check| format!("; {check}"));
        let name = Label::new(note.place(notes).1.trim_end_matches(':'));
        Some((name, note.text(detail).to_owned() + &checks.collect::<String>()))
    };
    own.filter_map(line).collect()
}

fn about(source: Source, agent: Option<&Agent>) -> String {
    match (source, agent) {
        (Source::Coach(_), _) => "coach".into(),
        (Source::Rule(_), _) => "rule".into(),
        (_, Some(Agent { kind, team: Some(team), .. })) => format!("{kind}, team {team}"),
        (_, Some(agent)) => agent.kind.to_string(),
        (_, None) => "not in this tick".into(),
    }
}

fn data(agent: &Agent, frame: &Frame) -> Vec<(String, String)> {
    let views = with(AGENT_FIELDS, Use::DumpIfSet).map(|field| FieldView::new(field, agent, frame));
    let lines = |view: FieldView<'_>| {
        view.parts().unwrap_or_else(|| vec![(view.name.to_owned(), format!("{view:.2}"))])
    };
    views.filter(|view| !view.value.is_empty()).flat_map(lines).collect()
}

fn changes(frame: &Frame, before: &Intent, after: &Intent) -> Vec<Change> {
    let pairs = FieldView::of_intent(before, frame).zip(FieldView::of_intent(after, frame));
    pairs
        .filter(|(before, after)| before != after)
        .map(|(from, to)| {
            let differ = |places: &usize| format!("{from:.places$}") != format!("{to:.places$}");
            let places = (2..=6).find(differ).unwrap_or(2);
            let field = from.name;
            Change { field, from: format!("{from:.places$}"), to: format!("{to:.places$}") }
        })
        .collect()
}

/// The fields that are set, and those that are `always` wanted.
fn fields(frame: &Frame, intent: &Intent, always: fn(&str) -> bool) -> Vec<IntentField> {
    let blank = Intent::default();
    (FieldView::of_intent(intent, frame).zip(FieldView::of_intent(&blank, frame)))
        .filter(|(view, blank)| view != blank || always(view.name))
        .map(|(view, _)| IntentField { field: view.name, value: format!("{view:.2}") })
        .collect()
}

fn brief(value: &Value) -> String {
    match value {
        Value::Null => "none".into(),
        Value::String(text) => text.clone(),
        Value::Number(number) if number.is_f64() => {
            format!("{:.2}", number.as_f64().unwrap_or_default())
        }
        Value::Array(items) => {
            let rest = items.len().saturating_sub(MOST_ITEMS);
            let more = (rest > 0).then(|| format!("and {rest} more"));
            format!("[{}]", joined(items.iter().take(MOST_ITEMS).map(brief).chain(more)))
        }
        Value::Object(fields) => format!("({})", joined(fields.iter().map(brief_field))),
        other => other.to_string(),
    }
}

fn brief_field((name, value): (&String, &Value)) -> String {
    format!("{name}: {}", brief(value))
}

fn joined(parts: impl IntoIterator<Item: ToString>) -> String {
    parts.into_iter().map(|part| part.to_string()).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for IntentField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.field, self.value)
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} -> {}", self.field, self.from, self.to)
    }
}

impl fmt::Display for LayerExplanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.disabled {
            return writeln!(f, "{}: disabled; the intent passes through", self.layer);
        }
        let mode = self.mode.map(|mode| format!(" [{mode}]")).unwrap_or_default();
        let reason = if self.reason.is_empty() { "gave no reason" } else { &self.reason };
        writeln!(f, "{}{mode}: {reason}", self.layer)?;
        let mut line = |what: &str, text: &dyn fmt::Display| writeln!(f, "     {what:<8}{text}");
        self.checks.iter().try_for_each(|check| line("check", check))?;
        for (name, value) in &self.values {
            line("value", &format_args!("{name} = {value:.2}"))?;
        }
        for (name, text) in &self.stacks {
            line("stack", &format_args!("{name}: {text}"))?;
        }
        for Choice { text, score, chosen } in &self.choices {
            line(if *chosen { "chose" } else { "option" }, &format_args!("{text}: {score:.2}"))?;
        }
        self.state_text().iter().try_for_each(|state| line("state", state))?;
        self.events.iter().try_for_each(|event| line("event", event))?;
        self.changes.iter().try_for_each(|change| line("changed", change))
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} ({}) at tick {} ({:.2} s)", self.name, self.about, self.tick, self.time)?;
        if let Some(agent) = &self.agent {
            let (at, speed, heading) = (agent.at(), agent.speed(), agent.heading.to_degrees());
            writeln!(f, "at ({:.2}, {:.2}), {speed:.2} m/s, heading {heading:.0}°", at.x, at.y)?;
        }
        if !self.data.is_empty() {
            let data = self.data.iter().map(|(name, value)| format!("{name}: {value}"));
            writeln!(f, "has {}", joined(data))?;
        }
        if !self.start.is_empty() {
            writeln!(f, "starts with {}", joined(&self.start))?;
        }
        for (layer, number) in self.layers.iter().zip(1..) {
            write!(f, "{number:>2}. {layer}")?;
        }
        if !self.intent.is_empty() {
            writeln!(f, "ends with {}", joined(&self.intent))?;
        }
        if !self.watched && !self.layers.is_empty() {
            writeln!(
                f,
                "It was not watched on this tick, so its numbers and states are not shown."
            )?;
        }
        Ok(())
    }
}
