//! Players only ask to kick. The limits are applied here, alike for everyone.

use crate::game::{KickLimits, is_player};
use tickscope_core::prelude::*;

/// The kicks that still matter.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(super) struct Kicks {
    /// Who kicked the ball last, and on which tick.
    pub last: Option<(AgentId, u64)>,
    /// Who may not kick again yet, and the tick on which each tried.
    cooling: Vec<(AgentId, u64)>,
}

impl Kicks {
    /// Of those who may kick, one is drawn by lot. The others have swung and missed.
    pub(super) fn carry_out(&mut self, limits: &KickLimits, ball: AgentId, cx: &mut RuleCx<'_>) {
        let (tick, dt) = (cx.before.tick, cx.before.dt);
        self.cooling.retain(|&(_, since)| limits.wait(tick.saturating_sub(since), dt) > 0.0);
        let mut allowed = Vec::new();
        for (player, intent) in cx.before.agents.iter().zip(cx.intents) {
            if let Some(Action::Kick { ball: asked, velocity }) = intent.action
                && asked == ball
                && is_player(player)
                && self.may_kick(limits, player, ball, cx)
            {
                allowed.push((player, velocity));
            }
        }
        let Some(&(kicker, asked)) = allowed.get(cx.rng.below(allowed.len())) else { return };
        self.cooling.extend(allowed.iter().map(|(player, _)| (player.id, tick)));
        self.last = Some((kicker.id, tick));

        let error_deg = cx.rng.normal() * limits.error_deg;
        let velocity = math::rotate(asked.clamp_length_max(limits.speed), error_deg.to_radians());
        cx.commands.push(Command::Launch { agent: ball, velocity });
        let (name, speed) = (&kicker.name, velocity.length());
        let why = if allowed.len() > 1 { "a contested kick, drawn by lot" } else { "a kick" };
        cx.trace
            .why(why)
            .detail(format_args!("{why}: {name} at {speed:.1} m/s, {error_deg:.1}° off"));
    }

    fn may_kick(
        &self,
        limits: &KickLimits,
        player: &Agent,
        ball: AgentId,
        cx: &mut RuleCx<'_>,
    ) -> bool {
        let gap_in = |frame: &Frame| {
            let (player, ball) = (frame.agent(player.id)?, frame.agent(ball)?);
            Some(player.at().distance(ball.at()) - player.radius() - ball.radius())
        };
        let gaps = [gap_in(cx.before), gap_in(cx.after)];
        let gap = gaps.into_iter().flatten().fold(f32::MAX, f32::min);
        let is_ready = self.cooling.iter().all(|&(cooling, _)| cooling != player.id);
        let may = cx.trace.at_most(("gap to the ball", gap), ("reach", limits.reach))
            && cx.trace.check("its cooldown is over", is_ready);
        if !may {
            cx.trace.why("a kick is refused").detail(format_args!("{} may not kick", player.name));
        }
        may
    }
}
