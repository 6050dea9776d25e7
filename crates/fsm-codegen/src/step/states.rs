//! Entering and exiting states. Each state `S` gets those of these methods that it has a use for:
//!
//! | | |
//! |---|---|
//! | `enter_S`, `exit_S` | the state alone |
//! | `start_S` | enter it, then its defaults |
//! | `clear_S` | exit everything below it |
//! | `leave_S` | save its history, clear it, exit it |
//! | `resume_H`, `restore_S` | go back to what a history state remembers |
//! | `is_done_S` | whether a parallel state's regions are all done |

use std::iter;

use fsm_chart::{Deferred, Signal, StateId, StateKind};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::code::Place;
use crate::storage::has_deep_history;
use crate::table::state_id;
use crate::{Generator, number};

impl Generator<'_> {
    pub(super) fn state_methods(self) -> TokenStream {
        let chart = self.chart;
        let methods =
            chart.state_ids().map(|state| match (chart[state].kind, chart[state].parent) {
                (StateKind::History { deep }, Some(parent)) => {
                    self.resume_method(state, parent, deep)
                }
                (kind, _) => {
                    let (enter, exit) = (self.enter_method(state), self.exit_method(state));
                    let of_parent = (!kind.is_leaf()).then(|| self.parent_methods(state));
                    quote!(#enter #exit #of_parent)
                }
            });
        let clear_agenda =
            (self.storage.agenda > 0).then(|| quote!(self.m.agenda = Default::default();));
        quote! {
            #(#methods)*

            fn finish(&mut self) {
                self.leave_0();
                #clear_agenda
            }
        }
    }

    /// `self.verb_S();`
    pub(super) fn call(self, verb: &str, state: StateId) -> TokenStream {
        let method = format_ident!("{verb}_{}", state.0);
        quote!(self.#method();)
    }

    /// Exits `state` and all below it.
    pub(super) fn leave(self, state: StateId) -> TokenStream {
        self.call(if self.chart[state].kind.is_leaf() { "exit" } else { "leave" }, state)
    }

    /// Enters `state` and its defaults.
    fn start(self, state: StateId) -> TokenStream {
        self.call(if self.chart[state].kind.is_leaf() { "enter" } else { "start" }, state)
    }

    /// Ends the machine if it has just entered a top-level final state, which it then keeps showing.
    pub(super) fn finish_if_final(self) -> TokenStream {
        let has_end =
            self.chart[StateId::ROOT].children.iter().any(|&state| self.chart.ends_machine(state));
        let finish = quote! {
            if self.m.is_ended() {
                let reached = self.m.slots[0];
                self.finish();
                self.m.slots[0] = reached;
            }
        };
        if has_end { finish } else { quote!() }
    }

    /// Enters what lies between `state`, which is active, and `targets`. `is_fresh` is Rust for
    /// whether `state` has just been entered.
    pub(super) fn enter_toward(
        self,
        state: StateId,
        targets: &[StateId],
        is_fresh: &TokenStream,
    ) -> TokenStream {
        let steps = self.chart.descend(state, targets).map(|(child, below)| {
            if self.chart[child].kind.is_history() {
                let method = format_ident!("resume_{}", child.0);
                quote!(self.#method(#is_fresh);)
            } else if below.is_empty() {
                self.start(child)
            } else {
                [self.call("enter", child), self.enter_toward(child, below, &quote!(true))]
                    .into_iter()
                    .collect()
            }
        });
        steps.collect()
    }

    fn enter_method(self, id: StateId) -> TokenStream {
        let (method, slot, index) =
            (format_ident!("enter_{}", id.0), self.slot_of(id), number(id.index()));
        let entered = format_ident!("entered_{}", id.0);
        let stamp =
            self.storage.stamped.contains(&id).then(|| quote!(self.m.#entered = self.m.now;));
        let (steps, inline) = (self.set_up(id).map(|(_, code)| code), self.inline());
        quote! {
            #inline
            fn #method(&mut self) {
                self.m.slots[#slot] = #index;
                #stamp
                #(#steps)*
            }
        }
    }

    /// What entering a state does once it is active, in order, with the work that each step is part of.
    pub(super) fn set_up(self, id: StateId) -> impl Iterator<Item = (Deferred, TokenStream)> {
        let (chart, state, place) = (self.chart, &self.chart[id], Place::state(id));
        let (entry, heard) = (Deferred::Enter(id), state_id(id));
        let vars = state.vars.iter().filter(move |_| id != StateId::ROOT).map(move |&var| {
            let field = self.var_field(var);
            let start = self.value_or(&chart[var].start, chart[var].ty().zero(), place);
            (Deferred::Var(var), quote!(self.m.#field = #start;))
        });
        let timers = state.timers.iter().map(move |&timer| {
            let pending = self.pending(Signal::Timer(timer));
            let arm = quote!(self.m.agenda.arm(self.m.now, value, #pending););
            let place = Place::row(id, chart[timer].rows[0]);
            (Deferred::Timer(timer), self.with_value(&chart[timer].delay, place, &arm))
        });
        let done = (state.kind == StateKind::Final).then(|| (entry, self.announce_done(id)));
        iter::once((entry, quote!(self.observer.entered(#heard);)))
            .chain(vars)
            .chain([(entry, self.block(&state.enter, place))])
            .chain(timers)
            .chain(done)
    }

    fn announce_done(self, reached: StateId) -> TokenStream {
        let awaited =
            self.chart.completed_by(reached).filter(|&state| self.chart.awaits_done(state));
        let posts = awaited.map(|state| {
            let (is_done, pending) = (self.is_done(state), self.pending(Signal::Done(state)));
            let fault = Place::state(reached).fault(&quote!(QueueFull));
            quote!(if #is_done && !self.inner.push(#pending) { #fault })
        });
        posts.collect()
    }

    fn is_done(self, state: StateId) -> TokenStream {
        let chart = self.chart;
        if chart[state].kind == StateKind::Parallel {
            let method = format_ident!("is_done_{}", state.0);
            return quote!(self.#method());
        }
        let finals =
            chart[state].children.iter().filter(|&&child| chart[child].kind == StateKind::Final);
        let (slot, finals) = (self.slot_of(state), finals.map(|child| number(child.index())));
        quote!((false #(|| self.m.slots[#slot] == #finals)*))
    }

    fn exit_method(self, id: StateId) -> TokenStream {
        let (chart, state) = (self.chart, &self.chart[id]);
        let (method, slot, heard) =
            (format_ident!("exit_{}", id.0), self.slot_of(id), state_id(id));
        let block = self.block(&state.exit, Place::state(id));
        let timers = state.timers.iter().map(|&timer| self.pending(Signal::Timer(timer)));
        let cancel = (!state.timers.is_empty()).then(
            || quote!(self.m.agenda.cancel(|pending| ::core::matches!(pending, #(#timers)|*));),
        );
        let holds = state
            .rows
            .iter()
            .filter(|&&row| chart[row].hold.is_some())
            .map(|row| format_ident!("held_{}", row.0));
        let inline = self.inline();
        let left_in = match state
            .parent
            .filter(|_| !chart.is_region(id))
            .map(|parent| number(parent.index()))
        {
            Some(parent) => quote!(#parent),
            None => quote!(NONE),
        };
        quote! {
            #inline
            fn #method(&mut self) {
                #block #cancel
                #(self.m.#holds = 0;)*
                self.m.slots[#slot] = #left_in;
                self.observer.exited(#heard);
            }
        }
    }

    /// `code` for every region of `state`, or for the one child that `slot` is in.
    fn for_children(
        self,
        state: StateId,
        slot: &TokenStream,
        code: impl Fn(StateId) -> TokenStream,
    ) -> Vec<TokenStream> {
        let children = self.chart[state].children.iter().copied();
        if self.chart[state].kind == StateKind::Parallel {
            return children.map(code).collect();
        }
        let (patterns, code) =
            (children.clone().map(|child| self.subtree_pattern(child)), children.map(code));
        vec![quote!(match #slot { #(#patterns => { #code })* _ => {} })]
    }

    fn parent_methods(self, id: StateId) -> TokenStream {
        let (chart, state, slot) = (self.chart, &self.chart[id], self.slot_of(id));
        let [start, clear, leave, restore, is_done, history] =
            ["start", "clear", "leave", "restore", "is_done", "history"]
                .map(|verb| format_ident!("{verb}_{}", id.0));
        let (enter, exit) = (self.call("enter", id), self.call("exit", id));
        let (initial, inline) = (self.block(&state.initial.block, Place::state(id)), self.inline());
        let defaults = self.enter_toward(id, &state.initial.targets, &quote!(true));
        let exits = self
            .for_children(id, &quote!(self.m.slots[#slot]), |child| self.leave(child))
            .into_iter()
            .rev();
        let save = self.storage.histories.get(&id).map(|saved| {
            let saved = saved.clone().map(number);
            quote!(self.m.#history = [self.m.slots[#slot] #(, self.m.slots[#saved])*];)
        });
        let restore = chart.lineage(id).any(|above| has_deep_history(chart, above)).then(|| {
            let entries = self.for_children(id, &quote!(slots[#slot]), |child| {
                let (enter, restore) =
                    (self.call("enter", child), format_ident!("restore_{}", child.0));
                if chart[child].kind.is_leaf() {
                    enter
                } else {
                    quote!(#enter self.#restore(slots);)
                }
            });
            quote!(fn #restore(&mut self, slots: &[Slot]) { #(#entries)* })
        });
        let is_done = (state.kind == StateKind::Parallel).then(|| {
            let regions = state.children.iter().map(|&region| self.is_done(region));
            quote!(fn #is_done(&self) -> bool { #(#regions)&&* })
        });
        quote! {
            #inline
            fn #start(&mut self) { #enter #initial #defaults }

            #inline
            fn #clear(&mut self) { #(#exits)* }

            #inline
            fn #leave(&mut self) { #save self.#clear(); #exit }

            #restore #is_done
        }
    }

    fn resume_method(self, id: StateId, parent: StateId, deep: bool) -> TokenStream {
        let (method, field) =
            (format_ident!("resume_{}", id.0), format_ident!("history_{}", parent.0));
        let default = &self.chart[id].initial;
        let block = self.block(&default.block, Place::state(parent));
        let defaults = self.enter_toward(parent, &default.targets, &quote!(is_fresh));
        let restore = if deep {
            let (own, count, restore) = (
                self.slot_of(parent),
                number(self.storage.regions.len()),
                format_ident!("restore_{}", parent.0),
            );
            let saved = &self.storage.histories[&parent];
            let (first, end) = (number(saved.start), number(saved.end));
            vec![quote! {
                let mut slots = [NONE; #count];
                slots[#own] = saved[0];
                slots[#first..#end].copy_from_slice(&saved[1..]);
                self.#restore(&slots);
            }]
        } else {
            self.for_children(parent, &quote!(saved[0]), |child| self.start(child))
        };
        quote! {
            fn #method(&mut self, is_fresh: bool) {
                let saved = self.m.#field;
                if saved[0] == NONE {
                    if is_fresh { #block }
                    #defaults
                } else {
                    #(#restore)*
                }
            }
        }
    }
}
