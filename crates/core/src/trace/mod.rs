//! How a layer says why. It is write-only, so tracing cannot change a decision.

mod detail;
mod gizmo;
mod lines;

pub use detail::{Check, Choice, LayerDetail, Relation, StateJson};
pub use gizmo::{Gizmo, Meaning, Pen, Shape};

use crate::{Agent, AgentId, Error, FailureCause, Label, PropKey, PropType};
use std::fmt;

/// A name and a number, as in `("distance", 8.2)`.
type Named = (&'static str, f32);

/// Where a layer gives its reason, checks, values and gizmos.
///
/// The fixed reason and the events are kept for every agent. The rest is kept for watched agents;
/// for others it formats and allocates nothing.
#[derive(Debug, Default)]
pub struct Trace {
    pub(crate) why: Label,
    pub(crate) events: Vec<(Label, Option<AgentId>)>,
    pub(crate) detail: Option<Box<LayerDetail>>,
    /// The first thing that the layer asked for and could not have. It makes the layer fail.
    refusal: Option<Box<Error>>,
}

impl Trace {
    #[inline]
    pub(crate) fn new(watched: bool) -> Self {
        Self { detail: watched.then(Box::default), ..Self::default() }
    }

    /// A trace that keeps nothing, for calling a tracing helper on an option that is only tried.
    #[inline]
    pub fn off() -> Self {
        Self::default()
    }

    /// Whether the detail is kept. Guard costly drawing with it, and never a decision.
    #[inline]
    pub fn is_on(&self) -> bool {
        self.detail.is_some()
    }

    /// Gives the reason as a fixed label with no numbers. The last call wins.
    #[inline]
    pub fn why(&mut self, label: &'static str) -> &mut Self {
        self.why = Label::new(label);
        if let Some(detail) = &mut self.detail {
            detail.text = None;
        }
        self
    }

    /// Words the reason in full, with its names and numbers. It is shown in place of the label.
    #[inline]
    pub fn detail(&mut self, text: fmt::Arguments<'_>) {
        if let Some(detail) = &mut self.detail {
            // Room for most reasons, which would otherwise grow twice.
            let mut words = String::with_capacity(64);
            let _ = fmt::Write::write_fmt(&mut words, text);
            detail.text = Some(words);
        }
    }

    /// Adds to the full wording of the reason.
    #[doc(hidden)]
    pub fn remark(&mut self, text: fmt::Arguments<'_>) {
        if let Some(detail) = &mut self.detail {
            let so_far = detail.text.take().map(|words| words + "; ").unwrap_or_default();
            detail.text = Some(format!("{so_far}{text}"));
        }
    }

    /// Gives the reason as [`Trace::why`] does, and puts it before the remarks so far.
    #[doc(hidden)]
    #[inline]
    pub fn conclude(&mut self, label: &'static str) {
        self.why = Label::new(label);
        if let Some(text) = self.detail.as_mut().and_then(|detail| detail.text.as_mut()) {
            *text = format!("{label}: {text}");
        }
    }

    /// Notes and returns `left < right`.
    #[inline]
    pub fn below(&mut self, left: Named, right: Named) -> bool {
        self.compare(left, Relation::Below, right, left.1 < right.1)
    }

    /// Notes and returns `left <= right`.
    #[inline]
    pub fn at_most(&mut self, left: Named, right: Named) -> bool {
        self.compare(left, Relation::AtMost, right, left.1 <= right.1)
    }

    /// Notes and returns `left >= right`.
    #[inline]
    pub fn at_least(&mut self, left: Named, right: Named) -> bool {
        self.compare(left, Relation::AtLeast, right, left.1 >= right.1)
    }

    /// Notes and returns `left > right`.
    #[inline]
    pub fn above(&mut self, left: Named, right: Named) -> bool {
        self.compare(left, Relation::Above, right, left.1 > right.1)
    }

    /// Notes and returns the answer to a question with no numbers.
    #[inline]
    pub fn check(&mut self, question: &'static str, holds: bool) -> bool {
        self.note(Check { subject: Label::new(question), numbers: None, holds })
    }

    /// Notes a number that can be plotted.
    #[inline]
    pub fn value(&mut self, name: &'static str, value: f32) {
        if let Some(detail) = &mut self.detail {
            detail.values.push((Label::new(name), value));
        }
    }

    /// Notes an option with its score, whether taken or rejected.
    #[inline]
    pub fn choice(&mut self, text: fmt::Arguments<'_>, score: f32, chosen: bool) {
        if let Some(detail) = &mut self.detail {
            detail.choices.push(Choice { text: text.to_string(), score, chosen });
        }
    }

    /// Notes that something happened on this tick, and to whom.
    pub fn event(&mut self, what: &'static str, other: Option<AgentId>) {
        self.events.push((Label::new(what), other));
    }

    /// Takes in the events and the refusal of another trace.
    #[inline]
    pub(crate) fn take_over(&mut self, mut other: Self) {
        if !other.has_only_a_reason() {
            self.events.append(&mut other.events);
            self.refusal = self.refusal.take().or(other.refusal);
        } else {
            // It owns no memory, and the call to find that out again shows in a crowd.
            std::mem::forget(other);
        }
    }

    /// Makes the layer fail, with this cause.
    #[doc(hidden)]
    #[cold]
    pub fn refuse(&mut self, error: Error) {
        self.refusal.get_or_insert_with(|| Box::new(error));
    }

    /// Reads a prop for a layer, which fails if the prop has another type.
    #[inline]
    pub(crate) fn prop<'a, T: PropType + ?Sized>(
        &mut self,
        agent: &'a Agent,
        key: PropKey<T>,
    ) -> Option<T::Value<'a>> {
        agent.prop(key).map_err(|error| self.refuse(error)).ok()?
    }

    /// Whether there is nothing else in it to keep, or to free.
    #[inline]
    pub(crate) fn has_only_a_reason(&self) -> bool {
        self.events.capacity() == 0 && self.detail.is_none() && self.refusal.is_none()
    }

    /// How the layer ended. A refusal comes first, as it may have led to a panic.
    #[inline]
    pub(crate) fn verdict(&mut self, ran: Result<(), FailureCause>) -> Result<(), FailureCause> {
        match self.refusal.take() {
            Some(error) => Err(FailureCause::Refused(error.message().to_owned())),
            None => ran,
        }
    }

    #[inline]
    fn compare(&mut self, left: Named, relation: Relation, right: Named, holds: bool) -> bool {
        let numbers = Some((left.1, relation, Label::new(right.0), right.1));
        self.note(Check { subject: Label::new(left.0), numbers, holds })
    }

    #[inline]
    fn note(&mut self, check: Check) -> bool {
        if let Some(detail) = &mut self.detail {
            detail.checks.push(check);
        }
        check.holds
    }
}
