//! Indented lines, and a user's text made fit to show.

use std::fmt::{Display, Write};

/// Text that is written a line at a time.
pub struct Lines {
    text: String,
    indent: &'static str,
    depth: usize,
}

impl Lines {
    pub fn new(indent: &'static str) -> Self {
        Self { text: String::new(), indent, depth: 0 }
    }

    pub fn line(&mut self, line: impl Display) {
        self.text.extend(std::iter::repeat_n(self.indent, self.depth));
        _ = writeln!(self.text, "{line}");
    }

    /// Writes a line, and indents those after it.
    pub fn open(&mut self, line: impl Display) {
        self.line(line);
        self.depth += 1;
    }

    /// Ends what [`Self::open`] began, with this line.
    pub fn close(&mut self, line: impl Display) {
        self.depth -= 1;
        self.line(line);
    }

    /// The bytes written so far.
    pub fn len(&self) -> usize {
        self.text.len()
    }

    /// Takes back all but the first `len` bytes.
    pub fn truncate(&mut self, len: usize) {
        self.text.truncate(len);
    }

    pub fn finish(self) -> String {
        self.text
    }
}

/// Whether `c` has no look of its own: XML forbids it, or it moves the text around it.
pub fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// `text` on one line, with each invisible character written as its Rust escape.
pub fn visible(text: &str) -> String {
    let mut shown = String::new();
    for c in text.chars() {
        if is_invisible(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown
}

/// `text` as XML character data, or as an attribute's value between double quotes.
pub fn xml(text: &str) -> String {
    let text = visible(text).replace('&', "&amp;");
    text.replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// The [`visible`] lines of `text`, broken at spaces so that few are longer than `width`.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    /// Graphviz cannot read a token of more than 16 kB.
    const LONGEST_WORD: usize = 1000;
    let mut lines = Vec::new();
    for paragraph in text.lines().map(visible) {
        let mut rest = paragraph.as_str();
        while let Some((limit, _)) = rest.char_indices().nth(width) {
            let longest = rest.floor_char_boundary(LONGEST_WORD);
            let later = || rest[limit..longest].find(' ').map(|at| limit + at);
            let (line, next) = match rest[..limit].rfind(' ').or_else(later) {
                Some(space) => (&rest[..space], &rest[space + 1..]),
                None if longest == rest.len() => break,
                None => rest.split_at(longest),
            };
            lines.push(line.to_owned());
            rest = next;
        }
        lines.push(rest.to_owned());
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::wrap;

    #[test]
    fn lines_break_at_spaces_and_long_words_stay_whole() {
        assert_eq!(
            wrap("one two three\r\nunbreakable x\u{7}", 8),
            ["one two", "three", "unbreakable", "x\\u{7}"]
        );
        assert_eq!(wrap(&"村".repeat(400), 8), ["村".repeat(333), "村".repeat(67)]);
    }
}
