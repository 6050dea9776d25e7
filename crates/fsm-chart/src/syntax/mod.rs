//! Text to tokens to a syntax tree. Every node knows its span, so an edit can be a splice.

pub mod ast;
mod lexer;
mod literal;
mod parser;

pub use lexer::{Role, Token, TokenKind, doc_text, is_name, tokenize};
pub use literal::{Literal, is_invisible, quote, unquote, visible};
pub(crate) use parser::parse_condition;
pub use parser::{Parse, parse};

/// Words that mean something in an expression, and so cannot name a value or a function.
pub const RESERVED: &[&str] = &["as", "else", "false", "for", "if", "in", "let", "none", "true"];

/// The functions that every chart has.
pub const BUILTIN_FUNCTIONS: &[&str] = &["abs", "clamp", "elapsed", "in", "max", "min"];

/// The functions that a chart has unless it declares one of that name.
pub const REPLACEABLE_FUNCTIONS: &[&str] = &["dt", "dt_ticks", "pow", "resumed", "since", "sqrt"];

/// The events that every chart has.
pub const BUILTIN_EVENTS: &[&str] = &["tick", "done"];

/// The types that every chart has.
pub const BUILTIN_TYPES: &[&str] = &["bool", "i32", "f32", "id"];

/// Words that begin something in the body of a machine or a state.
pub const ITEM_KEYWORDS: &[&str] = &[
    "state",
    "parallel",
    "final",
    "history",
    "initial",
    "on",
    "when",
    "after",
    "enter",
    "exit",
    "update",
    "var",
    "const",
    "event",
    "fn",
    "enum",
    "rate",
    "run",
    "task",
    "behaviour",
    "preset",
    "priority",
    "choose",
    "score",
    "buffer",
    "always",
];

/// Words that begin a step of a test.
pub const STEP_KEYWORDS: &[&str] = &["start", "send", "wait", "advance", "set", "expect"];

/// Words that begin something outside the machine.
pub const FILE_KEYWORDS: &[&str] = &[
    "use",
    "const",
    "var",
    "enum",
    "event",
    "fn",
    "task",
    "behaviour",
    "machine",
    "test",
    "layout",
];
