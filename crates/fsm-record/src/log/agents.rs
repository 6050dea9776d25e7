//! Which number each of a log's agents gets, and how long it lives.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use super::table::Table;
use crate::AgentId;

/// The number of each of the table's agents. Agents that are all numbers go in their order. Others
/// go as the log lists them within a tick, and else as they appear.
pub fn numbers(table: &Table) -> Vec<AgentId> {
    let names = &table.agents.list;
    let mut order = Vec::from_iter(0..names.len());
    match names.iter().map(|name| name.parse().ok()).collect::<Option<Vec<i128>>>() {
        Some(numbers) => order.sort_by_key(|&agent| numbers[agent]),
        None => {
            let mut arrivals = vec![0; names.len()];
            let latest_first = table.rows.iter().enumerate().rev();
            latest_first.for_each(|(place, row)| arrivals[row.agent as usize] = place);
            order.sort_by_key(|&agent| arrivals[agent]);
            order = as_listed(table, &arrivals).unwrap_or(order);
        }
    }
    let mut numbers = vec![AgentId(0); names.len()];
    (0..).zip(order).for_each(|(number, agent)| numbers[agent] = AgentId(number));
    numbers
}

/// The order that every tick agrees with, if there is one.
fn as_listed(table: &Table, arrivals: &[usize]) -> Option<Vec<usize>> {
    let mut followers = vec![BTreeSet::new(); arrivals.len()];
    let mut ahead = vec![0; arrivals.len()];
    for [a, b] in table.rows.array_windows() {
        let is_pair = a.tick() == b.tick() && a.agent != b.agent;
        if is_pair && followers[a.agent as usize].insert(b.agent as usize) {
            ahead[b.agent as usize] += 1;
        }
    }
    let by_arrival = |agent: usize| Reverse((arrivals[agent], agent));
    let mut free: BinaryHeap<_> =
        (0..arrivals.len()).filter(|&agent| ahead[agent] == 0).map(by_arrival).collect();
    let mut order = Vec::new();
    while let Some(Reverse((_, agent))) = free.pop() {
        order.push(agent);
        for &follower in &followers[agent] {
            ahead[follower] -= 1;
            free.extend((ahead[follower] == 0).then(|| by_arrival(follower)));
        }
    }
    (order.len() == arrivals.len()).then_some(order)
}

/// Whether most rows are changes of state. Then an agent that falls silent is still there.
pub fn logs_only_changes(table: &Table) -> bool {
    let mut states = vec![None; table.agents.list.len()];
    let changes = table.rows.iter().filter(|row| {
        row.state.is_some()
            && std::mem::replace(&mut states[row.agent as usize], row.state) != row.state
    });
    10 * changes.count() >= 9 * table.rows.len()
}
