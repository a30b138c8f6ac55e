//! `tickscope explore`

use crate::files::{keep_apart, write_picture};
use crate::outcome::{Context, Outcome, Refusal};
use crate::search::{SearchArguments, fault_json};
use crate::streams::Out;
use crate::viewport::Page;
use serde_json::{Value, json};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tickscope_core::{Registry, Setup, Watch, World};
use tickscope_scenario::write_scenario;
use tickscope_scene::Scene;
use tickscope_search::{Exploration, Shard};

/// Try other starts, goals and input, and write a shrunk scenario for each distinct fault
#[derive(clap::Args)]
#[command(
    after_help = "A fault is a detector's finding, a broken `Never` or a behaviour that breaks. The status is 1 if there is any.
Ctrl+C ends it with what it has.

Examples:
  tickscope explore pathing/corner-snag --runs 200 --out found --map found/map.png
  parallel tickscope explore maze.ron --runs 9000 --out found --shard {}/3 ::: 1 2 3"
)]
pub(crate) struct Explore {
    /// The folder for the scenarios. It is made if anything is found
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Draw where agents went and where the faults were, to this .svg or .png
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Make only every Nth run. I may count from 0 or from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Do not judge the scenario's `Never`s
    #[arg(long)]
    detectors_only: bool,
    #[command(flatten)]
    search: SearchArguments,
    #[command(flatten)]
    page: Page,
}

impl Explore {
    pub(crate) fn run(self, registry: &Registry, out: &mut Out) -> Outcome {
        let mut searched = self.search.open(registry, None)?;
        if self.out.exists() && !self.out.is_dir() {
            return Err(Refusal::new(format_args!(
                "--out {}: it must be a folder",
                self.out.display()
            )));
        }
        if let Some(map) = &self.map {
            crate::files::is_png("--map", map)?;
            keep_apart("--map", map, &searched.files)?;
        }
        let mut explore = tickscope_search::Explore::new(searched.setup.clone());
        (explore.budget, explore.shard) = (searched.budget.clone(), self.shard.unwrap_or_default());
        explore.detectors_only = self.detectors_only;
        let explored = searched.watch(explore.count(), |_| explore.run(registry))?;

        let groups = explored.found.iter().enumerate();
        let name = |(index, it): (usize, &tickscope_search::FaultGroup)| {
            format!("{}.ron", it.file_stem(&explored.found[..index]))
        };
        let files = Vec::from_iter(groups.map(name).map(|name| self.out.join(name)));
        files.iter().try_for_each(|file| keep_apart("--out", file, &searched.files))?;
        if !files.is_empty() || self.map.as_ref().is_some_and(|map| map.starts_with(&self.out)) {
            std::fs::create_dir_all(&self.out).writing(&self.out)?;
        }
        explored
            .found
            .iter()
            .zip(&files)
            .try_for_each(|(it, file)| write_scenario(&it.setup, file))?;
        match self.search.json {
            true => out.json_line(&as_json(&explored, &files, searched.restaged_at))?,
            false => print(&explored, &files, out)?,
        }
        if let Some(map) = &self.map {
            self.draw(map, &explored, &searched.setup, registry)?;
        }
        searched.ending(files.is_empty())
    }

    fn draw(
        &self,
        file: &Path,
        explored: &Exploration,
        setup: &Setup,
        registry: &Registry,
    ) -> Result<(), Refusal> {
        let tick = World::new(registry, setup.clone())?.step(&Watch::NONE);
        let mut scene = Scene::new(&tick, setup);
        scene.gizmos = &explored.map;
        write_picture(
            "--map",
            file,
            &scene.draw(&self.page.camera(&tick, None), &self.page.options()),
        )
    }
}

fn print(explored: &Exploration, files: &[PathBuf], out: &mut Out) -> io::Result<()> {
    for ((number, group), file) in (1..).zip(&explored.found).zip(files) {
        out.line(format_args!("{:3} {}", format!("{number}."), group.fault))?;
        let state = if group.is_shrunk { "shrunk" } else { "not shrunk" };
        out.line(format_args!(
            "    in {} of {} runs; {state}: {}",
            group.runs,
            explored.runs,
            file.display()
        ))?;
    }
    if explored.found.is_empty() {
        writeln!(out, "No faults.")?;
    }
    if !explored.unused.is_empty() {
        writeln!(out, "These modes and options never ran:")?;
        explored.unused.iter().try_for_each(|it| out.line(format_args!("  {it}")))?;
    }
    writeln!(out, "{}", explored.effort())
}

fn as_json(explored: &Exploration, files: &[PathBuf], restaged_at: Option<u64>) -> Value {
    let found = explored.found.iter().zip(files).map(|(group, file)| {
        json!({
            "fault": fault_json(&group.fault),
            "runs": group.runs,
            "first_run": group.first_run,
            "places": tickscope_core::edit::to_json(&group.places),
            "file": file.to_string_lossy(),
            "shrunk": group.is_shrunk,
        })
    });
    let unused = explored
        .unused
        .iter()
        .map(|it| json!({"kind": it.kind, "layer": it.layer, "name": it.name}));
    json!({"found": Vec::from_iter(found), "unused": Vec::from_iter(unused), "runs": explored.runs, "restaged_at": restaged_at})
}
