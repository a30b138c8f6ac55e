use crate::toy::{self, set_speed};
use tickscope_core::Watch;
use tickscope_timeline::{Error, Timeline};

#[test]
fn a_long_run_stays_within_its_budget_and_what_is_left_can_still_be_edited() {
    const BUDGET: usize = 1 << 20;
    let mut timeline = Timeline::new(&toy::registry(), toy::setup(4)).unwrap();
    timeline.set_budget(BUDGET);
    while timeline.current().history.range().end < 6000 {
        timeline.advance().unwrap();
        assert!(timeline.memory() <= BUDGET);
    }
    let kept = timeline.current().history.range();
    assert!(kept.start > 0 && kept.end - kept.start > 600, "{kept:?}");
    assert!(matches!(timeline.current().history.tick(0), Err(Error::NoSuchTick { .. })));

    timeline.edit(kept.start, set_speed(4.0)).unwrap();
    timeline.extend_to(kept.start + 50).unwrap();
    let fresh = toy::simulate(&timeline.to_setup(), kept.start + 51, &Watch::NONE);
    assert_eq!(
        timeline.current().history.tick(kept.start + 50).unwrap().hash,
        fresh.last().unwrap().hash
    );
}

#[test]
fn a_budget_of_nothing_keeps_the_newest_ticks() {
    let mut timeline = Timeline::new(&toy::registry(), toy::setup(4)).unwrap();
    timeline.set_budget(0);
    timeline.extend_to(999).unwrap();
    assert_eq!(timeline.current().history.range(), 976..1000);
    timeline.edit(980, set_speed(4.0)).unwrap();
    assert_eq!(timeline.current().history.range().end, 981);
}
