//! Looks up states by name, and checks that targets can be entered together.

use std::cell::RefCell;
use std::collections::HashMap;

use super::Checker;
use super::steps::Site;
use crate::model::{Chart, Symbol};
use crate::syntax::ast::{Name, Path};
use crate::{Code, Diagnostic, Span, StateId, StateKind};

/// The use of the behaviour that some text is written in. `None` for the machine's own text.
pub(super) type Owner = Option<StateId>;

/// States by name.
#[derive(Default)]
pub(super) struct Index<'a> {
    children: HashMap<(Option<StateId>, &'a str), StateId>,
    named: HashMap<(Owner, &'a str), Vec<StateId>>,
    has_owners: bool,
    /// The states that each path fits anywhere, in written order.
    fits: RefCell<HashMap<(Owner, String), Vec<StateId>>>,
}

impl<'a> Index<'a> {
    /// Adds a state, unless a sibling has its name. Then that sibling is returned.
    pub(super) fn insert(
        &mut self,
        chart: &Chart,
        state: StateId,
        name: &'a str,
    ) -> Option<StateId> {
        let first = *self.children.entry((chart[state].parent, name)).or_insert(state);
        if first != state {
            return Some(first);
        }
        self.named.entry((chart[state].owner, name)).or_default().push(state);
        self.has_owners |= chart[state].owner.is_some();
        None
    }

    pub(super) fn follow(&self, from: Option<StateId>, segments: &[Name]) -> Option<StateId> {
        segments
            .iter()
            .try_fold(from, |at, name| self.children.get(&(at, &name.text)).copied().map(Some))?
    }

    /// As [`follow`](Self::follow), if the first step is to a state in the text of `owner`.
    fn follow_own(
        &self,
        chart: &Chart,
        from: Option<StateId>,
        owner: Owner,
        path: &Path,
    ) -> Option<StateId> {
        let first =
            self.follow(from, &path.segments[..1]).filter(|&it| chart[it].owner == owner)?;
        self.follow(Some(first), &path.segments[1..])
    }

    /// What `path` means in `scope`: no state, one, or the first few of several that fit equally.
    pub(super) fn find(
        &self,
        chart: &Chart,
        scope: StateId,
        owner: Owner,
        path: &Path,
    ) -> Vec<StateId> {
        let mut outward = chart.lineage(scope).map(Some).chain([None]);
        match outward.find_map(|from| self.follow_own(chart, from, owner, path)) {
            Some(nearest) => vec![nearest],
            None => self.fitting_below(chart, StateId::ROOT, owner, path),
        }
    }

    /// Like [`Index::find`], but any state below `scope` comes before those outside it.
    pub(super) fn find_inside(
        &self,
        chart: &Chart,
        scope: StateId,
        owner: Owner,
        path: &Path,
    ) -> Vec<StateId> {
        if let Some(child) = self.follow_own(chart, Some(scope), owner, path) {
            return vec![child];
        }
        let outward = self.find(chart, scope, owner, path);
        let inside = self.fitting_below(chart, scope, owner, path);
        let is_inside = matches!(outward[..], [state] if chart.is_below(state, scope));
        if is_inside || inside.is_empty() { outward } else { inside }
    }

    fn fitting_below(
        &self,
        chart: &Chart,
        scope: StateId,
        owner: Owner,
        path: &Path,
    ) -> Vec<StateId> {
        const MAX_SHOWN: usize = 4;
        let mut fits = self.fits.borrow_mut();
        let all = fits
            .entry((owner, path.joined()))
            .or_insert_with(|| self.fitting(chart, owner, &path.segments));
        let later = &all[all.partition_point(|&state| state <= scope)..];
        later
            .iter()
            .copied()
            .take_while(|&state| state <= chart[scope].last)
            .take(MAX_SHOWN)
            .collect()
    }

    fn fitting(&self, chart: &Chart, owner: Owner, segments: &[Name]) -> Vec<StateId> {
        let bearers = Vec::from_iter(segments.iter().map(|name| {
            self.named.get(&(owner, name.text.as_str())).map_or(&[][..], Vec::as_slice)
        }));
        // Starting from the rarest name keeps `Guard7.Idle` quick among thousands of `Idle`s. Only the
        // first is sure to be outside any behaviour that the path goes into.
        let own = bearers.iter().take(if self.has_owners { 1 } else { segments.len() });
        let Some((depth, rarest)) = own.enumerate().min_by_key(|(_, states)| states.len()) else {
            return Vec::new();
        };
        let starts = rarest.iter().filter_map(|&state| chart.lineage(state).nth(depth));
        let mut found: Vec<_> =
            starts.filter_map(|start| self.follow(chart[start].parent, segments)).collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}

/// Targets in written order of the states, each with its path.
pub(super) type Targets<'a> = [(StateId, &'a Path)];

