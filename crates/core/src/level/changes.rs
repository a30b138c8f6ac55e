//! The changes that commands and games make to a level.

use super::{Edges, Grid, Ground, Level, Polygons, Rect, Region, RegionKind, Terrain};
use crate::edit::{self, Path};
use crate::{Error, Label, unknown_name};
use glam::{IVec2, Vec2};
use serde_json::{Value, json};

const ELSEWHERE: &str = "this path does not lead into the level";

impl Level {
    /// The tiles that [`crate::Command::Paint`] addresses: the level's own, or for a walled open
    /// level the metre squares of its floor. Polygons have none, and are painted by the metre.
    pub fn paintable(&self) -> Result<Grid, Error> {
        match *self.terrain() {
            Terrain::Grid(ref grid) => Ok(grid.clone()),
            Terrain::Open { size, edges: Edges::Walls } if size == size.round() => {
                Grid::from_fn(size.as_ivec2(), 1.0, |_| Grid::FLOOR)
            }
            _ => Err(Error::new(
                "walls can be painted only on tiles, polygons, or a walled open level of whole metres",
            )),
        }
    }

    /// The same with these tiles at this cost. On polygons each is a region one metre square.
    #[doc(hidden)]
    pub fn painted(&self, tiles: &[IVec2], cost: u8) -> Result<Self, Error> {
        if self.polygons().is_none() {
            let mut grid = self.paintable()?;
            tiles.iter().try_for_each(|&tile| grid.set_cost(tile, cost))?;
            return self.with_terrain(Terrain::Grid(grid));
        }
        Grid::check_cost(cost)?;
        let square = |&tile: &IVec2| {
            let corners = Rect { min: tile.as_vec2(), max: tile.as_vec2() + 1.0 }.corners();
            let region = match cost {
                Grid::WALL => Some(Region::new(RegionKind::Obstacle, corners)),
                Grid::FLOOR => None,
                _ => Some(Region { cost, ..Region::new(RegionKind::Zone, corners) }),
            };
            (Self::painted_name(tile), region)
        };
        self.forget_tables();
        self.with_regions(tiles.iter().map(square))
    }

    /// The name of the region that painting this square of a polygon level makes.
    #[doc(hidden)]
    pub fn painted_name(IVec2 { x, y }: IVec2) -> String {
        format!("paint {x},{y}")
    }

    /// The value at a path into the level.
    pub(crate) fn value_at(&self, path: &Path) -> Result<Value, Error> {
        let (mut whole, fields) = match path {
            Path::Region(name, fields) => (edit::to_json(self.find_region(name)?), fields),
            Path::Level(fields) => (self.polygons_as_json()?, fields),
            _ => return Err(Error::new(ELSEWHERE)),
        };
        edit::field(&mut whole, fields).map(Value::take)
    }

    /// The same with `value` at a path into the level. Its regions may name only these kinds.
    #[doc(hidden)]
    pub fn edited(&self, path: &Path, value: &Value, kinds: &[Label]) -> Result<Self, Error> {
        let mut value = value.clone();
        edit::drop_vector_names(&mut value);
        let level = match path {
            Path::Region(name, fields) => self.with_region_field(name, fields, value),
            Path::Level(fields) => self.with_polygon(fields, value),
            _ => Err(Error::new(ELSEWHERE)),
        }?;
        level.check_kinds(kinds).map(|()| level)
    }

    fn with_region_field(
        &self,
        name: &str,
        fields: &[String],
        value: Value,
    ) -> Result<Self, Error> {
        let json = match fields {
            [] if value.is_null() => self.find_region(name).map(|_| value)?,
            [] => value,
            _ => {
                let mut json = edit::to_json(self.find_region(name)?);
                match fields {
                    [costs, kind] if costs == "costs" => json[costs][kind] = value,
                    _ => edit::patch(&mut json, fields, &value)?,
                }
                json["costs"].as_object_mut().into_iter().for_each(|costs| {
                    costs.retain(|_, cost| !cost.is_null());
                });
                json
            }
        };
        self.forget_tables();
        self.with_regions([(name, edit::read(&json)?)])
    }

    fn with_polygon(&self, fields: &[String], value: Value) -> Result<Self, Error> {
        let mut json = self.polygons_as_json()?;
        edit::patch(&mut json, fields, &value)?;
        let list = |name| edit::read::<Vec<Vec<Vec2>>>(&json[name]).map_err(|it| it.within(name));
        self.with_terrain(Terrain::Polygons(Polygons::new(list("floors")?, list("walls")?)?))
    }

    /// The same with another grid. Unlike painting, it leaves this level's tables alone.
    #[doc(hidden)]
    pub fn with_grid(&self, grid: Grid) -> Result<Self, Error> {
        self.on_ground(Terrain::Grid(grid))
    }

    fn with_terrain(&self, terrain: Terrain) -> Result<Self, Error> {
        self.forget_tables();
        self.ground.cache.clear();
        self.on_ground(terrain)
    }

    fn on_ground(&self, terrain: Terrain) -> Result<Self, Error> {
        let ground = Ground { latest: self.ground.latest.clone(), ..Ground::new(terrain)? };
        Self::assemble(ground.into(), self.overlays.all.clone())
    }

    /// History keeps an old level alive, and should not keep its tables too.
    fn forget_tables(&self) {
        self.cache.clear();
        self.views.iter().for_each(|(_, view)| view.cache.clear());
    }

    fn find_region(&self, name: &str) -> Result<&Region, Error> {
        let names = || self.regions().map(|(name, _)| name);
        self.region(name).ok_or_else(|| unknown_name("region", name, names()))
    }

    fn polygons_as_json(&self) -> Result<Value, Error> {
        let refusal = || Error::new("only a level of polygons has `floors` and `walls` to set");
        let polygons = self.polygons().ok_or_else(refusal)?;
        let [floors, walls] = [polygons.floors(), polygons.walls()].map(|it| edit::to_json(&it));
        Ok(json!({"floors": floors, "walls": walls}))
    }
}
