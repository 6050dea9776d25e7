//! What the game writes against: the chart's enums, `Vars`, `Host` and the events.

use fsm_chart::model::Param;
use fsm_chart::{EnumId, EventId};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::{Generator, Module, docs, names, number};

impl Generator<'_> {
    pub(crate) fn interface(self) -> TokenStream {
        let chart = self.chart;
        let names = self.names;
        let enums = chart.enum_ids().map(|id| self.enumeration(id));
        let fields = chart.vars.iter().zip(&names.vars).map(|(var, name)| {
            let docs = docs(&var.decl.docs, "A variable of the chart.");
            let ty = self.rust_type(var.ty(), Module::Main);
            quote!(#docs pub #name: #ty)
        });
        let functions = chart.functions.iter().zip(&names.functions).map(|(function, name)| {
            let docs = docs(&function.decl.docs, "A function of the chart.");
            let params = names::params(&function.params);
            let types = self.types(&function.params, Module::Main);
            let result = function.result.map(|ty| self.rust_type(ty, Module::Main)).into_iter();
            quote!(#docs fn #name(&mut self #(, #params: #types)*) #(-> #result)*;)
        });
        let variants = chart.event_ids().map(|event| self.event_item(event, Module::Main));
        let structs = chart.event_ids().map(|event| self.event_item(event, Module::Child));
        let derives = derives();
        quote! {
            #(#enums)*

            /// The machine's variables. `Default` gives their start values.
            #derives
            pub struct Vars { #(#fields),* }

            /// What the game supplies. A host is borrowed for one call and never stored.
            pub trait Host { #(#functions)* }

            /// Any event of the machine.
            #derives
            pub enum Event { #(#variants),* }

            /// Each event as a type of its own, which typestates can check.
            pub mod event { #(#structs)* }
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
        let scalars = self.chart.enum_ids().map(|id| self.scalar_impl(id));
        let vars = self.vars_impls();
        let events = self.event_impls();
        let unit_host = self.chart.functions.is_empty().then(|| quote!(impl super::Host for () {}));
        quote!(#(#scalars)* #vars #events #unit_host)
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
        let starts = self.chart.vars.iter().map(|var| self.rust_value(var.default_value()));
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
                        #(#ids => Some(fsm::Scalar::to_value(self.#names)),)*
                        _ => None,
                    }
                }
            }
        }
    }

    fn event_impls(self) -> TokenStream {
        let mut conversions = Vec::new();
        let mut to_parts = Vec::new();
        let mut from_parts = Vec::new();
        for id in self.chart.event_ids() {
            let name = &self.names.events[id.index()];
            let fields = names::params(&self.chart[id].params);
            let index = number(id.index());
            let params = numbered("p", fields.len());
            let variant = self.event_with_params(id);
            conversions.push(quote! {
                impl From<super::event::#name> for super::Event {
                    #[inline]
                    fn from(event: super::event::#name) -> Self {
                        super::Event::#name { #(#fields: event.#fields),* }
                    }
                }
            });
            to_parts.push(quote!(#variant => read(fsm::EventId(#index), &[#(fsm::Scalar::to_value(#params)),*])));
            from_parts.push(quote! {
                (#index, &[#(#params),*]) => Some(super::Event::#name { #(#fields: fsm::Scalar::from_value(#params)?),* })
            });
        }
        quote! {
            #(#conversions)*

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
