//! Why the selection did what it did on this tick, layer by layer.

use crate::action::{Action, Actions};
use crate::look::{Icon, Palette, widgets};
use crate::session::{Plotted, Session};
use egui::{Label, Rect, RichText, Ui};
use serde_json::Value;
use tickscope_analysis::{Change, Explanation, IntentField, LayerExplanation, Series};
use tickscope_core::{Check, Choice};
use tickscope_timeline::Provenance;

/// A layer that scores more options than this shows the best, and folds the rest away.
const MOST_CHOICES: usize = 6;
/// A state with more fields than this starts folded, so that the later layers stay in view.
const SHORT_STATE: usize = 4;
/// So many letters fit on a line of the narrowest panel.
const LONGEST_UNBROKEN: usize = 34;

/// Returns the place of the layer that a finding on this tick names.
pub(super) fn show(
    ui: &mut Ui,
    session: &Session,
    why: &Explanation,
    actions: &mut Actions,
) -> Option<Rect> {
    let (fault, mut card_at_fault) = (super::faults::at_playhead(session), None);
    let plottable = Series::list(session.tick(), why.source);
    let plot = |name: &str| Some(Series::Field(name.into())).filter(|it| plottable.contains(it));
    let (props, others): (Vec<_>, Vec<_>) =
        why.data.iter().partition(|it| it.0.starts_with("props/"));
    ui.scope(|ui| {
        tighten(ui);
        for (name, value) in others {
            reading(ui, session, (name, value), plot(name), actions);
        }
        if !props.is_empty() {
            widgets::fold(ui, "Props", props.len() <= SHORT_STATE, |ui| {
                for (name, value) in props {
                    reading(ui, session, (&name["props/".len()..], value), plot(name), actions);
                }
            });
        }
    });
    intent(ui, "Starts with", &why.start);
    for (layer, number) in why.layers.iter().zip(1..) {
        let fault = fault.filter(|fault| fault.layer == Some(layer.layer));
        let card = ui.push_id(layer.layer, |ui| {
            widgets::card(ui, |ui| {
                name_and_mode(ui, number, layer.layer, Some(layer), None);
                if let Some(fault) = fault {
                    ui.colored_label(
                        Palette::of(ui).bad,
                        format!("Look here first: {}", fault.kind),
                    );
                }
                reason(ui, layer);
                details(ui, session, layer, actions);
            });
        });
        card_at_fault = fault.map(|_| card.response.rect).or(card_at_fault);
    }
    if why.layers.is_empty() {
        widgets::hint(ui, "It has no layers, so it decides nothing.");
    }
    intent(ui, "Ends with", &why.intent);
    if let Some(agent) = &why.agent {
        let speed = format!("{:.2}", agent.speed());
        reading(ui, session, ("speed", &speed), Some(Series::Speed), actions);
    }
    for IntentField { field, value, .. } in &why.intent {
        if let Some(series) = plot(field) {
            reading(ui, session, (field, value), Some(series), actions);
        }
    }
    match &session.view.provenance {
        Provenance::Rederived => widgets::hint(
            ui,
            "It was not watched on this tick. The numbers were worked out again, and agree with what was recorded.",
        ),
        Provenance::Unavailable(cause) => {
            widgets::hint(ui, &format!("Only its reasons are known: {cause}."))
        }
        _ => {}
    }
    card_at_fault
}

/// The first line of a layer's card, with what the behaviour does as a tooltip.
pub(super) fn name_and_mode(
    ui: &mut Ui,
    number: usize,
    name: tickscope_core::Label,
    said: Option<&LayerExplanation>,
    doc: Option<&str>,
) {
    let palette = Palette::of(ui);
    let badge = said.and_then(|layer| match layer.mode {
        _ if layer.failed => Some(("failed", palette.bad)),
        _ if layer.disabled => Some(("disabled", palette.weak)),
        mode => mode.map(|mode| (mode.as_str(), palette.accent)),
    });
    let (above, name) = name
        .as_str()
        .rsplit_once(':')
        .filter(|it| !it.0.ends_with(':'))
        .unwrap_or(("", name.as_str()));
    if !above.is_empty() {
        ui.add(Label::new(RichText::new(format!("in {above}")).small().weak()).truncate());
    }
    widgets::sides(
        ui,
        |ui| drop(badge.map(|(text, colour)| widgets::badge(ui, text, colour))),
        |ui| {
            ui.weak(number.to_string());
            let name = ui.label(RichText::new(name).monospace().color(palette.accent));
            doc.map(|doc| name.on_hover_text(doc));
        },
    );
}

