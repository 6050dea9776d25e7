//! What the tests that cross crates share: random charts, dice, and a trace of all that a machine does.

mod dice;
mod duel;
pub mod random;
mod trace;

pub use dice::Dice;
pub use duel::{TypedStep, duel};
pub use trace::{Note, Trace, assert_legal};

/// Runs the Rust in the manual as doctests.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/first-machine.md")]
#[doc = include_str!("../../docs/rust.md")]
#[doc = include_str!("../../docs/roster.md")]
#[doc = include_str!("../../docs/saves.md")]
#[doc = include_str!("../../docs/recording.md")]
#[doc = include_str!("../../docs/recipes.md")]
#[doc = include_str!("../../docs/platforms.md")]
#[doc = include_str!("../../docs/testing-charts.md")]
struct Manual;
