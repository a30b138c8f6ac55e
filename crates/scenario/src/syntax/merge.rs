//! Making RON text read as another value, and changing no more of it than that takes.
//!
//! An item that moves takes its comments along. The comments of one that goes stay behind.

use super::comments::{blanked, comments};
use super::layout::{WIDTH, laid_out, needs_lines};
use super::pairing::pair_items;
use super::print::{ENTRY, ITEM, is_name, line, quoted, variant};
use super::{Field, Form, Node};
use crate::text::Text;
use serde_json::{Map, Value};
use std::ops::Range;

/// How new text is written.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Style {
    /// On the line where it falls.
    OneLine,
    /// Over several lines where that reads better. A line that grows too long is broken.
    Tidy,
}

/// `text`, whose tree is `root`, changed to read as `value`.
pub(crate) fn merged(text: &Text, root: &Node, value: &Value, style: Style) -> Text {
    let newline = if text.body.contains("\r\n") { "\r\n" } else { "\n" };
    let mut new = text.clone();
    new.body.replace_range(
        root.span.clone(),
        &Merger { body: &text.body, newline, style }.node(root, value, ""),
    );
    new
}

#[derive(Clone, Copy)]
struct Merger<'a> {
    body: &'a str,
    newline: &'a str,
    style: Style,
}

/// An item or a field as it is written.
struct OldEntry<'a> {
    span: Range<usize>,
    value: &'a Node,
}

/// An item or a field as it is to be.
struct NewEntry<'a> {
    /// The old entry that it comes from.
    from: Option<usize>,
    /// `name: `, unless that of the old entry will do.
    head: Option<String>,
    key: &'a str,
    value: &'a Value,
}

/// What lies between two entries, less the comma.
struct Gap {
    /// The rest of the first one's line.
    tail: String,
    /// What leads up to the second.
    lead: String,
    has_comma: bool,
}

impl<'a> Merger<'a> {
    fn node(self, node: &Node, value: &Value, key: &str) -> String {
        let written = &self.body[node.span.clone()];
        match (&node.form, value) {
            _ if reads_as(node, value) => written.to_owned(),
            (Form::Text(_), Value::String(text)) => quoted(text),
            (Form::Named(_, Some(contents)), _) if let Some(inner) = within(node, value) => {
                let new = self.node(contents, inner, ITEM);
                let lost_brackets = contents.span.end == node.span.end && !new.starts_with('(');
                if lost_brackets {
                    return self.rewritten(node, value, key);
                }
                [
                    &self.body[node.span.start..contents.span.start],
                    &new,
                    &self.body[contents.span.end..node.span.end],
                ]
                .concat()
            }
            (Form::List(old), Value::Array(new))
                if old.len() == new.len()
                    || (written.starts_with('[') && !old.is_empty() && !new.is_empty()) =>
            {
                self.list(node, old, new)
            }
            (Form::Fields(old), Value::Object(new)) if !old.is_empty() && !new.is_empty() => {
                let is_map = blanked(&self.body[node.span.start..old[0].start]).contains('{');
                match is_map || (new.keys().all(|name| is_name(name)) && variant(value).is_none()) {
                    true => self.fields(node, old, new, is_map),
                    false => self.rewritten(node, value, key),
                }
            }
            _ => self.rewritten(node, value, key),
        }
    }

    /// The whole of a value anew. Comments within the old one move to just before the new.
    fn rewritten(self, node: &Node, value: &Value, key: &str) -> String {
        let (start, line_break) = (node.span.start, self.line_break(node.span.start));
        let kept: String = comments(&self.body[node.span.clone()])
            .iter()
            .flat_map(|comment| [comment, &*line_break])
            .collect();
        kept + &self.printed(value, key, start, start - self.line_start(start))
    }

    /// New text for the line of the byte at `offset`.
    fn printed(self, value: &Value, key: &str, offset: usize, column: usize) -> String {
        match self.style {
            Style::OneLine => line(value, key),
            Style::Tidy => {
                laid_out(value, key, self.indent(offset), column).replace('\n', self.newline)
            }
        }
    }

    fn list(self, node: &Node, old: &[Node], new: &[Value]) -> String {
        let pairs = pair_items(&Vec::from_iter(old.iter().map(Node::value)), new);
        let old: Vec<_> =
            old.iter().map(|value| OldEntry { span: value.span.clone(), value }).collect();
        let new = new.iter().zip(pairs).map(|(value, from)| NewEntry {
            from,
            head: None,
            key: ITEM,
            value,
        });
        self.entries(node, &old, &Vec::from_iter(new))
    }

