//! Choosing a file: in the system's chooser, or by typing its path where there is none.

use super::{Answer, cancel, field, footer, home};
use crate::engine::{Change, Symptom};
use crate::look::widgets;
use crate::session::Session;
use crate::work::{Pending, Workers};
use egui::Ui;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use tickscope_core::Setup;
use tickscope_search::Cure;

/// A system with no chooser answers as if it had been cancelled, but sooner than a person can.
const QUICKEST_PERSON: Duration = Duration::from_millis(500);

/// What the file is wanted for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Errand {
    Open,
    Compare,
    Level,
    Save,
    /// These differences, or else every change to the start.
    SaveScene(Option<Vec<Change>>),
    SaveScenario,
    Restage,
    SavePicture,
    /// A game's recording is restaged, and the cure is looked for there.
    RestageToCure(Symptom),
    Shrink(Symptom),
    SaveCure(Cure),
    /// With a name for its file.
    SaveFound(Box<Setup>, String),
}

pub(super) struct FileDialog {
    errand: Errand,
    path: String,
    /// Its answer is `None` if the system has no chooser.
    system: Option<Pending<Option<Answer>>>,
    is_new: bool,
}

impl Errand {
    fn title(&self) -> &'static str {
        match self {
            Self::Open => "Open a scenario or recording",
            Self::Compare => "Compare with a scenario or recording",
            Self::Level => "Choose a level: Tiled, LDtk, Moving AI, a mesh or a track",
            Self::SaveScene(_) | Self::SaveCure(_) => "Save the scene",
            Self::RestageToCure(_) => "Restage the fault as a scenario, to cure it there",
            Self::Shrink(_) => "Write the smallest scenario with this fault",
            Self::SaveFound(..) => "Save this fault's scenario, and open it",
            Self::Save => "Save the recording",
            Self::SaveScenario => "Save this branch as a scenario",
            Self::Restage => "Restage this moment as a scenario",
            Self::SavePicture => "Save the viewport as PNG or SVG",
        }
    }

    /// The first is given to a new file that has none.
    fn extensions(&self) -> &'static [&'static str] {
        match self {
            Self::Open | Self::Compare => &["ron", "mcap"],
            Self::Save => &["mcap"],
            Self::Level => &["tmx", "tmj", "json", "ldtk", "ldtkl", "map", "obj", "mesh", "csv"],
            Self::SavePicture => &["png", "svg"],
            _ => &["ron"],
        }
    }

    fn writes(&self) -> bool {
        !matches!(self, Self::Open | Self::Compare | Self::Level)
    }

    fn completed(&self, mut path: PathBuf) -> PathBuf {
        if self.writes() && path.extension().is_none() {
            path.set_extension(self.extensions()[0]);
        }
        path
    }
}

impl FileDialog {
    pub(super) fn new(errand: Errand, session: Option<&Session>, system: Option<&Workers>) -> Self {
        let folder = home(session);
        let name = session.filter(|_| errand.writes()).map(|session| {
            // The scenario itself, with its comments, should not be the one that is replaced.
            let suffix = match &errand {
                Errand::SaveScenario => "-edited".to_owned(),
                Errand::Restage => format!("-at-{}", session.now()),
                Errand::RestageToCure(_) => "-restaged".to_owned(),
                Errand::Shrink(_) => "-shrunk".to_owned(),
                Errand::SaveFound(_, name) => return format!("{name}.ron"),
                _ => String::new(),
            };
            format!("{}{suffix}.{}", session.file_stem(), errand.extensions()[0])
        });
        let path = folder.join(name.as_deref().unwrap_or_default()).display().to_string();
        let system = system.map(|workers| {
            let errand = errand.clone();
            workers.errand(move |_| ask_system(&errand, &folder, name))
        });
        Self { errand, path, system, is_new: true }
    }

    pub(super) fn show(&mut self, ui: &mut Ui) -> Option<Answer> {
        if let Some(answer) = Pending::take(&mut self.system).flatten() {
            return Some(answer);
        }
        ui.heading(self.errand.title());
        if self.system.is_some() {
            ui.label("Choose the file in the other window.");
            return footer(ui, cancel);
        }
        let typed = field(ui, "Path", &mut self.path);
        if std::mem::take(&mut self.is_new) {
            typed.request_focus();
        }
        let entered = typed.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        let path = self.errand.completed(self.path.trim().into());
        let replaces = self.errand.writes() && path.is_file();
        let verb = match self.errand {
            _ if replaces => "Replace",
            Errand::Open => "Open",
            Errand::Compare => "Compare",
            Errand::Level => "Choose",
            Errand::Restage | Errand::RestageToCure(_) => "Restage",
            Errand::Shrink(_) => "Shrink",
            _ => "Save",
        };
        if replaces {
            ui.colored_label(ui.visuals().warn_fg_color, "There is a file of this name already.");
        }
        footer(ui, |ui| {
            // Enter alone does not replace a file.
            let chosen = widgets::main_button(ui, verb).clicked() || (entered && !replaces);
            chosen.then_some(Answer::File(self.errand.clone(), path)).or(cancel(ui))
        })
    }
}

#[expect(clippy::disallowed_methods, reason = "it times a person, not the simulation")]
fn ask_system(errand: &Errand, folder: &Path, name: Option<String>) -> Option<Answer> {
    let chooser = rfd::FileDialog::new().set_title(errand.title()).set_directory(folder);
    let chooser = chooser.add_filter(errand.extensions().join(", "), errand.extensions());
    let began = Instant::now();
    let chosen = match name {
        Some(name) => chooser.set_file_name(name).save_file(),
        None => chooser.pick_file(),
    };
    let chosen = chosen.map(|path| Answer::File(errand.clone(), errand.completed(path)));
    chosen.or((began.elapsed() > QUICKEST_PERSON).then_some(Answer::Cancelled))
}
