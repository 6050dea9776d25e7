//! Errors and lints, and their rendering.

use std::fmt;

use annotate_snippets::{AnnotationKind, Level, Snippet};

use crate::{Lint, SourceMap, Span};

/// Whether a problem keeps the chart from running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The chart cannot run.
    Error,
    /// The chart runs, but perhaps not as meant.
    Warning,
}

impl Severity {
    /// `error` or `warning`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

/// The kind of a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Code {
    /// The text does not follow the grammar.
    Syntax,
    /// The chart is past one of the [`limits`](crate::limits).
    Limit,
    /// A name that is not declared, or not in view.
    Unknown,
    /// A name that fits several states.
    Ambiguous,
    /// Something declared twice.
    Duplicate,
    /// A value of the wrong type, or the wrong number of values.
    Type,
    /// A value that must be known before the machine runs, and is not.
    Constant,
    /// Something that cannot stand where it does.
    Misplaced,
    /// Targets that cannot be entered.
    Target,
    /// A history default that never reaches a state.
    History,
    /// `when` transitions that never come to rest.
    Cycle,
    /// Something that went wrong while the machine ran.
    Fault,
    /// A test that fails.
    Test,
    /// Something in another format that has no form in a chart.
    Import,
    /// Something in a chart that has no form in another format.
    Export,
    /// A lint.
    Lint(Lint),
}

impl Code {
    /// The code as it is printed.
    pub fn name(self) -> &'static str {
        match self {
            Self::Syntax => "syntax",
            Self::Limit => "limit",
            Self::Unknown => "unknown",
            Self::Ambiguous => "ambiguous",
            Self::Duplicate => "duplicate",
            Self::Type => "type",
            Self::Constant => "constant",
            Self::Misplaced => "misplaced",
            Self::Target => "target",
            Self::History => "history",
            Self::Cycle => "cycle",
            Self::Fault => "fault",
            Self::Test => "test",
            Self::Import => "import",
            Self::Export => "export",
            Self::Lint(lint) => lint.name(),
        }
    }
}

/// A way to mend a problem, for tools to offer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fix {
    /// Write this in place of the problem's span.
    Replace(String),
    /// Declare the name at the problem's span.
    Declare(Undeclared),
}

/// What a name that is not declared is used as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Undeclared {
    State,
    Variant,
    /// A variable or a constant.
    Value,
    Event,
    Function {
        has_result: bool,
    },
}

/// One problem, with its place and a way out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Error or warning.
    pub severity: Severity,
    /// Its kind.
    pub code: Code,
    /// What is wrong.
    pub message: String,
    /// Where.
    pub span: Span,
    /// Another place that bears on it, and how.
    pub related: Option<(Span, String)>,
    /// If it is inside a behaviour, the uses that brought that in, innermost first.
    pub used_at: Vec<Span>,
    /// What to do about it.
    pub help: Option<String>,
    /// Whether the help shows a declaration or a transition to type, which is of no use in a form.
    pub is_help_for_text: bool,
    /// The same as data, the likeliest first.
    pub fixes: Vec<Fix>,
}

impl Diagnostic {
    /// An error at `span`.
    pub fn error(code: Code, span: Span, message: impl Into<String>) -> Self {
        let message = message.into();
        Self {
            severity: Severity::Error,
            code,
            message,
            span,
            related: None,
            used_at: Vec::new(),
            help: None,
            is_help_for_text: false,
            fixes: Vec::new(),
        }
    }

    /// A warning at `span`.
    pub fn warning(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, span, message) }
    }

    /// Adds the way out.
    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), is_help_for_text: false, ..self }
    }

    /// Adds a way out that is only of use to someone who has the text before them.
    #[must_use]
    pub fn help_for_text(self, help: impl Into<String>) -> Self {
        Self { is_help_for_text: true, ..self.help(help) }
    }

    /// Offers `meant` in place of a misspelt word.
    #[must_use]
    pub fn suggest(mut self, meant: &str) -> Self {
        self.fixes.insert(0, Fix::Replace(meant.into()));
        self.help(format!("did you mean `{meant}`?"))
    }

    /// The word that it [suggests](Self::suggest), if any.
    pub fn suggestion(&self) -> Option<&str> {
        self.fixes
            .iter()
            .find_map(|fix| if let Fix::Replace(meant) = fix { Some(&**meant) } else { None })
    }

    /// What declaring its name would mend it as, if anything.
    pub fn undeclared(&self) -> Option<Undeclared> {
        self.fixes
            .iter()
            .find_map(|fix| if let Fix::Declare(what) = fix { Some(*what) } else { None })
    }

    /// Points at a second place.
    #[must_use]
    pub fn related(self, span: Span, note: impl Into<String>) -> Self {
        Self { related: Some((span, note.into())), ..self }
    }

    /// Names the uses of behaviours that bring its place into `state`.
    #[must_use]
    pub fn in_state(self, chart: &crate::Chart, state: crate::StateId) -> Self {
        Self { used_at: chart.uses_around(state, self.span), ..self }
    }

    /// The same problem at `span` of another text, such as the file that a chart was imported from.
    #[must_use]
    pub fn moved_to(self, span: Span) -> Self {
        Self { span, related: None, used_at: Vec::new(), fixes: Vec::new(), ..self }
    }

    /// Whether this keeps the chart from running.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Whether `machine!` makes an error of it.
    pub fn fails_the_build(&self) -> bool {
        self.is_error() || matches!(self.code, Code::Lint(lint) if lint.fails_the_build())
    }
}

