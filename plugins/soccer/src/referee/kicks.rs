//! Players only ask to kick. The limits are applied here, alike for everyone.

use crate::game::{KickLimits, is_player};
use tickscope_core::prelude::*;

/// A kick that was carried out.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub(super) struct LastKick {
    /// Who kicked.
    pub player: AgentId,
    /// On which tick.
    pub tick: u64,
}

/// Of those who ask to kick and may, one is drawn by lot.
pub(super) fn carry_out(
    limits: &KickLimits,
    last: Option<LastKick>,
    ball: AgentId,
    cx: &mut RuleCx<'_>,
) -> Option<LastKick> {
    let mut allowed = Vec::new();
    for (player, intent) in cx.before.agents.iter().zip(cx.intents) {
        if let Some(Action::Kick { ball: asked, velocity }) = intent.action
            && asked == ball
            && is_player(player)
            && may_kick(limits, last, player, ball, cx)
        {
            allowed.push((player, velocity));
        }
    }
    let &(kicker, asked) = allowed.get(cx.rng.below(allowed.len()))?;
    let error_deg = cx.rng.normal() * limits.error_deg;
    let velocity = math::rotate(asked.clamp_length_max(limits.speed), error_deg.to_radians());
    cx.commands.push(Command::Launch { agent: ball, velocity });

    let (name, speed) = (&kicker.name, velocity.length());
    let why = if allowed.len() > 1 { "a contested kick, drawn by lot" } else { "a kick" };
    cx.trace.why(why).detail(format_args!("{why}: {name} at {speed:.1} m/s, {error_deg:.1}° off"));
    Some(LastKick { player: kicker.id, tick: cx.before.tick })
}

fn may_kick(
    limits: &KickLimits,
    last: Option<LastKick>,
    player: &Agent,
    ball: AgentId,
    cx: &mut RuleCx<'_>,
) -> bool {
    let gap_in = |frame: &Frame| {
        let (player, ball) = (frame.agent(player.id)?, frame.agent(ball)?);
        Some(player.at().distance(ball.at()) - player.radius() - ball.radius())
    };
    let gap = [gap_in(cx.before), gap_in(cx.after)].into_iter().flatten().fold(f32::MAX, f32::min);
    let wait = last.map_or(0.0, |last| {
        let ticks = cx.before.tick.saturating_sub(last.tick);
        limits.wait(last.player == player.id, ticks, cx.before.dt)
    });
    let may = cx.trace.at_most(("gap to the ball", gap), ("reach", limits.reach))
        && cx.trace.check("the cooldown is over", wait == 0.0);
    if !may {
        cx.trace.why("a kick is refused").detail(format_args!("{} may not kick", player.name));
    }
    may
}
