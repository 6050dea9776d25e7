//! The `layout` block.

use std::collections::{BTreeMap, HashMap};

use emath::Pos2;
use fsm_chart::model::{Appearance, ArrowId, Route};
use fsm_chart::syntax::ast::{LayoutEntry, LayoutKind};
use fsm_chart::{Span, StateId};

use super::fragment::Fragment;
use super::rewrite::Rewrite;
use super::{Document, Edited, Item, Result};

/// The furthest that the language lets a position be.
const MAX_COORDINATE: f32 = 1e7;

/// What a line of the block is about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    State(StateId),
    Arrow(ArrowId),
}

fn rounded(point: [f32; 2]) -> [f32; 2] {
    // Adding zero turns -0 into 0.
    point.map(|it| it.clamp(-MAX_COORDINATE, MAX_COORDINATE).round() + 0.0)
}

fn state_values(position: Option<[f32; 2]>, appearance: &Appearance) -> String {
    position.map(|[x, y]| format!(" {x}, {y}")).unwrap_or_default() + &appearance.to_string()
}

fn values(entry: &LayoutEntry) -> String {
    match &entry.kind {
        LayoutKind::State { position, appearance } => state_values(*position, appearance),
        LayoutKind::Arrow { route, .. } => route.to_string(),
    }
}

impl Document {
    pub(super) fn layout_entries(&self) -> &[LayoutEntry] {
        self.layout().map_or(&[], |layout| &layout.entries)
    }

    fn subject_of(&self, entry: &LayoutEntry) -> Option<Subject> {
        let source = self.state_named(&entry.path)?;
        Some(match &entry.kind {
            LayoutKind::State { .. } => Subject::State(source),
            LayoutKind::Arrow { target, number, .. } => Subject::Arrow(ArrowId {
                source,
                target: self.state_named(target)?,
                number: *number,
            }),
        })
    }

    fn spell_subject(&self, subject: Subject) -> String {
        match subject {
            Subject::State(state) => self.chart.path(state),
            Subject::Arrow(ArrowId { source, target, number }) => {
                let number = if number == 1 { String::new() } else { format!(" {number}") };
                format!(
                    "{} -> {}{number}",
                    self.chart.path_or_name(source),
                    self.chart.path(target)
                )
            }
        }
    }
}

impl Rewrite<'_> {
    /// Removes the block too if nothing is left in it.
    pub fn remove_from_layout(&mut self, gone: &[&LayoutEntry]) {
        let old = self.old;
        let Some(layout) = old.layout().filter(|_| !gone.is_empty()) else { return };
        let is_emptied =
            gone.len() == layout.entries.len() && !old.slice(layout.body).contains('/');
        match old.text()[..layout.body.start]
            .trim_end()
            .strip_suffix("layout")
            .filter(|_| is_emptied)
        {
            Some(before) => self.replace(Span::new(before.trim_end().len(), layout.body.end), ""),
            None => gone.iter().for_each(|entry| self.remove(entry.span)),
        }
    }

    fn add_to_layout(&mut self, new: &Fragment) {
        let old = self.old;
        match (old.layout(), old.layout_entries().last()) {
            (_, Some(last)) => self.add_after(last.span, new, false),
            (Some(layout), None) => self.fill(layout.body, new),
            (None, None) => {
                let end = Span::at(old.file().source.span.end);
                let newline = old.newline();
                let gap =
                    newline.repeat(if old.text()[..end.start].ends_with('\n') { 1 } else { 2 });
                self.open_up(end, &format!("{gap}layout "), new);
                self.replace(end, newline);
            }
        }
    }
}

impl Edited {
    pub(super) fn place(&mut self, states: &[(StateId, Pos2)]) -> Result<()> {
        let chart = self.document.chart.clone();
        self.write_layout(states.iter().map(|&(state, at)| {
            (
                Subject::State(state),
                state_values(Some(rounded(at.into())), &chart[state].appearance),
            )
        }))
    }

