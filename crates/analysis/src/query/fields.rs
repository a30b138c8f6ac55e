//! Everything that a query can read, and how it is read from a tick.

use super::shape::{AXES, Shape};
use super::value::{Lack, Stack, Val};
use crate::series::traced_numbers;
use std::cell::OnceCell;
use std::collections::HashMap;
use tickscope_core::fields::{self, AGENT_FIELDS, FieldType, FieldValue, INTENT_FIELDS, Use};
use tickscope_core::{
    Action, Agent, AgentId, Event, LayerDetail, Motion, Note, Pedals, Source, Stimulus, Tick,
};

/// Among so few agents, a name is found faster by looking at each.
const FEW_AGENTS: usize = 32;

/// A name, its shape, and how to read it.
pub(super) struct Field<R>(pub(super) &'static str, pub(super) Shape, pub(super) R);

pub(super) type ReadTick = for<'a> fn(&'a Tick) -> Val<'a>;
type ReadAgent = for<'a> fn(&Scope<'a>, &'a Agent) -> Val<'a>;
type ReadLayer = for<'a> fn(Stack, &'a Note, Option<&'a LayerDetail>) -> Val<'a>;
type ReadEvent = for<'a> fn(&Scope<'a>, &'a Event) -> Val<'a>;
type ReadStimulus = for<'a> fn(&Scope<'a>, &'a Stimulus) -> Val<'a>;

pub(super) const VARIABLES: &[Field<ReadTick>] = &[
    Field("agents", Shape::Agents, |_| Val::Agents),
    Field("tick", Shape::Number, |tick| Val::Int(tick.frame.tick as i64)),
    Field("time", Shape::Number, |tick| Val::Float(tick.frame.time)),
    Field("facts", Shape::Facts, |_| Val::Facts),
    Field("reports", Shape::Reports, |_| Val::Reports),
    Field("events", Shape::Events, |tick| {
        Val::List(tick.decisions.events.iter().map(Val::Event).collect())
    }),
    Field("stimuli", Shape::Stimuli, |tick| {
        Val::List(tick.frame.stimuli.iter().map(Val::Stimulus).collect())
    }),
];

/// What a query reads of an agent besides the fields in core's tables.
pub(super) const STACK: &[Field<ReadAgent>] = &[
    Field("layers", Shape::Layers, |_, agent| Val::Layers(Source::Agent(agent.id))),
    Field("state", Shape::State, |_, agent| Val::State(whole_stack(agent))),
    Field("values", Shape::Values, |_, agent| Val::Values(whole_stack(agent))),
    Field("mode", Shape::Text, |scope, agent| {
        scope.mode(whole_stack(agent)).unwrap_or(Val::NO_FIELD)
    }),
];

/// The name and type of each field that comes from core's tables, and whether it can be null.
pub(super) fn table_fields() -> impl Iterator<Item = (&'static str, FieldType, bool)> {
    let own = fields::with(AGENT_FIELDS, Use::Query);
    let decided = fields::with(INTENT_FIELDS, Use::Query);
    own.map(|field| (field.name, field.ty, field.has(Use::Optional)))
        .chain(decided.map(|field| (field.name, field.ty, field.has(Use::Optional))))
}

/// Whether a fixed field of this name can be null.
pub(super) fn is_optional(name: &str) -> bool {
    ["source", "other", "ball"].contains(&name)
        || table_fields().any(|(known, _, is_optional)| is_optional && known == name)
}

pub(super) const LAYER: &[Field<ReadLayer>] = &[
    Field("behaviour", Shape::Text, |_, note, _| Val::text(&note.layer)),
    Field("why", Shape::Text, |_, note, detail| Val::text(note.text(detail))),
    Field("label", Shape::Text, |_, note, _| Val::text(&note.why)),
    Field("mode", Shape::Text, |_, note, _| note.mode.as_deref().map_or(Val::NO_FIELD, Val::text)),
    Field("state", Shape::State, |stack, _, _| Val::State(stack)),
    Field("values", Shape::Values, |stack, _, _| Val::Values(stack)),
];

pub(super) const EVENT: &[Field<ReadEvent>] = &[
    Field("source", Shape::Agent, |scope, event| match event.source {
        Source::Agent(id) => scope.agent(Some(id)),
        Source::Coach(name) | Source::Rule(name) => Val::label(Some(name)),
        _ => Val::NO_FIELD,
    }),
    Field("layer", Shape::Text, |_, event| Val::text(&event.layer)),
    Field("what", Shape::Text, |_, event| Val::text(&event.what)),
    Field("other", Shape::Agent, |scope, event| scope.agent(event.other)),
];

pub(super) const STIMULUS: &[Field<ReadStimulus>] = &[
    Field("what", Shape::Text, |_, stimulus| Val::text(&stimulus.what)),
    Field("at", Shape::Vector, |_, stimulus| Val::pair(stimulus.at)),
    Field("range", Shape::Number, |_, stimulus| Val::Single(stimulus.range)),
    Field("source", Shape::Agent, |scope, stimulus| scope.agent(stimulus.source)),
];

