//! The `fsm` binary, driven as a person or a script drives it.

mod check;
mod convert;
mod docs;
mod doctor;
mod failures;
mod files;
mod libraries;
mod record;
mod replay;
mod run;
mod sandbox;
mod test;
