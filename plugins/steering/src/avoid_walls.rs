//! `steering.avoid_walls`: turning away from walls ahead.

use crate::limits::off_walls;
use std::f32::consts::PI;
use tickscope_core::prelude::*;
use tickscope_nav::sweep_circle;

const BLOCKED: Pen = Pen::new("wall probes", Meaning::Threat);
const CLEAR: Pen = Pen::new("wall probes", Meaning::Safe);
/// How many probes fan out to one side before they point straight back.
const PROBES: u8 = 24;

/// Bends the velocity, as little as it can, to a way that is clear of walls.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(crate) struct AvoidWalls {
    /// How far ahead it looks, in seconds.
    #[schemars(range(min = 0.05, max = 10.0))]
    look_ahead: f32,
    /// The gap that it keeps from walls, in metres.
    #[schemars(range(min = 0.0, max = 100.0))]
    margin: f32,
}

impl Default for AvoidWalls {
    fn default() -> Self {
        Self { look_ahead: 0.7, margin: 0.05 }
    }
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Swerve {
    /// The way that it is turning, kept until the way ahead is clear so that it does not dither in a corner.
    left: Option<bool>,
}

impl Behaviour for AvoidWalls {
    const NAME: &'static str = "steering.avoid_walls";
    type State = Swerve;

    fn decide(&self, swerve: &mut Swerve, intent: &mut Intent, cx: &mut Cx<'_>) {
        let (level, me) = (cx.senses.level(), cx.me);
        let Some(wanted) = intent
            .motion
            .velocity()
            .map(|wanted| wanted.clamp_length_max(intent.paced(me.body.max_speed())))
        else {
            cx.trace.why("standing still");
            return;
        };
        // A wall beyond the goal is not in the way.
        let to_go = intent.goal.map_or(f32::INFINITY, |goal| cx.offset_to(goal).length());
        let probe = (wanted * self.look_ahead).clamp_length_max(to_go);
        let hit = |turn: f32| {
            sweep_circle(level, me.at(), math::rotate(probe, turn), me.radius() + self.margin)
        };
        let Some(wall) = hit(0.0) else {
            swerve.left = None;
            intent.motion = Motion::Velocity(off_walls(wanted, self.margin, cx));
            cx.trace
                .why("the way is clear")
                .detail(format_args!("clear for {:.1} m ahead", probe.length()));
            return;
        };

        let least_turn = |left: bool| {
            let turns = (1..=PROBES).map(|probe| PI * f32::from(probe) / f32::from(PROBES));
            turns.map(|turn| if left { turn } else { -turn }).find(|&turn| hit(turn).is_none())
        };
        let size = |turn: Option<f32>| turn.map_or(f32::INFINITY, f32::abs);
        let left =
            *swerve.left.get_or_insert_with(|| size(least_turn(true)) < size(least_turn(false)));
        // With no way clear it turns back.
        let turn = least_turn(left).unwrap_or(PI);
        intent.motion = Motion::Velocity(off_walls(math::rotate(wanted, turn), self.margin, cx));

        cx.trace.line(BLOCKED, me.at(), wall.point);
        cx.trace.line(CLEAR, me.at(), me.at() + math::rotate(probe, turn));
        cx.trace.value("turn_deg", turn.to_degrees());
        cx.trace.why("turning from a wall").detail(format_args!(
            "turning {:.0} degrees from a wall {:.1} m ahead",
            turn.to_degrees(),
            wall.distance
        ));
    }
}
