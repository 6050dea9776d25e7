//! The names and numbers above the counts of states.

use std::cmp::Reverse;

use egui::{Align2, Color32, FontId, Rect, Ui, pos2, vec2};
use fsm_ui::theme::Palette;

use super::text::{one_line, shortened};
use crate::model::names::Name;

pub const LINE_HEIGHT: f32 = 16.0;
const MAX_LINES: usize = 3;
const DEFAULT_ENTRY_WIDTH: f32 = 88.0;
const MAX_NAME_WIDTH: f32 = 150.0;
const ROOM_FOR_THE_REST: f32 = 64.0;

pub struct Entry<'a> {
    pub name: &'a Name,
    pub colour: Color32,
    /// At the cursor.
    pub count: usize,
    /// The most in view. It sets the entry's width and rank, which so hold still.
    pub peak: usize,
}

/// The lines to set aside for this many entries.
pub fn lines_for(entries: usize, width: f32) -> usize {
    ((entries as f32 * DEFAULT_ENTRY_WIDTH / width.max(1.0)).ceil() as usize).clamp(1, MAX_LINES)
}

/// Draws at the top of `room`. Gives the height taken, and the place of the entry under the pointer.
pub fn show(ui: &Ui, entries: &[Entry], room: Rect) -> (f32, Option<usize>) {
    let palette = Palette::of(ui);
    let painter = ui.painter();
    let font = FontId::proportional(12.0);
    let digits = FontId::monospace(11.0);
    let name_of = |entry: &Entry| {
        let name = shortened(painter, entry.name, &font, MAX_NAME_WIDTH);
        one_line(painter, &name, font.clone(), palette.muted, MAX_NAME_WIDTH)
    };
    let mut ranked: Vec<usize> = (0..entries.len()).collect();
    ranked.sort_by_key(|&place| Reverse(entries[place].peak));
    let sized = ranked.into_iter().map(|place| {
        let entry = &entries[place];
        (place, name_of(entry).size().x + 7.0 * entry.peak.to_string().len() as f32 + 25.0)
    });
    let lines = (room.height() / LINE_HEIGHT).round() as usize;
    let width = room.width() - 8.0;
    let shown = choose(sized, entries.len(), lines, width);

    let mut cells = flow(shown.iter().map(|it| it.1).chain([ROOM_FOR_THE_REST]), width)
        .map(|cell| cell.translate(room.min.to_vec2() + vec2(6.0, 2.0)));
    let mut bottom = room.top();
    let mut hovered = None;
    for (&(place, _), cell) in shown.iter().zip(&mut cells) {
        let entry = &entries[place];
        let name = name_of(&entries[place]);
        let left = cell.left_center();
        let size = name.size();
        painter.circle_filled(left + vec2(3.5, 0.0), 3.5, entry.colour);
        painter.galley(left + vec2(11.0, -size.y / 2.0), name, palette.muted);
        let after = left + vec2(size.x + 15.0, 0.0);
        painter.text(after, Align2::LEFT_CENTER, entry.count, digits.clone(), palette.text);
        bottom = cell.bottom();
        hovered = hovered.or(ui.rect_contains_pointer(cell).then_some(place));
    }
    if let Some(cell) = cells.next().filter(|_| shown.len() < entries.len()) {
        let rest = format!("{} more", entries.len() - shown.len());
        painter.text(cell.left_center(), Align2::LEFT_CENTER, rest, font, palette.muted);
        bottom = cell.bottom();
    }
    (bottom - room.top(), hovered)
}

/// As many of the first of `ranked` as fit, each a place and a width, in the order of their places.
fn choose(
    ranked: impl Iterator<Item = (usize, f32)>,
    all: usize,
    lines: usize,
    width: f32,
) -> Vec<(usize, f32)> {
    let fits = |shown: &[(usize, f32)]| {
        let rest = (shown.len() < all).then_some(ROOM_FOR_THE_REST);
        let mut cells = flow(shown.iter().map(|it| it.1).chain(rest), width);
        cells.all(|cell| cell.center().y < lines as f32 * LINE_HEIGHT)
    };
    let mut shown = Vec::new();
    for entry in ranked {
        let at = shown.partition_point(|other: &(usize, f32)| other.0 < entry.0);
        shown.insert(at, entry);
        if !fits(&shown) {
            shown.remove(at);
            break;
        }
    }
    shown
}

/// A cell of each of `widths`, left to right and then on the next line.
fn flow(widths: impl Iterator<Item = f32>, room: f32) -> impl Iterator<Item = Rect> {
    widths.scan(pos2(0.0, 0.0), move |next, width| {
        if next.x > 0.0 && next.x + width > room {
            *next = pos2(0.0, next.y + LINE_HEIGHT);
        }
        let cell = Rect::from_min_size(*next, vec2(width, LINE_HEIGHT));
        next.x += width;
        Some(cell)
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn entries_wrap_and_those_of_lowest_rank_give_way() {
        let shown = |lines| {
            let ranked = [4, 0, 2, 1, 3].map(|place| (place, 100.0)).into_iter();
            Vec::from_iter(super::choose(ranked, 5, lines, 300.0).into_iter().map(|it| it.0))
        };
        assert_eq!((shown(1), shown(2)), (vec![0, 4], vec![0, 1, 2, 3, 4]));
    }
}
