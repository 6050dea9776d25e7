//! A choice by score, as a bar for each child.

use egui::{Align2, FontId, Rect, RichText, Role, Sense, Stroke, Ui, WidgetInfo, vec2};
use fsm_explain::why::{ChildScore, ChoiceOutcome};
use fsm_ui::theme::Palette;

use super::explanation::{ExplanationStyle, sentence};
use super::text::text_in;

const BAR_HEIGHT: f32 = 19.0;
const NUMBER_WIDTH: f32 = 58.0;

impl ExplanationStyle<'_> {
    pub fn choice(self, ui: &mut Ui, choice: &ChoiceOutcome) {
        let palette = Palette::of(ui);
        self.text(ui, RichText::new(format!("{} chooses", choice.name)));
        let heights = choice.scores.iter().filter_map(|it| it.score).chain(choice.bar);
        let (low, high) = heights
            .filter(|it| it.is_finite())
            .fold((0.0_f32, f32::MIN_POSITIVE), |(low, high), it| (low.min(it), high.max(it)));
        let share = |score: f32| ((score - low) / (high - low)).clamp(0.0, 1.0);
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for child in &choice.scores {
                let track = self.bar(ui, child, choice.chosen == Some(child.state), share);
                if let Some(bar) = choice.bar {
                    let x = track.left() + share(bar) * track.width();
                    ui.painter().vline(x, track.y_range(), Stroke::new(1.5, palette.accent));
                }
                if !child.reason.is_empty() {
                    self.text(ui, RichText::new(&child.reason).size(12.0).color(palette.muted));
                }
            }
        });
        let to_beat =
            choice.bar.map(|bar| format!(" The line is at {bar:.2}.")).unwrap_or_default();
        self.text(
            ui,
            RichText::new(sentence(&choice.verdict) + &to_beat).size(12.5).color(palette.success),
        );
        ui.add_space(6.0);
    }

    /// Gives the room that a bar of full length would have.
    fn bar(
        self,
        ui: &mut Ui,
        child: &ChildScore,
        is_chosen: bool,
        share: impl Fn(f32) -> f32,
    ) -> Rect {
        let palette = Palette::of(ui);
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), BAR_HEIGHT), Sense::hover());
        let number = child.score.map_or("left out".to_owned(), |score| format!("{score:.2}"));
        response.widget_info(|| {
            WidgetInfo::labeled(Role::Image, true, format!("Score of {}: {number}", child.name))
        });
        let (track, beside) = rect.split_left_right_at_x(rect.right() - NUMBER_WIDTH);
        let colour = self.colours.map_or(palette.selected, |it| it.of(child.state, ui).solid);
        let painter = ui.painter();
        painter.rect_filled(track, 3.0, palette.canvas);
        if let Some(score) = child.score {
            let filled = track.with_max_x(track.left() + share(score) * track.width());
            painter.rect_filled(
                filled,
                3.0,
                palette.canvas.lerp_to_gamma(colour, if is_chosen { 0.5 } else { 0.22 }),
            );
        }
        if is_chosen {
            painter.rect_stroke(track, 3.0, Stroke::new(1.2, colour), egui::StrokeKind::Inside);
        }
        let ink = if child.score.is_some() { palette.text } else { palette.muted };
        text_in(
            painter,
            track.shrink2(vec2(6.0, 0.0)),
            Align2::LEFT_CENTER,
            &child.name,
            FontId::proportional(12.5),
            ink,
        );
        text_in(painter, beside, Align2::RIGHT_CENTER, &number, FontId::proportional(12.5), ink);
        track
    }
}
