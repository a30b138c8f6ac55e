//! The parameters of one layer: its kind's, and those that agents have of their own.
//!
//! As little as can be is generic here, since that is compiled again for every behaviour.

use crate::{AgentId, Data, Declared, Error, Label, edit};
use serde_json::Value;
use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A new value for some fields, and what the result must satisfy.
#[derive(Clone, Copy)]
pub(crate) struct Change<'a> {
    pub(crate) fields: &'a [String],
    pub(crate) value: &'a Value,
    pub(crate) schema: &'a Value,
    pub(crate) kinds: &'a [Label],
}

impl Change<'_> {
    pub(super) fn applied_to(self, mut json: Value) -> Result<Value, Error> {
        edit::patch(&mut json, self.fields, self.value)?;
        // Only as a second try, since a plugin's own enum may have a variant named `Vec2`.
        if edit::validate(&json, self.schema, self.kinds).is_err() {
            edit::drop_vector_names(&mut json);
            edit::validate(&json, self.schema, self.kinds)?;
        }
        Ok(json)
    }
}

/// What a definition asks of its parameters beyond their schema.
#[derive(Clone)]
pub(crate) struct Checks<P> {
    pub(crate) together: fn(&P) -> Result<(), String>,
    pub(crate) names: fn(&P, &Declared<'_>) -> Result<(), Error>,
    pub(crate) warnings: fn(&P, &[bool]) -> Vec<Error>,
    pub(crate) can_fail: bool,
}

impl<P> Default for Checks<P> {
    fn default() -> Self {
        Self {
            together: |_| Ok(()),
            names: |_, _| Ok(()),
            warnings: |_, _| Vec::new(),
            can_fail: false,
        }
    }
}

/// One set of parameters, without its type.
trait Untyped: Any + Send + Sync {
    fn json(&self) -> Value;
    /// Another set of the same type.
    fn read(&self, json: &Value) -> Result<Arc<dyn Untyped>, Error>;
    fn check_together(&self) -> Result<(), String>;
    fn check_names(&self, declared: &Declared<'_>) -> Result<(), Error>;
    fn warnings(&self, can_fail: &[bool]) -> Vec<Error>;
}

struct Typed<P>(P, Checks<P>);

impl<P: Data> Untyped for Typed<P> {
    fn json(&self) -> Value {
        edit::to_json(&self.0)
    }

    fn read(&self, json: &Value) -> Result<Arc<dyn Untyped>, Error> {
        Ok(Arc::new(Self(edit::read(json)?, self.1.clone())))
    }

    fn check_together(&self) -> Result<(), String> {
        (self.1.together)(&self.0)
    }

    fn check_names(&self, declared: &Declared<'_>) -> Result<(), Error> {
        (self.1.names)(&self.0, declared)
    }

    fn warnings(&self, can_fail: &[bool]) -> Vec<Error> {
        (self.1.warnings)(&self.0, can_fail)
    }
}

/// One agent's own parameters. The patches are kept so that its other fields follow its kind's.
#[derive(Clone)]
struct Override {
    patches: Vec<(Vec<String>, Value)>,
    params: Arc<dyn Untyped>,
}

#[derive(Clone)]
pub(crate) struct LayerParams {
    defaults: Arc<dyn Untyped>,
    shared: Arc<dyn Untyped>,
    overrides: Arc<BTreeMap<AgentId, Override>>,
}

/// The same with their type put back.
pub(super) struct Params<'a, P> {
    pub(super) shared: &'a P,
    all: &'a LayerParams,
}

impl<'a, P: Data> Params<'a, P> {
    #[inline(always)]
    pub(super) fn of(&self, agent: AgentId) -> &'a P {
        if self.all.overrides.is_empty() { self.shared } else { typed(self.all.of(Some(agent))) }
    }
}

fn typed<P: Data>(params: &dyn Untyped) -> &P {
    &(params as &dyn Any)
        .downcast_ref::<Typed<P>>()
        .expect("a definition's runner and parameters share their type")
        .0
}

