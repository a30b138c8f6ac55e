//! The chase behaviours, judged by where the agents go.

mod classic;

use tickscope_core::Registry;

fn registry() -> Registry {
    Registry::new().with(tickscope_script::ScriptPlugin).with(tickscope_chase::ChasePlugin)
}
