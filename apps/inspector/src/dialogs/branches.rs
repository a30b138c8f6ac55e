//! Every branch side by side: its edits, and its faults and expectations over the same ticks.

use super::{Answer, footer};
use crate::engine::Order;
use crate::look::{Palette, widgets};
use crate::panels::expectation_line;
use crate::session::{Judged, Judging, Session, Standing, describe};
use crate::work::{Pending, Progress, Scan, Workers};
use egui::{Label, ProgressBar, RichText, ScrollArea, Ui};
use std::sync::Arc;
use tickscope_analysis::{Detectors, Finding};
use tickscope_core::{Command, Registry, Setup, Watch, World};
use tickscope_timeline::{Branch, BranchId};

const COLUMN: f32 = 270.0;
/// So many edits or faults of a branch are listed.
const MOST_LINES: usize = 8;

pub(super) struct BranchTable {
    branches: Vec<Branch>,
    current: BranchId,
    running: Option<Pending<Vec<Result<Score, String>>>>,
    scores: Vec<Result<Score, String>>,
}

struct Score {
    ticks: u64,
    faults: Vec<Finding>,
    expectations: Vec<Judged>,
}

impl Score {
    /// Lower is better.
    fn rank(&self) -> (usize, usize) {
        (
            self.expectations.iter().filter(|it| it.standing != Standing::Passed).count(),
            self.faults.len(),
        )
    }
}

impl BranchTable {
    pub(super) fn new(session: &Session, workers: &Workers) -> Self {
        let (registry, setup, branches) =
            (session.registry.clone(), session.view.setup.clone(), session.view.branches.clone());
        let running = workers.errand(move |progress| {
            let ticks = branches
                .iter()
                .map(|branch| branch.history.range().end)
                .fold(setup.ticks, u64::max);
            let all = ticks * branches.len() as u64;
            let score = |(branch, index): (&Branch, u64)| {
                score(&registry, &setup, branch, ticks, &|tick| {
                    Progress::report(progress, index * ticks + tick, all)
                })
            };
            branches.iter().zip(0..).map(score).collect()
        });
        Self {
            branches: session.view.branches.clone(),
            current: session.view.branch.id,
            running: Some(running),
            scores: Vec::new(),
        }
    }

    pub(super) fn width(&self) -> f32 {
        (COLUMN + 24.0) * self.branches.len().max(2) as f32
    }

    pub(super) fn show(&mut self, ui: &mut Ui) -> Option<Answer> {
        self.scores = Pending::take(&mut self.running).unwrap_or(std::mem::take(&mut self.scores));
        ui.heading("Branches side by side");
        if let Some(share) =
            self.running.as_ref().and_then(|running| running.slow_progress(ui.ctx()))
        {
            ui.add(ProgressBar::new(share).desired_height(8.0))
                .accessible_name("Running every branch");
        }
        let ranks = || self.scores.iter().flatten().map(Score::rank);
        let best = ranks().min().filter(|&best| ranks().any(|rank| rank > best));
        let mut answer = None;
        let area = ScrollArea::both().max_height(ui.ctx().content_rect().height() - 190.0);
        area.show(ui, |ui| {
            ui.horizontal_top(|ui| {
                for (index, branch) in self.branches.iter().enumerate() {
                    let score = self.scores.get(index);
                    let is_best = score.is_some_and(|score| {
                        score.as_ref().is_ok_and(|it| Some(it.rank()) == best)
                    });
                    ui.vertical(|ui| {
                        ui.set_width(COLUMN + 18.0);
                        if widgets::card(ui, |ui| {
                            column(ui, branch, score, (is_best, branch.id == self.current))
                        }) {
                            answer = Some(Answer::Order(Order::Switch(branch.id)));
                        }
                    });
                }
            });
        });
        answer.or(footer(ui, |ui| ui.button("Close").clicked().then_some(Answer::Cancelled)))
    }
}

