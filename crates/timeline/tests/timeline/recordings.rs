use crate::toy::{self, Scratch, all};
use std::sync::Arc;
use tickscope_core::{
    AgentSpec, Chassis, Command, IVec2, Input, Quat, Registry, Scheduled, Vec2, Vec3, Watch, Wheel,
};
use tickscope_timeline::{Mover, Provenance, Recorder, Recording, Timeline};

#[test]
fn every_tick_comes_back_exactly_as_it_was_recorded() {
    let mut shooting = Input::from_stick(Vec2::X);
    shooting.primary = true;
    let mut setup = toy::setup(70);
    let commands = [
        toy::set_speed(3.5),
        Command::Remove("walker-2".into()),
        Command::Spawn(Box::new(AgentSpec::new("walker", Vec2::ONE).in_team("blue"))),
        Command::Paint { tiles: vec![IVec2::new(39, 39)], cost: 0 },
        Command::Input(shooting),
        Command::set("agents/walker-3/toy.roam/panic_at", 90).unwrap(),
        Command::set("plugins/toy", false).unwrap(),
    ];
    setup.commands = commands
        .into_iter()
        .zip((5..).step_by(15))
        .map(|(command, tick)| Scheduled { tick, command })
        .collect();
    let ticks = toy::simulate(&setup, 110, &Watch::default());
    assert_eq!(ticks[90].decisions.failures.len(), 1);

    let file = Scratch::recording(&setup, Mover::World, &ticks);
    let recording = Recording::open(file.path()).unwrap();
    assert_eq!(**recording.setup(), setup);
    assert_eq!(recording.warning(), None);
    assert!(all(&recording.current().history) == ticks);
}

#[test]
fn a_chassis_and_numbers_that_are_not_finite_come_back_bit_for_bit() {
    let setup = toy::setup(2);
    let mut ticks = toy::simulate(&setup, 3, &Watch::NONE);
    let wheel = |spin| Wheel {
        hub: Vec3::new(1.0, 2.0, 3.0),
        steer: 0.1,
        spin,
        slip: 0.2,
        grounded: spin > 2.0,
    };
    let chassis = Chassis {
        rotation: Quat::from_xyzw(0.5, -0.5, 0.5, 0.5),
        angular_velocity: Vec3::Z,
        wheels: [1.0, 2.0, 3.0, 4.0].map(wheel),
    };
    let agents = &mut Arc::make_mut(&mut ticks[1]).frame.agents;
    (agents[0].pos, agents[1].chassis) =
        (Vec3::new(f32::NAN, f32::INFINITY, -0.0), Some(Box::new(chassis)));

    let file = Scratch::recording(&setup, Mover::World, &ticks);
    let read = all(&Recording::open(file.path()).unwrap().current().history);
    assert_eq!(format!("{:?}", read[1].frame.agents), format!("{:?}", ticks[1].frame.agents));
    assert!(read[2] == ticks[2]);
}

#[test]
fn a_recorder_that_never_finishes_loses_at_most_a_second() {
    for tick_rate in [10.0, 60.0, 240.0] {
        let (setup, file) = (toy::setup(3).with_tick_rate(tick_rate), Scratch::new());
        let mut recorder = Recorder::create(file.path(), &setup, Mover::World).unwrap();
        let mut follower = Recording::open(file.path()).unwrap();
        for tick in toy::simulate(&setup, 200, &Watch::default()) {
            let made = tick.frame.tick + 1;
            recorder.push(tick).unwrap();
            follower.refresh().unwrap();
            assert!(made - follower.current().history.range().end <= tick_rate as u64);
        }
        assert!(follower.warning().unwrap().contains("cut short"));
        recorder.finish().unwrap();
        assert!(follower.refresh().unwrap());
        assert_eq!((follower.current().history.range(), follower.warning()), (0..200, None));
    }
}

#[test]
fn a_recorder_refuses_a_gap() {
    let (setup, file) = (toy::setup(1), Scratch::new());
    let ticks = toy::simulate(&setup, 3, &Watch::NONE);
    let mut recorder = Recorder::create(file.path(), &setup, Mover::World).unwrap();
    recorder.push(ticks[0].clone()).unwrap();
    assert_eq!(
        recorder.push(ticks[2].clone()).unwrap_err().to_string(),
        "the recording needs tick 1 next, not tick 2"
    );
}

