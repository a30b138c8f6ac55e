//! Editing a kind's stack.

use crate::window::{Window, YARD};
use egui::{Event, Key};
use egui_kittest::kittest::Queryable;
use tickscope_core::{Source, Tick};
use tickscope_timeline::Timeline;

fn layers(tick: &Tick, name: &str) -> Vec<String> {
    let source = Source::Agent(tick.frame.find(name).unwrap().id);
    tick.layers(source).map(|(note, _)| note.layer.to_string()).collect()
}

impl Window {
    pub(crate) fn pick(&mut self, search: &str) {
        self.enter("Search behaviours", search);
    }
}

#[test]
fn another_planner_at_tick_300_gets_the_grunt_round_and_the_recording_plays_again() {
    let mut window = Window::fixture("pathing/corner-snag.ron");
    window.press(Key::End);
    window.go_to(300);
    window.click("Stack");
    window.menu("More for pathing.classic", "Swap for…");
    window.fill("Search behaviours", "FOLLOW");
    assert!(!window.shows("Choose steering.flock"));
    window.click("Choose pathing.follow");
    window.expect("ghosts: main");
    assert_eq!(layers(window.tick(), "grunt"), ["monster.classic", "pathing.follow"]);
    assert!(
        window.tick().decisions.events.iter().all(|event| event.what != "entered the sphere"),
        "the first layer still knows that the hero is in its sphere"
    );
    window.press(Key::End);
    assert!(window.at("grunt").distance(window.at("hero")) < 1.5);

    window.menu("File", "Save recording");
    window.enter("Path", window.path("cure.mcap").to_str().unwrap());
    let mut saved = Timeline::open(&tickscope::registry(), window.path("cure.mcap")).unwrap();
    assert_eq!(saved.check_reproduction().unwrap(), None);
    assert_eq!(saved.current().history.tick(599).unwrap().hash, window.tick().hash);

    window.control_key(Key::Z);
    assert_eq!((window.now(), &*layers(window.tick(), "grunt")[1]), (300, "pathing.classic"));
}

#[test]
fn layers_are_added_reordered_and_removed() {
    let mut window = Window::yard();
    window.click("Stack");
    window.click("Add a layer to monster");
    window.pick("steering.avoid");
    window.click("Move steering.avoid up");
    assert_eq!(
        layers(window.tick(), "guard"),
        ["monster.classic", "steering.avoid", "chase.classic"]
    );
    window.menu("More for chase.classic", "Remove");
    window.menu("More for monster.classic", "Swap for…");
    window.pick("hunter");
    assert_eq!(layers(window.tick(), "guard"), ["monster.hunter", "steering.avoid"]);
    let last = window.tick().commands.last().unwrap().command.to_string();
    assert!(
        last.starts_with(
            r#"kinds/monster/stack = [["monster.hunter",{"radius":6,"notices":["walker"]}]"#
        ),
        "{last}"
    );
}

/// At the start, with a `decide.select` after the guard's layers whose first option is open.
fn with_a_choice() -> Window {
    let mut window = Window::with(
        tickscope::registry(),
        &YARD.replace(r#""monster": ("#, r#""monster": (props: {"health": 20},"#),
    );
    window.click("Edit the start");
    window.click("Stack");
    window.click("Add a layer to monster");
    window.pick("decide.select");
    window.click("Add an option to decide.select");
    window
}

#[test]
fn a_condition_is_checked_and_completed_as_it_is_typed() {
    let mut window = with_a_choice();
    window.fill("when", "agent.prosp");
    window.expect("did you mean `props`?");
    window.fill("when", "agent.props.helth < 30");
    window.expect("unknown prop `helth`");
    window.fill("when", "agent.pro");
    window.press(Key::Tab);
    window.harness.event(Event::Text(".".into()));
    window.settle();
    window.click("Complete as health");
    window.harness.event(Event::Text(" < 30".into()));
    window.settle();
    assert!(!window.shows("unknown"));
    window.press(Key::Enter);
    window.enter("name", "flee");
    window.click("Add a layer to flee");
    window.pick("script.cruise");
    window.click("Add an option to decide.select");
    window.click("Move option up");
    window.click("Move flee up");
    window.control_key(Key::S);
    let expected = r#"
                // It should not see through the fence.
                ("monster.classic", (radius: 6, speed: 0, notices: ["walker"])),
                ("chase.classic", ()),
                ("decide.select", (options: [
                    (name: "flee", when: "agent.props.health < 30", stack: [("script.cruise", ())]),
                    (name: "option"),
                ])),
            ],"#;
    assert!(window.text("scene.ron").contains(expected), "{}", window.text("scene.ron"));
    window.assert_runs_as("scene.ron", 60);
    assert!((window.at("guard").x - 13.0).abs() < 0.1);
}

