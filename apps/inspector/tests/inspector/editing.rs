use crate::window::{Window, YARD};
use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;

/// By then the walker is within 6 m of the guard.
const NOTICED: u64 = 130;

#[test]
fn a_smaller_radius_in_the_past_gives_another_future_and_undo_and_redo_work() {
    let mut window = Window::yard();
    window.go_to(NOTICED);
    assert!(window.has_target("guard"));
    let original = window.tick().hash;

    window.go_to(10);
    window.set("radius", "1");
    window.go_to(NOTICED);
    assert!(!window.has_target("guard"));

    window.press_with(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.now(), 10);
    window.go_to(NOTICED);
    assert_eq!(window.tick().hash, original);

    window.menu("Edit", "Redo");
    window.go_to(NOTICED);
    assert!(!window.has_target("guard"));
}

#[test]
fn one_drag_of_a_slider_shows_its_effect_meanwhile_and_is_one_command() {
    let mut window = Window::yard();
    window.click("Values");
    window.mouse(window.along("radius", 0.2), true);
    assert!(!window.has_target("guard"));
    window.move_to(window.along("radius", 0.9));
    assert!(window.has_target("guard"), "the viewport shows what letting go would do");
    window.mouse(window.along("radius", 0.95), false);
    assert_eq!(window.tick().commands.len(), 1);
    assert!(window.has_target("guard"));
}

#[test]
fn a_refused_edit_says_why_under_its_field_and_changes_nothing() {
    let mut window = Window::yard();
    window.set("radius", "-3");
    let cause = window.harness.get_by_label_contains("-3 is out of range").rect();
    assert!((0.0..30.0).contains(&(cause.top() - window.along("radius", 0.0).y)));
    assert!(window.tick().commands.is_empty());
}

#[test]
fn a_parameter_is_set_for_one_agent_or_for_its_kind() {
    let pair =
        YARD.replace("(12, 5)),", r#"(12, 5)), (name: "other", kind: "monster", at: (20, 5)),"#);
    let mut window = Window::with(tickscope::registry(), &pair);
    window.set("radius", "25");
    assert!(window.has_target("guard") && !window.has_target("other"));
    window.click("every monster");
    window.expect("This agent has values of its own.");
    window.set("radius", "24");
    assert!(window.has_target("other"));
}

#[test]
fn the_checkbox_disables_a_plugin_from_this_tick_on() {
    let mut window = Window::yard();
    window.go_to(NOTICED);
    window.click("Agents");
    window.click("monster");
    assert!(!window.has_target("guard"));
    window.expect("Its plugin is off");
    window.press(Key::ArrowLeft);
    assert!(window.has_target("guard"));
    window.press(Key::ArrowRight);
    window.click("monster");
    assert!(window.has_target("guard"));
}

#[test]
fn delete_removes_the_selected_agent_and_the_pose_can_be_typed() {
    let mut window = Window::yard();
    window.set("at x", "20");
    assert_eq!(window.at("guard"), (20.0, 5.0).into());
    window.press(Key::Delete);
    window.expect("guard does not exist at this tick");
    window.press_with(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.at("guard"), (20.0, 5.0).into());
}

#[test]
fn an_edit_while_playing_lands_on_the_newest_tick_and_play_goes_on() {
    let mut window = Window::yard();
    window.click("Branches");
    window.press(Key::Space);
    window.set("radius", "25");
    let edited = window.now();
    window.frames(5);
    assert!(window.has_target("guard") && window.now() > edited);
    assert!(!window.shows("Delete main"), "no branch was forked");
}

#[test]
fn coaches_and_rules_are_selected_and_edited_like_agents() {
    let mut window = Window::fixture("soccer/classic.ron");
    window.click("Pause");
    window.click("Agents");
    window.click("Values");
    let reports = window.tick().decisions.reports.iter();
    let names: Vec<_> = reports.map(|report| report.source.name(&window.tick().frame)).collect();
    assert!(names.len() >= 3, "two coaches and a referee");
    for name in names {
        window.click(&name);
        let slider = egui_kittest::kittest::by().role(egui::Role::Slider);
        let slider =
            egui_kittest::kittest::Queryable::get_all(&window.harness, slider).next().unwrap();
        let end = slider.rect().center();
        window.mouse(end, true);
        window.mouse(end, false);
        let last = window.tick().commands.last().unwrap().command.to_string();
        assert!(
            last.starts_with(&format!("teams/{name}/"))
                || last.starts_with(&format!("rules/{name}/")),
            "{last}"
        );
    }
}

#[test]
fn props_are_shown_plotted_and_edited_whatever_their_keys() {
    let scene =
        YARD.replace(r#""monster": ("#, r#""monster": (props: {"HP": 100, "armed": true},"#);
    let mut window = Window::with(tickscope::registry(), &scene);
    window.click("Plot HP");
    window.expect("guard · props/HP");

    window.go_to(10);
    window.set("HP", "35");
    assert_eq!(window.tick().commands[0].command.to_string(), "agents/guard/props/HP = 35.0");
    window.click("every monster");
    window.click("armed");
    let props = &window.tick().frame.find("guard").unwrap().props;
    assert_eq!(serde_json::to_string(props).unwrap(), r#"{"HP":35,"armed":false}"#);
}
