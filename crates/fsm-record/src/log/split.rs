//! A log's records and cells.

use csv::{Reader, ReaderBuilder, StringRecord};

use crate::cell::vector;

/// The most cells that a vector with decimal commas is parted into.
const MAX_VECTOR_CELLS: usize = 8;

/// One line, or several that quotes hold together.
pub struct Record<'a> {
    pub cells: StringRecord,
    /// As written, with its line end and any blank lines before it.
    pub raw: &'a str,
    /// A quote runs to the end of the text, or on to a later line and into the middle of a cell.
    pub has_open_quote: bool,
    text: &'a str,
    csv: Reader<&'a [u8]>,
    delimiter: char,
}

impl<'a> Record<'a> {
    pub fn first_of(text: &'a str, delimiter: u8) -> Self {
        let csv = ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter)
            .from_reader(text.as_bytes());
        let mut record = Self {
            cells: StringRecord::new(),
            raw: "",
            has_open_quote: false,
            text,
            csv,
            delimiter: delimiter.into(),
        };
        record.advance();
        record
    }

    /// Becomes the next record, if there is one.
    pub fn advance(&mut self) -> bool {
        let start = self.csv.position().byte() as usize;
        let is_read = self.csv.read_record(&mut self.cells).unwrap_or(false);
        self.raw = self.text.get(start..self.csv.position().byte() as usize).unwrap_or_default();
        self.has_open_quote = self.raw.contains('"') && self.is_quote_open();
        if self.raw.contains(['"', '(', '[', '<', '\u{feff}']) {
            self.cells = self.rejoined();
        }
        is_read
    }

    fn is_quote_open(&self) -> bool {
        let opened = |cell: &str| format!("\"{}", cell.replace('"', "\"\""));
        let is_closed = |cell: &str| {
            self.raw.contains(&(opened(cell.trim_end_matches([' ', '\t'])) + "\""))
                || self.raw.contains(&(opened(cell) + "\""))
        };
        let runs_to_the_end = |last: &str| {
            self.raw.ends_with(&opened(last)) && self.raw.matches('"').count() % 2 == 1
        };
        self.cells.iter().any(|cell| cell.contains('\n') && !is_closed(cell))
            || self.cells.iter().next_back().is_some_and(runs_to_the_end)
    }

    /// Puts together what the delimiter has parted in `(1, 2)`, and in a quoted cell that follows a space.
    fn rejoined(&self) -> StringRecord {
        let parts = Vec::from_iter(&self.cells);
        let delimiter = self.delimiter.to_string();
        let mut cells = StringRecord::new();
        let mut at = 0;
        while let Some(&part) = parts.get(at) {
            // Files that were joined have a BOM each.
            let unpadded = part.trim_start_matches([' ', '\t', '\u{feff}']);
            let is_quoted = unpadded.len() < part.len()
                && unpadded.starts_with('"')
                && !self.raw.contains(&format!("\"{}", part.replace('"', "\"\"")));
            let is_open = !is_quoted && unpadded.contains(['(', '[', '<']);
            let mut joined =
                (at..parts.len().min(at + if is_open { MAX_VECTOR_CELLS } else { 256 }))
                    .map(|last| (last, parts[at..=last].join(&delimiter)));
            let whole = match (is_quoted, is_open) {
                (true, _) => joined.find_map(|(last, text)| {
                    let inside = text
                        .trim_start_matches('\u{feff}')
                        .trim()
                        .strip_prefix('"')?
                        .strip_suffix('"')?;
                    (inside.matches('"').count() % 2 == 0)
                        .then(|| (last, inside.replace("\"\"", "\"")))
                }),
                (_, true) => joined.find(|(_, text)| vector(text.trim()).is_some()),
                _ => None,
            };
            let (last, cell) =
                whole.unwrap_or_else(|| (at, part.trim_start_matches('\u{feff}').to_owned()));
            cells.push_field(&cell);
            at = last + 1;
        }
        cells
    }

    /// Empty if there is no such cell.
    pub fn cell(&self, place: usize) -> &str {
        self.cells.get(place).unwrap_or_default()
    }
}
