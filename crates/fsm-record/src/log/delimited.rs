//! Logs with a header, and cells parted by commas, semicolons, tabs or bars.

use super::columns::{Columns, KeyPlaces, bare};
use super::cut::{Ending, ending};
use super::plain::is_moment;
use super::question::SAMPLE_ROWS;
use super::split::Record;
use super::table::{Keys, Table};
use super::{MAX_TITLE_LINES, Progress, Result, quoted};
use crate::cell::Role;

const DELIMITERS: [u8; 4] = *b",;\t|";

fn keys_of(named: &Columns, record: &Record) -> KeyPlaces {
    named.keys(&Vec::from_iter(&record.cells))
}

fn is_header(named: &Columns, record: &Record) -> bool {
    let keys = keys_of(named, record);
    keys.tick.is_some() && keys.state.is_some()
}

/// Whether `line` has a tick or a time where `header` says.
pub fn is_row_under(named: &Columns, header: &str, line: &str, delimiter: u8) -> bool {
    let [header, row] = [header, line].map(|it| Record::first_of(it, delimiter));
    row.cells.len() > 1
        && keys_of(named, &header).tick.is_some_and(|place| is_moment(row.cell(place)))
}

fn delimiters_in(line: &str) -> impl Iterator<Item = u8> {
    DELIMITERS.into_iter().filter(|it| line.as_bytes().contains(it))
}

/// The delimiter of `line`, if it is a header.
pub fn delimiter_of(named: &Columns, line: &str) -> Option<u8> {
    delimiters_in(line).find(|&it| is_header(named, &Record::first_of(line, it)))
}

/// The byte and the delimiter of a line of words that has as many cells as the next, with a number among those.
pub fn likely_header(table: &Table) -> Option<(usize, u8)> {
    let mut at = 0;
    table.text.split_inclusive('\n').take(MAX_TITLE_LINES).find_map(|line| {
        let start = at;
        at += line.len();
        let next =
            table.text[at..].lines().take(MAX_TITLE_LINES).find(|it| !it.trim().is_empty())?;
        let delimiter = delimiters_in(line).find(|&delimiter| {
            let [header, row] = [line, next].map(|it| Record::first_of(it, delimiter));
            let is_known = keys_of(&table.named, &header).state.is_some();
            let has_row = header.cells.len() == row.cells.len()
                && (is_known || row.cells.iter().any(is_moment));
            has_row && names(&header).count() > 1 && !header.cells.iter().any(is_moment)
        });
        Some((start, delimiter?))
    })
}

