//! The shapes that an arrow might take, as lists of points.

use emath::{Pos2, Rect, Vec2, pos2, vec2};

pub type Path = Vec<Pos2>;

/// Arcs from one box to another, from straight to well bent. They are cut off at the boxes' edges.
pub fn between(from: Rect, to: Rect) -> Vec<Path> {
    // Aiming at the near part of a large box, not at its middle, keeps its arrows short.
    let core = |rect: Rect| rect.shrink2(Vec2::splat(50.0).min(rect.size() / 2.0));
    let near = (core(from).clamp(to.center()), core(to).clamp(from.center()));
    let ends = [
        (from.center(), to.center()),
        (near.0, core(to).clamp(near.0)),
        (core(from).clamp(near.1), near.1),
    ];
    let arcs = ends.into_iter().flat_map(|(start, end)| {
        let side = (end - start).normalized().rot90();
        [0.0, 36.0, -36.0, 72.0, -72.0, 130.0, -130.0].map(|bend| {
            let middle = start.lerp(end, 0.5) + side * bend;
            let shift = side * (bend / 4.0).clamp(-10.0, 10.0);
            curve([
                start + shift,
                start.lerp(middle, 2.0 / 3.0),
                end.lerp(middle, 2.0 / 3.0),
                end + shift,
            ])
        })
    });
    arcs.filter_map(|arc| clipped(&arc, from, to)).collect()
}

/// Loops that leave `rect` and come back to it.
pub fn loops(rect: Rect) -> Vec<Path> {
    let sides = [
        (rect.right_center(), Vec2::RIGHT),
        (rect.center_top(), Vec2::UP),
        (rect.center_bottom(), Vec2::DOWN),
        (rect.left_center(), Vec2::LEFT),
    ];
    let on_sides = sides.into_iter().flat_map(|(middle, out)| {
        let along = out.rot90();
        let spare = ((rect.size() * along).length() / 2.0 - 14.0).max(0.0);
        [0.0, 0.8, -0.8].map(|slide| {
            let middle = middle + along * spare * slide;
            curve([
                middle + along * 8.0,
                middle + out * 32.0 + along * 20.0,
                middle + out * 32.0 - along * 20.0,
                middle - along * 8.0,
            ])
        })
    });
    on_sides.collect()
}

/// Straight lines from the edge of `outer` to the box `inner` inside it.
pub fn inward(outer: Rect, inner: Rect) -> Vec<Path> {
    let across = [0.5, 0.2, 0.8].into_iter().flat_map(|share| {
        let Pos2 { x, y } = inner.lerp_inside(vec2(share, share));
        [
            [pos2(outer.right(), y), pos2(inner.right(), y)],
            [pos2(outer.left(), y), pos2(inner.left(), y)],
            [pos2(x, outer.bottom()), pos2(x, inner.bottom())],
            [pos2(x, outer.top()), pos2(x, inner.top())],
        ]
    });
    across.map(Vec::from).collect()
}

/// An arc from one box to another that passes `via`. `None` if it would never be clear of them.
pub fn through(from: Rect, via: Pos2, to: Rect) -> Option<Path> {
    let arc = |start: Pos2, end: Pos2, spread: Vec2| {
        let pull = (via - start.lerp(end, 0.5)) * 4.0 / 3.0;
        curve([
            start,
            start.lerp(end, 1.0 / 3.0) + pull + spread,
            end.lerp(start, 1.0 / 3.0) + pull - spread,
            end,
        ])
    };
    if from == to {
        let side = (via - from.center()).normalized().rot90();
        clipped(&arc(from.center() + side * 8.0, from.center() - side * 8.0, side * 30.0), from, to)
    } else if from.contains_rect(to) {
        let feet = [
            pos2(from.left(), via.y),
            pos2(from.right(), via.y),
            pos2(via.x, from.top()),
            pos2(via.x, from.bottom()),
        ];
        let foot = feet
            .into_iter()
            .map(|it| from.clamp(it))
            .min_by(|a, b| a.distance(via).total_cmp(&b.distance(via)))?;
        ending_at(&arc(foot, to.center(), Vec2::ZERO), to)
    } else if to.contains_rect(from) {
        Some(through(to, via, from)?.into_iter().rev().collect())
    } else {
        clipped(&arc(from.center(), to.center(), Vec2::ZERO), from, to)
    }
}

