//! A library's module, and how a chart's module refers to those of its libraries.
//!
//! A module that `use`s a library expects to find that one's module beside itself, under the name of its
//! file. It passes those on in `__libraries`, so only the libraries that a file names have to be in scope.

use std::collections::{HashMap, VecDeque};

use fsm_chart::model::Decl;
use fsm_chart::{Chart, Code, Diagnostic, EnumId, EventId, StateId, VarId};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::Generator;
use crate::names::{self, Names};
use crate::slots::Slots;

/// The module for the library `chart`, which has no errors and was read from `path`.
pub fn generate_library(chart: &Chart, path: &str) -> TokenStream {
    modules(chart, [(0, path)])
}

/// The modules for all the libraries of `chart`.
pub fn generate_libraries(chart: &Chart) -> TokenStream {
    modules(
        chart,
        chart.libraries_of(0).into_iter().map(|file| (file, chart.files[file].source.path())),
    )
}

/// The error for two libraries that `chart` names, and whose modules would have one name.
pub fn module_clash(chart: &Chart) -> Option<Diagnostic> {
    let mut seen = HashMap::new();
    chart.files.first()?.uses.iter().find_map(|&(file, span)| {
        let name = names::module(chart.files[file].source.path());
        let &mut (first, first_span) = seen.entry(name.to_string()).or_insert((file, span));
        let error = Diagnostic::error(
            Code::Duplicate,
            span,
            format!("two libraries would be the module `{name}`"),
        );
        (first != file)
            .then(|| error.related(first_span, "the other is here").help("rename one of the files"))
    })
}

fn modules<'a>(chart: &Chart, files: impl IntoIterator<Item = (usize, &'a str)>) -> TokenStream {
    let names = &Names::new(chart);
    let slots = &Slots::new(chart);
    let module = |(home, path)| {
        Generator { chart, program: chart.program(), file: None, home, names, slots }.library(path)
    };
    files.into_iter().map(module).collect()
}

