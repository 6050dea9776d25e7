//! Charts that run, but likely not as meant. Where a lint cannot be sure, it stays quiet.

mod done;
mod hides;
mod preempted;
mod reach;
mod restart;
mod shadowed;
mod simple;

use std::collections::HashSet;

use crate::check::Checked;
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
}

impl Lint {
    pub const ALL: [Self; 9] = [
        Self::Unreachable,
        Self::Shadowed,
        Self::Restart,
        Self::Hides,
        Self::Resets,
        Self::Stranded,
        Self::Unused,
        Self::DeadEnd,
        Self::Preempted,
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
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|lint| lint.name() == name)
    }

    /// Whether `machine!` makes an error of it.
    pub fn fails_the_build(self) -> bool {
        matches!(self, Self::Unreachable | Self::Shadowed)
    }

    fn at(self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::warning(Code::Lint(self), span, message)
    }
}

/// Runs each lint that the errors found so far cannot mislead.
pub(crate) fn run(checked: &Checked) -> Vec<Diagnostic> {
    let chart = &checked.chart;
    let allowed = Allowed::new(checked.allowed.clone());
    let mut found = shadowed::find(checked);
    let shadowed: HashSet<Span> = found.iter().map(|warning| warning.span).collect();
    found.extend(preempted::find(checked).into_iter().filter(|it| !shadowed.contains(&it.span)));
    found.extend(hides::find(checked));
    found.extend(simple::resets(checked));
    if checked.graph_is_whole {
        let reach = reach::search(chart);
        found.extend(reach::unreachable(chart, &reach));
        found.extend(reach::dead_ends(chart, &reach.entered));
        found.extend(simple::stranded(checked));
    }
    if checked.diagnostics.is_empty() {
        found.extend(restart::find(chart));
        found.extend(simple::unused(checked));
    }
    found.retain(|warning| !allowed.covers(warning));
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

    fn covers(&self, warning: &Diagnostic) -> bool {
        let Code::Lint(lint) = warning.code else { return false };
        let after = self
            .0
            .partition_point(|&(other, span)| (other, span.start) <= (lint, warning.span.start));
        self.0[..after]
            .last()
            .is_some_and(|&(other, span)| other == lint && span.contains(warning.span))
    }
}

/// Those of `rows` that have no error in them and can fire.
fn sound(
    checked: &Checked,
    rows: impl IntoIterator<Item = RowId>,
) -> impl Iterator<Item = (RowId, &Row)> {
    let chart: &Chart = &checked.chart;
    let rows = rows.into_iter().filter(|row| !checked.broken_rows.contains(row));
    rows.map(|row| (row, &chart[row])).filter(|(_, row)| !row.is_disabled())
}
