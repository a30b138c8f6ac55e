//! What a change to a stack in its file means for the stack that a game is running.

use crate::Label;
use crate::edit::{LayerPath, Part};
use crate::outline::{Outline, Stacks};
use serde_json::Value;

/// `present` with the changes that lead from `old` to `new`. What the game itself has set stays,
/// unless the file changes that too.
pub(super) fn merged(old: &Value, new: &Value, present: &Value) -> Value {
    match (old, new, present) {
        _ if old == new => present.clone(),
        (Value::Object(old), Value::Object(new), Value::Object(present)) => {
            let kept = present
                .iter()
                .filter(|(key, _)| !old.contains_key(*key) && !new.contains_key(*key));
            let fields = new.iter().map(|(key, new)| match old.get(key).zip(present.get(key)) {
                Some((old, present)) => (key, merged(old, new, present)),
                None => (key, new.clone()),
            });
            let merged = fields.chain(kept.map(|(key, value)| (key, value.clone())));
            // An enum with data is an object too, and one variant replaces another.
            let is_variant = new.keys().any(|key| key.starts_with(char::is_uppercase));
            if is_variant { Value::Object(new.clone()) } else { merged.collect() }
        }
        (Value::Array(_), Value::Array(layer), Value::Array(_)) if layer_name(new).is_some() => {
            let is_same = old[0] == new[0] && present[0] == new[0];
            let params =
                if is_same { merged(&old[1], &new[1], &present[1]) } else { layer[1].clone() };
            Value::Array(vec![layer[0].clone(), params])
        }
        (Value::Array(old), Value::Array(new), Value::Array(present)) => {
            let item = |(index, item): (usize, &Value)| {
                let Some(own) = name(item) else { return item.clone() };
                let is_alike = |other: &&Value| name(other) == Some(own);
                let earlier = new[..index].iter().filter(is_alike).count();
                let [old, present] =
                    [old, present].map(|it| it.iter().filter(is_alike).nth(earlier));
                old.zip(present).map_or(item.clone(), |(old, present)| merged(old, item, present))
            };
            new.iter().enumerate().map(item).collect()
        }
        _ => new.clone(),
    }
}

/// The name of a layer, an option, a state or a step.
fn name(item: &Value) -> Option<&str> {
    layer_name(item).or(item["name"].as_str())
}

fn layer_name(item: &Value) -> Option<&str> {
    match &item.as_array()?[..] {
        [Value::String(name), Value::Object(_)] => Some(name),
        _ => None,
    }
}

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
