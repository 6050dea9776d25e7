//! Grouping states into a parent, extracting them into a behaviour, and using one.

use std::collections::BTreeSet;

use emath::Pos2;
use fsm_chart::model::Symbol;
use fsm_chart::syntax::ast::{ItemKind, StateKeyword};
use fsm_chart::{Diff, Span, StateId, StateKind};

use super::fragment::Fragment;

use super::rewrite::Rewrite;
use super::{Document, Edited, Field, OldName, Result, Selection, ValueType, refuse, unused_name};

impl Document {
    /// The names of the behaviours that a state can use.
    pub fn behaviours(&self) -> BTreeSet<&str> {
        self.expanded.behaviours.iter().map(|it| &*it.decl.name).collect()
    }

    /// A use of `behaviour`, with a value for each argument that needs one.
    fn first_use(&self, behaviour: &str) -> Option<String> {
        let declared = self.expanded.behaviours.iter().rfind(|it| it.decl.name == behaviour)?;
        let ItemKind::Behaviour(written) = &self.item(declared.decl.span).kind else { return None };
        let values = written.params.iter().filter(|param| param.default.is_none()).map(|param| {
            format!(
                "{}: {}",
                param.name.text,
                ValueType::named(&param.ty.text).convert(&self.chart, None)
            )
        });
        let values = Vec::from_iter(values).join(", ");
        Some(if values.is_empty() {
            behaviour.to_owned()
        } else {
            format!("{behaviour}({values})")
        })
    }
}

impl Edited {
    /// The state that the last step has made.
    fn made(&self) -> StateId {
        self.selection
            .as_ref()
            .and_then(Selection::only_state)
            .expect("the step selects what it makes")
    }

    /// Gives a new state a name like `stem`.
    fn name_after(&mut self, state: StateId, stem: &str) -> Result<()> {
        let chart = self.document.chart.clone();
        self.rename(
            Symbol::State(state),
            &unused_name(stem, |name| chart.states.iter().any(|it| it.decl.name == name)),
        )
    }

    pub(super) fn add_use(&mut self, parent: StateId, at: Pos2, behaviour: &str) -> Result<()> {
        let old = self.current();
        let Some(written) =
            old.first_use(behaviour).filter(|_| parent != StateId::ROOT || !old.chart.is_library)
        else {
            return refuse(format!("`{behaviour}` cannot be used here"));
        };
        self.add_state(parent, StateKeyword::State, at, None)?;
        self.name_after(self.made(), behaviour)?;
        self.set(Field::Behaviour(self.made()), &written)
    }

    pub(super) fn group(&mut self, states: &[(StateId, Pos2)]) -> Result<()> {
        let old = self.current();
        let parents = BTreeSet::from_iter(states.iter().map(|&(state, _)| old.chart[state].parent));
        let [Some(parent)] = Vec::from_iter(parents)[..] else {
            return refuse("select states that have the same parent");
        };
        if old.chart[parent].kind == StateKind::Parallel
            || states.iter().any(|it| old.chart.is_definition(it.0))
        {
            return refuse("regions and behaviours cannot be grouped");
        }
        if let Some((state, _)) = states.iter().find(|it| {
            old.chart[it.0].kind == StateKind::Final || old.chart[it.0].kind.is_history()
        }) {
            return refuse(format!(
                "`{}` would come to stand for the group, and not for its parent: leave it out",
                old.chart.path(*state)
            ));
        }
        let corner = states.iter().map(|it| it.1).reduce(Pos2::min).unwrap_or_default();
        self.add_state(parent, StateKeyword::State, corner, None)?;
        let group = self.made();
        self.name_after(group, "Group")?;
        self.nest(
            &Vec::from_iter(states.iter().map(|&(state, at)| (state, at - corner.to_vec2()))),
            group,
        )?;
        let moved = self.selection.take().unwrap_or_default().states;

        // A save finds a moved state by its name, unless another has that too.
        let diff = Diff::new(&*old.chart, &*self.document.chart);
        let before = BTreeSet::from_iter(states.iter().map(|it| it.0));
        let lost = before
            .into_iter()
            .zip(&moved)
            .filter(|&(was, &is)| diff.state(was) != Some(is) && !old.chart.is_library);
        self.mark_old_names(&Vec::from_iter(
            lost.map(|(was, &is)| OldName { symbol: Symbol::State(is), name: old.chart.path(was) }),
        ))?;
        self.selection = Some(Selection::states(
            moved.first().and_then(|&state| self.document.chart[state].parent),
        ));
        Ok(())
    }

