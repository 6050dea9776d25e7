//! Chooses each arrow's shape and its label's place: whichever gets least in the way.

use std::hash::BuildHasher;

use emath::{Pos2, Rect, Vec2};
use fsm_chart::{Chart, RowId, StateId};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::curves::{self, Path};
use crate::label::{self, SAMPLE_SPACING};
use crate::occupancy::{Obstacle, Occupancy};
use crate::{Arrow, Detail, Diagram, Node, content, detour};

/// What each kind of clash costs, in points of length that an arrow would go to avoid it.
const THROUGH_BOX: f32 = 4000.0;
const OVER_TEXT: f32 = 150.0;
const ALONG_ARROW: f32 = 22.0;
const BESIDE_TIP: f32 = 80.0;
/// For each point that it strays from the straight line.
const BULGE: f32 = 1.5;
const BESIDE_OPPOSITE: f32 = 120.0;

/// With more arrows to find than this, each takes its first shape.
const MAX_OPTIMISED_ARROWS: usize = 2000;
const MAX_OPTIMISED_ARROWS_WHILE_DRAGGING: usize = 12;
/// So does each in a tangle with more than this, which takes long and which no care would make clear.
const MAX_PER_STATE: usize = 4;
const FEW: usize = 80;
const MAX_OBSTACLES: usize = 40;
/// A new arrow takes no notice of kept ones that stay further than this from its ends.
const NEIGHBOURHOOD: f32 = 300.0;

/// Which arrows of an earlier picture to keep, of those whose ends lie as they did.
#[derive(Clone, Copy)]
pub enum Reuse<'a> {
    Nothing,
    /// Those that nothing has come in the way of.
    Clear(&'a Diagram),
    All(&'a Diagram),
}

pub fn route(chart: &Chart, nodes: &[Node], reuse: Reuse<'_>, detail: Detail) -> Vec<Arrow> {
    let (mut arrows, label_sizes): (Vec<Arrow>, Vec<Vec2>) = unrouted(chart, nodes, detail).unzip();
    let mut router = Router::new(chart, nodes, &arrows);
    let (mut fresh, most): (Vec<usize>, _) = match reuse {
        Reuse::Nothing => ((0..arrows.len()).collect(), MAX_OPTIMISED_ARROWS),
        Reuse::Clear(earlier) => (router.reuse(&mut arrows, earlier, true), MAX_OPTIMISED_ARROWS),
        Reuse::All(earlier) => {
            (router.reuse(&mut arrows, earlier, false), MAX_OPTIMISED_ARROWS_WHILE_DRAGGING)
        }
    };
    if fresh.len() > most.min(MAX_PER_STATE * nodes.len() + FEW) {
        for at in fresh {
            let arrow = &mut arrows[at];
            arrow.path = router.shapes(router.ends(arrow)).swap_remove(0);
            arrow.label_rect = label::in_the_middle(&arrow.path, label_sizes[at]);
        }
        return arrows;
    }
    // A loop can go on any side, so it waits to see which is free.
    fresh.sort_by_key(|&at| arrows[at].source == arrows[at].target);
    // All paths come first, so that no label is put where a later arrow must go.
    for &at in &fresh {
        arrows[at].path = router.best_path(router.ends(&arrows[at]), label_sizes[at]);
        router.take_path(&arrows[at].path);
    }
    for at in fresh {
        let arrow = &mut arrows[at];
        arrow.label_rect = label::best_place(&router.taken, &arrow.path, label_sizes[at]).1;
        arrow.is_clear = !router.hides_text(arrow) && !router.crosses_a_box(arrow);
        router.take_label(arrow);
    }
    arrows
}

/// The arrows that the picture needs, with no path yet, and the size of each one's label.
fn unrouted<'a>(
    chart: &'a Chart,
    nodes: &'a [Node],
    detail: Detail,
) -> impl Iterator<Item = (Arrow, Vec2)> + 'a {
    let of_rows =
        chart.written_row_ids().map(|row| (Some(row), chart[row].source, &chart[row].targets));
    let histories = chart.state_ids().filter(|&state| chart[state].kind.is_history());
    let of_histories = histories.map(|history| (None, history, &chart[history].initial.targets));
    let arrow = move |row: Option<RowId>, source: StateId, target: StateId| {
        let [from, to] = [source, target].map(|end| nodes[end.index()].shown_as);
        let is_hidden = from == to && (from != source || to != target);
        (!is_hidden).then(|| {
            let (label, size) =
                row.map(|row| content::label(chart, row, detail)).unwrap_or_default();
            let ends = [from, to].map(|end| nodes[end.index()].rect);
            let path = Path::new();
            let label_rect = Rect::NOTHING;
            (Arrow { row, source, target, path, label, label_rect, ends, is_clear: false }, size)
        })
    };
    of_rows.chain(of_histories).flat_map(move |(row, source, targets)| {
        targets.iter().filter_map(move |&target| arrow(row, source, target))
    })
}

