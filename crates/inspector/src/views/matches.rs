//! The timeline's row of matches: a mark where each begins, and a bar for as long as it holds.

use egui::{Rect, Ui, vec2};
use fsm_ui::theme::Palette;

use super::View;
use super::axis::Axis;
use super::marks::{self, Marks};
use crate::model::SearchProgress;

/// It is empty while the condition has errors, so that the timeline keeps its height during typing.
pub fn row(ui: &Ui, view: &mut View, axis: Axis, room @ [_, strip]: [Rect; 2]) {
    let search_progress = view.debugger.search_progress();
    let marks = Marks {
        name: "Matches",
        colour: |it| it.selected,
        ticks: search_progress.map_or(&[], SearchProgress::starts),
        crowd: &[],
        tells: None,
    };
    marks::row(ui, view, axis, marks, room);

    let band = strip.shrink2(vec2(0.0, 9.0));
    let colour = Palette::of(ui).selected;
    let mut rest = search_progress.map_or(&[][..], SearchProgress::stretches);
    let mut drawn_to = axis.window.start;
    loop {
        // Those that end in a point already drawn are skipped, so a million cost no more than a few.
        rest = &rest[rest.partition_point(|stretch| stretch.end as f64 <= drawn_to)..];
        let Some(next) = rest.first().filter(|it| it.start as f64 <= axis.window.end()) else {
            return;
        };
        ui.painter().rect_filled(axis.stretch(band, next.start, next.end), 0.0, colour);
        drawn_to = next.end as f64 + axis.ticks_per_point();
    }
}
