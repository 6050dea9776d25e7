//! Works out a chart's picture: a box for each state, an arrow for each target, and their labels.
//! That needs no fonts. The apps draw the result, and [`svg()`] writes it out.

mod arrange;
mod content;
mod curves;
mod detour;
mod grid;
mod hues;
mod initial;
mod label;
mod nest;
mod occupancy;
mod orthogonal;
mod place;
#[cfg(feature = "png")]
mod png;
mod route;
mod router;
mod spread;
mod svg;

pub use content::{Detail, fits_on_an_arrow, fitted, metrics, shortened};
pub use curves::{arrowhead, simplified};
use emath::{Pos2, Rect, Vec2};
use fsm_chart::model::{ArrowId, Route};
use fsm_chart::{Chart, RowId, StateId};
pub use hues::{Hue, Hues};
#[cfg(feature = "png")]
pub use png::{Png, PngError, png, render_svg, thumbnail};
use route::Reuse;
pub use spread::spread;
pub use svg::svg;

/// A chart's picture, in points, with y downward.
#[derive(Clone, Debug)]
pub struct Diagram {
    /// One for each state, by id, so a parent comes before its children.
    pub nodes: Vec<Node>,
    /// One for each target of each row, and of each history default.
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
    /// The name of a history state, which stands under it.
    pub caption: Option<String>,
    /// What it does without leaving: its blocks, and its rows with no target.
    pub lines: Vec<Line>,
    /// Whether its parent starts in it. It has a solid dot.
    pub is_initial: bool,
    /// Whether a transition to its parent enters it. That differs from `is_initial` where an
    /// `initial` further out names a sibling, and it then has a hollow dot.
    pub is_default: bool,
    /// Left out are the inside of a collapsed state, and a machine's box with nothing to show.
    pub is_drawn: bool,
    /// Itself, or the collapsed state that hides it.
    pub shown_as: StateId,
    /// Where it stands among its siblings, as `layout` would give it.
    pub position: Pos2,
    /// Where its children's positions are measured from.
    pub origin: Pos2,
}

/// A line of text in a box.
#[derive(Clone, Debug)]
pub struct Line {
    /// Shortened to fit.
    pub text: String,
    /// The row that it shows, if it shows one.
    pub row: Option<RowId>,
    /// It is part of the state's note, and no code.
    pub is_note: bool,
}

/// The way from a row's state to one of its targets.
#[derive(Clone, Debug)]
pub struct Arrow {
    /// `None` for the default of a history state.
    pub row: Option<RowId>,
    pub source: StateId,
    pub target: StateId,
    number: usize,
    /// From tail to tip, at least two points.
    pub path: Vec<Pos2>,
    /// Wrapped or shortened to fit where it can be taken for no other arrow's. Empty if there is no such place.
    pub label: String,
    pub label_rect: Rect,
    /// What the label would be with room enough.
    whole_label: String,
    /// What was placed by hand.
    pub route: Route,
    /// The boxes at its ends.
    ends: [Rect; 2],
    /// Whether a way was found that crosses no box.
    is_clear: bool,
}

/// The shape of the space that states are arranged for, where nothing says otherwise.
pub const ASPECT: f32 = 1.5;

/// A position for each state, by id, that takes no notice of the chart's `layout`.
pub fn arrange(chart: &Chart) -> Vec<Pos2> {
    let nodes = content::nodes(chart, Detail::Full);
    arrange::arrange(chart, &nodes, &nest::Nesting::new(chart, &nodes, &[], Detail::Full), ASPECT)
}

/// The parents that `layout` collapses.
pub fn collapsed_in_layout(chart: &Chart) -> Vec<StateId> {
    chart
        .state_ids()
        .filter(|&it| chart[it].appearance.is_collapsed && chart.has_substates(it))
        .collect()
}

impl Diagram {
    /// Lays out `chart`, for a space that is about `aspect` times as wide as it is high. States
    /// with a position in its `layout` stay there, unless they would overlap.
    pub fn new(chart: &Chart, aspect: f32) -> Self {
        Self::collapsed(chart, &collapsed_in_layout(chart), aspect)
    }

    /// As [`new`](Self::new), with just the states `collapsed` as one box each.
    pub fn collapsed(chart: &Chart, collapsed: &[StateId], aspect: f32) -> Self {
        Self::routed(
            chart,
            place::place(chart, collapsed, aspect, Detail::Full),
            Reuse::Nothing,
            Detail::Full,
        )
    }

    /// As [`collapsed`](Self::collapsed), with less written in it, and arranged anew
    /// whatever `layout` says.
    pub fn compact(chart: &Chart, collapsed: &[StateId], aspect: f32, detail: Detail) -> Self {
        let mut chart = chart.clone();
        chart.states.iter_mut().for_each(|state| state.position = None);
        chart.routes.clear();
        let nodes = place::place(&chart, collapsed, aspect, detail);
        Self::routed(&chart, nodes, Reuse::Nothing, detail)
    }

