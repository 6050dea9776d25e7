//! The parts of a picture that can be pointed at, and the marks on them.

use egui::emath::TSTransform;
use egui::{Painter, Pos2, Rect, Stroke, StrokeKind, Ui, vec2};
use fsm_chart::{RowId, StateId};
use fsm_layout::{Arrow, Diagram};

use crate::Picture;
use crate::theme::Palette;

/// A state or a row of a chart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    State(StateId),
    /// Its arrows, or its line in a box.
    Row(RowId),
}

impl Part {
    /// What is at `point` of `diagram`. An arrow is met from as far as `reach`.
    pub(crate) fn at(diagram: &Diagram, point: Pos2, reach: f32) -> Option<Self> {
        let arrows = || diagram.arrows.iter().filter(|arrow| arrow.row.is_some());
        let distance = |arrow: &Arrow| arrow.distance_to(point);
        let nearest = || arrows().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let labelled = arrows().find(|arrow| arrow.label_rect.contains(point));
        if let Some(arrow) = labelled.or_else(|| nearest().filter(|it| distance(it) <= reach)) {
            return arrow.row.map(Self::Row);
        }
        let innermost = diagram.nodes.iter().rfind(|it| it.is_drawn && it.rect.contains(point))?;
        let state = Some(innermost.shown_as).filter(|&state| state != StateId::ROOT);
        innermost.row_at(point).map(Self::Row).or(state.map(Self::State))
    }

    /// Its box, its line, or the label of each of its arrows.
    fn places(self, diagram: &Diagram) -> Vec<Rect> {
        let row = match self {
            Self::State(state) => {
                return vec![diagram.nodes[diagram.nodes[state.index()].shown_as.index()].rect];
            }
            Self::Row(row) => Some(row),
        };
        let lines = diagram.nodes.iter().filter(|node| node.is_drawn).filter_map(|node| {
            let line = node.lines.iter().position(|line| line.row == row)?;
            Some(node.line_rect(line).shrink2(vec2(6.0, 2.0)))
        });
        let arrows = diagram.arrows.iter().filter(|arrow| arrow.row == row);
        arrows.map(|arrow| arrow.label_rect).chain(lines).collect()
    }
}

impl Picture<'_> {
    /// Outlines what is picked, rings each active leaf that is too small to read, and puts a dot on
    /// each breakpoint.
    pub(crate) fn paint_marks(&self, ui: &Ui, painter: &Painter, to_screen: TSTransform) {
        let palette = Palette::of(ui);
        let scale = to_screen.scaling;
        for place in self.lit.picked.iter().flat_map(|part| part.places(self.diagram)) {
            let around = to_screen * place.expand(2.0);
            let stroke = Stroke::new(2.0, palette.selected);
            painter.rect_stroke(around, 8.0 * scale, stroke, StrokeKind::Outside);
        }
        const DOT_SIZE: f32 = 9.0;
        let leaves = self.lit.active.iter().filter(|&&state| self.chart[state].kind.is_leaf());
        let places = leaves.flat_map(|&leaf| Part::State(leaf).places(self.diagram));
        for place in places.map(|place| to_screen * place).filter(|it| it.height() < DOT_SIZE) {
            let stroke = Stroke::new(2.0, palette.accent);
            painter.rect_stroke(place.expand(3.0), 5.0, stroke, StrokeKind::Outside);
        }
        let radius = (5.5 * scale).clamp(4.0, 7.0);
        for part in &self.lit.breakpoints {
            for place in part.places(self.diagram).into_iter().map(|place| to_screen * place) {
                let middle = match part {
                    Part::State(_) => place.right_top() + vec2(-2.0, 2.0),
                    Part::Row(_) => place.left_center() - vec2(radius - 1.0, 0.0),
                };
                painter.circle(middle, radius, palette.error, Stroke::new(1.5, palette.canvas));
            }
        }
    }
}
