//! What to draw, and how.

use crate::Theme;
use std::collections::BTreeSet;
use tickscope_core::Label;

/// The viewer's choices.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Light or dark.
    pub theme: Theme,
    /// Whether agents' names are shown, where there is room.
    pub labels: bool,
    /// Whether trails are shown.
    pub trails: bool,
    /// Whether the ground has grid lines.
    pub grid: bool,
    /// Whether the score and other facts are shown.
    pub facts: bool,
    /// Whether to list as many facts as fit, in place of the few that a spectator wants.
    pub all_facts: bool,
    /// Whose gizmos are shown.
    pub scope: Scope,
    /// The gizmo groups that are switched off; see [`crate::groups`].
    pub hidden: BTreeSet<Label>,
}

/// Whose gizmos are shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scope {
    /// Everyone's, except in a crowd of more than 24 agents, which they would hide, or of more than 4 when
    /// the selected one is only a dot. There, those of the selected agent, the coaches and the rules.
    #[default]
    UnlessCrowded,
    /// Those of every watched agent, coach and rule. The selected agent's are stronger.
    Everyone,
    /// Those of the selected agent and its coach.
    Selected,
}

impl Default for Options {
    fn default() -> Self {
        Self::new(Theme::default())
    }
}

impl Options {
    /// Shows everything that there is room for.
    pub fn new(theme: Theme) -> Self {
        let (scope, hidden) = Default::default();
        Self {
            theme,
            labels: true,
            trails: true,
            grid: true,
            facts: true,
            all_facts: false,
            scope,
            hidden,
        }
    }
}
