//! "Why not that one?": the tests that the selected agent puts to another.

use super::decision;
use crate::action::{Action, Actions};
use crate::look::widgets::{self, ROW};
use crate::look::{Icon, Palette};
use crate::session::Session;
use egui::{Id, Label, Popup, PopupCloseBehavior, RichText, ScrollArea, TextEdit, Ui};
use tickscope_analysis::AboutOther;
use tickscope_core::Agent;

pub(super) fn show(ui: &mut Ui, session: &Session, me: &Agent, actions: &mut Actions) {
    let Some(other) = &session.focus.other else {
        if session.tick().frame.agents.len() > 1 {
            let button = ui
                .small_button("Why not another agent…")
                .on_hover_text("Or click one in the viewport with the right button.");
            Popup::menu(&button)
                .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
                .show(|ui| choose(ui, session, me, actions));
        }
        return;
    };
    widgets::card(ui, |ui| {
        decision::tighten(ui);
        let close = |ui: &mut Ui| {
            actions.extend(
                Icon::Close
                    .quiet_button(ui, "Stop asking", false)
                    .clicked()
                    .then_some(Action::AskAbout(None)),
            )
        };
        widgets::sides(ui, close, |ui| {
            drop(ui.label(
                RichText::new(format!("Why not {other}?")).strong().color(Palette::of(ui).other),
            ))
        });
        match &session.view.about_other {
            Some(Ok(answers)) if answers.is_empty() => {
                widgets::hint(ui, &format!("No layer of {} takes any notice of {other}.", me.name))
            }
            Some(Ok(answers)) => answers
                .iter()
                .for_each(|it| drop(ui.push_id(it.layer, |ui| answer(ui, session, it, actions)))),
            Some(Err(cause)) => widgets::hint(ui, &format!("That cannot be worked out: {cause}.")),
            None => {}
        }
    });
}

fn answer(
    ui: &mut Ui,
    session: &Session,
    AboutOther { layer, detail, ran, is_staged }: &AboutOther,
    actions: &mut Actions,
) {
    ui.add_space(4.0);
    ui.add(
        Label::new(RichText::new(layer.as_str()).monospace().color(Palette::of(ui).accent))
            .truncate(),
    );
    for (text, applies) in [
        ("It did not run on this tick. If it had:", !ran),
        ("With only the two of them there:", *is_staged),
    ] {
        if applies {
            ui.add(Label::new(RichText::new(text).small().weak()).wrap());
        }
    }
    ui.add(Label::new(RichText::new(detail.text.as_deref().unwrap_or_default()).strong()).wrap());
    detail.checks.iter().for_each(|check| decision::check(ui, session, None, check, actions));
    let is_in_a_check = |name| detail.checks.iter().any(|check| check.subject == name);
    for &(name, value) in detail.values.iter().filter(|it| !is_in_a_check(it.0)) {
        decision::reading(ui, session, (&name, &format!("{value:.2}")), None, actions);
    }
}

/// The others, nearest first.
fn choose(ui: &mut Ui, session: &Session, me: &Agent, actions: &mut Actions) {
    let id = Id::unique("other's name");
    let mut filter: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    ui.set_width(220.0);
    ui.add(TextEdit::singleline(&mut filter).hint_text("Name"))
        .accessible_name("Name of the other agent");
    let (part, distance) =
        (filter.trim().to_lowercase(), |other: &Agent| other.at().distance(me.at()));
    ui.data_mut(|data| data.insert_temp(id, filter));
    let others = session
        .tick()
        .frame
        .agents
        .iter()
        .filter(|it| it.id != me.id && widgets::contains_in_any_case(&it.name, &part));
    let mut others: Vec<_> = others.collect();
    others.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    ScrollArea::vertical().max_height(10.0 * ROW).show_rows(ui, ROW, others.len(), |ui, rows| {
        for other in &others[rows] {
            let row = widgets::ListRow {
                title: &other.name,
                aside: &format!("{:.1} m", distance(other)),
                ..Default::default()
            };
            if widgets::row(ui, row).accessible_name(format!("Why not {}", other.name)).clicked() {
                actions.push(Action::AskAbout(Some(other.name.clone())));
                ui.close();
            }
        }
    });
}
