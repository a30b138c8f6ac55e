//! What the main button does: select, move, add, delete, paint, shape and put points.

mod painting;
mod shapes;

use super::handles::{self, Handle};
use super::{Action, Edit, Shown, pixel};
use egui::{CursorIcon, Key, PointerButton, Response};
use painting::paintable;
use std::collections::BTreeSet;
use tickscope_core::{Agent, AgentId, AgentSpec, Grid, IVec2, Label, RegionKind, Vec2};
use tickscope_scene::{Camera, Preview};

/// Places that are so many pixels apart are told apart.
const STEADY_HAND: f32 = 6.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Tool {
    #[default]
    Select,
    Add,
    Delete,
    Wall,
    Erase,
    Shape,
    Points,
}

impl Tool {
    /// Why the tool cannot be used on this run, if it cannot.
    pub(super) fn obstacle(self, shown: Shown<'_>) -> Option<&'static str> {
        match self {
            Self::Select => None,
            Self::Points if shown.places.is_empty() => Some(
                "Select an agent that has a goal, a patrol or other places, and open its values.",
            ),
            Self::Points => None,
            _ if !shown.editable => Some("This run can be viewed but not changed."),
            Self::Add if shown.setup.kinds.is_empty() => Some("This scenario has no kinds to add."),
            Self::Wall | Self::Erase if paintable(shown).is_none() => Some(
                "Walls can be painted only on tiles, polygons, or a walled open level of whole metres.",
            ),
            _ => None,
        }
    }
}

#[derive(Default)]
pub(super) struct Tools {
    pub(super) tool: Tool,
    /// The kind and team of the agents that [`Tool::Add`] adds.
    pub(super) kind: Option<Label>,
    pub(super) team: Option<Label>,
    /// The index of the places that [`Tool::Points`] adds to.
    pub(super) places: usize,
    /// What [`Tool::Shape`] draws, and the corners so far.
    pub(super) region_kind: Option<RegionKind>,
    drawn: Vec<Vec2>,
    pub(super) gesture: Option<Gesture>,
    pub(super) hovered_handle: Option<Handle>,
    hovered: Option<AgentId>,
    preview: Option<Preview>,
}

/// A press of the main button that has not yet been released.
pub(super) enum Gesture {
    /// `grip` leads from the ground under the pointer to the agent, so it does not jump when taken.
    Move {
        agent: AgentId,
        grip: Vec2,
    },
    Stroke {
        tiles: BTreeSet<[i32; 2]>,
        last: IVec2,
    },
    Handle {
        handle: Handle,
        to: Vec2,
    },
    Shape(shapes::Grip),
    /// Its corners, in pixels.
    Box {
        from: Vec2,
        to: Vec2,
    },
    /// Escape was pressed; nothing happens until the button is released.
    Cancelled,
}

/// The pointer on this frame, and what it points into.
struct Pointer<'a> {
    response: &'a Response,
    shown: Shown<'a>,
    camera: &'a Camera,
    pixel: Vec2,
}

impl<'a> Pointer<'a> {
    fn ground(&self) -> Option<Vec2> {
        self.camera.to_ground(self.pixel)
    }

    fn agent_at(&self, pixel: Vec2) -> Option<&'a Agent> {
        self.shown.tick.frame.agent(self.shown.scene().pick(self.camera, pixel)?)
    }

    fn is_selected(&self, agent: &Agent) -> bool {
        self.shown.selected == Some(agent.id) || self.shown.also_selected.contains(&agent.name)
    }

    fn selection(&self) -> impl Iterator<Item = &'a Agent> {
        self.shown.tick.frame.agents.iter().filter(|agent| self.is_selected(agent))
    }

    /// Where the button went down, which is a little way back by the time a drag is recognised.
    fn press(&self) -> Vec2 {
        let origin = self.response.ctx.input(|input| input.pointer.press_origin());
        origin.map_or(self.pixel, |origin| pixel(self.response, origin))
    }

    /// Rounds a place to the fewest decimals that a hand can tell apart.
    fn tidy(&self, place: Vec2) -> Vec2 {
        let steps =
            [1.0, 10.0, 100.0].into_iter().find(|steps| steps * STEADY_HAND >= self.camera.scale);
        let steps = steps.unwrap_or(1000.0);
        (place * steps).round() / steps
    }
}

impl Tools {
    pub(super) fn is_busy(&self) -> bool {
        !matches!(self.gesture, None | Some(Gesture::Cancelled))
    }

    pub(super) fn takes_drag(&self) -> bool {
        self.gesture.is_some() || matches!(self.tool, Tool::Wall | Tool::Erase)
    }

    pub(super) fn hovered(&self) -> Option<AgentId> {
        self.hovered
    }

