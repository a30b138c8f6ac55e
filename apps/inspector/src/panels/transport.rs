//! Play, step, speed and the tick.

use crate::action::{Action, Actions, Verb};
use crate::look::{Icon, Palette};
use crate::session::{SPEEDS, Session};
use egui::{Button, ComboBox, DragValue, Label, RichText, Ui, vec2};

/// With less than this to its right, the clock gives way to the query.
const ROOM_FOR_A_QUERY: f32 = 720.0;

pub(super) fn show(ui: &mut Ui, session: &Session, actions: &mut Actions) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        buttons(ui, session.playback.playing, actions);
    });
    let speed = session.playback.speed;
    let menu = ComboBox::from_id_salt("speed").width(58.0).selected_text(format!("{speed}×"));
    let menu = menu.show_ui(ui, |ui| {
        for other in SPEEDS {
            if ui.selectable_label(other == speed, format!("{other}×")).clicked() {
                actions.push(Action::SetSpeed(other));
            }
        }
    });
    menu.response.accessible_name("Speed").on_hover_text("Speed");

    let mut tick = session.playhead();
    let field = DragValue::new(&mut tick).prefix("tick ").speed(0.25).update_while_editing(false);
    let field = ui.add_sized(vec2(84.0, 22.0), field).accessible_name("Tick");
    if field.on_hover_text("Drag, or click and type a tick.").changed() {
        actions.push(Action::Seek(tick));
    }
    if session.query().is_some() && ui.available_width() < ROOM_FOR_A_QUERY {
        return;
    }
    let time = RichText::new(clock(session.tick().frame.time)).monospace().weak();
    ui.add_sized(vec2(58.0, 22.0), Label::new(time));
}

fn buttons(ui: &mut Ui, playing: bool, actions: &mut Actions) {
    let (icon, name) = if playing { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
    for (icon, name, verb) in [
        (Icon::Start, "Go to the start", Verb::ToStart),
        (Icon::StepBack, "One tick back", Verb::TickBack),
        (icon, name, Verb::PlayOrPause),
        (Icon::StepForward, "One tick on", Verb::TickOn),
        (Icon::End, "Go to the end", Verb::ToEnd),
    ] {
        let response = if verb == Verb::PlayOrPause {
            let button = Button::new("").min_size(vec2(40.0, 22.0)).fill(Palette::of(ui).selected);
            icon.on(ui, button, name)
        } else {
            icon.button(ui, name)
        };
        actions.extend(response.clicked().then_some(Action::Do(verb)));
    }
}

/// Minutes, seconds and hundredths.
fn clock(seconds: f64) -> String {
    let hundredths = (seconds * 100.0).round() as u64;
    format!("{}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100)
}
