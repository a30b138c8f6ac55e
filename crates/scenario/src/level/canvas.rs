//! Turning tiles and shapes into walls. Here x runs east and y south, in tiles, as editors have it.

use super::LevelOptions;
use super::objects::MapObject;
use crate::limits;
use tickscope_core::{Error, Grid, IVec2, Polygons, Rect, Terrain, Vec2};

/// A shape drawn by hand may reach this far into a tile without making it a wall.
const OVERHANG: f32 = 0.1;
/// Covers rounding, so that a line along the border of two tiles takes one of them.
const HAIR: f32 = 1e-3;
/// Filling this many tiles of a row costs about as much as one edge.
const TILES_PER_STEP: usize = 256;

/// A polygon, or a line through points.
#[derive(Clone)]
pub(super) struct Outline {
    pub(super) points: Vec<Vec2>,
    pub(super) is_closed: bool,
}

impl Outline {
    pub(super) fn rectangle(corner: Vec2, size: Vec2) -> Self {
        let points = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|unit| corner + unit * size);
        Self { points: points.to_vec(), is_closed: true }
    }

    pub(super) fn map(&self, move_point: impl Fn(Vec2) -> Vec2) -> Self {
        Self { points: self.points.iter().copied().map(move_point).collect(), ..*self }
    }

    /// The north-west tile that it reaches into, and the one just past the south-east.
    pub(super) fn tile_bounds(&self) -> Option<([i64; 2], [i64; 2])> {
        let corner = |pick: fn(Vec2, Vec2) -> Vec2| self.points.iter().copied().reduce(pick);
        let overhang = self.overhang();
        let low = (corner(Vec2::min)? + overhang + HAIR).floor();
        let high = (corner(Vec2::max)? - overhang + HAIR).floor() + 1.0;
        Some((low.as_i64vec2().into(), high.as_i64vec2().into()))
    }

    fn edges(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        let ends = self.points.iter().skip(1).chain(self.points.first().filter(|_| self.is_closed));
        self.points.iter().copied().zip(ends.copied())
    }

    /// The overhang that it is allowed: less for a thin shape, which must not vanish.
    fn overhang(&self) -> f32 {
        let Some(&first) = self.points.first().filter(|_| self.is_closed) else { return 0.0 };
        let twice_area: f32 = self.edges().map(|(a, b)| (a - first).perp_dot(b - first)).sum();
        let perimeter: f32 = self.edges().map(|(a, b)| a.distance(b)).sum();
        (twice_area.abs() / (4.0 * perimeter).max(HAIR)).min(OVERHANG)
    }
}

/// A grid that starts as floor.
pub(super) struct Canvas {
    size: IVec2,
    costs: Vec<u8>,
    steps: usize,
    /// If shapes are kept as they are drawn, and not turned into tiles.
    shapes: Option<Vec<Outline>>,
    pub(super) objects: Vec<MapObject>,
}

impl Canvas {
    pub(super) fn new(width: u64, height: u64, options: &LevelOptions) -> Result<Self, String> {
        let size = super::checked_size(width, height)?;
        let (costs, shapes) =
            (vec![Grid::FLOOR; size.element_product() as usize], options.polygons.then(Vec::new));
        Ok(Self { size, costs, steps: 0, shapes, objects: Vec::new() })
    }

    pub(super) fn keeps_shapes(&self) -> bool {
        self.shapes.is_some()
    }

    /// Makes one tile a wall, if it is on the grid.
    pub(super) fn wall(&mut self, column: i64, row: i64) {
        let (width, height) = (i64::from(self.size.x), i64::from(self.size.y));
        if (0..width).contains(&column) && (0..height).contains(&row) {
            self.costs[(row * width + column) as usize] = Grid::WALL;
        }
    }

