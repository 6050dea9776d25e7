//! Finds the state diagrams in a file: all of it, or the fenced blocks of Markdown.

use fsm_chart::Span;

use crate::uml::lines::{Fragment, Lines};
use crate::{ImportFailure, refusal};

const HEADERS: [&str; 2] = ["stateDiagram-v2", "stateDiagram"];

/// The first words of Mermaid's other diagrams, up to any hyphen.
const OTHER_KINDS: &str = "architecture block C4Component C4Container C4Context C4Deployment \
    C4Dynamic classDiagram erDiagram flowchart gantt gitGraph graph journey kanban mindmap packet \
    pie quadrantChart radar requirementDiagram sankey sequenceDiagram timeline treemap xychart zenuml";

/// A diagram of any kind, read as far as the word that tells which.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    /// From its front matter.
    pub title: Option<&'a str>,
    pub header: Fragment<'a>,
    /// What follows the header on its line.
    pub rest: Fragment<'a>,
    pub lines: Lines<'a>,
}

impl<'a> Source<'a> {
    fn new(mut lines: Lines<'a>) -> Option<Self> {
        let mut title = None;
        loop {
            let mut line = lines.next()?;
            while let Some(directive) = line.after("%%{") {
                line = end_of_directive(directive, &mut lines)?;
            }
            if line.text == "---" {
                for field in lines.by_ref().take_while(|line| line.text != "---") {
                    let value = field.after("title:").map(|it| it.text.trim_matches(['"', '\'']));
                    title = title.or(value.filter(|value| !value.is_empty()));
                }
            } else if !line.is_empty() && !line.text.starts_with("%%") {
                let rest = line.skip(|c| c.is_alphanumeric() || c == '-');
                let header =
                    if rest.text.len() == line.text.len() { line } else { line.up_to(rest) };
                return Some(Self { title, header, rest, lines });
            }
        }
    }

    fn is_state_diagram(&self) -> bool {
        HEADERS.iter().any(|header| header.eq_ignore_ascii_case(self.header.text))
    }

    fn is_another_kind(&self) -> bool {
        let word = self.header.text.split('-').next();
        OTHER_KINDS.split_whitespace().any(|kind| Some(kind) == word)
    }
}

/// What follows the `}%%` that ends a directive, of which `line` is the start.
pub fn end_of_directive<'a>(line: Fragment<'a>, lines: &mut Lines<'a>) -> Option<Fragment<'a>> {
    std::iter::once(line).chain(lines).find_map(|line| Some(line.split_once("%%")?.1))
}

/// Whether `text` is a diagram of any kind, or Markdown with one in it.
pub fn holds_diagram(text: &str) -> bool {
    diagrams(text).next().is_some()
}

/// The first state diagram in `text`, and the headers of the others.
pub fn state_diagrams(text: &str) -> Result<(Source<'_>, Vec<Span>), ImportFailure> {
    let mut found = diagrams(text).filter(Source::is_state_diagram);
    if let Some(first) = found.next() {
        return Ok((first, found.map(|other| other.header.span()).collect()));
    }
    let help =
        "a state diagram starts with `stateDiagram-v2`; in Markdown, inside a ```mermaid fence";
    Err(match diagrams(text).next() {
        Some(Source { header, .. }) => {
            let message = format!("this diagram is a `{}`, not a state diagram", header.text);
            refusal(header.span(), message, help)
        }
        None => {
            let start = fenced(text).chain(Source::new(Lines::new(text))).next();
            let place = start.map_or(Span::at(0), |source| source.header.span());
            refusal(place, "there is no Mermaid state diagram in this file", help)
        }
    })
}

fn diagrams(text: &str) -> impl Iterator<Item = Source<'_>> {
    let sources = Source::new(Lines::new(text)).into_iter().chain(fenced(text));
    sources.filter(|source| source.is_state_diagram() || source.is_another_kind())
}

/// The fenced blocks that are marked as Mermaid, or not marked at all. A fence may be indented by
/// any amount, as lists and the admonitions of many Markdown dialects need.
fn fenced(text: &str) -> impl Iterator<Item = Source<'_>> {
    let mut lines = Lines::new(text);
    std::iter::from_fn(move || {
        loop {
            let opening = lines.find_map(|line| Fence::on(line).filter(Fence::opens))?;
            let inside = lines.quoted(opening.is_quoted);
            let closing = lines.find(|&line| Fence::on(line).is_some_and(|it| it.closes(&opening)));
            let inside = closing.map_or(inside, |closing| inside.up_to(closing));
            if opening.info.is_empty() || opening.is_mermaid() {
                match Source::new(inside) {
                    Some(source) if opening.is_mermaid() || source.is_state_diagram() => {
                        return Some(source);
                    }
                    _ => {}
                }
            }
        }
    })
}

struct Fence<'a> {
    marks: &'a str,
    info: &'a str,
    is_quoted: bool,
}

impl<'a> Fence<'a> {
    fn on(line: Fragment<'a>) -> Option<Self> {
        if let Some(tag) = Self::tag(line) {
            return Some(tag);
        }
        let is_list_or_quote = |c: char| c.is_ascii_digit() || "> \t-*+.)".contains(c);
        let fence = line.skip(is_list_or_quote);
        let mark = fence.text.chars().next().filter(|&c| matches!(c, '`' | '~' | ':'))?;
        let info = fence.skip(|c| c == mark);
        let marks = fence.up_to(info).text;
        let is_quoted = line.text.starts_with('>');
        (marks.len() >= 3).then_some(Self { marks, info: info.text, is_quoted })
    }

    /// Site generators take a diagram between tags of HTML, or of their templates.
    fn tag(line: Fragment) -> Option<Self> {
        let is_markup = |c: char| c.is_whitespace() || "<>{}%\"'".contains(c);
        let mut words = line.text.split(is_markup).filter(|word| !word.is_empty());
        let is_one_tag = line.text.starts_with(['<', '{']) && line.text.matches('<').count() <= 1;
        let info = match words.next().filter(|_| is_one_tag && line.text.ends_with(['>', '}']))? {
            "mermaid" => "mermaid",
            "div" | "pre" => words.any(|word| word == "mermaid").then_some("mermaid")?,
            "/div" | "/pre" | "/mermaid" | "endmermaid" => "",
            _ => return None,
        };
        Some(Self { marks: "<", info, is_quoted: false })
    }

    fn opens(&self) -> bool {
        // Azure's wikis fence a diagram with colons, which elsewhere, like tags, make a box that holds fences.
        if self.marks.starts_with([':', '<']) {
            self.is_mermaid()
        } else {
            !self.info.contains('`')
        }
    }

    fn is_mermaid(&self) -> bool {
        let language = self.info.trim_start_matches(['{', '.']).get(.."mermaid".len());
        language.is_some_and(|language| language.eq_ignore_ascii_case("mermaid"))
    }

    fn closes(&self, opening: &Self) -> bool {
        self.info.is_empty() && self.marks.starts_with(opening.marks)
    }
}
