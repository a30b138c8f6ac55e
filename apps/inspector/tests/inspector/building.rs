//! Building a scene with the mouse. The first test is the walk through in `docs/inspector.md`.

use crate::window::{Window, YARD};
use egui::{Key, Modifiers, PointerButton};
use egui_kittest::kittest::{NodeT, Queryable};
use tickscope_core::Vec2;
use tickscope_testkit::Run;

const CAUGHT: &str = "distance(agents.sentry, agents.player) < 1.5";

/// As it is saved.
const TWO_ROOMS: &str = include_str!("two-rooms.ron");

fn new_scene() -> Window {
    let mut window = Window::yard();
    window.harness.set_size(egui::vec2(1280.0, 720.0));
    window.menu("File", "New scene");
    window
}

#[test]
fn a_guard_in_two_rooms_is_built_played_tuned_saved_and_kept_as_a_test() {
    let mut window = new_scene();
    window.expect("Editing the start");
    window.enter("name", "Two rooms");
    window.enter("columns", "18");
    window.enter("rows", "10");
    window.click("Wall tool");
    window.gesture(&[(9.5, 1.5), (9.5, 3.5)]);
    window.gesture(&[(9.5, 6.5), (9.5, 8.5)]);

    window.menu("Add a kind", "A guard");
    window.gesture(&[(2.0, 2.0)]);
    window.enter("Name", "sentry");
    window.click("Points tool");
    for point in [(3.0, 7.0), (12.0, 7.0), (6.0, 2.0)] {
        window.gesture(&[point]);
    }
    window.gesture(&[(12.0, 7.0), (12.5, 6.0), (13.0, 5.0)]);
    window.click("Kind player");
    window.gesture(&[(15.0, 2.0)]);
    window.enter("Query", CAUGHT);
    window.menu("Expect", "It holds eventually");

    // It goes on its round through the door, and chases the player once it sees them.
    window.go_to(450);
    assert!(
        window.at("sentry").distance(Vec2::new(3.0, 7.0)) < 1.0 && !window.has_target("sentry")
    );
    assert!(!window.shows("Editing the start"));
    window.press(Key::End);
    window
        .expect("On the timeline: Eventually distance(agents.sentry, agents.player) < 1.5\npassed");
    assert!(window.at("sentry").distance(Vec2::new(15.0, 2.0)) < 2.0);

    window.go_to(100);
    window.click("Agents");
    window.click("sentry");
    window.click("every guard");
    window.set("radius", "6");
    window.click("Changes");
    window.expect("6, was 8 (tick 100)");
    window.click("Save all");
    window.enter("Path", window.path("rooms").to_str().unwrap());
    assert_eq!(window.text("rooms.ron"), TWO_ROOMS);
    window.expect("Nothing differs from rooms.ron");
    window.assert_runs_as("rooms.ron", 1500);
    assert!(!window.has_unsaved_work());
}

#[test]
fn a_scene_with_its_players_keys_is_kept_as_a_test() {
    let mut window = Window::with(tickscope::registry(), TWO_ROOMS);
    window.press(Key::Space);
    window.harness.key_down(Key::W);
    window.frames(60);
    window.harness.key_up(Key::W);
    window.click("Pause");
    window.press(Key::End);
    assert!(window.at("player").y > 4.0);
    // The test is as long as the run was, though this starts it again.
    window.click("Edit the start");
    window.set("radius", "7");
    window.menu("File", "Export a test…");
    window.fill("Folder", window.path("kept").to_str().unwrap());
    window.click("Export");
    window.press(Key::End);
    let run = Run::file(&tickscope::registry(), window.path("kept/tests/scene.ron"));
    assert_eq!(
        (run.setup().expect.len(), run.ticks().last().unwrap().hash),
        (1, window.tick().hash)
    );
    run.assert_expectations();
}

#[test]
fn every_change_to_the_start_is_undone_in_turn_with_the_edits_of_the_run() {
    let mut window = Window::yard();
    let mut hashes = Vec::new();
    let mut note = |window: &mut Window| {
        window.go_to(140);
        hashes.push(window.tick().hash);
    };
    note(&mut window);
    window.click("Edit the start");
    window.gesture(&[(12.0, 5.0), (11.0, 5.0), (10.0, 4.0)]);
    note(&mut window);
    window.go_to(20);
    window.set("radius", "1");
    note(&mut window);
    window.click("Edit the start");
    window.control_key(Key::D);
    note(&mut window);
    window.click("Scene");
    window.click("Remove the kind player, with its agents");
    note(&mut window);
    assert!(hashes.windows(2).all(|pair| pair[0] != pair[1]));

    for (key, hashes) in
        [(Key::Z, Vec::from_iter(hashes.iter().rev())), (Key::Y, Vec::from_iter(&hashes))]
    {
        for hash in &hashes[1..] {
            window.control_key(key);
            window.go_to(140);
            assert_eq!(window.tick().hash, **hash);
        }
    }
    (1..hashes.len()).for_each(|_| window.control_key(Key::Z));
    assert!(!window.has_unsaved_work());
}

