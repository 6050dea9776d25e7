//! Chooses each arrow's shape and its label's place: whichever gets least in the way.

use emath::{Pos2, Rect, Vec2, vec2};
use fsm_chart::{Chart, RowId, StateId};

use crate::curves::{self, Path};
use crate::occupancy::{Occupancy, Thing};
use crate::{Arrow, Node, content, detour};

/// What each kind of clash costs, in points of length that an arrow would go to avoid it.
const THROUGH_BOX: f32 = 4000.0;
const OVER_TEXT: f32 = 150.0;
const ALONG_ARROW: f32 = 22.0;
const LABEL_OVER_TEXT: f32 = 3000.0;
const LABEL_OVER_EDGE: f32 = 200.0;
const LABEL_OVER_ARROW: f32 = 45.0;

/// With more arrows than this no one reads the whole picture, so each takes its first shape.
const MOST_WITH_CARE: usize = 600;
const MOST_OBSTACLES: usize = 40;
const SAMPLE_SPACING: f32 = 9.0;

pub fn route(chart: &Chart, nodes: &[Node]) -> Vec<Arrow> {
    let wanted: Vec<(RowId, StateId)> = chart
        .row_ids()
        .flat_map(|row| chart[row].targets.iter().map(move |&target| (row, target)))
        .collect();
    let mut router = Router {
        chart,
        nodes,
        taken: Occupancy::default(),
        has_time: wanted.len() <= MOST_WITH_CARE,
    };
    for (state, node) in
        chart.state_ids().zip(nodes).filter(|(_, node)| node.is_drawn && router.has_time)
    {
        router.taken.add(node.rect, Thing::Box(state));
        [node.header()]
            .into_iter()
            .chain(node.start_mark())
            .for_each(|text| router.taken.add(text, Thing::Header));
    }
    // All paths come first, so that no label is put where a later arrow must go.
    let paths: Vec<Path> = wanted.iter().map(|&(row, target)| router.path(row, target)).collect();
    let arrows = wanted.into_iter().zip(paths).map(|((row, target), path)| {
        let (label, size) = content::label(chart, row);
        let (_, label_rect) = router.best_label(&path, size);
        router.taken.add(label_rect, Thing::Label);
        Arrow { row, target, path, label, label_rect }
    });
    arrows.collect()
}

struct Router<'a> {
    chart: &'a Chart,
    nodes: &'a [Node],
    taken: Occupancy,
    has_time: bool,
}

