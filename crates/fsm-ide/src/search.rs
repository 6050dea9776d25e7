//! Finding a state by a part of its name.

use fsm_chart::{Chart, StateId};

/// The states whose name, label or path holds `typed` in any case, the best fit first.
pub fn find_states(chart: &Chart, typed: &str) -> Vec<StateId> {
    let wanted = typed.trim().to_lowercase();
    let rank = |state: StateId| {
        let decl = &chart[state].decl;
        let names = [decl.name.to_lowercase(), decl.title().to_lowercase()];
        let fits = [
            names.contains(&wanted),
            names.iter().any(|name| name.starts_with(&wanted)),
            names.iter().any(|name| name.contains(&wanted)),
            chart.path(state).to_lowercase().contains(&wanted),
        ];
        fits.iter().position(|&fits| fits)
    };
    let ranked = chart.state_ids().skip(1).filter_map(|state| Some((rank(state)?, state)));
    let mut found: Vec<_> = ranked.collect();
    found.sort_unstable();
    found.into_iter().map(|(_, state)| state).collect()
}
