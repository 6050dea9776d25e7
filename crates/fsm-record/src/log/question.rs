//! What to ask when a log could be read in more than one way.

use std::fmt;

use super::columns::{ColumnRole, Columns};
use super::table::{CellValue, Table};
use super::{OpenError, quoted};

pub const SAMPLE_ROWS: usize = 6;
const MAX_LISTED: usize = 30;

/// A log's columns or runs are unclear. Answer with [`OpenOptions`](super::OpenOptions).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Question {
    /// What is unclear.
    pub cause: String,
    /// The names of the columns.
    pub names: Vec<String>,
    /// The first rows, with a cell for each name.
    pub rows: Vec<Vec<String>>,
    /// The roles as far as they are known.
    pub columns: Columns,
    /// How many runs there are, if that is what is asked. Otherwise 0.
    pub runs: usize,
}

impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names =
            Vec::from_iter(self.names.iter().take(MAX_LISTED).map(|name| quoted(name))).join(", ");
        let has = |role| self.columns.0.get(&role).is_some_and(|name| !name.is_empty());
        let has_tick = has(ColumnRole::Tick) || has(ColumnRole::Time);
        let example = match (has_tick, has(ColumnRole::State)) {
            (true, true) => "agent=NAME`, or `--columns agent=` if there is only one",
            (true, false) => "state=NAME`",
            (false, true) => "tick=NAME`, or `time=NAME` for seconds or dates",
            (false, false) => "tick=NAME,agent=NAME,state=NAME`",
        };
        let columns =
            format!("the columns are {names}: say which is which with `--columns {example}");
        match self.runs {
            0 => write!(f, "{}; {columns}", self.cause),
            runs if has(ColumnRole::Agent) => {
                write!(f, "{}; choose one with `--run N`, from 1 to {runs}", self.cause)
            }
            runs => write!(
                f,
                "{}; choose one with `--run N`, from 1 to {runs}. If they are agents, {columns}",
                self.cause
            ),
        }
    }
}

impl Table<'_> {
    pub fn question(&self, cause: String) -> Question {
        let names = Vec::from_iter(self.header.iter().map(String::as_str));
        let keys = self.named.keys(&names);
        let found = ColumnRole::ALL.into_iter().filter_map(|role| {
            let place = match role {
                ColumnRole::Tick | ColumnRole::Time => {
                    keys.tick.filter(|_| keys.is_time == (role == ColumnRole::Time))
                }
                _ => self.named.find(role, &names),
            };
            Some((role, self.header[place?].clone()))
        });
        Question {
            cause,
            names: self.header.clone(),
            rows: self.sample.clone(),
            columns: Columns(found.collect()),
            runs: 0,
        }
    }

    pub fn unclear(&self, at: usize, cause: &str) -> OpenError {
        OpenError::Unclear(self.question(format!("line {}: {cause}", self.line(at))).into())
    }

    /// Refuses a header, at the byte `at`, that lacks a column which a log needs or which has been named.
    pub fn check_header(&self, at: usize) -> Result<(), OpenError> {
        let names = Vec::from_iter(self.header.iter().map(String::as_str));
        let is_there = |role, name: &str| {
            let of_vector = |vector: &&str| {
                name.starts_with(&format!("{vector}.")) || vector.starts_with(&format!("{name}."))
            };
            name.is_empty()
                || self.named.find(role, &names).is_some()
                || role >= ColumnRole::Position && names.iter().any(of_vector)
        };
        let missing = self.named.0.iter().find(|&(&role, name)| !is_there(role, name));
        let keys = self.named.keys(&names);
        let cause = match (missing, keys.tick, keys.state) {
            (Some((_, name)), ..) => format!("there is no column {}", quoted(name)),
            (_, None, _) => "no column has a usual name for the tick or the time".to_owned(),
            (_, _, None) => "no column has a usual name for the state".to_owned(),
            _ => return Ok(()),
        };
        Err(self.unclear(at, &cause))
    }

    /// Why rows that are read as one agent's may be those of several, or the other way round.
    pub fn doubt_of_agents(&self) -> Option<String> {
        if self.named.0.contains_key(&ColumnRole::Agent) {
            return None;
        }
        if !self.agents.has("") {
            let is_counter = self.rows.len() > 2
                && self.agents.list.len() == self.rows.len()
                && self.rows.array_windows().all(|[a, b]| a.tick() < b.tick());
            return (is_counter && self.header.iter().all(|name| name != "agent"))
                .then(|| "each row is read as another agent".to_owned());
        }
        let mut texts = vec![(0, None, false); self.columns.list.len()];
        for (column, value) in self.rows.iter().flat_map(|row| self.cells(row)) {
            if let CellValue::Text(text) = value {
                let (count, first, varies) = &mut texts[column];
                *count += 1;
                *varies |= *first.get_or_insert(text) != text;
            }
        }
        let cause = match texts
            .iter()
            .position(|&(count, _, varies)| varies && count == self.rows.len())
        {
            Some(column) => format!("{} may tell agents apart", quoted(&self.columns.list[column])),
            None if !texts.is_empty()
                && self.rows.array_windows().any(|[a, b]| a.tick() == b.tick()) =>
            {
                "a tick has several rows".to_owned()
            }
            None => return None,
        };
        Some(format!("all rows are read as one agent, but {cause}"))
    }
}
