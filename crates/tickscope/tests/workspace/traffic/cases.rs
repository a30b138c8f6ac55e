//! Small scenes of the kinds of fault that players report. Each file opens with its right result.

use super::variation::{Variation, size_of};
use super::{LAST, SHUFFLE, closest, setup};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::ops::Range;
use tickscope::analysis::{Detectors, Finding};
use tickscope::{Setup, Vec2, Watch, World, registry};

pub(super) fn case(name: &str) -> String {
    std::fs::read_to_string(format!("tests/scenarios/{name}.ron")).unwrap()
}

/// A run, with every place as it would be in the scene as written.
struct Walk {
    written: Setup,
    paths: BTreeMap<String, Vec<Vec2>>,
    closest: f32,
    faults: Vec<Finding>,
}

impl Walk {
    fn new(text: &str, variation: Variation) -> Self {
        let written = setup(text);
        let mut world = World::new(&registry(), variation.apply(written.clone())).unwrap();
        let (mut paths, mut detectors, mut least) =
            (BTreeMap::<_, Vec<_>>::new(), Detectors::new(), 1.0_f32);
        for tick in 0..written.ticks {
            detectors.push(&world.step(&Watch::NONE));
            // A scattered group may start on top of each other.
            if world.frame().time > 1.5 {
                least = least.min(closest(world.frame()));
            }
            for agent in &world.frame().agents {
                let at = variation.undo(agent.at(), size_of(&written));
                paths.entry(agent.name.to_string()).or_default().resize(tick as usize + 1, at);
            }
        }
        Self { written, paths, closest: least, faults: detectors.finish() }
    }

    fn seconds(&self) -> f64 {
        self.written.ticks as f64 / self.written.tick_rate
    }

    fn during(&self, name: &str, seconds: Range<f64>) -> &[Vec2] {
        let path = &self.paths[name];
        let tick = |time: f64| ((time * self.written.tick_rate) as usize).min(path.len());
        &path[tick(seconds.start)..tick(seconds.end)]
    }

    fn from(&self, name: &str, seconds: f64) -> &[Vec2] {
        self.during(name, seconds..self.seconds())
    }

    fn walked(&self, name: &str, seconds: Range<f64>) -> f32 {
        self.during(name, seconds).windows(2).map(|step| step[0].distance(step[1])).sum()
    }

    /// The least and the most distance between two centres from this time on.
    fn apart(&self, one: &str, other: &str, seconds: f64) -> (f32, f32) {
        let pairs = self.from(one, seconds).iter().zip(self.from(other, seconds));
        pairs
            .map(|(a, b)| a.distance(*b))
            .fold((f32::MAX, 0.0), |(least, most), it| (it.min(least), it.max(most)))
    }

    fn all(&self, prefix: &str, holds: impl Fn(&str) -> bool) -> bool {
        let mut names = self.paths.keys().filter(|name| name.starts_with(prefix)).peekable();
        names.peek().is_some() && names.all(|name| holds(name))
    }

    /// Whether each agent with a goal is within 0.5 m of it from this time on.
    fn are_there_by(&self, seconds: f64) -> bool {
        self.written.agents.iter().all(|agent| {
            let path = self.from(agent.name.as_ref().unwrap(), seconds);
            agent.goal.is_none_or(|goal| path.iter().all(|at| at.distance(goal) <= 0.5))
        })
    }

    fn is_at_rest(&self) -> bool {
        self.all("", |name| {
            self.walked(name, self.seconds() - LAST..self.seconds()) <= SHUFFLE * 0.4
        })
    }
}

type Judge = fn(&Walk) -> bool;

const STUCK: [(&str, Judge); 15] = [
    ("blocked-door", |it| it.are_there_by(20.0)),
    ("body-by-wall", |it| it.apart("mover", "hero", 10.0).1 <= 1.3),
    ("crowds-at-door", |it| it.are_there_by(60.0)),
    ("flee-dead-end", keeps_out_of_the_alley),
    ("long-way-round", |it| it.apart("ogre", "hero", 60.0).1 <= 1.5),
    ("missile-loses-target", |it| it.walked("missile", 4.0..5.0) >= 270.0),
    ("pocket-of-bodies", |it| it.are_there_by(20.0)),
    ("queues-in-corridor", |it| it.are_there_by(45.0)),
    ("rally-past-door", |it| it.all("u", |name| it.from(name, 45.0).iter().all(|at| at.x > 13.0))),
    ("slot-behind-wall", |it| {
        it.all("g", |name| {
            it.apart(name, "leader", 3.0).1 <= 7.0 && it.from(name, 0.0).iter().all(|at| at.y > 7.0)
        })
    }),
    ("surround", |it| it.all("m", |name| it.apart(name, "hero", 15.0).1 <= 1.3)),
    ("unreachable-target", |it| it.apart("ogre", "hero", 30.0).1 <= 1.5),
    ("wall-on-agent", |it| it.are_there_by(20.0)),
    ("wide-bodies-in-corridor", |it| it.are_there_by(40.0)),
    ("yields-to-a-statue", |it| {
        it.from("a", 3.0).iter().all(|at| at.distance(Vec2::new(6.0, 2.5)) < 0.05)
    }),
];

fn keeps_out_of_the_alley(walk: &Walk) -> bool {
    walk.from("deer", 0.0).iter().all(|at| at.x < 21.0) && walk.apart("deer", "wolf", 0.0).0 > 1.5
}

fn assert_right(cases: &[(String, String, Judge)], variations: &[Variation]) {
    let runs: Vec<_> =
        cases.iter().flat_map(|case| variations.iter().map(move |it| (case, *it))).collect();
    let complain = |&((name, text, judge), variation): &(&(String, String, Judge), Variation)| {
        let walk = Walk::new(text, variation);
        let is_chase = name.contains("dead-end") || name.contains("missile");
        let (is_right, is_at_rest) = (judge(&walk), is_chase || walk.is_at_rest());
        let (closest, fault) = (walk.closest, walk.faults.first().map(Finding::to_string));
        (!is_right || !is_at_rest || closest < 0.9 || fault.is_some()).then(|| {
            format!("{name}, {variation:?}: right {is_right}, at rest {is_at_rest}, closest {closest:.2}, {fault:?}")
        })
    };
    let complaints: Vec<_> = runs.par_iter().filter_map(complain).collect();
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}

fn stuck() -> Vec<(String, String, Judge)> {
    let mut cases: Vec<_> =
        STUCK.map(|(name, judge)| (name.to_owned(), case(&format!("stuck/{name}")), judge)).into();
    for layer in ["flee", "evade"] {
        let text = case("stuck/flee-dead-end").replace("keep_away", layer);
        cases.push((format!("{layer} by a dead-end"), text, keeps_out_of_the_alley));
    }
    cases
}

#[test]
fn each_case_has_its_right_result_and_no_finding() {
    assert_right(&stuck(), &[Variation::NONE]);
}

#[test]
#[ignore = "many long runs"]
fn so_it_has_mirrored_turned_resized_and_under_the_other_physics() {
    assert_right(&stuck(), &Variation::all().collect::<Vec<_>>());
}

#[test]
fn a_car_that_turns_round_and_a_crowd_beside_a_building_are_no_faults() {
    assert_eq!(
        Walk::new(
            &case("quiet/car-wrong-way-walled").replace("ticks: 3000", "ticks: 1200"),
            Variation::NONE
        )
        .faults,
        []
    );
    let rally = Walk::new(&case("quiet/rally-on-building"), Variation::NONE);
    assert_eq!(rally.faults, []);
    assert!(rally.all("u", |name| rally.walked(name, 30.0..40.0) <= 0.5));
}
