//! Copies each file's `layout` into the chart.

use std::collections::{HashMap, HashSet};

use super::Checker;
use crate::StateId;
use crate::model::ArrowId;
use crate::syntax::ast::{LayoutEntry, LayoutKind, Path};

impl Checker<'_> {
    pub(super) fn apply_layouts(&mut self) {
        let linked = self.linked;
        let mut users: HashMap<(usize, &str), Vec<StateId>> = HashMap::new();
        for id in self.chart().state_ids() {
            if let Some(used) = &self.chart()[id].behaviour {
                let name = &linked.behaviours[used.behaviour].written.name;
                users.entry((linked.file_at(name.span), &name.text)).or_default().push(id);
            }
        }
        let mut arrows = None;
        for &file in &linked.order {
            for entry in linked.written[file].layout.iter().flat_map(|layout| &layout.entries) {
                let users = users.get(&(file, &entry.path.segments[0].text)).into_iter().flatten();
                let machine = (file == 0 && !self.chart().is_library).then_some(None);
                for user in users.copied().map(Some).chain(machine) {
                    self.apply_entry(entry, user, &mut arrows);
                }
            }
        }
    }

    /// Applies `entry` inside the behaviour that `user` uses, or else in the machine.
    fn apply_entry(
        &mut self,
        entry: &LayoutEntry,
        user: Option<StateId>,
        arrows: &mut Option<HashSet<ArrowId>>,
    ) {
        let Some(state) = self.state_in_layout(&entry.path, user) else { return };
        let is_own = Some(state) != user || self.chart().is_definition(state);
        let mut references = if is_own { self.symbols_in(&entry.path, state) } else { Vec::new() };
        match &entry.kind {
            LayoutKind::State { .. } if !is_own || state == StateId::ROOT => return,
            LayoutKind::State { position, appearance } => {
                self.out.placed.insert(entry.span);
                let state = self.state_mut(state);
                state.position = *position;
                state.appearance = appearance.clone();
            }
            LayoutKind::Arrow { target: path, number, route } => {
                let is_beside =
                    user.is_none() || path.segments[0].text == entry.path.segments[0].text;
                let Some(target) = self.state_in_layout(path, user).filter(|_| is_beside) else {
                    return;
                };
                references.extend(self.symbols_in(path, target));
                let id = ArrowId { source: state, target, number: *number };
                if arrows
                    .get_or_insert_with(|| self.chart().arrows().map(|it| it.0).collect())
                    .contains(&id)
                {
                    self.out.placed.insert(entry.span);
                    self.out.chart.routes.insert(id, *route);
                }
            }
        }
        self.out.chart.references.extend(references);
    }

    fn state_in_layout(&self, path: &Path, user: Option<StateId>) -> Option<StateId> {
        let chart = self.chart();
        let state = match (user, &path.segments[1..]) {
            (Some(_), []) => return user,
            (Some(_), inside) => self.paths.follow(user, inside)?,
            (None, _) => match self.paths.find(chart, StateId::ROOT, None, path)[..] {
                [only] => only,
                _ => return None,
            },
        };
        (chart[state].owner == user).then_some(state)
    }
}
