//! What a save was counting: `elapsed()`, `for` rows, timers and delayed events.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::outline::Outline;
use super::{Fit, Save, Waiting, is_within};
use crate::{Signal, StateId, StateKind, TimerId};

/// By a saved timer's state and delay: the chart's timer, and by how many ticks it has been lengthened.
/// `None` if the chart has dropped it.
type Timers<'s> = BTreeMap<(&'s str, &'s str), Option<(TimerId, i32)>>;

impl<C: Outline> Fit<'_, C> {
    pub(super) fn counters(&mut self, save: &Save) {
        let chart = self.lookup.chart;
        for (path, &ticks) in &save.elapsed {
            let counted = self.counting(save, path).zip(self.at_least(0, ticks, path));
            self.snapshot.elapsed.extend(counted);
        }
        for (path, saved) in &save.held {
            let Some(state) = self.counting(save, path) else { continue };
            let guards: Vec<_> = saved.iter().map(|(guard, _)| guard.as_str()).collect();
            for (&(_, count), row) in saved.iter().zip(pair(&guards, &chart.holds(state)).0) {
                let counted = row.map(|(row, _)| row).zip(self.at_least(0, count, path));
                self.snapshot.held.extend(counted);
            }
        }
        let has_ended = self.active.last().is_none_or(|&last| {
            let last = chart.state(last);
            last.kind == StateKind::Final && last.parent == Some(StateId::ROOT)
        });
        if !has_ended {
            self.agenda(save);
        }
    }

    /// The state at `path`, which has to be active. If it is gone, that loss is already noted.
    fn counting(&mut self, save: &Save, path: &str) -> Option<StateId> {
        let state = self.lookup.state(path).map_err(|loss| loss.cause);
        let state = state.and_then(|state| match self.active.contains(&state) {
            true => Ok(state),
            false => Err(format!("`{path}` is counting ticks but is not active")),
        });
        let was_active = save.active.iter().any(|leaf| path.is_empty() || is_within(leaf, path));
        if self.lookup.is_edited && was_active { state.ok() } else { self.keep(state) }
    }

    fn at_least(&mut self, least: i32, ticks: i32, name: &str) -> Option<i32> {
        let cause = || format!("`{name}` cannot have a count of {ticks} ticks");
        self.keep(Some(ticks).filter(|&ticks| ticks >= least).ok_or_else(cause))
    }

    fn agenda(&mut self, save: &Save) {
        let chart = self.lookup.chart;
        let mut timers = self.timers(save);
        let mut fresh: BTreeMap<_, _> =
            self.active.iter().flat_map(|&it| chart.timers(it)).collect();
        timers.values().flatten().for_each(|(timer, _)| _ = fresh.remove(timer));
        let mut room = chart.capacity();
        for (ticks, waiting) in &save.waiting {
            let (Waiting::Timer(name, _) | Waiting::Event(super::Posted(name, _))) = waiting;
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
                Waiting::Event(posted) => {
                    let event = self.lookup.event(posted).and_then(|event| {
                        let cause = || format!("there is no room for another delayed `{name}`");
                        room = room.checked_sub(1).ok_or_else(cause)?;
                        Ok(event)
                    });
                    self.keep(event).map(|(event, payload)| (ticks, Signal::Event(event), payload))
                }
            };
            self.snapshot.waiting.extend(entry);
        }
        let armed = |(timer, delay): (_, String)| {
            (constant(&delay).unwrap_or(1), Signal::Timer(timer), Vec::new())
        };
        self.snapshot.waiting.extend(fresh.into_iter().map(armed));
    }

    fn timers<'s>(&mut self, save: &'s Save) -> Timers<'s> {
        let (mut timers, mut seen) = (Timers::new(), Vec::new());
        for (path, delays) in &save.timers {
            // By `#[was]`, two saved states can have become one.
            let state = self.counting(save, path).filter(|state| !seen.contains(state));
            seen.extend(state);
            let own = state.map(|state| self.lookup.chart.timers(state)).unwrap_or_default();
            let delays: Vec<_> = delays.iter().map(String::as_str).collect();
            let (paired, is_clear) = pair(&delays, &own);
            if !is_clear {
                self.lose(format!("the timers of `{path}` have changed in both delay and number"));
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
    delay.parse().ok().map(|ticks: i32| ticks.max(1))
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
