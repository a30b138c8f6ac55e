//! Pulling a route taut: always head for the furthest point of it that is in plain view.

use crate::{Circle, Meter, sweep_circle};
use tickscope_core::{Level, Overlay, Rect, Sweep, Vec2, Walls};

/// How finely the point is placed along the route, as a share of the radius.
const GRAIN: f32 = 0.04;
/// How far a short cut stays from costlier floor, in tiles.
const VERGE: f32 = 0.2;
/// Costs within this share of each other are equal but for rounding.
const SAME_COST: f32 = 1e-5;

/// A point on a route.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mark {
    /// It lies between the route's point of this index and the one before.
    pub next: usize,
    /// Where it is.
    pub at: Vec2,
}

/// Finds the short cuts along a route that a circle can take.
#[derive(Clone, Copy, Debug)]
pub struct Puller<'a> {
    level: &'a Level,
    radius: f32,
    weighted: bool,
    bodies: &'a [Circle],
}

impl<'a> Puller<'a> {
    /// If `weighted`, a short cut must also cost no more than the part that it cuts off.
    pub fn new(level: &'a Level, radius: f32, weighted: bool) -> Self {
        Self { level, radius, weighted, bodies: &[] }
    }

    /// The same, with no short cut through any of these bodies.
    #[must_use]
    pub fn round(self, bodies: &'a [Circle]) -> Self {
        Self { bodies, ..self }
    }

    /// Moves `mark` along `route`, either way, to the furthest point that can be walked straight to
    /// from `eye`. There is none if the route is out of view, or the mark is not on it.
    pub fn aim(&self, eye: Vec2, route: &[Vec2], mut mark: Mark) -> Option<Mark> {
        route.get(mark.next)?;
        let mut stride = self.radius * GRAIN;
        while !self.sees(eye, mark.at) {
            let behind = route[mark.next.checked_sub(1)?];
            if mark.at == behind {
                mark.next -= 1;
            } else {
                mark.at = mark.at.move_towards(behind, stride);
                stride *= 2.0;
            }
        }
        Some(self.advance(eye, route, mark).0)
    }

    /// Forwards, each bend lands somewhere past its corner. Backwards brings it up to the corner.
    pub(crate) async fn pull(&self, mut route: Vec<Vec2>, meter: &Meter) -> Vec<Vec2> {
        for _ in 0..2 {
            let (mut pulled, mut next) = (vec![route[0]], 1);
            while let Some(&at) = route.get(next) {
                let (mark, work) =
                    self.advance(pulled[pulled.len() - 1], &route, Mark { next, at });
                meter.spend(work).await;
                pulled.push(mark.at);
                next = mark.next + usize::from(mark.at == route[mark.next]);
            }
            pulled.reverse();
            route = pulled;
        }
        route
    }

    /// Drops the points that can be cut off, from the start until `most` are kept. It moves none, so it is
    /// less taut than [`Puller::pull`] and much less work. Returns the length of the rest too.
    pub(crate) async fn thin(
        &self,
        route: &[Vec2],
        most: usize,
        meter: &Meter,
    ) -> (Vec<Vec2>, f32) {
        let cost =
            |from, to| if self.weighted { cost_of_line(self.level, from, to, 0.0) } else { 0.0 };
        let (mut kept, mut from, mut costs) = (vec![route[0]], 0, vec![0.0_f64]);
        while from + 1 < route.len() && kept.len() < most {
            let (mut good, mut bad, mut stride, mut work) = (from + 1, route.len(), 1, 0);
            while good + 1 < bad {
                let next = if good + stride < bad { good + stride } else { good.midpoint(bad) };
                while costs.len() <= next {
                    let last = costs.len() - 1;
                    costs.push(costs[last] + f64::from(cost(route[last], route[last + 1])));
                }
                let (eye, to, along) =
                    (route[from], route[next], (costs[next] - costs[from]) as f32);
                work += self.work(eye, to);
                if self.sees(eye, to) && cost(eye, to) <= along * (1.0 + SAME_COST) {
                    (good, stride) = (next, 2 * stride);
                } else {
                    bad = next;
                }
            }
            meter.spend(work).await;
            kept.push(route[good]);
            from = good;
        }
        (kept, route[from..].windows(2).map(|leg| leg[0].distance(leg[1])).sum())
    }

