//! Parts a text into records and cells. Unlike a strict CSV reader, it lets a quote follow spaces,
//! and tells how the quotes ended.

use std::borrow::Cow;

/// One line, or several that quotes hold together.
#[derive(Default)]
pub struct Record<'a> {
    /// Never empty, once read.
    pub cells: Vec<Cow<'a, str>>,
    /// As written, with its line end.
    pub raw: &'a str,
    /// A quote runs to the end of the text, or on to a later line and into the middle of a cell.
    pub has_open_quote: bool,
}

impl<'a> Record<'a> {
    pub fn first_of(text: &'a str, delimiter: u8) -> Self {
        let mut record = Self::default();
        record.read(text, delimiter);
        record
    }

    /// Becomes the record that `text` starts with.
    pub fn read(&mut self, text: &'a str, delimiter: u8) {
        self.cells.clear();
        self.has_open_quote = false;
        let split = |text: &'a str| {
            let end = text.bytes().position(|it| it == delimiter || it == b'\n' || it == b'\r');
            text.split_at(end.unwrap_or(text.len()))
        };
        let is_padding = |it: char| matches!(it, ' ' | '\t') && it != char::from(delimiter);
        // Files that were joined have a BOM each.
        let mut rest = text.trim_start_matches('\u{feff}');
        loop {
            let (cell, later) = match rest.trim_start_matches(is_padding).strip_prefix('"') {
                None => {
                    let (cell, later) = split(rest);
                    (cell.into(), later)
                }
                Some(inside) => {
                    let close = closing_quote(inside);
                    let (cell, after) =
                        close.map_or((inside, ""), |at| (&inside[..at], &inside[at + 1..]));
                    let (tail, later) = split(after);
                    let tail = tail.trim_end();
                    self.has_open_quote |=
                        close.is_none() || (!tail.is_empty() && cell.contains('\n'));
                    ((cell.replace("\"\"", "\"") + tail).into(), later)
                }
            };
            self.cells.push(cell);
            rest = later.get(1..).unwrap_or_default();
            if later.as_bytes().first() != Some(&delimiter) {
                rest = later.strip_prefix("\r\n").unwrap_or(rest);
                break;
            }
        }
        self.raw = &text[..text.len() - rest.len()];
    }

    /// Empty if there is no such cell.
    pub fn cell(&self, place: usize) -> &str {
        self.cells.get(place).map_or("", |cell| cell)
    }
}

fn closing_quote(inside: &str) -> Option<usize> {
    let mut at = inside.find('"')?;
    while inside[at + 1..].starts_with('"') {
        at += 2 + inside[at + 2..].find('"')?;
    }
    Some(at)
}
