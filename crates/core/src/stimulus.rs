//! Something that happens at a place, and can be noticed from afar.

use crate::{AgentId, Error, Name, limits};
use glam::Vec2;

/// A noise, a shout or the like. It is in one frame only.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stimulus {
    /// Its name, such as `"stone"`.
    pub what: Name,
    /// Where it happens.
    pub at: Vec2,
    /// How far it carries, in metres.
    pub range: f32,
    /// Who caused it.
    pub source: Option<AgentId>,
}

impl Stimulus {
    /// A stimulus that nobody in particular caused.
    pub fn new(what: impl Into<Name>, at: impl Into<Vec2>, range: f32) -> Self {
        Self { what: what.into(), at: at.into(), range, source: None }
    }

    /// The same, caused by this agent.
    #[must_use]
    pub fn by(self, source: AgentId) -> Self {
        Self { source: Some(source), ..self }
    }

    /// Refuses one that is past the limits, or that would follow `earlier` others past their number.
    #[doc(hidden)]
    pub fn check(&self, earlier: usize) -> Result<(), Error> {
        let (most_bytes, farthest) = (limits::KEY_BYTES, limits::COORDINATE);
        let (field, fault) = if self.what.is_empty() || self.what.len() > most_bytes {
            ("what", format!("needs a name of 1 to {most_bytes} bytes"))
        } else if !self.at.abs().cmple(Vec2::splat(farthest)).all() {
            ("at", format!("needs a place that is finite and within ±{farthest}"))
        } else if !(0.0..=farthest).contains(&self.range) {
            ("range", format!("needs a range from 0 to {farthest}"))
        } else if earlier >= limits::STIMULI {
            ("what", format!("is past the limit of {} in one frame", limits::STIMULI))
        } else {
            return Ok(());
        };
        Err(Error::new(format!("the stimulus `{:.80}` {fault}", self.what)).within(field))
    }
}
