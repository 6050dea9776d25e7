//! Turns what an interpreter tells into steps. It chooses nothing itself.

use std::collections::{HashMap, VecDeque};
use std::mem;
use std::sync::Arc;

use fsm_chart::model::{BlockId, Implied, Row, Trigger};
use fsm_chart::{Chart, EventId, FnId, RowId, Signal, StateId, Value, VarId};
use fsm_core::interpreter::{MachineView, Reasoning, Snapshot};
use fsm_core::{Call, Fault, Observer, Variables};
use fsm_record::AgentId;

use super::operands::OperandValues;
use super::{ChildScore, ChoiceOutcome, Effect, RowOutcome, RowStatus, StateRows, Step, StepKind};

struct ExpectedCall {
    chart: Arc<Chart>,
    sender: Option<AgentId>,
    writes: Vec<(VarId, Value)>,
}

#[derive(Default)]
pub(crate) struct StepObserver {
    expected: VecDeque<ExpectedCall>,
    steps: Vec<Step>,
    open: Option<Step>,
    /// The call's own first step and its sender, while what was deferred runs.
    postponed: Option<(StepKind, Option<AgentId>)>,
    /// Of each transition in the open step. Until its guard is asked, a candidate's is `Unknown`.
    statuses: HashMap<RowId, (RowStatus, Option<String>)>,
    /// The guards that were asked before the open step chose: those of `for` transitions.
    counted: HashMap<RowId, (RowStatus, Option<String>)>,
    has_chosen: bool,
    running: Option<BlockId>,
    asking: Option<OperandValues>,
    /// Of the choice that is being made.
    scores: Vec<ChildScore>,
    /// Of the next signal that is offered.
    was_held: bool,
    lag: u32,
    /// How many of the host's answers in this call are real, if not all are.
    answers_left: Option<usize>,
}

impl StepObserver {
    /// Announces a call, before it is made.
    pub fn expect(
        &mut self,
        chart: &Arc<Chart>,
        sender: Option<AgentId>,
        writes: Vec<(VarId, Value)>,
    ) {
        self.expected.push_back(ExpectedCall { chart: chart.clone(), sender, writes });
    }

    /// Ends the explanation at the call to the host that follows this many.
    pub fn trust_only(&mut self, answers: Option<usize>) {
        self.answers_left = answers;
    }

    pub fn into_steps(self) -> Vec<Step> {
        self.steps
    }

    fn note(&mut self, effect: Effect) {
        if let Some(step) = &mut self.open {
            step.effects.push(effect);
        }
    }

    fn close(&mut self, after: &[StateId]) {
        let Some(mut step) = self.open.take() else { return };
        let chart = &step.chart;
        let states = if mem::take(&mut self.has_chosen) { &step.before[..] } else { &[] };
        step.states = StateRows::all(chart, states, |row| {
            let (status, operands) =
                self.statuses.remove(&row).unwrap_or((RowStatus::NeverAsked, None));
            RowOutcome::new(chart, row, status, operands)
        });
        step.after = after.to_vec();
        let is_idle = match step.kind {
            StepKind::When => step.rows().all(|it| chart[it.row].trigger != Trigger::When),
            StepKind::Priority => step.fired().next().is_none(),
            StepKind::Update | StepKind::Writes => true,
            _ => false,
        };
        if !is_idle || !step.effects.is_empty() {
            self.steps.push(step);
        }
    }

    /// Closes the open step, and opens the next of the same call.
    fn follow(&mut self, kind: StepKind, active: &[StateId]) {
        let Some(chart) = self.open.as_ref().map(|step| step.chart.clone()) else { return };
        self.close(active);
        let (was_held, lag) = match kind {
            StepKind::Offered(..) => (mem::take(&mut self.was_held), mem::take(&mut self.lag)),
            _ => (false, 0),
        };
        self.open = Some(Step { was_held, lag, ..blank(chart, kind, active) });
    }

    fn begin_call(&mut self, active: &[StateId]) {
        let Some((kind, sender)) = self.postponed.take() else { return };
        self.follow(kind, active);
        self.open.iter_mut().for_each(|step| step.sender = sender);
    }

