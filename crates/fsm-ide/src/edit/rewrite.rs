//! Splices into a text, and where they leave each byte of the old one.

use fsm_chart::Span;

use super::Document;

/// New text, parts of which may be old text that has moved.
#[derive(Clone, Debug, Default)]
pub struct Snippet {
    text: String,
    /// Stretches of the old text, each with its offset in this.
    origins: Vec<(Span, usize)>,
}

impl Snippet {
    pub fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }

    /// Adds `text`, which stands for `origin` of the old text.
    pub fn push_from(&mut self, text: &str, origin: Span) {
        self.origins.push((origin, self.text.len()));
        self.push(text);
    }

    pub fn append(&mut self, other: &Self) {
        let shift = self.text.len();
        self.origins.extend(other.origins.iter().map(|&(origin, at)| (origin, at + shift)));
        self.push(&other.text);
    }
}

impl<T: Into<String>> From<T> for Snippet {
    fn from(text: T) -> Self {
        Self { text: text.into(), origins: Vec::new() }
    }
}

/// Splices, all in terms of the old text, to be made together.
pub struct Rewrite<'a> {
    pub old: &'a Document,
    splices: Vec<(Span, Snippet)>,
}

impl<'a> Rewrite<'a> {
    pub fn new(old: &'a Document) -> Self {
        Self { old, splices: Vec::new() }
    }

    /// Puts something else in place of `span`.
    pub fn replace(&mut self, span: Span, new: impl Into<Snippet>) {
        self.splices.push((span, new.into()));
    }

    /// Writes the name or path at `span` another way. It counts as the same one.
    pub fn respell(&mut self, span: Span, spelling: &str) {
        let mut snippet = Snippet::default();
        snippet.push_from(spelling, Span::new(span.start, span.start + 1));
        self.replace(span, snippet);
    }

    /// Gives another name to what is `declared` there, and to every reference to it.
    pub fn rename(&mut self, declared: Span, name: &str) {
        let references = self.old.references_to(declared);
        references.into_iter().chain([declared]).for_each(|span| self.respell(span, name));
    }

    pub fn finish(mut self) -> (String, Mapping) {
        let old = &self.old.chart.source;
        let mut new = Snippet::default();
        let mut done = 0;
        self.splices.sort_by_key(|&(span, _)| span);
        for (span, snippet) in self.splices.iter().chain([&(Span::at(old.len()), "".into())]) {
            // Two removals may both claim the space between them.
            let kept = Span::new(done, span.start.max(done));
            new.push_from(&old[kept.range()], kept);
            new.append(snippet);
            done = done.max(span.end);
        }
        new.origins.retain(|(origin, _)| origin.start < origin.end);
        new.origins.sort_unstable();
        (new.text, Mapping(new.origins))
    }
}

/// From offsets in the old text to offsets in the new.
#[derive(Clone, Debug)]
pub struct Mapping(Vec<(Span, usize)>);

impl Mapping {
    /// `None` if that byte is gone.
    pub fn get(&self, old: usize) -> Option<usize> {
        let (origin, new) = self.0[..self.0.partition_point(|(it, _)| it.start <= old)].last()?;
        (old < origin.end).then(|| new + old - origin.start)
    }
}
