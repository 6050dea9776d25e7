//! The macros that take the path of a chart.

use std::path::{Path, PathBuf};

use fsm_chart::{Analysis, Chart, Renderer};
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

/// `written`, from the folder of the crate that is being built.
pub fn in_crate(written: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join(written)
}

/// With the problems that only Rust has.
pub fn analyze(source: &str) -> Analysis {
    let mut analysis = fsm_chart::analyze(source);
    analysis.diagnostics.extend(fsm_codegen::module_clash(&analysis.chart));
    analysis
}

/// Tells cargo to build again when one of the libraries of the chart at `path` changes.
pub fn depend_on_libraries(chart: &Chart, path: &Path) -> TokenStream {
    let files = chart.files.iter().skip(1).map(|file| file.source.beside(path));
    files.filter(|file| file.is_file()).map(|file| depend_on(&file)).collect()
}

fn depend_on(path: &Path) -> TokenStream {
    let path = path.to_string_lossy();
    quote!(
        const _: &[::core::primitive::u8] = ::core::include_bytes!(#path);
    )
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Output {
    Machine,
    Library,
    Tests,
}

pub fn expand(literal: &Literal, output: Output) -> TokenStream {
    let span = literal.span();
    let Some(written) = fsm_chart::syntax::unquote(&literal.to_string()) else {
        return report::error(
            "expected a chart, or the path of one: `machine!(\"villager.fsm\")`",
            span,
            span,
        );
    };
    let path = in_crate(&written);
    let source = match fsm_chart::read_with_libraries(&path) {
        Ok(source) => source,
        Err(cause) => {
            let help =
                "help: the path is relative to the folder that holds this crate's Cargo.toml";
            return report::error(&format!("cannot read `{written}`: {cause}\n{help}"), span, span);
        }
    };

    let analysis = analyze(&source);
    let renderer = Renderer::new(&written, &source);
    // `machine!` has told of the lints.
    let told = analysis.diagnostics.iter().filter(|it| output != Output::Tests || it.is_error());
    let problems = told.map(|diagnostic| {
        let rendered = renderer.render(diagnostic);
        let without_level = rendered.split_once(": ").map_or(&*rendered, |(_, rest)| rest);
        report::emit(diagnostic, without_level, span, span)
    });
    let chart = &analysis.chart;
    let code = (!analysis.has_errors()).then(|| match (output, chart.is_library) {
        (Output::Tests, _) if chart.tests.is_empty() => {
            report::error(&format!("`{written}` has no tests"), span, span)
        }
        (Output::Tests, _) => fsm_codegen::generate_tests(chart, &written),
        (Output::Machine, false) => fsm_codegen::generate(chart, Some(&path.to_string_lossy())),
        (Output::Library, true) => fsm_codegen::generate_library(chart, &written),
        (Output::Machine, true) => {
            report::error(&format!("`{written}` is a library: write `library!`"), span, span)
        }
        (Output::Library, false) => {
            report::error(&format!("`{written}` has a machine: write `machine!`"), span, span)
        }
    });
    let dependencies = [depend_on(&path), depend_on_libraries(chart, &path)];
    quote!(#(#dependencies)* #(#problems)* #code)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expansion(chart: Option<&str>) -> String {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("door.fsm");
        chart.inspect(|chart| std::fs::write(&path, chart).unwrap());
        expand(&Literal::string(&path.to_string_lossy()), Output::Machine).to_string()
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
