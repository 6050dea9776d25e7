//! A log's rows in a compact form, whichever format they came in.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use super::columns::{ColumnRole, Columns};
use super::given::Index;
use super::marks::DecimalMarks;
use super::plain::{PlainCell, plain};
use super::{OpenError, Result, quoted, time};
use crate::cell::{Role, vector, without_zero_fraction};
use crate::{LAST_TICK, Tick};

const MAX_AGENTS: usize = 100_000;
const MAX_COLUMNS: usize = 1000;
const MAX_ROWS: usize = 20_000_000;
const MAX_CELLS: usize = 50_000_000;

/// Texts, each kept once and known by its place.
#[derive(Default)]
pub struct Interner {
    pub list: Vec<Rc<str>>,
    places: HashMap<Rc<str>, u32>,
}

impl Interner {
    pub fn place(&mut self, word: &str) -> u32 {
        self.places.get(word).copied().unwrap_or_else(|| {
            let word = Rc::<str>::from(word);
            let place = self.list.len() as u32;
            self.list.push(word.clone());
            self.places.insert(word, place);
            place
        })
    }

    /// The first that an earlier one is the same as, but for its case.
    fn first_twin(&self) -> Option<u32> {
        let mut seen = HashSet::new();
        self.list.iter().position(|word| !seen.insert(word.to_lowercase())).map(|it| it as u32)
    }

    pub fn has(&self, word: &str) -> bool {
        self.places.contains_key(word)
    }
}

#[derive(Clone, Copy)]
pub enum CellValue {
    Empty,
    Bool(bool),
    Whole(i64),
    /// A whole number that an `f64` would round, such as an entity's handle.
    Handle(u64),
    Decimal(f64),
    Text(u32),
}

pub struct Row {
    /// Its tick or its microseconds, until [`Table::finish`] makes it a [`Tick`].
    pub logged: i128,
    /// The byte at which it starts.
    pub at: u32,
    pub agent: u32,
    /// `None` for "as before".
    pub state: Option<u32>,
    cells: Range<u32>,
}

impl Row {
    pub fn tick(&self) -> Tick {
        self.logged as Tick
    }
}

/// The cells of a row that are not values.
#[derive(Default)]
pub struct Keys<'a> {
    pub tick: &'a str,
    pub agent: Option<&'a str>,
    pub state: &'a str,
}

#[derive(Default)]
pub struct Table<'a> {
    pub text: &'a str,
    /// The states of the chart, if one is given.
    pub given: Option<&'a Index<'a>>,
    pub named: Columns,
    /// The bytes of the run that is read.
    run: Range<usize>,
    /// The names of all columns, and the first rows under them, to show in a question.
    pub header: Vec<String>,
    pub sample: Vec<Vec<String>>,
    /// Its name, if the log has times in place of ticks.
    pub time_column: Option<String>,
    has_dates: bool,
    /// The columns for the parts of each that holds vectors.
    pub vectors: HashMap<u16, Vec<u16>>,
    /// The bytes at which the header comes again, rising.
    pub repeated_headers: Vec<usize>,
    pub rows: Vec<Row>,
    pub agents: Interner,
    pub states: Interner,
    pub columns: Interner,
    pub texts: Interner,
    pub marks: DecimalMarks,
    cell_columns: Vec<u16>,
    cell_data: Vec<CellValue>,
    /// Each warning, with the byte where it first applies and how often it does.
    warnings: Vec<(&'static str, usize, usize)>,
    /// Warnings about the log as a whole.
    pub remarks: Vec<String>,
}

impl<'a> Table<'a> {
    pub fn new(
        text: &'a str,
        given: Option<&'a Index<'a>>,
        named: &Columns,
        run: Range<usize>,
    ) -> Self {
        Self { text, given, named: named.clone(), run, ..Self::default() }
    }