/// Says whether it was chosen.
fn column(
    ui: &mut Ui,
    branch: &Branch,
    score: Option<&Result<Score, String>>,
    (is_best, is_current): (bool, bool),
) -> bool {
    let (palette, mut is_chosen) = (Palette::of(ui), false);
    ui.spacing_mut().item_spacing.y = 2.0;
    let buttons = |ui: &mut Ui| {
        let button = ui
            .add_enabled(!is_current, egui::Button::new(if is_current { "Shown" } else { "Show" }));
        is_chosen = button.accessible_name(format!("Show {}", branch.name)).clicked();
        if is_best {
            widgets::badge(ui, "best", palette.good)
                .on_hover_text("The most expectations met, and then the fewest faults.");
        }
    };
    widgets::sides(ui, buttons, |ui| drop(ui.label(RichText::new(&branch.name).strong())));
    match score {
        None => drop(ui.spinner()),
        Some(Err(cause)) => drop(ui.colored_label(palette.bad, cause)),
        Some(Ok(score)) => {
            if !score.expectations.is_empty() {
                widgets::section(ui, "Expectations");
            }
            score.expectations.iter().for_each(|judged| expectation_line(ui, judged));
            widgets::section(ui, "Faults");
            let colour = if score.faults.is_empty() { palette.good } else { palette.bad };
            ui.colored_label(
                colour,
                format!(
                    "{} in {}",
                    widgets::count(score.faults.len(), "fault"),
                    widgets::count(score.ticks as usize, "tick")
                ),
            );
            lines(
                ui,
                score
                    .faults
                    .iter()
                    .map(|it| format!("{}: {}, {} to {}", it.agent, it.kind, it.from, it.to))
                    .collect(),
            );
        }
    }
    widgets::section(ui, "Edits");
    let (input, edits): (Vec<_>, Vec<_>) =
        branch.commands.iter().partition(|due| matches!(due.command, Command::Input(_)));
    let input = input.first().map(|due| format!("{}: keyboard input begins", due.tick));
    lines(
        ui,
        edits
            .iter()
            .map(|due| format!("{}: {}", due.tick, describe(&due.command)))
            .chain(input)
            .collect(),
    );
    if branch.commands.is_empty() {
        ui.weak("None");
    }
    is_chosen
}

fn lines(ui: &mut Ui, lines: Vec<String>) {
    lines.iter().take(MOST_LINES).for_each(|line| drop(ui.add(Label::new(line).wrap())));
    if lines.len() > MOST_LINES {
        ui.weak(format!("and {} more", lines.len() - MOST_LINES));
    }
}

/// A live branch is run anew for so many ticks. Any other is read as far as it goes.
fn score(
    registry: &Registry,
    setup: &Arc<Setup>,
    branch: &Branch,
    ticks: u64,
    go_on: &dyn Fn(u64) -> bool,
) -> Result<Score, String> {
    let (mut judging, mut detectors, mut done) =
        (Judging::new(registry, setup), Detectors::default(), 0);
    let watch = if judging.needs_detail() { Watch::ALL } else { Watch::NONE };
    let is_live = !branch.recorded && !branch.what_if;
    let mut world = is_live
        .then(|| World::new(registry, setup.clone()))
        .transpose()
        .map_err(|error| error.to_string())?;
    let (mut recorded, mut commands) = (branch.history.ticks(), branch.commands.iter().peekable());
    while done < ticks && go_on(done) {
        let tick = match &mut world {
            Some(world) => {
                while let Some(due) = commands.next_if(|due| due.tick <= done) {
                    // The branch skips a refused command too.
                    let _ = world.apply(due.command.clone());
                }
                Arc::new(world.step(&watch))
            }
            None => match recorded.next() {
                Some(tick) => tick.map_err(|error| error.to_string())?,
                None => break,
            },
        };
        judging.push(&tick);
        Scan::push(&mut detectors, &tick);
        done += 1;
    }
    Ok(Score { ticks: done, faults: detectors.found(), expectations: judging.found() })
}
