//! Walls: flat from above, and with height in perspective.
//!
//! All walls are equally high and lower than the camera, so nothing lower can hide their tops.
//! That gives a simple order: sides, then agents, then tops.

use super::regions::{Fills, outline};
use super::tiles::{self, Side};
use crate::agents::height_of;
use crate::camera::corners;
use crate::canvas::Canvas;
use crate::lens::Lens;
use crate::{Stroke, solid};
use tickscope_core::Walls as Made;
use tickscope_core::{Contours, Grid, Level, Rect, RegionKind, Setup, Vec2, Vec3, math};

/// The thickness of the wall round a level, as a share of the level's longer side.
const BORDER: f32 = 0.008;
/// Walls get sides and edges when a tile is at least so many pixels.
const DETAILED: f32 = 6.0;
/// A longer side is cut into parts, which sort by depth more reliably. In metres.
const LONGEST_SIDE: f32 = 8.0;
/// A side of a polygon that is lower than so many pixels is left out.
const LOWEST_SIDE: f32 = 2.0;

/// The walls that are in the picture.
#[derive(Default)]
pub(crate) struct Walls {
    pub(crate) height: f32,
    tops: Vec<Rect>,
    /// The tops of walls that are not upright rectangles.
    triangles: Vec<[Vec2; 3]>,
    sides: Vec<Side>,
    /// The sides that face the camera, farthest first.
    facing: Vec<Side>,
}

impl Walls {
    pub(crate) fn new(lens: &Lens, level: &Level, setup: &Setup) -> Self {
        if !level.has_walls() {
            return Self::default();
        }
        let height = lens.eye.map_or(0.0, |eye| wall_height(level, setup).min(0.8 * eye.z));
        let (mut walls, floor) =
            (Self { height, ..Self::default() }, level.bounds().unwrap_or_default());
        match level.walls() {
            Made::None => {}
            Made::Room(_) => walls.add_border(floor, true),
            Made::Tiles(grid) => {
                walls.add_border(floor, false);
                walls.add_tiles(lens, level, grid);
            }
            Made::Round(area) => {
                walls.add_border(floor, false);
                let frame = floor.grown(thickness(floor) / 2.0);
                let tops =
                    level.cached_for_terrain([0; 2], || Fills(vec![area.triangles(Some(frame))]));
                walls.add_area(lens, area, &tops.0[0], false);
            }
        }
        for (index, area) in obstacles(level) {
            walls.add_area(lens, area, &Fills::of(level).0[index], true);
        }
        if let Some(eye) = lens.eye.map(Vec3::truncate) {
            walls.facing = walls.sides.iter().copied().filter(|side| side.faces(eye)).collect();
            walls.facing.sort_by(|a, b| b.distance_to(eye).total_cmp(&a.distance_to(eye)));
        }
        walls
    }

    fn add_tiles(&mut self, lens: &Lens, level: &Level, grid: &Grid) {
        if tiles::is_bitmap(lens, grid) {
            return;
        }
        tiles::each_seen(lens, level, grid, self.height, |chunk| {
            self.tops.extend(chunk.rects(|cost| cost == Grid::WALL).map(|(_, rect)| rect));
            if chunk.tile_pixels >= DETAILED {
                self.sides.extend(chunk.sides());
            }
        });
    }

    fn add_area(&mut self, lens: &Lens, area: &Contours, tops: &[[Vec2; 3]], is_solid: bool) {
        // A wall's top can be in the picture when its foot is not.
        let seen = lens.visible_ground().grown(8.0 * self.height);
        self.triangles.extend(tops.iter().filter(|&&it| Rect::around(it).overlaps(seen)));
        let is_high = |at: Vec2| {
            lens.locate(at.extend(0.0)).is_none_or(|it| it.1 * self.height >= LOWEST_SIDE)
        };
        let shows = |edge: &&[Vec2; 2]| {
            Rect::around(**edge).overlaps(seen) && edge.iter().copied().any(is_high)
        };
        let edges: Vec<_> =
            area.edges().iter().filter(|it| lens.eye.is_some() && shows(it)).collect();
        for &[one, other] in edges {
            let (from, to) = if is_solid { (other, one) } else { (one, other) };
            let count = (from.distance(to) / LONGEST_SIDE).ceil().min(64.0);
            let at = |step: u8| from.lerp(to, f32::from(step) / count);
            self.sides
                .extend((0..count as u8).map(|step| Side { from: at(step), to: at(step + 1) }));
        }
    }

