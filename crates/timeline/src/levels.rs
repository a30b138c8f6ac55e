//! The versions of a level that a run went through. Most are kept only as their change from the last,
//! since each painted tile would otherwise cost a whole map.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};
use tickscope_core::{Error, Level, Name, Region};

/// After so many changes in a row a level is kept whole, which bounds the work of making one again.
const MOST_CHANGES: usize = 1024;
/// A change to more than one tile in so many is not worth keeping as a change.
const MOST_PAINTED: usize = 16;

#[derive(Debug)]
pub(crate) enum StoredLevel {
    Whole(Arc<Level>),
    Changed {
        of: Arc<Self>,
        change: Change,
        /// How many changes lead to it from a whole one.
        depth: usize,
        /// The level itself, for as long as some tick holds it.
        made: Mutex<Weak<Level>>,
    },
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Change {
    /// A place in the grid's costs, and the new cost there.
    pub(crate) tiles: Vec<(u32, u8)>,
    /// Those added, replaced or removed.
    pub(crate) regions: BTreeMap<Name, Option<Region>>,
}

impl Change {
    /// There is none if the terrains differ in more than some tiles.
    pub(crate) fn between(old: &Level, new: &Level) -> Option<Self> {
        let mut change = Self { regions: regions_changed(Some(old), new), ..Self::default() };
        if old.terrain_fingerprint() != new.terrain_fingerprint() {
            const AT_ONCE: usize = 256;
            let (old, new) = old.grid().zip(new.grid())?;
            let rows = old
                .costs()
                .chunks(AT_ONCE)
                .zip(new.costs().chunks(AT_ONCE))
                .zip((0..).step_by(AT_ONCE));
            let tiles =
                rows.filter(|((old, new), _)| old != new).flat_map(|((old, new), first)| {
                    (first..)
                        .zip(old.iter().zip(new))
                        .filter(|(_, (old, new))| old != new)
                        .map(|(index, (_, &new))| (index, new))
                });
            let most = new.costs().len() / MOST_PAINTED;
            change.tiles = tiles.take(most + 1).collect();
            if (old.size(), old.cell(), old.origin()) != (new.size(), new.cell(), new.origin())
                || change.tiles.len() > most
            {
                return None;
            }
        }
        Some(change)
    }
}

pub(crate) fn regions_changed(old: Option<&Level>, new: &Level) -> BTreeMap<Name, Option<Region>> {
    let names = new.regions().chain(old.into_iter().flat_map(Level::regions)).map(|(name, _)| name);
    let changed = names.filter(|name| new.region(name) != old.and_then(|old| old.region(name)));
    changed.map(|name| (name.into(), new.region(name).cloned())).collect()
}

impl StoredLevel {
    /// As a change to the `last` one, if it is that.
    pub(crate) fn new(level: &Arc<Level>, last: Option<&Arc<Self>>) -> Arc<Self> {
        let whole = || Arc::new(Self::Whole(level.clone()));
        let Some((of, Ok(old))) = last.map(|last| (last, last.get())) else { return whole() };
        if old == *level {
            return of.clone();
        }
        let change = (of.depth() < MOST_CHANGES).then(|| Change::between(&old, level)).flatten();
        change.map_or_else(whole, |change| Self::link(of, change, Arc::downgrade(level)))
    }

    /// A change that a file gives. Whether it fits shows only when the level is made.
    pub(crate) fn changed(of: &Arc<Self>, change: Change) -> Result<Arc<Self>, Error> {
        let linked = Self::link(of, change, Weak::new());
        Ok(if of.depth() < MOST_CHANGES { linked } else { Arc::new(Self::Whole(linked.get()?)) })
    }

    fn link(of: &Arc<Self>, change: Change, made: Weak<Level>) -> Arc<Self> {
        Arc::new(Self::Changed { of: of.clone(), change, depth: of.depth() + 1, made: made.into() })
    }

    pub(crate) fn get(&self) -> Result<Arc<Level>, Error> {
        let (mut changes, mut earlier) = (Vec::new(), self);
        let mut level = loop {
            match earlier {
                Self::Whole(level) => break level.clone(),
                Self::Changed { of, change, made, .. } => {
                    if let Some(level) =
                        made.lock().unwrap_or_else(PoisonError::into_inner).upgrade()
                    {
                        break level;
                    }
                    changes.push(change);
                    earlier = of;
                }
            }
        };
        let tiles = || changes.iter().rev().flat_map(|change| &change.tiles);
        if let Some(last) = tiles().map(|&(index, _)| index as usize).max() {
            let grid = level.grid().filter(|grid| last < grid.costs().len());
            let grid = grid.ok_or(Error::new("a painted tile is off the level"))?.clone();
            level = level
                .with_grid(grid.with_costs(|costs| {
                    tiles().for_each(|&(index, cost)| costs[index as usize] = cost)
                }))?
                .into();
        }
        let regions = BTreeMap::from_iter(changes.iter().rev().flat_map(|change| &change.regions));
        if !regions.is_empty() {
            level = level
                .with_regions(regions.into_iter().map(|(name, it)| (name.clone(), it.clone())))?
                .into();
        }
        if let Self::Changed { made, .. } = self {
            *made.lock().unwrap_or_else(PoisonError::into_inner) = Arc::downgrade(&level);
        }
        Ok(level)
    }

    /// Roughly the memory that it takes of its own.
    pub(crate) fn bytes(&self) -> usize {
        match self {
            Self::Whole(level) => level.grid().map_or(0, |grid| grid.costs().len()),
            Self::Changed { change, .. } => {
                size_of::<Self>() + size_of_val(&*change.tiles) + 256 * change.regions.len()
            }
        }
    }

    fn depth(&self) -> usize {
        match self {
            Self::Whole(_) => 0,
            Self::Changed { depth, .. } => *depth,
        }
    }
}
