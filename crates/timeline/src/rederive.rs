//! The numbers and states that a stream of ticks did not keep, worked out again by today's code.

use crate::rethink::{cannot_run, lacks_detail};
use crate::{Error, History, Rethinker};
use std::sync::Arc;
use tickscope_core::{Agent, Registry, Setup, Tick, Watch};

/// Adds the detail of the watched agents to ticks that come in order.
#[doc(hidden)]
pub struct Rederiver {
    watch: Watch,
    registry: Registry,
    setup: Setup,
    rethinker: Result<Rethinker, Error>,
    /// The tick that the rethinker must see next.
    next: u64,
}

impl Rederiver {
    /// Without the plugins, it gives every tick back as it was.
    pub fn new(registry: &Registry, setup: &Setup, watch: Watch) -> Self {
        let rethinker = Rethinker::new(registry, setup);
        Self { watch, registry: registry.clone(), setup: setup.clone(), rethinker, next: 0 }
    }

    /// Completes the next tick, for a reader that gives every tick from the first.
    pub fn push(&mut self, tick: Arc<Tick>) -> Arc<Tick> {
        let Ok(rethinker) = &mut self.rethinker else { return tick };
        self.next = tick.frame.tick + 1;
        Arc::new(rethinker.detail(&tick, &self.watch))
    }

    /// Completes a later tick of `history`. It thinks only once some detail is missing, and then
    /// catches up on the ticks that it has passed over.
    pub fn skip_to(&mut self, tick: Arc<Tick>, history: &History) -> Result<Arc<Tick>, Error> {
        if self.first_lacking(&tick).is_none() {
            return Ok(tick);
        }
        if let Ok(rethinker) = &mut self.rethinker {
            let from = self.next.max(history.range().start);
            if let Some((at, memory)) = history.checkpoint_in(from..=tick.frame.tick)?
                && let Ok(later) = Rethinker::from_checkpoint(&self.registry, &self.setup, &memory)
            {
                (*rethinker, self.next) = (later, at);
            }
            for earlier in history.ticks_in(self.next..tick.frame.tick) {
                rethinker.follow(&*earlier?, &Watch::NONE);
            }
        }
        Ok(self.push(tick))
    }

    /// What to tell the user, if a completed tick still lacks a watched agent's detail.
    pub fn warning(&self, tick: &Tick) -> Option<String> {
        let Agent { id, name, .. } = self.first_lacking(tick)?;
        let cause = self.rethinker.as_ref().map_or_else(cannot_run, |it| it.why_no_detail(*id));
        Some(format!("{name} has no numbers or states: it was not watched, and {cause}"))
    }

    fn first_lacking<'a>(&self, tick: &'a Tick) -> Option<&'a Agent> {
        let lacks = |&(index, agent): &(usize, &Agent)| {
            (index < self.watch.first || self.watch.named.contains(&agent.name))
                && !tick.decisions.notes(index).is_empty()
                && lacks_detail(tick, agent.id)
        };
        tick.frame.agents.iter().enumerate().find(lacks).map(|(_, agent)| agent)
    }
}
