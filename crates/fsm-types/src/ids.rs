macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident($repr:ty);)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub $repr);

        impl $name {
            /// The id of the item at `index` in its list.
            #[inline]
            pub const fn at(index: usize) -> Self {
                Self(index as $repr)
            }

            /// The item's place in its list.
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A state. States are numbered in written order, so a state's descendants directly follow it.
    StateId(u16);
    /// A transition, numbered in written order.
    RowId(u32);
    /// A declared event.
    EventId(u32);
    /// A variable, of the machine or of a state.
    VarId(u32);
    /// A function that the game supplies.
    FnId(u32);
    /// An enum declared in the chart.
    EnumId(u32);
    /// The timer behind one or more `after` transitions.
    TimerId(u32);
}

impl StateId {
    /// The machine itself, which is the parent of its top-level states.
    pub const ROOT: Self = Self(0);
}

impl EventId {
    /// Stands for any event that the chart does not declare. Only `on _` takes it.
    pub const UNDECLARED: Self = Self(u32::MAX);

    /// Stands for the built-in `failed`, when a failure that nothing takes is dropped.
    pub const FAILED: Self = Self(u32::MAX - 1);
}

/// What a state is, which decides how it is entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StateKind {
    /// A state with no children.
    Leaf,
    /// A state, or the machine, with one active child at a time.
    Compound,
    /// A state whose children are all active at once.
    Parallel,
    /// A leaf that tells its parent it is done.
    Final,
    /// A target that returns to where its parent was left. It is never active.
    History {
        /// Whether it remembers the leaves, not only the parent's child.
        deep: bool,
    },
}

impl StateKind {
    /// Whether the state can be active with nothing active below it.
    #[inline]
    pub const fn is_leaf(self) -> bool {
        matches!(self, Self::Leaf | Self::Final)
    }

    /// Whether this is a history state, deep or shallow.
    #[inline]
    pub const fn is_history(self) -> bool {
        matches!(self, Self::History { .. })
    }
}

/// Something that is offered to the transitions of the active states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Signal {
    /// The built-in `tick`.
    Tick,
    /// An event, from the game or from the chart itself.
    Event(EventId),
    /// The built-in `done` of one state.
    Done(StateId),
    /// A timer that has run out.
    Timer(TimerId),
    /// The built-in `failed` of one state.
    Failed(StateId),
}

/// Code that a machine will run at the start of its next call. An edit to its chart has moved it,
/// and there was no host to call at the time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Deferred {
    /// The `exit` block of a state that is no longer active.
    Exit(StateId),
    /// The `enter` block of a state, and for a final one its `done`.
    Enter(StateId),
    /// The block of a state's `initial`, or of a history's default.
    Initial(StateId),
    /// The start value of a state's variable.
    Var(VarId),
    /// The delay of a timer.
    Timer(TimerId),
    /// The start of a state's task.
    Task(StateId),
}

/// Why a state with `choose` picks among its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Occasion {
    /// It has no active child: it was just entered, or has left one that was done.
    Start,
    /// The timer of its `every` has run out.
    Timer,
    /// A failure has climbed out of its child.
    Failure,
}

/// Where a variable comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VarKind {
    /// It is written with `var`.
    Declared,
    /// An argument of its state. It keeps its value for a history to return to.
    StateArgument {
        /// Whether its state can be entered without a value for it.
        has_default: bool,
    },
    /// An argument of a behaviour that is computed on entry.
    BehaviourArgument,
    /// A value that its state's task was started with. Its name is like `go(goal)`.
    TaskArgument,
    /// The last answer of its state's task. Its name is like `go()`.
    TaskStatus,
    /// The ticks since its state was last left. Its name is `(since)`.
    Since,
    /// The agent's preset.
    Preset,
    /// A child's score at its parent's last choice, or NaN if it was left out. Its name is like `score(Eat)`.
    Score,
    /// Whether a `buffer` holds an event. Its name is like `held(jump)`.
    Held,
    /// What a choice or a buffer remembers besides.
    Bookkeeping,
    /// A clock, a count or a timer of a state, as it was left, for `history keep`.
    Kept,
}

impl VarKind {
    /// Whether the chart's text has it as a variable or an argument.
    pub const fn is_written(self) -> bool {
        matches!(self, Self::Declared | Self::StateArgument { .. } | Self::BehaviourArgument)
    }

    /// Whether the machine keeps it for itself, so that tools do not list it.
    pub const fn is_internal(self) -> bool {
        !self.is_written() && !matches!(self, Self::Preset | Self::Score | Self::Held)
    }

    /// Whether it is a field of `Vars`, if it belongs to the machine itself.
    pub const fn is_in_vars(self) -> bool {
        matches!(self, Self::Declared | Self::Preset)
    }

    /// Whether it belongs to a task.
    pub const fn is_of_task(self) -> bool {
        matches!(self, Self::TaskArgument | Self::TaskStatus)
    }

    /// Whether its value matters while its state is not active.
    pub const fn outlives_state(self) -> bool {
        matches!(self, Self::StateArgument { .. } | Self::Since)
    }
}
