/// The chart language's arithmetic. Constant folding, the interpreter and generated code all call
/// this, so they cannot disagree.
pub trait Number: Copy + PartialOrd {
    /// `a + b`, saturating for `i32`.
    fn add(a: Self, b: Self) -> Self;
    /// `a - b`, saturating for `i32`.
    fn sub(a: Self, b: Self) -> Self;
    /// `a * b`, saturating for `i32`.
    fn mul(a: Self, b: Self) -> Self;
    /// `a / b`, or `None` when an `i32` is divided by zero.
    fn div(a: Self, b: Self) -> Option<Self>;
    /// `a % b`, or `None` when an `i32` is divided by zero.
    fn rem(a: Self, b: Self) -> Option<Self>;
    /// `-a`, saturating for `i32`.
    fn neg(a: Self) -> Self;
    /// `abs(a)`, saturating for `i32`.
    fn abs(a: Self) -> Self;
    /// `min(a, b)`. A NaN gives way to a number.
    fn min(a: Self, b: Self) -> Self;
    /// `max(a, b)`. A NaN gives way to a number.
    fn max(a: Self, b: Self) -> Self;

    /// `min(max(a, low), high)`, which unlike Rust's `clamp` never panics.
    #[inline]
    fn clamp(a: Self, low: Self, high: Self) -> Self {
        Self::min(Self::max(a, low), high)
    }
}

macro_rules! number {
    ($ty:ty { $($name:ident($($arg:ident),*) -> $out:ty = $body:expr;)* }) => {
        impl Number for $ty {$(
            #[inline]
            fn $name($($arg: Self),*) -> $out {
                $body
            }
        )*}
    };
}

number!(i32 {
    add(a, b) -> Self = a.saturating_add(b);
    sub(a, b) -> Self = a.saturating_sub(b);
    mul(a, b) -> Self = a.saturating_mul(b);
    div(a, b) -> Option<Self> = (b != 0).then(|| a.saturating_div(b));
    rem(a, b) -> Option<Self> = (b != 0).then(|| a.wrapping_rem(b));
    neg(a) -> Self = a.saturating_neg();
    abs(a) -> Self = a.saturating_abs();
    min(a, b) -> Self = Ord::min(a, b);
    max(a, b) -> Self = Ord::max(a, b);
});

// `f32::min` and `f32::max` may return either of 0.0 and -0.0, which would break replays.
number!(f32 {
    add(a, b) -> Self = a + b;
    sub(a, b) -> Self = a - b;
    mul(a, b) -> Self = a * b;
    div(a, b) -> Option<Self> = Some(a / b);
    rem(a, b) -> Option<Self> = Some(a % b);
    neg(a) -> Self = -a;
    abs(a) -> Self = a.abs();
    min(a, b) -> Self = if b < a || a.is_nan() { b } else { a };
    max(a, b) -> Self = if b > a || a.is_nan() { b } else { a };
});

/// `sqrt(x)`, with the same bits on every platform.
#[inline]
pub fn sqrt(x: f32) -> f32 {
    libm::sqrtf(x)
}

/// `pow(x, y)`, with the same bits on every platform.
#[inline]
pub fn pow(x: f32, y: f32) -> f32 {
    libm::powf(x, y)
}

#[cfg(test)]
mod tests {
    use super::Number;

    #[test]
    fn integers_saturate() {
        assert_eq!(Number::add(i32::MAX, 1), i32::MAX);
        assert_eq!(Number::mul(i32::MIN, 2), i32::MIN);
        assert_eq!(Number::div(i32::MIN, -1), Some(i32::MAX));
        assert_eq!(Number::rem(i32::MIN, -1), Some(0));
        assert_eq!(Number::neg(i32::MIN), i32::MAX);
        assert_eq!(Number::abs(i32::MIN), i32::MAX);
    }

    #[test]
    fn only_integers_refuse_a_zero_divisor() {
        assert_eq!(Number::div(1, 0), None);
        assert_eq!(Number::rem(1, 0), None);
        assert_eq!(Number::div(1.0, 0.0), Some(f32::INFINITY));
    }

    #[test]
    fn clamp_takes_crossed_bounds_and_nan() {
        assert_eq!(Number::clamp(5, 9, 1), 1);
        assert_eq!(Number::clamp(f32::NAN, 2.0, 3.0), 2.0);
    }
}
