//! Changing values in RON text, and nothing round them.

use super::print::{is_name, plain_to_ron};
use super::{Form, Node, map_to_ron, quoted, to_ron};
use crate::text::Text;
use serde_json::{Value, json};
use std::ops::Range;

/// Changes to one text, which do not overlap.
pub(crate) struct Splices<'a> {
    text: &'a Text,
    changes: Vec<(Range<usize>, String)>,
}

impl<'a> Splices<'a> {
    pub(crate) fn new(text: &'a Text) -> Self {
        Self { text, changes: Vec::new() }
    }

    /// The text with every change made.
    pub(crate) fn finish(mut self) -> Text {
        let mut text = self.text.clone();
        self.changes.sort_by_key(|(span, _)| span.start);
        for (span, new) in self.changes.into_iter().rev() {
            text.body.replace_range(span, &new);
        }
        text
    }

    /// Makes `node` read as `value`, rewriting only the parts that differ.
    pub(crate) fn replace(&mut self, node: &Node, value: &Value) {
        match (&node.form, value) {
            (Form::Number(old), Value::Number(new))
                if old == new || (new.is_f64() && old.as_f64() == new.as_f64()) => {}
            (Form::Text(old), Value::String(new)) if old == new => {}
            (Form::Text(_), Value::String(new)) => self.rewrite(node, quoted(new)),
            (Form::List(old), Value::Array(new)) if old.len() == new.len() => {
                old.iter().zip(new).for_each(|(old, new)| self.replace(old, new));
            }
            (Form::List(old), Value::Array(new)) if old.len() + 1 == new.len() => {
                old.iter().zip(new).for_each(|(old, new)| self.replace(old, new));
                self.push(node, &new[old.len()]);
            }
            (Form::Fields(old), Value::Object(new))
                if old.len() == new.len() && old.iter().all(|it| new.contains_key(&it.name)) =>
            {
                old.iter().for_each(|old| self.replace(&old.value, &new[&old.name]));
            }
            _ => self.rewrite(node, to_ron(value)),
        }
    }

    /// Adds an item to a list.
    pub(crate) fn push(&mut self, list: &Node, value: &Value) {
        match list.items().last() {
            Some(last) => self.append(list, last.span.clone(), &to_ron(value)),
            None => self.rewrite(list, format!("[{}]", to_ron(value))),
        }
    }

    /// Adds items, which are RON already, to a list that has some.
    pub(crate) fn extend(&mut self, list: &Node, items: &[String]) {
        if let Some(last) = list.items().last() {
            items.iter().for_each(|item| self.append(list, last.span.clone(), item));
        }
    }

    /// Makes a list of these items, each on a line of its own.
    pub(crate) fn replace_list(&mut self, list: &Node, items: &[String]) {
        self.rewrite(list, self.list_text(list.span.start, items));
    }

    /// Adds a field that holds a list to a `node` that has other fields.
    pub(crate) fn add_list(&mut self, node: &Node, name: &str, items: &[String]) {
        let node = node.contents();
        if let Form::Fields(fields) = &node.form
            && let Some(last) = fields.last()
        {
            let entry = format!("{name}: {}", self.list_text(last.start, items));
            self.append(node, last.start..last.value.span.end, &entry);
        }
    }

    /// Indented to go with the line of the byte at `offset`.
    fn list_text(&self, offset: usize, items: &[String]) -> String {
        let body = &self.text.body;
        let line_break = format!("{}{}", newline(body), indent(body, offset));
        let lines: String = items.iter().map(|item| format!("{line_break}    {item},")).collect();
        if items.is_empty() { "[]".to_owned() } else { format!("[{lines}{line_break}]") }
    }

