//! How much of a world to show, where its scene does not say.

use egui::{Pos2, Rect, pos2};

/// The box around `places`, without those far from all the rest: games park spare agents at -9999.
pub fn extent(places: impl Iterator<Item = Pos2>) -> Option<Rect> {
    /// How many times the spread of the middle half a place may lie outside that half.
    const REACH: f32 = 12.0;
    const MAX_COORDINATE: f32 = 1e15;
    let places: Vec<Pos2> =
        places.filter(|it| it.x.abs() < MAX_COORDINATE && it.y.abs() < MAX_COORDINATE).collect();
    let quartiles = |coordinate: fn(&Pos2) -> f32| {
        let mut all: Vec<f32> = places.iter().map(coordinate).collect();
        all.sort_by(f32::total_cmp);
        Some([*all.get(all.len() / 4)?, all[all.len() - 1 - all.len() / 4]])
    };
    let [left, right] = quartiles(|it| it.x)?;
    let [top, bottom] = quartiles(|it| it.y)?;
    let middle = Rect::from_min_max(pos2(left, top), pos2(right, bottom));
    let spread = middle.size().max_elem();
    let is_near = |&place: &Pos2| spread == 0.0 || middle.expand(REACH * spread).contains(place);
    places.into_iter().filter(is_near).map(Rect::from_pos).reduce(Rect::union)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stray_is_left_out() {
        let crowd = (0..12_u8).map(|it| pos2(it.into(), 1.0));
        let strays = [pos2(-9999.0, 0.0), pos2(3.4e38, 0.0), pos2(f32::NAN, 0.0)];
        assert_eq!(
            extent(crowd.chain(strays)),
            Some(Rect::from_min_max(pos2(0.0, 1.0), pos2(11.0, 1.0)))
        );
    }
}
