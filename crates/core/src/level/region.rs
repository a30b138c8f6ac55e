//! Named parts of a level: doors, windows, smoke, obstacles and zones.

use super::{Contours, Rect, polygons};
use crate::digest::Digest;
use crate::{Error, KindName, Label, Name, limits};
use glam::Vec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A part of a level that can be named, changed, added and removed while it is played on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Region {
    /// What it stops.
    pub is: RegionKind,
    /// Its corners. Two make a thin line, as for a door.
    #[schemars(with = "Vec<[f32; 2]>")]
    pub polygon: Vec<Vec2>,
    /// Whether a door is shut.
    pub shut: bool,
    /// Kinds for which it is a wall, even while it is open. They can still see through it.
    pub barred: Vec<KindName>,
    /// How many times more it costs to cross than plain floor.
    #[schemars(range(min = 1, max = 100))]
    pub cost: u8,
    /// The same for certain kinds.
    pub costs: BTreeMap<Label, u8>,
}

/// What a region stops.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub enum RegionKind {
    /// Nothing.
    #[default]
    Zone,
    /// Walking and sight, while it is shut.
    Door,
    /// Walking, but not sight.
    Window,
    /// Sight, but not walking.
    Smoke,
    /// Walking and sight.
    Obstacle,
}

impl Default for Region {
    fn default() -> Self {
        Self::new(RegionKind::Zone, [Vec2::ZERO; 0])
    }
}

impl Region {
    /// The most that a region can cost.
    const DEAREST: u8 = 100;

    /// With these corners. A door begins open.
    pub fn new(is: RegionKind, polygon: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        let polygon = polygon.into_iter().map(Into::into).collect();
        Self { is, polygon, shut: false, barred: Vec::new(), cost: 1, costs: BTreeMap::new() }
    }

    /// Whether it is a wall to every kind, as it is now.
    pub fn stops_walking(&self) -> bool {
        self.shut || matches!(self.is, RegionKind::Window | RegionKind::Obstacle)
    }

    /// Whether it hides what is behind it, as it is now.
    pub fn stops_sight(&self) -> bool {
        self.shut || matches!(self.is, RegionKind::Smoke | RegionKind::Obstacle)
    }

    /// Whether it can be a wall to anyone, or cost anyone more.
    pub(super) fn bears_on_routes(&self) -> bool {
        let is_plain = self.cost == 1 && self.kinds().next().is_none();
        !(is_plain && matches!(self.is, RegionKind::Zone | RegionKind::Smoke))
    }

    /// The kinds that it treats differently.
    pub(super) fn kinds(&self) -> impl Iterator<Item = Label> {
        self.barred.iter().map(|kind| kind.0).chain(self.costs.keys().copied())
    }

    fn check(&self) -> Result<(), Error> {
        polygons::check(&self.polygon, 2, self.polygon.len())
            .and_then(|()| polygons::check_crossings([&self.polygon].into_iter()))
            .map_err(|error| error.within("polygon"))?;
        if self.shut && self.is != RegionKind::Door {
            return Err(Error::new("only a door can be shut; add `is: Door`").within("shut"));
        }
        let is_wrong = |cost: &u8| !(1..=Self::DEAREST).contains(cost);
        let wrong = Error::new(format!("a cost is a whole number from 1 to {}", Self::DEAREST));
        match self.costs.iter().find(|(_, cost)| is_wrong(cost)) {
            _ if is_wrong(&self.cost) => Err(wrong.within("cost")),
            Some((kind, _)) => Err(wrong.within(kind).within("costs")),
            None => Ok(()),
        }
    }
}

/// A region with what is worked out from it.
#[doc(hidden)]
#[derive(Debug)]
pub struct NamedRegion {
    pub name: Name,
    pub region: Region,
    pub area: Arc<Contours>,
    /// Equal for equal polygons.
    pub shape: u64,
    pub(super) fingerprint: u64,
}

impl NamedRegion {
    /// It shares the area of `old` if that is the same.
    pub(super) fn new(name: Name, region: Region, old: Option<&Self>) -> Result<Self, Error> {
        let is_usable = (1..=limits::KEY_BYTES).contains(&name.len()) && name.trim() == &*name;
        if !is_usable || name.contains(['/', '=']) {
            return Err(Error::new(format!(
                "a region's name has 1 to {} bytes, no `/` or `=`, and no space at an end",
                limits::KEY_BYTES
            )));
        }
        region.check()?;
        let same = old.filter(|old| old.region.polygon == region.polygon).map(|it| it.area.clone());
        let area = same.unwrap_or_else(|| Arc::new(Contours::solid(&region.polygon)));
        if area.edges().is_empty() {
            return Err(Error::new("its corners are all at one place").within("polygon"));
        }
        let mut digest = Digest::default();
        digest.data(&region.polygon);
        let shape = digest.finish();
        digest.data(&(&name, &region));
        Ok(Self { name, region, area, shape, fingerprint: digest.finish() })
    }
}

/// A region with its bounds at hand, for a quick look through many.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Overlay {
    pub bounds: Rect,
    /// How many times more it costs than plain floor, to the kind whose level this is.
    pub cost: u8,
    pub of: Arc<NamedRegion>,
}
