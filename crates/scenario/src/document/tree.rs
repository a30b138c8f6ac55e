//! A scenario's text as JSON.

use crate::syntax::{Node, variant};
use serde_json::{Map, Value, json};

/// The order in which new fields join a scenario and a kind.
const SCENARIO_FIELDS: [&str; 17] = [
    "version",
    "name",
    "about",
    "seed",
    "tick_rate",
    "ticks",
    "plugins",
    "physics",
    "level",
    "regions",
    "kinds",
    "agents",
    "teams",
    "rules",
    "commands",
    "expect",
    "restaged",
];
const KIND_FIELDS: [&str; 4] = ["body", "colour", "props", "stack"];

/// Without the names that a struct may be given, such as `Agent(..)`.
pub(super) fn of(root: &Node) -> Value {
    let mut tree = root.contents().value();
    for list in ["kinds", "agents", "teams", "commands"] {
        for part in parts(tree.get_mut(list)) {
            if let Some((_, contents)) = variant(part) {
                *part = contents.clone();
            }
        }
    }
    round(&mut tree);
    tree
}

/// The items of a list, or the values of a map.
pub(super) fn parts(whole: Option<&mut Value>) -> Vec<&mut Value> {
    match whole {
        Some(Value::Array(items)) => items.iter_mut().collect(),
        Some(Value::Object(fields)) => fields.values_mut().collect(),
        _ => Vec::new(),
    }
}

/// Writes 3.0 as 3.
pub(super) fn round(value: &mut Value) {
    const EXACT: f64 = (1_u64 << 53) as f64;
    match value.as_f64().filter(|_| value.is_f64()) {
        Some(number)
            if number.abs() < EXACT && (number as i64 as f64).to_bits() == number.to_bits() =>
        {
            *value = json!(number as i64)
        }
        _ => parts(Some(value)).into_iter().for_each(round),
    }
}

pub(super) fn put_in_order(tree: &mut Value) {
    sort(tree, &SCENARIO_FIELDS);
    parts(tree.get_mut("kinds")).into_iter().for_each(|kind| sort(kind, &KIND_FIELDS));
    parts(tree.get_mut("agents")).into_iter().for_each(|agent| sort(agent, &["name"]));
}

/// Puts these fields first, and leaves the others in their order.
pub(super) fn sort(value: &mut Value, first: &[&str]) {
    let Value::Object(fields) = value else { return };
    let mut sorted = Vec::from_iter(std::mem::take(fields));
    sorted.sort_by_key(|(name, _)| first.iter().position(|it| it == name).unwrap_or(usize::MAX));
    *fields = Map::from_iter(sorted);
}

/// A field by its name, or an item by its index.
pub(super) fn child<'a>(parent: &'a mut Value, part: &str) -> Option<&'a mut Value> {
    match parent {
        Value::Array(items) => items.get_mut(part.parse::<usize>().ok()?),
        other => other.get_mut(part),
    }
}

/// How many parts of `place` lead to something that is written.
pub(super) fn depth(tree: &mut Value, place: &[String]) -> usize {
    let next = place.first().and_then(|part| child(tree, part));
    next.map_or(0, |next| 1 + depth(next, &place[1..]))
}

/// The value at `place`, with whatever is missing on the way to it added.
pub fn entry<'a>(tree: &'a mut Value, place: &[impl AsRef<str>]) -> &'a mut Value {
    place.iter().map(AsRef::as_ref).fold(tree, |parent, part| {
        match part.parse::<usize>().ok().filter(|&index| parent.get(index).is_some()) {
            Some(index) => &mut parent[index],
            None => {
                if !parent.is_object() {
                    *parent = json!({});
                }
                &mut parent[part]
            }
        }
    })
}

/// The list in a field, which is added if it is missing.
pub(super) fn list<'a>(tree: &'a mut Value, name: &str) -> &'a mut Vec<Value> {
    let field = &mut tree[name];
    if !field.is_array() {
        *field = json!([]);
    }
    field.as_array_mut().expect("it was just made a list")
}

/// Takes out what is at `place`, and the `props`, `overrides` or other list that this leaves with nothing.
pub(super) fn remove(tree: &mut Value, place: &[impl AsRef<str>]) {
    let Some((first, rest)) = place.split_first() else { return };
    let first = first.as_ref();
    if let Some(next) = child(tree, first).filter(|_| !rest.is_empty()) {
        remove(next, rest);
        if first == "overrides"
            && let Value::Object(layers) = next
        {
            layers.retain(|_, params| *params != json!({}));
        }
        let is_needless = ["props", "overrides", "expect", "commands"].contains(&first)
            && [json!({}), json!([])].contains(next);
        if !is_needless {
            return;
        }
    } else if !rest.is_empty() {
        return;
    }
    match (tree, first.parse::<usize>()) {
        (Value::Array(items), Ok(index)) if index < items.len() => drop(items.remove(index)),
        (Value::Object(fields), _) => drop(fields.shift_remove(first)),
        _ => {}
    }
}

/// The path of a kind's sprite.
pub(super) fn sprite_frames(kind: &mut Value) -> Option<&mut Value> {
    let has_name = variant(&kind["sprite"]).is_some();
    kind.pointer_mut(if has_name { "/sprite/Sprite/frames" } else { "/sprite/frames" })
}

/// The paths of its level and sprites.
pub(super) fn file_names(tree: &mut Value) -> Vec<&mut String> {
    let mut names = Vec::new();
    for (name, field) in tree.as_object_mut().into_iter().flatten() {
        match &**name {
            "level" => names.push(field.pointer_mut("/File/path")),
            "kinds" => names.extend(parts(Some(field)).into_iter().map(sprite_frames)),
            _ => {}
        }
    }
    names
        .into_iter()
        .filter_map(|name| if let Some(Value::String(name)) = name { Some(name) } else { None })
        .collect()
}
