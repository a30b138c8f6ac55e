//! Where in a run a query holds.

use crate::{Query, QueryError};
use serde::Serialize;
use std::collections::BTreeMap;
use std::fmt;
use tickscope_core::{Name, Tick};
use tickscope_query::Spelling;

/// A stretch of ticks on which a query holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Match {
    /// For whom; `None` if the query does not use `agent`.
    pub agent: Option<Name>,
    /// The first tick.
    pub from: u64,
    /// The last tick.
    pub to: u64,
}

/// A query being tried on one tick after another: `find`, or a breakpoint.
#[derive(Clone, Debug)]
pub struct Search {
    query: Query,
    spelling: Spelling,
    matches: Vec<Match>,
    /// Which of `matches` held on the last tick.
    open: BTreeMap<Option<Name>, usize>,
}

impl Search {
    /// A search that has seen no tick.
    pub fn new(query: Query) -> Self {
        Self { spelling: Spelling::new(&query), query, matches: Vec::new(), open: BTreeMap::new() }
    }

    /// What it looks for.
    pub fn query(&self) -> &Query {
        &self.query
    }

    /// Tries the next tick, and returns the matches that begin on it. A breakpoint stops on those.
    pub fn push(&mut self, tick: &Tick) -> Result<&[Match], QueryError> {
        self.spelling.push(tick);
        let (now, known) = (tick.frame.tick, self.matches.len());
        for agent in self.query.matches(tick)? {
            let index = *self.open.entry(agent.clone()).or_insert(self.matches.len());
            match self.matches.get_mut(index) {
                Some(going_on) => going_on.to = now,
                None => self.matches.push(Match { agent, from: now, to: now }),
            }
        }
        self.open.retain(|_, index| self.matches[*index].to == now);
        Ok(&self.matches[known..])
    }

    /// The matches so far, in the order that they began.
    pub fn matches(&self) -> &[Match] {
        &self.matches
    }

    /// Drops the matches that have ended, for a run that has no end.
    #[doc(hidden)]
    pub fn forget_ended(&mut self) {
        let old = std::mem::take(&mut self.matches);
        for index in self.open.values_mut() {
            self.matches.push(old[std::mem::replace(index, self.matches.len())].clone());
        }
    }

    /// Fails if the query uses a name that no tick has had so far. A later tick may still bring it.
    pub fn check_names(&self) -> Result<(), QueryError> {
        self.spelling.check()
    }

    /// Every match, unless the query uses a name that the run never had.
    pub fn finish(self) -> Result<Vec<Match>, QueryError> {
        self.check_names().map(|()| self.matches)
    }
}

impl fmt::Display for Match {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(agent) = &self.agent {
            write!(f, "{agent}, ")?;
        }
        match (self.from, self.to) {
            (from, to) if from == to => write!(f, "tick {from}"),
            (from, to) => write!(f, "ticks {from} to {to}"),
        }
    }
}
