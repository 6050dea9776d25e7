//! A draft as chart text. Indentation is left to the formatter.

use fsm_chart::syntax::quote;
use fsm_chart::{Chart, limits};

use super::comments::{comment, doc_comment, prose};
use super::{Action, Draft, Entry, Key, Kind, Name, Row, STANDS_FOR, Trigger};

pub struct Printed {
    pub text: String,
    /// The states in written order, the machine first.
    pub states: Vec<Key>,
    /// The rows in written order: each one's state, and its place among that state's rows.
    pub rows: Vec<(Key, usize)>,
}

pub fn print(draft: &Draft) -> Printed {
    let mut printer = Printer {
        draft,
        out: Printed { text: String::new(), states: Vec::new(), rows: Vec::new() },
    };
    if draft.backlog > Chart::DEFAULT_CAPACITY {
        printer.line(&format!(
            "#[capacity({})]",
            draft.backlog.next_power_of_two().min(limits::CAPACITY)
        ));
    }
    printer.state(Key::MACHINE);
    printer.layout();
    printer.out
}

struct Printer<'a> {
    draft: &'a Draft,
    out: Printed,
}

impl Printer<'_> {
    fn push(&mut self, text: &str) {
        self.out.text.push_str(text);
    }

    fn line(&mut self, text: &str) {
        self.push(text);
        self.push("\n");
    }

    fn state(&mut self, state: Key) {
        let (node, body) = (&self.draft.tree[state], &self.draft[state]);
        self.out.states.push(state);
        if node.kind.is_history() {
            self.comments(&body.comments);
        }
        self.push(&prose(&body.docs.join("\n")));
        let mut name = self.draft.paths.name(state).clone();
        if let Some(label) = &node.label {
            if let Some(original) = name.label.filter(|original| original != label) {
                self.push(&doc_comment(STANDS_FOR, &original));
            }
            name.label = Some(label.clone()).filter(|label| *label != name.word);
        }
        let header = format!("{} {}", keyword(node.kind), labelled(&name));
        if node.kind.is_history() {
            self.push(&header);
            return match body.initial.as_ref().zip(node.parent) {
                Some((default, parent)) => self.entry(" -> ", parent, default),
                None => self.line(";"),
            };
        }
        let does_nothing = body.enter.is_empty() && body.exit.is_empty() && body.rows.is_empty();
        if does_nothing && body.comments.is_empty() && node.children.is_empty() {
            return self.line(&format!("{header};"));
        }
        self.line(&format!("{header} {{"));
        if node.kind == Kind::Machine {
            self.declarations();
        }
        self.behaviour(state);
        self.line("");
        for &child in &node.children {
            self.state(child);
        }
        self.line("}");
    }

    fn declarations(&mut self) {
        for var in &self.draft.vars {
            if let Some(original) = &var.name.label {
                self.push(&doc_comment(STANDS_FOR, original));
            }
            self.line(&format!("var {}: {} = {};", var.name.word, var.ty.name(), var.start));
        }
        self.line("");
        for event in &self.draft.events {
            self.line(&format!("event {};", labelled(event)));
        }
        self.line("");
        let mut functions: Vec<_> = self.draft.functions.iter().collect();
        functions.sort_unstable_by_key(|(_, (number, _))| number);
        for (function, (_, name)) in functions {
            if function.purpose != STANDS_FOR || function.code != *name {
                self.push(&doc_comment(function.purpose, &function.code));
            }
            let result = function.result.map(|ty| format!(" -> {}", ty.name())).unwrap_or_default();
            self.line(&format!("fn {name}(){result};"));
        }
        self.line("");
    }

    fn comments(&mut self, comments: &[String]) {
        for text in comments {
            self.push(&comment(text));
        }
    }

    fn behaviour(&mut self, state: Key) {
        let body = &self.draft[state];
        self.comments(&body.comments);
        let first_child = self.draft.tree.substates(state).next();
        let goes_without_saying =
            |entry: &Entry| entry.actions.is_empty() && entry.targets == first_child.as_slice();
        if let Some(initial) = body.initial.as_ref().filter(|initial| !goes_without_saying(initial))
        {
            self.entry("initial ", state, initial);
        }
        for (hook, actions) in [("enter", &body.enter), ("exit", &body.exit)] {
            if !actions.is_empty() {
                self.push(hook);
                self.block(actions);
            }
        }
        for (at, row) in body.rows.iter().enumerate() {
            self.out.rows.push((state, at));
            self.row(state, row);
        }
    }

    fn row(&mut self, source: Key, row: &Row) {
        self.comments(&row.comments);
        self.push(&match (&row.trigger, &row.guard) {
            (Trigger::On(events), Some(guard)) => format!("on {events} if {guard}"),
            (Trigger::On(events), None) => format!("on {events}"),
            (Trigger::After(delay), Some(guard)) => format!("after {delay} if {guard}"),
            (Trigger::After(delay), None) => format!("after {delay}"),
            (Trigger::When, guard) => format!("when {}", guard.as_deref().unwrap_or("true")),
        });
        let dot = if row.stays_inside { "." } else { "" };
        self.targets(" -> ", dot, source, &row.entry.targets);
        self.ending(&row.entry.actions);
    }

    fn entry(&mut self, lead: &str, scope: Key, entry: &Entry) {
        self.targets(lead, "", scope, &entry.targets);
        self.ending(&entry.actions);
    }

    fn targets(&mut self, lead: &str, dot: &str, scope: Key, targets: &[Key]) {
        for (at, &target) in targets.iter().enumerate() {
            let before = if at == 0 { lead } else { ", " };
            self.push(&format!("{before}{dot}{}", self.draft.path(scope, target)));
        }
    }

    fn ending(&mut self, actions: &[Action]) {
        if actions.is_empty() { self.line(";") } else { self.block(actions) }
    }

    fn block(&mut self, actions: &[Action]) {
        self.line(" {");
        for action in actions {
            match action {
                Action::Statement(statement) => self.line(&format!("{statement};")),
                Action::Comment(text) => self.push(&comment(text)),
                Action::If(branches) => self.branches(branches),
            }
        }
        self.line("}");
    }

    fn branches(&mut self, branches: &[(Option<String>, Vec<Action>)]) {
        for (at, (condition, actions)) in branches.iter().enumerate() {
            if at > 0 {
                self.push("else ");
            }
            if let Some(condition) = condition {
                self.push(&format!("if {condition}"));
            }
            self.block(actions);
        }
    }

    fn layout(&mut self) {
        let draft = self.draft;
        let entry = |&state: &Key| {
            let [x, y] = draft[state].position?;
            Some(format!("{}: {x}, {y};\n", draft.path(Key::MACHINE, state)))
        };
        let entries: String = self.out.states.iter().filter_map(entry).collect();
        if !entries.is_empty() {
            self.line(&format!("layout {{\n{entries}}}"));
        }
    }
}

fn keyword(kind: Kind) -> &'static str {
    match kind {
        Kind::Machine => "machine",
        Kind::State => "state",
        Kind::Parallel => "parallel",
        Kind::Final => "final",
        Kind::History { deep: false } => "history",
        Kind::History { deep: true } => "history deep",
    }
}

fn labelled(name: &Name) -> String {
    match &name.label {
        Some(label) => format!("{} {}", name.word, quote(label)),
        None => name.word.clone(),
    }
}
