//! Levels of square tiles.

use super::Rect;
use crate::{Error, limits};
use glam::{IVec2, Vec2};

/// Square tiles, each a wall or a floor with a cost. Tile (0, 0) is the south-west one.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    size: IVec2,
    cell: f32,
    origin: Vec2,
    costs: Vec<u8>,
    /// How many cost more than plain floor.
    pub(super) costly: usize,
}

/// Where the squares of a grid or an index lie.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tiling {
    pub(super) origin: Vec2,
    pub(super) cell: f32,
    pub(super) size: IVec2,
}

impl Tiling {
    #[inline]
    pub(super) fn index_of(self, tile: IVec2) -> Option<usize> {
        let inside = (tile.x as u32) < self.size.x as u32 && (tile.y as u32) < self.size.y as u32;
        inside.then(|| (tile.y * self.size.x + tile.x) as usize)
    }
}

fn count_costly(costs: &[u8]) -> usize {
    // Sums that fit in a byte let the compiler add many at once.
    let count = |some: &[u8]| some.iter().map(|&cost| u8::from(cost > Grid::FLOOR)).sum::<u8>();
    costs.chunks(128).map(|some| usize::from(count(some))).sum()
}

impl Grid {
    /// The cost that marks a wall.
    pub const WALL: u8 = 0;
    /// The cost of plain floor. Higher costs take so many times more to cross.
    pub const FLOOR: u8 = 1;

    /// A grid of `size` tiles, each `cell` metres wide, whose costs come from `cost`.
    pub fn from_fn(size: IVec2, cell: f32, cost: impl FnMut(IVec2) -> u8) -> Result<Self, Error> {
        if size.min_element() < 1 {
            return Err(Error::new("a level needs at least one row and one column"));
        }
        if size.as_u64vec2().element_product() > limits::GRID_CELLS as u64 {
            let (IVec2 { x, y }, most) = (size, limits::GRID_CELLS);
            return Err(Error::new(format!(
                "{x} by {y} tiles is past the limit of {most}; crop the map"
            )));
        }
        if !(cell >= 0.001 && cell * size.max_element() as f32 <= limits::COORDINATE) {
            let most = limits::COORDINATE;
            let message =
                format!("a tile must be at least 0.001 m and the level at most {most} m across");
            return Err(Error::new(message).within("cell"));
        }
        let tiles = (0..size.y).flat_map(|y| (0..size.x).map(move |x| IVec2::new(x, y)));
        let costs = Vec::from_iter(tiles.map(cost));
        Ok(Self { size, cell, origin: Vec2::ZERO, costly: count_costly(&costs), costs })
    }

    /// The same tiles with their south-west corner at `origin`, and not at (0, 0).
    pub fn with_origin(self, origin: Vec2) -> Result<Self, Error> {
        let (most, far) = (limits::COORDINATE, origin + self.size.as_vec2() * self.cell);
        if ![origin, far].iter().all(|corner| corner.abs().cmple(Vec2::splat(most)).all()) {
            return Err(Error::new(format!("the level must lie within ±{most} m")).within("origin"));
        }
        Ok(Self { origin, ..self })
    }

    /// The same tiles with their costs, as in [`Grid::costs`], changed.
    #[doc(hidden)]
    #[must_use]
    pub fn with_costs(mut self, change: impl FnOnce(&mut [u8])) -> Self {
        change(&mut self.costs);
        self.costly = count_costly(&self.costs);
        self
    }

    /// Where its south-west corner is.
    #[inline]
    pub fn origin(&self) -> Vec2 {
        self.origin
    }

    /// Reads rows of `#` (wall), `.` (floor) and `2` to `9` (costly floor), the northern one first.
    /// An error's place is `rows` and the row's index.
    pub fn from_rows<S: AsRef<str>>(rows: &[S], cell: f32) -> Result<Self, Error> {
        let width = rows.first().map_or(0, |row| row.as_ref().chars().count());
        for (index, row) in rows.iter().map(AsRef::as_ref).enumerate() {
            let refuse = |message: String| Err(Error::new(message).within(index).within("rows"));
            if let Some(other) = row.chars().find(|tile| !matches!(tile, '#' | '.' | '2'..='9')) {
                return refuse(format!(
                    "`{other}` is not a tile; use `#` for wall, `.` for floor or `2` to `9`"
                ));
            }
            if row.len() != width {
                return refuse(format!(
                    "this row has {} tiles but the first has {width}; make them equal",
                    row.len()
                ));
            }
        }
        let side = |length: usize| i32::try_from(length).unwrap_or(i32::MAX);
        Self::from_fn(IVec2::new(side(width), side(rows.len())), cell, |tile| {
            match rows[rows.len() - 1 - tile.y as usize].as_ref().as_bytes()[tile.x as usize] {
                b'#' => Self::WALL,
                b'.' => Self::FLOOR,
                digit => digit - b'0',
            }
        })
    }

