//! What a save was counting: `elapsed()`, `for` transitions, timers and delayed events.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use fsm_types::outline::Outline;

use super::migration::Migrator;
use super::{Loss, SavedEvent, Schema, Waiting, Work};
use crate::{Deferred, Signal, StateId, TimerId};

/// By a saved timer's state and delay: the chart's timer, and by how many ticks it has been lengthened.
/// `None` if the chart has dropped it.
type Timers<'s> = BTreeMap<(&'s str, &'s str), Option<(TimerId, i32)>>;

impl<'a, O: Outline, N: Schema> Migrator<'a, O, N> {
    pub(super) fn counters(&mut self) {
        self.clocks();
        for (path, saved) in &self.save.held {
            let Some(state) = self.counting(path) else { continue };
            let guards: Vec<_> = saved.iter().map(|(guard, _)| guard.as_str()).collect();
            for (&(_, count), row) in saved.iter().zip(pair(&guards, &self.new.holds(state)).0) {
                let counted = row.map(|(row, _)| row).zip(self.at_least(0, count, path));
                self.out.snapshot.held.extend(counted);
            }
        }
        if !self.is_over {
            self.agenda();
        }
    }

    /// A compiled machine keeps only the clocks that its chart reads, but a running timer tells too.
    fn clocks(&mut self) {
        let save = self.save;
        let by_timers = save.waiting.iter().filter_map(|(left, waiting)| match waiting {
            Waiting::Timer(path, delay) => {
                Some((path, constant(delay)?.saturating_sub(*left).max(0)))
            }
            Waiting::Event(_) => None,
        });
        let by_clocks = save.elapsed.iter().map(|(path, &ticks)| (path, ticks));
        for (path, ticks) in BTreeMap::from_iter(by_timers.chain(by_clocks)) {
            if !self.is_deferred(Work::Exit, path) {
                self.counting(path);
            }
            // The `exit` block of a state that is left may read its clock too.
            let state = self.old.find_state(path).and_then(|old| self.image(old));
            let state = state.filter(|state| !self.out.entered.contains(state));
            let counted = state.zip(self.at_least(0, ticks, path));
            self.out.snapshot.elapsed.extend(counted);
        }
    }

    /// What the state at `path`, which has to be active, has become if the machine stays in it.
    fn counting(&mut self, path: &str) -> Option<StateId> {
        let old = self.old.find_state(path).filter(|old| self.was_active.contains(old));
        let old =
            self.keep(old.ok_or_else(|| format!("`{path}` is counting ticks but is not active")));
        self.stays.get(&old?).copied()
    }

    fn at_least(&mut self, least: i32, ticks: i32, name: &str) -> Option<i32> {
        let cause = || format!("`{name}` cannot have a count of {ticks} ticks");
        self.keep(Some(ticks).filter(|&ticks| ticks >= least).ok_or_else(cause))
    }

    fn agenda(&mut self) {
        let new = self.new;
        let mut timers = self.timers();
        let mut fresh: BTreeMap<_, _> = self.active.iter().flat_map(|&it| new.timers(it)).collect();
        timers.values().flatten().for_each(|(timer, _)| _ = fresh.remove(timer));
        let mut room = new.capacity();
        for (ticks, waiting) in &self.save.waiting {
            let (Waiting::Timer(name, _) | Waiting::Event(SavedEvent(name, _))) = waiting;
            let Some(ticks) = self.at_least(1, *ticks, name) else { continue };
            let entry = match waiting {
                Waiting::Timer(path, delay) => {
                    let cause = || format!("`{path}` has no timer `after {delay}` left to arm");
                    let timer =
                        self.keep(timers.remove(&(path, delay)).ok_or_else(cause)).flatten();
                    timer.map(|(timer, longer)| {
                        (ticks.saturating_add(longer).max(1), Signal::Timer(timer), Vec::new())
                    })
                }
                Waiting::Event(posted) => self.event(posted).and_then(|(event, payload)| {
                    let cause = || format!("there is no room for another delayed `{name}`");
                    room = self.keep(room.checked_sub(1).ok_or_else(cause))?;
                    Some((ticks, Signal::Event(event), payload))
                }),
            };
            self.out.snapshot.waiting.extend(entry);
        }
        for (timer, delay) in fresh {
            match constant(&delay) {
                Some(ticks) => {
                    self.out.snapshot.waiting.push((ticks, Signal::Timer(timer), Vec::new()));
                }
                None => self.defer(Deferred::Timer(timer)),
            }
        }
    }

    fn timers(&mut self) -> Timers<'a> {
        let mut timers = Timers::new();
        let mut seen = Vec::new();
        for (path, delays) in &self.save.timers {
            // By `#[was]`, two saved states can have become one.
            let state = self.counting(path).filter(|state| !seen.contains(state));
            seen.extend(state);
            let own = state.map(|state| self.new.timers(state)).unwrap_or_default();
            let delays: Vec<_> = delays.iter().map(String::as_str).collect();
            let (paired, is_clear) = pair(&delays, &own);
            if !is_clear {
                let cause = format!("the timers of `{path}` have changed in both delay and number");
                self.lose(Loss::removed(cause));
            }
            for (was, timer) in delays.into_iter().zip(paired) {
                let longer = |is| constant(is).zip(constant(was)).map_or(0, |(is, was)| is - was);
                timers.insert((path, was), timer.map(|(timer, is)| (timer, longer(is))));
            }
        }
        timers
    }
}

fn constant(delay: &str) -> Option<i32> {
    delay.split(" #").next()?.parse().ok().map(|ticks: i32| ticks.max(1))
}

/// For each of `saved`, the one of `now` with the same text. If as many are then left on both sides,
/// they have been retuned, and go by their order: constant delays by size, all else as written.
///
/// Also says whether that is clear, which it is not if different numbers are left on both sides.
fn pair<'n, T: Copy>(saved: &[&str], now: &'n [(T, String)]) -> (Vec<Option<(T, &'n str)>>, bool) {
    let mut free: Vec<_> = now.iter().map(|(id, text)| (*id, text.as_str())).collect();
    let same = |text: &&str| Some(free.remove(free.iter().position(|it| it.1 == *text)?));
    let mut paired: Vec<_> = saved.iter().map(same).collect();
    let mut left: Vec<_> = (0..saved.len()).filter(|&at| paired[at].is_none()).collect();
    if left.len() != free.len() {
        return (paired, left.is_empty() || free.is_empty());
    }
    left.sort_by_key(|&at| constant(saved[at]));
    free.sort_by_key(|it| constant(it.1));
    left.into_iter().zip(free).for_each(|(at, found)| paired[at] = Some(found));
    (paired, true)
}
