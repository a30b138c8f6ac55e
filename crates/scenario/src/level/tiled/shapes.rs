//! Where Tiled puts objects and the collision shapes of tiles. All in pixels, with y running south.

use super::model::{Object, Point, Tileset};
use super::properties::Properties;
use crate::level::canvas::Outline;
use std::f32::consts::TAU;
use tickscope_core::{Vec2, math};

/// The bits of a global id that name the tile; the rest flip it.
pub(super) const ID_BITS: u32 = 0x0fff_ffff;
const FLIPPED_ACROSS: u32 = 1 << 31;
const FLIPPED_DOWN: u32 = 1 << 30;
const FLIPPED_DIAGONALLY: u32 = 1 << 29;
const ELLIPSE_SIDES: u8 = 32;

/// How one tile of a tileset is laid down.
#[derive(Clone, Default)]
pub(super) struct TileLook {
    pub(super) size: Vec2,
    pub(super) offset: Vec2,
    /// The point that a tile object is placed by, as a share of its size, if the tileset says.
    anchor: Option<Vec2>,
    /// Whether on a tile layer it is scaled to the map's grid.
    fits_grid: bool,
    /// Whether it keeps its proportions when it is scaled.
    keeps_aspect: bool,
    pub(super) class: String,
    pub(super) properties: Properties,
    /// Its collision shapes, from its north-west corner.
    pub(super) shapes: Vec<Outline>,
}

impl TileLook {
    /// A tile of this tileset with no shapes.
    pub(super) fn plain(tileset: &Tileset) -> Self {
        let alignment = &*tileset.objectalignment;
        let share = |low, high| match () {
            () if alignment.contains(low) => 0.0,
            () if alignment.contains(high) => 1.0,
            () => 0.5,
        };
        Self {
            size: Vec2::new(tileset.tilewidth, tileset.tileheight).max(Vec2::ONE),
            offset: tileset.tileoffset.into(),
            anchor: (!matches!(alignment, "" | "unspecified"))
                .then(|| Vec2::new(share("left", "right"), share("top", "bottom"))),
            fits_grid: tileset.tilerendersize == "grid",
            keeps_aspect: tileset.fillmode == "preserve-aspect-fit",
            ..Self::default()
        }
    }

    /// The size of its place on a tile layer whose grid has this size.
    pub(super) fn size_on_layer(&self, id: u32, grid: Vec2) -> Vec2 {
        match () {
            () if self.fits_grid => grid,
            () if id & FLIPPED_DIAGONALLY == 0 => self.size,
            () => transposed(self.size),
        }
    }

    /// Its shapes when it is laid on a tile layer, from the south-west corner of its place.
    pub(super) fn shapes_on_layer(&self, id: u32, grid: Vec2) -> impl Iterator<Item = Outline> {
        let size = self.size_on_layer(id, grid);
        let place = move |point| (flipped(point / self.size, id) - Vec2::Y) * size + self.offset;
        self.shapes.iter().map(move |shape| shape.map(place))
    }

    /// Its shapes when it is the tile of this object.
    pub(super) fn shapes_of(&self, object: &Object) -> Vec<Outline> {
        let place = |point| self.place(object, flipped(point / self.size, object.gid.unwrap_or(0)));
        self.shapes.iter().map(|shape| shape.map(place)).collect()
    }

    /// The whole of its picture when it is the tile of this object.
    pub(super) fn frame_of(&self, object: &Object) -> Outline {
        Outline::rectangle(Vec2::ZERO, Vec2::ONE).map(|corner| self.place(object, corner))
    }

    /// On an isometric map, how far on the screen the middle of the picture's lower edge is from
    /// this object's own point.
    pub(super) fn foot_of(&self, object: &Object) -> Vec2 {
        let foot = Vec2::new(0.5, 1.0);
        (foot - self.anchor.unwrap_or(foot)) * self.size_of(object)
    }

    fn size_of(&self, object: &Object) -> Vec2 {
        let side = |own: Option<f32>, tile| own.filter(|&side| side != 0.0).unwrap_or(tile);
        Vec2::new(side(object.width, self.size.x), side(object.height, self.size.y))
    }

    /// Where a point, given as a share of the picture, lies on the map.
    fn place(&self, object: &Object, share: Vec2) -> Vec2 {
        let frame = self.size_of(object);
        let size =
            if self.keeps_aspect { self.size * (frame / self.size).min_element() } else { frame };
        let corner = (frame - size) / 2.0 - self.anchor.unwrap_or(Vec2::Y) * frame;
        on_map(object, corner + (share + self.offset / self.size) * size)
    }
}

/// The shape of an object that is not a tile. A point, a text or a rectangle of no size has none.
pub(super) fn outline(object: &Object) -> Option<Outline> {
    let size = Vec2::new(object.width.unwrap_or(0.0), object.height.unwrap_or(0.0));
    let through = |points: &[Point], is_closed| Outline {
        points: points.iter().copied().map(Vec2::from).collect(),
        is_closed,
    };
    let own = match object {
        Object { polygon: Some(points), .. } => through(points, true),
        Object { polyline: Some(points), .. } => through(points, false),
        _ if object.point || object.text.is_some() || size == Vec2::ZERO => return None,
        Object { ellipse: true, .. } => rounded(size, size / 2.0),
        Object { capsule: true, .. } => rounded(size, Vec2::splat(size.min_element() / 2.0)),
        _ => Outline::rectangle(Vec2::ZERO, size),
    };
    Some(own.map(|point| on_map(object, point)))
}

/// A rectangle whose corners are quarters of an ellipse with these radii.
fn rounded(size: Vec2, radii: Vec2) -> Outline {
    const PER_CORNER: u8 = ELLIPSE_SIDES / 4;
    let corners = [Vec2::ONE, Vec2::Y, Vec2::ZERO, Vec2::X].into_iter().zip(0..);
    let rim = corners.flat_map(|(corner, quarter): (Vec2, u8)| {
        let centre = radii + corner * (size - 2.0 * radii);
        (0..=PER_CORNER).map(move |step| {
            let angle = TAU * f32::from(quarter * PER_CORNER + step) / f32::from(ELLIPSE_SIDES);
            centre + math::direction(angle) * radii
        })
    });
    Outline { points: rim.collect(), is_closed: true }
}

fn on_map(object: &Object, point: Vec2) -> Vec2 {
    let turn = math::direction(object.rotation.unwrap_or(0.0).to_radians());
    Vec2::new(object.x, object.y) + turn.rotate(point)
}

/// Flips a point of the unit square as the id says. Tiled flips diagonally first.
fn flipped(point: Vec2, id: u32) -> Vec2 {
    let point = if id & FLIPPED_DIAGONALLY == 0 { point } else { transposed(point) };
    let flip = |share: f32, bit| if id & bit == 0 { share } else { 1.0 - share };
    Vec2::new(flip(point.x, FLIPPED_ACROSS), flip(point.y, FLIPPED_DOWN))
}

fn transposed(point: Vec2) -> Vec2 {
    Vec2::new(point.y, point.x)
}
