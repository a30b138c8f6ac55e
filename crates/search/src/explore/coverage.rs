//! The places that agents have been to, and the modes and options that have run.

use crate::fault::width;
use crate::layers::{kinds_in_use, outline};
use crate::places::area;
use crate::reasons::{Reason, Reasons};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use tickscope_core::edit::Schema;
use tickscope_core::{Label, Owner, Rect, Registry, Tick, Vec2, World};

/// The area's longer side has at most so many cells.
const MOST_CELLS: f32 = 64.0;

type Cell = (i32, i32);

/// A mode, option, state or step that no agent of a kind ever had.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unused {
    /// The kind.
    pub kind: Label,
    /// The layer that has it.
    pub layer: Label,
    /// Its name.
    pub name: String,
}

#[derive(Clone, Copy)]
struct Cells {
    area: Rect,
    side: f32,
}

/// What all the runs so far have seen.
pub(super) struct Coverage {
    cells: Cells,
    /// How many runs took an agent of a kind to a cell.
    visits: BTreeMap<(Label, Cell), u32>,
    reasons: BTreeSet<Reason>,
}

/// What one run saw.
pub(super) struct Visit {
    cells: Cells,
    visited: BTreeSet<(Label, Cell)>,
    /// Each agent's cell on the tick before.
    last: Vec<Option<Cell>>,
    reasons: Reasons,
}

impl Cells {
    fn of(self, at: Vec2) -> Option<Cell> {
        self.area.contains(at).then(|| ((at - self.area.min) / self.side).as_ivec2().into())
    }
}

impl Visit {
    pub(super) fn push(&mut self, tick: &Tick) {
        self.reasons.push(tick);
        self.last.resize(tick.frame.agents.len(), None);
        for (agent, last) in tick.frame.agents.iter().zip(&mut self.last) {
            let cell = self.cells.of(agent.at());
            if std::mem::replace(last, cell) != cell {
                self.visited.extend(cell.map(|cell| (agent.kind, cell)));
            }
        }
    }
}

impl Coverage {
    pub(super) fn new(world: &World) -> Self {
        let (area, level) = (area(world), &world.frame().level);
        let slimmest = world.frame().agents.iter().map(width).reduce(f32::min).unwrap_or(1.0);
        let side = ((area.max - area.min).max_element() / MOST_CELLS).max(slimmest);
        // Cells that line up with the tiles are never drawn half in a wall.
        let side =
            level.grid().map_or(side, |grid| grid.cell() * (side / grid.cell()).floor().max(1.0));
        Self { cells: Cells { area, side }, visits: BTreeMap::new(), reasons: BTreeSet::new() }
    }

    pub(super) fn new_visit(&self) -> Visit {
        Visit {
            cells: self.cells,
            visited: BTreeSet::new(),
            last: Vec::new(),
            reasons: Reasons::default(),
        }
    }

    /// Says whether it saw anything new.
    pub(super) fn add(&mut self, visit: Visit) -> bool {
        let known = self.visits.len() + self.reasons.len();
        visit.visited.into_iter().for_each(|cell| *self.visits.entry(cell).or_default() += 1);
        self.reasons.extend(visit.reasons.seen);
        self.visits.len() + self.reasons.len() > known
    }

    pub(super) fn visits(&self, kind: Label, at: Vec2) -> u32 {
        self.cells.of(at).and_then(|cell| self.visits.get(&(kind, cell)).copied()).unwrap_or(0)
    }

    /// The side of a cell, and the centres of those that anyone has been to.
    pub(super) fn visited(&self) -> (f32, Vec<Vec2>) {
        let Cells { area, side } = self.cells;
        let cells = BTreeSet::from_iter(self.visits.keys().map(|it| it.1));
        (
            side,
            cells
                .into_iter()
                .map(|(x, y)| area.min + side * Vec2::new(x as f32 + 0.5, y as f32 + 0.5))
                .collect(),
        )
    }

    /// What lies within an option that never ran is left out.
    pub(super) fn unused(&self, world: &World, registry: &Registry) -> Vec<Unused> {
        let mut unused = Vec::new();
        for kind in kinds_in_use(world.setup()) {
            let of =
                |layer: Label| self.reasons.iter().filter(move |it| (it.0, it.1) == (kind, layer));
            let outline = outline(world, registry, kind);
            for (layer, (_, definition)) in
                outline.layers.iter().zip(world.brain().layers(Owner::Kind(kind)))
            {
                let options = outline.stacks[layer.stacks.clone()]
                    .iter()
                    .filter(|it| of(it.name).next().is_none());
                let state = Schema::new(&definition.state_schema);
                let modes =
                    state.field("mode").unwrap_or(state).variants().into_iter().map(|it| it.name);
                let modes = modes
                    .filter(|&mode| of(layer.name).all(|it| it.3.is_none_or(|seen| seen != mode)));
                let names = options.filter_map(|it| Some(it.mode?.as_str())).chain(modes);
                let has_run = of(layer.name).next().is_some();
                unused.extend(names.filter(|_| has_run).map(|name| Unused {
                    kind,
                    layer: layer.name,
                    name: name.into(),
                }));
            }
        }
        unused
    }
}

impl fmt::Display for Unused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}: {}", self.kind, self.layer, self.name)
    }
}
