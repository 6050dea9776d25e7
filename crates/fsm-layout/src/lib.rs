//! Works out a chart's picture: a box for each state, an arrow for each target, and their labels.
//! That needs no fonts. The apps draw the result, and [`svg()`] writes it out.

mod content;
mod curves;
mod detour;
mod hues;
mod occupancy;
mod place;
#[cfg(feature = "png")]
mod png;
mod route;
mod svg;

pub use content::metrics;
pub use curves::arrowhead;
use emath::{Pos2, Rect};
use fsm_chart::{Chart, RowId, StateId};
pub use hues::{Hue, hues};
#[cfg(feature = "png")]
pub use png::{PngError, png};
pub use svg::svg;

/// A chart's picture, in points, with y downward.
#[derive(Clone, Debug)]
pub struct Diagram {
    /// One for each state, by id, so a parent comes before its children.
    pub nodes: Vec<Node>,
    /// One for each target of each row.
    pub arrows: Vec<Arrow>,
    /// Everything lies in this.
    pub bounds: Rect,
}

/// A state's box.
#[derive(Clone, Debug)]
pub struct Node {
    /// The whole box, with any children.
    pub rect: Rect,
    /// Its label or name.
    pub title: String,
    /// What it does without leaving: its blocks, and its rows with no target.
    pub lines: Vec<Line>,
    /// Whether its parent starts in it.
    pub is_initial: bool,
    /// The machine's own box is left out when it has nothing to show.
    pub is_drawn: bool,
}

/// A line of text in a box.
#[derive(Clone, Debug)]
pub struct Line {
    /// Shortened to fit.
    pub text: String,
    /// The row that it shows, if it shows one.
    pub row: Option<RowId>,
}

/// The way from a row's state to one of its targets.
#[derive(Clone, Debug)]
pub struct Arrow {
    /// The row.
    pub row: RowId,
    /// Where it points.
    pub target: StateId,
    /// From tail to tip, at least two points.
    pub path: Vec<Pos2>,
    /// Shortened to fit.
    pub label: String,
    /// Where the label goes.
    pub label_rect: Rect,
}

impl Diagram {
    /// Lays out `chart`, for a space that is about `aspect` times as wide as it is high. States
    /// with a place in its `layout` keep their arrangement.
    pub fn new(chart: &Chart, aspect: f32) -> Self {
        let nodes: Vec<Node> = chart.state_ids().map(|state| content::node(chart, state)).collect();
        let nodes = place::place(chart, &nodes, aspect);
        let arrows = route::route(chart, &nodes);
        let boxes = nodes
            .iter()
            .filter(|node| node.is_drawn)
            .map(|node| node.rect.union(node.start_mark().unwrap_or(node.rect)));
        let marks =
            arrows.iter().flat_map(|arrow| [arrow.label_rect, Rect::from_points(&arrow.path)]);
        let bounds = boxes.chain(marks).reduce(Rect::union).unwrap_or(nodes[0].rect);
        Self { nodes, arrows, bounds }
    }
}

impl Node {
    /// The part of the box with its title and lines.
    pub fn header(&self) -> Rect {
        self.rect.with_max_y(
            self.rect.top() + content::header_height(self.lines.len()).min(self.rect.height()),
        )
    }

    /// The strip of the box that holds one of its lines.
    pub fn line_rect(&self, line: usize) -> Rect {
        use metrics::{INSET, LINE_HEIGHT, TITLE_HEIGHT};
        let top = self.rect.top() + TITLE_HEIGHT + INSET / 2.0 + line as f32 * LINE_HEIGHT;
        Rect::from_x_y_ranges(self.rect.x_range(), top..=top + LINE_HEIGHT)
    }

    /// The room, left of an initial state, for the dot and short arrow that mark it.
    pub fn start_mark(&self) -> Option<Rect> {
        let tip = self.rect.left_top() + emath::vec2(0.0, metrics::TITLE_HEIGHT / 2.0);
        self.is_initial.then(|| {
            Rect::from_min_max(
                tip - emath::vec2(metrics::START_MARK, 5.0),
                tip + emath::vec2(0.0, 5.0),
            )
        })
    }
}
