use crate::game::Game;
use crate::running::{arrive_at, sprint_to, stand};
use tickscope_core::prelude::*;

const CIRCLE: Pen = Pen::new("defensive circle", Meaning::Sense);
const RAY: Pen = Pen::new("defensive circle", Meaning::Guide);
const GUARD_POINT: Pen = Pen::new("defensive circle", Meaning::Target);

/// Stands on a circle round its goal, between the circle's centre and the predicted ball, and
/// rushes a ball that comes near. Distances are in metres from its own goal line.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct ClassicKeeper {
    /// The radius of the defensive circle.
    #[schemars(range(min = 0.0, max = 100.0))]
    radius: f32,
    /// How far the circle's centre lies behind the middle of the goal.
    #[schemars(range(min = 0.0, max = 100.0))]
    behind: f32,
    /// It guards while the predicted ball is nearer than this.
    #[schemars(range(min = 0.0, max = 200.0))]
    guard_within: f32,
    /// Otherwise it goes home once the ball is further than this.
    #[schemars(range(min = 0.0, max = 200.0))]
    home_beyond: f32,
    /// How far home lies in front of the middle of the goal.
    #[schemars(range(min = 0.0, max = 50.0))]
    home: f32,
    /// It rushes a ball within this distance of itself.
    #[schemars(range(min = 0.0, max = 50.0))]
    rush: f32,
    /// How many seconds ahead the ball is predicted.
    #[schemars(range(min = 0.0, max = 5.0))]
    lookahead: f32,
}

impl Default for ClassicKeeper {
    fn default() -> Self {
        Self {
            radius: 10.0,
            behind: 5.0,
            guard_within: 25.0,
            home_beyond: 20.0,
            home: 2.0,
            rush: 8.0,
            lookahead: super::LOOKAHEAD,
        }
    }
}

impl Behaviour for ClassicKeeper {
    const NAME: &'static str = "soccer.classic_keeper";
    const JOB: Option<Job> = Some(Job::Other("keep goal"));
    type State = ();

    fn decide(&self, _: &mut (), intent: &mut Intent, cx: &mut Cx<'_>) {
        let Some(game) = Game::read(cx.senses, cx.me.team, &mut cx.trace) else {
            return stand(intent);
        };
        let (me, side, dt, trace) = (cx.me, game.side, cx.senses.dt, &mut cx.trace);
        let predicted = game.roll().after(self.lookahead).at;
        let centre = Vec2::NEG_X * self.behind;
        let guard_point = centre + (predicted - centre).normalize_or(Vec2::X) * self.radius;
        trace.circle(CIRCLE, side.world(centre), self.radius);
        let guards =
            trace.below(("predicted ball x", predicted.x), ("guard_within", self.guard_within));
        if guards {
            trace.line(RAY, side.world(centre), side.world(predicted));
            trace.cross(GUARD_POINT, side.world(guard_point));
        }

        if trace.at_most(("distance", me.at().distance(game.ball.at())), ("rush", self.rush)) {
            trace.why("it rushes the ball");
            intent.target = Some(game.ball.id);
            sprint_to(side.world(predicted), me, intent);
        } else if guards {
            trace.why("it guards on the circle");
            arrive_at(side.world(guard_point), me, dt, intent);
        } else if trace.above(("ball x", game.at(game.ball).x), ("home_beyond", self.home_beyond)) {
            trace.why("the ball is far, so it goes home");
            arrive_at(side.world(Vec2::X * self.home), me, dt, intent);
        } else {
            trace.why("the ball is near but leaving, so it waits");
            stand(intent);
        }
    }
}
