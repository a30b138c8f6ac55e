//! The points of the selection's places: which is under the pointer, and what a gesture makes of them.

use super::Edit;
use crate::engine::Places;
use tickscope_core::Vec2;
use tickscope_scene::Camera;

/// A handle is taken from so many pixels away.
const REACH: f32 = 8.0;

/// One point of one of the places.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Handle {
    pub(super) places: usize,
    pub(super) point: usize,
}

impl Handle {
    /// Every handle, with its point.
    pub(super) fn all(places: &[Places]) -> impl Iterator<Item = (Self, Vec2)> {
        let of = |(places, it): (usize, &Places)| {
            Vec::from_iter(
                it.points.iter().enumerate().map(|(point, at)| (Self { places, point }, *at)),
            )
        };
        places.iter().enumerate().flat_map(of)
    }

    pub(super) fn under(pixel: Vec2, places: &[Places], camera: &Camera) -> Option<Self> {
        let gaps = Self::all(places).filter_map(|(handle, at)| {
            Some((handle, camera.to_screen(at.extend(0.0))?.distance(pixel)))
        });
        gaps.filter(|(_, gap)| *gap <= REACH)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(handle, _)| handle)
    }

    /// The edit that moves its point, or with nowhere to go takes it out.
    pub(super) fn moved(self, places: &[Places], to: Option<Vec2>) -> Option<Edit> {
        let places = places.get(self.places).filter(|it| self.point < it.points.len())?;
        let mut points = places.points.clone();
        points.splice(self.point..=self.point, to);
        Some(Edit::Set(places.set(&points)))
    }
}

/// The edit that adds a point to a list, or else moves the one place there.
pub(super) fn with_point(places: &Places, at: Vec2) -> Edit {
    let kept = places.points.iter().filter(|_| places.is_list);
    Edit::Set(places.set(&Vec::from_iter(kept.copied().chain([at]))))
}
