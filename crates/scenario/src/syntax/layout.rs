//! Values over as many lines of RON as a person would give them.

use super::print::{ENTRY, ITEM, is_map, is_tuple, layer, line, named, quoted, variant};
use serde_json::{Map, Value};

/// The most letters on a line, where there is a choice.
pub(super) const WIDTH: usize = 120;
const INDENT: &str = "    ";
/// The fields that have a line for each item, however short.
const LISTS: [&str; 10] = [
    "kinds", "agents", "teams", "rules", "commands", "expect", "rows", "options", "steps", "states",
];
/// A stack has a line for each layer if it has more than so many.
const SHORT_STACK: usize = 2;

/// A whole scenario.
pub(crate) fn whole_file(fields: &Map<String, Value>) -> String {
    format!("Scenario{}\n", each_field(fields, ""))
}

/// The value of the field `key`, starting at `column` of a line that starts with `indent`.
pub(super) fn laid_out(value: &Value, key: &str, indent: &str, column: usize) -> String {
    let whole = line(value, key);
    if column + whole.len() < WIDTH && !needs_lines(value, key) {
        return whole;
    }
    let inner = format!("{indent}{INDENT}");
    match value {
        _ if let Some((name, params)) = layer(value) => {
            format!("({}, {})", quoted(name), laid_out(params, "", indent, column + name.len() + 6))
        }
        Value::Array(items) if items.is_empty() || is_tuple(items) => whole,
        Value::Array(items) if items.iter().all(|it| is_point(it) || it.is_number()) => {
            block('[', filled(items, WIDTH - inner.len().min(WIDTH)), ']', indent)
        }
        Value::Array(items) => block(
            '[',
            items.iter().map(|item| laid_out(item, ITEM, &inner, inner.len())),
            ']',
            indent,
        ),
        Value::Object(fields) if fields.is_empty() => whole,
        Value::Object(fields) if is_map(fields, key) => block(
            '{',
            fields.iter().map(|(name, value)| entry(&quoted(name), value, ENTRY, &inner)),
            '}',
            indent,
        ),
        _ if let Some((name, contents)) = variant(value) => {
            named(name, laid_out(contents, ITEM, indent, column + name.len()))
        }
        Value::Object(fields) => {
            let hung = hanging(fields, indent, column).filter(|_| key != ENTRY);
            hung.unwrap_or_else(|| each_field(fields, indent))
        }
        _ => whole,
    }
}

/// Whether it holds a list that reads better with a line for each item.
pub(super) fn needs_lines(value: &Value, key: &str) -> bool {
    match value {
        // `kinds` is also a parameter, which lists names.
        Value::Array(items) if LISTS.contains(&key) && key != "kinds" && !items.is_empty() => true,
        Value::Array(items) if key == "stack" && items.len() > SHORT_STACK => true,
        Value::Array(items) => items.iter().any(|item| needs_lines(item, ITEM)),
        Value::Object(fields) if LISTS.contains(&key) => !fields.is_empty(),
        Value::Object(fields) => fields.iter().any(|(name, value)| needs_lines(value, name)),
        _ => false,
    }
}

/// A struct whose fields share the first line, with the items of the last below.
fn hanging(fields: &Map<String, Value>, indent: &str, column: usize) -> Option<String> {
    let (name, last) = fields.iter().next_back()?;
    let mut others = fields.iter().take(fields.len() - 1);
    let head: String =
        others.clone().map(|(name, value)| format!("{name}: {}, ", line(value, name))).collect();
    let fits = column + head.len() + name.len() + 4 < WIDTH
        && !others.any(|(name, value)| needs_lines(value, name));
    let is_list = last.as_array().is_some_and(|items| !items.is_empty() && !is_tuple(items));
    (fits && is_list).then(|| format!("({head}{name}: {})", laid_out(last, name, indent, WIDTH)))
}

fn each_field(fields: &Map<String, Value>, indent: &str) -> String {
    let inner = format!("{indent}{INDENT}");
    block('(', fields.iter().map(|(name, value)| entry(name, value, name, &inner)), ')', indent)
}

fn entry(written_name: &str, value: &Value, key: &str, indent: &str) -> String {
    format!(
        "{written_name}: {}",
        laid_out(value, key, indent, indent.len() + written_name.len() + 2)
    )
}

fn is_point(value: &Value) -> bool {
    value.as_array().is_some_and(|items| items.len() == 2 && is_tuple(items))
}

/// As many items on each line as fit in `room`.
fn filled(items: &[Value], room: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for item in items.iter().map(|item| line(item, ITEM)) {
        match lines.last_mut().filter(|last| last.len() + item.len() + 3 <= room) {
            Some(last) => *last += &format!(", {item}"),
            None => lines.push(item),
        }
    }
    lines
}

fn block(open: char, lines: impl IntoIterator<Item = String>, close: char, indent: &str) -> String {
    let lines: String =
        lines.into_iter().map(|line| format!("\n{indent}{INDENT}{line},")).collect();
    format!("{open}{lines}\n{indent}{close}")
}
