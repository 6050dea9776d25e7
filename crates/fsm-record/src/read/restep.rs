//! Stepping recorded ticks again: an interpreter, a snapshot, and the recorded inputs.

use std::iter::Peekable;
use std::ops::RangeInclusive;
use std::sync::Arc;

use fsm_chart::{Chart, FnId, Value};
use fsm_core::Observer;
use fsm_core::interpreter::{Interpreter, Misfit, Snapshot};

use super::{Agent, Noted};
use crate::{Entry, Tick};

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
    /// The track was given another chart than the machine's.
    #[error(transparent)]
    Misfit(#[from] Misfit),
    /// The chart put other questions to the host than the recorded ones. The machine was replaced
    /// or called without its track being told, or the track was given another chart.
    #[error("on tick {0} the chart asks the host otherwise than it did in the game")]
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
        if let Some(&outside) = [first, last].iter().find(|tick| !self.life.contains(tick)) {
            return Err(RestepError::Unknown(outside));
        }
        let from = self.snapshot_before(first);
        if let Some(gap) = self.gaps(from..=last).first() {
            return Err(RestepError::Unknown(gap.from));
        }
        let is_snapshot = |noted: &Noted| matches!(noted.entry, Entry::Snapshot(_));
        let mut journal = self.journal(from..=last).skip_while(|it| !is_snapshot(it)).peekable();
        let mut machine = None;
        while let Some(Noted { tick, chart, entry }) = journal.next() {
            match (entry, &mut machine) {
                (Entry::Snapshot(snapshot), _) => {
                    let chart = self.recording.chart(chart).ok_or(RestepError::Unknown(tick))?;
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
        machine.ok_or(RestepError::NoInputs(last))
    }

    /// The tick of the latest snapshot that was taken before any call on `tick`, or else `tick`.
    fn snapshot_before(self, tick: Tick) -> Tick {
        let is_snapshot = |noted: &Noted| matches!(noted.entry, Entry::Snapshot(_));
        if self.journal(tick..=tick).next().is_some_and(|first| is_snapshot(&first))
            || self.at(tick).is_some_and(|moment| moment.stretch.is_log())
        {
            return tick;
        }
        let earlier = self.journal(0..=tick).rfind(|it| it.tick < tick && is_snapshot(it));
        earlier.map_or(tick, |noted| noted.tick)
    }
}

fn is_within_a_call(noted: &Noted) -> bool {
    use Entry::{Acted, Asked, Dropped, Fault, Transition};
    matches!(noted.entry, Asked(..) | Acted(_) | Transition(_) | Dropped(..) | Fault(_))
}

/// Makes `call` with the answers that follow it in `journal`. `None` if they are not what it asks.
fn step(
    machine: &mut Interpreter,
    call: &Entry,
    journal: &mut Peekable<impl Iterator<Item = Noted>>,
    observer: &mut impl Observer,
) -> Option<()> {
    let within = std::iter::from_fn(|| journal.next_if(is_within_a_call));
    let mut answers = within.filter_map(|noted| match noted.entry {
        Entry::Asked(function, args, answer) => Some((function, args, answer)),
        _ => None,
    });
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
        Entry::Stop => _ = machine.stop(host, observer),
        Entry::Leave(states) => _ = machine.leave(states, host, observer),
        _ => {}
    }
    (!has_diverged && answers.next().is_none()).then_some(())
}
