//! A run as a stream of ticks, so that memory does not grow with its length.

use crate::outcome::{Outcome, Verdict};
use crate::streams::{Warnings, tell_failures};
use std::sync::Arc;
use tickscope_core::{Tick, Watch, World};
use tickscope_timeline::Error;

/// Ticks in order. On the way it reports refused commands and broken behaviours.
pub(crate) struct Ticks {
    source: Box<dyn Iterator<Item = Result<Arc<Tick>, Error>>>,
    /// Earlier ticks are passed over.
    from: u64,
    /// Whether the behaviours are running now, so that one which breaks ends the run.
    live: bool,
    /// `None` on a look ahead, as the real reading will give them.
    warnings: Option<Warnings>,
    /// Why it ended early.
    ending: Option<Outcome>,
}

impl Ticks {
    /// Steps the world to the end of its scenario, or to the tick on which a behaviour breaks.
    pub(crate) fn simulated(mut world: World, from: u64, watch: Watch) -> Self {
        let (ticks, nobody) = (0..world.setup().ticks, Watch::NONE);
        let step = move |tick| Ok(Arc::new(world.step(if tick < from { &nobody } else { &watch })));
        Self { from, live: true, ..Self::recorded(ticks.map(step)) }
    }

    pub(crate) fn recorded(
        source: impl Iterator<Item = Result<Arc<Tick>, Error>> + 'static,
    ) -> Self {
        Self {
            source: Box::new(source),
            from: 0,
            live: false,
            warnings: Some(Warnings::default()),
            ending: None,
        }
    }

    /// The same ticks with nothing reported on the way.
    pub(crate) fn quietly(self) -> Self {
        Self { warnings: None, ..self }
    }

    /// Whether all that was read was sound.
    pub(crate) fn finish(self) -> Outcome {
        self.ending.unwrap_or(Ok(Verdict::Fine))
    }

    fn report(&mut self, tick: &Tick) {
        let Some(warnings) = &mut self.warnings else { return };
        warnings.look_at(tick);
        let failures = tick.decisions.failures.iter().map(|it| it.describe(&tick.frame));
        if !self.live {
            failures.for_each(|failure| warnings.add(failure));
        } else if failures.len() > 0 {
            tell_failures(failures);
            self.ending = Some(Ok(Verdict::Failed));
        }
    }
}

impl Iterator for Ticks {
    type Item = Arc<Tick>;

    fn next(&mut self) -> Option<Arc<Tick>> {
        while self.ending.is_none() {
            match self.source.next()? {
                Ok(tick) => {
                    self.report(&tick);
                    if tick.frame.tick >= self.from {
                        return Some(tick);
                    }
                }
                Err(error) => self.ending = Some(Err(error.into())),
            }
        }
        None
    }
}