    pub(super) fn preview(&self) -> Option<&Preview> {
        self.preview.as_ref()
    }

    /// Falls back from a tool or a kind that this run does not have.
    pub(super) fn keep_usable(&mut self, shown: Shown<'_>) {
        if self.tool.obstacle(shown).is_some() {
            self.tool = Tool::Select;
        }
        self.places = self.places.min(shown.places.len().saturating_sub(1));
        let kinds = &shown.setup.kinds;
        self.kind =
            self.kind.filter(|kind| kinds.contains_key(kind)).or(kinds.keys().next().copied());
    }

    pub(super) fn update(
        &mut self,
        response: &Response,
        shown: Shown<'_>,
        camera: &Camera,
    ) -> Option<Action> {
        (self.hovered, self.hovered_handle, self.preview) = (None, None, None);
        let (escape, down) = response
            .ctx
            .input(|input| (input.key_pressed(Key::Escape), input.pointer.primary_down()));
        if escape && down {
            self.gesture = Some(Gesture::Cancelled);
        }
        let place = response.interact_pointer_pos().or(response.hover_pos());
        let action = place.and_then(|place| {
            let pointer = Pointer { response, shown, camera, pixel: pixel(response, place) };
            let has_handle =
                matches!(self.tool, Tool::Select | Tool::Points) && self.takes_handle(&pointer);
            match self.tool {
                _ if matches!(self.gesture, Some(Gesture::Cancelled)) => None,
                _ if response.secondary_clicked() => ask_about(&pointer),
                _ if has_handle => self.drag_handle(&pointer).map(Action::Edit),
                Tool::Points => self.add_point(&pointer).map(Action::Edit),
                Tool::Select => self.select(&pointer),
                Tool::Add => self.add(&pointer).map(Action::Edit),
                Tool::Delete => self.delete(&pointer).map(Action::Edit),
                Tool::Shape => self.shape(&pointer).map(Action::Edit),
                Tool::Wall => self.paint(&pointer, Grid::WALL).map(Action::Edit),
                Tool::Erase => self.paint(&pointer, Grid::FLOOR).map(Action::Edit),
            }
        });
        if !down {
            self.gesture = None;
            if escape && std::mem::take(&mut self.drawn).is_empty() {
                self.tool = Tool::Select;
            }
        }
        if self.tool != Tool::Shape {
            self.drawn.clear();
        }
        action
    }

    fn select(&mut self, pointer: &Pointer<'_>) -> Option<Action> {
        let response = pointer.response;
        let adds = response.ctx.input(|input| input.modifiers.shift || input.modifiers.command);
        if response.drag_started_by(PointerButton::Primary) {
            let agent = pointer.agent_at(pointer.press()).filter(|_| pointer.shown.editable);
            // In 3D, Shift pans.
            if adds && pointer.camera.orbit.is_none() {
                self.gesture = Some(Gesture::Box { from: pointer.press(), to: pointer.pixel });
            } else if let Some((agent, ground)) =
                agent.zip(pointer.camera.to_ground(pointer.press()))
            {
                self.gesture = Some(Gesture::Move { agent: agent.id, grip: agent.at() - ground });
                // The rest of a selection comes along with the one that is dragged.
                let rest = pointer
                    .selection()
                    .filter(|other| other.id != agent.id && pointer.is_selected(agent));
                return Some(Action::Select(
                    [agent].into_iter().chain(rest).map(|agent| agent.id).collect(),
                ));
            }
        }
        match &mut self.gesture {
            &mut Some(Gesture::Move { agent, grip }) => {
                self.carry(pointer, agent, grip).map(Action::Edit)
            }
            Some(Gesture::Box { from, to }) => {
                *to = pointer.pixel;
                let is_inside =
                    |at: Vec2| at.cmpge(from.min(*to)).all() && at.cmple(from.max(*to)).all();
                let inside = pointer
                    .shown
                    .tick
                    .frame
                    .agents
                    .iter()
                    .filter(|it| pointer.camera.to_screen(it.pos).is_some_and(is_inside));
                response
                    .drag_stopped()
                    .then(|| Action::Select(inside.map(|agent| agent.id).collect()))
            }
            _ => {
                self.hover(pointer);
                match self.hovered {
                    _ if !response.clicked() => None,
                    Some(agent) if adds => Some(Action::Toggle(agent)),
                    agent => Some(Action::Select(Vec::from_iter(agent))),
                }
            }
        }
    }

