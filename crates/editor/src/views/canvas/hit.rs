//! What lies under a point of the picture.

use egui::{Pos2, Rect, Vec2, vec2};
use fsm_chart::{RowId, StateId};
use fsm_layout::metrics::TITLE_HEIGHT;
use fsm_layout::{Arrow, Node};

use crate::model::Drawing;
use fsm_ide::edit::Selection;

/// How near the pointer must come, in points of the screen.
const REACH: f32 = 6.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hit {
    /// The free space in a parent, or in the machine.
    Space(StateId),
    /// The part of a box that it is dragged by.
    State(StateId),
    /// A box's edge, from which a transition is drawn.
    Edge(StateId),
    /// The sign that collapses a parent.
    Fold(StateId),
    /// An arrow, by its place in the diagram.
    Arrow(usize),
    Label(usize),
    Tail(usize),
    Tip(usize),
}

impl Hit {
    /// `scale` is how large the picture is shown.
    pub fn at(drawing: &Drawing, selection: &Selection, point: Pos2, scale: f32) -> Self {
        let reach = REACH / scale;
        let arrows = &drawing.diagram().arrows;
        let is_selected = |row: Option<RowId>| row.is_some_and(|row| selection.rows.contains(&row));
        let nearest = |distance: &dyn Fn(&Arrow) -> f32, reach: f32| {
            let near = arrows.iter().map(distance).enumerate().filter(|&(_, it)| it <= reach);
            let rank =
                |&(at, distance): &(usize, f32)| (!is_selected(arrows[at].row), distance.to_bits());
            near.min_by_key(rank).map(|(at, _)| at)
        };
        // A tail lies on its box's edge, so it is only taken for one while its transition is selected.
        let to_tail = |it: &Arrow| {
            if is_selected(it.row) { it.path[0].distance(point) } else { f32::INFINITY }
        };
        let to_tip = |it: &Arrow| it.path[it.path.len() - 1].distance(point);
        let to_label = |it: &Arrow| it.label_rect.distance_to_pos(point);
        let is_on_edge = |node: &Node| {
            let band = reach.min(node.rect.size().min_elem() / 5.0);
            node.rect.expand(band).contains(point) && !node.rect.shrink(band).contains(point)
        };
        let edge = || innermost(drawing, |_, node| is_on_edge(node)).map(Self::Edge);
        let end_reach = (1.6 * reach).min(14.0);
        (nearest(&to_tip, end_reach).map(Self::Tip))
            .or_else(|| nearest(&to_tail, end_reach).map(Self::Tail))
            .or_else(|| nearest(&to_label, 0.0).map(Self::Label))
            .or_else(edge)
            .or_else(|| nearest(&|it| it.distance_to(point), reach.min(10.0)).map(Self::Arrow))
            .unwrap_or_else(|| Self::in_a_box(drawing, point))
    }

    fn in_a_box(drawing: &Drawing, point: Pos2) -> Self {
        let state = state_at(drawing, point, |_| true);
        let node = drawing.node(state);
        let is_parent = drawing.chart().has_substates(state);
        match () {
            () if state == StateId::ROOT => Self::Space(state),
            () if is_parent && fold_rect(node).contains(point) => Self::Fold(state),
            () if is_open(drawing, state) && !node.header().contains(point) => Self::Space(state),
            () => Self::State(state),
        }
    }

    /// What a click here selects.
    pub fn selection(self, drawing: &Drawing) -> Selection {
        match self {
            Self::Space(state) | Self::State(state) | Self::Edge(state) | Self::Fold(state) => {
                Selection::state(state)
            }
            Self::Arrow(at) | Self::Label(at) | Self::Tail(at) | Self::Tip(at) => {
                let Arrow { row, source, .. } = drawing.diagram().arrows[at];
                row.map_or_else(|| Selection::state(source), Selection::row)
            }
        }
    }
}

/// Whether `state` has room for children in view.
pub fn is_open(drawing: &Drawing, state: StateId) -> bool {
    state == StateId::ROOT || (drawing.chart().has_substates(state) && !drawing.is_collapsed(state))
}

/// The innermost box around `point` that `is_wanted`, or else the machine.
pub fn state_at(drawing: &Drawing, point: Pos2, is_wanted: impl Fn(StateId) -> bool) -> StateId {
    innermost(drawing, |state, node| node.rect.contains(point) && is_wanted(state))
        .unwrap_or(StateId::ROOT)
}

fn innermost(drawing: &Drawing, fits: impl Fn(StateId, &Node) -> bool) -> Option<StateId> {
    let mut inside_out = drawing.chart().state_ids().rev();
    inside_out.find(|&state| drawing.node(state).is_drawn && fits(state, drawing.node(state)))
}

pub fn fold_rect(node: &Node) -> Rect {
    Rect::from_center_size(
        node.rect.right_top() + vec2(-0.5, 0.5) * TITLE_HEIGHT,
        Vec2::splat(18.0),
    )
}
