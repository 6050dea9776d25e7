//! A state diagram's lines as statements.

use std::collections::{HashMap, HashSet};

use super::arrow::{arrow, name};
use crate::uml::diagram::{Builder, Diagram, Dialect, Id, Shape, StatementKind};
use crate::uml::lines::{Fragment, Lines};
use crate::{ImportFailure, refusal};

/// The first words of the lines that only say how the picture looks.
const STYLING: &str = "allow_mixing allowmixing caption center footer header hide left mainframe minwidth newpage \
    remove restore right rotate scale set show skin skinparam sprite top url";

/// What starts several lines that are no part of the machine, and how the last of them starts, without spaces.
const BLOCKS: [(&str, &str); 9] = [
    ("<style>", "</style>"),
    ("legend", "endlegend"),
    ("header", "endheader"),
    ("footer", "endfooter"),
    ("title", "endtitle"),
    ("!procedure", "!endprocedure"),
    ("!function", "!endfunction"),
    ("!unquoted", "!end"),
    ("!definelong", "!enddefinelong"),
];

pub fn diagram<'a>(
    header: Fragment<'a>,
    lines: Lines<'a>,
    dialect: Dialect,
) -> Result<Diagram<'a>, ImportFailure> {
    let own_name = header
        .after("@startuml")
        .map(|it| it.text.trim_matches('"'))
        .filter(|it| it.starts_with(char::is_alphabetic));
    let out = Builder::new(Diagram { title: own_name, dialect, ..Diagram::at(header.span()) });
    let mut parser = Parser { lines, out, spellings: HashMap::new(), notes: HashSet::new() };
    while let Some(mut line) = parser.lines.next() {
        while line.text.ends_with('\\')
            && !line.text.starts_with('\'')
            && let Some(next) = parser.lines.next()
        {
            line = parser.lines.joined(line, next);
        }
        while !line.is_empty() {
            parser.out.check_length(line)?;
            line = parser.statement(line)?;
        }
    }
    parser.out.finish()
}

/// What is left of a line once a statement has been read from it.
type Rest<'a> = Result<Fragment<'a>, ImportFailure>;

struct Parser<'a> {
    lines: Lines<'a>,
    out: Builder<'a>,
    /// How each state is first spelt. StateSmith takes no notice of case.
    spellings: HashMap<String, &'a str>,
    /// The names of the notes that float.
    notes: HashSet<&'a str>,
}

