//! Where an arrow's label goes.

use emath::{Pos2, Rect, Vec2, vec2};

use crate::curves;
use crate::occupancy::{Obstacle, Occupancy};

/// How far apart the points are at which an arrow is looked at.
pub const SAMPLE_SPACING: f32 = 9.0;

/// What each kind of clash costs, in points of length that an arrow would go to avoid it.
const OVER_TEXT: f32 = 3000.0;
const NEARER_ANOTHER_ARROW: f32 = 700.0;
const OVER_TIP: f32 = 400.0;
const NEAR_TEXT: f32 = 250.0;
const OVER_EDGE: f32 = 200.0;
const NEAR_ARROW: f32 = 20.0;
const OVER_ARROW: f32 = 90.0;

/// A label closer than this to another, or to another arrow, seems to belong to it.
const LABEL_MARGIN: Vec2 = vec2(14.0, 9.0);

/// How far along its arrow a label may be.
const SHARES: [f32; 7] = [0.5, 0.38, 0.62, 0.25, 0.75, 0.12, 0.88];

/// How far aside it may be, in steps that just clear the arrow.
const SHIFTS: [Vec2; 11] = [
    vec2(0.0, 0.0),
    vec2(0.0, -1.0),
    vec2(0.0, 1.0),
    vec2(1.0, 0.0),
    vec2(-1.0, 0.0),
    vec2(1.0, -1.0),
    vec2(-1.0, -1.0),
    vec2(1.0, 1.0),
    vec2(-1.0, 1.0),
    vec2(0.0, -2.6),
    vec2(0.0, 2.6),
];

pub fn in_the_middle(path: &[Pos2], size: Vec2) -> Rect {
    let points = curves::samples(path, SAMPLE_SPACING);
    Rect::from_center_size(points[points.len() / 2], size)
}

/// The least bad place for a label of `size`, on or beside `path`, and its cost.
pub fn best_place(taken: &Occupancy, path: &[Pos2], size: Vec2) -> (f32, Rect) {
    if size == Vec2::ZERO {
        return (0.0, in_the_middle(path, size));
    }
    let points = curves::samples(path, SAMPLE_SPACING);
    // On a short arrow, a label in the line would hide it.
    let spare = Rect::from_points(path).size() - size;
    let covering = if spare.max_elem() <= 36.0 { OVER_ARROW } else { 3.0 };
    let step = size / 2.0 + Vec2::splat(4.0);
    let mut best = (f32::INFINITY, Rect::NOTHING);
    for (share, shift) in SHARES.into_iter().flat_map(|share| SHIFTS.map(|shift| (share, shift))) {
        let straying = (share - 0.5).abs() * 80.0 + (shift.x.abs() + shift.y.abs()) * 14.0;
        if straying >= best.0 {
            continue;
        }
        let anchor = points[(share * points.len() as f32) as usize];
        let rect = Rect::from_center_size(anchor + shift * step, size);
        let covered = points.iter().filter(|&&point| rect.expand(2.0).contains(point)).count();
        let cost = straying + covered as f32 * covering + clashes(taken, rect, &points);
        if cost < best.0 {
            best = (cost, rect);
        }
    }
    best
}

fn clashes(taken: &Occupancy, rect: Rect, own_points: &[Pos2]) -> f32 {
    let is_own = |dot: Rect| own_points.iter().any(|point| point.distance_sq(dot.center()) < 0.01);
    let costs =
        taken.touching(rect.expand2(LABEL_MARGIN)).map(|(other, occupant)| match occupant {
            Obstacle::Label if !other.intersects(rect) => NEAR_TEXT,
            Obstacle::Stroke if !other.intersects(rect) && !is_own(other) => NEAR_ARROW,
            _ if !other.intersects(rect) => 0.0,
            Obstacle::Header | Obstacle::Label => OVER_TEXT + other.intersect(rect).area(),
            Obstacle::Tip => OVER_TIP,
            Obstacle::Box(_) if !other.contains_rect(rect) => OVER_EDGE,
            Obstacle::Stroke if !is_own(other) => OVER_ARROW,
            Obstacle::Box(_) | Obstacle::Stroke => 0.0,
        });
    let own_distance =
        own_points.iter().map(|&point| rect.distance_to_pos(point)).fold(f32::INFINITY, f32::min);
    let is_misleading = taken.touching(rect.expand(own_distance + 2.0)).any(|(other, occupant)| {
        matches!(occupant, Obstacle::Stroke)
            && rect.distance_to_pos(other.center()) <= own_distance + 2.0
            && !is_own(other)
    });
    costs.sum::<f32>() + if is_misleading { NEARER_ANOTHER_ARROW } else { 0.0 }
}
