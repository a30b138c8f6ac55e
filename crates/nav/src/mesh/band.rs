//! From the way of a point to that of a circle: a band pulled taut round a disc at each corner.

use super::search::Bend;
use super::{Mesh, NONE, cross};
use crate::sweep_circle;
use std::f32::consts::{FRAC_PI_2, PI, TAU};
use tickscope_core::{Level, Rect, Vec2, math};

/// The share of the radius by which the band may cut into a disc, for rounding.
const GRAZE: f32 = 2e-4;
/// The most straight pieces that stand for a quarter turn.
const MOST_PIECES: f32 = 16.0;

/// A corner that the band may touch, or one of its ends.
#[derive(Clone, Copy)]
struct Peg {
    at: Vec2,
    /// 1 if it is on the band's left, −1 if on its right, and 0 at an end.
    hand: f32,
    /// Whether the point's way bends at it.
    is_bend: bool,
}

/// The straight stretch of the band between two pegs.
#[derive(Clone, Copy)]
struct Tangent {
    /// From the centre of one to that of the other.
    between: Vec2,
    /// The sine of the angle from the stretch to `between`.
    sine: f32,
}

impl Tangent {
    fn new(from: Peg, to: Peg, radius: f32) -> Self {
        let between = to.at - from.at;
        let sine = (to.hand - from.hand) * radius / between.length().max(f32::MIN_POSITIVE);
        Self { between, sine: sine.clamp(-1.0, 1.0) }
    }

    fn direction(self) -> Vec2 {
        let turn = Vec2::new((1.0 - self.sine * self.sine).sqrt(), -self.sine);
        turn.rotate(self.between.normalize_or(Vec2::X))
    }

    /// How far the band turns round a peg on its way into `next`. It is negative if it does not touch.
    fn wrap(self, peg: Peg, next: Self) -> f32 {
        let mut centres = peg.hand * math::angle_between(self.between, next.between);
        // Round the tip of a spike, rounding can take half a turn for one the other way.
        if peg.is_bend && centres < -0.9 * PI {
            centres += TAU;
        }
        centres + peg.hand * (math::asin(self.sine) - math::asin(next.sine))
    }
}

impl Mesh {
    /// Points between which a circle stays clear of the walls, if it fits every side that `way`
    /// crosses and both `ends`. Those are the way's ends before rounding.
    pub(super) fn band(
        &self,
        level: &Level,
        way: &[Bend],
        ends: [Vec2; 2],
        radius: f32,
    ) -> Vec<Vec2> {
        let pegs = self.pegs(way, ends, radius);
        let taut = pull(&pegs, radius);
        let mut points = vec![ends[0]];
        for three in taut.windows(3) {
            let [before, peg, after] = [0, 1, 2].map(|index| pegs[three[index]]);
            let (inward, outward) =
                (Tangent::new(before, peg, radius), Tangent::new(peg, after, radius));
            let first = -peg.hand * inward.direction().perp() * radius;
            points.extend(arc(level, peg, first, inward.wrap(peg, outward).max(0.0)));
        }
        points.push(ends[1]);
        points.dedup();
        points
    }

    /// The way's ends and bends, and every corner that the band could reach between them, in order.
    fn pegs(&self, way: &[Bend], ends: [Vec2; 2], radius: f32) -> Vec<Peg> {
        let mut pegs = vec![Peg { at: ends[0], hand: 0.0, is_bend: true }];
        for leg in way.windows(2) {
            pegs.extend(self.pegs_beside([leg[0], leg[1]], radius));
            let at = leg[1].at.as_vec2() * self.snap.unit;
            pegs.push(Peg { at, hand: leg[1].turn.into(), is_bend: true });
        }
        pegs.pop();
        pegs.push(Peg { at: ends[1], hand: 0.0, is_bend: true });
        pegs
    }

