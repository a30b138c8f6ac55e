use crate::toy::{self, Scratch, all, set_speed};
use tickscope_core::{Command, Input, Vec2, Watch};
use tickscope_timeline::{History, Recording, Timeline};

fn played(ticks: u64) -> Timeline {
    let mut timeline = Timeline::new(&toy::registry(), toy::setup(3)).unwrap();
    timeline.extend_to(ticks - 1).unwrap();
    timeline
}

fn hashes(history: &History) -> Vec<u64> {
    all(history).iter().map(|tick| tick.hash).collect()
}

fn names(timeline: &Timeline) -> Vec<&str> {
    timeline.branches().map(|branch| branch.name.as_str()).collect()
}

/// The current branch is what a fresh run of its commands gives.
fn assert_replays(timeline: &Timeline) {
    let setup = timeline.to_setup();
    let fresh: Vec<u64> =
        toy::simulate(&setup, setup.ticks, &Watch::NONE).iter().map(|tick| tick.hash).collect();
    assert_eq!(hashes(&timeline.current().history), fresh);
}

#[test]
fn an_edit_in_the_past_forks_and_keeps_the_old_future() {
    let mut timeline = played(200);
    let (main, before) = (timeline.current().id, hashes(&timeline.current().history));
    timeline.edit(77, set_speed(4.0)).unwrap();
    timeline.extend_to(199).unwrap();

    let after = hashes(&timeline.current().history);
    assert_eq!(names(&timeline), ["main", "speed = 4.0 at 77"]);
    assert_eq!(before.iter().zip(&after).position(|(a, b)| a != b), Some(78));
    assert_eq!(hashes(&timeline.history(main).unwrap()), before);
    assert_replays(&timeline);

    let path = "kinds/walker/toy.roam/speed".parse().unwrap();
    assert_eq!([76, 77].map(|tick| timeline.get(tick, &path).unwrap()), [2.0, 4.0]);
    timeline.switch(main).unwrap();
    timeline.extend_to(250).unwrap();
    assert_replays(&timeline);
}

#[test]
fn an_edit_of_the_newest_tick_needs_no_fork() {
    for ticks in [1, 16, 17, 30, 31, 45] {
        let mut timeline = played(ticks);
        timeline.edit(ticks - 1, set_speed(4.0)).unwrap();
        timeline.edit(ticks - 1, Command::Remove("walker-1".into())).unwrap();
        timeline.extend_to(99).unwrap();
        assert_eq!(names(&timeline), ["main"]);
        assert_replays(&timeline);
    }
}

#[test]
fn a_refused_edit_changes_nothing_and_names_the_field() {
    let mut timeline = played(100);
    let error = timeline.edit(10, set_speed(99.0)).unwrap_err().to_string();
    assert_eq!(error, "kinds/walker/toy.roam/speed: 99 is out of range; it must be at most 10");
    assert_eq!((names(&timeline).len(), timeline.current().history.range()), (1, 0..100));
    assert!(!timeline.can_undo() && !timeline.has_unsaved_work());
}

#[test]
fn the_players_input_replays_on_a_fork_until_they_take_over() {
    let mut timeline = played(50);
    let held = Input::from_stick;
    timeline.set_input(50, held(Vec2::X)).unwrap();
    timeline.extend_to(99).unwrap();
    timeline.edit(10, set_speed(0.0)).unwrap();
    timeline.extend_to(99).unwrap();
    assert_eq!(timeline.current().history.tick(60).unwrap().frame.input, held(Vec2::X));

    timeline.set_input(20, held(Vec2::Y)).unwrap();
    timeline.extend_to(99).unwrap();
    assert_eq!(timeline.current().history.tick(60).unwrap().frame.input, held(Vec2::Y));
    assert_eq!(names(&timeline).len(), 3);
    assert_replays(&timeline);
}

#[test]
fn a_later_command_whose_agent_has_gone_is_skipped_and_left_out_of_the_export() {
    let mut timeline = played(50);
    timeline.edit(49, Command::set("agents/walker-2/toy.roam/speed", 1.0).unwrap()).unwrap();
    timeline.edit(10, Command::Remove("walker-2".into())).unwrap();
    timeline.extend_to(60).unwrap();
    assert!(
        timeline.current().history.tick(49).unwrap().commands[0]
            .refused
            .as_ref()
            .unwrap()
            .contains("unknown agent")
    );
    assert_replays(&timeline);
}

