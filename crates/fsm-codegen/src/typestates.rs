//! A type for each state, and for each step the enum of where it may lead.

use std::collections::HashMap;

use fsm_chart::StateId;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::flow::{Ends, Flow, typestates};
use crate::interface::derives;
use crate::names::{Namespace, bare};
use crate::table::state_id;
use crate::{Generator, docs, number};

impl Generator<'_> {
    /// The items for the main module, and the impls for `imp`.
    pub(crate) fn typestates(self) -> (TokenStream, TokenStream) {
        let chart = self.chart;
        let machine = &self.names.machine;
        let mut flow = Flow::new(chart);
        let mut outcomes = Outcomes {
            generator: self,
            names: Namespace::without(&[]),
            all: typestates(chart).collect(),
            shared: HashMap::new(),
            items: Vec::new(),
            impls: Vec::new(),
        };
        let start = flow.start();
        outcomes.declare("Start", "starting", &start);
        let start = outcomes.type_of(&start, &quote!(Self));
        let mut impls: Vec<_> = self.marked_states().map(|state| self.state_impls(state)).collect();
        let sends = flow.sends();
        let mut branching = vec![Vec::new(); chart.states.len()];
        for (event, groups) in chart.event_ids().zip(&sends) {
            for (states, ends) in groups.iter().filter(|(_, ends)| outcomes.only(ends).is_none()) {
                states.iter().for_each(|state| branching[state.index()].push((event, ends)));
            }
        }
        for state in typestates(chart) {
            impls.push(self.tick_impl(state, &mut flow, &mut outcomes));
            for &(event, ends) in &branching[state.index()] {
                let name = bare(&self.state_name(state)) + &bare(&self.names.events[event.index()]);
                let step = format!("`{}` in `{}`", chart.event_name(event), chart.path(state));
                outcomes.declare(&name, &step, ends);
            }
        }
        impls.push(self.accepted_impls(sends, &outcomes));

        let markers = self
            .marked_states()
            .map(|state| self.state_item(state, |name| quote!(pub enum #name {})));
        let variants = typestates(chart).map(|state| self.state_item(state, |name| quote!(#name)));

        let derives = derives();
        let Outcomes { items: outcome_items, impls: outcome_impls, .. } = outcomes;
        let items = quote! {
            /// Each state as a type.
            pub mod state { #(#markers)* }

            /// The active leaf, or the outermost active parallel state.
            #derives
            #[derive(::core::cmp::Eq, ::core::hash::Hash)]
            pub enum State { #(#variants),* }

            /// Where each step of a typestate may lead.
            pub mod outcome { #(#outcome_items)* }
        };
        let impls = quote! {
            impl super::#machine {
                /// Starts a machine, as a typestate.
                #[inline]
                pub fn start(vars: super::Vars, host: &mut (impl super::Host + ?Sized)) -> #start {
                    Self::start_with(vars, host, &mut ())
                }

                /// Starts a machine, as a typestate, and tells `observer`.
                #[inline]
                pub fn start_with(vars: super::Vars, host: &mut (impl super::Host + ?Sized), observer: &mut (impl fsm::Observer + ?Sized)) -> #start {
                    fsm::Outcome::sort(Self::new_with(vars, host, observer))
                }

                /// The active leaf, or the outermost active parallel state. `None` after `stop`.
                #[inline]
                pub fn state(&self) -> Option<super::State> { fsm::Step::state(self) }
            }

            #(#impls)*
            #(#outcome_impls)*
        };
        (items, impls)
    }

    /// The items of `Machine` that deal in the states' types.
    pub(crate) fn machine_states(self) -> TokenStream {
        let typestates = typestates(self.chart);
        let ids = typestates.clone().map(|state| number(state.index()));
        let variants = typestates.map(|state| self.state_name(state));
        let types = self.marked_states().map(|state| self.state_name(state));
        quote! {
            type State = super::State;

            #[inline]
            fn state_of(state: fsm::StateId) -> Option<super::State> {
                match state.0 { #(#ids => Some(super::State::#variants),)* _ => None }
            }

            fn visit_states(visitor: &mut impl fsm::StateVisitor<Self>) {
                #(visitor.visit::<super::state::#types>();)*
            }
        }
    }

    fn marked_states(self) -> impl Iterator<Item = StateId> {
        self.chart.state_ids().skip(1).filter(move |&state| !self.chart[state].kind.is_history())
    }

    fn state_name(self, state: StateId) -> Ident {
        self.names.states[state.index()].clone()
    }

    fn state_item(self, state: StateId, item: fn(Ident) -> TokenStream) -> TokenStream {
        let docs =
            docs(&self.chart[state].decl.docs, &format!("The state `{}`.", self.chart.path(state)));
        let item = item(self.state_name(state));
        quote!(#docs #item)
    }

    fn state_impls(self, state: StateId) -> TokenStream {
        let machine = &self.names.machine;
        let name = self.state_name(state);
        let id = state_id(state);
        let around = self
            .chart
            .lineage(state)
            .filter(|&above| above != StateId::ROOT)
            .map(|above| self.state_name(above));
        quote! {
            impl fsm::State for super::state::#name {
                type Machine = super::#machine;
                const ID: fsm::StateId = #id;
            }
            #(impl fsm::Within<super::state::#around> for super::state::#name {})*
        }
    }

    fn handle(self) -> TokenStream {
        let machine = &self.names.machine;
        quote!(M: fsm::Handle<Machine = super::#machine>)
    }

    fn tick_impl(self, state: StateId, flow: &mut Flow, outcomes: &mut Outcomes) -> TokenStream {
        let name = self.state_name(state);
        let handle = self.handle();
        let step = format!("a tick in `{}`", self.chart.path(state));
        let ends = flow.tick(state);
        outcomes.declare(&format!("{}Tick", bare(&name)), &step, &ends);
        let tick = outcomes.type_of(&ends, &quote!(M));
        quote!(impl fsm::Typestate for super::state::#name { type Tick<#handle> = #tick; })
    }

    /// An event has one impl for the most states that it treats alike, as it does those that inherit a
    /// transition, and one for each other state.
    fn accepted_impls(
        self,
        sends: Vec<Vec<(Vec<StateId>, Ends)>>,
        outcomes: &Outcomes,
    ) -> TokenStream {
        let handle = self.handle();
        let machine = &self.names.machine;
        let mut impls = TokenStream::new();
        let mut markers = HashMap::new();
        for (event, groups) in self.chart.event_ids().zip(sends) {
            let event_name = &self.names.events[event.index()];
            let mut forms = Vec::new();
            let mut staying = Vec::new();
            for (states, ends) in groups {
                match outcomes.only(&ends) {
                    Some(only) if states == [only] => staying.push(only),
                    _ => forms.push((states, Some(outcomes.type_of(&ends, &quote!(M))))),
                }
            }
            forms.push((staying, None));
            forms.sort_by_key(|(states, _)| states.len());
            let accept = |generics, state: TokenStream, next: &Option<TokenStream>| {
                let next = next.clone().unwrap_or_else(|| quote!(fsm::At<#state, M>));
                quote!(impl #generics rt::Accepts<#state, super::event::#event_name> for super::#machine { type Next<#handle> = #next; })
            };
            if let Some((states, next)) = forms.pop_if(|(states, _)| states.len() > 1) {
                let fresh = format_ident!("Group{}", markers.len());
                let marker = markers.entry(states).or_insert_with_key(|states| {
                    let names = states.iter().map(|&state| self.state_name(state));
                    impls.extend(quote! {
                        pub enum #fresh {}
                        #(impl rt::Inherits<#fresh> for super::state::#names {})*
                    });
                    fresh
                });
                impls.extend(accept(
                    quote!(<S: rt::Inherits<#marker, Machine = super::#machine>>),
                    quote!(S),
                    &next,
                ));
            }
            for (states, next) in &forms {
                for name in states.iter().map(|&state| self.state_name(state)) {
                    impls.extend(accept(quote!(), quote!(super::state::#name), next));
                }
            }
        }
        impls
    }
}

/// The outcome enums so far. Steps with the same outcomes share one, under a name each.
struct Outcomes<'a> {
    generator: Generator<'a>,
    names: Namespace,
    /// Every typestate.
    all: Vec<StateId>,
    shared: HashMap<Ends, Ident>,
    items: Vec<TokenStream>,
    impls: Vec<TokenStream>,
}

impl Outcomes<'_> {
    fn only(&self, ends: &Ends) -> Option<StateId> {
        match ends {
            Ends::Any => self.all.first().filter(|_| self.all.len() == 1).copied(),
            Ends::Among(ends) => ends.first().filter(|_| ends.len() == 1).copied(),
        }
    }

    /// What a step returns that ends in one of `ends`, if `handle` holds the machine. It has been [declared](Self::declare).
    fn type_of(&self, ends: &Ends, handle: &TokenStream) -> TokenStream {
        if let Some(only) = self.only(ends).map(|state| self.generator.state_name(state)) {
            return quote!(fsm::At<super::state::#only, #handle>);
        }
        let name = &self.shared[ends];
        quote!(super::outcome::#name<#handle>)
    }

    /// Gives `step` a type called `name`, if it has several `ends`.
    fn declare(&mut self, name: &str, step: &str, ends: &Ends) {
        let generator = self.generator;
        let machine = &self.generator.names.machine;
        if self.only(ends).is_some() {
            return;
        }
        let name = self.names.claim(name);
        let docs = format!("Where {step} may lead.");
        if let Some(first) = self.shared.get(ends) {
            self.items
                .push(quote!(#[doc = #docs] pub type #name<M = super::#machine> = #first<M>;));
            return;
        }
        let listed = match ends {
            Ends::Any => self.all.clone(),
            Ends::Among(ends) => ends.iter().copied().collect(),
        };
        let states = Vec::from_iter(listed.iter().map(|&state| generator.state_name(state)));
        let ids = listed.iter().map(|state| number(state.index()));
        self.items.push(quote! {
            #[doc = #docs]
            #[derive(::core::fmt::Debug)]
            pub enum #name<M = super::#machine> {
                #(#[doc = "It is now in this state."] #states(::fsm_core::At<super::state::#states, M>)),*
            }
        });
        self.impls.push(quote! {
            impl<M: fsm::Handle<Machine = super::#machine>> fsm::Outcome<M> for super::outcome::#name<M> {
                #[inline]
                fn sort(machine: M) -> Self {
                    match machine.machine().slots[0] {
                        #(#ids => Self::#states(rt::at(machine)),)*
                        _ => ::core::unreachable!("the chart allows no other outcome"),
                    }
                }

                #[inline]
                fn into_inner(self) -> M {
                    match self { #(Self::#states(at) => at.into_inner()),* }
                }
            }
        });
        self.shared.insert(ends.clone(), name);
    }
}
