//! Where the boxes go. Each parent's children are arranged alone, the innermost first.

use std::collections::BTreeMap;

use dagre::graph::{Graph, GraphOptions};
use dagre::{EdgeLabel, LayoutOptions, NodeLabel, RankDir};
use emath::{Pos2, Rect, Vec2, pos2, vec2};
use fsm_chart::{Chart, StateId, StateKind};

use crate::{Node, content};

/// Between a parent's edge and its children.
const PADDING: f32 = 30.0;
/// Between a parallel state's edge and its regions, and between the regions.
const REGION_GAP: f32 = 10.0;
const GAP: f32 = 44.0;
/// dagre's time grows much faster than its graph, so past this many boxes and arrows a grid is used.
const MOST_FOR_DAGRE: usize = 200;

/// The arrows between the children of one parent, each with the size of its labels.
type Links = BTreeMap<(StateId, StateId), Vec2>;

/// `nodes`, moved and grown to fit best in a space of this aspect.
pub fn place(chart: &Chart, nodes: &[Node], aspect: f32) -> Vec<Node> {
    let mut links = vec![Links::new(); nodes.len()];
    // Room beside the children for the labels of arrows between them and their parent's edge.
    let mut margins = vec![0.0_f32; nodes.len()];
    for (id, row) in chart.row_ids().zip(&chart.rows) {
        for &target in &row.targets {
            let (common, (_, label)) =
                (chart.common_ancestor(row.source, target), content::label(chart, id));
            if common != row.source && common != target {
                let ends =
                    (chart.child_toward(common, row.source), chart.child_toward(common, target));
                let room = links[common.index()].entry(ends).or_default();
                *room = vec2(room.x.max(label.x), room.y + label.y);
            } else if let Some(holder) =
                if row.source == target { chart[target].parent } else { Some(common) }
            {
                margins[holder.index()] = margins[holder.index()].max(label.x + 16.0);
            }
        }
    }
    // The whole may fit best with parts that are squarer than it, or longer.
    let arrangements = [1.0, 0.6, 0.35, 1.8].map(|factor| {
        let mut nodes = nodes.to_vec();
        for parent in chart.state_ids().rev().filter(|&state| chart[state].last != state) {
            let aspect = if parent == StateId::ROOT { aspect } else { aspect * factor };
            arrange_children(
                chart,
                parent,
                &links[parent.index()],
                margins[parent.index()],
                aspect,
                &mut nodes,
            );
        }
        nodes
    });
    let mut nodes = best_fit(arrangements, aspect, |nodes| nodes[0].rect).unwrap_or_default();
    for state in chart.state_ids() {
        if let Some(parent) = chart[state].parent {
            let origin = nodes[parent.index()].rect.min.to_vec2();
            nodes[state.index()].rect = nodes[state.index()].rect.translate(origin);
        }
    }
    nodes
}

/// Sets the children's rects relative to `parent`, and grows `parent` around them.
fn arrange_children(
    chart: &Chart,
    parent: StateId,
    links: &Links,
    margin: f32,
    aspect: f32,
    nodes: &mut [Node],
) {
    let is_parallel = chart[parent].kind == StateKind::Parallel;
    let children: Vec<StateId> =
        chart[parent].children.iter().chain(&chart[parent].histories).copied().collect();
    let (pinned, free): (Vec<StateId>, Vec<StateId>) =
        children.iter().partition(|&&child| chart[child].position.is_some());
    let size = |child: &StateId| nodes[child.index()].rect.size();

    let wanted = pinned.iter().map(|child| {
        Rect::from_min_size(chart[*child].position.unwrap_or_default().into(), size(child))
    });
    let mut rects = spread(&wanted.collect::<Vec<_>>(), aspect);
    let sizes: Vec<Vec2> = free.iter().map(size).collect();
    let arranged = match is_parallel {
        true => levelled(
            shelves(&sizes, if links.is_empty() { REGION_GAP } else { GAP }, aspect),
            |at| !chart[free[at]].children.is_empty(),
        ),
        false => layered(&free, &sizes, links, aspect)
            .unwrap_or_else(|| shelves(&sizes, 2.0 * GAP, aspect)),
    };
    let below_pinned =
        if rects.is_empty() { Pos2::ZERO } else { extent(&rects).left_bottom() + vec2(0.0, GAP) };
    let shift = below_pinned - extent(&arranged).min;
    rects.extend(arranged.iter().map(|rect| rect.translate(shift)));

    let (content, header) = (extent(&rects), nodes[parent.index()].rect.size());
    let padding = if is_parallel { REGION_GAP } else { PADDING };
    let corner = pos2(padding, header.y + padding * 0.6);
    for (child, rect) in pinned.iter().chain(&free).zip(rects) {
        nodes[child.index()].rect = rect.translate(corner - content.min);
    }
    let size = corner.to_vec2() + content.size() + vec2(padding + margin, padding);
    nodes[parent.index()].rect.max = size.max(header).to_pos2();
}

fn extent(rects: &[Rect]) -> Rect {
    rects.iter().copied().reduce(Rect::union).unwrap_or(Rect::ZERO)
}

