//! Places in a JSON text, for errors.

use std::collections::HashMap;

use fsm_chart::document::Problem;
use fsm_chart::syntax::visible;
use fsm_chart::{Code, Diagnostic, Span};
use serde_json::value::RawValue;

/// The error, pointing at its value in `text`, or at the nearest one around it that is there.
pub fn placed(problem: Problem, text: &str) -> Diagnostic {
    let mut value = text.trim_start_matches('\u{feff}').trim();
    for step in problem.pointer.split('/').skip(1) {
        let Some(inner) = child(value, step) else { break };
        value = inner.get();
    }
    let start = value.as_ptr().addr() - text.as_ptr().addr();
    problem.error.moved_to(Span::new(start, start + value.len()))
}

fn child<'a>(value: &'a str, step: &str) -> Option<&'a RawValue> {
    match step.parse::<usize>() {
        Ok(index) => serde_json::from_str::<Vec<&RawValue>>(value).ok()?.get(index).copied(),
        Err(_) => serde_json::from_str::<HashMap<String, &RawValue>>(value).ok()?.remove(step),
    }
}

/// What the JSON parser found wrong with `text`, at its place.
pub fn malformed(text: &str, error: &serde_json::Error) -> Diagnostic {
    let mark = text.len() - text.trim_start_matches('\u{feff}').len();
    let lines = text[mark..].split_inclusive('\n').take(error.line().saturating_sub(1));
    let offset = mark + lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    let span = Span::at(text.floor_char_boundary(offset.min(text.trim_end().len())));
    let place = format!(" at line {} column {}", error.line(), error.column());
    let cause = visible(&error.to_string().replace(&place, ""));
    match error.is_data() {
        true => Diagnostic::error(Code::Import, span, format!("this is not a chart: {cause}"))
            .help("`fsm export --to json` shows the fields that a chart has"),
        false => Diagnostic::error(Code::Syntax, span, format!("this is not JSON: {cause}")).help(
            match jsonc_parser::parse_to_value(text, &Default::default()) {
                Ok(_) => {
                    "JSON quotes its keys, and has no comments or trailing commas; for an XState \
                     machine in code, import its .ts or .js file"
                }
                _ => "mend the JSON here, or export the chart again",
            },
        ),
    }
}
