//! The inspector and the editor in a web page. `site/` has the page itself, and the program that builds it.

pub mod address;
#[cfg(target_family = "wasm")]
mod app;
pub mod files;
