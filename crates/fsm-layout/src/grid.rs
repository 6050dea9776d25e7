//! Boxes on a grid, with those that are joined close together. Layers make a long ribbon of a ring
//! or a chain of states, and this folds it.

use emath::{Rect, Vec2, pos2, vec2};

/// Some cells stay empty, for arrows to pass through.
const CELLS_PER_BOX: f32 = 1.2;
const ROUNDS: i64 = 50;
const TRIES_PER_BOX_AND_ROUND: usize = 12;
const MAX_TRIES_PER_ROUND: usize = 50_000;
const ATTEMPTS: u64 = 8;
/// Comparing attempts counts their crossings, pair by pair.
const MAX_LINKS_TO_COMPARE: usize = 300;

/// Places boxes of these `sizes`, `gap` apart. `links` join them by index.
pub fn grid(sizes: &[Vec2], links: &[(usize, usize)], gap: Vec2, aspect: f32) -> Vec<Rect> {
    let count = sizes.len();
    let cell = sizes.iter().fold(Vec2::ZERO, |sum, &size| sum + size) / count as f32 + gap;
    let cells = count as f32 * CELLS_PER_BOX;
    let rows = ((cells * cell.x / (cell.y * aspect)).sqrt().round() as usize).clamp(1, count);
    let start = Grid::new(count, links, (cells / rows as f32).ceil() as usize, rows);
    let board = match links.len() {
        ..=MAX_LINKS_TO_COMPARE => {
            let attempts = (0..ATTEMPTS).map(|seed| start.clone().improved(seed));
            attempts.min_by_key(|board| board.total_cost(links)).unwrap_or(start)
        }
        _ => start.improved(0),
    };

    let mut widths = vec![0.0_f32; board.columns];
    let mut heights = vec![0.0_f32; rows];
    for (&[column, row], size) in board.places.iter().zip(sizes) {
        widths[column] = widths[column].max(size.x + gap.x);
        heights[row] = heights[row].max(size.y + gap.y);
    }
    let [xs, ys] = [widths, heights].map(|spans| {
        let middles = spans.into_iter().scan(0.0, |end, span| {
            *end += span;
            Some(*end - span / 2.0)
        });
        middles.collect::<Vec<f32>>()
    });
    let placed = board.places.iter().zip(sizes);
    placed.map(|(&[x, y], &size)| Rect::from_center_size(pos2(xs[x], ys[y]), size)).collect()
}

/// The space between cells that labels of these sizes need.
pub fn gap_for(labels: impl Iterator<Item = Vec2>) -> Vec2 {
    labels.fold(Vec2::ZERO, Vec2::max).min(vec2(220.0, 34.0)) + vec2(56.0, 52.0)
}

#[derive(Clone)]
struct Grid {
    columns: usize,
    rows: usize,
    /// By box: its column and row.
    places: Vec<[usize; 2]>,
    /// By cell, row after row.
    occupants: Vec<Option<usize>>,
    neighbours: Vec<Vec<usize>>,
}

impl Grid {
    /// Starts with the boxes in order, to and fro.
    fn new(count: usize, links: &[(usize, usize)], columns: usize, rows: usize) -> Self {
        let mut neighbours = vec![Vec::new(); count];
        for &(from, to) in links {
            neighbours[from].push(to);
            neighbours[to].push(from);
        }
        let places = vec![[0, 0]; count];
        let occupants = vec![None; columns * rows];
        let mut board = Self { columns, rows, places, occupants, neighbours };
        for at in 0..count {
            let row = at / columns;
            let along = at % columns;
            board.put(
                Some(at),
                [if row.is_multiple_of(2) { along } else { columns - 1 - along }, row],
            );
        }
        board
    }

    fn put(&mut self, occupant: Option<usize>, place @ [column, row]: [usize; 2]) {
        self.occupants[row * self.columns + column] = occupant;
        if let Some(occupant) = occupant {
            self.places[occupant] = place;
        }
    }

    /// Swaps boxes at random, and keeps a swap that costs less than a threshold that falls to zero.
    /// All is in whole numbers, so every machine finds the same.
    fn improved(mut self, mut seed: u64) -> Self {
        let count = self.places.len();
        let mut below = |limit: usize| {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (seed >> 33) as usize % limit
        };
        for threshold in (0..ROUNDS).rev() {
            fsm_platform::yield_now();
            for _ in 0..(count * TRIES_PER_BOX_AND_ROUND).min(MAX_TRIES_PER_ROUND) {
                let one = below(count);
                let friends = &self.neighbours[one];
                let near = self.places[*friends.get(below(friends.len() + 1)).unwrap_or(&one)];
                let [column, row] = near.map(|it| (it + below(3)).saturating_sub(1));
                let (from, to) =
                    (self.places[one], [column.min(self.columns - 1), row.min(self.rows - 1)]);
                let other = self.occupants[to[1] * self.columns + to[0]];
                let cost = |board: &Self| board.cost(one) + other.map_or(0, |it| board.cost(it));
                let before = cost(&self);
                self.put(other, from);
                self.put(Some(one), to);
                if cost(&self) - before >= threshold {
                    self.put(Some(one), from);
                    self.put(other, to);
                }
            }
        }
        self
    }

    fn total_cost(&self, links: &[(usize, usize)]) -> i64 {
        const CROSSING: i64 = 30;
        let side = |(from, to): (usize, usize), point: usize| {
            let [a, b, c] = [from, to, point].map(|it| self.places[it].map(|at| at as i64));
            ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])).signum()
        };
        let parts = |line, (one, other)| side(line, one) * side(line, other) < 0;
        let pairs =
            links.iter().enumerate().flat_map(|(at, &a)| links[..at].iter().map(move |&b| (a, b)));
        let crossings = pairs.filter(|&(a, b)| parts(a, b) && parts(b, a)).count();
        (0..self.places.len()).map(|it| self.cost(it)).sum::<i64>() + CROSSING * crossings as i64
    }

    /// How long the arrows of a box are, and for the first box how far it is from the corner.
    fn cost(&self, of: usize) -> i64 {
        const MAX_NEIGHBOURS: usize = 32;
        let [column, row] = self.places[of];
        let arrows = self.neighbours[of].iter().take(MAX_NEIGHBOURS).map(|&other| {
            let across = self.places[other][0].abs_diff(column);
            let down = self.places[other][1].abs_diff(row);
            let is_past_a_cell = across.max(down) > 1;
            (100 * (across * across + down * down)).isqrt() + if is_past_a_cell { 14 } else { 0 }
        });
        (arrows.sum::<usize>() + if of == 0 { 10 * (column + row) } else { 0 }) as i64
    }
}
