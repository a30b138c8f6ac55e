//! Which item of a list, as it was, each item of the list as it is to be comes from.

use super::print::layer;
use serde_json::Value;
use std::collections::{BTreeMap, VecDeque};

/// For each of `new`, the index of the old item whose place and comments it takes.
pub(super) fn pair_items(old: &[Value], new: &[Value]) -> Vec<Option<usize>> {
    let mut pairs = vec![None; new.len()];
    let is_table = old.len() == new.len() && !new.iter().any(|it| it.is_array() || it.is_object());
    if !is_table {
        pair_by(old, new, &mut pairs, |item| Some(item.to_string()));
        pair_by(old, new, &mut pairs, |item| identity(item).map(str::to_owned));
    }
    // What is left has changed where it stands.
    let mut is_taken = vec![false; old.len()];
    pairs.iter().flatten().for_each(|&index| is_taken[index] = true);
    let mut next = 0;
    for pair in &mut pairs {
        if pair.is_none() && is_taken.get(next) == Some(&false) {
            (*pair, is_taken[next]) = (Some(next), true);
        }
        next = pair.map_or(next, |index| index + 1);
    }
    pairs
}

fn pair_by(
    old: &[Value],
    new: &[Value],
    pairs: &mut [Option<usize>],
    key: impl Fn(&Value) -> Option<String>,
) {
    let mut is_free = vec![true; old.len()];
    pairs.iter().flatten().for_each(|&index| is_free[index] = false);
    let mut waiting = BTreeMap::<String, VecDeque<usize>>::new();
    for (index, item) in old.iter().enumerate().filter(|(index, _)| is_free[*index]) {
        key(item).into_iter().for_each(|key| waiting.entry(key).or_default().push_back(index));
    }
    for (item, pair) in new.iter().zip(pairs).filter(|(_, pair)| pair.is_none()) {
        *pair = key(item).and_then(|key| waiting.get_mut(&key)?.pop_front());
    }
}

/// The name of a layer, an option or an agent.
fn identity(item: &Value) -> Option<&str> {
    layer(item).map(|(name, _)| name).or(item["name"].as_str())
}

/// The name of each item, with `#2` for its second use, if they all have one.
pub(crate) fn identities(list: &Value) -> Option<Vec<String>> {
    let names = list.as_array()?.iter().map(identity).collect::<Option<Vec<_>>>()?;
    let numbered = |(index, name): (usize, &&str)| match names[..index]
        .iter()
        .filter(|it| *it == name)
        .count()
    {
        0 => (*name).to_owned(),
        before => format!("{name}#{}", before + 1),
    };
    Some(names.iter().enumerate().map(numbered).collect())
}
