//! A state diagram's lines as statements.

use fsm_chart::{Span, limits};

use super::diagram::{Block, DOT, Diagram, Shape, Statement, StatementKind};
use super::find::{Source, end_of_directive};
use super::lines::{Fragment, Lines};
use crate::{ImportFailure, past_limit, refusal};

/// The first words of the lines that only say how the picture looks.
const STYLING: [&str; 7] = ["classDef", "class", "style", "click", "direction", "scale", "hide"];

const MAX_STATEMENTS: usize = 200_000;

pub fn diagram(source: Source<'_>) -> Result<Diagram<'_>, ImportFailure> {
    let Source { title, header, rest, lines } = source;
    let mut parser = Parser {
        lines,
        block: Block { owner: None, region: 0 },
        open: Vec::new(),
        diagram: Diagram {
            title,
            header: header.span(),
            statements: Vec::new(),
            run_ons: Vec::new(),
        },
    };
    let mut next = Some(rest);
    while let Some(line) = next {
        let rest = if line.is_empty() { line } else { parser.statement(line)? };
        if parser.diagram.statements.len() > MAX_STATEMENTS {
            let message = "the diagram is over the limit of 200,000 statements";
            return Err(past_limit(line.span(), message, "split it into several machines"));
        }
        next = if rest.is_empty() { parser.lines.next() } else { Some(rest) };
    }
    match parser.open.pop() {
        Some((_, head)) => Err(refusal(head, "this block is never closed", "end it with `}`")),
        None => Ok(parser.diagram),
    }
}

/// What is left of a line once a statement has been read from it.
type Rest<'a> = Result<Fragment<'a>, ImportFailure>;

struct Parser<'a> {
    lines: Lines<'a>,
    block: Block<'a>,
    /// For each `{` that is open, the block around it and the statement that opened it.
    open: Vec<(Block<'a>, Span)>,
    diagram: Diagram<'a>,
}

impl<'a> Parser<'a> {
    fn add(&mut self, kind: StatementKind<'a>, source: Fragment<'a>) {
        self.diagram.statements.push(Statement { kind, block: self.block, source });
    }

    /// Adds a statement that takes all of its line.
    fn add_line(&mut self, kind: StatementKind<'a>, line: Fragment<'a>) -> Rest<'a> {
        self.add(kind, line);
        Ok(Fragment::default())
    }

    fn statement(&mut self, line: Fragment<'a>) -> Rest<'a> {
        // A state may be called `Note` or `Title Screen`.
        let keyword = |word: &str| {
            let is_about_a_state = |rest: &Fragment| {
                let after_a_name = rest.split_at(word_length(rest.text)).1;
                rest.text.starts_with([':', '-']) || after_a_name.text.starts_with("-->")
            };
            line.after_word(word).filter(|rest| !rest.is_empty() && !is_about_a_state(rest))
        };
        if let Some(directive) = line.after("%%{") {
            let unclosed =
                || refusal(line.span(), "this directive is never closed", "end it with `}%%`");
            end_of_directive(directive, &mut self.lines).ok_or_else(unclosed)
        } else if let Some(comment) = line.after("%%").or_else(|| line.after("#")) {
            self.add_line(StatementKind::Comment(comment.text), line)
        } else if let Some(rest) = line.after(";") {
            Ok(rest)
        } else if let Some(rest) = line.after("}") {
            let stray = || refusal(line.span(), "this `}` closes no block", "remove it");
            self.block = self.open.pop().ok_or_else(stray)?.0;
            Ok(rest)
        } else if line.text.starts_with("--") && !line.text.starts_with("-->") {
            self.block.region += 1;
            Ok(line.skip(|c| c == '-'))
        } else if let Some(text) = line.after("accTitle").and_then(|rest| rest.after(":")) {
            self.add_line(StatementKind::Description(text.text.to_owned()), line)
        } else if let Some(rest) =
            line.after("accDescr").filter(|it| it.text.starts_with([':', '{']))
        {
            self.description(line, rest)
        } else if let Some(title) = keyword("title") {
            self.diagram.title.get_or_insert(title.text);
            Ok(Fragment::default())
        } else if STYLING.iter().any(|word| keyword(word).is_some()) {
            self.add_line(StatementKind::Styling, line)
        } else if let Some(rest) = keyword("state") {
            self.declaration(line, rest)
        } else if let Some(rest) = keyword("note") {
            self.note(line, rest)
        } else {
            self.state_or_arrow(line)
        }
    }

    fn state_or_arrow(&mut self, line: Fragment<'a>) -> Rest<'a> {
        let (from, rest) = self.id(line)?;
        let (to, rest) = match rest.after("-->") {
            Some(rest) => self.id(rest).map(|(to, rest)| (Some(to), rest))?,
            None => (None, rest),
        };
        let (text, rest) = text_after_colon(rest);
        let kind = match to {
            Some(to) => StatementKind::Arrow { from, to, text: text.unwrap_or_default() },
            None if from == DOT => return Ok(rest),
            None => {
                StatementKind::State { id: from, description: text, shape: None, has_block: false }
            }
        };
        self.add(kind, line.up_to(rest));
        if rest.text.starts_with(char::is_alphanumeric) {
            self.diagram.run_ons.push(rest.span());
        }
        Ok(rest)
    }

    /// What follows `state`.
    fn declaration(&mut self, line: Fragment<'a>, rest: Fragment<'a>) -> Rest<'a> {
        let (mut id, mut rest) = self.declared_id(rest)?;
        let mut description = None;
        if let Some(other) = rest.after_word("as") {
            let (second, after) = self.declared_id(other)?;
            let is_second_quoted = other.text.starts_with('"');
            (id, description) =
                if is_second_quoted { (id, Some(second)) } else { (second, Some(id)) };
            rest = after;
        }
        let mut shape = None;
        for (opening, closing) in [("<<", ">>"), ("[[", "]]")] {
            if let Some((word, after)) = rest.after(opening).and_then(|it| it.split_once(closing)) {
                shape = match word.text.to_ascii_lowercase().as_str() {
                    "choice" => Some(Shape::Choice),
                    "fork" => Some(Shape::Fork),
                    "join" => Some(Shape::Join),
                    _ => None,
                };
                rest = after;
                if shape.is_none() {
                    self.add(StatementKind::Styling, line.up_to(rest));
                }
            }
        }
        let (text, rest) = text_after_colon(rest);
        let source = line.up_to(rest);
        let inside = self.opening_brace(rest);
        if inside.is_none() && !rest.is_empty() && !rest.text.starts_with(['%', '#', ';', '}']) {
            let help = "write `state \"Text\" as Id`, and any arrow on a line of its own";
            return Err(refusal(rest.span(), "this is no part of a state's declaration", help));
        }
        let kind = match (description.or(text), shape, inside.is_some()) {
            _ if id == DOT => {
                return Err(refusal(source.span(), "`[*]` is no state", "give it a name"));
            }
            (None, None, false) => StatementKind::Undrawn(id),
            (description, shape, has_block) => {
                StatementKind::State { id, description, shape, has_block }
            }
        };
        self.add(kind, source);
        if inside.is_some() {
            if self.open.len() == limits::NESTING {
                let message =
                    format!("blocks are nested past the limit of {} levels", limits::NESTING);
                return Err(past_limit(source.span(), message, "move some up beside their parent"));
            }
            self.open.push((self.block, source.span()));
            self.block = Block { owner: Some(id), region: 0 };
        }
        Ok(inside.unwrap_or(rest))
    }

    /// What follows the `{` that comes next, on this line or the next one.
    fn opening_brace(&mut self, rest: Fragment<'a>) -> Option<Fragment<'a>> {
        if !rest.is_empty() {
            return rest.after("{");
        }
        let mut ahead = self.lines;
        ahead.next()?.after("{").inspect(|_| self.lines = ahead)
    }

    fn note(&mut self, line: Fragment<'a>, rest: Fragment<'a>) -> Rest<'a> {
        if let Some((text, _)) = rest.after("\"").and_then(|rest| rest.split_once("\"")) {
            return self
                .add_line(StatementKind::Note { about: None, text: text.text.to_owned() }, line);
        }
        let side = rest.after_word("left").or_else(|| rest.after_word("right"));
        let Some(rest) = side.and_then(|side| side.after_word("of")) else {
            let help = "write `note left of Id` or `note right of Id`";
            return Err(refusal(rest.span(), "this note does not say where it goes", help));
        };
        let (id, rest) = self.id(rest)?;
        let (text, rest) = match rest.after(":").filter(|text| !text.is_empty()) {
            Some(text) => (text.text.to_owned(), Fragment::default()),
            None => self
                .lines_until(rest.skip(|c| c == ':'), |line| {
                    Some((Fragment::default(), line.after("end note")?))
                })
                .ok_or_else(|| {
                    refusal(line.span(), "this note is never closed", "end it with `end note`")
                })?,
        };
        self.add(StatementKind::Note { about: (id != DOT).then_some(id), text }, line);
        Ok(rest)
    }

    /// What follows `accDescr`.
    fn description(&mut self, line: Fragment<'a>, rest: Fragment<'a>) -> Rest<'a> {
        let (mark, first) = rest.split_at(1);
        let (text, rest) = match mark.text {
            ":" => (first.text.to_owned(), Fragment::default()),
            _ => self.lines_until(first, |line| line.split_once("}")).ok_or_else(|| {
                refusal(line.span(), "this description is never closed", "end it with `}`")
            })?,
        };
        self.add(StatementKind::Description(text), line);
        Ok(rest)
    }

    /// The text from `first` to the line that `end` parts in two, and the second of those parts.
    fn lines_until(
        &mut self,
        first: Fragment<'a>,
        end: impl Fn(Fragment<'a>) -> Option<(Fragment<'a>, Fragment<'a>)>,
    ) -> Option<(String, Fragment<'a>)> {
        let mut text = String::new();
        for line in std::iter::once(first).chain(&mut self.lines) {
            match end(line) {
                Some((last, rest)) => return Some((text + last.text, rest)),
                None => text.extend([line.text, "\n"]),
            }
        }
        None
    }

    /// The state that `start` names, and what follows it and its `:::class`.
    fn id(&mut self, start: Fragment<'a>) -> Result<(&'a str, Fragment<'a>), ImportFailure> {
        let (id, rest) = match start.after("\"") {
            Some(quoted) => self.quoted(quoted).ok_or_else(|| {
                refusal(start.span(), "this text is never closed", "end it with `\"`")
            })?,
            None => match start.split_at(word_length(start.text)) {
                (word, _) if word.is_empty() => {
                    let help = "write `A --> B : text`, one arrow to a line";
                    return Err(refusal(start.span(), "expected the name of a state", help));
                }
                (word, rest) => (word.text, rest),
            },
        };
        let Some(class) = rest.after(":::") else { return Ok((id, rest)) };
        let rest = class.split_at(word_length(class.text)).1;
        self.add(StatementKind::Styling, start.up_to(rest));
        Ok((id, rest))
    }

    /// As [`Self::id`]. After `state`, a name may have several words.
    fn declared_id(
        &mut self,
        start: Fragment<'a>,
    ) -> Result<(&'a str, Fragment<'a>), ImportFailure> {
        let (mut id, mut rest) = self.id(start)?;
        let is_word = |it: Fragment| {
            it.text.starts_with(char::is_alphanumeric) && it.after_word("as").is_none()
        };
        while !start.text.starts_with('"') && is_word(rest) {
            rest = rest.split_at(word_length(rest.text)).1;
            id = start.up_to(rest).text;
        }
        Ok((id, rest))
    }

    /// The text up to the closing quote, which may be on a later line, and what follows it.
    fn quoted(&mut self, first: Fragment<'a>) -> Option<(&'a str, Fragment<'a>)> {
        let mut lines = std::iter::once(first).chain(&mut self.lines);
        let (last, rest) = lines.find_map(|line| line.split_once("\""))?;
        Some((self.lines.between(first, last), rest))
    }
}

/// The length of the name that `text` starts with.
fn word_length(text: &str) -> usize {
    let ends_name = |&(at, c): &(usize, char)| {
        let rest = &text[at + c.len_utf8()..];
        match c {
            '-' => at == 0 || !rest.starts_with(char::is_alphanumeric),
            '%' | '<' => rest.starts_with(c),
            '[' => at > 0 && rest.starts_with(c),
            _ => c.is_whitespace() || c.is_control() || matches!(c, ':' | ';' | '{' | '}'),
        }
    };
    text.char_indices().find(ends_name).map_or(text.len(), |(at, _)| at)
}

/// The text of a `: text` at the start of `rest`, and what is left: at most a comment.
fn text_after_colon(rest: Fragment<'_>) -> (Option<&str>, Fragment<'_>) {
    let Some(all) = rest.after(":") else { return (None, rest) };
    let (text, comment) = all.split_at(all.text.find(" %%").unwrap_or(all.text.len()));
    (Some(text.text).filter(|text| !text.is_empty()), comment)
}
