//! Runs agents into a recording. A [`Run`] depends on its [`Setup`] alone, so it can be repeated
//! with an edited chart, or branched with a [`WhatIf`].
//!
//! It knows no chart or world: a [`Demo`] brings those. Any release may change this crate.

mod actor;
mod chart_slot;
mod demo;
mod run;
mod setup;
mod what_if;

pub use actor::{Actor, AnyActor, Group, Spawner, set_var};
pub use demo::{Demo, Sample, Setting};
pub use run::Run;
pub use setup::{Edits, Setup, SetupError};
pub use what_if::WhatIf;

fn listed<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.collect::<Vec<_>>().join(", ")
}
