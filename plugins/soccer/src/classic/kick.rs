use crate::game::Game;
use tickscope_core::prelude::*;

const AIM: Pen = Pen::new("shots", Meaning::Target);
/// How many metres its own kick clears its body by.
const OWN_CLEARANCE: f32 = 0.1;

/// Kicks any ball that it reaches at the far goal, as hard as the rules allow, aiming past an
/// opponent who is in the way.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct ClassicKick {
    /// An opponent within this many metres of the line is in the way, and is missed by as much.
    #[schemars(range(min = 0.0, max = 10.0))]
    clearance: f32,
}

impl Default for ClassicKick {
    fn default() -> Self {
        Self { clearance: 4.0 }
    }
}

impl Behaviour for ClassicKick {
    const NAME: &'static str = "soccer.classic_kick";
    const JOB: Option<Job> = Some(Job::Other("kick"));
    type State = ();

    fn decide(&self, _: &mut (), intent: &mut Intent, cx: &mut Cx<'_>) {
        let Some(game) = Game::at_the_ball(cx.senses, cx.me, &mut cx.trace) else { return };
        let (ball, goal) = (game.roll().after(cx.senses.dt).at, game.pitch.far_goal());
        let mut way = (goal - ball).normalize_or(Vec2::X);
        cx.trace.why("it kicks at the goal");

        let opponents = game.players().filter(|player| player.team != cx.me.team);
        let in_the_way = opponents
            .map(|opponent| (opponent, game.at(opponent) - ball))
            .filter(|&(_, offset)| offset.dot(way) < ball.distance(goal))
            .filter_map(|(who, offset)| Some((who, offset, aim_past(way, offset, self.clearance)?)))
            .min_by(|a, b| a.1.length().total_cmp(&b.1.length()));
        if let Some((opponent, _, past)) = in_the_way {
            let name = &opponent.name;
            cx.trace.why("it kicks past an opponent").detail(format_args!("it kicks past {name}"));
            way = past;
        }
        // From the wrong side, a straight kick would come off its own body towards its own goal.
        let body = game.side.local(cx.me.at() + cx.me.velocity() * cx.senses.dt) - ball;
        way =
            aim_past(way, body, cx.me.radius() + game.ball.radius() + OWN_CLEARANCE).unwrap_or(way);

        let aim = ball + way * ball.distance(goal);
        cx.trace.arrow(AIM, game.side.world(ball), game.side.world(aim));
        intent.action = Some(game.action(way * game.kick.speed));
    }
}

/// The least turn of `way` that misses `obstacle` by `clearance`; `None` if it needs no turn.
fn aim_past(way: Vec2, obstacle: Vec2, clearance: f32) -> Option<Vec2> {
    let needed = math::asin(clearance / obstacle.length().max(f32::EPSILON));
    let angle = math::angle_between(obstacle, way);
    (angle.abs() < needed).then(|| math::rotate(way, needed.copysign(angle) - angle))
}
