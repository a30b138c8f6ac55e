//! How a difference reads.

use super::{Difference, Document, Part};
use crate::document::tree;
use crate::syntax::{identities, line, variant};
use serde_json::Value;

/// The most letters of a value.
const MOST_LETTERS: usize = 240;

pub(super) fn of(part: Part, before: &Document, after: &Document) -> Difference {
    let label = label(&part.place);
    // What the file leaves out has its default, or its kind's value.
    let words = |written: &Option<Value>, document: &Document| {
        let mut value =
            written.clone().or_else(|| document.world.get(&label.parse().ok()?).ok())?;
        tree::round(&mut value);
        Some(words(&value, &part.place))
    };
    let (old, mut new) = (words(&part.old, before), words(&part.new, after));
    if let (Some(old), Some(grid), "level") =
        (before.setup().level.grid(), after.setup().level.grid(), &*label)
        && old.size() == grid.size()
    {
        let painted = old.costs().iter().zip(grid.costs()).filter(|(old, new)| old != new).count();
        new = new.map(|new| if painted == 0 { new } else { format!("{new}, {painted} painted") });
    }
    Difference { label, old, new, parts: vec![part] }
}

pub(super) fn of_input(parts: Vec<Part>) -> Difference {
    let count = |count: usize| (count > 0).then(|| format!("{count} presses and releases"));
    let added = parts.iter().filter(|part| part.new.is_some()).count();
    Difference {
        label: Difference::INPUT.to_owned(),
        old: count(parts.len() - added),
        new: count(added),
        parts,
    }
}

fn label(place: &[String]) -> String {
    let place: Vec<&str> = place.iter().map(String::as_str).collect();
    match place[..] {
        ["expect", _] => "expectation".to_owned(),
        ["commands", command] => format!(
            "command {}",
            command
                .trim_start_matches('(')
                .split(',')
                .next()
                .unwrap_or_default()
                .replace("tick:", "at tick")
        ),
        ["agents", name, "overrides", ref rest @ ..] => {
            [&["agents", name], rest].concat().join("/")
        }
        ["kinds", kind, "body", _, ref rest @ ..] => {
            [&["kinds", kind, "body"], rest].concat().join("/")
        }
        ["kinds", kind, "stack", ref rest @ ..] => {
            let mut stacks: Vec<&[&str]> = rest.split(|part| *part == "stack").collect();
            let own = stacks.pop().filter(|own| !own.is_empty()).unwrap_or(&["stack"]).join("/");
            // A stack goes by its option's name, or else by that of the layer that holds it.
            let name = |stack: &&[&str]| match **stack {
                [layer] => format!("{}:", layer.rsplit('.').next().unwrap_or(layer)),
                _ => format!("{}:", stack.last().unwrap_or(&"")),
            };
            format!("kinds/{kind}/{}{own}", String::from_iter(stacks.iter().map(name)))
        }
        _ => place.join("/"),
    }
}

fn words(value: &Value, place: &[String]) -> String {
    let names = |list: &Value| {
        identities(list).filter(|names| !names.is_empty()).map(|names| names.join(", "))
    };
    let rows = value["Rows"]["rows"].as_array().filter(|_| place[0] == "level");
    let mut text = match (&*place[0], place.len()) {
        _ if let Some(rows) = rows => format!(
            "{} by {} tiles",
            rows.first().and_then(Value::as_str).map_or(0, str::len),
            rows.len()
        ),
        ("kinds", 2) => names(&value["stack"]).unwrap_or_else(|| "no layers".to_owned()),
        ("agents", 2) => {
            format!("{} at {}", value["kind"].as_str().unwrap_or_default(), line(&value["at"], ""))
        }
        ("expect", _) if let Some((word, Value::String(query))) = variant(value) => {
            format!("{word}: {query}")
        }
        _ => names(value).unwrap_or_else(|| line(value, &place[place.len() - 1])),
    };
    if let Some((end, _)) = text.char_indices().nth(MOST_LETTERS) {
        text.replace_range(end.., "…");
    }
    text
}
