//! One walker sent to one goal, and what its positions show.

use crate::registry;
use std::sync::Arc;
use tickscope_core::{
    AgentSpec, Body, Disc, Grid, IVec2, Kind, LayerSpec, Level, PhysicsKind, Rng, Setup, Terrain,
    Vec2, Watch, World,
};

/// A body that touches a wall can seem to be this far into it, in metres.
pub(crate) const ROUNDING: f32 = 1e-5;

/// A scenario with one agent, `walker`, which follows a route from `at` to `goal`.
pub(crate) fn walker(level: &Arc<Level>, body: Disc, at: Vec2, goal: Vec2) -> Setup {
    let stack = vec![LayerSpec::new("pathing.follow")];
    Setup::default()
        .with_physics(PhysicsKind::Rapier2d)
        .with_level(level.clone())
        .with_kind("walker", Kind::new(Body::Disc(body), stack))
        .with_agent(AgentSpec::new("walker", at).named("walker").with_goal(goal))
}

pub(crate) fn body(radius: f32) -> Disc {
    Disc::new(radius, 3.0, Some(20.0))
}

pub(crate) fn rows(rows: &[&str], cell: f32) -> Arc<Level> {
    level(Terrain::Grid(Grid::from_rows(rows, cell).unwrap()))
}

pub(crate) fn level(terrain: Terrain) -> Arc<Level> {
    Arc::new(Level::new(terrain).unwrap())
}

/// A maze of `rooms` by `rooms` junctions, whose corridors and walls are `width` tiles across.
pub(crate) fn maze(rng: &mut Rng, rooms: i32, width: i32, cell: f32) -> Arc<Level> {
    let mut floor = vec![IVec2::ONE];
    let mut trail = floor.clone();
    while let Some(&here) = trail.last() {
        let is_new = |step: &IVec2| {
            let next = here + step * 2;
            next.min_element() > 0 && next.max_element() < 2 * rooms && !floor.contains(&next)
        };
        let sides = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
        let steps: Vec<_> = sides.into_iter().filter(is_new).collect();
        match steps.get(rng.below(steps.len())) {
            Some(step) => {
                floor.extend([here + step, here + step * 2]);
                trail.push(here + step * 2);
            }
            None => drop(trail.pop()),
        }
    }
    let cost = |tile: IVec2| u8::from(floor.contains(&(tile / width)));
    level(Terrain::Grid(Grid::from_fn(IVec2::splat((2 * rooms + 1) * width), cell, cost).unwrap()))
}

/// A random place at which a body of this radius touches no wall.
pub(crate) fn free_place(rng: &mut Rng, level: &Level, radius: f32) -> Vec2 {
    let size = level.bounds().unwrap().max;
    let mut places = std::iter::repeat_with(|| Vec2::new(rng.unit(), rng.unit()) * size);
    places.find(|&place| level.nearest_wall(place, radius).is_none()).unwrap()
}

/// The first agent's positions, until it has been still for a second and a half.
pub(crate) struct Walk {
    pub(crate) path: Vec<Vec2>,
    /// The least gap between its body and a wall.
    pub(crate) gap: f32,
    /// What it said last.
    pub(crate) reason: &'static str,
    ticks_a_second: usize,
}

impl Walk {
    pub(crate) fn of(setup: Setup) -> Self {
        const MOST_SECONDS: usize = 1000;
        let ticks_a_second = setup.tick_rate as usize;
        let last_command = setup.commands.iter().map(|due| due.tick).max().unwrap_or(0);
        let mut world = World::new(&registry(), setup).unwrap();
        let mut walk = Self { path: Vec::new(), gap: f32::MAX, reason: "", ticks_a_second };
        let mut still = 0;
        while still < ticks_a_second * 3 / 2 || world.frame().tick < last_command + 60 {
            let tick = world.step(&Watch::NONE);
            assert_eq!(tick.decisions.failures, []);
            let me = &tick.frame.agents[0];
            still = if walk.path.last() == Some(&me.at()) { still + 1 } else { 0 };
            if let Some(wall) = tick.frame.level.nearest_wall(me.at(), 2.0 * me.radius()) {
                walk.gap = walk.gap.min(wall.distance - me.radius());
            }
            walk.path.push(me.at());
            walk.reason = tick.decisions.notes(0)[0].why.as_str();
            assert!(walk.path.len() < MOST_SECONDS * ticks_a_second, "never rests: {}", me.at());
        }
        walk.path.truncate(walk.path.len() - still);
        walk
    }

    pub(crate) fn end(&self) -> Vec2 {
        self.path[self.path.len() - 1]
    }

    pub(crate) fn length(&self) -> f32 {
        self.path.windows(2).map(|step| step[0].distance(step[1])).sum()
    }

    pub(crate) fn seconds(&self) -> f32 {
        self.path.len() as f32 / self.ticks_a_second as f32
    }

    /// The least ground that it gained in any second of the walk, until it is within 20 cm of its end.
    pub(crate) fn slowest_second(&self) -> f32 {
        let near = self.path.iter().position(|at| at.distance(self.end()) < 0.2).unwrap();
        let seconds = self.path[..near].windows(self.ticks_a_second + 1);
        seconds.map(|path| path[0].distance(path[path.len() - 1])).fold(f32::MAX, f32::min)
    }

    #[track_caller]
    pub(crate) fn assert_ends_cleanly_at(&self, place: Vec2, within: f32) {
        assert!(
            self.end().distance(place) <= within,
            "{} at {}, not {place}",
            self.reason,
            self.end()
        );
        assert!(self.gap > -ROUNDING, "{} into a wall on the way from {}", -self.gap, self.path[0]);
    }
}
