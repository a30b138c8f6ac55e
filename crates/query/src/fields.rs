//! Everything that a query can read.

use crate::scope::Scope;
use crate::shape::Shape;
use crate::value::{Stack, Val};
use tickscope_core::fields::{self, AGENT_FIELDS, FieldType, INTENT_FIELDS, Use};
use tickscope_core::{
    Agent, Event, Input, Intent, LayerDetail, Motion, Note, Pedals, Source, Status, Stimulus,
};

/// A name, its shape, and how to read it.
pub(crate) struct Field<R>(pub(crate) &'static str, pub(crate) Shape, pub(crate) R);

pub(crate) type ReadTick = for<'a> fn(&Scope<'a>) -> Val<'a>;
type ReadAgent = for<'a> fn(&Scope<'a>, &'a Agent) -> Val<'a>;
type ReadLayer = for<'a> fn(&Scope<'a>, Stack, &'a Note, Option<&'a LayerDetail>) -> Val<'a>;
type ReadEvent = for<'a> fn(&Scope<'a>, &'a Event) -> Val<'a>;
type ReadStimulus = for<'a> fn(&Scope<'a>, &'a Stimulus) -> Val<'a>;

pub(crate) const VARIABLES: &[Field<ReadTick>] = &[
    Field("agents", Shape::Agents, |_| Val::Agents),
    Field("tick", Shape::Number, |scope| Val::Int(scope.frame.tick as i64)),
    Field("time", Shape::Number, |scope| Val::Float(scope.frame.time)),
    Field("facts", Shape::Facts, |_| Val::Facts),
    Field("reports", Shape::Reports, |_| Val::Reports),
    Field("events", Shape::Events, |scope| {
        Val::List(scope.events().iter().map(Val::Event).collect())
    }),
    Field("stimuli", Shape::Stimuli, |scope| {
        Val::List(scope.frame.stimuli.iter().map(Val::Stimulus).collect())
    }),
    Field("input", Shape::Input, |scope| {
        let Input { stick, primary, secondary, switch, .. } = scope.frame.input;
        let [primary, secondary, switch] = [primary, secondary, switch].map(Val::Bool);
        Val::map([
            ("stick", Val::pair(stick)),
            ("primary", primary),
            ("secondary", secondary),
            ("switch", switch),
        ])
    }),
];

/// What a query reads of an agent besides the fields in core's tables.
pub(crate) const STACK: &[Field<ReadAgent>] = &[
    Field("layers", Shape::Layers, |_, agent| Val::Layers(Source::Agent(agent.id))),
    Field("state", Shape::State, |_, agent| Val::State(whole_stack(agent))),
    Field("values", Shape::Values, |_, agent| Val::Values(whole_stack(agent))),
    Field("mode", Shape::Text, |scope, agent| {
        scope.mode(whole_stack(agent)).unwrap_or(Val::NO_FIELD)
    }),
    Field("running", Shape::Running, |scope, agent| {
        let notes = scope.notes(Source::Agent(agent.id)).iter();
        let ran = notes.filter(|note| note.status().is_some_and(|it| it != Status::Failed));
        Val::List(ran.map(|note| Val::text(note.layer.as_str().trim_end_matches(':'))).collect())
    }),
];

/// A field of core's tables, looked up once.
#[derive(Clone, Copy)]
pub(crate) enum TableField {
    Agent(&'static fields::Field<Agent>),
    Intent(&'static fields::Field<Intent>),
}

impl TableField {
    pub(crate) fn named(name: &str) -> Option<Self> {
        let own =
            fields::with(AGENT_FIELDS, Use::Query).find(|it| it.name == name).map(Self::Agent);
        own.or_else(|| {
            fields::with(INTENT_FIELDS, Use::Query).find(|it| it.name == name).map(Self::Intent)
        })
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Agent(field) => field.name,
            Self::Intent(field) => field.name,
        }
    }
}

impl std::fmt::Debug for TableField {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

/// The name and type of each field that comes from core's tables, and whether it can be null.
pub(crate) fn table_fields() -> impl Iterator<Item = (&'static str, FieldType, bool)> {
    let own = fields::with(AGENT_FIELDS, Use::Query);
    let decided = fields::with(INTENT_FIELDS, Use::Query);
    own.map(|field| (field.name, field.ty, field.has(Use::Optional)))
        .chain(decided.map(|field| (field.name, field.ty, field.has(Use::Optional))))
}

/// Whether a fixed field of this name can be null.
pub(crate) fn is_optional(name: &str) -> bool {
    ["source", "other", "ball"].contains(&name)
        || table_fields().any(|(known, _, is_optional)| is_optional && known == name)
}

pub(crate) const LAYER: &[Field<ReadLayer>] = &[
    Field("behaviour", Shape::Text, |scope, stack, note, _| {
        Val::text(note.place(scope.notes(stack.source)).1)
    }),
    Field("why", Shape::Text, |_, _, note, detail| Val::text(note.text(detail))),
    Field("label", Shape::Text, |_, _, note, _| Val::text(&note.why)),
    Field("mode", Shape::Text, |_, _, note, _| {
        note.mode.as_deref().map_or(Val::NO_FIELD, Val::text)
    }),
    Field("state", Shape::State, |_, stack, _, _| Val::State(stack)),
    Field("values", Shape::Values, |_, stack, _, _| Val::Values(stack)),
];

pub(crate) const EVENT: &[Field<ReadEvent>] = &[
    Field("source", Shape::Agent, |scope, event| match event.source {
        Source::Agent(id) => scope.agent(Some(id)),
        Source::Coach(name) | Source::Rule(name) => Val::label(Some(name)),
        _ => Val::NO_FIELD,
    }),
    Field("layer", Shape::Text, |_, event| Val::text(&event.layer)),
    Field("what", Shape::Text, |_, event| Val::text(&event.what)),
    Field("other", Shape::Agent, |scope, event| scope.agent(event.other)),
];

pub(crate) const STIMULUS: &[Field<ReadStimulus>] = &[
    Field("what", Shape::Text, |_, stimulus| Val::text(&stimulus.what)),
    Field("at", Shape::Vector, |_, stimulus| Val::pair(stimulus.at)),
    Field("range", Shape::Number, |_, stimulus| Val::Single(stimulus.range)),
    Field("source", Shape::Agent, |scope, stimulus| scope.agent(stimulus.source)),
];

fn whole_stack(agent: &Agent) -> Stack {
    Stack { source: Source::Agent(agent.id), only: None }
}

pub(crate) fn motion<'a>(motion: Motion) -> Val<'a> {
    match motion {
        Motion::Hold => Val::text("hold"),
        Motion::Velocity(velocity) => Val::map([("velocity", Val::pair(velocity))]),
        Motion::Drive(Pedals { throttle, steer_deg, brake }) => {
            let pedals = [("throttle", throttle), ("steer_deg", steer_deg), ("brake", brake)];
            Val::map([("drive", Val::map(pedals.map(|(name, it)| (name, Val::Single(it)))))])
        }
        _ => Val::NO_FIELD,
    }
}

pub(crate) fn reader<'f, R>(fields: &'f [Field<R>], name: &str) -> Option<&'f R> {
    fields.iter().find(|field| field.0 == name).map(|field| &field.2)
}
