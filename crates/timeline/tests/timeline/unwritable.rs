//! What a recording cannot hold is an error when it is written, and no damage when it is read.

use crate::toy::{self, Scratch};
use serde_json::{Value, json};
use std::fs;
use tickscope_core::{Command, Scheduled, Watch};
use tickscope_timeline::{Mover, Recorder, Recording, Timeline};

fn nested(depth: usize) -> Value {
    (0..depth).fold(json!(1), |inner, _| json!([inner]))
}

#[test]
fn a_setup_that_could_not_be_read_back_leaves_the_older_file() {
    let (file, mut setup) = (Scratch::new(), toy::setup(1));
    fs::write(file.path(), "precious").unwrap();
    let command = Command::set("kinds/walker/toy.roam/speed", nested(190)).unwrap();
    setup.commands.push(Scheduled { tick: 500, command });
    let error = Recorder::create(file.path(), &setup, Mover::World).err().unwrap();
    assert!(error.to_string().contains("nests more than"), "{error}");
    assert_eq!(fs::read(file.path()).unwrap(), b"precious");
}

#[test]
fn a_tick_that_could_not_be_read_back_is_refused_and_the_recording_goes_on() {
    let (file, setup) = (Scratch::new(), toy::setup(2));
    let tick = toy::simulate(&setup, 1, &Watch::NONE).remove(0);
    let mut recorder = Recorder::create(file.path(), &setup, Mover::World).unwrap();
    let (mut disordered, mut short) = ((*tick).clone(), (*tick).clone());
    disordered.frame.agents.reverse();
    short.frame.agents.pop();
    for (bad, cause) in [(disordered, "order of their ids"), (short, "one intent for each")] {
        let error = recorder.push(bad).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    recorder.push(tick.clone()).unwrap();
    recorder.finish().unwrap();
    assert_eq!(toy::all(&Recording::open(file.path()).unwrap().current().history), [tick]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let mut timeline = Timeline::new(&toy::registry(), toy::setup(2)).unwrap();
    timeline.extend_to(100).unwrap();
    timeline.edit(50, toy::set_speed(1.0)).unwrap();
    assert!(timeline.save("/dev/full").unwrap_err().to_string().contains("No space"));
    assert!(timeline.has_unsaved_work());

    let recorded = Recorder::create("/dev/full", timeline.setup(), Mover::World);
    assert!(recorded.and_then(Recorder::finish).unwrap_err().to_string().contains("No space"));
}