fn curve([a, b, c, d]: [Pos2; 4]) -> Path {
    const SEGMENTS: u8 = 24;
    let at = |t: f32| {
        let ab = a.lerp(b, t);
        let bc = b.lerp(c, t);
        let cd = c.lerp(d, t);
        ab.lerp(bc, t).lerp(bc.lerp(cd, t), t)
    };
    (0..=SEGMENTS).map(|step| at(f32::from(step) / f32::from(SEGMENTS))).collect()
}

/// The part of `path` from where it leaves `from` to where it reaches `to`.
pub fn clipped(path: &[Pos2], from: Rect, to: Rect) -> Option<Path> {
    let backward: Path = ending_at(path, to)?.into_iter().rev().collect();
    Some(ending_at(&backward, from)?.into_iter().rev().collect())
}

/// The part of `path` up to where it reaches `to`, in which it ends.
pub fn ending_at(path: &[Pos2], to: Rect) -> Option<Path> {
    let last = path.iter().rposition(|&point| !to.contains(point))?;
    Some([&path[..=last], &[edge(to, *path.get(last + 1)?, path[last])]].concat())
}

/// Where the line from `inside` to `outside` crosses the edge of `rect`.
fn edge(rect: Rect, mut inside: Pos2, mut outside: Pos2) -> Pos2 {
    for _ in 0..20 {
        let middle = inside.lerp(outside, 0.5);
        *(if rect.contains(middle) { &mut inside } else { &mut outside }) = middle;
    }
    inside
}

/// Splits an arrow's path into its shaft and the three corners of a head of this length.
pub fn arrowhead(mut shaft: Vec<Pos2>, length: f32) -> (Vec<Pos2>, [Pos2; 3]) {
    let tip = shaft.pop().unwrap_or_default();
    while shaft.len() > 1 && shaft.pop_if(|point| point.distance(tip) < length).is_some() {}
    let back = shaft.last().map_or(Vec2::ZERO, |&before| (before - tip).normalized() * length);
    shaft.push(tip + back * 0.8);
    (shaft, [tip, tip + back + back.rot90() * 0.42, tip + back - back.rot90() * 0.42])
}

/// `path` without the points that it can lose and stay within `tolerance` of its course.
pub fn simplified(path: &[Pos2], tolerance: f32) -> Vec<Pos2> {
    fn add_rest(kept: &mut Path, part: &[Pos2], tolerance: f32) {
        let &[first, ref inner @ .., last] = part else { return };
        let offs = inner.iter().map(|&point| distance_sq_to_segment([first, last], point));
        match offs.zip(1..).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((off, at)) if off > tolerance * tolerance => {
                add_rest(kept, &part[..=at], tolerance);
                add_rest(kept, &part[at..], tolerance);
            }
            _ => kept.push(last),
        }
    }
    let mut kept = Vec::from_iter(path.first().copied());
    add_rest(&mut kept, path, tolerance);
    kept
}

fn distance_sq_to_segment([start, end]: [Pos2; 2], point: Pos2) -> f32 {
    let along = end - start;
    let share = along.dot(point - start) / along.length_sq().max(f32::EPSILON);
    point.distance_sq(start + along * share.clamp(0.0, 1.0))
}

pub fn distance(path: &[Pos2], point: Pos2) -> f32 {
    let to_segments = path.windows(2).map(|it| distance_sq_to_segment([it[0], it[1]], point));
    to_segments.fold(f32::INFINITY, f32::min).sqrt()
}

pub fn length(path: &[Pos2]) -> f32 {
    path.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}

/// Points along `path`, evenly spaced about `spacing` apart, and at most a few hundred.
pub fn samples(path: &[Pos2], spacing: f32) -> Vec<Pos2> {
    let spacing = spacing.max(length(path) / 400.0);
    let mut ahead = spacing / 2.0;
    let mut points = Vec::new();
    for pair in path.windows(2) {
        let span = pair[0].distance(pair[1]);
        while ahead < span {
            points.push(pair[0].lerp(pair[1], ahead / span));
            ahead += spacing;
        }
        ahead -= span;
    }
    if points.is_empty() { vec![path[0]] } else { points }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_simplified_path_keeps_its_ends_and_its_course() {
        let arc = curve([pos2(0.0, 0.0), pos2(10.0, 9.0), pos2(20.0, 9.0), pos2(30.0, 0.0)]);
        let fewer = simplified(&arc, 0.2);
        assert!(fewer.len() < arc.len() / 2);
        assert_eq!([fewer.first(), fewer.last()], [arc.first(), arc.last()]);
        assert!(arc.iter().all(|&point| distance(&fewer, point) <= 0.2));
    }
}
