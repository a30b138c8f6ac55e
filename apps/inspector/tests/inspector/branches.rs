use crate::window::Window;

/// The guard is blinded at tick 10, on a branch, after the run had reached tick 200.
pub(crate) fn forked() -> Window {
    let mut window = Window::yard();
    window.go_to(200);
    window.go_to(10);
    window.set("radius", "1");
    window.click("Branches");
    window
}

#[test]
fn an_edit_in_the_past_keeps_the_old_future_and_branches_are_named_switched_and_deleted() {
    let mut window = forked();
    window.enter("Branch name", "blind");
    window.go_to(130);
    assert!(!window.has_target("guard"));
    window.click("main");
    assert!(window.has_target("guard") && window.now() == 130);

    window.click("Delete blind");
    window.click("Cancel");
    window.click("blind");
    assert!(!window.has_target("guard"));
    window.click("Delete blind");
    window.click("Delete");
    assert!(window.has_target("guard") && !window.shows("blind"));
}

#[test]
fn a_name_that_is_taken_is_refused() {
    let mut window = forked();
    window.enter("Branch name", "main");
    window.expect("there is already a branch named `main`");
}

#[test]
fn compare_goes_to_the_first_difference_and_shows_both_values() {
    let mut window = forked();
    window.go_to(280);
    window.expect("ghosts: main");
    window.click("Compare");
    window.expect("DIFFERENT");
    window.click("Go to the first difference");
    window.expect(&format!("The runs part at tick {}", window.now()));
    window.expect("guard: target");

    let parted = window.now();
    window.click("main");
    assert!(window.has_target("guard"));
    window.go_to(parted - 1);
    assert!(!window.has_target("guard"));
    window.click("Stop comparing");
    window.expect("Choose another run");
}
