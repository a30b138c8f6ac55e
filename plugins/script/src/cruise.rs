//! `script.cruise`: one velocity, for ever.

use tickscope_core::prelude::*;

/// Keeps one velocity.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Cruise {
    /// East and north, in m/s.
    #[schemars(with = "[f32; 2]", inner(range(min = -100_000.0, max = 100_000.0)))]
    velocity: Vec2,
}

impl Default for Cruise {
    fn default() -> Self {
        Self { velocity: Vec2::X }
    }
}

impl Behaviour for Cruise {
    const NAME: &'static str = "script.cruise";
    const JOB: Option<Job> = Some(Job::Script);
    type State = ();

    fn decide(&self, (): &mut (), intent: &mut Intent, cx: &mut Cx<'_>) {
        intent.move_at(self.velocity);
        intent.purpose = if self.velocity == Vec2::ZERO { Purpose::Wait } else { Purpose::Travel };
        let Vec2 { x, y } = self.velocity;
        cx.trace.why("cruising").detail(format_args!("cruising at ({x:.1}, {y:.1})"));
    }
}
