//! What the main button does: select, move, add, delete and paint.

use super::{Action, Edit, Shown, pixel};
use egui::{CursorIcon, Key, PointerButton, Response};
use std::collections::BTreeSet;
use std::sync::Arc;
use tickscope_core::{Agent, AgentId, AgentSpec, Grid, IVec2, Label, Vec2};
use tickscope_scene::{Camera, Preview};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Tool {
    #[default]
    Select,
    Add,
    Delete,
    Wall,
    Erase,
}

impl Tool {
    /// Why the tool cannot be used on this run, if it cannot.
    pub(super) fn obstacle(self, shown: Shown<'_>) -> Option<&'static str> {
        match self {
            Self::Select => None,
            _ if !shown.editable => Some("This run can be viewed but not changed."),
            Self::Add if shown.setup.kinds.is_empty() => Some("This scenario has no kinds to add."),
            Self::Wall | Self::Erase if paintable(shown).is_none() => Some(
                "Walls can be painted only on tiles, or on a walled open level of whole metres.",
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
    gesture: Option<Gesture>,
    hovered: Option<AgentId>,
    preview: Option<Preview>,
}

/// A press of the main button that has not yet been released.
enum Gesture {
    /// `grip` leads from the ground under the pointer to the agent, so it does not jump when taken.
    Move {
        agent: AgentId,
        grip: Vec2,
    },
    Stroke {
        tiles: BTreeSet<[i32; 2]>,
        last: IVec2,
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

    /// Where the button went down, which is a little way back by the time a drag is recognised.
    fn press(&self) -> Vec2 {
        let origin = self.response.ctx.input(|input| input.pointer.press_origin());
        origin.map_or(self.pixel, |origin| pixel(self.response, origin))
    }

    /// Rounds a place to the fewest decimals that are still finer than a pixel.
    fn tidy(&self, place: Vec2) -> Vec2 {
        let steps = [1.0, 10.0, 100.0].into_iter().find(|steps| *steps >= self.camera.scale);
        let steps = steps.unwrap_or(1000.0);
        (place * steps).round() / steps
    }
}

impl Tools {
    pub(super) fn is_busy(&self) -> bool {
        matches!(self.gesture, Some(Gesture::Move { .. } | Gesture::Stroke { .. }))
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
        (self.hovered, self.preview) = (None, None);
        let (escape, down) = response
            .ctx
            .input(|input| (input.key_pressed(Key::Escape), input.pointer.primary_down()));
        if escape && down {
            self.gesture = Some(Gesture::Cancelled);
        }
        let place = response.interact_pointer_pos().or(response.hover_pos());
        let action = place.and_then(|place| {
            let pointer = Pointer { response, shown, camera, pixel: pixel(response, place) };
            match self.tool {
                _ if matches!(self.gesture, Some(Gesture::Cancelled)) => None,
                Tool::Select => self.select(&pointer),
                Tool::Add => self.add(&pointer).map(Action::Edit),
                Tool::Delete => self.delete(&pointer).map(Action::Edit),
                Tool::Wall => self.paint(&pointer, Grid::WALL).map(Action::Edit),
                Tool::Erase => self.paint(&pointer, Grid::FLOOR).map(Action::Edit),
            }
        });
        if !down {
            self.gesture = None;
            if escape {
                self.tool = Tool::Select;
            }
        }
        action
    }

    fn select(&mut self, pointer: &Pointer<'_>) -> Option<Action> {
        let response = pointer.response;
        if response.drag_started_by(PointerButton::Primary)
            && pointer.shown.editable
            && let Some(agent) = pointer.agent_at(pointer.press())
            && let Some(ground) = pointer.camera.to_ground(pointer.press())
        {
            self.gesture = Some(Gesture::Move { agent: agent.id, grip: agent.at() - ground });
            return Some(Action::Select(Some(agent.id)));
        }
        if let Some(Gesture::Move { agent, grip }) = self.gesture {
            return self.carry(pointer, agent, grip).map(Action::Edit);
        }
        self.hover(pointer);
        response.clicked().then_some(Action::Select(self.hovered))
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
        let allowed = !pointer.shown.tick.frame.level.is_wall(agent.at());
        pointer.response.ctx.set_cursor_icon(if allowed { cursor } else { CursorIcon::NotAllowed });
        self.preview = Some(Preview::Agent { agent, from, allowed });
        allowed
    }

    fn delete(&mut self, pointer: &Pointer<'_>) -> Option<Edit> {
        self.hover(pointer);
        let agent = pointer.shown.tick.frame.agent(self.hovered?)?;
        self.preview = Some(Preview::Removal(agent.id));
        pointer.response.clicked().then(|| Edit::Remove(agent.name.clone()))
    }

    fn paint(&mut self, pointer: &Pointer<'_>, cost: u8) -> Option<Edit> {
        let response = pointer.response;
        let grid = paintable(pointer.shown)?;
        // One tile beyond the edge is as good as any, and bounds the length of a stroke.
        let tile_at = |point| grid.tile_at(point).clamp(IVec2::NEG_ONE, grid.size());
        let under = pointer.ground().map(tile_at);
        response.ctx.set_cursor_icon(CursorIcon::Crosshair);

        let down = response.ctx.input(|input| input.pointer.primary_down());
        if self.gesture.is_none()
            && (response.clicked() || down && response.is_pointer_button_down_on())
        {
            let last = tile_at(pointer.camera.to_ground(pointer.press())?);
            self.gesture = Some(Gesture::Stroke { tiles: BTreeSet::new(), last });
        }
        let Some(Gesture::Stroke { tiles, last }) = &mut self.gesture else {
            let tiles = under.filter(|tile| grid.index_of(*tile).is_some()).map(|t| grid.rect(t));
            self.preview = Some(Preview::Tiles { tiles: tiles.into_iter().collect(), cost });
            return None;
        };
        let under = under.unwrap_or(*last);
        let changes = |tile: &IVec2| grid.index_of(*tile).is_some() && grid.cost(*tile) != cost;
        tiles.extend(tiles_between(*last, under).filter(changes).map(|tile| tile.to_array()));
        *last = under;

        let tiles: Vec<IVec2> = tiles.iter().copied().map(IVec2::from).collect();
        let rects = tiles.iter().map(|tile| grid.rect(*tile)).collect();
        self.preview = Some(Preview::Tiles { tiles: rects, cost });
        (!down && !tiles.is_empty()).then_some(Edit::Paint { tiles, cost })
    }
}

/// The tiles that can be painted. They are copied once for each level, not on every frame.
fn paintable(shown: Shown<'_>) -> Option<Arc<Grid>> {
    struct Paintable(Option<Arc<Grid>>);
    let level = &shown.tick.frame.level;
    level.cached([0; 2], || Paintable(level.paintable().ok().map(Arc::new))).0.clone()
}

/// A line of tiles, each sharing a side with the next, so that a quick stroke leaves no gap.
fn tiles_between(from: IVec2, to: IVec2) -> impl Iterator<Item = IVec2> {
    let (whole, step) = ((to - from).as_i64vec2(), (to - from).signum());
    std::iter::successors(Some(from), move |&tile| {
        let off_line = |tile: &IVec2| (*tile - from).as_i64vec2().perp_dot(whole).abs();
        let across = (tile.x != to.x).then(|| tile + step.with_y(0));
        let along = (tile.y != to.y).then(|| tile + step.with_x(0));
        across.into_iter().chain(along).min_by_key(off_line)
    })
}