    /// The fields that stay keep their order, and a new one follows the one that it follows in `new`.
    fn fields(self, node: &Node, old: &[Field], new: &Map<String, Value>, is_map: bool) -> String {
        let entry = |from: Option<usize>, name: &str| {
            let (name, value) = new.get_key_value(name)?;
            let is_renamed = from.is_none_or(|from| old[from].name != *name);
            let head = is_renamed
                .then(|| format!("{}: ", if is_map { quoted(name) } else { name.clone() }));
            Some((name, NewEntry { from, head, key: if is_map { ENTRY } else { name }, value }))
        };
        let is_old = |name: &str| old.iter().any(|field| field.name == name);
        let renamed = |index: usize| {
            new.keys().nth(index).filter(|name| is_map && old.len() == new.len() && !is_old(name))
        };
        let staying = old.iter().enumerate().filter_map(|(index, field)| {
            entry(Some(index), &field.name).or_else(|| entry(Some(index), renamed(index)?))
        });
        let mut entries: Vec<_> = staying.collect();
        let mut next = 0;
        for name in new.keys() {
            match entries.iter().position(|(other, _)| *other == name) {
                Some(index) => next = index + 1,
                None => {
                    entries.splice(next..next, entry(None, name));
                    next += 1;
                }
            }
        }
        let old: Vec<_> = old
            .iter()
            .map(|it| OldEntry { span: it.start..it.value.span.end, value: &it.value })
            .collect();
        self.entries(node, &old, &Vec::from_iter(entries.into_iter().map(|(_, entry)| entry)))
    }

    fn entries(self, node: &Node, old: &[OldEntry<'_>], new: &[NewEntry<'_>]) -> String {
        let starts = [node.span.start].into_iter().chain(old.iter().map(|it| it.span.end));
        let ends = old.iter().map(|it| it.span.start).chain([node.span.end]);
        let mut gaps: Vec<&str> =
            starts.zip(ends).map(|(start, end)| &self.body[start..end]).collect();
        let texts = new.iter().map(|entry| self.entry(old, entry));
        if new.iter().map(|entry| entry.from).eq((0..old.len()).map(Some)) {
            return texts
                .zip(&gaps[1..])
                .fold(gaps[0].to_owned(), |all, (text, gap)| all + &text + gap);
        }

        let (first, last) = (gaps[0], gaps[old.len()]);
        let (opening, closing);
        (opening, gaps[0]) =
            first.split_at(blanked(first).rfind(['(', '[', '{']).map_or(0, |at| at + 1));
        (gaps[old.len()], closing) =
            last.split_at(blanked(last).find([')', ']', '}']).unwrap_or_default());
        let gaps: Vec<Gap> = gaps.into_iter().map(Gap::new).collect();
        let line_break = self.line_break(old[old.len() - 1].span.start);
        let usual_lead = if gaps[old.len() - 1].lead.contains('\n') { &*line_break } else { " " };

        let mut stays = vec![false; old.len()];
        new.iter().filter_map(|entry| entry.from).for_each(|index| stays[index] = true);
        let mut gone = (0..old.len()).filter(|&index| !stays[index]).peekable();
        let mut out =
            Lines { text: opening.to_owned(), line_break: &line_break, is_in_comment: false };
        let mut leave_comments = |out: &mut Lines<'_>, before: usize| {
            while let Some(index) = gone.next_if(|&index| index < before) {
                let parts =
                    [&gaps[index].lead, &self.body[old[index].span.clone()], &gaps[index + 1].tail];
                parts
                    .into_iter()
                    .flat_map(comments)
                    .for_each(|comment| out.comment(&format!("{line_break}{comment}")));
            }
        };
        out.comment(&gaps[0].tail);
        for (place, (entry, text)) in new.iter().zip(texts).enumerate() {
            leave_comments(&mut out, entry.from.unwrap_or_default());
            out.lead(match entry.from.map(|index| (index, &*gaps[index].lead)) {
                Some((_, own)) if !own.trim().is_empty() => own,
                _ if place == 0 && gaps[0].lead.trim().is_empty() => &gaps[0].lead,
                Some((1.., own)) => own,
                _ => usual_lead,
            });
            out.text += &text;
            out.text.extend((place + 1 < new.len() || gaps[old.len()].has_comma).then_some(','));
            out.comment(entry.from.map_or("", |index| &gaps[index + 1].tail));
        }
        leave_comments(&mut out, old.len());
        out.lead(&gaps[old.len()].lead);
        out.text + closing
    }

    fn entry(self, all: &[OldEntry<'_>], new: &NewEntry<'_>) -> String {
        let beside = &all[new.from.unwrap_or(all.len() - 1)];
        let (start, written) = (beside.span.start, &self.body[beside.span.clone()]);
        let own_head = new.from.map_or("", |_| &self.body[start..beside.value.span.start]);
        let head = new.head.as_deref().unwrap_or(own_head);
        let anew = || {
            format!(
                "{head}{}",
                self.printed(new.value, new.key, start, self.indent(start).len() + head.len())
            )
        };
        if new.from.is_none() {
            return anew();
        }
        let text = format!("{head}{}", self.node(beside.value, new.value, new.key));
        if text == written || self.style == Style::OneLine {
            return text;
        }
        let column = start - self.line_start(start);
        let is_short = |text: &str| !text.contains('\n') && column + text.len() < WIDTH;
        let was_a_line =
            column == self.indent(start).len() && is_short(written) && comments(written).is_empty();
        let has_grown = !is_short(&text)
            || (needs_lines(new.value, new.key) && !needs_lines(&beside.value.value(), new.key));
        if was_a_line && has_grown { anew() } else { text }
    }

    fn line_start(self, offset: usize) -> usize {
        self.body[..offset].rfind('\n').map_or(0, |before| before + 1)
    }

    fn line_break(self, offset: usize) -> String {
        format!("{}{}", self.newline, self.indent(offset))
    }

    /// The spaces that start the line of this byte.
    fn indent(self, offset: usize) -> &'a str {
        let line = &self.body[self.line_start(offset)..offset];
        &line[..line.len() - line.trim_start().len()]
    }
}

