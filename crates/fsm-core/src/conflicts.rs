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
}

impl Choice {
    fn conflicts_with(self, other: Self) -> bool {
        self.domain.zip(other.domain).is_some_and(|(a, b)| a.0 <= b.1 && b.0 <= a.1)
    }

    fn is_below(self, other: Self) -> bool {
        other.source.0 < self.source.0 && self.source.0 <= other.source.1
    }
}

/// Gives the `choices` that fire. Of two that would exit the same state the earlier wins, unless the
/// later is written below it. `overruled` is told each loser, and who beat it.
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
                |rival: &&Choice| choice.conflicts_with(**rival) && !choice.is_below(**rival);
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
