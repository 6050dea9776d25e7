//! Charts as a game's author would write them.

use crate::report;

pub const GAMES: [&str; 3] = [
    include_str!("games/guard.fsm"),
    include_str!("games/miner.fsm"),
    include_str!("games/platformer.fsm"),
];

#[test]
fn no_lint_cries_wolf() {
    for game in GAMES {
        assert!(report(game).is_empty(), "{}", report(game));
    }
}

#[test]
fn they_are_in_the_canonical_form() {
    for game in GAMES {
        assert_eq!(fsm_chart::format(game).unwrap(), game);
    }
}
