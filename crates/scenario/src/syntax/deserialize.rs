//! Serde over the tree, so that each refusal has a place and the nearest right name.

use super::{Form, Node};
use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, Deserializer, Expected, IntoDeserializer, Unexpected, Visitor};
use std::fmt::Display;
use std::iter::once;
use tickscope_core::unknown_name;

/// A refusal, at the innermost value that it passed through.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub(crate) struct Fault {
    pub(super) message: String,
    pub(super) offset: Option<usize>,
}

impl de::Error for Fault {
    fn custom<T: Display>(message: T) -> Self {
        Self { message: message.to_string(), offset: None }
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let found = match found {
            Unexpected::Unit => "None".to_owned(),
            Unexpected::Seq => "a list or tuple".to_owned(),
            Unexpected::Map => "named fields".to_owned(),
            Unexpected::Str(text) => format!("{text:?}"),
            Unexpected::Unsigned(number) => number.to_string(),
            Unexpected::Signed(number) => number.to_string(),
            Unexpected::Float(number) => format!("{number:?}"),
            other => other.to_string(),
        };
        Self::custom(format!("expected {}, found {found}", in_plain_words(expected)))
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::invalid_type(found, expected)
    }

    fn invalid_length(length: usize, expected: &dyn Expected) -> Self {
        Self::custom(format!("expected {}, found {length}", in_plain_words(expected)))
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        let error = unknown_name("choice", name, known);
        Self::custom(format!("{error} The choices are {}", known.join(", ")))
    }

    fn unknown_field(name: &str, known: &'static [&'static str]) -> Self {
        Self::custom(unknown_name("field", name, known))
    }

    fn missing_field(name: &'static str) -> Self {
        Self::custom(format!("the field `{name}` is missing; add it"))
    }
}

/// Serde names Rust's types, which a scenario's author need not know.
fn in_plain_words(expected: &dyn Expected) -> String {
    let expected = expected.to_string();
    match &*expected {
        "f32" | "f64" => "a number",
        "u8" => "a whole number from 0 to 255",
        "u32" | "u64" | "usize" => "a whole number that is not negative",
        "i32" => "a whole number",
        "a boolean" => "true or false",
        "a string" => "text in quotes",
        "a sequence" => "a list in [ ]",
        "a map" => "names and values, like {\"name\": ..}",
        "a tuple of size 2" => "a name and its parameters, like (\"script.player\", ())",
        other if other.starts_with("a sequence of 2") => "two numbers, like (x, y)",
        other => return other.replace(" elements in sequence", " values"),
    }
    .to_owned()
}

fn at<T>(offset: usize, result: Result<T, Fault>) -> Result<T, Fault> {
    result.map_err(|fault| Fault { offset: fault.offset.or(Some(offset)), ..fault })
}

/// The name of a field or variant, and the byte at which it starts.
struct Key<'a>(&'a str, usize);

impl<'de> Deserializer<'de> for Key<'_> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        at(self.1, visitor.visit_str(self.0))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

impl IntoDeserializer<'_, Fault> for Key<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl IntoDeserializer<'_, Fault> for &Node {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for &Node {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let result = match &self.form {
            Form::None => visitor.visit_unit(),
            Form::Bool(flag) => visitor.visit_bool(*flag),
            Form::Number(number) => match (number.as_u64(), number.as_i64()) {
                (Some(whole), _) => visitor.visit_u64(whole),
                (_, Some(whole)) => visitor.visit_i64(whole),
                _ => visitor.visit_f64(number.as_f64().unwrap_or_default()),
            },
            Form::Text(text) | Form::Named(text, None) => visitor.visit_str(text),
            Form::List(items) => SeqDeserializer::new(items.iter()).deserialize_any(visitor),
            Form::Fields(fields) => {
                let entry = |field| (key_of(field), &field.value);
                MapDeserializer::new(fields.iter().map(entry)).deserialize_any(visitor)
            }
            Form::Named(name, Some(contents)) => {
                let variant = (Key(name, self.span.start), &**contents);
                MapDeserializer::new(once(variant)).deserialize_any(visitor)
            }
        };
        at(self.span.start, result)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let is_none = matches!(self.form, Form::None);
        at(self.span.start, if is_none { visitor.visit_none() } else { visitor.visit_some(self) })
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match &self.form {
            Form::Fields(fields) if fields.is_empty() => visitor.visit_unit(),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let refusal = match &self.form {
            Form::Fields(_) => return self.deserialize_any(visitor),
            Form::Named(written, Some(contents)) if written == name => {
                return contents.deserialize_struct(name, fields, visitor);
            }
            Form::Named(written, Some(_)) => unknown_name("name", written, [name]).to_string(),
            _ => format!("expected named fields, like ({}: ..)", fields.join(": .., ")),
        };
        at(self.span.start, Err(de::Error::custom(refusal)))
    }

    /// Takes `Vec2(1.5, 2)` as well as `(1.5, 2)`.
    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        _: usize,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let is_named = matches!(&self.form, Form::Named(written, _) if written == name);
        if is_named { self.contents() } else { self }.deserialize_any(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        // A bare name is read as if empty brackets followed it.
        let nothing = Node { span: self.span.clone(), form: Form::Fields(Vec::new()) };
        let (name, contents) = match &self.form {
            Form::Named(name, contents) => (name, contents.as_deref().unwrap_or(&nothing)),
            Form::Text(name) => (name, &nothing),
            _ => {
                let message = format!("expected one of {}", variants.join(", "));
                return at(self.span.start, Err(de::Error::custom(message)));
            }
        };
        let variant = MapDeserializer::new(once((Key(name, self.span.start), contents)));
        at(self.span.start, visitor.visit_enum(MapAccessDeserializer::new(variant)))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf
        unit_struct newtype_struct seq tuple map identifier ignored_any
    }
}

fn key_of(field: &super::Field) -> Key<'_> {
    Key(&field.name, field.start)
}
