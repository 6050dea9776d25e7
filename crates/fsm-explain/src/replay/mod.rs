//! Would an edited chart have acted the same? See [`replay`] and [`assert_replays`].

mod bridge;
mod carry;
mod outcome;
mod shadow;
mod verdict;

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use bridge::Bridge;
use fsm_chart::Chart;
use fsm_record::{AgentId, ChartId, Recording};
use shadow::Shadow;
pub use verdict::{Divergence, Replayed, Verdict};

use crate::calls::{calls, ticks_of};
use crate::progress::Sweep;
use crate::why::why;
use crate::{Cancelled, Progress};

/// Why there is no [`Verdict`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// The recording has several machines, and the chart has the name of none.
    #[error("the recording has no machine `{name}`, only {}; if it was renamed, give it `#[was(…)]`", recorded.join(", "))]
    NoSuchMachine {
        /// The chart's name.
        name: String,
        /// Those of the recording.
        recorded: Vec<String>,
    },
    /// No call of such a machine was recorded, as in a log.
    #[error(
        "no inputs were recorded for `{0}`, so there is nothing to replay: a log tells what happened, not why"
    )]
    NoInputs(String),
    /// The callback has stopped it.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// Gives `edited` the inputs of each agent that ran its machine, or of `only` one, and finds the
/// first tick on which it acts otherwise.
///
/// To act is to end a call in some states, with some values in the machine's variables, having
/// given the host some commands. The two charts are matched by name.
pub fn replay(
    recording: &Recording,
    edited: &Arc<Chart>,
    only: Option<AgentId>,
    progress: Progress,
) -> Result<Replayed, ReplayError> {
    let bridges = bridges(recording, edited)?;
    let sweep = Sweep::new(recording, only, recording.ticks());
    let mut shadows = BTreeMap::<AgentId, Shadow>::new();
    let mut replayed = Replayed::new();
    let mut first: Option<Divergence> = None;
    for at in 0..sweep.pieces.len() {
        sweep.visit(at, progress, |agent, ticks| {
            let (mut calls, gaps) = (calls(agent, ticks.clone()), agent.gaps(ticks.clone()));
            calls.retain(|call| gaps.iter().all(|gap| !(gap.from..gap.until).contains(&call.tick)));
            calls.retain(|call| first.as_ref().is_none_or(|first| call.tick < first.tick));
            let Some(called) = ticks_of(&calls) else { return };
            let is_new = !shadows.contains_key(&agent.id());
            if is_new && !calls.iter().any(|call| bridges.contains_key(&call.chart)) {
                return;
            }
            replayed.agents += usize::from(is_new);
            let shadow = shadows.entry(agent.id()).or_default();
            shadow.skip_gaps(agent, &called);
            let before = shadow.clone();
            let found = shadow.follow(agent, &bridges, &calls, None);
            replayed.assume(shadow.assumptions.drain(..));
            if let Some(found) = found {
                // Only now is it known which tick to explain.
                let again = before.clone().follow(agent, &bridges, &calls, Some(found.tick));
                let recorded = why(recording, agent, found.tick).ok();
                first = Some(Divergence { recorded, ..again.unwrap_or(found) });
            }
            if ticks.end() == agent.life().end() {
                shadows.remove(&agent.id());
            }
        })?;
        if first.is_some() {
            break;
        }
    }
    if replayed.agents == 0 {
        return Err(ReplayError::NoInputs(edited.name().to_owned()));
    }
    Ok(replayed.finish(recording, only, first))
}

/// One for each version of the machine that `edited` is a version of.
fn bridges(
    recording: &Recording,
    edited: &Arc<Chart>,
) -> Result<BTreeMap<ChartId, Bridge>, ReplayError> {
    let mut recorded: Vec<_> = recording.charts().map(|(_, it)| it.name().to_owned()).collect();
    recorded.sort();
    recorded.dedup();
    let was = &edited.states[0].decl.was;
    let is_meant = |name: &str| {
        recorded.len() == 1 || name == edited.name() || was.iter().any(|it| it == name)
    };
    let meant = recording.charts().filter(|(_, chart)| is_meant(chart.name()));
    let bridges: BTreeMap<_, _> =
        meant.map(|(id, chart)| (id, Bridge::new(chart, edited))).collect();
    match bridges.is_empty() && !recorded.is_empty() {
        true => Err(ReplayError::NoSuchMachine { name: edited.name().to_owned(), recorded }),
        false => Ok(bridges),
    }
}

/// Makes the recording at `path` a regression test of the chart `source`.
///
/// ```
/// fsm_core::machine! {
///     machine Lamp {
///         state Off { after 3 -> On; }
///         state On { after 2 -> Off; }
///     }
/// }
/// # let folder = tempfile::tempdir()?;
/// # let yesterday = folder.path().join("lamp.fsmrec");
/// # let recorder = fsm_record::Recorder::create(&yesterday)?;
/// # let mut track = recorder.track(Lamp::TABLE.source);
/// # let mut lamp = Lamp::new_with(Default::default(), &mut (), &mut track);
/// # for _ in 0..10 {
/// #     recorder.tick();
/// #     lamp.tick_with(&mut (), &mut track);
/// # }
/// # recorder.finish()?;
///
/// fsm_explain::replay::assert_replays(&yesterday, Lamp::TABLE.source);
/// # let slower = Lamp::TABLE.source.replace('3', "4");
/// # assert!(std::panic::catch_unwind(|| fsm_explain::replay::assert_replays(&yesterday, &slower)).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Panics
/// Unless the chart would have acted the same. The message explains both sides.
#[track_caller]
pub fn assert_replays(path: impl AsRef<Path>, source: &str) {
    let name = path.as_ref().display();
    let recording = match Recording::open(&path) {
        Ok(recording) => recording,
        Err(error) => panic!("cannot open {name}: {error}"),
    };
    let chart = match fsm_core::interpreter::load(source) {
        Ok(chart) => chart,
        Err(errors) => panic!("the chart has errors:\n{errors}"),
    };
    match replay(&recording, &chart, None, &mut |_| ControlFlow::Continue(())) {
        Ok(replayed) => assert!(replayed.verdict == Verdict::Same, "{name}: {replayed}"),
        Err(error) => panic!("cannot replay {name}: {error}"),
    }
}
