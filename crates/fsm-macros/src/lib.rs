//! The macros `machine!`, `library!` and `tests!`. Use them through `fsm-core` and `fsm-test`.

#![warn(missing_docs)]

mod file;
mod inline;
mod report;

use file::Output;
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
        Some(path) => file::expand(&path, Output::Machine).into(),
        None => inline::expand(input).into(),
    }
}

/// Turns a library into a module that is named after its file: `library!("charts/fighter.fsm")`.
///
/// The module `fighter` holds the library's `Host`, `Event`, `event::…`, `Vars` and enums. Each machine
/// that uses the library shares them, in any crate that has `fighter` in scope.
#[proc_macro]
pub fn library(input: TokenStream) -> TokenStream {
    of_file(input, Output::Library, "expected the path of a library: `library!(\"fighter.fsm\")`")
}

/// Makes a `#[test]` of each test in a chart: `tests!("guard.fsm")`. They run on the compiled machine.
///
/// The module that `machine!` made of the same file, here `guard`, must be in scope. The tests are in a module
/// `guard_tests`, and are named after their titles.
#[proc_macro]
pub fn tests(input: TokenStream) -> TokenStream {
    of_file(input, Output::Tests, "expected the path of a chart: `tests!(\"guard.fsm\")`")
}

fn of_file(input: TokenStream, output: Output, usage: &str) -> TokenStream {
    let here = proc_macro2::Span::call_site();
    file::literal(input.into())
        .map_or_else(|| report::error(usage, here, here), |path| file::expand(&path, output))
        .into()
}
