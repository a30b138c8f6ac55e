//! One language for breakpoints, searches, expectations and the conditions of choosing layers.
//!
//! The `cel` crate parses it and supplies its text functions. The tree is walked here, so that only
//! the fields that it reads are ever looked at. A [`Query`] reads a finished tick, and a
//! [`Condition`] or a [`Score`] reads an agent that is still deciding.

mod compile;
mod complete;
mod condition;
mod coverage;
mod declared;
mod equality;
mod eval;
mod fields;
mod functions;
mod judge;
mod literals;
mod operators;
mod print;
mod quick;
mod scope;
mod shape;
mod spelling;
mod value;
mod words;

pub use condition::{Condition, Score};
#[doc(hidden)]
pub use {
    complete::Completions, complete::complete, judge::Judge, judge::Judgement, spelling::Spelling,
    words::Vocabulary,
};

use compile::{Compiled, Reader};
use coverage::Coverage;
use scope::Scope;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;
use tickscope_core::{Name, Tick};
use value::Val;

/// A CEL expression over `tick`, `time`, `facts`, `events`, `stimuli`, `reports`, `input`, `agents` and
/// `agent`. Cloning it is cheap.
///
/// Parsing catches a misspelt fixed field. Names that only a run knows, such as state fields and
/// facts, are checked by a search or an expectation as it reads the run.
#[derive(Clone, Debug)]
pub struct Query {
    text: Arc<str>,
    compiled: Arc<Compiled>,
}

/// What is wrong with a query.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("in the query `{query}`: {message}")]
#[non_exhaustive]
pub struct QueryError {
    /// The query as it was written.
    pub query: String,
    /// The cause, and the remedy if there is one.
    pub message: String,
}

impl QueryError {
    #[doc(hidden)]
    pub fn new(query: impl Into<String>, message: impl Into<String>) -> Self {
        Self { query: query.into(), message: message.into() }
    }
}

impl Query {
    /// Parses a query, and checks its variables, functions and fixed fields.
    pub fn parse(text: &str) -> Result<Self, QueryError> {
        match compile::compile(text, Reader::Query) {
            Ok(compiled) => Ok(Self { text: text.into(), compiled: Arc::new(compiled) }),
            Err(message) => Err(QueryError::new(text, message)),
        }
    }

    /// The query as it was written.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it is tried on each agent in turn, and not once a tick.
    fn uses_agent(&self) -> bool {
        self.compiled.uses_agent
    }

    /// Whether it reads what only watched agents have, so that everyone should be traced.
    pub fn needs_detail(&self) -> bool {
        self.compiled.needs_detail
    }

    /// The agents for which it holds on this tick, in the frame's order. A query that does not use
    /// `agent` gives one `None` if it holds.
    pub fn matches(&self, tick: &Tick) -> Result<Vec<Option<Name>>, QueryError> {
        let (mut found, mut coverage) = (Vec::new(), Coverage::new(self.compiled.conditions.len()));
        self.try_each(tick, &mut coverage, |agent, holds, coverage| {
            coverage.forget(0, coverage.mark());
            found.extend(holds.then(|| agent.cloned()));
        })?;
        Ok(found)
    }

    /// Tries it on each agent, or once if it does not use `agent`, and tells `each` whether it held.
    fn try_each(
        &self,
        tick: &Tick,
        coverage: &mut Coverage,
        mut each: impl FnMut(Option<&Name>, bool, &mut Coverage),
    ) -> Result<(), QueryError> {
        let scope = Scope::new(tick);
        let mut machine = eval::Machine::new(&scope, coverage);
        let mut try_on = |name, agent| {
            let answer = machine.run(&self.compiled.tree, agent).and_then(|it| it.truth());
            let answer = answer.map_err(|message| self.error(message))?;
            each(name, answer == Some(true), machine.coverage);
            Ok(())
        };
        if !self.uses_agent() {
            return try_on(None, Val::NO_FIELD);
        }
        let mut agents = tick.agents().enumerate();
        agents
            .try_for_each(|(index, (agent, _))| try_on(Some(&agent.name), Val::Agent(index, agent)))
    }

    fn error(&self, message: String) -> QueryError {
        QueryError::new(&*self.text, message)
    }
}

impl FromStr for Query {
    type Err = QueryError;

    fn from_str(text: &str) -> Result<Self, QueryError> {
        Self::parse(text)
    }
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}
