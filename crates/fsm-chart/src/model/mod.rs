//! A checked chart: every name looked up, every constant folded, every transition's reach worked out.

mod code;
mod constant;
mod expansion;
mod layout;
mod ops;
mod test;
mod text;
mod timing;
mod tree;

use std::collections::BTreeMap;
use std::ops::Index;
use std::sync::OnceLock;

pub use crate::syntax::ast::Hook;
pub use code::{Action, Block, BlockId, Body, Expr, ExprKind, Queue};
pub use expansion::{Behaviour, BehaviourUse, File, Layer, OwnFunction, Task, TaskCall};
pub use layout::{Appearance, ArrowId, Colour, Route};
pub use ops::{Arithmetic, Builtin, Comparison, cast, negate};
pub use test::{Invariant, Step, StepKind, Test};
pub use text::rounded;
pub use timing::{Candidate, Choice, Counter, Implied, Slot, StepValue};

use crate::program::Program;
use crate::{
    EnumId, EventId, FnId, RowId, Signal, Span, StateId, StateKind, TimerId, Type, Value, VarId,
    VarKind,
};

/// A chart, as flat lists that ids index: `chart[state]`, `chart[row]`.
#[derive(Clone, Debug, Default)]
pub struct Chart {
    /// The text that spans point into: its own file, then any [libraries](crate::with_libraries).
    pub source: String,
    /// In the order of the source.
    pub files: Vec<File>,
    /// It has no machine. The root's children are its behaviours, whose arguments are variables.
    pub is_library: bool,
    /// Ticks a second.
    pub rate: u32,
    /// Room in each of the three queues.
    pub capacity: usize,
    /// The machine, then its states in written order.
    pub states: Vec<State>,
    /// In written order, and then those that `buffer` and `choose` imply.
    pub rows: Vec<Row>,
    pub timers: Vec<Timer>,
    /// In written order.
    pub events: Vec<Event>,
    /// The machine's variables, then those of each state.
    pub vars: Vec<Var>,
    /// In written order.
    pub consts: Vec<Const>,
    /// In written order.
    pub enums: Vec<Enum>,
    /// In written order.
    pub functions: Vec<Function>,
    pub own_functions: Vec<OwnFunction>,
    pub behaviours: Vec<Behaviour>,
    /// By state, then in written order.
    pub invariants: Vec<Invariant>,
    pub tests: Vec<Test>,
    /// The type of a task's answer, if it declares any task.
    pub status_enum: Option<EnumId>,
    /// The last of the machine's variables, if it has presets.
    pub preset_var: Option<VarId>,
    /// The room that `let`s and the parameters of its functions need.
    pub locals: usize,
    /// Every use of a declared name, in written order.
    pub references: Vec<(Span, Symbol)>,
    /// Every use of a `let`, a parameter of its own function or a part of a payload: where, where that is named, and its type.
    pub local_references: Vec<(Span, Span, Type)>,
    /// The arrows that `layout` places.
    pub routes: BTreeMap<ArrowId, Route>,
    pub(crate) allowed_findings: Vec<(crate::FindingKind, Span)>,
    pub(crate) program: OnceLock<Program>,
}

/// Something that is declared under a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    /// A state, or the machine.
    State(StateId),
    Event(EventId),
    Var(VarId),
    /// A constant, by its place in [`Chart::consts`].
    Const(usize),
    Enum(EnumId),
    /// A variant, or a preset.
    Variant(EnumId, u32),
    /// A function of the game, or a task.
    Function(FnId),
    /// By its place in [`Chart::own_functions`].
    OwnFunction(usize),
    /// By its place in [`Chart::behaviours`].
    Behaviour(usize),
}

/// What every declaration has.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Decl {
    pub name: String,
    pub label: Option<String>,
    /// Its `///` comments.
    pub docs: String,
    /// Its former names, from `#[was(…)]`.
    pub was: Vec<String>,
    pub name_span: Span,
    /// Where all of it is written.
    pub span: Span,
}

impl Decl {
    /// The label, or the name if that is missing or blank.
    pub fn title(&self) -> &str {
        self.label.as_deref().filter(|label| !label.trim().is_empty()).unwrap_or(&self.name)
    }
}

