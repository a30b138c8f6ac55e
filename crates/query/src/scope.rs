//! Reading fields from a finished tick, or from an agent that is still deciding.

use crate::fields::{EVENT, LAYER, STACK, STIMULUS, TableField, motion, reader};
use crate::shape::AXES;
use crate::value::{Lack, Stack, Val};
use serde_json::Value;
use std::cell::OnceCell;
use std::collections::HashMap;
use tickscope_core::fields::FieldValue;
use tickscope_core::outline::is_called;
use tickscope_core::{
    Action, Agent, AgentId, Deciding, Event, Frame, Intent, LayerDetail, Note, Report, Source, Tick,
};

/// Among so few agents, a name is found faster by looking at each.
const FEW_AGENTS: usize = 32;

/// What an expression can see.
pub(crate) struct Scope<'a> {
    pub(crate) frame: &'a Frame,
    decisions: Decided<'a>,
    by_name: OnceCell<HashMap<&'a str, usize>>,
}

#[derive(Clone, Copy)]
enum Decided<'a> {
    All(&'a Tick),
    /// What one agent has decided so far, and nothing of the others.
    SoFar(&'a Deciding<'a>),
}

impl<'a> Scope<'a> {
    pub(crate) fn new(tick: &'a Tick) -> Self {
        Self { frame: &tick.frame, decisions: Decided::All(tick), by_name: OnceCell::new() }
    }

    #[inline]
    pub(crate) fn deciding(deciding: &'a Deciding<'a>) -> Self {
        Self {
            frame: deciding.senses,
            decisions: Decided::SoFar(deciding),
            by_name: OnceCell::new(),
        }
    }

