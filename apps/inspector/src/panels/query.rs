//! One query, as a search of the history and as a breakpoint.

use crate::action::{self, Action, Actions};
use crate::engine::Subject;
use crate::look::{Icon, widgets};
use crate::session::Session;
use egui::{Context, Id, TextEdit, TextStyle, Ui};
use tickscope_analysis::{Match, Query};

#[derive(Default)]
pub(super) struct QueryBar {
    text: String,
    /// Why the text that was entered is no query.
    error: Option<String>,
    /// The run's query when this was last drawn, since other panels set it too.
    shown: Option<String>,
}

fn field_id() -> Id {
    Id::unique("query")
}

pub(super) fn focus(ctx: &Context) {
    ctx.memory_mut(|memory| memory.request_focus(field_id()));
}

impl QueryBar {
    /// What is wrong with the query, as written or as tried on the run.
    pub(super) fn error<'a>(&'a self, session: &'a Session) -> Option<&'a str> {
        self.error.as_deref().or(session.findings.matches.found.error.as_deref())
    }

    pub(super) fn show(&mut self, ui: &mut Ui, session: &Session, actions: &mut Actions) {
        let query = session.query().map(Query::text);
        if self.shown.as_deref() != query {
            self.shown = query.map(str::to_owned);
            if let Some(text) = query {
                (self.text, self.error) = (text.to_owned(), None);
            }
        }
        let colour = self.error(session).map(|_| ui.visuals().error_fg_color);
        let mut entered = false;
        let field = |ui: &mut Ui| {
            let field =
                TextEdit::singleline(&mut self.text).id(field_id()).font(TextStyle::Monospace);
            let field = field.hint_text("Query, such as agent.speed < 0.1").text_color_opt(colour);
            let field = field.desired_width(f32::INFINITY).margin(egui::vec2(6.0, 3.0));
            entered = ui.add(field).accessible_name("Query").lost_focus();
        };
        widgets::sides(ui, |ui| results(ui, session, actions), field);
        if entered {
            let text = self.text.trim();
            let query = (!text.is_empty()).then(|| Query::parse(text)).transpose();
            self.error = query.as_ref().err().map(|error| error.message.clone());
            actions.push(Action::SetQuery(query.ok().flatten(), session.breaks()));
        }
    }
}

/// From the right: the breakpoint's switch, the next and last matches, and their number.
fn results(ui: &mut Ui, session: &Session, actions: &mut Actions) {
    let mut breaks = session.breaks();
    let help = "Pause when the query begins to hold.";
    if ui.checkbox(&mut breaks, "Break").on_hover_text(help).changed() {
        actions.push(Action::SetQuery(session.query().cloned(), breaks));
    }
    let (matches, now) = (&session.findings.matches.found.all, session.now());
    let next = matches.get(matches.partition_point(|found| found.from <= now));
    let previous = matches[..matches.partition_point(|found| found.from < now)].last();
    ui.spacing_mut().item_spacing.x = 2.0;
    for (icon, name, found) in
        [(Icon::Next, "Next match", next), (Icon::Previous, "Previous match", previous)]
    {
        let button = ui.add_enabled_ui(found.is_some(), |ui| icon.button(ui, name)).inner;
        if let Some(Match { agent, from, .. }) = found.filter(|_| button.clicked()) {
            action::visit(actions, *from, agent.clone().map(Subject::Agent));
        }
    }
    ui.spacing_mut().item_spacing.x = 6.0;
    if session.query().is_some() && session.findings.matches.found.error.is_none() {
        ui.add_space(4.0);
        ui.weak(widgets::count(matches.len(), "match"));
    }
}
