//! Small widgets that give the panels one look.

use super::Palette;
use egui::{
    Align, Button, Color32, FontId, Frame, Id, Label, Layout, Margin, Rect, Response, RichText,
    Role, Sense, Stroke, TextEdit, TextStyle, TextWrapMode, Ui, WidgetInfo, WidgetText, vec2,
};

/// The height of a [`row`] with one line, and with two.
pub(crate) const ROW: f32 = 22.0;
pub(crate) const TALL_ROW: f32 = 38.0;

/// A small heading over a part of a panel.
pub(crate) fn section(ui: &mut Ui, title: &str) {
    ui.add_space(4.0);
    ui.label(section_text(title));
}

/// A section that can be folded away.
pub(crate) fn fold(ui: &mut Ui, title: &str, starts_open: bool, body: impl FnOnce(&mut Ui)) {
    let header = egui::CollapsingHeader::new(section_text(title)).default_open(starts_open);
    header.show_unindented(ui, body);
}

pub(crate) fn section_text(title: &str) -> RichText {
    RichText::new(title.to_uppercase()).small().weak().extra_letter_spacing(0.8)
}

/// What a panel says when it has nothing to list.
pub(crate) fn hint(ui: &mut Ui, text: &str) {
    ui.add_space(4.0);
    ui.add(Label::new(RichText::new(text).weak()).wrap());
}

/// Has [`refusal`] show this cause for one field, until the next call.
pub(crate) fn set_refusal(ctx: &egui::Context, refusal: Option<(Id, String)>) {
    ctx.data_mut(|data| data.insert_temp(Id::unique("refusal"), refusal));
}

/// Says why the change that this field asked for was not made, if it was not.
pub(crate) fn refusal(ui: &mut Ui, field: Id) {
    let refusal =
        ui.data(|data| data.get_temp::<Option<(Id, String)>>(Id::unique("refusal"))).flatten();
    if let Some((_, cause)) = refusal.filter(|(refused, _)| *refused == field) {
        ui.add(
            Label::new(
                RichText::new(cause.lines().next().unwrap_or_default()).color(Palette::of(ui).bad),
            )
            .wrap(),
        );
    }
}

/// Whether `text` holds `part`, which is in lower case, whatever its own letter case.
pub(crate) fn contains_in_any_case(text: &str, part: &str) -> bool {
    match text.is_ascii() && !part.is_empty() {
        // A list of 10,000 is filtered on every frame, so this copies nothing.
        true => {
            text.as_bytes().windows(part.len()).any(|it| it.eq_ignore_ascii_case(part.as_bytes()))
        }
        false => text.to_lowercase().contains(part),
    }
}

/// A raised box as wide as its panel.
pub(crate) fn card<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let palette = Palette::of(ui);
    let frame = Frame::new().fill(palette.raised).stroke(Stroke::new(1.0, palette.line));
    let shown = frame.corner_radius(6).inner_margin(Margin::symmetric(8, 6)).show(ui, |ui| {
        ui.set_width(ui.available_width());
        contents(ui)
    });
    shown.inner
}

/// A word on a coloured pill.
pub(crate) fn badge(ui: &mut Ui, text: &str, colour: Color32) -> Response {
    let galley = ui.painter().layout_no_wrap(text.to_owned(), FontId::proportional(12.0), colour);
    let (rect, response) = ui.allocate_exact_size(galley.size() + vec2(12.0, 3.0), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, text));
    ui.painter().rect_filled(rect, 8, colour.gamma_multiply(0.15));
    ui.painter().galley(rect.center() - galley.size() / 2.0, galley, colour);
    response
}

/// The button of a dialog that does what the dialog is for.
pub(crate) fn main_button(ui: &mut Ui, text: &str) -> Response {
    let palette = Palette::of(ui);
    ui.add(Button::new(RichText::new(text).strong()).fill(palette.selected))
}

/// One line: `right` takes what it needs from the right edge, and `left` has the rest.
pub(crate) fn sides(ui: &mut Ui, right: impl FnOnce(&mut Ui), left: impl FnOnce(&mut Ui)) {
    let size = vec2(ui.available_width(), ui.spacing().interact_size.y);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        right(ui);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
            left(ui);
        });
    });
}