    fn pegs_beside(&self, leg: [Bend; 2], radius: f32) -> impl Iterator<Item = Peg> {
        const MOST_LOOKS: f32 = 32.0;
        let (from, along) = (leg[0].at, leg[1].at - leg[0].at);
        let reach = (radius / self.snap.unit * along.as_vec2().length()) as i64;
        // The band comes to an end at a slant, and so may pass a corner that is beyond it.
        let [before, after] = leg.map(|bend| if bend.turn == 0 { reach } else { 0 });
        let beside = -before..=along.as_i64vec2().length_squared() + after;
        let mut near = Vec::new();
        let mut offer = |point: u32| {
            let (at, walls) = (self.points[point as usize], self.juts[point as usize]);
            let (gone, aside) =
                ((at - from).as_i64vec2().dot(along.as_i64vec2()), cross(along, at - from));
            if aside.abs() <= 2 * reach
                && walls[0] != NONE
                && beside.contains(&gone)
                && at != from
                && at != leg[1].at
            {
                let its_walls =
                    walls.map(|it| cross(along, self.points[it as usize] - from).signum());
                near.push((gone, point, if aside == 0 { its_walls.iter().sum() } else { aside }));
            }
        };
        let [start, end] = leg.map(|bend| bend.at.as_vec2() * self.snap.unit);
        let looks = (start.distance(end) / (16.0 * radius)).ceil().clamp(1.0, MOST_LOOKS);
        for look in (0..looks as u32).map(|look| look as f32) {
            let part = Rect::around([look, look + 1.0].map(|it| start.lerp(end, it / looks)));
            self.each_triangle_in(part.grown(2.0 * radius), |triangle| {
                self.triangles[triangle as usize].corners.into_iter().for_each(&mut offer);
            });
        }
        near.sort_unstable();
        near.dedup();
        near.into_iter().map(|(_, point, aside)| Peg {
            at: self.place(point),
            hand: aside.signum() as f32,
            is_bend: false,
        })
    }
}

/// The indices of the pegs that the band touches, with its ends.
fn pull(pegs: &[Peg], radius: f32) -> Vec<usize> {
    let mut ahead: Vec<usize> = (1..pegs.len()).rev().filter(|&it| pegs[it].is_bend).collect();
    let mut taut = vec![0];
    // Rounding could put a peg in and take it out for ever.
    for _ in 0..8 * pegs.len() {
        let (Some(&next), last) = (ahead.last(), taut[taut.len() - 1]) else { break };
        let stretch = Tangent::new(pegs[last], pegs[next], radius);
        let direction = stretch.direction();
        let depth = |&index: &usize| {
            let offset = pegs[index].at - pegs[last].at;
            let is_beside = (0.0..=stretch.between.dot(direction)).contains(&offset.dot(direction));
            let left = direction.perp_dot(offset) + pegs[last].hand * radius;
            if is_beside { radius - pegs[index].hand * left } else { 0.0 }
        };
        let deepest = (last + 1..next).max_by(|a, b| depth(a).total_cmp(&depth(b)));
        if let Some(peg) = deepest.filter(|peg| depth(peg) > GRAZE * radius) {
            ahead.push(peg);
        } else if let [.., before, _] = taut[..]
            && Tangent::new(pegs[before], pegs[last], radius).wrap(pegs[last], stretch) < 0.0
        {
            taut.pop();
        } else {
            taut.extend(ahead.pop());
        }
    }
    taut.extend(ahead.into_iter().rev());
    taut
}

/// As few points as lead round a peg by `angle` without swinging into a wall. The band meets the
/// peg's disc at `first` from its centre.
fn arc(level: &Level, peg: Peg, first: Vec2, angle: f32) -> Vec<Vec2> {
    let (mut pieces, radius) = ((angle / (1.01 * FRAC_PI_2)).ceil().max(1.0), first.length());
    let most = MOST_PIECES * pieces;
    loop {
        let (half, rim) = (angle / pieces / 2.0, |turn: f32| math::rotate(first, peg.hand * turn));
        let tip = |piece: u32| peg.at + rim((2 * piece + 1) as f32 * half) / math::cos(half);
        let tips: Vec<Vec2> = (0..pieces as u32).map(tip).collect();
        let all = || [peg.at + first].into_iter().chain(tips.clone()).chain([peg.at + rim(angle)]);
        let is_clear =
            |(from, to): (Vec2, Vec2)| sweep_circle(level, from, to - from, radius).is_none();
        if pieces >= most || all().zip(all().skip(1)).all(is_clear) {
            return tips;
        }
        pieces *= 2.0;
    }
}
