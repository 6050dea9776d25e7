//! The text as the text pane shows it: with no byte order mark and no carriage returns.

use std::sync::Arc;

use super::history::difference;
use fsm_ide::edit::Document;

/// A text without its invisible parts, and the way back to the one with them.
#[derive(Debug)]
pub struct PlainText {
    document: Arc<Document>,
    text: String,
    /// The length of any byte order mark.
    mark: usize,
    /// The offsets in `text` of the line feeds that had a carriage return.
    returns: Vec<usize>,
}

impl PlainText {
    /// The plain form of the text of `document`.
    pub fn new(document: &Arc<Document>) -> Self {
        let full = document.text();
        let body = full.strip_prefix('\u{feff}').unwrap_or(full);
        let returns = body.match_indices("\r\n").zip(0..).map(|((at, _), earlier)| at - earlier);
        let text = body.replace("\r\n", "\n");
        let mark = full.len() - body.len();
        Self { returns: returns.collect(), document: document.clone(), text, mark }
    }

    pub fn document(&self) -> &Arc<Document> {
        &self.document
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The full text, after the plain one has been changed to `typed`. Other lines keep their ends.
    pub fn with_change(&self, typed: &str) -> String {
        let (gone, new) = difference(&self.text, typed);
        let full = self.document.text();
        let new = typed[new].replace("\r\n", "\n").replace('\n', self.document.newline());
        [&full[..self.to_full(gone.start)], &new, &full[self.to_full(gone.end)..]].concat()
    }

    /// If `typed` differs by one new line, indents there as the text does elsewhere. Gives the
    /// number of characters that this adds before the cursor, which is at character `cursor`.
    pub fn indent(&self, typed: &mut String, cursor: usize) -> usize {
        let Some((at, '\n')) = cursor.checked_sub(1).and_then(|at| typed.char_indices().nth(at))
        else {
            return 0;
        };
        if [&typed[..at], &typed[at + 1..]].concat() != self.text {
            return 0;
        }
        let line = typed[..at].rsplit('\n').next().unwrap_or("");
        let deeper = if line.trim_end().ends_with('{') { self.document.indent_unit() } else { "" };
        let indent = [indentation(line), deeper].concat();
        typed.insert_str(at + 1, &indent);
        indent.len()
    }

    /// What Tab does to `typed`, or with `outdents` Shift+Tab: it shifts the lines of the selection,
    /// whose two `ends` are character indices and move along. Tab with none indents at the cursor.
    pub fn tab(&self, typed: &mut String, ends: &mut [usize; 2], outdents: bool) {
        let unit = self.document.indent_unit();
        let (first, last) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
        if first == last && !outdents {
            let at = typed.char_indices().nth(first).map_or(typed.len(), |(at, _)| at);
            typed.insert_str(at, unit);
            return *ends = [first + unit.len(); 2];
        }
        let mut shifted = String::new();
        let mut start = 0;
        let before = *ends;
        for line in typed.split_inclusive('\n') {
            let next = start + line.chars().count();
            let holds_first = first < next || !line.ends_with('\n');
            let is_selected = holds_first && (start < last || start <= first);
            let (added, removed) = match outdents {
                _ if !is_selected || line == "\n" => ("", 0),
                false => (unit, 0),
                true if line.starts_with('\t') => ("", 1),
                true => ("", indentation(line).len().min(unit.len())),
            };
            shifted.extend([added, &line[removed..]]);
            for (end, was) in ends.iter_mut().zip(before).filter(|&(_, was)| was > start) {
                *end = *end + added.len() - removed.min(was - start);
            }
            start = next;
        }
        *typed = shifted;
    }

    /// The offset in the full text of the plain one's character `index`.
    pub fn offset_of_char(&self, index: usize) -> usize {
        self.to_full(self.text.char_indices().nth(index).map_or(self.text.len(), |(at, _)| at))
    }

    /// The index of the plain text's character at `offset` of the full one.
    pub fn char_at(&self, offset: usize) -> usize {
        let full = self.document.text();
        let end = full.floor_char_boundary(offset).max(self.mark);
        let before = &full[self.mark..end];
        before.chars().count() - before.matches("\r\n").count()
    }

    fn to_full(&self, offset: usize) -> usize {
        self.mark + offset + self.returns.partition_point(|&feed| feed < offset)
    }
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