#[test]
fn several_agents_are_selected_moved_tuned_duplicated_and_deleted_as_one_edit() {
    for at_start in [true, false] {
        let mut window = Window::yard();
        window.click(if at_start { "Edit the start" } else { "Edit the run" });
        window.set("radius", "2");
        window.control_key(Key::D);
        let copy = window.at("guard-2");
        assert!(copy.distance(window.at("guard")) < 2.0);
        window.gesture_with(
            PointerButton::Primary,
            Modifiers::SHIFT,
            &[(9.0, 2.0), (12.0, 5.5), (16.0, 8.0)],
        );
        window.expect("and 1 more selected");
        window.gesture(&[(12.0, 5.0), (14.0, 5.0), (20.0, 6.0)]);
        assert_eq!(
            [window.at("guard"), window.at("guard-2")],
            [Vec2::new(20.0, 6.0), copy + Vec2::new(8.0, 1.0)]
        );
        window.go_to(1);
        assert!(
            !window.has_target("guard") && !window.has_target("guard-2"),
            "the copy has its radius"
        );
        window.press(Key::Home);
        window.click(if at_start { "Edit the start" } else { "Edit the run" });
        window.set("radius", "30");
        assert!(window.has_target("guard") && window.has_target("guard-2"));

        window.gesture_with(PointerButton::Primary, Modifiers::SHIFT, &[(2.0, 8.0)]);
        window.press(Key::Delete);
        assert_eq!(window.tick().frame.agents.len(), 1);
        window.control_key(Key::Z);
        assert_eq!(
            (window.tick().frame.agents.len(), window.tick().commands.is_empty()),
            (4, at_start)
        );
    }
}

#[test]
fn a_level_file_is_chosen_named_from_the_scenes_folder_and_copied_in_to_be_painted() {
    let mut window = new_scene();
    window.menu("Add a kind", "A walker");
    window.gesture(&[(20.0, 10.0)]);
    std::fs::write(
        window.path("hall.map"),
        "type octile\nheight 3\nwidth 5\nmap\n.....\n..@..\n.....\n",
    )
    .unwrap();
    window.click("Choose a level file…");
    window.enter("Path", window.path("hall.map").to_str().unwrap());
    assert!(window.at("walker").cmplt(Vec2::new(5.0, 3.0)).all());
    window.control_key(Key::S);
    window.enter("Path", window.path("scenes/hall.ron").to_str().unwrap());
    assert!(window.text("scenes/hall.ron").contains("level: File(path: \"../hall.map\"),"));

    window.click("Wall tool");
    window.gesture(&[(0.5, 0.5)]);
    window.expect("copy it into the scene first");
    window.click("Copy into the scene");
    window.gesture(&[(0.5, 0.5)]);
    window.control_key(Key::S);
    assert!(window.text("scenes/hall.ron").contains("\"..#..\",\n        \"#....\","));
}

#[test]
fn kinds_get_props_and_names_and_a_refusal_is_shown_by_its_field() {
    let mut window = Window::yard();
    window.click("Edit the start");
    window.click("Scene");
    window.click("Kind walker");
    window.enter("Name", "monster");
    window.expect("there is already a kind named `monster`");
    window.enter("Name", "stroller");
    window.fill("New prop", "HP");
    window.menu("Add the prop", "A number");
    window.set("HP", "40");
    window.click("Car");
    window.expect("Kinematic physics cannot carry a Car");
    window.control_key(Key::S);
    let saved = window.text("scene.ron");
    assert!(
        saved.contains("notices: [\"stroller\"]") && saved.contains("props: {\"HP\": 40}"),
        "{saved}"
    );
    assert!(
        saved.contains("// It should not see through the fence.") && !saved.contains("commands")
    );
}

#[test]
fn an_expectation_fails_on_the_timeline_and_is_removed() {
    let mut window = Window::yard();
    window.enter("Query", "has(agents.guard.target)");
    window.menu("Expect", "It never holds");
    window.go_to(20);
    window.expect("On the timeline: Never has(agents.guard.target)\nopen");
    window.go_to(200);
    window.expect("On the timeline: Never has(agents.guard.target)\nfailed: it holds at tick");
    window.click("Scene");
    window.click("Remove Never has(agents.guard.target)");
    assert!(!window.shows("On the timeline") && !window.has_unsaved_work());
    assert_eq!(window.text("scene.ron"), YARD);
}