fn reason(ui: &mut Ui, layer: &LayerExplanation) {
    let palette = Palette::of(ui);
    let reason = match layer.reason.as_str() {
        _ if layer.disabled => {
            RichText::new("Its plugin is off; the intent passes through.").weak()
        }
        "" => RichText::new("It gave no reason.").weak(),
        reason if layer.failed => RichText::new(reason).color(palette.bad),
        reason => RichText::new(reason).strong(),
    };
    ui.add(Label::new(reason).wrap());
}

/// Sets lines of text close together.
pub(super) fn tighten(ui: &mut Ui) {
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.spacing_mut().interact_size.y = 18.0;
}

fn details(ui: &mut Ui, session: &Session, layer: &LayerExplanation, actions: &mut Actions) {
    tighten(ui);
    layer.checks.iter().for_each(|asked| check(ui, session, Some(layer.layer), asked, actions));
    for event in &layer.events {
        ui.colored_label(Palette::of(ui).good, format!("Event: {event}"));
    }
    if !layer.changes.is_empty() {
        widgets::section(ui, "Changed");
        layer.changes.iter().for_each(|changed| change(ui, changed));
    }
    if !layer.choices.is_empty() {
        widgets::section(ui, "Options");
        choices(ui, &layer.choices);
    }
    if !layer.values.is_empty() {
        widgets::section(ui, "Values");
    }
    for &(name, value) in &layer.values {
        let plot = Series::Traced { layer: layer.layer, name };
        reading(ui, session, (&name, &format!("{value:.2}")), Some(plot), actions);
    }
    state(ui, session, layer, actions);
}

fn state(ui: &mut Ui, session: &Session, layer: &LayerExplanation, actions: &mut Actions) {
    let mut leaves = Vec::new();
    layer.state.iter().for_each(|state| state_lines(state, "", &mut leaves));
    // The badge shows the mode.
    leaves.retain(|(path, value)| !(path == "mode" && value.is_string() && layer.mode.is_some()));
    if leaves.is_empty() {
        return;
    }
    widgets::fold(ui, "State", leaves.len() <= SHORT_STATE, |ui| {
        for (path, value) in leaves {
            let plot = (value.is_number() || value.is_boolean())
                .then(|| Series::State { layer: layer.layer, path: path.clone() });
            let name = if path.is_empty() { "value" } else { &path };
            reading(ui, session, (name, &brief(value)), plot, actions);
        }
    });
}

/// With a `layer`, its numbers can be plotted.
pub(super) fn check(
    ui: &mut Ui,
    session: &Session,
    layer: Option<tickscope_core::Label>,
    check: &Check,
    actions: &mut Actions,
) {
    let palette = Palette::of(ui);
    let (icon, answer, colour) = match check.holds {
        true => (Icon::Yes, "yes", palette.good),
        false => (Icon::Close, "no", palette.bad),
    };
    let sides = check.numbers.into_iter().flat_map(|(_, _, right, _)| [check.subject, right]);
    let sides: Vec<_> = sides
        .filter(|name| !name.is_empty())
        .filter_map(|name| Some(Series::Traced { layer: layer?, name }))
        .collect();
    let plot = |ui: &mut Ui| plot_button(ui, session, &check.subject, &sides, actions);
    widgets::sides(ui, plot, |ui| {
        icon.show(ui, colour);
        let mut line = egui::text::LayoutJob::default();
        for text in [format!("{}: ", check.question()).into(), RichText::new(answer).color(colour)]
        {
            text.append_to(&mut line, ui.style(), Default::default(), egui::Align::Center);
        }
        ui.add(Label::new(line).wrap());
    });
}

