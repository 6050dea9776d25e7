//! A checked chart, lowered to instructions. The code generator prints them and the interpreter
//! runs them, so neither has to know what entering or leaving a state means.

pub mod bytecode;
mod capacity;
mod lower;

use std::collections::BTreeSet;
use std::ops::Index;
use std::sync::Arc;

use bytecode::{Bytecode, Instruction};
pub use capacity::{Capacity, max_timers};

use crate::model::{BlockId, Counter, Expr, Layer, Trigger};
use crate::{Chart, Deferred, RowId, Signal, StateId, Status, TimerId, VarId};

/// What a machine does. Its guards and actions are [`bytecode`], which only the interpreter reads:
/// the code generator prints them from the [`Chart`].
#[derive(Clone, Debug)]
pub struct Program {
    /// Above 0, and no other program of this process has it.
    pub id: u64,
    pub states: Vec<StateCode>,
    pub transitions: Vec<Arc<Transition>>,
    /// By variable: its start value.
    pub var_starts: Vec<Bytecode>,
    pub timer_delays: Vec<Bytecode>,
    /// How many locals its bytecode needs.
    pub locals: usize,
    /// The steps of exits and entries that a migration can leave to the next call, in the order they run.
    pub deferred: Vec<(Deferred, Op)>,
    /// Those that run any of the chart's code, sorted. A compiled machine has a bit for each.
    pub deferrable: Vec<Deferred>,
    /// The states whose `elapsed()` is read.
    pub clocks: BTreeSet<StateId>,
    /// What follows the clock, and runs first in each tick.
    pub counters: Box<[Op]>,
    /// Whether any state has an `Update` routine or a transition with a `for`.
    pub has_updates: bool,
    /// Whether a tick has anything to do before it is offered.
    pub prepares_ticks: bool,
    pub has_priority: bool,
    pub has_priority_when: bool,
    pub has_buffers: bool,
    /// Whether it has a `when` transition, or an event or a `done` that can be queued.
    pub must_settle: bool,
    /// Whether more than one leaf can be active.
    pub has_regions: bool,
    /// The room that a machine needs.
    pub capacity: Capacity,
}

/// One state's part of a [`Program`].
#[derive(Clone, Debug, Default)]
pub struct StateCode {
    routines: [Box<[Op]>; Routine::ALL.len()],
    /// By hook and layer.
    hooks: [[Bytecode; Layer::ALL.len()]; 3],
    initial: Bytecode,
    /// The values that its `initial`, or its default, gives to the arguments of states.
    pub arguments: Box<[(VarId, Bytecode)]>,
    /// Its transitions with priority, which the next three lists leave out.
    pub priority: Vec<Arc<Transition>>,
    /// Of it and the states above it, those that have any with priority, from the machine down.
    pub with_priority: Arc<[StateId]>,
    /// Its `on tick` transitions, in order.
    pub on_tick: Vec<Arc<Transition>>,
    /// Its `when` transitions, in order.
    pub when: Vec<Arc<Transition>>,
    /// All its transitions, in order.
    pub transitions: Vec<Arc<Transition>>,
    /// The nearest state above that has an `on tick` or a `when` transition.
    pub polled_above: Option<StateId>,
    /// Its transitions with a `for`, which count the ticks that their guards have held.
    pub counts: Vec<RowId>,
    /// Whether it is done, if anything waits for that.
    pub is_done: Option<(Expr, Bytecode)>,
    pub choice: Option<ChoiceCode>,
}

/// The expressions of a [`Choice`](crate::model::Choice). Those that it lacks are empty.
#[derive(Clone, Debug)]
pub struct ChoiceCode {
    /// By candidate: its condition and its score.
    pub candidates: Box<[(Bytecode, Bytecode)]>,
    pub roll: Bytecode,
    pub margin: Bytecode,
}

/// When a transition applies, and what firing it does.
///
/// Of those that fire together, all exits come first, then the blocks, then the entries.
#[derive(Clone, Debug)]
pub struct Transition {
    pub row: RowId,
    pub trigger: Trigger,
    pub source: StateId,
    /// Loads whether it applies. Empty if it always does.
    pub test: Bytecode,
    /// For a `for`: the guard, which is asked once a tick, and the ticks that it must hold for.
    pub count: Option<Box<(Bytecode, Bytecode)>>,
    pub block: Bytecode,
    /// Computed before its block, and stored after it.
    pub arguments: Box<[(VarId, Bytecode)]>,
    /// Run before its block.
    pub exits: Box<[Op]>,
    /// Run after its block.
    pub entries: Box<[Op]>,
}

