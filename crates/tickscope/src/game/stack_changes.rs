//! Telling a change of a few parameters from a change of a whole stack.

use crate::Label;
use crate::edit::{LayerPath, Part};
use crate::outline::{Outline, Stacks};
use serde_json::Value;

/// The plain parameters whose new values make `present` into `wanted`, if nothing else differs.
/// Set one by one, they read well on the timeline, and replay in a restaging whose stack was edited.
pub(super) fn parameters(
    (kind, outline): (Label, &Outline),
    present: &Value,
    wanted: &Value,
) -> Option<Vec<(LayerPath, Value)>> {
    let (mut place, mut found) =
        (["kinds", &kind, Stacks::WHOLE].map(str::to_owned).to_vec(), Vec::new());
    differences(present, wanted, &mut place, &mut found)?;
    let parameter = |(mut place, value): (Vec<String>, Value)| {
        let fields = vec![place.pop()?];
        let layer = outline.layers.iter().find(|layer| layer.params_place() == place)?.name;
        Some((LayerPath { layer, part: Part::Params, fields }, value))
    };
    found.into_iter().map(parameter).collect()
}

/// Gives `None` if anything has gone, or more than a plain value has changed.
fn differences(
    old: &Value,
    new: &Value,
    place: &mut Vec<String>,
    found: &mut Vec<(Vec<String>, Value)>,
) -> Option<()> {
    let parts: Vec<(String, &Value, &Value)> = match (old, new) {
        _ if old == new => Vec::new(),
        _ if is_plain(old) && is_plain(new) => {
            found.push((place.clone(), new.clone()));
            Vec::new()
        }
        (Value::Object(before), Value::Object(new))
            if before.keys().all(|it| new.contains_key(it)) =>
        {
            // To be null is not the same as to be left out.
            new.iter()
                .all(|(key, value)| before.contains_key(key) || !value.is_null())
                .then_some(())?;
            new.iter().map(|(key, value)| (key.clone(), &old[key], value)).collect()
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => old
            .iter()
            .zip(new)
            .zip(0..)
            .map(|((old, new), index)| (format!("{index}"), old, new))
            .collect(),
        _ => return None,
    };
    parts.into_iter().try_for_each(|(name, old, new)| {
        place.push(name);
        differences(old, new, place, found).inspect(|()| drop(place.pop()))
    })
}

fn is_plain(value: &Value) -> bool {
    value.as_array().map_or(!value.is_object(), |items| items.iter().all(is_plain))
}

/// Takes out the changes that a stack makes to those that it shares.
pub(super) fn drop_overrides(part: &mut Value) {
    match part {
        Value::Array(items) => items.iter_mut().for_each(drop_overrides),
        Value::Object(fields) => {
            if fields.contains_key("stack_of") {
                fields.shift_remove("overrides");
            }
            fields.values_mut().for_each(drop_overrides);
        }
        _ => {}
    }
}
