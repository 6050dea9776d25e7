//! The language server for charts. It puts the answers of `fsm-ide` into the protocol's terms.
//!
//! Any release may change this crate.

mod capabilities;
mod commands;
mod diagnostics;
mod edits;
mod navigation;
mod positions;
mod semantic_tokens;
mod server;
mod transport;
mod uri;

pub use server::Server;
pub use transport::serve;
