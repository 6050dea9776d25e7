//! The file, its states and their declarations.

use super::{Nest, Parsed, Parser, Reported};
use crate::syntax::ast::{
    Attribute, AttributeKind, Binding, Entry, Enum, Hook, Item, ItemKind, Layout, Param, Position,
    Signature, State, StateKeyword,
};
use crate::syntax::doc_text;
use crate::syntax::{ITEM_KEYWORDS, Literal, Role, TokenKind};
use crate::{Code, Diagnostic, Span, limits, nearest};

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
        "after" => "after 2s -> Target;",
        "when" => "when health <= 0 -> Target;",
        _ => "on event if guard -> Target;",
    }
}

impl Parser<'_> {
    pub(super) fn file(&mut self) {
        while !self.at_end() {
            let first = self.next;
            if self.top_level().is_err() {
                // Whatever follows a stray piece is likely the rest of it.
                while !self.at_end()
                    && (self.next == first || !matches!(self.peek(), "machine" | "layout"))
                {
                    let word = super::normalise(self.peek());
                    self.file.skipped_words.insert(word);
                    self.take();
                }
            }
        }
        if self.file.machine.is_none() && self.errors.is_empty() {
            self.expected_machine();
        }
    }

    fn expected_machine(&mut self) -> Reported {
        self.expected_with_help("`machine`", "a chart starts `machine Name { … }`")
    }

    fn top_level(&mut self) -> Parsed<()> {
        let start = self.span();
        if self.eat("layout") {
            let layout = self.like("layout { Parent.Child: 40, 120; }", Self::layout)?;
            if self.file.layout.is_some() {
                let error = Diagnostic::error(Code::Duplicate, start, "a chart has one `layout`");
                self.report(error.help("move these entries into the first"));
            }
            self.file.layout.get_or_insert(layout);
            return Ok(());
        }
        let machine = self.item_of(|parser| match (parser.peek(), &parser.file.machine) {
            ("machine", _) => {
                parser.take_as(Role::Keyword);
                parser.state(StateKeyword::Machine).map(ItemKind::State)
            }
            (_, None) => Err(parser.expected_machine()),
            (_, Some(_)) => Err(parser.expected_with_help(
                "`layout` or the end of the text",
                "the machine has ended: look for an extra `}` above",
            )),
        })?;
        if self.file.machine.is_some() {
            let error =
                Diagnostic::error(Code::Duplicate, machine.keyword, "a chart has one machine");
            self.report(error.help("give this one a file, or a `machine!`, of its own"));
        }
        self.file.machine.get_or_insert(machine);
        Ok(())
    }

    fn item_of(&mut self, kind: impl FnOnce(&mut Self) -> Parsed<ItemKind>) -> Parsed<Item> {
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

    fn item_kind(&mut self) -> Parsed<ItemKind> {
        let word = self.peek();
        if !ITEM_KEYWORDS.contains(&word) {
            let (meant, help) = match word {
                "layout" => (None, "`layout` stands after the machine's closing `}`"),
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
                "final" => StateKeyword::Final,
                "history" => {
                    StateKeyword::History { deep: parser.second_is_word() && parser.eat("deep") }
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
            "rate" => {
                let rate = self.whole_number()?;
                self.semicolon("`;`")?;
                ItemKind::Rate(rate)
            }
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

    fn state(&mut self, keyword: StateKeyword) -> Parsed<State> {
        let name = self.name("a name")?;
        let label = self.label();
        let mut state =
            State { keyword, name, label, default: None, body: None, items: Vec::new() };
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
        let open = self.span();
        if self.eat_as("{", Role::Body) {
            state.items =
                self.braced(open, ITEM_KEYWORDS, |parser| parser.item_of(Self::item_kind));
            state.body = Some(self.since(open));
        } else if keyword == StateKeyword::Machine {
            return Err(self.expected("`{`"));
        } else {
            self.semicolon("`{` or `;`")?;
        }
        Ok(state)
    }

    fn entry(&mut self) -> Parsed<Entry> {
        Ok(Entry { targets: self.targets()?, block: self.block_or_semicolon("`{` or `;`")? })
    }

    pub(super) fn binding(&mut self) -> Parsed<Binding> {
        if self.at("mut") && self.second_is_word() {
            self.expected_with_help(
                "a name",
                "leave out `mut`: a `var` or a `let` can always be assigned to",
            );
            self.take();
        }
        let name = self.name_or_blank("a name")?;
        let ty = if self.eat(":") { Some(self.name("a type")?) } else { None };
        if !self.eat("=") {
            return Err(self
                .expected_with_help("`=`", format!("give `{}` a value to start with", name.text)));
        }
        let value = self.expr()?;
        self.semicolon("`;`")?;
        Ok(Binding { name, ty, value })
    }

    fn enumeration(&mut self) -> Parsed<Enum> {
        let name = self.name("a name")?;
        self.expect_as("{", Role::Variants)?;
        Ok(Enum { name, variants: self.list("}", |parser| parser.name("a variant"))? })
    }

    fn event(&mut self) -> Parsed<Signature> {
        let name = self.name("a name")?;
        let label = self.label();
        let params = if self.eat_as("(", Role::Arguments) { self.params()? } else { Vec::new() };
        let label = label.or_else(|| self.label());
        self.semicolon("`;`")?;
        Ok(Signature { name, label, params, result: None })
    }

    fn function(&mut self) -> Parsed<Signature> {
        let name = self.name("a name")?;
        self.expect_as("(", Role::Arguments)?;
        let params = self.params()?;
        let result = if self.eat("->") { Some(self.name("a type")?) } else { None };
        if self.at("{") {
            return Err(
                self.expected_with_help("`;`", "the game supplies the body, in its `impl Host`")
            );
        }
        self.semicolon("`->` or `;`")?;
        Ok(Signature { name, label: None, params, result })
    }

    fn params(&mut self) -> Parsed<Vec<Param>> {
        self.list(")", |parser| {
            let name = parser.name("a parameter's name")?;
            if !parser.eat(":") {
                return Err(parser.expected_with_help(
                    "`:`",
                    "a parameter has a name and a type: `damage: i32`",
                ));
            }
            Ok(Param { name, ty: parser.name("a type")? })
        })
    }

    fn layout(&mut self) -> Parsed<Layout> {
        let open = self.span();
        self.expect_as("{", Role::Body)?;
        let entries = self.braced(open, &[], |parser| {
            let path = parser.path()?;
            parser.expect(":")?;
            let x = parser.coordinate()?;
            parser.expect(",")?;
            let y = parser.coordinate()?;
            parser.semicolon("`;`")?;
            Ok(Position { span: parser.since(path.span), path, x, y })
        });
        Ok(Layout { body: self.since(open), entries })
    }

    fn coordinate(&mut self) -> Parsed<f32> {
        const MAX_COORDINATE: f32 = 1e7;
        let start = self.span();
        let sign = if self.eat_as("-", Role::Prefix) { -1.0 } else { 1.0 };
        match self.number()? {
            Literal::Integer(value) if value as f32 <= MAX_COORDINATE => Ok(sign * value as f32),
            Literal::Float(value) if value <= MAX_COORDINATE => Ok(sign * value),
            _ => {
                let error =
                    Diagnostic::error(Code::Syntax, self.since(start), "this is not a position");
                Err(self
                    .report(error.help("write a plain number, of at most 10,000,000 either way")))
            }
        }
    }
}
