//! What one agent would have done, had its chart or its variables been changed in mid-run.

use std::sync::Arc;

use fsm_chart::{Chart, FnId, Value, VarId};
use fsm_core::interpreter::{Interpreter, Snapshot, migrate};
use fsm_record::{Agent, Entry, JournalEntry, Recorder, Recording, Tick, Track};

use super::mapping::ChartMapping;
use super::outcome::{Asked, is_same_call, other_command};
use super::replayed_agent::{Input, translate, translate_vars};
use crate::Progress;
use crate::narrator::{Effect, Effects};
use crate::why::WhyError;

/// A timer may fire on each tick of a long step, and nothing can stop a call that is under way.
const MAX_LONG_STEP: u32 = 1 << 20;

/// An agent's other course, for as long as the recorded answers can tell it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Branch {
    /// It has that one agent, from the first tick after the change.
    pub recording: Recording,
    /// The first tick on which it commands otherwise, and how. The game's recorded answers after
    /// that are to the old commands.
    pub other_command: Option<(Tick, String)>,
    /// Why it stops before the agent's life does.
    pub end: Option<BranchEnd>,
}

/// The first tick of which a [`Branch`] cannot tell.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BranchEnd {
    /// The tick.
    pub tick: Tick,
    /// What was not recorded.
    pub reason: String,
    /// What it is known to do on that tick before then, by the ids of the edited chart.
    pub effects: Vec<Effect>,
}

/// Moves `agent` to `edited` at the end of `tick` as a hot reload would, writes `vars` of that chart, and
/// gives it the recorded events and writes from there on. A question gets the answer that the game gave
/// to the same question on the same tick.
///
/// # Errors
/// In words, if that tick cannot be stepped again or `progress` stops it.
pub fn branch(
    recording: &Recording,
    agent: Agent,
    tick: Tick,
    edited: &Arc<Chart>,
    vars: &[(VarId, Value)],
    progress: Progress,
) -> Result<Branch, String> {
    let recorded = agent
        .restep(tick..=tick, &mut ())
        .map_err(|error| WhyError::new(agent, error).to_string())?;
    let mapping = ChartMapping::new(recorded.chart(), edited);
    let moved = migrate(&mapping.diff, &Snapshot::of(&recorded)).snapshot;
    let mut machine =
        Interpreter::resume(edited.clone(), &moved).map_err(|misfit| misfit.to_string())?;
    vars.iter().for_each(|&(var, value)| _ = machine.set(var, value));
    let recorder = Recorder::options().in_memory();
    let mut runner =
        Runner { track: recorder.track(&edited.source), machine, mapping, other_command: None };
    let last = *agent.life().end();
    let gap = agent.gaps(tick + 1..=last).first().copied();
    let mut end = gap.map(|gap| ended(gap.from, super::unknown(&gap)));
    let known = gap.map_or(last, |gap| gap.from - 1);
    'pieces: for piece in recording.pieces(tick + 1..=known) {
        progress((piece.start() - tick) as f32 / (last - tick) as f32)
            .continue_value()
            .ok_or("cancelled")?;
        let journal = Vec::from_iter(agent.journal(piece));
        for entries in journal.chunk_by(|a, b| a.tick == b.tick) {
            if let Err(stop) = runner.follow(recording, &recorder, entries) {
                end = Some(stop);
                break 'pieces;
            }
        }
    }
    recorder.skip_to(end.as_ref().map_or(last, |end| end.tick - 1));
    Ok(Branch { recording: recorder.recording(), other_command: runner.other_command, end })
}

fn ended(tick: Tick, reason: String) -> BranchEnd {
    BranchEnd { tick, reason, effects: Vec::new() }
}

struct Runner {
    machine: Interpreter,
    track: Track,
    mapping: ChartMapping,
    other_command: Option<(Tick, String)>,
}

