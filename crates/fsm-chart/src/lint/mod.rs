//! Charts that run, but likely not as meant. Where a lint cannot be sure, it stays quiet.

mod done;
mod failures;
mod hides;
mod preempted;
mod reach;
mod restart;
mod shadowed;
mod simple;
mod unused;

use std::collections::HashSet;

use crate::check::{Checked, Linked, Subject, check};
use crate::model::{Chart, Row};
use crate::{Code, Diagnostic, RowId, Span};

/// A kind of warning that `#[allow(…)]` can silence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Lint {
    /// A state that nothing enters.
    Unreachable,
    /// A transition that an earlier one always beats.
    Shadowed,
    /// A transition that still applies after it fires.
    Restart,
    /// A transition with no target that keeps an ancestor's transition from firing.
    Hides,
    /// A region's transition to its own child, written without the dot.
    Resets,
    /// A timer whose transitions all have guards.
    Stranded,
    /// A declaration that nothing uses.
    Unused,
    /// A state, not final, that nothing leaves.
    DeadEnd,
    /// A transition that waits for longer than its state ever lasts.
    Preempted,
    /// A failure that may find no transition.
    Unheard,
    /// A counter of time that a long step leaves behind.
    IgnoresDt,
}

impl Lint {
    pub const ALL: [Self; 11] = [
        Self::Unreachable,
        Self::Shadowed,
        Self::Restart,
        Self::Hides,
        Self::Resets,
        Self::Stranded,
        Self::Unused,
        Self::DeadEnd,
        Self::Preempted,
        Self::Unheard,
        Self::IgnoresDt,
    ];

    /// Its name in `#[allow(…)]`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unreachable => "unreachable",
            Self::Shadowed => "shadowed",
            Self::Restart => "restart",
            Self::Hides => "hides",
            Self::Resets => "resets",
            Self::Stranded => "stranded",
            Self::Unused => "unused",
            Self::DeadEnd => "dead_end",
            Self::Preempted => "preempted",
            Self::Unheard => "unheard",
            Self::IgnoresDt => "ignores_dt",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|lint| lint.name() == name)
    }

    /// Whether `machine!` makes an error of it.
    pub fn fails_the_build(self) -> bool {
        matches!(self, Self::Unreachable | Self::Shadowed)
    }

    /// Whether what it finds in a behaviour depends on what is around the use.
    fn is_by_use(self) -> bool {
        matches!(self, Self::Hides | Self::DeadEnd | Self::Unheard)
    }

    fn at(self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::warning(Code::Lint(self), span, message)
    }
}

/// Runs each lint that the errors found so far cannot mislead. The first of `runs` gave the chart.
///
/// A behaviour is linted by itself, so that the values which one use gives it are not held against it.
pub(crate) fn run(linked: &Linked, runs: &[Checked], is_sound: bool) -> Vec<Diagnostic> {
    let allowed = Allowed::new(runs.iter().flat_map(|run| run.allowed.iter().copied()).collect());
    let is_by_use = |it: &Diagnostic| matches!(it.code, Code::Lint(lint) if lint.is_by_use());
    let mut found = Vec::new();
    let mut in_general = if is_sound { unused::find(linked, runs) } else { Vec::new() };
    for run in runs {
        let mut own = in_chart(run, is_sound);
        if run.chart.is_library {
            let is_plain = |it: &Diagnostic| !is_by_use(it) || linked.is_library();
            in_general.extend(own.into_iter().filter(is_plain));
        } else {
            own.extend(in_every_preset(linked, run));
            found.extend(
                own.into_iter()
                    .filter(|it| is_by_use(it) || linked.behaviour_at(it.span).is_none()),
            );
        }
    }
    found.retain(|warning| !allowed.covers(warning, &warning.used_at));
    in_general.sort_by_key(|warning| warning.span);
    in_general.dedup_by_key(|warning| (warning.span, warning.code));
    for warning in in_general {
        let mut uses = linked.uses_of_text(&runs[0].chart, warning.span).peekable();
        let is_own = linked.file_at(warning.span) == 0;
        let is_called = !is_own && linked.behaviour_at(warning.span).is_none();
        let alone = (uses.peek().is_none() && (is_own || is_called)).then(Vec::new);
        let used_at = uses.chain(alone).find(|used_at| !allowed.covers(&warning, used_at));
        found.extend(used_at.map(|used_at| Diagnostic { used_at, ..warning }));
    }
    let mut seen = HashSet::new();
    found.retain(|warning| seen.insert((warning.span, warning.code, warning.used_at.clone())));
    found
}

