//! Imported charts, run.

use fsm_core::interpreter::{Interpreter, load};
use fsm_core::{FnId, Value};

use super::{document, import};

/// The leaves that are active once the machine has started.
#[track_caller]
fn settles_in(text: &str) -> String {
    let chart = load(&import(text).chart).unwrap();
    let machine = Interpreter::start(chart.clone(), &[], &mut |_: FnId, _: &[Value]| None, &mut ());
    machine.leaves().map(|leaf| chart[leaf].decl.title()).collect::<Vec<_>>().join(" ")
}

/// States that reach `Heard` only if exactly `events` arrive, in order.
fn listener(events: &[&str]) -> String {
    let step = |(at, event): (usize, &&str)| {
        let next = if at + 1 == events.len() { "Heard".to_owned() } else { format!("L{}", at + 1) };
        format!(
            r#"<state id="L{at}"><transition event="{event}" target="{next}"/><transition event="done" target="Wrong"/></state>"#
        )
    };
    let steps: String = events.iter().enumerate().map(step).collect();
    format!(r#"<state id="Listener">{steps}<state id="Heard"/><state id="Wrong"/></state>"#)
}

#[test]
fn a_descriptor_matches_whole_words_of_a_prefix() {
    for (descriptor, expected) in [
        ("hit", "B"),
        ("hit.*", "B"),
        ("hit.head.", "B"),
        ("x *", "B"),
        ("hi", "A"),
        ("hit.head.hard", "A"),
    ] {
        let body = format!(
            r#"<state id="A"><onentry><raise event="hit.head"/></onentry><transition event="{descriptor}" target="B"/></state>
               <state id="B"/>"#
        );
        assert_eq!(settles_in(&document(&body)), expected, "{descriptor}");
    }
}

#[test]
fn a_state_hears_its_own_end_as_done() {
    let text = document(
        r#"<state id="A"><transition event="skip done.state.A" target="B"/><final id="End"/></state><state id="B"/>"#,
    );
    assert!(import(&text).chart.contains("on skip | done -> B;"));
    assert_eq!(settles_in(&text), "B");
}

#[test]
fn a_wildcard_hears_a_state_end() {
    let text = document(
        r#"<state id="A"><transition event="*" target="B"/><final id="End"/></state><state id="B"/>"#,
    );
    assert_eq!(settles_in(&text), "B");
}

#[test]
fn regions_are_done_before_their_parallels() {
    let listener = listener(&[
        "done.state.R1",
        "done.state.R2",
        "done.state.R3",
        "done.state.Inner",
        "done.state.Outer",
    ]);
    let body = format!(
        r#"<parallel id="All">
            <parallel id="Outer">
                <state id="R1"><final id="F1"/><final id="Other"/></state>
                <parallel id="Inner">
                    <state id="R2"><final id="F2"/></state>
                    <state id="R3"><final id="F3"/></state>
                </parallel>
            </parallel>
            {listener}
        </parallel>"#
    );
    assert_eq!(settles_in(&document(&body)), "F1 F2 F3 Heard");
}

#[test]
fn late_data_is_bound_on_first_entry_only() {
    let text = r#"<scxml binding="late">
        <datamodel><data id="seed" expr="1"/></datamodel>
        <state id="A"><transition target="B"><assign location="seed" expr="5"/></transition></state>
        <state id="B">
            <datamodel><data id="n" expr="seed"/></datamodel>
            <transition cond="n == 5" target="B"><assign location="n" expr="6"/></transition>
            <transition cond="n == 6" target="C"/>
        </state>
        <state id="C"/>
    </scxml>"#;
    assert_eq!(settles_in(text), "C");
}

#[test]
fn queues_have_room_for_all_that_is_raised() {
    let raises = r#"<raise event="noise"/>"#.repeat(40);
    let body = format!(
        r#"<state id="A"><onentry>{raises}<raise event="go"/></onentry><transition event="go" target="B"/></state><state id="B"/>"#
    );
    assert_eq!(settles_in(&document(&body)), "B");
}
