//! Prints how the time to check a chart grows with its size. A ratio near 10 is in step.
//!
//! `cargo run --release -p fsm-chart --example check_speed`

#[path = "../tests/chart/shapes.rs"]
mod shapes;

use std::hint::black_box;
use std::time::Instant;

fn main() {
    println!("{:<16} {:>10} {:>10} {:>6}", "shape", "1,000", "10,000", "ratio");
    for (name, shape) in shapes::SHAPES {
        let [small, large] = [1_000, 10_000].map(|size| best_milliseconds(&shape(size)));
        println!("{name:<16} {small:>7.1} ms {large:>7.1} ms {:>6.1}", large / small);
    }
}

fn best_milliseconds(text: &str) -> f64 {
    let once = |_| {
        let start = Instant::now();
        black_box(fsm_chart::analyze(black_box(text)));
        start.elapsed().as_secs_f64() * 1000.0
    };
    (0..5).map(once).fold(f64::INFINITY, f64::min)
}
