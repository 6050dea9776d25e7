//! Where a chart really starts. An `initial` that names a deep state overrides those on its way.

use fsm_chart::{Chart, StateId, StateKind};

/// For each state, whether its parent starts in it, given every `initial` further out.
pub fn initial_states(chart: &Chart) -> Vec<bool> {
    let mut is_initial = vec![false; chart.states.len()];
    let mut inherited = vec![&[][..]; chart.states.len()];
    for parent in chart.state_ids().filter(|&state| chart.has_substates(state)) {
        let mut targets = match inherited[parent.index()] {
            [] => &chart[parent].initial.targets[..],
            from_above => from_above,
        };
        if let Some(child) = start_child(chart, parent, targets) {
            is_initial[child.index()] = true;
        }
        // A history state that remembers nothing leads on to its default, which may be another.
        for _ in &chart[parent].histories {
            if let Some(&history) =
                targets.first().filter(|it| chart[parent].histories.contains(it))
            {
                targets = &chart[history].initial.targets;
            }
        }
        for (child, below) in chart.descend(parent, targets) {
            inherited[child.index()] = below;
        }
    }
    is_initial
}

/// Whether a transition to the parent of `state` enters `state`.
pub fn is_default(chart: &Chart, state: StateId) -> bool {
    let parent = chart[state].parent;
    parent.and_then(|it| start_child(chart, it, &chart[it].initial.targets)) == Some(state)
}

fn start_child(chart: &Chart, parent: StateId, targets: &[StateId]) -> Option<StateId> {
    let target = targets.first().filter(|_| chart[parent].kind == StateKind::Compound)?;
    Some(chart.child_toward(parent, *target))
}