/// What stays the same about an arrow when both its ends move together.
fn likeness(label: &str, [from, to]: [Rect; 2]) -> (u64, [[i32; 2]; 3]) {
    let sizes = [from.size(), to.size(), to.min - from.min];
    (FxBuildHasher.hash_one(label), sizes.map(|it| [it.x.round() as i32, it.y.round() as i32]))
}

/// The space around every box that is not where it was.
fn moved(before: &[Node], after: &[Node]) -> Rect {
    let is_still = |at: usize, node: &Node| {
        before.get(at).is_some_and(|was| (was.rect, was.is_drawn) == (node.rect, node.is_drawn))
    };
    let others =
        after.iter().enumerate().filter(|&(at, node)| node.is_drawn && !is_still(at, node));
    others.fold(Rect::NOTHING, |all, (_, node)| all.union(node.rect))
}

struct Router<'a> {
    chart: &'a Chart,
    nodes: &'a [Node],
    taken: Occupancy,
    joined: FxHashSet<[StateId; 2]>,
}

impl<'a> Router<'a> {
    fn new(chart: &'a Chart, nodes: &'a [Node], arrows: &[Arrow]) -> Self {
        let (taken, joined) = Default::default();
        let mut router = Self { chart, nodes, taken, joined };
        router.joined = arrows.iter().map(|arrow| router.ends(arrow)).collect();
        for (state, node) in chart.state_ids().zip(nodes).filter(|(_, node)| node.is_drawn) {
            router.taken.add(node.rect, Obstacle::Box(state));
            for text in
                [node.header()].into_iter().chain(node.start_mark()).chain(node.caption_rect())
            {
                router.taken.add(text, Obstacle::Header);
            }
        }
        router
    }

    /// Gives `arrows` the shapes of their like in `earlier`, and lists those that still need one.
    fn reuse(
        &mut self,
        arrows: &mut [Arrow],
        earlier: &Diagram,
        must_be_clear: bool,
    ) -> Vec<usize> {
        let mut spare: FxHashMap<_, Vec<&Arrow>> = FxHashMap::default();
        for arrow in earlier.arrows.iter().rev() {
            spare.entry(likeness(&arrow.label, arrow.ends)).or_default().push(arrow);
        }
        let alike = arrows.iter().map(|it| spare.get_mut(&likeness(&it.label, it.ends))?.pop());
        let alike = Vec::from_iter(alike);
        let moved = moved(&earlier.nodes, self.nodes);
        let mut fresh = Vec::new();
        let mut kept = Vec::new();
        for (at, (arrow, old)) in arrows.iter_mut().zip(alike).enumerate() {
            let Some(old) = old else {
                fresh.push(at);
                continue;
            };
            let shift = arrow.ends[0].min - old.ends[0].min;
            arrow.path = old.path.iter().map(|&point| point + shift).collect();
            arrow.label_rect = old.label_rect.translate(shift);
            arrow.is_clear = old.is_clear;
            let reach = Rect::from_points(&arrow.path).expand(4.0);
            let may_cross = shift != Vec2::ZERO || reach.intersects(moved);
            if must_be_clear
                && old.is_clear
                && (self.hides_text(arrow) || may_cross && self.crosses_a_box(arrow))
            {
                fresh.push(at);
            } else {
                kept.push((at, reach));
                self.take_label(arrow);
            }
        }
        let busy = fresh.iter().flat_map(|&at| arrows[at].ends).fold(Rect::NOTHING, Rect::union);
        kept.retain(|(_, reach)| reach.intersects(busy.expand(NEIGHBOURHOOD)));
        kept.into_iter().for_each(|(at, _)| self.take_path(&arrows[at].path));
        fresh
    }

    fn rect(&self, state: StateId) -> Rect {
        self.nodes[state.index()].rect
    }

