//! A way of level and upright lines, along the gaps between boxes. It needs no search, and crosses no box.

use emath::{Pos2, Rect, Vec2, pos2};

use crate::curves::{self, Path};
use crate::occupancy::{Obstacle, Occupancy};

/// How wide a berth a box is given, if its neighbours leave room for that.
const BERTH: f32 = 10.0;
/// How often a line is moved past the boxes on it, in search of a free gap.
const MAX_SHIFTS: usize = 3;

pub struct Obstacles<'a> {
    pub boxes: &'a Occupancy,
    /// Those that it picks must not overlap.
    pub is_in_the_way: &'a dyn Fn(Obstacle) -> bool,
}

impl Obstacles<'_> {
    /// From the edge of one box to that of another, which may lie in it or around it.
    pub fn path(&self, from: Rect, to: Rect, clearance: f32) -> Option<Path> {
        if from.contains_rect(to) {
            return Some(self.path(to, from, clearance)?.into_iter().rev().collect());
        }
        let (start, end) = (from.center(), to.center());
        let corners = if to.contains_rect(from) {
            let edge = if start.x < end.x { to.left() } else { to.right() };
            let y = self.gap(1, from, pos2(edge, end.y), clearance);
            let inward = [pos2(edge, y), pos2(start.x, y), start];
            curves::ending_at(&inward, from)?.into_iter().rev().collect()
        } else {
            let y = self.gap(1, from, end, clearance);
            let x = self.gap(0, to, pos2(start.x, y), clearance);
            curves::clipped(&[start, pos2(start.x, y), pos2(x, y), pos2(x, end.y), end], from, to)?
        };
        let mut path = Vec::from_iter(corners.windows(2).flat_map(|it| self.skirt(it[0], it[1])));
        path.dedup();
        (path.len() >= 2).then_some(path)
    }

    /// Where on `axis` a line runs that passes `beside` and comes level with `goal`, and meets the fewest boxes.
    fn gap(&self, axis: usize, beside: Rect, goal: Pos2, clearance: f32) -> f32 {
        let is_after = goal[axis] > beside.center()[axis];
        let past = |rect: Rect| {
            if is_after { rect.max[axis] + clearance } else { rect.min[axis] - clearance }
        };
        let mut place = past(beside);
        let mut best = (usize::MAX, place);
        for _ in 0..MAX_SHIFTS {
            let [mut start, mut end] = [beside.center(), goal];
            (start[axis], end[axis]) = (place, place);
            let met = self.met(start, end);
            if met.len() < best.0 {
                best = (met.len(), place);
            }
            let further = if is_after { f32::max } else { f32::min };
            let Some(beyond) = met.into_iter().map(past).reduce(further) else { break };
            place = beyond;
        }
        best.1
    }

    /// The boxes on a level or upright line, in order, each with its berth.
    fn met(&self, start: Pos2, end: Pos2) -> Vec<Rect> {
        let near = self.boxes.along(start, end, BERTH).filter(|it| (self.is_in_the_way)(it.1));
        let line = Rect::from_two_pos(start, end);
        let mut met = Vec::from_iter(near.map(|it| it.0));
        met.sort_by(|a, b| a.distance_sq_to_pos(start).total_cmp(&b.distance_sq_to_pos(start)));
        met.dedup();
        met.into_iter().map(|rect| self.with_berth(rect)).filter(|it| it.intersects(line)).collect()
    }

    /// No two of these overlap, so a way round one meets no other box.
    fn with_berth(&self, rect: Rect) -> Rect {
        let others = self.boxes.touching(rect.expand(2.0 * BERTH));
        let gaps = others.map(|(other, _)| (other.min - rect.max).max(rect.min - other.max));
        let gaps = gaps.map(Vec2::max_elem).filter(|&gap| gap > 0.0);
        rect.expand(gaps.fold(2.0 * BERTH, f32::min) / 2.0)
    }

    /// The line from `start` to `end`, going round each box on it. An end in a box is moved out of it.
    fn skirt(&self, start: Pos2, end: Pos2) -> Path {
        let met = self.met(start, end);
        let if_free = |point| met.iter().all(|rect| !rect.contains(point)).then_some(point);
        let rounds = met.iter().flat_map(|&it| round(it, it.clamp(start), it.clamp(end)));
        if_free(start).into_iter().chain(rounds).chain(if_free(end)).collect()
    }
}

/// The shorter way along the edge of `rect`, between its nearest points to `start` and `end`.
fn round(rect: Rect, start: Pos2, end: Pos2) -> Path {
    let corners = [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()];
    let foot = |point: Pos2| {
        let on_side = |side: usize| {
            (side, Rect::from_two_pos(corners[side], corners[(side + 1) % 4]).clamp(point))
        };
        let nearer = |a: (usize, Pos2), b: (usize, Pos2)| {
            if b.1.distance(point) < a.1.distance(point) { b } else { a }
        };
        (1..4).map(on_side).fold(on_side(0), nearer)
    };
    let clockwise = |(first, start): (usize, Pos2), (last, end): (usize, Pos2)| {
        let passed = (1..=(last + 4 - first) % 4).map(|step| corners[(first + step) % 4]);
        Path::from_iter([start].into_iter().chain(passed).chain([end]))
    };
    let one = clockwise(foot(start), foot(end));
    let other = Path::from_iter(clockwise(foot(end), foot(start)).into_iter().rev());
    if curves::length(&one) <= curves::length(&other) { one } else { other }
}
