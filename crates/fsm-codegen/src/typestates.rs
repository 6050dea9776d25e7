//! A type for each state, and for each step the enum of where it may lead.

use std::collections::{BTreeSet, HashMap};

use fsm_chart::StateId;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use crate::flow::{Flow, typestates};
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
            shared: HashMap::new(),
            items: Vec::new(),
            impls: Vec::new(),
        };
        let start = outcomes.type_of("Start", "starting", flow.start(), &quote!(Self));
        let mut impls: Vec<_> = self.marked_states().map(|state| self.state_impls(state)).collect();
        impls.extend(
            typestates(chart).map(|state| self.step_impls(state, &mut flow, &mut outcomes)),
        );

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

    fn step_impls(self, state: StateId, flow: &mut Flow, outcomes: &mut Outcomes) -> TokenStream {
        let machine = &self.names.machine;
        let name = self.state_name(state);
        let path = self.chart.path(state);
        let handle = quote!(M: fsm::Handle<Machine = super::#machine>);
        let tick = outcomes.type_of(
            &format!("{}Tick", bare(&name)),
            &format!("a tick in `{path}`"),
            flow.tick(state),
            &quote!(M),
        );
        let events = self.chart.event_ids().filter_map(|event| {
let event_name = &self.names.events[event.index()];
let ends = flow.send(state, event)?;
            let step = format!("`{}` in `{path}`", self.chart.event_name(event));
            let next = outcomes.type_of(&(bare(&name) + &bare(event_name)), &step, ends, &quote!(M));
            Some(quote!(impl fsm::Accepted<super::state::#name> for super::event::#event_name { type Next<#handle> = #next; }))
        });
        quote! {
            impl fsm::Typestate for super::state::#name { type Tick<#handle> = #tick; }
            #(#events)*
        }
    }
}

/// The outcome enums so far. Steps with the same outcomes share one, under a name each.
struct Outcomes<'a> {
    generator: Generator<'a>,
    names: Namespace,
    shared: HashMap<BTreeSet<StateId>, Ident>,
    items: Vec<TokenStream>,
    impls: Vec<TokenStream>,
}

impl Outcomes<'_> {
    /// The type that `step` returns, if it ends in one of `ends` and `handle` holds the machine.
    fn type_of(
        &mut self,
        name: &str,
        step: &str,
        ends: BTreeSet<StateId>,
        handle: &TokenStream,
    ) -> TokenStream {
        let generator = self.generator;
        let machine = &self.generator.names.machine;
        let states: Vec<Ident> = ends.iter().map(|&state| generator.state_name(state)).collect();
        if let [only] = &states[..] {
            return quote!(fsm::At<super::state::#only, #handle>);
        }
        let name = self.names.claim(name);
        let docs = format!("Where {step} may lead.");
        if let Some(first) = self.shared.get(&ends) {
            self.items
                .push(quote!(#[doc = #docs] pub type #name<M = super::#machine> = #first<M>;));
            return quote!(super::outcome::#first<#handle>);
        }
        let ids = ends.iter().map(|state| number(state.index()));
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
        self.shared.insert(ends, name.clone());
        quote!(super::outcome::#name<#handle>)
    }
}
