//! A run as a stream of ticks, so that memory does not grow with its length.

use crate::outcome::{Outcome, Refusal, Verdict};
use crate::streams::{tell, warn};
use tickscope_core::{Tick, Watch, World};

/// A rule can repeat one refused command on every tick, and a whole crowd can break at once.
const MOST_MESSAGES: usize = 10;

/// Ticks in order. On the way it reports refused commands and broken behaviours.
pub(crate) struct Ticks {
    source: Box<dyn Iterator<Item = Result<Tick, Refusal>>>,
    /// Earlier ticks are passed over.
    from: u64,
    refusals: usize,
    /// Why it ended early.
    ending: Option<Outcome>,
}

impl Ticks {
    /// Steps the world to the end of its scenario, or to the tick on which a behaviour breaks.
    pub(crate) fn simulated(mut world: World, from: u64, watch: Watch) -> Self {
        let (ticks, nobody) = (0..world.setup().ticks, Watch::NONE);
        let source =
            ticks.map(move |tick| Ok(world.step(if tick < from { &nobody } else { &watch })));
        Self { source: Box::new(source), from, refusals: 0, ending: None }
    }

    /// Whether all that was read was sound.
    pub(crate) fn finish(self) -> Outcome {
        self.ending.unwrap_or(Ok(Verdict::Fine))
    }

    fn report(&mut self, tick: &Tick) {
        for applied in &tick.commands {
            let Some(why) = &applied.refused else { continue };
            self.refusals += 1;
            if self.refusals <= MOST_MESSAGES {
                warn(format_args!(
                    "tick {}: `{}` was refused: {why}",
                    tick.frame.tick, applied.command
                ));
            } else if self.refusals == MOST_MESSAGES + 1 {
                warn("more commands were refused");
            }
        }
        for failure in tick.decisions.failures.iter().take(MOST_MESSAGES) {
            tell(format_args!("error: {}", failure.describe(&tick.frame)));
            self.ending = Some(Ok(Verdict::Failed));
        }
    }
}

impl Iterator for Ticks {
    type Item = Tick;

    fn next(&mut self) -> Option<Tick> {
        while self.ending.is_none() {
            match self.source.next()? {
                Ok(tick) => {
                    self.report(&tick);
                    if tick.frame.tick >= self.from {
                        return Some(tick);
                    }
                }
                Err(refusal) => self.ending = Some(Err(refusal)),
            }
        }
        None
    }
}
