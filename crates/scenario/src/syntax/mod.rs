//! RON as a tree in which every value knows its place in the text.
//!
//! `ron` judges the syntax and reads the numbers and strings. `ron2` gives the spans.

mod backslashes;
mod comments;
mod deserialize;
mod layout;
mod merge;
mod pairing;
mod parse;
mod print;

pub(crate) use parse::parse;
pub use print::to_ron;
pub(crate) use {
    layout::whole_file, merge::Style, merge::merged, pairing::identities, print::line,
    print::quoted, print::variant,
};

use crate::ScenarioError;
use crate::text::Text;
use serde_json::{Number, Value};
use std::ops::Range;
use std::path::Path;

/// A value and the bytes that it was read from.
#[derive(Debug)]
pub(crate) struct Node {
    pub(crate) span: Range<usize>,
    pub(crate) form: Form,
}

#[derive(Debug)]
pub(crate) enum Form {
    None,
    Bool(bool),
    Number(Number),
    Text(String),
    /// `[a, b]` or `(a, b)`
    List(Vec<Node>),
    /// `(name: a)`, `{"name": a}` or `()`
    Fields(Vec<Field>),
    /// `Name`, or `Name(..)` with what its brackets hold.
    Named(String, Option<Box<Node>>),
}

#[derive(Debug)]
pub(crate) struct Field {
    pub(crate) name: String,
    /// The byte at which its name starts.
    pub(crate) start: usize,
    pub(crate) value: Node,
}

/// Reads one RON value, such as `(4.5, 1.5)` or `Idle`, in the form that an edit takes.
///
/// `Idle` becomes `"Idle"`, `V(a: 1)` becomes `{"V": {"a": 1}}`, `()` becomes `{}`, a tuple becomes
/// an array and `None` becomes null.
pub fn parse_value(ron: &str) -> Result<Value, ScenarioError> {
    let text = Text::new(Path::new(""), ron);
    parse(&text)?.read(&text)
}

impl Node {
    /// The value as a `T`.
    pub(crate) fn read<T: serde::de::DeserializeOwned>(
        &self,
        text: &Text,
    ) -> Result<T, ScenarioError> {
        T::deserialize(self)
            .map_err(|fault| text.error_at(fault.offset.unwrap_or(self.span.start), fault.message))
    }

    /// The value as JSON, with `Vec2(x, y)` as `(x, y)`.
    pub(crate) fn value(&self) -> Value {
        match &self.form {
            Form::None => Value::Null,
            Form::Bool(flag) => Value::Bool(*flag),
            Form::Number(number) => Value::Number(number.clone()),
            Form::Text(text) | Form::Named(text, None) => text.as_str().into(),
            Form::List(items) => items.iter().map(Self::value).collect(),
            Form::Fields(fields) => fields.iter().map(|it| (&it.name, it.value.value())).collect(),
            Form::Named(name, Some(contents)) if ["Vec2", "Vec3", "IVec2"].contains(&&**name) => {
                contents.value()
            }
            Form::Named(name, Some(contents)) => Value::from_iter([(name, contents.value())]),
        }
    }

    /// What the brackets of `Name(..)` hold, or else the node itself.
    pub(crate) fn contents(&self) -> &Self {
        match &self.form {
            Form::Named(_, Some(contents)) => contents,
            _ => self,
        }
    }

    pub(crate) fn field(&self, name: &str) -> Option<&Field> {
        let Form::Fields(fields) = &self.contents().form else { return None };
        fields.iter().find(|field| field.name == name)
    }

    pub(crate) fn items(&self) -> &[Self] {
        match &self.contents().form {
            Form::List(items) => items,
            _ => &[],
        }
    }

    /// The value under a field's name, an index, or this variant's own name.
    pub(crate) fn child(&self, part: &str) -> Option<&Self> {
        match &self.form {
            Form::Named(name, contents) if name == part => contents.as_deref(),
            _ => (self.field(part).map(|field| &field.value))
                .or_else(|| self.items().get(part.parse::<usize>().ok()?)),
        }
    }
}
