use crate::toy::{self, Scratch, all, set_speed};
use tickscope_core::{Command, Tick, Watch};
use tickscope_timeline::{Mover, Timeline};

fn asked_speed(tick: &Tick) -> f32 {
    tick.decisions.intents()[0].motion.velocity().unwrap().length().round()
}

#[test]
fn an_edit_of_a_games_recording_shows_new_decisions_on_the_recorded_frames() {
    let setup = toy::setup(2);
    let ticks = toy::simulate(&setup, 100, &Watch::default());
    let file = Scratch::recording(&setup, Mover::Game, &ticks);
    let mut timeline = Timeline::open(&toy::registry(), file.path()).unwrap();
    assert!(
        timeline
            .edit(40, Command::Remove("walker-1".into()))
            .unwrap_err()
            .to_string()
            .contains("a game moved")
    );

    timeline.edit(40, set_speed(4.0)).unwrap();
    timeline.extend_to(500).unwrap();
    let what_if = all(&timeline.current().history);
    assert!(timeline.current().what_if);
    assert!(what_if.iter().map(|tick| &tick.frame).eq(ticks.iter().map(|tick| &tick.frame)));
    assert_eq!([39, 40, 99].map(|tick| asked_speed(&what_if[tick])), [2.0, 4.0, 4.0]);
    assert_eq!(timeline.get(70, &"agents/walker-1/toy.roam/speed".parse().unwrap()).unwrap(), 4.0);

    timeline.edit(80, set_speed(1.0)).unwrap();
    timeline.extend_to(500).unwrap();
    timeline.save(file.path()).unwrap();
    let opened = Timeline::open(&toy::registry(), file.path()).unwrap();
    assert!(opened.current().what_if);
    assert_eq!(
        [39, 79, 80].map(|tick| asked_speed(&opened.current().history.tick(tick).unwrap())),
        [2.0, 4.0, 1.0]
    );
}
