//! In XState, an event that one region takes goes no higher. In a chart the other regions still pass it
//! up, so the parallel state gets a transition that takes it from them and does nothing.

use std::collections::{BTreeMap, HashMap};

use super::Importer;
use crate::ImportFailure;
use crate::draft::{Key, Kind, Row, Trigger, within_text_limit};

const ANY_EVENT: &str = "_";

/// The declared events that `row` is for.
fn events(row: &Row) -> impl Iterator<Item = &str> {
    let events = if let Trigger::On(events) = &row.trigger { events } else { "" };
    events.split_terminator(" | ").filter(|&event| event != "done")
}

impl Importer<'_> {
    pub(super) fn keep_events_in_regions(&mut self) -> Result<(), ImportFailure> {
        let tree = self.draft.tree();
        let mut inside: BTreeMap<Key, Vec<(Key, &Row)>> = BTreeMap::new();
        for state in tree.keys() {
            for parallel in
                tree.lineage(state).skip(1).filter(|&it| tree[it].kind == Kind::Parallel)
            {
                inside
                    .entry(parallel)
                    .or_default()
                    .extend(self.draft[state].rows.iter().map(|row| (state, row)));
            }
        }
        let mut blocking = Vec::new();
        let mut bytes = 0;
        for (&parallel, inner) in
            inside.iter().filter(|&(&it, _)| tree.substates(it).nth(1).is_some())
        {
            let rows = self.blocking_rows(parallel, inner);
            bytes += rows.iter().flat_map(|it| &it.guard).map(String::len).sum::<usize>();
            within_text_limit(bytes, tree[parallel].origin)?;
            blocking.push((parallel, rows));
        }
        for (parallel, rows) in blocking {
            self.draft[parallel].rows.splice(..0, rows);
        }
        Ok(())
    }

    fn blocking_rows(&self, parallel: Key, inner: &[(Key, &Row)]) -> Vec<Row> {
        let tree = self.draft.tree();
        // By event: whether all the transitions for it up there have a target.
        let mut outer: HashMap<&str, bool> = HashMap::new();
        for row in tree.lineage(parallel).flat_map(|it| &self.draft[it].rows) {
            events(row).for_each(|event| {
                *outer.entry(event).or_insert(true) &= !row.entry.targets.is_empty();
            });
        }
        let is_nested = tree.lineage(parallel).skip(1).any(|it| tree[it].kind == Kind::Parallel);
        let mut by_event: BTreeMap<&str, Vec<(Key, &Row)>> = BTreeMap::new();
        for &(state, row) in inner {
            events(row).for_each(|event| by_event.entry(event).or_default().push((state, row)));
        }
        let rows = by_event.into_iter().filter_map(|(event, takers)| {
            let rivals = match event {
                ANY_EVENT => Vec::from_iter(outer.values()),
                _ => Vec::from_iter([event, ANY_EVENT].into_iter().filter_map(|it| outer.get(it))),
            };
            // Of two that both leave states, a chart takes only the inner one, unless a third region's overrules that.
            let all_leave = !is_nested
                && rivals.iter().all(|&&it| it)
                && takers.iter().all(|(_, row)| !row.entry.targets.is_empty());
            if rivals.is_empty() || all_leave {
                return None;
            }
            let conditions = takers.iter().filter_map(|&(state, row)| {
                let mut test = Row {
                    guard: row.guard.clone(),
                    ..Row::new(Trigger::When, Vec::new(), row.origin)
                };
                test.require(&self.draft.is_in(state));
                test.guard
            });
            Some(Row {
                guard: Some(Vec::from_iter(conditions).join(" || ")),
                reads: takers
                    .iter()
                    .filter(|(_, row)| row.guard.is_some())
                    .flat_map(|(_, row)| row.reads.clone())
                    .collect(),
                is_blocking: true,
                comments: vec!["What a region takes goes no higher.".to_owned()],
                ..Row::new(Trigger::On(event.to_owned()), Vec::new(), tree[parallel].origin)
            })
        });
        rows.collect()
    }
}
