//! Sample agents, written on the public API alone, and a way to run them by name.
//!
//! Each of [`villager`], [`guard`], [`miner`], [`wife`] and [`platformer`] is a chart and its host,
//! made to be copied, and [`skirmish`] is a roster of them. The rest puts them in a world and records them.

#![warn(missing_docs)]

pub mod guard;
pub mod miner;
pub mod platformer;
mod point;
mod sight;
pub mod skirmish;
pub mod villager;
pub mod wife;
mod worlds;

pub use fsm_sim::{Demo, Run, Sample, Setting, Setup, SetupError, WhatIf};
pub use point::Point;

/// Every demo.
pub const DEMOS: &[Demo] = &[
    worlds::village::DEMO,
    worlds::yard::DEMO,
    worlds::gold_town::DEMO,
    worlds::level::DEMO,
    worlds::battle::DEMO,
];

/// The charts of all demos.
pub fn samples() -> impl Iterator<Item = &'static Sample> + Clone {
    DEMOS.iter().flat_map(|demo| demo.samples)
}
