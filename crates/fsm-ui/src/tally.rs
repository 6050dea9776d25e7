//! Figures of use, laid over a chart's picture wherever they hide none of its text.

use egui::emath::TSTransform;
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, StrokeKind, Ui, Vec2, vec2};
use fsm_chart::{RowId, StateId};
use fsm_layout::Node;
use fsm_layout::metrics::{CODE_FONT, INSET, TITLE_FONT, TITLE_HEIGHT};

use crate::Picture;
use crate::theme::{MIN_TEXT, Palette};

/// In a picture smaller than this, a figure would be larger than the box that it tells of.
const MIN_SCALE: f32 = 0.6;
const MAX_PLACES_TRIED: usize = 24;

/// Figures do not shrink with the picture, so those of neighbouring lines must give way a little.
const NUDGES: [f32; 5] = [0.0, 1.5, -1.5, 3.0, -3.0];

/// How much the parts of a chart were used.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    /// For each state by id, the share of time spent in it, from 0 to 1.
    pub shares: Vec<f32>,
    /// For each row by id, how often it fired, if that is to be shown.
    pub firings: Vec<Option<u64>>,
}

impl Tally {
    fn share(&self, state: StateId) -> Option<f32> {
        self.shares.get(state.index()).copied().filter(|_| state != StateId::ROOT)
    }

    fn count(&self, row: RowId) -> Option<u64> {
        *self.firings.get(row.index())?
    }

    pub(crate) fn of_state(&self, state: StateId) -> Option<String> {
        Some(format!("{} of the time", percentage(self.share(state)?)))
    }

    pub(crate) fn of_row(&self, row: RowId) -> Option<String> {
        Some(match self.count(row)? {
            0 => "never fired".to_owned(),
            1 => "fired once".to_owned(),
            count => format!("fired {count} times"),
        })
    }

    /// A figure that finds no room is left out. It is still in the tooltip.
    pub(crate) fn paint(&self, picture: &Picture, ui: &Ui, painter: &Painter, to: TSTransform) {
        if to.scaling < MIN_SCALE {
            return;
        }
        let palette = Palette::of(ui);
        let view = to.inverse() * painter.clip_rect();
        let nodes = picture.chart.state_ids().zip(&picture.diagram.nodes);
        let nodes: Vec<_> =
            nodes.filter(|it| it.1.is_drawn && it.1.rect.intersects(view)).collect();
        let arrows = picture.diagram.arrows.iter().filter(|it| it.label_rect.intersects(view));
        let labels: Vec<_> =
            arrows.filter_map(|it| Some((it.row?, to * it.label_rect, it))).collect();

        let texts = nodes.iter().flat_map(|(_, node)| texts(painter, node)).map(|it| to * it);
        let taken =
            texts.chain(labels.iter().map(|(_, label, _)| label.shrink(to.scaling))).collect();
        let font = FontId::proportional((CODE_FONT * to.scaling).round().clamp(MIN_TEXT, 24.0));
        let mut badges = Badges { painter, font, taken, fill: palette.canvas };
        let ink = |count| if count == 0 { palette.muted } else { palette.selected };

        for &(state, node) in nodes.iter().filter(|it| !picture.chart[it.0].kind.is_history()) {
            let Some(share) = self.share(state) else { continue };
            let colour = picture.colours.of(state, ui).solid;
            let floor = node.rect.shrink2(vec2(7.0, 2.5));
            let bar = floor.with_min_y(floor.bottom() - 2.5);
            painter.rect_filled(to * bar.with_max_x(bar.left() + share * bar.width()), 1.0, colour);
            let outline = to * node.rect;
            let beside_title = outline.right_top() + vec2(-3.0, to.scaling * TITLE_HEIGHT / 2.0);
            // A parent has buttons in that corner.
            let in_title =
                picture.chart[state].kind.is_leaf().then_some((Align2::RIGHT_CENTER, beside_title));
            let on_edge = [
                (Align2::CENTER_CENTER, outline.center_top()),
                (Align2::RIGHT_CENTER, outline.right_bottom()),
                (Align2::LEFT_CENTER, outline.left_bottom()),
                (Align2::LEFT_CENTER, outline.left_top()),
            ];
            let places = in_title.into_iter().chain(on_edge);
            badges.add(percentage(share), if share > 0.0 { colour } else { palette.muted }, places);
        }
        for (_, node) in &nodes {
            for (at, line) in node.lines.iter().enumerate() {
                let Some(count) = line.row.and_then(|row| self.count(row)) else { continue };
                let strip = to * node.line_rect(at);
                let places = [
                    (Align2::RIGHT_CENTER, strip.right_center() - vec2(3.0, 0.0)),
                    (Align2::LEFT_CENTER, strip.right_center() - vec2(INSET * to.scaling, 0.0)),
                    (Align2::LEFT_CENTER, strip.right_center()),
                    (Align2::RIGHT_CENTER, strip.left_center()),
                ];
                badges.add(times(count), ink(count), places);
            }
        }
        for (row, label, arrow) in labels {
            let Some(count) = self.count(row) else { continue };
            let mut on_arrow = Vec::from_iter(arrow.points().into_iter().map(|point| to * point));
            on_arrow.sort_by(|a, b| {
                label.distance_sq_to_pos(*a).total_cmp(&label.distance_sq_to_pos(*b))
            });
            let on_arrow = on_arrow
                .into_iter()
                .take(MAX_PLACES_TRIED)
                .map(|point| (Align2::CENTER_CENTER, point));
            let beside_label = [
                (Align2::LEFT_CENTER, label.right_center()),
                (Align2::RIGHT_CENTER, label.left_center()),
            ];
            badges.add(times(count), ink(count), on_arrow.chain(beside_label));
        }
    }
}

