//! Traced values over time, under the timeline and in step with it. A click goes to that tick.

use super::strip::GUTTER;
use crate::action::{Action, Actions};
use crate::look::{Icon, Palette};
use crate::session::Session;
use egui::{Color32, Ui};
use egui_plot::{HoverPosition, Line, LineStyle, Plot, VLine};
use std::ops::Range;

pub(super) fn show(ui: &mut Ui, session: &Session, span: Range<f64>, actions: &mut Actions) {
    ui.horizontal_wrapped(|ui| legend(ui, session, actions));
    let (palette, findings) = (Palette::of(ui), &session.findings);
    let columns = f64::from(ui.available_width());
    let plot = Plot::new("plot")
        .show_axes([false, true])
        .y_axis_min_width(GUTTER)
        .show_grid([false, true]);
    let plot = plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
    let plot =
        plot.allow_axis_zoom_drag(false).allow_double_click_reset(false).grid_color(palette.line);
    let plot = plot
        .set_margin_fraction(egui::vec2(0.0, 0.1))
        .grid_spacing(12.0..=60.0)
        .label_formatter(|at| match at {
            HoverPosition::NearDataPoint { plot_name, position, .. } => {
                Some(format!("{plot_name}\n{:.3} at tick {:.0}", position.y, position.x))
            }
            _ => None,
        });
    let shown = plot.min_size(egui::vec2(64.0, 32.0)).show(ui, |plot| {
        plot.set_plot_bounds_x(span.start..=span.end);
        plot.set_auto_bounds([false, true]);
        for (index, plotted) in session.plots.iter().enumerate() {
            let mut draw = |points, name: String, colour: Color32, style| {
                for piece in outline(points, &span, columns) {
                    plot.line(Line::new(name.clone(), piece).color(colour).width(1.5).style(style));
                }
            };
            let colour = palette.series(index);
            let theirs = findings.rival_curves.found.of(plotted);
            draw(
                theirs,
                format!("{plotted} (ghost)"),
                colour.gamma_multiply(0.7),
                LineStyle::dashed_dense(),
            );
            draw(findings.curves.found.of(plotted), plotted.to_string(), colour, LineStyle::Solid);
        }
        plot.vline(VLine::new("", session.now() as f64).color(palette.strong).allow_hover(false));
    });
    let response = shown.response.accessible_name("Plot");
    if let Some(pointer) = response.interact_pointer_pos() {
        let reach = session.reach();
        let tick = (shown.transform.value_from_position(pointer).x.round() as u64)
            .clamp(reach.start, reach.end - 1);
        let is_down = ui.input(|input| input.pointer.primary_down());
        actions.push(if is_down { Action::Scrub(tick) } else { Action::Seek(tick) });
    }
}

fn legend(ui: &mut Ui, session: &Session, actions: &mut Actions) {
    ui.spacing_mut().item_spacing.x = 2.0;
    ui.add_space(GUTTER);
    let tick = session.tick();
    for (index, plotted) in session.plots.iter().enumerate() {
        let value = plotted
            .subject
            .source(&tick.frame)
            .and_then(|source| plotted.series.read(tick, source));
        let value = value.map(|value| format!(" = {value:.2}")).unwrap_or_default();
        if Icon::Close.quiet_button(ui, &format!("Stop plotting {plotted}"), false).clicked() {
            actions.push(Action::TogglePlot(plotted.clone()));
        }
        ui.colored_label(Palette::of(ui).series(index), format!("{plotted}{value}"));
        ui.add_space(10.0);
    }
    if session.view.rival.is_some() {
        ui.weak("dashed: the ghosts");
    }
}

/// The points in view as unbroken lines, with only the lowest and highest in each column of pixels.
fn outline(points: &[[f64; 2]], span: &Range<f64>, columns: f64) -> Vec<Vec<[f64; 2]>> {
    let before = |tick: f64| points.partition_point(|point| point[0] < tick);
    let points = &points[before(span.start - 1.0)..before(span.end + 1.0)];
    let stride = ((span.end - span.start) / columns).ceil().max(1.0);
    let extremes = |column: &[[f64; 2]]| {
        let by_value = |a: &&[f64; 2], b: &&[f64; 2]| a[1].total_cmp(&b[1]);
        let mut pair: Vec<_> = column
            .iter()
            .min_by(by_value)
            .into_iter()
            .chain(column.iter().max_by(by_value))
            .copied()
            .collect();
        pair.sort_by(|a, b| a[0].total_cmp(&b[0]));
        pair.dedup();
        pair
    };
    let pieces = points.chunk_by(|a, b| b[0] - a[0] <= stride);
    let line = |piece: &[[f64; 2]]| {
        let mut line: Vec<_> = piece.chunks(stride as usize).flat_map(extremes).collect();
        // A value that lasts one tick is drawn one tick long.
        if let [[tick, value]] = line[..] {
            line.push([tick + stride, value]);
        }
        line
    };
    pieces.map(line).collect()
}
