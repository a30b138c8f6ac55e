//! The parameters and states of one layer for every agent of a kind. Types are erased here, once
//! for the column, so that the layer runs as a batch. A coach or a rule is a column of one row.

use super::batch::{self, Batch, LayerOutput};
use super::params::{Change, Checks, LayerParams, Params};
use super::rows::{self, Split};
use crate::digest::Digest;
use crate::{
    Agent, AgentId, Behaviour, Body, Chooser, Coach, CoachCx, Cx, Data, Error, Facts, Frame, Level,
    Order, Rule, RuleCx, StateJson, edit,
};
use serde_json::Value;
use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::marker::PhantomData;
use std::sync::Arc;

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
    fn params(&self) -> &LayerParams;
    fn params_mut(&mut self) -> &mut LayerParams;
    fn state(&self, row: usize) -> StateJson;
    fn set_state(&mut self, row: usize, change: Change<'_>) -> Result<(), Error>;
    fn digest_state(&self, row: usize, digest: &mut Digest);
    /// As MessagePack, unless the state refuses to be written.
    fn packed_state(&self, row: usize) -> Option<Vec<u8>>;
    fn load_state(&mut self, row: usize, saved: Saved<'_>) -> Result<(), Error>;
    fn ids_set_aside(&self) -> Vec<AgentId>;
    /// Takes out the rows of those among `ids` that are `away`, and remembers their states.
    fn set_aside(&mut self, ids: &[AgentId], away: &BTreeSet<AgentId>);
}

#[derive(Clone)]
pub(super) struct Column<P, S> {
    params: LayerParams,
    pub(super) states: Vec<S>,
    set_aside: SetAside,
    of_type: PhantomData<P>,
}

/// The states of suspended agents that are out of the frame. They have no type here, so that the
/// map is not compiled again for every behaviour.
#[derive(Clone, Default)]
struct SetAside(BTreeMap<AgentId, Arc<dyn Any + Send + Sync>>);

impl SetAside {
    #[inline(never)]
    fn put(&mut self, agent: AgentId, state: Arc<dyn Any + Send + Sync>) {
        self.0.insert(agent, state);
    }

    #[inline(never)]
    fn take(&mut self, agent: AgentId) -> Option<Arc<dyn Any + Send + Sync>> {
        self.0.remove(&agent)
    }

    #[inline(never)]
    fn ids(&self) -> Vec<AgentId> {
        self.0.keys().copied().collect()
    }

    #[inline(never)]
    fn copy(&self) -> Self {
        self.clone()
    }
}

pub(crate) fn empty<P: Data, S: Data>(checks: Checks<P>) -> Box<dyn Store> {
    Box::new(Column::<P, S>::new(LayerParams::new(checks)))
}

impl<P: Data, S: Data> Default for Column<P, S> {
    fn default() -> Self {
        Self::new(LayerParams::new(Checks::<P>::default()))
    }
}

impl<P: Data, S: Data> Column<P, S> {
    fn new(params: LayerParams) -> Self {
        Self { params, states: Vec::new(), set_aside: SetAside::default(), of_type: PhantomData }
    }

    pub(super) fn of(store: &mut dyn Store) -> &mut Self {
        (store as &mut dyn Any)
            .downcast_mut()
            .expect("a definition's runner and store share their types")
    }

    pub(super) fn parts(&mut self) -> (Params<'_, P>, &mut [S]) {
        (self.params.typed(), &mut self.states)
    }

    /// [`Column::parts`] for runs of so many rows.
    pub(super) fn split<'a>(
        &'a mut self,
        sizes: &[usize],
    ) -> impl Iterator<Item = (Params<'a, P>, &'a mut [S])> {
        let (params, mut states) = (&self.params, &mut self.states[..]);
        sizes.iter().filter_map(move |&size| Some((params.typed(), states.split_off_mut(..size)?)))
    }

    /// Those of suspended agents too.
    pub(super) fn change_every_state(&mut self, mut change: impl FnMut(&mut S)) {
        self.states.iter_mut().for_each(&mut change);
        for agent in self.set_aside.ids() {
            let mut state = self.returning(Some(agent));
            change(&mut state);
            self.set_aside.put(agent, Arc::new(state));
        }
    }

    /// The state that was set aside for it, or a fresh one.
    #[inline(never)]
    fn returning(&mut self, agent: Option<AgentId>) -> S {
        let state = agent.and_then(|id| self.set_aside.take(id)?.downcast().ok());
        state.map(Arc::unwrap_or_clone).unwrap_or_default()
    }
}

