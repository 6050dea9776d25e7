//! The parts of a chart that the side panel shows as text, and where each is written.

use fsm_chart::model::Symbol;
use fsm_chart::syntax::TokenKind;
use fsm_chart::syntax::ast::{self, Hook, ItemKind};
use fsm_chart::{RowId, Span, StateId};

use super::{Document, Item};

/// A part of a chart that can be typed on its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    /// The name of anything declared. Setting it updates every reference.
    Name(Symbol),
    /// What follows the name of a constant, a variable, an event or a function.
    Definition(Symbol),
    /// The ticks a second.
    Rate,
    Label(StateId),
    /// The arguments of a state or a behaviour, without their parentheses.
    Params(StateId),
    /// What follows the `=` of a state.
    Behaviour(StateId),
    /// What follows `run`.
    Run(StateId),
    /// What follows the keyword of a state's first such line.
    Rule(StateId, Rule),
    /// A state's `///` comments.
    Docs(StateId),
    /// The note that a state has in `layout`.
    Note(StateId),
    /// A state's `#[…]` attributes.
    Attributes(StateId),
    /// What follows `initial`, or the arrow of a history state.
    Entry(StateId),
    /// The actions of `enter`, `update` or `exit`.
    Hook(StateId, Hook),
    /// `on hit(damage)`, `after 2s` or `when`.
    Trigger(RowId),
    /// A transition's guard, with any `for`.
    Guard(RowId),
    Targets(RowId),
    Actions(RowId),
}

/// A line of a state that is neither a transition nor a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    Choose,
    Score,
    Buffer,
}

impl Rule {
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Choose => "choose",
            Self::Score => "score",
            Self::Buffer => "buffer",
        }
    }
}

impl Field {
    /// The transition that it is a part of.
    pub fn row(self) -> Option<RowId> {
        if let Item::Row(row) = self.item() { Some(row) } else { None }
    }

    /// What it is a part of.
    pub fn item(self) -> Item {
        match self {
            Self::Rate => Item::state(StateId::ROOT),
            Self::Name(symbol) | Self::Definition(symbol) => Item::Symbol(symbol),
            Self::Params(state)
            | Self::Behaviour(state)
            | Self::Run(state)
            | Self::Rule(state, _)
            | Self::Label(state)
            | Self::Docs(state)
            | Self::Note(state)
            | Self::Attributes(state)
            | Self::Entry(state)
            | Self::Hook(state, _) => Item::state(state),
            Self::Trigger(row) | Self::Guard(row) | Self::Targets(row) | Self::Actions(row) => {
                Item::Row(row)
            }
        }
    }

    /// The same part of `item`, if that has one.
    pub fn of(self, item: Item) -> Option<Self> {
        Some(match (self, item) {
            (Self::Rate, _) => self,
            (Self::Name(_), Item::Symbol(symbol)) => Self::Name(symbol),
            (Self::Definition(_), Item::Symbol(symbol)) => Self::Definition(symbol),
            (Self::Label(_), Item::Symbol(Symbol::State(state))) => Self::Label(state),
            (Self::Params(_), Item::Symbol(Symbol::State(state))) => Self::Params(state),
            (Self::Behaviour(_), Item::Symbol(Symbol::State(state))) => Self::Behaviour(state),
            (Self::Run(_), Item::Symbol(Symbol::State(state))) => Self::Run(state),
            (Self::Rule(_, rule), Item::Symbol(Symbol::State(state))) => Self::Rule(state, rule),
            (Self::Docs(_), Item::Symbol(Symbol::State(state))) => Self::Docs(state),
            (Self::Note(_), Item::Symbol(Symbol::State(state))) => Self::Note(state),
            (Self::Attributes(_), Item::Symbol(Symbol::State(state))) => Self::Attributes(state),
            (Self::Entry(_), Item::Symbol(Symbol::State(state))) => Self::Entry(state),
            (Self::Hook(_, hook), Item::Symbol(Symbol::State(state))) => Self::Hook(state, hook),
            (Self::Trigger(_), Item::Row(row)) => Self::Trigger(row),
            (Self::Guard(_), Item::Row(row)) => Self::Guard(row),
            (Self::Targets(_), Item::Row(row)) => Self::Targets(row),
            (Self::Actions(_), Item::Row(row)) => Self::Actions(row),
            _ => return None,
        })
    }
}

impl Document {
    pub fn get(&self, field: Field) -> String {
        let chart = &self.chart;
        let written = self.span_of(field).map_or("", |span| self.slice(span));
        match field {
            Field::Label(state) => chart[state].decl.label.clone().unwrap_or_default(),
            Field::Docs(state) => chart[state].decl.docs.clone(),
            Field::Note(state) => chart[state].appearance.note.clone().unwrap_or_default(),
            Field::Hook(..) | Field::Actions(_) => dedent(written),
            Field::Attributes(_) => written.lines().map(str::trim).collect::<Vec<_>>().join(" "),
            _ => dedent(written.trim_end_matches(';')),
        }
    }

