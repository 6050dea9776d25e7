//! Finds the recording's columns in a condition, and what they are compared with that the chart
//! language has no type for: text and wide numbers.

use fsm_chart::model::Comparison;
use fsm_chart::syntax::{Literal, RESERVED, Token, TokenKind, tokenize, unquote};
use fsm_chart::{Chart, Span, StateId, Type};
use fsm_record::{Column, Recording};

/// What a column is compared with.
#[derive(Clone, Debug)]
pub(super) enum Constant {
    Text(String),
    Number(f64),
}

/// A place where a condition reads a column.
#[derive(Clone, Debug)]
pub(super) struct Mention {
    pub name: String,
    pub span: Span,
    /// Those that the name can mean. The first that has a value counts.
    pub columns: Vec<String>,
    /// If it is all of one side of a comparison with a literal: where that is written, and what it says.
    pub comparison: Option<(Span, Comparison, Constant)>,
}

impl Mention {
    /// Constants follow the agent's preset, so every condition reads that.
    pub fn of_preset(recording: &Recording) -> Option<Self> {
        let paths =
            recording.charts().filter_map(|(_, chart)| Some(chart.var_path(chart.preset_var?)));
        let mut columns = Vec::from_iter(paths);
        // It gains a `_` where a variable has its name.
        columns.sort_by_key(|name| std::cmp::Reverse(name.len()));
        Some(Self { name: columns.first()?.clone(), span: Span::at(0), columns, comparison: None })
    }
}

/// Each name with a column that it can mean. A state's variable also goes by its bare name.
pub(super) fn names(recording: &Recording) -> Vec<(String, String)> {
    let mut names: Vec<_> =
        recording.column_names().into_iter().map(|it| (it.to_owned(), it.to_owned())).collect();
    for (id, chart) in recording.charts() {
        let of_states = chart.var_ids().rev().filter(|&var| chart[var].state != StateId::ROOT);
        names.extend(of_states.map(|var| (chart[var].decl.name.clone(), chart.var_path(var))));
        for column in recording.answer_columns(id) {
            let spellings =
                [column.name.to_owned()].into_iter().chain(as_in_a_chart(chart, column));
            names.extend(spellings.map(|name| (name, column.name.to_owned())));
        }
    }
    names
}

/// `at(Place::House)` for the answers `at(House)`.
fn as_in_a_chart(chart: &Chart, column: Column) -> Option<String> {
    let function = &chart[column.function?];
    let args = column.name.strip_suffix(')')?.split_once('(')?.1.split(", ");
    let args = args.zip(&function.params).map(|(arg, param)| match param.ty {
        Type::Enum(of) if arg != "_" => format!("{}::{arg}", chart[of].decl.name),
        _ => arg.to_owned(),
    });
    Some(format!("{}({})", function.decl.name, Vec::from_iter(args).join(", ")))
        .filter(|it| it != column.name)
}

pub(super) struct Words<'a> {
    text: &'a str,
    pub tokens: Vec<Token>,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut tokens = tokenize(text);
        tokens.retain(|token| token.kind != TokenKind::Comment);
        Self { text, tokens }
    }

    /// Empty past either end.
    pub fn word(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| &self.text[token.span.range()])
    }

    /// The place of the `)` of the `in(…)` that starts at `at`, if one does.
    pub fn end_of_in(&self, at: usize) -> Option<usize> {
        let is_in = self.word(at) == "in" && self.word(at + 1) == "(";
        (at..self.tokens.len()).take_while(|_| is_in).find(|&end| self.word(end) == ")")
    }

    pub fn span(&self, first: usize, last: usize) -> Span {
        self.tokens[first].span.to(self.tokens[last].span)
    }

    pub fn mentions(&self, names: &[(String, String)]) -> Vec<Mention> {
        let mut mentions = Vec::new();
        let mut at = 0;
        while at < self.tokens.len() {
            let fitting =
                names.iter().filter_map(|(name, _)| Some((self.end_of(name, at)?, &**name)));
            if let Some(end) = self.end_of_in(at) {
                at = end;
            } else if let Some((end, name)) = fitting.max() {
                let meant = names.iter().filter(|it| it.0 == name);
                mentions.push(Mention {
                    name: name.to_owned(),
                    span: self.span(at, end),
                    columns: meant.map(|it| it.1.clone()).collect(),
                    comparison: self.comparison(at, end),
                });
                at = end;
            }
            at += 1;
        }
        mentions
    }

    /// The last token of `name`, if that is written from `at` on and stands for a value.
    fn end_of(&self, name: &str, at: usize) -> Option<usize> {
        let Token { span, kind, .. } = self.tokens[at];
        let is_written = self.text[span.start..].starts_with(name) && !RESERVED.contains(&name);
        let ends =
            || self.tokens.binary_search_by_key(&(span.start + name.len()), |it| it.span.end);
        let end =
            (is_written && kind == TokenKind::Word).then(ends)?.ok().filter(|&end| end >= at)?;
        let is_other = matches!(self.word(at.wrapping_sub(1)), "::" | "as")
            || matches!(self.word(end + 1), "(" | "::");
        (!is_other).then_some(end)
    }

    fn comparison(&self, first: usize, last: usize) -> Option<(Span, Comparison, Constant)> {
        let stands_alone = |first: usize, last: usize| {
            matches!(self.word(first.wrapping_sub(1)), "" | "(" | "&&" | "||")
                && matches!(self.word(last + 1), "" | ")" | "&&" | "||")
        };
        if let Some(op) = Comparison::from_symbol(self.word(last + 1)) {
            let is_negative = self.word(last + 2) == "-";
            let end = last + 2 + usize::from(is_negative);
            let constant = self.constant(end, is_negative).filter(|_| stands_alone(first, end))?;
            return Some((self.span(first, end), op, constant));
        }
        let literal = first.checked_sub(2)?;
        let op = Comparison::from_symbol(self.word(first - 1))?.mirrored();
        let is_negative = self.word(literal.wrapping_sub(1)) == "-";
        let start = literal - usize::from(is_negative);
        let constant = self.constant(literal, is_negative).filter(|_| stands_alone(start, last))?;
        Some((self.span(start, last), op, constant))
    }

    fn constant(&self, at: usize, is_negative: bool) -> Option<Constant> {
        let word = self.word(at);
        if self.tokens.get(at)?.kind == TokenKind::Text && !is_negative {
            return unquote(word).map(Constant::Text);
        }
        let number = match Literal::parse(word) {
            Ok(Literal::Integer(whole)) => whole as f64,
            _ if self.tokens[at].kind == TokenKind::Number => word.replace('_', "").parse().ok()?,
            _ => return None,
        };
        Some(Constant::Number(if is_negative { -number } else { number }))
    }
}
