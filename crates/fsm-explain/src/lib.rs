//! Answers questions about a [`Recording`](fsm_record::Recording), with no window.
//!
//! | to ask | use |
//! |---|---|
//! | why an agent did what it did on a tick | [`why`] |
//! | on which ticks a condition holds, a state is entered or a transition fires | [`search`] |
//! | when a value last changed, and what changed it | [`changes`] |
//! | how long a stay in each state usually is | [`stays`] |
//! | what looks wrong in a run | [`doctor`] |
//! | whether an edited chart would have acted the same | [`replay`] |
//! | whether each `always` holds for a running machine | [`invariants`] |
//! | what a running machine has just done, in words | [`narrator`] |

#![warn(missing_docs)]

mod calls;
pub mod changes;
pub mod doctor;
pub mod invariants;
pub mod narrator;
mod progress;
pub mod replay;
pub mod search;
pub mod stays;
pub mod tasks;
pub mod why;

pub use progress::{Cancelled, Progress};

/// "1 agent" or "3 agents".
pub fn counted(count: impl std::fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
