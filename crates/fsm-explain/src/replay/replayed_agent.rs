//! An edited machine that is given each call of a recorded one, as that is stepped again.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::slice;

use fsm_chart::{EventId, FnId, RowId, StateId, Value, VarId};
use fsm_core::interpreter::{Interpreter, Snapshot};
use fsm_core::{Call, Fault, Observer, Variables};
use fsm_record::{Agent, AgentId, ChartId, RestepError, Tick};

use super::carry::carry;
use super::mapping::ChartMapping;
use super::outcome::{Outcome, differences, is_same_call, other_command, show_call};
use super::{Divergence, Verdict};
use crate::calls::{RecordedCall, ticks_of};
use crate::why::{Explanation, StepObserver, WhyError};

/// What is kept of one agent from block to block.
#[derive(Clone, Default)]
pub(super) struct ReplayedAgent {
    /// With the recorded chart that it follows. `None` before the first call, and after a gap.
    machine: Option<(ChartId, Interpreter)>,
    last_call: Tick,
    pub assumptions: Vec<String>,
}

impl ReplayedAgent {
    /// Forgets the machine if it has missed calls on the way to `called`.
    pub fn skip_gaps(&mut self, agent: Agent, called: &RangeInclusive<Tick>) {
        if self.machine.is_some() && !agent.gaps(self.last_call..=*called.start()).is_empty() {
            self.machine = None;
        }
        self.last_call = *called.end();
    }

    /// Makes `calls` until one diverges. Only the tick `explained` is explained.
    pub fn follow(
        &mut self,
        agent: Agent,
        mappings: &BTreeMap<ChartId, ChartMapping>,
        calls: &[RecordedCall],
        explained: Option<Tick>,
    ) -> Option<Divergence> {
        let mut cursor = ReplayCursor {
            replayed_agent: self,
            agent: agent.id(),
            mappings,
            calls: calls.iter(),
            input: None,
            was: Outcome::default(),
            is: Outcome::default(),
            explained,
            listener: StepObserver::default(),
            found: None,
        };
        let called = ticks_of(calls)?;
        let Err(error) = agent.restep(called.clone(), &mut cursor) else { return cursor.found };
        let tick = match error {
            RestepError::Diverged(tick) | RestepError::Unknown(tick) => tick,
            _ => *called.start(),
        };
        let reason = WhyError::new(agent, error).to_string();
        let earlier = cursor.found.filter(|found| found.tick < tick);
        earlier.or_else(|| Some(divergence(agent.id(), tick, (Verdict::CannotTell, vec![reason]))))
    }
}

type Diverged = (Verdict, Vec<String>);

fn cannot_tell(reason: String) -> Diverged {
    (Verdict::CannotTell, vec![reason])
}

pub(super) fn divergence(agent: AgentId, tick: Tick, (verdict, reasons): Diverged) -> Divergence {
    Divergence { verdict, agent, agent_name: None, tick, reasons, recorded: None, edited: None }
}

/// A [`Call`] that owns its values.
#[derive(Clone)]
pub(super) enum Input {
    Start(Vec<(VarId, Value)>),
    Advance(u32),
    Send(EventId, Vec<Value>),
    Stop,
}

impl Input {
    pub fn give(
        &self,
        machine: &mut Interpreter,
        host: &mut impl FnMut(FnId, &[Value]) -> Option<Value>,
        observer: &mut impl Observer,
    ) {
        match self {
            Self::Start(vars) => {
                *machine = Interpreter::start(machine.chart().clone(), vars, host, observer);
            }
            Self::Advance(ticks) => _ = machine.advance(*ticks, host, observer),
            Self::Send(event, payload) => _ = machine.send(*event, payload, host, observer),
            Self::Stop => _ = machine.stop(host, observer),
        }
    }
}

struct ReplayCursor<'a> {
    replayed_agent: &'a mut ReplayedAgent,
    agent: AgentId,
    mappings: &'a BTreeMap<ChartId, ChartMapping>,
    calls: slice::Iter<'a, RecordedCall>,
    /// `None` for a hot reload, which is no input of the machine's.
    input: Option<Input>,
    was: Outcome,
    is: Outcome,
    explained: Option<Tick>,
    listener: StepObserver,
    found: Option<Divergence>,
}

impl ReplayCursor<'_> {
    /// Gives the edited machine the call that the recorded one has just ended.
    fn repeat(
        &mut self,
        mapping: &ChartMapping,
        call: &RecordedCall,
        input: &Input,
    ) -> Result<(), Diverged> {
        let input = translate(mapping, input).map_err(cannot_tell)?;
        let kept =
            self.replayed_agent.machine.take().filter(|it| it.0 == call.chart && !call.is_replaced);
        let machine = match (&input, kept, &call.snapshot) {
            (Input::Start(_), ..) => {
                Interpreter::resume(mapping.diff.new.clone(), &Snapshot::default())
                    .map_err(|misfit| misfit.to_string())
            }
            (_, Some((_, machine)), _) => Ok(machine),
            (_, None, Some(snapshot)) => {
                carry(&mapping.diff, snapshot, &mut self.replayed_agent.assumptions)
            }
            (_, None, None) => Err("the recording does not tell how the machine stood".to_owned()),
        };
        let (_, machine) =
            self.replayed_agent.machine.insert((call.chart, machine.map_err(cannot_tell)?));
        let writes = translate_vars(mapping, &call.writes).map_err(cannot_tell)?;
        writes.iter().for_each(|&(var, value)| _ = machine.set(var, value));

        let before = (self.explained == Some(call.tick)).then(|| machine.clone());
        let unanswered = make(mapping, machine, &input, &self.was, &mut self.is);
        if let Some(before) = before {
            self.listener.expect(&mapping.diff.new, call.sender, writes);
            self.listener.trust_only(unanswered);
            make(mapping, &mut before.clone(), &input, &self.was, &mut self.listener);
            if unanswered.is_some() {
                *machine = before;
            }
        }
        let reasons = match unanswered {
            None => differences(mapping, &self.was, &self.is),
            Some(at) => {
                // The commands up to the question owe nothing to its answer.
                let known = &self.is.asked[..=at];
                let other = other_command(mapping, &self.was.asked, known, false);
                vec![other.ok_or_else(|| cannot_tell(unrecorded(mapping, &self.is, at)))?]
            }
        };
        if reasons.is_empty() { Ok(()) } else { Err((Verdict::Differs, reasons)) }
    }
}

