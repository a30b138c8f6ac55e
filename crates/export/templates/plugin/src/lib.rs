//! A Tickscope plugin.

mod shy;

use tickscope::prelude::*;

/// This crate's behaviours, which are enabled and disabled together.
pub struct MyPlugin;

impl Plugin for MyPlugin {
    fn name(&self) -> &'static str {
        "my_plugin"
    }

    fn register(&self, registry: &mut Registry) {
        registry.behaviour::<shy::Shy>();
    }
}

/// What the features of `tickscope` enable, and this plugin.
pub fn registry() -> Registry {
    tickscope::registry().with(MyPlugin)
}
