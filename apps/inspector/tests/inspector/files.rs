use crate::branches::forked;
use crate::window::{Window, YARD};
use egui::{Key, Modifiers, ViewportCommand, ViewportEvent, ViewportId};
use std::fs;
use tickscope_timeline::Recording;

/// Draws the next frame, and says whether it sent this to the window.
fn sends(window: &mut Window, command: &ViewportCommand) -> bool {
    window.harness.step();
    window.harness.output().viewport_output[&ViewportId::ROOT].commands.contains(command)
}

/// Clicks the window's close button, and says whether it was held open.
fn close_is_refused(window: &mut Window) -> bool {
    let viewport = window.harness.input_mut().viewports.entry(ViewportId::ROOT).or_default();
    viewport.events.push(ViewportEvent::Close);
    let refused = sends(window, &ViewportCommand::CancelClose);
    window.settle();
    refused
}

#[test]
fn closing_asks_only_about_unsaved_work() {
    let mut undone = forked();
    undone.press_with(Modifiers::COMMAND, Key::Z);
    assert!(!close_is_refused(&mut undone));

    let mut window = forked();
    assert!(close_is_refused(&mut window));
    window.expect("Save your work?");
    window.click("Cancel");
    assert!(!sends(&mut window, &ViewportCommand::Close));
    assert!(close_is_refused(&mut window));
    window.click("Discard");
    assert!(sends(&mut window, &ViewportCommand::Close));
}

#[test]
fn saving_from_the_close_prompt_closes_only_once_every_branch_is_written() {
    let mut window = forked();
    assert!(close_is_refused(&mut window));
    window.click("Save");
    window.enter("Path", window.path("missing/work.mcap").to_str().unwrap());
    window.expect("work.mcap");
    assert!(close_is_refused(&mut window));

    window.click("Save");
    window.enter("Path", window.path("work").to_str().unwrap());
    assert!(sends(&mut window, &ViewportCommand::Close));
    assert_eq!(Recording::open(window.path("work.mcap")).unwrap().branches().len(), 2);
}

#[test]
fn a_bad_file_gives_its_line_and_leaves_the_run_untouched() {
    let mut window = Window::yard();
    window.go_to(40);
    let hash = window.tick().hash;
    fs::write(window.path("bad.ron"), YARD.replace("radius: 6", "radios: 6")).unwrap();
    fs::write(window.path("bad.mcap"), "not a recording").unwrap();
    for (name, message) in
        [("bad.ron", "bad.ron:12:"), ("bad.mcap", "bad.mcap: "), ("none.ron", "no such file")]
    {
        window.press_with(Modifiers::COMMAND, Key::O);
        window.enter("Path", window.path(name).to_str().unwrap());
        window.expect(message);
        assert_eq!((window.now(), window.tick().hash), (40, hash));
    }
}

#[derive(Debug)]
struct Dropped(std::path::PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &std::path::Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|error| error.to_string())
    }
}

#[test]
fn a_dropped_file_opens_and_plays() {
    let mut window = Window::yard();
    let path = window.path("other.ron");
    fs::write(&path, YARD.replace("\"guard\"", "\"warden\"")).unwrap();
    window.harness.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(path)));
    window.settle();
    assert!(window.tick().named("warden").is_some() && window.now() > 0);
}

#[test]
fn a_changed_scenario_is_replayed_to_the_same_tick_with_the_old_run_as_ghosts() {
    let mut window = Window::yard();
    window.go_to(130);
    fs::write(window.path("scene.ron"), YARD.replace("radius: 6", "radius: (")).unwrap();
    window.frames(1);
    window.settle();
    window.expect("scene.ron:12:");
    assert!(window.has_target("guard"));

    fs::write(window.path("scene.ron"), YARD.replace("radius: 6", "radius: 1.5")).unwrap();
    window.settle();
    assert!(window.now() == 130 && !window.has_target("guard"));
    window.expect("ghosts: before the reload");
    assert!(!window.shows("scene.ron:12:"));
}

#[test]
fn saving_a_value_changes_one_line_of_the_scenario() {
    let mut window = Window::yard();
    window.click("Values");
    window.click("every monster");
    window.set("state_time", "7");
    window.set("radius", "2.5");
    egui_kittest::kittest::Queryable::get_all_by_label(&window.harness, "More for radius")
        .next()
        .unwrap()
        .click();
    window.settle();
    window.click("Save to the scenario file");
    let saved = fs::read_to_string(window.path("scene.ron")).unwrap();
    assert_eq!(saved, YARD.replace("radius: 6", "radius: 2.5"));
    assert_eq!(
        window.tick().commands.len(),
        1,
        "only the edit that is not in the file is repeated"
    );
}

#[test]
fn the_viewport_is_saved_as_a_picture_and_the_branch_as_a_scenario() {
    let mut window = forked();
    window.go_to(130);
    window.menu("File", "Save a picture…");
    window.enter("Path", window.path("view.svg").to_str().unwrap());
    assert!(fs::read_to_string(window.path("view.svg")).unwrap().contains(">guard<"));

    window.menu("File", "Save as a scenario…");
    window.enter("Path", window.path("blind.ron").to_str().unwrap());
    let run = tickscope_testkit::Run::file(&tickscope::registry(), window.path("blind.ron"));
    assert_eq!(run.ticks()[130].hash, window.tick().hash);
}

#[test]
#[cfg(all(feature = "bundled", target_os = "linux"))]
fn with_no_display_it_says_so_and_points_to_the_headless_command() {
    let mut program = std::process::Command::new(env!("CARGO_BIN_EXE_tickscope-inspector"));
    let output = program.env_clear().output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(said.contains("no display") && said.contains("`tickscope run"), "{said}");
    assert_eq!(output.status.code(), Some(2));
}

#[test]
fn a_first_file_that_is_broken_opens_once_it_is_mended() {
    let mut window = Window::with(tickscope::registry(), "Scenario(kinds: ");
    window.expect("scene.ron:1:");
    assert!(window.harness.state().tick().is_none());
    fs::write(window.path("scene.ron"), YARD).unwrap();
    window.settle();
    assert!(window.now() > 0 && !window.shows("scene.ron:1:"));
}
