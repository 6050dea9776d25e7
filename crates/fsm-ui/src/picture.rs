//! Draws a chart as boxes and arrows.

use egui::emath::TSTransform;
use egui::{
    Align2, Color32, FontFamily, FontId, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Ui, vec2,
};
use fsm_chart::{Chart, RowId, StateId, StateKind};
use fsm_layout::metrics::{CODE_FONT, INSET, TITLE_FONT, TITLE_HEIGHT};
use fsm_layout::{Arrow, Diagram, Node, arrowhead, simplified};

use crate::theme::Palette;
use crate::{Part, StateColours, Tally};

/// In pixels, a stray from a line's course that does not show.
const UNSEEN: f32 = 0.1;

/// A corner with a smaller radius is drawn square, which looks the same and takes half the work.
const MIN_CORNER: f32 = 1.5;

/// As the picture shrinks, a title stays this large for as long as its box has room.
const READABLE_TITLE: f32 = 11.5;

/// What to light up.
#[derive(Clone, Debug, Default)]
pub struct Highlights {
    /// The part that the user is asking about.
    pub picked: Option<Part>,
    pub breakpoints: Vec<Part>,
    /// The active states, in written order.
    pub active: Vec<StateId>,
    /// Rows that have fired, each with its brightness from 0 to 1.
    pub rows: Vec<(RowId, f32)>,
    /// Rows that the user has picked, in written order.
    pub selected: Vec<RowId>,
    /// Figures to show beside the states and rows.
    pub tally: Option<Tally>,
}

impl Highlights {
    fn glow(&self, row: RowId) -> f32 {
        self.rows.iter().filter(|(lit, _)| *lit == row).map(|&(_, glow)| glow).fold(0.0, f32::max)
    }
}

/// All that goes into drawing a chart.
#[derive(Clone, Copy, Debug)]
pub struct Picture<'a> {
    pub chart: &'a Chart,
    pub diagram: &'a Diagram,
    pub colours: &'a StateColours,
    pub lit: &'a Highlights,
    /// Text that would be smaller than this is left out.
    pub min_text: f32,
}

impl Picture<'_> {
    /// Draws as much as `painter` has in view.
    pub fn paint(&self, ui: &Ui, painter: &Painter, to_screen: TSTransform) {
        let Self { chart, diagram, colours, lit, min_text } = *self;
        let pen =
            Pen { ui, painter, to_screen, palette: Palette::of(ui), chart, colours, lit, min_text };
        let view = to_screen.inverse() * painter.clip_rect();
        let is_visible = |rect: Rect| rect.expand(30.0).intersects(view);
        let nodes = chart.state_ids().zip(&diagram.nodes);
        for (state, node) in nodes.filter(|(_, node)| node.is_drawn && is_visible(node.rect)) {
            let is_collapsed =
                chart.has_substates(state) && !diagram.nodes[state.index() + 1].is_drawn;
            pen.node(state, node, is_collapsed);
        }
        let reach = |arrow: &Arrow| Rect::from_points(&arrow.path).union(arrow.label_rect);
        let arrows: Vec<_> = diagram.arrows.iter().filter(|it| is_visible(reach(it))).collect();
        arrows.iter().for_each(|arrow| pen.arrow(arrow));
        arrows.iter().for_each(|arrow| pen.label(arrow));
        lit.tally.iter().for_each(|tally| tally.paint(self, ui, painter, to_screen));
        self.paint_marks(ui, painter, to_screen);
    }

    /// In full, whatever may have been shortened at `point` of the diagram.
    pub fn text_at(&self, point: Pos2) -> Option<String> {
        let Self { chart, diagram, .. } = *self;
        let tally = self.lit.tally.as_ref();
        let of_row = |row: RowId| {
            let figure = tally.and_then(|tally| tally.of_row(row));
            figure.iter().fold(chart.excerpt(chart[row].span), |text, it| format!("{text}\n{it}"))
        };
        const REACH: f32 = 4.0;
        let labelled = diagram.arrows.iter().find(|arrow| arrow.label_rect.contains(point));
        let labelled =
            labelled.or_else(|| diagram.arrows.iter().find(|it| it.distance_to(point) <= REACH));
        if let Some(row) = labelled.and_then(|arrow| arrow.row) {
            return Some(of_row(row));
        }
        let mut nodes = chart.state_ids().zip(&diagram.nodes);
        let (state, node) =
            nodes.find(|(_, node)| node.is_drawn && node.header().contains(point))?;
        let share = tally.and_then(|tally| tally.of_state(state));
        let name = share
            .iter()
            .fold(chart.path_or_name(state).to_string(), |name, it| format!("{name}: {it}"));
        let about = format!("{name}\n{}", chart[state].decl.docs);
        let text = node.row_at(point).map_or(about, of_row);
        Some(text.trim_end().to_owned()).filter(|text| *text != node.title)
    }
}

