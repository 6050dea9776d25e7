//! The vocabulary that a chart and a running machine share: ids, values and arithmetic, and with the
//! feature `alloc` the comparison of two charts.
//!
//! Games reach these through `fsm-core`, tools through `fsm-chart`.

#![warn(missing_docs)]
#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;

#[cfg(feature = "alloc")]
mod diff;
mod ids;
mod number;
#[cfg(feature = "alloc")]
pub mod outline;
#[cfg(feature = "alloc")]
mod symbols;
mod value;

#[cfg(feature = "alloc")]
pub use diff::Diff;
pub use ids::{
    Deferred, EnumId, EventId, FnId, Occasion, RowId, Signal, StateId, StateKind, TimerId, VarId,
    VarKind,
};
pub use number::{Number, pow, sqrt};
#[cfg(feature = "alloc")]
pub use symbols::{RowSymbol, StateSymbol, Symbols};
pub use value::{Id, Scalar, Status, Type, Value};
