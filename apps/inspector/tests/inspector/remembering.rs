//! What outlasts the window: its settings, and unsaved work after a crash.

use crate::window::{Window, YARD};
use eframe::{App, Storage};
use egui::Key;
use egui::accesskit::Toggled;
use egui_kittest::kittest::{NodeT, Queryable};
use std::collections::BTreeMap;
use tickscope_inspector::{Gallery, Inspector};

#[derive(Default)]
struct Memory(BTreeMap<String, String>);

impl Storage for Memory {
    fn get_string(&self, key: &str) -> Option<String> {
        self.0.get(key).cloned()
    }

    fn set_string(&mut self, key: &str, value: String) {
        self.0.insert(key.to_owned(), value);
    }

    fn remove_string(&mut self, key: &str) {
        self.0.remove(key);
    }

    fn flush(&mut self) {}
}

/// The program, started with its backups in this folder and the yard in its gallery.
fn start(folder: tempfile::TempDir, settings: &Memory) -> Window {
    let path = folder.path().to_owned();
    let gallery = Gallery::new()
        .with_embedded([("yard.ron", YARD)], |_| None)
        .with_kinds(tickscope::READY_KINDS);
    let mut window = Window::of(folder, |ctx| {
        Inspector::new(ctx, tickscope::registry(), gallery)
            .with_settings(settings)
            .with_backups(path.join("backups"))
    });
    window.settle();
    window
}

/// The window goes with no chance to tidy up, and the program is started again.
fn crash(window: Window) -> Window {
    let Window { harness, folder } = window;
    drop(harness);
    start(folder, &Memory::default())
}

fn with_a_file() -> Window {
    let mut window = start(tempfile::tempdir().unwrap(), &Memory::default());
    std::fs::write(window.path("scene.ron"), YARD).unwrap();
    window.open(&window.path("scene.ron"));
    window.press(Key::Home);
    window
}

#[test]
fn panels_theme_gizmo_groups_and_recent_files_are_remembered_and_damage_is_survived() {
    let (mut window, mut settings) = (with_a_file(), Memory::default());
    window.click("Stack");
    window.menu("View", "Light");
    let viewport = |window: &Window| window.harness.get_by_label("Viewport").rect();
    let edge = viewport(&window).left_center() - egui::vec2(2.0, 0.0);
    window.mouse(edge, true);
    window.move_to(edge + egui::vec2(30.0, 0.0));
    window.mouse(edge + egui::vec2(60.0, 0.0), false);
    let left = viewport(&window).left();
    assert!(left > edge.x + 25.0);
    window.menu("Gizmos", "aggro");
    window.harness.state_mut().save(&mut settings);

    let mut window = start(window.folder, &settings);
    window.expect("Add a layer to monster");
    assert_eq!(viewport(&window).left(), left);
    // The harness sets a theme of its own.
    let ctx = egui::Context::default();
    drop(Inspector::new(&ctx, tickscope::registry(), Gallery::new()).with_settings(&settings));
    assert_eq!(ctx.theme(), egui::Theme::Light);
    window.click("Gizmos");
    assert_eq!(
        window.harness.get_by_label("aggro").accesskit_node().toggled(),
        Some(Toggled::False)
    );
    window.press(Key::Escape);
    window.click("File");
    window.harness.get_by_label_contains("Open recent").click();
    window.settle();
    window.click("scene.ron");
    window.click("Changes");
    window.expect("Nothing differs from scene.ron");

    let whole = &settings.0["tickscope"];
    assert!(whole.contains("zoom:1.0"));
    for damaged in [
        "",
        &whole[..7],
        &whole[..40],
        &whole.replace("zoom:1.0", "zoom:0.0").replace("Stack", "Decision"),
    ] {
        window =
            start(window.folder, &Memory([("tickscope".to_owned(), damaged.to_owned())].into()));
        assert!(
            window.now() > 0
                && !window.shows("Add a layer")
                && window.harness.ctx.zoom_factor() == 1.0
        );
    }
}

#[test]
fn changes_to_the_start_branches_and_input_are_restored_after_a_crash() {
    let mut window = with_a_file();
    window.click("Edit the start");
    window.gesture(&[(12.0, 5.0), (13.0, 5.0), (14.0, 5.0)]);
    window.press(Key::Space);
    window.harness.key_down(Key::D);
    window.frames(20);
    window.harness.key_up(Key::D);
    window.click("Pause");
    window.go_to(200);
    let main = window.tick().hash;
    window.go_to(10);
    window.set("radius", "1");
    window.go_to(200);
    window.click("Branches");
    window.enter("Branch name", "blind");
    let blind = window.tick().hash;

    // It is offered until it is answered for, and the restored work has a backup again.
    window = crash(window);
    window.click("Ask next time");
    for _ in 0..2 {
        window = crash(window);
        window.click("Restore");
        assert_eq!((window.now(), window.tick().hash), (200, blind));
    }
    window.click("Branches");
    window.click("main");
    assert_eq!(window.tick().hash, main);
    window.control_key(Key::S);
    assert_eq!(window.text("scene.ron"), YARD.replace("(12, 5)", "(14, 5)"));

    window = crash(window);
    window.click("Discard");
    assert!(!crash(window).shows("Restore your work?"));
}

