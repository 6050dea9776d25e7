//! Sample agents, written on the public API alone, and a way to run them by name.

mod mind;
mod run;
mod village;
pub mod villager;
mod what_if;

pub use run::{Demo, Run, Setting, Setup, SetupError};
pub use what_if::WhatIf;

/// Every demo.
pub const DEMOS: &[Demo] = &[village::DEMO];

/// The demo called `name`.
pub fn find(name: &str) -> Result<&'static Demo, SetupError> {
    DEMOS.iter().find(|demo| demo.name == name).ok_or_else(|| SetupError::UnknownDemo {
        name: name.to_owned(),
        known: DEMOS.iter().map(|demo| demo.name).collect::<Vec<_>>().join(", "),
    })
}
