//! Gives every arrow a shape and a label: by hand, from an earlier picture, or else anew.

use std::hash::BuildHasher;

use emath::{Pos2, Rect, Vec2};
use fsm_chart::Chart;
use fsm_chart::model::{ArrowId, Route};
use fsm_platform::yield_now;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::router::Router;
use crate::{Arrow, Detail, Diagram, Node, content, curves, label};

/// With more arrows to find than this, they are routed as in a tangle, shortest first, up to a length in all.
/// The rest run along the gaps between boxes, and have no label.
const MANY_ARROWS: usize = 2000;
const MAX_ROUTED_LENGTH: f32 = 2_500_000.0;
/// With more arrows to find than this during a drag, each takes its first shape.
const MAX_ROUTED_ARROWS_WHILE_DRAGGING: usize = 12;
/// In a tangle with more than this, arrows avoid boxes and not each other, which would take long and fail.
const MAX_PER_STATE: usize = 4;
const FEW: usize = 80;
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
    let mut arrows = Vec::from_iter(unrouted(chart, nodes, detail));
    let mut router = Router::new(chart, nodes, &arrows);
    let (mut fresh, kept) = match reuse {
        Reuse::Nothing => ((0..arrows.len()).collect(), Vec::new()),
        Reuse::Clear(earlier) => {
            keep(&mut router, &mut arrows, earlier, Some(moved(&earlier.nodes, nodes)))
        }
        Reuse::All(earlier) => (keep(&mut router, &mut arrows, earlier, None).0, Vec::new()),
    };
    for &at in &fresh {
        place_by_hand(&mut arrows[at]);
        router.take_label(at, &arrows[at]);
    }
    if matches!(reuse, Reuse::All(_)) && fresh.len() > MAX_ROUTED_ARROWS_WHILE_DRAGGING {
        fresh.into_iter().for_each(|at| place_plainly(&router, &mut arrows[at]));
        return arrows;
    }
    let is_tangle = fresh.len() > MANY_ARROWS.min(MAX_PER_STATE * nodes.len() + FEW);
    if fresh.len() > MANY_ARROWS {
        route_the_longest_along_gaps(&router, &mut arrows, &mut fresh);
    }
    fresh.sort_by_key(|&at| arrows[at].path.is_empty());
    // A loop can go on any side, so it waits to see which is free.
    let (others, loops): (Vec<usize>, Vec<usize>) = fresh
        .into_iter()
        .partition(|&at| arrows[at].source != arrows[at].target || !arrows[at].path.is_empty());
    let mut routed = kept;
    let mut unlabelled = Vec::new();
    for batch in [others, loops] {
        // All paths come first, so that no label is put where a later arrow must go.
        for &at in &batch {
            yield_now();
            let arrow = &mut arrows[at];
            let ends = router.ends(arrow);
            if arrow.path.is_empty() {
                arrow.path = if is_tangle {
                    router.quick_path(at, ends)
                } else {
                    router.best_path(at, ends, &arrow.whole_label)
                };
                arrow.is_clear = !router.crosses_a_box(&arrow.path, ends);
            }
            router.take_path(at, &arrow.path);
        }
        routed.extend(batch);
        unlabelled = routed
            .iter()
            .copied()
            .filter(|&at| !has_whole_label(&mut router, at, &mut arrows[at]))
            .collect();
    }
    for &at in unlabelled.iter().filter(|_| !is_tangle) {
        yield_now();
        make_room(&mut router, &mut arrows, at);
    }
    for at in unlabelled {
        yield_now();
        let label = router.around(at, &arrows[at].path).place_some(&arrows[at].whole_label);
        router.relabel(at, &mut arrows[at], label);
    }
    arrows
}

fn route_the_longest_along_gaps(router: &Router<'_>, arrows: &mut [Arrow], fresh: &mut Vec<usize>) {
    let length = |arrow: &Arrow| arrow.ends[0].union(arrow.ends[1]).size().length();
    fresh.sort_by(|&a, &b| length(&arrows[a]).total_cmp(&length(&arrows[b])));
    let mut total = 0.0;
    fresh.retain(|&at| {
        yield_now();
        let arrow = &mut arrows[at];
        total += length(arrow);
        let is_routed = total <= MAX_ROUTED_LENGTH || arrow.route != Route::default();
        if !is_routed {
            arrow.path = router.orthogonal_path(at, router.ends(arrow));
            arrow.is_clear = true;
            arrow.label_rect = Rect::from_pos(arrow.path[arrow.path.len() / 2]);
        }
        is_routed
    });
}

/// Gives `arrow` all of its label unless it has that in a good place, and says whether there was room.
fn has_whole_label(router: &mut Router<'_>, at: usize, arrow: &mut Arrow) -> bool {
    yield_now();
    let around = router.around(at, &arrow.path);
    let is_settled =
        !arrow.label.is_empty() && !arrow.is_label_cut() && around.allows(arrow.label_rect);
    if is_settled || arrow.route.label.is_some() {
        return true;
    }
    let label = around.place_whole(&arrow.whole_label);
    label.map(|label| router.relabel(at, arrow, label)).is_some()
}

