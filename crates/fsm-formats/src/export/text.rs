//! Indented lines, and a user's text made fit to show.

use std::fmt::{Display, Write};

use fsm_chart::syntax::visible;
use textwrap::{Options, WordSeparator, WordSplitter, WrapAlgorithm};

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

    pub fn finish(self) -> String {
        self.text
    }
}

/// `text` as XML character data, or as an attribute's value between double quotes.
pub fn xml(text: &str) -> String {
    html_escape::encode_double_quoted_attribute(&visible(text)).into_owned()
}

/// The [`visible`] lines of `text`, broken at spaces so that few are longer than `width`.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    /// In columns. Graphviz cannot read a token of more than 16 kB.
    const MAX_WORD_LENGTH: usize = 666;
    let wrap = |text: &str, width, breaks_words| {
        let options = Options::new(width)
            .word_separator(WordSeparator::AsciiSpace)
            .wrap_algorithm(WrapAlgorithm::FirstFit)
            .word_splitter(WordSplitter::NoHyphenation);
        Vec::from_iter(
            textwrap::wrap(text, options.break_words(breaks_words)).into_iter().map(String::from),
        )
    };
    let lines = text.lines().flat_map(|line| wrap(&visible(line), width, false));
    lines.flat_map(|line| wrap(&line, MAX_WORD_LENGTH, true)).collect()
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
