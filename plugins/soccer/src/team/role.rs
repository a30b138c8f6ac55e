//! The parts that the coach hands out.

use tickscope_core::prelude::*;

/// What a player is for at the moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(super) enum Role {
    /// Keeps its place in the formation.
    #[default]
    Hold,
    /// Meets the ball.
    Chase,
    /// Closes down an opponent who will reach the ball first.
    Press,
    /// Runs into space for a pass.
    Support,
    /// Stands on the line of the shot.
    Block,
    /// Stays between an opponent and the goal.
    Mark,
    /// Waits behind the others.
    Cover,
    /// Stays in goal.
    Keep,
    /// Is steered by a person.
    Person,
}

impl Role {
    const ALL: [Self; 9] = [
        Self::Hold,
        Self::Chase,
        Self::Press,
        Self::Support,
        Self::Block,
        Self::Mark,
        Self::Cover,
        Self::Keep,
        Self::Person,
    ];

    /// The role in a coach's orders.
    pub(super) fn of(intent: &Intent) -> Option<Self> {
        let label = intent.role?;
        Self::ALL.into_iter().find(|role| role.label() == label)
    }

    pub(super) fn label(self) -> Label {
        Label::new(match self {
            Self::Hold => "hold",
            Self::Chase => "chase",
            Self::Press => "press",
            Self::Support => "support",
            Self::Block => "block",
            Self::Mark => "mark",
            Self::Cover => "cover",
            Self::Keep => "keep",
            Self::Person => "person",
        })
    }
}
