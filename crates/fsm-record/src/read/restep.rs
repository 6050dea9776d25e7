//! Stepping recorded ticks again: an interpreter, a snapshot, and the recorded inputs.

use std::iter::{self, Peekable};
use std::ops::RangeInclusive;
use std::sync::Arc;

use fsm_chart::{Chart, FnId, RowId, Value};
use fsm_core::Observer;
use fsm_core::interpreter::{Interpreter, ResumeError, Snapshot};

use super::{Agent, JournalEntry};
use crate::{Entry, Tick};

/// A timer may fire on each tick of a long step, and nothing can stop a call that is under way.
const MAX_LONG_STEP: u32 = 1 << 20;

/// Why ticks could not be stepped again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RestepError {
    /// The agent is from a log, or its machine had not been called by then.
    #[error("no inputs were recorded up to tick {0}")]
    NoInputs(Tick),
    /// The agent is not known on this tick.
    #[error("tick {0} is in a gap, or outside the agent's life")]
    Unknown(Tick),
    /// The chart is not [runnable](crate::Recording::is_runnable).
    #[error(
        "this release does not compile the recorded chart as the game did, so its ticks cannot be stepped again"
    )]
    NotRunnable,
    /// A snapshot does not fit its chart.
    #[error(transparent)]
    Misfit(#[from] ResumeError),
    /// The chart asked the host or fired transitions otherwise than was recorded, or the next
    /// snapshot is not what it left. The machine was replaced or called without its track being
    /// told.
    #[error("by tick {0} the recorded inputs no longer explain what the agent did")]
    Diverged(Tick),
}

impl Agent<'_> {
    /// Steps `ticks` again in the interpreter, which tells `observer` just what the game's machine
    /// told its track. Gives the machine as the last call on or before those ticks left it.
    pub fn restep(
        self,
        ticks: RangeInclusive<Tick>,
        observer: &mut (impl Observer + ?Sized),
    ) -> Result<Interpreter, RestepError> {
        let (first, last) = (*ticks.start(), *ticks.end());
        if let Some(&outside) = [first, last].iter().find(|tick| !self.life().contains(tick)) {
            return Err(RestepError::Unknown(outside));
        }
        if self.chunks(&(first..last + 1)).any(|chunk| !chunk.chart.is_runnable) {
            return Err(RestepError::NotRunnable);
        }
        let from = self.snapshot_before(first);
        if let Some(gap) = self.gaps(from..=last).first() {
            return Err(RestepError::Unknown(gap.from));
        }
        let is_snapshot = |noted: &JournalEntry| matches!(noted.entry, Entry::Snapshot(_));
        let mut journal = self.journal(from..=last).skip_while(|it| !is_snapshot(it)).peekable();
        let mut machine = None;
        while let Some(JournalEntry { tick, chart, entry }) = journal.next() {
            match (entry, &mut machine) {
                (Entry::Snapshot(snapshot), earlier) => {
                    let chart = self.recording.chart(chart).ok_or(RestepError::Unknown(tick))?;
                    let next = journal.peek().map(|noted| &noted.entry);
                    if earlier.as_ref().is_some_and(|it| contradicts(it, &snapshot, next)) {
                        return Err(RestepError::Diverged(tick));
                    }
                    machine = Some(Interpreter::resume(Arc::<Chart>::clone(chart), &snapshot)?);
                }
                (Entry::Write(var, value), Some(machine)) => _ = machine.set(var, value),
                (call, Some(machine)) => {
                    let observer = &mut (tick >= first).then_some(&mut *observer);
                    step(machine, &call, &mut journal, observer)
                        .ok_or(RestepError::Diverged(tick))?;
                }
                (_, None) => {}
            }
        }
        let machine = machine.ok_or(RestepError::NoInputs(last))?;
        match self.contradiction_after(&machine, last) {
            Some(tick) => Err(RestepError::Diverged(tick)),
            None => Ok(machine),
        }
    }

    /// The tick of the next entry after `last`, if that is a snapshot that contradicts `machine`.
    fn contradiction_after(self, machine: &Interpreter, last: Tick) -> Option<Tick> {
        let mut reached = last + 1;
        for chunk in self.chunks(&(reached..Tick::MAX)) {
            (chunk.ticks.start <= reached).then_some(())?;
            reached = reached.max(chunk.ticks.end);
            let Some((ticks, mut entries)) = chunk.journal().find(|run| run.0.end > last + 1)
            else {
                continue;
            };
            let Entry::Snapshot(snapshot) = entries.next()? else { return None };
            return contradicts(machine, &snapshot, entries.next().as_ref()).then_some(ticks.start);
        }
        None
    }

    /// The tick of the latest snapshot that was taken before any call on `tick`, or else `tick`.
    fn snapshot_before(self, tick: Tick) -> Tick {
        let is_snapshot = |noted: &JournalEntry| matches!(noted.entry, Entry::Snapshot(_));
        if self.journal(tick..=tick).next().is_some_and(|first| is_snapshot(&first))
            || self.at(tick).is_some_and(|moment| moment.chunk.is_log())
        {
            return tick;
        }
        let earlier = self.journal(0..=tick).rfind(|it| it.tick < tick && is_snapshot(it));
        earlier.map_or(tick, |noted| noted.tick)
    }
}

