//! The methods that hold, drop and offer again the events of `buffer`s.

use fsm_chart::model::Slot;
use fsm_chart::{EventId, Signal};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::interface::numbered;
use crate::{Generator, Module};

pub(super) fn method(verb: &str, event: EventId) -> Ident {
    format_ident!("{verb}_event_{}", event.0)
}

impl Generator<'_> {
    pub(super) fn buffer_methods(self) -> TokenStream {
        if !self.program.has_buffers {
            return quote!();
        }
        let slots = || self.chart.slots();
        let methods = slots().map(|(event, slot)| self.slot_methods(event, slot));
        let ranks = slots().map(|(_, slot)| {
            let [is_held, rank] = [slot.is_held, slot.rank].map(|var| self.var_field(var));
            quote!(if self.m.#is_held { self.m.#rank } else { 0 })
        });
        let places = 0..slots().count();
        let count = places.len();
        let offers = slots().map(|(event, _)| method("reoffer", event));
        quote! {
            #(#methods)*

            /// Of each slot, or 0 if it is empty.
            #[inline]
            fn ranks(&self) -> [i32; #count] { [#(#ranks),*] }

            #[inline]
            fn reoffer(&mut self) -> bool {
                let Some(last) = self.reoffered.take() else { return false };
                let held = self.ranks().into_iter().zip(0_usize..).filter(|held| held.0 > last);
                let Some((rank, place)) = held.min() else { return false };
                if self.steps.is_spent() || !self.steps.step(self.observer) { return false; }
                self.reoffered = Some(rank);
                self.is_reoffering = true;
                match place { #(#places => self.#offers(),)* _ => {} }
                self.is_reoffering = false;
                true
            }
        }
    }

    fn slot_methods(self, event: EventId, slot: &Slot) -> TokenStream {
        let [hold, drop, release, reoffer] =
            ["hold", "drop", "release", "reoffer"].map(|verb| method(verb, event));
        let [is_held, rank] = [slot.is_held, slot.rank].map(|var| self.var_field(var));
        let params = numbered("p", slot.payload.len());
        let types =
            slot.payload.iter().map(|&var| self.rust_type(self.chart[var].ty(), Module::Child));
        let fields = Vec::from_iter(slot.payload.iter().map(|&var| self.var_field(var)));
        let value = self.event_with_params(event);
        let held = quote!({ #(let #params = self.m.#fields;)* #value });
        let timer = slot.timer.map(|timer| self.pending(Signal::Timer(timer))).into_iter();
        quote! {
            fn #hold(&mut self #(, #params: #types)*) -> bool {
                if !self.is_reoffering {
                    self.#drop();
                    self.m.#rank = self.ranks().into_iter().fold(0, i32::max).saturating_add(1);
                    #(self.m.#fields = #params;)*
                }
                self.m.#is_held = true;
                !self.is_reoffering
            }

            fn #drop(&mut self) {
                if self.m.#is_held {
                    fsm::ChartEvent::with_parts(#held, |id, payload| self.observer.dropped(id, payload));
                }
                self.#release();
            }

            fn #release(&mut self) {
                self.m.#is_held = false;
                #(self.m.agenda.cancel(|pending| ::core::matches!(pending, #timer));)*
            }

            fn #reoffer(&mut self) {
                self.m.#is_held = false;
                self.offer_event(#held);
                if !self.m.#is_held { self.#release(); }
            }
        }
    }
}
