//! Adding, moving, changing and deleting states.

use egui::Pos2;
use fsm_chart::syntax::ast::{self, StateKeyword};
use fsm_chart::{Span, Speller, StateId, StateKind};

use super::fragment::Fragment;
use super::lines::Section;
use super::paths::span_of;
use super::rewrite::Rewrite;
use super::{Edited, Reading, Result, Selection, refuse, unused_name};

/// How a state of this kind is declared, and a name for a new one.
fn wording(kind: StateKeyword) -> (&'static str, &'static str) {
    match kind {
        StateKeyword::Machine | StateKeyword::State => ("state", "State"),
        StateKeyword::Parallel => ("parallel", "Parallel"),
        StateKeyword::Final => ("final", "Done"),
        StateKeyword::History { deep: false } => ("history", "History"),
        StateKeyword::History { deep: true } => ("history deep", "History"),
    }
}

impl Reading {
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
        let (keyword, stem) = wording(kind);
        let name = unused_name(stem, |name| old.chart.states.iter().any(|it| it.decl.name == name));
        let mut rewrite = Rewrite::new(&old);
        rewrite.add(parent, Section::States, &Fragment::new(&format!("{keyword} {name};")));
        let fates = self.restructure(rewrite)?;
        let added = self.reading.chart[parent].last;
        self.place(&[(added, at)])?;
        if let Some(source) = from.and_then(|source| fates.state(source)) {
            self.add_row(source, Some(added))?;
        }
        self.selection = Some(Selection::state(added));
        Ok(())
    }

    pub(super) fn nest(&mut self, states: &[(StateId, Pos2)], parent: StateId) -> Result<()> {
        let chart = self.reading.chart.clone();
        self.reading.require_body(parent)?;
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
        let (mut rewrite, mut lifted) = (Rewrite::new(&old), Fragment::default());
        moving.iter().for_each(|&it| lifted.extend(rewrite.lift(old.chart[it].decl.span)));
        if !moving.is_empty() {
            rewrite.add(parent, Section::States, &lifted);
        }
        let fates = self.restructure(rewrite)?;
        let moved = states.iter().filter_map(|&(state, at)| Some((fates.state(state)?, at)));
        let moved: Vec<_> = moved.collect();
        self.selection = Some(Selection::states(moved.iter().map(|&(state, _)| state)));
        self.place(&moved)
    }

    pub(super) fn delete(&mut self, selection: &Selection) -> Result<()> {
        let chart = self.reading.chart.clone();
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
        let positions = old.layout().into_iter().flat_map(|layout| &layout.entries);
        positions.filter(|it| !survives(&it.path)).for_each(|it| rewrite.remove(it.span));
        match orphans {
            0 => {}
            1 => self.notes.push("deleted the row that led there too".to_owned()),
            _ => self.notes.push(format!("deleted the {orphans} rows that led there too")),
        }
        // The side panel stays on the state that a row was deleted from.
        let source = selection.only_row().map(|row| chart[row].source);
        self.selection = Some(Selection::states(source));
        self.restructure(rewrite).map(drop)
    }

    /// Takes out of every `initial` and history default the targets that are about to leave it.
    /// `stays` is asked with the state that has the entry, its scope, and the target.
    fn release_entries(&mut self, stays: impl Fn(StateId, StateId, StateId) -> bool) -> Result<()> {
        let old = self.current();
        let (chart, mut rewrite, mut changed) = (&old.chart, Rewrite::new(&old), Vec::new());
        for owner in chart.state_ids() {
            let Some((_, entry)) = old.entry(owner) else { continue };
            let scope = old.entry_scope(owner);
            let keeps =
                |it: &ast::Path| old.state_named(it).is_none_or(|it| stays(owner, scope, it));
            if entry.targets.iter().all(keeps) {
                continue;
            }
            if !rewrite.keep_paths(&entry.targets, keeps) {
                if entry.block.is_some() {
                    let owner = chart.path_or_name(owner);
                    return refuse(format!(
                        "`{owner}` starts there, with actions: have it start elsewhere first"
                    ));
                }
                rewrite.remove_entry(owner);
            }
            changed.push(owner);
        }
        self.commit(rewrite)?;
        // Where the start falls to a first child that is leaving too, `restructure` will tell.
        let new = self.current();
        for owner in changed {
            let scope = new.entry_scope(owner);
            if new.chart[owner].initial.targets.iter().all(|&it| stays(owner, scope, it)) {
                self.note_start(&new, owner);
            }
        }
        Ok(())
    }

    pub(super) fn set_kind(&mut self, state: StateId, kind: StateKeyword) -> Result<()> {
        let old = self.current();
        let (item, written) = (old.item(old.chart[state].decl.span), old.state(state));
        let becomes_history = matches!(kind, StateKeyword::History { .. });
        let mut rewrite = Rewrite::new(&old);
        match (written.body, &written.default) {
            _ if state == StateId::ROOT => return refuse("the machine has no kind"),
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

    pub(super) fn make_initial(&mut self, state: StateId) -> Result<()> {
        let chart = &self.reading.chart;
        match chart[state].parent {
            Some(parent) if chart[parent].initial.targets == [state] => Ok(()),
            Some(parent) if chart[parent].kind == StateKind::Compound => {
                self.lead_entry_to(parent, state)
            }
            _ => refuse("all regions of a parallel state start together"),
        }
    }

    /// Has the `initial` or the default of `owner` name `target`. Its actions stay.
    pub(super) fn lead_entry_to(&mut self, owner: StateId, target: StateId) -> Result<()> {
        let old = self.current();
        let scope = old.entry_scope(owner);
        if !old.chart.is_below(target, scope) || target == owner {
            return refuse("a history state's default is another state inside its parent");
        }
        let path = old.spell(&Speller::new(&old.chart), scope, target, true)?;
        let mut rewrite = Rewrite::new(&old);
        match old.entry(owner).and_then(|(_, entry)| span_of(&entry.targets)) {
            Some(targets) => rewrite.replace(targets, path),
            None => rewrite.write_entry(owner, &format!("{path};")),
        }
        self.commit(rewrite).map(drop)
    }
}

impl Reading {
    /// The name of `state`, with any label.
    pub(super) fn head(&self, state: StateId) -> Span {
        let ast::State { name, label, .. } = self.state(state);
        label.as_ref().map_or(name.span, |label| name.span.to(label.span))
    }
}

impl Rewrite<'_> {
    /// Takes out those of `paths` that fail `keeps`. If all do, it changes nothing and says no.
    fn keep_paths(&mut self, paths: &[ast::Path], keeps: impl Fn(&ast::Path) -> bool) -> bool {
        let kept: Vec<&ast::Path> = paths.iter().filter(|path| keeps(path)).collect();
        let Some(span) = span_of(paths).filter(|_| kept.len() < paths.len()) else { return true };
        if !kept.is_empty() {
            let spellings: Vec<&str> = kept.iter().map(|path| self.old.slice(path.span)).collect();
            self.replace(span, spellings.join(", "));
        }
        !kept.is_empty()
    }

    /// Makes `text`, with its `;` or block, the `initial` or the default of `owner`.
    pub(super) fn write_entry(&mut self, owner: StateId, text: &str) {
        let (old, whole) = (self.old, self.old.chart[owner].decl.span);
        let rendered =
            |text: String, at| Fragment::new(&text).render(old.indent_at(at), old.newline());
        if old.chart[owner].kind.is_history() {
            let tail = Span::new(old.head(owner).end, whole.end);
            self.replace(tail, rendered(format!(" -> {text}"), whole.start));
        } else if let Some((item, _)) = old.entry(owner) {
            let tail = Span::new(item.keyword.end, item.span.end);
            self.replace(tail, rendered(format!(" {text}"), item.span.start));
        } else {
            self.add(owner, Section::Initial, &Fragment::new(&format!("initial {text}")));
        }
    }

    pub(super) fn remove_entry(&mut self, owner: StateId) {
        let Some((item, _)) = self.old.entry(owner) else { return };
        match self.old.chart[owner].kind.is_history() {
            true => self.replace(Span::new(self.old.head(owner).end, item.span.end), ";"),
            false => self.remove(item.span),
        }
    }
}