/// A value's name in small letters, if it is in capitals only as a style: as `tick` is, which is
/// spelled `tick_as`. `X` and `Y` always are, so that they place the agent.
pub fn value_name(name: &str, tick_as: &str) -> String {
    let is_styled = match tick_as.trim() {
        "TICK" => !name.contains(char::is_lowercase),
        "Tick" => name.split([' ', '_']).all(|it| !it.chars().skip(1).any(char::is_uppercase)),
        _ => false,
    };
    if is_styled || matches!(name, "X" | "Y") { name.to_lowercase() } else { name.to_owned() }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Field {
    Tick,
    Agent,
    State,
    Value(u16),
    Unnamed,
}

fn read_header(table: &mut Table, at: usize, header: &Record) -> Result<Vec<Field>> {
    let keys = keys_of(&table.named, header);
    let header = Vec::from_iter(&header.cells);
    let places = [keys.tick, keys.agent, keys.state];
    // In a trace, a variable may be called `state` too, and names are exact.
    let is_trace = header.starts_with(&["tick", "agent", "state"]);
    let tick_as = keys.tick.map_or("", |place| header[place]);
    table.time_column = keys.is_time.then(|| tick_as.to_owned());
    let mut fields = Vec::new();
    for (place, &cell) in header.iter().enumerate() {
        let name = Role::Name.unescape(cell);
        let is_key = |key: &Option<usize>| {
            key.is_some_and(|it| {
                it == place || !is_trace && !bare(cell).is_empty() && bare(header[it]) == bare(cell)
            })
        };
        let field = match places.iter().position(is_key) {
            Some(key) => [Field::Tick, Field::Agent, Field::State][key],
            None if name.is_empty() => Field::Unnamed,
            None => {
                let small = value_name(name, tick_as);
                let is_taken = small != name && header.contains(&&*small);
                Field::Value(table.column(at, if is_taken { name } else { &small })?)
            }
        };
        if field != Field::Unnamed && fields.contains(&field) {
            return Err(table.error(at, format!("two columns are called {}", quoted(name))));
        }
        fields.push(field);
    }
    let named = fields.iter().rposition(|&field| field != Field::Unnamed);
    fields.truncate(named.map_or(0, |last| last + 1));
    Ok(fields)
}

/// Reads from the header, which is at the byte `start`.
pub fn read(table: &mut Table, start: usize, delimiter: u8, progress: &mut Progress) -> Result<()> {
    let text = table.text;
    table.marks.delimiter = Some(delimiter);
    let header = Record::first_of(&text[start..], delimiter);
    table.header = header.cells.iter().map(|name| name.trim().to_owned()).collect();
    let mut record = Record::first_of(&text[start..], delimiter);
    while table.sample.len() < SAMPLE_ROWS && record.advance() {
        table.sample.push(
            (0..table.header.len()).map(|place| record.cell(place).trim().to_owned()).collect(),
        );
    }
    table.check_header(start)?;
    let fields = read_header(table, start, &header)?;
    let mut at = start + header.raw.len();
    let mut record = Record::first_of(&text[start..], delimiter);
    let mut rows = Rows {
        delimiter,
        header,
        fields,
        first_parted: None,
        has_exact_row: false,
        first_skipped: None,
    };
    for step in 0.. {
        if !record.advance() {
            break;
        }
        progress.at(step, at, text.len())?;
        rows.read_record(table, at, &record)?;
        at += record.raw.len();
    }
    rows.finish(table)
}

const QUOTE_ADVICE: &str =
    "quote a cell that holds the delimiter, such as a number with a decimal comma";

/// Reads what is under a header.
struct Rows<'a> {
    delimiter: u8,
    header: Record<'a>,
    fields: Vec<Field>,
    /// The first row that is too long by empty cells, and could have a number parted at its comma.
    first_parted: Option<usize>,
    has_exact_row: bool,
    /// The first line that was left out for its tick alone, and that tick.
    first_skipped: Option<(usize, String)>,
}

