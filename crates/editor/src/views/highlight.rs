//! Syntax colours.

use std::collections::HashMap;

use egui::text::{LayoutJob, TextFormat};
use egui::{Color32, FontId, Ui};
use fsm_chart::syntax::{BUILTIN_EVENTS, BUILTIN_TYPES, RESERVED, Role, Token, TokenKind, parse};
use fsm_ui::theme::Palette;

use crate::model::Drawing;

pub const FONT: FontId = FontId::monospace(12.0);

/// `text` in colour, one transition a line. A state's name has the colour of its box in `drawing`.
pub fn highlight(ui: &Ui, text: &str, drawing: &Drawing) -> LayoutJob {
    match drawing.document() {
        known if known.text() == text => colour_tokens(ui, text, known.tokens(), drawing),
        _ => colour_tokens(ui, text, &parse(text).tokens, drawing),
    }
}

fn colour_tokens(ui: &Ui, text: &str, tokens: &[Token], drawing: &Drawing) -> LayoutJob {
    let palette = Palette::of(ui);
    let chart = drawing.chart();
    let states: HashMap<&str, Color32> = (chart.state_ids().skip(1))
        .map(|state| (&*chart[state].decl.name, drawing.colours().of(state, ui).solid))
        .collect();
    let mut job = LayoutJob::default();
    let mut start = 0;
    let mut running = palette.text;
    let mut previous = "";
    for token in tokens {
        let word = &text[token.span.range()];
        let is_builtin =
            || [RESERVED, BUILTIN_EVENTS, BUILTIN_TYPES].iter().any(|it| it.contains(&word));
        let colour = match token.kind {
            TokenKind::Word if token.role == Role::Keyword || is_builtin() => palette.keyword,
            TokenKind::Word if previous == "::" => palette.text,
            TokenKind::Word => states.get(word).copied().unwrap_or(palette.text),
            TokenKind::Number | TokenKind::Text => palette.literal,
            TokenKind::Comment => palette.muted,
            TokenKind::Symbol => palette.text,
            TokenKind::Unclosed | TokenKind::Stray => palette.error,
        };
        previous = word;
        if colour != running {
            job.append(&text[start..token.span.start], 0.0, TextFormat::simple(FONT, running));
            start = token.span.start;
            running = colour;
        }
    }
    job.append(&text[start..], 0.0, TextFormat::simple(FONT, running));
    job
}
