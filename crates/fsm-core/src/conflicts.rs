//! Which of the transitions that parallel regions have chosen may fire together.

/// A transition that a leaf has chosen. States are given as ranges of ids: a state and all below it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Choice {
    /// The transition's id.
    pub row: u32,
    /// The state that it is written in.
    pub source: (u16, u16),
    /// The state below which it exits everything, if it has a target.
    pub domain: Option<(u16, u16)>,
    /// Whom it gives way to.
    pub precedence: Precedence,
}

/// What kind of transition a leaf has chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    /// A `buffer`, which gives way to any other.
    Buffer,
    /// Neither of the others.
    #[default]
    Ordinary,
    /// It wins a conflict with an ordinary one.
    Priority,
}

impl Choice {
    fn conflicts_with(self, other: Self) -> bool {
        self.domain.zip(other.domain).is_some_and(|(a, b)| a.0 <= b.1 && b.0 <= a.1)
    }

    fn beats_earlier(self, earlier: Self) -> bool {
        let is_below = earlier.source.0 < self.source.0 && self.source.0 <= earlier.source.1;
        (self.precedence, is_below) > (earlier.precedence, false)
    }
}

/// Leaves the buffers out of `choices`, or if there is nothing else all but the first.
#[inline]
pub fn take_or_hold(
    choices: &mut [Choice],
    mut overruled: impl FnMut(Choice, Choice),
) -> &mut [Choice] {
    let is_buffer = |choice: &Choice| choice.precedence == Precedence::Buffer;
    let Some(&winner) = choices.iter().find(|it| !is_buffer(it)).or(choices.first()) else {
        return choices;
    };
    let mut kept = 0;
    for at in 0..choices.len() {
        if is_buffer(&choices[at]) && choices[at].row != winner.row {
            overruled(choices[at], winner);
        } else {
            choices[kept] = choices[at];
            kept += 1;
        }
    }
    &mut choices[..kept]
}

/// Gives the `choices` that fire. Of two that would exit the same state the earlier wins, unless the
/// later is written below it, or only that has priority. `overruled` is told each loser, and who beat it.
#[inline]
pub fn resolve_conflicts(
    choices: &mut [Choice],
    mut overruled: impl FnMut(Choice, Choice),
) -> &[Choice] {
    let mut kept = 0;
    // The last state that any earlier choice might exit. Most lie beyond it, in regions of their own.
    let mut reach = None;
    for at in 0..choices.len() {
        let choice = choices[at];
        if choice.domain.is_some_and(|(first, _)| Some(first) <= reach) {
            let beats =
                |rival: &&Choice| choice.conflicts_with(**rival) && !choice.beats_earlier(**rival);
            if let Some(&winner) = choices[..kept].iter().find(beats) {
                overruled(choice, winner);
                continue;
            }
            for rival in 0..core::mem::take(&mut kept) {
                if choice.conflicts_with(choices[rival]) {
                    overruled(choices[rival], choice);
                } else {
                    choices[kept] = choices[rival];
                    kept += 1;
                }
            }
        }
        reach = reach.max(choice.domain.map(|(_, last)| last));
        choices[kept] = choice;
        kept += 1;
    }
    &choices[..kept]
}
