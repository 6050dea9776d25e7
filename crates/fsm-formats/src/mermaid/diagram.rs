//! What a state diagram says, statement by statement.

use fsm_chart::Span;

use super::lines::Fragment;

/// The dot where a block starts or ends.
pub const DOT: &str = "[*]";

/// The top of the diagram, the inside of a `state X { … }`, or one of their `--` regions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Block<'a> {
    /// The state whose inside it is.
    pub owner: Option<&'a str>,
    /// How many `--` come before it there.
    pub region: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Choice,
    Fork,
    Join,
}

pub enum StatementKind<'a> {
    /// A bare name, or one with a description or a shape, or the head of a block.
    State {
        id: &'a str,
        description: Option<&'a str>,
        shape: Option<Shape>,
        has_block: bool,
    },
    /// `state X` and no more, which Mermaid does not draw.
    Undrawn(&'a str),
    Arrow {
        from: &'a str,
        to: &'a str,
        text: &'a str,
    },
    Note {
        about: Option<&'a str>,
        text: String,
    },
    /// About the whole diagram.
    Description(String),
    Comment(&'a str),
    Styling,
}

pub struct Statement<'a> {
    pub kind: StatementKind<'a>,
    pub block: Block<'a>,
    pub source: Fragment<'a>,
}

pub struct Diagram<'a> {
    pub title: Option<&'a str>,
    pub header: Span,
    pub statements: Vec<Statement<'a>>,
    /// The names that follow another with only a space between them.
    pub run_ons: Vec<Span>,
}