fn change(ui: &mut Ui, change: &Change) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.label(format!("{}:", change.field));
        ui.weak(&change.from);
        Icon::Arrow.show(ui, Palette::of(ui).weak);
        // It goes to the next line whole, unless it is too long even for that.
        let to = Label::new(RichText::new(&change.to).strong());
        ui.add(if change.to.len() > LONGEST_UNBROKEN { to.wrap() } else { to.extend() });
    });
}

fn choices(ui: &mut Ui, choices: &[Choice]) {
    let mut ranked: Vec<&Choice> = choices.iter().collect();
    ranked.sort_by(|a, b| b.chosen.cmp(&a.chosen).then(b.score.total_cmp(&a.score)));
    let line = |ui: &mut Ui, choice: &Choice| {
        let palette = Palette::of(ui);
        let colour = if choice.chosen { palette.good } else { palette.weak };
        widgets::sides(
            ui,
            |ui| drop(ui.label(RichText::new(format!("{:.2}", choice.score)).monospace())),
            |ui| drop(ui.colored_label(colour, &choice.text)),
        );
    };
    let (best, rest) = ranked.split_at(ranked.len().min(MOST_CHOICES));
    best.iter().for_each(|choice| line(ui, choice));
    if !rest.is_empty() {
        egui::CollapsingHeader::new(format!("{} more", rest.len()))
            .id_salt("more")
            .show_unindented(ui, |ui| rest.iter().for_each(|choice| line(ui, choice)));
    }
}

/// A name, its value, and a button that plots it.
pub(super) fn reading(
    ui: &mut Ui,
    session: &Session,
    (name, value): (&str, &str),
    plot: Option<Series>,
    actions: &mut Actions,
) {
    let width = ui.available_width();
    let right = |ui: &mut Ui| {
        plot_button(ui, session, name, plot.as_slice(), actions);
        ui.scope(|ui| {
            ui.set_max_width(0.55 * width);
            ui.add(Label::new(RichText::new(value).monospace()).truncate());
        });
    };
    widgets::sides(ui, right, |ui| drop(ui.label(name)));
}

/// Starts or stops plotting all of `series`. With none, it leaves a gap.
fn plot_button(
    ui: &mut Ui,
    session: &Session,
    name: &str,
    series: &[Series],
    actions: &mut Actions,
) {
    let (Some(first), Some(subject)) = (series.first(), session.subject()) else {
        return ui.add_space(24.0);
    };
    let plotted = session.is_plotted(first);
    if Icon::Plot.quiet_button(ui, &format!("Plot {name}"), plotted).clicked() {
        let alike = series.iter().filter(|series| session.is_plotted(series) == plotted).cloned();
        actions.extend(
            alike.map(|series| Action::TogglePlot(Plotted { subject: subject.clone(), series })),
        );
    }
}

fn intent(ui: &mut Ui, title: &str, fields: &[IntentField]) {
    if fields.is_empty() {
        return;
    }
    widgets::section(ui, title);
    for field in fields {
        ui.add(Label::new(field.to_string()).wrap());
    }
    ui.add_space(2.0);
}

/// A line for each field of a state, and for each field of a struct within it.
fn state_lines<'a>(value: &'a Value, path: &str, lines: &mut Vec<(String, &'a Value)>) {
    match value {
        Value::Object(fields) => {
            for (name, field) in fields {
                let slash = if path.is_empty() { "" } else { "/" };
                state_lines(field, &format!("{path}{slash}{name}"), lines);
            }
        }
        leaf => lines.push((path.to_owned(), leaf)),
    }
}

fn brief(value: &Value) -> String {
    match value {
        Value::Null => "none".into(),
        Value::String(text) => text.clone(),
        Value::Number(number) if number.is_f64() => {
            format!("{:.2}", number.as_f64().unwrap_or_default())
        }
        Value::Array(items)
            if matches!(items.len(), 2 | 3) && items.iter().all(Value::is_number) =>
        {
            format!("({})", items.iter().map(brief).collect::<Vec<_>>().join(", "))
        }
        Value::Array(items) => widgets::count(items.len(), "item"),
        other => other.to_string(),
    }
}
