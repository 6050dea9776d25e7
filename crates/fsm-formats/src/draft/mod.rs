//! A chart under construction, whatever format it comes from.
//!
//! An importer lays out a [`Tree`], wraps it in a [`Draft`], fills in what the states do, and calls
//! [`Draft::finish`]. Code is held as chart text; anything else that a user wrote is held as it was,
//! and made harmless when it is printed.

mod comments;
mod completion;
mod document;
mod events;
mod finish;
mod names;
mod paths;
mod tree;

use std::collections::{HashMap, HashSet};
use std::ops::{Index, IndexMut};

pub use events::{Events, duration, matching};
use fsm_chart::syntax::{BUILTIN_FUNCTIONS, RESERVED};
use fsm_chart::{Code, Diagnostic, Span, limits};
pub use names::{MAX_NAME_LENGTH, Name, Names, condition_name, summary};
use paths::Paths;
pub use tree::{Key, Kind, Tree};

use crate::{ImportFailure, past_limit};

/// Half of what `layout` allows, so that the distance between two corners fits too.
pub const POSITION_LIMIT: f32 = 5e6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Bool,
    I32,
    F32,
}

impl Type {
    fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::I32 => "i32",
            Self::F32 => "f32",
        }
    }

    pub fn zero(self) -> &'static str {
        match self {
            Self::Bool => "false",
            Self::I32 => "0",
            Self::F32 => "0.0",
        }
    }
}

#[derive(Clone)]
pub enum Action {
    /// One statement, without its `;`.
    Statement(String),
    Comment(String),
    /// A `raise` or a `send`. Its event may yet gain other values, which are then zero.
    Post {
        verb: &'static str,
        event: String,
        values: Vec<(String, String)>,
        delay: Option<String>,
    },
    /// Conditions and their blocks. Only the last may lack a condition, and the first may not.
    If(Vec<(Option<String>, Vec<Action>)>),
}

#[derive(Clone, PartialEq, Eq)]
pub enum Trigger {
    /// What follows `on`.
    On(String),
    /// What follows `after`.
    After(String),
    When,
}

#[derive(Clone)]
pub struct Row {
    pub trigger: Trigger,
    /// The values of its event that it uses.
    pub reads: Vec<String>,
    pub guard: Option<String>,
    pub entry: Entry,
    /// Whether the targets are written with a leading dot.
    pub stays_inside: bool,
    /// It is there to keep its event from the states above.
    pub is_blocking: bool,
    pub comments: Vec<String>,
    pub origin: Span,
}

impl Row {
    /// A row with no guard and no actions.
    pub fn new(trigger: Trigger, targets: Vec<Key>, origin: Span) -> Self {
        let entry = Entry::to(targets);
        Self {
            trigger,
            reads: Vec::new(),
            guard: None,
            entry,
            stays_inside: false,
            is_blocking: false,
            comments: Vec::new(),
            origin,
        }
    }

    /// Has it apply only if `condition` holds as well, which is asked first.
    pub fn require(&mut self, condition: &str) {
        self.guard = Some(match &self.guard {
            Some(guard) if guard.contains("||") => format!("{condition} && ({guard})"),
            Some(guard) => format!("{condition} && {guard}"),
            None => condition.to_owned(),
        });
    }
}

/// Where to go, and what to do on the way.
#[derive(Clone, Default)]
pub struct Entry {
    pub targets: Vec<Key>,
    pub actions: Vec<Action>,
}

impl Entry {
    pub fn to(targets: Vec<Key>) -> Self {
        Self { targets, actions: Vec::new() }
    }
}

/// What a state, or the machine, does.
#[derive(Default)]
pub struct Body {
    /// Prose about it.
    pub docs: Vec<String>,
    pub comments: Vec<String>,
    /// Its `initial`, or the default of a history state.
    pub initial: Option<Entry>,
    pub enter: Vec<Action>,
    pub update: Vec<Action>,
    pub exit: Vec<Action>,
    pub rows: Vec<Row>,
    pub position: Option<[f32; 2]>,
}

pub struct Var {
    pub name: Name,
    pub ty: Type,
    pub start: String,
}

/// How the doc comment begins that gives the original of a name.
pub const STANDS_FOR: &str = "Stands for";

/// Foreign code that the game is to supply.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Function {
    /// What to do with the code, in the importer's words.
    pub purpose: &'static str,
    pub code: String,
    pub result: Option<Type>,
}

pub struct Draft {
    tree: Tree,
    paths: Paths,
    bodies: Vec<Body>,
    /// The most events that can be expected to wait in one queue.
    pub backlog: usize,
    pub vars: Vec<Var>,
    events: Vec<Name>,
    payloads: HashMap<String, Vec<(String, Type)>>,
    /// Each function's number in order of first use, and its name.
    functions: HashMap<Function, (usize, String)>,
    function_names: Names,
    warnings: Vec<Diagnostic>,
    told_once: HashSet<&'static str>,
    counted_bytes: usize,
}

