//! `script.waypoints`: a fixed walk.

use tickscope_core::prelude::*;
use tickscope_nav::stopping_speed;

const WALK: Pen = Pen::new("waypoints", Meaning::Guide);

/// Walks straight from point to point. The next point is also the intent's goal, so a later
/// layer can find the way to it.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Waypoints {
    /// The places to visit, in order.
    #[schemars(with = "Vec<[f32; 2]>")]
    points: Vec<Vec2>,
    /// In m/s. Left out, it is the body's top speed.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    speed: Option<f32>,
    /// Whether to go back to the first point after the last. If not, it is done there.
    repeat: bool,
    /// How near a point counts as reaching it, in metres.
    #[schemars(range(min = 0.001, max = 100.0))]
    within: f32,
}

impl Default for Waypoints {
    fn default() -> Self {
        Self { points: Vec::new(), speed: None, repeat: true, within: 0.01 }
    }
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct State {
    /// The point that it is walking to, counted from 0.
    next: usize,
}

impl Behaviour for Waypoints {
    const NAME: &'static str = "script.waypoints";
    const JOB: Option<Job> = Some(Job::Script);
    type State = State;

    fn decide(&self, state: &mut State, intent: &mut Intent, cx: &mut Cx<'_>) {
        let count = self.points.len();
        if count == 0 {
            cx.trace.why("no points to walk");
            return;
        }
        let closing = self.points.first().filter(|_| self.repeat);
        cx.trace.path(WALK, self.points.iter().chain(closing).copied());

        let Some(point) = self.next_point(state, cx) else {
            (intent.motion, intent.purpose) = (Motion::Hold, Purpose::Wait);
            intent.progress = Some(MoveStatus::Arrived);
            cx.trace.why("at the last point");
            if !self.repeat {
                cx.done();
            }
            return;
        };
        let (direction, distance) = cx.offset_to(point).normalize_and_length();
        let speed = intent.paced(self.speed.unwrap_or(cx.me.body.max_speed()));
        let speed = speed.min(stopping_speed(distance, cx.me.body.max_accel(), cx.senses.dt));
        (intent.goal, intent.purpose) = (Some(point), Purpose::Travel);
        intent.motion = Motion::Velocity(direction * speed);
        intent.progress = Some(MoveStatus::OnItsWay { to_go: distance });
        cx.trace.value("distance", distance);
        let number = state.next + 1;
        cx.trace
            .why("walking to the next point")
            .detail(format_args!("walking to point {number} of {count}, {distance:.1} away"));
    }
}

impl Waypoints {
    /// Skips the points that it stands on. There is none left at the end, or if it is on them all.
    fn next_point(&self, state: &mut State, cx: &mut Cx<'_>) -> Option<Vec2> {
        for _ in 0..self.points.len() {
            if self.repeat {
                state.next %= self.points.len();
            }
            let point = *self.points.get(state.next)?;
            let distance = cx.offset_to(point).length();
            if !cx.trace.at_most(("distance", distance), ("within", self.within)) {
                return Some(point);
            }
            state.next += 1;
        }
        None
    }
}
