//! A `#[test]` for each test of a chart, and a host for them to run on.

use std::collections::BTreeMap;

use fsm_chart::{Chart, FnId};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::interface::numbered;
use crate::names::{self, Names, Namespace};
use crate::{Generator, Module, Slots, number};

/// The module of tests for `chart`, which is in the file at `path`. The machine's own module must be in scope.
pub fn generate_tests(chart: &Chart, path: &str) -> TokenStream {
    let names = Names::new(chart);
    let slots = Slots::new(chart);
    let generator = Generator {
        chart,
        program: chart.program(),
        file: None,
        home: 0,
        names: &names,
        slots: &slots,
    };
    let Names { machine, module, .. } = &names;

    let mut by_file: BTreeMap<usize, Vec<TokenStream>> = BTreeMap::new();
    for id in chart.function_ids() {
        by_file
            .entry(chart.file_at(chart[id].decl.span))
            .or_default()
            .push(generator.mock_method(id));
    }
    let impls = by_file.into_iter().map(|(file, methods)| {
        let path = generator.path_to(file);
        quote!(impl super::#path Host for Mock { #(#methods)* })
    });
    let mut taken = Namespace::without(&[]);
    let tests = chart.tests.iter().enumerate().map(|(at, test)| {
        let name = taken.claim(&function_name(&test.name));
        quote!(#[test] fn #name() { __chart::__mock::run(#at); })
    });
    let tests_module = format_ident!("{}_tests", names::bare(module));
    // A machine with no functions and no libraries has a host in `()` alone.
    let is_bare = chart.functions.is_empty() && generator.direct_libraries().is_empty();
    let bare_host = is_bare.then(|| quote!(impl super::Host for Mock {}));
    let source = &chart.source;
    quote! {
        #[cfg(test)]
        #[allow(unused, nonstandard_style, unused_qualifications, uncommon_codepoints)]
        #[allow(clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
        mod #tests_module {
            #(#tests)*

            mod __chart {
                use super::super::#module::*;

                pub mod __mock {
                    use ::core::prelude::v1::*;
                    use ::fsm_core as fsm;
                    use ::fsm_core::__private as rt;

                    struct Mock(::fsm_test::MockHost);

                    impl From<::fsm_test::MockHost> for Mock {
                        fn from(host: ::fsm_test::MockHost) -> Self { Self(host) }
                    }

                    impl AsMut<::fsm_test::MockHost> for Mock {
                        fn as_mut(&mut self) -> &mut ::fsm_test::MockHost { &mut self.0 }
                    }

                    #(#impls)*

                    #bare_host

                    pub fn run(test: usize) {
                        ::fsm_test::__private::assert_passes::<super::#machine, Mock>(#path, #source, test);
                    }
                }
            }
        }
    }
}

impl Generator<'_> {
    fn mock_method(self, id: FnId) -> TokenStream {
        let function = &self.chart[id];
        let name = &self.names.functions[id.index()];
        let params = numbered("p", function.params.len());
        let types = function.params.iter().map(|it| self.rust_type(it.ty, Module::Child));
        let values =
            function.params.iter().zip(&params).map(|(it, name)| self.wrapped(it.ty, name));
        let index = number(id.index());
        let call = quote!(fsm::interpreter::DynHost::call(&mut self.0, fsm::FnId(#index), &[#(#values),*]));
        let Some(ty) = function.result else {
            return quote!(fn #name(&mut self #(, #params: #types)*) { #call; });
        };
        let result = self.rust_type(ty, Module::Child);
        let answer = self.unwrapped(ty, quote!(answer));
        let zero = self.rust_value(ty.zero());
        quote!(fn #name(&mut self #(, #params: #types)*) -> #result { #call.and_then(|answer| #answer).unwrap_or(#zero) })
    }
}

/// "A locked door stays shut" is `a_locked_door_stays_shut`.
fn function_name(title: &str) -> String {
    let is_of_name = |c: char| fsm_chart::syntax::is_name(&format!("a{c}"));
    let lower = title.to_lowercase();
    let name =
        Vec::from_iter(lower.split(|c| !is_of_name(c)).filter(|word| !word.is_empty())).join("_");
    if fsm_chart::syntax::is_name(&name) { name } else { format!("test_{name}") }
}
