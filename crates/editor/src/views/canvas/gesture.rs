//! Drags on the canvas, and the edit that each comes to when it is let go.

use egui::{Pos2, Rect, Vec2, vec2};
use fsm_chart::model::{ArrowId, Route};
use fsm_chart::syntax::ast::StateKeyword;
use fsm_chart::{RowId, StateId};
use fsm_layout::Diagram;

use super::hit::{Hit, is_open, state_at};
use crate::model::Drawing;
use fsm_ide::edit::{Edit, Selection};

/// Positions snap to multiples of this, so that boxes line up.
pub const GRID: f32 = 10.0;

const NEW_BOX: Vec2 = vec2(80.0, 30.0);

#[derive(Clone, Debug)]
pub enum Gesture {
    Pan,
    /// Draws a box around what to add to `kept`.
    Lasso {
        kept: Selection,
    },
    /// Carries `states`, by the one that is `held`.
    Carry {
        held: StateId,
        states: Vec<StateId>,
    },
    /// Draws a new transition, or a history state's default.
    Link {
        source: StateId,
    },
    /// Moves the tip of an arrow, whose tail is at `anchor`.
    Retarget {
        row: RowId,
        target: StateId,
        anchor: Pos2,
    },
    /// Moves the tail of an arrow, whose tip is at `anchor`.
    HandOver {
        row: RowId,
        anchor: Pos2,
    },
    /// Leads an arrow, by its place in the diagram, through the pointer.
    Bend(usize),
    MoveLabel(usize),
}

/// How far a drag has come, in the picture's space.
#[derive(Clone, Copy, Debug)]
pub struct Stroke {
    pub from: Pos2,
    pub to: Pos2,
    /// The user asks that nothing change its parent.
    pub keeps_parent: bool,
}

impl Gesture {
    /// The drag that starts on `hit`.
    pub fn from(hit: Hit, drawing: &Drawing, selection: &Selection, adds: bool) -> Self {
        let arrows = &drawing.diagram().arrows;
        match hit {
            Hit::State(held) | Hit::Fold(held) => {
                let roots = selection.roots(drawing.chart());
                Self::Carry { held, states: if roots.contains(&held) { roots } else { vec![held] } }
            }
            Hit::Edge(source) => Self::Link { source },
            Hit::Tip(at) => match (&arrows[at], arrows[at].row) {
                (arrow, Some(row)) => {
                    Self::Retarget { row, target: arrow.target, anchor: arrow.path[0] }
                }
                (arrow, None) => Self::Link { source: arrow.source },
            },
            Hit::Tail(at) => match (arrows[at].row, arrows[at].path.last()) {
                (Some(row), Some(&anchor)) => Self::HandOver { row, anchor },
                _ => Self::Pan,
            },
            Hit::Arrow(at) => Self::Bend(at),
            Hit::Label(at) => Self::MoveLabel(at),
            Hit::Space(_) => {
                Self::Lasso { kept: if adds { selection.clone() } else { Selection::default() } }
            }
        }
    }

    /// The route that it gives to an arrow. One that ends at a collapsed state for another takes none.
    pub fn route(&self, drawing: &Drawing, stroke: Stroke) -> Option<(ArrowId, Route)> {
        let (Self::Bend(at) | Self::MoveLabel(at)) = *self else { return None };
        let arrow = &drawing.diagram().arrows[at];
        let offset = |point: Pos2| Some((point - arrow.origin()).round().into());
        let route = match self {
            Self::Bend(_) => Route { via: offset(stroke.to), ..arrow.route },
            _ => Route {
                label: offset(arrow.label_rect.center() + (stroke.to - stroke.from)),
                ..arrow.route
            },
        };
        let has_own_ends =
            [arrow.source, arrow.target].iter().all(|&end| drawing.node(end).shown_as == end);
        has_own_ends.then_some((arrow.id(), route))
    }

    /// The picture while it lasts, if that differs.
    pub fn preview(&self, drawing: &Drawing, stroke: Stroke) -> Option<Diagram> {
        if let Self::Carry { held, states } = self {
            return Some(drawing.diagram().dragged(
                drawing.chart(),
                states,
                shift(drawing, *held, stroke),
            ));
        }
        let (arrow, route) = self.route(drawing, stroke)?;
        let mut chart = drawing.chart().clone();
        chart.routes.insert(arrow, route);
        Some(drawing.diagram().rerouted(&chart))
    }

    /// What letting go would change.
    pub fn edit(&self, drawing: &Drawing, stroke: Stroke) -> Option<Edit> {
        let chart = drawing.chart();
        let under = aimed_at(drawing, stroke.to);
        match *self {
            Self::Pan | Self::Lasso { .. } => None,
            Self::Bend(_) | Self::MoveLabel(_) => {
                Some(Edit::PlaceArrows(vec![self.route(drawing, stroke)?]))
            }
            Self::Carry { held, ref states } => carried(drawing, held, states, stroke),
            Self::Link { source }
                if under == StateId::ROOT || is_in_own_space(drawing, source, under, stroke) =>
            {
                let is_clear = drawing.node(source).rect.distance_to_pos(stroke.to) > 3.0 * GRID;
                let is_inside = chart.is_within(under, source);
                (is_clear || is_inside).then(|| new_state(drawing, under, stroke.to, Some(source)))
            }
            Self::Link { source } => Some(Edit::AddRow { source, target: Some(under) }),
            Self::Retarget { row, target, .. } => {
                let is_new = under != drawing.node(target).shown_as && under != StateId::ROOT;
                is_new.then_some(Edit::Retarget { row, from: target, to: under })
            }
            Self::HandOver { row, .. } => {
                let is_new = under != drawing.node(chart[row].source).shown_as;
                let is_a_box =
                    drawing.node(under).is_drawn && drawing.node(under).rect.contains(stroke.to);
                (is_new && is_a_box).then_some(Edit::MoveRow { row, state: under, before: None })
            }
        }
    }
}

