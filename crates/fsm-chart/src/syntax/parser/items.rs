//! States, behaviours and what stands in them.

use super::{Nest, Parsed, Parser};
use crate::syntax::ast::{
    Attribute, AttributeKind, BehaviourUse, Entry, Hook, Item, ItemKind, State, StateKeyword,
};
use crate::syntax::doc_text;
use crate::syntax::{ITEM_KEYWORDS, Role, TokenKind};
use crate::{Span, limits, nearest};

fn example(keyword: &str) -> &'static str {
    match keyword {
        "state" => "state Name { … }",
        "parallel" => "parallel Name { … }",
        "final" => "final Name;",
        "history" => "history Name -> Default;",
        "initial" => "initial Child;",
        "enter" => "enter { … }",
        "exit" => "exit { … }",
        "update" => "update { … }",
        "const" => "const LIMIT = 3;",
        "var" => "var health: i32 = 100;",
        "enum" => "enum Clip { Idle, Walk }",
        "event" => "event hit(damage: i32);",
        "fn" => "fn distance(to: id) -> f32;",
        "rate" => "rate 60;",
        "task" => "task go(goal: Goal);",
        "run" => "run go(Goal::Away);",
        "preset" => "preset Elite { HEALTH = 60; }",
        "behaviour" => "behaviour Approach(reach: f32) { … }",
        "after" => "after 2s -> Target;",
        "priority" => "priority when health <= 0 -> Target;",
        "choose" => "choose best every 500ms margin 0.25;",
        "score" => "score hunger * 2.0 if has_food();",
        "buffer" => "buffer punch | kick for 150ms;",
        "always" => "always health <= 100;",
        "when" => "when health <= 0 -> Target;",
        _ => "on event if guard -> Target;",
    }
}

