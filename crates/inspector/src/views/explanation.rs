//! Draws an explanation: rows with their fates, steps with their effects, and ways to a state.

use egui::{Color32, Frame, Label, Margin, Response, RichText, TextWrapMode, Ui};
use fsm_explain::why::{Effect, RowOutcome, RowStatus, StateRows, Step, WhyNot};
use fsm_ui::StateColours;
use fsm_ui::theme::Palette;

/// How the parts of an explanation are drawn.
#[derive(Clone, Copy)]
pub struct ExplanationStyle<'a> {
    /// Of the chart that is explained, if it has any.
    pub colours: Option<&'a StateColours>,
    /// Keeps each text that changes to one line, so that nothing moves.
    pub is_steady: bool,
}

impl ExplanationStyle<'_> {
    /// Each state's name over its rows.
    pub fn states(self, ui: &mut Ui, states: &[StateRows]) {
        for StateRows { state, name, rows, .. } in states {
            let colour = self.colours.map_or(Palette::of(ui).text, |it| it.of(*state, ui).solid);
            self.text(ui, RichText::new(name).color(colour));
            rows.iter().for_each(|row| self.row(ui, None, row));
            ui.add_space(4.0);
        }
    }

    /// A card with the row as it is written, and its fate.
    pub fn row(self, ui: &mut Ui, heading: Option<&str>, row: &RowOutcome) {
        let palette = Palette::of(ui);
        let colour = colour(row.status, palette);
        let tint = if row.status == RowStatus::Fired { 0.12 } else { 0.0 };
        let card = Frame::new().fill(palette.canvas.lerp_to_gamma(colour, tint)).corner_radius(4);
        let card = card.inner_margin(Margin { left: 10, right: 6, top: 4, bottom: 4 });
        let shown = card.show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.spacing_mut().item_spacing.y = 1.0;
            if let Some(heading) = heading {
                self.text(ui, RichText::new(heading).size(12.0).weak());
            }
            ui.add(Label::new(RichText::new(&row.written).monospace().size(11.5)).wrap());
            self.text(ui, RichText::new(&row.verdict).size(12.5).color(colour));
        });
        let rect = shown.response.rect;
        ui.painter().rect_filled(rect.with_max_x(rect.left() + 3.0), 1.5, colour);
    }

    /// What came of `step`, in order.
    pub fn effects(self, ui: &mut Ui, step: &Step) {
        let palette = Palette::of(ui);
        for effect in &step.effects {
            let colour = match effect {
                Effect::Dropped(..) | Effect::Unanswered(..) => palette.warning,
                Effect::Fault(_) => palette.error,
                Effect::Left(_) | Effect::Entered(_) => palette.text,
                _ => palette.muted,
            };
            self.text(ui, RichText::new(effect.show(&step.chart)).size(12.5).color(colour));
        }
    }

    /// What would have to happen to reach a state.
    pub fn ways(self, ui: &mut Ui, answer: &WhyNot) {
        let WhyNot::Ways(ways) = answer else {
            ui.weak(sentence(&answer.to_string()));
            return;
        };
        for (place, way) in ways.iter().enumerate() {
            ui.weak(match (place, way.rows.len()) {
                (0, 1) => "This transition would have to fire:",
                (0, _) => "These transitions would have to fire, in order:",
                (_, 1) => "Or this:",
                _ => "Or these:",
            });
            for (state, row) in &way.rows {
                self.row(ui, Some(&format!("in {state}")), row);
            }
        }
    }

    pub fn text(self, ui: &mut Ui, text: RichText) -> Response {
        let mode = if self.is_steady { TextWrapMode::Truncate } else { TextWrapMode::Wrap };
        ui.add(Label::new(text).wrap_mode(mode))
    }
}

fn colour(status: RowStatus, palette: Palette) -> Color32 {
    match status {
        RowStatus::Fired => palette.success,
        RowStatus::False => palette.literal,
        RowStatus::Faulted | RowStatus::CutOff => palette.error,
        RowStatus::Beaten(_) | RowStatus::Overruled(_) => palette.keyword,
        RowStatus::Counting { .. } | RowStatus::Due(_) | RowStatus::Waiting => palette.selected,
        _ => palette.muted,
    }
}

/// `words` with a capital and a full stop.
pub fn sentence(words: &str) -> String {
    let mut letters = words.trim_end().chars();
    let capital = letters.next().into_iter().flat_map(char::to_uppercase);
    capital.chain(letters).chain(['.']).collect()
}
