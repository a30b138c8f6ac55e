//! Finding the stacks in a chooser's parameters.

use crate::{Error, limits};
use serde_json::Value;

/// The fields that hold a list of named stacks.
const LISTS: [&str; 3] = ["options", "steps", "states"];
static NO_LAYERS: Value = Value::Array(Vec::new());

#[derive(PartialEq)]
pub(super) enum Held<'a> {
    Only(&'a Value),
    Named { list: &'static str, index: usize, name: &'a str, stack: &'a Value },
    Shared { kind: &'a str, overrides: &'a Value },
}

impl<'a> Held<'a> {
    /// A stack with no name of its own goes by the layer that holds it.
    pub(super) fn name(&self, behaviour: &'a str) -> &'a str {
        match *self {
            Self::Only(_) => behaviour.rsplit(['.', ':']).next().unwrap_or(behaviour),
            Self::Named { name, .. } | Self::Shared { kind: name, .. } => name,
        }
    }

    pub(super) fn entry(&self) -> Option<(&'static str, usize)> {
        match *self {
            Self::Named { list, index, .. } => Some((list, index)),
            _ => None,
        }
    }
}

/// Whether a field of this name can hold stacks.
pub(super) fn is_shape(field: &str) -> bool {
    LISTS.contains(&field) || ["stack", "stack_of"].contains(&field)
}

pub(super) fn stacks(params: &Value) -> Result<Vec<Held<'_>>, Error> {
    if let Some(kind) = params["stack_of"].as_str().filter(|kind| !kind.is_empty()) {
        return Ok(vec![Held::Shared { kind, overrides: &params["overrides"] }]);
    }
    if let Some(stack) =
        params.get("stack").filter(|it| it.as_array().is_some_and(|it| !it.is_empty()))
    {
        return Ok(vec![Held::Only(stack)]);
    }
    let found = LISTS.into_iter().find_map(|list| Some((list, params[list].as_array()?)));
    let Some((list, entries)) = found else { return Ok(Vec::new()) };
    if entries.len() > limits::CHOICES {
        let message = format!("{} {list} is past the limit of {}", entries.len(), limits::CHOICES);
        return Err(Error::new(message).within(list));
    }
    let named = |(index, entry): (usize, &'_ Value)| {
        check_name(entry, &entries[..index])
            .map_err(|it| it.within("name").within(index).within(list))
    };
    entries.iter().enumerate().try_for_each(named)?;
    let held = entries.iter().enumerate().map(|(index, entry)| {
        let name = entry["name"].as_str().unwrap_or_default();
        Held::Named { list, index, name, stack: entry.get("stack").unwrap_or(&NO_LAYERS) }
    });
    Ok(held.collect())
}

fn check_name(entry: &Value, earlier: &[Value]) -> Result<(), Error> {
    let fault = match entry["name"].as_str() {
        None | Some("") => "it needs a name, as in `(name: \"fight\", stack: [..])`".to_owned(),
        Some(name) if name.len() > limits::KEY_BYTES || name.contains([':', '/', '#']) => format!(
            "`{name:.80}` cannot be a name; it must have at most {} bytes, and no `:`, `/` or `#`",
            limits::KEY_BYTES
        ),
        Some(name) if earlier.iter().any(|other| other["name"] == name) => {
            format!("there is already one named `{name}`; give this one another name")
        }
        Some(_) => return Ok(()),
    };
    Err(Error::new(fault))
}

pub(super) fn names(params: &Value) -> Option<Vec<&str>> {
    Some(stacks(params).ok()?.iter().map(|held| held.name("")).collect())
}

/// Whether two sets of a chooser's parameters hold the same stacks.
pub(crate) fn same_stacks(ours: &Value, theirs: &Value) -> bool {
    stacks(ours).is_ok_and(|ours| stacks(theirs).is_ok_and(|theirs| ours == theirs))
}

/// The name and the parameters of each layer of a stack.
pub(super) fn layers(list: &Value) -> Result<Vec<(&str, &Value)>, Error> {
    let items = list.as_array().ok_or_else(|| Error::new("expected a list of layers"))?;
    if items.len() > limits::LAYERS {
        let (count, most) = (items.len(), limits::LAYERS);
        return Err(Error::new(format!("{count} layers is past the limit of {most}")));
    }
    let layers =
        items.iter().enumerate().map(|(index, item)| match item.as_array().map(|it| &it[..]) {
            Some([Value::String(name), params]) => Ok((name.as_str(), params)),
            _ => Err(Error::new("write a layer as `(\"NAME\", (PARAMETERS))`, with `()` for none")
                .within(index)),
        });
    layers.collect()
}
