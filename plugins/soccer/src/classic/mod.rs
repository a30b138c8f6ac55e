//! The team of the tutorials, with its weaknesses intact: one player chases, the rest stand about,
//! and every kick is a shot.

mod coach;
mod keeper;
mod kick;
mod outfield;
mod spacing;

use tickscope_core::prelude::*;

/// How many seconds ahead the coach and the keeper predict the ball, unless told otherwise.
const LOOKAHEAD: f32 = 0.3;

pub(crate) fn register(registry: &mut Registry) {
    registry
        .coach::<coach::ClassicCoach>()
        .behaviour::<outfield::ClassicOutfield>()
        .behaviour::<keeper::ClassicKeeper>()
        .behaviour::<spacing::ClassicSpacing>()
        .behaviour::<kick::ClassicKick>();
}
