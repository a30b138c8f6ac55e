//! Traces and levels are stored as their changes, and must come back as they were.

use crate::toy::{Scratch, all, every_shape};
use std::sync::Arc;
use tickscope_core::prelude::*;
use tickscope_core::{
    AgentSpec, Grid, Kind, LayerSpec, Region, RegionKind, Rng, Scheduled, Setup, Shape, Watch,
    World,
};
use tickscope_timeline::{Mover, Recording, Timeline};

/// Traces something else on most ticks.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Babble {}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Memory {
    numbers: Vec<f32>,
    time: f64,
    words: String,
}

impl Behaviour for Babble {
    const NAME: &'static str = "toy.babble";
    type State = Memory;

    fn decide(&self, state: &mut Memory, intent: &mut Intent, cx: &mut Cx<'_>) {
        const PEN: Pen = Pen::new("babble", Meaning::Guide);
        let (rng, at) = (&mut cx.rng, cx.me.at());
        let number = |rng: &mut Rng| {
            [rng.normal(), at.x, 0.0, -0.0, 1e-9 * rng.unit(), 1e20, f32::INFINITY][rng.below(7)]
        };
        intent.move_at(rng.direction());
        state.time += 0.1;
        state.numbers.resize(if rng.chance(0.3) { rng.below(9) } else { state.numbers.len() }, 1.5);
        state
            .numbers
            .iter_mut()
            .for_each(|it| *it = if rng.chance(0.5) { number(rng) } else { *it });
        let words = ["é", "è", "1.", "-", "0.123456", "12345678", "..", "e5", "\"", "0.1000000"];
        state.words = String::from_iter((0..rng.below(6)).map(|_| words[rng.below(words.len())]));
        if rng.chance(0.8) {
            cx.trace.why("babbling").detail(format_args!(
                "{} at {:.4}, {}",
                state.words,
                at.x,
                number(rng)
            ));
        }
        for _ in 0..rng.below(4) {
            cx.trace.below((["a", "b"][rng.below(2)], number(rng)), ("c", number(rng)));
            cx.trace.value(["a", "d"][rng.below(2)], number(rng));
            cx.trace.choice(
                format_args!("{}", words[rng.below(words.len())]),
                number(rng),
                rng.chance(0.5),
            );
        }
        let (width_deg, runs) =
            (number(rng), vec![(IVec2::new(-3, rng.below(9) as i32), 7); rng.below(3)]);
        let more = [
            Shape::View { eye: at, heading: 1.0, width_deg, reach: 2.0 },
            Shape::Tiles(runs),
            Shape::Path(vec![at; rng.below(7)]),
        ];
        for shape in every_shape(at).into_iter().chain(more).filter(|_| rng.chance(0.6)) {
            cx.trace.draw(PEN, || shape);
        }
    }
}

fn babblers(count: usize) -> (Registry, Setup) {
    let stack = vec![LayerSpec::new(Babble::NAME); 2];
    let level = Level::from(Grid::from_fn(IVec2::splat(256), 1.0, |_| Grid::FLOOR).unwrap());
    let setup =
        Setup::default().with_level(level).with_kind("k", Kind::new(Body::disc(0.4, 3.0), stack));
    (
        Registry::new().behaviour::<Babble>().clone(),
        setup.with_agent(AgentSpec::new("k", Vec2::splat(100.0)).group(count, 20.0)),
    )
}

#[test]
fn any_trace_comes_back_as_it_was() {
    for count in [3, 300] {
        let (registry, setup) = babblers(count);
        let (mut world, mut watch) =
            (World::new(&registry, setup.clone()).unwrap(), Watch::NONE.and("k-3"));
        let ticks = Vec::from_iter((0..70).map(|tick| {
            watch.first = [20, 20, 0, 1][tick / 5 % 4];
            Arc::new(world.step(&watch))
        }));
        let file = Scratch::recording(&setup, Mover::World, &ticks);
        let read = all(&Recording::open(file.path()).unwrap().current().history);
        assert_eq!(read.len(), ticks.len());
        read.iter().zip(&ticks).for_each(|(read, made)| {
            assert_eq!(format!("{:?}", read.decisions), format!("{:?}", made.decisions))
        });
    }
}

#[test]
fn each_version_of_a_level_comes_back_and_a_painted_tile_takes_few_bytes() {
    let (registry, mut setup) = babblers(0);
    let door =
        serde_json::to_value(Region::new(RegionKind::Door, [Vec2::ZERO, Vec2::X, Vec2::ONE]))
            .unwrap();
    setup.commands.extend((1..1300).map(|tick| {
        let command = match tick % 100 {
            7 => Command::set("regions/gate", door.clone()).unwrap(),
            50 => Command::set("regions/gate", serde_json::Value::Null).unwrap(),
            _ => Command::Paint {
                tiles: vec![IVec2::new(tick % 250, tick / 250 % 3)],
                cost: (tick % 9) as u8,
            },
        };
        Scheduled { tick: tick as u64, command }
    }));
    let mut world = World::new(&registry, setup.clone()).unwrap();
    let levels =
        Vec::from_iter((0..1300).map(|_| world.step(&Watch::NONE).frame.level.fingerprint()));
    let (mut timeline, file) = (Timeline::new(&registry, setup).unwrap(), Scratch::new());
    timeline.set_budget(4 << 20);
    timeline.extend_to(1299).unwrap();
    timeline.save(file.path()).unwrap();
    assert!(std::fs::metadata(file.path()).unwrap().len() < 600 * 1300);
    for history in
        [&timeline.current().history, &Recording::open(file.path()).unwrap().current().history]
    {
        for tick in (0..1300).rev().step_by(13) {
            assert_eq!(
                history.tick(tick).unwrap().frame.level.fingerprint(),
                levels[tick as usize],
                "tick {tick}"
            );
        }
    }
}
