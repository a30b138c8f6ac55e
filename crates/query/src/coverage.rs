//! Which conditions of a query have had something to judge.
//!
//! A condition with a value missing does not hold, so a `Never` over it would pass having tested
//! nothing. An expectation therefore fails if it rests on a condition that no tick could judge.

use crate::value::Val;

/// Why one try of a condition said nothing of the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gap {
    Missing,
    NotANumber,
    /// Its two sides are of these types.
    Unlike(&'static str, &'static str),
    /// `all` went through an empty list.
    Empty,
}

impl Gap {
    pub(crate) fn unlike(left: &Val<'_>, right: &Val<'_>) -> Self {
        Self::Unlike(left.noun(), right.noun())
    }

    pub(crate) fn describe(self, condition: &str) -> String {
        match self {
            Self::Missing => format!("`{condition}` always had a value missing or null"),
            Self::NotANumber => format!("`{condition}` only ever compared NaN"),
            Self::Unlike(left, right) => {
                format!("`{condition}` compares {left} with {right}, which are never equal")
            }
            Self::Empty => format!("`{condition}` was always empty"),
        }
    }
}

/// Conditions go by their place in `Compiled::conditions`.
#[derive(Clone, Debug)]
pub(crate) struct Coverage {
    /// Whether each condition has had a real answer on any try.
    judged: Vec<bool>,
    /// The gaps that the answer of the present try rests on.
    open: Vec<(usize, Gap)>,
}

impl Coverage {
    pub(crate) fn new(conditions: usize) -> Self {
        Self { judged: vec![false; conditions], open: Vec::new() }
    }

    /// One that was made for no conditions notes nothing.
    pub(crate) fn note(&mut self, condition: usize, gap: Option<Gap>) {
        match gap {
            _ if self.judged.is_empty() => {}
            None => self.judged[condition] = true,
            Some(gap) if !self.judged[condition] => self.open.push((condition, gap)),
            Some(_) => {}
        }
    }

    /// A place among the open gaps, for [`Coverage::forget`].
    pub(crate) fn mark(&self) -> usize {
        self.open.len()
    }

    /// Drops the gaps between two marks, because the answer did not rest on them after all.
    pub(crate) fn forget(&mut self, from: usize, to: usize) {
        self.open.drain(from..to);
    }

    /// Ends a try, and gives the gaps that its answer rests on.
    pub(crate) fn take_open(&mut self) -> impl Iterator<Item = (usize, Gap)> {
        self.open.drain(..)
    }

    pub(crate) fn is_judged(&self, condition: usize) -> bool {
        self.judged[condition]
    }
}
