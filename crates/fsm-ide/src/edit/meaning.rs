//! Sees to it that the rest of a chart means after an edit what it meant before.
//!
//! Names are looked up outward, so a state that is added, moved or renamed can capture or lose a
//! path anywhere. No edit reasons about that: the new text is read and compared with the old.

use fsm_chart::model::Symbol;
use fsm_chart::{Code, LineIndex, RowId, Span, StateId, StateKind};

use super::entries::shallowest_target;
use super::paths::Respell;
use super::rewrite::{Mapping, Rewrite};
use super::{Document, Edited, Result, refuse};

/// What became of each state and transition, by its old id.
pub struct IdMap {
    states: Vec<Option<StateId>>,
    rows: Vec<Option<RowId>>,
}

impl IdMap {
    fn new(old: &Document, new: &Document, mapping: &Mapping) -> Self {
        let now_at = |span: Span| mapping.get(span.start).map(|offset| new.at(offset));
        let states = old.chart.states.iter().map(|it| Some(now_at(it.decl.name_span)?.0));
        let rows = old.chart.rows.iter().map(|row| now_at(row.condition_span)?.1);
        Self { states: states.collect(), rows: rows.collect() }
    }

    pub fn state(&self, old: StateId) -> Option<StateId> {
        self.states[old.index()]
    }

    pub fn row(&self, old: RowId) -> Option<RowId> {
        self.rows[old.index()]
    }
}

impl Edited {
    /// Commits `rewrite`, and then whatever keeps the meaning of what it did not touch.
    pub(super) fn restructure(&mut self, rewrite: Rewrite<'_>) -> Result<IdMap> {
        let old = rewrite.old;
        let mapping = self.commit(rewrite)?;
        let new = self.current();
        let id_map = IdMap::new(old, &new, &mapping);
        refuse_new_clashes(old, &new)?;
        refuse_captured_values(old, &new, &mapping)?;
        self.keep_paths(old, &mapping, &id_map)?;
        self.keep_initials(old, &id_map)?;
        self.close_emptied_states(old, &id_map)?;
        Ok(id_map)
    }

    fn keep_paths(&mut self, old: &Document, mapping: &Mapping, id_map: &IdMap) -> Result<()> {
        let new = self.current();
        let mentions = new.mentions();
        let mut wanted = vec![Vec::new(); mentions.len()];
        for before in old.mentions() {
            let offset = mapping.get(before.start());
            let found =
                offset.map(|offset| mentions.binary_search_by_key(&offset, |it| it.start()));
            let Some(Ok(at)) = found else { continue };
            for (was, is) in before.paths.iter().zip(mentions[at].paths) {
                let meant = old.state_named(was).map(|state| id_map.state(state));
                if meant == Some(None) && new.state_named(is).is_some() {
                    return would_mean(old, was.span, "another state");
                }
                wanted[at].push(meant.flatten());
            }
        }
        self.point(Respell::Wrong, |mention, path| *wanted[mention].get(path)?)
    }

    /// A parent goes on starting where it did. If that state has left, the user is told.
    fn keep_initials(&mut self, old: &Document, id_map: &IdMap) -> Result<()> {
        let new = self.current();
        let chart = &new.chart;
        let mut rewrite = Rewrite::new(&new);
        for was in old.chart.state_ids().filter(|&it| old.chart[it].kind == StateKind::Compound) {
            let Some(parent) = id_map.state(was) else { continue };
            let starts = old.chart[was].initial.targets.iter().map(|&start| id_map.state(start));
            let starts = starts.collect::<Vec<_>>();
            let now = &chart[parent].initial.targets;
            let is_same =
                now.len() == starts.len() && now.iter().all(|&it| starts.contains(&Some(it)));
            match starts[..] {
                _ if chart[parent].kind != StateKind::Compound || starts.is_empty() => {}
                [Some(start)]
                    if chart.is_below(start, parent)
                        && (is_same || new.entry(parent).is_none()) =>
                {
                    // Naming a state that has just been nested would override its new parent.
                    let was_child =
                        old.chart[old.chart[was].initial.targets[0]].parent == Some(was);
                    let target =
                        if was_child { shallowest_target(chart, parent, start) } else { start };
                    if *now != [target] {
                        rewrite.lead_entry_to(parent, &[target])?;
                    }
                }
                _ if is_same => {}
                _ => self.note_start(&new, parent),
            }
        }
        self.commit(rewrite).map(drop)
    }

    /// Tells the user where entering `state` now leads.
    pub(super) fn note_start(&mut self, document: &Document, state: StateId) {
        let chart = &document.chart;
        let starts = chart[state].initial.targets.iter().map(|&it| format!("`{}`", chart.path(it)));
        let starts = starts.collect::<Vec<_>>().join(" and ");
        if !starts.is_empty() {
            self.notes.push(format!("`{}` now starts in {starts}", chart.path_or_name(state)));
        }
    }

    /// Turns `state A { }` into `state A;`, where this edit took out all that it held.
    fn close_emptied_states(&mut self, old: &Document, id_map: &IdMap) -> Result<()> {
        let new = self.current();
        let mut rewrite = Rewrite::new(&new);
        let had_items = old
            .chart
            .state_ids()
            .skip(1)
            .filter(|&it| !old.state(it).items.is_empty() && !old.chart.is_definition(it));
        for body in had_items.filter_map(|state| new.state(id_map.state(state)?).body) {
            let head = new.text()[..body.start].trim_end();
            let is_empty = new.slice(body)[1..].trim_start() == "}";
            if is_empty && new.comments_before(body.start).next().is_none() {
                rewrite.replace(Span::new(head.len(), body.end), ";");
            }
        }
        self.commit(rewrite).map(drop)
    }
}

/// Two things with one name, or a state where none can be, are never what a gesture meant.
fn refuse_new_clashes(old: &Document, new: &Document) -> Result<()> {
    let is_clash = |code| matches!(code, Code::Duplicate | Code::Misplaced);
    let [before, after] = [old, new].map(|document| {
        document.problems.iter().filter(|problem| is_clash(problem.code)).collect::<Vec<_>>()
    });
    if after.len() <= before.len() {
        return Ok(());
    }
    let fresh = after.iter().find(|it| before.iter().all(|known| known.message != it.message));
    refuse(&fresh.unwrap_or(&after[0]).message)
}

/// A variable has no longer path to be told apart by, so an edit that would swap it is refused.
fn refuse_captured_values(old: &Document, new: &Document, mapping: &Mapping) -> Result<()> {
    let is_value = |symbol| matches!(symbol, Symbol::Var(_) | Symbol::Const(_));
    for &(span, symbol) in
        old.chart.references.iter().filter(|&&(span, symbol)| is_value(symbol) && old.holds(span))
    {
        let Some(offset) = mapping.get(span.start) else { continue };
        let declared = mapping.get(old.chart.decl(symbol).name_span.start);
        let is_swapped = match new.symbol_at(Span::new(offset, offset + 1)) {
            Some(now) => Some(new.chart.decl(now).name_span.start) != declared,
            // It is either out of view, which is an error for all to see, or a `let` has taken it.
            None => !new
                .problems
                .iter()
                .any(|it| it.is_error() && new.at(it.span.start) == new.at(offset)),
        };
        if is_swapped {
            return would_mean(old, span, "another value");
        }
    }
    Ok(())
}

fn would_mean<T>(old: &Document, span: Span, other: &str) -> Result<T> {
    let line = LineIndex::new(old.text()).place(span.start).line;
    refuse(format!("`{}` on line {line} would come to mean {other}", old.slice(span)))
}