    fn add_border(&mut self, floor: Rect, inner_sides: bool) {
        let outer = floor.grown(thickness(floor));
        self.tops.extend([
            Rect { max: outer.max.with_x(floor.min.x), ..outer },
            Rect { min: outer.min.with_x(floor.max.x), ..outer },
            Rect { max: outer.max.with_y(floor.min.y), ..outer },
            Rect { min: outer.min.with_y(floor.max.y), ..outer },
        ]);
        let (inside, outside) = (corners(floor), corners(outer));
        for (this, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            self.sides.push(Side { from: outside[next], to: outside[this] });
            self.sides.extend(inner_sides.then_some(Side { from: inside[this], to: inside[next] }));
        }
    }

    pub(crate) fn draw_sides(&self, canvas: &mut Canvas) {
        self.facing.iter().for_each(|side| self.draw_side(canvas, *side));
    }

    /// Draws again the sides that hide part of an agent which has just been drawn.
    pub(crate) fn cover(&self, canvas: &mut Canvas, at: Vec2, radius: f32) {
        let Some(eye) = canvas.lens.eye else { return };
        // Nearer the camera than this, the line of sight to the agent's feet clears every wall.
        let reach = at.distance(eye.truncate()) * self.height / eye.z + radius;
        for side in &self.facing {
            if !side.faces(at) && side.distance_to(at) < reach {
                self.draw_side(canvas, *side);
            }
        }
    }

    fn draw_side(&self, canvas: &mut Canvas, Side { from, to }: Side) {
        let normal = (to - from).perp().normalize_or_zero().extend(0.0);
        let face =
            [from.extend(0.0), to.extend(0.0), to.extend(self.height), from.extend(self.height)];
        canvas.fill(face, solid::lit(canvas.palette.wall, normal));
    }

    pub(crate) fn draw_tops(&self, canvas: &mut Canvas, level: &Level) {
        if let Some(grid) = level.grid().filter(|grid| tiles::is_bitmap(&canvas.lens, grid)) {
            tiles::draw_bitmap(canvas, level, grid);
        }
        canvas.rects(self.tops.iter().copied(), self.height, canvas.palette.wall);
        let lifted = |corners: &[Vec2; 3]| corners.map(|corner| corner.extend(self.height));
        canvas.patch(self.triangles.iter().map(lifted), canvas.palette.wall);
        let edge = canvas.palette.wall_edge;
        if canvas.lens.eye.is_none() {
            // Strips one pixel wide make a single mark, where lines would make thousands.
            let half = 0.5 / canvas.lens.scale;
            let strip = |Side { from, to }: &Side| Rect {
                min: from.min(*to) - half,
                max: from.max(*to) + half,
            };
            canvas.rects(self.sides.iter().map(strip), 0.0, edge);
            let floor = level.wall_contours().filter(|(_, is_solid)| !is_solid).map(|it| it.0);
            for area in floor.chain(obstacles(level).map(|it| it.1)) {
                outline(canvas, area, 0.0, Stroke::new(1.0, edge));
            }
        } else {
            for Side { from, to } in &self.sides {
                canvas.line(
                    [from.extend(self.height), to.extend(self.height)],
                    Stroke::new(1.0, edge),
                );
            }
        }
    }
}

fn thickness(floor: Rect) -> f32 {
    BORDER * (floor.max - floor.min).max_element()
}

/// The area of each, with its place among the regions.
fn obstacles(level: &Level) -> impl Iterator<Item = (usize, &Contours)> {
    let all = level.overlays().all.iter().enumerate();
    all.filter(|(_, it)| it.region.is == RegionKind::Obstacle).map(|(index, it)| (index, &*it.area))
}

/// As high as the tallest kind of agent, within reason.
fn wall_height(level: &Level, setup: &Setup) -> f32 {
    let cell = level.wall_scale();
    let tallest = setup.kinds.values().map(|kind| height_of(&kind.body)).fold(0.0, f32::max);
    tallest.max(0.8 * cell).min(3.0 * cell)
}

impl Side {
    fn faces(&self, point: Vec2) -> bool {
        (self.to - self.from).perp_dot(point - self.from) > 0.0
    }

    fn distance_to(&self, point: Vec2) -> f32 {
        point.distance(math::nearest_on_segment(point, self.from, self.to))
    }
}
