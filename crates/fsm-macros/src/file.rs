//! `machine!("path.fsm")`.

use std::path::PathBuf;

use fsm_chart::Renderer;
use proc_macro2::{Delimiter, Literal, TokenStream, TokenTree};
use quote::quote;

use crate::report;

/// The input, if it is one literal.
pub fn literal(input: TokenStream) -> Option<Literal> {
    match &input.into_iter().collect::<Vec<_>>()[..] {
        [TokenTree::Literal(literal)] => Some(literal.clone()),
        [TokenTree::Group(group)] if group.delimiter() == Delimiter::None => {
            literal(group.stream())
        }
        _ => None,
    }
}

pub fn expand(literal: &Literal) -> TokenStream {
    let span = literal.span();
    let Some(written) = fsm_chart::syntax::unquote(&literal.to_string()) else {
        return report::error(
            "expected a chart, or the path of one: `machine!(\"villager.fsm\")`",
            span,
            span,
        );
    };
    let path =
        PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join(&written);
    let source = match fsm_chart::read_text(&path) {
        Ok(source) => source,
        Err(cause) => {
            let help =
                "help: the path is relative to the folder that holds this crate's Cargo.toml";
            return report::error(&format!("cannot read `{written}`: {cause}\n{help}"), span, span);
        }
    };

    let analysis = fsm_chart::analyze(&source);
    let renderer = Renderer::new(&written, &source);
    let problems = analysis.diagnostics.iter().map(|diagnostic| {
        let rendered = renderer.render(diagnostic);
        let without_level = rendered.split_once(": ").map_or(&*rendered, |(_, rest)| rest);
        report::emit(diagnostic, without_level, span, span)
    });
    let path = path.to_string_lossy();
    let machine =
        (!analysis.has_errors()).then(|| fsm_codegen::generate(&analysis.chart, Some(&path)));
    quote! {
        // Tells cargo to build again when the chart changes.
        const _: &[::core::primitive::u8] = ::core::include_bytes!(#path);
        #(#problems)*
        #machine
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expansion(chart: Option<&str>) -> String {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("door.fsm");
        chart.inspect(|chart| std::fs::write(&path, chart).unwrap());
        expand(&Literal::string(&path.to_string_lossy())).to_string()
    }

    #[test]
    fn an_error_in_a_file_has_its_place_and_its_line() {
        let expansion =
            expansion(Some("machine Door {\r\n    state Shut { after 1 -> Shot; }\r\n}"));
        for part in [
            "compile_error",
            "door.fsm:2:29",
            "state Shut { after 1 -> Shot; }",
            "did you mean `Shut`?",
            "include_bytes",
        ] {
            assert!(expansion.contains(part), "{part} is not in {expansion}");
        }
    }

    #[test]
    fn a_missing_file_says_where_paths_start() {
        let expansion = expansion(None);
        assert!(
            expansion.contains("cannot read") && expansion.contains("Cargo.toml"),
            "{expansion}"
        );
    }
}
