//! One run from start to end, judged as it goes.

use tickscope_analysis::{Expectations, QueryError, Verdict};
use tickscope_core::{Facts, Tick, Watch, World};

/// A run that keeps no ticks, so its memory stays flat.
///
/// It ends after its scenario's `ticks`, or after the tick on which a layer panics or gives NaN.
pub struct Headless {
    world: World,
    watch: Watch,
    expectations: Expectations,
    summary: Summary,
}

/// How a run went.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// How many ticks were made.
    pub ticks: u64,
    /// Covers the hash of every tick, in order.
    pub hash: u64,
    /// The facts of the last tick.
    pub facts: Facts,
    /// For each layer that broke, a line that names the tick, the agent and the layer.
    pub failures: Vec<String>,
    /// How each of the scenario's `expect` fared. A run that broke has none.
    pub verdicts: Vec<Verdict>,
}

impl Summary {
    /// Whether nothing broke and every expectation was met.
    pub fn passed(&self) -> bool {
        self.failures.is_empty() && self.verdicts.iter().all(Verdict::passed)
    }
}

impl Headless {
    /// Its ticks will have the detail of the watched agents. Fails if a query does not parse.
    pub fn new(world: World, watch: Watch) -> Result<Self, QueryError> {
        let expectations = Expectations::for_world(&world)?;
        let summary = Summary { facts: world.frame().facts.clone(), ..Summary::default() };
        Ok(Self { world, watch, expectations, summary })
    }

    /// The world, as it is before the next tick.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Makes the next tick, unless the run has ended.
    pub fn step(&mut self) -> Result<Option<Tick>, QueryError> {
        if self.world.frame().tick >= self.world.setup().ticks || !self.summary.failures.is_empty()
        {
            return Ok(None);
        }
        let (traces_all, everyone) = (self.expectations.needs_detail(), Watch::ALL);
        let mut tick = self.world.step(if traces_all { &everyone } else { &self.watch });
        self.expectations.push(&tick)?;
        if traces_all {
            self.forget_unwatched(&mut tick);
        }

        let Summary { ticks, hash, facts, failures, .. } = &mut self.summary;
        *ticks += 1;
        *hash = fold(*hash, tick.hash);
        facts.clone_from(&tick.frame.facts);
        failures.extend(tick.decisions.failures.iter().map(|it| it.describe(&tick.frame)));
        Ok(Some(tick))
    }

    /// Runs what is left. Fails if a query uses a name that the run never had.
    pub fn finish(mut self) -> Result<Summary, QueryError> {
        while self.step()?.is_some() {}
        if self.summary.failures.is_empty() {
            self.summary.verdicts = self.expectations.finish()?;
        }
        Ok(self.summary)
    }

    /// What a dump or a recording holds must not depend on the expectations.
    fn forget_unwatched(&self, tick: &mut Tick) {
        let beyond = tick.frame.agents.iter().skip(self.watch.first);
        for agent in beyond.filter(|agent| !self.watch.named.contains(&agent.name)) {
            tick.decisions.details.remove(&agent.id);
        }
    }
}

/// Each step can be undone, so a change in any one tick changes the result.
fn fold(so_far: u64, tick: u64) -> u64 {
    const ODD_GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    (so_far.rotate_left(23) ^ tick).wrapping_mul(ODD_GOLDEN_RATIO)
}
