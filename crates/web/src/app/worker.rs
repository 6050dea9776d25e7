//! Long calls into libraries that cannot take turns with the page. A worker makes them, with no `Page` installed.

use fsm_formats::Format;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = exportRust)]
pub fn export_rust(source: &str) -> Option<Vec<u8>> {
    let chart = fsm_chart::analyze(source).chart;
    fsm_formats::export(&chart, Format::Rust).ok().map(|it| it.bytes)
}

#[wasm_bindgen(js_name = renderSvg)]
pub fn render_svg(svg: &str, scale: f32) -> Option<Vec<u8>> {
    fsm_layout::render_svg(svg, scale).ok().map(|it| it.bytes)
}
