use crate::window::{Window, YARD};
use egui::{Key, Modifiers};
use tickscope_core::prelude::*;

#[test]
fn it_opens_playing_and_pauses_by_button_and_by_space() {
    let mut window = Window::fixture("pathing/classic.ron");
    let start = window.now();
    window.frames(30);
    assert!((29..=31).contains(&(window.now() - start)), "one tick a frame at 60 frames a second");
    window.click("Pause");
    let paused = window.now();
    window.frames(10);
    assert_eq!(window.now(), paused);
    window.press(Key::Space);
    assert!(window.now() > paused);
}

#[test]
fn a_paused_window_asks_for_no_frames() {
    let mut window = Window::yard();
    window.go_to(100);
    window.frames(30);
    assert!(
        !window.harness.ctx.has_requested_repaint(),
        "{:?}",
        window.harness.ctx.repaint_causes()
    );
}

#[test]
fn keys_step_by_a_tick_and_by_a_second_and_go_to_either_end() {
    let mut window = Window::yard();
    for (modifiers, key, tick) in [
        (Modifiers::NONE, Key::ArrowLeft, 0),
        (Modifiers::NONE, Key::ArrowRight, 1),
        (Modifiers::SHIFT, Key::ArrowRight, 61),
        (Modifiers::NONE, Key::ArrowLeft, 60),
        (Modifiers::NONE, Key::End, 299),
        (Modifiers::SHIFT, Key::ArrowLeft, 239),
        (Modifiers::NONE, Key::Home, 0),
    ] {
        window.press_with(modifiers, key);
        assert_eq!(window.now(), tick, "after {key:?}");
    }
}

#[test]
fn dragging_the_timeline_scrubs_both_ways_and_simulates_what_is_missing() {
    let mut window = Window::yard();
    window.mouse(window.along("Timeline", 0.5), true);
    assert!(window.now().abs_diff(150) <= 1);
    window.mouse(window.along("Timeline", 0.2), false);
    assert!(window.now().abs_diff(60) <= 1);
    assert!((window.at("walker").x - 4.0).abs() < 0.1);
}

#[test]
fn keys_drive_the_player_and_the_input_replays() {
    let mut window = Window::yard();
    window.press(Key::Space);
    window.harness.key_down(Key::D);
    window.frames(30);
    window.harness.key_up(Key::D);
    window.frames(5);
    window.press(Key::Space);
    let (end, reached) = (window.now(), window.at("hero"));
    assert!((reached.x - 4.0).abs() < 0.3, "half a second at 4 m/s from x = 2, but {reached}");

    // An edit at the start runs everything again.
    window.press(Key::Home);
    window.set("radius", "1");
    window.go_to(end);
    assert_eq!(window.at("hero"), reached);
}

#[test]
fn a_key_that_is_down_at_a_pause_does_not_stay_down() {
    let mut window = Window::yard();
    window.press(Key::Space);
    window.harness.key_down(Key::D);
    window.frames(10);
    window.press(Key::Space);
    window.harness.key_up(Key::D);
    let paused = window.at("hero");
    window.press(Key::End);
    assert!(window.at("hero").distance(paused) < 0.1);
}

#[test]
fn no_shortcut_fires_while_typing() {
    let mut window = Window::yard();
    window.go_to(50);
    window.fill("Query", "tick");
    for key in [Key::Space, Key::ArrowRight, Key::Home, Key::Delete, Key::F1] {
        window.press(key);
    }
    assert_eq!((window.now(), window.tick().frame.agents.len()), (50, 3));
    assert!(!window.shows("Keys and gestures"));
}

#[test]
fn the_help_page_lists_the_keys() {
    let mut window = Window::yard();
    window.press(Key::F1);
    window.expect("Play or pause");
    window.press(Key::Escape);
    assert!(!window.shows("Play or pause"));
}

/// The harness panics on a missing glyph, and on a control with no name.
#[test]
#[ignore = "opens every fixture"]
fn every_tab_draws_on_every_fixture() {
    for fixture in tickscope_fixtures::all() {
        let mut window = Window::fixture(fixture.path);
        window.click("Pause");
        for tab in [
            "Agents", "Scene", "Values", "Stack", "Changes", "Faults", "Compare", "Branches",
            "Gizmos",
        ] {
            window.click(tab);
        }
        assert!(!window.shows("Dismiss"), "{} gave an error", fixture.path);
    }
}

#[test]
fn only_the_rows_in_view_of_a_crowd_are_listed_and_an_unwatched_agent_is_explained() {
    let crowd = YARD.replace("at: (12, 5))", "at: (15, 5), count: 400, scatter: 4)");
    let mut window = Window::with(tickscope::registry(), &crowd);
    window.go_to(5);
    window.click("Agents");
    assert!(window.shows("guard-2") && !window.shows("guard-399"));
    window.fill("Filter agents", "guard-399");
    window.click("guard-399");
    window.expect("The numbers were worked out again");
    window.expect("Plot distance");
}

/// Panics from tick 20 on.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Brittle {}

impl Behaviour for Brittle {
    const NAME: &'static str = "test.brittle";
    type State = ();

    fn decide(&self, (): &mut (), _: &mut Intent, cx: &mut Cx<'_>) {
        assert!(cx.senses.tick < 20, "it snapped");
        cx.trace.why("holding");
    }
}

#[test]
fn a_panic_pauses_on_its_tick_names_the_agent_and_layer_and_keeps_the_history() {
    let mut registry = tickscope::registry();
    registry.behaviour::<Brittle>();
    let mut window = Window::with(registry, &YARD.replace("script.player", "test.brittle"));
    window.press(Key::Space);
    window.frames(40);
    assert_eq!(window.now(), 20);
    window.expect("layer test.brittle of hero panicked: it snapped");
    window.go_to(3);
    window.expect("holding");
    window.go_to(20);
    window.press(Key::End);
    assert_eq!(window.now(), 299, "the same failure does not stop it on every tick");
}

#[test]
fn long_work_shows_its_progress_and_can_be_stopped_while_the_window_goes_on_drawing() {
    let mut window = Window::yard();
    window.fill("Tick", "9000000000");
    window.harness.key_press(Key::Enter);
    window.frames(4);
    assert!(window.now() > 0, "it shows the run passing");
    window.expect("Simulating…");
    window.click("Stop this work");
    assert!(window.now() > 0 && !window.shows("Simulating…"));
}

#[test]
fn old_ticks_go_to_meet_the_memory_budget() {
    let crowd = YARD
        .replace("at: (1, 2))", "at: (15, 5), count: 1000, scatter: 4)")
        .replace("Walls", "Wrap");
    let mut window = Window::with(tickscope::registry(), &crowd);
    window.click("Edit");
    window.control(egui_kittest::kittest::by().label_contains("Memory for history")).click();
    window.settle();
    window.click("8 MiB");
    window.go_to(170);
    window.press(Key::Home);
    assert!(window.now() > 0);
}
