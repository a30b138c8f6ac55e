//! Scenarios that pass, each broken by one parameter changed at random.

use crate::{cured, cures, fixture, passes, scene, with};
use std::fmt::Write;
use tickscope::edit::{self, Path, Schema, SchemaType};
use tickscope::{Owner, Rng, Setup, World};

const GALLERY: [&str; 12] = [
    "chase/missiles.ron",
    "chase/pursue-and-intercept.ron",
    "chase/through-the-edge.ron",
    "decide/needs.ron",
    "monster/distraction.ron",
    "monster/hunter.ron",
    "pathing/corner-cured.ron",
    "soccer/keeper.ron",
    "steering/corridor.ron",
    "steering/escort.ron",
    "steering/keep-away-and-orbit.ron",
    "steering/passing-bay.ron",
];

/// A hunter that must catch someone among random pillars, while two walkers cross.
fn pillars(rng: &mut Rng) -> Setup {
    let mut rows = String::new();
    for y in 0..11 {
        let is_wall = |x, rng: &mut Rng| {
            x % 17 == 0 || y % 10 == 0 || ((4..14).contains(&x) && y != 5 && rng.chance(0.2))
        };
        write!(
            rows,
            "\"{}\",",
            String::from_iter((0..18).map(|x| if is_wall(x, rng) { '#' } else { '.' }))
        )
        .unwrap();
    }
    let physics = ["Kinematic", "Rapier2d"][rng.below(2)];
    let (sight, speed, radius) =
        (rng.range(14.0, 20.0), rng.range(2.0, 4.0), rng.range(0.25, 0.45));
    scene(&format!(
        r#"(ticks: 900, physics: {physics}, level: Rows(rows: [{rows}]),
        kinds: {{
            "hero": (body: Disc(radius: 0.4, max_speed: 0)),
            "hunter": (body: Disc(radius: {radius:.2}, max_speed: {speed:.1}, max_accel: 15), stack: [
                ("monster.hunter", (radius: {sight:.1}, notices: ["hero"], wander: 0)), ("pathing.follow", ()), ("steering.avoid", ())]),
            "walker": (body: Disc(radius: 0.3, max_speed: {speed:.1}), stack: [("pathing.follow", ()), ("steering.avoid", ())]),
        }},
        agents: [
            (name: "hunter", kind: "hunter", at: (2.5, 5.5)), (name: "hero", kind: "hero", at: (15.5, 5.5)),
            (name: "ada", kind: "walker", at: (1.5, 1.5), goal: (16.5, 9.5)), (name: "bob", kind: "walker", at: (16.5, 1.5), goal: (1.5, 9.5)),
        ],
        expect: [
            Eventually("distance(agents.hunter, agents.hero) < 1.2"), Eventually("distance(agents.ada, [16.5, 9.5]) < 0.5"),
            Never("agent.speed > 6.0"),
        ])"#
    ))
}

/// Every number of a body or a layer, with its value.
fn parameters(world: &World) -> Vec<(String, f64)> {
    let mut all = Vec::new();
    for (&kind, spec) in &world.setup().kinds {
        let layers = world
            .brain()
            .layers(Owner::Kind(kind))
            .map(|(name, it)| (name.to_string(), &it.schema));
        for (part, schema) in layers.chain([("body".to_owned(), edit::body_fields(&spec.body).1)]) {
            let path: Path = format!("kinds/{kind}/{part}").parse().unwrap();
            edit::walk(&mut world.get(&path).unwrap(), Schema::new(schema), &mut |found| {
                let is_number = matches!(
                    found.schema.describes(),
                    SchemaType::Number | SchemaType::Optional(_)
                );
                all.extend(
                    found
                        .value
                        .as_f64()
                        .filter(|_| is_number)
                        .map(|it| (format!("{path}/{}", found.fields.join("/")), it)),
                );
            });
        }
    }
    all
}

/// A scenario that fails, and the change that broke it: to nothing, or by a factor of up to 30 either way.
fn broken(rng: &mut Rng) -> (Setup, String) {
    let registry = tickscope::registry();
    loop {
        let sound = GALLERY
            .get(rng.below(GALLERY.len() * 3 / 2))
            .map_or_else(|| pillars(rng), |name| fixture(name));
        if !passes(&sound) {
            continue;
        }
        let all = parameters(&World::new(&registry, sound.clone()).unwrap());
        for _ in 0..10 {
            let (path, old) = &all[rng.below(all.len())];
            let factor = if rng.chance(0.1) {
                0.0
            } else {
                tickscope::math::pow(30.0, rng.range(-1.0, 1.0))
            };
            let change =
                format!("{path}={:.3}", if *old == 0.0 { 1.0 } else { *old } * f64::from(factor));
            let setup = with(sound.clone(), &[&change]);
            if World::new(&registry, setup.clone()).is_ok() && !passes(&setup) {
                return (setup, format!("{}: {change}, was {old}", sound.name));
            }
        }
    }
}

/// Gives the cases that one edit did not cure. Every cure that is offered must pass.
fn missed(seed: u64, count: usize) -> Vec<String> {
    let mut rng = Rng::new(seed, "broken");
    let mut missed = Vec::new();
    for _ in 0..count {
        let (setup, change) = broken(&mut rng);
        let found = cures(&setup);
        for cure in &found.cures {
            assert!(passes(&cured(&setup, cure)), "{change}: {cure:?}");
        }
        let best = found.cures.first().filter(|cure| cure.edits.len() == 1);
        println!(
            "{change} [{} runs] {}",
            found.runs,
            best.map_or(format!("MISSED {}", found.faults[0]), |it| it.edits[0].to_string())
        );
        missed.extend(best.is_none().then_some(change));
    }
    missed
}

#[test]
fn a_few_broken_scenarios_are_cured_by_one_edit() {
    assert_eq!(missed(0, 3), [""; 0]);
}

#[test]
#[ignore = "makes some thousands of runs"]
fn of_fifty_broken_scenarios_forty_five_are_cured_by_one_edit() {
    let missed = missed(2, 50);
    assert!(missed.len() <= 5, "{missed:#?}");
}
