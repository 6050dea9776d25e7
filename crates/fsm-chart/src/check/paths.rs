//! Looks up states by name, and checks that targets can be entered together.

use std::cell::RefCell;
use std::collections::HashMap;

use super::Checker;
use crate::model::{Chart, Symbol};
use crate::syntax::ast::{Name, Path};
use crate::{Code, Diagnostic, StateId, StateKind};

/// States by name.
#[derive(Default)]
pub(super) struct Index<'a> {
    children: HashMap<(Option<StateId>, &'a str), StateId>,
    named: HashMap<&'a str, Vec<StateId>>,
    /// The states that each path fits anywhere, in written order.
    fits: RefCell<HashMap<String, Vec<StateId>>>,
}

impl<'a> Index<'a> {
    /// Adds a state, unless a sibling has its name. Then that sibling is returned.
    pub(super) fn insert(
        &mut self,
        parent: Option<StateId>,
        name: &'a str,
        state: StateId,
    ) -> Option<StateId> {
        let first = *self.children.entry((parent, name)).or_insert(state);
        if first != state {
            return Some(first);
        }
        self.named.entry(name).or_default().push(state);
        None
    }

    fn follow(&self, from: Option<StateId>, segments: &[Name]) -> Option<StateId> {
        segments
            .iter()
            .try_fold(from, |at, name| self.children.get(&(at, &name.text)).copied().map(Some))?
    }

    /// What `path` means in `scope`: no state, one, or the first few of several that fit equally.
    pub(super) fn find(&self, chart: &Chart, scope: StateId, path: &Path) -> Vec<StateId> {
        let mut outward = chart.lineage(scope).map(Some).chain([None]);
        match outward.find_map(|from| self.follow(from, &path.segments)) {
            Some(nearest) => vec![nearest],
            None => self.fitting_below(chart, StateId::ROOT, path),
        }
    }

    /// Like [`Index::find`], but any state below `scope` comes before those outside it.
    pub(super) fn find_inside(&self, chart: &Chart, scope: StateId, path: &Path) -> Vec<StateId> {
        if let Some(child) = self.follow(Some(scope), &path.segments) {
            return vec![child];
        }
        let outward = self.find(chart, scope, path);
        let inside = self.fitting_below(chart, scope, path);
        let is_inside = matches!(outward[..], [state] if chart.is_below(state, scope));
        if is_inside || inside.is_empty() { outward } else { inside }
    }

    fn fitting_below(&self, chart: &Chart, scope: StateId, path: &Path) -> Vec<StateId> {
        const MAX_SHOWN: usize = 4;
        let mut fits = self.fits.borrow_mut();
        let all = fits.entry(path.joined()).or_insert_with(|| self.fitting(chart, &path.segments));
        let later = &all[all.partition_point(|&state| state <= scope)..];
        later
            .iter()
            .copied()
            .take_while(|&state| state <= chart[scope].last)
            .take(MAX_SHOWN)
            .collect()
    }

    fn fitting(&self, chart: &Chart, segments: &[Name]) -> Vec<StateId> {
        let bearers =
            |name: &Name| self.named.get(name.text.as_str()).map_or(&[][..], Vec::as_slice);
        // Starting from the rarest name keeps `Guard7.Idle` quick among thousands of `Idle`s.
        let Some((depth, rarest)) =
            segments.iter().enumerate().min_by_key(|(_, name)| bearers(name).len())
        else {
            return Vec::new();
        };
        let starts = bearers(rarest).iter().filter_map(|&state| chart.lineage(state).nth(depth));
        let mut found: Vec<_> =
            starts.filter_map(|start| self.follow(chart[start].parent, segments)).collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}

impl Checker<'_> {
    /// The state that `path` means in `scope`.
    pub(super) fn state(&mut self, scope: StateId, path: &Path, inside: bool) -> Option<StateId> {
        let found = match inside || path.dotted {
            true => self.paths.find_inside(self.chart(), scope, path),
            false => self.paths.find(self.chart(), scope, path),
        };
        match found[..] {
            [state] => {
                self.refer_to_path(path, state);
                Some(state)
            }
            [] => self.unknown_state(scope, path),
            _ => {
                let choices: Vec<_> =
                    found.iter().map(|&state| format!("`{}`", self.chart().path(state))).collect();
                let message = format!("more than one state fits `{}`", path.joined());
                let error = Diagnostic::error(Code::Ambiguous, path.span, message);
                self.report(
                    error.help(format!("write a longer path, such as {}", choices.join(" or "))),
                )
            }
        }
    }

