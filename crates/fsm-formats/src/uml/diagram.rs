//! What a state diagram says, statement by statement.

use std::collections::HashSet;

use fsm_chart::{Span, limits};

use super::lines::Fragment;
use crate::{ImportFailure, past_limit, refusal};

const MAX_STATEMENTS: usize = 200_000;

/// An end of an arrow.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Id<'a> {
    /// `[*]`, where a block starts or ends.
    Dot,
    Named(&'a str),
    /// PlantUML's `[H]`.
    History {
        block: Block<'a>,
        deep: bool,
    },
    Machine,
}

/// The tool whose habits a diagram follows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Uml,
    /// The first line in a state's box is its title.
    Mermaid,
    StateSmith,
    LogicBlocks,
    /// Our own PlantUML.
    Exported,
}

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
    Final,
    Parallel,
    History { deep: bool },
}

pub enum StatementKind<'a> {
    /// A bare name, or one with a description or a shape, or the head of a block.
    State {
        id: Id<'a>,
        description: Option<&'a str>,
        shape: Option<Shape>,
        has_block: bool,
    },
    /// `state X` and no more, which Mermaid does not draw.
    Undrawn(Id<'a>),
    /// `A : text`
    Line {
        id: Id<'a>,
        text: &'a str,
    },
    Arrow {
        from: Id<'a>,
        to: Id<'a>,
        text: &'a str,
    },
    Note {
        about: Option<Id<'a>>,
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
    pub dialect: Dialect,
    /// Those that are written `State[H]`, and so remember all its regions.
    pub whole_histories: HashSet<Id<'a>>,
    /// Each with its message and its help.
    pub warnings: Vec<(Span, &'static str, &'static str)>,
}

impl Diagram<'_> {
    pub fn at(header: Span) -> Self {
        Self {
            title: None,
            header,
            statements: Vec::new(),
            dialect: Dialect::Uml,
            whole_histories: HashSet::new(),
            warnings: Vec::new(),
        }
    }
}

/// Puts a parser's statements into the blocks that are open.
pub struct Builder<'a> {
    pub diagram: Diagram<'a>,
    block: Block<'a>,
    /// For each `{` that is open, the block around it and the statement that opened it.
    open: Vec<(Block<'a>, Span)>,
}

impl<'a> Builder<'a> {
    pub fn new(diagram: Diagram<'a>) -> Self {
        Self { diagram, block: Block { owner: None, region: 0 }, open: Vec::new() }
    }

    pub fn block(&self) -> Block<'a> {
        self.block
    }

    pub fn add(&mut self, kind: StatementKind<'a>, source: Fragment<'a>) {
        self.diagram.statements.push(Statement { kind, block: self.block, source });
    }

    /// Adds a statement that takes all of its line, and gives the nothing that is left.
    pub fn add_line(
        &mut self,
        kind: StatementKind<'a>,
        line: Fragment<'a>,
    ) -> Result<Fragment<'a>, ImportFailure> {
        self.add(kind, line);
        self.check_length(line).map(|()| Fragment::default())
    }

    pub fn check_length(&self, line: Fragment) -> Result<(), ImportFailure> {
        if self.diagram.statements.len() > MAX_STATEMENTS {
            let message = "the diagram is over the limit of 200,000 statements";
            return Err(past_limit(line.span(), message, "split it into several machines"));
        }
        Ok(())
    }

    pub fn open(&mut self, owner: &'a str, head: Fragment) -> Result<(), ImportFailure> {
        if self.open.len() == limits::NESTING {
            let message = format!("blocks are nested past the limit of {} levels", limits::NESTING);
            return Err(past_limit(head.span(), message, "move some up beside their parent"));
        }
        self.open.push((self.block, head.span()));
        self.block = Block { owner: Some(owner), region: 0 };
        Ok(())
    }

    pub fn next_region(&mut self) {
        self.block.region += 1;
    }

    pub fn close(&mut self, line: Fragment) -> Result<(), ImportFailure> {
        let stray = || refusal(line.span(), "this `}` closes no block", "remove it");
        self.block = self.open.pop().ok_or_else(stray)?.0;
        Ok(())
    }

    pub fn finish(mut self) -> Result<Diagram<'a>, ImportFailure> {
        match self.open.pop() {
            Some((_, head)) => Err(refusal(head, "this block is never closed", "end it with `}`")),
            None => Ok(self.diagram),
        }
    }
}
