//! Sample agents, written on the public API alone, and a way to run them by name.
//!
//! Each of [`villager`], [`guard`], [`miner`], [`wife`] and [`platformer`] is a chart and its host,
//! made to be copied. The rest puts them in a world and records them.

mod demo;
pub mod guard;
pub mod miner;
pub mod platformer;
mod point;
mod role;
mod run;
mod setup;
mod stage;
pub mod villager;
mod what_if;
pub mod wife;
mod worlds;

pub use demo::{Demo, Sample, Setting};
pub use point::Point;
pub use run::Run;
pub use setup::{Edits, Setup, SetupError};
pub use what_if::WhatIf;

/// Every demo.
pub const DEMOS: &[Demo] =
    &[worlds::village::DEMO, worlds::yard::DEMO, worlds::gold_town::DEMO, worlds::level::DEMO];

/// The demo called `name`.
pub fn find(name: &str) -> Result<&'static Demo, SetupError> {
    DEMOS.iter().find(|demo| demo.name == name).ok_or_else(|| SetupError::UnknownDemo {
        name: name.to_owned(),
        known: listed(DEMOS.iter().map(|demo| demo.name)),
    })
}

/// The charts of all demos.
pub fn samples() -> impl Iterator<Item = &'static Sample> + Clone {
    DEMOS.iter().flat_map(|demo| demo.samples)
}

fn listed<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.collect::<Vec<_>>().join(", ")
}
