//! State machines for game AI, checked at compile time.
//!
//! [`machine!`] turns a chart into Rust. The crate is `no_std`, and a machine never allocates.
//!
//! ```
//! fsm_core::machine! {
//!     machine Door {
//!         event push;
//!         fn creak();
//!
//!         state Shut { on push -> Open { creak(); } }
//!         state Open { after 2 -> Shut; }
//!     }
//! }
//! use door::{Vars, event::Push, outcome::OpenTick, state::Open};
//!
//! struct Speaker(u32);
//!
//! impl door::Host for Speaker {
//!     fn creak(&mut self) {
//!         self.0 += 1;
//!     }
//! }
//!
//! let mut speaker = Speaker(0);
//!
//! // The run-time form takes any event, and says whether a transition took it.
//! let mut door = Door::new(Vars::default(), &mut speaker);
//! assert!(door.send(Push, &mut speaker).taken());
//! assert!(!door.send(Push, &mut speaker).taken());
//! assert!(door.is_in::<Open>());
//!
//! // With typestates the second push would not compile.
//! let open = Door::start(Vars::default(), &mut speaker).send(Push, &mut speaker);
//! match open.tick(&mut speaker) {
//!     OpenTick::Open(_) => assert_eq!(speaker.0, 2),
//!     OpenTick::Shut(_) => unreachable!("it stays open for two ticks"),
//! }
//! ```
//!
//! | feature | adds | needs |
//! |---|---|---|
//! | `alloc` | snapshots, and saves that stay in memory | `alloc` |
//! | `serde` | saves in any serde format | `alloc` |
//! | `interpreter` | running charts that are loaded as text | `std` |
//! | `hot-reload` | makes [`hot`] machines follow their chart's file | `std` |

#![warn(missing_docs)]
#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "interpreter")]
extern crate std;

mod agenda;
mod choice;
mod clock;
mod conflicts;
mod deferred;
mod family;
pub mod hot;
#[cfg(feature = "interpreter")]
pub mod interpreter;
mod machine;
mod observer;
mod part;
mod preset;
mod report;
mod ring;
#[cfg(feature = "alloc")]
mod save;
#[cfg(feature = "alloc")]
mod snapshot;
mod step;
pub mod table;
mod typestate;
#[cfg(feature = "serde")]
mod vars_serde;

pub use clock::Clock;
pub use family::{SharedEvent, SharedVars};
pub use fsm_macros::{library, machine};
pub use fsm_types::{
    Deferred, EnumId, EventId, FnId, Id, Occasion, RowId, Scalar, Signal, StateId, StateKind,
    Status, TimerId, Type, Value, VarId, VarKind,
};
#[cfg(feature = "alloc")]
#[doc(hidden)]
pub use fsm_types::{RowSymbol, StateSymbol, Symbols};
pub use machine::{ChartEvent, Machine, Runs, Variables};
pub use observer::{Call, Observer};
pub use part::Part;
pub use preset::{ActivePreset, Preset};
pub use report::{Fault, FaultKind, MAX_STEPS, Report};
#[cfg(feature = "alloc")]
pub use save::{Loss, LossKind, Save, SaveError};
#[cfg(feature = "alloc")]
pub use snapshot::Snapshot;
pub use step::{EventOf, Input, Step, VarsOf};
pub use table::Table;
pub use typestate::{Accepted, At, Handle, Outcome, State, StateVisitor, Typestate, Within};

/// For generated code only. Nothing here is stable.
#[doc(hidden)]
pub mod __private {
    #[cfg(feature = "serde")]
    pub use alloc::vec::Vec;

    pub use fsm_types::{Number, pow, sqrt};
    #[cfg(feature = "serde")]
    pub use serde;

    pub use crate::agenda::{Agenda, elapsed};
    pub use crate::choice::{best, displaces, score, total, weighted};
    pub use crate::conflicts::{Choice, Precedence, resolve_conflicts, take_or_hold};
    pub use crate::deferred::DeferredSet;
    pub use crate::family::{SharedEnum, variant};
    pub use crate::machine::debug;
    pub use crate::part::Parts;
    pub use crate::preset::{active, start_vars};
    pub use crate::report::StepCounter;
    pub use crate::ring::Ring;
    #[cfg(feature = "serde")]
    pub use crate::vars_serde::{deserialize_vars, serialize_vars};

    pub use crate::typestate::{Accepts, Inherits, at};
}
