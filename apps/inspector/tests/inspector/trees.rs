//! The tree in the Decision tab.

use crate::window::Window;
use egui::Key;
use tickscope_core::{Registry, Watch, World};
use tickscope_inspector::Gallery;
use tickscope_timeline::{Mover, Recorder};

const SCENE: &str = r#"(ticks: 200, kinds: {"k": (props: {"health": 55}, stack: [("decide.select", (options: [
    (name: "heal", when: "agent.props.health < 30", stack: [("decide.utility", (options: [(name: "rest", score: "0.25")]))]),
    (name: "walk", stack: [("script.cruise", ())]),
]))])}, agents: [(name: "a", kind: "k", at: (0, 0))],
commands: [(tick: 50, set: "agents/a/props/health", to: 20), (tick: 80, set: "agents/a/props/health", to: 60)])"#;

fn asks_why_not_and_goes_to_when_it_runs(window: &mut Window) {
    window.press(Key::Home);
    window.go_to(10);
    window.expect("walk, running");
    window.click("heal, refused");
    window.expect("agent.props.health 55.0 < 30.0");
    window.click("heal:rest, idle");
    window.expect("it is inside \"heal\", which did not run");
    window.click("Runs next");
    assert_eq!(window.now(), 50);
    window.expect("\"rest\" is running");
    window.expect("0.25");
    window.go_to(150);
    window.click("Last ran");
    assert_eq!(window.now(), 79);
}

#[test]
fn a_click_on_an_option_says_why_not_and_can_break_on_it() {
    let mut window = Window::with(tickscope::registry(), SCENE);
    asks_why_not_and_goes_to_when_it_runs(&mut window);
    window.go_to(40);
    window.click("Break here");
    window.expect("1 match");
    window.press(Key::Space);
    window.frames(60);
    assert_eq!(window.now(), 50);
}

#[test]
fn a_recording_shows_the_same_with_no_plugins() {
    let mut window = Window::new(Registry::new(), |folder| {
        let (setup, file) =
            (tickscope_testkit::setup(&tickscope::registry(), SCENE), folder.join("run.mcap"));
        let mut recorder = Recorder::create(&file, &setup, Mover::World).unwrap();
        let mut world = World::new(&tickscope::registry(), setup).unwrap();
        (0..200).for_each(|_| recorder.push(world.step(&Watch::default())).unwrap());
        recorder.finish().unwrap();
        Gallery::new().opening(file)
    });
    asks_why_not_and_goes_to_when_it_runs(&mut window);
}

#[test]
fn a_condition_is_edited_like_any_value() {
    let mut window = Window::with(tickscope::registry(), SCENE);
    window.click("Values");
    egui_kittest::kittest::Queryable::get_all_by_role_and_label(
        &window.harness,
        egui::Role::MultilineTextInput,
        "when",
    )
    .next()
    .unwrap()
    .focus();
    window.settle();
    window.control_key(egui::Key::A);
    window.harness.event(egui::Event::Text("agent.props.health < 60".into()));
    window.press(egui::Key::Enter);
    window.click("Decision");
    window.expect("heal, running");
}
