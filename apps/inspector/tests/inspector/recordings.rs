use crate::window::{Window, YARD};
use egui::Key;
use std::path::Path;
use tickscope_core::{Registry, Setup, Watch, World};
use tickscope_inspector::Gallery;
use tickscope_timeline::{Mover, Recorder};

/// A recording under way. `claimed` is the scenario that the file says was run.
struct Taping {
    world: World,
    recorder: Recorder,
}

impl Taping {
    fn start(path: &Path, mover: Mover, claimed: &str) -> Self {
        let setup = |text| -> Setup { tickscope_testkit::setup(&tickscope::registry(), text) };
        let world = World::new(&tickscope::registry(), setup(YARD)).unwrap();
        Self { world, recorder: Recorder::create(path, &setup(claimed), mover).unwrap() }
    }

    fn record(&mut self, ticks: usize) {
        (0..ticks).for_each(|_| self.recorder.push(self.world.step(&Watch::default())).unwrap());
    }
}

fn recorded(registry: Registry, mover: Mover, claimed: &str) -> Window {
    let mut window = Window::new(registry, |folder| {
        let mut taping = Taping::start(&folder.join("run.mcap"), mover, claimed);
        taping.record(200);
        taping.recorder.finish().unwrap();
        Gallery::new().opening(folder.join("run.mcap"))
    });
    window.press(Key::Home);
    window
}

#[test]
fn a_recording_is_viewed_with_no_plugins_and_play_stops_at_its_end() {
    let mut window = recorded(Registry::new(), Mover::World, YARD);
    window.expect("can show the recording but not run it again");
    window.go_to(195);
    window.expect("Plot distance");
    window.click("Values");
    window.expect("The values cannot be worked out");
    window.press(Key::Space);
    assert_eq!(window.now(), 199);
    window.click("Play");
    assert!(window.now() < 20, "it starts again");
}

#[test]
fn it_says_where_todays_code_leaves_a_recording_and_shows_what_was_recorded() {
    let mut window =
        recorded(tickscope::registry(), Mover::World, &YARD.replace("radius: 6", "radius: 1"));
    window.click("Go there");
    window.expect(&format!("leaves this recording at tick {}", window.now()));
    assert!(window.has_target("guard"));
}

#[test]
fn an_edit_forks_a_recording_and_plays_on_past_its_end() {
    let mut window = recorded(tickscope::registry(), Mover::World, YARD);
    window.set("radius", "1");
    window.go_to(130);
    assert!(!window.has_target("guard"));
    window.go_to(250);
}

#[test]
fn on_a_games_recording_an_edit_shows_what_the_brain_would_have_decided() {
    let mut window = recorded(tickscope::registry(), Mover::Game, YARD);
    window.go_to(130);
    let recorded = window.at("guard");
    window.go_to(10);
    window.set("radius", "1");
    window.go_to(130);
    window.expect("What if");
    assert!(!window.has_target("guard"));
    assert_eq!(window.at("guard"), recorded);
    assert!(!window.shows("Pose and starting intent"));
}

#[test]
fn it_follows_a_recording_that_a_game_is_still_writing() {
    let mut window = Window::yard();
    let path = window.path("live.mcap");
    let mut taping = Taping::start(&path, Mover::Game, YARD);
    // The recorder takes a block only once it has written the one before.
    taping.record(125);
    window.open(&path);
    window.expect("still being written");
    window.press(Key::End);
    assert!(window.now() >= 59);

    taping.record(25);
    taping.recorder.finish().unwrap();
    window.frames(100);
    assert_eq!(window.now(), 149);
    assert!(!window.shows("still being written"));
}
