//! Circuits to race on, and a steward who knows nothing of the driver.

use crate::rig::*;
use std::f32::consts::TAU;
use std::sync::Arc;
use tickscope_core::prelude::*;
use tickscope_core::*;

/// Each real circuit, with the calculated lap of a point mass with the default car's limits.
pub(crate) const REAL: [(&str, f32); 8] = [
    ("Monza", 139.4),
    ("Spa", 177.8),
    ("Silverstone", 151.3),
    ("Suzuka", 152.2),
    ("Budapest", 129.0),
    ("Norisring", 62.7),
    ("BrandsHatch", 102.8),
    ("IMS", 80.0),
];

pub(crate) fn real(name: &str) -> Arc<Level> {
    let path = tickscope_testkit::shared(&format!("data/tracks/{name}.csv"));
    let text = format!("Scenario(level: File(path: {path:?}), kinds: {{}}, agents: [])");
    tickscope_testkit::setup(&registry(), &text).level
}

pub(crate) fn track(centres: impl IntoIterator<Item = Vec2>, half_width: f32) -> Arc<Level> {
    let point = |centre| TrackPoint { centre, left: half_width, right: half_width };
    let track = Track::new(centres.into_iter().map(point).collect()).unwrap();
    Level::new(Terrain::Track(track)).unwrap().into()
}

fn angles() -> impl Iterator<Item = f32> {
    (0..240).map(|index| index as f32 * TAU / 240.0)
}

pub(crate) fn ring(radius: f32) -> Arc<Level> {
    track(angles().map(|angle| math::direction(angle) * radius), 6.0)
}

/// A wobbly loop of about a kilometre, different for each seed.
pub(crate) fn made_up(seed: u64) -> Arc<Level> {
    let mut rng = Rng::new(seed, "circuit");
    let waves = [2.0, 3.0, 5.0, 7.0]
        .map(|lobes| (lobes, rng.range(30.0, 90.0) / lobes, rng.range(0.0, TAU)));
    let wobble =
        |angle: f32| waves.map(|(lobes, size, phase)| size * math::sin(lobes * angle + phase));
    let place = |angle| math::direction(angle) * (150.0 + wobble(angle).iter().sum::<f32>());
    track(angles().map(place), rng.range(4.5, 7.0))
}

/// It starts where it crosses itself.
pub(crate) fn figure_of_eight() -> Arc<Level> {
    track(
        angles().map(|angle| Vec2::new(160.0 * math::sin(angle), 60.0 * math::sin(2.0 * angle))),
        5.0,
    )
}

/// The place so many metres round the centre line and so far to its left, and the way ahead there.
pub(crate) fn spot(level: &Level, metres: f32, left: f32) -> (Vec2, Vec2) {
    let mut to_go = metres.rem_euclid(length(level));
    for (from, to) in legs(level) {
        let (forward, length) = (to.centre - from.centre).normalize_and_length();
        if to_go <= length {
            return (from.centre + forward * to_go + forward.perp() * left, forward);
        }
        to_go -= length;
    }
    spot(level, 0.0, left)
}

pub(crate) fn length(level: &Level) -> f32 {
    legs(level).map(|(from, to)| from.centre.distance(to.centre)).sum()
}

fn legs(level: &Level) -> impl Iterator<Item = (TrackPoint, TrackPoint)> {
    let points = level.track().unwrap().points();
    points.iter().copied().zip(points.iter().copied().cycle().skip(1))
}

/// Adds a racing car at rest at a [`spot`].
pub(crate) fn enter(
    setup: &mut Setup,
    car: Car,
    metres: f32,
    left: f32,
) -> (&mut AgentSpec, Steward) {
    let level = setup.level.clone();
    let (at, forward) = spot(&level, metres, left);
    (add(setup, car, "driving.race", at, forward), Steward::new(&level, metres))
}

/// Follows one car along the centre line, leg by leg.
pub(crate) struct Steward {
    legs: Vec<(TrackPoint, TrackPoint, f32)>,
    length: f32,
    leg: i64,
    /// Metres from the start line, over all laps.
    pub(crate) progress: f32,
    /// The least distance so far from the car's centre to an edge; negative outside.
    pub(crate) least_room: f32,
    /// When each lap ended.
    pub(crate) laps: Vec<f32>,
}

impl Steward {
    fn new(level: &Level, progress: f32) -> Self {
        let mut length = 0.0;
        let measure = |(from, to): (TrackPoint, TrackPoint)| {
            let start = length;
            length += from.centre.distance(to.centre);
            (from, to, start)
        };
        let legs: Vec<_> = legs(level).map(measure).collect();
        let leg = legs.partition_point(|leg| leg.2 <= progress.rem_euclid(length)) as i64 - 1;
        let leg = leg + (progress / length).floor() as i64 * legs.len() as i64;
        Self { legs, length, leg, progress, least_room: f32::MAX, laps: Vec::new() }
    }

    pub(crate) fn watch(&mut self, car: &Agent, time: f64) {
        let count = self.legs.len() as i64;
        let leg = |index: i64| self.legs[index.rem_euclid(count) as usize];
        let foot =
            |index| math::nearest_on_segment(car.at(), leg(index).0.centre, leg(index).1.centre);
        let reach = (count / 4).min(4);
        let near = (self.leg - reach..=self.leg + reach)
            .map(|index| (index, foot(index).distance(car.at())));
        let (index, distance) = near.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap();

        let (from, to, start) = leg(index);
        let along = foot(index).distance(from.centre);
        let on_left = (to.centre - from.centre).perp_dot(car.at() - from.centre) > 0.0;
        let [first, last] = [from, to].map(|point| if on_left { point.left } else { point.right });
        let width = first + (last - first) * along / from.centre.distance(to.centre);
        self.least_room = self.least_room.min(width - distance);
        self.progress = index.div_euclid(count) as f32 * self.length + start + along;
        self.leg = index;
        if self.progress >= (self.laps.len() + 1) as f32 * self.length {
            self.laps.push(time as f32);
        }
    }
}

/// Runs until each steward's car, which are the first agents, has done `laps`.
pub(crate) fn race(
    setup: Setup,
    stewards: &mut [Steward],
    laps: usize,
    mut watch: impl FnMut(&Frame),
) -> Frame {
    let allowed = f64::from(length(&setup.level)) * laps as f64 / 5.0;
    let end = drive(setup, allowed, |frame| {
        watch(frame);
        stewards.iter_mut().zip(&frame.agents).for_each(|(s, car)| s.watch(car, frame.time));
        stewards.iter().all(|steward| steward.laps.len() >= laps)
    });
    assert!(end.time < allowed, "not everyone finished");
    end
}
