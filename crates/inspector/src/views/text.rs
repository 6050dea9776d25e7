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

/// `name` in `width`. What it shares with other names goes first, then its path. If it is too long even with
/// none, its middle goes, since long names tend to differ in their ends.
pub fn shortened(painter: &Painter, name: &Name, font: &FontId, width: f32) -> String {
    shortened_until(name, |text| width_of(painter, text, font) <= width)
}

fn shortened_until(name: &Name, fits: impl Fn(&str) -> bool) -> String {
    let whole = name.to_string();
    if fits(&whole) {
        return whole;
    }
    let rest = &whole[name.shared..];
    let marked = format!("{}{rest}", if name.shared > 0 { "…" } else { "" });
    if name.shared > 0 && fits(&marked) {
        return marked;
    }
    let Some(path) = name.path.get(name.shared..).filter(|path| !path.is_empty()) else {
        return without_middle(&marked, fits);
    };
    let cut_at = |end: usize| format!("{}….{}", path[..end].trim_end_matches('.'), name.own);
    let ends: Vec<usize> = path.char_indices().skip(1).map(|(end, _)| end).collect();
    let fitting = &ends[..ends.partition_point(|&end| fits(&cut_at(end)))];
    if let Some(&end) = fitting.last() {
        return cut_at(end);
    }
    // Without some of its path it would pass for its namesake.
    let start = String::from_iter(path.chars().take(3));
    let mut tails = name.own.char_indices().filter(|(_, letter)| letter.is_uppercase());
    let both = tails
        .find_map(|(at, _)| Some(format!("{start}…{}", &name.own[at..])).filter(|it| fits(it)));
    both.unwrap_or_else(|| without_middle(&name.own, fits))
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
    const MIN_SIZE: u8 = fsm_ui::theme::MIN_TEXT as u8;
    let mut fonts = (MIN_SIZE..=size).rev().map(|size| FontId::monospace(size.into()));
    fonts
        .find(|font| width_of(painter, value, font) <= width)
        .unwrap_or(FontId::monospace(MIN_SIZE.into()))
}

fn width_of(painter: &Painter, text: &str, font: &FontId) -> f32 {
    painter.layout_no_wrap(text.to_owned(), font.clone(), Color32::PLACEHOLDER).size().x
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shortened_name_keeps_the_part_that_differs() {
        let name = |path: &str, own: &str, shared| Name {
            path: path.to_owned(),
            own: own.to_owned(),
            shared,
        };
        let within =
            |name: &Name, letters| shortened_until(name, |text| text.chars().count() <= letters);
        let nested = name("PhaseTwo.Approach", "FollowPath", 5);
        assert_eq!(
            [24, 15, 9].map(|it| within(&nested, it)),
            ["…Two.Approach.FollowPath", "Two….FollowPath", "Two…Path"]
        );
        assert_eq!(within(&name("", "AttackFromTheLeftSide", 13), 10), "…LeftSide");
    }
}
