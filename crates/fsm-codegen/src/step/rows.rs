//! Choosing transitions and firing them.
//!
//! With one region the first transition that applies fires on the spot. With several, each leaf picks a
//! transition, and the winners go through their exits, their actions and their entries together.

use std::collections::BTreeMap;

use fsm_chart::model::{Implied, Param, Trigger};
use fsm_chart::{RowId, Signal, StateId};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::code::Origin;
use crate::interface::numbered;
use crate::table::{option, state_id};
use crate::{Generator, Module, number};

/// Stands for every failure, since one method offers them all.
pub const ANY_FAILURE: Signal = Signal::Failed(StateId::ROOT);

/// The name of a method for `signal`, or for a round of `when` transitions.
pub fn method_name(verb: &str, signal: Option<Signal>) -> Ident {
    match signal {
        None => format_ident!("{verb}_when"),
        Some(Signal::Tick) => format_ident!("{verb}_tick"),
        Some(Signal::Event(event)) => format_ident!("{verb}_event_{}", event.0),
        Some(Signal::Done(state)) => format_ident!("{verb}_done_{}", state.0),
        Some(Signal::Failed(_)) => format_ident!("{verb}_failed"),
        Some(Signal::Timer(timer)) => format_ident!("{verb}_timer_{}", timer.0),
    }
}

/// Whether the method that offers `signal` is told where to start: at the first slot, which its caller
/// may have as a constant, or at the state that has failed.
fn takes_leaf(signal: Option<Signal>) -> bool {
    matches!(signal, None | Some(Signal::Tick | Signal::Failed(_)))
}

impl<'a> Generator<'a> {
    pub(super) fn row_methods(self) -> TokenStream {
        let chart = self.chart;
        let events: Vec<_> = chart.event_ids().map(|event| Some(Signal::Event(event))).collect();
        let all = [None, Some(Signal::Tick)]
            .into_iter()
            .chain(events.clone())
            .chain(self.own_signals().chain(self.can_fail().then_some(ANY_FAILURE)).map(Some));
        let mut candidates: BTreeMap<_, BTreeMap<StateId, Vec<RowId>>> =
            all.map(|signal| (signal, BTreeMap::new())).collect();
        for (id, row) in chart.row_ids().zip(&chart.rows) {
            let signals = match &row.trigger {
                Trigger::On(signals) => {
                    let merged =
                        |&it| Some(if matches!(it, Signal::Failed(_)) { ANY_FAILURE } else { it });
                    let mut signals = Vec::from_iter(signals.iter().map(merged));
                    signals.dedup();
                    signals
                }
                Trigger::AnyEvent => events.clone(),
                Trigger::When => vec![None],
            };
            for signal in signals {
                candidates.entry(signal).or_default().entry(row.source).or_default().push(id);
            }
        }
        let offer = |prefix, signal, rows: BTreeMap<_, _>| {
            let rows = Vec::from_iter(rows);
            match self.program.has_regions {
                true => self.offer_to_leaves(prefix, signal, &rows),
                false => self.offer_to_leaf(prefix, signal, &rows),
            }
        };
        let priority = self
            .program
            .has_priority_when
            .then(|| offer("priority_", None, self.with_priority(&candidates[&None], true)));
        let offers =
            candidates.into_iter().map(|(signal, rows)| offer("", signal, rows)).chain(priority);
        let firing = match self.program.has_regions {
            true => self.fire_together(),
            false => chart.row_ids().map(|row| self.fire_alone(row)).collect(),
        };
        quote!(#(#offers)* #firing)
    }

    fn payload_of(self, signal: Option<Signal>) -> &'a [Param] {
        match signal {
            Some(Signal::Event(event)) => &self.chart[event].params,
            _ => &[],
        }
    }

    /// The one signal whose payload `row` can see.
    fn sole_signal(self, row: RowId) -> Option<Signal> {
        match self.chart[row].trigger.signals() {
            &[signal] if !self.payload_of(Some(signal)).is_empty() => Some(signal),
            _ => None,
        }
    }

