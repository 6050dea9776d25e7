//! What a machine that was restored to an edited chart runs at the start of its next call.

use fsm_chart::{Deferred, StateId};
use proc_macro2::TokenStream;
use quote::quote;

use super::code::Place;
use crate::Generator;
use crate::table::state_id;

impl Generator<'_> {
    pub(crate) fn can_defer(self) -> bool {
        !self.chart.plan().deferrable.is_empty()
    }

    /// Goes at the start of a call.
    pub(super) fn run_deferred(self) -> Option<TokenStream> {
        self.can_defer().then(|| {
            quote! {
                if !self.m.deferred.is_empty() {
                    // A step of its own, so that this one need not live in memory for the sake of a cold call.
                    let report = Step::new(self.m, self.host, self.observer).deferred();
                    self.progress.follow(report);
                }
            }
        })
    }

    pub(super) fn deferred_method(self) -> TokenStream {
        if !self.can_defer() {
            return quote!();
        }
        let chart = self.chart;
        let exits = chart.state_ids().rev().filter_map(|state| {
            let (block, heard) =
                (self.block(&chart[state].exit, Place::state(state)), state_id(state));
            self.if_deferred(Deferred::Exit(state), &quote!(#block self.observer.exited(#heard);))
        });
        let states = chart.state_ids().filter(|&state| !chart[state].kind.is_history());
        let entries = states.flat_map(|state| self.set_up(state).chain(self.defaults(state)));
        let entries = entries.filter_map(|(work, code)| self.if_deferred(work, &code));
        let finish_if_final = self.finish_if_final();
        quote! {
            #[cold]
            #[inline(never)]
            fn deferred(mut self) -> fsm::Report {
                let deferred = ::core::mem::take(&mut self.m.deferred);
                #(#exits)* #(#entries)* #finish_if_final
                self.settle();
                self.progress.report(false)
            }
        }
    }

    /// The blocks of the `initial` of `state`, and of its histories' defaults.
    fn defaults(self, state: StateId) -> impl Iterator<Item = (Deferred, TokenStream)> {
        let owners = [state].into_iter().chain(self.chart[state].histories.iter().copied());
        owners.map(move |owner| {
            (
                Deferred::Initial(owner),
                self.block(&self.chart[owner].initial.block, Place::state(state)),
            )
        })
    }

    fn if_deferred(self, work: Deferred, code: &TokenStream) -> Option<TokenStream> {
        let index = self.chart.plan().deferrable.binary_search(&work).ok()?;
        Some(quote!(if deferred.contains(#index) { #code }))
    }
}
