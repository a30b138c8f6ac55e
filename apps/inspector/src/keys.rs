//! The keyboard: one table serves the shortcuts, the menus and the help page.

use crate::action::Verb;
use egui::{Context, Key, KeyboardShortcut, Modifiers};
use tickscope_core::{Input, Vec2};

pub(crate) struct Binding {
    pub(crate) verb: Verb,
    pub(crate) keys: KeyboardShortcut,
    /// For the help page; empty for a second way to do the same.
    pub(crate) does: &'static str,
}

const fn bind(modifiers: Modifiers, key: Key, verb: Verb, does: &'static str) -> Binding {
    Binding { verb, keys: KeyboardShortcut::new(modifiers, key), does }
}

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL: Modifiers = Modifiers::COMMAND;

pub(crate) const TIME: &[Binding] = &[
    bind(PLAIN, Key::Space, Verb::PlayOrPause, "Play or pause"),
    bind(PLAIN, Key::ArrowLeft, Verb::TickBack, "One tick back"),
    bind(PLAIN, Key::ArrowRight, Verb::TickOn, "One tick on"),
    bind(SHIFT, Key::ArrowLeft, Verb::SecondBack, "One second back"),
    bind(SHIFT, Key::ArrowRight, Verb::SecondOn, "One second on"),
    bind(PLAIN, Key::ArrowUp, Verb::Faster, "Faster"),
    bind(PLAIN, Key::ArrowDown, Verb::Slower, "Slower"),
    bind(PLAIN, Key::Home, Verb::ToStart, "Go to the start"),
    bind(PLAIN, Key::End, Verb::ToEnd, "Go to the end"),
];

pub(crate) const WORK: &[Binding] = &[
    bind(CTRL, Key::Z, Verb::Undo, "Undo"),
    bind(CTRL, Key::Y, Verb::Redo, "Redo"),
    bind(CTRL.plus(SHIFT), Key::Z, Verb::Redo, ""),
    bind(PLAIN, Key::Delete, Verb::DeleteAgent, "Delete the selected agents"),
    bind(CTRL, Key::D, Verb::Duplicate, "Duplicate them"),
    bind(CTRL, Key::A, Verb::SelectAll, "Select every agent"),
    bind(CTRL, Key::E, Verb::ToggleStart, "Edit the start, or the run"),
    bind(PLAIN, Key::F, Verb::Fit, "Show the whole level"),
    bind(SHIFT, Key::F, Verb::Follow, "Follow the selected agent"),
    bind(CTRL, Key::F, Verb::Find, "Write a query"),
    bind(CTRL, Key::N, Verb::NewScene, "New scene"),
    bind(CTRL, Key::O, Verb::Open, "Open a scenario or recording"),
    bind(CTRL, Key::S, Verb::Save, "Save the scene or recording"),
    bind(CTRL.plus(SHIFT), Key::S, Verb::SaveRecordingAs, ""),
    bind(PLAIN, Key::F1, Verb::Help, "This page"),
];

/// The keys for a verb, as a menu shows them.
pub(crate) fn text_for(ctx: &Context, verb: Verb) -> String {
    let binding = TIME.iter().chain(WORK).find(|binding| binding.verb == verb);
    binding.map(|binding| binding.text(ctx)).unwrap_or_default()
}

impl Binding {
    pub(crate) fn text(&self, ctx: &Context) -> String {
        self.keys.format(&egui::ModifierNames::NAMES, ctx.os().is_mac())
    }
}

/// Whether keys belong to a text field, a menu or a dialog just now.
fn taken(ctx: &Context) -> bool {
    let in_dialog = ctx.memory(|memory| memory.top_modal_layer().is_some());
    ctx.text_edit_focused() || ctx.any_popup_open() || in_dialog
}

/// Takes the shortcuts that were pressed out of this frame's input.
pub(crate) fn pressed(ctx: &Context) -> Vec<Verb> {
    if taken(ctx) {
        return Vec::new();
    }
    // A widget reached with Tab keeps the keys that work it.
    let on_widget = ctx.memory(|memory| memory.focused().is_some());
    let mut bindings: Vec<_> = WORK.iter().chain(if on_widget { &[] } else { TIME }).collect();
    // egui lets a shortcut without Shift match a press with it, so those with it go first.
    bindings.sort_by_key(|binding| !binding.keys.modifiers.shift);
    ctx.input_mut(|input| {
        let presses = |binding: &Binding| {
            let KeyboardShortcut { modifiers, logical_key } = binding.keys;
            std::iter::repeat_n(binding.verb, input.count_and_consume_key(modifiers, logical_key))
        };
        bindings.into_iter().flat_map(presses).collect()
    })
}

/// The player's controls, as the keys are held now.
pub(crate) fn held(ctx: &Context) -> Input {
    if taken(ctx) || ctx.input(|input| input.modifiers.command) {
        return Input::default();
    }
    ctx.input(|input| {
        // A tap can begin and end within one frame.
        let down = |key| input.key_down(key) || input.key_pressed(key);
        let axis = |less, more| f32::from(down(more)) - f32::from(down(less));
        let mut held = Input::from_stick(Vec2::new(axis(Key::A, Key::D), axis(Key::S, Key::W)));
        held.primary = down(Key::J);
        held.secondary = down(Key::K);
        held.switch = down(Key::L);
        held
    })
}
