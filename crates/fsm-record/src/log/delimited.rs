//! Logs with a header, and cells parted by commas, semicolons, tabs or bars.

use csv::{ReaderBuilder, StringRecord};

use super::table::{Keys, Table};
use super::{MOST_TITLE_LINES, OpenError, Progress, Result, quoted};
use crate::cell::{Role, plain};

const DELIMITERS: [u8; 4] = *b",;\t|";
const KEYS: [&str; 3] = ["tick", "agent", "state"];

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

/// To the CSV reader, quotes that follow a space are part of the cell.
fn unquoted(cell: &str) -> &str {
    let padded = cell.strip_prefix(' ').map(str::trim);
    padded.and_then(|it| it.strip_prefix('"')?.strip_suffix('"')).unwrap_or(cell)
}

/// Which of the [`KEYS`] a header's cell names.
pub fn key_of(cell: &str) -> Option<usize> {
    let name =
        cell.trim_matches(|it: char| it.is_whitespace() || "\u{feff}\u{200b}#\"'".contains(it));
    KEYS.iter().position(|key| name.eq_ignore_ascii_case(key))
}

fn keys_in(line: &str, delimiter: u8) -> [bool; 3] {
    let cells = reader(line, delimiter).into_records().next().and_then(Result::ok);
    [0, 1, 2].map(|key| cells.iter().flatten().any(|cell| key_of(cell) == Some(key)))
}

/// The delimiter of `line`, if it is a header.
pub fn delimiter_of(line: &str) -> Option<u8> {
    DELIMITERS.into_iter().find(|&it| matches!(keys_in(line, it), [true, _, true]))
}

pub fn explain_missing_header(table: &Table) -> OpenError {
    let mut at = 0;
    for line in table.text.split_inclusive('\n').take(MOST_TITLE_LINES) {
        for delimiter in DELIMITERS.into_iter().filter(|it| line.as_bytes().contains(it)) {
            let missing = match keys_in(line, delimiter) {
                [true, ..] => "state",
                [.., true] => "tick",
                _ => continue,
            };
            return table.error(at, format!("the header has no column `{missing}`; rename one"));
        }
        at += line.len();
    }
    OpenError::Unknown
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
enum Field {
    Tick,
    Agent,
    State,
    Value(u16),
    Unnamed,
}

fn read_header(table: &mut Table, at: usize, header: &StringRecord) -> Result<Vec<Field>> {
    // In a trace, a variable may be called `state` too, and names are exact.
    let is_trace = header.iter().take(3).eq(KEYS);
    let tick_as = header.iter().find(|cell| key_of(cell) == Some(0)).unwrap_or_default();
    let mut fields = Vec::new();
    for cell in header {
        let name = Role::Name.unescape(unquoted(cell));
        let field = match key_of(cell).filter(|_| !is_trace || fields.len() < 3) {
            Some(key) => [Field::Tick, Field::Agent, Field::State][key],
            None if name.is_empty() => Field::Unnamed,
            None => {
                let small = value_name(name, tick_as);
                let is_taken = small != name && header.iter().any(|other| other == small);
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
    let mut reader = reader(&text[start..], delimiter);
    let mut next = |record: &mut StringRecord| {
        let from = start + reader.position().byte() as usize;
        let is_read = reader.read_record(record).map_err(|it| OpenError::Log(it.to_string()))?;
        Ok::<_, OpenError>(is_read.then(|| from..start + reader.position().byte() as usize))
    };
    let (mut header, mut record) = (StringRecord::new(), StringRecord::new());
    next(&mut header)?;
    let fields = read_header(table, start, &header)?;
    for step in 0.. {
        let Some(bytes) = next(&mut record)? else { break };
        progress.at(step, bytes.start, text.len())?;
        let (at, raw) = (bytes.start, text.get(bytes.clone()).unwrap_or_default());
        if record.iter().all(|cell| cell.trim().is_empty()) {
            continue;
        }
        let is_last = bytes.end == text.len();
        let spans_lines = raw.trim().contains('\n');
        if spans_lines && raw.matches('"').count() % 2 == 1 {
            return Err(table.error(at, "a quote is opened here and not closed"));
        }
        if is_last && !raw.ends_with(['\n', '\r']) {
            if is_cut_off(table, &fields, &record, raw) {
                table.warn_of_cut(at);
                break;
            }
            if matches!(fields.get(record.len() - 1), Some(Field::Value(_))) {
                table.warn(at, "the last line has no line end, so its last value may be cut off");
            }
        }
        read_row(table, at, &fields, &record, &header)?;
    }
    Ok(())
}

fn is_cut_off(table: &Table, fields: &[Field], record: &StringRecord, raw: &str) -> bool {
    let last = record.iter().next_back().unwrap_or_default().trim();
    let words = match fields.get(record.len() - 1) {
        Some(Field::State) => Some(&table.states),
        Some(Field::Agent) => Some(&table.agents),
        Some(Field::Value(_)) if plain(last).is_none() => Some(&table.texts),
        _ => None,
    };
    let is_stump =
        words.is_some_and(|it| !it.has(last) && it.list.iter().any(|word| word.starts_with(last)));
    let is_lone_sign = last == "-";
    record.len() < fields.len() || raw.matches('"').count() % 2 == 1 || is_stump || is_lone_sign
}

fn read_row(
    table: &mut Table,
    at: usize,
    fields: &[Field],
    record: &StringRecord,
    header: &StringRecord,
) -> Result<()> {
    let cell_of = |wanted| {
        let place = fields.iter().position(|&field| field == wanted)?;
        Some(unquoted(record.get(place).unwrap_or_default()))
    };
    let [tick, state] = [Field::Tick, Field::State].map(|key| cell_of(key).unwrap_or_default());
    let filled = || record.iter().filter(|cell| !cell.trim().is_empty());
    if tick.trim().parse::<i64>().is_err() {
        if key_of(tick) == Some(0) && record.iter().skip(1).eq(header.iter().skip(1)) {
            return Ok(());
        }
        let is_units = table.rows.is_empty() && !record.as_slice().contains(char::is_numeric);
        if is_units || filled().count() == 1 || record[0].trim_start().starts_with('#') {
            table.warn_of_chatter(at);
            return Ok(());
        }
    }
    if record.iter().skip(header.len()).any(|cell| !cell.trim().is_empty()) {
        let (cells, columns) = (record.len(), header.len());
        let advice = "quote a cell that holds the delimiter, such as a number with a decimal comma";
        let cause = format!("the row has {cells} cells and the header {columns}; {advice}");
        return Err(table.error(at, cause));
    }
    if record.len() < fields.len() {
        table.warn(at, "the row is shorter than the header, so its last cells count as empty");
    }
    for place in 0..record.len().max(fields.len()) {
        let cell = unquoted(record.get(place).unwrap_or_default());
        match fields.get(place) {
            Some(&Field::Value(column)) => table.add_cell(at, column, cell),
            Some(Field::Unnamed) | None if !cell.trim().is_empty() => {
                table.warn(at, "a cell under no name is left out");
            }
            _ => {}
        }
    }
    table.end_row(at, &Keys { tick, agent: cell_of(Field::Agent), state })
}