#[test]
fn a_refused_stack_changes_nothing_and_stays_to_be_mended() {
    let mut window = with_a_choice();
    window.enter("when", "agent.props.helth < 30");
    window.gesture(&[(2.0, 8.0), (3.0, 8.0), (4.0, 8.0)]);
    window.gesture(&[(12.0, 5.0)]);
    window.expect("Not applied until it is mended");
    window.expect("unknown prop `helth`");
    window.control_key(Key::S);
    assert!(!window.text("scene.ron").contains("when"));
    window.enter("when", "agent.props.health < 30");
    assert!(!window.shows("Not applied"));

    window.control_key(Key::S);
    window.enter("when", "nonsense(");
    window.click("Discard");
    assert!(!window.shows("Not applied") && !window.has_unsaved_work());
}

#[test]
fn transitions_choose_among_the_states_and_typing_counts_when_a_click_ends_it() {
    let mut window = with_a_choice();
    window.menu("More for decide.select", "Swap for…");
    window.pick("decide.states");
    window.click("option");
    window.fill("name", "calm");
    window.click("Add a state to decide.states");
    window.click("Add to go");
    window.menu("to", "state");
    window.enter("name", "alert");
    window.fill("when", "agent.speed > 1.0");
    window.click("Changes");
    window.control_key(Key::S);
    let saved = window.text("scene.ron");
    assert!(saved.contains(r#"(name: "calm"),"#), "{saved}");
    assert!(
        saved.contains(r#"(name: "alert", go: [(when: "agent.speed > 1.0", to: "alert")]),"#),
        "{saved}"
    );
}

#[test]
fn the_start_is_shown_and_changed_without_the_edits_of_the_branch() {
    let mut window = Window::yard();
    window.click("Stack");
    window.click("Add a layer to monster");
    window.pick("steering.avoid");
    window.click("Edit the start");
    window.menu("More for chase.classic", "Remove");
    assert_eq!(layers(window.tick(), "guard"), ["monster.classic"]);
    window.control_key(Key::S);
    assert!(!window.text("scene.ron").contains("steering.avoid"));
}

#[test]
fn every_behaviour_is_described_and_can_be_put_in_a_stack() {
    let (registry, mut window) = (tickscope::registry(), Window::yard());
    window.click("Stack");
    let viewport = |window: &Window| window.harness.get_by_label("Viewport").rect().width();
    let width = viewport(&window);
    for definition in registry.definitions().filter(|it| it.role == tickscope_core::Role::Behaviour)
    {
        assert!(
            !tickscope_core::edit::Schema::new(&definition.schema).doc().is_empty(),
            "{}",
            definition.name
        );
        window.click("Add a layer to monster");
        window.pick(&definition.name);
        assert_eq!(viewport(&window), width, "the fields of {} fit the panel", definition.name);
        if window.shows("Not applied") {
            // It needs a parameter, and shows its fields for that.
            assert!(
                definition.schema["properties"]
                    .as_object()
                    .unwrap()
                    .keys()
                    .any(|field| window.shows(field))
            );
            window.click("Discard");
        } else {
            assert!(layers(window.tick(), "guard")[2].starts_with(&*definition.name));
            window.control_key(Key::Z);
        }
    }
}
