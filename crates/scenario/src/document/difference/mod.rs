//! What differs between two versions of a scenario, in pieces that can be copied one by one.
//!
//! Places go by name and not by index, so that a piece still fits when others are left out.

mod words;

use super::{Document, Draft, tree};
use crate::syntax::{identities, line, variant};
use serde_json::{Map, Value, json};
use std::collections::{BTreeMap, BTreeSet};
use tickscope_core::Error;

/// The lists whose items are compared by their names, or else by their text.
const LISTS: [&str; 3] = ["agents", "commands", "expect"];

/// One thing that differs.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    /// What it is. For a value, this is its path.
    pub label: String,
    /// A few words for what it was, unless it is new.
    pub old: Option<String>,
    /// The same for what it is now, unless it has gone.
    pub new: Option<String>,
    parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq)]
struct Part {
    place: Vec<String>,
    old: Option<Value>,
    new: Option<Value>,
    /// Where it stands among the others, if it is to be added.
    index: usize,
}

impl Difference {
    /// The label of the one difference that holds all the player's input.
    pub const INPUT: &str = "keyboard input";

    /// The difference that takes this one back.
    #[must_use]
    pub fn reversed(&self) -> Self {
        let parts = self.parts.iter().map(|it| Part {
            old: it.new.clone(),
            new: it.old.clone(),
            ..it.clone()
        });
        Self {
            label: self.label.clone(),
            old: self.new.clone(),
            new: self.old.clone(),
            parts: parts.collect(),
        }
    }

    /// The list or map that it is in, and its key there. Two that overlap have the same.
    pub fn owner(&self) -> (&str, &str) {
        match &self.parts[0].place[..] {
            _ if self.label == Self::INPUT => (Self::INPUT, ""),
            [list, key, ..] => (list, key),
            _ => (&self.label, ""),
        }
    }

    /// Whether the two are about the same thing, or one is about a part of the other's.
    pub fn overlaps(&self, other: &Self) -> bool {
        let mut places = self.parts[0].place.iter().zip(&other.parts[0].place).skip(2);
        self.owner() == other.owner() && places.all(|(ours, theirs)| ours == theirs)
    }
}

impl Document {
    /// What makes this scenario into `new`.
    pub fn differences(&self, new: &Self) -> Vec<Difference> {
        let (mut parts, mut place) = (Vec::new(), Vec::new());
        compare(&self.by_name(), &new.by_name(), &mut place, &mut parts);
        let is_input = |part: &Part| {
            part.place[0] == "commands"
                && [&part.old, &part.new].into_iter().flatten().any(|it| it.get("input").is_some())
        };
        let (input, parts): (Vec<_>, Vec<_>) = parts.into_iter().partition(is_input);
        let input = (!input.is_empty()).then(|| words::of_input(input));
        parts.into_iter().map(|part| words::of(part, self, new)).chain(input).collect()
    }

    /// Whether the two say the same, whatever their comments and layout.
    pub fn reads_as(&self, other: &Self) -> bool {
        let (ours, theirs, mut parts) = (self.by_name(), other.by_name(), Vec::new());
        compare(&ours, &theirs, &mut Vec::new(), &mut parts);
        let order = |tree: &Value, list: &str| {
            Vec::from_iter(tree[list].as_object().into_iter().flat_map(|it| it.keys().cloned()))
        };
        parts.is_empty() && LISTS.iter().all(|list| order(&ours, list) == order(&theirs, list))
    }

    /// The tree with each of the [`LISTS`] as a map.
    fn by_name(&self) -> Value {
        let mut tree = self.tree.clone();
        for list in LISTS {
            let mut names = self.first_members().map(|agent| agent.filter(|_| list == "agents"));
            let mut map = Map::new();
            for item in std::mem::take(tree::list(&mut tree, list)) {
                let mut key = names
                    .next()
                    .flatten()
                    .map_or_else(|| line(&item, ""), |agent| agent.name.to_string());
                while map.contains_key(&key) {
                    key.push(' ');
                }
                map.insert(key, item);
            }
            tree[list] = map.into();
        }
        tree
    }
}

impl Draft<'_> {
    pub(super) fn copy(&mut self, differences: &[Difference]) -> Result<(), Error> {
        let mut tree = self.base.by_name();
        for Difference { label, parts, .. } in differences {
            let lost = || Error::new(format!("{label} needs another change to go with it"));
            parts
                .iter()
                .try_for_each(|part| copy(&mut tree, &part.place, part).ok_or_else(lost))?;
        }
        keep_names(&mut tree["agents"]);
        for list in LISTS {
            tree[list] = tree::parts(tree.get_mut(list)).into_iter().map(Value::take).collect();
            if list != "agents" && tree[list] == json!([]) && self.tree[list] != json!([]) {
                tree::remove(&mut tree, &[list]);
            }
        }
        self.tree = tree;
        Ok(())
    }
}

