//! The list of behaviours to choose from.

use crate::form::prose;
use crate::look::{Palette, widgets};
use egui::text::LayoutJob;
use egui::{
    Align, Button, Context, Frame, Id, Key, Modal, RichText, ScrollArea, TextEdit, Ui, vec2,
};
use std::sync::Arc;
use tickscope_core::edit::Schema;
use tickscope_core::{Definition, Registry, Role};

pub(super) struct Picker {
    title: String,
    search: String,
    is_new: bool,
}

pub(super) enum Picked {
    Nothing,
    Behaviour(Arc<Definition>),
}

impl Picker {
    pub(super) fn new(title: String) -> Self {
        Self { title, search: String::new(), is_new: true }
    }

    pub(super) fn show(&mut self, ctx: &Context, registry: &Registry) -> Option<Picked> {
        let frame = Frame::popup(&ctx.global_style()).inner_margin(14).corner_radius(8);
        let modal = Modal::new(Id::unique("behaviours"))
            .frame(frame)
            .show(ctx, |ui| self.contents(ui, registry));
        let is_closed = modal.should_close();
        modal.inner.or(is_closed.then_some(Picked::Nothing))
    }

    /// Enter takes the first in the list.
    fn contents(&mut self, ui: &mut Ui, registry: &Registry) -> Option<Picked> {
        ui.set_width(560.0);
        let mut picked = None;
        widgets::sides(
            ui,
            |ui| picked = ui.button("Cancel").clicked().then_some(Picked::Nothing),
            |ui| drop(ui.heading(&self.title)),
        );
        let field = TextEdit::singleline(&mut self.search)
            .hint_text("Search names and descriptions")
            .desired_width(f32::INFINITY);
        let field = ui.add(field).accessible_name("Search behaviours");
        if std::mem::take(&mut self.is_new) {
            field.request_focus();
        }
        let found = self.found(registry);
        if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
            return found.first().map(|&first| Picked::Behaviour(first.clone()));
        }
        let height = (ui.ctx().content_rect().height() - 220.0).min(520.0);
        ScrollArea::vertical()
            .auto_shrink(false)
            .max_height(height)
            .min_scrolled_height(height)
            .show(ui, |ui| {
                if found.is_empty() {
                    widgets::hint(ui, "No behaviour matches.");
                }
                for definition in found {
                    if entry(ui, definition) {
                        picked = Some(Picked::Behaviour(definition.clone()));
                    }
                }
            });
        picked
    }

    /// Those with every word of the search, in order of name, with matches in the name first.
    fn found<'a>(&self, registry: &'a Registry) -> Vec<&'a Arc<Definition>> {
        let search = self.search.to_lowercase();
        let has_all = |text: &str| {
            search.split_whitespace().all(|word| widgets::contains_in_any_case(text, word))
        };
        let behaviours = registry.definitions().filter(|it| it.role == Role::Behaviour);
        let mut found: Vec<_> = behaviours
            .filter(|it| has_all(&format!("{} {}", it.name, Schema::new(&it.schema).doc())))
            .collect();
        found.sort_by_key(|it| (!has_all(&it.name), it.name));
        found
    }
}

fn entry(ui: &mut Ui, definition: &Definition) -> bool {
    let (palette, mut text) = (Palette::of(ui), LayoutJob::default());
    let name = RichText::new(format!("{}\n", definition.name)).monospace().color(palette.accent);
    for part in
        [name, RichText::new(prose(Schema::new(&definition.schema).doc())).color(palette.text)]
    {
        part.append_to(&mut text, ui.style(), Default::default(), Align::Min);
    }
    let button = Button::selectable(false, text).wrap().min_size(vec2(ui.available_width(), 0.0));
    ui.add(button).accessible_name(format!("Choose {}", definition.name)).clicked()
}
