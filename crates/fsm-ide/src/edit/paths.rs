//! Every place where the text names a state, and how to make one name another.

use fsm_chart::syntax::ast::{self, Action, Block, Expr, ExprKind, ItemKind, Trigger};
use fsm_chart::{PathWriter, Span, StateId};

use super::rewrite::Rewrite;
use super::{Document, EditError, Edited, Result};

/// Paths that are looked up together: the targets of a transition or an entry, or a lone one.
pub struct PathGroup<'a> {
    pub paths: &'a [ast::Path],
    /// The state that they are looked up from.
    pub scope: StateId,
    pub purpose: PathKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PathKind {
    Targets,
    /// `initial`, or a history state's default.
    Entry,
    Question,
    Position,
}

/// Which paths to write anew, as shortly as can be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Respell {
    Wrong,
    All,
}

impl PathGroup<'_> {
    pub fn start(&self) -> usize {
        self.paths[0].span.start
    }
}

/// From the first of `paths` to the last.
pub fn span_of(paths: &[ast::Path]) -> Option<Span> {
    Some(paths.first()?.span.to(paths.last()?.whole_span()))
}

impl Document {
    /// In written order.
    pub(super) fn mentions(&self) -> Vec<PathGroup<'_>> {
        let mut finder = Finder { found: Vec::new(), scope: StateId::ROOT };
        for path in self.layout_entries().iter().flat_map(ast::LayoutEntry::paths) {
            finder.note(std::slice::from_ref(path), PathKind::Position);
        }
        self.file()
            .tests
            .iter()
            .filter(|_| self.page == super::Page::Machine)
            .for_each(|test| finder.item(&test.kind));
        for state in self.chart.state_ids() {
            let written = self.state(state);
            finder.scope = self.entry_scope(state);
            written.default.iter().for_each(|default| finder.entry(default));
            finder.values(written.behaviour.iter().flat_map(|it| &it.arguments));
            written.items.iter().for_each(|item| finder.item(&item.kind));
        }
        finder.found.sort_by_key(PathGroup::start);
        finder.found
    }

    /// How to write `targets` in a row of `source`: with the dot if they all lie inside it. One that is
    /// among `written` keeps its values.
    pub(super) fn spell_targets(
        &self,
        source: StateId,
        targets: &[StateId],
        written: &[ast::Path],
    ) -> Result<String> {
        let chart = &self.chart;
        let path_writer = PathWriter::new(&self.chart);
        let is_dotted = source != StateId::ROOT
            && !chart.is_definition(source)
            && targets.iter().all(|&it| chart.is_below(it, source));
        let dot = if is_dotted { "." } else { "" };
        let paths = targets.iter().map(|&target| {
            match written
                .iter()
                .find(|it| !it.arguments.is_empty() && self.state_named(it) == Some(target))
            {
                Some(kept) => Ok(self.slice(kept.whole_span()).to_owned()),
                None => {
                    Ok(format!("{dot}{}", self.spell(&path_writer, source, target, is_dotted)?))
                }
            }
        });
        Ok(paths.collect::<Result<Vec<_>>>()?.join(", "))
    }

    pub(super) fn spell(
        &self,
        path_writer: &PathWriter<'_>,
        scope: StateId,
        state: StateId,
        inside: bool,
    ) -> Result<String> {
        path_writer.spell(scope, state, inside).ok_or_else(|| {
            let [state, scope] = [state, scope].map(|it| self.chart.path_or_name(it));
            EditError(format!("in `{scope}`, another state's name would hide `{state}`"))
        })
    }
}

impl Edited {
    /// Makes each path mean the state that `wanted` gives for it, if any. `wanted` is asked with a
    /// mention's place among all [`Document::mentions`], and the path's place in it.
    pub(super) fn point(
        &mut self,
        which: Respell,
        wanted: impl Fn(usize, usize) -> Option<StateId>,
    ) -> Result<()> {
        let old = self.current();
        let mut rewrite = Rewrite::new(&old);
        let path_writer = PathWriter::new(&old.chart);
        for (at, PathGroup { paths, scope, purpose }) in old.mentions().into_iter().enumerate() {
            let states = (0..paths.len()).map(|path| wanted(at, path));
            let had_dot = paths.iter().any(|path| path.dotted);
            let keeps_dot =
                had_dot && states.clone().flatten().all(|it| old.chart.is_below(it, scope));
            for (path, state) in paths.iter().zip(states) {
                let Some(state) = state else { continue };
                let is_right = old.state_named(path) == Some(state) && keeps_dot == had_dot;
                if is_right && which == Respell::Wrong {
                    continue;
                }
                if path.arguments.iter().any(|&(segment, _)| segment + 1 < path.segments.len()) {
                    if is_right {
                        continue;
                    }
                    return super::refuse(format!(
                        "`{}` would have to be written anew, with its values",
                        old.slice(path.whole_span())
                    ));
                }
                let spelling = match purpose {
                    PathKind::Position => old.chart.path_or_name(state).to_string(),
                    _ => old.spell(
                        &path_writer,
                        scope,
                        state,
                        keeps_dot || purpose == PathKind::Entry,
                    )?,
                };
                let dot = if keeps_dot && path.dotted { "." } else { "" };
                rewrite.respell(path.span, &format!("{dot}{spelling}"));
            }
        }
        self.commit(rewrite).map(drop)
    }
}

