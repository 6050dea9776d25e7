//! Undo and redo. Every change is a change of text, so one kind of step serves for all.

use std::ops::Range;

/// Changes that follow each other with the same burst are undone together, as a typed word is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UndoGroup(pub u64);

/// The one stretch in which two texts differ, as it lies in each.
pub fn difference(old: &str, new: &str) -> (Range<usize>, Range<usize>) {
    let same = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
    let start = old.floor_char_boundary(same);
    let backward = old[start..].bytes().rev().zip(new[start..].bytes().rev());
    let end = old.ceil_char_boundary(old.len() - backward.take_while(|(a, b)| a == b).count());
    (start..end, start..new.len() - (old.len() - end))
}

/// Takes a text back to what it was.
#[derive(Debug)]
struct Step {
    range: Range<usize>,
    text: String,
}

impl Step {
    fn between(from: &str, to: &str) -> Self {
        let (range, in_to) = difference(from, to);
        Self { range, text: to[in_to].to_owned() }
    }

    fn take(&self, text: &str) -> String {
        [&text[..self.range.start], &self.text, &text[self.range.end..]].concat()
    }
}

#[derive(Debug, Default)]
pub struct History {
    undo: Vec<Step>,
    redo: Vec<Step>,
    undo_group: Option<UndoGroup>,
}

impl History {
    pub fn record(&mut self, old: &str, new: &str, undo_group: Option<UndoGroup>) {
        let continued = self.undo.pop_if(|_| undo_group.is_some() && undo_group == self.undo_group);
        let start = continued.map(|step| step.take(old));
        let start = start.as_deref().unwrap_or(old);
        self.undo_group = undo_group.filter(|_| start != new);
        self.undo.extend((start != new).then(|| Step::between(new, start)));
        self.redo.clear();
    }

    /// How many can be undone.
    pub fn steps(&self) -> usize {
        self.undo.len()
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    /// The text before `text`.
    pub fn undo(&mut self, text: &str) -> Option<String> {
        self.undo_group = None;
        travel(&mut self.undo, &mut self.redo, text)
    }

    /// The text after `text`.
    pub fn redo(&mut self, text: &str) -> Option<String> {
        travel(&mut self.redo, &mut self.undo, text)
    }
}

fn travel(ahead: &mut Vec<Step>, behind: &mut Vec<Step>, text: &str) -> Option<String> {
    let reached = ahead.pop()?.take(text);
    behind.push(Step::between(&reached, text));
    Some(reached)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_never_splits_a_character() {
        assert_eq!(difference("a村b", "a杒b"), (1..4, 1..4));
        assert_eq!(difference("é", "ĩ"), (0..2, 0..2));
        assert_eq!(difference("aa", "aaa"), (2..2, 2..3));
    }

    #[test]
    fn a_burst_is_one_step_and_none_if_it_changes_nothing() {
        let mut history = History::default();
        history.record("", "a", None);
        history.record("a", "ab", Some(UndoGroup(1)));
        history.record("ab", "abc", Some(UndoGroup(1)));
        history.record("abc", "abcd", Some(UndoGroup(2)));
        history.record("abcd", "abc", Some(UndoGroup(2)));
        assert_eq!(history.undo("abc").unwrap(), "a");
        assert_eq!(history.redo("a").unwrap(), "abc");
    }
}
