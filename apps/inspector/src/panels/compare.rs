//! Where this run and the other part, and their values side by side.

use crate::action::{self, Action, Actions, Verb};
use crate::engine::{Order, Subject};
use crate::look::{Palette, widgets};
use crate::session::Session;
use egui::{Label, RichText, Ui};
use tickscope_analysis::side_by_side;

/// A long route in a state would otherwise give hundreds of rows.
const MOST_ROWS: usize = 60;

pub(super) fn show(ui: &mut Ui, session: &Session, actions: &mut Actions) {
    let view = &session.view;
    let Some(baseline) = &view.baseline else { return choose(ui, session, actions) };
    widgets::card(ui, |ui| divergence(ui, session, actions));
    let Some(ghost) = &view.ghost else {
        return widgets::hint(ui, &format!("\"{}\" does not have this tick.", baseline.name));
    };
    let Some(Subject::Agent(name)) = session.subject() else {
        return widgets::hint(ui, "Select an agent to see its values in both runs.");
    };
    let palette = Palette::of(ui);
    ui.add_space(4.0);
    ui.columns_const(|[ours, theirs]| {
        ours.add(Label::new(RichText::new(&view.branch.name).color(palette.warning)).truncate());
        theirs.add(Label::new(RichText::new(&baseline.name).color(palette.other)).truncate());
    });
    let (differing, same): (Vec<_>, Vec<_>) =
        side_by_side(&view.tick, ghost, name).into_iter().partition(|row| row.differs);
    ui.spacing_mut().item_spacing.y = 1.0;
    if !differing.is_empty() {
        widgets::section(ui, "Different");
    }
    for row in differing.iter().take(MOST_ROWS) {
        ui.add_space(3.0);
        ui.add(Label::new(&row.field).truncate());
        values(ui, &row.left, &row.right);
    }
    if differing.len() > MOST_ROWS {
        ui.weak(format!("and {} more", differing.len() - MOST_ROWS));
    }
    widgets::section(ui, "The same");
    for row in same.iter().take(MOST_ROWS) {
        ui.add(
            Label::new(RichText::new(format!("{}: {}", row.field, rounded(&row.left))).weak())
                .truncate(),
        );
    }
}

fn choose(ui: &mut Ui, session: &Session, actions: &mut Actions) {
    widgets::hint(ui, "Choose another run to see it as ghosts, and to find where the two part.");
    ui.add_space(4.0);
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
    for branch in session.view.branches.iter().filter(|it| it.id != session.view.branch.id) {
        if ui.button(format!("Branch \"{}\"", branch.name)).clicked() {
            actions.push(Action::Order(Order::Compare(Some(branch.id))));
        }
    }
    if ui.button("A recording or scenario…").clicked() {
        actions.push(Action::Do(Verb::CompareWithFile));
    }
}

fn divergence(ui: &mut Ui, session: &Session, actions: &mut Actions) {
    let found = &session.findings.divergence.found;
    let Some(first) = &found.first else {
        return drop(ui.label(match found.compared {
            Some((0, to)) => format!("The runs are the same up to tick {to}."),
            Some((from, to)) => format!("The runs are the same from tick {from} to tick {to}."),
            None => "The runs have no tick in common yet.".to_owned(),
        }));
    };
    let go = |ui: &mut Ui| {
        if ui.button("Go there").accessible_name("Go to the first difference").clicked() {
            let whom = first.agent.as_ref().map(|name| Subject::named(name, session.tick()));
            action::visit(actions, first.tick, whom);
        }
    };
    widgets::sides(ui, go, |ui| drop(ui.strong(format!("The runs part at tick {}", first.tick))));
    let whose = first.agent.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
    ui.add(Label::new(format!("{whose}{}", first.field)).wrap());
    values(ui, &first.left, &first.right);
}

/// Two values that differ: rounded, unless that would hide the difference.
fn values(ui: &mut Ui, ours: &str, theirs: &str) {
    let (palette, short) = (Palette::of(ui), [rounded(ours), rounded(theirs)]);
    let texts = if short[0] == short[1] { [ours, theirs] } else { [short[0].as_str(), &short[1]] };
    ui.columns(2, |columns| {
        for ((ui, text), colour) in
            columns.iter_mut().zip(texts).zip([palette.warning, palette.other])
        {
            ui.with_layout(egui::Layout::top_down(egui::Align::Min), |ui| {
                ui.add(Label::new(RichText::new(text).monospace().color(colour)).wrap());
            });
        }
    });
}

/// The text with each decimal number in it cut to two places.
fn rounded(text: &str) -> String {
    let is_numeric = |letter: char| letter.is_ascii_digit() || letter == '.';
    let piece = |piece: &str| {
        let (digits, end) = piece.split_at(piece.trim_end_matches(|it| !is_numeric(it)).len());
        match digits.parse::<f64>() {
            Ok(number) if digits.contains('.') => format!("{number:.2}{end}"),
            _ => piece.to_owned(),
        }
    };
    text.split_inclusive(|letter| !is_numeric(letter)).map(piece).collect()
}