    fn choosing(&mut self, signal: Option<Signal>, payload: &[Value], view: MachineView) {
        let Some(open) = &self.open else { return };
        // The game's own event opened its step, with the sender, when the call began.
        if !matches!(open.kind, StepKind::Offered(..))
            || self.has_chosen
            || !open.effects.is_empty()
        {
            let kind = signal.map_or(StepKind::When, |it| StepKind::Offered(it, payload.into()));
            self.follow(kind, view.active());
        }
        self.list_candidates(view, |row| row.trigger.takes(signal));
    }

    /// The step that was open goes on after the round.
    fn choosing_priority(&mut self, view: MachineView) {
        let Some(open) = &mut self.open else { return };
        let kind = match open.kind {
            StepKind::Offered(..) => mem::replace(&mut open.kind, StepKind::Update),
            _ => StepKind::Update,
        };
        self.postponed = Some((kind, open.sender.take()));
        self.follow(StepKind::Priority, view.active());
        self.list_candidates(view, |row| row.is_priority && row.trigger == Trigger::When);
    }

    fn list_candidates(&mut self, view: MachineView, is_candidate: impl Fn(&Row) -> bool) {
        let Some(step) = &self.open else { return };
        self.has_chosen = true;
        let chart = &step.chart;
        for row in view.active().iter().flat_map(|&state| chart.all_rows_of(state)) {
            let status = match is_candidate(&chart[row]) {
                true => self.counted.remove(&row).unwrap_or((RowStatus::Unknown, None)),
                false => (RowStatus::at_rest(chart, row, view), None),
            };
            self.statuses.insert(row, status);
        }
    }

    fn answered(&mut self, row: RowId, status: RowStatus) {
        let (Some(step), Some(values)) = (&self.open, self.asking.take()) else { return };
        let found = (status, values.show(&step.chart, row));
        // Each region asks a shared transition again. Once one has chosen it, the rest do not matter.
        if step.chart[row].hold.is_some() {
            self.counted.insert(row, found);
        } else if self.statuses.get(&row).is_none_or(|it| it.0 != RowStatus::CutOff) {
            self.statuses.insert(row, found);
        }
    }

    fn counted(&mut self, row: RowId, count: i32, needed: Option<i32>) {
        let (status, operands) = self.counted.entry(row).or_insert((RowStatus::Unknown, None));
        match needed {
            None => *status = RowStatus::Faulted,
            Some(needed) if count < needed => *status = RowStatus::Counting { count, needed },
            Some(needed) => {
                let guard = operands.as_deref().unwrap_or("true");
                *operands = Some(format!("{guard}, for {count} of {needed} ticks"));
            }
        }
    }

    fn chose(&mut self, leaf: StateId, chosen: RowId) {
        let Some(chart) = self.open.as_ref().map(|step| step.chart.clone()) else { return };
        // It stays cut off only if it neither fires nor is overruled.
        self.set(chosen, RowStatus::CutOff);
        for row in chart.rows_asked_by(leaf).iter().skip_while(|&&row| row != chosen) {
            if let Some((status @ RowStatus::Unknown, _)) = self.statuses.get_mut(row) {
                *status = RowStatus::Beaten(chosen);
            }
        }
    }

    fn set(&mut self, row: RowId, status: RowStatus) {
        self.statuses.entry(row).and_modify(|it| it.0 = status);
    }
}

fn blank(chart: Arc<Chart>, kind: StepKind, active: &[StateId]) -> Step {
    let before = active.to_vec();
    let after = vec![];
    let states = vec![];
    let effects = vec![];
    Step {
        chart,
        kind,
        sender: None,
        sender_name: None,
        before,
        after,
        states,
        effects,
        choices: vec![],
        was_held: false,
        lag: 0,
    }
}

impl Observer for StepObserver {
    fn begin(&mut self, call: Call<'_>, machine: &dyn Variables) {
        let Some(ExpectedCall { chart, sender, writes }) = self.expected.pop_front() else {
            return;
        };
        let Snapshot { active, deferred, .. } = Snapshot::of(machine);
        self.counted.clear();
        self.open = Some(blank(chart, StepKind::Writes, &active));
        writes.into_iter().for_each(|(var, value)| self.note(Effect::Wrote(var, value)));
        let kind = match call {
            Call::Start => StepKind::Start,
            Call::Tick => StepKind::Update,
            Call::Advance(ticks) => StepKind::LongStep(ticks),
            Call::Send(event, payload) => StepKind::Offered(Signal::Event(event), payload.into()),
            Call::Stop => StepKind::Stop,
            _ => StepKind::Reload,
        };
        let is_postponed = !deferred.is_empty() && kind != StepKind::Reload;
        self.postponed = Some((kind, sender));
        match is_postponed {
            true if deferred.iter().all(|it| matches!(it, fsm_chart::Deferred::Task(_))) => {
                self.follow(StepKind::Restore, &active);
            }
            true => self.follow(StepKind::Migration, &active),
            false => self.begin_call(&active),
        }
    }

