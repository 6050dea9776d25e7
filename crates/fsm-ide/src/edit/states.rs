//! Adding, moving, changing and deleting states.

use emath::Pos2;
use fsm_chart::syntax::ast::{self, StateKeyword};
use fsm_chart::{Span, StateId};

use super::fragment::Fragment;
use super::lines::Section;
use super::paths::span_of;
use super::rewrite::Rewrite;
use super::{Document, Edited, Result, Selection, refuse, unused_name};

/// How a state of this kind is declared, and a name for a new one.
fn wording(kind: StateKeyword) -> (&'static str, &'static str) {
    match kind {
        StateKeyword::Machine | StateKeyword::State => ("state", "State"),
        StateKeyword::Parallel => ("parallel", "Parallel"),
        StateKeyword::Behaviour => ("behaviour", "Behaviour"),
        StateKeyword::Final { failed: false } => ("final", "Done"),
        StateKeyword::Final { failed: true } => ("final failed", "Failed"),
        StateKeyword::History { keeps: true, .. } => ("history keep", "Resume"),
        StateKeyword::History { deep: false, .. } => ("history", "History"),
        StateKeyword::History { deep: true, .. } => ("history deep", "History"),
    }
}

impl Document {
    /// Refuses a history state, which has no body to put anything in.
    pub(super) fn require_body(&self, state: StateId) -> Result<()> {
        match self.chart[state].kind.is_history() {
            true => refuse("a history state has nothing inside it"),
            false => Ok(()),
        }
    }

    /// The children of `parent` with its history states, in written order.
    pub(super) fn all_children(&self, parent: StateId) -> Vec<StateId> {
        let mut all: Vec<StateId> = self.chart.substates(parent).collect();
        all.sort_unstable();
        all
    }
}

impl Edited {
    pub(super) fn add_state(
        &mut self,
        parent: StateId,
        kind: StateKeyword,
        at: Pos2,
        from: Option<StateId>,
    ) -> Result<()> {
        let old = self.current();
        old.require_body(parent)?;
        let is_behaviour = parent == StateId::ROOT && old.chart.is_library;
        let (keyword, stem) = wording(if is_behaviour { StateKeyword::Behaviour } else { kind });
        let name = unused_name(stem, |name| old.chart.states.iter().any(|it| it.decl.name == name));
        let mut rewrite = Rewrite::new(&old);
        let body = if is_behaviour { " {}" } else { ";" };
        rewrite.add(parent, Section::States, &Fragment::new(&format!("{keyword} {name}{body}")));
        let id_map = self.restructure(rewrite)?;
        let chart = &self.document.chart;
        let added = chart
            .subtree(parent)
            .rfind(|&it| chart[it].decl.name == name)
            .unwrap_or(chart[parent].last);
        self.place(&[(added, at)])?;
        if let Some(source) = from.and_then(|source| id_map.state(source)) {
            self.add_row(source, Some(added))?;
        }
        self.selection = Some(Selection::state(added));
        Ok(())
    }

    pub(super) fn nest(&mut self, states: &[(StateId, Pos2)], parent: StateId) -> Result<()> {
        let chart = self.document.chart.clone();
        self.document.require_body(parent)?;
        if states.iter().any(|&(state, _)| chart.is_within(parent, state)) {
            return refuse("a state cannot go inside itself");
        }
        let mut moving = Selection::states(states.iter().map(|&(state, _)| state)).roots(&chart);
        moving.retain(|&state| chart[state].parent != Some(parent));
        self.release_entries(|owner, scope, target| {
            let carrier = |state| moving.iter().copied().find(|&it| chart.is_within(state, it));
            // A history state that moves alone looks its default up in its new parent.
            let scope = if moving.contains(&owner) && scope != owner { parent } else { scope };
            match carrier(target) {
                Some(root) => chart.is_within(scope, root) || chart.is_within(parent, scope),
                None => chart.is_below(target, scope),
            }
        })?;

        let old = self.current();
        let mut rewrite = Rewrite::new(&old);
        let mut lifted = Fragment::default();
        moving.iter().for_each(|&it| lifted.extend(rewrite.lift(old.chart[it].decl.span)));
        if !moving.is_empty() {
            rewrite.add(parent, Section::States, &lifted);
        }
        let id_map = self.restructure(rewrite)?;
        let moved = states.iter().filter_map(|&(state, at)| Some((id_map.state(state)?, at)));
        let moved: Vec<_> = moved.collect();
        self.selection = Some(Selection::states(moved.iter().map(|&(state, _)| state)));
        self.place(&moved)
    }

