//! The run-time form: its struct, its own methods, and the traits of `fsm-core`.

use fsm_chart::{RowId, StateId, VarId};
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
        let chart = self.chart;
        let program = self.program;
        let slot = self.slot_type();
        let mut fields = Vec::new();
        let mut add = |name: String, ty, start| {
            fields.push(Field { name: format_ident!("{name}"), ty, start });
        };
        let histories = self
            .with_history()
            .map(|state| (format!("history_{}", state.0), self.slots.saved_by(state).count()));
        for (name, count) in [("slots".into(), self.slots.len())].into_iter().chain(histories) {
            add(name, quote!([#slot; #count]), quote!([NONE; #count]));
        }
        let clocks = program.clocks.iter().map(|state| format!("entered_{}", state.0));
        for name in self.has_clock().then(|| "now".into()).into_iter().chain(clocks) {
            add(name, quote!(::core::primitive::u64), quote!(0));
        }
        for row in self.counts() {
            add(format!("held_{}", row.0), quote!(i32), quote!(0));
        }
        if let room @ 1.. = program.capacity.agenda {
            let ty = quote!(::fsm_core::__private::Agenda<imp::Pending, #room>);
            add("agenda".into(), ty, quote!(Default::default()));
        }
        if self.can_defer() {
            let bytes = program.deferrable.len() / 8 + 1;
            let ty = quote!(::fsm_core::__private::DeferredSet<#bytes>);
            add("deferred".into(), ty, quote!(Default::default()));
        }
        for var in chart.var_ids().skip(self.names.vars.len()) {
            let ty = self.rust_type(chart[var].ty(), Module::Main);
            add(format!("var_{}", var.0), ty, self.rust_value(chart[var].default_value()));
        }
        fields
    }

    pub(crate) fn with_history(self) -> impl Iterator<Item = StateId> {
        self.chart.state_ids().filter(|&state| !self.chart[state].histories.is_empty())
    }

    /// The transitions with a `for`.
    pub(crate) fn counts(self) -> impl Iterator<Item = RowId> {
        self.program.states.iter().flat_map(|state| &state.counts).copied()
    }

    pub(crate) fn can_defer(self) -> bool {
        !self.program.deferrable.is_empty()
    }

    /// Where the starts of tasks begin among the work that can be deferred, if there are any.
    pub(crate) fn first_deferred_task(self) -> Option<usize> {
        self.program.deferrable.iter().position(|work| matches!(work, fsm_chart::Deferred::Task(_)))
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
        let machine = &self.names.machine;
        let slot = self.slot_type();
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
        let machine = &self.names.machine;
        let table = self.table();
        let inline = self.inline();
        let host = quote!(host: &mut (impl super::Host + ?Sized));
        let observer = quote!(observer: &mut (impl fsm::Observer + ?Sized));
        // What is deferred may take it anywhere, and no outcome enum allows for that.
        let is_at = match self.can_defer() {
            true if let Some(tasks) = self.first_deferred_task() => {
                quote!((self.is_in::<S>() && !self.deferred.has_any_before(#tasks)))
            }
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
                pub fn tick_with(&mut self, #host, #observer) -> fsm::Report { Call::new(self, host, observer).tick() }

                /// Takes one tick in which the clock moves by `ticks`. With 0 it does nothing.
                #[inline]
                pub fn advance(&mut self, ticks: u32, #host) -> fsm::Report { self.advance_with(ticks, host, &mut ()) }

                /// Takes a long step, and tells `observer`.
                #[inline]
                pub fn advance_with(&mut self, ticks: u32, #host, #observer) -> fsm::Report {
                    match ticks {
                        0 => Default::default(),
                        1 => self.tick_with(host, observer),
                        _ => Call::new(self, host, observer).advance(ticks.min(i32::MAX as u32)),
                    }
                }

                /// Offers any event. The report says whether a transition took it.
                #inline
                pub fn send(&mut self, event: impl Into<super::Event>, #host) -> fsm::Report { self.send_with(event, host, &mut ()) }

                /// Offers any event, and tells `observer`.
                #inline
                pub fn send_with(&mut self, event: impl Into<super::Event>, #host, #observer) -> fsm::Report {
                    Call::new(self, host, observer).send(event.into())
                }

                /// Runs the `exit` blocks and ends the machine.
                #[inline]
                pub fn stop(&mut self, #host) -> fsm::Report { self.stop_with(host, &mut ()) }

                /// Runs the `exit` blocks and ends the machine, and tells `observer`.
                #[inline]
                pub fn stop_with(&mut self, #host, #observer) -> fsm::Report { Call::new(self, host, observer).stop() }

                /// Its variables.
                #[inline]
                pub fn vars(&self) -> &super::Vars { &self.vars }

                /// Its variables, to write. A write triggers nothing until the next call.
                #[inline]
                pub fn vars_mut(&mut self) -> &mut super::Vars { &mut self.vars }

                /// Whether the state `S` is active.
                #[inline]
                pub fn is_in<S: fsm::State<Machine = Self>>(&self) -> bool { fsm::Step::is_active(self, S::ID) }

                /// The machine as a typestate, if it is in `S` and has no entry to finish after a restore.
                #[inline]
                pub fn at<S: fsm::Typestate<Machine = Self>>(&mut self) -> Option<fsm::At<S, &mut Self>> {
                    #is_at.then(|| rt::at(self))
                }

                /// Whether it has reached a top-level final state, or been stopped.
                #[inline]
                pub fn is_ended(&self) -> bool { fsm::Step::is_ended(self) }
            }
        }
    }

    fn machine_impl(self) -> TokenStream {
        let chart = self.chart;
        let machine = &self.names.machine;
        let vars = &self.names.vars;
        let var_ids = (0..vars.len()).map(number);
        let values = chart.vars.iter().map(|var| self.unwrapped(var.ty(), quote!(value)));
        let shared_event = self.shared_event_method();
        let states = self.machine_states();
        let state_ids = (0..chart.states.len()).map(number);
        let tests = chart.state_ids().map(|state| self.is_active(&quote!(self), state));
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
                #shared_event

                #[inline]
                fn set_var(vars: &mut super::Vars, var: fsm::VarId, value: fsm::Value) -> bool {
                    match var.0 {
                        #(#var_ids => #values.map(|value| vars.#vars = value).is_some(),)*
                        _ => false,
                    }
                }

            }

            impl fsm::Step for super::#machine {
                type Machine = Self;

                fsm::__save_method!();

                #[inline(always)]
                fn step<H: ?Sized>(&mut self, input: fsm::Input<super::Event>, host: &mut H, observer: &mut (impl fsm::Observer + ?Sized)) -> fsm::Report
                where
                    Self: fsm::Runs<H>,
                {
                    fsm::Runs::run(self, input, host, observer)
                }

                #[inline]
                fn vars(&self) -> &super::Vars { &self.vars }

                #[inline]
                fn vars_mut(&mut self) -> &mut super::Vars { &mut self.vars }

                #[inline]
                fn is_active(&self, state: fsm::StateId) -> bool {
                    match state.0 { #(#state_ids => #tests,)* _ => false }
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
        let starts = self.field_starts();
        let calls = self.chart.function_ids().map(|id| {
            let function = &self.chart[id];
            let name = self.host_function(id);
            let index = number(id.index());
            let args = numbered("a", function.params.len());
            let values =
                function.params.iter().zip(&args).map(|(param, arg)| self.unwrapped(param.ty, arg));
            let call = quote!(#name(host #(, #values?)*));
            match function.result.map(|ty| self.wrapped(ty, &call)) {
                Some(answer) => quote!((#index, &[#(#args),*]) => Some(#answer)),
                None => quote!((#index, &[#(#args),*]) => { #call; None }),
            }
        });
        let observer = quote!(observer: &mut (impl fsm::Observer + ?Sized));
        quote! {
            impl<H: super::Host + ?Sized> fsm::Runs<H> for super::#machine {
                fn new_with(vars: super::Vars, host: &mut H, #observer) -> Self {
                    let mut machine = Self { vars, #starts };
                    Call::new(&mut machine, host, observer).start();
                    machine
                }

                #[inline(always)]
                fn run(&mut self, input: fsm::Input<super::Event>, host: &mut H, #observer) -> fsm::Report {
                    match input {
                        fsm::Input::Tick => self.tick_with(host, observer),
                        fsm::Input::Advance(ticks) => self.advance_with(ticks, host, observer),
                        fsm::Input::Send(event) => self.send_with(event, host, observer),
                        fsm::Input::Stop => self.stop_with(host, observer),
                    }
                }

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