/// A state, or the machine.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct State {
    pub decl: Decl,
    pub kind: StateKind,
    /// `None` for the machine.
    pub parent: Option<StateId>,
    /// Its last descendant, or itself.
    pub last: StateId,
    /// 0 for the machine.
    pub depth: usize,
    /// Its children, without history states.
    pub children: Vec<StateId>,
    pub histories: Vec<StateId>,
    /// Where entry leads when nothing below it is targeted. For a history state, its default.
    pub initial: Entry,
    pub enter: Block,
    pub exit: Block,
    pub update: Block,
    /// The blocks that it has besides those three.
    pub layers: BTreeMap<(Hook, Layer), Block>,
    pub behaviour: Option<BehaviourUse>,
    /// If it is written in a behaviour, the state that uses that.
    pub owner: Option<StateId>,
    pub task: Option<Task>,
    /// It is `final failed`.
    pub is_failure: bool,
    /// The arguments that it is entered with.
    pub params: Vec<VarId>,
    /// Its own transitions, in written order.
    pub rows: Vec<RowId>,
    /// Those that are asked after them, for its `buffer`s and for a `choose` of its own or its parent's.
    pub implied_rows: Vec<RowId>,
    pub choice: Option<Choice>,
    /// Where its `choose`, its `score` and its `buffer`s are written, with their keywords.
    pub rules: Vec<Span>,
    /// It is a `history keep`.
    pub keeps: bool,
    /// What is kept of its time when it is left, and where.
    pub kept: Vec<(Counter, VarId)>,
    /// Its timers, in the order they are armed.
    pub timers: Vec<TimerId>,
    /// The variables that entering it sets, in order.
    pub vars: Vec<VarId>,
    /// Its place in `layout`, relative to its parent.
    pub position: Option<[f32; 2]>,
    pub appearance: Appearance,
}

/// Default targets, and the block that runs when they are used.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Entry {
    /// In written order of the states. Empty for a leaf, and for a parallel state with no `initial`.
    pub targets: Vec<StateId>,
    /// The values for the arguments of the states that it enters.
    pub arguments: Vec<(VarId, Expr)>,
    /// Runs after the parent's `enter`.
    pub block: Block,
    /// The parent chooses first, and all this holds only if no child is left to choose.
    pub chooses: bool,
}

/// What makes a transition a candidate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trigger {
    /// Any of these: `on a | b`, `on tick`, `on done`, `after 3`.
    On(Vec<Signal>),
    /// `on _`
    AnyEvent,
    When,
}

impl Trigger {
    /// Whether the transition is a candidate for `signal`, where `None` is a round of `when` transitions.
    #[inline]
    pub fn takes(&self, signal: Option<Signal>) -> bool {
        match (self, signal) {
            (Self::On(signals), Some(signal)) => signals.contains(&signal),
            (Self::AnyEvent, Some(Signal::Event(_))) | (Self::When, None) => true,
            _ => false,
        }
    }

    /// The signals that it names.
    pub fn signals(&self) -> &[Signal] {
        match self {
            Self::On(signals) => signals,
            Self::AnyEvent | Self::When => &[],
        }
    }
}

/// One transition of the transition table.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Row {
    /// The state that it stands in.
    pub source: StateId,
    /// What makes it a candidate.
    pub trigger: Trigger,
    pub is_priority: bool,
    pub implied: Option<Implied>,
    /// `None` if it has none, or one that is always true.
    pub guard: Option<Expr>,
    /// It stands directly in a behaviour that has finals. The first of its guard's conditions is that
    /// none of them is active.
    pub is_until_final: bool,
    /// How many ticks in a row the guard must hold.
    pub hold: Option<Expr>,
    /// In written order of the states.
    pub targets: Vec<StateId>,
    /// The state below which everything is exited. `None` if it has no target.
    pub domain: Option<StateId>,
    /// The values for the arguments of the states that it enters. They are computed before its block,
    /// and stored after it.
    pub arguments: Vec<(VarId, Expr)>,
    pub block: Block,
    /// Where all of it is written.
    pub span: Span,
    /// Where its trigger and guard are written.
    pub condition_span: Span,
    pub guard_span: Option<Span>,
    pub targets_span: Option<Span>,
}

