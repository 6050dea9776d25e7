//! Takes the machine's fields apart and puts them together, for saves and snapshots.

use fsm_chart::Signal;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::{Generator, number};

impl Generator<'_> {
    pub(crate) fn parts_impl(self) -> TokenStream {
        let chart = self.chart;
        let machine = &self.names.machine;
        let mut reads = Vec::new();
        let mut gives = Vec::new();
        let mut puts = Vec::new();
        for var in chart.var_ids() {
            let id = var.0;
            let field = self.var_field(var);
            let wrapped = self.wrapped(chart[var].ty(), quote!(self.#field));
            let unwrapped = self.unwrapped(chart[var].ty(), quote!(value));
            reads.push(quote!(#id => Some(#wrapped)));
            gives.push(quote!(give(Part::Var(fsm::VarId(#id), #wrapped));));
            puts.push(quote!(Part::Var(fsm::VarId(#id), value) => return #unwrapped.map(|value| self.#field = value).is_some()));
        }
        for state in &self.program.clocks {
            let id = state.0;
            let field = format_ident!("entered_{}", state.0);
            gives.push(
                quote!(give(Part::Elapsed(fsm::StateId(#id), rt::elapsed(self.now, self.#field)));),
            );
            puts.push(quote!(Part::Elapsed(fsm::StateId(#id), ticks) => self.#field = self.now - ticks as u64));
        }
        for row in self.counts() {
            let id = row.0;
            let field = format_ident!("held_{}", row.0);
            gives.push(quote!(give(Part::Held(fsm::RowId(#id), self.#field));));
            puts.push(quote!(Part::Held(fsm::RowId(#id), count) => self.#field = count));
        }
        for parent in self.with_history() {
            let id = parent.0;
            let field = format_ident!("history_{id}");
            let slots = self.slots.saved_by(parent).map(number);
            let places = (0..).map(number);
            let arms = slots
                .zip(places)
                .map(|(slot, place)| quote!(#slot => self.#field[#place] = state.0 as Slot));
            gives.push(quote!(deepest(&self.#field).for_each(|state| give(Part::Remembered(fsm::StateId(#id), state)));));
            puts.push(quote! {
                Part::Remembered(fsm::StateId(#id), state) => match SLOT_OF[state.index()] {
                    #(#arms,)*
                    _ => return false,
                }
            });
        }
        if self.program.capacity.agenda > 0 {
            gives.push(give_agenda());
            puts.push(self.put_agenda());
        }
        let deferrable = self.can_defer().then(|| {
            gives.push(quote! {
                if !self.deferred.is_empty() {
                    let deferred = (0..DEFERRABLE.len()).filter(|&index| self.deferred.contains(index));
                    deferred.for_each(|index| give(Part::Deferred(DEFERRABLE[index])));
                }
            });
            puts.push(quote!(Part::Deferred(work) => return DEFERRABLE.binary_search(&work).map(|index| self.deferred.insert(index)).is_ok()));
            let all = self.program.deferrable.iter().map(|&work| crate::table::deferred(work));
            quote!(const DEFERRABLE: &[fsm::Deferred] = &[#(#all),*];)
        });
        let slot_of = chart.state_ids().map(|state| self.slots.of(state));
        let starts = self.field_starts();
        let var_names = chart.states[0].vars.iter().map(|&var| &chart[var].decl.name);
        let wind_clock = self.has_clock().then(|| quote!(blank.now = i32::MAX as u64;));
        quote! {
            #deferrable

            impl fsm::Variables for super::#machine {
                #[inline]
                fn get(&self, var: fsm::VarId) -> Option<fsm::Value> {
                    match var.0 { #(#reads,)* _ => None }
                }

                fn table(&self) -> Option<&'static fsm::Table> { Some(Self::TABLE) }

                fn parts(&self, give: &mut dyn FnMut(fsm::Part<'_>)) {
                    use fsm::Part;
                    fn deepest(slots: &[Slot]) -> impl Iterator<Item = fsm::StateId> + '_ {
                        slots.iter().filter(|&&slot| slot != NONE).map(|&slot| fsm::StateId(slot as u16))
                    }
                    deepest(&self.slots).for_each(|state| give(Part::Active(state)));
                    #(#gives)*
                }
            }

            impl rt::Parts for super::#machine {
                fn blank() -> Self {
                    let mut blank = Self { vars: Default::default(), #starts };
                    #wind_clock
                    blank
                }

                fn put(&mut self, part: fsm::Part<'_>) -> bool {
                    use fsm::Part;
                    const SLOT_OF: &[usize] = &[#(#slot_of),*];
                    match part {
                        Part::Active(state) => self.slots[SLOT_OF[state.index()]] = state.0 as Slot,
                        #(#puts,)*
                        _ => return false,
                    }
                    true
                }
            }

            fsm::__impl_serde!(super::#machine, super::Vars, &[#(#var_names),*]);
        }
    }

    /// Outcome enums count on no other events being delayed than those that the chart delays.
    fn put_agenda(self) -> TokenStream {
        let delayed = self
            .program
            .capacity
            .delayed
            .iter()
            .map(|&event| crate::table::signal(Signal::Event(event)));
        let capacity = self.chart.capacity;
        quote! {
            Part::Waiting(ticks, fsm::Signal::Timer(timer), _) => self.agenda.arm(self.now, ticks, Pending::Timer(timer.0)),
            Part::Waiting(ticks, signal @ fsm::Signal::Event(event), payload) => {
                let has_room = self.agenda.count(|waiting| ::core::matches!(waiting, Pending::Event(_))) < #capacity;
                match fsm::ChartEvent::from_parts(event, payload) {
                    Some(event) if has_room && [#(#delayed),*].contains(&signal) => self.agenda.arm(self.now, ticks, Pending::Event(event)),
                    _ => return false,
                }
            }
        }
    }
}

fn give_agenda() -> TokenStream {
    quote! {
        for (ticks, waiting) in self.agenda.waiting(self.now) {
            match waiting {
                Pending::Event(event) => fsm::ChartEvent::with_parts(event, |id, payload| give(Part::Waiting(ticks, fsm::Signal::Event(id), payload))),
                Pending::Timer(timer) => give(Part::Waiting(ticks, fsm::Signal::Timer(fsm::TimerId(timer)), &[])),
                Pending::Done(_) | Pending::Failed(_) => {}
            }
        }
    }
}
