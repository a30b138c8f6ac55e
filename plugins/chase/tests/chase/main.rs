//! The chase behaviours, judged by where the agents go.

mod approach;
mod classic;
mod duel;
mod gallery;
mod missile;
mod weave;

use tickscope_core::Registry;

fn registry() -> Registry {
    Registry::new()
        .with(tickscope_script::ScriptPlugin)
        .with(tickscope_chase::ChasePlugin)
        .with(weave::Weave::default())
}