fn unrecorded(mapping: &ChartMapping, is: &Outcome, at: usize) -> String {
    let question = &is.asked[at];
    let shown = show_call(&mapping.diff.new, question);
    match is.asked[..at].iter().filter(|it| (it.0, &it.1) == (question.0, &question.1)).count() {
        0 => format!("it asks `{shown}`, and no answer to that was recorded"),
        earlier => format!(
            "it asks `{shown}` {} times, and the recording answers only {earlier}",
            earlier + 1
        ),
    }
}

/// Makes the call, with the answers that `was` got. Says which call to the host first found none.
fn make(
    mapping: &ChartMapping,
    machine: &mut Interpreter,
    input: &Input,
    was: &Outcome,
    observer: &mut impl Observer,
) -> Option<usize> {
    let mut unused: Vec<_> = was.asked.iter().filter(|it| it.2.is_some()).collect();
    let mut calls = 0;
    let mut unanswered = None;
    let host = &mut |function: FnId, args: &[Value]| {
        calls += 1;
        let ty = mapping.diff.new[function].result?;
        let at = unused.iter().position(|was| is_same_call(mapping, was, function, args));
        let answer = at.and_then(|at| mapping.value_as(unused.remove(at).2?, ty));
        if answer.is_none() {
            unanswered.get_or_insert(calls - 1);
        }
        answer
    };
    input.give(machine, host, observer);
    unanswered
}

pub(super) fn translate(mapping: &ChartMapping, input: &Input) -> Result<Input, String> {
    Ok(match input {
        Input::Start(vars) => {
            // A start value that the game left alone is the chart's to choose.
            let fsm_chart::ChartDiff { old, new, .. } = &mapping.diff;
            let preset_in = |chart: &fsm_chart::Chart, vars: &[(VarId, Value)]| {
                vars.iter()
                    .find(|it| Some(it.0) == chart.preset_var)
                    .map_or(0, |it| it.1.to_bits() as usize)
            };
            let starts = old.start_values(preset_in(old, vars));
            let mut given = vars.clone();
            given.retain(|it| {
                old[it.0].state == StateId::ROOT
                    && (Some(it.0) == old.preset_var || !starts.contains(it))
            });
            let given = translate_vars(mapping, &given)?;
            Input::Start([new.start_values(preset_in(new, &given)), given].concat())
        }
        Input::Send(event, payload) => {
            let (event, payload) = mapping.event(*event, payload)?;
            Input::Send(event, payload)
        }
        other => other.clone(),
    })
}

pub(super) fn translate_vars(
    mapping: &ChartMapping,
    writes: &[(VarId, Value)],
) -> Result<Vec<(VarId, Value)>, String> {
    let kept = writes.iter().filter_map(|&(var, value)| Some((mapping.diff.var(var)?, value)));
    let translated =
        kept.map(|(var, value)| match mapping.value_as(value, mapping.diff.new[var].ty()) {
            Some(value) => Ok((var, value)),
            None => Err(format!(
                "the game sets `{}` to {}, which it can no longer hold",
                mapping.diff.new.var_path(var),
                mapping.diff.old.show(value)
            )),
        });
    translated.collect()
}

impl Observer for ReplayCursor<'_> {
    fn begin(&mut self, call: Call<'_>, machine: &dyn Variables) {
        self.was.begin(call, machine);
        self.input = match call {
            Call::Start => Some(Input::Start(Snapshot::of(machine).vars)),
            Call::Tick => Some(Input::Advance(1)),
            Call::Advance(ticks) => Some(Input::Advance(ticks)),
            Call::Send(event, payload) => Some(Input::Send(event, payload.to_vec())),
            Call::Stop => Some(Input::Stop),
            _ => None,
        };
    }

    fn end(&mut self, machine: &dyn Variables) {
        let Some(call) = self.calls.next().filter(|_| self.found.is_none()) else { return };
        let Some((mapping, input)) = self.mappings.get(&call.chart).zip(self.input.take()) else {
            return self.replayed_agent.machine = None;
        };
        self.was.end(machine);
        if let Err(diverged) = self.repeat(mapping, call, &input) {
            let listener = std::mem::take(&mut self.listener);
            let machine = self.replayed_agent.machine.take().filter(|_| self.explained.is_some());
            let edited = machine.map(|(_, machine)| Explanation::new(call.tick, listener, machine));
            let edited = edited.filter(|edited| !edited.steps().is_empty());
            self.found = Some(Divergence { edited, ..divergence(self.agent, call.tick, diverged) });
        }
    }

    fn fired(&mut self, row: RowId) {
        self.was.fired(row);
    }

    fn dropped(&mut self, event: EventId, payload: &[Value]) {
        self.was.dropped(event, payload);
    }

    fn asked(&mut self, function: FnId, args: &[Value], answer: Option<Value>) {
        self.was.asked(function, args, answer);
    }

    fn fault(&mut self, fault: Fault) {
        self.was.fault(fault);
    }
}
