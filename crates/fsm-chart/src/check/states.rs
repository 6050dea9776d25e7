//! The tree of states, and where entering each of them leads.

use std::collections::HashMap;

use super::{Checker, Subject, decl};
use crate::model::{BehaviourUse, Decl, Entry, State, Symbol};
use crate::syntax::ast::{self, Item, ItemKind, StateKeyword};
use crate::{Code, Diagnostic, Span, StateId, StateKind};

/// Stands in for a machine that did not parse, so that every chart has a root.
static NO_MACHINE: ast::State = ast::State::holding(Vec::new());

impl<'a> Checker<'a> {
    pub(super) fn declare_states(&mut self) {
        let linked = self.linked;
        let (own, machine) = match linked.machine() {
            Some((item, machine)) => {
                self.apply_attributes(item);
                (decl(item, &machine.name, machine.label.as_ref()), machine)
            }
            None => (Decl::default(), &NO_MACHINE),
        };
        let Subject::Behaviours(batch) = self.subject else {
            self.declare_state(own, machine, linked.root_items().collect(), None, None);
            let root = &self.chart()[StateId::ROOT];
            if root.children.is_empty() && linked.parsed_cleanly {
                let error = Diagnostic::error(
                    Code::Target,
                    root.decl.name_span,
                    "the machine has no states",
                );
                self.error(error.help_for_text("add one, such as `state Idle;`"));
            }
            return;
        };
        let is_declaration = |item: &&Item| {
            use ItemKind::{Always, Buffer, Choose, Hook, Initial, Row, Run, Score, State};
            !matches!(
                item.kind,
                State(_)
                    | Initial(_)
                    | Hook(..)
                    | Row(_)
                    | Run(_)
                    | Choose(_)
                    | Score(_)
                    | Buffer(_)
                    | Always(_)
            )
        };
        self.declare_state(
            own,
            machine,
            linked.root_items().filter(is_declaration).collect(),
            None,
            None,
        );
        for &behaviour in batch {
            self.state_mut(StateId::ROOT).kind = StateKind::Compound;
            let written = linked.behaviours[behaviour].written;
            let decl = self.chart().behaviours[behaviour].decl.clone();
            let used = BehaviourUse { behaviour, span: written.name.span, unstored: Vec::new() };
            self.declare_state(
                decl,
                written,
                written.items.iter().collect(),
                Some(StateId::ROOT),
                Some(used),
            );
        }
    }

    fn declare_state(
        &mut self,
        decl: Decl,
        written: &'a ast::State,
        items: Vec<&'a Item>,
        parent: Option<StateId>,
        behaviour: Option<BehaviourUse>,
    ) {
        let is_child = |item: &&Item| match &item.kind {
            ItemKind::State(child) => !matches!(child.keyword, StateKeyword::History { .. }),
            _ => false,
        };
        let kind = match (written.keyword, items.iter().any(is_child)) {
            (StateKeyword::History { deep, .. }, _) => StateKind::History { deep },
            (StateKeyword::Final { .. }, false) => StateKind::Final,
            (_, false) => StateKind::Leaf,
            (StateKeyword::Parallel, true) => StateKind::Parallel,
            (_, true) => StateKind::Compound,
        };
        let owner = parent.and_then(|parent| self.chart().use_around(parent, written.name.span));
        let id = self.out.chart.add_state(decl, kind, parent);
        let state = self.state_mut(id);
        state.behaviour = behaviour;
        state.owner = owner;
        state.keeps = matches!(written.keyword, StateKeyword::History { keeps: true, .. });
        state.is_failure =
            kind == StateKind::Final && written.keyword == StateKeyword::Final { failed: true };
        self.written.push(written);
        self.items.push(items.clone());
        self.current = id;
        // A behaviour and the one that replaces it have the same name.
        if let Some(first) = self
            .paths
            .insert(&self.out.chart, id, &written.name.text)
            .filter(|_| !self.chart().is_definition(id))
        {
            self.duplicate("states", &written.name, self.chart()[first].decl.name_span);
            self.out.graph_is_whole = false;
        }
        for item in items {
            self.current = id;
            self.apply_attributes(item);
            if let ItemKind::State(child) = &item.kind {
                self.check_nesting(written, child);
                let used = self.behaviour_use(child);
                let inherited = used
                    .iter()
                    .filter(|_| self.linked.expands_uses)
                    .flat_map(|it| &self.linked.behaviours[it.behaviour].written.items);
                let items = inherited.chain(&child.items).collect();
                self.declare_state(
                    super::decl(item, &child.name, child.label.as_ref()),
                    child,
                    items,
                    Some(id),
                    used,
                );
            }
        }
    }