    /// Makes a wall of each tile that the shape reaches into.
    pub(super) fn draw(&mut self, outline: &Outline) -> Result<(), String> {
        if !outline.points.iter().all(|point| point.is_finite()) {
            return Err("a shape's place or size is not finite; mend it".to_owned());
        }
        if let Some(shapes) = &mut self.shapes {
            shapes.push(outline.clone());
            self.steps += outline.points.len();
            let most = tickscope_core::limits::CORNERS;
            let refusal =
                || format!("the shapes are past the limit of {most} corners; leave `polygons` out");
            return (self.steps <= most).then_some(()).ok_or_else(refusal);
        }
        let overhang = outline.overhang();
        // The part of a tile that counts runs from `near` to `far` on each axis.
        let (near, far) = (overhang - HAIR, 1.0 - overhang - HAIR);
        let heights = || outline.points.iter().map(|point| point.y);
        let (top, bottom) =
            (heights().fold(f32::MAX, f32::min), heights().fold(f32::MIN, f32::max));
        let rows = between(top - far, bottom - near, self.size.y);
        self.spend((rows.len() + 1) * outline.points.len())?;
        for row in rows {
            let y = row as f32;
            for (a, b) in outline.edges() {
                if let Some((west, east)) = span_within(a, b, y + near, y + far) {
                    self.fill(row, west - far, east - near)?;
                }
            }
            if outline.is_closed {
                self.fill_inside(row, outline)?;
            }
        }
        Ok(())
    }

    /// Fills the tiles of a row whose centres are inside the polygon.
    fn fill_inside(&mut self, row: usize, outline: &Outline) -> Result<(), String> {
        let y = row as f32 + 0.5;
        let crossing = outline.edges().filter(|(a, b)| (a.y <= y) != (b.y <= y));
        let mut crossings: Vec<f32> = crossing.map(|(a, b)| x_at(a, b, y) - 0.5).collect();
        crossings.sort_by(f32::total_cmp);
        crossings.as_chunks().0.iter().try_for_each(|&[west, east]| self.fill(row, west, east))
    }

    fn fill(&mut self, row: usize, first: f32, last: f32) -> Result<(), String> {
        let columns = between(first, last, self.size.x);
        self.spend(columns.len() / TILES_PER_STEP)?;
        self.costs[row * self.size.x as usize..][columns].fill(Grid::WALL);
        Ok(())
    }

    fn spend(&mut self, steps: usize) -> Result<(), String> {
        self.steps += steps;
        if self.steps <= limits::SHAPE_STEPS {
            return Ok(());
        }
        let most = limits::SHAPE_STEPS;
        Err(format!("the shapes are past the limit of {most} steps; draw the walls as tiles"))
    }

    /// Where a place on it is in the world.
    pub(super) fn to_world(&self, place: Vec2, options: &LevelOptions) -> Vec2 {
        options.origin + Vec2::new(place.x, self.size.y as f32 - place.y) * options.cell()
    }

    pub(super) fn terrain(&self, options: &LevelOptions) -> Result<Terrain, Error> {
        let IVec2 { x: width, y: height } = self.size;
        let cost = |tile: IVec2| self.costs[((height - 1 - tile.y) * width + tile.x) as usize];
        let grid = Grid::from_fn(self.size, options.cell(), cost)?.with_origin(options.origin)?;
        let Some(shapes) = &self.shapes else { return Ok(Terrain::Grid(grid)) };
        let corners = |rect: Rect| rect.corners().to_vec();
        let mut walls: Vec<_> = grid.rects_of(Grid::WALL).into_iter().map(corners).collect();
        for shape in shapes.iter().map(|shape| shape.map(|place| self.to_world(place, options))) {
            match shape.is_closed {
                true => walls.extend(Some(shape.points).filter(|points| points.len() > 1)),
                false => walls.extend(shape.edges().map(|(from, to)| vec![from, to])),
            }
        }
        let floor = Rect { min: grid.origin(), max: grid.rect(self.size).min };
        Polygons::new(vec![corners(floor)], walls).map(Terrain::Polygons)
    }
}

/// The whole numbers from `low` to `high` that are in `0..count`.
fn between(low: f32, high: f32, count: i32) -> std::ops::Range<usize> {
    let clamp = |number: f32| (number as usize).min(count as usize);
    let end = clamp(high.floor() + 1.0);
    clamp(low.ceil()).min(end)..end
}

/// How far west and east an edge reaches while it is between two heights.
fn span_within(a: Vec2, b: Vec2, top: f32, bottom: f32) -> Option<(f32, f32)> {
    if a.y.max(b.y) < top || a.y.min(b.y) > bottom {
        return None;
    }
    let clipped = |end: Vec2| if a.y == b.y { end.x } else { x_at(a, b, end.y.clamp(top, bottom)) };
    let (one, other) = (clipped(a), clipped(b));
    Some((one.min(other), one.max(other)))
}

fn x_at(a: Vec2, b: Vec2, y: f32) -> f32 {
    a.x + (b.x - a.x) * ((y - a.y) / (b.y - a.y))
}
