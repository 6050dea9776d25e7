//! `test "name" { … }` and its steps.

use super::{Parsed, Parser};
use crate::nearest;
use crate::syntax::ast::{Call, Step, StepKind, Test};
use crate::syntax::{Role, STEP_KEYWORDS};

fn example(keyword: &str) -> &'static str {
    match keyword {
        "start" => "start Chase;",
        "send" => "send hit(5);",
        "wait" => "wait 30;",
        "advance" => "advance 10;",
        "set" => "set sees() = true;",
        _ => "expect in(Chase) && health == 5;",
    }
}

impl Parser<'_> {
    pub(super) fn test(&mut self) -> Parsed<Test> {
        self.take_as(Role::Keyword);
        let Some(name) = self.label() else {
            return Err(
                self.expected_with_help("a name, in quotes", "write `test \"what holds\" { … }`")
            );
        };
        let preset = self.eat("as").then(|| self.name("a preset")).transpose()?;
        let open = self.span();
        self.expect_as("{", Role::Body)?;
        let steps = self
            .braced(open, STEP_KEYWORDS, |parser| parser.like(example(parser.peek()), Self::step));
        Ok(Test { name, preset, body: self.since(open), steps })
    }

    fn step(&mut self) -> Parsed<Step> {
        let word = self.peek();
        if !STEP_KEYWORDS.contains(&word) {
            let help = "a test has `start`, `send`, `wait`, `advance`, `set` and `expect`";
            return Err(self.expected_one_of(
                "a step",
                nearest(word, STEP_KEYWORDS.iter().copied()),
                help,
            ));
        }
        let keyword = self.take_as(Role::Keyword);
        let kind = match word {
            "start" => StepKind::Start(self.targets()?),
            "send" => StepKind::Send(self.event_with_payload()?),
            "wait" => StepKind::Wait(self.expr()?),
            "advance" => StepKind::Advance(self.expr()?),
            "set" => self.set_step()?,
            _ => StepKind::Expect(self.condition()?),
        };
        self.semicolon("`;`")?;
        Ok(Step { span: self.since(keyword), kind })
    }

    fn set_step(&mut self) -> Parsed<StepKind> {
        let name = self.name("a variable or a function")?;
        let argument = |parser: &mut Self| {
            (!parser.eat_as("_", Role::Plain)).then(|| parser.expr()).transpose()
        };
        let args =
            self.eat_as("(", Role::Arguments).then(|| self.list(")", argument)).transpose()?;
        self.expect("=")?;
        let value = self.expr()?;
        Ok(match args {
            Some(args) => StepKind::Answer { function: name, args, value },
            None => StepKind::Set(name, value),
        })
    }

    /// `hit(5)`, or `open`.
    pub(super) fn event_with_payload(&mut self) -> Parsed<Call> {
        let name = self.name("an event")?;
        if self.at("(") {
            self.call(name)
        } else {
            Ok(Call { span: name.span, name, args: Vec::new() })
        }
    }
}
