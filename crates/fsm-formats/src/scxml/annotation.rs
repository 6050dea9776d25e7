//! The chart's own text, which an exported document carries beside its SCXML.
//!
//! SCXML has no types, ticks or faults, so only that text gives the very same chart back. It is
//! stamped with a fingerprint of the SCXML, and is believed only while the two still agree: an edit
//! made in another tool is never overruled.

use fsm_chart::syntax::is_invisible;
use roxmltree::{Document, Node};

pub const NAMESPACE: &str = "urn:fsm-chart:1";

/// Attributes that say what goes without saying. Editors add them when they save.
const DEFAULTS: [(&str, &str); 3] =
    [("type", "external"), ("type", "shallow"), ("binding", "early")];

/// The element that carries `source` in the document `scxml`.
pub fn write(source: &str, scxml: &Document) -> String {
    let mut element = format!("<fsm:chart fingerprint=\"{}\">\n", fingerprint(scxml));
    for c in source.trim_start_matches('\u{feff}').replace("\r\n", "\n").trim_end().chars() {
        match c {
            '<' => element += "&lt;",
            '&' => element += "&amp;",
            '>' if element.ends_with("]]") => element += "&gt;",
            '\n' | '\t' => element.push(c),
            // XML cannot hold most of these, even as references.
            _ if is_invisible(c) => element += &format!("<fsm:char code=\"{}\"/>", u32::from(c)),
            _ => element.push(c),
        }
    }
    element + "\n</fsm:chart>"
}

#[derive(Clone, Copy)]
pub struct Annotation<'a>(Node<'a, 'a>);

pub fn find<'a>(document: &'a Document<'a>) -> Option<Annotation<'a>> {
    let mut children = document.root_element().children();
    children.find(|child| child.has_tag_name((NAMESPACE, "chart"))).map(Annotation)
}

impl Annotation<'_> {
    /// The chart, formatted, if it is sound and still tells what the document does.
    pub fn chart(self) -> Option<String> {
        if self.0.attribute("fingerprint")? != fingerprint(self.0.document()) {
            return None;
        }
        let mut source = String::new();
        for part in self.0.children().filter(|part| !part.is_comment()) {
            match part.attribute("code") {
                Some(code) => source.push(char::from_u32(code.parse().ok()?)?),
                None => source += part.text()?,
            }
        }
        fsm_chart::format(&source).ok().filter(|chart| !fsm_chart::analyze(chart).has_errors())
    }
}

/// FNV-1a over what an SCXML engine reads: not spacing, comments, the order of attributes, or
/// anything in another namespace. Files hold it, so it must never change.
fn fingerprint(document: &Document) -> String {
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    let mut add = |text: &str| {
        for byte in text.bytes().chain([0]) {
            hash = (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        }
    };
    let root = document.root_element();
    let is_standard = |node: &Node| {
        node.is_element() && node.tag_name().namespace() == root.tag_name().namespace()
    };
    let mut pending = vec![root];
    while let Some(element) = pending.pop() {
        let own = element.attributes().filter(|attribute| attribute.namespace().is_none());
        let mut attributes: Vec<_> = own.map(|it| (it.name(), it.value().trim())).collect();
        attributes.retain(|attribute| !DEFAULTS.contains(attribute));
        attributes.sort_unstable();
        add(element.tag_name().name());
        attributes.into_iter().flat_map(<[&str; 2]>::from).for_each(&mut add);
        let texts = element.children().filter(Node::is_text).filter_map(|text| text.text());
        texts.flat_map(str::split_whitespace).for_each(&mut add);
        add(&element.children().filter(is_standard).count().to_string());
        pending.extend(element.children().filter(is_standard).rev());
    }
    format!("{hash:016x}")
}
