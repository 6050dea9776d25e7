//! Why an expectation does not hold, in words.

use fsm_chart::StateId;
use fsm_chart::model::{Expr, ExprKind};
use fsm_core::interpreter::Interpreter;
use fsm_explain::narrator::Effect;
use fsm_explain::why::{Explanation, RowStatus, WhyNot};

const MAX_PAST: usize = 5;
const MAX_WAYS: usize = 3;
const MAX_ROWS: usize = 10;

/// `explanation` is of the calls since the last expectation that held, and `machine` is as they left it.
pub fn explain(explanation: &Explanation, machine: &Interpreter, condition: &Expr) -> String {
    let chart = machine.chart();
    let leaves = Vec::from_iter(machine.leaves().map(|leaf| chart.path(leaf))).join(", ");
    let mut lines =
        vec![format!("it {} in {leaves}", if machine.is_ended() { "has ended" } else { "is" })];

    let past = explanation.steps().iter().flat_map(|step| {
        let moves = step.fired().filter(|&row| !chart[row].targets.is_empty()).map(Effect::Fired);
        moves
            .chain(step.effects.iter().filter(|it| it.is_trouble() && !machine.is_ended()).cloned())
    });
    let past = Vec::from_iter(past);
    lines.extend(
        past[past.len().saturating_sub(MAX_PAST)..].iter().map(|effect| effect.show(chart)),
    );

    let mut awaited = Vec::new();
    add_awaited(condition, true, &mut awaited);
    awaited.retain(|&state| !machine.is_active(state));
    for &state in &awaited {
        let name = chart.path_or_name(state);
        match explanation.why_not(state) {
            WhyNot::Ways(ways) => {
                for (at, way) in ways.iter().take(MAX_WAYS).enumerate() {
                    lines.push(if at == 0 {
                        format!("to reach {name}:")
                    } else {
                        "or:".to_owned()
                    });
                    lines.extend(way.rows.iter().map(|(state, row)| format!("  {state}: {row}")));
                }
            }
            WhyNot::NoWay => lines.push(format!("no transitions lead from there to {name}")),
            _ => {}
        }
    }
    if awaited.is_empty() && !machine.is_ended() {
        let summary = explanation.summary();
        let active = summary.iter().filter(|it| machine.is_active(it.state));
        let rows = active.flat_map(|state| state.rows.iter().map(|row| (&state.name, row)));
        let unfired = rows.filter(|(_, row)| row.status != RowStatus::Fired).take(MAX_ROWS);
        let unfired = Vec::from_iter(unfired.map(|(state, row)| format!("  {state}: {row}")));
        lines.extend(
            (!unfired.is_empty()).then(|| "did not fire:".to_owned()).into_iter().chain(unfired),
        );
    }
    lines.join("\n")
}

/// The states that would have to be active for `condition` to come to `wanted`.
fn add_awaited(condition: &Expr, wanted: bool, states: &mut Vec<StateId>) {
    match &condition.kind {
        ExprKind::In(state) if wanted && !states.contains(state) => states.push(*state),
        ExprKind::Not(operand) => add_awaited(operand, !wanted, states),
        ExprKind::All(parts) | ExprKind::Any(parts) => {
            parts.iter().for_each(|part| add_awaited(part, wanted, states));
        }
        ExprKind::Inline(body, _) => {
            body.result.iter().for_each(|result| add_awaited(result, wanted, states));
        }
        _ => {}
    }
}
