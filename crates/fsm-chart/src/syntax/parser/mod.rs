//! A recursive-descent parser that reports an error, skips to the next item or action, and goes on.

mod actions;
mod declarations;
mod exprs;
mod file;
mod items;
mod layout;
mod recovery;
mod rows;
mod tests;

use unicode_normalization::UnicodeNormalization;

use super::ast::{Arguments, Expr, File, Label, Name, Path};
use super::{Literal, Role, Token, TokenKind, literal, tokenize};
use crate::{Code, Diagnostic, Span, bundle, limits, stack};

/// What [`parse`] made of a text.
#[derive(Clone, Debug, Default)]
pub struct Parse {
    /// The tree, without the items that did not parse.
    pub file: File,
    /// The libraries that the text holds after that.
    pub libraries: Vec<File>,
    /// Every token, comments included, each with its role.
    pub tokens: Vec<Token>,
    pub errors: Vec<Diagnostic>,
    pub(crate) is_deep: bool,
}

/// Parses `text` as far as it can.
pub fn parse(text: &str) -> Parse {
    if text.len() > limits::TEXT_BYTES {
        let error =
            Diagnostic::error(Code::Limit, Span::at(0), "the text is over the limit of 16 MB")
                .help("split the chart into several machines");
        return Parse { errors: vec![error], ..Parse::default() };
    }
    let mut tokens = tokenize(text);
    let is_deep = stack::is_deep(text, &tokens);
    let mut files = Vec::new();
    let mut errors = Vec::new();
    let mut previous_end = 0;
    for (source, own) in bundle::files_among(text, &tokens) {
        if let [_, bang, _, _, open, ..] = &mut tokens[previous_end..own.start] {
            bang.role = Role::Prefix;
            open.role = Role::Arguments;
        }
        previous_end = own.end;
        let mut parser =
            Parser::new(&text[..source.span.end], &mut tokens[own], "machine Name { … }");
        parser.previous_end = source.span.start;
        parser.errors = errors;
        stack::with_room(is_deep, || parser.file(files.is_empty()));
        let file = if parser.halted { File::default() } else { parser.file };
        files.push(File { source, ..file });
        errors = parser.errors;
    }
    Parse { file: files.remove(0), libraries: files, tokens, errors, is_deep }
}

impl Parse {
    /// The chart's own file, then its libraries.
    pub fn files(&self) -> impl Iterator<Item = &File> {
        [&self.file].into_iter().chain(&self.libraries)
    }
}

/// Parses `text` as one condition, in which each of `phrases` is read as one name.
pub(crate) fn parse_condition(text: &str, phrases: &[Span]) -> Result<Expr, Vec<Diagnostic>> {
    let mut tokens = tokenize(text);
    for token in &mut tokens {
        if let Some(&span) = phrases.iter().find(|phrase| phrase.contains(token.span)) {
            *token = Token { kind: TokenKind::Word, span, ..*token };
        }
    }
    tokens.dedup();
    let mut parser = Parser::new(text, &mut tokens, "in(State) && value < 15");
    let parsed = parser.condition().and_then(|condition| match parser.at_end() {
        true => Ok(condition),
        false => Err(parser.expected("an operator")),
    });
    parsed.map_err(|Reported| parser.errors)
}

/// The error has been recorded, and the caller should recover.
struct Reported;

type Parsed<T> = Result<T, Reported>;

/// What can nest, each up to [`limits::NESTING`].
#[derive(Clone, Copy)]
enum Nest {
    States,
    Blocks,
    Expressions,
}

