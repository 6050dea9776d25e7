use fsm_chart::Renderer;
use fsm_formats::{Format, export};

use crate::{SAMPLES, load};

#[test]
fn each_text_format() {
    for (name, source) in SAMPLES {
        let chart = load(source);
        for &format in Format::ALL.iter().filter(|format| format.is_text()) {
            let text = crate::text(&chart, format);
            insta::assert_snapshot!(format!("{name}_{}", format.name()), text);
        }
    }
}

#[test]
fn the_warnings() {
    let chart = load(crate::FEATURES);
    let all = Format::ALL.iter().flat_map(|&format| export(&chart, format).unwrap().warnings);
    let all: Vec<_> = all.collect();
    insta::assert_snapshot!(Renderer::new("features.fsm", &chart.source).render_all(&all));
}

#[test]
fn line_ends_and_a_byte_order_mark_make_no_difference() {
    let chart = load(crate::FEATURES);
    let windows = format!("\u{feff}{}", chart.source.replace('\n', "\r\n"));
    let windows = fsm_chart::analyze(&windows).chart;
    // The Rust holds the source as it is.
    for &format in Format::ALL.iter().filter(|&&format| format != Format::Rust) {
        let [ours, theirs] = [&chart, &windows].map(|it| export(it, format).unwrap().bytes);
        assert!(ours == theirs, "{format:?}");
    }
}
