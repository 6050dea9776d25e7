/// Ticks from `since` to `now`, as the chart's `elapsed()` gives them.
#[inline]
pub fn elapsed(now: u64, since: u64) -> i32 {
    i32::try_from(now.wrapping_sub(since)).unwrap_or(i32::MAX)
}

/// A machine's armed timers and delayed events: earliest first, ties in the order armed.
///
/// Keeping them sorted means that a tick on which nothing is due looks at one entry.
#[derive(Clone, Debug)]
pub struct Agenda<T, const N: usize> {
    /// Those in use come first. The rest are due [`NEVER`].
    entries: [(u64, Option<T>); N],
}

const NEVER: u64 = u64::MAX;

impl<T: Copy, const N: usize> Default for Agenda<T, N> {
    #[inline]
    fn default() -> Self {
        Self { entries: [(NEVER, None); N] }
    }
}

impl<T: Copy, const N: usize> Agenda<T, N> {
    /// Adds `item`, due `delay` ticks after `now` and at least one. `N` always leaves room for it.
    #[inline]
    pub fn arm(&mut self, now: u64, delay: i32, item: T) {
        let due = now + u64::from(delay.max(1).unsigned_abs());
        let mut at = self.entries[..N - 1].iter().take_while(|entry| entry.0 != NEVER).count();
        while at > 0 && self.entries[at - 1].0 > due {
            self.entries[at] = self.entries[at - 1];
            at -= 1;
        }
        self.entries[at] = (due, Some(item));
    }

    /// Removes the entries that `is_cancelled` picks.
    #[inline]
    pub fn cancel(&mut self, mut is_cancelled: impl FnMut(T) -> bool) {
        let mut kept = 0;
        for at in 0..N {
            let entry @ (_, Some(item)) = self.entries[at] else { break };
            self.entries[at] = (NEVER, None);
            if !is_cancelled(item) {
                self.entries[kept] = entry;
                kept += 1;
            }
        }
    }

    /// How many entries `is_counted` picks.
    #[inline]
    pub fn count(&self, mut is_counted: impl FnMut(T) -> bool) -> usize {
        self.entries.iter().map_while(|entry| entry.1).filter(|&item| is_counted(item)).count()
    }

    /// The first entry, if it is due by `now`.
    #[inline]
    pub fn due(&self, now: u64) -> Option<T> {
        let (due, item) = &self.entries[0];
        if *due <= now { *item } else { None }
    }

    /// When the first entry is due.
    #[inline]
    pub fn next_deadline(&self) -> u64 {
        self.entries[0].0
    }

    /// The ticks from `now` until the entry that `is_wanted` picks, at least 1. It is 0 if there is none.
    #[inline]
    pub fn ticks_left(&self, now: u64, mut is_wanted: impl FnMut(T) -> bool) -> i32 {
        self.waiting(now).find(|&(_, item)| is_wanted(item)).map_or(0, |(ticks, _)| ticks)
    }

    /// Each entry in order, with the ticks from `now` until it fires.
    pub fn waiting(&self, now: u64) -> impl Iterator<Item = (i32, T)> + '_ {
        self.entries
            .iter()
            .map_while(move |&(due, item)| Some((elapsed(due.max(now + 1), now), item?)))
    }

    /// Removes the first entry.
    #[inline]
    pub fn pop(&mut self) {
        let mut is_first = true;
        self.cancel(|_| core::mem::take(&mut is_first));
    }
}

#[cfg(test)]
mod tests {
    use super::Agenda;

    #[test]
    fn the_earliest_comes_first_and_ties_keep_their_order() {
        let mut agenda = Agenda::<char, 4>::default();
        for (delay, item) in [(5, 'a'), (-3, 'b'), (5, 'c'), (2, 'x')] {
            agenda.arm(10, delay, item);
        }
        agenda.cancel(|item| item == 'x');
        assert_eq!(agenda.due(10), None);
        let order = [11, 15, 15, 99].map(|now| {
            let due = agenda.due(now);
            agenda.pop();
            due
        });
        assert_eq!(order, [Some('b'), Some('a'), Some('c'), None]);
    }
}
