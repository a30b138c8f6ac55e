//! A scene mirrored, turned, resized or under another physics.

use std::sync::Arc;
use tickscope::{AgentSpec, Body, Command, Grid, IVec2, Level, PhysicsKind, Setup, Terrain, Vec2};

#[derive(Clone, Copy, Debug)]
pub(super) struct Variation {
    pub(super) mirrored: bool,
    pub(super) quarter_turns: u8,
    /// Of every length and speed, so that times stay as they are.
    pub(super) scale: f32,
    pub(super) other_physics: bool,
}

impl Variation {
    pub(super) const NONE: Self =
        Self { mirrored: false, quarter_turns: 0, scale: 1.0, other_physics: false };

    /// Every way round under both physics, at three sizes in turn.
    pub(super) fn all() -> impl Iterator<Item = Self> {
        (0..24).map(|index: u8| Self {
            mirrored: index % 2 == 1,
            quarter_turns: index / 2 % 4,
            scale: if index < 16 { 1.0 } else { [0.5, 2.0][usize::from(index / 2 % 2)] },
            other_physics: if index < 16 { index >= 8 } else { index.is_multiple_of(3) },
        })
    }

    fn direction(self, mut direction: Vec2) -> Vec2 {
        direction.x *= if self.mirrored { -1.0 } else { 1.0 };
        (0..self.quarter_turns).fold(direction, |direction, _| direction.perp())
    }

    /// Where a place of a level of `size` goes, before scaling.
    fn turned(self, place: Vec2, size: Vec2) -> Vec2 {
        self.direction(place - size / 2.0) + self.direction(size).abs() / 2.0
    }

    /// Where a place of the varied scene is in the first one, whose level has this size.
    pub(super) fn undo(self, place: Vec2, size: Vec2) -> Vec2 {
        let centred = place / self.scale - self.direction(size).abs() / 2.0;
        Vec2::new(centred.dot(self.direction(Vec2::X)), centred.dot(self.direction(Vec2::Y)))
            + size / 2.0
    }

    pub(super) fn apply(self, mut setup: Setup) -> Setup {
        if !self.mirrored && self.quarter_turns == 0 && self.scale == 1.0 && !self.other_physics {
            return setup;
        }
        let size = size_of(&setup);
        let place = |place: Vec2| self.turned(place, size) * self.scale;
        if let Some(grid) = setup.level.grid() {
            let cost = |tile: IVec2| {
                grid.cost(grid.tile_at(self.undo((tile.as_vec2() + 0.5) * self.scale, size)))
            };
            let grid =
                Grid::from_fn(self.direction(size).abs().as_ivec2(), self.scale, cost).unwrap();
            setup.level = Arc::new(Level::new(Terrain::Grid(grid)).unwrap());
        }
        let vary = |agent: &mut AgentSpec| {
            (agent.at, agent.goal) = (place(agent.at), agent.goal.map(place));
            agent.velocity = self.direction(agent.velocity) * self.scale;
            agent.scatter *= self.scale;
            if agent.velocity == Vec2::ZERO {
                agent.heading_deg =
                    Some(tickscope::math::angle_of(self.direction(Vec2::X)).to_degrees());
            }
        };
        setup.agents.iter_mut().for_each(vary);
        for scheduled in &mut setup.commands {
            match &mut scheduled.command {
                Command::Spawn(agent) => vary(agent),
                Command::Paint { tiles, .. } => {
                    tiles
                        .iter_mut()
                        .for_each(|it| *it = self.turned(it.as_vec2() + 0.5, size).as_ivec2());
                }
                _ => {}
            }
        }
        for kind in setup.kinds.values_mut() {
            if let Body::Disc(disc) = &mut kind.body {
                (disc.radius, disc.max_speed) =
                    (disc.radius * self.scale, disc.max_speed * self.scale);
                disc.max_accel = disc.max_accel.map(|accel| accel * self.scale);
            }
            for layer in &mut kind.stack {
                self.vary_layer(&layer.name, &mut layer.params, place);
            }
        }
        if self.other_physics {
            let is_kinematic = setup.physics == PhysicsKind::Kinematic;
            setup.physics =
                if is_kinematic { PhysicsKind::Rapier2d } else { PhysicsKind::Kinematic };
        }
        setup
    }

    /// Parameters that are lengths are scaled from their defaults too.
    fn vary_layer(self, name: &str, params: &mut serde_json::Value, place: impl Fn(Vec2) -> Vec2) {
        let lengths: &[(&str, Option<f32>)] = match name {
            "monster.hunter" => &[
                ("radius", Some(8.0)),
                ("hearing", Some(0.5)),
                ("attack_range", Some(0.5)),
                ("wander", Some(3.0)),
            ],
            "steering.formation" => &[("spacing", Some(2.0))],
            "steering.keep_away" => &[("distance", Some(5.0))],
            "steering.flee" | "steering.evade" => &[("radius", Some(10.0))],
            "script.waypoints" => &[("speed", None)],
            _ => &[],
        };
        if !params.is_object() {
            *params = serde_json::json!({});
        }
        for &(key, default) in lengths {
            if let Some(length) =
                params.get(key).and_then(|it| it.as_f64()).map(|it| it as f32).or(default)
            {
                params[key] = (length * self.scale).into();
            }
        }
        let read = |pair: &serde_json::Value| serde_json::from_value::<Vec2>(pair.clone()).unwrap();
        for point in params.get_mut("points").and_then(|it| it.as_array_mut()).into_iter().flatten()
        {
            *point = serde_json::json!(place(read(point)));
        }
        if let Some(velocity) = params.get_mut("velocity") {
            *velocity = serde_json::json!(self.direction(read(velocity)) * self.scale);
        }
    }
}

/// Of a level of one-metre tiles; zero for open ground.
pub(super) fn size_of(setup: &Setup) -> Vec2 {
    setup.level.grid().map_or(Vec2::ZERO, |grid| grid.size().as_vec2())
}
