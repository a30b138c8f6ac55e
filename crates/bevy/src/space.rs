//! Between Bevy's axes and Tickscope's.

use bevy_math::{Quat, Vec3};
use std::f32::consts::FRAC_PI_2;
use tickscope::{Vec2, math};

/// How a game's world lies over Tickscope's plane, which is in metres with x east and y north.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Space {
    /// In metres, with y up and north along −z. An entity faces along its −z.
    YUp,
    /// North is along y, and so many units make a metre. An entity faces along its x.
    Flat(f32),
}

impl Space {
    /// A place or a velocity of the game, on the plane.
    pub fn to_plane(self, vector: Vec3) -> Vec2 {
        match self {
            Self::YUp => Vec2::new(vector.x, -vector.z),
            Self::Flat(scale) => Vec2::new(vector.x, vector.y) / scale,
        }
    }

    /// The other way, at a height or a depth of 0.
    pub fn to_world(self, vector: Vec2) -> Vec3 {
        match self {
            Self::YUp => Vec3::new(vector.x, 0.0, -vector.y),
            Self::Flat(scale) => Vec3::new(vector.x, vector.y, 0.0) * scale,
        }
    }

    /// In 2D, z is the order of drawing and no height.
    pub(crate) fn height(self, place: Vec3) -> f32 {
        if self == Self::YUp { place.y } else { 0.0 }
    }

    pub(crate) fn heading(self, rotation: Quat) -> f32 {
        let forward = if self == Self::YUp { Vec3::NEG_Z } else { Vec3::X };
        math::angle_of(self.to_plane(rotation * forward))
    }

    pub(crate) fn rotation(self, heading: f32) -> Quat {
        match self {
            Self::YUp => Quat::from_rotation_y(heading - FRAC_PI_2),
            Self::Flat(_) => Quat::from_rotation_z(heading),
        }
    }
}