    pub(super) fn set_appearances(&mut self, states: &[(StateId, Appearance)]) -> Result<()> {
        let chart = self.document.chart.clone();
        self.write_layout(states.iter().map(|(state, appearance)| {
            (Subject::State(*state), state_values(chart[*state].position, appearance))
        }))
    }

    pub(super) fn place_arrows(&mut self, arrows: &[(ArrowId, Route)]) -> Result<()> {
        self.write_layout(arrows.iter().map(|&(arrow, Route { via, label })| {
            (
                Subject::Arrow(arrow),
                Route { via: via.map(rounded), label: label.map(rounded) }.to_string(),
            )
        }))
    }

    pub(super) fn arrange(&mut self, states: &[(StateId, Pos2)]) -> Result<()> {
        let reset = Vec::from_iter(
            self.document.chart.routes.keys().map(|&arrow| (arrow, Route::default())),
        );
        self.place_arrows(&reset)?;
        self.place(states)
    }

    /// Has each route of `original` stay with its transition, whose number may have changed, or go with it.
    pub(super) fn keep_routes(&mut self, original: &Document) -> Result<()> {
        if original.chart.routes.is_empty() {
            return Ok(());
        }
        let new = self.current();
        let became: HashMap<Item, Item> = self.survivors(original).collect();
        let parts = |(arrow, row): (ArrowId, Option<_>)| {
            [
                Item::state(arrow.source),
                Item::state(arrow.target),
                row.map_or(Item::state(arrow.source), Item::Row),
            ]
        };
        let arrows: HashMap<_, _> =
            new.chart.arrows().map(|it| (parts(it).map(Some), it.0)).collect();
        let written =
            new.layout_entries().iter().filter_map(|entry| match new.subject_of(entry)? {
                Subject::Arrow(arrow) => Some((arrow, Route::default())),
                Subject::State(_) => None,
            });
        let kept = original.chart.arrows().filter_map(|it| {
            let route = original.chart.routes.get(&it.0)?;
            Some((*arrows.get(&parts(it).map(|part| became.get(&part).copied()))?, *route))
        });
        let mut routes = BTreeMap::from_iter(written);
        routes.extend(kept);
        self.write_layout(
            routes.into_iter().map(|(arrow, route)| (Subject::Arrow(arrow), route.to_string())),
        )
    }

    /// Gives each subject these values. One with none loses its line.
    fn write_layout(&mut self, lines: impl Iterator<Item = (Subject, String)>) -> Result<()> {
        let old = self.current();
        // Of two entries for one subject the later counts, here as in the checker.
        let written: HashMap<_, _> =
            old.layout_entries().iter().filter_map(|it| Some((old.subject_of(it)?, it))).collect();
        let mut rewrite = Rewrite::new(&old);
        let mut missing = Vec::new();
        let mut emptied = Vec::new();
        for (subject, wanted) in lines.filter(|it| it.0 != Subject::State(StateId::ROOT)) {
            match written.get(&subject) {
                None if wanted.is_empty() => {}
                None => missing.push(format!("{}:{wanted};", old.spell_subject(subject))),
                Some(_) if wanted.is_empty() => emptied.push(subject),
                Some(entry) if values(entry) == wanted => {}
                Some(entry) => rewrite.replace(entry.values, format!(":{wanted};")),
            }
        }
        if !missing.is_empty() {
            rewrite.add_to_layout(&Fragment::new(&missing.join("\n")));
        }
        self.commit(rewrite)?;

        let new = self.current();
        let is_emptied =
            |entry: &&LayoutEntry| new.subject_of(entry).is_some_and(|it| emptied.contains(&it));
        let mut rewrite = Rewrite::new(&new);
        rewrite.remove_from_layout(&Vec::from_iter(new.layout_entries().iter().filter(is_emptied)));
        self.commit(rewrite).map(drop)
    }
}
