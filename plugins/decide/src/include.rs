//! `decide.include`: a stack that several kinds share.

use std::collections::BTreeMap;
use tickscope_core::{ChoiceCx, Chooser, Status, prelude::*};

/// Runs another kind's stack in its place. That kind needs no agents of its own.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Include {
    /// The kind whose stack it shares.
    stack_of: KindName,
    /// Other parameters for some of that stack's layers, options, states or steps, each by its name.
    overrides: BTreeMap<String, serde_json::Value>,
}

impl Chooser for Include {
    const NAME: &'static str = "decide.include";
    type State = ();

    fn choose(&self, (): &mut (), intent: &mut Intent, cx: &mut ChoiceCx<'_>) -> Status {
        cx.trace
            .why("running a shared stack")
            .detail(format_args!("running the stack of {}", self.stack_of.0));
        let status = cx.run(0, intent);
        // It is as if the layers stood here, so only the stack round this one starts them afresh.
        cx.keep(0);
        status
    }
}