impl Runner {
    /// Goes through the `entries` of one tick. It is tried on a copy first, so that no guess is recorded.
    fn follow(
        &mut self,
        recording: &Recording,
        recorder: &Recorder,
        entries: &[JournalEntry],
    ) -> Result<(), BranchEnd> {
        let tick = entries[0].tick;
        let is_replaced = |noted: &JournalEntry| {
            matches!(noted.entry, Entry::Replaced | Entry::Start)
                || recording
                    .chart(noted.chart)
                    .is_none_or(|it| !Arc::ptr_eq(it, &self.mapping.diff.old))
        };
        if entries.iter().any(is_replaced) {
            return Err(ended(tick, "the game replaced the machine or its chart".to_owned()));
        }
        let was = Vec::from_iter(entries.iter().filter_map(|noted| match &noted.entry {
            Entry::Asked(function, args, answer) => Some((*function, args.clone(), *answer)),
            _ => None,
        }));
        let effects = run(&self.mapping, &mut self.machine.clone(), entries, &was, &mut ())?;
        let is = Vec::from_iter(effects.into_iter().filter_map(|effect| match effect {
            Effect::Called(function, args, answer) => Some((function, args, answer)),
            _ => None,
        }));
        if self.other_command.is_none() {
            self.other_command =
                other_command(&self.mapping, &was, &is, true).map(|how| (tick, how));
        }
        recorder.skip_to(tick);
        run(&self.mapping, &mut self.machine, entries, &was, &mut self.track).map(drop)
    }
}

/// Gives `machine` the inputs among `entries`, and the answers in `was`. Says what it did.
fn run(
    mapping: &ChartMapping,
    machine: &mut Interpreter,
    entries: &[JournalEntry],
    was: &[Asked],
    observer: &mut impl fsm_core::Observer,
) -> Result<Vec<Effect>, BranchEnd> {
    let edited = &mapping.diff.new;
    let mut all = Vec::new();
    let mut is_used = vec![false; was.len()];
    for JournalEntry { tick, entry, .. } in entries {
        let cannot_tell = |reason| ended(*tick, reason);
        let input = match *entry {
            Entry::Write(var, value) => {
                let writes = translate_vars(mapping, &[(var, value)]).map_err(cannot_tell)?;
                writes.iter().for_each(|&(var, value)| _ = machine.set(var, value));
                continue;
            }
            Entry::Tick | Entry::Advance(..=MAX_LONG_STEP) => Input::Advance(entry.ticks()),
            Entry::Advance(_) => {
                return Err(cannot_tell("the step is too long to take again".to_owned()));
            }
            Entry::Send(event, ref payload, _) => Input::Send(event, payload.clone()),
            Entry::Stop => Input::Stop,
            _ => continue,
        };
        let mut calls = 0;
        let mut unanswered = None;
        let host = &mut |function: FnId, args: &[Value]| {
            calls += 1;
            let ty = edited[function].result?;
            let mut same =
                (0..was.len()).filter(|&at| is_same_call(mapping, &was[at], function, args));
            let found = same
                .clone()
                .find(|&at| !is_used[at])
                .or(same.next_back())
                .inspect(|&at| is_used[at] = true);
            let answer = found.and_then(|at| mapping.value_as(was[at].2?, ty));
            if answer.is_none() {
                unanswered.get_or_insert((calls, edited.show_call(function, args)));
            }
            answer
        };
        let observers = &mut (Effects::default(), &mut *observer);
        translate(mapping, &input).map_err(cannot_tell)?.give(machine, host, observers);
        let mut effects = std::mem::take(&mut observers.0.0);
        if let Some((calls, question)) = unanswered {
            let places = (0..effects.len()).filter(|&at| matches!(effects[at], Effect::Called(..)));
            effects.truncate(places.take(calls).last().unwrap_or(0));
            all.append(&mut effects);
            return Err(BranchEnd {
                effects: all,
                ..cannot_tell(format!("it asks `{question}`, which the game was not asked then"))
            });
        }
        all.append(&mut effects);
    }
    Ok(all)
}
