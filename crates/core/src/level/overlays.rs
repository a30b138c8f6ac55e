//! The regions of a level, and the level as each kind finds it.

use super::region::{NamedRegion, Overlay};
use super::{Ground, Level, Region, cache::Cache};
use crate::digest::Digest;
use crate::{Error, KindName, Label, Name, limits, unknown_name};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Regions, sorted by what they do to one kind, or to a kind that none of them names.
#[doc(hidden)]
#[derive(Clone, Debug, Default)]
pub struct Overlays {
    /// By name.
    pub all: Arc<[Arc<NamedRegion>]>,
    pub solid: Vec<Overlay>,
    pub opaque: Vec<Overlay>,
    pub costly: Vec<Overlay>,
    /// Whether any is or can become a wall.
    pub(super) has_walls: bool,
    /// Equal if `solid` and `costly` are. It is 0 if both are empty.
    pub routing: u64,
}

impl Overlays {
    fn new(all: Arc<[Arc<NamedRegion>]>, kind: Option<Label>) -> Self {
        let (mut sorted, mut digest) = (Self::default(), Digest::default());
        for named in all.iter() {
            let region = &named.region;
            let cost = *kind.and_then(|kind| region.costs.get(&kind)).unwrap_or(&region.cost);
            let overlay = || Overlay { bounds: named.area.bounds(), cost, of: named.clone() };
            let is_barred = kind.is_some_and(|kind| region.barred.contains(&KindName(kind)));
            if is_barred || region.stops_walking() {
                sorted.solid.push(overlay());
                digest.data(&(named.shape, 0_u8));
            } else if cost > 1 {
                sorted.costly.push(overlay());
                digest.data(&(named.shape, cost));
            }
            sorted.opaque.extend(region.stops_sight().then(overlay));
            sorted.has_walls |= region.is == super::RegionKind::Door;
        }
        let is_plain = sorted.solid.is_empty() && sorted.costly.is_empty();
        let has_walls = sorted.has_walls || !sorted.solid.is_empty();
        Self { all, has_walls, routing: if is_plain { 0 } else { digest.finish() }, ..sorted }
    }
}

impl Level {
    /// Its regions, in order of name.
    pub fn regions(&self) -> impl ExactSizeIterator<Item = (&str, &Region)> {
        self.overlays.all.iter().map(|named| (&*named.name, &named.region))
    }

    /// The region of this name.
    pub fn region(&self, name: &str) -> Option<&Region> {
        self.named_region(name).map(|named| &named.region)
    }

    /// Whether there is a region of this name, with this point in it.
    pub fn is_in_region(&self, name: &str, point: glam::Vec2) -> bool {
        self.named_region(name).is_some_and(|named| named.area.contains(point))
    }

    /// The same level with each of these regions added or replaced, or with `None` removed. The
    /// two share their terrain and its tables. An error's place is the region's name.
    pub fn with_regions(
        &self,
        changes: impl IntoIterator<Item = (impl Into<Name>, Option<Region>)>,
    ) -> Result<Self, Error> {
        let named = |it: &Arc<NamedRegion>| (it.name.clone(), it.clone());
        let mut all: BTreeMap<_, _> = self.overlays.all.iter().map(named).collect();
        let (mut added, mut corners) = (Vec::new(), 0);
        // Removals come first, so that they make room.
        for (name, region) in changes {
            let name: Name = name.into();
            let old = all.remove(&name);
            added.extend(region.map(|region| (name, region, old)));
        }
        all.values().for_each(|kept| corners += kept.region.polygon.len());
        for (name, region, old) in added {
            corners += region.polygon.len();
            let new = match old {
                _ if all.len() >= limits::REGIONS || corners > limits::CORNERS => {
                    Err(Error::new(format!(
                        "that is past the limit of {} regions, or of {} corners in all of them",
                        limits::REGIONS,
                        limits::CORNERS
                    )))
                }
                _ if self.wrap_size().is_some() && region.bears_on_routes() => Err(Error::new(
                    "where the edges wrap, a region cannot stop anyone or cost more",
                )),
                Some(old) if old.region == region => Ok(old),
                old => NamedRegion::new(name.clone(), region, old.as_deref()).map(Arc::new),
            };
            all.insert(name.clone(), new.map_err(|error| error.within(&name))?);
        }
        Self::assemble(self.ground.clone(), all.into_values().collect())
    }

    /// The level as agents of this kind find it: regions that bar them are walls, and the rest cost
    /// what they cost to them. A behaviour's [`crate::Senses::level`] is this already.
    #[inline]
    pub fn for_kind(&self, kind: Label) -> &Self {
        self.views.iter().find(|view| view.0 == kind).map_or(self, |view| &view.1)
    }

    #[doc(hidden)]
    #[inline]
    pub fn overlays(&self) -> &Overlays {
        &self.overlays
    }

    /// A copy with no views and an empty cache, for a table in this one's cache to hold.
    #[doc(hidden)]
    #[must_use]
    pub fn without_tables(&self) -> Self {
        let (ground, overlays) = (self.ground.clone(), self.overlays.clone());
        Self { ground, overlays, fingerprint: self.fingerprint, ..Self::default() }
    }

    /// Refuses a region that names a kind which is not one of these.
    pub(crate) fn check_kinds(&self, kinds: &[Label]) -> Result<(), Error> {
        for (name, region) in self.regions() {
            if let Some(kind) = region.kinds().find(|kind| !kinds.contains(kind)) {
                let field = if region.costs.contains_key(&kind) { "costs" } else { "barred" };
                let error = unknown_name("kind", &kind, kinds.iter().map(|it| it.as_str()));
                return Err(error.within(field).within(name).within("regions"));
            }
        }
        Ok(())
    }

    /// Whether some kind finds a wall where others do not.
    pub(crate) fn bars_any(&self) -> bool {
        self.views.iter().any(|(_, view)| view.overlays.solid.len() > self.overlays.solid.len())
    }

    fn named_region(&self, name: &str) -> Option<&NamedRegion> {
        let all = &self.overlays.all;
        all.binary_search_by(|named| (*named.name).cmp(name)).ok().map(|index| &*all[index])
    }

    pub(super) fn assemble(
        ground: Arc<Ground>,
        all: Arc<[Arc<NamedRegion>]>,
    ) -> Result<Self, Error> {
        let kinds: BTreeSet<Label> = all.iter().flat_map(|named| named.region.kinds()).collect();
        if kinds.len() > limits::REGION_KINDS {
            let most = limits::REGION_KINDS;
            return Err(Error::new(format!("regions may name at most {most} kinds in all")));
        }
        let view = |kind: Option<Label>| {
            let mut digest = Digest::default();
            digest.data(&(ground.fingerprint, kind));
            all.iter().for_each(|named| digest.word(named.fingerprint));
            Self {
                ground: ground.clone(),
                overlays: Overlays::new(all.clone(), kind),
                views: Vec::new(),
                kind,
                fingerprint: if all.is_empty() { ground.fingerprint } else { digest.finish() },
                cache: Cache::default(),
            }
        };
        let views = kinds.into_iter().map(|kind| (kind, view(Some(kind)))).collect();
        Ok(Self { views, ..view(None) })
    }
}
