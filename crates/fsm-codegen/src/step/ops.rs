//! Prints the instructions of a program. Each routine of a state becomes a method.

use fsm_chart::model::{BlockId, Counter};
use fsm_chart::program::{Op, Routine};
use fsm_chart::{Occasion, Signal, StateId, TimerId, VarId};
use heck::ToSnakeCase;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::code::Origin;
use crate::table::state_id;
use crate::{Generator, number};

pub fn routine_name(routine: Routine, state: StateId) -> Ident {
    format_ident!("{}_{}", format!("{routine:?}").to_snake_case(), state.0)
}

impl Generator<'_> {
    pub(super) fn state_methods(self) -> TokenStream {
        let mut methods = TokenStream::new();
        for (state, code) in self.chart.state_ids().zip(&self.program.states) {
            // Histories are rare, and can lead to one another.
            let inline = (!self.chart[state].kind.is_history()).then(|| self.inline());
            for routine in Routine::ALL
                .into_iter()
                .filter(|&routine| routine != Routine::Update && !code[routine].is_empty())
            {
                let name = routine_name(routine, state);
                let body = self.ops(&code[routine]);
                methods.extend(quote!(#inline fn #name(&mut self) { #body }));
            }
            if let Some((condition, _)) = &code.is_done {
                let name = format_ident!("is_done_{}", state.0);
                let condition = self.guard(Some(condition), Origin::new(state, None));
                methods.extend(quote!(fn #name(&self) -> bool { #condition }));
            }
        }
        methods
    }

    pub(super) fn ops(self, ops: &[Op]) -> TokenStream {
        ops.iter().map(|op| self.op(op)).collect()
    }

    pub(super) fn op(self, op: &Op) -> TokenStream {
        let chart = self.chart;
        match *op {
            Op::Call(routine, state) if self.program[state][routine].is_empty() => quote!(),
            Op::Call(routine, state) => {
                let name = routine_name(routine, state);
                quote!(self.#name();)
            }
            Op::Activate(state) => {
                let clock = format_ident!("entered_{}", state.0);
                let start_clock = quote!(self.m.#clock = self.m.now - self.lag as u64;);
                let start_clock = self.program.clocks.contains(&state).then_some(start_clock);
                let set = self.set_slot(state, Some(state));
                quote!(#set #start_clock)
            }
            Op::Deactivate(state) => {
                self.set_slot(state, chart[state].parent.filter(|_| !chart.is_region(state)))
            }
            Op::Entered(state) => tell(&quote!(entered), state),
            Op::Exited(state) => tell(&quote!(exited), state),
            Op::Run(block) => self.block(block),
            Op::InitVar(id) => {
                let var = &chart[id];
                let field = self.var_field(id);
                let start =
                    self.value_or(&var.start, var.ty().zero(), Origin::new(var.state, None));
                quote!(self.m.#field = #start;)
            }
            Op::StartTimer(timer) => self.start_timer(timer, &moment()),
            Op::Keep(counter, var) => self.keep(counter, var),
            Op::Resume(counter, var) => self.resume(counter, var),
            Op::SetResumed(is_resumed) => quote!(self.is_resumed = #is_resumed;),
            Op::Choose(state) => {
                let call = super::choices::call(state, Occasion::Start);
                quote!(#call;)
            }
            Op::MatchPicked(ref arms) => {
                let mut arms = Vec::from_iter(arms.iter().map(|arm| self.ops(arm)));
                let initial = arms.pop();
                let places = 0..arms.len();
                quote!(match self.picked { #(Some(#places) => { #arms })* _ => { #initial } })
            }
            Op::ReofferHeld => quote!(self.reoffered = Some(0);),
            Op::CancelTimers(state) => {
                let timers = chart[state].timers.iter().map(|&it| self.pending(Signal::Timer(it)));
                quote!(self.m.agenda.cancel(|pending| ::core::matches!(pending, #(#timers)|*));)
            }
            Op::ResetCount(row) => {
                let count = format_ident!("held_{}", row.0);
                // Only a `priority when` can leave a state between the count and the tick.
                let ready = self
                    .program
                    .has_priority_when
                    .then(|| format_ident!("ready_{}", row.0))
                    .into_iter();
                quote!(self.m.#count = 0; #(self.#ready = false;)*)
            }
            Op::SetArguments(state) => {
                let code = self.passing(
                    &chart[state].initial.arguments,
                    Origin::of(chart, BlockId::Initial(state)),
                    &quote!(),
                );
                quote!({ #code })
            }
            Op::Raise { signal, by } => self.raise(signal, by),
            Op::Withdraw(signal) => {
                let pending = self.pending(signal);
                quote!(self.inner.remove(|queued| ::core::matches!(queued, #pending));)
            }
            Op::IfStatus(var, status, ref then) => {
                let field = self.var_field(var);
                let status = self.rust_value(chart.status(status));
                let then = self.ops(then);
                quote!(if self.m.#field == #status { #then })
            }
            Op::SaveHistory(state) => {
                let field = format_ident!("history_{}", state.0);
                let slots = self.slots.saved_by(state).map(number);
                quote!(self.m.#field = [#(self.m.slots[#slots]),*];)
            }
            Op::IfRemembers(state, ref then, ref otherwise) => {
                let field = format_ident!("history_{}", state.0);
                let then = self.ops(then);
                let otherwise = self.ops(otherwise);
                quote!(if self.m.#field[0] != NONE { #then } else { #otherwise })
            }
            Op::MatchChild { parent, history, ref arms } => {
                let slot = self.slots.of(parent);
                let (field, index) = match history {
                    None => (format_ident!("slots"), Some(slot)),
                    Some(owner) => (
                        format_ident!("history_{}", owner.0),
                        self.slots.saved_by(owner).position(|saved| saved == slot),
                    ),
                };
                let index = number(index.expect("a history saves each slot that it restores"));
                let patterns = arms.iter().map(|arm| self.subtree_pattern(arm.0));
                let arms = arms.iter().map(|arm| self.ops(&arm.1));
                quote!(match self.m.#field[#index] { #(#patterns => { #arms })* _ => {} })
            }
        }
    }

    /// Its delay counts from the tick `from`.
    pub(super) fn start_timer(self, id: TimerId, from: &TokenStream) -> TokenStream {
        let timer = &self.chart[id];
        let pending = self.pending(Signal::Timer(id));
        let arm = quote!(self.m.agenda.arm(#from, value, #pending););
        self.with_value(&timer.delay, Origin::new(timer.state, Some(timer.rows[0])), &arm)
    }

    fn keep(self, counter: Counter, var: VarId) -> TokenStream {
        let field = self.var_field(var);
        let value = match counter {
            Counter::Clock(state) => {
                let clock = format_ident!("entered_{}", state.0);
                quote!((rt::elapsed(self.m.now, self.m.#clock) - self.lag).max(0))
            }
            Counter::Count(row) => {
                let count = format_ident!("held_{}", row.0);
                quote!(self.m.#count)
            }
            Counter::Timer(timer) => {
                let moment = moment();
                let timer = self.pending(Signal::Timer(timer));
                quote!(self.m.agenda.ticks_left(#moment, |pending| ::core::matches!(pending, #timer)))
            }
        };
        quote!(self.m.#field = #value;)
    }

    fn resume(self, counter: Counter, var: VarId) -> TokenStream {
        let field = self.var_field(var);
        match counter {
            Counter::Clock(state) => {
                let clock = format_ident!("entered_{}", state.0);
                quote!(self.m.#clock = self.m.#clock.wrapping_sub(self.m.#field.max(0) as u64);)
            }
            Counter::Count(row) => {
                let count = format_ident!("held_{}", row.0);
                quote!(self.m.#count = self.m.#field;)
            }
            Counter::Timer(timer) => {
                let moment = moment();
                let afresh = self.start_timer(timer, &moment);
                let timer = self.pending(Signal::Timer(timer));
                quote!(match self.m.#field { ..0 => { #afresh } 0 => {} left => self.m.agenda.arm(#moment, left, #timer) })
            }
        }
    }

    fn raise(self, signal: Signal, by: StateId) -> TokenStream {
        let is_done = if let Signal::Done(state) = signal {
            Some(format_ident!("is_done_{}", state.0))
        } else {
            None
        }
        .into_iter();
        let pending = self.pending(signal);
        let fault = Origin::new(by, None).fault(&quote!(QueueFull));
        quote!(if #(self.#is_done() &&)* !self.inner.push(#pending) { #fault })
    }

    /// Sets the slot of the region that `state` is in.
    fn set_slot(self, state: StateId, deepest: Option<StateId>) -> TokenStream {
        let slot = number(self.slots.of(state));
        match deepest.map(|state| number(state.index())) {
            Some(deepest) => quote!(self.m.slots[#slot] = #deepest;),
            None => quote!(self.m.slots[#slot] = NONE;),
        }
    }
}

/// The tick on which what is running was due.
pub(super) fn moment() -> TokenStream {
    quote!(self.m.now - self.lag as u64)
}

fn tell(method: &TokenStream, state: StateId) -> TokenStream {
    let state = state_id(state);
    quote!(self.observer.#method(#state);)
}
