//! The pitch, and the team-relative coordinates that let both sides run the same code.

use tickscope_core::prelude::*;

/// The walled level that is played on, with a goal in the middle of each end.
///
/// A team reasons with the middle of its own goal at the origin, +x towards the other goal and +y
/// to its left. [`Side`] converts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pitch {
    /// Its south-west corner.
    pub origin: Vec2,
    pub length: f32,
    pub width: f32,
    pub goal_width: f32,
}

/// The end that a team defends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) enum End {
    /// At the lower x.
    West,
    /// Opposite.
    East,
}

/// Converts between the world's coordinates and one team's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Side {
    own_goal: Vec2,
    sign: f32,
}

impl Pitch {
    /// `None` unless the level has walls round it.
    pub(crate) fn of(level: &Level, goal_width: f32) -> Option<Self> {
        let bounds = level.bounds().filter(|_| level.has_walls())?;
        let (origin, size) = (bounds.min, bounds.max - bounds.min);
        Some(Self { origin, length: size.x, width: size.y, goal_width: goal_width.min(size.y) })
    }

    pub(crate) fn side(&self, end: End) -> Side {
        let (x, sign) = if end == End::West { (0.0, 1.0) } else { (self.length, -1.0) };
        Side { own_goal: self.origin + Vec2::new(x, self.width / 2.0), sign }
    }

    /// The middle of the goal that a team attacks.
    pub(crate) fn far_goal(&self) -> Vec2 {
        Vec2::new(self.length, 0.0)
    }

    /// From the middle of a goal to its left post.
    pub(crate) fn post(&self) -> Vec2 {
        Vec2::new(0.0, self.goal_width / 2.0)
    }

    pub(crate) fn is_in_own_half(&self, point: Vec2) -> bool {
        point.x < self.length / 2.0
    }

    /// The nearest point that is `margin` clear of the walls.
    pub(crate) fn inside(&self, point: Vec2, margin: f32) -> Vec2 {
        let half = Vec2::new(self.length, self.width) / 2.0;
        let (middle, room) = (half.with_y(0.0), (half - margin).max(Vec2::ZERO));
        point.max(middle - room).min(middle + room)
    }
}

impl End {
    pub(crate) const BOTH: [Self; 2] = [Self::West, Self::East];

    pub(crate) fn other(self) -> Self {
        if self == Self::West { Self::East } else { Self::West }
    }
}

impl Side {
    /// A point of the world, as the team sees it.
    pub(crate) fn local(&self, world: Vec2) -> Vec2 {
        self.turn(world - self.own_goal)
    }

    /// A point of the team's, in the world.
    pub(crate) fn world(&self, local: Vec2) -> Vec2 {
        self.own_goal + self.turn(local)
    }

    /// Converts a velocity or a direction, either way.
    pub(crate) fn turn(&self, vector: Vec2) -> Vec2 {
        vector * self.sign
    }
}
