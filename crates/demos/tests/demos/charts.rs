//! The charts are fit to be copied, and the recipes quote them as they are.

use fsm_demos::samples;

#[test]
fn each_is_free_of_lints_formatted_and_laid_out() {
    for sample in samples() {
        let source = sample.table.source;
        assert_eq!(fsm_chart::analyze(source).diagnostics, [], "{}", sample.file);
        for file in fsm_chart::files(source) {
            let text = &source[file.span.range()];
            assert_eq!(fsm_chart::format(text).unwrap(), text);
        }
        let chart = fsm_chart::analyze(source).chart;
        // The tools arrange a chart with behaviours anew whenever a use is opened.
        for state in chart.state_ids().skip(1).filter(|_| chart.behaviours.is_empty()) {
            assert!(chart[state].position.is_some(), "{} has no place", chart.path(state));
        }
    }
}

/// A block fenced as `fsm NAME` has lines of the sample NAME, with `…` where some are left out.
#[test]
fn the_recipes_quote_them() {
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let blocks = include_str!("../../../../docs/recipes.md").split("```").skip(1).step_by(2);
    let quotes: Vec<_> =
        blocks.filter_map(|it| it.strip_prefix("fsm ")?.split_once('\n')).collect();
    assert!(!quotes.is_empty());
    for (file, quote) in quotes {
        let source = words(samples().find(|it| it.file == file.trim()).unwrap().table.source);
        quote.split('…').map(words).fold(source.as_str(), |rest, part| {
            rest.split_once(&part).unwrap_or_else(|| panic!("{file} lacks `{part}`")).1
        });
    }
}
