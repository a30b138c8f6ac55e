//! A game whose guard goes wrong after ten minutes, and stays so until you cure it from outside.
//! `docs/games.md` takes you through it.
//!
//! `cargo run --release -p tickscope --example night_watch -- night`

#[path = "../common/collision.rs"]
mod collision;
mod game;

use game::{DT, MIDNIGHT, NightWatch};
use std::path::PathBuf;
use std::time::Duration;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).unwrap_or("night".into()));
    let mut game = NightWatch::new(&folder)?;
    while !game.is_caught() {
        game.step()?;
        game.ai.notices().iter().for_each(|notice| println!("{notice}"));
        // The first ten minutes go by at once, and the rest in real time.
        if game.frame == MIDNIGHT {
            let live = folder.join("live.mcap");
            game.ai.record(&live)?;
            println!("Ten minutes have passed. To look on, open {}", live.display());
        } else if game.frame > MIDNIGHT {
            std::thread::sleep(Duration::from_secs_f32(DT));
        }
    }
    println!("The guard has caught the thief.");
    Ok(game.ai.stop_recording()?)
}
