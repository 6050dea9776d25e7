//! From positions to boxes: parents grow around their children, and siblings give way to each other.

use emath::{Pos2, Rect, Vec2, vec2};
use fsm_chart::{Chart, StateId, StateKind};

use crate::arrange::arrange;
use crate::nest::Nesting;
use crate::occupancy::{Obstacle, Occupancy};
use crate::{ASPECT, Detail, Node, content};

/// Boxes nearer than this count as overlapping.
const MIN_GAP: f32 = 6.0;

/// A box that has been pushed aside this often goes below all the others.
const MAX_PUSHES: usize = 24;

pub fn place(chart: &Chart, collapsed: &[StateId], aspect: f32, detail: Detail) -> Vec<Node> {
    let mut nodes = content::nodes(chart, detail);
    collapsed.iter().for_each(|&state| content::collapse(chart, state, &mut nodes[state.index()]));
    let nesting = Nesting::new(chart, &nodes, collapsed, detail);
    let mut positions = wanted_positions(chart, &nodes, &nesting, aspect);
    // Each is measured from its own position, until its parent has placed it.
    let mut rects: Vec<Rect> = nodes.iter().map(|node| node.rect).collect();
    for parent in chart.state_ids().rev().filter(|&state| chart.has_substates(state)) {
        let children = nesting.children(parent);
        settle(chart, &children, nesting.gap(parent), &mut positions, &mut rects);
        if chart[parent].kind == StateKind::Parallel {
            level(chart, &children, &mut rects);
        }
        rects[parent.index()] = nesting.around(parent, &rects);
    }
    // The machine's origin is the picture's, however large its own header is.
    nodes[0].rect = rects[0].translate(-nesting.inset(StateId::ROOT));
    for state in chart.state_ids() {
        let Some(parent) = chart[state].parent else { continue };
        let Node { origin, shown_as, rect: parent_rect, .. } = nodes[parent.index()];
        let node = &mut nodes[state.index()];
        node.position = positions[state.index()];
        node.origin = origin + node.position.to_vec2() + nesting.inset(state);
        node.rect = rects[state.index()].translate(origin.to_vec2());
        if collapsed.contains(&shown_as) {
            node.shown_as = shown_as;
            node.rect = parent_rect;
            node.is_drawn = false;
        }
    }
    nodes
}

/// A state with no position goes where it would if none had one, so giving one state a position
/// leaves the others where they were.
pub fn wanted_positions(
    chart: &Chart,
    nodes: &[Node],
    nesting: &Nesting,
    aspect: f32,
) -> Vec<Pos2> {
    let written = chart.states.iter().map(|state| state.position.map(Pos2::from));
    let arranged = match written.clone().flatten().count() {
        0 => arrange(chart, nodes, nesting, aspect),
        some if some < nodes.len() - 1 => arrange(chart, nodes, nesting, ASPECT),
        _ => vec![Pos2::ZERO; nodes.len()],
    };
    written.zip(arranged).map(|(written, arranged)| written.unwrap_or(arranged)).collect()
}

/// Puts `siblings` at their positions. Where two would overlap, the one with no written position,
/// or else the one further right and down, gives way.
pub fn settle(
    chart: &Chart,
    siblings: &[StateId],
    gap: f32,
    positions: &mut [Pos2],
    rects: &mut [Rect],
) {
    for at in siblings.iter().map(|sibling| sibling.index()) {
        rects[at] = rects[at].translate(positions[at].to_vec2());
    }
    let mut order = siblings.to_vec();
    order.sort_by_key(|&state| {
        let corner = rects[state.index()].min;
        (chart[state].position.is_none(), (corner.x + corner.y) as i64)
    });
    let mut taken = Occupancy::default();
    let mut bottom = f32::NEG_INFINITY;
    for state in order {
        let wanted = rects[state.index()];
        let push = way_out(&taken, wanted, gap)
            .unwrap_or_else(|| vec2(0.0, (bottom + gap - wanted.top()).ceil()));
        positions[state.index()] += push;
        rects[state.index()] = wanted.translate(push);
        bottom = bottom.max(rects[state.index()].bottom());
        taken.add(rects[state.index()], Obstacle::Box(state));
    }
}

/// How far right and down `rect` must go to be clear of all that is `taken`.
fn way_out(taken: &Occupancy, rect: Rect, gap: f32) -> Option<Vec2> {
    let mut push = Vec2::ZERO;
    for _ in 0..MAX_PUSHES {
        let Some((other, _)) = taken.touching(rect.translate(push).expand(MIN_GAP)).next() else {
            return Some(push);
        };
        let needed = (other.max + Vec2::splat(gap) - (rect.min + push)).ceil();
        push += if needed.x < needed.y { vec2(needed.x, 0.0) } else { vec2(0.0, needed.y) };
    }
    None
}

/// Makes regions that stand side by side equally high, where nothing is in the way.
fn level(chart: &Chart, regions: &[StateId], rects: &mut [Rect]) {
    const MAX_REGIONS: usize = 64;
    if regions.len() > MAX_REGIONS {
        return;
    }
    for &region in regions.iter().filter(|&&region| !chart[region].children.is_empty()) {
        let own = rects[region.index()];
        let others = regions.iter().filter(|&&other| other != region).map(|it| rects[it.index()]);
        let beside = others.clone().filter(|other| (other.top() - own.top()).abs() < 1.0);
        let grown = own.with_max_y(beside.fold(own.bottom(), |low, other| low.max(other.bottom())));
        if !others.clone().any(|other| other.intersects(grown)) {
            rects[region.index()] = grown;
        }
    }
}