fn whole_stack(agent: &Agent) -> Stack {
    Stack { source: Source::Agent(agent.id), only: None }
}

fn motion<'a>(motion: Motion) -> Val<'a> {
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

fn reader<'f, R>(fields: &'f [Field<R>], name: &str) -> Option<&'f R> {
    fields.iter().find(|field| field.0 == name).map(|field| &field.2)
}

fn read<'a, T>(table: &[fields::Field<T>], owner: &'a T, name: &str) -> Option<FieldValue<'a>> {
    fields::with(table, Use::Query).find(|field| field.name == name).map(|field| (field.get)(owner))
}

/// One tick, as a query sees it.
pub(super) struct Scope<'a> {
    pub(super) tick: &'a Tick,
    by_name: OnceCell<HashMap<&'a str, usize>>,
}

impl<'a> Scope<'a> {
    pub(super) fn new(tick: &'a Tick) -> Self {
        Self { tick, by_name: OnceCell::new() }
    }

    /// The field or entry of this name; `Missing` if there is none.
    pub(super) fn field(&self, of: Val<'a>, name: &str) -> Val<'a> {
        let lack = match &of {
            Val::Values(stack) if self.layers(*stack).next().is_some() => Lack::Value,
            Val::Agents | Val::Facts => Lack::Value,
            other => other.lack().unwrap_or(Lack::Field),
        };
        self.find_field(of, name).unwrap_or(Val::Missing(lack))
    }

    /// The item at this place in a list; `Missing` if there is none.
    pub(super) fn item(&self, of: Val<'a>, index: i64) -> Val<'a> {
        let lack = match &of {
            Val::List(_) => Lack::Value,
            other => other.lack().unwrap_or(Lack::Field),
        };
        let found = usize::try_from(index).ok().and_then(|index| match of {
            Val::Vector(vector, parts) => (index < parts).then(|| Val::Single(vector[index])),
            Val::Layers(source) => {
                let layer = Stack { source, only: Some(index) };
                self.layers(layer).next().map(|_| Val::Layer(layer))
            }
            other => match self.opened(other) {
                Val::List(items) => items.into_iter().nth(index),
                _ => None,
            },
        });
        found.unwrap_or(Val::Missing(lack))
    }

    /// A view of the tick as a plain list or map. Other values are left as they are.
    pub(super) fn opened(&self, value: Val<'a>) -> Val<'a> {
        let Tick { frame, decisions, .. } = self.tick;
        let layer = |source, index| Val::Layer(Stack { source, only: Some(index) });
        match value {
            Val::Vector(vector, parts) => {
                Val::List((0..parts).map(|part| Val::Single(vector[part])).collect())
            }
            Val::Layers(source) => {
                Val::List((0..self.tick.layers(source).count()).map(|i| layer(source, i)).collect())
            }
            Val::Agents => {
                let entry =
                    |(index, it): (_, &'a Agent)| ((*it.name).into(), Val::Agent(index, it));
                Val::Map(frame.agents.iter().enumerate().map(entry).collect())
            }
            Val::Facts => {
                Val::Map(frame.facts.iter().map(|(name, it)| (name.into(), it.into())).collect())
            }
            Val::Props(props) => {
                Val::Map(props.iter().map(|(key, it)| (key.into(), it.into())).collect())
            }
            Val::Reports => {
                let sources = decisions.reports.iter().map(|report| report.source);
                Val::Map(sources.map(|it| (it.name(frame).into(), layer(it, 0))).collect())
            }
            Val::Values(stack) => {
                Val::Map(self.values(stack).map(|(name, it)| (name.into(), it)).collect())
            }
            Val::State(stack) => self.whole_state(stack),
            other => other,
        }
    }

    /// The names that [`Scope::field`] would find in a value whose keys only the run knows.
    pub(super) fn keys(&self, value: Val<'a>) -> Vec<String> {
        if let Val::Layers(source) = value {
            return self.tick.layers(source).map(|(note, _)| note.layer.to_string()).collect();
        }
        let has_mode = matches!(value, Val::State(stack) if self.mode(stack).is_some());
        let mut keys = Vec::from_iter(has_mode.then(|| "mode".to_owned()));
        if let Val::Map(fields) = self.opened(value) {
            keys.extend(fields.into_iter().map(|(name, _)| name.into_owned()));
        }
        keys
    }

    fn find_field(&self, of: Val<'a>, name: &str) -> Option<Val<'a>> {
        match of {
            Val::Agent(index, agent) => {
                let intent = self.tick.decisions.intents().get(index)?;
                let value =
                    read(AGENT_FIELDS, agent, name).or_else(|| read(INTENT_FIELDS, intent, name));
                match value {
                    Some(value) => Some(self.field_value(value)),
                    None => Some(reader(STACK, name)?(self, agent)),
                }
            }
            Val::Layer(stack) => {
                let (note, detail) = self.layers(stack).next()?;
                Some(reader(LAYER, name)?(stack, note, detail))
            }
            Val::Event(event) => Some(reader(EVENT, name)?(self, event)),
            Val::Stimulus(stimulus) => Some(reader(STIMULUS, name)?(self, stimulus)),
            Val::Props(props) => props.get(name).map(Val::from),
            Val::Agents => self.named(name),
            Val::Facts => self.tick.frame.facts.get(name).map(Val::from),
            Val::Layers(source) => {
                let index = self.tick.layers(source).position(|(note, _)| note.layer == name)?;
                Some(Val::Layer(Stack { source, only: Some(index) }))
            }
            Val::State(stack) => {
                (name == "mode").then(|| self.mode(stack)).flatten().or_else(|| {
                    self.details(stack)
                        .find_map(|detail| Some(detail.state.value().get_mut(name)?.take().into()))
                })
            }
            Val::Values(stack) => self.values(stack).find(|it| it.0 == name).map(|it| it.1),
            Val::Vector(..) | Val::List(_) => {
                Some(self.item(of, AXES.iter().position(|axis| *axis == name)? as i64))
            }
            other => match self.opened(other) {
                Val::Map(fields) => fields.into_iter().find(|it| it.0 == name).map(|it| it.1),
                _ => None,
            },
        }
    }

    fn field_value(&self, value: FieldValue<'a>) -> Val<'a> {
        match value {
            FieldValue::None => Val::Null,
            FieldValue::Number(number) => Val::Single(number),
            FieldValue::Angle(radians) => Val::Single(radians.to_degrees()),
            FieldValue::Pair(pair) => Val::pair(pair),
            FieldValue::Triple(triple) => Val::Vector(triple, 3),
            FieldValue::Rotation(rotation) => {
                Val::List(rotation.to_array().map(Val::Single).into())
            }
            FieldValue::Text(text) => Val::text(text),
            FieldValue::Agent(id) => self.agent(Some(id)),
            FieldValue::Motion(it) => motion(it),
            FieldValue::Action(Action::Kick { ball, velocity }) => {
                let kick = [("ball", self.agent(Some(ball))), ("velocity", Val::pair(velocity))];
                Val::map([("kick", Val::map(kick))])
            }
            FieldValue::Action(Action::Use { name, target, .. }) => {
                let used = [("name", Val::text(name.as_str())), ("target", self.agent(target))];
                Val::map([("use", Val::map(used))])
            }
            FieldValue::Flag(flag) => Val::Bool(flag),
            FieldValue::MoveStatus(status) => Val::text(status.word()),
            FieldValue::Props(props) => Val::Props(props),
            FieldValue::Action(_) | FieldValue::Body(_) => Val::NO_FIELD,
        }
    }

    fn agent(&self, id: Option<AgentId>) -> Val<'a> {
        let index = id.and_then(|id| self.tick.frame.index_of(id));
        index.map_or(Val::Null, |index| Val::Agent(index, &self.tick.frame.agents[index]))
    }

    fn named(&self, name: &str) -> Option<Val<'a>> {
        let agents = &self.tick.frame.agents;
        let mut names = agents.iter().map(|agent| &*agent.name);
        let index = if agents.len() <= FEW_AGENTS {
            names.position(|other| other == name)?
        } else {
            *self.by_name.get_or_init(|| names.zip(0..).collect()).get(name)?
        };
        Some(Val::Agent(index, &agents[index]))
    }

    fn layers(&self, stack: Stack) -> impl Iterator<Item = (&'a Note, Option<&'a LayerDetail>)> {
        let (skip, take) = stack.only.map_or((0, usize::MAX), |index| (index, 1));
        self.tick.layers(stack.source).skip(skip).take(take)
    }

    fn details(&self, stack: Stack) -> impl Iterator<Item = &'a LayerDetail> {
        self.layers(stack).filter_map(|(_, detail)| detail)
    }

    fn mode(&self, stack: Stack) -> Option<Val<'a>> {
        self.layers(stack).find_map(|(note, _)| note.mode).map(|mode| Val::text(mode.as_str()))
    }

    fn values(&self, stack: Stack) -> impl Iterator<Item = (&'a str, Val<'a>)> {
        let numbers = self.details(stack).flat_map(traced_numbers);
        numbers.map(|(name, number)| (name.as_str(), Val::Single(number)))
    }

    /// The fields of every state in the stack as one map, or else the first state that is not null.
    fn whole_state(&self, stack: Stack) -> Val<'a> {
        let states = self.details(stack).map(|detail| Val::from(detail.state.value()));
        let merged = states.reduce(|first, next| match (first, next) {
            (Val::Map(first), Val::Map(next)) => Val::Map([first, next].concat()),
            (Val::Null, next) | (_, next @ Val::Map(_)) => next,
            (first, _) => first,
        });
        merged.unwrap_or(Val::NO_FIELD)
    }
}