    fn ends(&self, arrow: &Arrow) -> [StateId; 2] {
        [arrow.source, arrow.target].map(|end| self.nodes[end.index()].shown_as)
    }

    fn take_path(&mut self, path: &[Pos2]) {
        for point in curves::samples(path, SAMPLE_SPACING) {
            self.taken.add(Rect::from_center_size(point, Vec2::splat(4.0)), Obstacle::Stroke);
        }
        self.taken
            .add(Rect::from_center_size(path[path.len() - 1], Vec2::splat(18.0)), Obstacle::Tip);
    }

    fn take_label(&mut self, arrow: &Arrow) {
        if arrow.row.is_some() {
            self.taken.add(arrow.label_rect, Obstacle::Label);
        }
    }

    fn hides_text(&self, arrow: &Arrow) -> bool {
        let mut under_label = self.taken.touching(arrow.label_rect);
        under_label.any(|(_, occupant)| matches!(occupant, Obstacle::Header | Obstacle::Label))
    }

    fn crosses_a_box(&self, arrow: &Arrow) -> bool {
        let ends = self.ends(arrow);
        curves::samples(&arrow.path, SAMPLE_SPACING).into_iter().any(|point| {
            let mut occupants =
                self.taken.touching(Rect::from_center_size(point, Vec2::splat(4.0)));
            occupants
                .any(|(_, it)| matches!(it, Obstacle::Box(state) if self.is_obstacle(state, ends)))
        })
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

    fn best_path(&self, ends @ [source, target]: [StateId; 2], label_size: Vec2) -> Path {
        // An arrow with an opposite bends to its own side, which leaves the other side for that one.
        let has_opposite = source != target && self.joined.contains(&[target, source]);
        let priced = |shape: Path| {
            let chord = shape[shape.len() - 1] - shape[0];
            let bulge = chord.normalized().rot90().dot(shape[shape.len() / 2] - shape[0]);
            let crowding = if has_opposite && bulge <= 2.0 { BESIDE_OPPOSITE } else { 0.0 };
            (self.path_cost(&shape, ends) + crowding + BULGE * bulge.abs(), shape)
        };
        let mut shapes: Vec<(f32, Path)> = self.shapes(ends).into_iter().map(priced).collect();
        if shapes.iter().all(|(cost, _)| *cost >= THROUGH_BOX) {
            shapes.extend(self.detours(source, target).into_iter().map(priced));
        }
        shapes.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut best = (f32::INFINITY, 0);
        for (at, (cost, shape)) in shapes.iter().enumerate() {
            if *cost >= best.0 {
                break;
            }
            let label_cost = label::best_place(&self.taken, shape, label_size).0;
            let total = cost + label_cost.min(THROUGH_BOX / 4.0);
            if total < best.0 {
                best = (total, at);
            }
        }
        shapes.swap_remove(best.1).1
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
                Obstacle::Header | Obstacle::Label if !is_end => OVER_TEXT,
                Obstacle::Stroke => ALONG_ARROW,
                Obstacle::Tip => BESIDE_TIP,
                _ => 0.0,
            });
            worst.fold(if room.contains(point) { 0.0 } else { OVER_TEXT }, f32::max)
        });
        curves::length(path) + clashes.sum::<f32>()
    }

    fn detours(&self, source: StateId, target: StateId) -> Vec<Path> {
        let chart = self.chart;
        let ends = [source, target];
        let (from, to) = (self.rect(source), self.rect(target));
        let common = chart.common_ancestor(source, target);
        let is_outermost = |state: StateId| {
            self.nodes[state.index()].is_drawn
                && chart[state].parent.is_some_and(|parent| !self.is_obstacle(parent, ends))
        };
        // The way is sought from the middle of a box, so what is inside that box does not count.
        let is_cut_off =
            |state| ends.iter().any(|&end| end != common && chart.is_within(state, end));
        let mut obstacles: Vec<Rect> = chart
            .subtree(common)
            .filter(|&state| {
                self.is_obstacle(state, ends) && is_outermost(state) && !is_cut_off(state)
            })
            .map(|state| self.rect(state))
            .collect();
        let way_off =
            |rect: &Rect| rect.distance_to_pos(from.center()) + rect.distance_to_pos(to.center());
        obstacles.sort_by(|a, b| way_off(a).total_cmp(&way_off(b)));
        obstacles.truncate(MAX_OBSTACLES);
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
}
