//! Judges a scenario's `expect` list.

use crate::{Match, Query, QueryError};
use std::fmt;
use tickscope_core::{Expectation, Name, Tick, World};
use tickscope_query::{Judge, Judgement, Vocabulary};

/// Expectations being judged on one tick after another.
#[derive(Clone, Debug)]
pub struct Expectations {
    judges: Vec<(Expectation, Judge)>,
    vocabulary: Option<Vocabulary>,
}

/// How one expectation fared.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// What was expected.
    pub expectation: Expectation,
    /// The first tick on which its query held, and the first agent for which it did.
    pub first: Option<Match>,
    /// Why the run did not really test it, as when a value that it reads was always missing.
    /// Such an expectation fails.
    pub untested: Option<String>,
    /// What looks like a slip in its query, but may be meant.
    pub warning: Option<String>,
}

impl Expectations {
    /// Parses the queries. Prefer [`Expectations::for_world`], which also knows a misspelt kind,
    /// team or mode from one that never came up.
    pub fn new(expect: &[Expectation]) -> Result<Self, QueryError> {
        Self::with(expect, None)
    }

    /// Parses the queries of this world's scenario.
    pub fn for_world(world: &World) -> Result<Self, QueryError> {
        let expect = &world.setup().expect;
        Self::with(expect, (!expect.is_empty()).then(|| Vocabulary::of(world)))
    }

    fn with(expect: &[Expectation], vocabulary: Option<Vocabulary>) -> Result<Self, QueryError> {
        let start = |expectation: &Expectation| {
            let (Expectation::Eventually(text) | Expectation::Never(text)) = expectation else {
                let message = "this kind of expectation cannot be judged";
                return Err(QueryError::new(format!("{expectation:?}"), message));
            };
            Ok((expectation.clone(), Judge::new(Query::parse(text)?, vocabulary.as_ref())))
        };
        let judges = expect.iter().map(start).collect::<Result<_, _>>()?;
        Ok(Self { judges, vocabulary })
    }

    /// Whether any query reads what only watched agents have, so that everyone should be traced.
    pub fn needs_detail(&self) -> bool {
        self.judges.iter().any(|(_, judge)| judge.query().needs_detail())
    }

    /// Tries the next tick.
    pub fn push(&mut self, tick: &Tick) -> Result<(), QueryError> {
        self.judges.iter_mut().try_for_each(|(_, judge)| judge.push(tick))
    }

    /// Each expectation whose query has held so far, by its place in the list, with the agent and the tick.
    #[doc(hidden)]
    pub fn matched(&self) -> impl Iterator<Item = (usize, &(Option<Name>, u64))> {
        self.judges.iter().enumerate().filter_map(|(index, it)| Some((index, it.1.first()?)))
    }

    /// A verdict for each expectation, unless a query uses a name that the run never had.
    pub fn finish(self) -> Result<Vec<Verdict>, QueryError> {
        let verdict = |(expectation, judge): (_, Judge)| {
            let Judgement { first, untested, warning } = judge.finish(self.vocabulary.as_ref())?;
            let first = first.map(|(agent, tick)| Match { agent, from: tick, to: tick });
            Ok(Verdict { expectation, first, untested, warning })
        };
        self.judges.into_iter().map(verdict).collect()
    }
}

impl Verdict {
    /// Whether the run did as expected.
    pub fn passed(&self) -> bool {
        self.untested.is_none()
            && self.first.is_some() == matches!(self.expectation, Expectation::Eventually(_))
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
        let must_hold = matches!(self.expectation, Expectation::Eventually(_));
        match (&self.first, &self.untested) {
            // A `Never` that held has failed for that, whatever else was wrong with it.
            (first, Some(cause)) if must_hold || first.is_none() => f.write_str(cause),
            (Some(Match { agent: Some(agent), from, .. }), _) => {
                write!(f, "it holds for {agent} at tick {from}")
            }
            (Some(Match { from, .. }), _) => write!(f, "it holds at tick {from}"),
            (None, _) => f.write_str("it never holds"),
        }?;
        self.warning.iter().try_for_each(|warning| write!(f, " (warning: {warning})"))
    }
}
