//! One call: offering signals, choosing transitions, and running to completion.

use std::mem;
use std::vec::Vec;

use fsm_chart::Chart;
use fsm_chart::model::Implied;

use fsm_chart::program::bytecode::Instruction;
use fsm_chart::program::{Op, Program, Routine, Transition};

use super::{DynHost, MachineView, Memory, Reasoning, Scratch};
use crate::conflicts::{Choice, Precedence, resolve_conflicts, take_or_hold};
use crate::report::StepCounter;
use crate::{Call, Deferred, EventId, Observer, Report, RowId, Signal, StateId, Status};

pub(super) struct CallRunner<'a, O: ?Sized> {
    pub chart: &'a Chart,
    pub program: &'a Program,
    pub memory: &'a mut Memory,
    pub scratch: &'a mut Scratch,
    pub host: &'a mut dyn DynHost,
    pub observer: &'a mut O,
    pub steps: StepCounter,
}

#[inline(always)]
pub(super) fn explain(observer: &mut (impl Observer + ?Sized), reasoning: Reasoning<'_>) {
    if observer.wants_reasons() {
        observer.reasoned(reasoning);
    }
}

impl<'a, O: Observer + ?Sized> CallRunner<'a, O> {
    #[inline]
    pub fn new(
        machine: &'a mut super::Interpreter,
        host: &'a mut dyn DynHost,
        observer: &'a mut O,
    ) -> Self {
        let super::Interpreter { chart, memory, scratch } = machine;
        let steps = StepCounter::default();
        Self { program: chart.program(), chart, memory, scratch, host, observer, steps }
    }

    #[inline(always)]
    pub fn run(mut self, call: Call<'_>) -> Report {
        self.observer.begin(call, &MachineView { chart: self.chart, memory: self.memory });
        if !self.memory.deferred.is_empty() && !matches!(call, Call::Leave(_)) {
            self.run_deferred();
        }
        let mut taken = false;
        match call {
            Call::Leave(states) => self.leave(states),
            Call::Send(event, payload) if self.memory.is_ended => {
                self.observer.dropped(event, payload);
            }
            _ if self.memory.is_ended => {}
            Call::Start => {
                self.run_ops(&self.program[StateId::ROOT][Routine::Start]);
                self.finish_if_final();
                self.settle();
            }
            Call::Tick => taken = self.tick(),
            Call::Advance(ticks) => taken = self.advance(ticks),
            Call::Send(event, payload)
                if self.program.has_priority_when && !self.try_priority() =>
            {
                if self.memory.is_ended {
                    self.observer.dropped(event, payload);
                }
            }
            Call::Send(event, payload) => {
                self.scratch.payload.extend_from_slice(payload);
                taken = self.steps.step(self.observer) && self.offer(Signal::Event(event));
                self.settle();
            }
            Call::Stop => self.finish(),
        }
        if self.memory.is_ended || self.steps.is_spent() {
            self.scratch.clear();
        }
        self.observer.end(&MachineView { chart: self.chart, memory: self.memory });
        self.steps.report(taken)
    }

    #[inline(always)]
    fn tick(&mut self) -> bool {
        self.memory.now += 1;
        self.tick_now()
    }

    #[inline(never)]
    fn advance(&mut self, ticks: u32) -> bool {
        self.memory.now += u64::from(ticks);
        self.scratch.ticks = ticks;
        let taken = self.tick_now();
        self.scratch.ticks = 1;
        taken
    }

    #[inline(always)]
    fn tick_now(&mut self) -> bool {
        if self.program.prepares_ticks && !self.prepare_tick() {
            return false;
        }
        self.steps.step(self.observer);
        self.observer.offered(Signal::Tick, &[]);
        let taken = self.round(Some(Signal::Tick));
        if self.program.must_settle {
            self.scratch.reoffered = self.program.has_buffers.then_some(0);
            self.settle();
        }
        if self.memory.agenda.is_due(self.memory.now) {
            self.run_agenda();
        }
        taken
    }

    /// Says whether the tick is still to be offered.
    #[inline(never)]
    fn prepare_tick(&mut self) -> bool {
        let Program { counters, has_updates, has_priority_when, .. } = self.program;
        if !counters.is_empty() {
            self.run_ops(counters);
        }
        if *has_updates {
            if *has_priority_when && !self.try_priority() {
                return false;
            }
            self.update();
        }
        !has_priority_when || self.try_priority()
    }