/// Where the title and lines of `node` are, in the diagram.
fn texts(painter: &Painter, node: &Node) -> Vec<Rect> {
    let place = |left: Pos2, text: &str, font: FontId| {
        let height = font.size;
        let width = painter.layout_no_wrap(text.to_owned(), font, Color32::PLACEHOLDER).size().x;
        Align2::LEFT_CENTER.anchor_size(left + vec2(INSET, 0.0), vec2(width, height))
    };
    let title = node.rect.left_top() + vec2(0.0, TITLE_HEIGHT / 2.0);
    let lines = node.lines.iter().enumerate().map(|(at, line)| {
        place(node.line_rect(at).left_center(), &line.text, FontId::monospace(CODE_FONT))
    });
    lines.chain([place(title, &node.title, FontId::proportional(TITLE_FONT))]).collect()
}

struct Badges<'a> {
    painter: &'a Painter,
    font: FontId,
    fill: Color32,
    /// The text that is on the screen so far.
    taken: Vec<Rect>,
}

impl Badges<'_> {
    /// Paints `text` at the first of `places` that is free.
    fn add(
        &mut self,
        text: String,
        ink: Color32,
        places: impl IntoIterator<Item = (Align2, Pos2)>,
    ) {
        let galley = self.painter.layout_no_wrap(text, self.font.clone(), ink);
        let size = Vec2::new(galley.size().x + 6.0, self.font.size + 2.0);
        let rects = places.into_iter().map(|(anchor, at)| anchor.anchor_size(at, size));
        let mut rects = rects.flat_map(|rect| NUDGES.map(|down| rect.translate(vec2(0.0, down))));
        let is_free = |rect: &Rect| {
            self.painter.clip_rect().contains_rect(*rect)
                && !self.taken.iter().any(|taken| taken.intersects(*rect))
        };
        let Some(rect) = rects.find(is_free) else { return };
        let edge = Stroke::new(1.0, ink.gamma_multiply(0.6));
        self.painter.rect(rect, 4.0, self.fill, edge, StrokeKind::Inside);
        self.painter.galley(rect.center() - galley.size() / 2.0, galley, ink);
        self.taken.push(rect);
    }
}

/// Only never is 0%, and only always is 100%.
fn percentage(share: f32) -> String {
    match (100.0 * share).round() {
        0.0 if share > 0.0 => "<1%".to_owned(),
        100.0 if share < 1.0 => ">99%".to_owned(),
        rounded => format!("{rounded}%"),
    }
}

fn times(count: u64) -> String {
    match count {
        0..10_000 => format!("{count}×"),
        10_000..10_000_000 => format!("{}k×", count / 1000),
        _ => format!("{}M×", count / 1_000_000),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_short_and_never_round_to_never_or_always() {
        let shares = [0.0, 0.001, 0.426, 0.999, 1.0];
        assert_eq!(shares.map(percentage), ["0%", "<1%", "43%", ">99%", "100%"]);
        assert_eq!([0, 9999, 12_345, 25_000_000].map(times), ["0×", "9999×", "12k×", "25M×"]);
    }
}
