//! A log's records and cells. It is read a cell at a time, so that a quote may follow spaces, and so
//! that a record can tell how its quotes ended.

use std::borrow::Cow;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

/// One line, or several that quotes hold together.
pub struct Record<'a> {
    /// Never empty, once read.
    pub cells: Vec<Cow<'a, str>>,
    /// As written, with its line end and any blank lines before it.
    pub raw: &'a str,
    /// A quote runs to the end of the text, or on to a later line and into the middle of a cell.
    pub has_open_quote: bool,
    csv: Reader,
    delimiter: char,
    buffer: Vec<u8>,
}

impl<'a> Record<'a> {
    pub fn first_of(text: &'a str, delimiter: u8) -> Self {
        let mut record = Self {
            cells: Vec::new(),
            raw: "",
            has_open_quote: false,
            csv: ReaderBuilder::new().delimiter(delimiter).build(),
            delimiter: delimiter.into(),
            buffer: vec![0; 256],
        };
        record.read(text);
        record
    }

    /// Becomes the record that `text` starts with.
    pub fn read(&mut self, text: &'a str) {
        self.cells.clear();
        self.has_open_quote = false;
        // Files that were joined have a BOM each.
        let mut rest = text.trim_start_matches(['\u{feff}', '\r', '\n']);
        let mut is_last = false;
        while !is_last {
            let unpadded = rest.trim_start_matches(|it| " \t".contains(it) && it != self.delimiter);
            let input = if unpadded.starts_with('"') { unpadded } else { rest };
            let (read, written, ends_record) = self.read_cell(input.as_bytes());
            let (raw, later) = input.split_at(read);
            let cell = if raw.starts_with('"') {
                self.unquoted(raw, written)
            } else {
                raw[..written].into()
            };
            self.cells.push(cell);
            is_last = ends_record;
            rest = later.strip_prefix('\n').filter(|_| raw.ends_with('\r')).unwrap_or(later);
        }
        self.raw = &text[..text.len() - rest.len()];
    }

    /// Gives the bytes read, the bytes put in the buffer, and whether the record has ended.
    fn read_cell(&mut self, input: &[u8]) -> (usize, usize, bool) {
        let (mut read, mut written) = (0, 0);
        loop {
            let (result, more_read, more_written) =
                self.csv.read_field(&input[read..], &mut self.buffer[written..]);
            read += more_read;
            written += more_written;
            match result {
                ReadFieldResult::Field { record_end } => return (read, written, record_end),
                ReadFieldResult::End => return (read, written, true),
                ReadFieldResult::OutputFull => self.buffer.resize(2 * written, 0),
                ReadFieldResult::InputEmpty => {}
            }
        }
    }

    fn unquoted(&mut self, raw: &str, written: usize) -> Cow<'a, str> {
        let cell = String::from_utf8_lossy(&self.buffer[..written]);
        let tail = raw[1..].replace("\"\"", "").split_once('"').map(|(_, tail)| tail.to_owned());
        let tail = tail.as_deref().map(|tail| tail.trim_end_matches([self.delimiter, '\r', '\n']));
        self.has_open_quote |= tail.is_none_or(|it| !it.trim().is_empty() && cell.contains('\n'));
        let padding = tail.map_or(0, |tail| tail.len() - tail.trim_end().len());
        cell[..cell.len() - padding].to_owned().into()
    }

    /// Empty if there is no such cell.
    pub fn cell(&self, place: usize) -> &str {
        self.cells.get(place).map_or("", |cell| cell)
    }
}
