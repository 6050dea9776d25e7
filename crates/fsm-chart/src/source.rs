//! Places in a chart's text.

use std::ops::Range;

use line_index::{TextSize, WideEncoding};

/// A stretch of the text, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The first byte.
    pub start: usize,
    /// The byte after the last.
    pub end: usize,
}

impl Span {
    /// The span from `start` up to `end`.
    pub const fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// The empty span at `offset`.
    pub const fn at(offset: usize) -> Self {
        Self::new(offset, offset)
    }

    /// From the start of this span to the end of `last`.
    pub const fn to(self, last: Self) -> Self {
        Self::new(self.start, last.end)
    }

    /// Whether `inner` lies wholly in this span.
    pub const fn contains(self, inner: Self) -> bool {
        self.start <= inner.start && inner.end <= self.end
    }

    /// The span as an index into the text.
    pub const fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

/// A line and a column, both from 1. Columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub line: usize,
    pub column: usize,
}

/// Turns byte offsets into lines and columns.
#[derive(Clone, Debug)]
pub struct LineIndex<'a> {
    text: &'a str,
    /// The length of any byte order mark, which is on no line.
    bom: usize,
    lines: line_index::LineIndex,
}

impl<'a> LineIndex<'a> {
    pub fn new(text: &'a str) -> Self {
        let body = text.trim_start_matches('\u{feff}');
        Self { text: body, bom: text.len() - body.len(), lines: line_index::LineIndex::new(body) }
    }

    pub fn place(&self, offset: usize) -> Place {
        let offset = self.text.floor_char_boundary(offset.saturating_sub(self.bom));
        let place = self.lines.line_col(TextSize::new(offset as u32));
        let column = self.lines.to_wide(WideEncoding::Utf32, place).map_or(place.col, |it| it.col);
        Place { line: place.line as usize + 1, column: column as usize + 1 }
    }

    /// The line that holds `offset`, without its line end.
    pub fn line_around(&self, offset: usize) -> Span {
        let line = self.lines.line(self.place(offset).line as u32 - 1).unwrap_or_default();
        let start = self.bom + usize::from(line.start());
        Span::new(start, start + self.text[line].trim_end_matches(['\r', '\n']).len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_and_skip_the_bom() {
        let text = format!("\u{feff}a\r\n{}x", "村".repeat(1000));
        let index = LineIndex::new(&text);
        assert_eq!(index.place(3), Place { line: 1, column: 1 });
        assert_eq!(index.place(text.len() - 1), Place { line: 2, column: 1001 });
        assert_eq!(&text[index.line_around(3).range()], "a");
    }
}
