//! A field for a query or a condition, which offers to finish the word that is being typed.

use super::Names;
use egui::text::{CCursor, CCursorRange};
use egui::{
    Area, Button, Frame, Id, Key, Modifiers, Order, Rect, RichText, TextEdit, TextStyle, Ui, vec2,
};
use tickscope_analysis::complete;

const MOST_OFFERED: usize = 7;
/// The most letters of a query that can be typed.
const MOST_LETTERS: usize = 4096;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Typing {
    No,
    GoesOn,
    /// By Enter, or by leaving the field.
    Ended,
    Cancelled,
}

pub(crate) struct QueryField<'a> {
    pub(crate) id: Id,
    pub(crate) name: &'a str,
    pub(crate) hint: &'a str,
    /// Whether long text takes more lines.
    pub(crate) wraps: bool,
    pub(crate) is_wrong: bool,
    pub(crate) names: &'a Names<'a>,
}

/// The words that were on offer on the last frame.
#[derive(Clone)]
struct Offer {
    words: Vec<String>,
    /// The bytes that a word replaces.
    replaces: std::ops::Range<usize>,
    /// The one that the arrows have gone to.
    picked: Option<usize>,
    rect: Rect,
}

impl QueryField<'_> {
    /// Tab or a click takes a word. The arrows go through them, and Enter then takes that one.
    pub(crate) fn show(&self, ui: &mut Ui, text: &mut String) -> Typing {
        let (ctx, offer_id) = (ui.ctx().clone(), self.id.with("offer"));
        let mut offer: Option<Offer> = ctx.data(|data| data.get_temp(offer_id));
        let pressed = |key| ctx.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        if let Some(offer) = &mut offer {
            let count = offer.words.len();
            if pressed(Key::ArrowDown) {
                offer.picked = Some(offer.picked.map_or(0, |index| (index + 1) % count));
            } else if pressed(Key::ArrowUp) {
                offer.picked =
                    Some(offer.picked.map_or(count - 1, |index| (index + count - 1) % count));
            } else if pressed(Key::Tab) || (offer.picked.is_some() && pressed(Key::Enter)) {
                self.take(ui, text, offer, offer.picked.unwrap_or_default());
                offer.picked = None;
            }
        }
        let is_entered =
            self.wraps && ctx.memory(|memory| memory.has_focus(self.id)) && pressed(Key::Enter);
        let field = if self.wraps {
            TextEdit::multiline(text).desired_rows(1)
        } else {
            TextEdit::singleline(text)
        };
        let field = field
            .id(self.id)
            .font(TextStyle::Monospace)
            .hint_text(self.hint.to_owned())
            .char_limit(MOST_LETTERS);
        let field = field
            .text_color_opt(self.is_wrong.then(|| ui.visuals().error_fg_color))
            .lock_focus(offer.is_some());
        let response = ui
            .add(field.desired_width(f32::INFINITY).margin(vec2(6.0, 3.0)))
            .accessible_name(self.name);

        let pointer = ctx.input(|input| {
            input
                .pointer
                .latest_pos()
                .filter(|_| input.pointer.any_down() || input.pointer.any_released())
        });
        let is_picking = offer
            .as_ref()
            .zip(pointer)
            .is_some_and(|(offer, pointer)| offer.rect.contains(pointer));
        if is_picking {
            response.request_focus();
        } else if is_entered {
            response.surrender_focus();
        }
        let typing = match () {
            () if is_entered => Typing::Ended,
            () if is_picking || response.has_focus() => Typing::GoesOn,
            () if !response.lost_focus() => Typing::No,
            () if ctx.input(|input| input.key_pressed(Key::Escape)) => Typing::Cancelled,
            () => Typing::Ended,
        };
        let picked = offer.and_then(|offer| offer.picked).filter(|_| !response.changed());
        match (typing == Typing::GoesOn)
            .then(|| self.offer(ui, text, response.rect, picked))
            .flatten()
        {
            Some(offer) => ctx.data_mut(|data| _ = data.insert_temp(offer_id, offer)),
            None => ctx.data_mut(|data| data.remove::<Offer>(offer_id)),
        }
        typing
    }

    fn offer(
        &self,
        ui: &Ui,
        text: &mut String,
        field: Rect,
        picked: Option<usize>,
    ) -> Option<Offer> {
        let cursor = TextEdit::load_state(ui.ctx(), self.id)?.cursor.char_range()?.single()?;
        let end = text.char_indices().nth(cursor.index.into()).map_or(text.len(), |(at, _)| at);
        let mut found = complete(&text[..end], self.names.setup, self.names.tick);
        let is_within_a_word = text[end..].starts_with(char::is_alphanumeric);
        if found.words.is_empty() || is_within_a_word {
            return None;
        }
        let more = found.words.drain(found.words.len().min(MOST_OFFERED)..).count();
        let picked = picked.filter(|&index| index < found.words.len());
        let mut offer =
            Offer { words: found.words, replaces: found.start..end, picked, rect: Rect::NOTHING };
        // Above the field, where it does not hide what is wrong with the text.
        let area = Area::new(self.id.with("words")).order(Order::Foreground).fade_in(false);
        let shown = area.pivot(egui::Align2::LEFT_BOTTOM).fixed_pos(field.left_top()).show(
            ui.ctx(),
            |ui| {
                let list = Frame::popup(ui.style()).inner_margin(3).show(ui, |ui| {
                    ui.spacing_mut().item_spacing.y = 0.0;
                    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                    let is_clicked = |(index, word): &(usize, &String)| {
                        let button = Button::selectable(
                            *index == picked.unwrap_or_default(),
                            RichText::new(*word).monospace(),
                        );
                        ui.add(button.sense(egui::Sense::CLICK))
                            .accessible_name(format!("Complete as {word}"))
                            .clicked()
                    };
                    let clicked = offer
                        .words
                        .iter()
                        .enumerate()
                        .filter(is_clicked)
                        .last()
                        .map(|(index, _)| index);
                    ui.label(
                        RichText::new(if more == 0 {
                            "Tab takes it".to_owned()
                        } else {
                            format!("and {more} more")
                        })
                        .small()
                        .weak(),
                    );
                    clicked
                });
                list.inner
            },
        );
        offer.rect = shown.response.rect;
        shown.inner.inspect(|&index| self.take(ui, text, &offer, index));
        Some(offer)
    }

    fn take(&self, ui: &Ui, text: &mut String, offer: &Offer, index: usize) {
        if text.get(offer.replaces.clone()).is_none() {
            return;
        }
        text.replace_range(offer.replaces.clone(), &offer.words[index]);
        let cursor =
            CCursor::new(text[..offer.replaces.start + offer.words[index].len()].chars().count());
        let mut state = TextEdit::load_state(ui.ctx(), self.id).unwrap_or_default();
        state.cursor.set_char_range(Some(CCursorRange::one(cursor)));
        state.store(ui.ctx(), self.id);
        ui.ctx().request_repaint();
    }
}
