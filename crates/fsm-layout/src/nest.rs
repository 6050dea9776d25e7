//! How a parent's box fits around its children.
//!
//! Positions are measured from the parent's origin, not from its box. The box hugs the children
//! wherever they are, so moving one of them moves nothing else.

use std::collections::BTreeMap;

use emath::{Rect, Vec2, vec2};
use fsm_chart::{Chart, StateId, StateKind};

use crate::{Detail, Node, content};

/// Between siblings.
pub const GAP: f32 = 44.0;
/// Between a parent's edge and its children.
const PADDING: f32 = 30.0;
/// Between a parallel state's edge and its regions, and between the regions.
const REGION_GAP: f32 = 10.0;

/// The arrows between the children of one parent, each with the size of its labels.
pub type Links = BTreeMap<(StateId, StateId), Vec2>;

/// What takes up room in each parent, besides its children.
pub struct Nesting<'a> {
    chart: &'a Chart,
    headers: Vec<Vec2>,
    collapsed: &'a [StateId],
    links: Vec<Links>,
    /// Room beside the children for the labels of loops, and of arrows to the parent's edge.
    margins: Vec<f32>,
}

impl<'a> Nesting<'a> {
    pub fn new(chart: &'a Chart, nodes: &[Node], collapsed: &'a [StateId], detail: Detail) -> Self {
        let mut links = vec![Links::new(); nodes.len()];
        let mut margins = vec![0.0_f32; nodes.len()];
        let mut join = |source: StateId, target: StateId, label: Vec2| {
            let common = chart.common_ancestor(source, target);
            if common != source && common != target {
                let ends = (chart.child_toward(common, source), chart.child_toward(common, target));
                let room = links[common.index()].entry(ends).or_default();
                *room = vec2(room.x.max(label.x), room.y + label.y);
            } else if let Some(holder) =
                if source == target { chart[target].parent } else { Some(common) }
            {
                margins[holder.index()] = margins[holder.index()].max(label.x + 16.0);
            }
        };
        for (id, row) in chart.written_row_ids().zip(&chart.rows) {
            for &target in &row.targets {
                join(row.source, target, content::text_size(&content::label(chart, id, detail)));
            }
        }
        for history in chart.state_ids().filter(|&state| chart[state].kind.is_history()) {
            chart[history].initial.targets.iter().for_each(|&to| join(history, to, Vec2::ZERO));
        }
        Self {
            chart,
            headers: nodes.iter().map(|node| node.rect.size()).collect(),
            collapsed,
            links,
            margins,
        }
    }

    /// With the history states.
    pub fn children(&self, parent: StateId) -> Vec<StateId> {
        self.chart.substates(parent).collect()
    }

    pub fn links(&self, parent: StateId) -> &Links {
        &self.links[parent.index()]
    }

    /// Whether the children of `parent` are out of sight.
    pub fn hides(&self, parent: StateId) -> bool {
        self.chart.lineage(parent).any(|state| self.collapsed.contains(&state))
    }

    /// The space to leave between the children of `parent`.
    pub fn gap(&self, parent: StateId) -> f32 {
        let is_parallel = self.chart[parent].kind == StateKind::Parallel;
        if is_parallel && self.links(parent).is_empty() { REGION_GAP } else { GAP }
    }

    fn padding(&self, parent: StateId) -> f32 {
        if self.chart[parent].kind == StateKind::Parallel { REGION_GAP } else { PADDING }
    }

    /// From the position of `parent` to its origin.
    pub fn inset(&self, parent: StateId) -> Vec2 {
        let padding = self.padding(parent);
        vec2(padding, self.headers[parent.index()].y + padding * 0.6)
    }

    /// The box of `parent`, measured from its position. `rects` holds those of its children,
    /// measured from its origin.
    pub fn around(&self, parent: StateId, rects: &[Rect]) -> Rect {
        let links = self.links(parent);
        let labels = links.iter().map(|(&(from, to), &size)| {
            let [tail, tip] = [from, to].map(|end| rects[end.index()].center());
            let is_upright = (tip.x - tail.x).abs() < (tip.y - tail.y).abs();
            let side_by_side =
                if is_upright && links.contains_key(&(to, from)) { 2.0 } else { 1.0 };
            Rect::from_center_size(tail.lerp(tip, 0.5), vec2(size.x * side_by_side, size.y))
        });
        let children = self.children(parent).into_iter().map(|child| rects[child.index()]);
        let content = children.chain(labels).reduce(Rect::union).unwrap_or(Rect::ZERO);
        if self.collapsed.contains(&parent) {
            return Rect::from_min_size(content.min, self.headers[parent.index()]);
        }
        let after = Vec2::splat(self.padding(parent)) + vec2(self.margins[parent.index()], 0.0);
        let size = self.inset(parent) + content.size() + after;
        Rect::from_min_size(content.min, size.max(self.headers[parent.index()]))
    }
}

pub fn extent(rects: &[Rect]) -> Rect {
    rects.iter().copied().reduce(Rect::union).unwrap_or(Rect::ZERO)
}
