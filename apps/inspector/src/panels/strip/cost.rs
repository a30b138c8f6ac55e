//! How long each tick took, by kind and layer. A click goes to the dearest tick near the pointer.

use super::axis::{Axis, GUTTER};
use crate::action::{Action, Actions, Verb};
use crate::look::{Icon, Palette, widgets};
use crate::session::Session;
use egui::{Align2, Color32, FontId, Rangef, Rect, Role, Sense, Stroke, Ui, WidgetInfo, pos2};
use std::collections::BTreeMap;
use std::ops::Range;
use tickscope_core::Label;
use tickscope_timeline::TickCost;

/// So many parts have a colour of their own.
const MOST_COLOURS: usize = 5;
/// A spike is a thin target, so the pointer takes in so many points to either side.
const REACH: f32 = 5.0;
/// The least width of a bar, in points.
const BAR: f32 = 2.0;

/// A kind, or none, and a layer or another part of the tick.
type Part = (Label, Label);

pub(in crate::panels) fn show(
    ui: &mut Ui,
    session: &Session,
    span: Range<f64>,
    actions: &mut Actions,
) {
    let (palette, history) = (Palette::of(ui), &session.view.branch.history);
    let stride = ((span.end - span.start)
        * f64::from(BAR / (ui.available_width() - GUTTER).max(1.0)))
    .ceil()
    .max(1.0) as u64;
    let bars = dearest(history.costs_in(span.start as u64..span.end.ceil() as u64), stride);
    let (parts, now) =
        (main_parts(&bars), history.costs_in(session.now()..session.now() + 1).next());
    ui.horizontal_wrapped(|ui| legend(ui, &parts, now, actions));
    if bars.is_empty() {
        return widgets::hint(ui, "Only ticks that were simulated in this window have times.");
    }

    let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK);
    let axis = Axis { track: rect.with_min_x(rect.left() + GUTTER), span };
    let most = bars.iter().map(TickCost::total).fold(f32::MIN_POSITIVE, f32::max);
    let (painter, y) = (ui.painter(), |ms: f32| rect.bottom() - ms / most * rect.height());
    painter.rect_filled(axis.track, 0.0, palette.sunken);
    for (ms, anchor) in [(most, Align2::RIGHT_TOP), (0.0, Align2::RIGHT_BOTTOM)] {
        painter.text(
            pos2(axis.track.left() - 6.0, y(ms)),
            anchor,
            milliseconds(ms),
            FontId::proportional(11.5),
            palette.weak,
        );
    }
    for cost in &bars {
        let first = cost.tick() - cost.tick() % stride;
        let Some(across) = axis.stretch(first..first + stride, 1.0) else { continue };
        let bar = |from: f32, to: f32, colour: Color32| {
            painter.rect_filled(
                Rect::from_x_y_ranges(across, Rangef::new(y(to), y(from))),
                0.0,
                colour,
            )
        };
        bar(0.0, cost.total(), palette.line);
        parts.iter().enumerate().fold(0.0, |below, (index, &part)| {
            bar(below, below + time_of(cost, part), palette.series(index));
            below + time_of(cost, part)
        });
    }
    painter.with_clip_rect(axis.track).vline(
        axis.x(session.now()),
        rect.y_range(),
        Stroke::new(1.0, palette.strong),
    );

    let pointer = response.interact_pointer_pos().or(response.hover_pos());
    let near = pointer.map(|at| axis.tick_at(at.x - REACH)..axis.tick_at(at.x + REACH) + 1);
    let chosen =
        near.and_then(|near| history.costs_in(near).max_by(|a, b| a.total().total_cmp(&b.total())));
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Cost of each tick"));
    if let Some(cost) = chosen {
        actions.extend(response.clicked().then_some(Action::Seek(cost.tick())));
        response.on_hover_ui_at_pointer(|ui| {
            ui.strong(format!("Tick {}: {}", cost.tick(), milliseconds(cost.total())));
            cost.parts().for_each(|(part, ms)| {
                _ = ui.label(format!("{}: {}", name(part), milliseconds(ms)))
            });
            ui.weak("That includes tracing the watched agents.");
        });
    }
}

/// The dearest of each so many ticks.
fn dearest<'a>(costs: impl Iterator<Item = TickCost<'a>>, stride: u64) -> Vec<TickCost<'a>> {
    let mut bars = Vec::<TickCost<'_>>::new();
    for cost in costs {
        match bars.last_mut().filter(|last| last.tick() / stride == cost.tick() / stride) {
            Some(last) if last.total() < cost.total() => *last = cost,
            Some(_) => {}
            None => bars.push(cost),
        }
    }
    bars
}

/// They are in order of name, so that their colours stay as the run goes on.
fn main_parts(bars: &[TickCost<'_>]) -> Vec<Part> {
    let mut sums = BTreeMap::<Part, f32>::new();
    // Squares, so that the cause of one tall spike counts.
    bars.iter()
        .flat_map(TickCost::parts)
        .for_each(|(part, ms)| *sums.entry(part).or_default() += ms * ms);
    let mut parts = Vec::from_iter(sums.keys().copied());
    parts.sort_by(|a, b| sums[b].total_cmp(&sums[a]));
    parts.truncate(MOST_COLOURS);
    parts.sort();
    parts
}

fn legend(ui: &mut Ui, parts: &[Part], now: Option<TickCost<'_>>, actions: &mut Actions) {
    actions.extend(
        Icon::Close
            .quiet_button(ui, "Hide the tick cost", false)
            .clicked()
            .then_some(Action::Do(Verb::Cost)),
    );
    ui.label(
        now.map_or("Tick cost".to_owned(), |now| {
            format!("Tick cost {}", milliseconds(now.total()))
        }),
    );
    for (index, &part) in parts.iter().enumerate() {
        ui.add_space(6.0);
        let time = now.map(|now| format!(" {:.2}", time_of(&now, part))).unwrap_or_default();
        ui.add(
            egui::Label::new(
                egui::RichText::new(name(part) + &time)
                    .small()
                    .color(Palette::of(ui).series(index)),
            )
            .extend(),
        );
    }
}

fn time_of(cost: &TickCost<'_>, part: Part) -> f32 {
    cost.parts().filter(|it| it.0 == part).fold(0.0, |sum, it| sum + it.1)
}

fn name((kind, part): Part) -> String {
    if kind.is_empty() { part.to_string() } else { format!("{kind}, {part}") }
}

fn milliseconds(ms: f32) -> String {
    format!("{ms:.*} ms", if ms < 0.1 { 3 } else { 2 })
}
