//! Finds the shape for one arrow, among the boxes and the arrows that are there already.

use std::hash::BuildHasher;

use emath::{Pos2, Rect, Vec2};
use fsm_chart::{Chart, StateId};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::curves::{self, Path};
use crate::label::{Label, SAMPLE_SPACING, Surroundings, TIP_SIZE};
use crate::occupancy::{Obstacle, Occupancy};
use crate::orthogonal::Obstacles;
use crate::{Arrow, Node, detour};

/// What each kind of clash costs, in points of length that an arrow would go to avoid it.
const THROUGH_BOX: f32 = 4000.0;
const NO_ROOM_FOR_LABEL: f32 = 1500.0;
const OVER_TEXT: f32 = 150.0;
const OVER_LABEL: f32 = 300.0;
const ALONG_ARROW: f32 = 22.0;
const BESIDE_TIP: f32 = 80.0;
/// For each point that it strays from the straight line.
const BULGE: f32 = 1.5;
const BESIDE_OPPOSITE: f32 = 120.0;

const MAX_OBSTACLES: usize = 40;
const CLEARANCES: [f32; 3] = [12.0, 20.0, 28.0];

/// Arrows are known to it by their index.
pub struct Router<'a> {
    chart: &'a Chart,
    nodes: &'a [Node],
    taken: Occupancy,
    boxes: Occupancy,
    joined: FxHashSet<[StateId; 2]>,
    /// How many arrows have the path with this hash.
    twins: FxHashMap<u64, usize>,
}

impl<'a> Router<'a> {
    pub fn new(chart: &'a Chart, nodes: &'a [Node], arrows: &[Arrow]) -> Self {
        let (taken, boxes, joined, twins) = Default::default();
        let mut router = Self { chart, nodes, taken, boxes, joined, twins };
        router.joined = arrows.iter().map(|arrow| router.ends(arrow)).collect();
        for (state, node) in chart.state_ids().zip(nodes).filter(|(_, node)| node.is_drawn) {
            router.taken.add(node.rect, Obstacle::Box(state));
            router.boxes.add(node.rect, Obstacle::Box(state));
            for text in
                [node.header()].into_iter().chain(node.start_mark()).chain(node.caption_rect())
            {
                router.taken.add(text, Obstacle::Header);
            }
        }
        router
    }

    fn rect(&self, state: StateId) -> Rect {
        self.nodes[state.index()].rect
    }

    pub fn ends(&self, arrow: &Arrow) -> [StateId; 2] {
        [arrow.source, arrow.target].map(|end| self.nodes[end.index()].shown_as)
    }

    pub fn around<'p>(&'p self, at: usize, path: &'p [Pos2]) -> Surroundings<'p> {
        Surroundings::new(&self.taken, at, path)
    }

    fn twins_of(&mut self, path: &[Pos2]) -> &mut usize {
        let bits = Vec::from_iter(path.iter().map(|point| [point.x, point.y].map(f32::to_bits)));
        self.twins.entry(FxBuildHasher.hash_one(bits)).or_default()
    }

    pub fn take_path(&mut self, at: usize, path: &[Pos2]) {
        let twins = self.twins_of(path);
        *twins += 1;
        // With two on a path, each arrow finds another there. Hundreds more would only slow every look-up.
        if *twins > 2 {
            return;
        }
        for point in curves::samples(path, SAMPLE_SPACING) {
            self.taken.add(Rect::from_center_size(point, Vec2::splat(4.0)), Obstacle::Stroke(at));
        }
        self.taken.add(
            Rect::from_center_size(path[path.len() - 1], Vec2::splat(TIP_SIZE)),
            Obstacle::Tip(at),
        );
    }

    pub fn free_path(&mut self, at: usize, path: &[Pos2]) {
        let twins = self.twins_of(path);
        *twins = twins.saturating_sub(1);
        let area = Rect::from_points(path).expand(TIP_SIZE);
        self.taken.remove(area, |it| it == Obstacle::Stroke(at) || it == Obstacle::Tip(at));
    }

    pub fn take_label(&mut self, at: usize, arrow: &Arrow) {
        if !arrow.label.is_empty() {
            self.taken.add(arrow.label_rect, Obstacle::Label(at));
        }
    }

