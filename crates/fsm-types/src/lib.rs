//! The vocabulary that a chart and a running machine share: ids, values and arithmetic.
//!
//! Games reach these through `fsm-core`, tools through `fsm-chart`.
#![no_std]

mod ids;
mod number;
mod value;

pub use ids::{EnumId, EventId, FnId, RowId, Signal, StateId, StateKind, TimerId, VarId};
pub use number::Number;
pub use value::{Id, Scalar, Type, Value};
