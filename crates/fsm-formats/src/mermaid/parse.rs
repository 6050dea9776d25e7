//! A state diagram's lines as statements.

use super::find::{Source, end_of_directive};
use crate::uml::diagram::{Builder, Diagram, Dialect, Id, Shape, StatementKind};
use crate::uml::lines::{Fragment, Lines};
use crate::{ImportFailure, refusal};

/// The first words of the lines that only say how the picture looks.
const STYLING: [&str; 7] = ["classDef", "class", "style", "click", "direction", "scale", "hide"];

pub fn diagram(source: Source<'_>) -> Result<Diagram<'_>, ImportFailure> {
    let Source { title, header, rest, lines } = source;
    let out =
        Builder::new(Diagram { title, dialect: Dialect::Mermaid, ..Diagram::at(header.span()) });
    let mut parser = Parser { lines, out };
    let mut next = Some(rest);
    while let Some(line) = next {
        let rest = if line.is_empty() { line } else { parser.statement(line)? };
        parser.out.check_length(line)?;
        next = if rest.is_empty() { parser.lines.next() } else { Some(rest) };
    }
    parser.out.finish()
}

/// What is left of a line once a statement has been read from it.
type Rest<'a> = Result<Fragment<'a>, ImportFailure>;

struct Parser<'a> {
    lines: Lines<'a>,
    out: Builder<'a>,
}

impl<'a> Parser<'a> {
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
            self.out.add_line(StatementKind::Comment(comment.text), line)
        } else if let Some(rest) = line.after(";") {
            Ok(rest)
        } else if let Some(rest) = line.after("}") {
            self.out.close(line).map(|()| rest)
        } else if line.text.starts_with("--") && !line.text.starts_with("-->") {
            self.out.next_region();
            Ok(line.skip(|c| c == '-'))
        } else if let Some(text) = line.after("accTitle").and_then(|rest| rest.after(":")) {
            self.out.add_line(StatementKind::Description(text.text.to_owned()), line)
        } else if let Some(rest) =
            line.after("accDescr").filter(|it| it.text.starts_with([':', '{']))
        {
            self.description(line, rest)
        } else if let Some(title) = keyword("title") {
            self.out.diagram.title.get_or_insert(title.text);
            Ok(Fragment::default())
        } else if STYLING.iter().any(|word| keyword(word).is_some()) {
            self.out.add_line(StatementKind::Styling, line)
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
        let kind = match (id(from), to.map(id), text) {
            (from, Some(to), _) => {
                StatementKind::Arrow { from, to, text: text.unwrap_or_default() }
            }
            (Id::Dot, None, _) => return Ok(rest),
            (id, None, Some(text)) => StatementKind::Line { id, text },
            (id, None, None) => {
                StatementKind::State { id, description: None, shape: None, has_block: false }
            }
        };
        self.out.add(kind, line.up_to(rest));
        if rest.text.starts_with(char::is_alphanumeric) {
            let help = "for a name of several words, write `state \"Two words\" as Id`";
            self.out.diagram.warnings.push((
                rest.span(),
                "a space ends a name, so another state starts here",
                help,
            ));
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
                    self.out.add(StatementKind::Styling, line.up_to(rest));
                }
            }
        }
        let (text, rest) = text_after_colon(rest);
        let source = line.up_to(rest);
        let inside = rest.after("{").or_else(|| self.lines.brace_on_next_line(rest));
        if inside.is_none() && !rest.is_empty() && !rest.text.starts_with(['%', '#', ';', '}']) {
            let help = "write `state \"Text\" as Id`, and any arrow on a line of its own";
            return Err(refusal(rest.span(), "this is no part of a state's declaration", help));
        }
        let kind = match (description.or(text), shape, inside.is_some()) {
            _ if id == "[*]" => {
                return Err(refusal(source.span(), "`[*]` is no state", "give it a name"));
            }
            (None, None, false) => StatementKind::Undrawn(Id::Named(id)),
            (description, shape, has_block) => {
                StatementKind::State { id: Id::Named(id), description, shape, has_block }
            }
        };
        self.out.add(kind, source);
        if inside.is_some() {
            self.out.open(id, source)?;
        }
        Ok(inside.unwrap_or(rest))
    }

    fn note(&mut self, line: Fragment<'a>, rest: Fragment<'a>) -> Rest<'a> {
        if let Some((text, _)) = rest.after("\"").and_then(|rest| rest.split_once("\"")) {
            return self
                .out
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
        self.out.add(
            StatementKind::Note { about: Some(self::id(id)).filter(|&it| it != Id::Dot), text },
            line,
        );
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
        self.out.add(StatementKind::Description(text), line);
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
        self.out.add(StatementKind::Styling, start.up_to(rest));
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
        self.lines.until(first, |line| line.split_once("\"")).map(|(text, rest)| (text.text, rest))
    }
}

fn id(name: &str) -> Id<'_> {
    if name == "[*]" { Id::Dot } else { Id::Named(name) }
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
