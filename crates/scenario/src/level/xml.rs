//! XML by `roxmltree`, within our limits and with errors that give the line.

use crate::text::Text;
use crate::{ScenarioError, limits};
use roxmltree::{Document, Node, ParsingOptions};
use std::fmt::Display;
use std::str::FromStr;

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    source: &'a Text,
    /// The byte of the source at which the document starts.
    start: usize,
    node: Node<'a, 'a>,
}

/// Gives the outermost element to `read`.
pub(super) fn parse<T>(
    source: &Text,
    read: impl FnOnce(Element<'_>) -> Result<T, ScenarioError>,
) -> Result<T, ScenarioError> {
    super::check_elements(source, '<')?;
    // An entity can make a small file into gigabytes of text.
    if let Some(offset) = source.body.find("<!ENTITY") {
        return Err(damaged(source, offset, "it declares an entity"));
    }
    // XML allows no blank line before its declaration, and no padding after its last tag.
    let body = source.body.trim_start();
    let start = source.body.len() - body.len();
    let body = body.trim_end_matches(|letter: char| letter.is_control() || letter == ' ');
    // Old versions of Tiled wrote a DOCTYPE.
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(body, options).map_err(|error| {
        use roxmltree::Error::{NoRootNode, UnclosedRootNode, UnexpectedEndOfStream};
        if matches!(error, NoRootNode | UnclosedRootNode | UnexpectedEndOfStream) {
            return damaged(source, source.body.trim_end().len(), "it ends too early");
        }
        let (line, column) = (error.pos().row as usize, error.pos().col as usize);
        let cause = error.to_string().replace(&format!(" at {}", error.pos()), "");
        damaged(source, start + Text::new(&source.file, body).offset_of(line, column), cause)
    })?;
    let root = Element { source, start, node: document.root_element() };
    root.check_nesting(1)?;
    read(root)
}

fn damaged(source: &Text, offset: usize, cause: impl Display) -> ScenarioError {
    source.error_at(offset, format!("the XML is damaged: {cause}; save it again from Tiled"))
}

impl Element<'_> {
    pub(super) fn is(self, name: &str) -> bool {
        self.node.has_tag_name(name)
    }

    /// The byte at which its tag starts.
    pub(super) fn offset(self) -> usize {
        self.start + self.node.range().start
    }

    /// The text directly within it, without the spaces round each piece.
    pub(super) fn text(self) -> String {
        let pieces = self.node.children().filter(Node::is_text).filter_map(|piece| piece.text());
        pieces.map(str::trim_ascii).collect()
    }

    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        self.node.children().filter(Node::is_element).map(move |node| Self { node, ..self })
    }

    pub(super) fn all(self, name: &str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.is(name))
    }

    pub(super) fn first(self, name: &str) -> Option<Self> {
        self.all(name).next()
    }

    /// An attribute that may be left out.
    pub(super) fn optional<T: FromStr>(self, name: &str) -> Result<Option<T>, ScenarioError> {
        let Some(value) = self.node.attribute(name) else { return Ok(None) };
        let refuse = |_| self.error(format!("`{value}` cannot be the `{name}`; mend that number"));
        value.parse().map(Some).map_err(refuse)
    }

    pub(super) fn or_default<T: FromStr + Default>(self, name: &str) -> Result<T, ScenarioError> {
        self.optional(name).map(Option::unwrap_or_default)
    }

    pub(super) fn required<T: FromStr>(self, name: &str) -> Result<T, ScenarioError> {
        self.optional(name)?.ok_or_else(|| self.error(format!("`{name}` is missing here; add it")))
    }

    pub(super) fn error(self, message: impl Display) -> ScenarioError {
        self.source.error_at(self.offset(), message)
    }

    fn check_nesting(self, depth: usize) -> Result<(), ScenarioError> {
        let most = limits::NESTING;
        if depth > most {
            return Err(
                self.error(format!("this is nested past the limit of {most}; use fewer groups"))
            );
        }
        self.children().try_for_each(|child| child.check_nesting(depth + 1))
    }
}
