//! `tickscope cure`

use crate::outcome::Outcome;
use crate::search::{SearchArguments, fault_json};
use crate::streams::Out;
use serde_json::{Value, json};
use std::io::{self, Write};
use tickscope_core::{Name, Registry};
use tickscope_search::{CureSearch, Cures, Edit, Nearby};

/// So many faults, and so many of the paths that were tried in vain, are listed.
const MOST_LINES: usize = 12;

/// Search for the smallest edits after which the expectations hold and the detectors find nothing
#[derive(clap::Args)]
#[command(
    after_help = "It changes parameters, bodies, props and stacks, and never the expectations, the level, the starts or the
length of the run. The status is 1 if it finds no cure. Ctrl+C ends it with what it has.

Examples:
  tickscope cure pathing/corner-snag
  tickscope cure maze.ron --only kinds/monster/body --only 'kinds/*/stack'
  tickscope cure bug.mcap --agent guard-2 --runs 5000 --json"
)]
pub(crate) struct Cure {
    /// Change only paths that start so. A * is any one part
    #[arg(long, value_name = "PATH")]
    only: Vec<String>,
    /// Cure only this agent's faults
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    #[command(flatten)]
    search: SearchArguments,
}

impl Cure {
    pub(crate) fn run(self, registry: &Registry, out: &mut Out) -> Outcome {
        let mut searched = self.search.open(registry, self.agent.as_deref())?;
        let mut search = CureSearch::new(searched.setup.clone());
        (search.budget, search.only) = (searched.budget.clone(), self.only);
        search.agent = self.agent.as_deref().map(Name::from);
        let found = searched.watch(search.budget.runs, |bar| {
            search.run(registry, |cures| {
                bar.set_message(format!("runs; cures so far: {}", cures.len()))
            })
        })?;

        if self.search.json {
            out.json_line(&as_json(&found, searched.restaged_at))?;
        } else if found.faults.is_empty() {
            writeln!(out, "nothing to cure: {}", searched.all_is_well(self.agent.as_deref()))?;
        } else {
            print(&found, out)?;
        }
        searched.ending(found.faults.is_empty() || !found.cures.is_empty())
    }
}

fn print(found: &Cures, out: &mut Out) -> io::Result<()> {
    list(found.faults.iter().map(ToString::to_string), "", out)?;
    for (number, cure) in (1..).zip(&found.cures) {
        writeln!(out)?;
        for (index, edit) in cure.edits.iter().enumerate() {
            out.line(format_args!(
                "{:3}{edit}",
                if index == 0 { format!("{number}.") } else { " +".to_owned() }
            ))?;
        }
        out.line(format_args!("   {}", cure.nearby))?;
        let quoted = |edit: &Edit| format!("--set '{}'", edit.argument().replace('\'', r"'\''"));
        out.line(format_args!("   {}", Vec::from_iter(cure.edits.iter().map(quoted)).join(" ")))?;
    }
    writeln!(out)?;
    if found.cures.is_empty() {
        writeln!(out, "No cure was found. These changed the run, but no value of them cured it:")?;
        let effective =
            Vec::from_iter(found.tried.iter().filter(|it| it.1).map(|it| it.0.to_string()));
        let none = effective.is_empty().then(|| "none".to_owned());
        list(effective.into_iter().chain(none), "  ", out)?;
    } else if found.unedited.runs > 0 {
        writeln!(out, "Unedited, it {}.", found.unedited)?;
    }
    writeln!(out, "{}", found.effort())
}

fn list(mut lines: impl Iterator<Item = String>, indent: &str, out: &mut Out) -> io::Result<()> {
    lines
        .by_ref()
        .take(MOST_LINES)
        .try_for_each(|line| out.line(format_args!("{indent}{line}")))?;
    match lines.count() {
        0 => Ok(()),
        more => writeln!(out, "{indent}and {more} more"),
    }
}

fn as_json(found: &Cures, restaged_at: Option<u64>) -> Value {
    let nearby = |it: Nearby| json!({"passed": it.passed, "runs": it.runs});
    let edit = |it: &Edit| json!({"path": it.path.to_string(), "from": it.from, "to": it.to, "works_from": it.works_from, "works_to": it.works_to, "text": it.to_string()});
    let cure = |it: &tickscope_search::Cure| {
        json!({
            "set": Vec::from_iter(it.edits.iter().map(Edit::argument)),
            "edits": Vec::from_iter(it.edits.iter().map(edit)),
            "nearby": nearby(it.nearby),
        })
    };
    json!({
        "cures": Vec::from_iter(found.cures.iter().map(cure)),
        "faults": Vec::from_iter(found.faults.iter().map(fault_json)),
        "unedited": nearby(found.unedited),
        "tried": Vec::from_iter(found.tried.iter().map(|it| it.0.to_string())),
        "untried": Vec::from_iter(found.untried.iter().map(ToString::to_string)),
        "runs": found.runs,
        "restaged_at": restaged_at,
    })
}
