//! JavaScript and TypeScript, as far as they can be followed without running them.
//!
//! [`Evaluator`] finds what an expression stands for. One over numbers and booleans is an [`Expr`], which
//! is translated into the chart's language. Whatever lies outside that is left for the game to supply.

mod evaluate;
mod expr;
mod functions;
mod infer;
mod parse;
mod scopes;
mod translate;
mod value;

pub use evaluate::Evaluator;
pub use expr::{Expr, Operator};
pub use infer::{Assigned, Assignment, field_types, infer};
pub use parse::{formula, span, string_literal, template_formula, with_program};
pub use scopes::ScopeId;
pub use translate::{Scope, condition, value};
pub use value::{Kind, Property, Value};
