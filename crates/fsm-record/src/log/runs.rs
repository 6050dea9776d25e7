//! Finds the runs that were appended to one file.

use std::collections::HashMap;

use super::table::{Row, Table};

/// One agent's ticks so far in a run.
struct Seen {
    first: i128,
    latest: i128,
    /// How many times the header had come again by its latest row.
    headers: usize,
}

/// The byte at which each run after the first starts. The rows must still be as they were logged.
pub fn later_starts(table: &Table) -> Vec<usize> {
    let rows = &table.rows;
    let headers_before =
        |row: &Row| table.repeated_headers.partition_point(|&header| header < row.at as usize);
    let mut starts = Vec::new();
    let mut agents: HashMap<u32, Seen> = HashMap::new();
    let mut run_start = 0;
    let mut place = 0;
    while let Some(row) = rows.get(place) {
        let headers = headers_before(row);
        let seen = agents.entry(row.agent).or_insert(Seen {
            first: row.logged,
            latest: row.logged,
            headers,
        });
        // Two runs seldom start on the very same tick.
        let is_at_beginning = seen.latest > seen.first
            && row.logged.saturating_sub(seen.first) <= seen.latest.saturating_sub(seen.first) / 10;
        let has_new_header = seen.headers < headers;
        if row.logged >= seen.latest || !(is_at_beginning || has_new_header) {
            (seen.latest, seen.headers) = (row.logged, headers);
            place += 1;
            continue;
        }
        // Agents that the run before did not have may come first.
        let leads_up = |at: &usize| {
            rows[*at - 1].logged <= rows[*at].logged && headers_before(&rows[*at - 1]) == headers
        };
        place = (run_start + 1..=place).rev().find(|at| !leads_up(at)).unwrap_or(place);
        run_start = place;
        agents.clear();
        let header = headers.checked_sub(1).filter(|_| headers_before(&rows[place - 1]) < headers);
        starts.push(header.map_or(rows[place].at as usize, |it| table.repeated_headers[it]));
    }
    starts
}
