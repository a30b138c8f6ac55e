//! The buttons that cure, shrink and explore, and what those have found.

use crate::action::{Action, Actions, SearchAction};
use crate::engine::{Order, Symptom, Task};
use crate::look::{Palette, widgets};
use crate::session::{CureList, Session, Standing};
use egui::{Button, DragValue, Label, ProgressBar, RichText, ScrollArea, Ui};
use tickscope_analysis::Finding;
use tickscope_search::{Budget, Cure, Exploration};

/// A fault that has lasted longer than so many seconds is searched only that far.
const LONGEST_FAULT: f64 = 30.0;
/// The share of the panel that results may take from the list of faults.
const MOST_HEIGHT: f32 = 0.62;

/// `chosen` is the finding that is selected.
pub(super) fn show(
    ui: &mut Ui,
    session: &Session,
    chosen: Option<&Finding>,
    actions: &mut Actions,
) {
    let searches = &session.searches;
    ui.add_space(2.0);
    match &searches.running {
        Some(running) => progress(ui, running.doing, &running.budget, actions),
        None => buttons(ui, session, chosen, actions),
    }
    if searches.cures.is_none() && searches.exploration.is_none() {
        return;
    }
    ScrollArea::vertical().id_salt("found").max_height(MOST_HEIGHT * ui.available_height()).show(
        ui,
        |ui| {
            searches.cures.iter().for_each(|list| cures(ui, session, list, actions));
            searches.exploration.iter().for_each(|explored| exploration(ui, explored, actions));
        },
    );
    widgets::section(ui, "In this run");
}

fn buttons(ui: &mut Ui, session: &Session, chosen: Option<&Finding>, actions: &mut Actions) {
    let findings = &session.findings;
    let shown = chosen.or(findings.faults.found.first());
    let longest = (LONGEST_FAULT * session.setup().tick_rate) as u64;
    let symptom = Symptom {
        agent: chosen.map(|it| it.agent.clone()),
        ticks: shown.map_or(0, |it| it.to.min(it.from + longest) + 1),
    };
    // An `Eventually` that is still open may yet fail.
    let may_fail = shown.is_some()
        || findings.expectations.found.iter().any(|it| it.standing != Standing::Passed);
    let whose = chosen.map_or("every fault and failed expectation".to_owned(), |it| {
        format!("the faults of {}", it.agent)
    });
    ui.horizontal_wrapped(|ui| {
        let mut button = |text, is_enabled, tip: &str| {
            let button = ui.add_enabled(is_enabled, Button::new(text));
            button
                .on_hover_text(tip)
                .on_disabled_hover_text("This run has no fault so far.")
                .clicked()
        };
        if button(
            "Find a cure",
            may_fail,
            &format!("Searches for the smallest edits that mend {whose}."),
        ) {
            actions.push(Action::Search(SearchAction::Cure(symptom.clone())));
        }
        if button(
            "Shrink…",
            may_fail,
            "Writes the smallest scenario that has the same fault, and opens it.",
        ) {
            actions.push(Action::Search(SearchAction::Shrink(symptom)));
        }
        if button(
            "Explore",
            true,
            "Looks for faults from other starts, with other goals and input.",
        ) {
            actions.push(Action::Order(Order::Search(Task::Explore)));
        }
    });
    ui.horizontal(|ui| {
        let (mut runs, label) = (session.searches.runs, ui.weak("Runs to spend"));
        let field = DragValue::new(&mut runs).range(1..=Budget::MOST_RUNS).speed(10);
        if ui.add(field).labelled_by(label.id).changed() {
            actions.push(Action::Search(SearchAction::SetRuns(runs)));
        }
    });
}

fn progress(ui: &mut Ui, doing: &str, budget: &Budget, actions: &mut Actions) {
    let (spent, runs) = (budget.progress.runs(), budget.runs);
    let text = if spent > runs {
        "Shrinking what it found".to_owned()
    } else {
        format!("{doing}: {spent} of {runs}")
    };
    let stop = |ui: &mut Ui| {
        if ui.button("Stop").on_hover_text("Ends the search with what it has.").clicked() {
            actions.push(Action::Search(SearchAction::Stop));
        }
    };
    widgets::sides(ui, stop, |ui| _ = ui.label(text));
    ui.add(ProgressBar::new(spent as f32 / runs as f32).desired_height(4.0)).accessible_name(doing);
    ui.ctx().request_repaint_after_secs(0.1);
}

