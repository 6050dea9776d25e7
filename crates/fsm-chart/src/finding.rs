//! The kinds of the doctor's findings. They are known here so that `#[allow(…)]` can name them.

use crate::model::Chart;
use crate::{Span, StateId};

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident = $name:literal,)*) => {
        /// What sort of thing the doctor has found in a run.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum FindingKind {
            $($(#[$doc])* $kind,)*
        }

        impl FindingKind {
            /// Every kind, the gravest first.
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            /// Its name in a report and in `#[allow(…)]`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$kind => $name,)*
                }
            }
        }
    };
}

kinds! {
    /// A machine reported a fault.
    Fault = "fault",
    /// What the chart says is `always` so was not.
    Always = "always",
    /// A value turned NaN.
    Nan = "nan",
    /// A value turned infinite, or reached the limit of an `i32`.
    Overflow = "overflow",
    /// Agents wait for events that only each other send.
    Deadlock = "deadlock",
    /// An event was dropped just before the state that waits for it was entered.
    EarlyEvent = "early_event",
    /// A task never ends, or always fails.
    Task = "task",
    /// A transition's guard holds, but another transition always wins.
    Starved = "starved",
    /// An agent goes round a few states, with hardly any time in each.
    Flicker = "flicker",
    /// An agent is far longer in a state than is usual there.
    Stuck = "stuck",
    /// An agent stands still in a state in which it used to move.
    Stopped = "stopped",
    /// An agent moves about on one spot while its state and variables stand still.
    Dither = "dither",
    /// A timer or a `for` count always starts again before it runs out.
    TimerReset = "timer_reset",
    /// An agent goes on changing state, but no longer reaches one that it used to.
    NoProgress = "no_progress",
    /// No transition took an event.
    Dropped = "dropped",
}

impl FindingKind {
    /// The kind with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.name() == name)
    }
}

impl Chart {
    /// Whether `#[allow(…)]` silences `kind` for what is written at `span`.
    pub fn allows_at(&self, kind: FindingKind, span: Span) -> bool {
        self.allowed_findings.iter().any(|&(allowed, item)| allowed == kind && item.contains(span))
    }

    /// Whether it does so on `state` or above it.
    pub fn allows_in(&self, kind: FindingKind, state: StateId) -> bool {
        self.lineage(state).any(|above| self.allows_at(kind, self[above].decl.name_span))
    }
}
