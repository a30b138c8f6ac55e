//! A square mesh of places to stand, lined up with the walls.

mod alignment;
mod survey;

use crate::berth::Footprint;
use crate::lattice::Lattice;
use alignment::Alignment;
use std::sync::Arc;
use survey::Survey;
use tickscope_core::{IVec2, Level, Rect, Vec2, Walls};

/// The least spacing that a tile is divided into, as a share of the body's width.
const ELBOW_ROOM: f32 = 1.1;
/// Bounds how many spots a large tile has along its side.
const MOST_PER_TILE: f32 = 64.0;

/// The places where a body of one size can stand. Every corridor that it fits along has a line of
/// them. Among polygons they are turned to the walls, and some are nudged off one.
#[derive(Clone, Debug)]
pub struct Spots {
    layout: Layout,
    ground: Ground,
}

/// Where the spots would be if none were nudged.
#[derive(Clone, Copy, Debug)]
struct Layout {
    origin: Vec2,
    /// The unit vector along a row.
    along: Vec2,
    spacing: f32,
}

impl Layout {
    /// `spot` may lie between whole numbers.
    #[inline]
    fn place(self, spot: Vec2) -> Vec2 {
        self.origin + self.along.rotate(spot * self.spacing)
    }

    /// A vector of the world, in metres along a row and along a column.
    #[inline]
    fn own(self, vector: Vec2) -> Vec2 {
        Vec2::new(self.along.dot(vector), self.along.perp_dot(vector))
    }

    #[inline]
    fn nearest(self, place: Vec2) -> IVec2 {
        // Leaves room to add to the result without overflow.
        const FAR: Vec2 = Vec2::splat((1 << 29) as f32);
        (self.own(place - self.origin) / self.spacing + 0.5).floor().clamp(-FAR, FAR).as_ivec2()
    }

    /// For a body in corridors that are whole numbers of cells wide, which begin at `corner`. It
    /// also gives the number of spots along a cell.
    fn on_cells(corner: Vec2, along: Vec2, cell: f32, radius: f32) -> (Self, i32) {
        let per_cell = (cell / (2.0 * radius * ELBOW_ROOM)).floor().clamp(1.0, MOST_PER_TILE);
        let (spacing, side) = (cell / per_cell, Footprint::new(radius / cell).side);
        let origin = corner + along.rotate(Vec2::splat(side as f32 * spacing / 2.0));
        (Self { origin, along, spacing }, per_cell as i32)
    }
}

#[derive(Clone, Debug)]
enum Ground {
    /// With the number of spots along the side of a tile.
    Tiles(Arc<Lattice>, i32),
    /// Where the body's centre may be.
    Within(Rect),
    Endless,
    Surveyed(Arc<Survey>),
}

impl Spots {
    /// The steps to the four spots beside one, anticlockwise.
    pub const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

    /// For a body of this radius.
    pub fn new(level: &Level, radius: f32) -> Self {
        let width = 2.0 * radius * ELBOW_ROOM;
        let plain = Layout { origin: Vec2::splat(width / 2.0), along: Vec2::X, spacing: width };
        let (layout, ground) = match level.walls() {
            Walls::Tiles(grid) => {
                let (layout, per_tile) =
                    Layout::on_cells(grid.origin(), Vec2::X, grid.cell(), radius);
                (layout, Ground::Tiles(Lattice::cached(level, grid, radius), per_tile))
            }
            Walls::None if level.overlays().solid.is_empty() => (plain, Ground::Endless),
            Walls::Room(max) if level.overlays().solid.is_empty() => {
                (plain, Ground::Within(Rect { min: Vec2::ZERO, max }.grown(-radius)))
            }
            Walls::None | Walls::Room(_) | Walls::Round(_) => {
                let survey = level.cached([radius.to_bits().into(), 0], || {
                    let layout = Alignment::of(level).map_or(plain, |it| it.layout(radius));
                    Survey::new(level, layout, radius)
                });
                (survey.layout, Ground::Surveyed(survey))
            }
        };
        Self { layout, ground }
    }

    /// Whether no spot is ever nudged, so that any two open ones side by side are a step apart.
    #[doc(hidden)]
    #[inline]
    pub fn is_even(&self) -> bool {
        !matches!(self.ground, Ground::Surveyed(_))
    }

    /// Whether the spot on this side is open, with no wall on the way to it.
    #[inline]
    pub fn can_step(&self, from: IVec2, side: IVec2) -> bool {
        match &self.ground {
            Ground::Surveyed(survey) => survey.can_step(from, side),
            _ => self.is_open(from + side),
        }
    }

    /// The one of [`Spots::SIDES`] that is nearest to a direction.
    pub fn side_towards(&self, direction: Vec2) -> IVec2 {
        let own = self.layout.own(direction);
        let axis = own.abs().max_position();
        IVec2::AXES[axis] * if own[axis] < 0.0 { -1 } else { 1 }
    }

    /// The direction of one of [`Spots::SIDES`].
    pub fn direction(&self, side: IVec2) -> Vec2 {
        self.layout.along.rotate(side.as_vec2())
    }

    /// How far apart two spots side by side are, in metres.
    #[inline]
    pub fn spacing(&self) -> f32 {
        self.layout.spacing
    }

    /// Where a spot is.
    #[inline]
    pub fn place(&self, spot: IVec2) -> Vec2 {
        let nudged = match &self.ground {
            Ground::Surveyed(survey) => survey.spot(spot).place,
            _ => None,
        };
        nudged.unwrap_or_else(|| self.layout.place(spot.as_vec2()))
    }

    /// The spot nearest to a place, open or not.
    #[inline]
    pub fn nearest(&self, place: Vec2) -> IVec2 {
        self.layout.nearest(place)
    }

    /// The nine spots round a place, open or not.
    pub fn around(&self, place: Vec2) -> impl Iterator<Item = IVec2> + use<> {
        let middle = self.nearest(place);
        (0..9).map(move |index| middle + IVec2::new(index % 3 - 1, index / 3 - 1))
    }

    /// Whether the body is clear of the walls there.
    #[inline]
    pub fn is_open(&self, spot: IVec2) -> bool {
        match &self.ground {
            Ground::Tiles(lattice, 1) => lattice.is_node(spot),
            Ground::Tiles(lattice, per_tile) => {
                lattice.is_node(spot.div_euclid(IVec2::splat(*per_tile)))
            }
            Ground::Within(room) => {
                let place = self.place(spot);
                place.cmpge(room.min).all() && place.cmple(room.max).all()
            }
            Ground::Endless => true,
            Ground::Surveyed(survey) => survey.spot(spot).place.is_some(),
        }
    }
}