/// The box at `point`, or one that it only just misses.
fn aimed_at(drawing: &Drawing, point: Pos2) -> StateId {
    let around = state_at(drawing, point, |_| true);
    let is_near = |&child: &StateId| {
        drawing.node(child).is_drawn && drawing.node(child).rect.distance_to_pos(point) <= GRID
    };
    drawing.chart().substates(around).find(is_near).unwrap_or(around)
}

/// Whether a transition from `source` ends in the free space of a state around it. That asks for a new
/// state there; a transition to the parent itself ends on its title.
fn is_in_own_space(drawing: &Drawing, source: StateId, under: StateId, stroke: Stroke) -> bool {
    is_open(drawing, under)
        && drawing.chart().is_within(source, under)
        && !drawing.node(under).header().contains(stroke.to)
}

/// The edit that adds a state around `point` of the picture.
pub fn new_state(drawing: &Drawing, parent: StateId, point: Pos2, from: Option<StateId>) -> Edit {
    Edit::AddState {
        parent,
        kind: StateKeyword::State,
        at: position_around(drawing, parent, point),
        from,
    }
}

/// The position for a new box around `point`, or as near to it as leaves the others where they are.
pub fn position_around(drawing: &Drawing, parent: StateId, point: Pos2) -> Pos2 {
    const MAX_SEARCH_STEPS: u8 = 30;

    let is_free = |&middle: &Pos2| {
        let room = Rect::from_center_size(middle, NEW_BOX).expand(1.5 * GRID);
        let mut siblings = drawing.chart().substates(parent);
        !siblings.any(|sibling| drawing.node(sibling).rect.intersects(room))
    };
    let ways = [Vec2::DOWN, Vec2::RIGHT, Vec2::UP, Vec2::LEFT];
    let mut outward =
        (0..MAX_SEARCH_STEPS).flat_map(|step| ways.map(|way| point + way * GRID * f32::from(step)));
    snapped(drawing.position_in(parent, outward.find(is_free).unwrap_or(point) - NEW_BOX / 2.0))
}

fn snapped(position: Pos2) -> Pos2 {
    (position / GRID).round() * GRID
}

/// How far `held` has been carried.
fn shift(drawing: &Drawing, held: StateId, stroke: Stroke) -> Vec2 {
    let position = drawing.node(held).position;
    snapped(position + (stroke.to - stroke.from)) - position
}

fn carried(drawing: &Drawing, held: StateId, states: &[StateId], stroke: Stroke) -> Option<Edit> {
    let chart = drawing.chart();
    let by = shift(drawing, held, stroke);
    let own_parent = chart[held].parent?;
    let is_carried = |state| states.iter().any(|&root| chart.is_within(state, root));
    let parent = state_at(drawing, stroke.to, |it| !is_carried(it) && !chart[it].kind.is_history());
    // A parent grows around a child that still touches it.
    let is_touching =
        drawing.node(own_parent).rect.intersects(drawing.node(held).rect.translate(by));
    if stroke.keeps_parent
        || parent == own_parent
        || (is_touching && chart.is_below(own_parent, parent))
    {
        let places = states.iter().map(|&state| (state, drawing.node(state).position + by));
        return (by != Vec2::ZERO).then(|| Edit::Place(places.collect()));
    }
    let in_picture = |state: StateId| {
        let origin = chart[state].parent.map_or(Pos2::ZERO, |parent| drawing.node(parent).origin);
        origin + drawing.node(state).position.to_vec2() + by
    };
    let corner = states.iter().map(|&state| in_picture(state)).reduce(Pos2::min)?;
    let base = snapped(drawing.position_in(parent, corner));
    let places = states.iter().map(|&state| (state, base + (in_picture(state) - corner)));
    Some(Edit::Nest { states: places.collect(), parent })
}

/// `kept`, with the states wholly inside `area`. If there are none, with the transitions labelled there.
pub fn lassoed(drawing: &Drawing, kept: &Selection, area: Rect) -> Selection {
    let is_caught = |&state: &StateId| {
        drawing.node(state).is_drawn && area.contains_rect(drawing.node(state).rect)
    };
    let mut caught = Selection::states(drawing.chart().state_ids().filter(is_caught));
    if caught.is_empty() {
        let labelled = drawing.diagram().arrows.iter().filter(|it| area.intersects(it.label_rect));
        caught.rows.extend(labelled.filter_map(|arrow| arrow.row));
    }
    Selection { states: &caught.states | &kept.states, rows: &caught.rows | &kept.rows }
}
