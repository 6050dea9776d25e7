//! Places in a chart's text.

use std::ops::Range;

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
    /// The line.
    pub line: usize,
    /// The column.
    pub column: usize,
}

/// Turns byte offsets into lines and columns.
#[derive(Clone, Debug)]
pub struct LineIndex<'a> {
    text: &'a str,
    line_starts: Vec<usize>,
    /// Characters before each stride, so that a column on a very long line is no slower to find.
    chars_before_stride: Vec<usize>,
}

const STRIDE: usize = 1024;

impl<'a> LineIndex<'a> {
    /// Indexes `text`.
    pub fn new(text: &'a str) -> Self {
        let first = text.len() - text.trim_start_matches('\u{feff}').len();
        let later = text.match_indices('\n').map(|(newline, _)| newline + 1);
        let mut chars_before_stride = vec![0];
        let mut total = 0;
        for stride in text.as_bytes().chunks(STRIDE) {
            total += count_chars(stride);
            chars_before_stride.push(total);
        }
        Self { text, line_starts: [first].into_iter().chain(later).collect(), chars_before_stride }
    }

    /// Where `offset` is.
    pub fn place(&self, offset: usize) -> Place {
        let offset = offset.clamp(self.line_starts[0], self.text.len());
        let line = self.line_starts.partition_point(|&start| start <= offset);
        let column = self.chars_before(offset) - self.chars_before(self.line_starts[line - 1]) + 1;
        Place { line, column }
    }

    /// The line that holds `offset`, without its line end.
    pub fn line_around(&self, offset: usize) -> Span {
        let line = self.place(offset).line;
        let start = self.line_starts[line - 1];
        let next = self.line_starts.get(line).copied().unwrap_or(self.text.len());
        Span::new(start, start + self.text[start..next].trim_end_matches(['\r', '\n']).len())
    }

    fn chars_before(&self, offset: usize) -> usize {
        let stride = offset / STRIDE;
        self.chars_before_stride[stride]
            + count_chars(&self.text.as_bytes()[stride * STRIDE..offset])
    }
}

fn count_chars(utf8: &[u8]) -> usize {
    utf8.iter().filter(|&&byte| byte & 0xc0 != 0x80).count()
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
