//! From bug to test: where to write it, and what it should expect.

use super::{Answer, cancel, field, footer, home};
use crate::engine::{Export, Order};
use crate::look::widgets;
use crate::session::Session;
use egui::Ui;
use tickscope_analysis::Query;
use tickscope_core::Expectation;

#[derive(Clone, Copy, PartialEq)]
enum Expect {
    Nothing,
    Eventually,
    Never,
}

pub(super) struct ExportDialog {
    summary: String,
    folder: String,
    name: String,
    expect: Expect,
    query: String,
}

impl ExportDialog {
    pub(super) fn new(session: &Session) -> Self {
        let (branch, name) = (&session.view.branch, session.file_stem());
        let is_expected = |text: &str| {
            let both =
                [Expectation::Eventually, Expectation::Never].map(|expect| expect(text.to_owned()));
            both.iter().any(|it| session.setup().expect.contains(it))
        };
        let is_new = session.query().is_some_and(|query| !is_expected(query.text()));
        Self {
            summary: format!(
                "Writes a scenario that replays \"{}\" ({}), and an insta test of its transcript and the scene's expectations.",
                branch.name,
                widgets::count(branch.commands.len(), "command"),
            ),
            folder: home(Some(session)).join(format!("{name}-test")).display().to_string(),
            name,
            expect: if is_new { Expect::Eventually } else { Expect::Nothing },
            query: session.query().map(Query::to_string).unwrap_or_default(),
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui) -> Option<Answer> {
        ui.heading("Export a test");
        ui.label(&self.summary);
        field(ui, "Folder", &mut self.folder);
        field(ui, "Name", &mut self.name);
        ui.weak("Expect");
        ui.horizontal(|ui| {
            ui.radio_value(&mut self.expect, Expect::Nothing, "Nothing more");
            ui.radio_value(&mut self.expect, Expect::Eventually, "Eventually");
            ui.radio_value(&mut self.expect, Expect::Never, "Never");
        });
        if self.expect != Expect::Nothing {
            field(ui, "Expected query", &mut self.query);
        }
        let export = self.export();
        if let Err(cause) = &export {
            ui.colored_label(ui.visuals().error_fg_color, cause);
        }
        footer(ui, |ui| {
            let button = ui.add_enabled_ui(export.is_ok(), |ui| widgets::main_button(ui, "Export"));
            let export = export.ok().filter(|_| button.inner.clicked());
            export.map(|export| Answer::Order(Order::Export(export))).or(cancel(ui))
        })
    }

    fn export(&self) -> Result<Export, String> {
        let (folder, name) = (self.folder.trim(), self.name.trim());
        if folder.is_empty() || name.is_empty() {
            return Err("The test needs a folder and a name.".to_owned());
        }
        let query = || match self.query.trim() {
            "" => Err("Write a query, such as agent.target == 'hero'.".to_owned()),
            text => {
                Query::parse(text).map(|query| query.to_string()).map_err(|error| error.message)
            }
        };
        let expect = match self.expect {
            Expect::Nothing => None,
            Expect::Eventually => Some(Expectation::Eventually(query()?)),
            Expect::Never => Some(Expectation::Never(query()?)),
        };
        Ok(Export { folder: folder.into(), name: name.to_owned(), expect })
    }
}