#[test]
fn a_handle_changes_the_override_that_the_file_has_by_a_short_name() {
    let scene = YARD
        .replace(
            r#"("chase.classic", ())"#,
            r#"("decide.select", (options: [(name: "round", stack: [("script.waypoints", ())])]))"#,
        )
        .replace("(12, 5))", r#"(12, 5), overrides: {"script.waypoints": (points: [(20, 5)])})"#);
    let mut window = Window::with(tickscope::registry(), &scene);
    window.click("Edit the start");
    window.gesture(&[(20.0, 5.0), (20.0, 6.0), (20.0, 8.0)]);
    window.control_key(Key::S);
    assert_eq!(window.text("scene.ron"), scene.replace("(20, 5)", "(20, 8)"));
}

#[test]
fn what_a_removal_breaks_is_told_of() {
    let mut window = Window::yard();
    window.enter("Query", "agents.hero.speed > 1.0");
    window.menu("Expect", "It holds eventually");
    window.go_to(10);
    window.gesture(&[(2.0, 8.0), (3.0, 8.0), (4.0, 8.0)]);
    window.click("Scene");
    window.click("Remove the kind player, with its agents");
    window.click("Changes");
    window.expect("Tick 10: agents/hero/at = [4.0,8.0] no longer fits the scene");
    window.control_key(Key::S);
    window.expect("A run with no window may refuse");
}

#[test]
fn every_tab_fits_the_smallest_window_in_both_themes() {
    let mut window = Window::fixture("decide/guards.ron");
    window.harness.set_size(egui::vec2(1280.0, 720.0));
    window.click("Edit the start");
    window.enter("Query", "agent.speed > 1.0");
    for theme in ["Light", "Dark"] {
        window.menu("View", theme);
        for (left, right) in [
            ("Scene", "Stack"),
            ("Agents", "Values"),
            ("Branches", "Changes"),
            ("Gallery", "Decision"),
        ] {
            window.click(left);
            window.click(right);
            let viewport = window.harness.get_by_label("Viewport").rect();
            assert!(viewport.width() > 600.0 && viewport.height() > 380.0, "{right}: {viewport:?}");
            let named = window.harness.root().children_recursive().filter(|node| {
                node.accesskit_node().has_label() && node.accesskit_node().has_bounds()
            });
            for node in named {
                assert!(node.rect().left() >= 0.0 && node.rect().right() <= 1280.5, "{node:?}");
            }
        }
    }
}

/// Duplicates an agent at the start of a gallery scene, and saves that as `copy.ron`.
fn saved_with_one_more_agent(path: &str) -> Window {
    let mut window = Window::fixture(path);
    window.click("Pause");
    window.click("Edit the start");
    let agents = &window.tick().frame.agents;
    let (count, name) = (agents.len(), agents[0].name.to_string());
    window.click("Agents");
    window.click(&name);
    window.control_key(Key::D);
    assert_eq!(window.tick().frame.agents.len(), count + 1);
    window.menu("File", "Save scene as…");
    window.enter("Path", window.path("copy.ron").to_str().unwrap());
    let fixture = tickscope_fixtures::all().iter().find(|it| it.path == path).unwrap();
    let (old, new) = (fixture.text, window.text("copy.ron"));
    for comment in old.lines().map(str::trim).filter(|line| line.starts_with("//")) {
        assert!(new.contains(comment), "{path} lost `{comment}`");
    }
    window
}

#[test]
fn a_gallery_scene_with_a_level_file_is_saved_elsewhere_and_undo_goes_on_from_there() {
    let mut window = saved_with_one_more_agent("driving/race.ron");
    window.click("Dismiss");
    let saved = window.tick().hash;
    window.press(Key::Delete);
    assert_ne!(window.tick().hash, saved);
    for _ in 0..2 {
        window.control_key(Key::Z);
        assert_eq!(window.tick().hash, saved);
    }
    assert!(!window.shows("Dismiss") && !window.has_unsaved_work());
    window.assert_runs_as("copy.ron", 30);
}

#[test]
#[ignore = "opens every fixture"]
fn every_fixture_is_changed_at_the_start_and_saved_as_it_runs() {
    for fixture in tickscope_fixtures::all() {
        println!("{}", fixture.path);
        saved_with_one_more_agent(fixture.path).assert_runs_as("copy.ron", 30);
    }
}
