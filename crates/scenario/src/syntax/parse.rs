//! From text to a tree, refusing what RON allows but nobody means.

use super::{Field, Form, Node};
use crate::text::Text;
use crate::{ScenarioError, limits};
use ron2::ast::{Expr, StructBody, StructField};
use ron2::error::{ErrorKind, Span};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Number;
use std::collections::BTreeSet;

type Result<T> = std::result::Result<T, ScenarioError>;

const EMPTY: &str = "this is empty; write a value";
/// `ron` counts up to this many steps of recursion for one pair of brackets.
const STEPS_PER_BRACKET: usize = 4;

pub(crate) fn parse(text: &Text) -> Result<Node> {
    check_size(text)?;
    let text = &*super::backslashes::mend(text);
    // `ron` judges first: `ron2` goes on after an error, and its own limit on depth has gaps.
    ron::Options::default()
        .with_recursion_limit(STEPS_PER_BRACKET * (limits::NESTING + 1))
        .from_str::<IgnoredAny>(&text.body)
        .map_err(|error| explain(text, &error))?;
    // `ron2` knows neither `.5` nor `5.`, so it sees no points. Values come from the real text.
    let shape = text.body.replace('.', "0");
    let document = ron2::ast::parse_document(&shape).map_err(|error| match error.kind() {
        ErrorKind::ExceededRecursionLimit => text.error_at(error.span().start_offset, too_deep()),
        kind => text.error_at(error.span().start_offset, format!("this cannot be read: {kind}")),
    })?;
    let root = document.value.ok_or_else(|| text.error_at(0, EMPTY))?;
    Builder { text, depth: 0, key: "", prop_owner: None }.node(&root)
}

/// `ron2` takes about a kilobyte for each value, so they are counted first.
fn check_size(text: &Text) -> Result<()> {
    let starts_one = |(_, pair): &(usize, &[u8])| {
        matches!(pair, [b',' | b'(' | b'[' | b'{', _] | [b'/', b'/' | b'*'])
    };
    match text.body.as_bytes().windows(2).enumerate().filter(starts_one).nth(limits::VALUES) {
        None => Ok(()),
        Some((offset, _)) => Err(text.error_at(
            offset,
            format!(
                "this is past the limit of {} values; make groups with `count` and `scatter`",
                limits::VALUES
            ),
        )),
    }
}

/// A number without its Rust type, as in `1.5f32`. The field that it is for decides the type.
fn without_suffix(number: &str) -> &str {
    const SUFFIXES: [&str; 10] =
        ["u8", "u16", "u32", "u64", "i8", "i16", "i32", "i64", "f32", "f64"];
    // In a hexadecimal number, `f32` is three digits.
    let suffixes = SUFFIXES.iter().filter(|it| !(it.starts_with('f') && number.contains("0x")));
    let bare = suffixes.filter_map(|suffix| number.strip_suffix(suffix)).next();
    bare.map_or(number, |bare| bare.trim_end_matches('_'))
}

fn too_deep() -> String {
    format!("brackets are nested past the limit of {}; flatten the value", limits::NESTING)
}

fn explain(text: &Text, error: &ron::error::SpannedError) -> ScenarioError {
    let offset = text.offset_of(error.span.end.line, error.span.end.col);
    match &error.code {
        _ if text.body.trim().is_empty() => text.error_at(0, EMPTY),
        ron::Error::ExceededRecursionLimit => text.error_at(offset, too_deep()),
        ron::Error::TrailingCharacters => text.error_at(
            offset,
            "there is more after the end of the value; check the brackets and quotes before this",
        ),
        _ if offset >= text.body.trim_end().len() => {
            text.error_at_end("the text ends too early; close every bracket and quote")
        }
        cause => {
            let mut cause = cause.to_string();
            cause.get_mut(..1).map(str::make_ascii_lowercase);
            text.error_at(offset, format!("{cause}; check the commas, quotes and brackets here"))
        }
    }
}

/// The name, or else the kind, that an agent's entry has given so far.
fn owner_among(fields: &[Field]) -> Option<&str> {
    ["name", "kind"].into_iter().find_map(|key| {
        let field = fields.iter().find(|field| field.name == key)?;
        if let Form::Text(text) = &field.value.form { Some(&**text) } else { None }
    })
}

#[derive(Clone, Copy)]
struct Builder<'a> {
    text: &'a Text,
    depth: usize,
    /// The name of the field that it is in.
    key: &'a str,
    /// Within `props`, the agent or kind that they are of.
    prop_owner: Option<&'a str>,
}

