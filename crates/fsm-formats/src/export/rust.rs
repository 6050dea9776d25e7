//! What `machine!` expands to, laid out for reading.

use std::thread;

use fsm_chart::Chart;

use super::ExportError;

/// Parsing and printing recurse over the code, which nests several times as deep as the chart.
const STACK_BYTES: usize = 256 << 20;

pub fn write(chart: &Chart) -> Result<String, ExportError> {
    let print = || {
        let file = syn::parse2(fsm_codegen::generate(chart)).map_err(|cause| cause.to_string())?;
        Ok(prettyplease::unparse(&file))
    };
    let code = thread::scope(|scope| {
        let printer = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, print);
        let printed = printer.map_err(|cause| cause.to_string())?.join();
        printed.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    });
    Ok(format!(
        "// Generated from the chart `{}`: edit that, and export it again.\n\
         // It needs the crate `fsm-core`.\n\n{}",
        chart.name(),
        code.map_err(ExportError::Rust)?
    ))
}
