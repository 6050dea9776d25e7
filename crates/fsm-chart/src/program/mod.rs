//! A checked chart, lowered to instructions. The code generator prints them and the interpreter
//! runs them, so neither has to know what entering or leaving a state means.

mod capacity;
mod lower;

use std::collections::BTreeSet;
use std::ops::Index;

pub use capacity::{Capacity, max_timers};

use crate::model::BlockId;
use crate::{Chart, Deferred, RowId, StateId, TimerId, VarId};

/// What a machine does. Guards and actions stay in the [`Chart`], and go by their ids here.
#[derive(Clone, Debug)]
pub struct Program {
    /// Above 0, and no other program of this process has it.
    pub id: u64,
    /// By state.
    pub states: Vec<StateCode>,
    /// By transition.
    pub transitions: Vec<Transition>,
    /// The steps of exits and entries that a migration can leave to the next call, in the order they run.
    pub deferred: Vec<(Deferred, Op)>,
    /// Those that run any of the chart's code, sorted. A compiled machine has a bit for each.
    pub deferrable: Vec<Deferred>,
    /// The states whose `elapsed()` is read.
    pub clocks: BTreeSet<StateId>,
    /// Whether any state has an `update` block or a transition with a `for`.
    pub has_updates: bool,
    /// Whether more than one leaf can be active.
    pub has_regions: bool,
    /// The room that a machine needs.
    pub capacity: Capacity,
}

/// One state's part of a [`Program`].
#[derive(Clone, Debug, Default)]
pub struct StateCode {
    routines: [Box<[Op]>; Routine::ALL.len()],
    /// Its `on tick` transitions, in priority order.
    pub on_tick: Vec<RowId>,
    /// Its `when` transitions, in priority order.
    pub when: Vec<RowId>,
    /// The nearest state above that has either kind.
    pub polled_above: Option<StateId>,
    /// Its transitions with a `for`, which count the ticks that their guards have held.
    pub counts: Vec<RowId>,
    /// It is done when one state of each list is active. Empty if nothing waits for that.
    pub finals: Vec<Vec<StateId>>,
}

/// What firing a transition does besides its block.
///
/// Of those that fire together, all exits come first, then the blocks, then the entries.
#[derive(Clone, Debug, Default)]
pub struct Transition {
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

/// One instruction.
#[derive(Clone, Debug)]
pub enum Op {
    /// Runs one of a state's routines.
    Call(Routine, StateId),
    /// Makes a state active, and starts its `elapsed()`.
    Activate(StateId),
    /// Makes a state inactive.
    Deactivate(StateId),
    /// Tells the observer.
    Entered(StateId),
    /// Tells the observer.
    Exited(StateId),
    /// Runs a block of actions.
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