    /// Adds a field that `node` does not have yet.
    pub(crate) fn add_field(&mut self, node: &Node, name: &str, value: &Value) {
        let (node, alone) = (node.contents(), to_ron(&json!({ name: value })));
        let last = match &node.form {
            Form::Fields(fields) => fields.last(),
            Form::Named(variant, None) => return self.rewrite(node, format!("{variant}{alone}")),
            _ => None,
        };
        let Some(last) = last else { return self.rewrite(node, alone) };
        let is_map = self.text.body[last.start..].starts_with('"') || !is_name(name);
        let name = if is_map { quoted(name) } else { name.to_owned() };
        self.append(node, last.start..last.value.span.end, &format!("{name}: {}", to_ron(value)));
    }

    /// Adds `key` to the map in the field `name` of `node`, and that map too if it is missing.
    pub(crate) fn add_entry(&mut self, node: &Node, name: &str, key: &str, value: &Value) {
        fn last_field(node: &Node) -> Option<&super::Field> {
            if let Form::Fields(fields) = &node.contents().form { fields.last() } else { None }
        }
        let alone = map_to_ron(&json!({ key: value }));
        let (parent, entry) = match node.child(name) {
            None => (node.contents(), format!("{name}: {alone}")),
            Some(map) if last_field(map).is_none() => return self.rewrite(map, alone),
            Some(map) if self.text.body[map.span.clone()].starts_with('{') => {
                (map, format!("{}: {}", quoted(key), plain_to_ron(value)))
            }
            Some(fields) => return self.add_field(fields, key, value),
        };
        match last_field(parent) {
            Some(last) => self.append(parent, last.start..last.value.span.end, &entry),
            None => self.rewrite(parent, format!("({entry})")),
        }
    }

    /// Adds an entry after `last`: on a line of its own if the closing bracket has one.
    fn append(&mut self, parent: &Node, last: Range<usize>, entry: &str) {
        let body = &self.text.body;
        let closing_line = line_start(body, parent.span.end - 1);
        let has_own_line = body[closing_line..parent.span.end - 1].trim().is_empty();
        self.changes.push(if has_own_line && body[last.end..].trim_start().starts_with(',') {
            let line = format!("{}{entry},{}", indent(body, last.start), newline(body));
            (closing_line..closing_line, line)
        } else {
            (last.end..last.end, format!(", {entry}"))
        });
    }

    /// Replaces the whole of a value. Comments within the old one move to just before the new.
    fn rewrite(&mut self, node: &Node, new: String) {
        let body = &self.text.body;
        let line_break = format!("{}{}", newline(body), indent(body, node.span.start));
        let comments = comments(&body[node.span.clone()]);
        let kept: String = comments.iter().flat_map(|comment| [comment, &*line_break]).collect();
        self.changes.push((node.span.clone(), kept + &new));
    }
}

fn line_start(body: &str, offset: usize) -> usize {
    body[..offset].rfind('\n').map_or(0, |before| before + 1)
}

/// The spaces that start the line of this byte.
fn indent(body: &str, offset: usize) -> &str {
    let line = &body[line_start(body, offset)..offset];
    &line[..line.len() - line.trim_start().len()]
}

fn newline(body: &str) -> &'static str {
    if body.contains("\r\n") { "\r\n" } else { "\n" }
}

/// The comments within the text of one value.
fn comments(mut rest: &str) -> Vec<&str> {
    let mut found = Vec::new();
    while let Some(start) = rest.find(['/', '"']) {
        rest = &rest[start..];
        let length = match rest.as_bytes() {
            [b'/', b'/', ..] => rest.lines().next().map(str::len),
            [b'/', b'*', ..] => {
                let mut ends = rest.match_indices("*/").map(|(at, end)| at + end.len());
                ends.find(|&end| {
                    rest[..end].matches("/*").count() == rest[..end].matches("*/").count()
                })
            }
            [b'"', ..] => {
                let mut ends = rest.match_indices('"').map(|(at, _)| at + 1);
                ends.find(|&end| ron::from_str::<String>(&rest[..end]).is_ok())
            }
            _ => None,
        };
        let (token, after) = rest.split_at(length.unwrap_or(1));
        if token.starts_with('/') && length.is_some() {
            found.push(token);
        }
        rest = after;
    }
    found
}
