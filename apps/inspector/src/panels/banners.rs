//! What must be known about the run while looking at it.

use crate::action::{Action, Actions};
use crate::engine::{Order, RECORDING};
use crate::look::{Palette, widgets};
use crate::session::Session;
use egui::{Align2, Color32, FontId, Frame, Id, Label, LayerId, Margin, RichText, Ui};

pub(super) fn show(ui: &mut Ui, session: &Session, actions: &mut Actions) {
    let (palette, view) = (Palette::of(ui), &session.view);
    if let [first, rest @ ..] = view.tick.decisions.failures.as_slice() {
        let more =
            if rest.is_empty() { String::new() } else { format!(" (and {} more)", rest.len()) };
        banner(ui, palette.bad, &format!("At {}{more}", first.describe(&view.tick.frame)), None);
    }
    if session.at_start {
        let text = match view.branch.commands.len() {
            0 => "Editing the start. Changes become part of the scene itself.".to_owned(),
            count => format!(
                "Editing the start. This branch lays its {} over it as it plays.",
                widgets::count(count, "command")
            ),
        };
        if banner(ui, palette.accent, &text, Some("Play it")) {
            actions.push(Action::Do(crate::action::Verb::PlayOrPause));
        }
    }
    if view.branch.what_if {
        let text = "What if: these are the decisions that the brain would have made on the game's \
            recorded frames. The positions are still the recorded ones.";
        banner(ui, palette.other, text, None);
    }
    if view.is_recording && !session.has_world() {
        let text = "A game moved these agents. To try a fix or keep a test, restage a moment.";
        if banner(ui, palette.weak, text, Some("Restage")) {
            actions.push(Action::Do(crate::action::Verb::Restage));
        }
    }
    restaged(ui, session, actions);
    if view.stale {
        let lost = if view.is_recording { "branches" } else { "changes to the start" };
        let text = &format!("The file has changed. Reloading it drops unsaved {lost}.");
        if banner(ui, palette.warning, text, Some("Reload")) {
            actions.push(Action::Order(Order::Reload));
        }
    }
    if view.following && view.branch.recorded {
        let ticks = widgets::count(view.branch.history.range().count(), "tick");
        let text = format!(
            "This recording is still being written, or was cut short. Following it: {ticks} so far."
        );
        if banner(ui, palette.warning, &text, Some("Go to the newest")) {
            actions.push(Action::Do(crate::action::Verb::ToEnd));
        }
    }
    if view.branch.recorded {
        reproduction(ui, session, actions);
    }
}

fn restaged(ui: &mut Ui, session: &Session, actions: &mut Actions) {
    let (palette, view) = (Palette::of(ui), &session.view);
    if let Some(drift) =
        view.setup.restaged.as_ref().and_then(|it| it.drift_text(view.setup.tick_rate))
    {
        let has_ghosts = view.baseline.as_ref().is_some_and(|ghosts| ghosts.name == RECORDING);
        if banner(ui, palette.other, &drift, (!has_ghosts).then_some("Show the recording")) {
            actions.push(Action::Order(Order::CompareWithRecording));
        }
    }
    if let Some(file) = view.kinds_file.as_ref().filter(|_| view.has_tuning) {
        let name = file.file_name().unwrap_or_default().display();
        let text = format!("What you have tuned here can be saved to {name}, for the whole kind.");
        if banner(ui, palette.accent, &text, Some("Send to the game")) {
            actions.push(Action::Order(Order::SendTuning));
        }
    }
}

fn reproduction(ui: &mut Ui, session: &Session, actions: &mut Actions) {
    let palette = Palette::of(ui);
    if let Some(tick) = session.differs_from() {
        let text = format!(
            "Today's code leaves this recording at tick {tick}. You are seeing what was recorded."
        );
        if banner(ui, palette.warning, &text, Some("Go there")) {
            actions.push(Action::Seek(tick));
        }
    } else if let Err(cause) = &session.reproduction.verdict {
        banner(
            ui,
            palette.weak,
            &format!("This program can show the recording but not run it again: {cause}"),
            None,
        );
    }
}

/// Says whether its button was clicked.
fn banner(ui: &mut Ui, colour: Color32, text: &str, button: Option<&str>) -> bool {
    let fill = Palette::of(ui).tint(colour, 0.22);
    let spacing = std::mem::take(&mut ui.spacing_mut().item_spacing.y);
    let mut clicked = false;
    Frame::new().fill(fill).inner_margin(Margin::symmetric(10, 3)).show(ui, |ui| {
        widgets::sides(
            ui,
            |ui| clicked = button.is_some_and(|button| ui.button(button).clicked()),
            |ui| drop(ui.add(Label::new(RichText::new(text).strong()).wrap())),
        );
    });
    ui.spacing_mut().item_spacing.y = spacing;
    clicked
}

pub(super) fn nothing_open(ui: &mut Ui, loading: bool) {
    let text = match loading {
        true => "Loading…",
        false => "Choose a scene from the gallery, or drop a scenario or a recording here.",
    };
    ui.centered_and_justified(|ui| ui.weak(text));
}

/// Dims the window while a file is held over it.
pub(super) fn drop_target(ui: &Ui) {
    if ui.input(|input| input.raw.hovered_files.is_empty()) {
        return;
    }
    let (palette, whole) = (Palette::of(ui), ui.ctx().content_rect());
    let painter = ui.ctx().layer_painter(LayerId::new(egui::Order::Tooltip, Id::unique("drop")));
    painter.rect_filled(whole, 0, palette.sunken.gamma_multiply(0.85));
    let font = FontId::proportional(22.0);
    painter.text(whole.center(), Align2::CENTER_CENTER, "Drop to open", font, palette.strong);
}
