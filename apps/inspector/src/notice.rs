//! Messages over the viewport. News goes by itself; an error stays until it is dealt with.

use crate::look::{Icon, Palette};
use egui::{Align2, Area, Context, Frame, Id, Label, Order, Rect, RichText, Stroke, Ui, vec2};

/// How long news stays, in seconds.
const NEWS_TIME: f64 = 5.0;
const MOST_SHOWN: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Notice {
    text: String,
    level: Level,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Level {
    News,
    /// It worked, but there is something to read. It stays until it is dismissed.
    Warning,
    Error,
}

impl Notice {
    pub(crate) fn info(text: impl ToString) -> Self {
        Self { text: text.to_string(), level: Level::News }
    }

    pub(crate) fn warning(text: impl ToString) -> Self {
        Self { text: text.to_string(), level: Level::Warning }
    }

    pub(crate) fn error(text: impl ToString) -> Self {
        Self { text: text.to_string(), level: Level::Error }
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn is_error(&self) -> bool {
        self.level == Level::Error
    }
}

/// Each with the time at which it was first shown.
#[derive(Default)]
pub(crate) struct Notices(Vec<(Notice, Option<f64>)>);

impl Notices {
    /// An earlier error goes: what comes later either mends it or says it again.
    pub(crate) fn add(&mut self, notice: Notice) {
        self.0.retain(|(old, _)| !old.is_error() && *old != notice);
        self.0.push((notice, None));
        self.0.drain(..self.0.len().saturating_sub(MOST_SHOWN));
    }

    pub(crate) fn clear_errors(&mut self) {
        self.0.retain(|(notice, _)| !notice.is_error());
    }

    pub(crate) fn show(&mut self, ctx: &Context, over: Rect) {
        let now = ctx.time();
        self.0.retain_mut(|(notice, since)| {
            let left = *since.get_or_insert(now) + NEWS_TIME - now;
            if notice.level == Level::News && left > 0.0 {
                ctx.request_repaint_after_secs(left as f32);
            }
            notice.level != Level::News || left > 0.0
        });
        if self.0.is_empty() {
            return;
        }
        let area = Area::new(Id::unique("notices")).order(Order::Foreground).fade_in(false);
        let area =
            area.pivot(Align2::CENTER_BOTTOM).fixed_pos(over.center_bottom() - vec2(0.0, 12.0));
        area.show(ctx, |ui| {
            ui.set_max_width(over.width() - 48.0);
            self.0.retain(|(notice, _)| !card(ui, notice));
        });
    }
}

/// Says whether it was dismissed.
fn card(ui: &mut Ui, notice: &Notice) -> bool {
    let palette = Palette::of(ui);
    let colour = match notice.level {
        Level::News => palette.accent,
        Level::Warning => palette.warning,
        Level::Error => palette.bad,
    };
    let frame = Frame::popup(ui.style()).stroke(Stroke::new(1.0, colour)).inner_margin(8);
    // The lines after the first quote a file, with a mark under the fault.
    let (headline, excerpt) = notice.text.split_once('\n').unwrap_or((&notice.text, ""));
    let contents = |ui: &mut Ui| {
        ui.vertical(|ui| {
            ui.set_max_width(ui.available_width() - 26.0);
            ui.add(Label::new(RichText::new(headline).strong()).wrap().selectable(true));
            if !excerpt.is_empty() {
                // Wrapping would part the mark from what it points at.
                let excerpt =
                    Label::new(RichText::new(excerpt).monospace()).extend().selectable(true);
                egui::ScrollArea::horizontal().show(ui, |ui| ui.add(excerpt));
            }
        });
        Icon::Close.quiet_button(ui, "Dismiss", false).clicked()
    };
    frame.show(ui, |ui| ui.horizontal_top(contents).inner).inner
}