/// Why a text is not a usable chart. It prints as rustc's errors do.
#[derive(Clone)]
pub struct Diagnostics {
    source: String,
    list: Vec<Diagnostic>,
}

impl Diagnostics {
    /// The problems `list`, found in `source`.
    pub fn new(source: impl Into<String>, list: Vec<Diagnostic>) -> Self {
        Self { source: source.into(), list }
    }

    /// Each problem.
    pub fn list(&self) -> &[Diagnostic] {
        &self.list
    }

    /// The text that the problems point into.
    pub fn text(&self) -> &str {
        &self.source
    }

    /// All problems as text, naming the file `path`.
    pub fn render(&self, path: &str) -> String {
        Renderer::new(path, &self.source).render_all(&self.list)
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render("chart"))
    }
}

// `unwrap` and `fn main() -> Result` print this one, and a person reads what they print.
impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Diagnostics {}

/// Draws diagnostics under the lines they point at.
#[derive(Clone, Debug)]
pub struct Renderer<'a> {
    path: &'a str,
    source: &'a str,
    lines: SourceMap<'a>,
    coloured: bool,
}

/// A longer line is named but not quoted: quoting it for each of many problems would take too long.
const MAX_QUOTED_LINE_LENGTH: usize = 2000;
/// Two places further apart than this, in bytes, are quoted separately, for the same reason.
const NEARBY: usize = 4000;

impl<'a> Renderer<'a> {
    /// A renderer for problems in `source`, which was read from `path`.
    pub fn new(path: &'a str, source: &'a str) -> Self {
        Self { path, source, lines: SourceMap::new(source), coloured: false }
    }

    /// Whether to colour the text for a terminal.
    #[must_use]
    pub fn coloured(self, coloured: bool) -> Self {
        Self { coloured, ..self }
    }

    /// Several diagnostics, a blank line between them.
    pub fn render_all(&self, diagnostics: &[Diagnostic]) -> String {
        diagnostics.iter().map(|each| self.render(each)).collect::<Vec<_>>().join("\n\n")
    }

    /// One diagnostic, with no line end after it.
    pub fn render(&self, diagnostic: &Diagnostic) -> String {
        let level = if diagnostic.is_error() { Level::ERROR } else { Level::WARNING };
        let title = level.primary_title(&diagnostic.message).id(diagnostic.code.name());
        let mut group = annotate_snippets::Group::with_title(title);

        let primary = (diagnostic.span, None);
        let related = diagnostic.related.iter().map(|(span, note)| (*span, Some(note.as_str())));
        let uses =
            diagnostic.used_at.iter().map(|&span| (span, Some("in this use of the behaviour")));
        let mut quotes = vec![vec![primary]];
        for mark in related.chain(uses) {
            let is_near = |quote: &&mut Vec<(Span, _)>| {
                let [first, next] = [quote[0].0.start, mark.0.start];
                first.abs_diff(next) < NEARBY && self.lines.file(first) == self.lines.file(next)
            };
            match quotes.iter_mut().find(is_near) {
                Some(quote) => quote.push(mark),
                None => quotes.push(vec![mark]),
            }
        }
        for marks in &quotes {
            group = group.element(self.quote(marks));
        }
        if let Some(help) = &diagnostic.help {
            group = group.element(Level::HELP.message(help));
        }
        let renderer = match self.coloured {
            true => annotate_snippets::Renderer::styled(),
            false => annotate_snippets::Renderer::plain(),
        };
        renderer.render(&[group])
    }

    fn quote(&self, marks: &[(Span, Option<&'a str>)]) -> annotate_snippets::Element<'a> {
        let file = self.lines.file(marks[0].0.start).beside(self.path.as_ref());
        let path = file.to_string_lossy().into_owned();
        let lines: Vec<Span> =
            marks.iter().map(|(span, _)| self.lines.line_around(span.start)).collect();
        if lines.iter().any(|line| line.range().len() > MAX_QUOTED_LINE_LENGTH) {
            let place = self.lines.place(marks[0].0.start);
            let origin = annotate_snippets::Origin::path(path);
            return origin.line(place.line).char_column(place.column).into();
        }
        let start = lines.iter().map(|line| line.start).min().unwrap_or(0);
        let end = lines.iter().map(|line| line.end).max().unwrap_or(0);
        let annotations = marks.iter().zip(&lines).map(|(&(span, note), line)| {
            let within = |offset: usize| offset.clamp(line.start, line.end) - start;
            let kind =
                if note.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
            kind.span(within(span.start)..within(span.end)).label(note)
        });
        Snippet::source(&self.source[start..end])
            .path(path)
            .line_start(self.lines.place(start).line)
            .annotations(annotations)
            .into()
    }
}
