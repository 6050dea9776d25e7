/// A row that a leaf has chosen. States are given as ranges of ids: a state and all below it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Choice {
    /// The row's id.
    pub row: u32,
    /// The state that it stands in.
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

/// The rows that the regions of a compiled machine choose for one signal. `N` is its most leaves.
#[derive(Debug)]
pub struct Chosen<const N: usize> {
    choices: [Choice; N],
    len: usize,
}

impl<const N: usize> Default for Chosen<N> {
    #[inline]
    fn default() -> Self {
        Self { choices: [Choice::default(); N], len: 0 }
    }
}

impl<const N: usize> Chosen<N> {
    /// Adds a leaf's choice, unless another leaf has made it.
    #[inline]
    pub fn add(&mut self, choice: Choice) {
        if self.choices[..self.len].iter().all(|earlier| earlier.row != choice.row) {
            self.choices[self.len] = choice;
            self.len += 1;
        }
    }

    /// The rows that fire. Of two that would exit the same state the earlier wins, unless the later
    /// stands below it.
    #[inline]
    pub fn winners(&mut self) -> &[Choice] {
        let mut kept = 0;
        for at in 0..self.len {
            let choice = self.choices[at];
            if self.choices[..kept]
                .iter()
                .any(|&rival| choice.conflicts_with(rival) && !choice.is_below(rival))
            {
                continue;
            }
            let rivals = core::mem::take(&mut kept);
            for rival in 0..rivals {
                if !choice.conflicts_with(self.choices[rival]) {
                    self.choices[kept] = self.choices[rival];
                    kept += 1;
                }
            }
            self.choices[kept] = choice;
            kept += 1;
        }
        self.len = kept;
        &self.choices[..kept]
    }
}