fn in_chart(checked: &Checked, is_sound: bool) -> Vec<Diagnostic> {
    let chart = &checked.chart;
    let mut found = never_firing(checked);
    found.extend(hides::find(checked));
    found.extend(simple::resets(checked));
    found.extend(simple::ignores_dt(checked));
    if checked.graph_is_whole {
        let reach = reach::search(chart);
        found.extend(reach::unreachable(chart, &reach));
        found.extend(simple::stranded(checked));
        if !chart.is_library {
            found.extend(reach::dead_ends(chart, &reach.entered));
            found.extend(failures::find(checked, &reach.entered));
        }
    }
    if is_sound {
        found.extend(restart::find(chart));
    }
    found
}

fn never_firing(checked: &Checked) -> Vec<Diagnostic> {
    let mut found = shadowed::find(checked);
    let shadowed: HashSet<Span> = found.iter().map(|warning| warning.span).collect();
    found.extend(preempted::find(checked).into_iter().filter(|it| !shadowed.contains(&it.span)));
    found
}

/// The transitions that never fire with any preset. To the other lints, a constant that presets change
/// could be anything.
fn in_every_preset(linked: &Linked, checked: &Checked) -> Vec<Diagnostic> {
    const MAX_CHECKED_BYTES: usize = 4 << 20;
    let chart = &checked.chart;
    let count = chart.presets().len();
    let bytes =
        chart.source.len() + chart.rows.iter().map(|row| row.span.range().len()).sum::<usize>();
    if count == 0 || count * bytes > MAX_CHECKED_BYTES {
        return Vec::new();
    }
    let with = |preset| never_firing(&check(linked, Subject::Machine { preset: Some(preset) }));
    let mut found = with(0);
    for preset in 1..count {
        if !found.is_empty() {
            let also: HashSet<_> = with(preset).iter().map(|it| (it.span, it.code)).collect();
            found.retain(|it| also.contains(&(it.span, it.code)));
        }
    }
    found
}

/// The stretches of text in which each lint is silenced, sorted and with none inside another.
struct Allowed(Vec<(Lint, Span)>);

impl Allowed {
    fn new(mut stretches: Vec<(Lint, Span)>) -> Self {
        stretches.sort_unstable();
        stretches.dedup_by(|inner, outer| inner.0 == outer.0 && outer.1.contains(inner.1));
        Self(stretches)
    }

    /// Whether `warning` is silenced where it is, or at one of the uses that bring it in.
    fn covers(&self, warning: &Diagnostic, used_at: &[Span]) -> bool {
        let Code::Lint(lint) = warning.code else { return false };
        used_at.iter().chain([&warning.span]).any(|&place| {
            let after =
                self.0.partition_point(|&(other, span)| (other, span.start) <= (lint, place.start));
            self.0[..after]
                .last()
                .is_some_and(|&(other, span)| other == lint && span.contains(place))
        })
    }
}

/// Those of `rows` that have no error in them and can fire.
fn sound(
    checked: &Checked,
    rows: impl IntoIterator<Item = RowId>,
) -> impl Iterator<Item = (RowId, &Row)> {
    let chart: &Chart = &checked.chart;
    let rows = rows.into_iter().filter(|row| !checked.broken_rows.contains(row));
    rows.map(|row| (row, &chart[row]))
        .filter(|(_, row)| !row.is_disabled() && row.implied.is_none())
}
