//! A draft as a [`Document`], for the printer.

use fsm_chart::document::{self, Binding, Document, Notes, Param, Signature, State};
use fsm_chart::{Chart, Lint, limits};

use super::comments::{dedented, prose, quoted};
use super::{Action, Draft, Entry, Key, Kind, Row, STANDS_FOR, Trigger};

impl Draft {
    /// The states in written order, the machine first.
    pub(super) fn written_order(&self) -> Vec<Key> {
        let mut order = Vec::new();
        let mut pending = vec![Key::MACHINE];
        while let Some(state) = pending.pop() {
            order.push(state);
            pending.extend(self.tree[state].children.iter().rev());
        }
        order
    }

    pub(super) fn to_document(&self) -> Document {
        let mut states = self.written_order().into_iter().map(|state| self.state(state));
        let vars = self.vars.iter().map(|var| Binding {
            name: var.name.word.clone(),
            value: var.start.clone(),
            r#type: Some(var.ty.name().into()),
            notes: docs(var.name.label.as_ref().map(|original| quoted(STANDS_FOR, original))),
        });
        let events = self.events.iter().map(|event| Signature {
            name: event.word.clone(),
            label: event.label.clone(),
            params: Vec::from_iter(self.payload(&event.word).iter().map(|(name, ty)| Param {
                name: name.clone(),
                r#type: ty.name().into(),
                default: None,
            })),
            ..Signature::default()
        });
        let mut functions = Vec::from_iter(&self.functions);
        functions.sort_unstable_by_key(|(_, (number, _))| number);
        let functions = functions.into_iter().map(|(function, (_, name))| {
            let needs_docs = function.purpose != STANDS_FOR || function.code != *name;
            Signature {
                name: name.clone(),
                result: function.result.map(|ty| ty.name().into()),
                notes: docs(needs_docs.then(|| quoted(function.purpose, &function.code))),
                ..Signature::default()
            }
        });
        let capacity = self.backlog.next_power_of_two().min(limits::CAPACITY);
        Document {
            capacity: (capacity > Chart::DEFAULT_CAPACITY).then_some(capacity),
            events: events.collect(),
            functions: functions.collect(),
            machine: State { vars: vars.collect(), ..states.next().unwrap_or_default() },
            states: states.collect(),
            ..Document::default()
        }
    }

    fn state(&self, key: Key) -> State {
        let node = &self.tree[key];
        let body = &self[key];
        let name = self.paths.name(key);
        let original =
            name.label.as_ref().filter(|&it| node.label.as_ref().is_some_and(|label| label != it));
        let original = original.map(|original| quoted(STANDS_FOR, original));
        let mut notes = docs(prose(&body.docs.join("\n")).into_iter().chain(original));
        let mut remarks = comments(&body.comments);
        if node.kind.is_history() {
            notes.comments.append(&mut remarks);
        }
        let first_child = self.tree.substates(key).next();
        let needs_saying =
            |it: &&Entry| !it.actions.is_empty() || it.targets != first_child.as_slice();
        let entry = |entry: &Entry| document::Entry {
            to: self.full_paths(&entry.targets),
            actions: self.statements(&entry.actions),
            ..Default::default()
        };
        State {
            name: name.word.clone(),
            parent: node.parent.map(|parent| self.full_path(parent)).unwrap_or_default(),
            kind: match node.kind {
                Kind::Machine | Kind::State => document::Kind::State,
                Kind::Parallel => document::Kind::Parallel,
                Kind::Final => document::Kind::Final,
                Kind::History { deep: false } => document::Kind::History,
                Kind::History { deep: true } => document::Kind::DeepHistory,
            },
            label: node.label.clone().or(name.label.clone()).filter(|label| *label != name.word),
            notes,
            remarks,
            position: body.position,
            initial: body.initial.as_ref().filter(needs_saying).map(entry),
            enter: self.statements(&body.enter),
            update: self.statements(&body.update),
            exit: self.statements(&body.exit),
            rows: body.rows.iter().map(|row| self.row(row)).collect(),
            ..State::default()
        }
    }

    fn row(&self, row: &Row) -> document::Row {
        let mut written = document::Row {
            notes: Notes {
                comments: comments(&row.comments),
                allow: Vec::from_iter(row.is_blocking.then(|| Lint::Hides.name().to_owned())),
                ..Notes::default()
            },
            r#if: row.guard.clone(),
            to: self.full_paths(&row.entry.targets),
            local: row.stays_inside,
            actions: self.statements(&row.entry.actions),
            ..Default::default()
        };
        match &row.trigger {
            Trigger::On(events) => {
                written.on = events.split(" | ").map(str::to_owned).collect();
                let payload = self.payload(events).iter().filter(|_| !row.reads.is_empty());
                written.bind = Vec::from_iter(payload.map(|(name, _)| {
                    if row.reads.contains(name) { name.clone() } else { "_".to_owned() }
                }));
            }
            Trigger::After(delay) => written.after = Some(delay.clone()),
            Trigger::When => written.when = written.r#if.take().or(Some("true".into())),
        }
        written
    }

    pub(super) fn statements(&self, actions: &[Action]) -> Vec<String> {
        let branch = |(condition, actions): &(Option<String>, Vec<Action>)| {
            let head = condition.as_ref().map(|it| format!("if {it} ")).unwrap_or_default();
            let body = self.statements(actions).into_iter().map(|it| document::terminated(&it));
            format!("{head}{{\n{}}}", String::from_iter(body))
        };
        let lines = actions.iter().flat_map(|action| match action {
            Action::Statement(statement) => vec![statement.clone()],
            Action::Post { verb, event, values, delay } => {
                let given = |name: &String| values.iter().find(|it| it.0 == *name).map(|it| &*it.1);
                let values = Vec::from_iter(
                    self.payload(event).iter().map(|(name, ty)| given(name).unwrap_or(ty.zero())),
                );
                let values = if values.is_empty() {
                    String::new()
                } else {
                    format!("({})", values.join(", "))
                };
                let delay = delay.as_ref().map(|it| format!(" after {it}")).unwrap_or_default();
                vec![format!("{verb} {event}{values}{delay}")]
            }
            Action::Comment(text) => {
                dedented(text).iter().map(|it| document::comment("//", it)).collect()
            }
            Action::If(branches) => {
                vec![Vec::from_iter(branches.iter().map(branch)).join(" else ")]
            }
        });
        lines.collect()
    }

    /// Without the machine's name.
    pub fn full_path(&self, state: Key) -> String {
        Vec::from_iter(self.tree.descent(state)[1..].iter().map(|&step| self.name(step))).join(".")
    }

    fn full_paths(&self, states: &[Key]) -> Vec<String> {
        states.iter().map(|&state| self.full_path(state)).collect()
    }
}

fn docs(paragraphs: impl IntoIterator<Item = String>) -> Notes {
    Notes { docs: Vec::from_iter(paragraphs).join("\n"), ..Notes::default() }
}

fn comments(texts: &[String]) -> Vec<String> {
    texts.iter().flat_map(|text| dedented(text)).collect()
}
