//! What `machine!` expands to, laid out for reading.

use fsm_chart::Chart;

use super::ExportError;

pub fn write(chart: &Chart) -> Result<String, ExportError> {
    if let Some(clash) = fsm_codegen::module_clash(chart) {
        return Err(ExportError::Rust(clash.message));
    }
    // The parser and the printer cannot take turns with a page, and they take much memory, which a page never gives back.
    if let Some(page) = fsm_platform::page() {
        let failure =
            || ExportError::Rust("it is too large for this browser; use `fsm export`".to_owned());
        return page.export_rust_in_worker(&chart.source).ok_or_else(failure);
    }
    let mut code = fsm_codegen::generate_libraries(chart);
    code.extend(match chart.is_library {
        true => fsm_codegen::generate_library(chart, "library"),
        false => fsm_codegen::generate(chart, None),
    });
    let file = syn::parse2(code).map_err(|cause| ExportError::Rust(cause.to_string()))?;
    let code = spaced(&prettyplease::unparse(&file));
    Ok(format!(
        "// Generated from the chart `{}`: edit that, and export it again.\n\
         // It needs the crate `fsm-core`.\n\n{}",
        if chart.is_library { "library" } else { chart.name() },
        code
    ))
}

/// `code` with a blank line between items, and a space after each `///`. The printer keeps a string
/// literal on one line, so none is touched.
fn spaced(code: &str) -> String {
    let mut text = String::new();
    let mut follows_item = false;
    for line in code.lines() {
        let words = line.trim_start();
        let starts_item =
            ["///", "#[", "pub ", "impl", "fn ", "mod "].iter().any(|it| words.starts_with(it));
        if follows_item && starts_item {
            text.push('\n');
        }
        follows_item = words.ends_with(['}', ';']) && !words.starts_with("///");
        match words.strip_prefix("///") {
            Some(doc) if !doc.is_empty() && !doc.starts_with(' ') => {
                text += &line.replacen("///", "/// ", 1);
            }
            _ => text += line,
        }
        text.push('\n');
    }
    text
}
