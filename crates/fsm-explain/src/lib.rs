//! Answers questions about a [`Recording`](fsm_record::Recording), with no window.
//!
//! | to ask | use |
//! |---|---|
//! | why an agent did what it did on a tick | [`why`] |
//! | on which ticks a condition holds, a state is entered or a transition fires | [`search`] |
//! | what looks wrong in a run | [`doctor`] |
//! | whether an edited chart would have acted the same | [`replay`] |
//! | what a running machine has just done, in words | [`narrator`] |

#![warn(missing_docs)]

mod calls;
pub mod doctor;
pub mod narrator;
mod progress;
pub mod replay;
pub mod search;
pub mod tasks;
pub mod why;

pub use progress::{Cancelled, Progress};