    /// Lays out `chart` with the states `collapsed` shut. Arrows of `self` that still fit are kept,
    /// so a small change is quick and moves little.
    pub fn revised(&self, chart: &Chart, collapsed: &[StateId]) -> Self {
        /// With so few arrows it takes no time to find the picture that [`Diagram::new`] would.
        const FEW: usize = 40;
        let nodes = place::place(chart, collapsed, ASPECT, Detail::Full);
        let is_still = nodes.iter().map(|it| it.rect).eq(self.nodes.iter().map(|it| it.rect));
        let keeps = is_still || self.arrows.len() > FEW;
        Self::routed(
            chart,
            nodes,
            if keeps { Reuse::Clear(self) } else { Reuse::Nothing },
            Detail::Full,
        )
    }

    /// The picture while an arrow or its label is dragged. `chart` has the route that it would be given.
    pub fn rerouted(&self, chart: &Chart) -> Self {
        Self::routed(chart, self.nodes.clone(), Reuse::All(self), Detail::Full)
    }

    /// The picture while `states` are held `by` so far from their places. No other box gives way.
    pub fn dragged(&self, chart: &Chart, states: &[StateId], by: Vec2) -> Self {
        let mut nodes = self.nodes.clone();
        for state in states.iter().flat_map(|&state| chart.subtree(state)) {
            nodes[state.index()].rect = self.nodes[state.index()].rect.translate(by);
        }
        Self::routed(chart, nodes, Reuse::All(self), Detail::Full)
    }

    fn routed(chart: &Chart, nodes: Vec<Node>, reuse: Reuse<'_>, detail: Detail) -> Self {
        let arrows = route::route(chart, &nodes, reuse, detail);
        let boxes = nodes
            .iter()
            .filter(|node| node.is_drawn)
            .flat_map(|node| [Some(node.rect), node.start_mark(), node.caption_rect()])
            .flatten();
        let marks =
            arrows.iter().flat_map(|arrow| [arrow.label_rect, Rect::from_points(&arrow.path)]);
        let bounds = boxes.chain(marks).reduce(Rect::union).unwrap_or(nodes[0].rect);
        Self { nodes, arrows, bounds }
    }
}

impl Arrow {
    pub fn id(&self) -> ArrowId {
        ArrowId { source: self.source, target: self.target, number: self.number }
    }

    /// The point that its [`route`](Self::route) is measured from.
    pub fn origin(&self) -> Pos2 {
        self.ends[0].center().lerp(self.ends[1].center(), 0.5)
    }

    /// The point that it is bent by.
    pub fn handle(&self) -> Pos2 {
        if let Some(via) = self.route.via {
            return self.origin() + Vec2::from(via);
        }
        let mut points = Vec::from_iter(self.points().into_iter().enumerate());
        let middle = points.len() / 2;
        points.sort_by_key(|&(at, point)| {
            (self.label_rect.expand(8.0).contains(point), at.abs_diff(middle))
        });
        points[0].1
    }

    /// A line from its label to it, if the label has been put some way off.
    pub fn leader(&self) -> Option<[Pos2; 2]> {
        const NEAR: f32 = 8.0;
        self.route.label?;
        let to_middle = |point: &Pos2| self.label_rect.center().distance(*point);
        let nearest =
            self.points().into_iter().min_by(|a, b| to_middle(a).total_cmp(&to_middle(b)))?;
        let is_apart =
            self.points().into_iter().all(|point| self.label_rect.distance_to_pos(point) > NEAR);
        is_apart.then(|| [self.label_rect.clamp(nearest), nearest])
    }

    /// Each line of its label, with its middle.
    pub fn label_lines(&self) -> impl Iterator<Item = (Pos2, &str)> {
        let middle = |line: f32| {
            self.label_rect.center_top() + Vec2::DOWN * (line + 0.5) * metrics::LINE_HEIGHT
        };
        self.label.lines().enumerate().map(move |(line, text)| (middle(line as f32), text))
    }

    /// Whether its label has lost some of its text for lack of room.
    pub fn is_label_cut(&self) -> bool {
        self.label.replace('\n', " ") != self.whole_label
    }

    /// Points along its line, a few pixels apart.
    pub fn points(&self) -> Vec<Pos2> {
        curves::samples(&self.path, label::SAMPLE_SPACING)
    }

    /// How far `point` is from its line.
    pub fn distance_to(&self, point: Pos2) -> f32 {
        curves::distance(&self.path, point)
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

    /// Where its [`caption`](Self::caption) is.
    pub fn caption_rect(&self) -> Option<Rect> {
        let size = content::text_size(self.caption.as_ref()?);
        Some(emath::Align2::CENTER_TOP.anchor_size(self.rect.center_bottom(), size))
    }

    /// The row that the line at `point` shows.
    pub fn row_at(&self, point: Pos2) -> Option<RowId> {
        self.lines[(0..self.lines.len()).find(|&line| self.line_rect(line).contains(point))?].row
    }

    /// The room, left of an initial state, for the dot and short arrow that mark it.
    pub fn start_mark(&self) -> Option<Rect> {
        let tip = self.rect.left_top() + emath::vec2(0.0, metrics::TITLE_HEIGHT / 2.0);
        (self.is_initial || self.is_default).then(|| {
            Rect::from_min_max(
                tip - emath::vec2(metrics::START_MARK, 5.0),
                tip + emath::vec2(0.0, 5.0),
            )
        })
    }
}
