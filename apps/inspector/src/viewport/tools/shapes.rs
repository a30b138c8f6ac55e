//! Drawing regions, and dragging them and a level's polygons.

use super::{Edit, Gesture, Pointer, STEADY_HAND, Tools};
use egui::{CursorIcon, PointerButton};
use serde_json::{Value, json};
use tickscope_core::edit::{Path, to_json};
use tickscope_core::{Command, Contours, Level, Name, Rect, RegionKind, Vec2};
use tickscope_scene::Preview;

/// A corner is taken from so many pixels away.
const REACH: f32 = 1.5 * STEADY_HAND;

/// A polygon of the level.
#[derive(Clone)]
enum Shape {
    Region(Name),
    Wall(usize),
    Floor,
}

/// What the pointer has hold of.
#[derive(Clone)]
pub(in crate::viewport) struct Grip {
    shape: Shape,
    corners: Vec<Vec2>,
    /// With none, it holds the whole.
    corner: Option<usize>,
    /// The ground under the pointer when it took hold.
    from: Vec2,
}

impl Grip {
    /// A corner comes before an inside, and a small shape before a large one.
    fn at(level: &Level, from: Vec2, reach: f32) -> Option<Self> {
        let regions = level.regions().map(|(name, it)| (Shape::Region(name.into()), &it.polygon));
        let walls = level.polygons().into_iter().flat_map(|it| it.walls().iter().enumerate());
        let floors = level.polygons().into_iter().flat_map(|it| it.floors());
        let shapes = regions
            .chain(walls.map(|(index, it)| (Shape::Wall(index), it)))
            .chain(floors.map(|it| (Shape::Floor, it)));
        let held = shapes.filter_map(|(shape, corners)| {
            let bounds = Rect::around(corners.iter().copied());
            bounds.grown(reach).contains(from).then_some(())?;
            let distance = |index: &usize| corners[*index].distance(from);
            let nearest = (0..corners.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
            let corner = nearest.filter(|index| distance(index) <= reach);
            let is_on_line = |pair: &[Vec2]| {
                tickscope_core::math::nearest_on_segment(from, pair[0], pair[1]).distance(from)
                    <= reach
            };
            let is_inside =
                || corners.windows(2).any(is_on_line) || Contours::solid(corners).contains(from);
            let rank = corner.map_or(reach + bounds.min.distance(bounds.max), |it| distance(&it));
            (corner.is_some() || (!matches!(shape, Shape::Floor) && is_inside()))
                .then(|| (rank, Self { shape, corners: corners.clone(), corner, from }))
        });
        held.min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
    }

    fn moved(&self, pointer: &Pointer<'_>) -> Option<Vec<Vec2>> {
        let (mut corners, to) = (self.corners.clone(), pointer.ground()?);
        match self.corner {
            Some(index) => corners[index] = pointer.tidy(to),
            None => {
                let shift = pointer.tidy(to - self.from);
                // Rounded, so that 0.1 + 0.2 is written as 0.3.
                let moved = |it: Vec2| (((it + shift).as_dvec2() * 1e4).round() / 1e4).as_vec2();
                corners.iter_mut().for_each(|corner| *corner = moved(*corner));
            }
        }
        Some(corners)
    }

    fn set(&self, level: &Level, corners: &[Vec2]) -> Option<Command> {
        let part = |parts: &[&str]| Path::Level(parts.iter().map(|&it| it.to_owned()).collect());
        let (path, value) = match &self.shape {
            Shape::Region(name) => {
                (Path::Region(name.clone(), vec!["polygon".into()]), to_json(&corners))
            }
            Shape::Wall(index) => (part(&["walls", &index.to_string()]), to_json(&corners)),
            // Floors that share the corner stay joined.
            Shape::Floor => {
                let (old, new) = (self.corners[self.corner?], corners[self.corner?]);
                let mut floors = level.polygons()?.floors().to_vec();
                floors.iter_mut().flatten().filter(|it| **it == old).for_each(|it| *it = new);
                (part(&["floors"]), to_json(&floors))
            }
        };
        Some(Command::Set { path, value })
    }

    fn removal(&self, level: &Level) -> Option<Command> {
        let (path, value) = match &self.shape {
            Shape::Region(name) => (Path::Region(name.clone(), Vec::new()), Value::Null),
            Shape::Wall(index) => {
                let mut walls = level.polygons()?.walls().to_vec();
                walls.remove(*index);
                (Path::Level(vec!["walls".into()]), to_json(&walls))
            }
            Shape::Floor => return None,
        };
        Some(Command::Set { path, value })
    }
}

impl Pointer<'_> {
    fn grip(&self, pixel: Vec2) -> Option<Grip> {
        Grip::at(
            &self.shown.tick.frame.level,
            self.camera.to_ground(pixel)?,
            REACH / self.camera.scale,
        )
    }
}

impl Tools {
    /// A drag moves a shape or one of its corners. Clicks draw a new region.
    pub(super) fn shape(&mut self, pointer: &Pointer<'_>) -> Option<Edit> {
        let (response, level) = (pointer.response, &pointer.shown.tick.frame.level);
        if response.drag_started_by(PointerButton::Primary) && self.drawn.is_empty() {
            self.gesture = pointer.grip(pointer.press()).map(Gesture::Shape);
        }
        if let Some(Gesture::Shape(grip)) = &self.gesture {
            response.ctx.set_cursor_icon(CursorIcon::Grabbing);
            let corners = grip.moved(pointer)?;
            let is_done = response.drag_stopped() && corners != grip.corners;
            let command = is_done.then(|| grip.set(level, &corners)).flatten();
            self.preview = Some(Preview::Polygon { corners, closed: true });
            return command.map(Edit::Set);
        }
        let held = self.drawn.is_empty().then(|| pointer.grip(pointer.pixel)).flatten();
        response.ctx.set_cursor_icon(if held.is_some() {
            CursorIcon::Grab
        } else {
            CursorIcon::Crosshair
        });
        let at = pointer.tidy(pointer.ground()?);
        let drawn = || self.drawn.iter().copied().chain([at]).collect();
        let closed = held.is_some();
        self.preview =
            Some(Preview::Polygon { corners: held.map_or_else(drawn, |it| it.corners), closed });
        response.clicked().then(|| self.add_corner(level, at, REACH / pointer.camera.scale))?
    }

    /// A click on the first corner or the last ends the region.
    fn add_corner(&mut self, level: &Level, at: Vec2, reach: f32) -> Option<Edit> {
        let mut ends = self.drawn.first().into_iter().chain(self.drawn.last());
        if !ends.any(|end| end.distance(at) <= reach) {
            self.drawn.push(at);
            return None;
        }
        let polygon = Some(std::mem::take(&mut self.drawn)).filter(|it| it.len() > 1)?;
        let is = self.region_kind.unwrap_or(RegionKind::Obstacle);
        let mut names = (1..).map(|number| format!("{is:?}-{number}").to_lowercase());
        let name = names.find(|name| level.region(name).is_none())?;
        let value = json!({"is": is, "polygon": to_json(&polygon)});
        Some(Edit::Set(Command::Set { path: Path::Region(name.into(), Vec::new()), value }))
    }

    pub(super) fn delete_shape(&mut self, pointer: &Pointer<'_>) -> Option<Edit> {
        let grip = pointer.grip(pointer.pixel).filter(|it| !matches!(it.shape, Shape::Floor))?;
        self.preview = Some(Preview::Polygon { corners: grip.corners.clone(), closed: true });
        pointer
            .response
            .clicked()
            .then(|| grip.removal(&pointer.shown.tick.frame.level))?
            .map(Edit::Set)
    }
}
