//! The numeric and boolean part of ECMAScript's expressions, translated into the chart's.
//!
//! Whatever lies outside that part yields `None`, and is left for the game to supply.

mod infer;
mod lexer;
mod parser;
mod translate;

pub use infer::{Assignment, infer};
pub use parser::{Expr, parse};
pub use translate::{Scope, condition, value};

/// What `code` says, if it is one string literal without escapes.
pub fn string_literal(code: &str) -> Option<&str> {
    match lexer::tokenize(code)?[..] {
        [lexer::Token::Text(text)] => Some(text),
        _ => None,
    }
}
