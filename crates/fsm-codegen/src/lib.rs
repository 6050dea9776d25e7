//! Prints a chart's program as Rust: what `machine!` expands to.
//!
//! The code is specialised to the chart. It is plain `match`es on small integers, with a field, a
//! queue or a clock only if the chart has a use for it.

mod flow;
mod interface;
mod libraries;
mod machine;
mod names;
mod parts;
mod slots;
mod step;
mod table;
mod tests;
mod typestates;

use fsm_chart::program::Program;
use fsm_chart::{Chart, EnumId, Type, Value, VarId};
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

pub use libraries::{generate_libraries, generate_library, module_clash};
use names::Names;
use slots::Slots;
pub use tests::generate_tests;

/// The Rust for `chart`, which must have no errors. `file` is where hot reload looks for it.
pub fn generate(chart: &Chart, file: Option<&str>) -> TokenStream {
    let names = Names::new(chart);
    let slots = Slots::new(chart);
    let generator =
        Generator { chart, program: chart.program(), file, home: 0, names: &names, slots: &slots };
    let Names { machine, module, .. } = &names;

    let docs = docs(&chart.states[0].decl.docs, &format!("The machine `{}`.", chart.name()));
    let module_docs =
        format!("The host trait, variables, events and states of the machine `{}`.", chart.name());
    let interface = generator.interface();
    let definition = generator.machine_struct();
    let (typestate_items, typestate_impls) = generator.typestates();
    let impls = [
        generator.interface_impls(),
        generator.library_impls(),
        generator.preset_impls(),
        generator.machine_impls(),
        generator.parts_impl(),
        typestate_impls,
        generator.step(),
    ];
    quote! {
        #docs
        #[allow(dead_code, nonstandard_style)]
        pub type #machine = #module::#machine;

        #[doc = #module_docs]
        #[allow(unused, nonstandard_style, unused_qualifications, irrefutable_let_patterns)]
        #[allow(clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
        pub mod #module {
            #docs
            #definition
            #interface
            #typestate_items

            // The chart's own names are kept out of here, so none of them can hide one of Rust's.
            mod imp {
                use ::core::prelude::v1::*;
                use ::fsm_core as fsm;
                use ::fsm_core::__private as rt;

                #(#impls)*
            }
        }
    }
}

/// What every part of the generator needs.
#[derive(Clone, Copy)]
struct Generator<'a> {
    chart: &'a Chart,
    program: &'a Program,
    file: Option<&'a str>,
    /// The file that the module is for: the chart's own, or a library.
    home: usize,
    names: &'a Names,
    slots: &'a Slots<'a>,
}

/// Where generated code stands, which decides how it names the chart's enums.
#[derive(Clone, Copy)]
enum Module {
    Main,
    Child,
}

impl Generator<'_> {
    fn rust_type(self, ty: Type, from: Module) -> TokenStream {
        match (ty, from) {
            (Type::Bool, _) => quote!(bool),
            (Type::I32, _) => quote!(i32),
            (Type::F32, _) => quote!(f32),
            (Type::Id, _) => quote!(::fsm_core::Id),
            (Type::Enum(id), _) if Some(id) == self.chart.status_enum => quote!(::fsm_core::Status),
            (Type::Enum(id), Module::Main) => {
                let name = &self.names.enums[id.index()];
                quote!(#name)
            }
            (Type::Enum(id), Module::Child) => {
                let name = &self.names.enums[id.index()];
                quote!(super::#name)
            }
        }
    }

    /// `value` as a Rust expression, for a child module.
    fn rust_value(self, value: Value) -> TokenStream {
        match value {
            Value::Bool(value) => quote!(#value),
            Value::I32(value) => quote!((#value)),
            Value::F32(value) if value.is_finite() => quote!((#value)),
            Value::F32(value) => {
                let bits = value.to_bits();
                quote!(f32::from_bits(#bits))
            }
            Value::Id(_) => quote!(fsm::Id::NONE),
            Value::Enum(id, index) => {
                let name = self.rust_type(Type::Enum(id), Module::Child);
                let variant = &self.names.variants[id.index()][index as usize];
                quote!(#name::#variant)
            }
        }
    }

    /// `value`, which is of the type of `var`, as its field holds it.
    fn stored(self, var: VarId, value: TokenStream) -> TokenStream {
        if Some(var) == self.chart.preset_var { quote!(rt::active(#value)) } else { value }
    }

    /// The number of an enum whose Rust type other charts have too.
    fn shared_enum(self, ty: Type) -> Option<u32> {
        let Type::Enum(id @ EnumId(number)) = ty else { return None };
        (Some(id) == self.chart.status_enum || !self.is_own(&self.chart[id].decl)).then_some(number)
    }

    /// `code`, which is of the type `ty`, as a `Value`.
    fn wrapped(self, ty: Type, code: impl ToTokens) -> TokenStream {
        match self.shared_enum(ty) {
            Some(id) => quote!(fsm::Value::Enum(fsm::EnumId(#id), #code as u32)),
            None => quote!(fsm::Scalar::to_value(#code)),
        }
    }

    /// The `Value` that `code` is, as an `Option` of the type `ty`.
    fn unwrapped(self, ty: Type, code: impl ToTokens) -> TokenStream {
        match self.shared_enum(ty) {
            Some(id) => quote!(rt::variant(#code, #id)),
            None => quote!(fsm::Scalar::from_value(#code)),
        }
    }
}

/// A number with no suffix, which takes its type from where it stands.
fn number(value: usize) -> Literal {
    Literal::usize_unsuffixed(value)
}

/// The chart's own docs, else `fallback`.
fn docs(written: &str, fallback: &str) -> TokenStream {
    let text = if written.is_empty() { fallback } else { written };
    quote!(#[doc = #text])
}
