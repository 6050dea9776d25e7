//! The `machine!` and `library!` macros. Use them through `fsm-core`.

#![warn(missing_docs)]

mod file;
mod inline;
mod report;

use proc_macro::TokenStream;

/// Turns a chart into Rust: `machine!("villager.fsm")`, or `machine! { machine Villager { … } }`.
///
/// A path is relative to the folder of the crate's `Cargo.toml`. For `machine Villager` this makes
/// the struct `Villager`, which is the run-time form, and a module `villager` that holds:
///
/// | | |
/// |---|---|
/// | `Host` | the trait with the chart's `fn`s, for the game to implement |
/// | `Vars` | the machine's variables; its `Default` has their start values |
/// | `Event`, `event::…` | the events, as one enum and as a struct each |
/// | `State`, `state::…` | the states, as one enum and as a type each |
/// | `outcome::…` | the enums that typestate steps return, such as `HangTick` |
/// | each `enum` of the chart | as a Rust enum |
/// | `Preset` | its presets, if it has any; `Preset::Elite.vars()` starts an agent with one |
///
/// The [module](library!) of each library that the chart `use`s must be in scope.
///
/// Errors in the chart, and the lints `unreachable` and `shadowed`, fail the build. Other lints
/// are warnings.
#[proc_macro]
pub fn machine(input: TokenStream) -> TokenStream {
    let input = proc_macro2::TokenStream::from(input);
    match file::literal(input.clone()) {
        Some(path) => file::expand(&path, false).into(),
        None => inline::expand(input).into(),
    }
}

/// Turns a library into a module that is named after its file: `library!("charts/fighter.fsm")`.
///
/// The module `fighter` holds the library's `Host`, `Event`, `event::…`, `Vars` and enums. Each machine
/// that uses the library shares them, in any crate that has `fighter` in scope.
#[proc_macro]
pub fn library(input: TokenStream) -> TokenStream {
    let here = proc_macro2::Span::call_site();
    match file::literal(input.into()) {
        Some(path) => file::expand(&path, true).into(),
        None => {
            report::error("expected the path of a library: `library!(\"fighter.fsm\")`", here, here)
                .into()
        }
    }
}
