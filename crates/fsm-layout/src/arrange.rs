//! Positions for states that have none. Each parent's children are arranged alone, the innermost
//! first.

use std::collections::HashMap;

use dagre::graph::{Graph, GraphOptions};
use dagre::layout::types::LabelPos;
use dagre::{EdgeLabel, LayoutOptions, NodeLabel, RankDir};
use emath::{Pos2, Rect, Vec2, pos2};
use fsm_chart::{Chart, StateId, StateKind};

use crate::Node;
use crate::grid::{gap_for, grid};
use crate::nest::{GAP, Links, Nesting, extent};

/// dagre's time grows much faster than its graph, so past this many boxes and arrows a grid is used.
const MAX_FOR_DAGRE: usize = 120;

/// Layers are easier to follow than a grid, so they may take this many times its room.
const MAX_LAYERED_AREA_RATIO: f32 = 1.5;

/// A larger chart is arranged once: its many parts even each other out.
const MAX_TO_TRY_SHAPES: usize = 150;

/// A position for every state, whatever `layout` says, to fit a space of this aspect.
pub fn arrange(chart: &Chart, nodes: &[Node], nesting: &Nesting, aspect: f32) -> Vec<Pos2> {
    let is_flat = chart.states.iter().all(|state| state.depth < 2);
    // The whole may fit best with parts that are squarer than it, or longer.
    let is_small = nodes.len() <= MAX_TO_TRY_SHAPES;
    let factors = if is_flat || !is_small { &[1.0][..] } else { &[1.0, 0.6, 0.35, 1.8] };
    let arrangements = factors.iter().map(|factor| {
        let mut positions = vec![Pos2::ZERO; nodes.len()];
        let mut rects: Vec<Rect> = nodes.iter().map(|node| node.rect).collect();
        for parent in chart.state_ids().rev().filter(|&state| chart.has_substates(state)) {
            fsm_platform::yield_now();
            let aspect = if parent == StateId::ROOT { aspect } else { aspect * factor };
            let children = nesting.children(parent);
            let sizes: Vec<Vec2> = children.iter().map(|at| rects[at.index()].size()).collect();
            let links = nesting.links(parent);
            let placed = match chart[parent].kind {
                StateKind::Parallel => shelves(&sizes, nesting.gap(parent), aspect),
                _ if links.is_empty() || nesting.hides(parent) => {
                    shelves(&sizes, 1.5 * GAP, aspect)
                }
                _ => along_arrows(&children, &sizes, links, aspect),
            };
            let corner = extent(&placed).min.to_vec2();
            for (child, place) in children.iter().map(|child| child.index()).zip(placed) {
                positions[child] = (place.min - corner - rects[child].min.to_vec2()).round();
                rects[child] = rects[child].translate(positions[child].to_vec2());
            }
            rects[parent.index()] = nesting.around(parent, &rects);
        }
        (rects[0], positions)
    });
    best_fit(arrangements, aspect, |(whole, _)| *whole).map(|(_, best)| best).unwrap_or_default()
}

/// The one of `options` that has to be shrunk least to fit a space of this aspect.
fn best_fit<T>(
    options: impl IntoIterator<Item = T>,
    aspect: f32,
    extent: impl Fn(&T) -> Rect,
) -> Option<T> {
    options.into_iter().min_by(|a, b| bulk(extent(a), aspect).total_cmp(&bulk(extent(b), aspect)))
}

/// The width of the smallest space of this aspect that holds `rect`.
fn bulk(rect: Rect, aspect: f32) -> f32 {
    rect.width().max(rect.height() * aspect)
}

fn along_arrows(children: &[StateId], sizes: &[Vec2], links: &Links, aspect: f32) -> Vec<Rect> {
    /// So few boxes make no ribbon.
    const FEW: usize = 4;
    let layers = layered(children, sizes, links, aspect);
    if let Some(layers) = layers.as_ref().filter(|_| children.len() <= FEW) {
        return layers.clone();
    }
    let index: HashMap<StateId, usize> = children.iter().copied().zip(0..).collect();
    let pairs: Vec<_> = links.keys().map(|(from, to)| (index[from], index[to])).collect();
    let cells = grid(sizes, &pairs, gap_for(links.values().copied()), aspect);
    let allowed = MAX_LAYERED_AREA_RATIO * bulk(extent(&cells), aspect);
    layers.filter(|layers| bulk(extent(layers), aspect) <= allowed).unwrap_or(cells)
}

/// Left to right and then down, at the width that fits best.
fn shelves(sizes: &[Vec2], gap: f32, aspect: f32) -> Vec<Rect> {
    let at_width = |width: f32| {
        let mut next = Pos2::ZERO;
        let mut bottom = 0.0_f32;
        let rects = sizes.iter().map(|&size| {
            if next.x > 0.0 && next.x + size.x > width {
                next = pos2(0.0, bottom + gap);
            }
            let rect = Rect::from_min_size(next, size);
            next.x = rect.right() + gap;
            bottom = bottom.max(rect.bottom());
            rect
        });
        rects.collect::<Vec<_>>()
    };
    let area: f32 = sizes.iter().map(|size| (size.x + gap) * (size.y + gap)).sum();
    let tries = [0.6, 1.0, 1.3, 1.8].map(|factor| at_width(factor * (area * aspect).sqrt()));
    best_fit(tries, aspect, |rects| extent(rects)).unwrap_or_default()
}

/// In layers along the arrows, downward or rightward, whichever fits better.
fn layered(children: &[StateId], sizes: &[Vec2], links: &Links, aspect: f32) -> Option<Vec<Rect>> {
    if children.len() + links.len() > MAX_FOR_DAGRE {
        return None;
    }
    let key = |state: &StateId| format!("s{:05}", state.0);
    let toward = |rankdir| {
        let options = GraphOptions { directed: true, multigraph: true, compound: true };
        let mut graph = Graph::<NodeLabel, EdgeLabel>::with_options(options);
        for (child, size) in children.iter().zip(sizes) {
            let (width, height) = (size.x.into(), size.y.into());
            graph.set_node(key(child), Some(NodeLabel { width, height, ..NodeLabel::default() }));
        }
        for ((from, to), size) in links {
            let (width, height) = (size.x.into(), size.y.into());
            let label =
                EdgeLabel { width, height, labelpos: LabelPos::Center, ..EdgeLabel::default() };
            graph.set_edge(key(from), key(to), Some(label), None);
        }
        let nodesep = GAP.into();
        let ranksep = f64::from(GAP) + 12.0;
        let options = LayoutOptions { rankdir, nodesep, ranksep, ..LayoutOptions::default() };
        dagre::layout(&mut graph, Some(options));
        let rect = |(child, &size)| {
            let node = graph.node(&key(child))?;
            let centre = pos2(node.x? as f32, node.y? as f32);
            Some(Rect::from_center_size(centre, size)).filter(Rect::is_finite)
        };
        children.iter().zip(sizes).map(rect).collect::<Option<Vec<_>>>()
    };
    let both = [RankDir::TB, RankDir::LR].into_iter().filter_map(toward);
    best_fit(both, aspect, |rects| extent(rects))
}
