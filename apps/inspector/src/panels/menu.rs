//! The menus, the name of the run, and the progress of long work.

use crate::action::{Action, Actions, Verb};
use crate::engine::Order;
use crate::keys;
use crate::look::{Icon, Palette, widgets};
use crate::session::{Session, Waiting};
use egui::{Button, Label, MenuBar, ProgressBar, RichText, ThemePreference, Ui};
use std::path::PathBuf;
use tickscope_open::RunSource;

/// The choices of memory for history, in MiB.
const BUDGETS: [usize; 7] = [8, 32, 128, 512, 1024, 4096, 16384];

pub(super) fn show(
    ui: &mut Ui,
    run: Option<&Session>,
    recent: &[PathBuf],
    waiting: Option<Waiting>,
    actions: &mut Actions,
) {
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 6.0;
        ui.menu_button("File", |ui| file(ui, run, recent, actions));
        ui.menu_button("Edit", |ui| edit(ui, run, actions));
        ui.menu_button("View", |ui| view(ui, actions));
        ui.menu_button("Help", |ui| {
            item(ui, "Keys and gestures", Verb::Help, true, actions);
            ui.separator();
            ui.weak(concat!("Tickscope ", env!("CARGO_PKG_VERSION")));
        });
        ui.separator();
        if let Some(session) = run.filter(|session| session.view.scene.is_some()) {
            what_is_edited(ui, session, actions);
            ui.separator();
        }
        if let Some(session) = run.filter(|session| session.view.is_game_running) {
            game_or_what_if(ui, session, actions);
            ui.separator();
        }
        let mut verb = None;
        widgets::sides(
            ui,
            |ui| verb = waiting.and_then(|waiting| progress(ui, &waiting)),
            |ui| run.into_iter().for_each(|session| title(ui, session, actions)),
        );
        actions.extend(verb.map(Action::Do));
    });
}

fn what_is_edited(ui: &mut Ui, session: &Session, actions: &mut Actions) {
    let start = ("the start", "Change the scene itself: its level, kinds and agents. Ctrl+E.");
    let run = (
        "the run",
        "Change what happens from the tick that is shown. In the past, that forks a branch. Ctrl+E.",
    );
    actions.extend(edits_go_to(ui, [start, run], session.at_start).map(Action::EditStart));
}

fn game_or_what_if(ui: &mut Ui, session: &Session, actions: &mut Actions) {
    let file = session.view.kinds_file.clone().unwrap_or_default();
    let help = format!("Save each change to {}, which the game is watching.", file.display());
    let what_if = ("a what-if", "See what would have been decided on the recorded frames.");
    let chosen = edits_go_to(ui, [("the game", &help), what_if], session.tunes_game());
    actions.extend(chosen.map(Action::EditGame));
}

/// Gives whether the first was chosen, if either was. Each has its text and its help.
fn edits_go_to(ui: &mut Ui, choices: [(&str, &str); 2], is_first: bool) -> Option<bool> {
    ui.weak("Edits go to");
    let mut chosen = None;
    for ((text, help), first) in choices.into_iter().zip([true, false]) {
        let response = ui.selectable_label(is_first == first, text).on_hover_text(help);
        chosen =
            response.accessible_name(format!("Edit {text}")).clicked().then_some(first).or(chosen);
    }
    chosen
}

fn item(ui: &mut Ui, text: &str, verb: Verb, enabled: bool, actions: &mut Actions) {
    let button = Button::new(text).shortcut_text(keys::text_for(ui.ctx(), verb));
    if ui.add_enabled(enabled, button).accessible_name(text).clicked() {
        actions.push(Action::Do(verb));
    }
}

fn file(ui: &mut Ui, run: Option<&Session>, recent: &[PathBuf], actions: &mut Actions) {
    let (open, has_world) = (run.is_some(), run.is_some_and(Session::has_world));
    item(ui, "New scene", Verb::NewScene, true, actions);
    item(ui, "Open…", Verb::Open, true, actions);
    ui.add_enabled_ui(!recent.is_empty(), |ui| {
        ui.menu_button("Open recent", |ui| {
            for path in recent {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                if ui.button(name).on_hover_text(path.display().to_string()).clicked() {
                    actions.push(Action::Open(RunSource::File(path.clone())));
                }
            }
        });
    });
    item(ui, "Compare with a file…", Verb::CompareWithFile, open, actions);
    if ui.add_enabled(open, Button::new("Start again")).clicked() {
        actions.extend(run.map(|session| Action::Open(session.place().clone())));
    }
    ui.separator();
    // The key stands beside the one that it would do.
    let (has_scene, saves_scene) =
        (run.is_some_and(|it| it.view.scene.is_some()), run.is_some_and(Session::saves_scene));
    item(
        ui,
        "Save scene",
        if saves_scene { Verb::Save } else { Verb::SaveScene },
        has_scene,
        actions,
    );
    item(ui, "Save scene as…", Verb::SaveSceneAs, has_scene, actions);
    ui.separator();
    item(
        ui,
        "Save recording",
        if saves_scene { Verb::SaveRecording } else { Verb::Save },
        open,
        actions,
    );
    item(ui, "Save recording as…", Verb::SaveRecordingAs, open, actions);
    item(ui, "Save as a scenario…", Verb::SaveScenario, has_world, actions);
    let is_recording = run.is_some_and(|session| session.view.is_recording);
    item(ui, "Restage this moment…", Verb::Restage, is_recording, actions);
    item(ui, "Save a picture…", Verb::SavePicture, open, actions);
    item(ui, "Export a test…", Verb::ExportTest, has_world, actions);
    ui.separator();
    item(ui, "Quit", Verb::Quit, true, actions);
}

