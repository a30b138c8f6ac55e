//! Race tracks as rows of x, y and the widths to the right and left.

use crate::ScenarioError;
use crate::text::Text;
use tickscope_core::{Track, TrackPoint, Vec2};

pub(crate) fn track_point([x, y, right, left]: [f32; 4]) -> TrackPoint {
    TrackPoint { centre: Vec2::new(x, y), right, left }
}

pub(super) fn read(text: &Text) -> Result<Track, ScenarioError> {
    let mut points = Vec::new();
    for line in text.lines().filter(|line| !line.starts_with('#')) {
        let numbers: Option<Vec<f32>> = line.split(',').map(|it| it.trim().parse().ok()).collect();
        let numbers = numbers.and_then(|numbers| numbers.try_into().ok());
        points.push(track_point(
            numbers.ok_or_else(|| text.error_in(line, "expected four numbers"))?,
        ));
    }
    Track::new(points).map_err(|error| text.error(error))
}