impl LayerParams {
    pub(super) fn new<P: Data>(checks: Checks<P>) -> Self {
        let defaults: Arc<dyn Untyped> = Arc::new(Typed(P::default(), checks));
        Self { shared: defaults.clone(), defaults, overrides: Arc::default() }
    }

    pub(super) fn typed<P: Data>(&self) -> Params<'_, P> {
        Params { shared: typed(&*self.shared), all: self }
    }

    fn of(&self, agent: Option<AgentId>) -> &dyn Untyped {
        &**agent.and_then(|id| self.overrides.get(&id)).map_or(&self.shared, |own| &own.params)
    }

    /// A copy on which to try a change of the kind's or one agent's parameters.
    pub(super) fn fork(&self, agent: Option<AgentId>) -> Self {
        // A change to one agent would otherwise copy the parameters of every other.
        let own = |id| {
            Arc::new(BTreeMap::from_iter(self.overrides.get(&id).map(|own| (id, own.clone()))))
        };
        Self { overrides: agent.map_or_else(|| self.overrides.clone(), own), ..self.clone() }
    }

    pub(super) fn keep_only(&mut self, is_kept: &dyn Fn(&AgentId) -> bool) {
        if !self.overrides.keys().all(is_kept) {
            Arc::make_mut(&mut self.overrides).retain(|id, _| is_kept(id));
        }
    }

    pub(super) fn forget(&mut self, agent: AgentId) {
        if self.overrides.contains_key(&agent) {
            Arc::make_mut(&mut self.overrides).remove(&agent);
        }
    }

    pub(crate) fn json(&self, agent: Option<AgentId>) -> Value {
        self.of(agent).json()
    }

    pub(crate) fn set(&mut self, agent: Option<AgentId>, change: Change<'_>) -> Result<(), Error> {
        let changed =
            |old: &dyn Untyped, change: Change<'_>| old.read(&change.applied_to(old.json())?);
        let checked =
            |params: Arc<dyn Untyped>| params.check_together().map(|()| params).map_err(Error::new);
        let params = checked(changed(self.of(agent), change)?)?;
        if let Some(id) = agent {
            let overrides = Arc::make_mut(&mut self.overrides);
            let mut patches = overrides.remove(&id).map(|own| own.patches).unwrap_or_default();
            // A patch with no fields is merged, so only its exact repeat makes it needless.
            patches.retain(|(fields, value)| {
                fields != change.fields || (fields.is_empty() && value != change.value)
            });
            patches.push((change.fields.to_vec(), change.value.clone()));
            overrides.insert(id, Override { patches, params });
            return Ok(());
        }
        let mut overrides = BTreeMap::clone(&self.overrides);
        for own in overrides.values_mut() {
            let patch = |params: Arc<dyn Untyped>, (fields, value): &(Vec<String>, Value)| {
                changed(&*params, Change { fields, value, ..change })
            };
            own.params = checked(own.patches.iter().try_fold(params.clone(), patch)?)?;
        }
        (self.shared, self.overrides) = (params, Arc::new(overrides));
        Ok(())
    }

    /// Puts the kind's back to their defaults, for [`LayerParams::set`] to start from.
    pub(crate) fn clear(&mut self, and_each_agents: bool) {
        self.shared = self.defaults.clone();
        if and_each_agents {
            self.overrides = Arc::default();
        }
    }

    pub(crate) fn check_names(
        &self,
        agent: Option<AgentId>,
        declared: &Declared<'_>,
    ) -> Result<(), Error> {
        self.of(agent).check_names(declared)
    }

    pub(crate) fn warnings(&self, can_fail: &[bool]) -> Vec<Error> {
        self.shared.warnings(can_fail)
    }

    /// The changes that make one agent's own parameters, or everyone's, in order.
    pub(crate) fn patches(&self, agent: Option<AgentId>) -> Vec<(AgentId, Vec<String>, Value)> {
        let ids = agent.map_or(AgentId(0)..=AgentId(u64::MAX), |id| id..=id);
        let each = self.overrides.range(ids).flat_map(|(&id, own)| {
            own.patches.iter().map(move |(fields, value)| (id, fields.clone(), value.clone()))
        });
        each.collect()
    }
}
