//! `script.player`: a person at the keyboard.

use tickscope_core::{Car, Input, prelude::*};

/// Above this speed in m/s, throttle against the way that a car rolls is taken as braking.
const ROLLING: f32 = 0.5;

/// Follows the keyboard: a velocity for a disc, pedals for a car. Earlier layers act as an
/// autopilot until the first key is pressed.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Player {
    /// A disc's speed in m/s. Left out, it is the body's top speed.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    speed: Option<f32>,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct State {
    /// Whether a key has been pressed. Clear it to hand back to the earlier layers.
    taken_over: bool,
}

impl Behaviour for Player {
    const NAME: &'static str = "script.player";
    const JOB: Option<Job> = Some(Job::Player);
    type State = State;

    fn decide(&self, state: &mut State, intent: &mut Intent, cx: &mut Cx<'_>) {
        let (input, car) = (cx.senses.input, cx.me.body.car());
        let pressed = input.stick != Vec2::ZERO || (input.primary && car.is_some());
        state.taken_over |= cx.trace.check("a key is held", pressed);
        if !state.taken_over && intent.motion != Motion::Hold {
            cx.trace.why("on autopilot until a key is pressed");
            return;
        }
        let speed = intent.paced(self.speed.unwrap_or(cx.me.body.max_speed()));
        intent.motion = match car {
            Some(car) if state.taken_over => Motion::Drive(pedals(input, car, intent.pace, cx.me)),
            None if pressed => Motion::Velocity(input.stick.clamp_length_max(1.0) * speed),
            _ => Motion::Hold,
        };
        if state.taken_over {
            (intent.goal, intent.progress) = (None, None);
        }
        if pressed {
            intent.purpose = Purpose::Travel;
            let Vec2 { x, y } = input.stick;
            cx.trace.why("following the keys").detail(format_args!("keys ({x:.1}, {y:.1})"));
        } else {
            intent.purpose = Purpose::Wait;
            cx.trace.why("no key is held");
        }
    }
}

fn pedals(input: Input, car: &Car, pace: Option<f32>, me: &Agent) -> Pedals {
    let stick = input.stick.clamp(Vec2::NEG_ONE, Vec2::ONE);
    let rolling = me.velocity().dot(me.forward());
    let (throttle, brake) = if input.primary {
        (0.0, 1.0)
    } else if rolling.abs() > ROLLING && stick.y * rolling < 0.0 {
        (0.0, stick.y.abs())
    } else if let Some(excess) = pace.map(|pace| rolling.abs() - pace).filter(|it| *it >= 0.0) {
        (0.0, (excess / ROLLING).min(1.0))
    } else {
        (stick.y, 0.0)
    };
    // The stick's x is to the right, and positive steering is to the left.
    Pedals { throttle, steer_deg: 0.0 - stick.x * car.max_steer_deg, brake }
}