    /// Tries one round of `priority when`, and says whether the call can go on.
    #[inline(never)]
    fn try_priority(&mut self) -> bool {
        self.scratch.is_priority_round = true;
        let has_fired = self.round(None);
        self.scratch.is_priority_round = false;
        if has_fired {
            self.settle();
        }
        let goes_on = !self.memory.is_ended && !self.steps.is_spent();
        if goes_on {
            explain(
                self.observer,
                Reasoning::CaughtUp(MachineView { chart: self.chart, memory: self.memory }),
            );
        }
        goes_on
    }

    #[inline(always)]
    fn update(&mut self) {
        for at in 0..self.memory.active.len() {
            let state = self.memory.active[at];
            if let ops @ [_, ..] = &self.program[state][Routine::Update] {
                self.run_ops(ops);
            }
        }
        if !self.memory.held.is_empty() {
            for at in 0..self.memory.active.len() {
                self.program[self.memory.active[at]].counts.iter().for_each(|&row| self.count(row));
            }
        }
    }

    #[inline(never)]
    fn run_agenda(&mut self) {
        let now = self.memory.now;
        let mut deadline = now + 1 - u64::from(self.scratch.ticks);
        while let Some(due) =
            self.memory.agenda.next_deadline().filter(|&due| due <= now && !self.steps.is_spent())
        {
            if due > deadline {
                deadline = due;
                self.steps.restart();
            }
            if self.steps.step(self.observer)
                && let Some(signal) = self.memory.agenda.pop(&mut self.scratch.payload)
            {
                self.scratch.lag = (now - deadline) as u32;
                if self.scratch.lag > 0 {
                    explain(self.observer, Reasoning::Late(self.scratch.lag));
                }
                self.offer(signal);
                self.settle();
            }
        }
        self.scratch.lag = 0;
    }

    /// Asks the guard of a transition with a `for`, which happens once a tick whichever one wins.
    fn count(&mut self, id: RowId) {
        let Transition { source, count: Some(count), .. } = &self.program[id] else { return };
        let (guard, needed) = &**count;
        self.memory.held[id.index()] = if self.holds(guard, id, *source) {
            let count = self.memory.held[id.index()].0.saturating_add(self.scratch.ticks as i32);
            let needed = self.eval(needed, *source, Some(id)).map(|bits| bits as i32);
            explain(self.observer, Reasoning::Counted { row: id, count, needed });
            (count, needed.is_some_and(|needed| count >= needed))
        } else {
            (0, false)
        };
    }

    /// Fires `when` transitions, then offers raised events, then sent ones, then held ones, until nothing is left.
    #[inline(always)]
    fn settle(&mut self) {
        while self.program.must_settle && !self.memory.is_ended {
            if self.round(None) {
                continue;
            }
            let Scratch { inner, outer, payload, .. } = &mut *self.scratch;
            let Some(next) = inner.pop(payload).or_else(|| outer.pop(payload)) else {
                if self.program.has_buffers && self.reoffer() {
                    continue;
                }
                return;
            };
            if self.steps.is_spent() || !self.steps.step(self.observer) {
                return;
            }
            self.offer(next);
        }
    }

    /// Offers anything but a tick, and uses up the payload that is in the scratch.
    #[inline(never)]
    pub(super) fn offer(&mut self, signal: Signal) -> bool {
        self.observer.offered(signal, &self.scratch.payload);
        let (taken, event) = match signal {
            Signal::Failed(origin) => (self.climb(origin, signal), Some(EventId::FAILED)),
            Signal::Timer(timer) if let Some(implied) = self.chart.implied_by_timer(timer) => {
                match implied {
                    Implied::Buffer(event) => self.drop_held(event),
                    Implied::Choice(_) => _ = self.climb(self.chart[timer].state, signal),
                }
                (true, None)
            }
            Signal::Event(event) => (self.round(Some(signal)), Some(event)),
            _ => (self.round(Some(signal)), None),
        };
        if let Some(event) = event.filter(|_| !taken) {
            self.observer.dropped(event, &self.scratch.payload);
        }
        self.scratch.payload.clear();
        taken
    }