impl<'a> Parser<'a> {
    fn statement(&mut self, line: Fragment<'a>) -> Rest<'a> {
        if let Some(first) = line.after("/'") {
            let comment = self.lines.until(first, |line| line.split_once("'/"));
            let (text, rest) = comment.ok_or_else(|| {
                refusal(line.span(), "this comment is never closed", "end it with `'/`")
            })?;
            self.out.add(StatementKind::Comment(text.text), line);
            return Ok(rest);
        }
        if let Some(comment) = line.after("'") {
            return self.out.add_line(StatementKind::Comment(comment.text), line);
        }
        if let Some(rest) =
            line.after("}").or(line.after_word("end state")).or(line.after_word("endstate"))
        {
            return self.out.close(line).map(|()| rest);
        }
        if line.text.len() > 1
            && (line.skip(|c| c == '-').is_empty() || line.skip(|c| c == '|').is_empty())
        {
            self.out.next_region();
            return Ok(Fragment::default());
        }
        // A state may be called `Note` or `Title`.
        match name(line).map(|(first, rest)| (first, looks(rest).1)) {
            Some((first, rest))
                if self.notes.contains(first.text)
                    || rest.text.starts_with("..") && arrow(rest).is_none() =>
            {
                Ok(Fragment::default())
            }
            Some((first, rest)) if let Some((rest, is_back)) = arrow(rest) => {
                self.arrow(line, first, rest, is_back)
            }
            Some((first, rest))
                if let Some(text) = rest.after(":")
                    && !first.text.eq_ignore_ascii_case("title") =>
            {
                let id = self.id(first);
                self.out.add_line(
                    if id == Id::Dot {
                        StatementKind::Comment(text.text)
                    } else {
                        StatementKind::Line { id, text: text.text }
                    },
                    line,
                )
            }
            _ => self.command(line),
        }
    }

    fn command(&mut self, line: Fragment<'a>) -> Rest<'a> {
        if let Some(rest) = line.after_word("state").or(line.after_word("frame")) {
            return self.declaration(line, rest);
        }
        if let Some(rest) = line.after_word("note").or(line.after_word("floating note")) {
            return self.note(line, rest);
        }
        let block = BLOCKS.iter().find(|(start, _)| {
            line.after(start)
                .is_some_and(|rest| rest.is_empty() || start.starts_with(['!', '<', 'l']))
        });
        let whole = match block.map(|it| it.1).or(line.text.ends_with('{').then_some("}")) {
            Some(end) => self.skip_block(line, end)?,
            None => line,
        };
        if let Some(title) = line.after("title").filter(|_| block.is_none()) {
            self.out.diagram.title.get_or_insert(title.skip(|c| c == ':').text);
            return Ok(Fragment::default());
        }
        let is_styling = STYLING
            .split_whitespace()
            .chain(["!theme", "!pragma"])
            .any(|word| line.after_word(word).is_some());
        if line.text.starts_with('!') && !is_styling {
            let message = "PlantUML's preprocessor is not run, so this becomes a comment";
            self.out.diagram.warnings.push((
                line.span(),
                message,
                "if it adds states, import what `plantuml -preproc` writes",
            ));
            return self.out.add_line(StatementKind::Comment(whole.text), line);
        }
        if !is_styling && block.is_none() {
            let help = "write `A --> B : text`, `A : text` or `state A`, one to a line";
            return Err(refusal(line.span(), "this is no part of a state diagram", help));
        }
        self.out.add_line(StatementKind::Styling, whole)
    }

    /// All from `first` to the line that starts with `end`.
    fn skip_block(
        &mut self,
        first: Fragment<'a>,
        end: &str,
    ) -> Result<Fragment<'a>, ImportFailure> {
        let mut open = 0;
        let last = std::iter::once(first).chain(&mut self.lines).find(|line| {
            open += i32::from(line.text.ends_with('{')) - i32::from(line.text.starts_with('}'));
            let squeezed = line.text.replace(' ', "").to_lowercase();
            if end == "}" {
                open <= 0
            } else {
                squeezed.starts_with(end) || squeezed.ends_with(end)
            }
        });
        let last = last.ok_or_else(|| {
            refusal(first.span(), "this block is never closed", &format!("end it with `{end}`"))
        })?;
        Ok(self.lines.joined(first, last))
    }

    fn arrow(
        &mut self,
        line: Fragment<'a>,
        first: Fragment<'a>,
        rest: Fragment<'a>,
        is_back: bool,
    ) -> Rest<'a> {
        let help = "write `A --> B : text`, one arrow to a line";
        let (second, rest) =
            name(rest).ok_or_else(|| refusal(rest.span(), "expected the name of a state", help))?;
        if self.notes.contains(second.text) {
            return Ok(Fragment::default());
        }
        let mut ends = [first, second].map(|it| self.id(it));
        if is_back {
            ends.reverse();
        }
        let (shape, rest) = looks(rest);
        if let Some(shape) = shape.filter(|_| matches!(self.id(second), Id::Named(_))) {
            let id = self.id(second);
            self.out.add(
                StatementKind::State {
                    id,
                    description: None,
                    shape: Some(shape),
                    has_block: false,
                },
                line,
            );
        }
        let text = rest.after(":");
        if text.is_none() && !rest.is_empty() && !rest.text.starts_with(['\'', '/', ';']) {
            return Err(refusal(rest.span(), "this is no part of an arrow", help));
        }
        let [from, to] = ends;
        self.out
            .add_line(StatementKind::Arrow { from, to, text: text.unwrap_or_default().text }, line)
    }