struct Finder<'a> {
    found: Vec<PathGroup<'a>>,
    scope: StateId,
}

impl<'a> Finder<'a> {
    fn note(&mut self, paths: &'a [ast::Path], purpose: PathKind) {
        if !paths.is_empty() {
            self.found.push(PathGroup { paths, scope: self.scope, purpose });
        }
        self.values(paths.iter().flat_map(|path| &path.arguments).map(|it| &it.1));
    }

    fn values(&mut self, given: impl Iterator<Item = &'a ast::Arguments>) {
        self.exprs(Vec::from_iter(given.flat_map(|it| &it.values).map(|it| &it.1)));
    }

    fn item(&mut self, item: &'a ItemKind) {
        match item {
            ItemKind::Const(binding) | ItemKind::Var(binding) => self.exprs([&binding.value]),
            ItemKind::Initial(entry) => self.entry(entry),
            ItemKind::Hook(_, block) => self.blocks([block]),
            ItemKind::Row(row) => {
                if let Trigger::After(delay) = &row.trigger {
                    self.exprs([delay]);
                }
                self.exprs(row.guard.iter().chain(&row.hold));
                self.note(&row.targets, PathKind::Targets);
                self.blocks(&row.block);
            }
            ItemKind::Run(call) => self.exprs(&call.args),
            ItemKind::Choose(it) => {
                self.exprs([&it.roll, &it.every, &it.margin].into_iter().flatten());
            }
            ItemKind::Score(it) => self.exprs([&it.value].into_iter().chain(&it.condition)),
            ItemKind::Always(condition) => self.exprs([condition]),
            ItemKind::Test(test) => {
                for step in &test.steps {
                    if let ast::StepKind::Start(paths) = &step.kind {
                        paths.chunks(1).for_each(|path| self.note(path, PathKind::Question));
                    }
                    self.exprs(step.kind.exprs());
                }
            }
            ItemKind::Buffer(it) => self.exprs(&it.ticks),
            ItemKind::Function(ast::Signature { body: Some(body), .. }) => {
                self.blocks([&body.block]);
                self.exprs(&body.result);
            }
            _ => {}
        }
    }

    fn entry(&mut self, entry: &'a ast::Entry) {
        self.note(&entry.targets, PathKind::Entry);
        self.blocks(&entry.block);
    }

    fn blocks(&mut self, blocks: impl IntoIterator<Item = &'a Block>) {
        for action in blocks.into_iter().flat_map(|block| &block.actions) {
            match action {
                Action::Let(ast::Binding { value, .. }) | Action::Assign { value, .. } => {
                    self.exprs([value]);
                }
                Action::Call(call) => self.exprs(&call.args),
                Action::If { branches, otherwise } => {
                    self.exprs(branches.iter().map(|(condition, _)| condition));
                    let blocks = branches.iter().map(|(_, block)| block).chain(otherwise);
                    self.blocks(blocks.collect::<Vec<_>>());
                }
                Action::Post { event, delay, .. } => self.exprs(event.args.iter().chain(delay)),
                Action::Cancel(_) | Action::Become(_) => {}
            }
        }
    }

    fn exprs(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) {
        let mut pending: Vec<&Expr> = exprs.into_iter().collect();
        while let Some(expr) = pending.pop() {
            match &expr.kind {
                ExprKind::If(branches, otherwise) => {
                    pending.extend(branches.iter().flat_map(|(a, b)| [a, b]).chain([&**otherwise]));
                }
                ExprKind::In(path) | ExprKind::Path(path) => {
                    self.note(std::slice::from_ref(path), PathKind::Question);
                }
                ExprKind::Call(ast::Call { args: parts, .. })
                | ExprKind::All(parts)
                | ExprKind::Any(parts) => pending.extend(parts),
                ExprKind::Not(inner) | ExprKind::Negate(inner) | ExprKind::Cast(inner, _) => {
                    pending.push(inner);
                }
                ExprKind::Arithmetic(first, rest) => {
                    pending.push(first);
                    pending.extend(rest.iter().map(|(_, operand)| operand));
                }
                ExprKind::Compare(_, left, right) => pending.extend([&**left, &**right]),
                _ => {}
            }
        }
    }
}