#[test]
fn undo_and_redo_walk_through_forks_and_edits_in_place() {
    let mut timeline = played(100);
    let original = hashes(&timeline.current().history);
    timeline.edit(40, set_speed(4.0)).unwrap();
    timeline.extend_to(60).unwrap();
    timeline.edit(60, set_speed(1.0)).unwrap();
    timeline.extend_to(99).unwrap();
    let edited = hashes(&timeline.current().history);

    assert_eq!(timeline.undo().unwrap(), Some(60));
    assert_eq!(timeline.current().commands.len(), 1);
    assert_eq!(timeline.undo().unwrap(), Some(40));
    assert_eq!((names(&timeline), hashes(&timeline.current().history)), (vec!["main"], original));
    assert_eq!(timeline.undo().unwrap(), None);

    assert_eq!([(); 3].map(|()| timeline.redo().unwrap()), [Some(40), Some(60), None]);
    timeline.extend_to(99).unwrap();
    assert_eq!(hashes(&timeline.current().history), edited);
}

#[test]
fn branches_are_named_deleted_saved_and_forked_again() {
    let mut timeline = played(100);
    timeline.edit(40, set_speed(4.0)).unwrap();
    let middle = timeline.current().id;
    timeline.extend_to(130).unwrap();
    timeline.edit(95, Command::Paint { tiles: vec![(0, 0).into()], cost: 0 }).unwrap();
    timeline.extend_to(140).unwrap();
    assert!(timeline.rename(middle, "main").is_err());
    timeline.rename(timeline.current().id, "壁").unwrap();
    timeline.delete(middle).unwrap();
    let file = Scratch::new();
    timeline.save(file.path()).unwrap();
    assert!(!timeline.has_unsaved_work());

    let recording = Recording::open(file.path()).unwrap();
    assert_eq!((recording.current().name.as_str(), recording.current().forked_at), ("壁", 40));
    for branch in timeline.branches() {
        assert!(all(&recording.branch(&branch.name).unwrap().history) == all(&branch.history));
    }

    let mut opened = Timeline::open(&toy::registry(), file.path()).unwrap();
    opened.edit(140, set_speed(0.5)).unwrap();
    opened.extend_to(170).unwrap();
    assert_eq!(names(&opened).len(), 3);
    // Saving over the file that the older ticks are still read from loses none of them.
    opened.save(file.path()).unwrap();
    assert_replays(&opened);
    assert_replays(&Timeline::open(&toy::registry(), file.path()).unwrap());
}

#[test]
fn a_panic_stops_the_run_at_its_tick_and_keeps_the_history() {
    let mut timeline = played(1);
    timeline.edit(0, Command::set("agents/walker-2/toy.roam/panic_at", 42).unwrap()).unwrap();
    timeline.extend_to(100).unwrap();
    assert_eq!(timeline.current().history.range(), 0..43);
    let last = timeline.current().history.tick(42).unwrap();
    assert!(
        last.decisions.failures[0]
            .describe(&last.frame)
            .starts_with("tick 42: layer toy.roam of walker-2 panicked")
    );
}

#[test]
fn nothing_is_unsaved_after_an_undo_or_a_redo_back_to_what_is_on_disk() {
    let mut timeline = Timeline::new(&toy::registry(), toy::setup(2)).unwrap();
    timeline.extend_to(30).unwrap();
    // One on the newest tick, and one that forks.
    for tick in [30, 10] {
        timeline.edit(tick, set_speed(1.0)).unwrap();
        assert!(timeline.has_unsaved_work());
        timeline.undo().unwrap();
        assert!(!timeline.has_unsaved_work());
    }
    timeline.redo().unwrap();
    let file = toy::Scratch::new();
    timeline.save(file.path()).unwrap();
    timeline.undo().unwrap();
    assert!(timeline.has_unsaved_work());
    timeline.redo().unwrap();
    assert!(!timeline.has_unsaved_work());

    let (id, name) = (timeline.current().id, timeline.current().name.clone());
    for (name, is_unsaved) in [("other", true), (&name, false)] {
        timeline.rename(id, name).unwrap();
        assert_eq!(timeline.has_unsaved_work(), is_unsaved);
    }
}