/// Draws a line through `points` of the screen, with a head of this length at the last.
pub fn paint_arrow(painter: &Painter, points: Vec<Pos2>, stroke: Stroke, head: f32) {
    let (shaft, head) = arrowhead(points, head);
    painter.line(simplified(&shaft, UNSEEN / painter.pixels_per_point()), stroke);
    painter.add(Shape::convex_polygon(head.into(), stroke.color, Stroke::NONE));
}

struct Pen<'a> {
    ui: &'a Ui,
    painter: &'a Painter,
    to_screen: TSTransform,
    palette: Palette,
    chart: &'a Chart,
    colours: &'a StateColours,
    lit: &'a Highlights,
    min_text: f32,
}

impl Pen<'_> {
    fn scaled(&self, length: f32) -> f32 {
        length * self.to_screen.scaling
    }

    fn text(&self, at: Pos2, anchor: Align2, text: &str, font: FontId, colour: Color32) {
        // Quarter points keep zooming from filling the font atlas with sizes.
        let size = (self.scaled(font.size) * 4.0).floor() / 4.0;
        if size >= self.min_text {
            self.painter.text(self.to_screen * at, anchor, text, FontId { size, ..font }, colour);
        }
    }

    /// The active leaves inside `state`, which has none if it is not active.
    fn active_inside(&self, state: StateId) -> Option<String> {
        let chart = self.chart;
        let leaves = self
            .lit
            .active
            .iter()
            .filter(|&&it| chart.is_below(it, state) && chart[it].kind.is_leaf());
        leaves
            .map(|&it| chart[it].decl.title().to_owned())
            .reduce(|all, next| format!("{all}, {next}"))
    }

    fn node(&self, state: StateId, node: &Node, is_collapsed: bool) {
        let kind = if is_collapsed { StateKind::Leaf } else { self.chart[state].kind };
        let palette = self.palette;
        let swatch = self.colours.of(state, self.ui);
        let rect = self.to_screen * node.rect;
        let radius = self.scaled(7.0);
        let radius = if radius < MIN_CORNER { 0.0 } else { radius };
        let is_active = self.lit.active.binary_search(&state).is_ok();
        if let Some(mark) = node.start_mark().map(|mark| self.to_screen * mark) {
            let dot = mark.left_center() + vec2(self.scaled(4.0), 0.0);
            let stroke = Stroke::new(1.2, palette.muted);
            self.line_with_head(vec![dot, mark.right_center()], stroke);
            self.painter.circle_filled(dot, self.scaled(3.5), palette.muted);
            if !node.is_initial {
                self.painter.circle_filled(dot, self.scaled(2.4), palette.canvas);
            }
        }
        if kind.is_history() {
            self.painter.circle(
                rect.center(),
                rect.width() / 2.0,
                palette.card,
                Stroke::new(1.2, palette.muted),
            );
            if let Some((caption, place)) = node.caption.as_ref().zip(node.caption_rect()) {
                self.text(
                    place.center(),
                    Align2::CENTER_CENTER,
                    caption,
                    FontId::monospace(CODE_FONT),
                    palette.text,
                );
            }
            return self.text(
                node.rect.center(),
                Align2::CENTER_CENTER,
                &node.title,
                FontId::proportional(TITLE_FONT),
                palette.text,
            );
        }

        let quiet =
            palette.rule.lerp_to_gamma(swatch.solid, if kind.is_leaf() { 0.45 } else { 0.25 });
        let (fill, border, title) = match (kind.is_leaf(), is_active) {
            (true, true) => (swatch.wash, Stroke::new(2.0, swatch.solid), swatch.on_solid),
            (true, false) => (palette.card, Stroke::new(1.0, quiet), swatch.solid),
            (false, true) => (
                palette.canvas.lerp_to_gamma(swatch.wash, 0.3),
                Stroke::new(1.6, swatch.solid),
                swatch.solid,
            ),
            (false, false) => (palette.canvas, Stroke::new(1.2, quiet), swatch.solid),
        };
        self.painter.rect_filled(rect, radius, fill);
        if kind.is_leaf() && is_active {
            let bar = rect.with_max_y(rect.top() + self.scaled(TITLE_HEIGHT));
            self.painter.with_clip_rect(bar.intersect(self.painter.clip_rect())).rect_filled(
                rect,
                radius,
                swatch.solid,
            );
        }
        if self.chart.is_region(state) && !kind.is_leaf() && rect.size().max_elem() < 20_000.0 {
            let corners = [
                rect.left_top(),
                rect.right_top(),
                rect.right_bottom(),
                rect.left_bottom(),
                rect.left_top(),
            ];
            self.painter.extend(Shape::dashed_line(
                &corners,
                Stroke { width: 1.2, ..border },
                6.0,
                4.0,
            ));
        } else {
            self.painter.rect_stroke(rect, radius, border, StrokeKind::Inside);
        }
        if kind == StateKind::Final {
            // A ring outside it would look like the selection.
            self.painter.rect_stroke(
                rect.shrink(self.scaled(3.0)),
                radius * 0.6,
                border,
                StrokeKind::Inside,
            );
        }

        self.title(node, title);
        self.lines(state, node, is_collapsed);
    }

    fn lines(&self, state: StateId, node: &Node, is_collapsed: bool) {
        let palette = self.palette;
        let swatch = self.colours.of(state, self.ui);
        for (at, line) in node.lines.iter().enumerate() {
            let area = node.line_rect(at);
            let is_firing = line.row.is_some_and(|row| self.lit.glow(row) > 0.0);
            if is_firing {
                self.painter.rect_filled(
                    self.to_screen * area.shrink2(vec2(4.0, 0.0)),
                    self.scaled(3.0),
                    swatch.solid.gamma_multiply(0.28),
                );
            }
            // The last line of a collapsed state counts what is inside, unless something there is active.
            let inside = (is_collapsed && at + 1 == node.lines.len())
                .then(|| self.active_inside(state))
                .flatten();
            let inside =
                inside.map(|it| fsm_layout::fitted(&format!("in {it}"), node.rect.width()));
            let colour = if is_firing || inside.is_some() || line.is_note {
                palette.text
            } else {
                palette.muted
            };
            let family =
                if line.is_note { FontFamily::Proportional } else { FontFamily::Monospace };
            self.text(
                area.left_center() + vec2(INSET, 0.0),
                Align2::LEFT_CENTER,
                inside.as_ref().unwrap_or(&line.text),
                FontId::new(CODE_FONT, family),
                colour,
            );
        }
    }

    fn title(&self, node: &Node, colour: Color32) {
        const MARGIN: f32 = 4.0;
        let tallest = (READABLE_TITLE / self.to_screen.scaling).min(0.85 * TITLE_HEIGHT);
        let mut size = TITLE_FONT;
        let mut inset = INSET;
        if tallest > size && self.scaled(tallest) >= self.min_text {
            let font = FontId::proportional(TITLE_FONT);
            let width = self.painter.layout_no_wrap(node.title.clone(), font, colour).size().x;
            let room = node.rect.width() - 2.0 * MARGIN;
            size = (TITLE_FONT * room / width.max(1.0)).clamp(TITLE_FONT, tallest);
            inset = (MARGIN + (room - width * size / TITLE_FONT) / 2.0).clamp(MARGIN, INSET);
        }
        let at = node.rect.left_top() + vec2(inset, TITLE_HEIGHT / 2.0);
        self.text(at, Align2::LEFT_CENTER, &node.title, FontId::proportional(size), colour);
    }

    fn ink(&self, arrow: &Arrow) -> (f32, Color32) {
        let glow = arrow.row.map_or(0.0, |row| self.lit.glow(row));
        if glow == 0.0 && arrow.row.is_some_and(|row| self.lit.selected.binary_search(&row).is_ok())
        {
            return (0.5, self.palette.selected);
        }
        (glow, self.palette.muted.lerp_to_gamma(self.palette.accent, (2.5 * glow).min(1.0)))
    }

    fn arrow(&self, arrow: &Arrow) {
        let (glow, colour) = self.ink(arrow);
        let points: Vec<Pos2> = arrow.path.iter().map(|&point| self.to_screen * point).collect();
        if glow > 0.0 {
            self.painter
                .line(points.clone(), Stroke::new(9.0 * glow, colour.gamma_multiply(0.3 * glow)));
        }
        self.line_with_head(points, Stroke::new(1.2 + 1.4 * glow, colour));
    }

    fn line_with_head(&self, points: Vec<Pos2>, stroke: Stroke) {
        let stroke = Stroke { width: stroke.width * self.scaled(1.6).clamp(0.5, 1.0), ..stroke };
        paint_arrow(self.painter, points, stroke, self.scaled(7.0) + stroke.width);
    }

    fn label(&self, arrow: &Arrow) {
        if arrow.label.is_empty() || self.scaled(CODE_FONT) < self.min_text {
            return;
        }
        let (_, colour) = self.ink(arrow);
        if let Some(ends) = arrow.leader() {
            self.painter.extend(Shape::dotted_line(
                &ends.map(|end| self.to_screen * end),
                colour,
                4.0,
                0.8,
            ));
        }
        self.painter.rect_filled(
            self.to_screen * arrow.label_rect,
            self.scaled(4.0),
            self.palette.canvas.gamma_multiply(0.9),
        );
        for (at, line) in arrow.label_lines() {
            self.text(at, Align2::CENTER_CENTER, line, FontId::monospace(CODE_FONT), colour);
        }
    }
}