impl Parser<'_> {
    pub(super) fn item_of(
        &mut self,
        kind: impl FnOnce(&mut Self) -> Parsed<ItemKind>,
    ) -> Parsed<Item> {
        let start = self.span();
        let mut docs = self.docs();
        let mut attributes = Vec::new();
        while self.at("#") {
            attributes.extend(self.like("#[allow(unused)]", Self::attribute)?);
            docs.extend(self.docs());
        }
        let keyword = self.span();
        let kind = kind(self)?;
        Ok(Item { span: self.since(start), keyword, docs: docs.join("\n"), attributes, kind })
    }

    /// The lines of the `///` comments just before the next token.
    fn docs(&self) -> Vec<String> {
        let before = &self.tokens[..self.next];
        let comments =
            before.iter().rev().take_while(|token| token.kind == TokenKind::Comment).count();
        before[before.len() - comments..]
            .iter()
            .filter_map(|token| doc_text(&self.text[token.span.range()]))
            .map(|line| line.strip_prefix(' ').unwrap_or(line).to_owned())
            .collect()
    }

    fn attribute(&mut self) -> Parsed<Option<Attribute>> {
        const ATTRIBUTES: [&str; 3] = ["allow", "was", "capacity"];
        let start = self.take();
        self.expect("[")?;
        let word = self.peek();
        if !ATTRIBUTES.contains(&word) {
            let help = "a chart has only these three attributes";
            self.expected_one_of("`allow`, `was` or `capacity`", nearest(word, ATTRIBUTES), help);
            while !self.at_end()
                && !self.starts_line()
                && !matches!(self.peek(), "]" | "{" | "}" | ";")
            {
                self.take();
            }
            return self.expect("]").map(|()| None);
        }
        self.take_as(Role::Keyword);
        self.expect_as("(", Role::Arguments)?;
        let kind = match word {
            "allow" => AttributeKind::Allow(self.list(")", |parser| parser.name("a lint's name"))?),
            "was" => AttributeKind::Was(self.list(")", Self::path)?),
            _ => {
                let capacity = self.like("#[capacity(64)]", Self::whole_number)?;
                self.expect(")")?;
                AttributeKind::Capacity(capacity)
            }
        };
        self.expect("]")?;
        Ok(Some(Attribute { span: self.since(start), kind }))
    }

    pub(super) fn item_kind(&mut self) -> Parsed<ItemKind> {
        let word = if self.at("behavior") { "behaviour" } else { self.peek() };
        if !ITEM_KEYWORDS.contains(&word) {
            let (meant, help) = match word {
                "layout" => (None, "`layout` stands after the machine's closing `}`"),
                "test" => (None, "a test stands after the machine's closing `}`"),
                "use" => (None, "`use` stands at the top of the file"),
                "if" => (None, "a transition starts with a trigger: `on tick if …` or `when …`"),
                _ => (
                    nearest(word, ITEM_KEYWORDS.iter().copied()),
                    "actions stand in `enter { … }`, `exit { … }`, `update { … }` or a transition's block",
                ),
            };
            return Err(self.expected_one_of(
                "a state, a transition or a declaration",
                meant,
                help,
            ));
        }
        let keyword = self.take_as(Role::Keyword);
        self.like(example(word), |parser| {
            let state = match word {
                "state" => StateKeyword::State,
                "parallel" => StateKeyword::Parallel,
                "final" => {
                    StateKeyword::Final { failed: parser.second_is_word() && parser.eat("failed") }
                }
                "behaviour" => {
                    return parser.child(StateKeyword::Behaviour).map(ItemKind::Behaviour);
                }
                "history" => {
                    let keeps = parser.second_is_word() && parser.eat("keep");
                    let deep = keeps || parser.second_is_word() && parser.eat("deep");
                    StateKeyword::History { deep, keeps }
                }
                _ => return parser.flat_item(word, keyword),
            };
            parser.child(state).map(ItemKind::State)
        })
    }

    /// An item that holds no items. Its large stack frame stays out of the recursion over states.
    fn flat_item(&mut self, word: &str, keyword: Span) -> Parsed<ItemKind> {
        Ok(match word {
            "initial" => ItemKind::Initial(self.entry()?),
            "enter" => ItemKind::Hook(Hook::Enter, self.block()?),
            "exit" => ItemKind::Hook(Hook::Exit, self.block()?),
            "update" => ItemKind::Hook(Hook::Update, self.block()?),
            "const" => ItemKind::Const(self.binding()?),
            "var" => ItemKind::Var(self.binding()?),
            "enum" => ItemKind::Enum(self.enumeration()?),
            "event" => ItemKind::Event(self.event()?),
            "fn" => ItemKind::Function(self.function()?),
            "task" => ItemKind::Task(self.task()?),
            "preset" => ItemKind::Preset(self.preset()?),
            "run" => {
                let name = self.name("a task")?;
                let call = self.call(name)?;
                self.semicolon("`;`")?;
                ItemKind::Run(call)
            }
            "rate" => {
                let rate = self.whole_number()?;
                self.semicolon("`;`")?;
                ItemKind::Rate(rate)
            }
            "always" => {
                let condition = self.condition()?;
                self.semicolon("`;`")?;
                ItemKind::Always(condition)
            }
            "choose" => ItemKind::Choose(self.choose()?),
            "score" => ItemKind::Score(self.score()?),
            "buffer" => ItemKind::Buffer(self.buffer()?),
            "priority" => ItemKind::Row(self.priority_row(keyword)?),
            _ => ItemKind::Row(self.row(word, keyword)?),
        })
    }

    fn child(&mut self, keyword: StateKeyword) -> Parsed<State> {
        self.states += 1;
        if self.states > limits::STATES {
            let message = "the chart is over the limit of 10,000 states".to_owned();
            return Err(self.halt(message, "split it into several machines"));
        }
        self.nested(Nest::States, |parser| parser.state(keyword))
    }

    pub(super) fn state(&mut self, keyword: StateKeyword) -> Parsed<State> {
        let name = self.name("a name")?;
        let label = self.label();
        let mut state = State {
            keyword,
            name,
            label,
            params: Vec::new(),
            behaviour: None,
            default: None,
            body: None,
            items: Vec::new(),
        };
        if matches!(keyword, StateKeyword::History { .. }) {
            if self.eat("->") {
                state.default = Some(self.entry()?);
            } else {
                self.semicolon("`->` or `;`")?;
            }
            return Ok(state);
        }
        if self.kind() == Some(TokenKind::Word)
            && !self.starts_line()
            && !ITEM_KEYWORDS.contains(&self.peek())
        {
            self.expected_with_help(
                "`{` or `;`",
                "a name is one word; free text goes after it, in quotes",
            );
            while self.kind() == Some(TokenKind::Word) && !self.starts_line() {
                self.take();
            }
        }
        self.state_header(&mut state)?;
        let open = self.span();
        if self.eat_as("{", Role::Body) {
            state.items =
                self.braced(open, ITEM_KEYWORDS, |parser| parser.item_of(Self::item_kind));
            state.body = Some(self.since(open));
        } else if matches!(keyword, StateKeyword::Machine | StateKeyword::Behaviour) {
            return Err(self.expected("`{`"));
        } else {
            self.semicolon("`{` or `;`")?;
        }
        Ok(state)
    }

    /// The arguments, and the behaviour that it uses.
    fn state_header(&mut self, state: &mut State) -> Parsed<()> {
        if state.keyword != StateKeyword::Machine && self.eat_as("(", Role::Arguments) {
            state.params = self.params(true)?;
            state.label = state.label.take().or_else(|| self.label());
        }
        if self.at("=") && state.keyword != StateKeyword::State {
            return Err(self.expected_with_help(
                "`{` or `;`",
                "only a `state` can use a behaviour: `state Chase = Approach(1.5);`",
            ));
        }
        if self.eat("=") {
            let name = self.name("a behaviour")?;
            let arguments = self.arguments()?;
            state.behaviour = Some(BehaviourUse { span: self.since(name.span), name, arguments });
        }
        Ok(())
    }

    fn entry(&mut self) -> Parsed<Entry> {
        Ok(Entry { targets: self.targets()?, block: self.block_or_semicolon("`{` or `;`")? })
    }
}
