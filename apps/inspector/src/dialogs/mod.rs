//! Questions that must be answered before anything else happens.

mod branches;
mod export;
mod file;

pub(crate) use file::Errand;

use crate::engine::Order;
use crate::look::widgets;
use crate::panels::help;
use crate::recovery::Backup;
use crate::session::Session;
use crate::work::Workers;
use branches::BranchTable;
use egui::{Align, Context, Frame, Id, Layout, Modal, Ui};
use export::ExportDialog;
use file::FileDialog;
use std::path::PathBuf;
use tickscope_open::RunSource;
use tickscope_timeline::BranchId;

/// Why the present run would be left.
#[derive(Clone)]
pub(crate) enum Leave {
    Open(RunSource),
    Quit,
}

pub(crate) enum Answer {
    Cancelled,
    SaveFirst(Leave),
    Discard(Leave),
    File(Errand, PathBuf),
    Order(Order),
    Restore,
    DiscardBackup,
}

enum Dialog {
    Help,
    Unsaved(Leave, String),
    DeleteBranch(BranchId, String),
    File(FileDialog),
    Export(ExportDialog),
    Branches(BranchTable),
    Backup(String),
}

pub(crate) struct Dialogs {
    open: Option<Dialog>,
    workers: Workers,
    /// Whether to try the system's file chooser before asking for a typed path.
    pub(crate) use_system_chooser: bool,
}

impl Dialogs {
    pub(crate) fn new(workers: &Workers) -> Self {
        Self { open: None, workers: workers.clone(), use_system_chooser: false }
    }

    pub(crate) fn is_open(&self) -> bool {
        self.open.is_some()
    }

    pub(crate) fn help(&mut self) {
        self.open = Some(Dialog::Help);
    }

    pub(crate) fn confirm_leaving(&mut self, leave: Leave, session: &Session) {
        let what = match session.has_changed_scene() {
            true => "changes to its start that are not saved.",
            false => "edits, input or branches that are not saved. A recording keeps them all.",
        };
        self.open = Some(Dialog::Unsaved(leave, format!("{} has {what}", session.title())));
    }

    pub(crate) fn offer_backup(&mut self, backup: &Backup) {
        let text = format!(
            "The inspector closed with unsaved work in {} ({}).",
            backup.title,
            backup.path.display()
        );
        self.open = Some(Dialog::Backup(text));
    }

    pub(crate) fn compare_branches(&mut self, session: &Session) {
        self.open = Some(Dialog::Branches(BranchTable::new(session, &self.workers)));
    }

    pub(crate) fn confirm_deletion(&mut self, branch: BranchId, name: String) {
        self.open = Some(Dialog::DeleteBranch(branch, name));
    }

    pub(crate) fn choose_file(&mut self, errand: Errand, session: Option<&Session>) {
        let system = self.use_system_chooser.then_some(&self.workers);
        self.open = Some(Dialog::File(FileDialog::new(errand, session, system)));
    }

    pub(crate) fn export(&mut self, session: &Session) {
        self.open = Some(Dialog::Export(ExportDialog::new(session)));
    }

    pub(crate) fn show(&mut self, ctx: &Context) -> Option<Answer> {
        let dialog = self.open.as_mut()?;
        let frame = Frame::popup(&ctx.global_style()).inner_margin(18).corner_radius(8);
        let id = Id::unique(("dialog", std::mem::discriminant(dialog)));
        let modal = Modal::new(id).frame(frame).show(ctx, |ui| {
            ui.set_width(match dialog {
                Dialog::Help => 700.0,
                Dialog::Branches(table) => table.width().min(ctx.content_rect().width() - 80.0),
                _ => 440.0,
            });
            ui.spacing_mut().item_spacing.y = 6.0;
            dialog.show(ui)
        });
        let escaped = modal.should_close();
        let answer = modal.inner.or(escaped.then_some(Answer::Cancelled))?;
        self.open = None;
        Some(answer)
    }
}

impl Dialog {
    fn show(&mut self, ui: &mut Ui) -> Option<Answer> {
        match self {
            Self::Help => {
                ui.heading("Keys and gestures");
                help::show(ui);
                let again = ui.input(|input| input.key_pressed(egui::Key::F1));
                (footer(ui, |ui| ui.button("Close").clicked()) || again)
                    .then_some(Answer::Cancelled)
            }
            Self::Unsaved(leave, text) => {
                ui.heading("Save your work?");
                ui.label(&*text);
                footer(ui, |ui| {
                    let save = widgets::main_button(ui, "Save").clicked();
                    let (discard, cancelled) = (ui.button("Discard").clicked(), cancel(ui));
                    let save = save.then(|| Answer::SaveFirst(leave.clone()));
                    save.or(discard.then(|| Answer::Discard(leave.clone()))).or(cancelled)
                })
            }
            Self::DeleteBranch(branch, name) => {
                ui.heading("Delete this branch?");
                ui.label(format!(
                    "\"{name}\" cannot be brought back. Branches that were forked from it stay."
                ));
                footer(ui, |ui| {
                    let delete = widgets::main_button(ui, "Delete").clicked();
                    delete.then_some(Answer::Order(Order::Delete(*branch))).or(cancel(ui))
                })
            }
            Self::Backup(text) => {
                ui.heading("Restore your work?");
                ui.label(&*text);
                footer(ui, |ui| {
                    let restore =
                        widgets::main_button(ui, "Restore").clicked().then_some(Answer::Restore);
                    let discard = ui.button("Discard").clicked().then_some(Answer::DiscardBackup);
                    restore
                        .or(discard)
                        .or(ui.button("Ask next time").clicked().then_some(Answer::Cancelled))
                })
            }
            Self::Branches(table) => table.show(ui),
            Self::File(dialog) => dialog.show(ui),
            Self::Export(dialog) => dialog.show(ui),
        }
    }
}

/// The buttons of a dialog, from the right.
fn footer<R>(ui: &mut Ui, buttons: impl FnOnce(&mut Ui) -> R) -> R {
    ui.add_space(8.0);
    let size = egui::vec2(ui.available_width(), 26.0);
    let row = ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().button_padding = egui::vec2(14.0, 5.0);
        buttons(ui)
    });
    row.inner
}

fn cancel(ui: &mut Ui) -> Option<Answer> {
    ui.button("Cancel").clicked().then_some(Answer::Cancelled)
}

/// A text field under its name.
fn field(ui: &mut Ui, name: &str, text: &mut String) -> egui::Response {
    let label = ui.weak(name);
    ui.add(egui::TextEdit::singleline(text).desired_width(f32::INFINITY)).labelled_by(label.id)
}

/// The folder in which to suggest new files: that of the open file, or else the current one.
fn home(session: Option<&Session>) -> PathBuf {
    let file = match session.map(Session::place) {
        Some(RunSource::File(path)) => std::path::absolute(path).ok(),
        _ => None,
    };
    let folder = file.and_then(|file| Some(file.parent()?.to_owned()));
    folder.or_else(|| std::env::current_dir().ok()).unwrap_or_default()
}
