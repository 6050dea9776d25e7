use fsm_chart::Renderer;
use fsm_formats::{Format, export};

use super::{SAMPLES, load};

fn text_formats() -> impl Iterator<Item = Format> {
    Format::ALL.iter().copied().filter(|format| format.is_text())
}

#[test]
fn each_text_format() {
    for (name, source) in SAMPLES {
        let chart = load(source);
        for format in text_formats() {
            let text = super::text(&chart, format);
            insta::assert_snapshot!(format!("{name}_{}", format.name()), text);
        }
    }
}

#[test]
fn the_warnings() {
    let chart = load(super::FEATURES);
    let all = text_formats().flat_map(|format| export(&chart, format).unwrap().warnings);
    let all: Vec<_> = all.collect();
    insta::assert_snapshot!(Renderer::new("features.fsm", &chart.source).render_all(&all));
}

#[test]
fn line_ends_and_a_byte_order_mark_make_no_difference() {
    let chart = load(super::FEATURES);
    let windows = format!("\u{feff}{}", chart.source.replace('\n', "\r\n"));
    let windows = fsm_chart::analyze(&windows).chart;
    // The Rust holds the source as it is.
    for format in text_formats().filter(|&format| format != Format::Rust) {
        let [ours, theirs] = [&chart, &windows].map(|it| export(it, format).unwrap().bytes);
        assert!(ours == theirs, "{format:?}");
    }
}