impl Router<'_> {
    fn rect(&self, state: StateId) -> Rect {
        self.nodes[state.index()].rect
    }

    fn path(&mut self, row: RowId, target: StateId) -> Path {
        let (chart, source) = (self.chart, self.chart[row].source);
        let (from, to) = (self.rect(source), self.rect(target));
        let mut shapes = if source == target {
            curves::loops(from)
        } else if chart.is_below(target, source) {
            curves::inward(from, to)
        } else if chart.is_below(source, target) {
            curves::inward(to, from)
                .into_iter()
                .map(|line| line.into_iter().rev().collect())
                .collect()
        } else {
            curves::between(from, to)
        };
        let fallback = vec![from.center(), to.center()];
        if !self.has_time {
            return shapes.into_iter().next().unwrap_or(fallback);
        }
        let ends = [source, target];
        if shapes.iter().all(|shape| self.path_cost(shape, ends) >= THROUGH_BOX) {
            shapes.extend(self.detours(source, target));
        }
        // An arrow with an opposite bends to its own side, which leaves the other side for that one.
        let has_opposite =
            chart[target].rows.iter().any(|&back| chart[back].targets.contains(&source));
        let label = content::label(chart, row).1;
        let costs = shapes.into_iter().map(|shape| {
            let chord = shape[shape.len() - 1] - shape[0];
            let is_bent = chord.normalized().rot90().dot(shape[shape.len() / 2] - shape[0]) > 2.0;
            let crowding = if has_opposite && !is_bent { 120.0 } else { 0.0 };
            (
                self.path_cost(&shape, ends)
                    + crowding
                    + self.best_label(&shape, label).0.min(THROUGH_BOX / 4.0),
                shape,
            )
        });
        let path = costs.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(fallback, |(_, path)| path);
        for point in curves::samples(&path, SAMPLE_SPACING) {
            self.taken.add(Rect::from_center_size(point, Vec2::splat(4.0)), Thing::Stroke);
        }
        path
    }

    /// Whether an arrow between `ends` has no business in `state`.
    fn is_obstacle(&self, state: StateId, ends: [StateId; 2]) -> bool {
        !ends.iter().any(|&end| self.chart.is_within(end, state))
    }

    fn path_cost(&self, path: &[Pos2], ends: [StateId; 2]) -> f32 {
        let container = self.chart.common_ancestor(ends[0], ends[1]);
        let room = if self.nodes[container.index()].is_drawn && ends[0] != ends[1] {
            self.rect(container)
        } else {
            Rect::EVERYTHING
        };
        let points = curves::samples(path, SAMPLE_SPACING);
        let clashes = points.iter().enumerate().map(|(at, &point)| {
            let is_end = at == 0 || at + 1 == points.len();
            let things = self.taken.touching(Rect::from_center_size(
                point,
                Vec2::splat(if is_end { 4.0 } else { 10.0 }),
            ));
            let worst = things.map(|(_, thing)| match thing {
                Thing::Box(state) if self.is_obstacle(state, ends) => THROUGH_BOX,
                Thing::Header | Thing::Label if !is_end => OVER_TEXT,
                Thing::Stroke => ALONG_ARROW,
                _ => 0.0,
            });
            worst.fold(if room.contains(point) { 0.0 } else { OVER_TEXT }, f32::max)
        });
        curves::length(path) + clashes.sum::<f32>()
    }

    fn detours(&self, source: StateId, target: StateId) -> Vec<Path> {
        let (chart, ends) = (self.chart, [source, target]);
        let (from, to) = (self.rect(source), self.rect(target));
        let common = chart.common_ancestor(source, target);
        let is_outermost = |state: StateId| {
            chart[state].parent.is_some_and(|parent| !self.is_obstacle(parent, ends))
        };
        let mut obstacles: Vec<Rect> = chart
            .subtree(common)
            .filter(|&state| self.is_obstacle(state, ends) && is_outermost(state))
            .map(|state| self.rect(state))
            .collect();
        let way_off =
            |rect: &Rect| rect.distance_to_pos(from.center()) + rect.distance_to_pos(to.center());
        obstacles.sort_by(|a, b| way_off(a).total_cmp(&way_off(b)));
        obstacles.truncate(MOST_OBSTACLES);
        let around = |start, end, clearance| detour::around(start, end, &obstacles, clearance);
        let routes = [12.0, 20.0, 28.0].into_iter().flat_map(|clearance| {
            if common != source && common != target {
                return Vec::from_iter(
                    around(from.center(), to.center(), clearance)
                        .and_then(|path| curves::clipped(&path, from, to)),
                );
            }
            // Between a state and its ancestor, any point on the ancestor's edge will do.
            let (outer, inner) = if common == source { (from, to) } else { (to, from) };
            let from_edges = curves::inward(outer, inner).into_iter().take(3).filter_map(|line| {
                let mut path =
                    curves::ending_at(&around(line[0], inner.center(), clearance)?, inner)?;
                if common == target {
                    path.reverse();
                }
                Some(path)
            });
            from_edges.collect()
        });
        routes.filter(|path| path.len() >= 2).collect()
    }

    /// The least bad place for a label of `size`, on or beside `path`, and its cost.
    fn best_label(&self, path: &[Pos2], size: Vec2) -> (f32, Rect) {
        let points = curves::samples(path, SAMPLE_SPACING);
        let middle = (0.0, Rect::from_center_size(points[points.len() / 2], size));
        if !self.has_time {
            return middle;
        }
        // On a short arrow, a label in the line would hide it.
        let is_short =
            Rect::from_points(path).size().max(size + vec2(36.0, 36.0)) == size + vec2(36.0, 36.0);
        let (aside, above) = (size.x / 2.0 + 4.0, size.y / 2.0 + 4.0);
        let shifts = [
            (0.0, 0.0),
            (0.0, -1.0),
            (0.0, 1.0),
            (1.0, 0.0),
            (-1.0, 0.0),
            (1.0, -1.0),
            (-1.0, -1.0),
            (1.0, 1.0),
            (-1.0, 1.0),
            (0.0, -2.6),
            (0.0, 2.6),
        ];
        let places = [0.5_f32, 0.38, 0.62, 0.25, 0.75].into_iter().flat_map(|share| {
            let anchor = points[(share * points.len() as f32) as usize];
            shifts.map(|(x, y): (f32, f32)| {
                let rect = Rect::from_center_size(anchor + vec2(x * aside, y * above), size);
                let own =
                    points.iter().filter(|&&point| rect.expand(2.0).contains(point)).count() as f32;
                let covering = if is_short { own * 2.0 * LABEL_OVER_ARROW } else { own * 3.0 };
                let straying = (share - 0.5).abs() * 80.0 + (x.abs() + y.abs()) * 14.0;
                (self.label_cost(rect, &points) + covering + straying, rect)
            })
        });
        places.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or(middle)
    }

    fn label_cost(&self, rect: Rect, own_points: &[Pos2]) -> f32 {
        let costs = self.taken.touching(rect).map(|(other, thing)| match thing {
            Thing::Header | Thing::Label => LABEL_OVER_TEXT + other.intersect(rect).area(),
            Thing::Box(_) if !other.contains_rect(rect) => LABEL_OVER_EDGE,
            Thing::Stroke
                if !own_points.iter().any(|point| point.distance_sq(other.center()) < 0.01) =>
            {
                LABEL_OVER_ARROW
            }
            _ => 0.0,
        });
        costs.sum()
    }
}
