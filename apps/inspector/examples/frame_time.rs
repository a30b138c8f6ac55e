//! Measures the time that the inspector's own thread takes to lay out and tessellate a frame, with
//! 10,000 agents on a map of 1024 by 1024 tiles. It needs no display, and leaves out the GPU.
//!
//! `cargo run --release -p tickscope-inspector --example frame_time [FILE]`

use eframe::App;
use egui::{Context, Event, Key, RawInput, Rect, pos2};
use std::path::PathBuf;
use std::time::{Duration, Instant};
use tickscope_inspector::{Gallery, Inspector};

const SIDE: usize = 1024;
const AGENTS: usize = 10_000;
const FRAMES: usize = 120;

fn main() -> std::io::Result<()> {
    let folder = tempfile::tempdir()?;
    let crowd = folder.path().join("crowd.ron");
    std::fs::write(&crowd, crowd_scenario())?;
    let file = std::env::args_os().nth(1).map_or(crowd, PathBuf::from);

    let ctx = Context::default();
    let mut inspector = Inspector::new(&ctx, tickscope::registry(), Gallery::new().opening(file));
    inspector.wait_for_work();
    measure("playing", &ctx, &mut inspector, None);
    measure("paused", &ctx, &mut inspector, Some(Key::Space));
    measure("simulating ahead", &ctx, &mut inspector, Some(Key::End));
    Ok(())
}

/// Presses a key, then draws at 60 frames a second without waiting for the workers.
#[expect(clippy::disallowed_methods, reason = "it is a stopwatch")]
fn measure(name: &str, ctx: &Context, inspector: &mut Inspector, mut key: Option<Key>) {
    let mut frame = eframe::Frame::_new_kittest();
    let mut draw = |_| {
        let modifiers = egui::Modifiers::NONE;
        let event = |key, pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers,
        };
        let input = RawInput {
            screen_rect: Some(Rect::from_min_max(pos2(0.0, 0.0), pos2(1920.0, 1080.0))),
            events: key
                .take()
                .into_iter()
                .flat_map(|key| [event(key, true), event(key, false)])
                .collect(),
            ..RawInput::default()
        };
        let began = Instant::now();
        let mut output = ctx.run_ui(input, |ui| inspector.ui(ui, &mut frame));
        ctx.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
        let taken = began.elapsed();
        output.drop_without_applying_deltas();
        std::thread::sleep((Duration::from_secs(1) / 60).saturating_sub(taken));
        taken
    };
    let mut times: Vec<Duration> = (0..FRAMES).map(&mut draw).collect();
    times.sort();
    let Some(tick) = inspector.tick() else { return eprintln!("the file could not be opened") };
    println!(
        "{name:<17} median {:>8.2?}   95th percentile {:>8.2?}   ({} agents, tick {})",
        times[FRAMES / 2],
        times[FRAMES * 95 / 100],
        tick.frame.agents.len(),
        tick.frame.tick,
    );
}

/// A crowd that crosses a hall of pillars.
fn crowd_scenario() -> String {
    let row = |y: usize| -> String {
        (0..SIDE).map(|x| if x % 16 < 3 && y % 16 < 3 { '#' } else { '.' }).collect()
    };
    let rows: Vec<String> = (0..SIDE).map(row).collect();
    format!(
        r#"(
            ticks: 100000,
            level: Rows(rows: {rows:?}),
            kinds: {{"walker": (
                body: Disc(radius: 0.4, max_speed: 2),
                stack: [("steering.arrive", ()), ("steering.avoid", ())],
            )}},
            agents: [(kind: "walker", at: (520, 520), count: {AGENTS}, scatter: 400, goal: (520, 520))],
        )"#
    )
}
