//! What is drawn over the picture and is no part of it: handles, and the rest of the selection.

use super::Shown;
use super::handles::Handle;
use super::tools::{Gesture, Tools};
use crate::look::Palette;
use egui::{
    Align2, FontId, Painter, Pos2, Rect, Response, Role, Sense, Shape, Stroke, StrokeKind, Ui,
    WidgetInfo, vec2,
};
use tickscope_core::Vec2;
use tickscope_scene::{Camera, Preview};

/// A longer list has no numbers on its handles, and no handle past the second limit is drawn.
const MOST_NUMBERED: usize = 99;
const MOST_HANDLES: usize = 2000;
/// In a larger selection, each agent gets a plain square.
const MOST_RINGS: usize = 300;

pub(super) fn draw(
    ui: &Ui,
    painter: &Painter,
    (response, camera): (&Response, &Camera),
    shown: Shown<'_>,
    tools: &Tools,
) {
    let palette = Palette::of(ui);
    let in_window = |pixel: Vec2| response.rect.min + vec2(pixel.x, pixel.y);
    let place = |at: Vec2| camera.to_screen(at.extend(0.0)).map(in_window);
    let shift = match tools.preview() {
        Some(Preview::Agent { agent, from: Some(from), .. }) => agent.at() - *from,
        _ => Vec2::ZERO,
    };
    let others = if shown.also_selected.is_empty() { &[][..] } else { &shown.tick.frame.agents };
    for agent in others.iter().filter(|agent| shown.also_selected.contains(&agent.name)) {
        let (Some(centre), radius) = (place(agent.at() + shift), agent.radius() * camera.scale)
        else {
            continue;
        };
        if shown.also_selected.len() <= MOST_RINGS {
            painter.circle_stroke(centre, radius.max(4.5) + 3.0, Stroke::new(1.5, palette.strong));
        } else {
            painter.rect_filled(Rect::from_center_size(centre, vec2(2.0, 2.0)), 0, palette.strong);
        }
    }
    let me = shown.selected.and_then(|id| shown.tick.frame.agent(id));
    if let Some((from, (to, other))) = me
        .and_then(|me| place(me.at()))
        .zip(shown.asked_about.and_then(|it| Some((place(it.at())?, it))))
    {
        painter.extend(Shape::dashed_line(&[from, to], Stroke::new(1.5, palette.other), 5.0, 4.0));
        painter.circle_stroke(
            to,
            (other.radius() * camera.scale).max(4.5) + 4.0,
            Stroke::new(2.0, palette.other),
        );
    }
    if let Some(Gesture::Box { from, to }) = tools.gesture {
        let rect = Rect::from_two_pos(in_window(from), in_window(to));
        painter.rect(
            rect,
            0,
            palette.accent.gamma_multiply(0.12),
            Stroke::new(1.0, palette.accent),
            StrokeKind::Inside,
        );
    }

    let handles =
        Handle::all(shown.places).take(MOST_HANDLES).map(|(handle, at)| match tools.gesture {
            Some(Gesture::Handle { handle: held, to }) if held == handle => (handle, to),
            _ => (handle, at),
        });
    let handles: Vec<(Handle, Pos2)> =
        handles.filter_map(|(handle, at)| Some((handle, place(at)?))).collect();
    for pair in handles.windows(2).filter(|pair| pair[0].0.places == pair[1].0.places) {
        painter.line_segment(
            [pair[0].1, pair[1].1],
            Stroke::new(1.0, palette.warning.gamma_multiply(0.5)),
        );
    }
    for (handle, centre) in handles {
        let places = &shown.places[handle.places];
        let is_in_a_wall = shown.tick.frame.level.is_wall(places.points[handle.point]);
        let ink = if is_in_a_wall { palette.bad } else { palette.warning };
        let rect = Rect::from_center_size(
            centre,
            egui::Vec2::splat(if tools.hovered_handle == Some(handle) { 17.0 } else { 14.0 }),
        );
        painter.rect(
            rect,
            3,
            palette.sunken.gamma_multiply(0.6),
            Stroke::new(1.5, ink),
            StrokeKind::Inside,
        );
        let number = if places.is_list && places.points.len() <= MOST_NUMBERED {
            handle.point.to_string()
        } else {
            String::new()
        };
        painter.text(
            centre,
            Align2::CENTER_CENTER,
            &number,
            FontId::proportional(10.0),
            palette.warning,
        );
        if handle.point == 0 {
            painter.text(
                rect.center_bottom(),
                Align2::CENTER_TOP,
                &places.name,
                FontId::proportional(11.5),
                palette.warning,
            );
        }
        if is_in_a_wall {
            painter.text(
                rect.center_top(),
                Align2::CENTER_BOTTOM,
                "in a wall",
                FontId::proportional(11.5),
                ink,
            );
        }
        let name = || format!("Handle {} {number}", places.name);
        ui.interact(rect, ui.make_persistent_id((handle.places, handle.point)), Sense::empty())
            .widget_info(|| WidgetInfo::labeled(Role::Image, true, name().trim_end()));
    }
}
