//! Whether a last line with no line end is whole, or was cut off by a crash.

use super::delimited::Field;
use super::plain::{is_moment, plain};
use super::table::{CellValue, Interner, Table};
use crate::cell::vector;

#[derive(PartialEq)]
pub enum Ending {
    Whole,
    /// It is kept, with a warning.
    Doubtful,
    Cut,
}

/// Judges by the line's `last` cell, which is trimmed, and by the rows before it.
pub fn ending(table: &Table, field: Field, last: &str) -> Ending {
    match field {
        Field::State => match table.given {
            Some(chart) if !chart.has(last) && chart.has_longer(last) => Ending::Cut,
            Some(chart) if chart.has_longer(last) => Ending::Doubtful,
            Some(_) => Ending::Whole,
            None => of_word(&table.states, last),
        },
        Field::Agent => of_word(&table.agents, last),
        Field::Tick if is_cut_tick(table, last) => Ending::Cut,
        Field::Value(column) if plain(last).is_none() => {
            if table.vectors.contains_key(&column) {
                return if vector(last).is_some() { Ending::Whole } else { Ending::Cut };
            }
            if !table.texts.has(last) && begins_plain(last) && has_plain(table, column) {
                return Ending::Cut;
            }
            of_word(&table.texts, last)
        }
        Field::Tick | Field::Value(_) => Ending::Doubtful,
        Field::Unnamed => Ending::Whole,
    }
}

/// `Ru` is a stump of `RunAway`, and `Fight` of `Fight.Melee`. `Run` may be a word of its own, and
/// so may `1` beside `10`.
fn of_word(words: &Interner, last: &str) -> Ending {
    let rests = words.list.iter().filter_map(|word| word.strip_prefix(last)?.chars().next());
    let rests = Vec::from_iter(rests);
    if words.has(last) {
        return if rests.is_empty() { Ending::Whole } else { Ending::Doubtful };
    }
    let ends_word = last.ends_with(char::is_alphanumeric);
    let is_boundary = |next: char| {
        let is_hump = next.is_uppercase() && last.ends_with(char::is_lowercase);
        ends_word && (is_hump || next.is_numeric() || " _-".contains(next))
    };
    if rests.into_iter().all(is_boundary) { Ending::Doubtful } else { Ending::Cut }
}

fn is_cut_tick(table: &Table, last: &str) -> bool {
    let before = table.rows.last().map(|row| row.tick().to_string());
    !is_moment(last)
        || table.time_column.is_none() && before.is_some_and(|it| last.len() < it.len())
}

/// Whether more characters would make `text` a number, a truth value or an empty value.
fn begins_plain(text: &str) -> bool {
    let words =
        ["true", "false", "null", "n/a", "#n/a", "nan", "-nan(ind)", "infinity", "-infinity"];
    words.iter().any(|word| word.starts_with(&text.to_lowercase()))
        || ["0", "00", "000"].iter().any(|more| plain(&format!("{text}{more}")).is_some())
}

fn has_plain(table: &Table, column: u16) -> bool {
    let mut cells = table.rows.iter().flat_map(|row| table.cells(row));
    cells.any(|(at, cell_value)| {
        at == usize::from(column) && !matches!(cell_value, CellValue::Empty | CellValue::Text(_))
    })
}
