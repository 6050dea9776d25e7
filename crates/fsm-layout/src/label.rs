//! Where an arrow's label goes: nearer to that arrow than to any other, and over nothing else.

use emath::{Pos2, Rect, Vec2, vec2};

use crate::occupancy::{Obstacle, Occupancy};
use crate::{content, curves};

/// How far apart the points are at which an arrow is looked at.
pub const SAMPLE_SPACING: f32 = 9.0;

/// The room that an arrow's head needs.
pub const TIP_SIZE: f32 = 18.0;

/// What each kind of crowding costs, in points of length that an arrow would go to avoid it.
const NEAR_TEXT: f32 = 250.0;
const NEAR_ARROW: f32 = 20.0;
const OVER_SHORT_ARROW: f32 = 90.0;
const WRAPPED: f32 = 120.0;

/// A label closer than this to another, or to another arrow, is harder to tell from it.
const LABEL_MARGIN: Vec2 = vec2(14.0, 9.0);

/// How far along its arrow a label may be.
const SHARES: [f32; 13] =
    [0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.18, 0.82, 0.1, 0.9, 0.03, 0.97];

/// How far aside it may be, in steps that just clear the arrow.
const SHIFTS: [Vec2; 15] = [
    vec2(0.0, 0.0),
    vec2(0.0, -1.0),
    vec2(0.0, 1.0),
    vec2(1.0, 0.0),
    vec2(-1.0, 0.0),
    vec2(0.7, 0.0),
    vec2(-0.7, 0.0),
    vec2(1.0, -1.0),
    vec2(-1.0, -1.0),
    vec2(1.0, 1.0),
    vec2(-1.0, 1.0),
    vec2(0.0, -1.6),
    vec2(0.0, 1.6),
    vec2(0.0, -2.6),
    vec2(0.0, 2.6),
];

pub fn in_the_middle(path: &[Pos2], size: Vec2) -> Rect {
    let points = curves::samples(path, SAMPLE_SPACING);
    Rect::from_center_size(points[points.len() / 2], size)
}

/// A form of a label, and where it goes.
pub struct Label {
    pub text: String,
    pub rect: Rect,
    pub cost: f32,
}

/// The space around one arrow.
pub struct Surroundings<'a> {
    taken: &'a Occupancy,
    arrow: usize,
    path: &'a [Pos2],
    points: Vec<Pos2>,
}

impl<'a> Surroundings<'a> {
    pub fn new(taken: &'a Occupancy, arrow: usize, path: &'a [Pos2]) -> Self {
        Self { taken, arrow, path, points: curves::samples(path, SAMPLE_SPACING) }
    }

    /// The best place for all of `text`, on one line or several.
    pub fn place_whole(&self, text: &str) -> Option<Label> {
        if text.is_empty() {
            return Some(self.no_label());
        }
        let mut best: Option<Label> = None;
        for form in
            content::forms_of(text).into_iter().filter(|form| form.replace('\n', " ") == text)
        {
            let wrapping = WRAPPED * (form.lines().count() - 1) as f32;
            let limit = best.as_ref().map_or(f32::INFINITY, |best| best.cost);
            best = self.place(form, wrapping, limit).or(best);
        }
        best
    }

    /// The best place for as much of `text` as there is room for.
    pub fn place_some(&self, text: &str) -> Label {
        let cut = || {
            let mut forms =
                content::forms_of(text).into_iter().filter(|form| form.replace('\n', " ") != text);
            forms.find_map(|form| self.place(form, 0.0, f32::INFINITY))
        };
        self.place_whole(text).or_else(cut).unwrap_or_else(|| self.no_label())
    }

    fn no_label(&self) -> Label {
        Label {
            text: String::new(),
            rect: Rect::from_pos(self.points[self.points.len() / 2]),
            cost: 0.0,
        }
    }

    /// The cheapest place that costs less than `limit`.
    fn place(&self, text: String, base_cost: f32, mut limit: f32) -> Option<Label> {
        let size = content::text_size(&text);
        // On a short arrow, a label in the line would hide it.
        let spare = Rect::from_points(self.path).size() - size;
        let covering = if spare.max_elem() <= 36.0 { OVER_SHORT_ARROW } else { 3.0 };
        let step = size / 2.0 + Vec2::splat(4.0);
        let mut best = None;
        for (share, shift) in
            SHARES.into_iter().flat_map(|share| SHIFTS.map(|shift| (share, shift)))
        {
            let straying =
                base_cost + (share - 0.5).abs() * 80.0 + (shift.x.abs() + shift.y.abs()) * 14.0;
            let anchor = self.points[(share * self.points.len() as f32) as usize];
            let rect = Rect::from_center_size(anchor + shift * step, size);
            if straying >= limit || !self.allows(rect) {
                continue;
            }
            let covered =
                self.points.iter().filter(|&&point| rect.expand(2.0).contains(point)).count();
            let cost = straying + covered as f32 * covering + self.crowding(rect);
            if cost < limit {
                limit = cost;
                best = Some(rect);
            }
        }
        best.map(|rect| Label { text, rect, cost: limit })
    }

    /// Whether a label at `rect` hides nothing, and is nearest to this arrow.
    pub fn allows(&self, rect: Rect) -> bool {
        let head = Rect::from_center_size(self.path[self.path.len() - 1], Vec2::splat(TIP_SIZE));
        let hides = |(other, occupant): (Rect, Obstacle)| match occupant {
            Obstacle::Box(_) => !other.contains_rect(rect),
            Obstacle::Header => true,
            Obstacle::Label(of) | Obstacle::Tip(of) | Obstacle::Stroke(of) => of != self.arrow,
        };
        if head.intersects(rect) || self.taken.touching(rect).any(hides) {
            return false;
        }
        let distances = self.points.iter().map(|&point| rect.distance_sq_to_pos(point));
        // Between two of its points, another arrow may come nearer than either.
        let reach = distances.fold(f32::INFINITY, f32::min).sqrt() + SAMPLE_SPACING / 2.0 + 0.5;
        !self.taken.touching(rect.expand(reach)).any(|(other, occupant)| {
            matches!(occupant, Obstacle::Stroke(of) | Obstacle::Tip(of) if of != self.arrow)
                && rect.distance_to_pos(other.center()) <= reach
        })
    }

    fn crowding(&self, rect: Rect) -> f32 {
        let costs =
            self.taken.touching(rect.expand2(LABEL_MARGIN)).map(|(_, occupant)| match occupant {
                Obstacle::Label(of) if of != self.arrow => NEAR_TEXT,
                Obstacle::Stroke(of) if of != self.arrow => NEAR_ARROW,
                _ => 0.0,
            });
        costs.sum()
    }
}