    /// Gives `arrow` a label in place of any that it has.
    pub fn relabel(&mut self, at: usize, arrow: &mut Arrow, Label { text, rect, .. }: Label) {
        if !arrow.label.is_empty() {
            self.taken.remove(arrow.label_rect, |it| it == Obstacle::Label(at));
        }
        (arrow.label, arrow.label_rect) = (text, rect);
        self.take_label(at, arrow);
    }

    pub fn crosses_a_box(&self, path: &[Pos2], ends: [StateId; 2]) -> bool {
        const MARGIN: f32 = 2.0;
        path.windows(2).any(|line| {
            self.boxes.along(line[0], line[1], MARGIN).any(|(rect, it)| {
                matches!(it, Obstacle::Box(state) if self.is_obstacle(state, ends))
                    && detour::crosses(rect.expand(MARGIN), line[0], line[1])
            })
        })
    }

    /// The plainest shape, whatever it crosses.
    pub fn first_path(&self, ends: [StateId; 2]) -> Path {
        self.shapes(ends).swap_remove(0)
    }

    /// A shape that crosses no box, with no regard for other arrows.
    pub fn quick_path(&self, at: usize, ends @ [source, target]: [StateId; 2]) -> Path {
        let is_clear = |path: &Path| !self.crosses_a_box(path, ends);
        let detour = || {
            self.detours(source, target, &[CLEARANCES[at % CLEARANCES.len()]])
                .into_iter()
                .find(is_clear)
        };
        self.shapes(ends)
            .into_iter()
            .find(is_clear)
            .or_else(detour)
            .unwrap_or_else(|| self.orthogonal_path(at, ends))
    }

    /// A shape that crosses no box, and takes next to no time to find.
    pub fn orthogonal_path(&self, at: usize, ends: [StateId; 2]) -> Path {
        let is_in_the_way =
            |it| matches!(it, Obstacle::Box(state) if self.is_outermost_obstacle(state, ends));
        let obstacles = Obstacles { boxes: &self.boxes, is_in_the_way: &is_in_the_way };
        let [from, to] = ends.map(|end| self.rect(end));
        let path =
            (from != to).then(|| obstacles.path(from, to, CLEARANCES[at % CLEARANCES.len()]));
        path.flatten().unwrap_or_else(|| self.first_path(ends))
    }

    /// At least one simple shape between `ends`, the plainest first.
    fn shapes(&self, [source, target]: [StateId; 2]) -> Vec<Path> {
        let (from, to) = (self.rect(source), self.rect(target));
        let shapes = if source == target {
            curves::loops(from)
        } else if self.chart.is_below(target, source) {
            curves::inward(from, to)
        } else if self.chart.is_below(source, target) {
            let lines = curves::inward(to, from).into_iter();
            lines.map(|line| line.into_iter().rev().collect()).collect()
        } else {
            curves::between(from, to)
        };
        if shapes.is_empty() { vec![vec![from.center(), to.center()]] } else { shapes }
    }

    /// The shape that gets least in the way, and leaves room for `label`.
    pub fn best_path(&self, at: usize, ends @ [source, target]: [StateId; 2], label: &str) -> Path {
        // An arrow with an opposite bends to its own side, which leaves the other side for that one.
        let has_opposite = source != target && self.joined.contains(&[target, source]);
        let priced = |shape: Path| {
            let chord = shape[shape.len() - 1] - shape[0];
            let bulge = chord.normalized().rot90().dot(shape[shape.len() / 2] - shape[0]);
            let crowding = if has_opposite && bulge <= 2.0 { BESIDE_OPPOSITE } else { 0.0 };
            (self.path_cost(at, &shape, ends) + crowding + BULGE * bulge.abs(), shape)
        };
        let mut shapes: Vec<(f32, Path)> = self.shapes(ends).into_iter().map(priced).collect();
        // A line to an ancestor's edge is straight, and often too short for its label or across the ancestor's text.
        let is_to_edge = self.chart.is_below(source, target) || self.chart.is_below(target, source);
        let is_poor = |(cost, shape): &(f32, Path)| {
            *cost >= THROUGH_BOX
                || is_to_edge
                    && (cost - curves::length(shape) >= 2.0 * OVER_TEXT
                        || self.around(at, shape).place_whole(label).is_none())
        };
        if shapes.iter().all(is_poor) {
            shapes.extend(self.detours(source, target, &CLEARANCES).into_iter().map(priced));
        }
        if source != target && shapes.iter().all(|(_, shape)| self.crosses_a_box(shape, ends)) {
            shapes = vec![priced(self.orthogonal_path(at, ends))];
        }
        shapes.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut best = (f32::INFINITY, 0);
        for (rank, (cost, shape)) in shapes.iter().enumerate() {
            if *cost >= best.0 {
                break;
            }
            let placed = self.around(at, shape).place_whole(label);
            let total =
                cost + placed.map_or(NO_ROOM_FOR_LABEL, |it| it.cost.min(NO_ROOM_FOR_LABEL / 2.0));
            if total < best.0 {
                best = (total, rank);
            }
        }
        shapes.swap_remove(best.1).1
    }

