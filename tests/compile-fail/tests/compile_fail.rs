//! `TRYBUILD=overwrite cargo test -p fsm-tests compile_errors` writes the messages again.

#[test]
fn mistakes_do_not_compile_and_say_why() {
    trybuild::TestCases::new().compile_fail("tests/mistakes/*.rs");
}