    /// That of trying one short cut.
    fn work(&self, from: Vec2, to: Vec2) -> usize {
        let tiles = (from.distance(to) / self.level.wall_scale()).min(1000.0) as usize;
        (24 + 2 * tiles / 3 + self.bodies.len() / 4) * if self.weighted { 3 } else { 1 }
    }

    /// Strides grow until one fails and then shrink, so a mark that is already right costs one try. Returns the work too.
    fn advance(&self, eye: Vec2, route: &[Vec2], mut mark: Mark) -> (Mark, usize) {
        let grain = self.radius * GRAIN;
        let (mut stride, mut growing, mut tries) = (grain, true, 0);
        while stride >= grain {
            let next = mark.next + usize::from(mark.at == route[mark.next]);
            let Some(&end) = route.get(next) else { break };
            let at = mark.at.move_towards(end, stride);
            stride = stride.min(mark.at.distance(end).max(grain));
            if self.sees(eye, at) && self.is_no_dearer(eye, mark.at, at) {
                mark = Mark { next, at };
            } else {
                growing = false;
            }
            stride *= if growing { 4.0 } else { 0.5 };
            tries += 1;
        }
        (mark, tries * self.work(eye, mark.at))
    }

    fn sees(&self, eye: Vec2, point: Vec2) -> bool {
        !self.bodies.iter().any(|body| body.blocks(eye, point, self.radius))
            && sweep_circle(self.level, eye, point - eye, self.radius).is_none()
    }

    fn is_no_dearer(&self, from: Vec2, via: Vec2, to: Vec2) -> bool {
        let no_dearer = |verge| {
            let cost = |from, to| cost_of_line(self.level, from, to, verge);
            cost(from, to) <= (cost(from, via) + cost(via, to)) * (1.0 + SAME_COST)
        };
        !self.weighted
            || is_plain_floor(self.level, from, to)
            || (no_dearer(0.0) && no_dearer(VERGE))
    }
}

/// Whether a straight walk keeps to floor of the lowest cost, so that no other way can be cheaper.
pub fn is_plain_floor(level: &Level, from: Vec2, to: Vec2) -> bool {
    cost_of_line(level, from, to, VERGE) <= from.distance(to)
}

/// In metres of plain floor. It is the dearer of two lines, `verge` tiles to either side.
fn cost_of_line(level: &Level, from: Vec2, to: Vec2, verge: f32) -> f32 {
    let (direction, length) = ((to - from).normalize_or(Vec2::X), from.distance(to));
    let plain = length + cost_of_regions(level, from, to);
    let grid = match level.walls() {
        Walls::None | Walls::Room(_) | Walls::Round(_) => return plain,
        Walls::Tiles(grid) => grid,
    };
    let mut surcharges = [0.0; 2];
    let aside = direction.perp() * verge * grid.cell();
    let sides = &[from + aside, from - aside][..if verge > 0.0 { 2 } else { 1 }];
    let line = Sweep { from, direction, length, radius: verge * grid.cell() };
    line.each_costly_tile(grid, |tile| {
        let (extra, rect) = (f32::from(grid.cost(tile) - 1), grid.rect(tile));
        for (sum, &from) in surcharges.iter_mut().zip(sides) {
            if let Some((enter, leave, _)) = line.through_box(rect.min - from, rect.max - from) {
                *sum += extra * (leave - enter);
            }
        }
    });
    plain + f32::max(surcharges[0], surcharges[1])
}

/// What regions add to the cost of a straight walk, in metres of plain floor.
#[inline]
pub(crate) fn cost_of_regions(level: &Level, from: Vec2, to: Vec2) -> f32 {
    let extra = |it: &Overlay| f32::from(it.cost - 1) * it.of.area.length_inside(from, to);
    let area = Rect::around([from, to]);
    level.overlays().costly.iter().filter(|it| it.bounds.overlaps(area)).map(extra).sum()
}
