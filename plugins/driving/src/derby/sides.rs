//! The sides of a car, and how much a hit on each one hurts.

use crate::footprint::Footprint;
use tickscope_core::prelude::*;

/// The nose and the tail are each this share of the way from the centre to the end, and beyond.
const END: f32 = 0.75;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Nose,
    Flank,
    Tail,
}

/// How much a hit hurts, by where it lands.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Harm {
    /// The weight of a hit on the nose.
    #[schemars(range(min = 0.0, max = 10.0))]
    nose: f32,
    /// The weight of a hit on a flank.
    #[schemars(range(min = 0.0, max = 10.0))]
    flank: f32,
    /// The weight of a hit on the tail.
    #[schemars(range(min = 0.0, max = 10.0))]
    tail: f32,
    /// A jolt of up to this many m/s does no harm.
    #[schemars(range(min = 0.0, max = 100.0))]
    harmless: f32,
}

impl Default for Harm {
    fn default() -> Self {
        Self { nose: 0.25, flank: 1.0, tail: 0.6, harmless: 1.0 }
    }
}

impl Side {
    /// The side of `body` on which `point` lies.
    pub(super) fn of(body: &Footprint, point: Vec2) -> Self {
        match body.own(point - body.at).x / body.half.x {
            along if along > END => Self::Nose,
            along if along < -END => Self::Tail,
            _ => Self::Flank,
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Nose => "nose",
            Self::Flank => "flank",
            Self::Tail => "tail",
        }
    }
}

impl Harm {
    /// The harm of a hit that changes a car's velocity by `jolt` m/s.
    pub(super) fn of(&self, side: Side, jolt: f32) -> f32 {
        let weight = match side {
            Side::Nose => self.nose,
            Side::Flank => self.flank,
            Side::Tail => self.tail,
        };
        weight * (jolt - self.harmless).max(0.0)
    }
}
