//! The scene's expectations, judged as a run with no window judges them.

use crate::work::Scan;
use std::sync::Arc;
use tickscope_analysis::{Expectations, Query};
use tickscope_core::{Expectation, Registry, Setup, Tick, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    Passed,
    Failed,
    /// The run has not gone far enough to tell.
    Open,
}

/// How one expectation stands.
#[derive(Clone, Debug)]
pub(crate) struct Judged {
    /// "Eventually" or "Never", and the query.
    pub(crate) title: String,
    pub(crate) standing: Standing,
    /// The first tick on which its query holds.
    pub(crate) first: Option<u64>,
    /// The number of ticks that it was judged on.
    pub(crate) ticks: u64,
    pub(crate) cause: String,
    /// Its query is wrong, so a run with no window stops with an error.
    pub(crate) is_broken: bool,
}

pub(crate) struct Judging {
    registry: Registry,
    setup: Arc<Setup>,
    /// One for each expectation, so that a misspelt one does not hide the others. They are made on the scan's thread.
    judges: Vec<Result<Expectations, String>>,
    ticks: u64,
}

impl Judging {
    pub(crate) fn new(registry: &Registry, setup: &Arc<Setup>) -> Self {
        Self { registry: registry.clone(), setup: setup.clone(), judges: Vec::new(), ticks: 0 }
    }

    /// Whether any reads what only watched agents have.
    pub(crate) fn needs_detail(&self) -> bool {
        self.setup
            .expect
            .iter()
            .any(|it| Query::parse(parts(it).1).is_ok_and(|query| query.needs_detail()))
    }

    fn judge(&self, expectation: &Expectation) -> Result<Expectations, String> {
        let mut setup = Setup::clone(&self.setup);
        setup.expect = vec![expectation.clone()];
        // A recording is judged even in a program that lacks its plugins.
        let judge = match World::new(&self.registry, setup) {
            Ok(world) => Expectations::for_world(&world),
            Err(_) => Expectations::new(std::slice::from_ref(expectation)),
        };
        judge.map_err(|error| error.message)
    }
}

impl Scan for Judging {
    type Item = Arc<Tick>;
    type Found = Vec<Judged>;

    fn push(&mut self, tick: &Arc<Tick>) -> bool {
        if self.judges.is_empty() {
            self.judges = self.setup.expect.iter().map(|it| self.judge(it)).collect();
        }
        if tick.frame.tick >= self.setup.ticks {
            return false;
        }
        for judge in &mut self.judges {
            if let Ok(Err(error)) = judge.as_mut().map(|judge| judge.push(tick)) {
                *judge = Err(error.message);
            }
        }
        self.ticks = tick.frame.tick + 1;
        !self.judges.is_empty()
    }

    fn found(&self) -> Vec<Judged> {
        let (is_over, ticks) = (self.ticks >= self.setup.ticks, self.ticks);
        let judged = |(judge, expectation): (&Result<Expectations, String>, &Expectation)| {
            let verdict = judge
                .clone()
                .and_then(|it| it.finish().map_err(|error| error.message))
                .map(|mut all| all.pop());
            let first =
                verdict.iter().flatten().find_map(|verdict| Some(verdict.first.as_ref()?.from));
            let is_broken = verdict.is_err();
            let (standing, cause) = match verdict {
                Ok(Some(verdict)) if is_over || first.is_some() => {
                    let cause = match (first, &verdict.untested) {
                        (Some(tick), None) => format!("it holds at tick {tick}"),
                        (_, Some(cause)) => cause.clone(),
                        (None, None) => format!("it never holds in the scene's {ticks} ticks"),
                    };
                    (if verdict.passed() { Standing::Passed } else { Standing::Failed }, cause)
                }
                Ok(_) => (Standing::Open, "it has not held so far".to_owned()),
                Err(cause) => (Standing::Failed, cause),
            };
            let (word, query) = parts(expectation);
            Judged { title: format!("{word} {query}"), standing, first, ticks, cause, is_broken }
        };
        self.judges.iter().zip(&self.setup.expect).map(judged).collect()
    }
}

impl Judged {
    /// Such as "passed: it holds at tick 40".
    pub(crate) fn verdict(&self) -> String {
        let word = match self.standing {
            Standing::Passed => "passed",
            Standing::Failed => "failed",
            Standing::Open => "open",
        };
        format!("{word}: {}", self.cause)
    }
}

fn parts(expectation: &Expectation) -> (&'static str, &str) {
    match expectation {
        Expectation::Eventually(query) => ("Eventually", query),
        Expectation::Never(query) => ("Never", query),
        _ => ("Unknown", ""),
    }
}