impl Generator<'_> {
    fn library(self, path: &str) -> TokenStream {
        let module = names::module(path);
        let docs =
            format!("The host trait, variables, events and enums of the library `{module}`.");
        let interface = self.interface();
        let enums = self
            .chart
            .enum_ids()
            .filter(|&id| self.declares_enum(id))
            .map(|id| self.shared_enum_impls(id));
        let own = self.events_in_view().into_iter().filter(|&id| self.is_own(&self.chart[id].decl));
        let own = own.map(|id| &self.names.events[id.index()]);
        let conversions = [self.struct_conversions(), self.library_impls(), self.host_impl()];
        quote! {
            #[doc = #docs]
            #[allow(unused, nonstandard_style, unused_qualifications)]
            #[allow(clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
            pub mod #module {
                #interface

                // A private `use` of this module could not be passed on, but a path through it can.
                #[doc(hidden)]
                pub mod __library { pub use super::*; }

                mod imp {
                    use ::core::prelude::v1::*;
                    use ::fsm_core as fsm;
                    use ::fsm_core::__private as rt;

                    #(#enums)*
                    #(#conversions)*

                    impl fsm::SharedEvent for super::Event {
                        type Event = Self;
                        fn into_event(self) -> Self { self }
                    }

                    #(impl fsm::SharedEvent for super::event::#own {
                        type Event = super::Event;
                        fn into_event(self) -> super::Event { self.into() }
                    })*
                }
            }
        }
    }

    fn shared_enum_impls(self, id: EnumId) -> TokenStream {
        let name = &self.names.enums[id.index()];
        let variants = &self.names.variants[id.index()];
        let written = self.chart[id].variants.iter().map(|variant| &variant.name);
        let id = id.0;
        quote! {
            impl rt::SharedEnum for super::#name {
                const VARIANTS: &'static [Self] = &[#(Self::#variants),*];
            }

            impl fsm::Scalar for super::#name {
                fn to_value(self) -> fsm::Value { fsm::Value::Enum(fsm::EnumId(#id), self as u32) }
                fn from_value(value: fsm::Value) -> Option<Self> { rt::variant(value, #id) }
                fn shared_name(self) -> Option<&'static str> { Some([#(#written),*][self as usize]) }
            }
        }
    }

    pub(crate) fn is_own(self, decl: &Decl) -> bool {
        self.chart.file_at(decl.span) == self.home
    }

    pub(crate) fn declares_enum(self, id: EnumId) -> bool {
        self.is_own(&self.chart[id].decl) && Some(id) != self.chart.status_enum
    }

    /// Whether a declaration is the module's own, or that of one of its libraries.
    pub(crate) fn in_view(self) -> impl Fn(&Decl) -> bool {
        let libraries = self.chart.libraries_of(self.home);
        move |decl| self.is_own(decl) || libraries.contains(&self.chart.file_at(decl.span))
    }

    pub(crate) fn events_in_view(self) -> Vec<EventId> {
        let in_view = self.in_view();
        self.chart.event_ids().filter(|&id| in_view(&self.chart[id].decl)).collect()
    }

    pub(crate) fn vars_in_view(self) -> Vec<VarId> {
        let in_view = self.in_view();
        self.chart[StateId::ROOT]
            .vars
            .iter()
            .copied()
            .filter(|&id| in_view(&self.chart[id].decl))
            .collect()
    }

    /// From the module to that of `file`, with `::` at the end of each step.
    pub(crate) fn path_to(self, file: usize) -> TokenStream {
        let mut paths = HashMap::from([(self.home, quote!())]);
        let mut pending = VecDeque::from([self.home]);
        while let Some(from) = pending.pop_front().filter(|_| !paths.contains_key(&file)) {
            for (at, &(next, _)) in self.chart.files[from].uses.iter().enumerate() {
                let path = paths[&from].clone();
                let alias = alias(at);
                paths.entry(next).or_insert_with(|| {
                    pending.push_back(next);
                    quote!(#path __libraries::#alias::)
                });
            }
        }
        paths.remove(&file).unwrap_or_default()
    }

    /// The libraries that its file names, each once.
    pub(crate) fn direct_libraries(self) -> Vec<usize> {
        let uses = self.chart.files.get(self.home).into_iter().flat_map(|file| &file.uses);
        Vec::from_iter(std::collections::BTreeSet::from_iter(uses.map(|it| it.0)))
    }

    /// `__libraries`, and the libraries' enums under their names.
    pub(crate) fn imports(self) -> TokenStream {
        let chart = self.chart;
        if self.direct_libraries().is_empty() {
            return quote!();
        }
        let uses = &chart.files[self.home].uses;
        let modules = uses.iter().map(|&(file, _)| names::module(chart.files[file].source.path()));
        let aliases = (0..uses.len()).map(alias);
        let in_view = self.in_view();
        let enums = chart.enum_ids().filter(|&id| {
            in_view(&chart[id].decl)
                && !self.is_own(&chart[id].decl)
                && Some(id) != chart.status_enum
        });
        let enums = enums.map(|id| {
            let path = self.path_to(chart.file_at(chart[id].decl.span));
            let theirs = names::shared_enum(&chart[id].decl.name);
            let ours = &self.names.enums[id.index()];
            quote!(pub use self::#path #theirs as #ours;)
        });
        quote! {
            #[doc(hidden)]
            pub mod __libraries { #(pub use super::super::#modules::__library as #aliases;)* }
            #(#enums)*
        }
    }

    /// For each library: its `Event` as ours, and its `Vars` as part of ours.
    pub(crate) fn library_impls(self) -> TokenStream {
        let impls = self.chart.libraries_of(self.home).into_iter().map(|home| {
            let path = self.path_to(home);
            let library = Self { home, ..self };
            let arms = library.events_in_view().into_iter().map(|id| {
                let fields = names::params(&self.chart[id].params);
                let theirs = names::shared_event(&self.chart[id].decl.name);
                let ours = &self.names.events[id.index()];
                quote!(super::#path Event::#theirs { #(#fields),* } => Self::#ours { #(#fields),* })
            });
            let fields = Vec::from_iter(library.vars_in_view().iter().map(|var| &self.names.vars[var.index()]));
            quote! {
                impl From<super::#path Event> for super::Event {
                    #[inline]
                    fn from(event: super::#path Event) -> Self { match event { #(#arms,)* } }
                }

                impl fsm::SharedVars<super::#path Vars> for super::Vars {
                    #[inline]
                    fn shared(&self) -> super::#path Vars { super::#path Vars { #(#fields: self.#fields),* } }
                    #[inline]
                    fn set_shared(&mut self, vars: super::#path Vars) { #(self.#fields = vars.#fields;)* }
                }
            }
        });
        impls.collect()
    }

    /// `Machine::shared_event`, if it has libraries.
    pub(crate) fn shared_event_method(self) -> Option<TokenStream> {
        let paths =
            Vec::from_iter(self.chart.libraries_of(0).into_iter().map(|file| self.path_to(file)));
        (!paths.is_empty()).then(|| quote! {
            fn shared_event(event: &dyn ::core::any::Any) -> Option<super::Event> {
                None #(.or_else(|| event.downcast_ref::<super::#paths Event>().map(|&event| event.into())))*
            }
        })
    }
}

fn alias(place: usize) -> Ident {
    format_ident!("library_{place}")
}
