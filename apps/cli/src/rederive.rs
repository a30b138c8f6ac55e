//! The numbers and states that a recording did not keep, worked out again by today's code.

use crate::streams::warn;
use std::sync::Arc;
use tickscope_core::{Agent, Registry, Setup, Tick, Watch};
use tickscope_timeline::{Error, History, Rethinker};

/// Adds missing detail to the ticks of a recording, and warns once if it cannot.
pub(crate) struct Rederiver {
    history: History,
    watch: Watch,
    rethinker: Result<Rethinker, Error>,
    /// The tick that the rethinker must see next. It lags until some detail is missing.
    next: u64,
    warned: bool,
}

impl Rederiver {
    pub(crate) fn new(registry: &Registry, setup: &Setup, history: &History, watch: Watch) -> Self {
        let (rethinker, next) = (Rethinker::new(registry, setup), history.range().start);
        Self { history: history.clone(), watch, rethinker, next, warned: false }
    }

    /// Takes the ticks in order.
    pub(crate) fn complete(&mut self, mut tick: Arc<Tick>) -> Result<Arc<Tick>, Error> {
        if self.first_lacking(&tick).is_none() {
            return Ok(tick);
        }
        if let Ok(rethinker) = &mut self.rethinker {
            for earlier in self.history.ticks_in(self.next..tick.frame.tick) {
                rethinker.detail(&*earlier?, &Watch::NONE);
            }
            tick = Arc::new(rethinker.detail(&tick, &self.watch));
            self.next = tick.frame.tick + 1;
        }
        if let Some(agent) = self.first_lacking(&tick).filter(|_| !self.warned) {
            let cause = match self.rethinker.as_ref().map(|it| it.disagreement(agent.id)) {
                Ok(Some(since)) => format!("today's code decides otherwise from tick {since}"),
                Ok(None) => "its game decided for it".to_owned(),
                Err(error) => format!("this program cannot run its behaviours ({error})"),
            };
            warn(format_args!(
                "{} has no numbers or states: it was not watched, and {cause}",
                agent.name
            ));
            self.warned = true;
        }
        Ok(tick)
    }

    fn first_lacking<'a>(&self, tick: &'a Tick) -> Option<&'a Agent> {
        let lacks = |&(index, agent): &(usize, &Agent)| {
            (index < self.watch.first || self.watch.named.contains(&agent.name))
                && !tick.decisions.notes(index).is_empty()
                && !tick.decisions.details.contains_key(&agent.id)
        };
        tick.frame.agents.iter().enumerate().find(lacks).map(|(_, agent)| agent)
    }
}
