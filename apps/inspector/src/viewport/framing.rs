//! Where the camera points: at everything, at the selected agent, or where the user put it.

use super::{Shown, pixel};
use egui::{CursorIcon, PointerButton, Response};
use tickscope_core::{Rect, Vec2, math};
use tickscope_scene::{Camera, Orbit, extent};

/// The natural logarithm of the zoom for each point scrolled.
const ZOOM_RATE: f32 = 0.003;
/// Radians of orbit for each point dragged.
const TURN_RATE: f32 = 0.006;
/// Following zooms in until the agent's radius is at least so many pixels.
const FOLLOWED_RADIUS: f32 = 12.0;

pub(super) struct Framing {
    pub(super) camera: Camera,
    mode: Mode,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    /// Shows the level. On the endless plane the area grows to wherever agents have been.
    Fit(Option<Rect>),
    Follow {
        zoomed: bool,
    },
    Free,
}

impl Default for Framing {
    fn default() -> Self {
        Self::new(false)
    }
}

impl Framing {
    pub(super) fn new(orbit: bool) -> Self {
        let camera = Camera { orbit: orbit.then(Orbit::default), ..Camera::new(Vec2::ONE) };
        Self { camera, mode: Mode::Fit(None) }
    }

    pub(super) fn fit(&mut self) {
        self.mode = Mode::Fit(None);
    }

    pub(super) fn follows(&self) -> bool {
        matches!(self.mode, Mode::Follow { .. })
    }

    pub(super) fn toggle_follow(&mut self) {
        self.mode = if self.follows() { Mode::Free } else { Mode::Follow { zoomed: false } };
    }

    pub(super) fn toggle_orbit(&mut self) {
        self.camera.orbit = self.camera.orbit.xor(Some(Orbit::default()));
    }

    pub(super) fn reveal(&mut self, point: Vec2) {
        let inside = |at: Vec2| at.cmpge(Vec2::ZERO).all() && at.cmple(self.camera.size).all();
        let seen = self.camera.to_screen(point.extend(0.0)).is_some_and(inside);
        if self.mode == Mode::Free && !seen && point.is_finite() {
            self.camera.focus = point;
        }
    }

    /// Keeps up with the window and the run, unless `held` by a gesture that needs a still picture.
    pub(super) fn update(&mut self, response: &Response, shown: Shown<'_>, held: bool) {
        self.camera.size = pixel(response, response.rect.max).max(Vec2::ONE);
        match &mut self.mode {
            _ if held => {}
            Mode::Fit(area) => self.camera.fit(*area.insert(grown(*area, shown))),
            Mode::Follow { zoomed } => {
                let followed = shown.selected.and_then(|id| shown.tick.frame.agent(id));
                if let Some(agent) = followed.filter(|agent| agent.pos.is_finite()) {
                    self.camera.focus = agent.at();
                    if !std::mem::replace(zoomed, true) {
                        self.camera.scale = self.camera.scale.max(FOLLOWED_RADIUS / agent.radius());
                    }
                }
            }
            Mode::Free => {}
        }
    }

    /// Pans, turns and zooms with the pointer. The main button is left alone if a tool has it.
    pub(super) fn steer(&mut self, response: &Response, tool_has_drag: bool) {
        let main = response.dragged_by(PointerButton::Primary);
        if response.dragged() && !(main && tool_has_drag) {
            let shift = response.ctx.input(|input| input.modifiers.shift);
            self.drag(response, main && !shift && self.camera.orbit.is_some());
        }
        let Some(pointer) = response.hover_pos() else { return };
        let factor = response
            .ctx
            .input(|input| input.zoom_delta() * math::exp(input.smooth_scroll_delta.y * ZOOM_RATE));
        if factor == 1.0 {
            return;
        }
        if self.follows() {
            self.camera.zoom(factor, self.camera.size / 2.0);
        } else {
            self.camera.zoom(factor, pixel(response, pointer));
            self.mode = Mode::Free;
        }
    }

    fn drag(&mut self, response: &Response, turns: bool) {
        response.ctx.set_cursor_icon(CursorIcon::Grabbing);
        let (moved, Some(pointer)) = (response.drag_delta(), response.interact_pointer_pos())
        else {
            return;
        };
        if turns {
            self.camera.turn(-moved.x * TURN_RATE, moved.y * TURN_RATE);
        } else {
            self.camera.pan(pixel(response, pointer - moved), pixel(response, pointer));
        }
        if !(turns && self.follows()) {
            self.mode = Mode::Free;
        }
    }
}

/// The area to fit. It never shrinks by itself, or the picture would breathe with every step.
fn grown(before: Option<Rect>, shown: Shown<'_>) -> Rect {
    match before {
        Some(area) if shown.tick.frame.level.bounds().is_none() => {
            let agents = shown.tick.frame.agents.iter().filter(|agent| agent.pos.is_finite());
            agents.fold(area, |area, agent| Rect {
                min: area.min.min(agent.at() - agent.radius()),
                max: area.max.max(agent.at() + agent.radius()),
            })
        }
        _ => extent(shown.tick),
    }
}
