//! Traced values over time, under the timeline and in step with it. A click goes to that tick.

use super::strip::{self, GUTTER};
use crate::action::{Action, Actions};
use crate::look::{Icon, Palette};
use crate::session::Session;
use egui::{Color32, FontId, TextStyle, Ui};
use egui_plot::{AxisHints, GridInput, GridMark, HoverPosition, Line, LineStyle, Plot, VLine};
use std::ops::Range;

pub(super) fn show(ui: &mut Ui, session: &Session, span: Range<f64>, actions: &mut Actions) {
    ui.horizontal_wrapped(|ui| legend(ui, session, actions));
    let (palette, findings) = (Palette::of(ui), &session.findings);
    let columns = f64::from(ui.available_width());
    ui.style_mut().text_styles.insert(TextStyle::Body, FontId::proportional(11.5));
    let shown = frame(palette).show(ui, |plot| {
        plot.set_plot_bounds_x(span.start..=span.end);
        plot.set_auto_bounds([false, true]);
        for (index, plotted) in session.plots.iter().enumerate() {
            let mut draw = |points, name: String, colour: Color32, style| {
                for piece in outline(points, &span, columns) {
                    plot.line(Line::new(name.clone(), piece).color(colour).width(1.5).style(style));
                }
            };
            let (colour, theirs) =
                (palette.series(index), findings.baseline_curves.found.of(plotted));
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
    let tick_at =
        |pointer| shown.transform.value_from_position(pointer).x.min(span.end - 1.0).round() as u64;
    strip::scrub(&shown.response.clone().accessible_name("Plot"), session, tick_at, actions);
}

/// A plot that cannot be panned or zoomed by itself, since it follows the timeline.
fn frame(palette: &Palette) -> Plot<'static> {
    let describe = |at: &HoverPosition<'_>| match at {
        HoverPosition::NearDataPoint { plot_name, position, .. } => {
            Some(format!("{plot_name}\n{:.3} at tick {:.0}", position.y, position.x))
        }
        _ => None,
    };
    let axis = AxisHints::new_y().min_thickness(GUTTER).label_spacing(0.0..=1.0);
    Plot::new("plot")
        .min_size(egui::vec2(64.0, 32.0))
        .show_axes([false, true])
        .custom_y_axes(vec![axis.formatter(|mark, _| (mark.value as f32).to_string())])
        .show_grid([false, true])
        .y_grid_spacer(round_values)
        .grid_spacing(1.0..=16.0)
        .grid_color(palette.line)
        .set_margin_fraction(egui::vec2(0.0, 0.12))
        .label_formatter(describe)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .allow_double_click_reset(false)
}

/// Two to five round values to label the axis with.
fn round_values(GridInput { bounds: (low, high), .. }: GridInput) -> Vec<GridMark> {
    let mut steps =
        (-9..38).flat_map(|power| [1.0, 2.0, 5.0].map(|step| step * 10_f64.powi(power)));
    let Some(step_size) = steps.find(|step| 5.0 * step >= high - low) else { return Vec::new() };
    let multiples = (low / step_size).ceil() as i64..=(high / step_size).floor() as i64;
    multiples.map(|times| GridMark { value: times as f64 * step_size, step_size }).collect()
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
    if session.view.baseline.is_some() {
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
        let line: Vec<_> = piece.chunks(stride as usize).flat_map(extremes).collect();
        // Dashes are laid segment by segment, and come out ragged on many tiny ones.
        let is_flat = |at: usize| {
            line.get(at.wrapping_sub(1)..at + 2)
                .is_some_and(|near| near.iter().all(|it| it[1] == line[at][1]))
        };
        let mut line: Vec<_> =
            (0..line.len()).filter(|&at| !is_flat(at)).map(|at| line[at]).collect();
        // A value that lasts one tick is drawn one tick long.
        if let [[tick, value]] = line[..] {
            line.push([tick + stride, value]);
        }
        line
    };
    pieces.map(line).collect()
}
