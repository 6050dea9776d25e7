//! Blocks and the actions in them.

use super::{Nest, Parsed, Parser};
use crate::model::{Arithmetic, Queue};
use crate::syntax::ast::{Action, Block, Body};
use crate::syntax::{Role, TokenKind};
use crate::{Code, Diagnostic};

const ACTION_KEYWORDS: &[&str] = &["let", "if", "raise", "send", "cancel", "become"];

fn example(first_word: &str) -> &'static str {
    match first_word {
        "let" => "let half = health / 2;",
        "if" => "if health < 10 { … } else { … }",
        "raise" => "raise hit(5);",
        "send" => "send hit(5) after 30;",
        "cancel" => "cancel hit;",
        "become" => "become Enraged;",
        _ => "health = min(health + 1, 100);",
    }
}

impl Parser<'_> {
    pub(super) fn block(&mut self) -> Parsed<Block> {
        self.nested(Nest::Blocks, |parser| {
            let open = parser.span();
            parser.expect("{")?;
            let actions = parser.braced(open, ACTION_KEYWORDS, |parser| {
                parser.like(example(parser.peek()), Self::action)
            });
            Ok(Block { span: parser.since(open), actions })
        })
    }

    /// The body of a function with a result: `let`s, and then an expression.
    pub(super) fn value_body(&mut self) -> Parsed<Body> {
        let open = self.span();
        self.expect("{")?;
        let mut actions = Vec::new();
        while self.eat("let") {
            actions.push(Action::Let(self.binding()?));
        }
        if self.at("return") && !self.second_is("}") {
            return Err(self.expected_with_help(
                "a value",
                "leave out `return`: the last expression is the result",
            ));
        }
        let result = self.expr()?;
        if !self.eat("}") {
            let is_action = self.peek().ends_with('=') || self.at(";") && !self.second_is("}");
            if is_action
                || self.kind() == Some(TokenKind::Word)
                    && ACTION_KEYWORDS.contains(&&self.text[result.span.range()])
            {
                let message = "a function with a result changes nothing";
                let error =
                    Diagnostic::error(Code::Misplaced, result.span.to(self.span()), message);
                return Err(self.report(error.help("it has `let`s and then an expression; move actions to a function with no result")));
            }
            return Err(self.expected_with_help("`}`", "the body ends in its result, with no `;`"));
        }
        Ok(Body { block: Block { span: self.since(open), actions }, result: Some(result) })
    }

    fn action(&mut self) -> Parsed<Action> {
        if self.eat("if") { self.branches() } else { self.flat_action() }
    }

    /// An action with no block. Its large stack frame stays out of the recursion over blocks.
    fn flat_action(&mut self) -> Parsed<Action> {
        if self.eat("let") {
            return self.binding().map(Action::Let);
        }
        // A game may well have a function called `send`, so these are keywords only before a name.
        let action = match (self.peek(), self.second_is_word()) {
            ("raise", true) => self.post(Queue::Inner)?,
            ("send", true) => self.post(Queue::Outer)?,
            ("cancel", true) => {
                self.take_as(Role::Keyword);
                Action::Cancel(self.name("an event")?)
            }
            ("become", true) => {
                self.take_as(Role::Keyword);
                Action::Become(self.name("a preset")?)
            }
            ("run", true) => {
                return Err(self.expected_with_help(
                    "an action",
                    "`run` stands in a state, beside its `enter`",
                ));
            }
            ("while" | "for" | "loop" | "match" | "return", true) => {
                return Err(self.expected_with_help(
                    "an action",
                    "a block has `if` and `else`; loops belong in the game's `fn`s",
                ));
            }
            ("var" | "const", true) => {
                return Err(self.expected_with_help(
                    "an action",
                    "in a block, write `let`; a value that lasts is declared in the state",
                ));
            }
            ("->", _) => {
                return Err(self.expected_with_help(
                    "an action",
                    "a target stands before the block: `on event -> Target { … }`",
                ));
            }
            _ if self.kind() != Some(TokenKind::Word) => return Err(self.expected("an action")),
            _ => self.assignment_or_call()?,
        };
        self.semicolon("`;`")?;
        Ok(action)
    }

    fn branches(&mut self) -> Parsed<Action> {
        let mut branches = Vec::new();
        loop {
            branches.push((self.condition()?, self.block()?));
            if !self.eat("else") {
                return Ok(Action::If { branches, otherwise: None });
            }
            if !self.eat("if") {
                return Ok(Action::If { branches, otherwise: Some(self.block()?) });
            }
        }
    }

    fn post(&mut self, queue: Queue) -> Parsed<Action> {
        self.take_as(Role::Keyword);
        let event = self.event_with_payload()?;
        if queue == Queue::Inner && self.at("after") {
            return Err(
                self.expected_with_help("`;`", "only `send` can wait: `send event after 30;`")
            );
        }
        let delay = if self.eat("after") { Some(self.expr()?) } else { None };
        Ok(Action::Post { queue, event, delay })
    }

    fn assignment_or_call(&mut self) -> Parsed<Action> {
        let name = self.name("an action")?;
        if self.at("(") {
            return self.call(name).map(Action::Call);
        }
        let op = match self
            .peek()
            .strip_suffix('=')
            .map(|symbol| (symbol, Arithmetic::from_symbol(symbol)))
        {
            Some(("", _)) => None,
            Some((_, Some(op))) => Some(op),
            _ => {
                let help = format!(
                    "an action assigns, as in `{0} = 1;`, or calls, as in `{0}();`",
                    name.text
                );
                return Err(self.expected_with_help("`=` or `(`", help));
            }
        };
        self.take();
        Ok(Action::Assign { target: name, op, value: self.expr()? })
    }
}
