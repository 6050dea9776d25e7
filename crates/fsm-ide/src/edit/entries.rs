//! Where states start: their `initial`, and the defaults of history states.

use fsm_chart::syntax::ast;
use fsm_chart::{Chart, PathWriter, Span, StateId, StateKind};

use super::fragment::Fragment;
use super::lines::Section;
use super::paths::span_of;
use super::rewrite::Rewrite;
use super::{Edited, Result, refuse};

impl Edited {
    pub(super) fn make_initial(&mut self, state: StateId) -> Result<()> {
        if self.current().chart[state].keeps {
            return refuse("a history that keeps is entered only from outside its parent");
        }
        let old = self.current();
        let chart = &old.chart;
        let Some(parent) = chart[state].parent.filter(|&it| chart[it].kind == StateKind::Compound)
        else {
            return refuse("all regions of a parallel state start together");
        };
        let mut rewrite = Rewrite::new(&old);
        if !chart[parent].initial.targets.iter().any(|&it| chart.is_within(it, state)) {
            rewrite.lead_entry_to(parent, &[state])?;
        }
        // An entry further out that names a sibling would win, so it now stops at the parent.
        let is_rival = |it: StateId| chart.is_below(it, parent) && !chart.is_within(it, state);
        for owner in entries_above(chart, parent) {
            let targets = &chart[owner].initial.targets;
            if old.entry(owner).is_some() && targets.iter().copied().any(is_rival) {
                let shortened = targets.iter().map(|&it| if is_rival(it) { parent } else { it });
                let mut shortened: Vec<StateId> = shortened.collect();
                shortened.dedup();
                rewrite.lead_entry_to(owner, &shortened)?;
            }
        }
        self.commit(rewrite).map(drop)
    }

    pub(super) fn lead_entry_to(&mut self, owner: StateId, target: StateId) -> Result<()> {
        let old = self.current();
        if !old.chart.is_below(target, old.entry_scope(owner)) || target == owner {
            return refuse("a history state's default is another state inside its parent");
        }
        let mut rewrite = Rewrite::new(&old);
        rewrite.lead_entry_to(owner, &[target])?;
        self.commit(rewrite).map(drop)
    }

    /// Takes out of every `initial` and history default the targets that are about to leave it.
    /// `stays` is asked with the state that has the entry, its scope, and the target.
    pub(super) fn release_entries(
        &mut self,
        stays: impl Fn(StateId, StateId, StateId) -> bool,
    ) -> Result<()> {
        let old = self.current();
        let chart = &old.chart;
        let mut rewrite = Rewrite::new(&old);
        let mut changed = Vec::new();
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
}

/// The states around `state`, and the history states outside it that they start through.
fn entries_above(chart: &Chart, state: StateId) -> Vec<StateId> {
    let mut owners: Vec<StateId> = chart.lineage(state).skip(1).collect();
    let mut next = 0;
    while let Some(&owner) = owners.get(next) {
        for &target in &chart[owner].initial.targets {
            let is_outside = !chart.is_within(target, state);
            if chart[target].kind.is_history() && is_outside && !owners.contains(&target) {
                owners.push(target);
            }
        }
        next += 1;
    }
    owners
}

/// The outermost state below `parent` whose entry does nothing but lead to `start`.
pub(super) fn shallowest_target(chart: &Chart, parent: StateId, start: StateId) -> StateId {
    let mut target = start;
    for above in chart.lineage(start).skip(1).take_while(|&above| above != parent) {
        let entry = &chart[above].initial;
        let leads_there = entry.targets == [target] || entry.targets.is_empty();
        if !leads_there || !entry.block.actions.is_empty() {
            break;
        }
        target = above;
    }
    target
}

impl Rewrite<'_> {
    /// Has the `initial` or the default of `owner` name `targets`. Its actions stay.
    pub(super) fn lead_entry_to(&mut self, owner: StateId, targets: &[StateId]) -> Result<()> {
        let old = self.old;
        let path_writer = PathWriter::new(&old.chart);
        let paths =
            targets.iter().map(|&it| old.spell(&path_writer, old.entry_scope(owner), it, true));
        let paths = paths.collect::<Result<Vec<_>>>()?.join(", ");
        match old.entry(owner).and_then(|(_, entry)| span_of(&entry.targets)) {
            Some(written) => self.replace(written, paths),
            None => self.write_entry(owner, &format!("{paths};")),
        }
        Ok(())
    }

    /// Makes `text`, with its `;` or block, the `initial` or the default of `owner`.
    pub(super) fn write_entry(&mut self, owner: StateId, text: &str) {
        let old = self.old;
        let whole = self.old.chart[owner].decl.span;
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