impl Row {
    /// Whether it always applies once its trigger has come.
    pub fn is_certain(&self) -> bool {
        self.guard.is_none() && self.hold.is_none()
    }

    /// The conditions that its guard, as written, joins with `&&`.
    pub fn conditions(&self) -> &[Expr] {
        let all = match &self.guard {
            Some(Expr { kind: ExprKind::All(conditions), .. }) => conditions,
            guard => guard.as_slice(),
        };
        &all[usize::from(self.is_until_final)..]
    }

    /// Whether its guard is the constant `false`.
    pub fn is_disabled(&self) -> bool {
        self.guard.as_ref().and_then(Expr::constant) == Some(Value::Bool(false))
    }
}

/// The timer behind one or more `after` transitions of a state.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Timer {
    /// The state whose entry arms it.
    pub state: StateId,
    /// In ticks.
    pub delay: Expr,
    /// Where that is first written.
    pub delay_span: Span,
    /// The transitions that share it.
    pub rows: Vec<RowId>,
}

impl Timer {
    /// The ticks from its arming until it runs out, if its delay is a constant. At least 1.
    pub fn fixed_ticks(&self) -> Option<i32> {
        match self.delay.constant()? {
            Value::I32(ticks) => Some(ticks.max(1)),
            _ => None,
        }
    }
}

/// A parameter of an event or a function.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Param {
    pub name: String,
    pub ty: Type,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Event {
    pub decl: Decl,
    /// Its payload.
    pub params: Vec<Param>,
    /// If some state buffers it.
    pub slot: Option<Slot>,
}

/// A function that the game supplies.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Function {
    pub decl: Decl,
    pub params: Vec<Param>,
    /// The type of its answer.
    pub result: Option<Type>,
    /// Its part in a task, if it has one.
    pub task: Option<TaskCall>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Var {
    pub decl: Decl,
    pub kind: VarKind,
    /// The state that it belongs to.
    pub state: StateId,
    /// Its value on entry, which also gives its type. A constant if it is the machine's.
    pub start: Expr,
}

impl Var {
    #[inline]
    pub fn ty(&self) -> Type {
        self.start.ty
    }

    /// What it holds before the machine has started.
    pub fn default_value(&self) -> Value {
        self.start.evaluate(0).unwrap_or(self.ty().zero())
    }
}

/// A constant. Its uses are already replaced by its value.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Const {
    pub decl: Decl,
    /// The state in and below which it is in view.
    pub state: StateId,
    /// With no preset.
    pub value: Value,
    /// Its value, or one for each preset.
    pub expr: Expr,
    /// It is an argument of a behaviour, which has been given a constant.
    pub is_argument: bool,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Enum {
    pub decl: Decl,
    /// At least one.
    pub variants: Vec<Decl>,
}

macro_rules! indexed {
    ($($list:ident: $id:ident => $item:ident, $ids:ident;)*) => {$(
        impl Index<$id> for Chart {
            type Output = $item;

            #[inline]
            fn index(&self, id: $id) -> &$item {
                &self.$list[id.index()]
            }
        }

        impl Chart {
            #[doc = concat!("The id of each of [`Chart::", stringify!($list), "`].")]
            pub fn $ids(&self) -> impl DoubleEndedIterator<Item = $id> + Clone + use<> {
                (0..self.$list.len()).map($id::at)
            }
        }
    )*};
}

indexed! {
    states: StateId => State, state_ids;
    rows: RowId => Row, row_ids;
    timers: TimerId => Timer, timer_ids;
    events: EventId => Event, event_ids;
    vars: VarId => Var, var_ids;
    enums: EnumId => Enum, enum_ids;
    functions: FnId => Function, function_ids;
}

impl Index<BlockId> for Chart {
    type Output = Block;

    #[inline]
    fn index(&self, block: BlockId) -> &Block {
        match block {
            BlockId::Hook(state, Hook::Enter, Layer::Own) => &self[state].enter,
            BlockId::Hook(state, Hook::Exit, Layer::Own) => &self[state].exit,
            BlockId::Hook(state, Hook::Update, Layer::Own) => &self[state].update,
            BlockId::Hook(state, hook, layer) => {
                self[state].layers.get(&(hook, layer)).unwrap_or(Block::EMPTY)
            }
            BlockId::Initial(state) => &self[state].initial.block,
            BlockId::Row(row) => &self[row].block,
        }
    }
}