    fn tick(&self) -> Option<&'a Tick> {
        if let Decided::All(tick) = self.decisions { Some(tick) } else { None }
    }

    pub(crate) fn events(&self) -> &'a [Event] {
        self.tick().map_or(&[], |tick| &tick.decisions.events)
    }

    fn reports(&self) -> &'a [Report] {
        self.tick().map_or(&[], |tick| &tick.decisions.reports)
    }

    /// Of layers and of nested stacks.
    pub(crate) fn notes(&self, source: Source) -> &'a [Note] {
        match (self.decisions, source) {
            (Decided::SoFar(it), _) if source == Source::Agent(it.me.id) => it.notes,
            (Decided::SoFar(_), _) => &[],
            (Decided::All(tick), Source::Agent(id)) => {
                self.frame.index_of(id).map_or(&[], |index| tick.decisions.notes(index))
            }
            (Decided::All(tick), _) => {
                tick.decisions.report(source).map_or(&[], |it| std::slice::from_ref(&it.note))
            }
        }
    }

    fn intent(&self, index: usize, agent: &Agent) -> Option<&'a Intent> {
        match self.decisions {
            Decided::All(tick) => tick.decisions.intents().get(index),
            Decided::SoFar(it) => (it.me.id == agent.id).then_some(it.intent),
        }
    }

    /// The same as [`Scope::field`], with no search for the name.
    #[inline]
    pub(crate) fn table_field(&self, of: Val<'a>, field: TableField) -> Val<'a> {
        let Val::Agent(index, agent) = of else { return self.field(of, field.name()) };
        let value = match field {
            TableField::Agent(field) => Some((field.get)(agent)),
            TableField::Intent(field) => self.intent(index, agent).map(field.get),
        };
        value.map_or(Val::NO_FIELD, |value| self.field_value(value))
    }

    /// The field or entry of this name; `Missing` if there is none.
    pub(crate) fn field(&self, of: Val<'a>, name: &str) -> Val<'a> {
        if let Val::Props(props) = of {
            return props.get(name).map_or(Val::NO_FIELD, Val::from);
        }
        let lack = match &of {
            Val::Values(stack) if self.layers(*stack).next().is_some() => Lack::Value,
            Val::Agents | Val::Facts => Lack::Value,
            other => other.lack().unwrap_or(Lack::Field),
        };
        self.find_field(of, name).unwrap_or(Val::Missing(lack))
    }

    /// The item at this place in a list; `Missing` if there is none.
    pub(crate) fn item(&self, of: Val<'a>, index: i64) -> Val<'a> {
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
    pub(crate) fn opened(&self, value: Val<'a>) -> Val<'a> {
        let frame = self.frame;
        let layer = |source, index| Val::Layer(Stack { source, only: Some(index) });
        match value {
            Val::Vector(vector, parts) => {
                Val::List((0..parts).map(|part| Val::Single(vector[part])).collect())
            }
            Val::Layers(source) => {
                Val::List((0..self.all_layers(source).count()).map(|i| layer(source, i)).collect())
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
                let sources = self.reports().iter().map(|report| report.source);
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
    pub(crate) fn keys(&self, value: Val<'a>) -> Vec<String> {
        if let Val::Layers(source) = value {
            return self.all_layers(source).map(|(note, _)| note.layer.to_string()).collect();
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
            Val::Agent(_, agent) => match TableField::named(name) {
                Some(field) => Some(self.table_field(of, field)),
                None => Some(reader(STACK, name)?(self, agent)),
            },
            Val::Layer(stack) => {
                let (note, detail) = self.layers(stack).next()?;
                Some(reader(LAYER, name)?(self, stack, note, detail))
            }
            Val::Event(event) => Some(reader(EVENT, name)?(self, event)),
            Val::Stimulus(stimulus) => Some(reader(STIMULUS, name)?(self, stimulus)),
            Val::Agents => self.named(name),
            Val::Facts => self.frame.facts.get(name).map(Val::from),
            Val::Layers(source) => {
                let exact = self.all_layers(source).position(|(note, _)| note.layer == name);
                let nested =
                    || self.all_layers(source).position(|(note, _)| is_called(&note.layer, name));
                let index = exact.or_else(nested)?;
                Some(Val::Layer(Stack { source, only: Some(index) }))
            }
            Val::State(stack) => {
                (name == "mode").then(|| self.mode(stack)).flatten().or_else(|| {
                    self.states(stack)
                        .find_map(|mut state| Some(state.get_mut(name)?.take().into()))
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

    pub(crate) fn agent(&self, id: Option<AgentId>) -> Val<'a> {
        let index = id.and_then(|id| self.frame.index_of(id));
        index.map_or(Val::Null, |index| Val::Agent(index, &self.frame.agents[index]))
    }

    fn named(&self, name: &str) -> Option<Val<'a>> {
        let agents = &self.frame.agents;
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
        self.all_layers(stack.source).skip(skip).take(take)
    }

    fn all_layers(
        &self,
        source: Source,
    ) -> impl Iterator<Item = (&'a Note, Option<&'a LayerDetail>)> {
        let finished = self.tick().into_iter().flat_map(move |tick| tick.layers(source));
        let so_far = if self.tick().is_none() { self.notes(source) } else { &[] };
        finished.chain(so_far.iter().filter(|note| !note.is_stack()).map(|note| (note, None)))
    }

    fn states(&self, stack: Stack) -> impl Iterator<Item = Value> {
        self.layers(stack).filter_map(|(note, detail)| match self.decisions {
            Decided::All(_) => Some(detail?.state.value()),
            Decided::SoFar(it) => Some((it.state)(note.layer)?.value()),
        })
    }

    fn details(&self, stack: Stack) -> impl Iterator<Item = &'a LayerDetail> {
        self.layers(stack).filter_map(|(_, detail)| detail)
    }

    pub(crate) fn mode(&self, stack: Stack) -> Option<Val<'a>> {
        self.layers(stack).find_map(|(note, _)| note.mode).map(|mode| Val::text(mode.as_str()))
    }

    fn values(&self, stack: Stack) -> impl Iterator<Item = (&'a str, Val<'a>)> {
        let numbers = self.details(stack).flat_map(LayerDetail::numbers);
        numbers.map(|(name, number)| (name.as_str(), Val::Single(number)))
    }

    /// The fields of every state in the stack as one map, or else the first state that is not null.
    fn whole_state(&self, stack: Stack) -> Val<'a> {
        let states = self.states(stack).map(Val::from);
        let merged = states.reduce(|first, next| match (first, next) {
            (Val::Map(first), Val::Map(next)) => Val::Map([first, next].concat()),
            (Val::Null, next) | (_, next @ Val::Map(_)) => next,
            (first, _) => first,
        });
        merged.unwrap_or(Val::NO_FIELD)
    }
}
