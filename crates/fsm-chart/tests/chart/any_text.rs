//! Whatever the text, it gives a chart or errors that can be shown.

use fsm_chart::analyze;
use fsm_chart::syntax::{ITEM_KEYWORDS, tokenize};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::formatter::assert_formats_faithfully;
use crate::games::GAMES;
use crate::report;

/// The same cases on every run.
pub fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

const ODDMENTS: &[&str] = &[
    "", "{", "}", "(", ")", ";", ",", ".", "->", "#", "\"", "/*", "//", "\r", "\n", "\u{feff}",
    "村", "e\u{301}", "\0", "\t", "_", "0", "1e", "r#", "machine", "layout", "deep", "true",
    "done",
];

fn piece() -> impl Strategy<Value = &'static str> {
    prop_oneof![select(ODDMENTS), select(ITEM_KEYWORDS)]
}

/// A game with a few tokens replaced, by oddments or by others of the same kind.
fn mutant() -> impl Strategy<Value = String> {
    let edit = (any::<Index>(), any::<Index>(), prop::option::of(piece()));
    (select(&GAMES[..]), prop::collection::vec(edit, 1..4)).prop_map(|(game, edits)| {
        let mut text = game.to_owned();
        for (place, donor, piece) in edits {
            let tokens = tokenize(&text);
            let victim = *place.get(&tokens);
            let alike: Vec<_> = tokens.iter().filter(|token| token.kind == victim.kind).collect();
            let new = piece.unwrap_or(&text[donor.get(&alike).span.range()]).to_owned();
            text.replace_range(victim.span.range(), &new);
        }
        text
    })
}

fn check(text: &str) {
    let analysis = analyze(text);
    for diagnostic in &analysis.diagnostics {
        assert!(text.get(diagnostic.span.range()).is_some(), "{diagnostic:?}");
        assert!(diagnostic.help.is_some(), "{diagnostic:?}");
    }
    assert_eq!(report(text).is_empty(), analysis.diagnostics.is_empty());
    match fsm_chart::format(text) {
        Ok(_) => assert_formats_faithfully(text),
        Err(_) => assert!(analysis.has_errors()),
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_characters(text in any::<String>()) {
        check(&text);
    }

    #[test]
    fn any_tokens(pieces in prop::collection::vec(piece(), 0..40), gap in select(&["", " "][..])) {
        check(&format!("machine M {{ {}", pieces.join(gap)));
    }

    #[test]
    fn a_damaged_game(text in mutant()) {
        check(&text);
    }

    #[test]
    fn a_game_cut_short(game in select(&GAMES[..]), end in any::<Index>()) {
        check(&game[..end.index(game.len())]);
    }
}
