//! Which player a person steers.

use super::Tactics;
use super::contest::Contest;
use crate::game::is_keeper;
use crate::team::race::Runner;
use crate::team::view::{View, best};
use tickscope_core::Input;
use tickscope_core::prelude::*;

const RING: Pen = Pen::new("person", Meaning::Target);
/// The ring round the steered player is this many of its radii.
const RING_RADII: f32 = 2.5;

/// A person's hold on the team.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(super) struct Joining {
    /// The player that the person steers.
    steered: Option<AgentId>,
    /// The time at which a key was last held.
    active_at: f64,
    /// Whether `switch` was held on the last tick. One press is one switch.
    switching: bool,
    /// Whether the pass button was held on the last tick.
    passing: bool,
}

impl Joining {
    /// Any key takes the outfielder nearest to the play. Control goes with a pass, or on `switch`.
    pub(super) fn follow(
        &mut self,
        tactics: &Tactics,
        view: &View<'_>,
        contest: &Contest<'_>,
        trace: &mut Trace,
    ) -> Option<AgentId> {
        let Frame { input, time, .. } = *view.game.frame;
        let is_active = tactics.joinable && input != Input::default();
        if is_active {
            self.active_at = time;
        } else if !tactics.joinable || time > self.active_at + f64::from(tactics.hand_back) {
            *self = Self::default();
        }
        let current = self.steered.and_then(|id| view.mate(id));
        let is_another =
            |mate: &&Runner<'_>| !is_keeper(mate.agent) && Some(mate.agent.id) != self.steered;
        let has_kicked =
            current.is_some_and(|now| view.game.last_kick == Some((&now.agent.name, 1)));
        let next =
            if (input.switch && !self.switching && is_active) || (is_active && current.is_none()) {
                best(view.mates.iter().filter(is_another), |mate| -mate.at.distance(contest.focus))
            } else if has_kicked && self.passing {
                contest.chaser.as_ref().map(|(receiver, _)| receiver).filter(is_another)
            } else {
                None
            };
        let steered = next.or(current).map(|mate| mate.agent);
        (self.steered, self.switching) = (steered.map(|agent| agent.id), is_active && input.switch);
        self.passing = is_active && input.secondary;
        trace.circle(RING, steered?.at(), RING_RADII * steered?.radius());
        self.steered
    }
}