fn edit(ui: &mut Ui, run: Option<&Session>, actions: &mut Actions) {
    let can = |what: fn(&Session) -> bool| run.is_some_and(what);
    item(ui, "Undo", Verb::Undo, can(|session| session.view.can_undo), actions);
    item(ui, "Redo", Verb::Redo, can(|session| session.view.can_redo), actions);
    ui.separator();
    let has_agent = can(|it| it.has_world() && !it.selected_agents().is_empty());
    item(ui, "Select every agent", Verb::SelectAll, run.is_some(), actions);
    item(ui, "Duplicate the selection", Verb::Duplicate, has_agent, actions);
    item(ui, "Delete the selection", Verb::DeleteAgent, has_agent, actions);
    ui.separator();
    item(ui, "Write a query", Verb::Find, run.is_some(), actions);
    if let Some(session) = run {
        ui.separator();
        ui.menu_button("Memory for history", |ui| budget(ui, session, actions));
    }
}

fn budget(ui: &mut Ui, session: &Session, actions: &mut Actions) {
    ui.weak(format!("{} MiB in use", session.view.memory >> 20));
    for mib in BUDGETS {
        let text = if mib < 1024 { format!("{mib} MiB") } else { format!("{} GiB", mib / 1024) };
        let bytes = mib.saturating_mul(1 << 20);
        let choice = ui.radio(session.view.budget == bytes, text);
        if choice.on_hover_text("Past this, the oldest ticks go.").clicked() {
            actions.push(Action::Order(Order::SetBudget(bytes)));
        }
    }
}

fn view(ui: &mut Ui, actions: &mut Actions) {
    item(ui, "Tick cost", Verb::Cost, true, actions);
    ui.separator();
    let chosen = ui.options(|options| options.theme_preference);
    for (theme, text) in [
        (ThemePreference::Dark, "Dark"),
        (ThemePreference::Light, "Light"),
        (ThemePreference::System, "As the system"),
    ] {
        if ui.radio(chosen == theme, text).clicked() {
            ui.set_theme(theme);
        }
    }
    ui.separator();
    egui::gui_zoom::zoom_menu_buttons(ui);
}

fn title(ui: &mut Ui, session: &Session, actions: &mut Actions) {
    let (palette, view) = (Palette::of(ui), &session.view);
    let origin = match session.place() {
        RunSource::File(path) => path.display().to_string(),
        RunSource::Embedded { path, .. } => format!("{path}, built in"),
    };
    ui.label(RichText::new(session.title()).strong()).on_hover_text(origin);
    if view.is_recording {
        let text = if session.has_world() { "recording" } else { "a game's recording" };
        widgets::badge(ui, text, palette.weak);
    }
    if view.branches.len() > 1 {
        widgets::badge(ui, &format!("branch: {}", view.branch.name), palette.warning);
    }
    if let Some(baseline) = &view.baseline {
        widgets::badge(ui, &format!("ghosts: {}", baseline.name), palette.other);
        if Icon::Close.quiet_button(ui, "Stop comparing", false).clicked() {
            actions.push(Action::Order(Order::Compare(None)));
        }
    }
    ui.add(Label::new(RichText::new(&view.setup.about).weak()).truncate());
}

fn progress(ui: &mut Ui, waiting: &Waiting) -> Option<Verb> {
    match *waiting {
        Waiting::For(doing, share) => {
            let cancelled = Icon::Close.quiet_button(ui, "Stop this work", false).clicked();
            if share > 0.0 {
                let bar = ProgressBar::new(share).desired_width(110.0).desired_height(8.0);
                ui.add(bar.fill(Palette::of(ui).accent)).accessible_name(doing);
            } else {
                ui.spinner();
            }
            ui.label(format!("{doing}…"));
            cancelled.then_some(Verb::Cancel)
        }
        Waiting::Halted => {
            let resumed = ui.link("Resume").clicked();
            ui.colored_label(Palette::of(ui).warning, "Marks and faults are incomplete.");
            resumed.then_some(Verb::ResumeScans)
        }
    }
}
