//! The soccer family, judged by where the ball and the players go.

mod classic;
mod figures;
mod fixtures;
mod keeper;
mod person;
mod pitchside;
mod referee;
mod team;

use pitchside::*;
use tickscope_core::prelude::*;
use tickscope_core::{LayerDetail, Setup, Shape, Tick, Watch, World};
use tickscope_testkit::Run;

fn run(setup: Setup) -> Run {
    Run::new(&REGISTRY, setup)
}

fn first_tick(setup: Setup) -> Tick {
    world(setup).step(&Watch::ALL)
}

/// The traces of an agent's layers, or of a coach or rule.
fn details<'a>(tick: &'a Tick, name: &str) -> impl Iterator<Item = &'a LayerDetail> + use<'a> {
    tick.layers(tick.source(name).unwrap()).filter_map(|(_, detail)| detail)
}

fn gizmos<'a>(tick: &'a Tick, name: &str, group: &str) -> Vec<(Meaning, &'a Shape)> {
    let all = details(tick, name).flat_map(|detail| &detail.gizmos);
    all.filter(|it| it.pen.group == group).map(|it| (it.pen.meaning, &it.shape)).collect()
}

fn intent(tick: &Tick, name: &str) -> Intent {
    *tick.named(name).unwrap().1
}

/// The velocity that this player asks the ball to leave with.
fn kick(tick: &Tick, name: &str) -> Option<Vec2> {
    intent(tick, name).action.and_then(|action| match action {
        Action::Kick { velocity, .. } => Some(velocity),
        _ => None,
    })
}

#[track_caller]
fn assert_near(found: Vec2, expected: [f32; 2], tolerance: f32) {
    assert!(found.distance(expected.into()) <= tolerance, "{found} is not {expected:?}");
}
