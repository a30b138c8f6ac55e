//! Writing to the open scenario's file, and reloading it, lose no branch.

use crate::branches::forked;
use crate::window::{Window, YARD};
use egui_kittest::kittest::Queryable;
use std::fs;
use tickscope_testkit::Run;

/// The branch `blind`, beside `main`, at a tick on which only the guard of `main` has a target.
fn with_a_named_branch() -> Window {
    let mut window = forked();
    window.enter("Branch name", "blind");
    window.go_to(130);
    window
}

fn assert_both_branches_play(window: &mut Window) {
    window.click("Branches");
    for (branch, sees) in [("main", true), ("blind", false)] {
        window.click(branch);
        assert_eq!((window.now(), window.has_target("guard")), (130, sees), "{branch}");
    }
}

#[test]
fn a_change_to_the_file_keeps_every_branch_with_its_name() {
    let mut window = with_a_named_branch();
    window.click("main");
    fs::write(window.path("scene.ron"), YARD.replace("(1, 2)", "(1.5, 3)")).unwrap();
    window.settle();
    assert_eq!(window.at("walker").y, 3.0);
    assert_both_branches_play(&mut window);
    assert_eq!(window.at("walker").y, 3.0);
}

#[test]
fn saving_a_value_keeps_every_branch_with_its_name() {
    let mut window = with_a_named_branch();
    window.click("Values");
    window.click("every monster");
    window.set("state_time", "7");
    window.harness.get_all_by_label("More for state_time").next().unwrap().click();
    window.settle();
    window.click("Save to the scenario file");
    assert!(fs::read_to_string(window.path("scene.ron")).unwrap().contains("state_time: 7"));
    assert_both_branches_play(&mut window);
}

#[test]
fn a_branch_saved_over_its_scenario_runs_as_it_did_on_the_screen_and_for_as_long() {
    let original = tickscope_fixtures::file("pathing/corner-snag.ron").unwrap();
    let original = std::str::from_utf8(original).unwrap();
    let mut window = Window::with(tickscope::registry(), original);
    let file = window.path("scene.ron");
    let length = Run::file(&tickscope::registry(), &file).ticks().len();
    window.go_to(50);
    window.go_to(0);
    window.click("Add tool");
    let floor = window.harness.get_by_label("Viewport").rect().center() - egui::vec2(0.0, 60.0);
    window.mouse(floor, true);
    window.mouse(floor, false);
    assert_eq!(window.tick().frame.agents.len(), 3);

    window.menu("File", "Save as a scenario…");
    window.enter("Path", file.to_str().unwrap());
    window.click("Replace");
    let saved = fs::read_to_string(&file).unwrap();
    assert!(original.lines().all(|line| saved.contains(line)), "{saved}");
    let run = Run::file(&tickscope::registry(), &file);
    window.go_to(200);
    assert_eq!((run.ticks().len(), run.ticks()[200].hash), (length, window.tick().hash));
    assert_eq!(window.tick().frame.agents.len(), 3);
    window.click("Branches");
    window.click("main");
    assert_eq!(window.tick().frame.agents.len(), 2);

    // Now that the file adds the agent, no branch adds it again.
    window.press(egui::Key::Home);
    fs::write(&file, saved.replace("radius: 10", "radius: 9")).unwrap();
    window.settle();
    for branch in ["add monster at 0", "main"] {
        window.click(branch);
        assert_eq!(window.tick().frame.agents.len(), 3, "{branch}");
    }
}

#[test]
fn walls_that_were_guessed_are_told_of() {
    let mut window = Window::yard();
    let layer =
        r#"<layer name="Walls" width="2" height="1"><data encoding="csv">1,0</data></layer>"#;
    let size = r#"orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8""#;
    fs::write(window.path("a.tmx"), format!("<map {size}>{layer}</map>")).unwrap();
    let scenario = r#"(level: File(path: "a.tmx"), kinds: {}, agents: [])"#;
    fs::write(window.path("a.ron"), scenario).unwrap();
    window.open(&window.path("a.ron"));
    window.expect("the walls were guessed to be the layer \"Walls\"");
}
