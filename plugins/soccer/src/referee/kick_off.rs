//! Where everyone stands after a goal.

use crate::formation;
use crate::game::{is_keeper, is_player};
use crate::pitch::{End, Pitch};
use tickscope_core::prelude::*;

/// The back and the front of a team, as shares of the pitch's length.
const BACK: f32 = 0.2;
const FRONT: f32 = 0.38;
/// A keeper stands this many of its radii off the line.
const KEEPER_RADII: f32 = 3.0;
/// The gap between the taker's body and the ball, in metres.
const TAKER_GAP: f32 = 0.2;

/// Puts a team in its own half. If it is `taking` the kick-off, its last player gets the ball.
pub(super) fn line_up(
    pitch: &Pitch,
    end: End,
    team: Label,
    taking: bool,
    ball: &Agent,
    cx: &mut RuleCx<'_>,
) {
    let side = pitch.side(end);
    let heading = math::angle_of(side.turn(Vec2::X));
    let mut place = |agent: &Agent, local: Vec2| {
        cx.commands.push(Command::Place { agent: agent.id, at: side.world(local), heading });
    };
    let members = cx.after.agents.iter().filter(|a| is_player(a) && a.team == Some(team));
    let mut outfield: Vec<&Agent> = members.collect();
    let keeper = outfield.iter().position(|player| is_keeper(player)).map(|at| outfield.remove(at));
    let taker = outfield.last().copied().or(keeper).filter(|_| taking);

    let centre = pitch.far_goal() / 2.0;
    let in_goal = keeper.map(|keeper| (keeper, Vec2::X * KEEPER_RADII * keeper.radius()));
    let in_formation = outfield.iter().enumerate().map(|(index, &player)| {
        let slot = formation::slot(index, outfield.len());
        let x = (BACK + (FRONT - BACK) * slot.x) * pitch.length;
        (player, Vec2::new(x, slot.y * pitch.width / 2.0))
    });
    for (player, spot) in in_formation.chain(in_goal) {
        let behind_ball = centre - Vec2::X * (player.radius() + TAKER_GAP + ball.radius());
        let takes = taker.is_some_and(|taker| taker.id == player.id);
        place(player, if takes { behind_ball } else { spot });
    }
    if taking {
        place(ball, centre);
    }
}
