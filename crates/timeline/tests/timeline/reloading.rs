use crate::toy::{self, Scratch, all, set_speed};
use tickscope_core::{Input, Scheduled, Setup, Vec2};
use tickscope_timeline::{Recording, Timeline};

/// `main` runs to tick 99, `slow` to 79, and `fast`, which is current, to 59.
fn three_branches(setup: Setup) -> Timeline {
    let mut timeline = Timeline::new(&toy::registry(), setup).unwrap();
    timeline.extend_to(99).unwrap();
    for (name, tick, speed, end) in [("slow", 20, 1.0, 79), ("fast", 40, 4.0, 59)] {
        timeline.edit(tick, set_speed(speed)).unwrap();
        timeline.extend_to(end).unwrap();
        timeline.rename(timeline.current().id, name).unwrap();
    }
    timeline
}

#[test]
fn a_reload_saves_as_if_the_same_edits_had_been_made_to_the_new_setup() {
    let mut reloaded = three_branches(toy::setup(2)).reloaded(toy::setup(3), &[]).unwrap();
    assert!(reloaded.current().name == "fast" && reloaded.has_unsaved_work());
    let file = Scratch::new();
    reloaded.save(file.path()).unwrap();

    let (saved, expected) = (Recording::open(file.path()).unwrap(), three_branches(toy::setup(3)));
    assert_eq!(saved.branches().len(), 3);
    for (saved, expected) in saved.branches().iter().zip(expected.branches()) {
        assert_eq!((&saved.name, &saved.commands), (&expected.name, &expected.commands));
        assert!(all(&saved.history) == all(&expected.history), "{}", saved.name);
    }
}

#[test]
fn a_command_that_the_setup_now_has_is_not_repeated() {
    let slow = Scheduled { tick: 20, command: set_speed(1.0) };
    let mut setup = toy::setup(2);
    setup.commands.push(slow.clone());
    let mut reloaded = three_branches(toy::setup(2)).reloaded(setup, &[slow]).unwrap();
    reloaded.extend_to(59).unwrap();
    let applied = |tick| reloaded.current().history.tick(tick).unwrap().commands.len();
    assert_eq!([20, 40].map(applied), [1, 1]);
}

#[test]
fn after_a_reload_the_ticks_that_are_still_to_be_made_again_are_the_past() {
    let mut timeline = Timeline::new(&toy::registry(), toy::setup(2)).unwrap();
    timeline.extend_to(49).unwrap();
    timeline.set_input(50, Input::from_stick(Vec2::X)).unwrap();
    timeline.extend_to(99).unwrap();
    let changes: [fn(&mut Timeline); 2] = [
        |timeline| timeline.set_input(10, Input::from_stick(Vec2::Y)).unwrap(),
        |timeline| timeline.edit(9, set_speed(1.0)).unwrap(),
    ];
    for change in changes {
        let mut reloaded = timeline.reloaded(toy::setup(3), &[]).unwrap();
        reloaded.extend_to(9).unwrap();
        change(&mut reloaded);
        assert_eq!(reloaded.branches().count(), 2);
        assert_eq!(reloaded.branches().next().unwrap().commands, timeline.current().commands);
    }
}