    pub(super) fn delete(&mut self, selection: &Selection) -> Result<()> {
        let chart = self.document.chart.clone();
        let roots = selection.roots(&chart);
        let is_doomed = |state| roots.iter().any(|&root| chart.is_within(state, root));
        self.release_entries(|owner, _, target| is_doomed(owner) || !is_doomed(target))?;

        let old = self.current();
        let mut rewrite = Rewrite::new(&old);
        let survives = |path: &ast::Path| !old.state_named(path).is_some_and(is_doomed);
        roots.iter().for_each(|&root| rewrite.remove(old.chart[root].decl.span));
        let mut orphans = 0;
        for row in chart.row_ids().filter(|&row| !is_doomed(chart[row].source)) {
            if selection.rows.contains(&row) {
                rewrite.remove(old.chart[row].span);
            } else if !rewrite.keep_paths(&old.row(row).targets, survives) {
                rewrite.remove(old.chart[row].span);
                orphans += 1;
            }
        }
        let gone = old.layout_entries().iter().filter(|entry| !entry.paths().all(survives));
        rewrite.remove_from_layout(&Vec::from_iter(gone));
        match orphans {
            0 => {}
            1 => self.notes.push("deleted the transition that led there too".to_owned()),
            _ => self.notes.push(format!("deleted the {orphans} transitions that led there too")),
        }
        // The side panel stays on the state that a transition was deleted from.
        let source = selection.only_row().map(|row| chart[row].source);
        self.selection = Some(Selection::states(source));
        self.restructure(rewrite).map(drop)
    }

    pub(super) fn set_kind(&mut self, state: StateId, kind: StateKeyword) -> Result<()> {
        let old = self.current();
        let item = old.item(old.chart[state].decl.span);
        let written = old.state(state);
        let becomes_history = matches!(kind, StateKeyword::History { .. });
        let mut rewrite = Rewrite::new(&old);
        match (written.body, &written.default) {
            _ if state == StateId::ROOT => return refuse("the machine has no kind"),
            _ if becomes_history && !(written.params.is_empty() && written.behaviour.is_none()) => {
                return refuse(
                    "a history state has no arguments and no behaviour: clear those first",
                );
            }
            (Some(body), _) if becomes_history => {
                if old.slice(body)[1..].trim_start() != "}" {
                    return refuse("a history state has nothing inside it: empty this one first");
                }
                rewrite.replace(Span::new(old.head(state).end, body.end), ";");
            }
            (_, Some(default)) if !becomes_history => {
                if default.block.is_some() {
                    return refuse("its default has actions, which would be lost: clear it first");
                }
                rewrite.remove_entry(state);
            }
            _ => {}
        }
        let keywords = Span::new(item.keyword.start, written.name.span.start);
        rewrite.replace(keywords, format!("{} ", wording(kind).0));
        self.restructure(rewrite).map(drop)
    }
}

impl Document {
    /// The name of `state`, with any label.
    pub(super) fn head(&self, state: StateId) -> Span {
        let ast::State { name, label, .. } = self.state(state);
        label.as_ref().map_or(name.span, |label| name.span.to(label.span))
    }
}

impl Rewrite<'_> {
    /// Takes out those of `paths` that fail `keeps`. If all do, it changes nothing and says no.
    pub(super) fn keep_paths(
        &mut self,
        paths: &[ast::Path],
        keeps: impl Fn(&ast::Path) -> bool,
    ) -> bool {
        let kept: Vec<&ast::Path> = paths.iter().filter(|path| keeps(path)).collect();
        let Some(span) = span_of(paths).filter(|_| kept.len() < paths.len()) else { return true };
        if !kept.is_empty() {
            let spellings: Vec<&str> =
                kept.iter().map(|path| self.old.slice(path.whole_span())).collect();
            self.replace(span, spellings.join(", "));
        }
        !kept.is_empty()
    }
}
