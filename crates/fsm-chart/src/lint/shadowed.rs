//! `shadowed`: a transition that another always beats. This fails builds, so it claims only what it can prove.

use std::collections::HashMap;

use super::{Lint, sound};
use crate::check::Checked;
use crate::model::{Comparison, Expr, ExprKind, Row, State, Trigger};
use crate::{Diagnostic, RowId, Signal, Value};

/// How many guarded transitions back a guard is compared, and how many of its conditions. This keeps the
/// lint's time in step with the chart.
const LOOK_BACK: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum TriggerKey {
    Signal(Signal),
    AnyEvent,
    When,
}

/// The transitions so far that compete for one trigger.
#[derive(Default)]
struct EarlierRows {
    certain: Option<RowId>,
    guarded: Vec<RowId>,
}

pub(super) fn find(checked: &Checked) -> Vec<Diagnostic> {
    checked.chart.states.iter().flat_map(|state| in_state(checked, state)).collect()
}

fn in_state(checked: &Checked, state: &State) -> Vec<Diagnostic> {
    let chart = &checked.chart;
    let mut earlier: HashMap<TriggerKey, EarlierRows> = HashMap::new();
    let mut found = Vec::new();
    let mut rows = state.rows.clone();
    rows.sort_by_key(|&row| !chart[row].is_priority);
    for (id, row) in sound(checked, rows) {
        let contests = match &row.trigger {
            Trigger::On(signals) => signals.iter().copied().map(TriggerKey::Signal).collect(),
            Trigger::AnyEvent => vec![TriggerKey::AnyEvent],
            Trigger::When => vec![TriggerKey::When],
        };
        let winner = |trigger_key: &TriggerKey| {
            let catch_all = matches!(trigger_key, TriggerKey::Signal(Signal::Event(_)))
                .then_some(&TriggerKey::AnyEvent);
            [trigger_key]
                .into_iter()
                .chain(catch_all)
                .filter_map(|trigger_key| earlier.get(trigger_key))
                .find_map(|rivals| {
                    let mut recent = rivals.guarded.iter().rev().take(LOOK_BACK).copied();
                    rivals
                        .certain
                        .or_else(|| recent.find(|&rival| always_beats(&chart[rival], row)))
                })
        };
        let warning = Lint::Shadowed.at(row.condition_span, "this transition can never fire");
        if let Some(&[winner, ..]) =
            contests.iter().map(winner).collect::<Option<Vec<_>>>().as_deref()
        {
            let warning = warning.related(
                chart[winner].condition_span,
                "this one comes first, and applies whenever it does",
            );
            found.push(
                warning.help(
                    "the first transition that applies wins: move the narrower transition up, or remove it",
                ),
            );
        }
        for trigger_key in contests {
            let rivals = earlier.entry(trigger_key).or_default();
            if row.is_certain() {
                rivals.certain.get_or_insert(id);
            } else {
                rivals.guarded.push(id);
            }
        }
    }
    found
}

/// Whether `first` applies whenever `second` does.
fn always_beats(first: &Row, second: &Row) -> bool {
    let (Some(needed), Some(known), None) = (&first.guard, &second.guard, &first.hold) else {
        return false;
    };
    let needed = conditions(needed);
    let known = conditions(known);
    // The host may answer the same question differently the second time.
    needed.len().max(known.len()) <= LOOK_BACK
        && needed
            .iter()
            .all(|need| known.iter().any(|know| implies(know, need)) && !need.asks_host())
}

pub(super) fn conditions(guard: &Expr) -> &[Expr] {
    match &guard.kind {
        ExprKind::All(conditions) => conditions,
        _ => std::slice::from_ref(guard),
    }
}

fn implies(known: &Expr, needed: &Expr) -> bool {
    use Comparison::{Eq, Ge, Gt, Le, Lt};
    let (Some((subject, known_op, known_limit)), Some((other, op, limit))) =
        (bound(known), bound(needed))
    else {
        return known == needed;
    };
    subject == other
        && match (known_op, op) {
            _ if (known_op, known_limit) == (op, limit) => true,
            (Eq, _) | (Le, Lt | Le) | (Ge, Gt | Ge) => op.apply(known_limit, limit),
            (Lt, Lt | Le) => Le.apply(known_limit, limit),
            (Gt, Gt | Ge) => Ge.apply(known_limit, limit),
            _ => false,
        }
}

/// A comparison with a constant, turned so that the constant is on the right.
pub(super) fn bound(condition: &Expr) -> Option<(&Expr, Comparison, Value)> {
    let ExprKind::Compare(op, left, right) = &condition.kind else { return None };
    match (left.constant(), right.constant()) {
        (_, Some(limit)) => Some((left, *op, limit)),
        (Some(limit), _) => Some((right, op.mirrored(), limit)),
        _ => None,
    }
}
