//! What layers do to the next frame: the stimuli that they emit, and the props that they ask to change.

use crate::{AgentId, Frame, Label, Prop, Stimulus};

#[derive(Debug)]
pub(crate) enum Effect {
    Emit(Stimulus),
    Set(AgentId, Label, Prop),
    Add(AgentId, Label, f64),
}

/// The value that each prop is to have after `effects`, taken in order.
pub(super) fn prop_changes(
    effects: &[(Label, Effect)],
    frame: &Frame,
) -> Vec<(AgentId, Label, Prop)> {
    let mut values = std::collections::BTreeMap::new();
    let in_frame = |id, key: Label| frame.agent(id)?.props.get(&key);
    for (_, effect) in effects {
        match *effect {
            Effect::Emit(_) => {}
            Effect::Set(id, key, ref value) => _ = values.insert((id, key), value.clone()),
            Effect::Add(id, key, amount) => {
                if let Some(&Prop::Number(old)) = values.get(&(id, key)).or(in_frame(id, key)) {
                    values.insert((id, key), Prop::Number(old + amount));
                }
            }
        }
    }
    let changed =
        values.into_iter().filter(|((id, key), value)| in_frame(*id, *key) != Some(value));
    changed.map(|((id, key), value)| (id, key, value)).collect()
}