    /// Offers `signal` once, to `origin` and the states above it. Says whether a transition fired.
    #[inline(never)]
    fn climb(&mut self, origin: StateId, signal: Signal) -> bool {
        let signal = Some(signal);
        let view = MachineView { chart: self.chart, memory: self.memory };
        explain(self.observer, Reasoning::Choosing(signal, &[], view));
        let chosen = self.choose(origin, signal);
        chosen.inspect(|it| self.fire(&[Choice { row: it.row.0, ..Choice::default() }])).is_some()
    }

    /// Lets each leaf choose a transition for `signal`, or a `when` for `None`. Says whether any fired.
    #[inline(always)]
    fn round(&mut self, signal: Option<Signal>) -> bool {
        let view = MachineView { chart: self.chart, memory: self.memory };
        let choosing = match self.scratch.is_priority_round {
            true => Reasoning::ChoosingPriority(view),
            false => Reasoning::Choosing(signal, &self.scratch.payload, view),
        };
        explain(self.observer, choosing);
        if self.program.has_regions {
            return self.round_of_regions(signal);
        }
        let Some(&leaf) = self.memory.active.last() else { return false };
        let Some(transition) = self.choose(leaf, signal) else { return false };
        let row = transition.row;
        if signal.is_none() && !self.steps.step(self.observer) {
            return false;
        }
        if transition.exits.is_empty() {
            self.steps.fired(row, transition.source, self.observer);
            explain(self.observer, Reasoning::Running(fsm_chart::model::BlockId::Row(row)));
            self.eval(&transition.block, transition.source, Some(row));
        } else {
            self.fire(&[Choice { row: row.0, ..Choice::default() }]);
        }
        true
    }

    #[inline(never)]
    fn round_of_regions(&mut self, signal: Option<Signal>) -> bool {
        let chart = self.chart;
        let subtree = |state: StateId| (state.0, chart[state].last.0);
        let mut choices = mem::take(&mut self.scratch.choices);
        let mut previous = StateId::ROOT;
        for at in 0..self.memory.active.len() {
            let leaf = self.memory.active[at];
            if !chart[leaf].kind.is_leaf() {
                continue;
            }
            if let Some(&Transition { row: id, .. }) = self.choose(leaf, signal) {
                let row = &chart[id];
                // Only the transition of a state around an earlier leaf can have been chosen already.
                if row.source > previous || choices.iter().all(|choice| choice.row != id.0) {
                    let domain = row.domain.map(subtree);
                    let precedence = match row.implied {
                        Some(Implied::Buffer(_)) => Precedence::Buffer,
                        _ if row.is_priority => Precedence::Priority,
                        _ => Precedence::Ordinary,
                    };
                    choices.push(Choice {
                        row: id.0,
                        source: subtree(row.source),
                        domain,
                        precedence,
                    });
                }
            }
            previous = leaf;
        }
        let mut overruled = |loser: Choice, winner: Choice| {
            explain(
                self.observer,
                Reasoning::Overruled { row: RowId(loser.row), by: RowId(winner.row) },
            );
        };
        let takers = if self.program.has_buffers {
            take_or_hold(&mut choices, &mut overruled)
        } else {
            &mut choices
        };
        let winners = resolve_conflicts(takers, overruled);
        let may_fire = !winners.is_empty() && (signal.is_some() || self.steps.step(self.observer));
        if may_fire {
            self.fire(winners);
        }
        choices.clear();
        self.scratch.choices = choices;
        may_fire
    }

