//! Find a cure, Shrink and Explore.

use crate::window::Window;
use egui::Key;

const SWAP: &str = "pathing.classic to pathing.follow";

fn snag() -> (Window, &'static str) {
    let text =
        std::str::from_utf8(tickscope_fixtures::file("pathing/corner-snag.ron").unwrap()).unwrap();
    let mut window = Window::yard();
    std::fs::write(window.path("snag.ron"), text).unwrap();
    window.open(&window.path("snag.ron"));
    window.press(Key::End);
    window.click("Faults");
    (window, text)
}

#[test]
fn a_cure_opens_as_a_branch_with_ghosts_and_is_saved_with_the_comments_kept() {
    let (mut window, text) = snag();
    window.click("grunt: stuck");
    window.click("Find a cure");
    window.expect("works up to 0.49");
    window.expect("holds on 8 of 8 nearby seeds and starts");
    window.press(Key::End);
    for cure in ["radius 0.6 to 0.4", SWAP, SWAP] {
        window.click(&format!("Try {cure}"));
        assert!(window.now() == 599 && window.at("grunt").distance(window.at("hero")) < 1.5);
        window.expect("ghosts: main");
    }
    assert_eq!(window.tick().named("grunt").unwrap().0.radius(), 0.6);

    window.click(&format!("Save {SWAP}"));
    assert_eq!(window.text("snag.ron"), text.replace("pathing.classic", "pathing.follow"));
    window.expect("No faults so far");
    assert!(!window.shows("nearby seeds"));
}

#[test]
fn shrinking_writes_a_smaller_scenario_and_opens_it_on_its_fault() {
    let (mut window, text) = snag();
    window.click("Shrink…");
    window.click("Shrink");
    window.expect("1 of 28 walls");
    window.expect("grunt: stuck");
    assert_eq!((window.now(), &*window.text("snag.ron")), (359, text));
    assert!(window.text("snag-shrunk.ron").contains("Corner snag, shrunk"));
}

#[test]
fn exploring_lists_faults_to_open_and_keeps_its_list_meanwhile() {
    let (mut window, _) = snag();
    window.enter("Runs to spend", "40");
    window.click("Explore");
    window.expect("Made 40 runs");
    window.expect("monster, monster.classic: Idle");
    window.click("1. grunt: stuck");
    window.click("Save");
    assert!(window.path("stuck-grunt-0.ron").is_file() && window.now() == 359);
    window.click("Clear Explored");
    assert!(!window.shows("Made 40 runs"));
}

#[test]
fn a_games_fault_is_restaged_and_cured_there() {
    let mut window = Window::yard();
    let setup = tickscope_testkit::fixture_setup(&tickscope::registry(), "pathing/corner-snag.ron");
    let mut game = tickscope::Game::new(&tickscope::registry(), setup.clone()).unwrap();
    game.record(window.path("game.mcap")).unwrap();
    for tick in tickscope_testkit::Run::new(&tickscope::registry(), setup).ticks() {
        let mut frame = game.frame(tick.frame.dt);
        for agent in &tick.frame.agents {
            frame.agent(agent.id.0, &agent.kind, agent.at()).name(&agent.name);
        }
        frame.think().unwrap();
    }
    game.stop_recording().unwrap();
    window.open(&window.path("game.mcap"));
    window.click("Faults");
    window.click("Find a cure");
    window.click("Restage");
    window.click(&format!("Try {SWAP}"));
    assert!(window.path("game-restaged.ron").is_file());
    assert!(window.at("grunt").distance(window.at("hero")) < 1.5);
}
