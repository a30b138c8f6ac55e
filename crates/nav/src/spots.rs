//! A square mesh of places to stand, lined up with the walls.

use crate::lattice::Lattice;
use std::sync::Arc;
use tickscope_core::{IVec2, Level, Rect, Vec2};

/// The least spacing that a tile is divided into, as a share of the body's width.
const ELBOW_ROOM: f32 = 1.1;
/// Bounds how many spots a large tile has along its side.
const MOST_PER_TILE: f32 = 64.0;

/// The places where a body of one size can stand. It can walk straight between two open spots that
/// are side by side, and every corridor that it fits along has a line of them.
#[derive(Clone, Debug)]
pub struct Spots {
    origin: Vec2,
    spacing: f32,
    ground: Ground,
}

#[derive(Clone, Debug)]
enum Ground {
    /// With the number of spots along the side of a tile.
    Tiles(Arc<Lattice>, i32),
    /// Where the body's centre may be.
    Within(Rect),
    Endless,
}

impl Spots {
    /// The steps to the four spots beside one, anticlockwise.
    pub const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

    /// For a body of this radius.
    pub fn new(level: &Level, radius: f32) -> Self {
        let width = 2.0 * radius * ELBOW_ROOM;
        if let Some(grid) = level.grid() {
            let lattice = Lattice::cached(level, grid, radius);
            let per_tile = (grid.cell() / width).floor().clamp(1.0, MOST_PER_TILE);
            let spacing = grid.cell() / per_tile;
            let origin = Vec2::splat(lattice.footprint.side as f32 * spacing / 2.0);
            return Self { origin, spacing, ground: Ground::Tiles(lattice, per_tile as i32) };
        }
        let ground = match level.bounds().filter(|_| level.has_walls()) {
            Some(room) => Ground::Within(Rect { min: room.min + radius, max: room.max - radius }),
            None => Ground::Endless,
        };
        Self { origin: Vec2::splat(width / 2.0), spacing: width, ground }
    }

    /// How far apart two spots side by side are, in metres.
    #[inline]
    pub fn spacing(&self) -> f32 {
        self.spacing
    }

    /// Where a spot is.
    #[inline]
    pub fn place(&self, spot: IVec2) -> Vec2 {
        self.origin + spot.as_vec2() * self.spacing
    }

    /// The spot nearest to a place, open or not.
    #[inline]
    pub fn nearest(&self, place: Vec2) -> IVec2 {
        // Leaves room to add to the result without overflow.
        const FAR: Vec2 = Vec2::splat((1 << 29) as f32);
        ((place - self.origin) / self.spacing + 0.5).floor().clamp(-FAR, FAR).as_ivec2()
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
            Ground::Tiles(lattice, 1) => !lattice.nodes.is_wall(spot),
            Ground::Tiles(lattice, per_tile) => {
                !lattice.nodes.is_wall(spot.div_euclid(IVec2::splat(*per_tile)))
            }
            Ground::Within(room) => {
                let place = self.place(spot);
                place.cmpge(room.min).all() && place.cmple(room.max).all()
            }
            Ground::Endless => true,
        }
    }
}
