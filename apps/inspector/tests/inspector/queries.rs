use crate::window::{Window, YARD};
use egui::Key;
use egui_kittest::kittest::by;

const NOTICES: &str = "agent.target == 'walker'";

#[test]
fn a_query_finds_its_matches_and_goes_to_them() {
    let mut window = Window::yard();
    window.press(Key::End);
    window.enter("Query", NOTICES);
    window.expect("1 match");
    window.click("Previous match");
    assert!(window.has_target("guard"));
    window.press(Key::ArrowLeft);
    assert!(!window.has_target("guard"));
}

#[test]
fn a_breakpoint_stops_on_the_very_tick_at_any_speed_and_play_can_go_on() {
    let mut window = Window::yard();
    window.enter("Query", "tick >= 37");
    window.click("Break");
    window.menu("Speed", "16×");
    window.press(Key::Space);
    assert_eq!(window.now(), 37);
    window.expect("Paused at tick 37");
    window.press(Key::Space);
    assert!(window.now() > 60);
}

#[test]
fn a_misspelt_field_is_an_error_and_not_no_matches() {
    let mut window = Window::yard();
    window.enter("Query", "agent.sped > 1");
    window.expect("speed");
    window.expect("sped");
    window.enter("Query", "facts.score > 1");
    window.expect("score");
    assert!(!window.shows("0 matches"));
}

#[test]
fn a_click_on_a_plot_seeks() {
    let mut window = Window::yard();
    window.press(Key::End);
    window.click("Plot speed");
    window.expect("guard · speed = ");
    let below = window.control(by().label("Plot")).rect().center().y;
    let point = egui::pos2(window.along("Timeline", 0.25).x, below);
    window.mouse(point, true);
    window.mouse(point, false);
    assert!(
        window.now().abs_diff(75) <= 2,
        "the plot lines up with the timeline, but gave {}",
        window.now()
    );
    window.click("Stop plotting guard · speed");
    assert!(!window.shows("guard · speed"));
}

#[test]
fn a_query_on_a_state_finds_agents_that_were_not_watched() {
    let extras = r#"agents: [(kind: "player", at: (25, 5), count: 70, scatter: 3),"#;
    let mut window = Window::with(tickscope::registry(), &YARD.replace("agents: [", extras));
    window.go_to(130);
    assert_eq!(window.tick().decisions.details.len(), 64);
    window.enter("Query", "agent.state.calm_for >= 0.0 && agent.target == 'walker'");
    window.expect("1 match");
}
