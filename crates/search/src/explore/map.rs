//! The map of where agents went, and where they got stuck.

use super::coverage::Coverage;
use super::groups::FaultGroup;
use tickscope_core::{Gizmo, Meaning, Pen, Shape};

const VISITED: Pen = Pen::new("visited", Meaning::Safe);
const FAULTS: Pen = Pen::new("faults", Meaning::Threat);

/// Each group has a cross for each place, and its number in the list.
pub(super) fn draw(coverage: &Coverage, groups: &[FaultGroup]) -> Vec<Gizmo> {
    let (side, centres) = coverage.visited();
    let mut map = vec![Gizmo { pen: VISITED, shape: Shape::Cells(side, centres) }];
    // Where labels would overlap, the last is drawn.
    for (index, group) in groups.iter().enumerate().rev() {
        let crosses = group.places.iter().map(|&at| Shape::Cross(at));
        let first = group.places.first().copied();
        let ring = first
            .zip(group.fault.body)
            .filter(|_| group.is_local)
            .map(|(at, body)| Shape::Circle(at, body.1));
        let label = first.map(|at| {
            Shape::Text(at, format!("{}. {} ×{}", index + 1, group.fault.cause.name(), group.runs))
        });
        map.extend(crosses.chain(ring).chain(label).map(|shape| Gizmo { pen: FAULTS, shape }));
    }
    map
}