impl<P: Data, S: Data> Store for Column<P, S> {
    fn fork(&self) -> Box<dyn Store> {
        Box::new(Self {
            states: self.states.clone(),
            set_aside: self.set_aside.copy(),
            ..Self::new(self.params.clone())
        })
    }

    fn fork_params(&self, agent: Option<AgentId>) -> Box<dyn Store> {
        Box::new(Self::new(self.params.fork(agent)))
    }

    fn rearrange(&mut self, old_ids: &[AgentId], ids: &[AgentId], suspended: &BTreeSet<AgentId>) {
        let old_states = std::mem::replace(&mut self.states, Vec::with_capacity(ids.len()));
        let mut old = old_ids.iter().copied().zip(old_states).peekable();
        for id in ids.iter().copied().map(Some).chain([None]) {
            while let Some((left, state)) =
                old.next_if(|(old_id, _)| id.is_none_or(|id| *old_id < id))
            {
                if suspended.contains(&left) {
                    self.set_aside.put(left, Arc::new(state));
                }
            }
            if id.is_some() {
                let stayed = old.next_if(|(old_id, _)| Some(*old_id) == id);
                let state = stayed.map_or_else(|| self.returning(id), |(_, state)| state);
                self.states.push(state);
            }
        }
        self.params.keep_only(&|id| ids.binary_search(id).is_ok() || suspended.contains(id));
    }

    fn add_row(&mut self, row: usize, agent: Option<AgentId>) {
        let state = self.returning(agent);
        self.states.insert(row, state);
    }

    fn forget(&mut self, agent: AgentId) {
        self.set_aside.take(agent);
        self.params.forget(agent);
    }

    fn params(&self) -> &LayerParams {
        &self.params
    }

    fn params_mut(&mut self) -> &mut LayerParams {
        &mut self.params
    }

    fn state(&self, row: usize) -> StateJson {
        state_json(&self.states[row])
    }

    fn set_state(&mut self, row: usize, change: Change<'_>) -> Result<(), Error> {
        self.states[row] = edit::read(&change.applied_to(edit::to_json(&self.states[row]))?)?;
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

    fn ids_set_aside(&self) -> Vec<AgentId> {
        self.set_aside.ids()
    }

    fn set_aside(&mut self, ids: &[AgentId], away: &BTreeSet<AgentId>) {
        for (&id, state) in ids.iter().zip(std::mem::take(&mut self.states)) {
            match away.contains(&id) {
                true => self.set_aside.put(id, Arc::new(state)),
                false => self.states.push(state),
            }
        }
    }
}

pub(super) fn state_json(state: &impl Data) -> StateJson {
    // Room for most states, which would otherwise grow twice.
    let mut text = Vec::with_capacity(size_of_val(state).min(128) * 4);
    let written = serde_json::to_writer(&mut text, state).ok();
    StateJson(written.and_then(|()| String::from_utf8(text).ok()).unwrap_or_default())
}

/// The code that runs a column, with its types put back.
#[derive(Clone, Copy)]
pub(crate) enum Runner {
    /// `batch` serves a kind with no chooser, and `split` one that has.
    Behaviour {
        batch: fn(&mut dyn Store, Batch<'_, '_>, &mut LayerOutput),
        split: Split,
        prepare: fn(&dyn Store, &Body, &Level),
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
            prepare: |store, body, level| store.params().typed::<B>().shared.prepare(body, level),
            explain_other: |store, row, other, cx| {
                let Some(column) = (store as &dyn Any).downcast_ref::<Column<B, B::State>>() else {
                    return;
                };
                let state = row.map(|row| column.states[row].clone()).unwrap_or_default();
                column.params.typed::<B>().of(cx.me.id).explain_other(&state, other, cx);
            },
        }
    }

    pub(crate) fn chooser<C: Chooser>() -> Self {
        Self::Chooser(rows::split_choosers::<C>)
    }

    pub(crate) fn coach<C: Coach>() -> Self {
        Self::Coach(|store, orders, cx| {
            let (params, states) = Column::<C, C::State>::of(store).parts();
            params.shared.direct(&mut states[0], orders, cx);
        })
    }

    pub(crate) fn rule<R: Rule>() -> Self {
        Self::Rule {
            judge: |store, cx| {
                let (params, states) = Column::<R, R::State>::of(store).parts();
                params.shared.judge(&mut states[0], cx);
            },
            announce: |store, frame, facts| {
                let (params, states) = Column::<R, R::State>::of(store).parts();
                params.shared.announce(&states[0], frame, facts);
            },
        }
    }
}
