//! Picking a child by its score. One that is left out has the score NaN.

/// `score`, with any NaN as the same one, so that it is saved and compared alike everywhere.
#[inline]
pub fn score(score: f32) -> f32 {
    if score.is_nan() { f32::NAN } else { score }
}

/// The place of the highest, and of the first of equals.
#[inline]
pub fn best(scores: impl IntoIterator<Item = f32>) -> Option<usize> {
    let given = scores.into_iter().enumerate().filter(|(_, score)| !score.is_nan());
    given.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|(at, _)| at)
}

/// The sum of the weights above 0, if there are any.
#[inline]
pub fn total(weights: impl IntoIterator<Item = f32>) -> Option<f32> {
    weights.into_iter().filter(|&weight| weight > 0.0).reduce(|sum, weight| sum + weight)
}

/// The place of the first weight whose running sum exceeds `mark`, or else of the last.
#[inline]
pub fn weighted(weights: impl IntoIterator<Item = f32>, mark: f32) -> Option<usize> {
    let mut sum = 0.0;
    let mut last = None;
    for (at, weight) in weights.into_iter().enumerate().filter(|&(_, weight)| weight > 0.0) {
        sum += weight;
        last = Some(at);
        if sum > mark {
            break;
        }
    }
    last
}

/// Whether another child with the score `best` takes the place of the active one.
#[inline]
pub fn displaces(best: f32, active: f32, margin: f32) -> bool {
    active.is_nan() || best - active > margin
}
