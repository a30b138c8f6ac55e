//! `tactics.emit`: a shout, a footstep or a thrown stone.

use crate::place::Place;
use crate::rate::LastTime;
use tickscope_core::{Stimulus, prelude::*};
use tickscope_nav::sweep_circle;

const EMITTED: Pen = Pen::new("emitted", Meaning::Sense);

/// Puts a stimulus in the next frame. It fails if it has no place to put it.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Emit {
    /// Its name.
    what: Label,
    /// How far it carries, in metres.
    #[schemars(range(min = 0.0, max = 1_000_000.0))]
    range: f32,
    /// Where it happens.
    at: Place,
    /// It is thrown so many metres on from there, the way that the agent faces, or as far as a wall.
    #[schemars(range(min = 0.0, max = 1000.0))]
    ahead: f32,
    /// It does so again after so many seconds. Left out, it does so once and is done.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    every: Option<f32>,
}

impl Default for Emit {
    fn default() -> Self {
        Self { what: Label::new("noise"), range: 10.0, at: Place::Me, ahead: 0.0, every: None }
    }
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct State {
    last_emitted: LastTime,
}

impl Behaviour for Emit {
    const NAME: &'static str = "tactics.emit";
    const CAN_FAIL: bool = true;
    type State = State;

    fn decide(&self, state: &mut State, intent: &mut Intent, cx: &mut Cx<'_>) {
        if self.every.is_none() {
            cx.done();
        }
        if state.last_emitted.wait(self.every.unwrap_or(f32::INFINITY), cx.senses).is_some() {
            cx.trace.why("it has done so already");
            return;
        }
        let Some(from) = self.at.find(intent, cx) else {
            cx.trace.why("it has no such place");
            return cx.fail();
        };
        let (way, level) = (cx.me.forward(), cx.senses.level());
        let flight = sweep_circle(level, from, way * self.ahead, cx.me.radius())
            .map_or(self.ahead, |hit| hit.distance);
        let at = level.wrap(from + way * flight);
        cx.emit(self.what.as_str(), at, self.range);
        state.last_emitted = LastTime::now(cx.senses);
        cx.trace.arrow(EMITTED, cx.me.at(), at);
        cx.trace
            .why("emitting")
            .detail(format_args!("emits {}, which carries {} m", self.what, self.range));
    }

    fn check(&self) -> Result<(), String> {
        Stimulus::new(self.what.as_str(), Vec2::ZERO, self.range)
            .check(0)
            .map_err(|it| it.message().to_owned())
    }

    fn restart(&self, state: &mut State) {
        if self.every.is_none() {
            *state = State::default();
        }
    }
}
