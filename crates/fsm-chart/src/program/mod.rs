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

use crate::model::{BlockId, Trigger};
use crate::{Chart, Deferred, RowId, StateId, TimerId, VarId};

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
    /// Whether any state has an `update` block or a transition with a `for`.
    pub has_updates: bool,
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
    /// Its `enter`, `exit`, `update` and `initial` blocks.
    blocks: [Bytecode; 4],
    /// Its `on tick` transitions, in priority order.
    pub on_tick: Vec<Arc<Transition>>,
    /// Its `when` transitions, in priority order.
    pub when: Vec<Arc<Transition>>,
    /// All its transitions, in priority order.
    pub transitions: Vec<Arc<Transition>>,
    /// The nearest state above that has an `on tick` or a `when` transition.
    pub polled_above: Option<StateId>,
    /// Its transitions with a `for`, which count the ticks that their guards have held.
    pub counts: Vec<RowId>,
    /// It is done when one state of each list is active. Empty if nothing waits for that.
    pub finals: Vec<Vec<StateId>>,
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
}

impl Routine {
    /// In the order of the variants.
    pub const ALL: [Self; 7] = [
        Self::Enter,
        Self::Start,
        Self::Exit,
        Self::ExitChildren,
        Self::Leave,
        Self::RestoreShallow,
        Self::RestoreDeep,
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
    /// Raises the `done` of `state`, if its [`finals`](StateCode::finals) are active.
    RaiseDone {
        /// The state that may be done.
        state: StateId,
        /// The final state that was entered, which a full queue is blamed on.
        reached: StateId,
    },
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
            BlockId::Enter(state) => &self[state].blocks[0],
            BlockId::Exit(state) => &self[state].blocks[1],
            BlockId::Update(state) => &self[state].blocks[2],
            BlockId::Initial(state) => &self[state].blocks[3],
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
