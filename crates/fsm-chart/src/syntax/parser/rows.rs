//! Transitions, and the items that imply some: `choose`, `score` and `buffer`.

use super::{Parsed, Parser};
use crate::Span;
use crate::syntax::Role;
use crate::syntax::ast::{Block, Buffer, Choose, EventPattern, Path, Row, Score, Trigger};

impl Parser<'_> {
    /// Parses what follows `word`, which is `on`, `after` or `when` and stands at `keyword`.
    pub(super) fn row(&mut self, word: &str, keyword: Span) -> Parsed<Row> {
        let trigger = match word {
            "on" => Trigger::On(self.event_patterns()?),
            "after" => Trigger::After(self.expr()?),
            _ => Trigger::When,
        };
        let trigger_span = self.since(keyword);
        let is_when = matches!(trigger, Trigger::When);
        let guard = if is_when || self.eat("if") { Some(self.condition()?) } else { None };
        if is_when && self.at("if") {
            return Err(self.expected_with_help(
                "`->`, `{` or `;`",
                "`when` has one guard: join the two with `&&`",
            ));
        }
        let hold = if self.eat("for") { Some(self.expr()?) } else { None };
        let condition_span = self.since(keyword);
        let targets = if self.eat("->") { self.targets()? } else { Vec::new() };
        if !targets.is_empty() && self.at("if") {
            return Err(self.expected_with_help(
                "`{` or `;`",
                "the guard comes first: `on event if guard -> Target`",
            ));
        }
        let expected = if targets.is_empty() { "`->`, `{` or `;`" } else { "`{` or `;`" };
        let block = self.block_or_semicolon(expected)?;
        Ok(Row {
            is_priority: false,
            trigger,
            trigger_span,
            guard,
            hold,
            condition_span,
            targets,
            block,
        })
    }

    pub(super) fn priority_row(&mut self, keyword: Span) -> Parsed<Row> {
        let word = self.peek();
        if !self.eat("on") && !self.eat("when") {
            return Err(self.expected("`when` or `on`"));
        }
        Ok(Row { is_priority: true, ..self.row(word, keyword)? })
    }

    pub(super) fn choose(&mut self) -> Parsed<Choose> {
        let start = self.span();
        let roll = if self.eat("random") {
            Some(self.expr()?)
        } else if self.eat("best") {
            None
        } else {
            return Err(self.expected("`best` or `random`"));
        };
        let every = if roll.is_none() && self.eat("every") { Some(self.expr()?) } else { None };
        let margin = if every.is_some() && self.eat("margin") { Some(self.expr()?) } else { None };
        if self.at("every") || self.at("margin") {
            let help = "only `best` chooses again by the clock, and a margin follows that: `choose best every 500ms margin 0.25;`";
            return Err(self.expected_with_help("`;`", help));
        }
        let span = self.since(start);
        self.semicolon("`;`").map(|()| Choose { span, roll, every, margin })
    }

    pub(super) fn score(&mut self) -> Parsed<Score> {
        let start = self.span();
        let value = self.expr()?;
        let condition = if self.eat("if") { Some(self.condition()?) } else { None };
        let span = self.since(start);
        self.semicolon("`if` or `;`").map(|()| Score { span, value, condition })
    }

    pub(super) fn buffer(&mut self) -> Parsed<Buffer> {
        let start = self.span();
        let mut events = vec![self.name("an event")?];
        while self.eat("|") {
            events.push(self.name("an event")?);
        }
        let ticks = if self.eat("for") { Some(self.expr()?) } else { None };
        let span = self.since(start);
        self.semicolon("`|`, `for` or `;`").map(|()| Buffer { span, events, ticks })
    }

    fn event_patterns(&mut self) -> Parsed<Vec<EventPattern>> {
        let mut patterns = Vec::with_capacity(1);
        loop {
            let name = self.name_or_blank("an event")?;
            let bindings = match self.eat_as("(", Role::Arguments) {
                true => {
                    Some(self.list(")", |parser| parser.name_or_blank("a name for the payload"))?)
                }
                false => None,
            };
            patterns.push(EventPattern { span: self.since(name.span), name, bindings });
            if matches!(self.peek(), "," | "||") {
                return Err(self.expected_with_help("`|`", "several events are written `on a | b`"));
            }
            if !self.eat("|") {
                return Ok(patterns);
            }
        }
    }

    pub(super) fn targets(&mut self) -> Parsed<Vec<Path>> {
        let mut targets = vec![self.path_with(true)?];
        while self.eat(",") {
            targets.push(self.path_with(true)?);
        }
        Ok(targets)
    }

    pub(super) fn block_or_semicolon(&mut self, expected: &str) -> Parsed<Option<Block>> {
        if self.at("{") { self.block().map(Some) } else { self.semicolon(expected).map(|()| None) }
    }
}