    /// The line of the first thing at or after the byte `at`.
    pub fn line(&self, at: usize) -> usize {
        let bytes = self.text.as_bytes();
        let blank = bytes[at..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        1 + bytes[..at + blank].iter().filter(|&&byte| byte == b'\n').count()
    }

    pub fn error(&self, at: usize, cause: impl Into<String>) -> OpenError {
        OpenError::Line { line: self.line(at), cause: cause.into() }
    }

    /// An error on the first row that has this state.
    pub fn state_error(&self, state: usize, cause: String) -> OpenError {
        let rows = self.rows.iter().filter(|row| row.state == Some(state as u32));
        self.error(rows.map(|row| row.at).min().unwrap_or(0) as usize, cause)
    }

    pub fn warn(&mut self, at: usize, warning: &'static str) {
        if !self.run.contains(&at) {
            return;
        }
        match self.warnings.iter_mut().find(|known| known.0 == warning) {
            Some(known) => known.2 += 1,
            None => self.warnings.push((warning, at, 1)),
        }
    }

    pub fn warn_of_cut(&mut self, at: usize) {
        self.warn(at, "the last line is cut off, and is left out");
    }

    pub fn warn_of_noise(&mut self, at: usize) {
        self.warn(at, "this is not a row of the log, and is left out");
    }

    pub fn into_warnings(self) -> Vec<String> {
        let lines = self.warnings.iter().map(|&(warning, at, count)| match count {
            1 => format!("line {}: {warning}", self.line(at)),
            _ => format!("line {} and {} more: {warning}", self.line(at), count - 1),
        });
        lines.chain(self.remarks.clone()).collect()
    }

    pub fn column(&mut self, at: usize, name: &str) -> Result<u16> {
        match self.columns.place(name) as usize {
            MAX_COLUMNS.. => Err(self.error(at, "a log may have 1,000 columns of values")),
            place => Ok(place as u16),
        }
    }

    /// Adds a value to the row that the next [`end_row`](Self::end_row) ends.
    pub fn add_cell(&mut self, at: usize, column: u16, cell: &str) -> Result<()> {
        if !self.run.contains(&at) {
            return Ok(());
        }
        let Some(numbers) = vector(cell.trim()) else {
            self.add_scalar(at, column, cell);
            return Ok(());
        };
        for (place, number) in numbers.into_iter().enumerate() {
            if self.vectors.entry(column).or_default().len() == place {
                let part = self.column(
                    at,
                    &format!(
                        "{}.{}",
                        self.columns.list[usize::from(column)],
                        ["x", "y", "z", "w"][place]
                    ),
                )?;
                self.vectors.entry(column).or_default().push(part);
            }
            self.add_scalar(at, self.vectors[&column][place], number);
        }
        Ok(())
    }

    fn add_scalar(&mut self, at: usize, column: u16, cell: &str) {
        let cell_value = match plain(cell.trim()) {
            Some(PlainCell::Empty) => CellValue::Empty,
            Some(PlainCell::Bool(value)) => CellValue::Bool(value),
            Some(PlainCell::Whole(whole)) if whole.abs() <= 1 << 53 => {
                CellValue::Whole(whole as i64)
            }
            Some(PlainCell::Whole(whole)) => {
                u64::try_from(whole).map_or(CellValue::Decimal(whole as f64), CellValue::Handle)
            }
            Some(PlainCell::Decimal(number, mark)) => {
                self.marks.note(Some(column), mark, at, cell);
                CellValue::Decimal(number)
            }
            None => CellValue::Text(self.texts.place(Role::Value.unescape(cell))),
        };
        self.cell_columns.push(column);
        self.cell_data.push(cell_value);
    }

    pub fn end_row(&mut self, at: usize, keys: &Keys) -> Result<()> {
        if !self.run.contains(&at) {
            return Ok(());
        }
        let logged = self.tick(at, keys.tick.trim())?;
        let agent = keys
            .agent
            .map_or("", |it| without_zero_fraction(it.trim()).unwrap_or(Role::Agent.unescape(it)));
        if self.rows.first().is_some_and(|_| agent.is_empty() != self.agents.has("")) {
            return Err(self.error(at, "some rows name their agent and others do not"));
        }
        let agent = self.agents.place(agent);
        let state = Some(Role::Name.unescape(keys.state)).filter(|state| !state.is_empty());
        let state = state.map(|state| self.states.place(state));
        let cells = self.rows.last().map_or(0, |row| row.cells.end)..self.cell_data.len() as u32;
        self.rows.push(Row { logged, at: at as u32, agent, state, cells });
        let limit = match () {
            () if self.agents.list.len() > MAX_AGENTS => "100,000 agents",
            () if self.rows.len() > MAX_ROWS => "20 million rows",
            () if self.cell_data.len() > MAX_CELLS => "50 million values",
            () => return Ok(()),
        };
        Err(self.error(at, format!("a log may have {limit}; split it")))
    }

    pub fn tick(&mut self, at: usize, cell: &str) -> Result<i128> {
        if self.time_column.is_some() {
            return self.micros(at, cell);
        }
        let cause = match cell.parse().ok().map(PlainCell::Whole).or_else(|| plain(cell)) {
            Some(PlainCell::Whole(tick)) => return Ok(tick),
            Some(PlainCell::Decimal(tick, mark)) if tick.fract() == 0.0 => {
                self.marks.note(None, mark, at, cell);
                return Ok(tick as i128);
            }
            Some(PlainCell::Empty) => "the row has no tick".to_owned(),
            _ => format!(
                "the tick {} is not a whole number in plain digits; if that column has seconds or dates, name it with `--columns time=NAME`",
                quoted(cell)
            ),
        };
        Err(self.error(at, cause))
    }

    fn micros(&mut self, at: usize, cell: &str) -> Result<i128> {
        let is_in_milliseconds = self.time_column.as_deref().is_some_and(time::is_in_milliseconds);
        let moment = match plain(cell) {
            Some(PlainCell::Whole(whole)) => time::of_number(whole as f64, is_in_milliseconds),
            Some(PlainCell::Decimal(number, mark)) => {
                self.marks.note(Some(MAX_COLUMNS as u16), mark, at, cell);
                time::of_number(number, is_in_milliseconds)
            }
            _ => time::of_date(cell),
        };
        let cause = || {
            format!(
                "the time {} is neither seconds nor a date such as 2031-05-02 23:59:58",
                quoted(cell)
            )
        };
        let moment = moment.ok_or_else(|| self.error(at, cause()))?;
        self.has_dates |= moment.is_date;
        Ok(moment.micros)
    }

    pub fn cells(&self, row: &Row) -> impl Iterator<Item = (usize, CellValue)> {
        let cells = row.cells.start as usize..row.cells.end as usize;
        cells.map(|cell| (self.cell_columns[cell].into(), self.cell_data[cell]))
    }

    /// Points at what is read as typed, but looks like a slip.
    fn warn_of_slips(&mut self) {
        let mut has_numbers = vec![false; self.columns.list.len()];
        for (&column, cell_value) in self.cell_columns.iter().zip(&self.cell_data) {
            has_numbers[usize::from(column)] |=
                matches!(cell_value, CellValue::Whole(_) | CellValue::Decimal(_));
        }
        let is_garbled = |(column, cell_value): (usize, CellValue)| {
            has_numbers[column]
                && matches!(cell_value, CellValue::Text(it) if self.texts.list[it as usize].contains(char::is_numeric))
        };
        let state = self.states.first_twin();
        let agent = self.agents.first_twin();
        let first = |is_it: &dyn Fn(&Row) -> bool| {
            self.rows.iter().find(|row| is_it(row)).map(|row| row.at)
        };
        let slips = [
            (
                first(&|row| self.cells(row).any(is_garbled)),
                "a value among numbers is not a number, and is kept as text",
            ),
            (
                first(&|row| state.is_some() && row.state == state),
                "the state differs from another only in case, and is kept apart",
            ),
            (
                first(&|row| Some(row.agent) == agent),
                "the agent differs from another only in case, and is kept apart",
            ),
        ];
        for (at, warning) in slips {
            at.inspect(|&at| self.warn(at as usize, warning));
        }
    }

    fn warn_of_disorder(&mut self) {
        let mut latest = vec![i128::MIN; self.agents.list.len()];
        for place in 0..self.rows.len() {
            let Row { logged, at, agent, .. } = self.rows[place];
            if std::mem::replace(&mut latest[agent as usize], logged) > logged {
                self.warn(at as usize, "the tick goes back, so the rows are sorted by tick");
            }
        }
    }

    /// Calls the coordinates `x`, `y` and `z`, in place of any other column of that name.
    fn name_coordinates(&mut self) {
        let old = self.columns.list.clone();
        let is_value = |place: usize| !self.vectors.contains_key(&(place as u16));
        let names = Vec::from_iter(
            old.iter().enumerate().map(|(place, name)| if is_value(place) { &**name } else { "" }),
        );
        for (index, role) in [ColumnRole::X, ColumnRole::Y, ColumnRole::Z].into_iter().enumerate() {
            let Some(place) = self.named.coordinate(role, index, &names) else { continue };
            for name in self.columns.list.iter_mut().filter(|name| ***name == *role.name()) {
                *name = format!("{name} (value)").into();
            }
            self.columns.list[place] = role.name().into();
        }
    }

    /// Sorts the rows by tick, and refuses what only the whole log shows to be wrong.
    pub fn finish(&mut self, rate: u32) -> Result<()> {
        if let Some((at, cause)) = self.marks.ambiguity() {
            return Err(self.error(at, cause));
        }
        if let Some(at) = self.marks.comma_among_commas() {
            self.warn(at, "a comma between digits is read as a decimal mark");
        }
        self.warn_of_disorder();
        self.name_coordinates();
        self.warn_of_slips();
        self.rows.sort_unstable_by_key(|row| (row.logged, row.at));
        if self.time_column.is_some() {
            let start = self.rows.first().filter(|_| self.has_dates).map_or(0, |row| row.logged);
            for row in &mut self.rows {
                row.logged = ((row.logged - start) * i128::from(rate) + time::MICROS_A_SECOND / 2)
                    .div_euclid(time::MICROS_A_SECOND);
            }
        }
        let (Some(first), Some(last)) = (self.rows.first(), self.rows.last()) else {
            return Err(OpenError::Log("the log has no rows".into()));
        };
        let origin = first.logged;
        let most = i128::from(LAST_TICK);
        if last.logged.saturating_sub(origin) > most {
            let cause = format!("the tick is over 2^53 after the first, which is {origin}");
            return Err(self.error(last.at as usize, cause));
        }
        if origin < 0 || last.logged > most {
            self.remarks.push(format!(
                "ticks run from 0 to 2^53, so the log's tick {origin} is shown as 0"
            ));
            self.rows.iter_mut().for_each(|row| row.logged -= origin);
        }
        Ok(())
    }
}