/// A heading with a button that takes the list away.
fn heading(ui: &mut Ui, title: &str, clear: SearchAction, actions: &mut Actions) {
    let button = |ui: &mut Ui| {
        if ui.small_button("Clear").accessible_name(format!("Clear {title}")).clicked() {
            actions.push(Action::Search(clear));
        }
    };
    ui.add_space(4.0);
    widgets::sides(ui, button, |ui| _ = ui.label(widgets::section_text(title)));
}

fn cures(ui: &mut Ui, session: &Session, list: &CureList, actions: &mut Actions) {
    let title = list.agent.as_ref().map_or("Cures".to_owned(), |name| format!("Cures for {name}"));
    heading(ui, &title, SearchAction::ClearCures, actions);
    for cure in &list.found {
        widgets::card(ui, |ui| one_cure(ui, session, list, cure, actions));
    }
    match &list.report {
        None if list.found.is_empty() => widgets::hint(ui, "None so far."),
        None => {}
        Some(report) if report.faults.is_empty() => {
            widgets::hint(ui, "Run again from tick 0, it has nothing to cure.")
        }
        Some(report) if report.cures.is_empty() => {
            ui.label("No cure was found.");
            widgets::hint(ui, &report.effort());
            widgets::fold(ui, "What changed the run", false, |ui| {
                report.tried.iter().filter(|it| it.1).for_each(|it| small(ui, &it.0.to_string()));
            });
        }
        Some(report) => {
            widgets::hint(ui, &format!("Unedited, it {}. {}", report.unedited, report.effort()))
        }
    }
}

fn one_cure(ui: &mut Ui, session: &Session, list: &CureList, cure: &Cure, actions: &mut Actions) {
    // The window's fonts have no arrow.
    let changes = Vec::from_iter(cure.edits.iter().map(|edit| edit.change().replace('→', "to")));
    for (edit, change) in cure.edits.iter().zip(&changes) {
        ui.add(Label::new(RichText::new(change).strong()).wrap()).on_hover_text(edit.argument());
        small(ui, &Vec::from_iter([edit.owner()].into_iter().chain(edit.range())).join("; "));
    }
    let (name, palette, nearby) = (changes.join(", "), Palette::of(ui), cure.nearby);
    let colour = if nearby.passed == nearby.runs { palette.weak } else { palette.warning };
    ui.add(Label::new(RichText::new(nearby.to_string()).small().color(colour)).wrap());
    ui.horizontal(|ui| {
        let try_it = ui.button("Try").accessible_name(format!("Try {name}"));
        if try_it.on_hover_text("Opens it as a branch, with the old run as ghosts.").clicked() {
            actions.push(Action::Order(Order::TryCure(list.branch, cure.clone(), name.clone())));
        }
        let save = ui
            .add_enabled(session.view.scene.is_some(), Button::new("Save"))
            .accessible_name(format!("Save {name}"));
        let save = save.on_disabled_hover_text(
            "A recording has no file to save it in. Try it, and save that branch as a scenario.",
        );
        if save.on_hover_text("Writes it into the scenario's file.").clicked() {
            actions.push(Action::Search(SearchAction::SaveCure(cure.clone())));
        }
    });
}

fn exploration(ui: &mut Ui, explored: &Exploration, actions: &mut Actions) {
    heading(ui, "Explored", SearchAction::ClearExploration, actions);
    for (index, group) in explored.found.iter().enumerate() {
        let whose = group.fault.agent.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
        let row = widgets::ListRow {
            title: &format!("{}. {whose}{}", index + 1, group.fault.cause.name()),
            aside: &widgets::count(group.runs as usize, "run"),
            below: Some(
                &group
                    .fault
                    .layer
                    .map_or_else(|| group.fault.to_string(), |layer| format!("see {layer}")),
            ),
            dot: Some(Palette::of(ui).bad),
            selected: false,
        };
        if widgets::row(ui, row)
            .on_hover_text(format!("{}\nClick to save its scenario and open it.", group.fault))
            .clicked()
        {
            let stem = group.file_stem(&explored.found[..index]);
            actions.push(Action::Search(SearchAction::Open(Box::new(group.setup.clone()), stem)));
        }
    }
    if explored.found.is_empty() {
        ui.label("No faults.");
    }
    widgets::hint(ui, explored.effort());
    if !explored.unused.is_empty() {
        widgets::fold(ui, "Never ran", true, |ui| {
            explored.unused.iter().for_each(|it| small(ui, &it.to_string()))
        });
    }
}

fn small(ui: &mut Ui, text: &str) {
    ui.add(Label::new(RichText::new(text).small().weak()).wrap());
}
