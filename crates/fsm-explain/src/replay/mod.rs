//! Would an edited chart have acted the same? See [`replay`] and [`assert_replays`].

mod branch;
mod carry;
mod mapping;
mod outcome;
mod replayed_agent;
mod verdict;

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

pub use branch::{Branch, BranchEnd, branch};
use fsm_chart::Chart;
use fsm_record::{Agent, AgentId, Cause, ChartId, Gap, Recording, RestepError, Tick};
use mapping::ChartMapping;
use replayed_agent::{ReplayedAgent, divergence};
use verdict::unknown;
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
    /// The recorded chart is not [runnable](Recording::is_runnable).
    #[error("{}", RestepError::NotRunnable)]
    NotRunnable,
    /// The callback has stopped it.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// Gives `edited` the inputs of each agent that ran its machine, or of `only` one, and finds the
/// first tick on which it acts otherwise.
///
/// To act is to end a call in some states, with some values in the machine's variables, having
/// given the host some commands. The two charts are matched by name. Where ticks are missing in
/// mid-run and no difference is found, the verdict is [`Verdict::CannotTell`].
pub fn replay(
    recording: &Recording,
    edited: &Arc<Chart>,
    only: Option<AgentId>,
    progress: Progress,
) -> Result<Replayed, ReplayError> {
    let mappings = mappings(recording, edited)?;
    let sweep = Sweep::new(recording, only, recording.ticks());
    let mut replayed_agents = BTreeMap::<AgentId, ReplayedAgent>::new();
    let mut replayed = Replayed::new();
    let mut first = None::<Divergence>;
    let mut lowest = None;
    for at in 0..sweep.pieces.len() {
        sweep.visit(at, progress, |agent, ticks| {
            let is_new = !replayed_agents.contains_key(&agent.id());
            if is_new
                && !agent.segments(ticks.clone()).any(|it| mappings.contains_key(&it.chart_id()))
            {
                return;
            }
            let mut calls = calls(agent, ticks.clone());
            let gaps = agent.gaps(ticks.clone());
            calls.retain(|call| gaps.iter().all(|gap| !(gap.from..gap.until).contains(&call.tick)));
            calls.retain(|call| first.as_ref().is_none_or(|first| call.tick < first.tick));
            if is_new && !calls.iter().any(|call| mappings.contains_key(&call.chart)) {
                return;
            }
            replayed.agents += usize::from(is_new);
            lowest.get_or_insert(agent.id());
            let replayed_agent = replayed_agents.entry(agent.id()).or_default();
            let mut unbroken =
                calls.chunk_by(|a, b| gaps.iter().all(|gap| !(a.tick..b.tick).contains(&gap.from)));
            let found = unbroken.find_map(|calls| {
                replayed_agent.skip_gaps(agent, &ticks_of(calls)?);
                let mut before = replayed_agent.clone();
                let found = replayed_agent.follow(agent, &mappings, calls, None)?;
                // Only now is it known which tick to explain.
                let again = before.follow(agent, &mappings, calls, Some(found.tick));
                let recorded = why(recording, agent, found.tick).ok();
                let found = again.unwrap_or(found);
                Some(Divergence {
                    recorded,
                    edited: found.edited.map(|it| it.with_names(recording)),
                    ..found
                })
            });
            replayed.assume(replayed_agent.assumptions.drain(..));
            first = found.or(first.take());
            if ticks.end() == agent.life().end() {
                replayed_agents.remove(&agent.id());
            }
        })?;
        if first.is_some() {
            break;
        }
    }
    let lowest = lowest.ok_or_else(|| ReplayError::NoInputs(edited.name().to_owned()))?;
    let last = first.as_ref().map_or(Tick::MAX, |it| it.tick);
    let mut gaps = gaps_of(recording, only, &mappings);
    gaps.retain(|(_, gap)| gap.from <= last);
    // A difference after a gap still tells: had the two agreed through the gap, it would have come.
    if let Some(&(agent, gap)) = gaps.first()
        && first.as_ref().is_none_or(|it| it.verdict != Verdict::Differs)
    {
        let reasons = gaps.iter().map(|(_, gap)| unknown(gap)).collect();
        first = Some(divergence(agent.unwrap_or(lowest), gap.from, (Verdict::CannotTell, reasons)));
    }
    replayed.gaps = gaps.into_iter().map(|(_, gap)| gap).collect();
    Ok(replayed.finish(recording, only, first))
}

/// The gaps in which the machine may have been called, each with an agent that is missing from it.
fn gaps_of(
    recording: &Recording,
    only: Option<AgentId>,
    mappings: &BTreeMap<ChartId, ChartMapping>,
) -> Vec<(Option<AgentId>, Gap)> {
    if let Some(agent) = only.and_then(|id| recording.agent(id)) {
        return agent.gaps(agent.life()).into_iter().map(|gap| (only, gap)).collect();
    }
    let is_missing = |agent: &Agent, gap: &Gap| {
        let is_other =
            |tick| agent.at(tick).is_some_and(|it| !mappings.contains_key(&it.chart_id()));
        let own = agent.gaps(gap.from..=gap.until - 1);
        own.iter().any(|own| !is_other(own.from.saturating_sub(1)) && !is_other(own.until))
    };
    let with_agent = recording.gaps().into_iter().filter_map(|gap| {
        let agent = recording.agents().find(|agent| is_missing(agent, &gap)).map(Agent::id);
        // Of an agent that came and went within lost blocks there is no trace.
        let hides_agents = matches!(gap.cause, Cause::Missing | Cause::Damaged);
        (agent.is_some() || hides_agents).then_some((agent, gap))
    });
    with_agent.collect()
}

/// One for each version of the machine that `edited` is a version of.
fn mappings(
    recording: &Recording,
    edited: &Arc<Chart>,
) -> Result<BTreeMap<ChartId, ChartMapping>, ReplayError> {
    let mut recorded: Vec<_> = recording.charts().map(|(_, it)| it.name().to_owned()).collect();
    recorded.sort();
    recorded.dedup();
    let was = &edited.states[0].decl.was;
    let is_meant = |name: &str| {
        recorded.len() == 1 || name == edited.name() || was.iter().any(|it| it == name)
    };
    let meant = recording.charts().filter(|(_, chart)| is_meant(chart.name()));
    let mappings: BTreeMap<_, _> =
        meant.map(|(id, chart)| (id, ChartMapping::new(chart, edited))).collect();
    if !mappings.keys().all(|&id| recording.is_runnable(id)) {
        return Err(ReplayError::NotRunnable);
    }
    match mappings.is_empty() && !recorded.is_empty() {
        true => Err(ReplayError::NoSuchMachine { name: edited.name().to_owned(), recorded }),
        false => Ok(mappings),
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
