//! The parameters and states of one layer for every agent of a kind. Types are erased here, once
//! for the column, so that the layer runs as a batch. A coach or a rule is a column of one row.

use super::batch::{self, Batch, LayerOutput};
use super::rows::{self, Split};
use crate::digest::Digest;
use crate::{
    Agent, AgentId, Behaviour, Chooser, Coach, CoachCx, Cx, Data, Declared, Error, Facts, Frame,
    Label, Order, Rule, RuleCx, StateJson, edit,
};
use serde_json::Value;
use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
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
    fn applied_to<T: Data>(self, old: &T) -> Result<T, Error> {
        let mut json = edit::to_json(old);
        edit::patch(&mut json, self.fields, self.value)?;
        // Only as a second try, since a plugin's own enum may have a variant named `Vec2`.
        if edit::validate(&json, self.schema, self.kinds).is_err() {
            edit::drop_vector_names(&mut json);
            edit::validate(&json, self.schema, self.kinds)?;
        }
        edit::read(&json)
    }
}

/// A state that was taken out of a column.
#[derive(Clone, Copy)]
pub(crate) enum Saved<'a> {
    Packed(&'a [u8]),
    Json(&'a Value),
}

/// A column without its types.
pub(crate) trait Store: Any + Send + Sync {
    fn fork(&self) -> Box<dyn Store>;
    /// A copy without the states, on which to try a change of the kind's or one agent's parameters.
    fn fork_params(&self, agent: Option<AgentId>) -> Box<dyn Store>;
    /// Gives each of `ids` the state that it had among `old_ids` or while suspended, or a fresh one.
    /// Of those that leave, only the `suspended` are remembered.
    fn rearrange(&mut self, old_ids: &[AgentId], ids: &[AgentId], suspended: &BTreeSet<AgentId>);
    fn add_row(&mut self, row: usize, agent: Option<AgentId>);
    /// Drops the state and parameters of an agent that has no row.
    fn forget(&mut self, agent: AgentId);
    fn params(&self, agent: Option<AgentId>) -> Value;
    fn set_params(&mut self, agent: Option<AgentId>, change: Change<'_>) -> Result<(), Error>;
    /// Puts the kind's parameters back to their defaults, for `set_params` to start from.
    fn clear_params(&mut self, and_each_agents: bool);
    fn check_names(&self, agent: Option<AgentId>, declared: &Declared<'_>) -> Result<(), Error>;
    fn warnings(&self, can_fail: &[bool]) -> Vec<Error>;
    fn state(&self, row: usize) -> StateJson;
    fn set_state(&mut self, row: usize, change: Change<'_>) -> Result<(), Error>;
    fn digest_state(&self, row: usize, digest: &mut Digest);
    /// As MessagePack, unless the state refuses to be written.
    fn packed_state(&self, row: usize) -> Option<Vec<u8>>;
    fn load_state(&mut self, row: usize, saved: Saved<'_>) -> Result<(), Error>;
    /// The changes that make one agent's own parameters, or everyone's, in order.
    fn patches(&self, agent: Option<AgentId>) -> Vec<(AgentId, Vec<String>, Value)>;
    fn ids_set_aside(&self) -> Vec<AgentId>;
    /// Takes out the rows of those among `ids` that are `away`, and remembers their states.
    fn set_aside(&mut self, ids: &[AgentId], away: &BTreeSet<AgentId>);
}

/// One agent's own parameters. The patches are kept so that its other fields follow its kind's.
#[derive(Clone)]
pub(super) struct Override<P> {
    patches: Vec<(Vec<String>, Value)>,
    params: P,
}

#[derive(Clone, Default)]
pub(super) struct Column<P, S> {
    shared: Arc<P>,
    overrides: Arc<BTreeMap<AgentId, Override<P>>>,
    pub(super) states: Vec<S>,
    /// The states of suspended agents that are out of the frame.
    set_aside: BTreeMap<AgentId, S>,
    checks: Checks<P>,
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

/// The parameters of every agent of a column.
pub(super) struct Params<'a, P>(&'a P, &'a BTreeMap<AgentId, Override<P>>);

impl<'a, P> Params<'a, P> {
    #[inline(always)]
    pub(super) fn of(&self, agent: AgentId) -> &'a P {
        let own = if self.1.is_empty() { None } else { self.1.get(&agent) };
        own.map_or(self.0, |own| &own.params)
    }
}

pub(crate) fn empty<P: Data, S: Data>(checks: Checks<P>) -> Box<dyn Store> {
    Box::new(Column::<P, S> { checks, ..Column::default() })
}

impl<P: Data, S: Data> Column<P, S> {
    pub(super) fn of(store: &mut dyn Store) -> &mut Self {
        (store as &mut dyn Any)
            .downcast_mut()
            .expect("a definition's runner and store share their types")
    }

    pub(super) fn parts(&mut self) -> (Params<'_, P>, &mut [S]) {
        (Params(&self.shared, &self.overrides), &mut self.states)
    }

    /// [`Column::parts`] for runs of so many rows.
    pub(super) fn split<'a>(
        &'a mut self,
        sizes: &[usize],
    ) -> impl Iterator<Item = (Params<'a, P>, &'a mut [S])> {
        let (Params(shared, overrides), mut states) = self.parts();
        sizes.iter().filter_map(move |&size| {
            Some((Params(shared, overrides), states.split_off_mut(..size)?))
        })
    }

    /// Those of suspended agents too.
    pub(super) fn every_state(&mut self) -> impl Iterator<Item = &mut S> {
        self.states.iter_mut().chain(self.set_aside.values_mut())
    }

    fn checked(&self, params: P) -> Result<P, Error> {
        (self.checks.together)(&params).map_err(Error::new)?;
        Ok(params)
    }

    fn params_of(&self, agent: Option<AgentId>) -> &P {
        agent.and_then(|id| self.overrides.get(&id)).map_or(&self.shared, |own| &own.params)
    }
}

impl<P: Data, S: Data> Store for Column<P, S> {
    fn fork(&self) -> Box<dyn Store> {
        Box::new(self.clone())
    }

    fn fork_params(&self, agent: Option<AgentId>) -> Box<dyn Store> {
        // A change to one agent would otherwise copy the parameters of every other.
        let own = |id| {
            Arc::new(BTreeMap::from_iter(self.overrides.get(&id).map(|own| (id, own.clone()))))
        };
        let (shared, overrides) =
            (self.shared.clone(), agent.map_or_else(|| self.overrides.clone(), own));
        Box::new(Self { shared, overrides, checks: self.checks.clone(), ..Self::default() })
    }

    fn rearrange(&mut self, old_ids: &[AgentId], ids: &[AgentId], suspended: &BTreeSet<AgentId>) {
        let old_states = std::mem::replace(&mut self.states, Vec::with_capacity(ids.len()));
        let mut old = old_ids.iter().copied().zip(old_states).peekable();
        for &id in ids {
            while let Some((left, state)) = old.next_if(|(old_id, _)| *old_id < id) {
                self.set_aside.extend(suspended.contains(&left).then_some((left, state)));
            }
            let stayed = old.next_if(|(old_id, _)| *old_id == id).map(|(_, state)| state);
            self.states.push(stayed.or_else(|| self.set_aside.remove(&id)).unwrap_or_default());
        }
        self.set_aside.extend(old.filter(|(left, _)| suspended.contains(left)));

        let is_kept = |id: &AgentId| ids.binary_search(id).is_ok() || suspended.contains(id);
        if !self.overrides.keys().all(is_kept) {
            Arc::make_mut(&mut self.overrides).retain(|id, _| is_kept(id));
        }
    }

    fn add_row(&mut self, row: usize, agent: Option<AgentId>) {
        let state = agent.and_then(|id| self.set_aside.remove(&id));
        self.states.insert(row, state.unwrap_or_default());
    }

    fn forget(&mut self, agent: AgentId) {
        self.set_aside.remove(&agent);
        if self.overrides.contains_key(&agent) {
            Arc::make_mut(&mut self.overrides).remove(&agent);
        }
    }

    fn params(&self, agent: Option<AgentId>) -> Value {
        edit::to_json(self.params_of(agent))
    }

    fn set_params(&mut self, agent: Option<AgentId>, change: Change<'_>) -> Result<(), Error> {
        let params = self.checked(change.applied_to(self.params_of(agent))?)?;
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
            let patch = |params: P, (fields, value): &(Vec<String>, Value)| {
                Change { fields, value, ..change }.applied_to(&params)
            };
            own.params = self.checked(own.patches.iter().try_fold(params.clone(), patch)?)?;
        }
        (self.shared, self.overrides) = (Arc::new(params), Arc::new(overrides));
        Ok(())
    }

    fn clear_params(&mut self, and_each_agents: bool) {
        self.shared = Arc::default();
        if and_each_agents {
            self.overrides = Arc::default();
        }
    }

    fn check_names(&self, agent: Option<AgentId>, declared: &Declared<'_>) -> Result<(), Error> {
        (self.checks.names)(self.params_of(agent), declared)
    }

    fn warnings(&self, can_fail: &[bool]) -> Vec<Error> {
        (self.checks.warnings)(&self.shared, can_fail)
    }

    fn state(&self, row: usize) -> StateJson {
        state_json(&self.states[row])
    }

    fn set_state(&mut self, row: usize, change: Change<'_>) -> Result<(), Error> {
        self.states[row] = change.applied_to(&self.states[row])?;
        Ok(())
    }

    fn digest_state(&self, row: usize, digest: &mut Digest) {
        digest.data(&self.states[row]);
    }

    fn packed_state(&self, row: usize) -> Option<Vec<u8>> {
        rmp_serde::to_vec_named(&self.states[row]).ok()
    }

    fn load_state(&mut self, row: usize, saved: Saved<'_>) -> Result<(), Error> {
        /// Deeper than any state, and shallow enough for any thread's stack.
        const MOST_NESTING: usize = 128;
        self.states[row] = match saved {
            Saved::Json(json) => edit::read(json)?,
            Saved::Packed(bytes) => {
                let mut reader = rmp_serde::Deserializer::from_read_ref(bytes);
                reader.set_max_depth(MOST_NESTING);
                S::deserialize(&mut reader).map_err(|error| Error::new(error.to_string()))?
            }
        };
        Ok(())
    }

    fn patches(&self, agent: Option<AgentId>) -> Vec<(AgentId, Vec<String>, Value)> {
        let ids = agent.map_or(AgentId(0)..=AgentId(u64::MAX), |id| id..=id);
        let each = self.overrides.range(ids).flat_map(|(&id, own)| {
            own.patches.iter().map(move |(fields, value)| (id, fields.clone(), value.clone()))
        });
        each.collect()
    }

    fn ids_set_aside(&self) -> Vec<AgentId> {
        self.set_aside.keys().copied().collect()
    }

    fn set_aside(&mut self, ids: &[AgentId], away: &BTreeSet<AgentId>) {
        for (&id, state) in ids.iter().zip(std::mem::take(&mut self.states)) {
            match away.contains(&id) {
                true => drop(self.set_aside.insert(id, state)),
                false => self.states.push(state),
            }
        }
    }
}

pub(super) fn state_json(state: &impl Data) -> StateJson {
    StateJson(serde_json::to_string(state).unwrap_or_default())
}

/// The code that runs a column, with its types put back.
#[derive(Clone, Copy)]
pub(crate) enum Runner {
    /// `batch` serves a kind with no chooser, and `split` one that has.
    Behaviour {
        batch: fn(&mut dyn Store, Batch<'_, '_>, &mut LayerOutput),
        split: Split,
        /// The row is that of `cx.me`, if it has one yet.
        explain_other: fn(&dyn Store, Option<usize>, &Agent, &mut Cx<'_>),
    },
    Chooser(Split),
    Coach(fn(&mut dyn Store, &mut [Order<'_>], &mut CoachCx<'_>)),
    Rule {
        judge: fn(&mut dyn Store, &mut RuleCx<'_>),
        announce: fn(&mut dyn Store, &Frame, &mut Facts),
    },
}

impl Runner {
    pub(crate) fn behaviour<B: Behaviour>() -> Self {
        Self::Behaviour {
            batch: |store, work, output| batch::run(Column::<B, B::State>::of(store), work, output),
            split: rows::split_leaves::<B>,
            explain_other: |store, row, other, cx| {
                let Some(column) = (store as &dyn Any).downcast_ref::<Column<B, B::State>>() else {
                    return;
                };
                let state = row.map(|row| column.states[row].clone()).unwrap_or_default();
                column.params_of(Some(cx.me.id)).explain_other(&state, other, cx);
            },
        }
    }

    pub(crate) fn chooser<C: Chooser>() -> Self {
        Self::Chooser(rows::split_choosers::<C>)
    }

    pub(crate) fn coach<C: Coach>() -> Self {
        Self::Coach(|store, orders, cx| {
            let column = Column::<C, C::State>::of(store);
            column.shared.direct(&mut column.states[0], orders, cx);
        })
    }

    pub(crate) fn rule<R: Rule>() -> Self {
        Self::Rule {
            judge: |store, cx| {
                let column = Column::<R, R::State>::of(store);
                column.shared.judge(&mut column.states[0], cx);
            },
            announce: |store, frame, facts| {
                let column = Column::<R, R::State>::of(store);
                column.shared.announce(&column.states[0], frame, facts);
            },
        }
    }
}