/// Writes down the name of each agent whose numbered name would be another among these entries.
fn keep_names(by_name: &mut Value) {
    let mut numbers = BTreeMap::<String, u64>::new();
    let given = BTreeSet::from_iter(
        by_name
            .as_object()
            .into_iter()
            .flatten()
            .filter_map(|(_, it)| it["name"].as_str().map(str::to_owned)),
    );
    for (name, entry) in
        by_name.as_object_mut().into_iter().flatten().filter(|(_, it)| it["name"].is_null())
    {
        let (kind, count) =
            (entry["kind"].as_str().unwrap_or_default(), entry["count"].as_u64().unwrap_or(1));
        let last = numbers.entry(kind.to_owned()).or_default();
        let next = (*last + 1..)
            .find(|number| !given.contains(&format!("{kind}-{number}")))
            .unwrap_or_default();
        if count != 1 || *name == format!("{kind}-{next}") {
            *last = next + count - 1;
        } else if !name.starts_with('(') {
            entry["name"] = json!(name.trim_end());
        }
    }
}

fn copy(parent: &mut Value, place: &[String], part: &Part) -> Option<()> {
    let (name, rest) = place.split_first()?;
    if parent.is_array() {
        let index = identities(parent)?.iter().position(|other| other == name)?;
        return copy(inside(&mut parent[index]), rest, part);
    }
    let fields = parent.as_object_mut()?;
    match (rest, &part.new) {
        ([], Some(new)) if fields.contains_key(name) => fields[name] = new.clone(),
        ([], Some(new)) => {
            drop(fields.shift_insert(part.index.min(fields.len()), name.clone(), new.clone()))
        }
        ([], None) => drop(fields.shift_remove(name)),
        _ if may_be_left_out(&part.place[..=part.place.len() - place.len()]) => {
            copy(fields.entry(name).or_insert(json!({})), rest, part)?;
            if fields[name] == json!({}) {
                fields.shift_remove(name);
            }
        }
        _ => copy(fields.get_mut(name)?, rest, part)?,
    }
    Some(())
}

/// The parameters of a layer, or the fields of an option.
fn inside(item: &mut Value) -> &mut Value {
    if item.is_array() { &mut item[1] } else { item }
}

/// Whether a map at this place means the same empty as missing.
fn may_be_left_out(place: &[String]) -> bool {
    match place {
        [_, _, last] => last == "props" || last == "overrides",
        [_, _, overrides, _] => overrides == "overrides",
        _ => false,
    }
}

fn compare(old: &Value, new: &Value, place: &mut Vec<String>, parts: &mut Vec<Part>) {
    let fields = |value: &Value| -> Map<String, Value> {
        let items = identities(value)
            .into_iter()
            .flatten()
            .zip(value.as_array().cloned().unwrap_or_default());
        let items = items.map(|(name, mut item)| (name, inside(&mut item).take()));
        value.as_object().cloned().unwrap_or_else(|| items.collect())
    };
    let (old, new) = (fields(old), fields(new));
    let gone = old.keys().enumerate().filter(|(_, name)| !new.contains_key(*name));
    for (index, name) in gone.chain(new.keys().enumerate()) {
        let (old, new) = (old.get(name), new.get(name));
        // An agent goes by its name, so it is the same whether that is written or numbered.
        if old == new || (place.len() == 2 && place[0] == "agents" && name == "name") {
            continue;
        }
        place.push(name.clone());
        match (old, new) {
            _ if may_be_left_out(place) => {
                compare(old.unwrap_or(&Value::Null), new.unwrap_or(&Value::Null), place, parts)
            }
            (Some(old), Some(new)) if have_same_shape(old, new, place) => {
                compare(old, new, place, parts)
            }
            _ => parts.push(Part {
                place: place.clone(),
                old: old.cloned(),
                new: new.cloned(),
                index,
            }),
        }
        place.pop();
    }
}

/// Whether two values can be compared part by part.
fn have_same_shape(old: &Value, new: &Value, place: &[String]) -> bool {
    let name = |value| variant(value).map(|(name, _)| name);
    match (old, new, place) {
        (_, _, [level]) if level == "level" => false,
        (Value::Object(_), Value::Object(_), [_]) => true,
        (Value::Object(_), Value::Object(_), _) => name(old) == name(new),
        _ => identities(old).is_some_and(|names| Some(names) == identities(new)),
    }
}
