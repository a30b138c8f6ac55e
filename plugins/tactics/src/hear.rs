//! `tactics.hear`: a noise to go and look at.

use tickscope_core::{Stimulus, prelude::*};
use tickscope_nav::no_wall_between;

const HEARD: Pen = Pen::new("hearing", Meaning::Target);
/// Within so many metres of a noise, it has got there.
const THERE: f32 = 1.5;

/// Makes the last noise that it heard its goal, until it has had a look. A target drives the noise out of its mind.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Hear {
    /// The stimuli that it listens for. It hears one within that one's range, but not its own.
    what: Vec<Label>,
    /// The share of a stimulus's range that it hears with a wall between.
    #[schemars(range(min = 0.0, max = 1.0))]
    through_walls: f32,
    /// It forgets a noise after so many seconds...
    #[schemars(range(min = 0.0, max = 100_000.0))]
    seconds: f32,
    /// ...or so many after getting within 1.5 m of it.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    linger: f32,
}

impl Default for Hear {
    fn default() -> Self {
        Self { what: Vec::new(), through_walls: 1.0, seconds: 20.0, linger: 3.0 }
    }
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct State {
    /// Where the noise was.
    #[schemars(with = "Option<[f32; 2]>")]
    heard: Option<Vec2>,
    /// Its name.
    noise: Option<Label>,
    /// The seconds until it forgets it.
    forgets_in: f32,
}

impl Behaviour for Hear {
    const NAME: &'static str = "tactics.hear";
    type State = State;

    fn decide(&self, state: &mut State, intent: &mut Intent, cx: &mut Cx<'_>) {
        if intent.target.is_some() {
            *state = State::default();
            cx.trace.why("it has a target");
            return;
        }
        if let Some((noise, stimulus)) = self.listen(cx) {
            *state =
                State { heard: Some(stimulus.at), noise: Some(noise), forgets_in: self.seconds };
            cx.trace.event("heard", stimulus.source);
        } else if state.forgets_in <= 0.0 {
            *state = State::default();
        }
        let Some((at, noise)) = state.heard.zip(state.noise) else {
            cx.trace.why("heard nothing");
            return;
        };
        let distance = cx.offset_to(at).length();
        // A noise in or behind a wall is looked at from as near as there is a way.
        let is_as_near = cx.me.move_status == Some(MoveStatus::NoRoute) && cx.me.speed() == 0.0;
        if distance <= THERE || is_as_near {
            state.forgets_in = state.forgets_in.min(self.linger);
        }
        state.forgets_in -= cx.senses.dt;
        intent.goal = Some(at);
        cx.trace.circle(HEARD, at, THERE);
        cx.trace.why("heard something").detail(format_args!("heard {noise}, {distance:.1} m off"));
    }
}

impl Hear {
    /// The nearest noise of this tick.
    fn listen<'a>(&self, cx: &mut Cx<'a>) -> Option<(Label, &'a Stimulus)> {
        let (me, senses) = (cx.me, cx.senses);
        let others = senses.stimuli.iter().filter(|it| it.source != Some(me.id));
        let wanted =
            others.filter_map(|it| Some((*self.what.iter().find(|what| **what == &*it.what)?, it)));
        let distance = |stimulus: &Stimulus| senses.offset(me.at(), stimulus.at).length();
        let heard = wanted.filter(|(_, it)| {
            let is_muffled =
                self.through_walls < 1.0 && !no_wall_between(senses.level(), me.at(), it.at);
            let range = it.range * if is_muffled { self.through_walls } else { 1.0 };
            cx.trace.at_most(("distance", distance(it)), ("carries", range))
        });
        heard.min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)))
    }
}