    fn end(&mut self, machine: &dyn Variables) {
        self.close(&Snapshot::of(machine).active);
    }

    // No transition is asked about the timer of a held event.
    fn offered(&mut self, signal: Signal, _: &[Value]) {
        if let (Signal::Timer(timer), Some(open)) = (signal, &self.open)
            && let Some(Implied::Buffer(_)) = open.chart.implied_by_timer(timer)
        {
            self.follow(StepKind::Offered(signal, vec![]), &open.before.clone());
        }
    }

    fn dropped(&mut self, event: EventId, payload: &[Value]) {
        self.note(Effect::Dropped(event, payload.into()));
    }

    fn asked(&mut self, function: FnId, args: &[Value], answer: Option<Value>) {
        if self.answers_left == Some(0) {
            self.note(Effect::Unanswered(function, args.into()));
            self.asking = None;
            let before = self.open.as_ref().map(|step| step.before.clone());
            return self.close(&before.unwrap_or_default());
        }
        self.answers_left = self.answers_left.map(|left| left - 1);
        if self.asking.is_none() {
            self.note(Effect::Called(function, args.into(), answer));
        }
    }

    fn fired(&mut self, row: RowId) {
        self.set(row, RowStatus::Fired);
    }

    fn entered(&mut self, state: StateId) {
        self.note(Effect::Entered(state));
    }

    fn exited(&mut self, state: StateId) {
        self.note(Effect::Left(state));
    }

    fn fault(&mut self, fault: Fault) {
        self.note(Effect::Fault(fault));
    }

    fn wants_reasons(&self) -> bool {
        true
    }

    fn reasoned(&mut self, reasoning: Reasoning<'_>) {
        match reasoning {
            Reasoning::Choosing(signal, payload, view) => {
                self.choosing(signal, payload, view);
            }
            Reasoning::CaughtUp(view) => self.begin_call(view.active()),
            Reasoning::ChoosingPriority(view) => self.choosing_priority(view),
            Reasoning::Running(block) => self.running = Some(block),
            Reasoning::Changed { var, old, new } => {
                let is_written =
                    self.open.as_ref().is_some_and(|step| !step.chart[var].kind.is_internal());
                if let Some(block) = self.running.filter(|_| is_written) {
                    self.note(Effect::Changed(block, var, [old, new]));
                }
            }
            Reasoning::Reoffering => self.was_held = true,
            Reasoning::Late(lag) => self.lag = lag,
            Reasoning::Scored(child, scored) => {
                let found = self.open.as_ref().zip(self.asking.take());
                self.scores.extend(found.and_then(|(step, values)| {
                    ChildScore::new(&step.chart, child, scored, &values)
                }));
            }
            Reasoning::Decided(decision) => {
                let scores = mem::take(&mut self.scores);
                if let Some(step) = &mut self.open {
                    step.choices.push(ChoiceOutcome::new(&step.chart, decision, scores));
                }
            }
            Reasoning::Scoring(_) | Reasoning::Asking(_) => {
                self.asking = Some(OperandValues::default());
            }
            Reasoning::Evaluated(expr, value) => {
                self.asking.iter_mut().for_each(|values| values.add(expr, value));
            }
            Reasoning::Answered(row, Some(true)) => self.answered(row, RowStatus::Unknown),
            Reasoning::Answered(row, Some(false)) => self.answered(row, RowStatus::False),
            Reasoning::Answered(row, None) => self.answered(row, RowStatus::Faulted),
            Reasoning::Counted { row, count, needed } => self.counted(row, count, needed),
            Reasoning::Chose { leaf, row } => self.chose(leaf, row),
            Reasoning::Overruled { row, by } => self.set(row, RowStatus::Overruled(by)),
            _ => {}
        }
    }
}
