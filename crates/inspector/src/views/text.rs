//! Text in a fixed amount of room.

use std::sync::Arc;

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, FontId, Galley, Painter, Rect};

use crate::model::names::{Name, flattened};

/// `text` on one line, cut short with an ellipsis at `width`.
pub fn one_line(
    painter: &Painter,
    text: &str,
    font: FontId,
    colour: Color32,
    width: f32,
) -> Arc<Galley> {
    let mut job = LayoutJob::simple_singleline(flattened(text), font, colour);
    job.wrap = TextWrapping::truncate_at_width(width);
    painter.layout_job(job)
}

/// Paints `text` on one line inside `room`, and gives the place that it took.
pub fn text_in(
    painter: &Painter,
    room: Rect,
    align: Align2,
    text: &str,
    font: FontId,
    colour: Color32,
) -> Rect {
    let galley = one_line(painter, text, font, colour, room.width());
    let place = align.align_size_within_rect(galley.size(), room);
    painter.galley(place.min, galley, colour);
    place
}

/// As [`text_in`], with the path giving way first.
pub fn name_in(
    painter: &Painter,
    room: Rect,
    align: Align2,
    name: &Name,
    font: FontId,
    colour: Color32,
) -> Rect {
    text_in(painter, room, align, &shortened(painter, name, &font, room.width()), font, colour)
}

/// `name` with as much of its path as fits in `width`. If it is too long even with none, its middle
/// goes, since long names tend to differ in their ends.
pub fn shortened(painter: &Painter, name: &Name, font: &FontId, width: f32) -> String {
    let fits = |text: &str| width_of(painter, text, font) <= width;
    let whole = name.to_string();
    if fits(&whole) {
        return whole;
    }
    if !fits(&name.own) {
        return without_middle(&name.own, fits);
    }
    let cut_at = |end: usize| format!("{}….{}", name.path[..end].trim_end_matches('.'), name.own);
    let ends: Vec<usize> = name.path.char_indices().skip(1).map(|(end, _)| end).collect();
    let fitting = &ends[..ends.partition_point(|&end| fits(&cut_at(end)))];
    fitting.last().map_or_else(|| name.own.clone(), |&end| cut_at(end))
}

fn without_middle(name: &str, fits: impl Fn(&str) -> bool) -> String {
    /// Fewer letters than this say more from the start alone.
    const MIN_LETTERS: usize = 6;
    let letters: Vec<char> = name.chars().collect();
    let keeping = |kept: usize| {
        let (start, end) = (&letters[..kept - kept / 3], &letters[letters.len() - kept / 3..]);
        start.iter().chain(&['…']).chain(end).collect::<String>()
    };
    let sizes: Vec<usize> = (MIN_LETTERS..letters.len()).collect();
    let fitting = sizes[..sizes.partition_point(|&kept| fits(&keeping(kept)))].last();
    // A name that nearly fits reads better with its end cut off.
    let kept = fitting.filter(|&&kept| 3 * kept < 2 * letters.len());
    kept.map_or_else(|| name.to_owned(), |&kept| keeping(kept))
}

/// The monospace font, no larger than `size`, in which all of `value` fits in `width`.
/// A number with its end cut off would read as another number.
pub fn font_to_fit(painter: &Painter, value: &str, size: u8, width: f32) -> FontId {
    const MIN_SIZE: u8 = 9;
    let mut fonts = (MIN_SIZE..=size).rev().map(|size| FontId::monospace(size.into()));
    fonts
        .find(|font| width_of(painter, value, font) <= width)
        .unwrap_or(FontId::monospace(MIN_SIZE.into()))
}

fn width_of(painter: &Painter, text: &str, font: &FontId) -> f32 {
    painter.layout_no_wrap(text.to_owned(), font.clone(), Color32::PLACEHOLDER).size().x
}
