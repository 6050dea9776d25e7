//! XState stops trying `always` once one has changed neither the states nor the context, until the next event.
//! A chart would go on, so where that can happen a variable stops it.

use std::collections::HashSet;

use super::Importer;
use super::actions::Builtin;
use super::config::Config;
use super::transition::{Cause, Transition};
use crate::draft::{Action, Key, Kind, Name, Row, Trigger, Type, Var};

pub struct Settled {
    variable: String,
    /// The states with such an `always`, and those above them, which it would keep from being asked.
    waiting: HashSet<Key>,
}

impl<'a> Importer<'a> {
    pub(super) fn declare_settled(&mut self) {
        let has_one = |&&(state, config): &&(Key, &'a Config)| {
            config.transitions.iter().any(|it| self.may_change_nothing(state, it))
        };
        let states = self.outline.states.iter().filter(has_one);
        let waiting =
            HashSet::from_iter(states.flat_map(|&(state, _)| self.draft.tree().lineage(state)));
        if !waiting.is_empty() {
            let variable = self.names.claim("settled", "settled").word;
            self.draft.vars.push(Var {
                name: Name { word: variable.clone(), label: None },
                ty: Type::Bool,
                start: "false".to_owned(),
            });
            self.settled = Some(Settled { variable, waiting });
        }
    }

    fn may_change_nothing(&self, source: Key, transition: &Transition<'a>) -> bool {
        let tree = self.draft.tree();
        let assigns = |action| {
            matches!(
                Builtin::read(self.implementations.action(action).body),
                Some(Builtin::Assign(_))
            )
        };
        let leaves_as_is = |target: Key| {
            let ends_machine =
                tree[target].kind == Kind::Final && tree[target].parent == Some(Key::MACHINE);
            let is_reentered = target != source || transition.reenters();
            let config = self.outline.configs.get(&target).filter(|_| is_reentered);
            (tree.is_within(target, source) || tree.is_below(source, target))
                && !ends_machine
                && !config.is_some_and(|it| it.entry().chain(it.exit()).any(assigns))
        };
        transition.cause == Cause::Always
            && !transition.actions().iter().any(assigns)
            && transition.targets.iter().all(|it| {
                self.outline.index.target(tree, source, it.path).is_some_and(leaves_as_is)
            })
    }

    /// What `row` becomes, which stands for `transition`.
    pub(super) fn settling(
        &mut self,
        source: Key,
        transition: &Transition<'a>,
        mut row: Row,
    ) -> Vec<Row> {
        let Some(Settled { variable, waiting }) = &self.settled else { return vec![row] };
        if row.trigger == Trigger::When && waiting.contains(&source) {
            row.require(&format!("!{variable}"));
        }
        let setting = |mut row: Row, value: bool| {
            row.entry.actions.push(Action::Statement(format!("{variable} = {value}")));
            row
        };
        if !self.may_change_nothing(source, transition) {
            return vec![setting(row, false)];
        }
        let tree = self.draft.tree();
        let count = |state: &Key| {
            self.outline.configs.get(state).map_or(0, |it| {
                it.transitions.iter().filter(|it| it.cause == Cause::Always).count()
            })
        };
        let has_company = |parallel: Key| {
            self.outline.heard_inside[&(parallel, Cause::Always)] > count(&source)
                || tree.lineage(parallel).any(|it| count(&it) > 0)
        };
        if tree
            .lineage(source)
            .skip(1)
            .filter(|&it| tree[it].kind == Kind::Parallel)
            .any(has_company)
        {
            let message = "XState repeats this while another region's `always` changes something, and a chart may not";
            self.draft.warn(
                transition.origin,
                message,
                "make it a transition on the events that it is for",
            );
        }
        let inner =
            row.entry.targets.iter().filter(|&&it| !self.draft.tree().is_within(source, it));
        let is_there = Vec::from_iter(inner.map(|&it| self.draft.is_in(it))).join(" && ");
        if is_there.is_empty() {
            return vec![setting(row, true)];
        }
        let mut again = row.clone();
        again.require(&is_there);
        vec![setting(again, true), setting(row, false)]
    }

    pub(super) fn unsettle_on_any_event(&mut self) {
        let Some(Settled { variable, .. }) = &self.settled else { return };
        let any_event = Trigger::On("_".to_owned());
        let machine = &self.draft[Key::MACHINE];
        if !machine.rows.iter().any(|it| it.trigger == any_event && it.guard.is_none()) {
            let mut row = Row::new(any_event, Vec::new(), self.draft.tree()[Key::MACHINE].origin);
            row.entry.actions.push(Action::Statement(format!("{variable} = false")));
            row.comments
                .push("An `always` that changes nothing runs once for each event.".to_owned());
            self.draft[Key::MACHINE].rows.push(row);
        }
    }
}