/// The files stand for what users have stored. Once released, they must never be written again.
#[test]
fn a_stored_backup_and_stored_settings_open_whole() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("backups")).unwrap();
    std::fs::write(folder.path().join("backups/0.json"), include_str!("backup-1.json")).unwrap();
    let settings = Memory([("tickscope".into(), include_str!("settings-1.ron").into())].into());
    let ctx = egui::Context::default();
    drop(Inspector::new(&ctx, tickscope::registry(), Gallery::new()).with_settings(&settings));
    assert_eq!(ctx.theme(), egui::Theme::Light);

    let mut window = start(folder, &settings);
    window.click("Restore");
    assert_eq!((window.now(), window.at("guard")), (200, (14.0, 5.0).into()));
    assert!(!window.has_target("guard") && window.at("hero").x > 3.0);
    window.click("Branches");
    window.click("main");
    window.go_to(200);
    assert!(window.has_target("guard"));
}

#[test]
fn restored_work_joins_what_the_file_has_gained_or_warns_that_it_cannot() {
    let longer = YARD.replace("ticks: 300", "ticks: 400");
    let no_guard = YARD.replace(r#"(name: "guard", kind: "monster", at: (12, 5)),"#, "");
    for (theirs, fits) in [(longer, true), (no_guard, false)] {
        let mut window = with_a_file();
        window.click("Edit the start");
        window.gesture(&[(12.0, 5.0), (13.0, 5.0), (14.0, 5.0)]);
        window = crash(window);
        std::fs::write(window.path("scene.ron"), &theirs).unwrap();
        window.click("Restore");
        assert_eq!(window.at("guard"), (14.0, 5.0).into());
        assert_eq!(window.shows("does not fit the unsaved changes"), !fits);
        assert_eq!(window.text("scene.ron"), theirs);
        if fits {
            window.control_key(Key::S);
            assert_eq!(window.text("scene.ron"), theirs.replace("(12, 5)", "(14, 5)"));
        }
    }
}

#[test]
fn a_scene_with_no_file_and_a_fork_of_a_recording_are_restored() {
    let mut window = with_a_file();
    window.go_to(100);
    window.menu("File", "Save recording");
    window.enter("Path", window.path("run.mcap").to_str().unwrap());
    window.open(&window.path("run.mcap"));
    window.press(Key::Home);
    window.go_to(10);
    window.set("radius", "1");
    window.go_to(130);
    window = crash(window);
    window.click("Restore");
    assert!(window.now() == 130 && !window.has_target("guard"));

    window.menu("File", "New scene");
    window.click("Discard");
    window.menu("Add a kind", "A walker");
    window.gesture(&[(5.0, 5.0)]);
    window = crash(window);
    window.click("Restore");
    assert_eq!(window.at("walker"), (5.0, 5.0).into());
    assert!(window.has_unsaved_work());
}

#[test]
fn nothing_is_offered_of_work_that_was_saved_or_given_up_or_is_open_elsewhere() {
    let mut window = with_a_file();
    window.click("Edit the start");
    window.press(Key::Delete);
    let backups = window.path("backups");
    let other = Window::of(tempfile::tempdir().unwrap(), |ctx| {
        Inspector::new(ctx, tickscope::registry(), Gallery::new()).with_backups(&backups)
    });
    assert!(!other.shows("Restore your work?"));

    window.control_key(Key::S);
    window = crash(window);
    assert!(!window.shows("Restore your work?"));
    window.press(Key::Delete);
    window.menu("File", "Quit");
    window.click("Discard");
    std::fs::write(backups.join("7.json"), "{\"version\": 1, \"tit").unwrap();
    assert!(!crash(window).shows("Restore your work?"));
}

#[test]
fn the_timeline_shrinks_again_after_a_scene_with_many_layers() {
    let mut window = Window::yard();
    let height = |window: &Window| window.harness.get_by_label("Timeline").rect().height();
    let usual = height(&window);
    let tall = YARD.replace(r#"("chase.classic", ()),"#, &r#"("chase.classic", ()),"#.repeat(9));
    for (text, is_taller) in [(&*tall, true), (YARD, false)] {
        let path = window.path(if is_taller { "tall.ron" } else { "short.ron" });
        std::fs::write(&path, text).unwrap();
        window.open(&path);
        assert_eq!(height(&window) > usual + 1.0, is_taller);
    }
}