/// Gives an arrow whose label has found no place another shape, if one has room and takes none from other labels.
fn make_room(router: &mut Router<'_>, arrows: &mut [Arrow], at: usize) {
    let arrow = &arrows[at];
    if arrow.route.via.is_some() {
        return;
    }
    let ends = router.ends(arrow);
    router.free_path(at, &arrow.path);
    let path = router.best_path(at, ends, &arrow.whole_label);
    router.take_path(at, &path);
    let reach = Rect::from_points(&path).expand(NEIGHBOURHOOD / 4.0);
    let is_undisturbed = |(other, arrow): (usize, &Arrow)| {
        other == at
            || arrow.label.is_empty()
            || arrow.route.label.is_some()
            || !arrow.label_rect.intersects(reach)
            || router.around(other, &arrow.path).allows(arrow.label_rect)
    };
    let is_harmless =
        !router.crosses_a_box(&path, ends) && arrows.iter().enumerate().all(is_undisturbed);
    match router.around(at, &path).place_whole(&arrow.whole_label).filter(|_| is_harmless) {
        Some(label) => {
            router.relabel(at, &mut arrows[at], label);
            (arrows[at].path, arrows[at].is_clear) = (path, true);
        }
        None => {
            router.free_path(at, &path);
            router.take_path(at, &arrow.path);
        }
    }
}

/// The arrows that the picture needs, with no path and no label yet.
fn unrouted<'a>(
    chart: &'a Chart,
    nodes: &'a [Node],
    detail: Detail,
) -> impl Iterator<Item = Arrow> + 'a {
    chart.arrows().filter_map(move |(id @ ArrowId { source, target, number }, row)| {
        let [from, to] = [source, target].map(|end| nodes[end.index()].shown_as);
        let has_own_ends = from == source && to == target;
        (has_own_ends || from != to).then(|| Arrow {
            row,
            source,
            target,
            number,
            path: Vec::new(),
            label: String::new(),
            label_rect: Rect::NOTHING,
            whole_label: row.map(|row| content::label(chart, row, detail)).unwrap_or_default(),
            route: chart.routes.get(&id).copied().filter(|_| has_own_ends).unwrap_or_default(),
            ends: [from, to].map(|end| nodes[end.index()].rect),
            is_clear: false,
        })
    })
}

fn place_by_hand(arrow: &mut Arrow) {
    let point = |offset: [f32; 2]| arrow.origin() + Vec2::from(offset);
    let [via, label] = [arrow.route.via, arrow.route.label].map(|offset| offset.map(point));
    arrow.path =
        via.and_then(|via| curves::through(arrow.ends[0], via, arrow.ends[1])).unwrap_or_default();
    if let Some(middle) = label {
        arrow.label.clone_from(&arrow.whole_label);
        arrow.label_rect = Rect::from_center_size(middle, content::text_size(&arrow.label));
    }
}

fn place_plainly(router: &Router<'_>, arrow: &mut Arrow) {
    if arrow.path.is_empty() {
        arrow.path = router.first_path(router.ends(arrow));
    }
    if arrow.route.label.is_none() {
        arrow.label.clone_from(&arrow.whole_label);
        arrow.label_rect = label::in_the_middle(&arrow.path, content::text_size(&arrow.label));
    }
}

/// What stays the same about an arrow when both its ends move together.
fn likeness(arrow: &Arrow) -> (u64, [[i32; 2]; 3]) {
    let [from, to] = arrow.ends;
    let sizes = [from.size(), to.size(), to.min - from.min];
    let by_hand =
        [arrow.route.via, arrow.route.label].map(|point| point.map(|it| it.map(f32::to_bits)));
    (
        FxBuildHasher.hash_one((&arrow.whole_label, by_hand)),
        sizes.map(|it| [it.x.round() as i32, it.y.round() as i32]),
    )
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

/// Gives `arrows` the shapes of their like in `earlier`, unless one crosses a box in the space that has `moved`.
/// Lists those that still need a shape, and the kept ones that are near any change.
fn keep(
    router: &mut Router<'_>,
    arrows: &mut [Arrow],
    earlier: &Diagram,
    moved: Option<Rect>,
) -> (Vec<usize>, Vec<usize>) {
    let mut spare: FxHashMap<_, Vec<&Arrow>> = FxHashMap::default();
    for arrow in earlier.arrows.iter().rev() {
        spare.entry(likeness(arrow)).or_default().push(arrow);
    }
    let mut busy = moved.unwrap_or(Rect::NOTHING);
    let mut fresh = Vec::new();
    let mut kept = Vec::new();
    for (at, arrow) in arrows.iter_mut().enumerate() {
        let old = spare.get_mut(&likeness(arrow)).and_then(|alike| {
            let unmoved = alike.iter().rposition(|old| old.ends == arrow.ends);
            Some(alike.remove(unmoved.or(alike.len().checked_sub(1))?))
        });
        let shifted = old.and_then(|old| {
            let shift = arrow.ends[0].min - old.ends[0].min;
            let path: Vec<Pos2> = old.path.iter().map(|&point| point + shift).collect();
            let reach = Rect::from_points(&path).expand(4.0);
            let may_cross =
                moved.is_some_and(|moved| shift != Vec2::ZERO || reach.intersects(moved));
            let is_blocked =
                old.is_clear && may_cross && router.crosses_a_box(&path, router.ends(arrow));
            (!is_blocked).then_some((old, path, shift, reach))
        });
        let Some((old, path, shift, reach)) = shifted else {
            busy = busy.union(arrow.ends[0]).union(arrow.ends[1]);
            fresh.push(at);
            continue;
        };
        (arrow.path, arrow.is_clear) = (path, old.is_clear);
        (arrow.label, arrow.label_rect) = (old.label.clone(), old.label_rect.translate(shift));
        router.take_label(at, arrow);
        kept.push((at, reach));
    }
    let within = |margin: f32| {
        kept.iter().filter(move |(_, reach)| reach.intersects(busy.expand(margin))).map(|it| it.0)
    };
    within(2.0 * NEIGHBOURHOOD).for_each(|at| router.take_path(at, &arrows[at].path));
    (fresh, within(NEIGHBOURHOOD).collect())
}
