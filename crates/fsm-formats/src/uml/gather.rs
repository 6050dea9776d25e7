//! Sorts arrows and lines by the state that has them. Some say where a block starts, or what runs on entry.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::arrows::{Arrow, ArrowImporter, Arrows};
use super::code;
use super::diagram::{Diagram, Dialect, Id, StatementKind};
use super::label::Label;
use super::lines::Fragment;
use crate::ImportFailure;
use crate::draft::{Body, Entry, Key, within_text_limit};

impl ArrowImporter<'_> {
    /// What becomes transitions, by the state that has them. The rest become defaults and blocks.
    pub fn gather<'d>(&mut self, diagram: &Diagram<'d>) -> Arrows<'d> {
        let mut arrows = Arrows::new();
        let mut spellings = HashMap::new();
        for statement in &diagram.statements {
            let source = statement.source;
            let holder = self.outline.holder(statement.block);
            let found = match statement.kind {
                StatementKind::Arrow { from, to, text } => {
                    let target = if to == Id::Dot {
                        self.outline.ends[&holder]
                    } else {
                        self.outline.states[&to]
                    };
                    let arrow = Arrow {
                        to: vec![target],
                        label: Label::of_arrow(text, self.dialect),
                        source,
                    };
                    Vec::from_iter(self.unless_default(holder, [from, to], arrow))
                }
                StatementKind::Line { id, text } => {
                    let state = self.outline.states[&id];
                    let labels = Label::of_line(text, self.dialect).into_iter();
                    let labels = labels.filter(|label| !self.add_to_block(state, label, source));
                    labels.map(|label| (state, Arrow { to: Vec::new(), label, source })).collect()
                }
                _ => Vec::new(),
            };
            for (from, mut arrow) in found {
                for event in
                    arrow.label.events.iter_mut().filter(|_| self.dialect == Dialect::StateSmith)
                {
                    *event = spellings.entry(event.to_lowercase()).or_insert(event.clone()).clone();
                }
                arrows.entry(from).or_default().push(arrow);
            }
        }
        arrows
    }

    /// `arrow` with the state that it leaves, unless it says where a block or a history starts.
    fn unless_default<'d>(
        &mut self,
        holder: Key,
        [from, to]: [Id; 2],
        arrow: Arrow<'d>,
    ) -> Option<(Key, Arrow<'d>)> {
        let Arrow { source, label, .. } = &arrow;
        let tree = self.draft.tree();
        let state = if from == Id::Dot { holder } else { self.outline.states[&from] };
        let can_start = match tree[state].parent.filter(|_| tree[state].kind.is_history()) {
            Some(parent) => {
                tree.is_below(arrow.to[0], parent) && !tree[arrow.to[0]].kind.is_history()
            }
            None if from == Id::Dot => self.outline.can_start(tree, holder, to),
            None => return Some((state, arrow)),
        };
        if !can_start {
            let reason = "this state lives in another block, so this one cannot start in it";
            self.draft.set_aside(state, source.text, source.span(), reason);
        } else if let Some(&choice) = self.outline.starts.get(&state) {
            if self.draft[state].initial.replace(Entry::to(vec![choice])).is_none() {
                let message =
                    "there are several start arrows, so a state is added to choose among them";
                self.draft.warn(
                    source.span(),
                    message,
                    "a `fn` of the game's decides, or keep only one",
                );
            }
            return Some((choice, arrow));
        } else {
            let mut entry = self.draft[state].initial.take().unwrap_or_default();
            entry.targets.extend(&arrow.to);
            entry.targets = self.draft.tree().enterable(&entry.targets);
            entry.actions.extend(code::actions(self.draft, label));
            self.draft[state].initial = Some(entry);
            if !label.is_bare() && self.dialect != Dialect::Exported {
                let reason = "a start arrow is always taken, so its text has no effect";
                self.draft.set_aside(state, source.text, source.span(), reason);
            }
        }
        None
    }

    /// Says whether `label` has been seen to, as `entry / …` and the like are.
    fn add_to_block(&mut self, state: Key, label: &Label, source: Fragment) -> bool {
        if self.draft.tree()[state].kind.is_history() {
            self.draft.set_aside(
                state,
                source.text,
                source.span(),
                "a history state does nothing itself",
            );
            return true;
        }
        let word = match &label.events[..] {
            [] if self.dialect == Dialect::StateSmith => "do".to_owned(),
            [only] => only.to_lowercase(),
            _ => return false,
        };
        let block: fn(&mut Body) -> &mut Vec<_> = match word.trim_start_matches("on") {
            "entry" | "enter" => |body| &mut body.enter,
            "exit" => |body| &mut body.exit,
            "do" => |body| &mut body.update,
            "update" if self.dialect == Dialect::Exported => |body| &mut body.update,
            _ => return false,
        };
        let actions = code::guarded_actions(self.draft, label);
        block(&mut self.draft[state]).extend(actions);
        true
    }

    /// A picture has no order, so what always applies goes last. The actions of a line also run when an arrow
    /// takes the same event.
    pub fn put_in_order(&self, arrows: &mut Vec<Arrow>) -> Result<(), ImportFailure> {
        if self.dialect == Dialect::Exported {
            self.join_targets(arrows);
        } else {
            let is_certain_line = |it: &mut Arrow| it.to.is_empty() && it.label.guard.is_none();
            let mut lines: BTreeMap<Vec<String>, Arrow> = BTreeMap::new();
            for line in Vec::from_iter(arrows.extract_if(.., is_certain_line)) {
                let actions = line.label.actions.clone();
                lines
                    .entry(line.label.events.clone())
                    .and_modify(|it| it.label.actions.extend(actions))
                    .or_insert(line);
            }
            let mut bytes = 0;
            for arrow in arrows.iter_mut() {
                let actions =
                    lines.get(&arrow.label.events).into_iter().flat_map(|it| &it.label.actions);
                arrow.label.actions.splice(..0, actions.cloned());
                bytes += arrow.label.actions.iter().map(|it| it.len() + 4).sum::<usize>();
                within_text_limit(bytes, arrow.source.span())?;
            }
            if self.dialect == Dialect::LogicBlocks {
                self.guard_rivals(arrows);
            }
            for arrow in arrows.iter().filter(|it| it.label.guard.is_none()) {
                lines.remove(&arrow.label.events);
            }
            arrows.extend(lines.into_values());
        }
        let guarded = HashSet::<Vec<String>>::from_iter(
            arrows.iter().filter(|it| it.label.guard.is_some()).map(|it| it.label.events.clone()),
        );
        arrows.sort_by_key(|Arrow { label, .. }| {
            let is_fallback =
                label.is_else() || label.guard.is_none() && guarded.contains(&label.events);
            (label.order.unwrap_or(u32::MAX), is_fallback)
        });
        Ok(())
    }

    /// Our export labels only the first arrow of a transition with several targets, and lists them there.
    fn join_targets(&self, arrows: &mut Vec<Arrow>) {
        let bare = BTreeSet::from_iter(
            arrows.iter().filter(|it| it.label.is_bare()).flat_map(|it| it.to.clone()),
        );
        let mut joined = HashSet::new();
        for Arrow { to, label, .. } in arrows.iter_mut() {
            let named = |name: &String| {
                bare.iter()
                    .copied()
                    .find(|&it| self.draft.name(it).rsplit('_').next() == name.rsplit('_').next())
            };
            to.extend(
                label
                    .targets
                    .iter()
                    .filter(|_| label.targets.len() > 1)
                    .filter_map(named)
                    .inspect(|&it| _ = joined.insert(it)),
            );
        }
        arrows.retain(|it| !(it.label.is_bare() && it.to.iter().any(|to| joined.contains(to))));
    }

    /// LogicBlocks draws an arrow to each state that its code may return.
    fn guard_rivals(&self, arrows: &mut [Arrow]) {
        let mut later = HashSet::new();
        for arrow in arrows.iter_mut().rev() {
            if !later.insert(arrow.label.events.clone())
                && let [to] = arrow.to[..]
            {
                let target = self.draft.tree()[to].label.as_deref().unwrap_or(self.draft.name(to));
                arrow.label.guard =
                    Some(format!("{}_leads_to_{target}", arrow.label.events.concat()));
            }
        }
    }
}
