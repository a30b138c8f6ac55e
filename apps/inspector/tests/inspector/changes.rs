//! Keeping what has been tuned, and choosing among branches.

use crate::branches::forked;
use crate::window::{Window, YARD};
use egui::Key;
use egui_kittest::kittest::Queryable;

/// The start has the guard elsewhere, and the run changes a parameter, a body and the stack and moves the hero.
fn tuned() -> Window {
    let mut window = Window::yard();
    window.click("Edit the start");
    window.gesture(&[(12.0, 5.0), (13.0, 5.0), (14.0, 5.0)]);
    window.go_to(30);
    window.click("Values");
    window.click("every monster");
    window.set("radius", "3");
    window.click("this agent");
    window.set("max_speed", "1.5");
    window.gesture(&[(2.0, 8.0), (3.0, 8.0), (5.0, 8.0)]);
    window.click("Stack");
    window.click("Add a layer to player");
    window.pick("steering.avoid");
    window.click("Changes");
    window
}

#[test]
fn all_that_differs_is_listed_with_its_old_value_and_saved_in_one_step() {
    let mut window = tuned();
    for line in [
        "(14, 5), was (12, 5)",
        "3, was 6 (tick 30)",
        "1.5, was 2 (tick 30)",
        "script.player, steering.avoid, was script.player",
        "command at tick 30",
    ] {
        window.expect(line);
    }
    window.click("Save all");
    let expected = YARD
        .replace("(12, 5)", "(14, 5)")
        .replace("radius: 6", "radius: 3")
        .replace("max_speed: 2)", "max_speed: 1.5)")
        .replace(r#"stack: [("script.player", ())]"#, r#"stack: [("script.player", ()), ("steering.avoid", ())]"#)
        .replace("    ],\n)", "    ],\n    commands: [\n        (tick: 30, set: \"agents/hero/at\", to: (5, 8)),\n    ],\n)");
    assert_eq!(window.text("scene.ron"), expected);
    window.assert_runs_as("scene.ron", 250);
    assert!(!window.has_unsaved_work());

    window.control_key(Key::Z);
    window.expect("6, was 3");
}

#[test]
fn some_are_saved_and_the_rest_stay_unsaved_until_they_are_taken_back() {
    let mut window = tuned();
    let others = [
        "agents/guard/at",
        "kinds/monster/body/max_speed",
        "kinds/player/stack",
        "command at tick 30",
    ];
    others.iter().for_each(|label| window.click(&format!("Save {label}")));
    window.click("Save 1 of 5");
    assert_eq!(window.text("scene.ron"), YARD.replace("radius: 6", "radius: 3"));
    assert_eq!((window.at("guard").x, window.at("hero").x), (14.0, 5.0));
    assert!(!window.shows("was 6") && window.has_unsaved_work());

    others.iter().for_each(|label| window.click(&format!("Take back {label}")));
    window.expect("Nothing differs");
    window.assert_runs_as("scene.ron", 250);
    assert!(!window.has_unsaved_work());
}

#[test]
fn an_edit_in_another_program_joins_the_unsaved_changes() {
    let mut window = tuned();
    let theirs = YARD.replace("(1, 2)", "(1, 3) /* theirs */");
    std::fs::write(window.path("scene.ron"), &theirs).unwrap();
    window.settle();
    assert_eq!((window.at("walker").y, window.at("guard").x), (3.0, 14.0));
    window.control_key(Key::S);
    assert_eq!(window.text("scene.ron"), theirs.replace("(12, 5)", "(14, 5)"));
}

#[test]
fn a_save_never_writes_over_a_file_that_another_program_has_left_broken() {
    let mut window = tuned();
    std::fs::write(window.path("scene.ron"), "Scenario(half").unwrap();
    window.click("Save all");
    window.expect("scene.ron:1:");
    assert_eq!(window.text("scene.ron"), "Scenario(half");
}

#[test]
fn branches_stand_side_by_side_with_the_best_marked() {
    let mut window = forked();
    window.enter("Branch name", "blind");
    window.enter("Query", "has(agents.guard.target)");
    window.menu("Expect", "It holds eventually");
    window.click("Side by side…");
    for text in [
        "10: agents/guard/monster.classic/radius = 1",
        "failed: it never holds in the scene's 300 ticks",
        "passed: it holds at tick",
        "in 300 ticks",
    ] {
        window.expect(text);
    }
    let [best, main] = ["best", "Show main"].map(|label| window.harness.get_by_label(label).rect());
    assert!((0.0..20.0).contains(&(main.left() - best.right())));
    window.click("Show main");
    window.go_to(130);
    assert!(window.has_target("guard"));
}
