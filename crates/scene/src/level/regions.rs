//! Doors, windows, smoke and zones, flat on the ground. Obstacles are drawn as walls.

use crate::canvas::{Canvas, flat};
use crate::{Align, Rgba, Stroke};
use std::sync::Arc;
use tickscope_core::{Contours, Level, Meaning, NamedRegion, RegionKind, Vec2};

/// A region is named if it is at least so many pixels long.
const NAMED: f32 = 36.0;
const NAME_SIZE: f32 = 11.0;

/// The triangles of each region, in order.
pub(super) struct Fills(pub(super) Vec<Vec<[Vec2; 3]>>);

impl Fills {
    pub(super) fn of(level: &Level) -> Arc<Self> {
        let fill = |region: &Arc<NamedRegion>| region.area.triangles(None);
        level.cached([0; 2], || Self(level.overlays().all.iter().map(fill).collect()))
    }
}

pub(crate) fn draw_regions(canvas: &mut Canvas, level: &Level, with_names: bool) {
    if level.regions().len() == 0 {
        return;
    }
    let seen = canvas.lens.visible_ground();
    for (named, triangles) in level.overlays().all.iter().zip(&Fills::of(level).0) {
        let bounds = named.area.bounds();
        let Some((fill, stroke)) = look(canvas, named).filter(|_| bounds.overlaps(seen)) else {
            continue;
        };
        canvas.patch(triangles.iter().map(|&corners| flat(corners)), fill);
        outline(canvas, &named.area, 0.0, stroke);
        let is_large = (bounds.max - bounds.min).max_element() * canvas.lens.scale >= NAMED;
        // A door or a window is too thin to hold its name.
        let y = match named.region.is {
            RegionKind::Door | RegionKind::Window => {
                bounds.max.y + NAME_SIZE * 0.8 / canvas.lens.scale
            }
            _ => bounds.min.y.midpoint(bounds.max.y),
        };
        if let Some(at) = canvas.lens.project(bounds.min.midpoint(bounds.max).with_y(y).extend(0.0))
            && with_names
            && is_large
            && !named.name.starts_with("paint ")
        {
            canvas.text(at, &caption(named), NAME_SIZE, Align::Centre, canvas.palette.muted);
        }
    }
}

pub(super) fn outline(canvas: &mut Canvas, area: &Contours, height: f32, stroke: Stroke) {
    for ring in area.rings() {
        let corners = ring.iter().chain(ring.first());
        canvas.line(corners.map(|&corner| area.snap().metres(corner).extend(height)), stroke);
    }
}

fn look(canvas: &Canvas, NamedRegion { region, .. }: &NamedRegion) -> Option<(Rgba, Stroke)> {
    let palette = canvas.palette;
    let dearest = region.costs.values().fold(region.cost, |most, &cost| most.max(cost));
    let edge = |colour: Rgba| match region.barred.is_empty() {
        true => Stroke::new(1.0, colour).dashed(),
        false => Stroke::new(1.5, canvas.theme.meaning(Meaning::Threat)).dashed(),
    };
    Some(match region.is {
        RegionKind::Obstacle => return None,
        RegionKind::Door if region.shut => {
            (palette.door.faded(0.6), Stroke::new(2.0, palette.door))
        }
        RegionKind::Door => (palette.door.faded(0.1), edge(palette.door)),
        RegionKind::Window => (palette.glass.faded(0.3), Stroke::new(2.0, palette.glass)),
        RegionKind::Smoke => (palette.marking.faded(0.3), edge(palette.marking.faded(0.0))),
        _ if dearest > 1 => {
            (palette.costly.faded(0.1 + 0.06 * f32::from(dearest.min(9))), edge(palette.costly))
        }
        _ => (palette.marking.faded(0.06), edge(palette.marking.faded(0.6))),
    })
}

fn caption(NamedRegion { name, region, .. }: &NamedRegion) -> String {
    let barred: Vec<&str> = region.barred.iter().map(|kind| kind.0.as_str()).collect();
    match barred[..] {
        [] => name.to_string(),
        _ => format!("{name} (no {})", barred.join(", ")),
    }
}