impl Index<Key> for Draft {
    type Output = Body;

    fn index(&self, state: Key) -> &Body {
        &self.bodies[state.0]
    }
}

impl IndexMut<Key> for Draft {
    fn index_mut(&mut self, state: Key) -> &mut Body {
        &mut self.bodies[state.0]
    }
}

impl Draft {
    pub fn new(tree: Tree) -> Self {
        Self {
            paths: Paths::new(&tree),
            bodies: tree.keys().map(|_| Body::default()).collect(),
            tree,
            backlog: 0,
            vars: Vec::new(),
            events: Vec::new(),
            payloads: HashMap::new(),
            functions: HashMap::new(),
            function_names: Names::avoiding(RESERVED.iter().chain(BUILTIN_FUNCTIONS).copied()),
            warnings: Vec::new(),
            told_once: HashSet::new(),
            counted_bytes: 0,
        }
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// The name that `state` has in the chart.
    pub fn name(&self, state: Key) -> &str {
        &self.paths.name(state).word
    }

    /// A path that means `state` when it is written in `scope`.
    pub fn path(&self, scope: Key, state: Key) -> String {
        self.paths.path(&self.tree, scope, state)
    }

    /// The test of whether `state` is active, which means the same wherever it is written.
    pub fn is_in(&self, state: Key) -> String {
        format!("in({})", self.paths.absolute(&self.tree, state))
    }

    pub fn warn(&mut self, origin: Span, message: impl Into<String>, help: impl Into<String>) {
        self.warnings.push(Diagnostic::warning(Code::Import, origin, message).help(help));
    }

    /// Warns at the first of many places where the same thing happens.
    pub fn warn_once(&mut self, origin: Span, message: &'static str, help: &str) {
        if self.told_once.insert(message) {
            self.warn(origin, message, help);
        }
    }

    /// Tells that `state` stands for a target that the source does not have.
    pub fn warn_of_placeholder(&mut self, state: Key, origin: Span) {
        let title = &self.tree[state].title;
        let message = format!("there is no state {title:?}, so an empty one is added");
        self.warn(origin, message, "correct the target, or fill in the new state");
    }

    /// Says why `text` has no form in a chart, and gives it back to be kept as a comment.
    pub fn lost(&mut self, text: &str, origin: Span, reason: &str) -> String {
        self.warn(origin, reason, "it stays in the chart as a comment");
        text.to_owned()
    }

    /// Keeps `text` as a comment in `state`, and says why.
    pub fn set_aside(&mut self, state: Key, text: &str, origin: Span, reason: &str) {
        let comment = self.lost(text, origin, reason);
        self[state].comments.push(comment);
    }

    /// A call of `function`. Its first use declares it, with a name like `wanted`.
    pub fn supplied(&mut self, function: Function, wanted: &str) -> String {
        let number = self.functions.len();
        let declare = || (number, self.function_names.claim(wanted, "code").word);
        format!("{}()", self.functions.entry(function).or_insert_with(declare).1)
    }

    /// As [`Self::supplied`], for code that the source spelt out. Its first use warns.
    pub fn call(&mut self, function: Function, wanted: &str, origin: Span) -> String {
        let is_new = !self.functions.contains_key(&function);
        let call = self.supplied(function, wanted);
        if is_new {
            let name = call.trim_end_matches("()");
            let help = "supply that function in the game; its doc comment holds the original";
            self.warn(
                origin,
                format!("this has no form in a chart, and becomes `fn {name}`"),
                help,
            );
        }
        call
    }

    /// Counts what it takes to name `target`.
    pub fn count_target(&mut self, target: Key, origin: Span) -> Result<(), ImportFailure> {
        self.counted(self.full_path(target), origin).map(drop)
    }

    /// Counts what it takes to write `actions` once more.
    pub fn count_actions(&mut self, actions: &[Action], origin: Span) -> Result<(), ImportFailure> {
        self.counted(self.statements(actions).concat(), origin).map(drop)
    }

    /// Passes `code` on, counting it against the limit on text. Whatever can be far longer than its
    /// source goes through here, so that a small file cannot ask for an enormous chart.
    pub fn counted(&mut self, code: String, origin: Span) -> Result<String, ImportFailure> {
        self.counted_bytes += code.len();
        within_text_limit(self.counted_bytes, origin)?;
        Ok(code)
    }
}

pub fn within_text_limit(bytes: usize, origin: Span) -> Result<(), ImportFailure> {
    if bytes > limits::TEXT_BYTES {
        let message = "the chart would be over the limit of 16 MB of text";
        return Err(past_limit(origin, message, "split it into several machines"));
    }
    Ok(())
}
