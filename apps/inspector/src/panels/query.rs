//! One query, as a search of the history and as a breakpoint.

use crate::action::{self, Action, Actions};
use crate::engine::Subject;
use crate::form::{Names, QueryField, Typing};
use crate::look::{Icon, widgets};
use crate::session::Session;
use egui::{Button, Context, Id, Popup, Ui};
use tickscope_analysis::{Match, Query};
use tickscope_core::Expectation;
use tickscope_scenario::Edit;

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
        let (is_wrong, mut entered) = (self.error(session).is_some(), false);
        let field = |ui: &mut Ui| {
            let (hint, names) = ("Query, such as agent.speed < 0.1", &Names::of(session));
            let field =
                QueryField { id: field_id(), name: "Query", hint, wraps: false, is_wrong, names };
            entered = matches!(field.show(ui, &mut self.text), Typing::Ended | Typing::Cancelled);
        };
        let buttons = |ui: &mut Ui| {
            expect(ui, session, session.query().filter(|_| !is_wrong), actions);
            results(ui, session, actions);
        };
        widgets::sides(ui, buttons, field);
        if entered {
            let text = self.text.trim();
            let query = (!text.is_empty()).then(|| Query::parse(text)).transpose();
            self.error = query.as_ref().err().map(|error| error.message.clone());
            actions.push(Action::SetQuery(query.ok().flatten(), session.breaks()));
        }
    }
}

/// Makes the query one of the scene's expectations.
fn expect(ui: &mut Ui, session: &Session, query: Option<&Query>, actions: &mut Actions) {
    let Some(query) = query.filter(|_| session.view.scene.is_some()) else { return };
    let button =
        ui.add(Button::new("Expect")).on_hover_text("Adds the query to what the scene must show.");
    Popup::menu(&button).show(|ui| {
        let text = query.text().to_owned();
        for (name, expectation) in [
            ("It holds eventually", Expectation::Eventually(text.clone())),
            ("It never holds", Expectation::Never(text)),
        ] {
            if ui.button(name).clicked() {
                actions.push(Action::EditScene(vec![Edit::Expect(expectation)], None));
            }
        }
    });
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
