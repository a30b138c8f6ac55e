//! `tactics.set`: changing a prop.

use tickscope_core::{Declared, Error, Prop, prelude::*};

const SET: Pen = Pen::new("props set", Meaning::Guide);

/// Changes a prop for the next frame, once, and is done. It fails if it needs a target and has none.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Set {
    /// The prop's key.
    prop: Label,
    /// Its new value.
    to: Option<PropValue>,
    /// What to add to it, in place of `to`.
    add: Option<f64>,
    /// Whether it is the target's prop, and not its own.
    on_target: bool,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
enum PropValue {
    Number(f64),
    Flag(bool),
    Text(String),
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct State {
    /// Whether it has done so since its stack began.
    has_set: bool,
}

impl Behaviour for Set {
    const NAME: &'static str = "tactics.set";
    const CAN_FAIL: bool = true;
    type State = State;

    fn decide(&self, state: &mut State, intent: &mut Intent, cx: &mut Cx<'_>) {
        cx.done();
        if state.has_set {
            cx.trace.why("it has done so already");
            return;
        }
        let whose = if self.on_target { cx.target(intent).map(|it| it.agent) } else { Some(cx.me) };
        let Some(agent) = whose else {
            cx.trace.why("no target");
            return cx.fail();
        };
        state.has_set = true;
        let (prop, name) = (self.prop, &agent.name);
        match (&self.to, self.add) {
            (Some(value), _) => {
                let value = match value {
                    &PropValue::Number(number) => Prop::from(number),
                    &PropValue::Flag(flag) => Prop::from(flag),
                    PropValue::Text(text) => Prop::from(text.as_str()),
                };
                cx.trace
                    .why("setting a prop")
                    .detail(format_args!("sets {prop} of {name} to {value}"));
                cx.set_prop(agent, prop, value);
            }
            (None, Some(amount)) => {
                cx.trace
                    .why("adding to a prop")
                    .detail(format_args!("adds {amount} to {prop} of {name}"));
                cx.add_to_prop(agent, prop, amount);
            }
            (None, None) => _ = cx.trace.why("nothing to set"),
        }
        cx.trace.text(SET, agent.at(), format_args!("{prop}"));
    }

    fn check(&self) -> Result<(), String> {
        match (self.prop.is_empty(), self.to.is_some(), self.add.is_some()) {
            (true, false, false) | (false, true, false) | (false, false, true) => Ok(()),
            _ => Err("give it a `prop`, and either `to` or `add`".to_owned()),
        }
    }

    fn check_names(&self, declared: &Declared<'_>) -> Result<(), Error> {
        if self.prop.is_empty() {
            Ok(())
        } else {
            declared.prop(&self.prop).map_err(|it| it.within("prop"))
        }
    }
}
