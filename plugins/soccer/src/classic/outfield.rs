use crate::game::Game;
use crate::running::{sprint_to, stand};
use tickscope_core::prelude::*;

/// Goes for a slow ball that is near. Otherwise it runs where the coach says, or waits.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct ClassicOutfield {
    /// It goes for a ball within this many metres,
    #[schemars(range(min = 0.0, max = 50.0))]
    near: f32,
    /// if the ball is slower than this, in m/s.
    #[schemars(range(min = 0.0, max = 100.0))]
    slow: f32,
}

impl Default for ClassicOutfield {
    fn default() -> Self {
        Self { near: 3.87, slow: 12.0 }
    }
}

impl Behaviour for ClassicOutfield {
    const NAME: &'static str = "soccer.classic_outfield";
    const JOB: Option<Job> = Some(Job::Other("play outfield"));
    type State = ();

    fn decide(&self, _: &mut (), intent: &mut Intent, cx: &mut Cx<'_>) {
        let Some(Game { ball, .. }) = Game::read(cx.senses, cx.me.team, &mut cx.trace) else {
            return stand(intent);
        };
        let distance = cx.me.at().distance(ball.at());
        if cx.trace.at_most(("distance", distance), ("near", self.near))
            && cx.trace.below(("ball speed", ball.speed()), ("slow", self.slow))
        {
            cx.trace.why("the ball is near and slow");
            intent.target = Some(ball.id);
            sprint_to(ball.at(), cx.me, intent);
        } else if let Some(goal) = intent.goal {
            cx.trace.why("it runs to the predicted ball");
            sprint_to(goal, cx.me, intent);
        } else {
            cx.trace.why("another is nearer to the ball");
            stand(intent);
        }
    }
}