impl Gap {
    fn new(text: &str) -> Self {
        let (mut text, mut blank) = (text.to_owned(), blanked(text));
        let comma = blank.find(',').inspect(|&at| _ = (text.remove(at), blank.remove(at)));
        let lead = text.split_off(blank.find(['\r', '\n']).unwrap_or_default());
        Self { tail: text, lead, has_comma: comma.is_some() }
    }
}

/// Text that is put together from pieces, none of which may end up in another's `//` comment.
struct Lines<'a> {
    text: String,
    line_break: &'a str,
    is_in_comment: bool,
}

impl Lines<'_> {
    fn comment(&mut self, text: &str) {
        self.text += text;
        self.is_in_comment = comments(text).last().is_some_and(|last| last.starts_with("//"));
    }

    fn lead(&mut self, lead: &str) {
        if std::mem::take(&mut self.is_in_comment) && !lead.starts_with(['\r', '\n']) {
            self.text += self.line_break;
            self.text += lead.trim_start();
        } else {
            self.text += lead;
        }
    }
}

/// What the brackets of `Name(..)` are to hold, if the name can stay: it is the variant that
/// `value` is, or only that of a struct or a vector.
fn within<'v>(node: &Node, value: &'v Value) -> Option<&'v Value> {
    let Form::Named(name, Some(_)) = &node.form else { return None };
    match (variant(value), &**name, value) {
        (Some((other, contents)), ..) => (other == name).then_some(contents),
        (_, "Vec2" | "Vec3" | "IVec2", Value::Array(_))
        | (_, "Scenario" | "Kind" | "Agent" | "Team" | "Command", Value::Object(_)) => Some(value),
        _ => None,
    }
}

/// Whether the text already says this, however it spells its numbers.
fn reads_as(node: &Node, value: &Value) -> bool {
    match (&node.form, value) {
        (Form::None, Value::Null) => true,
        (Form::Bool(old), Value::Bool(new)) => old == new,
        (Form::Number(old), Value::Number(new)) if old.is_f64() || new.is_f64() => {
            old.as_f64().map(f64::to_bits) == new.as_f64().map(f64::to_bits)
        }
        (Form::Number(old), Value::Number(new)) => old == new,
        (Form::Text(old) | Form::Named(old, None), Value::String(new)) => old == new,
        (Form::Named(_, Some(contents)), _) => {
            within(node, value).is_some_and(|inner| reads_as(contents, inner))
        }
        (Form::List(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| reads_as(old, new))
        }
        (Form::Fields(old), Value::Object(new)) => {
            old.len() == new.len()
                && old
                    .iter()
                    .all(|it| new.get(&it.name).is_some_and(|new| reads_as(&it.value, new)))
        }
        _ => false,
    }
}