/// The one of `options` that has to be shrunk least to fit a space of this aspect.
fn best_fit<T>(
    options: impl IntoIterator<Item = T>,
    aspect: f32,
    extent: impl Fn(&T) -> Rect,
) -> Option<T> {
    let bulk = |option: &T| extent(option).width().max(extent(option).height() * aspect);
    options.into_iter().min_by(|a, b| bulk(a).total_cmp(&bulk(b)))
}

/// Moves boxes apart, all in proportion, until none overlaps. Positions may have been chosen for
/// smaller boxes, in another tool or before a row was added.
fn spread(rects: &[Rect], aspect: f32) -> Vec<Rect> {
    let scaled = |factor: f32| {
        rects
            .iter()
            .map(|rect| Rect::from_min_size(rect.min * factor, rect.size()))
            .collect::<Vec<_>>()
    };
    let are_apart = |rects: &Vec<Rect>| {
        let mut sorted = rects.clone();
        sorted.sort_by(|a, b| a.left().total_cmp(&b.left()));
        sorted.iter().enumerate().all(|(at, rect)| {
            sorted[at + 1..]
                .iter()
                .take_while(|later| later.left() < rect.right())
                .all(|later| !later.intersects(*rect))
        })
    };
    match (0..12).map(|step| 1.2_f32.powi(step)).find(|&factor| are_apart(&scaled(factor))) {
        Some(1.0) => rects.to_vec(),
        Some(factor) => scaled(factor * 1.2),
        None => shelves(&rects.iter().map(Rect::size).collect::<Vec<_>>(), GAP, aspect),
    }
}

/// Left to right and then down, at the width that fits best.
fn shelves(sizes: &[Vec2], gap: f32, aspect: f32) -> Vec<Rect> {
    let at_width = |width: f32| {
        let (mut next, mut bottom) = (Pos2::ZERO, 0.0_f32);
        let rects = sizes.iter().map(|&size| {
            if next.x > 0.0 && next.x + size.x > width {
                next = pos2(0.0, bottom + gap);
            }
            let rect = Rect::from_min_size(next, size);
            (next.x, bottom) = (rect.right() + gap, bottom.max(rect.bottom()));
            rect
        });
        rects.collect::<Vec<_>>()
    };
    let area: f32 = sizes.iter().map(|size| (size.x + gap) * (size.y + gap)).sum();
    let tries = [0.6, 1.0, 1.3, 1.8].map(|factor| at_width(factor * (area * aspect).sqrt()));
    best_fit(tries, aspect, |rects| extent(rects)).unwrap_or_default()
}

/// Makes the boxes that `grows` picks as high as the highest on their shelf.
fn levelled(mut rects: Vec<Rect>, grows: impl Fn(usize) -> bool) -> Vec<Rect> {
    let shelves = rects.chunk_by(|a, b| a.top() == b.top());
    let bottoms: Vec<f32> = shelves
        .flat_map(|shelf| std::iter::repeat_n(extent(shelf).bottom(), shelf.len()))
        .collect();
    for (at, bottom) in bottoms.into_iter().enumerate().filter(|&(at, _)| grows(at)) {
        rects[at].set_bottom(bottom);
    }
    rects
}

/// In layers along the arrows, downward or rightward, whichever fits better. The children's rects
/// are followed by those of the room that the labels need.
fn layered(children: &[StateId], sizes: &[Vec2], links: &Links, aspect: f32) -> Option<Vec<Rect>> {
    if links.is_empty() || children.is_empty() || children.len() + links.len() > MOST_FOR_DAGRE {
        return None;
    }
    let key = |state: &StateId| format!("s{:05}", state.0);
    let toward = |rankdir| {
        let mut graph = Graph::<NodeLabel, EdgeLabel>::with_options(GraphOptions {
            directed: true,
            multigraph: true,
            compound: true,
        });
        for (child, size) in children.iter().zip(sizes) {
            graph.set_node(
                key(child),
                Some(NodeLabel {
                    width: size.x.into(),
                    height: size.y.into(),
                    ..NodeLabel::default()
                }),
            );
        }
        for ((from, to), label) in
            links.iter().filter(|((from, to), _)| children.contains(from) && children.contains(to))
        {
            let label = EdgeLabel {
                width: label.x.into(),
                height: label.y.into(),
                labelpos: dagre::layout::types::LabelPos::Center,
                ..EdgeLabel::default()
            };
            graph.set_edge(key(from), key(to), Some(label), None);
        }
        dagre::layout(
            &mut graph,
            Some(LayoutOptions {
                rankdir,
                nodesep: GAP.into(),
                ranksep: 44.0,
                ..LayoutOptions::default()
            }),
        );
        let rect = |(child, &size)| {
            let node = graph.node(&key(child))?;
            Some(Rect::from_center_size(pos2(node.x? as f32, node.y? as f32), size))
                .filter(Rect::is_finite)
        };
        let labels = links.iter().filter_map(|((from, to), &size)| {
            let edge = graph.edge(&key(from), &key(to), None)?;
            Some(Rect::from_center_size(pos2(edge.x? as f32, edge.y? as f32), size))
                .filter(Rect::is_finite)
        });
        children.iter().zip(sizes).map(rect).chain(labels.map(Some)).collect::<Option<Vec<_>>>()
    };
    best_fit([RankDir::TB, RankDir::LR].into_iter().filter_map(toward), aspect, |rects| {
        extent(rects)
    })
}
