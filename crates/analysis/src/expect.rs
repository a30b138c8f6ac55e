//! Judges a scenario's `expect` list.

use crate::query::Spelling;
use crate::{Match, Query, QueryError};
use std::fmt;
use tickscope_core::{Expectation, Tick};

/// Expectations being judged on one tick after another.
#[derive(Clone, Debug)]
pub struct Expectations(Vec<(Query, Spelling, Verdict)>);

/// How one expectation fared.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// What was expected.
    pub expectation: Expectation,
    /// The first tick on which its query held, and the first agent for which it did.
    pub first: Option<Match>,
}

impl Expectations {
    /// Parses the queries.
    pub fn new(expect: &[Expectation]) -> Result<Self, QueryError> {
        let start = |expectation: &Expectation| {
            let (Expectation::Eventually(text) | Expectation::Never(text)) = expectation else {
                let message = "this kind of expectation cannot be judged".into();
                return Err(QueryError { query: format!("{expectation:?}"), message });
            };
            let query = Query::parse(text)?;
            let spelling = Spelling::new(&query);
            Ok((query, spelling, Verdict { expectation: expectation.clone(), first: None }))
        };
        expect.iter().map(start).collect::<Result<_, _>>().map(Self)
    }

    /// Whether any query reads what only watched agents have, so that everyone should be traced.
    pub fn needs_detail(&self) -> bool {
        self.0.iter().any(|(query, ..)| query.needs_detail())
    }

    /// Tries the next tick.
    pub fn push(&mut self, tick: &Tick) -> Result<(), QueryError> {
        let now = tick.frame.tick;
        for (query, spelling, verdict) in &mut self.0 {
            spelling.push(tick);
            if verdict.first.is_none() {
                let first = query.matches(tick)?.into_iter().next();
                verdict.first = first.map(|agent| Match { agent, from: now, to: now });
            }
        }
        Ok(())
    }

    /// A verdict for each expectation, unless a query uses a name that the run never had.
    pub fn finish(self) -> Result<Vec<Verdict>, QueryError> {
        self.0.into_iter().map(|(_, names, verdict)| names.check().map(|()| verdict)).collect()
    }
}

impl Verdict {
    /// Whether the run did as expected.
    pub fn passed(&self) -> bool {
        self.first.is_some() == matches!(self.expectation, Expectation::Eventually(_))
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (word, query) = match &self.expectation {
            Expectation::Eventually(query) => ("Eventually", query),
            Expectation::Never(query) => ("Never", query),
            other => return write!(f, "{other:?} cannot be judged"),
        };
        write!(f, "{word}(\"{query}\") {}: ", if self.passed() { "passed" } else { "failed" })?;
        match &self.first {
            Some(Match { agent: Some(agent), from, .. }) => {
                write!(f, "it holds for {agent} at tick {from}")
            }
            Some(Match { from, .. }) => write!(f, "it holds at tick {from}"),
            None => f.write_str("it never holds"),
        }
    }
}
