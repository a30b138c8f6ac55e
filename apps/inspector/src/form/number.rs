//! Sliders and drag values.

use egui::{DragValue, Slider, SliderClamping, Ui, vec2};
use serde_json::{Value, json};
use tickscope_core::edit::{Schema, to_json};

/// The width of the box that shows the number, in points.
const BOX_WIDTH: f32 = 54.0;
/// A range this many times its default is too wide for an even slider.
const WIDE: f64 = 25.0;
/// A range that takes in negative numbers gets no slider if it is wider than this.
const WIDEST_SIGNED: f64 = 720.0;

/// The range that a widget keeps to.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub(super) min: Option<f64>,
    pub(super) max: Option<f64>,
    pub(super) whole: bool,
}

impl Bounds {
    pub(super) fn of(schema: Schema<'_>) -> Self {
        let [min, max] = schema.bounds().map(|bound| bound.map(|bound| bound.number));
        Self { min, max, whole: schema.is_whole() }
    }

    pub(super) fn clamp(self, number: f64) -> f64 {
        number.max(self.min.unwrap_or(f64::MIN)).min(self.max.unwrap_or(f64::MAX))
    }

    /// The number as JSON, with no more digits than an `f32` holds.
    pub(super) fn value(self, number: f64) -> Value {
        if self.whole { json!(number.round() as i64) } else { to_json(&(number as f32)) }
    }
}

/// A slider if the range suits one, and a box to drag or type in.
pub(super) fn number(ui: &mut Ui, name: &str, value: &mut Value, schema: Schema<'_>) {
    let bounds = Bounds::of(schema);
    let mut number = value.as_f64().unwrap_or_default();
    let mut moved = false;
    let room = ui.available_width() - BOX_WIDTH - ui.spacing().item_spacing.x;
    if let Some(slider) = slider(&mut number, bounds, schema).filter(|_| room > BOX_WIDTH / 2.0) {
        ui.spacing_mut().slider_width = room;
        moved = ui.add(slider).accessible_name(name).changed();
    }
    if moved {
        *value = bounds.value(bounds.clamp(three_figures(number)));
    }
    drag(ui, name, value, bounds, ui.available_width().min(1.5 * BOX_WIDTH));
}

/// The two or three numbers of a point, side by side.
pub(super) fn point(ui: &mut Ui, name: &str, values: &mut [Value], schemas: &[Schema<'_>]) {
    let gaps = ui.spacing().item_spacing.x * (schemas.len() - 1) as f32;
    let width = ((ui.available_width() - gaps) / schemas.len() as f32).min(1.5 * BOX_WIDTH);
    for ((value, schema), axis) in values.iter_mut().zip(schemas).zip(["x", "y", "z"]) {
        drag(ui, &format!("{name} {axis}"), value, Bounds::of(*schema), width);
    }
}

fn slider<'a>(number: &'a mut f64, bounds: Bounds, schema: Schema<'_>) -> Option<Slider<'a>> {
    let (min, max) = (bounds.min?, bounds.max?);
    let usual = schema.default_value().and_then(Value::as_f64).map(f64::abs);
    let usual = usual.filter(|&default| default > 0.0).unwrap_or(1.0);
    if min < 0.0 && max - min > WIDEST_SIGNED {
        return None;
    }
    let wide = min >= 0.0 && max > WIDE * usual;
    let slider = Slider::new(number, min..=max).show_value(false).clamping(SliderClamping::Never);
    let slider = slider.logarithmic(wide).smallest_positive(usual / WIDE);
    Some(if bounds.whole { slider.integer() } else { slider })
}

fn drag(ui: &mut Ui, name: &str, value: &mut Value, bounds: Bounds, width: f32) {
    let mut number = value.as_f64().unwrap_or_default();
    let speed = if bounds.whole { 0.2 } else { (number.abs() / 200.0).clamp(0.01, 1.0) };
    // Four figures fit in the box.
    let decimals = 3 - [10.0, 100.0, 1000.0].iter().filter(|&&size| number.abs() >= size).count();
    let field = DragValue::new(&mut number).speed(speed).update_while_editing(false);
    let field = field.custom_formatter(move |number, _| trimmed(number, decimals)).clip_text(true);
    // Six figures would otherwise widen the box, and with it the panel on every frame.
    let padding = std::mem::replace(&mut ui.spacing_mut().button_padding.x, 2.0);
    let response = ui.add_sized(vec2(width, ui.spacing().interact_size.y), field);
    ui.spacing_mut().button_padding.x = padding;
    let response = response.accessible_name(name);
    // Leaving the box reads back the rounded text, which is no edit.
    let shown = value.as_f64().and_then(|old| trimmed(old, decimals).parse().ok());
    if response.changed() && number.is_finite() && shown != Some(number) {
        // A drag stops at the limit. A typed number goes on to be refused with the reason.
        *value = bounds.value(if response.dragged() { bounds.clamp(number) } else { number });
    }
}

/// With at most so many decimals, and no trailing zeros. A tiny number keeps its figures.
fn trimmed(number: f64, decimals: usize) -> String {
    let rounded: f64 = format!("{number:.decimals$}").parse().unwrap_or(number);
    if rounded == 0.0 && number.abs() >= 1e-6 && decimals > 0 {
        return format!("{number:.1e}");
    }
    // Adding zero turns -0 into 0.
    (rounded + 0.0).to_string()
}

fn three_figures(number: f64) -> f64 {
    format!("{number:.2e}").parse().unwrap_or(number)
}