    /// What follows `state`.
    fn declaration(&mut self, line: Fragment<'a>, rest: Fragment<'a>) -> Rest<'a> {
        let named = |text: Fragment<'a>| {
            name(text).ok_or_else(|| {
                refusal(text.span(), "expected the name of a state", "write `state \"Text\" as Id`")
            })
        };
        let (mut word, mut rest) = named(rest)?;
        let mut title = None;
        if let Some(other) = rest.after_word("as") {
            let (second, after) = named(other)?;
            (word, title) = if other.text.starts_with('"') {
                (word, Some(second.text))
            } else {
                (second, Some(word.text))
            };
            rest = after;
        }
        let id @ Id::Named(word) = self.id(word) else {
            return Err(refusal(line.span(), "only a name can follow `state`", "give it one"));
        };
        let (shape, rest) = looks(rest);
        let special =
            title.and_then(|title| match title.to_lowercase().split([' ', ':']).next()? {
                "$h" => Some(Shape::History { deep: false }),
                "$choice" => Some(Shape::Choice),
                _ => None,
            });
        let text = rest.after(":");
        let inside = rest
            .after("{")
            .or(rest.after_word("begin"))
            .or_else(|| self.lines.brace_on_next_line(rest));
        let description = title.filter(|_| special.is_none());
        self.out.add(
            StatementKind::State {
                id,
                description,
                shape: special.or(shape),
                has_block: inside.is_some(),
            },
            line,
        );
        match (inside, text) {
            (Some(inside), _) => self.out.open(word, line).map(|()| inside),
            (None, Some(text)) => {
                self.out.add_line(StatementKind::Line { id, text: text.text }, line)
            }
            _ if rest.is_empty() || rest.text.starts_with(['\'', '/', '}']) => Ok(rest),
            _ => Err(refusal(
                rest.span(),
                "this is no part of a state's declaration",
                "put any arrow on a line of its own",
            )),
        }
    }

    fn note(&mut self, line: Fragment<'a>, rest: Fragment<'a>) -> Rest<'a> {
        let quoted = rest.after("\"").and_then(|it| it.split_once("\""));
        let rest = quoted.map_or(rest, |it| it.1);
        self.notes.extend(rest.after_word("as").and_then(name).map(|it| it.0.text));
        let side =
            ["left", "right", "top", "bottom"].into_iter().find_map(|side| rest.after_word(side));
        let about = side
            .and_then(|it| name(it.after_word("of")?))
            .map(|it| it.0)
            .filter(|it| it.text != "link");
        let about = about.map(|it| self.id(it)).filter(|it| matches!(it, Id::Named(_)));
        let is_end =
            |line: Fragment<'a>| Some((line.split_at(0).0, line.after("end")?.after("note")?));
        let text = match (quoted, rest.split_once(":")) {
            (Some((text, _)), _) | (None, Some((_, text))) => text,
            (None, None) => {
                let first = self.lines.next().unwrap_or_default();
                let text = self.lines.until(first, is_end);
                text.ok_or_else(|| {
                    refusal(line.span(), "this note is never closed", "end it with `end note`")
                })?
                .0
            }
        };
        self.out.add_line(StatementKind::Note { about, text: text.text.to_owned() }, line)
    }

    fn id(&mut self, written: Fragment<'a>) -> Id<'a> {
        let text = written.text;
        for (mark, deep) in [("[H]", false), ("[H*]", true)] {
            if let Some(owner) = text.strip_suffix(mark) {
                let mut block = self.out.block();
                if !owner.is_empty() {
                    (block.owner, block.region) = (Some(self.spelt(owner)), 0);
                    self.out.diagram.whole_histories.insert(Id::History { block, deep });
                    self.out.add(
                        StatementKind::State {
                            id: Id::Named(block.owner.unwrap_or(owner)),
                            description: None,
                            shape: None,
                            has_block: false,
                        },
                        written,
                    );
                }
                return Id::History { block, deep };
            }
        }
        if text == "[*]" {
            return Id::Dot;
        }
        let id = Id::Named(self.spelt(text.trim_matches(['=', ' '])));
        if text.starts_with("==") {
            self.out.add(
                StatementKind::State {
                    id,
                    description: None,
                    shape: Some(Shape::Join),
                    has_block: false,
                },
                written,
            );
        }
        id
    }

    /// `Parent.Child` is that child, once it has been named.
    fn spelt(&mut self, name: &'a str) -> &'a str {
        let key = |name: &str| {
            if self.out.diagram.dialect == Dialect::StateSmith {
                name.to_lowercase()
            } else {
                name.to_owned()
            }
        };
        let path = name.rsplit_once('.').filter(|(parent, _)| {
            self.spellings.contains_key(&key(parent.rsplit('.').next().unwrap_or(parent)))
        });
        match path.and_then(|(_, child)| self.spellings.get(&key(child))) {
            Some(child) => child,
            None => self.spellings.entry(key(name)).or_insert(name),
        }
    }
}

/// The shape that a stereotype at the start of `text` gives, and what follows all stereotypes, colours, tags and links.
fn looks(mut text: Fragment<'_>) -> (Option<Shape>, Fragment<'_>) {
    let mut shape = None;
    loop {
        if let Some((word, rest)) = text.after("<<").and_then(|it| it.split_once(">>")) {
            shape = shape.or(match word.text.to_lowercase().as_str() {
                "choice" | "entrypoint" | "exitpoint" | "inputpin" | "outputpin" | "start" => {
                    Some(Shape::Choice)
                }
                "fork" => Some(Shape::Fork),
                "join" => Some(Shape::Join),
                "end" => Some(Shape::Final),
                "history" => Some(Shape::History { deep: false }),
                "history*" => Some(Shape::History { deep: true }),
                _ => None,
            });
            text = rest;
        } else if let Some((_, rest)) = text.after("[[").and_then(|it| it.split_once("]]")) {
            text = rest;
        } else if text.text.starts_with(['#', '$']) {
            // `#pink;line:red` has colons of its own.
            let word = text.text.split([' ', '\t', '{']).next().unwrap_or_default();
            let is_list = ["line", "back", "text"].iter().any(|it| word.contains(it));
            text = text
                .split_at(
                    word.find(':').filter(|_| !is_list).unwrap_or(word.trim_end_matches(':').len()),
                )
                .1;
        } else {
            return (shape, text);
        }
    }
}
