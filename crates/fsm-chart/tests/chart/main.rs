//! The language from outside: text in, diagnostics or formatted text out.

mod any_text;
mod diagnostics;
mod formatter;
mod games;
mod limits;
mod shapes;

use fsm_chart::{Renderer, analyze};

/// Everything that is reported about `text`, as a person sees it.
fn report(text: &str) -> String {
    Renderer::new("chart.fsm", text).render_all(&analyze(text).diagnostics)
}
