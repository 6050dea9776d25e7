//! The tree of states, and where entering each of them leads.

use std::collections::HashMap;

use super::{Checker, decl};
use crate::model::{Block, Decl, Entry, State};
use crate::syntax::ast::{self, Item, ItemKind, StateKeyword};
use crate::{Code, Diagnostic, Span, StateId, StateKind};

/// Stands in for a machine that did not parse, so that every chart has a root.
static NO_MACHINE: ast::State = ast::State {
    keyword: StateKeyword::Machine,
    name: ast::Name { text: String::new(), span: Span::at(0) },
    label: None,
    default: None,
    body: None,
    items: Vec::new(),
};

impl<'a> Checker<'a> {
    pub(super) fn declare_states(&mut self) {
        match &self.file.machine {
            Some(item @ Item { kind: ItemKind::State(machine), .. }) => {
                self.apply_attributes(item);
                self.declare_state(
                    decl(item, &machine.name, machine.label.as_ref()),
                    machine,
                    None,
                );
            }
            _ => self.declare_state(Decl::default(), &NO_MACHINE, None),
        }
        let root = &self.chart()[StateId::ROOT];
        if root.children.is_empty() && self.parsed_cleanly {
            let error =
                Diagnostic::error(Code::Target, root.decl.name_span, "the machine has no states");
            self.error(error.help("add one, such as `state Idle;`"));
        }
    }

    fn declare_state(&mut self, decl: Decl, written: &'a ast::State, parent: Option<StateId>) {
        let is_child = |item: &Item| match &item.kind {
            ItemKind::State(child) => !matches!(child.keyword, StateKeyword::History { .. }),
            _ => false,
        };
        let kind = match (written.keyword, written.items.iter().any(is_child)) {
            (StateKeyword::History { deep }, _) => StateKind::History { deep },
            (StateKeyword::Final, false) => StateKind::Final,
            (_, false) => StateKind::Leaf,
            (StateKeyword::Parallel, true) => StateKind::Parallel,
            (_, true) => StateKind::Compound,
        };
        self.written.push(written);
        let id = self.out.chart.add_state(decl, kind, parent);
        if let Some(first) = self.paths.insert(parent, &written.name.text, id) {
            self.duplicate("states", &written.name, self.chart()[first].decl.name_span);
            self.out.graph_is_whole = false;
        }
        for item in &written.items {
            self.apply_attributes(item);
            if let ItemKind::State(child) = &item.kind {
                self.check_nesting(written, child);
                self.declare_state(
                    super::decl(item, &child.name, child.label.as_ref()),
                    child,
                    Some(id),
                );
            }
        }
    }

    pub(super) fn state_mut(&mut self, state: StateId) -> &mut State {
        &mut self.out.chart.states[state.index()]
    }

    fn check_nesting(&mut self, parent: &ast::State, child: &ast::State) {
        let (message, help) = match (parent.keyword, child.keyword) {
            (StateKeyword::Final, _) => (
                "a final state has no states inside it",
                format!("make `{}` a `state`", parent.name.text),
            ),
            (StateKeyword::Parallel, StateKeyword::Final) => (
                "a region cannot be final",
                format!("put `{}` inside the region that it ends", child.name.text),
            ),
            _ => return,
        };
        self.error(Diagnostic::error(Code::Misplaced, child.name.span, message).help(help));
    }

    /// Fills in each state's `initial` and each history state's default.
    pub(super) fn lower_entries(&mut self) {
        let mut first_without_default = HashMap::new();
        for id in self.chart().state_ids() {
            let written = self.written[id.index()];
            let entry = match (self.chart()[id].kind, self.chart()[id].parent) {
                (StateKind::History { deep }, Some(parent)) => {
                    let first = match written.default {
                        None => *first_without_default.entry((parent, deep)).or_insert(id),
                        Some(_) => id,
                    };
                    if first == id {
                        self.history_default(id, parent, written)
                    } else {
                        // Twins are empty at the same times, so one copy of `initial` serves all.
                        Entry { targets: vec![first], block: Block::default() }
                    }
                }
                _ => self.initial(id, written),
            };
            self.state_mut(id).initial = entry;
        }
    }

    fn initial(&mut self, state: StateId, written: &'a ast::State) -> Entry {
        let mut first: Option<(Span, Entry)> = None;
        for item in &written.items {
            let ItemKind::Initial(entry) = &item.kind else { continue };
            let entry = self.entry(state, entry);
            match &first {
                Some((span, _)) => self.error(
                    Diagnostic::error(Code::Duplicate, item.keyword, "a state has one `initial`")
                        .related(*span, "the first is here")
                        .help("to start several regions, name them together: `initial A, B;`"),
                ),
                None => first = Some((item.keyword, entry)),
            }
        }
        first.map_or_else(|| self.first_child(state), |(_, entry)| entry)
    }

    fn history_default(
        &mut self,
        history: StateId,
        parent: StateId,
        written: &'a ast::State,
    ) -> Entry {
        if self.chart()[parent].children.is_empty() && self.parsed_cleanly {
            let message =
                format!("the history state `{}` has no states to return to", written.name.text);
            let error = Diagnostic::error(Code::History, written.name.span, message);
            self.error(error.help("put it beside the states that it should remember"));
        }
        if let Some(default) = &written.default {
            return self.entry(parent, default);
        }
        let chart = self.chart();
        let initial = &chart[parent].initial;
        let is_sibling_history = |&target: &StateId| {
            chart[target].kind.is_history() && chart[target].parent == chart[history].parent
        };
        if initial.targets.iter().any(is_sibling_history) {
            self.first_child(parent)
        } else {
            initial.clone()
        }
    }

    fn first_child(&self, state: StateId) -> Entry {
        let State { kind, children, .. } = &self.chart()[state];
        let targets = children.first().filter(|_| *kind == StateKind::Compound).copied();
        Entry { targets: targets.into_iter().collect(), block: Block::default() }
    }

    fn entry(&mut self, parent: StateId, written: &'a ast::Entry) -> Entry {
        let targets = self.targets(
            parent,
            &written.targets,
            Some("a default stays inside its state: name a child, or a state below one"),
        );
        let block = self.block(parent, written.block.as_ref(), &[]);
        Entry { block, targets: targets.unwrap_or_else(|| self.first_child(parent).targets) }
    }

    /// Copies `layout` into the states.
    pub(super) fn place_states(&mut self) {
        for position in self.file.layout.iter().flat_map(|layout| &layout.entries) {
            match self.paths.find(&self.out.chart, StateId::ROOT, &position.path)[..] {
                [state] if state != StateId::ROOT => {
                    self.refer_to_path(&position.path, state);
                    self.state_mut(state).position = Some([position.x, position.y]);
                }
                _ => self.out.stale_positions.push(position.path.clone()),
            }
        }
    }
}