/// A row of tabs that share the panel's width, with a line under the open one. Gives the tab to draw on this
/// frame, which is the old one after a click, so that a field in it learns that the typing has ended.
pub(crate) fn tabs<T: Copy + PartialEq>(ui: &mut Ui, open: &mut T, tabs: &[(T, &str, usize)]) -> T {
    let drawn = *open;
    let palette = Palette::of(ui);
    let (whole, _) = ui.allocate_exact_size(vec2(ui.available_width(), 26.0), Sense::hover());
    ui.painter().hline(whole.x_range(), whole.bottom(), Stroke::new(1.0, palette.line));
    let caption = |name: &str, count: usize| match count {
        0 => name.to_owned(),
        1..100 => format!("{name} {count}"),
        _ => format!("{name} 99+"),
    };
    let font = TextStyle::Body.resolve(ui.style());
    let lay = |text| ui.painter().layout_no_wrap(text, font.clone(), Color32::PLACEHOLDER);
    let galleys: Vec<_> = tabs.iter().map(|&(_, name, count)| lay(caption(name, count))).collect();
    let spare = whole.width() - galleys.iter().map(|galley| galley.size().x).sum::<f32>();
    let mut corner = whole.min;
    for (&(tab, name, _), galley) in tabs.iter().zip(galleys) {
        let width = galley.size().x + spare / tabs.len() as f32;
        let rect = Rect::from_min_size(corner, vec2(width, whole.height()));
        corner.x += width;
        let response = ui.interact(rect, ui.make_persistent_id(("tab", name)), Sense::click());
        response.widget_info(|| WidgetInfo::selected(Role::Tab, true, *open == tab, name));
        if response.clicked() {
            *open = tab;
            ui.ctx().request_repaint();
        }
        let lit = *open == tab || response.hovered() || response.has_focus();
        let colour = if lit { palette.strong } else { palette.weak };
        ui.painter().galley(rect.center() - galley.size() / 2.0, galley, colour);
        if *open == tab {
            let stroke = Stroke::new(2.0, palette.accent);
            ui.painter().hline(rect.x_range(), rect.bottom() - 0.5, stroke);
        }
    }
    drawn
}

/// A line of a list. It has a fixed height, so that a list can draw only the rows in view.
#[derive(Default)]
pub(crate) struct ListRow<'a> {
    pub(crate) title: &'a str,
    /// Small, at the right.
    pub(crate) aside: &'a str,
    /// Small, on a second line.
    pub(crate) below: Option<&'a str>,
    pub(crate) dot: Option<Color32>,
    pub(crate) selected: bool,
}

pub(crate) fn row(ui: &mut Ui, row: ListRow<'_>) -> Response {
    let palette = Palette::of(ui);
    let height = if row.below.is_some() { TALL_ROW } else { ROW };
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, row.selected, row.title));
    if !ui.is_rect_visible(rect) {
        return response;
    }
    if row.selected || response.hovered() || response.has_focus() {
        let fill = if row.selected { palette.selected } else { palette.control };
        ui.painter().rect_filled(rect, 4, fill);
    }
    let mut line = Rect::from_min_size(rect.min, vec2(rect.width(), ROW)).shrink2(vec2(6.0, 0.0));
    if let Some(colour) = row.dot {
        ui.painter().circle_filled(line.left_center() + vec2(4.0, 0.0), 4.0, colour);
        line.min.x += 14.0;
    }
    let (main, minor) =
        if row.selected { (palette.strong, palette.text) } else { (palette.text, palette.weak) };
    let used = fit_text(ui, line, Align::Min, RichText::new(row.title).color(main));
    let small = |text| RichText::new(text).small().color(minor);
    fit_text(ui, line.with_min_x(line.left() + used + 8.0), Align::Max, small(row.aside));
    if let Some(below) = row.below {
        fit_text(ui, line.translate(vec2(0.0, TALL_ROW - ROW)), Align::Min, small(below));
    }
    response
}

/// Paints one line of text, cut short to fit `rect`, and returns its width.
pub(crate) fn fit_text(ui: &Ui, rect: Rect, align: Align, text: RichText) -> f32 {
    // Anything narrower would show little more than the ellipsis.
    const NARROWEST: f32 = 22.0;
    if rect.width() < NARROWEST || text.is_empty() {
        return 0.0;
    }
    let truncate = Some(TextWrapMode::Truncate);
    let galley = WidgetText::from(text).into_galley(ui, truncate, rect.width(), TextStyle::Body);
    let place = egui::Align2([align, Align::Center]).align_size_within_rect(galley.size(), rect);
    ui.painter().galley(place.min, galley, Palette::of(ui).text);
    place.width()
}

/// A text field that gives its new text once, when the typing ends. Escape gives nothing.
pub(crate) fn text_on_enter(ui: &mut Ui, id: Id, name: &str, text: &str) -> Option<String> {
    let mut typed = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_else(|| text.to_owned());
    let field = TextEdit::singleline(&mut typed).id(id).desired_width(ui.available_width());
    let response = ui.add(field).accessible_name(name);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    }
    let escaped = ui.input(|input| input.key_pressed(egui::Key::Escape));
    (response.lost_focus() && !escaped && typed != text).then_some(typed)
}

/// "1 tick" or "1,200 ticks".
pub(crate) fn count(number: usize, noun: &str) -> String {
    let digits = number.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    let plural = match number {
        1 => "",
        _ if noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{} {noun}{plural}", groups.collect::<Vec<_>>().join(","))
}