    /// Whether a handle is being dragged or pointed at. An agent that stands on one comes first, except for the Points tool.
    fn takes_handle(&mut self, pointer: &Pointer<'_>) -> bool {
        let is_free = |pixel| self.tool == Tool::Points || pointer.agent_at(pixel).is_none();
        let under = |pixel| {
            Handle::under(pixel, pointer.shown.places, pointer.camera).filter(|_| is_free(pixel))
        };
        let (pressed, pointed_at) = (under(pointer.press()), under(pointer.pixel));
        if pointer.response.drag_started_by(PointerButton::Primary)
            && let Some(handle) = pressed
        {
            self.gesture = Some(Gesture::Handle { handle, to: Vec2::ZERO });
        }
        self.hovered_handle = match self.gesture {
            Some(Gesture::Handle { handle, .. }) => Some(handle),
            None if !pointer.response.dragged() => pointed_at,
            _ => None,
        };
        self.hovered_handle.is_some()
    }

    fn drag_handle(&mut self, pointer: &Pointer<'_>) -> Option<Edit> {
        pointer.response.ctx.set_cursor_icon(CursorIcon::Grab);
        let Some(Gesture::Handle { handle, to }) = &mut self.gesture else { return None };
        *to = pointer.tidy(pointer.ground()?);
        handle.moved(pointer.shown.places, Some(*to)).filter(|_| pointer.response.drag_stopped())
    }

    fn add_point(&self, pointer: &Pointer<'_>) -> Option<Edit> {
        pointer.response.ctx.set_cursor_icon(CursorIcon::Crosshair);
        let (places, at) =
            (pointer.shown.places.get(self.places)?, pointer.tidy(pointer.ground()?));
        pointer.response.clicked().then(|| handles::with_point(places, at))
    }

    fn hover(&mut self, pointer: &Pointer<'_>) {
        if !pointer.response.dragged() {
            self.hovered = pointer.agent_at(pointer.pixel).map(|agent| agent.id);
        }
        if self.hovered.is_some() {
            pointer.response.ctx.set_cursor_icon(CursorIcon::PointingHand);
        }
    }

    fn carry(&mut self, pointer: &Pointer<'_>, agent: AgentId, grip: Vec2) -> Option<Edit> {
        let mut agent = pointer.shown.tick.frame.agent(agent)?.clone();
        let (name, from, to) =
            (agent.name.clone(), agent.at(), pointer.tidy(pointer.ground()? + grip));
        agent.pos = to.extend(agent.pos.z);
        let allowed = self.offer(pointer, agent, Some(from), CursorIcon::Grabbing);
        (allowed && pointer.response.drag_stopped()).then_some(Edit::Move { agent: name, to })
    }

    fn add(&mut self, pointer: &Pointer<'_>) -> Option<Edit> {
        let (kind, at) = (self.kind?, pointer.tidy(pointer.ground()?));
        let body = pointer.shown.setup.kinds.get(&kind)?.body;
        let mut agent = Agent::new(AgentId(u64::MAX), kind.as_str(), kind, body, at);
        agent.team = self.team;
        let allowed = self.offer(pointer, agent, None, CursorIcon::Crosshair);
        let mut spec = AgentSpec::new(kind, at);
        spec.team = self.team;
        (allowed && pointer.response.clicked()).then(|| Edit::Add(Box::new(spec)))
    }

    /// Previews an agent at a new place, and says whether it may be put there.
    fn offer(
        &mut self,
        pointer: &Pointer<'_>,
        agent: Agent,
        from: Option<Vec2>,
        cursor: CursorIcon,
    ) -> bool {
        let is_free = |at| !pointer.shown.tick.frame.level.for_kind(agent.kind).is_wall(at);
        let allowed = is_free(agent.at())
            && from.is_none_or(|from| {
                pointer.selection().all(|it| is_free(it.at() + agent.at() - from))
            });
        pointer.response.ctx.set_cursor_icon(if allowed { cursor } else { CursorIcon::NotAllowed });
        self.preview = Some(Preview::Agent { agent, from, allowed });
        allowed
    }

    fn delete(&mut self, pointer: &Pointer<'_>) -> Option<Edit> {
        self.hovered_handle = Handle::under(pointer.pixel, pointer.shown.places, pointer.camera);
        if let Some(handle) = self.hovered_handle {
            return handle.moved(pointer.shown.places, None).filter(|_| pointer.response.clicked());
        }
        self.hover(pointer);
        let Some(agent) = self.hovered else { return self.delete_shape(pointer) };
        let agent = pointer.shown.tick.frame.agent(agent)?;
        self.preview = Some(Preview::Removal(agent.id));
        pointer.response.clicked().then(|| Edit::Remove(agent.name.clone()))
    }
}

/// The right button asks the selected agent about the one under it.
fn ask_about(pointer: &Pointer<'_>) -> Option<Action> {
    let other = pointer.agent_at(pointer.pixel)?;
    pointer.shown.selected.filter(|&me| me != other.id).map(|_| Action::AskAbout(other.id))
}