impl Chart {
    /// The ticks a second of a chart that sets no `rate`.
    pub const DEFAULT_RATE: u32 = 60;

    /// The room in each queue of a chart that sets no `#[capacity(…)]`.
    pub const DEFAULT_CAPACITY: usize = 16;

    pub fn name(&self) -> &str {
        &self[StateId::ROOT].decl.name
    }

    pub fn decl(&self, symbol: Symbol) -> &Decl {
        match symbol {
            Symbol::State(id) => &self[id].decl,
            Symbol::Event(id) => &self[id].decl,
            Symbol::Var(id) => &self[id].decl,
            Symbol::Const(index) => &self.consts[index].decl,
            Symbol::Enum(id) => &self[id].decl,
            Symbol::Variant(id, index) => &self[id].variants[index as usize],
            Symbol::Function(id) => &self[id].decl,
            Symbol::OwnFunction(index) => &self.own_functions[index].decl,
            Symbol::Behaviour(index) => &self.behaviours[index].decl,
        }
    }

    /// The uses of declared names inside `span`.
    pub fn references_in(&self, span: Span) -> &[(Span, Symbol)] {
        let from = self.references.partition_point(|(used, _)| used.start < span.start);
        let to = self.references.partition_point(|(used, _)| used.start < span.end);
        &self.references[from..to]
    }

    /// Where to point for a fault that is blamed on `state` and `row`.
    pub fn span_of_fault(&self, state: StateId, row: Option<RowId>) -> Span {
        row.map_or(self[state].decl.name_span, |row| self[row].condition_span)
    }

    /// The state and the transition that a fault in `block` is blamed on.
    pub fn owner(&self, block: BlockId) -> (StateId, Option<RowId>) {
        use BlockId::Initial;
        match block {
            BlockId::Row(row) => (self[row].source, Some(row)),
            Initial(state) if self[state].kind.is_history() => {
                (self[state].parent.unwrap_or(state), None)
            }
            BlockId::Hook(state, ..) | Initial(state) => (state, None),
        }
    }

    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        let of_states =
            self.states.iter().flat_map(|s| [&s.enter, &s.exit, &s.update, &s.initial.block]);
        let layers = self.states.iter().flat_map(|state| state.layers.values());
        of_states.chain(layers).chain(self.rows.iter().map(|row| &row.block))
    }

    /// Calls `visit` on every expression, the parts of larger ones included.
    pub fn visit_exprs<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        self.blocks().for_each(|block| block.visit_exprs(visit));
        let of_rows = self.rows.iter().flat_map(|row| row.guard.iter().chain(&row.hold));
        let of_timers = self.timers.iter().map(|timer| &timer.delay);
        let of_vars = self.vars.iter().map(|var| &var.start);
        let of_entries = self.states.iter().flat_map(|state| &state.initial.arguments);
        let arguments = self.rows.iter().flat_map(|row| &row.arguments).chain(of_entries);
        let of_choices = self.states.iter().flat_map(|state| &state.choice).flat_map(|choice| {
            let scores =
                choice.candidates.iter().flat_map(|it| it.condition.iter().chain([&it.score]));
            scores.chain(&choice.roll).chain(&choice.margin)
        });
        of_rows
            .chain(self.invariants.iter().map(|it| &it.condition))
            .chain(of_choices)
            .chain(of_timers)
            .chain(of_vars)
            .chain(arguments.map(|it| &it.1))
            .for_each(|expr| expr.visit(visit));
    }

    /// Whether `state` has a deep history.
    pub fn has_deep_history(&self, state: StateId) -> bool {
        self[state].histories.iter().any(|&it| self[it].kind == StateKind::History { deep: true })
    }

    /// Whether `state` has a transition for its own `done`. If not, `done` is not raised for it.
    pub fn awaits_done(&self, state: StateId) -> bool {
        self.all_rows_of(state).any(|row| self[row].trigger.takes(Some(Signal::Done(state))))
    }
}
