//! Which number each of a log's agents gets, and how long it lives.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use super::quoted;
use super::table::Table;
use crate::{AgentId, Tick};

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

/// What it means that an agent's rows stop before the log does.
pub struct EndOfRows {
    /// Most rows are changes of state, so an agent that falls silent is still there.
    pub is_staying: bool,
    /// The warning, if that is a guess and some agent depends on it.
    pub doubt: Option<String>,
}

/// When one agent's rows come.
#[derive(Clone, Default)]
struct RowTiming {
    state: Option<u32>,
    tick: Option<Tick>,
    pause: Tick,
    longest_pause: Tick,
}

pub fn silence(table: &Table) -> EndOfRows {
    let mut paces = vec![RowTiming::default(); table.agents.list.len()];
    let mut changes = 0;
    let mut pauses = 0;
    let mut even_pauses = 0;
    for row in &table.rows {
        let pace = &mut paces[row.agent as usize];
        changes += usize::from(row.state.is_some() && row.state != pace.state);
        pace.state = row.state.or(pace.state);
        if let Some(pause @ 1..) = pace.tick.replace(row.tick()).map(|before| row.tick() - before) {
            pauses += 1;
            even_pauses += usize::from(pause == pace.pause);
            (pace.pause, pace.longest_pause) = (pause, pace.longest_pause.max(pause));
        }
    }
    let rows = table.rows.len();
    let end = table.rows.last().map_or(0, |row| row.tick());
    let is_staying = 10 * changes >= 9 * rows;
    // Rows on a steady beat could be samples, even if each shows a change.
    let is_clear = 2 * changes < rows || (changes == rows && 2 * even_pauses <= pauses);
    let silent = paces.iter().zip(&table.agents.list).filter_map(|(pace, name)| {
        let last = pace.tick.filter(|&last| end - last > pace.longest_pause)?;
        Some(format!("{} after tick {last}", quoted(name)))
    });
    let doubt = if is_clear { None } else { tell_of(&Vec::from_iter(silent), is_staying) };
    EndOfRows { is_staying, doubt }
}

fn tell_of(silent: &[String], is_staying: bool) -> Option<String> {
    const MAX_NAMED: usize = 5;
    let mut named = silent.chunks(MAX_NAMED).next()?.join(", ");
    if silent.len() > MAX_NAMED {
        named += &format!(" and {} more", silent.len() - MAX_NAMED);
    }
    let reading = match is_staying {
        true => {
            "still there, as nearly all rows are changes of state; end it with a state such as `Gone` if it is not"
        }
        false => "gone, as some rows repeat a state; give it a row on the last tick if it is not",
    };
    Some(format!("there are no rows for {named}: a silent agent is taken to be {reading}"))
}
