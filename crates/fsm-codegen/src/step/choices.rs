//! A method for each state that chooses among its children.

use fsm_chart::model::{Candidate, Choice, Expr};
use fsm_chart::{Occasion, StateId, Value};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::code::Origin;
use crate::Generator;

/// The call that has `state` choose, and says whether it is to move.
pub(super) fn call(state: StateId, occasion: Occasion) -> TokenStream {
    let method = format_ident!("choose_{}", state.0);
    let occasion = format_ident!("{occasion:?}");
    quote!(self.#method(fsm::Occasion::#occasion))
}

impl Generator<'_> {
    pub(super) fn choice_methods(self) -> TokenStream {
        let choices = self
            .chart
            .state_ids()
            .filter_map(|state| Some((state, self.chart[state].choice.as_ref()?)));
        choices.map(|(state, choice)| self.choice_method(state, choice)).collect()
    }

    fn choice_method(self, state: StateId, choice: &Choice) -> TokenStream {
        let origin = Origin::new(state, None);
        let or_zero = |expr: &Expr| self.value_or(expr, Value::F32(0.0), origin);
        let method = format_ident!("choose_{}", state.0);
        let rearm =
            choice.timer.map(|timer| self.start_timer(timer, &quote!(self.m.now))).into_iter();
        let scoring = choice.candidates.iter().map(|candidate| self.scoring(candidate, origin));
        let fields = choice.candidates.iter().map(|it| self.var_field(it.var));
        let count = choice.candidates.len();
        let winner = match choice.roll.as_ref().map(or_zero) {
            Some(roll) => {
                quote!(rt::total(scores).and_then(|total| rt::weighted(scores, #roll * total)))
            }
            None => quote!(rt::best(scores)),
        };
        let contest = choice.timer.map(|_| {
            let are_active = choice.candidates.iter().map(|it| self.is_active(&quote!(self.m), it.state));
            let margin = choice.margin.as_ref().map_or(quote!(0.0), or_zero);
            quote! {
                if occasion == fsm::Occasion::Timer {
                    let are_active: [bool; #count] = [#(#are_active),*];
                    self.picked = match (self.picked, are_active.iter().position(|&is_active| is_active)) {
                        (Some(best), Some(active)) if best != active && rt::displaces(scores[best], scores[active], #margin) => Some(best),
                        _ => None,
                    };
                }
            }
        });
        quote! {
            fn #method(&mut self, occasion: fsm::Occasion) -> bool {
                #(if occasion == fsm::Occasion::Timer { #rearm })*
                #(#scoring)*
                let scores: [f32; #count] = [#(self.m.#fields),*];
                self.picked = #winner;
                #contest
                self.picked.is_some()
            }
        }
    }

    fn scoring(self, candidate: &Candidate, origin: Origin) -> TokenStream {
        let field = self.var_field(candidate.var);
        let condition = self.guard(candidate.condition.as_ref(), origin);
        let score = self.value_or(&candidate.score, Value::F32(f32::NAN), origin);
        let is_active = self.is_active(&quote!(self.m), candidate.state);
        let has_failed = Vec::from_iter(candidate.has_failed.map(|var| self.var_field(var)));
        let note_failure = has_failed.iter().map(|it| quote!(self.m.#it = occasion == fsm::Occasion::Failure && (self.m.#it || #is_active);));
        quote! {
            #(#note_failure)*
            self.m.#field = if #(!self.m.#has_failed &&)* #condition { rt::score(#score) } else { f32::NAN };
        }
    }
}
