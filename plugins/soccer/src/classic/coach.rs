use crate::game::{Game, is_keeper};
use tickscope_core::prelude::*;

const PREDICTION: Pen = Pen::new("ball prediction", Meaning::Target);

/// Sends the outfielder who is nearest to the predicted ball there. The rest wait.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct ClassicCoach {
    /// How many seconds ahead the ball is predicted.
    #[schemars(range(min = 0.0, max = 5.0))]
    lookahead: f32,
}

impl Default for ClassicCoach {
    fn default() -> Self {
        Self { lookahead: super::LOOKAHEAD }
    }
}

impl Coach for ClassicCoach {
    const NAME: &'static str = "soccer.classic";
    type State = ();

    fn direct(&self, _: &mut (), orders: &mut [Order<'_>], cx: &mut CoachCx<'_>) {
        let Some(game) = Game::read(cx.senses, Some(cx.team), &mut cx.trace) else { return };
        let predicted = game.side.world(game.roll().after(self.lookahead).at);
        cx.trace.cross(PREDICTION, predicted);

        let distance = |order: &Order<'_>| order.member.at().distance(predicted);
        let outfielders = orders.iter_mut().filter(|order| !is_keeper(order.member));
        let Some(nearest) = outfielders.min_by(|a, b| distance(a).total_cmp(&distance(b))) else {
            cx.trace.why("the team has no outfielder");
            return;
        };
        nearest.intent.role = Some(Label::new("chaser"));
        nearest.intent.goal = Some(predicted);
        let (name, distance) = (&nearest.member.name, distance(nearest));
        cx.trace.value("distance", distance);
        cx.trace
            .why("the nearest outfielder chases")
            .detail(format_args!("{name} is nearest to the predicted ball, at {distance:.1} m"));
    }
}
