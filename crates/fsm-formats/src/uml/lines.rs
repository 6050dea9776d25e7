//! Pieces of a text that know where they stand in it.

use fsm_chart::Span;

/// A line, or a part of one, with no space at either end.
#[derive(Clone, Copy, Default)]
pub struct Fragment<'a> {
    pub text: &'a str,
    start: usize,
}

impl<'a> Fragment<'a> {
    fn new(text: &'a str, start: usize) -> Self {
        let is_space = |c: char| c.is_whitespace() || c == '\u{feff}';
        let text = text.trim_end_matches(is_space);
        let rest = text.trim_start_matches(is_space);
        Self { text: rest, start: start + text.len() - rest.len() }
    }

    pub fn span(self) -> Span {
        Span::new(self.start, self.start + self.text.len())
    }

    pub fn is_empty(self) -> bool {
        self.text.is_empty()
    }

    /// Its first `length` bytes, and what follows them.
    pub fn split_at(self, length: usize) -> (Self, Self) {
        let (first, rest) = self.text.split_at(length);
        (Self::new(first, self.start), Self::new(rest, self.start + length))
    }

    /// What comes before the first `mark`, and what comes after.
    pub fn split_once(self, mark: &str) -> Option<(Self, Self)> {
        let (before, rest) = self.split_at(self.text.find(mark)?);
        Some((before, rest.split_at(mark.len()).1))
    }

    /// What follows `prefix`, which may be in either case.
    pub fn after(self, prefix: &str) -> Option<Self> {
        let is_there = self.text.get(..prefix.len())?.eq_ignore_ascii_case(prefix);
        is_there.then(|| self.split_at(prefix.len()).1)
    }

    /// What follows `word`, unless that is the start of a longer one.
    pub fn after_word(self, word: &str) -> Option<Self> {
        let rest = self.after(word)?;
        self.text[word.len()..].chars().next().is_none_or(char::is_whitespace).then_some(rest)
    }

    /// What is left once the characters that `is_skipped` are taken off its start.
    pub fn skip(self, is_skipped: impl Fn(char) -> bool) -> Self {
        self.split_at(self.text.len() - self.text.trim_start_matches(is_skipped).len()).1
    }

    /// The part of it that comes before `rest`.
    pub fn up_to(self, rest: Self) -> Self {
        self.split_at(rest.start.saturating_sub(self.start).min(self.text.len())).0
    }
}

/// The lines of a stretch of text that are not blank.
#[derive(Clone, Copy)]
pub struct Lines<'a> {
    /// From the start of the file to the end of the stretch.
    text: &'a str,
    next: usize,
    /// Whether they stand in a Markdown quotation, whose `>` is no part of them.
    is_quoted: bool,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, next: 0, is_quoted: false }
    }

    pub fn quoted(self, is_quoted: bool) -> Self {
        Self { is_quoted, ..self }
    }

    /// Those that come before `end`.
    pub fn up_to(self, end: Fragment) -> Self {
        Self { text: &self.text[..end.start], ..self }
    }

    /// All the text from the start of `first` to the end of `last`.
    pub fn joined(self, first: Fragment, last: Fragment) -> Fragment<'a> {
        let span = first.span().to(last.span());
        Fragment::new(&self.text[span.range()], span.start)
    }

    /// The text from `first` to the line that `end` parts in two, and the second of those parts.
    pub fn until(
        &mut self,
        first: Fragment<'a>,
        end: impl Fn(Fragment<'a>) -> Option<(Fragment<'a>, Fragment<'a>)>,
    ) -> Option<(Fragment<'a>, Fragment<'a>)> {
        let (last, rest) = std::iter::once(first).chain(&mut *self).find_map(end)?;
        Some((self.joined(first, last), rest))
    }

    /// What follows a `{` that starts the next line, if nothing is left of this one.
    pub fn brace_on_next_line(&mut self, rest: Fragment) -> Option<Fragment<'a>> {
        let mut ahead = *self;
        ahead.next().filter(|_| rest.is_empty())?.after("{").inspect(|_| *self = ahead)
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Fragment<'a>;

    fn next(&mut self) -> Option<Fragment<'a>> {
        while self.next < self.text.len() {
            let rest = &self.text[self.next..];
            let length = rest.find(['\n', '\r']).map_or(rest.len(), |end| end + 1);
            let line = Fragment::new(&rest[..length], self.next);
            self.next += length;
            let line = line.skip(|c| self.is_quoted && matches!(c, '>' | ' ' | '\t'));
            if !line.is_empty() {
                return Some(line);
            }
        }
        None
    }
}