#[test]
fn other_mcap_readers_find_the_index_and_every_message() {
    let setup = toy::setup(3);
    let file =
        Scratch::recording(&setup, Mover::World, &toy::simulate(&setup, 90, &Watch::default()));
    let bytes = std::fs::read(file.path()).unwrap();
    let blocks = mcap::MessageStream::new(&bytes)
        .unwrap()
        .filter(|message| message.as_ref().unwrap().channel.topic == "/tickscope/block");
    assert_eq!(blocks.count(), 6);
    assert!(mcap::Summary::read(&bytes).unwrap().unwrap().chunk_indexes.len() > 3);
}

#[test]
fn an_agent_that_was_not_watched_is_explained_only_while_todays_code_agrees() {
    let setup = toy::setup(70);
    let watched = toy::simulate(&setup, 100, &Watch::ALL);
    let file =
        Scratch::recording(&setup, Mover::World, &toy::simulate(&setup, 100, &Watch::default()));
    let mut live = Timeline::new(&toy::registry(), setup).unwrap();
    live.extend_to(99).unwrap();

    for mut timeline in [live, Timeline::open(&toy::registry(), file.path()).unwrap()] {
        for tick in [95, 3, 4, 61] {
            let explained = timeline.explain(tick, "walker-70").unwrap();
            assert_eq!(explained.provenance, Provenance::Rederived);
            assert!(
                explained
                    .tick
                    .layers(explained.source)
                    .eq(watched[tick as usize].layers(explained.source))
            );
        }
    }

    let mut changed = Timeline::open(&toy::later_registry(), file.path()).unwrap();
    assert_eq!(
        changed.explain(toy::CHANGE - 1, "walker-70").unwrap().provenance,
        Provenance::Rederived
    );
    let cause =
        "walker-70 was not watched, and today's code decides otherwise from tick 70".to_owned();
    assert_eq!(
        changed.explain(90, "walker-70").unwrap().provenance,
        Provenance::Unavailable(cause)
    );
    assert_eq!(changed.explain(90, "walker-1").unwrap().provenance, Provenance::Recorded);

    let mut bare = Timeline::open(&Registry::new(), file.path()).unwrap();
    assert!(matches!(bare.explain(5, "walker-70").unwrap().provenance, Provenance::Unavailable(_)));
    assert!(
        bare.explain(5, "wakler-70").unwrap_err().to_string().contains("did you mean `walker-70`")
    );
}

#[test]
fn a_recording_that_todays_code_leaves_says_where_and_stays_as_recorded() {
    let setup = toy::setup(2);
    let ticks = toy::simulate(&setup, 120, &Watch::default());
    let file = Scratch::recording(&setup, Mover::World, &ticks);
    assert_eq!(
        Timeline::open(&toy::registry(), file.path()).unwrap().check_reproduction().unwrap(),
        None
    );

    let mut timeline = Timeline::open(&toy::later_registry(), file.path()).unwrap();
    let recorded = timeline.current().id;
    assert_eq!(timeline.check_reproduction().unwrap(), Some(toy::CHANGE + 1));
    timeline.edit(100, toy::set_speed(1.0)).unwrap();
    assert_eq!(
        (timeline.current().forked_at, timeline.current().history.range()),
        (toy::CHANGE + 1, 0..101)
    );
    assert!(all(&timeline.history(recorded).unwrap()) == ticks);
}

#[test]
fn a_late_question_about_a_saved_timeline_thinks_only_a_few_seconds_again() {
    let (mut live, file) =
        (Timeline::new(&toy::registry(), toy::setup(1)).unwrap(), Scratch::new());
    live.set_watch(Watch::NONE);
    live.extend_to(1000).unwrap();
    live.edit(500, toy::set_speed(3.5)).unwrap();
    live.extend_to(4000).unwrap();
    live.save(file.path()).unwrap();

    let mut saved = Timeline::open(&toy::registry(), file.path()).unwrap();
    for tick in (300..4000).rev().step_by(430) {
        toy::DECISIONS.set(0);
        assert_eq!(saved.explain(tick, "walker-1").unwrap().provenance, Provenance::Rederived);
        assert!(toy::DECISIONS.get() <= 330, "{} for tick {tick}", toy::DECISIONS.get());
    }
}