    /// The state that `field` belongs to.
    pub fn owner(&self, field: Field) -> StateId {
        match field.item() {
            Item::Symbol(Symbol::State(state)) => state,
            item => item.owner(&self.chart).unwrap_or(StateId::ROOT),
        }
    }

    /// Where `field` is written, if it is.
    pub fn span_of(&self, field: Field) -> Option<Span> {
        let chart = &self.chart;
        let inside = |block: &ast::Block| Span::new(block.span.start + 1, block.span.end - 1);
        match field {
            Field::Name(symbol) => Some(chart.decl(symbol).name_span),
            Field::Definition(symbol) => {
                Some(Span::new(chart.decl(symbol).name_span.end, chart.decl(symbol).span.end))
            }
            Field::Rate => self.rate().map(|item| Span::new(item.keyword.end, item.span.end)),
            Field::Label(state) => self.state(state).label.as_ref().map(|label| label.span),
            Field::Docs(_) | Field::Note(_) => None,
            Field::Params(state) => {
                self.parentheses(state).map(|it| Span::new(it.start + 1, it.end - 1))
            }
            Field::Behaviour(state) => self.state(state).behaviour.as_ref().map(|it| it.span),
            Field::Run(state) => self.run(state).map(|(_, call)| call.span),
            Field::Rule(state, rule) => self.rule(state, rule).map(|it| it.1),
            Field::Attributes(state) => {
                let attributes =
                    &self.item(Some(chart[state].decl.span).filter(|it| it.end > 0)?).attributes;
                Some(attributes.first()?.span.to(attributes.last()?.span))
            }
            Field::Entry(state) => {
                self.entry(state).map(|(item, entry)| entry.targets[0].span.to(item.span))
            }
            Field::Hook(state, hook) => self.hook(state, hook).map(|(_, block)| inside(block)),
            Field::Trigger(row) => Some(self.row(row).trigger_span),
            Field::Guard(row) => {
                let ast::Row { guard, condition_span, trigger_span, hold, .. } = self.row(row);
                let after =
                    self.all_tokens().partition_point(|it| it.span.start < trigger_span.end);
                let keyword = || {
                    self.all_tokens()[after..]
                        .iter()
                        .find(|it| it.kind != TokenKind::Comment)
                        .map(|it| it.span)
                };
                Some(
                    guard
                        .as_ref()
                        .map(|it| it.span)
                        .or_else(|| hold.as_ref().and_then(|_| keyword()))?
                        .to(*condition_span),
                )
            }
            Field::Targets(row) => chart[row].targets_span,
            Field::Actions(row) => self.row(row).block.as_ref().map(inside),
        }
    }

    /// Those around the arguments of `state`.
    pub(super) fn parentheses(&self, state: StateId) -> Option<Span> {
        let written = self.state(state);
        let tokens = self.all_tokens();
        let is_code = |it: &&fsm_chart::syntax::Token| {
            !matches!(it.kind, TokenKind::Comment | TokenKind::Text)
        };
        let code_from = |offset| {
            tokens[tokens.partition_point(|it| it.span.start < offset)..]
                .iter()
                .filter(is_code)
                .map(|it| it.span)
        };
        let open = code_from(written.name.span.end)
            .next()
            .filter(|&it| state != StateId::ROOT && self.slice(it) == "(")?;
        let last = written
            .params
            .last()
            .map_or(open, |it| it.default.as_ref().map_or(it.ty.span, |it| it.span));
        Some(open.to(code_from(last.end).find(|&it| self.slice(it) == ")")?))
    }

    pub(super) fn run(&self, state: StateId) -> Option<(&ast::Item, &ast::Call)> {
        self.state(state).items.iter().find_map(|item| {
            if let ItemKind::Run(call) = &item.kind { Some((item, call)) } else { None }
        })
    }

    pub(super) fn rule(&self, state: StateId, rule: Rule) -> Option<(&ast::Item, Span)> {
        self.state(state).items.iter().find_map(|item| match (&item.kind, rule) {
            (ItemKind::Choose(it), Rule::Choose) => Some((item, it.span)),
            (ItemKind::Score(it), Rule::Score) => Some((item, it.span)),
            (ItemKind::Buffer(it), Rule::Buffer) => Some((item, it.span)),
            _ => None,
        })
    }

    pub(super) fn rate(&self) -> Option<&ast::Item> {
        self.state(StateId::ROOT).items.iter().find(|it| matches!(it.kind, ItemKind::Rate(_)))
    }

    pub(super) fn hook(&self, state: StateId, hook: Hook) -> Option<(&ast::Item, &ast::Block)> {
        self.state(state).items.iter().find_map(|item| match &item.kind {
            ItemKind::Hook(this, block) if *this == hook => Some((item, block)),
            _ => None,
        })
    }
}

/// `text` without the indentation that its place in the chart gave it.
fn dedent(text: &str) -> String {
    let depth = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let later = text.lines().skip(1).filter(|line| !line.trim().is_empty());
    let common = later.map(depth).min().unwrap_or(0);
    let lines = text.lines().map(|line| &line[depth(line).min(common)..]);
    lines.collect::<Vec<_>>().join("\n").trim().to_owned()
}
