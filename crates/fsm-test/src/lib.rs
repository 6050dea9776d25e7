//! Runs the tests that are written in a chart. Add it under `[dev-dependencies]`.
//!
//! | to | use |
//! |---|---|
//! | run a chart's tests under `cargo test`, on the compiled machine | [`tests!`] |
//! | start a compiled machine in a state, in a Rust test | [`start_in`] |
//! | run them in a tool, on the interpreter | [`run`], [`record`], [`Coverage`] |

#![warn(missing_docs)]

mod compiled;
mod coverage;
mod explanation;
mod mock;
mod recording;
mod runner;
mod subject;

pub use compiled::start_in;
pub use coverage::Coverage;
pub use fsm_macros::tests;
pub use mock::{Answer, MockHost};
pub use recording::{record, record_to_temp_file};
pub use runner::{Failure, run};

/// For generated code only. Nothing here is stable.
#[doc(hidden)]
pub mod __private {
    pub use crate::compiled::assert_passes;
}
