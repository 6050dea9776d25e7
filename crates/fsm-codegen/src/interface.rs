//! What the game writes against: the chart's enums, `Vars`, `Host` and the events.

use fsm_chart::model::{Param, TaskCall};
use fsm_chart::{EnumId, EventId, FnId, StateId};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::{Generator, Module, docs, names, number};

impl Generator<'_> {
    pub(crate) fn interface(self) -> TokenStream {
        let chart = self.chart;
        let names = self.names;
        let imports = self.imports();
        let enums =
            chart.enum_ids().filter(|&id| self.declares_enum(id)).map(|id| self.enumeration(id));
        let fields = self.vars_in_view().into_iter().map(|id| {
let name = &names.vars[id.index()];
let ty = self.rust_type(chart[id].ty(), Module::Main);
if Some(id) == chart.preset_var {
return quote!(#[doc = "The agent's preset."] pub #name: ::fsm_core::ActivePreset<#ty>);
}
let docs = docs(&chart[id].decl.docs, "A variable of the chart.");
quote!(#docs pub #name: #ty)
});
        let functions = self.own_functions().map(|id| self.host_method(id));
        let bases = self.direct_libraries().into_iter().map(|file| self.path_to(file));
        let events = self.events_in_view();
        let variants = events.iter().map(|&event| self.event_item(event, Module::Main));
        let structs = events.iter().map(|&event| self.event_item(event, Module::Child));
        let derives = derives();
        quote! {
            #imports
            #(#enums)*

            /// The variables. A machine's `Default` gives their start values.
            #derives
            pub struct Vars { #(#fields),* }

            /// What the game supplies. A host is borrowed for one call and never stored.
            pub trait Host: #(self::#bases Host)+* { #(#functions)* }

            /// Any of the events.
            #derives
            pub enum Event { #(#variants),* }

            /// Each event as a type of its own, which typestates can check.
            pub mod event { #(#structs)* }
        }
    }

    fn own_functions(self) -> impl Iterator<Item = FnId> {
        self.chart.function_ids().filter(move |&id| self.is_own(&self.chart[id].decl))
    }

    fn host_method(self, id: FnId) -> TokenStream {
        let function = &self.chart[id];
        let name = &self.names.functions[id.index()];
        let params = names::params(&function.params);
        let types = self.types(&function.params, Module::Main);
        let result = function.result.map(|ty| self.rust_type(ty, Module::Main)).into_iter();
        let (docs, body) = match function.task {
            None => (docs(&function.decl.docs, "A function of the chart."), quote!(;)),
            Some(TaskCall::Poll) => {
                (docs(&function.decl.docs, "Does one tick of a task."), quote!(;))
            }
            Some(TaskCall::Start) => {
                (docs("", "The task starts, or a save is restored while it runs."), quote!({}))
            }
            Some(TaskCall::Cancel) => {
                (docs("", "The task's state is left before it has ended."), quote!({}))
            }
        };
        quote!(#docs fn #name(&mut self #(, #params: #types)*) #(-> #result)* #body)
    }

    /// The path of a function in its `Host` trait, for a child module.
    pub(crate) fn host_function(self, id: FnId) -> TokenStream {
        let path = self.path_to(self.chart.file_at(self.chart[id].decl.span));
        let name = &self.names.functions[id.index()];
        quote!(super::#path Host::#name)
    }

    /// A trait with no functions of its own needs no `impl` from the game.
    pub(crate) fn host_impl(self) -> TokenStream {
        let bases =
            Vec::from_iter(self.direct_libraries().into_iter().map(|file| self.path_to(file)));
        let is_plain_machine = bases.is_empty() && self.home == 0 && !self.chart.is_library;
        match self.own_functions().next() {
            Some(_) => quote!(),
            None if is_plain_machine => quote!(impl super::Host for () {}),
            None => quote!(impl<H: ?Sized #(+ super::#bases Host)*> super::Host for H {}),
        }
    }

    fn types(self, params: &[Param], from: Module) -> Vec<TokenStream> {
        params.iter().map(|param| self.rust_type(param.ty, from)).collect()
    }

    fn enumeration(self, id: EnumId) -> TokenStream {
        let name = &self.names.enums[id.index()];
        let variants = &self.names.variants[id.index()];
        let docs = docs(&self.chart[id].decl.docs, "An enum of the chart.");
        let derives = derives();
        quote! {
            #docs #derives
            #[derive(::core::cmp::Eq, ::core::hash::Hash)]
            pub enum #name { #(#[doc = "A variant."] #variants),* }
        }
    }

    /// The event's variant for the main module, or its struct for a child.
    fn event_item(self, id: EventId, from: Module) -> TokenStream {
        let event = &self.chart[id];
        let name = &self.names.events[id.index()];
        let docs = docs(&event.decl.docs, &format!("The event `{}`.", event.decl.name));
        let fields = names::params(&event.params);
        let types = self.types(&event.params, from);
        let derives = derives();
        match (from, fields.is_empty()) {
            (Module::Child, _) if !self.is_own(&event.decl) => {
                let path = self.path_to(self.chart.file_at(event.decl.span));
                let theirs = names::shared_event(&event.decl.name);
                quote!(pub use super::#path event::#theirs as #name;)
            }
            (Module::Main, true) => quote!(#docs #name),
            (Module::Main, false) => {
                quote!(#docs #name { #(#[doc = "Payload."] #fields: #types),* })
            }
            (Module::Child, true) => quote!(#docs #derives pub struct #name;),
            (Module::Child, false) => {
                quote!(#docs #derives pub struct #name { #(#[doc = "Payload."] pub #fields: #types),* })
            }
        }
    }

    /// `Event::Hit { damage: p0 }`, which serves as a pattern and as an expression.
    pub(crate) fn event_with_params(self, id: EventId) -> TokenStream {
        let name = &self.names.events[id.index()];
        let fields = names::params(&self.chart[id].params);
        let params = numbered("p", fields.len());
        quote!(super::Event::#name { #(#fields: #params),* })
    }

    pub(crate) fn interface_impls(self) -> TokenStream {
        let scalars = self
            .chart
            .enum_ids()
            .filter(|&id| self.declares_enum(id))
            .map(|id| self.scalar_impl(id));
        let vars = self.vars_impls();
        let events = self.event_impls();
        let conversions = self.struct_conversions();
        let host = self.host_impl();
        quote!(#(#scalars)* #vars #conversions #events #host)
    }

    pub(crate) fn preset_impls(self) -> TokenStream {
        let Some(id) = self.chart.preset_enum() else { return quote!() };
        let machine = &self.names.machine;
        let name = &self.names.enums[id.index()];
        quote! {
            impl super::#name {
                /// The variables that an agent with this preset starts with.
                pub fn vars(self) -> super::Vars { rt::start_vars::<super::#machine>(self as usize) }
            }

            impl fsm::Preset for super::#name { type Machine = super::#machine; }
        }
    }

    fn scalar_impl(self, id: EnumId) -> TokenStream {
        let name = &self.names.enums[id.index()];
        let variants = &self.names.variants[id.index()];
        let id = number(id.index());
        let indices = (0..variants.len()).map(number);
        quote! {
            impl fsm::Scalar for super::#name {
                #[inline]
                fn to_value(self) -> fsm::Value {
                    fsm::Value::Enum(fsm::EnumId(#id), self as u32)
                }

                #[inline]
                fn from_value(value: fsm::Value) -> Option<Self> {
                    match value {
                        #(fsm::Value::Enum(fsm::EnumId(#id), #indices) => Some(super::#name::#variants),)*
                        _ => None,
                    }
                }
            }
        }
    }

    fn vars_impls(self) -> TokenStream {
        let names = &self.names.vars;
        let vars = &self.chart[StateId::ROOT].vars;
        let starts = vars
            .iter()
            .map(|&var| self.stored(var, self.rust_value(self.chart[var].default_value())));
        let values = vars
            .iter()
            .zip(names)
            .map(|(&var, name)| self.wrapped(self.chart[var].ty(), quote!(self.#name)));
        let ids = (0..names.len()).map(number);
        quote! {
            impl Default for super::Vars {
                fn default() -> Self {
                    Self { #(#names: #starts),* }
                }
            }

            impl fsm::Variables for super::Vars {
                #[inline]
                fn get(&self, var: fsm::VarId) -> Option<fsm::Value> {
                    match var.0 {
                        #(#ids => Some(#values),)*
                        _ => None,
                    }
                }
            }
        }
    }

    /// From each event's struct to the enum.
    pub(crate) fn struct_conversions(self) -> TokenStream {
        let conversions = self.events_in_view().into_iter().map(|id| {
            let name = &self.names.events[id.index()];
            let fields = names::params(&self.chart[id].params);
            quote! {
                impl From<super::event::#name> for super::Event {
                    #[inline]
                    fn from(event: super::event::#name) -> Self {
                        super::Event::#name { #(#fields: event.#fields),* }
                    }
                }
            }
        });
        conversions.collect()
    }

    fn event_impls(self) -> TokenStream {
        let mut to_parts = Vec::new();
        let mut from_parts = Vec::new();
        for id in self.chart.event_ids() {
            let name = &self.names.events[id.index()];
            let fields = names::params(&self.chart[id].params);
            let index = number(id.index());
            let params = numbered("p", fields.len());
            let variant = self.event_with_params(id);
            let typed = || self.chart[id].params.iter().zip(&params);
            let wrapped = typed().map(|(param, name)| self.wrapped(param.ty, name));
            let unwrapped = typed().map(|(param, name)| self.unwrapped(param.ty, name));
            to_parts.push(quote!(#variant => read(fsm::EventId(#index), &[#(#wrapped),*])));
            from_parts.push(quote! {
                (#index, &[#(#params),*]) => Some(super::Event::#name { #(#fields: #unwrapped?),* })
            });
        }
        quote! {
            impl fsm::ChartEvent for super::Event {
                #[inline]
                fn with_parts<R>(self, read: impl FnOnce(fsm::EventId, &[fsm::Value]) -> R) -> R {
                    match self { #(#to_parts,)* }
                }

                fn from_parts(event: fsm::EventId, payload: &[fsm::Value]) -> Option<Self> {
                    match (event.0, payload) {
                        #(#from_parts,)*
                        _ => None,
                    }
                }
            }
        }
    }
}

/// `p0`, `p1` and so on.
pub fn numbered(prefix: &str, count: usize) -> Vec<Ident> {
    (0..count).map(|index| format_ident!("{prefix}{index}")).collect()
}

pub fn derives() -> TokenStream {
    quote!(#[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug, ::core::cmp::PartialEq)])
}
