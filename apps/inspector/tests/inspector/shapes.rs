//! Drawing, dragging and changing polygons and regions.

use crate::window::Window;
use egui::Key;
use tickscope_core::{RegionKind, Vec2};

const HALL: &str = r#"(
    level: Polygons(
        floors: [[(-10, -5), (0, -5), (0, 5), (-10, 5)], [(0, -5), (10, -5), (10, 5), (0, 5)]],
        // A pillar.
        walls: [[(4, 1), (6, 1), (5, 3)]],
    ),
    regions: {"gate": (is: Door, polygon: [(-1, -5), (0, -5), (0, 5), (-1, 5)])},
    kinds: {"walker": (stack: [("pathing.follow", ())])},
    agents: [(name: "ann", kind: "walker", at: (-8, -3), goal: (8, -3))],
)"#;

fn hall() -> Window {
    let mut window = Window::with(tickscope::registry(), HALL);
    window.go_to(0);
    window
}

fn is_wall(window: &Window, x: f32, y: f32) -> bool {
    window.tick().frame.level.is_wall(Vec2::new(x, y))
}

#[test]
fn shapes_that_are_drawn_dragged_and_deleted_at_the_start_are_saved_as_they_run() {
    let mut window = hall();
    window.click("Edit the start");
    window.click("Shape tool");
    window.menu("Region to draw", "Window");
    for corner in [(2.0, -4.5), (3.0, -4.5), (3.0, -1.0), (2.0, -4.5)] {
        window.gesture(&[corner]);
    }
    assert_eq!(window.tick().frame.level.region("window-1").unwrap().is, RegionKind::Window);
    window.gesture(&[(5.0, 1.8), (6.0, 1.8), (7.0, 1.8)]);
    assert!(is_wall(&window, 7.0, 1.8) && !is_wall(&window, 5.0, 1.8));
    window.gesture(&[(10.0, 5.0), (10.0, 4.5), (10.0, 4.0)]);
    assert!(is_wall(&window, 9.5, 4.8));
    window.click("Wall tool");
    window.gesture(&[(-4.5, 2.5), (-4.5, 3.5)]);
    window.click("Erase tool");
    window.gesture(&[(-4.5, 3.5)]);
    assert!(is_wall(&window, -4.5, 2.5) && !is_wall(&window, -4.5, 3.5));
    window.click("Delete tool");
    window.gesture(&[(-0.5, 0.0)]);
    window.control_key(Key::S);

    let text = window.text("scene.ron");
    assert!(text.contains("// A pillar.") && text.contains("[(6, 1), (8, 1), (7, 3)]"), "{text}");
    assert!(
        text.contains("\"paint -5,2\"") && !text.contains("gate") && !text.contains("commands"),
        "{text}"
    );
    window.assert_runs_as("scene.ron", 200);
}

#[test]
fn a_door_is_shut_in_the_run_and_undo_opens_it() {
    let mut window = hall();
    window.go_to(60);
    window.click("Scene");
    window.click("shut");
    window.go_to(400);
    assert!(window.at("ann").x < -1.0);
    window.control_key(Key::Z);
    window.go_to(400);
    assert!(window.at("ann").x > 7.0);
}
