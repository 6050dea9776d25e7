//! Between byte offsets and the client's lines and columns.

use fsm_chart::Span;
use line_index::{LineCol, LineIndex, TextSize, WideEncoding, WideLineCol};
use lsp_types::{Position, Range, TextEdit};
use similar::{DiffTag, TextDiff};

/// What the client counts columns in. `None` is bytes.
pub type Encoding = Option<WideEncoding>;

pub struct Positions {
    /// As the client has it: without the byte order mark of a file on disk.
    text: String,
    skipped: usize,
    index: LineIndex,
    encoding: Encoding,
}

impl Positions {
    pub fn new(text: &str, is_from_disk: bool, encoding: Encoding) -> Self {
        let body = text.strip_prefix('\u{feff}').filter(|_| is_from_disk).unwrap_or(text);
        // To the protocol a lone CR ends a line too.
        let lines =
            Vec::from_iter(body.split("\r\n").map(|it| it.replace('\r', "\n"))).join("\r\n");
        Self {
            index: LineIndex::new(&lines),
            text: body.to_owned(),
            skipped: text.len() - body.len(),
            encoding,
        }
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset.saturating_sub(self.skipped));
        let place = self.index.line_col(TextSize::new(offset as u32));
        let column = self
            .encoding
            .and_then(|it| self.index.to_wide(it, place))
            .map_or(place.col, |it| it.col);
        Position::new(place.line, column)
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    /// A position past the end of its line, or of the text, is that end.
    pub fn offset(&self, Position { line, character }: Position) -> usize {
        let Some(range) = self.index.line(line) else { return self.skipped + self.text.len() };
        let written = self.text[range].trim_end_matches(['\r', '\n']);
        let col = character.min(written.len() as u32);
        let narrow = self.encoding.and_then(|it| self.index.to_utf8(it, WideLineCol { line, col }));
        let LineCol { col, .. } = narrow.unwrap_or(LineCol { line, col });
        self.skipped + usize::from(range.start()) + written.floor_char_boundary(col as usize)
    }

    pub fn span(&self, range: Range) -> Span {
        let start = self.offset(range.start);
        Span::new(start, self.offset(range.end).max(start))
    }

    /// What turns the text into `new`, touching little else, so that cursors and marks stay.
    pub fn edits_to(&self, new: &str) -> Vec<TextEdit> {
        let new = if self.skipped > 0 { new.trim_start_matches('\u{feff}') } else { new };
        let diff = TextDiff::configure()
            .timeout(std::time::Duration::from_secs(1))
            .diff_lines(self.text.as_str(), new);
        let mut start = self.skipped;
        let mut edits = Vec::new();
        for (tag, old, new) in diff.ops().iter().map(similar::DiffOp::as_tag_tuple) {
            let end = start + diff.old_slices()[old].iter().map(|line| line.len()).sum::<usize>();
            if tag != DiffTag::Equal {
                edits.push(TextEdit::new(
                    self.range(Span::new(start, end)),
                    diff.new_slices()[new].concat(),
                ));
            }
            start = end;
        }
        edits
    }
}
