//! Carrying a change from one version of a stack to another.

use serde_json::Value;

/// `present` with the changes that lead from `old` to `new`. What else has been set in it stays,
/// as when a game sets one parameter and its file another.
pub fn merged(old: &Value, new: &Value, present: &Value) -> Value {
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
            // Whichever of the two has changed the items themselves says which there are.
            let is_same_list = old.iter().map(name).eq(new.iter().map(name));
            let items =
                if is_same_list && new.iter().all(|it| name(it).is_some()) { present } else { new };
            let item = |(index, item): (usize, &Value)| {
                let Some(own) = name(item) else { return item.clone() };
                let is_alike = |other: &&Value| name(other) == Some(own);
                let earlier = items[..index].iter().filter(is_alike).count();
                match [old, new, present].map(|it| it.iter().filter(is_alike).nth(earlier)) {
                    [Some(old), Some(new), Some(present)] => merged(old, new, present),
                    _ => item.clone(),
                }
            };
            items.iter().enumerate().map(item).collect()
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
