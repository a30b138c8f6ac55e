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

#[test]
fn commands_of_one_tick_are_saved_and_taken_back_one_by_one() {
    let mut window = Window::yard();
    window.go_to(30);
    window.control_key(Key::A);
    window.control_key(Key::D);
    window.click("Changes");
    window.click("Take back command at tick 30");
    assert_eq!(window.tick().frame.agents.len(), 5);
    window.click("Save command at tick 30");
    window.click("Save 1 of 2");
    assert_eq!(
        (window.text("scene.ron").matches("spawn").count(), window.tick().frame.agents.len()),
        (1, 5)
    );
    assert!(window.tick().commands.iter().all(|applied| applied.refused.is_none()));
}

#[test]
fn edits_that_a_new_start_cannot_stand_for_are_saved_as_commands() {
    let own = r#"commands: [(tick: 20, set: "agents/guard/monster.classic/radius", to: 1)]"#;
    let overruled = (YARD.replace("\n)\n", &format!("\n{own})")), vec![(40, "9")]);
    let cancelled = (YARD.to_owned(), vec![(10, "20"), (60, "6")]);
    for (scene, edits) in [overruled, cancelled] {
        let mut window = Window::with(tickscope::registry(), &scene);
        for (tick, radius) in edits {
            window.go_to(tick);
            window.set("radius", radius);
        }
        window.go_to(110);
        let hash = window.tick().hash;
        window.click("Changes");
        window.click("Save all");
        window.assert_runs_as("scene.ron", 110);
        assert_eq!(window.tick().hash, hash);
    }
}

#[test]
fn old_values_follow_the_file_even_when_the_run_does_not_change() {
    let mut window = tuned();
    std::fs::write(window.path("scene.ron"), YARD.replace("(12, 5)", "(13, 5)")).unwrap();
    window.settle();
    window.expect("(14, 5), was (13, 5)");
}

#[test]
fn a_thousand_agents_that_are_tuned_at_once_are_listed_and_saved() {
    let entries: String =
        (0..1000).map(|index| format!("(kind: \"a\", at: ({index}, 0)),\n")).collect();
    let scene =
        format!("(kinds: {{\"a\": (stack: [(\"script.waypoints\", ())])}}, agents: [\n{entries}])");
    let mut window = Window::with(tickscope::registry(), &scene);
    window.go_to(5);
    window.control_key(Key::A);
    window.set("within", "2");
    window.click("Changes");
    window.expect("and 800 more");
    window.click("Save all");
    assert_eq!(window.text("scene.ron").matches("within: 2").count(), 1000);
    assert!(!window.has_unsaved_work());
}
