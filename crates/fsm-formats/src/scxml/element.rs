//! An XML element, read as SCXML.

use fsm_chart::Span;
use roxmltree::{Document, Node};

use crate::{ImportFailure, ecma, refusal};

const NAMESPACE: &str = "www.w3.org/2005/07/scxml";

/// The elements whose children belong to this chart. An `<invoke>` may hold a chart of its own.
const CONTAINERS: &[&str] = &[
    "scxml",
    "state",
    "parallel",
    "final",
    "history",
    "initial",
    "transition",
    "onentry",
    "onexit",
    "if",
    "datamodel",
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Element<'a>(Node<'a, 'a>);

impl<'a> Element<'a> {
    pub fn root(document: &'a Document<'a>) -> Result<Self, ImportFailure> {
        let root = Self(document.root_element());
        if root.tag() == "scxml" {
            return Ok(root);
        }
        let help = format!("an SCXML document starts with `<scxml xmlns=\"http://{NAMESPACE}\">`");
        let message = format!("this is not SCXML: the root element is `<{}>`", root.local_name());
        Err(refusal(root.span(), message, &help))
    }

    /// Its name in SCXML, which is empty for an extension. People often leave out the namespace.
    pub fn tag(self) -> &'a str {
        let is_standard = |uri: &str| {
            let address = uri.split_once("://").map_or(uri, |(_, address)| address);
            address.trim_end_matches('/').eq_ignore_ascii_case(NAMESPACE)
        };
        if self.0.tag_name().namespace().is_none_or(is_standard) { self.local_name() } else { "" }
    }

    pub fn local_name(self) -> &'a str {
        self.0.tag_name().name()
    }

    pub fn is_annotation(self) -> bool {
        self.0.has_tag_name((super::annotation::NAMESPACE, "chart"))
    }

    pub fn is_state(self) -> bool {
        matches!(self.tag(), "state" | "parallel" | "final")
    }

    pub fn span(self) -> Span {
        let range = self.0.range();
        Span::new(range.start, range.end.max(range.start))
    }

    /// The element as it is written.
    pub fn source(self) -> &'a str {
        self.0.document().input_text().get(self.span().range()).unwrap_or_default()
    }

    pub fn parent(self) -> Option<Self> {
        self.0.parent_element().map(Self)
    }

    /// The child elements, without an editor's notes.
    pub fn children(self) -> impl DoubleEndedIterator<Item = Self> {
        self.all_children().filter(|child| !child.is_editor_info())
    }

    pub fn children_tagged(self, tag: &'static str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.tag() == tag)
    }

    pub fn editor_info(self) -> Option<Self> {
        self.all_children().find(|child| child.is_editor_info())
    }

    fn all_children(self) -> impl DoubleEndedIterator<Item = Self> {
        self.0.children().filter(Node::is_element).map(Self)
    }

    fn is_editor_info(self) -> bool {
        self.local_name() == "editorinfo"
    }

    /// This element and those below it that belong to its chart, in written order.
    pub fn chart_elements(self) -> Vec<Self> {
        let mut found = Vec::new();
        let mut pending = vec![self];
        while let Some(element) = pending.pop() {
            found.push(element);
            if CONTAINERS.contains(&element.tag()) {
                pending.extend(element.children().rev());
            }
        }
        found
    }

    /// The attribute `name`, trimmed. A blank one counts as absent, as editors leave those behind.
    pub fn attribute(self, name: &str) -> Option<&'a str> {
        let mut attributes = self.0.attributes();
        let found = attributes
            .find(|attribute| attribute.name() == name && attribute.namespace().is_none())?;
        Some(found.value().trim()).filter(|value| !value.is_empty())
    }

    /// The attribute `name` in any extension's namespace.
    pub fn extension_attribute(self, name: &str) -> Option<&'a str> {
        let mut attributes = self.0.attributes();
        attributes
            .find(|attribute| attribute.name() == name && attribute.namespace().is_some())
            .map(|it| it.value())
    }

    /// The text of each comment among its children.
    pub fn comments(self) -> impl Iterator<Item = &'a str> {
        self.0.children().filter(Node::is_comment).filter_map(|comment| comment.text())
    }

    /// An attribute that has a twin ending in `expr`.
    pub fn setting(self, name: &str) -> Setting<'a> {
        match (self.attribute(name), self.attribute(&format!("{name}expr"))) {
            (Some(value), _) => Setting::Known(value),
            (None, Some(code)) => {
                ecma::string_literal(code).map_or(Setting::Computed(code), Setting::Known)
            }
            (None, None) => Setting::Absent,
        }
    }

    /// What stands between its tags: text if that is all there is, or else markup.
    pub fn content(self) -> Option<&'a str> {
        let mut parts = self.0.children().filter(|part| match part.text() {
            Some(text) if part.is_text() => !text.trim().is_empty(),
            _ => part.is_element() && !Self(*part).is_editor_info(),
        });
        match (parts.next()?, parts.next()) {
            (only, None) if only.is_text() => only.text().map(str::trim),
            _ => Some(self.source()),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Setting<'a> {
    Absent,
    Known(&'a str),
    Computed(&'a str),
}