struct Parser<'a> {
    text: &'a str,
    tokens: &'a mut [Token],
    /// The token to read next, never a comment.
    next: usize,
    previous_end: usize,
    file: File,
    errors: Vec<Diagnostic>,
    depths: [usize; 3],
    states: usize,
    /// While some are, indentation tells which `{` lacks its `}`.
    missing_braces: isize,
    /// A right way to write what is being read, for an error with no better advice.
    example: &'static str,
    /// A limit was passed, and the rest of the text is left unread.
    halted: bool,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, tokens: &'a mut [Token], example: &'static str) -> Self {
        let is_cut_short = bundle::is_unclosed(tokens);
        let mut parser = Self {
            text,
            missing_braces: if is_cut_short { 0 } else { recovery::open_braces(text, tokens) },
            tokens,
            example,
            next: 0,
            previous_end: 0,
            file: File::default(),
            errors: Vec::new(),
            depths: [0; 3],
            states: 0,
            halted: false,
        };
        parser.skip_comments();
        parser
    }

    fn kind(&self) -> Option<TokenKind> {
        self.tokens.get(self.next).map(|token| token.kind)
    }

    fn span(&self) -> Span {
        self.tokens.get(self.next).map_or(Span::at(self.previous_end), |token| token.span)
    }

    /// The next token's text; empty at the end.
    fn peek(&self) -> &'a str {
        &self.text[self.span().range()]
    }

    /// The kind and the text of the token that comes `skipped` after the next.
    fn ahead(&self, skipped: usize) -> Option<(TokenKind, &'a str)> {
        let mut later = self.tokens[self.next..].iter().filter(|it| it.kind != TokenKind::Comment);
        later.nth(skipped).map(|token| (token.kind, &self.text[token.span.range()]))
    }

    fn second_is_word(&self) -> bool {
        matches!(self.ahead(1), Some((TokenKind::Word, _)))
    }

    fn second_is(&self, text: &str) -> bool {
        self.ahead(1).is_some_and(|(_, second)| second == text)
    }

    fn at(&self, text: &str) -> bool {
        self.peek() == text
    }

    fn at_end(&self) -> bool {
        self.kind().is_none()
    }

    fn starts_line(&self) -> bool {
        self.text[self.previous_end..self.span().start].contains('\n')
    }

    /// From `start` to the end of the last token read.
    fn since(&self, start: Span) -> Span {
        Span::new(start.start, self.previous_end.max(start.start))
    }

    fn skip_comments(&mut self) {
        while self.kind() == Some(TokenKind::Comment) {
            self.next += 1;
        }
    }

    fn take_as(&mut self, role: Role) -> Span {
        let span = self.span();
        if let Some(token) = self.tokens.get_mut(self.next) {
            token.role = role;
            self.next += 1;
            self.previous_end = span.end;
            self.skip_comments();
        }
        span
    }

    fn take(&mut self) -> Span {
        self.take_as(Role::Plain)
    }

    /// Reads `text`, a symbol or a keyword, if it is next.
    fn eat(&mut self, text: &str) -> bool {
        let role = if self.kind() == Some(TokenKind::Word) { Role::Keyword } else { Role::Plain };
        self.eat_as(text, role)
    }

    fn eat_as(&mut self, text: &str, role: Role) -> bool {
        let found = self.at(text);
        if found {
            self.take_as(role);
        }
        found
    }

    fn expect(&mut self, text: &str) -> Parsed<()> {
        self.expect_as(text, Role::Plain)
    }

    fn expect_as(&mut self, text: &str, role: Role) -> Parsed<()> {
        if self.eat_as(text, role) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    /// Reads the `;` that ends something. One forgotten at the end of a line loses nothing.
    fn semicolon(&mut self, expected: &str) -> Parsed<()> {
        if self.eat(";") {
            Ok(())
        } else if self.starts_line() || self.at("}") || self.at_end() {
            let error =
                Diagnostic::error(Code::Syntax, Span::at(self.previous_end), "a `;` is missing");
            self.report(error.help("add `;` here"));
            Ok(())
        } else {
            Err(self.expected(expected))
        }
    }

    fn report(&mut self, error: Diagnostic) -> Reported {
        let repeats = self.errors.last().is_some_and(|last| last.span == error.span);
        if self.errors.len() >= limits::ERRORS {
            let message = format!("stopped at the limit of {} errors", limits::ERRORS);
            self.halt(message, "check that this file is a chart");
        } else if !self.halted && !repeats {
            self.errors.push(error);
        }
        Reported
    }

    fn halt(&mut self, message: String, help: &str) -> Reported {
        if !self.halted {
            self.errors.push(Diagnostic::error(Code::Limit, self.span(), message).help(help));
            self.halted = true;
            self.next = self.tokens.len();
        }
        Reported
    }

    fn expected(&mut self, what: &str) -> Reported {
        self.expected_with_help(what, format!("write it like `{}`", self.example))
    }

    fn like<T>(&mut self, example: &'static str, parse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.example, example);
        let parsed = parse(self);
        self.example = outer;
        parsed
    }

    fn expected_with_help(&mut self, what: &str, help: impl Into<String>) -> Reported {
        let error = self.surprise(what);
        self.report(if error.help.is_some() { error } else { error.help(help) })
    }

    /// Suggests the keyword that was `meant`, or with none gives `help`.
    pub(super) fn expected_one_of(
        &mut self,
        what: &str,
        meant: Option<&str>,
        help: &str,
    ) -> Reported {
        match (self.surprise(what), meant) {
            (error, Some(meant)) if error.help.is_none() => self.report(error.suggest(meant)),
            _ => self.expected_with_help(what, help),
        }
    }

    fn surprise(&self, expected: &str) -> Diagnostic {
        let found = self.peek();
        let error = |found: &str| {
            Diagnostic::error(
                Code::Syntax,
                self.span(),
                format!("expected {expected}, found {found}"),
            )
        };
        match (self.kind(), found) {
            (None, _) => error("the end of the text"),
            (Some(TokenKind::Unclosed), _) => {
                let (what, closer) =
                    if found.starts_with('/') { ("comment", "*/") } else { ("string", "\"") };
                Diagnostic::error(Code::Syntax, self.span(), format!("this {what} is never closed"))
                    .help(format!("end it with `{closer}`"))
            }
            (Some(TokenKind::Text), _) => error("a string")
                .help("strings are only labels, written after the name of a state or an event"),
            (_, "=>") => error("`=>`").help("the arrow is written `->`"),
            (_, "&" | "^") => {
                error(&format!("`{found}`")).help("conditions are joined by `&&` and `||`")
            }
            (Some(TokenKind::Stray), _) if found != "'" => {
                error(&format!("`{}`", found.escape_debug()))
                    .help("this character means nothing in a chart: remove or retype it")
            }
            _ => error(&format!("`{}`", found.chars().take(40).collect::<String>())),
        }
    }

    fn nested<T>(&mut self, nest: Nest, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depths[nest as usize] == limits::NESTING {
            return Err(self.too_deep(nest));
        }
        self.depths[nest as usize] += 1;
        let parsed = parse(self);
        self.depths[nest as usize] -= 1;
        parsed
    }

    fn too_deep(&mut self, nest: Nest) -> Reported {
        let (what, help) = match nest {
            Nest::States => ("states", "move some of them up beside their parent"),
            Nest::Blocks => ("blocks", "use `else if`, or join the conditions with `&&`"),
            Nest::Expressions => ("expressions", "name some of the parts with `let`"),
        };
        self.halt(format!("{what} are nested past the limit of {} levels", limits::NESTING), help)
    }

    /// Parses `a, b, c` up to and including `close`. A last comma is welcome.
    fn list<T>(
        &mut self,
        close: &str,
        mut parse: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut parsed = Vec::new();
        while !self.eat(close) {
            parsed.push(parse(self)?);
            if !self.eat(",") && !self.at(close) {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
        Ok(parsed)
    }

    fn name(&mut self, what: &str) -> Parsed<Name> {
        if self.at("_") { Err(self.expected(what)) } else { self.name_or_blank(what) }
    }

    fn name_or_blank(&mut self, what: &str) -> Parsed<Name> {
        if self.kind() != Some(TokenKind::Word) {
            return Err(self.expected(what));
        }
        let text = normalise(self.peek());
        if text.len() > limits::NAME_LENGTH && text.chars().count() > limits::NAME_LENGTH {
            let message = "this name is over the limit of 1,000 characters".to_owned();
            return Err(self.halt(message, "shorten it; a state or an event can have a label"));
        }
        Ok(Name { text, span: self.take() })
    }

    fn path(&mut self) -> Parsed<Path> {
        self.path_with(false)
    }

    fn path_with(&mut self, takes_arguments: bool) -> Parsed<Path> {
        let mut path = Path::new(Vec::new(), self.span());
        path.dotted = self.eat_as(".", Role::Prefix);
        while path.segments.is_empty() || self.eat(".") {
            path.segments.push(self.name("a state's name")?);
            path.span = self.since(path.span);
            if takes_arguments && let Some(arguments) = self.arguments()? {
                path.arguments.push((path.segments.len() - 1, arguments));
            }
        }
        if self.at("::") {
            return Err(self
                .expected_with_help("`.`", "a state's path is written with dots: `Parent.Child`"));
        }
        Ok(path)
    }

    fn arguments(&mut self) -> Parsed<Option<Arguments>> {
        let open = self.span();
        if !self.eat_as("(", Role::Arguments) {
            return Ok(None);
        }
        let values = self.list(")", |parser| {
            let name =
                parser.second_is(":").then(|| parser.name("an argument's name")).transpose()?;
            if name.is_some() {
                parser.take();
            }
            Ok((name, parser.nested(Nest::Expressions, Self::expr)?))
        })?;
        Ok(Some(Arguments { span: self.since(open), values }))
    }

    fn label(&mut self) -> Option<Label> {
        if self.kind() != Some(TokenKind::Text) {
            return None;
        }
        let text = literal::unquote(self.peek());
        let span = self.take();
        if text.is_none() {
            let error = Diagnostic::error(Code::Syntax, span, "this string has an unknown escape");
            self.report(error.help(r#"the escapes are Rust's: `\\`, `\"`, `\n`, `\t`, `\u{…}`"#));
        }
        Some(Label { text: text?, span })
    }

    fn number(&mut self) -> Parsed<Literal> {
        if self.kind() != Some(TokenKind::Number) {
            return Err(self.expected("a number"));
        }
        let literal = Literal::parse(self.peek());
        let span = self.take();
        literal.map_err(|help| {
            self.report(Diagnostic::error(Code::Syntax, span, "this is not a number").help(help))
        })
    }

    fn whole_number(&mut self) -> Parsed<u128> {
        let Ok(Literal::Integer(value)) = Literal::parse(self.peek()) else {
            return Err(self.expected("a whole number"));
        };
        self.take();
        Ok(value)
    }
}

/// rustc hands a macro its names in NFC, so a file's names must be in NFC too.
fn normalise(word: &str) -> String {
    let word = word.strip_prefix("r#").unwrap_or(word);
    if word.is_ascii() { word.to_owned() } else { word.nfc().collect() }
}