    fn unknown_state<T>(&mut self, scope: StateId, path: &Path) -> Option<T> {
        let known =
            (1..path.segments.len().min(crate::limits::NESTING + 2)).rev().find_map(|length| {
                let prefix = Path {
                    segments: path.segments[..length].to_vec(),
                    dotted: false,
                    span: path.span,
                };
                Some((length, *self.paths.find(self.chart(), scope, &prefix).first()?))
            });
        match known {
            Some((length, parent)) => {
                let advice = format!(
                    "declare it inside `{}`, or shorten the path",
                    self.chart().path_or_name(parent)
                );
                self.unknown(
                    "state",
                    &path.segments[length],
                    |this| {
                        let chart = this.chart();
                        chart
                            .substates(parent)
                            .map(|child| chart[child].decl.name.as_str())
                            .collect()
                    },
                    &advice,
                    Some(crate::Undeclared::State),
                )
            }
            None => {
                let name = &path.segments[0];
                let advice = format!("declare it: `state {};`", name.text);
                self.unknown(
                    "state",
                    name,
                    |this| this.paths.named.keys().copied().collect(),
                    &advice,
                    Some(crate::Undeclared::State),
                )
            }
        }
    }

    pub(super) fn refer_to_path(&mut self, path: &Path, state: StateId) {
        let named: Vec<_> = path.segments.iter().rev().zip(self.chart().lineage(state)).collect();
        for (name, state) in named {
            self.refer(name.span, Symbol::State(state));
        }
    }

    /// The states that `paths` mean, in written order of the states.
    ///
    /// With `must_be_inside`, a target outside `scope` is an error, and that is the reason given.
    pub(super) fn targets(
        &mut self,
        scope: StateId,
        paths: &[Path],
        must_be_inside: Option<&str>,
    ) -> Option<Vec<StateId>> {
        let failures = self.failures;
        let mut targets = Vec::new();
        for path in paths {
            targets.extend(self.target(scope, path, must_be_inside).map(|state| (state, path)));
        }
        targets.sort_by_key(|&(state, _)| state);
        // In written order, any two that clash have a clashing pair of neighbours between them.
        for pair in targets.windows(2) {
            self.require_together(pair[0], pair[1]);
        }
        self.require_history_alone(&targets);
        self.out.graph_is_whole &= self.failures == failures;
        (self.failures == failures).then(|| targets.into_iter().map(|(state, _)| state).collect())
    }

    fn target(
        &mut self,
        scope: StateId,
        path: &Path,
        must_be_inside: Option<&str>,
    ) -> Option<StateId> {
        let state = self.state(scope, path, must_be_inside.is_some())?;
        let chart = self.chart();
        let (message, help) = match must_be_inside {
            _ if state == StateId::ROOT => {
                ("the machine itself cannot be a target".to_owned(), "name one of its states")
            }
            Some(reason) if !chart.is_below(state, scope) => (
                format!("`{}` is not inside `{}`", chart.path(state), chart.path_or_name(scope)),
                reason,
            ),
            _ => return Some(state),
        };
        self.report(Diagnostic::error(Code::Target, path.span, message).help(help))
    }

    fn require_together(&mut self, (a, a_path): (StateId, &Path), (b, b_path): (StateId, &Path)) {
        let chart = self.chart();
        let common = chart.common_ancestor(a, b);
        if common != a && chart[common].kind == StateKind::Parallel {
            return;
        }
        let (a_name, b_name) = (chart.path(a), chart.path(b));
        let message = if a == b {
            format!("`{a_name}` is a target twice")
        } else if common == a {
            format!("`{b_name}` is inside `{a_name}`, which is a target too")
        } else {
            format!("`{a_name}` and `{b_name}` cannot be active together")
        };
        let error = Diagnostic::error(Code::Target, b_path.span, message)
            .related(a_path.span, "the other target");
        self.error(error.help("several targets must lie in different regions of one `parallel`"));
    }

    /// A parallel state's own history restores all its regions, which leaves none for another target.
    fn require_history_alone(&mut self, targets: &[(StateId, &Path)]) {
        for (at, &(history, path)) in targets.iter().enumerate() {
            let chart = self.chart();
            let Some(parent) =
                chart[history].parent.filter(|&parent| chart[parent].kind == StateKind::Parallel)
            else {
                continue;
            };
            let mut neighbours =
                [at.wrapping_sub(1), at + 1].into_iter().filter_map(|at| targets.get(at));
            if chart[history].kind.is_history()
                && let Some((_, other)) =
                    neighbours.find(|(other, _)| chart.is_below(*other, parent))
            {
                let message = format!(
                    "`{}` restores every region of `{}`",
                    path.joined(),
                    chart.path(parent)
                );
                let error = Diagnostic::error(Code::Target, path.span, message);
                let error = error.related(other.span, "so this cannot be a target too");
                self.error(error.help("give the regions history states of their own"));
            }
        }
    }
}
