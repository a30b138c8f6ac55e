//! The steps of `docs/debugging.md`, one for one.

use crate::window::Window;
use egui::Key;

const ARRIVES: &str = "distance(agents.grunt, agents.hero) < 1.5";

#[test]
fn a_snagged_chaser_is_found_explained_cured_compared_shrunk_and_kept_as_a_test() {
    let mut window = Window::fixture("pathing/classic.ron");

    // 1. See it
    window.click("Corner snag");
    window.press(Key::End);
    let snagged = window.at("grunt");
    assert!(snagged.distance(window.at("hero")) > 3.0);
    window.enter("Query", ARRIVES);
    window.expect("0 matches");

    // 2. Find it
    window.click("Values");
    window.click("Faults");
    window.click("grunt: stuck");
    assert!(window.at("grunt").distance(snagged) < 1.5 && window.now() < 150);

    // 3. Ask why
    window.expect("Look at pathing.classic first");
    window.expect("Look here first: stuck");
    window.click("Plot speed");
    window.go_to(300);
    let (grunt, intent) = window.tick().named("grunt").unwrap();
    assert!(intent.motion.velocity().unwrap().length() > 1.9 && grunt.speed() < 0.1);

    // 4. Find a cure
    window.click("Find a cure");
    window.click("Try pathing.classic to pathing.follow");
    window.press(Key::End);
    assert!(window.at("grunt").distance(window.at("hero")) < 1.5);
    window.expect("1 match");
    window.click("Branches");
    window.enter("Branch name", "follow");

    // 5. Try your own
    window.click("main");
    window.click("Stop comparing");
    window.go_to(30);
    window.click("Values");
    window.enter("radius", "0.4");
    window.press(Key::End);
    window.enter("Branch name", "slim");
    window.click("Compare");
    window.click("Go to the first difference");
    window.expect("grunt: pos");
    assert_eq!(window.now(), 150);
    window.menu("Expect", "It holds eventually");
    window.click("Side by side…");
    window.expect("0 faults in 600 ticks");

    // 6. Shrink it
    window.click("Show main");
    window.click("Faults");
    window.click("Shrink…");
    window.fill("Path", window.path("small.ron").to_str().unwrap());
    window.click("Shrink");
    window.expect("1 of 28 walls");
    window.click("Discard");
    window.expect("grunt: stuck");

    // 7. Keep it
    window.go_to(0);
    window.click("Stack");
    window.menu("More for pathing.classic", "Swap for…");
    window.enter("Search behaviours", "pathing.follow");
    window.enter("Query", ARRIVES);
    window.menu("Expect", "It holds eventually");
    window.press(Key::End);
    window.menu("File", "Export a test…");
    window.fill("Folder", window.path("kept").to_str().unwrap());
    window.click("Export");
    window.expect("Wrote the test to");
    let run =
        tickscope_testkit::Run::file(&tickscope::registry(), window.path("kept/tests/small.ron"));
    assert_eq!(run.setup().expect, [tickscope_core::Expectation::Eventually(ARRIVES.into())]);
    assert!(run.agent("grunt").at().distance(run.agent("hero").at()) < 1.5);
    assert_eq!(
        run.setup()
            .level
            .wall_rects(0.0)
            .iter()
            .filter(|it| it.max - it.min == (0.5, 0.5).into())
            .count(),
        1
    );
    let snapshot = std::fs::read_to_string(window.path("kept/tests/snapshots/small__small.snap"));
    assert!(snapshot.unwrap().contains(run.to_string().trim_end()));
}