/// The lists of instructions that a state has. Those that it has no use for are empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Routine {
    /// Enters the state alone. For a history state, goes back to what it remembers.
    Enter,
    /// Enters the state, then its initial states. For a history state whose parent has just been
    /// entered, as `Enter` but with the block of its default.
    Start,
    /// Exits the state alone.
    Exit,
    /// Exits all that is below the state.
    ExitChildren,
    /// Saves the state's history, and exits it with all that is below it.
    Leave,
    /// Starts the children that the state remembers.
    RestoreShallow,
    /// Enters all that the state remembers below it.
    RestoreDeep,
    /// Enters the state alone, with what it has kept.
    Resume,
    /// Resumes all that the state remembers below it.
    RestoreKept,
    /// Starts the child that the state has just picked, or else its initial states.
    StartPicked,
    /// What the state does at the start of each tick.
    Update,
}

impl Routine {
    /// In the order of the variants.
    pub const ALL: [Self; 11] = [
        Self::Enter,
        Self::Start,
        Self::Exit,
        Self::ExitChildren,
        Self::Leave,
        Self::RestoreShallow,
        Self::RestoreDeep,
        Self::Resume,
        Self::RestoreKept,
        Self::StartPicked,
        Self::Update,
    ];
}

#[derive(Clone, Debug)]
pub enum Op {
    /// Runs one of a state's routines.
    Call(Routine, StateId),
    /// Makes a state active, and starts its `elapsed()`.
    Activate(StateId),
    Deactivate(StateId),
    /// Tells the observer.
    Entered(StateId),
    /// Tells the observer.
    Exited(StateId),
    Run(BlockId),
    /// Gives a state's variable its start value.
    InitVar(VarId),
    /// Works out a timer's delay, and starts it.
    StartTimer(TimerId),
    /// Cancels all of a state's timers.
    CancelTimers(StateId),
    /// Sets the count of a `for` to zero.
    ResetCount(RowId),
    /// Gives states the values that a state's `initial`, or a history's default, has for their arguments.
    SetArguments(StateId),
    /// Raises a `failed`, or a `done` if its state [is done](StateCode::is_done).
    Raise {
        signal: Signal,
        /// The state that a full queue is blamed on.
        by: StateId,
    },
    /// Takes a `done` or a `failed` out of the queue.
    Withdraw(Signal),
    /// Runs the list if a task's variable has this status.
    IfStatus(VarId, Status, Box<[Op]>),
    /// Stores a counter in a variable.
    Keep(Counter, VarId),
    /// Has a counter go on from what a variable has kept.
    Resume(Counter, VarId),
    /// Sets what `resumed()` gives.
    SetResumed(bool),
    /// Has a state with no active child choose one.
    Choose(StateId),
    /// Runs the list of the candidate that was just picked, or the last list if none was.
    MatchPicked(Box<[Box<[Op]>]>),
    /// Has the held events offered again, once the queues are empty.
    ReofferHeld,
    /// Has a state remember what is active below it.
    SaveHistory(StateId),
    /// Runs the first list if the state remembers anything, else the second.
    IfRemembers(StateId, Box<[Op]>, Box<[Op]>),
    /// Runs the arm for one child of a compound state.
    MatchChild {
        /// The compound state.
        parent: StateId,
        /// The state that remembers which child. With `None` it is the active one.
        history: Option<StateId>,
        /// One for each child, in written order.
        arms: Box<[(StateId, Box<[Op]>)]>,
    },
}

impl Index<StateId> for Program {
    type Output = StateCode;

    #[inline]
    fn index(&self, state: StateId) -> &StateCode {
        &self.states[state.index()]
    }
}

impl Index<RowId> for Program {
    type Output = Transition;

    #[inline]
    fn index(&self, row: RowId) -> &Transition {
        &self.transitions[row.index()]
    }
}

impl Index<BlockId> for Program {
    type Output = [Instruction];

    #[inline]
    fn index(&self, block: BlockId) -> &[Instruction] {
        match block {
            BlockId::Hook(state, hook, layer) => &self[state].hooks[hook as usize][layer as usize],
            BlockId::Initial(state) => &self[state].initial,
            BlockId::Row(row) => &self[row].block,
        }
    }
}

impl Index<Routine> for StateCode {
    type Output = [Op];

    #[inline]
    fn index(&self, routine: Routine) -> &[Op] {
        &self.routines[routine as usize]
    }
}

impl Chart {
    /// The chart lowered, which is done once and shared by its machines. It must have no errors.
    #[inline]
    pub fn program(&self) -> &Program {
        self.program.get_or_init(|| lower::lower(self))
    }
}