    /// The rows as [`Grid::from_rows`] reads them. Costs above 9 are written as 9.
    pub fn to_rows(&self) -> Vec<String> {
        let letter = |&cost: &u8| match cost {
            Self::WALL => '#',
            Self::FLOOR => '.',
            _ => char::from(b'0' + cost.min(9)),
        };
        self.costs
            .chunks(self.size.x as usize)
            .rev()
            .map(|row| row.iter().map(letter).collect())
            .collect()
    }

    /// Columns and rows.
    #[inline]
    pub fn size(&self) -> IVec2 {
        self.size
    }

    /// The side of a tile in metres.
    #[inline]
    pub fn cell(&self) -> f32 {
        self.cell
    }

    /// Every tile's cost, row by row from the south.
    #[inline]
    pub fn costs(&self) -> &[u8] {
        &self.costs
    }

    /// Where `tile` is in [`Grid::costs`], if it is on the grid.
    #[inline]
    pub fn index_of(&self, tile: IVec2) -> Option<usize> {
        self.tiling().index_of(tile)
    }

    #[inline]
    pub(super) fn tiling(&self) -> Tiling {
        Tiling { origin: self.origin, cell: self.cell, size: self.size }
    }

    /// The cost of a tile. Off the grid it is [`Grid::WALL`].
    #[inline]
    pub fn cost(&self, tile: IVec2) -> u8 {
        self.index_of(tile).map_or(Self::WALL, |index| self.costs[index])
    }

    /// Whether the tile is a wall or off the grid.
    #[inline]
    pub fn is_wall(&self, tile: IVec2) -> bool {
        self.cost(tile) == Self::WALL
    }

    /// The tile under a point, which may be off the grid.
    #[inline]
    pub fn tile_at(&self, point: Vec2) -> IVec2 {
        // Leaves room to add to the result without overflow.
        const FAR: f32 = (1 << 29) as f32;
        let tiles = ((point - self.origin) / self.cell).clamp(Vec2::splat(-FAR), Vec2::splat(FAR));
        // `floor` is a call into the C library on plain x86-64.
        let whole = tiles.as_ivec2();
        whole - IVec2::from(whole.as_vec2().cmpgt(tiles))
    }

    /// The centre of a tile.
    #[inline]
    pub fn centre(&self, tile: IVec2) -> Vec2 {
        self.origin + (tile.as_vec2() + 0.5) * self.cell
    }

    /// The square that a tile covers.
    #[inline]
    pub fn rect(&self, tile: IVec2) -> Rect {
        let corner = |tile: IVec2| self.origin + tile.as_vec2() * self.cell;
        Rect { min: corner(tile), max: corner(tile + 1) }
    }

    pub(super) fn set_cost(&mut self, tile: IVec2, cost: u8) -> Result<(), Error> {
        let Some(index) = self.index_of(tile) else {
            let (IVec2 { x, y }, size) = (tile, self.size);
            return Err(Error::new(format!(
                "tile ({x}, {y}) is off the {} by {} level",
                size.x, size.y
            )));
        };
        Self::check_cost(cost)?;
        let old = std::mem::replace(&mut self.costs[index], cost);
        self.costly = self.costly + count_costly(&[cost]) - count_costly(&[old]);
        Ok(())
    }

    pub(super) fn check_cost(cost: u8) -> Result<(), Error> {
        if cost > 9 {
            return Err(Error::new("a cost is 0 for wall, 1 for floor, or 2 to 9").within("cost"));
        }
        Ok(())
    }

    /// The tiles of this cost, merged into few rectangles that do not overlap.
    pub fn rects_of(&self, cost: u8) -> Vec<Rect> {
        let width = self.size.x as usize;
        let mut left: Vec<bool> = self.costs.iter().map(|&other| other == cost).collect();
        let mut rects = Vec::new();
        for start in 0..left.len() {
            let (x, y) = (start % width, start / width);
            let columns =
                left[start..start - x + width].iter().take_while(|&&wanted| wanted).count();
            if columns == 0 {
                continue;
            }
            let mut rows = 0;
            while let Some(run) = left.get_mut(start + rows * width..start + rows * width + columns)
                && run.iter().all(|&wanted| wanted)
            {
                run.fill(false);
                rows += 1;
            }
            let corner = |x: usize, y: usize| self.rect(IVec2::new(x as i32, y as i32)).min;
            rects.push(Rect { min: corner(x, y), max: corner(x + columns, y + rows) });
        }
        rects
    }
}
