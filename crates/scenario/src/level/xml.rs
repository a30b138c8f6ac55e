//! XML as a tree of elements that know their place.

use crate::text::Text;
use crate::{ScenarioError, limits};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use std::fmt::Display;
use std::str::FromStr;

pub(super) struct Element<'a> {
    source: &'a Text,
    tag: BytesStart<'a>,
    /// The byte at which its tag starts.
    pub(super) offset: usize,
    /// The text directly within it.
    pub(super) text: String,
    pub(super) children: Vec<Element<'a>>,
}

/// The outermost element.
pub(super) fn parse(source: &Text) -> Result<Element<'_>, ScenarioError> {
    super::check_elements(source, '<')?;
    let mut reader = Reader::from_str(&source.body);
    reader.config_mut().expand_empty_elements = true;
    let mut open: Vec<Element<'_>> = Vec::new();
    loop {
        let offset = reader.buffer_position() as usize;
        let event = reader.read_event();
        match event.map_err(|why| damaged(source, reader.error_position() as usize, why))? {
            Event::Start(_) if open.len() == limits::NESTING => {
                let most = limits::NESTING;
                let message = format!("this is nested past the limit of {most}; use fewer groups");
                return Err(source.error_at(offset, message));
            }
            Event::Start(tag) => {
                open.push(Element { source, tag, offset, text: String::new(), children: vec![] });
            }
            Event::End(_) => match (open.pop(), open.last_mut()) {
                (Some(element), Some(parent)) => parent.children.push(element),
                (Some(root), None) => return Ok(root),
                (None, _) => {}
            },
            Event::Text(text) => add_text(&mut open, &text),
            Event::CData(text) => add_text(&mut open, &text),
            Event::Eof => {
                return Err(damaged(source, source.body.trim_end().len(), "it ends too early"));
            }
            _ => {}
        }
    }
}

fn add_text(open: &mut [Element<'_>], text: &[u8]) {
    if let Some(element) = open.last_mut() {
        element.text.push_str(&String::from_utf8_lossy(text.trim_ascii()));
    }
}

fn damaged(source: &Text, offset: usize, cause: impl Display) -> ScenarioError {
    source.error_at(offset, format!("the XML is damaged: {cause}; save it again from Tiled"))
}

impl Element<'_> {
    pub(super) fn is(&self, name: &str) -> bool {
        self.tag.name().as_ref() == name.as_bytes()
    }

    pub(super) fn all(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.is(name))
    }

    pub(super) fn first(&self, name: &str) -> Option<&Self> {
        self.all(name).next()
    }

    /// An attribute that may be left out.
    pub(super) fn optional<T: FromStr>(&self, name: &str) -> Result<Option<T>, ScenarioError> {
        let attribute = self.tag.try_get_attribute(name);
        let Some(attribute) = attribute.map_err(|why| damaged(self.source, self.offset, why))?
        else {
            return Ok(None);
        };
        let value = attribute.normalized_value(XmlVersion::Implicit1_0);
        let value = value.map_err(|why| damaged(self.source, self.offset, why))?;
        let refuse = |_| self.error(format!("`{value}` cannot be the `{name}`; mend that number"));
        value.parse().map(Some).map_err(refuse)
    }

    pub(super) fn or_default<T: FromStr + Default>(&self, name: &str) -> Result<T, ScenarioError> {
        self.optional(name).map(Option::unwrap_or_default)
    }

    pub(super) fn required<T: FromStr>(&self, name: &str) -> Result<T, ScenarioError> {
        self.optional(name)?.ok_or_else(|| self.error(format!("`{name}` is missing here; add it")))
    }

    pub(super) fn error(&self, message: impl Display) -> ScenarioError {
        self.source.error_at(self.offset, message)
    }
}
