//! The syntax tree: a chart as it is written, with nothing looked up yet.

use std::collections::HashSet;

use super::Literal;
use crate::model::{Arithmetic, Comparison, Queue};
use crate::{SourceFile, Span};

/// One file of a chart.
#[derive(Clone, Debug, Default)]
pub struct File {
    pub source: SourceFile,
    /// What stands outside the machine: `use` lines and declarations.
    pub items: Vec<Item>,
    /// An item of the kind [`ItemKind::State`].
    pub machine: Option<Item>,
    /// Items of the kind [`ItemKind::Test`].
    pub tests: Vec<Item>,
    pub layout: Option<Layout>,
    /// The words of items that did not parse. Any may have been a declaration.
    pub skipped_words: HashSet<String>,
}

/// A name, normalised to NFC and without any `r#`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Label {
    pub text: String,
    pub span: Span,
}

/// `A.B.C`, or `.A` with a leading dot. It has at least one segment.
#[derive(Clone, Debug)]
pub struct Path {
    pub dotted: bool,
    pub segments: Vec<Name>,
    /// In a target, the values for the states that some segments name, by segment.
    pub arguments: Vec<(usize, Arguments)>,
    /// Up to the end of the last name.
    pub span: Span,
}

impl Path {
    pub fn new(segments: Vec<Name>, span: Span) -> Self {
        Self { dotted: false, segments, arguments: Vec::new(), span }
    }

    /// With any values after the last name.
    pub fn whole_span(&self) -> Span {
        let end = self.arguments.last().map_or(0, |(_, values)| values.span.end);
        Span::new(self.span.start, self.span.end.max(end))
    }

    /// The segments joined by dots, without the leading one.
    pub fn joined(&self) -> String {
        self.segments.iter().map(|name| name.text.as_str()).collect::<Vec<_>>().join(".")
    }
}

/// `(1.5, clip: Clip::Swing)`: the values for a state or a behaviour.
#[derive(Clone, Debug)]
pub struct Arguments {
    /// With the parentheses.
    pub span: Span,
    pub values: Vec<(Option<Name>, Expr)>,
}

/// Anything that stands in a file or a body.
#[derive(Clone, Debug)]
pub struct Item {
    /// From its first attribute to its end.
    pub span: Span,
    pub keyword: Span,
    pub docs: String,
    pub attributes: Vec<Attribute>,
    pub kind: ItemKind,
}

#[derive(Clone, Debug)]
pub struct Attribute {
    pub span: Span,
    pub kind: AttributeKind,
}

#[derive(Clone, Debug)]
pub enum AttributeKind {
    Allow(Vec<Name>),
    Was(Vec<Path>),
    Capacity(u128),
}

#[derive(Clone, Debug)]
pub enum ItemKind {
    Rate(u128),
    Const(Binding),
    Var(Binding),
    Enum(Enum),
    Event(Signature),
    Function(Signature),
    Task(Signature),
    Run(Call),
    Use(Label),
    Preset(Preset),
    /// Its keyword is [`StateKeyword::Behaviour`].
    Behaviour(State),
    State(State),
    Initial(Entry),
    Hook(Hook, Block),
    Row(Row),
    Choose(Choose),
    Score(Score),
    Buffer(Buffer),
    Always(Expr),
    Test(Test),
}

/// `test "name" as Preset { … }`
#[derive(Clone, Debug)]
pub struct Test {
    pub name: Label,
    pub preset: Option<Name>,
    /// The braces and what is between them.
    pub body: Span,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub span: Span,
    pub kind: StepKind,
}

#[derive(Clone, Debug)]
pub enum StepKind {
    Start(Vec<Path>),
    Send(Call),
    Wait(Expr),
    Advance(Expr),
    Set(Name, Expr),
    /// `set distance(_, 2) = 5.0`
    Answer {
        function: Name,
        args: Vec<Option<Expr>>,
        value: Expr,
    },
    Expect(Expr),
}

impl StepKind {
    /// Those that stand directly in it.
    pub fn exprs(&self) -> Vec<&Expr> {
        match self {
            Self::Start(_) => Vec::new(),
            Self::Send(call) => call.args.iter().collect(),
            Self::Wait(it) | Self::Advance(it) | Self::Set(_, it) | Self::Expect(it) => vec![it],
            Self::Answer { args, value, .. } => args.iter().flatten().chain([value]).collect(),
        }
    }
}

/// `choose best every 500ms margin 0.25`, or `choose random roll()`.
#[derive(Clone, Debug)]
pub struct Choose {
    /// What follows the keyword.
    pub span: Span,
    pub roll: Option<Expr>,
    pub every: Option<Expr>,
    pub margin: Option<Expr>,
}

/// `score 2.0 if danger()`
#[derive(Clone, Debug)]
pub struct Score {
    /// What follows the keyword.
    pub span: Span,
    pub value: Expr,
    pub condition: Option<Expr>,
}

/// `buffer punch | kick for 150ms`
#[derive(Clone, Debug)]
pub struct Buffer {
    /// What follows the keyword.
    pub span: Span,
    pub events: Vec<Name>,
    pub ticks: Option<Expr>,
}

