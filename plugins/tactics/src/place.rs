//! A place that a parameter names.

use tickscope_core::prelude::*;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) enum Place {
    /// Where the agent is.
    #[default]
    Me,
    /// Where its target is or, with none, its goal: the place that it remembers or has heard.
    Target,
    /// Its goal.
    Goal,
}

impl Place {
    pub(crate) fn find(self, intent: &Intent, cx: &Cx<'_>) -> Option<Vec2> {
        match self {
            Self::Me => Some(cx.me.at()),
            Self::Target => cx.target(intent).map(|target| target.agent.at()).or(intent.goal),
            Self::Goal => intent.goal,
        }
    }
}