    /// The children of one parent become a behaviour, which it uses. Other states are grouped first.
    pub(super) fn extract(&mut self, states: &[(StateId, Pos2)]) -> Result<()> {
        let original = self.current();
        let state = match *states {
            [(only, _)]
                if original.chart[only].kind == StateKind::Compound
                    && !original.chart.is_definition(only) =>
            {
                only
            }
            _ => self.group(states).map(|()| self.made())?,
        };
        self.enter_by_parent(state)?;
        let old = self.current();
        let chart = &old.chart;
        let name = unused_name(&chart[state].decl.name, |name| old.behaviours().contains(name));
        let mut rewrite = Rewrite::new(&old);
        let mut body = Fragment::default();
        for item in old
            .state(state)
            .items
            .iter()
            .filter(|it| matches!(it.kind, ItemKind::State(_) | ItemKind::Initial(_)))
        {
            body.extend(rewrite.lift(item.span));
        }
        let behaviour = body.inside(&format!("behaviour {name}"), old.indent_unit());
        rewrite.add_above(
            old.with_comments(chart[chart.child_toward(StateId::ROOT, state)].decl.span).start,
            &behaviour,
            true,
        );
        rewrite.replace(
            Span::at(old.parentheses(state).map_or(0, |it| it.end).max(old.head(state).end)),
            format!(" = {name}"),
        );
        let inner = |path| old.state_named(path).filter(|&it| chart.is_below(it, state));
        for entry in old.layout_entries() {
            match entry
                .paths()
                .map(|path| Some((path.span, inner(path)?)))
                .collect::<Option<Vec<_>>>()
            {
                Some(paths) => paths.into_iter().for_each(|(span, inner)| {
                    rewrite.replace(
                        span,
                        format!("{name}{}", &chart.path(inner)[chart.path(state).len()..]),
                    );
                }),
                None if entry.paths().any(|path| inner(path).is_some()) => {
                    rewrite.remove(entry.span);
                }
                None => {}
            }
        }
        self.commit(rewrite)?;
        self.close_if_empty(&chart.path(state))?;

        let is_new = |problem: &&fsm_chart::Diagnostic| {
            problem.is_error() && original.problems.iter().all(|it| it.message != problem.message)
        };
        if let Some(error) = self.document.problems.iter().find(is_new) {
            return refuse(format!(
                "a behaviour cannot reach outside itself, nor be entered midway: {}",
                error.message
            ));
        }
        self.selection = Some(Selection::states(self.document.state_at(&chart.path(state))));
        Ok(())
    }

    /// Has each transition from outside to where `parent` starts anyway lead to `parent` itself.
    fn enter_by_parent(&mut self, parent: StateId) -> Result<()> {
        let chart = self.document.chart.clone();
        let entry = &chart[parent].initial;
        let leads_in = |&row: &fsm_chart::RowId| {
            !chart.is_within(chart[row].source, parent) && chart[row].targets == entry.targets
        };
        let rows = chart
            .row_ids()
            .filter(|_| entry.block.actions.is_empty() && entry.targets.len() == 1)
            .filter(leads_in);
        Vec::from_iter(rows)
            .into_iter()
            .try_for_each(|row| self.retarget(row, entry.targets[0], parent))
    }

    fn close_if_empty(&mut self, path: &str) -> Result<()> {
        let old = self.current();
        let body = old
            .state_at(path)
            .and_then(|state| old.state(state).body)
            .filter(|&it| old.slice(it)[1..].trim_start() == "}");
        body.map_or(Ok(()), |body| {
            self.replace(Span::new(old.text()[..body.start].trim_end().len(), body.end), ";")
        })
    }
}
