//! The timeline: a ruler, the selection's state lanes, and marks. Dragging it scrubs.

mod axis;
pub(super) mod cost;
mod rows;

pub(super) use axis::GUTTER;
pub(super) use rows::least_height;

use crate::action::{Action, Actions};
use crate::look::Palette;
use crate::session::Session;
use axis::Axis;
use egui::{Event, PointerButton, Pos2, Response, Sense, Ui, WidgetInfo};
use rows::Rows;
use std::ops::Range;

/// The fewest ticks that zooming leaves in view.
const NARROWEST: f64 = 20.0;
/// How far one point of the wheel zooms.
const ZOOM_RATE: f64 = 1.0 / 250.0;

#[derive(Default)]
pub(super) struct Strip {
    /// The ticks in view, unless it is all of them.
    zoom: Option<Range<f64>>,
    /// The ticks in view when a drag began. They stay, though the drag may add to the run.
    held: Option<Range<f64>>,
    last_tick: u64,
}

impl Strip {
    /// The ticks in view.
    pub(super) fn span(&self, session: &Session) -> Range<f64> {
        self.held.clone().or(self.zoom.clone()).unwrap_or_else(|| whole(session))
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        query_error: Option<&str>,
        actions: &mut Actions,
    ) {
        let (rect, whole) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
        let track = rect.with_min_x(rect.left() + GUTTER);
        let response = ui.interact(track, whole.id.with("track"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::slider(true, session.now() as f64, "Timeline"));
        self.keep_playhead_in_view(session);
        self.zoom(ui, &response, session);
        let axis = Axis { track, span: self.span(session) };

        let scrubbing = scrub(&response, session, |pointer| axis.tick_at(pointer.x), actions);
        self.held = scrubbing.then(|| axis.span.clone());

        ui.painter().rect_filled(track, 4, Palette::of(ui).sunken);
        let pointer = response.hover_pos().filter(|_| !scrubbing);
        let tips = Rows::new(ui, &axis, pointer).show(session, query_error);
        if !tips.is_empty() {
            response.on_hover_text_at_pointer(tips.join("\n"));
        }
    }

    /// The wheel zooms about the pointer. Sideways, or with the right button, it pans.
    fn zoom(&mut self, ui: &Ui, response: &Response, session: &Session) {
        let Some(pointer) = response.hover_pos() else { return };
        let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta(), input.zoom_delta()));
        let dragged =
            response.dragged_by(PointerButton::Secondary).then(|| response.drag_delta().x);
        let pan = scroll.x + dragged.unwrap_or_default();
        if scroll.y == 0.0 && pan == 0.0 && pinch == 1.0 {
            return;
        }
        let (span, whole, rect) = (self.span(session), whole(session), response.rect);
        let old = span.end - span.start;
        let factor = (1.0 - f64::from(scroll.y) * ZOOM_RATE).max(0.5) / f64::from(pinch);
        let new = (old * factor).max(NARROWEST);
        let share = f64::from((pointer.x - rect.left()) / rect.width());
        let start = span.start + (old - new) * share - f64::from(pan / rect.width()) * new;
        let start = start.min(whole.end - new).max(whole.start);
        self.zoom = (new < whole.end - whole.start).then_some(start..start + new);
    }

    /// When the playhead leaves a zoomed view, the view turns the page.
    fn keep_playhead_in_view(&mut self, session: &Session) {
        let moved = std::mem::replace(&mut self.last_tick, session.now()) != session.now();
        let now = session.now() as f64;
        if let Some(zoom) = self.zoom.as_mut().filter(|zoom| moved && !zoom.contains(&now)) {
            let width = zoom.end - zoom.start;
            let start = (now - width / 4.0).max(0.0);
            *zoom = start..start + width;
        }
    }
}

/// Moves the playhead with a click or a drag on `response`, and says whether a drag is going on.
pub(super) fn scrub(
    response: &Response,
    session: &Session,
    tick_at: impl Fn(Pos2) -> u64,
    actions: &mut Actions,
) -> bool {
    let reach = session.reach();
    let last = if session.is_live() { u64::MAX } else { reach.end - 1 };
    let tick_at = |pointer| tick_at(pointer).clamp(reach.start, last);
    if response.clicked() || response.drag_stopped_by(PointerButton::Primary) {
        // On a slow frame the pointer has moved on since it let go.
        let released = |event: &Event| match *event {
            Event::PointerButton { pos, pressed: false, .. } => Some(pos),
            _ => None,
        };
        let pointer = response.ctx.input(|input| input.events.iter().find_map(released));
        actions.extend(pointer.map(tick_at).map(Action::Seek));
        return false;
    }
    let is_down =
        response.is_pointer_button_down_on() && response.ctx.input(|it| it.pointer.primary_down());
    actions.extend(
        response.interact_pointer_pos().filter(|_| is_down).map(tick_at).map(Action::Scrub),
    );
    is_down
}

/// All of the run. A run that outgrows it gets half as much again, so that it does not creep.
fn whole(session: &Session) -> Range<f64> {
    let reach = session.reach();
    let grows = session.is_live() || session.view.following;
    // A game may have begun to record late.
    let first = if session.view.is_recording { reach.start as f64 } else { 0.0 };
    let mut end = if grows {
        first + (session.setup().ticks as f64).max(NARROWEST)
    } else {
        reach.end as f64
    };
    while end < reach.end as f64 {
        end = first + ((end - first) * 1.5).round();
    }
    // Enough of the ticks that have gone stays in view to show that they have.
    let start =
        if session.view.is_recording { first } else { (reach.start as f64 * 2.0 - end).max(0.0) };
    start..end
}
