//! Hands a chart's diagnostics to rustc.

use fsm_chart::Diagnostic;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};

/// An error that underlines everything from `first` to `last`.
pub fn error(message: &str, first: Span, last: Span) -> TokenStream {
    let name = quote_spanned!(first=> ::core::compile_error!);
    let mut text = proc_macro2::Literal::string(message);
    text.set_span(last);
    let arguments = quote_spanned!(last=> { #text });
    quote!(#name #arguments)
}

/// `diagnostic` as an error or a warning, with `message` for its text.
pub fn emit(diagnostic: &Diagnostic, message: &str, first: Span, last: Span) -> TokenStream {
    if diagnostic.fails_the_build() {
        return error(message, first, last);
    }
    // A macro cannot warn on stable Rust, but it can use something deprecated.
    let declared = Ident::new(diagnostic.code.name(), Span::call_site());
    let used = quote_spanned!(first=> chart_lint::);
    let name = Ident::new(diagnostic.code.name(), first);
    quote! {
        const _: () = {
            mod chart_lint {
                #[deprecated(note = #message)]
                #[allow(non_upper_case_globals)]
                pub const #declared: () = ();
            }
            #used #name
        };
    }
}
