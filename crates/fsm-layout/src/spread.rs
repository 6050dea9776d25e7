//! Makes room among positions that were chosen for boxes of other sizes.

use emath::{Pos2, Rect, Vec2, vec2};
use fsm_chart::{Chart, StateId};

use crate::nest::Nesting;
use crate::place::{settle, wanted_positions};
use crate::{ASPECT, content};

/// Boxes whose edges are this near stand in one row or column, and move together.
const ALIGNED: f32 = 16.0;

/// Each pair of siblings is looked at, so more than these only give way where they overlap.
const MAX_SIBLINGS: usize = 200;

/// The chart's positions, by state id, with space put in wherever boxes or the labels between them
/// would not fit. What was left of a state, or above it, stays so.
pub fn spread(chart: &Chart) -> Vec<Pos2> {
    let nodes = content::nodes(chart, crate::Detail::Full);
    let nesting = Nesting::new(chart, &nodes, &[], crate::Detail::Full);
    let mut positions = wanted_positions(chart, &nodes, &nesting, ASPECT);
    let mut rects: Vec<Rect> = nodes.iter().map(|node| node.rect).collect();
    for parent in chart.state_ids().rev().filter(|&state| chart.has_substates(state)) {
        let children = nesting.children(parent);
        let placed = children.iter().filter(|&&child| chart[child].position.is_some());
        let boxes: Vec<(StateId, Rect)> = placed
            .map(|&it| (it, rects[it.index()].translate(positions[it.index()].to_vec2())))
            .collect();
        if boxes.len() <= MAX_SIBLINGS {
            let room = |a, b| room_between(&nesting, parent, a, b);
            for axis in [0, 1] {
                for (state, shift) in shifts(&boxes, axis, room) {
                    positions[state.index()][axis] += shift;
                }
            }
        }
        settle(chart, &children, nesting.gap(parent), &mut positions, &mut rects);
        rects[parent.index()] = nesting.around(parent, &rects);
    }
    positions
}

/// The space that two siblings need between them, if side by side and if one above the other.
fn room_between(nesting: &Nesting, parent: StateId, a: StateId, b: StateId) -> Vec2 {
    let labels = [(a, b), (b, a)].into_iter().filter_map(|ends| nesting.links(parent).get(&ends));
    let labels = labels.fold(Vec2::ZERO, |all, label| vec2(all.x.max(label.x), all.y + label.y));
    labels + Vec2::splat(nesting.gap(parent))
}

/// How far each box moves along `axis`. A pair is parted along the axis on which it is more
/// nearly clear already, and all that lies beyond moves with it.
fn shifts(
    boxes: &[(StateId, Rect)],
    axis: usize,
    room: impl Fn(StateId, StateId) -> Vec2,
) -> Vec<(StateId, f32)> {
    let mut boxes = boxes.to_vec();
    boxes.sort_by(|(_, a), (_, b)| a.min[axis].total_cmp(&b.min[axis]));
    let mut shifts = Vec::<(StateId, f32)>::new();
    let mut shift = 0.0_f32;
    for line in boxes.chunk_by(|(_, a), (_, b)| b.min[axis] - a.min[axis] < ALIGNED) {
        for &(state, rect) in line {
            for (&(earlier, other), &(_, moved)) in boxes.iter().zip(&shifts) {
                let room = room(earlier, state);
                if clearance(rect, other, room, axis) >= clearance(rect, other, room, 1 - axis) {
                    shift = shift.max(other.max[axis] + moved + room[axis] - rect.min[axis]);
                }
            }
        }
        shifts.extend(line.iter().map(|&(state, _)| (state, shift.ceil())));
    }
    shifts
}

/// How far apart two boxes are along `axis`, as a share of what they need.
fn clearance(a: Rect, b: Rect, room: Vec2, axis: usize) -> f32 {
    let first = if a.min[axis] < b.min[axis] { a } else { b };
    (a.min[axis] - b.min[axis]).abs() / (first.size()[axis] + room[axis])
}
