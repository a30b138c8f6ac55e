//! A ghoul that hunts a hero round a wall, in a Bevy app with no window.
//!
//! `cargo run -p tickscope-bevy --example ghoul`

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;
use tickscope_bevy::{Acted, Agent, Mover, TickscopePlugin};

const KINDS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/kinds.ron");

fn spawn(mut commands: Commands) {
    commands.spawn((Transform::from_xyz(5.5, 0.0, -0.5), Agent::new("hero")));
    commands.spawn((Transform::from_xyz(0.5, 0.0, -0.5), Agent::new("ghoul"), Mover::TURNING));
}

fn bite(mut actions: MessageReader<Acted>, mut exit: MessageWriter<AppExit>) {
    for Acted { agent, name, target, .. } in actions.read() {
        println!("{agent} uses {name} on {target:?}");
        exit.write(AppExit::Success);
    }
}

pub(crate) fn app() -> Result<App> {
    let mut app = App::new();
    app.add_plugins((TimePlugin, TickscopePlugin::load(KINDS)?));
    app.add_systems(Startup, spawn).add_systems(FixedUpdate, bite);
    app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    Ok(app)
}

#[cfg_attr(test, allow(dead_code, reason = "the tests include this file and call `app`"))]
fn main() -> Result {
    let mut app = app()?;
    while app.should_exit().is_none() {
        app.update();
    }
    Ok(())
}
