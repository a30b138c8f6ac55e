//! Follows one expectation's query through a run, and says whether its answer can be believed.

use crate::coverage::{Coverage, Gap};
use crate::spelling::{Spelling, near_miss};
use crate::words::{UnseenWords, Vocabulary};
use crate::{Query, QueryError};
use std::collections::BTreeMap;
use tickscope_core::{Name, Tick};

#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Judge {
    query: Query,
    names: Spelling,
    traced_values: Spelling,
    optional_names: Spelling,
    words: UnseenWords,
    coverage: Coverage,
    /// The gaps that the answer rests on: those of the first match, or else of every try.
    gaps: BTreeMap<usize, Gap>,
    first: Option<(Option<Name>, u64)>,
    was_tried: bool,
}

/// What a run showed of a query.
#[doc(hidden)]
pub struct Judgement {
    /// The agent and the tick of the first match.
    pub first: Option<(Option<Name>, u64)>,
    /// Why the run did not really test it.
    pub untested: Option<String>,
    pub warning: Option<String>,
}

impl Judge {
    pub fn new(query: Query, vocabulary: Option<&Vocabulary>) -> Self {
        let compiled = &query.compiled;
        let wanted =
            |traced| compiled.wanted.iter().filter(move |it| it.is_traced_value() == traced);
        Self {
            names: Spelling::of(&query, wanted(false)),
            traced_values: Spelling::of(&query, wanted(true)),
            optional_names: Spelling::of(&query, &compiled.optional),
            words: UnseenWords::new(&compiled.literals.words, vocabulary),
            coverage: Coverage::new(compiled.conditions.len()),
            gaps: BTreeMap::new(),
            first: None,
            was_tried: false,
            query,
        }
    }

    pub fn query(&self) -> &Query {
        &self.query
    }

    /// The agent and the tick of the first match so far.
    pub fn first(&self) -> Option<&(Option<Name>, u64)> {
        self.first.as_ref()
    }

    pub fn push(&mut self, tick: &Tick) -> Result<(), QueryError> {
        for names in [&mut self.names, &mut self.traced_values, &mut self.optional_names] {
            names.push(tick);
        }
        self.words.push(tick);
        // After the first match, the run is followed only to see its gaps filled.
        if self.first.is_some() && self.gaps.is_empty() {
            return Ok(());
        }
        let (now, had_matched) = (tick.frame.tick, self.first.is_some());
        let tried = self.query.try_each(tick, &mut self.coverage, |agent, holds, coverage| {
            self.was_tried = true;
            let open = coverage.take_open();
            if self.first.is_none() && holds {
                self.first = Some((agent.cloned(), now));
                self.gaps = open.collect();
            } else if self.first.is_none() {
                // Values that cannot be compared say more of the cause than values that are missing.
                for (condition, gap) in open {
                    let kept = self.gaps.entry(condition).or_insert(gap);
                    *kept = if gap == Gap::Missing { *kept } else { gap };
                }
            }
        });
        self.gaps.retain(|&condition, _| !self.coverage.is_judged(condition));
        if had_matched { Ok(()) } else { tried }
    }

    /// Fails if the query uses a name that the run cannot have.
    pub fn finish(self, vocabulary: Option<&Vocabulary>) -> Result<Judgement, QueryError> {
        self.names.check()?;
        let odd_word = self.words.check(vocabulary).map_err(|cause| self.query.error(cause))?;
        let compiled = &self.query.compiled;
        let gap = |empty: bool| {
            let (&condition, gap) = self.gaps.iter().find(|it| (*it.1 == Gap::Empty) == empty)?;
            Some(gap.describe(&compiled.conditions[condition]))
        };
        let never_traced = self.traced_values.unseen().next().map(|(wanted, seen)| {
            let hint =
                near_miss(&wanted.name, seen).map(|near| format!("; did you mean `{near}`?"));
            format!("the value `{}` was never traced{}", wanted.name, hint.unwrap_or_default())
        });
        let odd_name = self.optional_names.unseen().find_map(|(wanted, seen)| {
            let (noun, name, near) = (wanted.noun, &wanted.name, near_miss(&wanted.name, seen)?);
            Some(format!("the {noun} `{name}` never turned up; did you mean `{near}`?"))
        });
        let never_tried = || "the run had no agent or no tick to try it on".to_owned();
        let untested = (never_traced.or_else(|| gap(false)))
            .or_else(|| compiled.literals.impossible.first().cloned())
            .or_else(|| (!self.was_tried).then(never_tried));
        let warning = (odd_word.or(odd_name).or_else(|| gap(true)))
            .or_else(|| compiled.literals.doubtful.first().cloned());
        Ok(Judgement { first: self.first, untested, warning })
    }
}
