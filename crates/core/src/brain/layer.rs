//! One use of a behaviour, coach or rule, with its parameters and states.

use super::batch::LayerOutput;
use super::column::{Saved, Store};
use super::params::Change;
use crate::digest::Digest;
use crate::edit::{self, LayerPath, Part};
use crate::{
    AgentId, Definition, Error, FailureCause, Label, LayerSpec, Registry, Report, Rng, Role,
    Source, Trace,
};
use crate::{limits, outline};
use serde_json::Value;
use std::sync::Arc;

pub(crate) struct Layer {
    /// The definition's name, with `#2` for its second use in one stack, after the stacks above it.
    pub(crate) name: Label,
    pub(crate) definition: Arc<Definition>,
    pub(crate) store: Box<dyn Store>,
    /// Keyed by the seed and `name`, so that inserting a layer does not reshuffle the others.
    pub(crate) rng: Rng,
}

impl Clone for Layer {
    fn clone(&self) -> Self {
        Self {
            name: self.name,
            definition: self.definition.clone(),
            store: self.store.fork(),
            rng: self.rng.clone(),
        }
    }
}

/// What building a layer needs to know of the setup.
#[derive(Clone, Copy)]
pub(crate) struct Builder<'a> {
    pub(crate) registry: &'a Registry,
    pub(crate) seed: u64,
    pub(crate) kinds: &'a [Label],
}

impl Builder<'_> {
    /// A coach or a rule. An error's place is 0 for the name or 1 for the parameters, as in the scenario's tuple.
    pub(crate) fn layer(
        self,
        role: Role,
        spec: &LayerSpec,
        uses_before: usize,
    ) -> Result<Layer, Error> {
        let name = match uses_before {
            0 => Label::intern(&spec.name),
            _ => Label::intern(&format!("{}#{}", spec.name, uses_before + 1)),
        };
        let mut layer = self.blank(role, &spec.name, name).map_err(|error| error.within(0))?;
        self.give_params(&mut layer, &spec.params).map_err(|error| error.within(1))?;
        layer.store.add_row(0, None);
        Ok(layer)
    }

    /// A layer with its default parameters and no rows.
    pub(super) fn blank(self, role: Role, definition: &str, name: Label) -> Result<Layer, Error> {
        let definition = self.registry.definition(role, definition)?.clone();
        let store = definition.empty.fork();
        Ok(Layer { name, definition, store, rng: Rng::new(self.seed, &name) })
    }

    pub(super) fn give_params(self, layer: &mut Layer, value: &Value) -> Result<(), Error> {
        let schema = &layer.definition.schema;
        layer.store.params_mut().set(None, Change { fields: &[], value, schema, kinds: self.kinds })
    }

    pub(crate) fn stack(self, role: Role, specs: &[LayerSpec]) -> Result<Vec<Layer>, Error> {
        if specs.len() > limits::LAYERS {
            return Err(Error::new(format!(
                "{} layers is past the limit of {}",
                specs.len(),
                limits::LAYERS
            )));
        }
        let build = |(index, spec): (usize, &LayerSpec)| {
            let uses_before = specs[..index].iter().filter(|other| other.name == spec.name).count();
            self.layer(role, spec, uses_before).map_err(|error| error.within(index))
        };
        specs.iter().enumerate().map(build).collect()
    }
}

/// Whose parameters and state are meant: a kind's, a coach's or rule's, or one agent's.
#[derive(Clone, Copy)]
pub(crate) enum Holder {
    Kind,
    CoachOrRule,
    /// With its row in the columns, once it has one.
    Agent(AgentId, Option<usize>),
}

impl Holder {
    pub(super) fn agent(self) -> Option<AgentId> {
        match self {
            Self::Agent(id, _) => Some(id),
            _ => None,
        }
    }

    fn index(self) -> Result<usize, Error> {
        match self {
            Self::CoachOrRule => Ok(0),
            Self::Agent(_, Some(row)) => Ok(row),
            Self::Agent(_, None) => {
                Err(Error::new("this agent has not been in a frame yet, or is suspended"))
            }
            Self::Kind => Err(Error::new("a kind has no state; set an agent's")),
        }
    }
}

impl Layer {
    /// Where the layer of this name is in `stack`.
    pub(crate) fn position(stack: &[Self], name: Label) -> Result<usize, Error> {
        outline::position("layer", stack.iter().map(|layer| layer.name.as_str()), &name)
    }

    pub(crate) fn get(&self, holder: Holder, path: &LayerPath) -> Result<Value, Error> {
        let mut whole = match path.part {
            Part::Params => self.store.params().json(holder.agent()),
            Part::State => self.store.state(holder.index()?).value(),
        };
        edit::field(&mut whole, &path.fields).map(Value::take)
    }

    pub(crate) fn set(
        &mut self,
        holder: Holder,
        path: &LayerPath,
        value: &Value,
        kinds: &[Label],
    ) -> Result<(), Error> {
        let change = |schema| Change { fields: &path.fields, value, schema, kinds };
        match path.part {
            Part::Params => {
                self.store.params_mut().set(holder.agent(), change(&self.definition.schema))
            }
            Part::State => {
                self.store.set_state(holder.index()?, change(&self.definition.state_schema))
            }
        }
    }

    /// A state as a scenario writes it, unless it is fresh.
    pub(crate) fn written_state(&self, row: usize) -> Option<Value> {
        let mut fresh = self.definition.empty.fork();
        fresh.add_row(0, None);
        Some(self.store.state(row)).filter(|state| *state != fresh.state(0)).map(|it| it.value())
    }

    /// A coach's or a rule's parameters, without those that are at their defaults.
    pub(crate) fn written_params(&self) -> Value {
        let (mut params, defaults) =
            (self.store.params().json(None), self.definition.empty.params().json(None));
        if let Value::Object(fields) = &mut params {
            fields.retain(|name, value| defaults.get(name) != Some(value));
        }
        if params.is_null() { serde_json::Map::new().into() } else { params }
    }

    /// Gives a coach or a rule the state that it had in a recording.
    pub(crate) fn restage(&mut self, state: &Value) -> Result<(), Error> {
        self.store.load_state(0, Saved::Json(state)).map_err(|error| Self::starts_afresh(&error))
    }

    pub(super) fn starts_afresh(cause: &Error) -> Error {
        Error::new(format!("today's code cannot read this state, so it starts afresh ({cause})"))
    }

    /// The same layer with no states.
    pub(super) fn trial(&self, holder: Holder) -> Self {
        let (definition, rng) = (self.definition.clone(), self.rng.clone());
        Self { name: self.name, definition, store: self.store.fork_params(holder.agent()), rng }
    }

    /// Wraps up one tick of a coach or a rule.
    pub(crate) fn report(
        &self,
        source: Source,
        mut trace: Trace,
        result: Result<(), FailureCause>,
        output: &mut LayerOutput,
    ) -> Report {
        let mut digest = Digest::default();
        if let Source::Coach(team) = source {
            digest.bytes(team.as_bytes());
        }
        self.store.digest_state(0, &mut digest);
        let note = output.collect(source, self.name, &mut trace, result, &digest);
        let detail = trace.detail.map(|mut detail| {
            detail.state = self.store.state(0);
            *detail
        });
        Report { source, note, detail }
    }
}