impl Rows<'_> {
    fn cell<'r>(&self, record: &'r Record, wanted: Field) -> Option<&'r str> {
        Some(record.cell(self.fields.iter().position(|&field| field == wanted)?))
    }

    fn keys<'r>(&self, record: &'r Record) -> Keys<'r> {
        let [tick, agent, state] =
            [Field::Tick, Field::Agent, Field::State].map(|key| self.cell(record, key));
        Keys { tick: tick.unwrap_or_default().trim(), agent, state: state.unwrap_or_default() }
    }

    fn read_record(&mut self, table: &mut Table, at: usize, record: &Record) -> Result<()> {
        if record.cells.iter().all(|cell| cell.trim().is_empty()) {
            return Ok(());
        }
        if record.has_open_quote && record.raw.trim().contains('\n') {
            return Err(table.error(at, "a quote is opened here and not closed"));
        }
        let ending = self.ending(table, record);
        if ending == Ending::Cut {
            table.warn_of_cut(at);
            return Ok(());
        }
        let keys = self.keys(record);
        let is_plain =
            keys.tick.parse::<i64>().is_ok() || table.time_column.is_some() && is_moment(keys.tick);
        if !is_plain || record.cells.len() == 1 {
            if names(record).eq(names(&self.header)) {
                table.repeated_headers.push(at);
                return Ok(());
            }
            if self.is_noise(table, record) {
                if record.cells.len() == self.header.cells.len()
                    && keys.tick.contains(char::is_numeric)
                {
                    self.first_skipped.get_or_insert_with(|| (at, keys.tick.to_owned()));
                }
                table.warn_of_noise(at);
                return Ok(());
            }
            if is_header(&table.named, record) {
                return Err(
                    table.error(at, "this header differs from the first; split the log here")
                );
            }
        }
        if ending == Ending::Doubtful {
            table.warn(at, "the last line has no line end, so its last cell may be cut off");
        }
        self.check_shape(table, at, record)?;
        for place in 0..record.cells.len().max(self.fields.len()) {
            let cell = record.cell(place);
            match self.fields.get(place) {
                Some(&Field::Value(column)) => table.add_cell(at, column, cell)?,
                Some(Field::Unnamed) | None if !cell.trim().is_empty() => {
                    table.warn(at, "a cell under no name is left out");
                }
                _ => {}
            }
        }
        table.end_row(at, &keys)
    }

    fn ending(&self, table: &Table, record: &Record) -> Ending {
        let last = record.cells.len() - 1;
        match self.fields.get(last) {
            _ if record.has_open_quote => Ending::Cut,
            _ if record.raw.ends_with(['\n', '\r']) => Ending::Whole,
            _ if record.cells.len() < self.fields.len() => Ending::Cut,
            Some(&field) => ending(table, field, record.cell(last).trim()),
            None => Ending::Whole,
        }
    }

    /// Whether a record with no plain tick is other output, rather than a row with a fault.
    fn is_noise(&self, table: &Table, record: &Record) -> bool {
        let Keys { tick, state, .. } = self.keys(record);
        if record.cells.len() == 1 || record.cell(0).trim_start().starts_with('#') {
            return true;
        }
        if is_header(&table.named, record) || table.states.has(Role::Name.unescape(state)) {
            return false;
        }
        let is_units = table.rows.is_empty() && !record.raw.contains(char::is_numeric);
        let is_wordy = !is_moment(tick) && tick.contains(char::is_alphabetic);
        let is_lone = !is_moment(tick) && names(record).count() == 1;
        is_units || is_wordy || is_lone || record.cells.len() < self.fields.len()
    }

    fn check_shape(&mut self, table: &mut Table, at: usize, record: &Record) -> Result<()> {
        let cells = record.cells.len();
        let columns = self.header.cells.len();
        if record.cells.iter().skip(columns).any(|cell| !cell.trim().is_empty()) {
            let cause =
                format!("the row has {cells} cells and the header {columns}; {QUOTE_ADVICE}");
            return Err(table.error(at, cause));
        }
        if cells < self.fields.len() {
            table.warn(at, "the row is shorter than the header, so its last cells count as empty");
        }
        self.has_exact_row |= cells == columns;
        if cells > columns && self.delimiter == b',' && self.has_parted_number(record) {
            self.first_parted.get_or_insert(at);
        }
        let mut inner_lines = record.raw.trim_start().lines().skip(1);
        if inner_lines.any(|line| is_row_under(&table.named, self.header.raw, line, self.delimiter))
        {
            table.warn(at, "a quoted cell takes in lines that look like rows; is a quote astray?");
        }
        Ok(())
    }

    fn has_parted_number(&self, record: &Record) -> bool {
        let is_digits = |it: &str| !it.is_empty() && it.bytes().all(|byte| byte.is_ascii_digit());
        let pairs = record.cells.iter().zip(record.cells.iter().skip(1));
        self.fields.iter().zip(pairs).any(|(field, (whole, fraction))| {
            matches!(field, Field::Value(_))
                && is_digits(whole.trim_start_matches([' ', '-']))
                && is_digits(fraction)
        })
    }

    fn finish(self, table: &mut Table) -> Result<()> {
        if let Some((at, tick)) = self.first_skipped.filter(|_| table.rows.is_empty()) {
            table.tick(at, &tick)?;
        }
        match self.first_parted {
            Some(at) if self.has_exact_row => {
                let cause = format!("the row has more cells than the header and other rows; {QUOTE_ADVICE}");
                return Err(table.error(at, cause));
            }
            Some(at) => table.warn(at, "the rows end in an empty cell that the header lacks; if numbers have decimal commas, they are misread, so quote them"),
            None => {}
        }
        Ok(())
    }
}

/// The cells that are not empty, as a header's names.
fn names<'r>(record: &'r Record) -> impl Iterator<Item = &'r str> {
    record.cells.iter().map(str::trim).filter(|cell| !cell.is_empty())
}
