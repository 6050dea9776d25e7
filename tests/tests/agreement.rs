//! One test for each chart in `tests/charts` and for each of many random ones. The build script
//! writes them; [`fsm_tests::duel`] is what they do.

include!(concat!(env!("OUT_DIR"), "/duels.rs"));
