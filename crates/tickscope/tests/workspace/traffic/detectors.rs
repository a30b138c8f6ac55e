//! The detectors on recordings of walkers that did not get there, and on layers that make excuses.

use tickscope::analysis::{Detectors, FaultKind, Finding};
use tickscope::prelude::*;
use tickscope::timeline::Recording;
use tickscope_testkit::Run;

/// Each is the scene of that name in `tests/scenarios/stuck`, as a build that had the fault ran it.
/// Only the first two have watched agents.
const RECORDINGS: [(&str, &str); 5] = [
    ("body-by-wall", "steering.avoid"),
    ("yields-to-a-statue", "steering.avoid"),
    ("rally-past-door", "steering.avoid"),
    ("surround", "steering.avoid"),
    ("long-way-round", "monster.hunter"),
];

#[test]
fn recorded_faults_are_found_in_either_format_with_the_layer_to_look_at() {
    for format in [1, 2] {
        for (name, layer) in RECORDINGS {
            let path = format!("tests/recordings/{name}.format-{format}.mcap");
            let (recording, mut detectors) = (Recording::open(&path).unwrap(), Detectors::new());
            recording.current().history.ticks().for_each(|tick| detectors.push(&tick.unwrap()));
            let found = detectors.finish();
            let is_right =
                |it: &Finding| it.kind == FaultKind::Stuck && it.layer == Some(layer.into());
            assert!(!found.is_empty() && found.iter().all(is_right), "{path}: {found:?}");
        }
    }
}

/// Stands for so many seconds, and calls that waiting.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Dawdle {
    seconds: f64,
}

impl Behaviour for Dawdle {
    const NAME: &'static str = "test.dawdle";
    type State = ();

    fn decide(&self, (): &mut (), intent: &mut Intent, cx: &mut Cx<'_>) {
        if cx.senses.time < self.seconds {
            (intent.motion, intent.purpose) = (Motion::Hold, Purpose::Wait);
            cx.trace.why("waiting");
        }
    }
}

#[test]
fn a_wait_is_excused_only_for_a_time_and_only_a_goal_with_a_way_counts() {
    let mut registry = tickscope::registry();
    registry.behaviour::<Dawdle>();
    let faults = |seconds: u32, row: &str, follow: &str| {
        let run = Run::text(
            &registry,
            &format!(
                r#"(ticks: 1200, level: Rows(rows: [{row:?}]), kinds: {{"unit": (body: Disc(radius: 0.4),
                stack: [("pathing.follow", ({follow})), ("test.dawdle", (seconds: {seconds})), ("steering.avoid", ())])}},
                agents: [(kind: "unit", at: (0.5, 0.5), goal: (8.5, 0.5))])"#
            ),
        );
        run.faults().iter().map(|it| (it.kind, it.layer.unwrap().as_str())).collect::<Vec<_>>()
    };
    assert_eq!(faults(3, ".........", ""), []);
    assert_eq!(faults(60, ".........", ""), [(FaultKind::Stuck, "test.dawdle")]);
    assert_eq!(faults(60, "....#....", ""), []);
    assert_eq!(faults(0, ".........", "stop_short: 5"), []);
}