/// `name: ty = value`, of a `const`, a `var` or a `let`.
#[derive(Clone, Debug)]
pub struct Binding {
    pub name: Name,
    pub ty: Option<Name>,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub struct Enum {
    pub name: Name,
    pub variants: Vec<Name>,
}

#[derive(Clone, Debug)]
pub struct Preset {
    pub name: Name,
    pub values: Vec<Binding>,
}

/// A task, an event, which may have a label, or a function, which may have a result and a body.
#[derive(Clone, Debug)]
pub struct Signature {
    pub name: Name,
    pub label: Option<Label>,
    pub params: Vec<Param>,
    pub result: Option<Name>,
    pub body: Option<Body>,
}

/// The body of a function that belongs to the chart.
#[derive(Clone, Debug)]
pub struct Body {
    pub block: Block,
    /// The expression that it ends in.
    pub result: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Param {
    pub name: Name,
    pub ty: Name,
    /// Only states and behaviours have these.
    pub default: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateKeyword {
    Machine,
    Behaviour,
    State,
    Parallel,
    Final {
        failed: bool,
    },
    /// One that keeps is also deep.
    History {
        deep: bool,
        keeps: bool,
    },
}

#[derive(Clone, Debug)]
pub struct State {
    pub keyword: StateKeyword,
    pub name: Name,
    pub label: Option<Label>,
    pub params: Vec<Param>,
    /// What follows `=`.
    pub behaviour: Option<BehaviourUse>,
    /// A history state's default.
    pub default: Option<Entry>,
    /// The braces and what is between them. `None` for `state A;`.
    pub body: Option<Span>,
    pub items: Vec<Item>,
}

impl State {
    /// A machine with no name that is written nowhere.
    pub const fn holding(items: Vec<Item>) -> Self {
        let name = Name { text: String::new(), span: Span::at(0) };
        Self {
            keyword: StateKeyword::Machine,
            name,
            label: None,
            params: Vec::new(),
            behaviour: None,
            default: None,
            body: None,
            items,
        }
    }
}

/// `Approach(reach: 1.5)`
#[derive(Clone, Debug)]
pub struct BehaviourUse {
    pub name: Name,
    pub arguments: Option<Arguments>,
    pub span: Span,
}

/// Where `initial` or a history default leads.
#[derive(Clone, Debug)]
pub struct Entry {
    pub targets: Vec<Path>,
    pub block: Option<Block>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Hook {
    Enter,
    Exit,
    Update,
}

impl Hook {
    pub const ALL: [Self; 3] = [Self::Enter, Self::Update, Self::Exit];

    pub fn keyword(self) -> &'static str {
        match self {
            Self::Enter => "enter",
            Self::Exit => "exit",
            Self::Update => "update",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Row {
    pub is_priority: bool,
    pub trigger: Trigger,
    /// From the keyword to the end of the events or the delay. For `when`, the keyword alone.
    pub trigger_span: Span,
    pub guard: Option<Expr>,
    /// The ticks after `for`.
    pub hold: Option<Expr>,
    /// From the keyword up to the arrow, the block or the semicolon.
    pub condition_span: Span,
    pub targets: Vec<Path>,
    pub block: Option<Block>,
}

#[derive(Clone, Debug)]
pub enum Trigger {
    On(Vec<EventPattern>),
    After(Expr),
    When,
}

/// `hit`, `hit(damage)` or `_`.
#[derive(Clone, Debug)]
pub struct EventPattern {
    pub name: Name,
    pub bindings: Option<Vec<Name>>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Block {
    /// With the braces.
    pub span: Span,
    pub actions: Vec<Action>,
}

#[derive(Clone, Debug)]
pub enum Action {
    Let(Binding),
    Assign { target: Name, op: Option<Arithmetic>, value: Expr },
    Call(Call),
    If { branches: Vec<(Expr, Block)>, otherwise: Option<Block> },
    Post { queue: Queue, event: Call, delay: Option<Expr> },
    Cancel(Name),
    Become(Name),
}

#[derive(Clone, Debug)]
pub struct Call {
    pub name: Name,
    pub args: Vec<Expr>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub span: Span,
    pub kind: ExprKind,
}

/// Runs of operators are flat lists, so that the tree is only as deep as the text is nested.
#[derive(Clone, Debug)]
pub enum ExprKind {
    Bool(bool),
    None,
    Number(Literal),
    Name(Name),
    Variant(Name, Name),
    Call(Call),
    In(Path),
    /// What stands in `since(…)`: a state, unless the chart has a `since` of its own.
    Path(Path),
    If(Vec<(Expr, Expr)>, Box<Expr>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Cast(Box<Expr>, Vec<Name>),
    Arithmetic(Box<Expr>, Vec<(Arithmetic, Expr)>),
    Compare(Comparison, Box<Expr>, Box<Expr>),
    All(Vec<Expr>),
    Any(Vec<Expr>),
}

#[derive(Clone, Debug)]
pub struct Layout {
    /// The braces and what is between them.
    pub body: Span,
    pub entries: Vec<LayoutEntry>,
}

#[derive(Clone, Debug)]
pub struct LayoutEntry {
    pub span: Span,
    /// The state, or the arrow's source.
    pub path: Path,
    /// From the colon to the end.
    pub values: Span,
    pub kind: LayoutKind,
}

#[derive(Clone, Debug)]
pub enum LayoutKind {
    /// `Path: x, y collapsed colour red note "…";`
    State { position: Option<[f32; 2]>, appearance: crate::model::Appearance },
    /// `Path -> Target 2: via x, y label x, y;`
    Arrow { target: Path, number: usize, route: crate::model::Route },
}

impl LayoutEntry {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let target = match &self.kind {
            LayoutKind::State { .. } => None,
            LayoutKind::Arrow { target, .. } => Some(target),
        };
        [&self.path].into_iter().chain(target)
    }
}