    /// Whether an arrow between `ends` has no business in `state`.
    fn is_obstacle(&self, state: StateId, ends: [StateId; 2]) -> bool {
        !ends.iter().any(|&end| self.chart.is_within(end, state))
    }

    fn is_outermost_obstacle(&self, state: StateId, ends: [StateId; 2]) -> bool {
        self.nodes[state.index()].is_drawn
            && self.is_obstacle(state, ends)
            && self.chart[state].parent.is_some_and(|parent| !self.is_obstacle(parent, ends))
    }

    fn path_cost(&self, at: usize, path: &[Pos2], ends: [StateId; 2]) -> f32 {
        let container = self.chart.common_ancestor(ends[0], ends[1]);
        let room = if self.nodes[container.index()].is_drawn && ends[0] != ends[1] {
            self.rect(container)
        } else {
            Rect::EVERYTHING
        };
        let clashes = curves::samples(path, SAMPLE_SPACING).into_iter().map(|point| {
            // Near its ends an arrow cannot help touching its own boxes.
            let is_end =
                [path[0], path[path.len() - 1]].iter().any(|end| end.distance(point) < 14.0);
            let occupants = self.taken.touching(Rect::from_center_size(
                point,
                Vec2::splat(if is_end { 4.0 } else { 10.0 }),
            ));
            let worst = occupants.map(|(_, occupant)| match occupant {
                Obstacle::Box(state) if self.is_obstacle(state, ends) => THROUGH_BOX,
                Obstacle::Header if !is_end => OVER_TEXT,
                Obstacle::Label(of) if of != at => OVER_LABEL,
                Obstacle::Stroke(_) => ALONG_ARROW,
                Obstacle::Tip(_) => BESIDE_TIP,
                _ => 0.0,
            });
            worst.fold(if room.contains(point) { 0.0 } else { OVER_TEXT }, f32::max)
        });
        curves::length(path) + clashes.sum::<f32>()
    }

    fn detours(&self, source: StateId, target: StateId, clearances: &[f32]) -> Vec<Path> {
        let chart = self.chart;
        let ends = [source, target];
        let (from, to) = (self.rect(source), self.rect(target));
        let common = chart.common_ancestor(source, target);
        // The way is sought from the middle of a box, so what is inside that box does not count.
        let is_cut_off =
            |state| ends.iter().any(|&end| end != common && chart.is_within(state, end));
        let mut obstacles: Vec<Rect> = chart
            .subtree(common)
            .filter(|&state| self.is_outermost_obstacle(state, ends) && !is_cut_off(state))
            .map(|state| self.rect(state))
            .collect();
        let way_off =
            |rect: &Rect| rect.distance_to_pos(from.center()) + rect.distance_to_pos(to.center());
        // A distance is never negative, so its bits are in order.
        obstacles.sort_by_cached_key(|rect| way_off(rect).to_bits());
        obstacles.truncate(MAX_OBSTACLES);
        let around = |start, end, clearance| detour::around(start, end, &obstacles, clearance);
        let routes = clearances.iter().flat_map(|&clearance| {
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
}