impl Builder<'_> {
    fn node(self, expr: &Expr<'_>) -> Result<Node> {
        let span = expr.span();
        if self.depth > limits::NESTING {
            return Err(self.refuse(span, too_deep()));
        }
        let inner = Self { depth: self.depth + 1, ..self };
        let form = match expr {
            Expr::Unit(_) => Form::Fields(Vec::new()),
            Expr::Bool(flag) => Form::Bool(flag.value),
            Expr::Char(_) => Form::Text(self.literal::<char>(span)?.into()),
            Expr::String(_) => Form::Text(self.literal(span)?),
            Expr::Number(_) => Form::Number(self.number(span)?),
            Expr::Option(option) => match &option.value {
                Some(some) => inner.node(&some.expr)?.form,
                None => Form::None,
            },
            Expr::Seq(list) => inner.list(list.items.iter().map(|item| &item.expr))?,
            Expr::Tuple(tuple) => inner.tuple(&tuple.elements)?,
            Expr::AnonStruct(fields) => inner.struct_fields(&fields.fields)?,
            Expr::Map(map) => inner.fields(
                map.entries
                    .iter()
                    .map(|entry| Ok((inner.key(&entry.key)?, entry.key.span(), &entry.value))),
            )?,
            Expr::Struct(named) => {
                let contents = named.body.as_ref().map(|body| inner.contents(body)).transpose()?;
                Form::Named(named.name.name.to_string(), contents.map(Box::new))
            }
            Expr::Byte(_) | Expr::Bytes(_) | Expr::Error(_) => {
                return Err(self.refuse(span, "bytes have no use here; write text or a number"));
            }
        };
        Ok(Node { span: span.start_offset..span.end_offset, form })
    }

    fn contents(self, body: &StructBody<'_>) -> Result<Node> {
        let (open, close, form) = match body {
            StructBody::Fields(body) => {
                (body.open_brace, body.close_brace, self.struct_fields(&body.fields)?)
            }
            StructBody::Tuple(body) => match &body.elements[..] {
                [only] => return self.node(&only.expr),
                all => (body.open_paren, body.close_paren, self.tuple(all)?),
            },
        };
        Ok(Node { span: open.start_offset..close.end_offset, form })
    }

    fn tuple(self, elements: &[ron2::ast::TupleElement<'_>]) -> Result<Form> {
        if elements.is_empty() {
            return Ok(Form::Fields(Vec::new()));
        }
        self.list(elements.iter().map(|element| &element.expr))
    }

    fn list<'e>(self, items: impl Iterator<Item = &'e Expr<'e>>) -> Result<Form> {
        items.map(|item| self.node(item)).collect::<Result<_>>().map(Form::List)
    }

    fn struct_fields(self, fields: &[StructField<'_>]) -> Result<Form> {
        self.fields(fields.iter().map(|field| {
            let name = field.name.name.trim_start_matches("r#").to_owned();
            Ok((name, &field.name.span, &field.value))
        }))
    }

    fn fields<'e>(
        self,
        entries: impl Iterator<Item = Result<(String, &'e Span, &'e Expr<'e>)>>,
    ) -> Result<Form> {
        let (mut fields, mut seen) = (Vec::new(), BTreeSet::new());
        for entry in entries {
            let (name, span, value) = entry?;
            if !seen.insert(name.clone()) {
                let message = format!("duplicate `{name}`: it is given twice; remove one of them");
                return Err(self.refuse(span, message));
            }
            let prop_owner = (name == "props").then(|| owner_among(&fields).unwrap_or(self.key));
            let inner = Builder { key: &name, prop_owner: prop_owner.or(self.prop_owner), ..self };
            let value = inner.node(value)?;
            fields.push(Field { name, start: span.start_offset, value });
        }
        Ok(Form::Fields(fields))
    }

    fn key(self, key: &Expr<'_>) -> Result<String> {
        match self.node(key)?.form {
            Form::Text(name) | Form::Named(name, None) => Ok(name),
            Form::Number(number) => Ok(number.to_string()),
            _ => Err(self.refuse(key.span(), "a key must be a name in quotes")),
        }
    }

    fn literal<T: DeserializeOwned>(self, span: &Span) -> Result<T> {
        let raw = span.slice(&self.text.body).replace("\r\n", "\n");
        ron::from_str(&raw).map_err(|error| self.refuse(span, error.code))
    }

    fn number(self, span: &Span) -> Result<Number> {
        let raw = without_suffix(span.slice(&self.text.body));
        let positive = ron::from_str::<u64>(raw).map(Number::from);
        if let Ok(whole) = positive.or_else(|_| ron::from_str::<i64>(raw).map(Number::from)) {
            return Ok(whole);
        }
        let fault = match ron::from_str::<f64>(raw) {
            Ok(value) => match Number::from_f64(value) {
                Some(number) if (value as f32).is_finite() => return Ok(number),
                _ if value.is_nan() || raw.contains("inf") => "is not finite; write a number",
                _ => "is too large; a number must be within ±3.4e38",
            },
            Err(_) => "is not a number; write one like 12 or -0.5",
        };
        let prop = self.prop_owner.map(|owner| format!("for {owner}, the prop `{}`: ", self.key));
        Err(self.refuse(span, format!("{}`{raw}` {fault}", prop.unwrap_or_default())))
    }

    fn refuse(self, span: &Span, message: impl std::fmt::Display) -> ScenarioError {
        self.text.error_at(span.start_offset, message)
    }
}
