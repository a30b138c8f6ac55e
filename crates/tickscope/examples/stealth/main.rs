//! A stealth game with its own entities and movement: guards that patrol, hear, shout, shoot and
//! patch themselves up, a camera, and a hero with stones to throw.
//!
//! `cargo run -p tickscope --example stealth -- stealth.mcap`, then open that in the inspector.

#[path = "../common/collision.rs"]
mod collision;
mod game;
mod layers;

use game::{DT, Stealth};
use tickscope::Vec2;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut game = Stealth::new((3.5, 4.5))?;
    game.add("guard", (10.5, 5.0)).heading = std::f32::consts::PI;
    game.add("guard", (15.5, 7.5)).patrol = vec![Vec2::new(18.0, 7.5), Vec2::new(15.0, 4.0)];
    game.add("camera", (8.5, 1.5));
    game.add("medkit", (12.0, 8.0));
    if let Some(path) = std::env::args().nth(1) {
        game.ai.record(path)?;
    }

    // What a player might do: lure the first guard east, slip in behind it, knock it out and run.
    for frame in 0..(20.0 / DT) as u32 {
        match frame {
            30 => _ = game.throw_stone((16.5, 4.5)),
            120 => game.send_hero((8.5, 8.0))?,
            540 => (game.entities[1].health, game.entities[1].stunned_for) = (30.0, 6.0),
            550 => game.send_hero((1.5, 8.0))?,
            // The east room is now far behind the player.
            600 => game.unload(2)?,
            1100 => game.entities[2].is_loaded = true,
            _ => {}
        }
        game.step()?;
    }
    println!("The hero ends with {} health.", game.entities[0].health);
    Ok(game.ai.stop_recording()?)
}