    /// The behaviour that `state` uses, if that can be expanded.
    fn behaviour_use(&mut self, state: &ast::State) -> Option<BehaviourUse> {
        let ast::BehaviourUse { name, span, .. } = state.behaviour.as_ref()?;
        let linked = self.linked;
        for item in state.items.iter().filter(|it| {
            !matches!(
                it.kind,
                ItemKind::Row(_)
                    | ItemKind::Hook(..)
                    | ItemKind::Score(_)
                    | ItemKind::Buffer(_)
                    | ItemKind::Always(_)
            )
        }) {
            let message = "the use of a behaviour can add only transitions, `buffer`, `score`, `always`, `enter`, `exit` and `update`";
            let error = Diagnostic::error(Code::Misplaced, item.keyword, message);
            self.error(error.help(format!(
                "move this into `{}`, or into a state around `{}`",
                name.text, state.name.text
            )));
        }
        let behaviour =
            match (linked.behaviour(name), linked.behaviour_names.get(name.text.as_str())) {
                (Some(behaviour), _) => Some(behaviour),
                (None, Some(&hidden)) => self.report(linked.out_of_view(
                    "behaviour",
                    name,
                    linked.behaviours[hidden].written.name.span,
                )),
                (None, None) => {
                    let advice = format!(
                        "declare it, `behaviour {} {{ … }}`, or `use` its library",
                        name.text
                    );
                    self.unknown(
                        "behaviour",
                        name,
                        |this| this.linked.behaviour_names.keys().copied().collect(),
                        &advice,
                        None,
                    )
                }
            };
        behaviour.inspect(|&it| self.refer(name.span, Symbol::Behaviour(it)));
        let behaviour = behaviour.filter(|&it| linked.can_expand(it) || !linked.expands_uses);
        self.out.graph_is_whole &= behaviour.is_some();
        Some(BehaviourUse { behaviour: behaviour?, span: *span, unstored: Vec::new() })
    }

    pub(super) fn state_mut(&mut self, state: StateId) -> &mut State {
        &mut self.out.chart.states[state.index()]
    }

    fn check_nesting(&mut self, parent: &ast::State, child: &ast::State) {
        let (message, help) = match (parent.keyword, child.keyword) {
            (StateKeyword::Final { .. }, _) => (
                "a final state has no states inside it",
                format!("make `{}` a `state`", parent.name.text),
            ),
            (StateKeyword::Parallel, StateKeyword::Final { .. }) => (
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
            self.current = id;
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
                        Entry { targets: vec![first], ..Entry::default() }
                    }
                }
                _ if id == StateId::ROOT && self.chart().is_library => Entry::default(),
                _ => self.initial(id),
            };
            self.state_mut(id).initial = entry;
        }
    }

    fn initial(&mut self, state: StateId) -> Entry {
        let mut first: Option<(Span, Entry)> = None;
        for item in self.items[state.index()].clone() {
            let ItemKind::Initial(entry) = &item.kind else { continue };
            let entry = self.entry(state, entry);
            self.ways_in.written.insert(state);
            match &first {
                Some((span, _)) => self.error(
                    Diagnostic::error(Code::Duplicate, item.keyword, "a state has one `initial`")
                        .related(*span, "the first is here")
                        .help_for_text(
                            "to start several regions, name them together: `initial A, B;`",
                        ),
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
        if self.chart()[parent].children.is_empty() && self.linked.parsed_cleanly {
            let message =
                format!("the history state `{}` has no states to return to", written.name.text);
            let error = Diagnostic::error(Code::History, written.name.span, message);
            self.error(error.help("put it beside the states that it should remember"));
        }
        if let Some(default) = &written.default {
            self.ways_in.written.insert(history);
            return self.entry(parent, default);
        }
        let chart = self.chart();
        let initial = &chart[parent].initial;
        let is_sibling_history = |&target: &StateId| {
            chart[target].kind.is_history() && chart[target].parent == chart[history].parent
        };
        if initial.targets.iter().any(is_sibling_history) {
            return self.first_child(parent);
        }
        let initial = initial.clone();
        if self.ways_in.written.contains(&parent) {
            self.ways_in.written.insert(history);
        }
        initial
    }

    fn first_child(&self, state: StateId) -> Entry {
        let State { kind, children, .. } = &self.chart()[state];
        let targets = children.first().filter(|_| *kind == StateKind::Compound).copied();
        Entry { targets: targets.into_iter().collect(), ..Entry::default() }
    }

    fn entry(&mut self, parent: StateId, written: &'a ast::Entry) -> Entry {
        let targets = self.targets(
            parent,
            &written.targets,
            Some("a default stays inside its state: name a child, or a state below one"),
        );
        let block = self.block(parent, written.block.as_ref(), &[]);
        let Some(found) = targets else { return Entry { block, ..self.first_child(parent) } };
        let arguments = self.way_in(&mut self.scope(parent, &[]), parent, &found);
        Entry { block, arguments, targets: found.iter().map(|it| it.0).collect(), chooses: false }
    }
}