impl<'a> Checker<'a> {
    /// The state that `path` means in `scope`.
    pub(super) fn state(&mut self, scope: StateId, path: &Path, inside: bool) -> Option<StateId> {
        let owner = self.chart().use_around(scope, path.span);
        let found = match inside || path.dotted {
            true => self.paths.find_inside(self.chart(), scope, owner, path),
            false => self.paths.find(self.chart(), scope, owner, path),
        };
        match found[..] {
            [state] => {
                self.symbols_in(path, state)
                    .into_iter()
                    .for_each(|(span, it)| self.refer(span, it));
                Some(state)
            }
            [] => self.unknown_state(scope, owner, path),
            _ => {
                let choices: Vec<_> = found
                    .iter()
                    .map(|&state| format!("`{}`", self.chart().own_path(state)))
                    .collect();
                let message = format!("more than one state fits `{}`", path.joined());
                let error = Diagnostic::error(Code::Ambiguous, path.span, message);
                self.report(
                    error.help(format!("write a longer path, such as {}", choices.join(" or "))),
                )
            }
        }
    }

    /// The state that `in(…)` or `since(…)` asks about.
    pub(super) fn asked_state(&mut self, scope: StateId, path: &Path) -> Option<StateId> {
        if self.chart().use_around(scope, path.span).is_some() {
            return self.state(scope, path, false);
        }
        if self.linked.is_in_machine(path.span) || self.linked.source.is_empty() {
            // While behaviours are checked by themselves, the machine's functions have no states to find.
            return if self.chart().is_library {
                Some(StateId::ROOT)
            } else {
                self.state(scope, path, false)
            };
        }
        let message = "a function outside the machine sees none of its states";
        let error = Diagnostic::error(Code::Unknown, path.span, message);
        self.report(error.help("move it into the machine, or give it the answer as a parameter"))
    }

    fn unknown_state<T>(&mut self, scope: StateId, owner: Owner, path: &Path) -> Option<T> {
        let chart = self.chart();
        let known =
            (1..path.segments.len().min(crate::limits::NESTING + 2)).rev().find_map(|length| {
                let prefix = Path::new(path.segments[..length].to_vec(), path.span);
                Some((length, *self.paths.find(chart, scope, owner, &prefix).first()?))
            });
        let undeclared = Some(crate::Undeclared::State);
        if let Some((length, parent)) = known {
            let is_unexpanded =
                self.written.get(parent.index()).is_some_and(|it| it.behaviour.is_some())
                    && chart[parent].behaviour.is_none();
            if is_unexpanded {
                return self.fail_quietly();
            }
            let advice =
                format!("declare it inside `{}`, or shorten the path", chart.path_or_name(parent));
            let known: for<'c> fn(&'c Chart, StateId) -> Vec<&'c str> = |chart, parent| {
                chart.substates(parent).map(|it| chart[it].decl.name.as_str()).collect()
            };
            return self.unknown(
                "state",
                &path.segments[length],
                |this| known(this.chart(), parent),
                &advice,
                undeclared,
            );
        }
        let name = &path.segments[0];
        if let Some(error) = self.across_an_edge(owner, name) {
            return self.report(error);
        }
        let advice = format!("declare it: `state {};`", name.text);
        self.unknown(
            "state",
            name,
            |this| this.paths.named.keys().filter(|it| it.0 == owner).map(|it| it.1).collect(),
            &advice,
            undeclared,
        )
    }

    /// The error for a state that is on the other side of a behaviour's edge.
    fn across_an_edge(&self, owner: Owner, name: &Name) -> Option<Diagnostic> {
        let chart = self.chart();
        chart.behaviours.first().filter(|_| self.out.diagnostics.len() < crate::limits::ERRORS)?;
        let is_beyond = |it: StateId| owner.is_none_or(|owner| chart.is_below(it, owner));
        let namesakes = || chart.state_ids().filter(|&it| chart[it].decl.name == name.text);
        let (message, help) = match namesakes().find(|&it| is_beyond(it)) {
Some(inner) => (
format!("`{}` is inside the behaviour `{}`", name.text, chart.behaviour_name(chart[inner].owner?)?),
format!("no transition from outside enters it; `in(…)` and `since(…)` find it by its path through the use, as in `{}`", self.chart().own_path(chart[inner].owner?) + "." + &self.chart().own_path(inner)),
),
None => (
namesakes().next().and(chart.behaviour_name(owner?)).map(|it| format!("`{}` is outside the behaviour `{it}`", name.text))?,
"a behaviour finds only its own states: lead to a `final`, and give the use an `on done`".to_owned(),
),
};
        Some(Diagnostic::error(Code::Target, name.span, message).help(help))
    }

    /// Each name in `path`, which means `state`, with the state that it names.
    pub(super) fn symbols_in(&self, path: &Path, state: StateId) -> Vec<(Span, Symbol)> {
        let named = path.segments.iter().rev().zip(self.chart().lineage(state));
        named.map(|(name, state)| (name.span, Symbol::State(state))).collect()
    }

    /// The states that `paths` mean, in written order of the states.
    ///
    /// With `must_be_inside`, a target outside `scope` is an error, and that is the reason given.
    pub(super) fn targets(
        &mut self,
        scope: StateId,
        paths: &'a [Path],
        must_be_inside: Option<&str>,
    ) -> Option<Vec<(StateId, &'a Path)>> {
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
        if self.site != Site::Test {
            self.require_outside_of_kept(scope, &targets);
        }
        self.out.graph_is_whole &= self.failures == failures;
        (self.failures == failures).then_some(targets)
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
            _ if self.site != Site::Test
                && chart[state].owner != chart.use_around(scope, path.span) =>
            {
                (
                    format!("`{}` is inside a behaviour", path.joined()),
                    "no transition from outside enters it: target the state that uses the behaviour",
                )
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
