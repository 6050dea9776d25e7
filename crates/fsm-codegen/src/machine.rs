//! The run-time form: its struct, its own methods, and the traits of `fsm-core`.

use fsm_chart::{StateId, VarId};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::interface::numbered;
use crate::{Generator, Module, number};

/// A field of the machine besides `vars`.
struct Field {
    name: Ident,
    /// As the main module writes it.
    ty: TokenStream,
    /// As `imp` writes it.
    start: TokenStream,
}

impl Generator<'_> {
    fn fields(self) -> Vec<Field> {
        let (chart, storage, slot) = (self.chart, self.storage, self.slot_type());
        let field = |name, ty, start| Field { name, ty, start };
        let slots = |name, count| {
            let count = number(count);
            field(name, quote!([#slot; #count]), quote!([NONE; #count]))
        };
        let clock = |name| field(name, quote!(::core::primitive::u64), quote!(0));

        let mut fields = vec![slots(format_ident!("slots"), storage.regions.len())];
        fields.extend(
            storage
                .histories
                .iter()
                .map(|(state, saved)| slots(format_ident!("history_{}", state.0), 1 + saved.len())),
        );
        fields.extend(storage.has_clock().then(|| clock(format_ident!("now"))));
        fields.extend(
            storage.stamped.iter().map(|state| clock(format_ident!("entered_{}", state.0))),
        );
        fields.extend(
            storage
                .holds
                .iter()
                .map(|row| field(format_ident!("held_{}", row.0), quote!(i32), quote!(0))),
        );
        if storage.agenda > 0 {
            let room = number(storage.agenda);
            let ty = quote!(::fsm_core::__private::Agenda<imp::Pending, #room>);
            fields.push(field(format_ident!("agenda"), ty, quote!(Default::default())));
        }
        if self.can_defer() {
            let bytes = number(chart.plan().deferrable.len() / 8 + 1);
            let ty = quote!(::fsm_core::__private::DeferredSet<#bytes>);
            fields.push(field(format_ident!("deferred"), ty, quote!(Default::default())));
        }
        fields.extend(chart.var_ids().filter(|&var| chart[var].state != StateId::ROOT).map(
            |var| {
                let start = self.rust_value(chart[var].default_value());
                field(
                    format_ident!("var_{}", var.0),
                    self.rust_type(chart[var].ty(), Module::Main),
                    start,
                )
            },
        ));
        fields
    }

    /// Each field but `vars`, with its value before the machine starts.
    pub(crate) fn field_starts(self) -> TokenStream {
        self.fields().into_iter().map(|Field { name, start, .. }| quote!(#name: #start,)).collect()
    }

    /// The field of the machine that holds `var`.
    pub(crate) fn var_field(self, var: VarId) -> TokenStream {
        match self.names.vars.get(var.index()) {
            Some(name) => quote!(vars.#name),
            None => {
                let name = format_ident!("var_{}", var.0);
                quote!(#name)
            }
        }
    }

    pub(crate) fn machine_struct(self) -> TokenStream {
        let machine = &self.names.machine;
        let fields = self.fields().into_iter().map(|Field { name, ty, .. }| quote!(#name: #ty));
        quote! {
            #[derive(::core::clone::Clone)]
            pub struct #machine { vars: Vars, #(#fields),* }
        }
    }

    pub(crate) fn machine_impls(self) -> TokenStream {
        let (machine, slot) = (&self.names.machine, self.slot_type());
        let parts = [self.own_methods(), self.machine_impl(), self.runs_impl(), self.debug_impl()];
        quote! {
            type Slot = #slot;
            const NONE: Slot = Slot::MAX;

            impl fsm::Handle for super::#machine {
                type Machine = Self;

                #[inline]
                fn machine(&self) -> &Self { self }

                #[inline]
                fn machine_mut(&mut self) -> &mut Self { self }
            }

            #(#parts)*
        }
    }

    fn own_methods(self) -> TokenStream {
        let (machine, table, inline) = (&self.names.machine, self.table(), self.inline());
        let host = quote!(host: &mut (impl super::Host + ?Sized));
        let observer = quote!(observer: &mut (impl fsm::Observer + ?Sized));
        // What is deferred may take it anywhere, and no outcome enum allows for that.
        let is_at = match self.can_defer() {
            true => quote!((self.is_in::<S>() && self.deferred.is_empty())),
            false => quote!(self.is_in::<S>()),
        };
        quote! {
            impl super::#machine {
                /// The chart as data, with its source.
                pub const TABLE: &'static fsm::Table = #table;

                /// Starts a machine: enters its initial states and runs to completion.
                #[inline]
                pub fn new(vars: super::Vars, #host) -> Self { Self::new_with(vars, host, &mut ()) }

                /// Starts a machine, and tells `observer`.
                #[inline]
                pub fn new_with(vars: super::Vars, #host, #observer) -> Self { fsm::Runs::new_with(vars, host, observer) }

                /// Takes one tick.
                #inline
                pub fn tick(&mut self, #host) -> fsm::Report { self.tick_with(host, &mut ()) }

                /// Takes one tick, and tells `observer`.
                #inline
                pub fn tick_with(&mut self, #host, #observer) -> fsm::Report { fsm::Runs::tick_with(self, host, observer) }

                /// Offers any event. The report says whether a row took it.
                #inline
                pub fn send(&mut self, event: impl Into<super::Event>, #host) -> fsm::Report { self.send_with(event, host, &mut ()) }

                /// Offers any event, and tells `observer`.
                #inline
                pub fn send_with(&mut self, event: impl Into<super::Event>, #host, #observer) -> fsm::Report {
                    fsm::Runs::send_with(self, event.into(), host, observer)
                }

                /// Runs the `exit` blocks and ends the machine.
                #[inline]
                pub fn stop(&mut self, #host) -> fsm::Report { self.stop_with(host, &mut ()) }

                /// Runs the `exit` blocks and ends the machine, and tells `observer`.
                #[inline]
                pub fn stop_with(&mut self, #host, #observer) -> fsm::Report { fsm::Runs::stop_with(self, host, observer) }

                /// Its variables.
                #[inline]
                pub fn vars(&self) -> &super::Vars { &self.vars }

                /// Its variables, to write. A write triggers nothing until the next call.
                #[inline]
                pub fn vars_mut(&mut self) -> &mut super::Vars { &mut self.vars }

                /// Whether the state `S` is active.
                #[inline]
                pub fn is_in<S: fsm::State<Machine = Self>>(&self) -> bool { fsm::Machine::is_active(self, S::ID) }

                /// The machine as a typestate, if it is in `S` and has no entry to finish after a restore.
                #[inline]
                pub fn at<S: fsm::Typestate<Machine = Self>>(&mut self) -> Option<fsm::At<S, &mut Self>> {
                    #is_at.then(|| rt::at(self))
                }

                /// Whether it has reached a top-level final state, or been stopped.
                #[inline]
                pub fn is_ended(&self) -> bool { fsm::Machine::is_ended(self) }
            }
        }
    }

    fn machine_impl(self) -> TokenStream {
        let (chart, machine, vars) = (self.chart, &self.names.machine, &self.names.vars);
        let (var_ids, states) = ((0..vars.len()).map(number), self.machine_states());
        let tests = chart.state_ids().map(|state| {
            let (id, slot, pattern) =
                (number(state.index()), self.slot_of(state), self.subtree_pattern(state));
            quote!(#id => ::core::matches!(self.slots[#slot], #pattern))
        });
        let finals = chart
            .state_ids()
            .filter(|&state| chart.ends_machine(state))
            .map(|state| number(state.index()));
        quote! {
            impl fsm::Machine for super::#machine {
                const TABLE: &'static fsm::Table = super::#machine::TABLE;
                type Vars = super::Vars;
                type Event = super::Event;
                #states

                #[inline]
                fn vars(&self) -> &super::Vars { &self.vars }

                #[inline]
                fn vars_mut(&mut self) -> &mut super::Vars { &mut self.vars }

                #[inline]
                fn set_var(vars: &mut super::Vars, var: fsm::VarId, value: fsm::Value) -> bool {
                    match var.0 {
                        #(#var_ids => fsm::Scalar::from_value(value).map(|value| vars.#vars = value).is_some(),)*
                        _ => false,
                    }
                }

                #[inline]
                fn is_active(&self, state: fsm::StateId) -> bool {
                    match state.0 { #(#tests,)* _ => false }
                }

                #[inline]
                fn typestate(&self) -> Option<fsm::StateId> {
                    (self.slots[0] != NONE).then(|| fsm::StateId(self.slots[0] as u16))
                }

                #[inline]
                fn is_ended(&self) -> bool { ::core::matches!(self.slots[0], NONE #(| #finals)*) }
            }
        }
    }

    fn runs_impl(self) -> TokenStream {
        let machine = &self.names.machine;
        let (starts, inline) = (self.field_starts(), self.inline());
        let calls = self.chart.function_ids().map(|id| {
            let (function, name) = (&self.chart[id], &self.names.functions[id.index()]);
            let (index, args) = (number(id.index()), numbered("a", function.params.len()));
            let call = quote!(super::Host::#name(host #(, fsm::Scalar::from_value(#args)?)*));
            match function.result {
                Some(_) => quote!((#index, &[#(#args),*]) => Some(fsm::Scalar::to_value(#call))),
                None => quote!((#index, &[#(#args),*]) => { #call; None }),
            }
        });
        let observer = quote!(observer: &mut (impl fsm::Observer + ?Sized));
        quote! {
            impl<H: super::Host + ?Sized> fsm::Runs<H> for super::#machine {
                fn new_with(vars: super::Vars, host: &mut H, #observer) -> Self {
                    let mut machine = Self { vars, #starts };
                    Step::new(&mut machine, host, observer).start();
                    machine
                }

                #inline
                fn tick_with(&mut self, host: &mut H, #observer) -> fsm::Report { Step::new(self, host, observer).tick() }

                #inline
                fn send_with(&mut self, event: super::Event, host: &mut H, #observer) -> fsm::Report {
                    Step::new(self, host, observer).send(event)
                }

                fn stop_with(&mut self, host: &mut H, #observer) -> fsm::Report { Step::new(self, host, observer).stop() }

                #[inline]
                fn call(host: &mut H, function: fsm::FnId, args: &[fsm::Value]) -> Option<fsm::Value> {
                    match (function.0, args) { #(#calls,)* _ => None }
                }
            }
        }
    }

    fn debug_impl(self) -> TokenStream {
        let machine = &self.names.machine;
        quote! {
            impl ::core::fmt::Debug for super::#machine {
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result { rt::debug(self, &self.vars, f) }
            }
        }
    }
}
