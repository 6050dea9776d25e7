//! `TRIGGER [if GUARD [for TICKS]] [-> TARGETS]`, then `;` or a block.

use super::{Parsed, Parser};
use crate::Span;
use crate::syntax::Role;
use crate::syntax::ast::{Block, EventPattern, Path, Row, Trigger};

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
        Ok(Row { trigger, trigger_span, guard, hold, condition_span, targets, block })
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
