//! The table that sums up a sweep.

use crate::streams::table;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use tickscope_analysis::Finding;
use tickscope_core::{Fact, Facts};
use tickscope_scenario::to_ron;
use tickscope_sweep::SweptRun;

/// A row for each case. Many facts are settings, so only those that a run changed are shown.
pub(crate) struct Tally {
    rows: BTreeMap<u64, Totals>,
    start: Facts,
    changed: BTreeSet<String>,
}

#[derive(Default)]
struct Totals {
    values: String,
    runs: u64,
    failed: u64,
    with_faults: u64,
    /// The sum and the count of each fact that is a number.
    facts: BTreeMap<String, (f64, f64)>,
}

impl Tally {
    pub(crate) fn new(start: Facts) -> Self {
        Self { rows: BTreeMap::new(), start, changed: BTreeSet::new() }
    }

    /// The facts that are not as they were on tick 0.
    pub(crate) fn changed_in<'a>(&self, run: &'a SweptRun) -> Vec<(&'a str, &'a Fact)> {
        run.summary
            .facts
            .iter()
            .filter(|&(name, fact)| self.start.get(name) != Some(fact))
            .collect()
    }

    pub(crate) fn add(&mut self, run: &SweptRun) {
        self.changed.extend(self.changed_in(run).into_iter().map(|(name, _)| name.to_owned()));
        let row = self.rows.entry(run.case).or_default();
        row.values = values_text(&run.values);
        row.runs += 1;
        row.failed += u64::from(!run.passed);
        row.with_faults += u64::from(!run.faults.is_empty());
        for (name, _) in run.summary.facts.iter() {
            if let Some(number) = run.summary.facts.number(name) {
                let (sum, count) = row.facts.entry(name.to_owned()).or_default();
                (*sum, *count) = (*sum + number, *count + 1.0);
            }
        }
    }

    pub(crate) fn all_passed(&self) -> bool {
        self.rows.values().all(|row| row.failed == 0)
    }

    pub(crate) fn print(&self, out: &mut dyn Write) -> io::Result<()> {
        let numbers = self.rows.values().flat_map(|row| row.facts.keys());
        let facts: BTreeSet<&String> = numbers.filter(|it| self.changed.contains(*it)).collect();
        let heads = ["case", "runs", "failed", "with faults"].map(String::from).into_iter();
        let mut rows = vec![heads.chain(facts.iter().map(|name| format!("mean {name}"))).collect()];
        for row in self.rows.values() {
            let case = if row.values.is_empty() { "all" } else { &row.values };
            let mut cells = vec![case.to_owned()];
            cells.extend([row.runs, row.failed, row.with_faults].map(|count| count.to_string()));
            cells.extend(facts.iter().map(|name| match row.facts.get(*name) {
                Some((sum, count)) => format!("{:.2}", sum / count),
                None => "-".to_owned(),
            }));
            rows.push(cells);
        }
        writeln!(out)?;
        table(out, "", &rows)
    }
}

/// Such as `radius=4 max_speed=3`. A path is cut to its last part unless that would be unclear.
pub(crate) fn values_text(values: &[(String, Value)]) -> String {
    fn last(path: &str) -> &str {
        path.rsplit('/').next().unwrap_or(path)
    }
    let texts = values.iter().map(|(path, value)| {
        let alike = values.iter().filter(|(other, _)| last(other) == last(path)).count();
        format!("{}={}", if alike > 1 { path } else { last(path) }, to_ron(value))
    });
    texts.collect::<Vec<_>>().join(" ")
}

/// Such as `2 jitter, 1 stuck`.
pub(crate) fn fault_counts(faults: &[Finding]) -> String {
    let mut counts = BTreeMap::<&str, usize>::new();
    faults.iter().for_each(|fault| *counts.entry(fault.kind.name()).or_default() += 1);
    counts.iter().map(|(kind, count)| format!("{count} {kind}")).collect::<Vec<_>>().join(", ")
}