    /// The first transition that applies, of `leaf` or above it.
    #[inline(always)]
    fn choose(&mut self, leaf: StateId, signal: Option<Signal>) -> Option<&'a Transition> {
        let chart = self.chart;
        if self.program.has_priority {
            let first = self.choose_priority(leaf, signal);
            first.inspect(|it| explain(self.observer, Reasoning::Chose { leaf, row: it.row }));
            if first.is_some() || self.scratch.is_priority_round {
                return first;
            }
        }
        let mut state = leaf;
        loop {
            let code = &self.program[state];
            let (transitions, above) = match signal {
                None => (&code.when, code.polled_above),
                Some(Signal::Tick) => (&code.on_tick, code.polled_above),
                Some(_) => (&code.transitions, chart[state].parent),
            };
            let is_polled = matches!(signal, None | Some(Signal::Tick));
            for transition in transitions {
                if (is_polled || transition.trigger.takes(signal)) && self.applies(transition) {
                    explain(self.observer, Reasoning::Chose { leaf, row: transition.row });
                    return Some(transition);
                }
            }
            state = above?;
        }
    }

    /// The first transition with priority that applies, from the machine down to `state`.
    #[inline(always)]
    fn choose_priority(
        &mut self,
        state: StateId,
        signal: Option<Signal>,
    ) -> Option<&'a Transition> {
        for &owner in &*self.program[state].with_priority {
            for transition in &self.program[owner].priority {
                if transition.trigger.takes(signal) && self.applies(transition) {
                    return Some(transition);
                }
            }
        }
        None
    }

    #[inline(always)]
    fn applies(&mut self, transition: &Transition) -> bool {
        // The guard of a `for` was explained when it was counted.
        if self.observer.wants_reasons() && transition.count.is_some() {
            return self.execute(&transition.test) == Ok(1);
        }
        self.holds(&transition.test, transition.row, transition.source)
    }

    #[inline(always)]
    fn holds(&mut self, guard: &[Instruction], row: RowId, source: StateId) -> bool {
        if self.observer.wants_reasons() {
            return self.explain_guard(row);
        }
        match guard {
            [] => true,
            [only] if let Some(bits) = self.execute_inline(only) => bits != 0,
            _ => self.eval_long_guard(guard, row, source),
        }
    }

    #[inline(never)]
    fn eval_long_guard(&mut self, guard: &[Instruction], row: RowId, source: StateId) -> bool {
        self.eval(guard, source, Some(row)) == Some(1)
    }

    #[inline(never)]
    fn fire(&mut self, winners: &[Choice]) {
        let rows = || winners.iter().map(|choice| RowId(choice.row));
        rows().for_each(|row| self.steps.fired(row, self.program[row].source, self.observer));
        rows().rev().for_each(|row| self.run_ops(&self.program[row].exits));
        rows().for_each(|row| self.run_row(row));
        rows().for_each(|row| self.run_ops(&self.program[row].entries));
        self.finish_if_final();
    }

    /// Ends the machine if it has just entered a top-level final state, which it then keeps showing.
    fn finish_if_final(&mut self) {
        if let [_, last] = self.memory.active[..]
            && self.chart.ends_machine(last)
        {
            self.finish();
            self.memory.active.extend([StateId::ROOT, last]);
        }
    }

    fn finish(&mut self) {
        self.run_ops(&self.program[StateId::ROOT][Routine::Leave]);
        self.memory.agenda.clear();
        self.memory.is_ended = true;
    }

    /// Runs what a migration has left to do, to completion and on a count of steps of its own.
    #[cold]
    #[inline(never)]
    fn run_deferred(&mut self) {
        let mut due = mem::take(&mut self.memory.deferred);
        due.sort_unstable();
        for (work, op) in &self.program.deferred {
            if due.binary_search(work).is_ok() {
                self.run_ops(std::slice::from_ref(op));
            }
        }
        // To start its tasks again is no step, so a restored machine goes on as the saved one would.
        if !due.iter().all(|work| matches!(work, Deferred::Task(_))) {
            self.finish_if_final();
            self.settle();
        }
        self.scratch.clear();
        let report = mem::take(&mut self.steps).report(false);
        self.steps.follow(report);
        let view = MachineView { chart: self.chart, memory: self.memory };
        explain(self.observer, Reasoning::CaughtUp(view));
    }

    /// Exits `states` for a hot reload. What they raise or send waits for the next tick.
    #[cold]
    fn leave(&mut self, states: &[StateId]) {
        let program = self.program;
        let leaving = self.memory.active.iter().copied().filter(|state| states.contains(state));
        let leaving = Vec::from_iter(leaving);
        for &state in &leaving {
            // A task that has not been started is not cancelled.
            if let Some(task) = &self.chart[state].task
                && self.memory.deferred.contains(&Deferred::Task(state))
            {
                self.memory.vars[task.status.index()] = Status::Failed as u64;
            }
            if let [save @ Op::SaveHistory(_), ..] = &program[state][Routine::Leave] {
                self.run_ops(std::slice::from_ref(save));
            }
        }
        leaving.iter().rev().for_each(|&state| self.run_ops(&program[state][Routine::Exit]));
        let Scratch { inner, outer, payload, .. } = &mut *self.scratch;
        while let Some(signal) = inner.pop(payload).or_else(|| outer.pop(payload)) {
            self.memory.schedule(0, 1, signal, payload);
        }
        // The states that are left over are no configuration of the chart, so it must not step again.
        self.memory.is_ended |= !leaving.is_empty();
        self.scratch.clear();
    }
}
