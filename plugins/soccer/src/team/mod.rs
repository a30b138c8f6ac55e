//! A side that plays as one. Almost every choice comes down to a race: who reaches the ball first?

mod attempt;
mod coach;
mod keeper;
mod kick;
mod options;
mod outfield;
mod person;
mod race;
mod role;
mod show;
mod view;
mod weigh;

use tickscope_core::prelude::*;

pub(crate) fn register(registry: &mut Registry) {
    registry
        .coach::<coach::Tactics>()
        .behaviour::<outfield::Outfield>()
        .behaviour::<keeper::Keeper>()
        .behaviour::<kick::Kick>()
        .behaviour::<person::Person>();
}