/// Whether `snapshot`, with `next` after it, should show the machine as `stepped` is, and does not.
///
/// Variables are left out, since the game may write them between any two calls.
fn contradicts(stepped: &Interpreter, snapshot: &Snapshot, next: Option<&Entry>) -> bool {
    if matches!(next, Some(Entry::Replaced | Entry::Start)) {
        return false;
    }
    // Resuming puts both in the same words. A compiled machine keeps only the clocks that are read.
    let chart = stepped.chart();
    let essence = |snapshot: &Snapshot| {
        let mut essence = Snapshot::of(&Interpreter::resume(chart.clone(), snapshot).ok()?);
        essence.vars.clear();
        essence.elapsed.retain(|(state, _)| chart.program().clocks.contains(state));
        Some(essence)
    };
    essence(snapshot).is_some_and(|recorded| Some(recorded) != essence(&Snapshot::of(stepped)))
}

/// The transitions that a call fires.
#[derive(Default)]
struct Fired(Vec<RowId>);

impl Observer for Fired {
    fn fired(&mut self, row: RowId) {
        self.0.push(row);
    }
}

fn is_within_a_call(noted: &JournalEntry) -> bool {
    use Entry::{Acted, Asked, Dropped, Fault, Transition};
    matches!(noted.entry, Asked(..) | Acted(_) | Transition(_) | Dropped(..) | Fault(_))
}

/// Makes `call` with the answers that follow it in `journal`. `None` if it goes otherwise than there.
fn step(
    machine: &mut Interpreter,
    call: &Entry,
    journal: &mut Peekable<impl Iterator<Item = JournalEntry>>,
    observer: &mut impl Observer,
) -> Option<()> {
    let mut recorded = Vec::new();
    let within = iter::from_fn(|| journal.next_if(is_within_a_call));
    let mut answers = within.filter_map(|noted| match noted.entry {
        Entry::Asked(function, args, answer) => Some((function, args, answer)),
        Entry::Acted(row) | Entry::Transition(row) => {
            recorded.push(row);
            None
        }
        _ => None,
    });
    let observer = &mut (Fired::default(), observer);
    let mut has_diverged = false;
    let host = &mut |function: FnId, args: &[Value]| {
        let recorded = answers.next().filter(|it| it.0 == function && it.1 == args);
        has_diverged |= recorded.is_none();
        recorded?.2
    };
    match call {
        Entry::Start => {
            let vars = Snapshot::of(machine).vars;
            *machine = Interpreter::start(machine.chart().clone(), &vars, host, observer);
        }
        Entry::Tick => _ = machine.tick(host, observer),
        Entry::Send(event, payload, _) => _ = machine.send(*event, payload, host, observer),
        Entry::Advance(ticks @ ..=MAX_LONG_STEP) => _ = machine.advance(*ticks, host, observer),
        Entry::Advance(_) => return None,
        Entry::Stop => _ = machine.stop(host, observer),
        Entry::Leave(states) => _ = machine.leave(states, host, observer),
        _ => {}
    }
    (!has_diverged && answers.next().is_none() && observer.0.0 == recorded).then_some(())
}
