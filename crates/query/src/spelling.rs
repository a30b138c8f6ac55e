//! Checks the names that only a run knows: agents, behaviours, facts, state fields and values.
//!
//! They are looked for apart from running the query, so one behind a false `&&` is checked too.

use crate::fields::VARIABLES;
use crate::scope::Scope;
use crate::shape::Shape;
use crate::value::Val;
use crate::{Query, QueryError};
use std::collections::BTreeSet;
use tickscope_core::{Tick, nearest_name};

/// The most names that are kept to suggest one from.
pub(crate) const MOST_NAMES: usize = 20_000;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Step {
    Field(String),
    Item(i64),
    /// Any agent, layer or item.
    Each,
}

/// A way from a variable to some values of a tick.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Path {
    variable: usize,
    steps: Vec<Step>,
}

impl Path {
    pub(crate) fn new(variable: usize) -> Self {
        Self { variable, steps: Vec::new() }
    }

    /// Whether `test` holds for any value that it leads to on this tick.
    pub(crate) fn any<'a>(&self, scope: &Scope<'a>, mut test: impl FnMut(Val<'a>) -> bool) -> bool {
        any_at(scope, VARIABLES[self.variable].2(scope), &self.steps, &mut test)
    }

    /// The names along it.
    pub(crate) fn fields(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.steps
            .iter()
            .filter_map(|step| if let Step::Field(name) = step { Some(&**name) } else { None })
    }

    pub(crate) fn then(&self, step: Step) -> Self {
        Self { variable: self.variable, steps: self.steps.iter().cloned().chain([step]).collect() }
    }
}

/// A name that some value at a path must have, on some tick.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Wanted {
    pub(crate) within: Path,
    pub(crate) name: String,
    pub(crate) noun: &'static str,
}

impl Wanted {
    /// A layer traces a value only when it has one, so a run may rightly be without it.
    pub(crate) fn is_traced_value(&self) -> bool {
        Shape::Values.key_noun() == Some(self.noun)
    }
}

/// The names of a query that no tick has had yet.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Spelling {
    query: Query,
    /// With the names that were there in its place; `None` until there was such a place.
    unseen: Vec<(Wanted, Option<BTreeSet<String>>)>,
    some_unwatched: bool,
}

impl Spelling {
    pub fn new(query: &Query) -> Self {
        Self::of(query, &query.compiled.wanted)
    }

    pub(crate) fn of<'w>(query: &Query, names: impl IntoIterator<Item = &'w Wanted>) -> Self {
        let unseen = names.into_iter().map(|wanted| (wanted.clone(), None)).collect();
        Self { query: query.clone(), unseen, some_unwatched: false }
    }

    /// Each name that never turned up, with the names that were there in its place.
    pub(crate) fn unseen(&self) -> impl Iterator<Item = (&Wanted, &BTreeSet<String>)> {
        self.unseen.iter().filter_map(|(wanted, seen)| Some((wanted, seen.as_ref()?)))
    }

    pub fn push(&mut self, tick: &Tick) {
        let scope = Scope::new(tick);
        self.some_unwatched |= tick.decisions.details.len() < tick.frame.agents.len();
        self.unseen.retain_mut(|(Wanted { within, name, .. }, seen)| {
            !within.any(&scope, |place| {
                let found = !matches!(scope.field(place.clone(), name), Val::Missing(_));
                let seen = seen.get_or_insert_default();
                if !found && seen.len() < MOST_NAMES {
                    seen.extend(scope.keys(place));
                }
                found
            })
        });
    }

    pub fn check(&self) -> Result<(), QueryError> {
        let Some((Wanted { name, noun, .. }, seen)) = self.unseen().next() else { return Ok(()) };
        let mut message = match nearest_name(name, seen) {
            Some(near) => format!("unknown {noun} `{name}`; did you mean `{near}`?"),
            None => format!("unknown {noun} `{name}`; the run has none there."),
        };
        if self.some_unwatched && self.query.needs_detail() {
            message += " Only watched agents have states and traced values.";
        }
        Err(self.query.error(message))
    }
}

/// Whether `test` holds for any value that the steps lead to.
fn any_at<'a>(
    scope: &Scope<'a>,
    value: Val<'a>,
    steps: &[Step],
    test: &mut dyn FnMut(Val<'a>) -> bool,
) -> bool {
    match steps.split_first() {
        _ if value.is_nothing() => false,
        None => test(value),
        Some((Step::Field(name), rest)) => any_at(scope, scope.field(value, name), rest, test),
        Some((Step::Item(index), rest)) => any_at(scope, scope.item(value, *index), rest, test),
        Some((Step::Each, rest)) => match scope.opened(value) {
            Val::List(items) => items.into_iter().any(|item| any_at(scope, item, rest, test)),
            Val::Map(entries) => entries.into_iter().any(|it| any_at(scope, it.1, rest, test)),
            _ => false,
        },
    }
}

/// The one of `known` that `name` is probably a misspelling of.
pub(crate) fn near_miss<S: AsRef<str>>(
    name: &str,
    known: impl IntoIterator<Item = S>,
) -> Option<S> {
    let most_slips = (name.chars().count() / 3).min(2);
    nearest_name(name, known).filter(|near| {
        strsim::osa_distance(&name.to_lowercase(), &near.as_ref().to_lowercase()) <= most_slips
    })
}