    /// The payload of `signal` as parameters, and as arguments.
    fn params_and_args(self, signal: Option<Signal>) -> (TokenStream, TokenStream) {
        let payload = self.payload_of(signal);
        let names = numbered("p", payload.len());
        let types = payload.iter().map(|param| self.rust_type(param.ty, Module::Child));
        (quote!(#(#names: #types),*), quote!(#(#names),*))
    }

    /// Those of `rows` that have priority, or those that do not.
    fn with_priority<'r>(
        self,
        rows: impl IntoIterator<Item = (&'r StateId, &'r Vec<RowId>)>,
        is_priority: bool,
    ) -> BTreeMap<StateId, Vec<RowId>> {
        let own = |rows: &Vec<RowId>| {
            Vec::from_iter(
                rows.iter().copied().filter(|&row| self.chart[row].is_priority == is_priority),
            )
        };
        rows.into_iter()
            .map(|(&state, rows)| (state, own(rows)))
            .filter(|it| !it.1.is_empty())
            .collect()
    }

    /// Tries the transitions around `leaf` in order, and returns `win(row)` for the first that applies.
    fn cascade(
        self,
        rows: &[(StateId, Vec<RowId>)],
        win: &dyn Fn(RowId) -> TokenStream,
    ) -> TokenStream {
        let pass = |is_priority| {
            let rows = Vec::from_iter(
                self.with_priority(rows.iter().map(|it| (&it.0, &it.1)), is_priority),
            );
            self.nest_rows(&rows, is_priority, win)
        };
        [true, false].into_iter().map(pass).collect()
    }

    fn nest_rows(
        self,
        rows: &[(StateId, Vec<RowId>)],
        is_outermost_first: bool,
        win: &dyn Fn(RowId) -> TokenStream,
    ) -> TokenStream {
        if rows.is_empty() {
            return quote!();
        }
        let arms = self.outermost(rows).into_iter().map(|(state, own, below)| {
            let pattern = self.subtree_pattern(state);
            let below = self.nest_rows(below, is_outermost_first, win);
            let guards = own.iter().map(|&row| self.applies(row));
            let wins = own.iter().map(|&row| win(row));
            let own = quote!(#(if #guards { return #wins; })*);
            if is_outermost_first {
                quote!(#pattern => { #own #below })
            } else {
                quote!(#pattern => { #below #own })
            }
        });
        quote!(match leaf { #(#arms)* _ => {} })
    }

    fn applies(self, id: RowId) -> TokenStream {
        let row = &self.chart[id];
        let ready = format_ident!("ready_{}", id.0);
        match row.hold {
            Some(_) => quote!(self.#ready),
            None => self.guard(row.guard.as_ref(), Origin::new(row.source, Some(id))),
        }
    }

    /// Asks the guard of a `for` transition, which happens once a tick whichever transition wins.
    pub(super) fn count_hold(self, id: RowId) -> TokenStream {
        let row = &self.chart[id];
        let Some(needed) = &row.hold else { return quote!() };
        let held = format_ident!("held_{}", id.0);
        let ready = format_ident!("ready_{}", id.0);
        let place = Origin::new(row.source, Some(id));
        let guard = self.guard(row.guard.as_ref(), place);
        let compare = self.with_value(needed, place, &quote!(self.#ready = self.m.#held >= value;));
        quote! {
            if #guard {
                self.m.#held = self.m.#held.saturating_add(self.ticks);
                #compare
            } else {
                self.m.#held = 0;
            }
        }
    }

    fn offer_to_leaf(
        self,
        prefix: &str,
        signal: Option<Signal>,
        rows: &[(StateId, Vec<RowId>)],
    ) -> TokenStream {
        let method = method_name(&format!("{prefix}on"), signal);
        let (params, _) = self.params_and_args(signal);
        let count_step = signal.is_none().then(|| quote!(self.steps.step(self.observer) &&));
        let cascade = self.cascade(rows, &|row| {
            let fire = format_ident!("fire_{}", row.0);
            let (_, args) = self.params_and_args(self.sole_signal(row));
            quote!(#count_step { self.#fire(#args); true })
        });
        let inline = self.inline();
        match takes_leaf(signal) {
            true => quote!(#inline fn #method(&mut self, leaf: Slot) -> bool { #cascade false }),
            false => {
                quote!(#inline fn #method(&mut self, #params) -> bool { let leaf = self.m.slots[0]; #cascade false })
            }
        }
    }

    fn fire_alone(self, row: RowId) -> TokenStream {
        let method = format_ident!("fire_{}", row.0);
        let (params, _) = self.params_and_args(self.sole_signal(row));
        let transition = &self.program[row];
        let phases = [
            self.announce(row),
            self.ops(&transition.exits),
            self.row_block(row),
            self.ops(&transition.entries),
        ];
        let finish =
            (self.chart[row].domain == Some(StateId::ROOT)).then(|| self.finish_if_final());
        let inline = self.inline();
        quote!(#inline fn #method(&mut self, #params) { #(#phases)* #finish })
    }

    fn offer_to_leaves(
        self,
        prefix: &str,
        signal: Option<Signal>,
        rows: &[(StateId, Vec<RowId>)],
    ) -> TokenStream {
        let [on, pick] = ["on", "pick"].map(|verb| method_name(&format!("{prefix}{verb}"), signal));
        let (params, args) = self.params_and_args(signal);
        let unused = takes_leaf(signal).then(|| quote!(_: Slot));
        if rows.is_empty() {
            return quote!(#[inline] fn #on(&mut self, #unused #params) -> bool { false });
        }
        let cascade = self.cascade(rows, &|row| self.choice(row));
        // These are offered once, and not to each leaf.
        let origin = match signal {
            Some(ANY_FAILURE) => Some((quote!(origin: Slot), quote!(origin))),
            Some(Signal::Timer(timer)) if self.chart.implied_by_timer(timer).is_some() => {
                let state = number(self.chart[timer].state.index());
                Some((quote!(), quote!(#state)))
            }
            _ => None,
        };
        if let Some((param, origin)) = origin {
            return quote! {
                fn #pick(&mut self, leaf: Slot) -> Option<rt::Choice> { #cascade None }

                fn #on(&mut self, #param) -> bool {
                    self.#pick(#origin).map(|choice| self.fire(&[choice], None)).is_some()
                }
            };
        }
        let takers = match self.program.has_buffers {
            true => quote!(rt::take_or_hold(&mut choices[..count], |_, _| {})),
            false => quote!(&mut choices[..count]),
        };
        let count_step = signal.is_none().then(|| quote!(&&self.steps.step(self.observer)));
        let pending =
            option(signal.filter(|_| !args.is_empty()).map(|signal| self.pending(signal)));
        let leaves = number(self.slots.len());
        quote! {
            #[inline]
            fn #pick(&mut self, leaf: Slot, #params) -> Option<rt::Choice> {
                #cascade
                None
            }

            fn #on(&mut self, #unused #params) -> bool {
                let mut choices = [rt::Choice::default(); #leaves];
                let mut count = 0;
                for leaf in self.m.slots {
                    if Self::is_leaf(leaf) {
                        if let Some(choice) = self.#pick(leaf, #args) {
                            if choices[..count].iter().all(|earlier| earlier.row != choice.row) {
                                choices[count] = choice;
                                count += 1;
                            }
                        }
                    }
                }
                let winners = rt::resolve_conflicts(#takers, |_, _| {});
                !winners.is_empty() #count_step && { self.fire(winners, #pending); true }
            }
        }
    }

    fn choice(self, id: RowId) -> TokenStream {
        let range = |state: StateId| {
            let (first, last) = (state.0, self.chart[state].last.0);
            quote!((#first, #last))
        };
        let row = id.0;
        let source = range(self.chart[id].source);
        let domain = option(self.chart[id].domain.map(range));
        let precedence = match self.chart[id].implied {
            Some(Implied::Buffer(_)) => quote!(Buffer),
            _ if self.chart[id].is_priority => quote!(Priority),
            _ => quote!(Ordinary),
        };
        quote!(Some(rt::Choice { row: #row, source: #source, domain: #domain, precedence: rt::Precedence::#precedence }))
    }

    fn fire_together(self) -> TokenStream {
        let chart = self.chart;
        let by_row = |code: &dyn Fn(RowId) -> TokenStream| {
            let arms =
                chart.row_ids().map(|row| (row.0, code(row))).filter(|(_, code)| !code.is_empty());
            let arms = arms.map(|(row, code)| quote!(#row => { #code }));
            quote!(match choice.row { #(#arms)* _ => {} })
        };
        let announce = by_row(&|row| self.announce(row));
        let exits = by_row(&|row| self.ops(&self.program[row].exits));
        let entries = by_row(&|row| self.ops(&self.program[row].entries));
        let actions = by_row(&|row| match (
            self.sole_signal(row).map(|signal| self.pending(signal)),
            self.row_block(row),
        ) {
            (Some(pattern), actions) => quote!(if let Some(#pattern) = pending { #actions }),
            (None, actions) => actions,
        });
        let parallels = chart
            .state_ids()
            .filter(|&state| chart[state].kind == fsm_chart::StateKind::Parallel)
            .map(|state| number(state.index()));
        let finish = self.finish_if_final();
        quote! {
            #[inline]
            fn is_leaf(slot: Slot) -> bool { !::core::matches!(slot, NONE #(| #parallels)*) }

            fn fire(&mut self, winners: &[rt::Choice], pending: Option<Pending>) {
                for choice in winners { #announce }
                for choice in winners.iter().rev() { #exits }
                for choice in winners { #actions }
                for choice in winners { #entries }
                #finish
            }
        }
    }

    fn announce(self, id: RowId) -> TokenStream {
        let row = id.0;
        let source = state_id(self.chart[id].source);
        let held = format_ident!("held_{}", id.0);
        let reset = self.chart[id].hold.as_ref().map(|_| quote!(self.m.#held = 0;));
        quote!(self.steps.fired(fsm::RowId(#row), #source, self.observer); #reset)
    }
}
