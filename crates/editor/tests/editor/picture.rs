//! The picture stays steady, and the selection stays on the same things, while the text changes.

use std::collections::BTreeMap;

use egui::{Rect, vec2};
use fsm_chart::model::Symbol;
use fsm_editor::model::{PlainText, Session};
use fsm_ide::edit::{Edit, Field, Selection};
use fsm_ide::find_states;

use crate::{GUARD, VILLAGER, apply, changed_lines, row, state};

fn leaves(session: &Session) -> BTreeMap<String, Rect> {
    let drawing = session.drawing();
    let chart = session.drawing().chart();
    let leaves = chart.state_ids().filter(|&it| chart[it].kind.is_leaf());
    leaves.map(|leaf| (chart.path(leaf), drawing.node(leaf).rect)).collect()
}

#[test]
fn moving_one_box_of_an_arranged_chart_moves_no_other_now_or_when_reopened() {
    let mut session = Session::new(GUARD);
    let mut expected = leaves(&session);
    let by = vec2(-900.0, -700.0);
    apply(&mut session, |it| {
        let dead = state(it, "Dead");
        Edit::Place(vec![(dead, it.drawing().node(dead).position + by)])
    });
    expected.entry("Dead".to_owned()).and_modify(|rect| *rect = rect.translate(by));
    assert_eq!(leaves(&session), expected);
    assert_eq!(leaves(&Session::new(session.text())), expected);
    assert_eq!(changed_lines(GUARD, session.text()).len(), ["", "layout {", "Dead", "}"].len());
    session.undo();
    assert_eq!(leaves(&session), leaves(&Session::new(GUARD)));
}

#[test]
fn a_new_row_or_name_moves_no_box() {
    let mut session =
        Session::new("machine M { state A { after 1 -> B; } state B; state C; state D; state E; }");
    let before: Vec<_> = leaves(&session).into_values().collect();
    apply(&mut session, |it| Edit::AddRow { source: state(it, "E"), target: Some(state(it, "A")) });
    apply(&mut session, |it| Edit::Set(Field::Name(Symbol::State(state(it, "E"))), "F".to_owned()));
    assert_eq!(leaves(&session).into_values().collect::<Vec<_>>(), before);
}

#[test]
fn laying_out_writes_what_is_shown() {
    let mut session = Session::new(GUARD);
    let before = leaves(&session);
    apply(&mut session, Session::arrangement);
    assert!(session.document().chart.states.iter().skip(1).all(|it| it.position.is_some()));
    assert_eq!(leaves(&Session::new(session.text())), before);
}

#[test]
fn the_last_good_picture_stays_while_the_text_is_broken() {
    let mut session = Session::new(VILLAGER);
    session.select(Selection::row(row(&session, "Sleep", 2)));
    let before = leaves(&session);
    session.set_text(&VILLAGER.replace("state Hang {", "state Nap state Hang {{"), None);
    assert!(session.is_stale());
    assert_eq!(leaves(&session), before);
    session.set_text(
        &VILLAGER.replace("state Hang {", "state Nap { after 1 -> Hang; } state Hang {"),
        None,
    );
    assert!(!session.is_stale() && leaves(&session).contains_key("Nap"));
    assert_eq!(session.selection().only_row(), Some(row(&session, "Sleep", 2)));
}

#[test]
fn a_collapsed_state_hides_its_inside_until_that_is_selected() {
    let mut session = Session::new(GUARD);
    let able = state(&session, "Alive.Body.Able");
    let swing = state(&session, "Alive.Body.Able.Fight.Swing");
    session.set_collapsed(&[able], true);
    assert_eq!((session.drawing().node(swing).shown_as, session.text()), (able, GUARD));
    let into_it =
        session.drawing().diagram().arrows.iter().find(|it| it.label == "after 1.5s").unwrap();
    let tip = into_it.path[into_it.path.len() - 1];
    assert!(session.drawing().node(able).rect.signed_distance_to_pos(tip).abs() < 1.0);
    session.select_at(GUARD.find("state Swing").unwrap());
    assert!(session.drawing().node(swing).is_drawn && session.subject() == Some(swing));
}

#[test]
fn states_are_found_by_a_part_of_their_name() {
    let session = Session::new(GUARD);
    let chart = session.drawing().chart();
    let names = |typed| {
        find_states(chart, typed).iter().map(|&it| &*chart[it].decl.name).collect::<Vec<_>>()
    };
    assert_eq!(names(" WA"), ["Wary", "Walk", "Wait"]);
    assert_eq!(names("fight"), ["Fight", "Chase", "Swing"]);
}

#[test]
fn typing_keeps_the_mark_and_the_ends_of_other_lines() {
    let session = Session::new("\u{feff}machine 村 {\r\n  state A {\n  }\r\n}");
    let plain = PlainText::new(session.document());
    assert_eq!(plain.text(), "machine 村 {\n  state A {\n  }\n}");
    assert_eq!(plain.char_at(plain.offset_of_char(14)), 14);
    let mut typed = "machine 村 {\n  state A {\n\n  }\n}".to_owned();
    assert_eq!(plain.indent(&mut typed, 24), 4);
    assert_eq!(plain.with_change(&typed), "\u{feff}machine 村 {\r\n  state A {\n    \r\n  }\r\n}");
    assert_eq!(
        plain.with_change("machine 村 {  state A {\n  }\n}"),
        "\u{feff}machine 村 {  state A {\n  }\r\n}"
    );
}

#[test]
fn a_state_whose_name_is_typed_anew_stays_where_it_was() {
    let mut session = Session::new(VILLAGER);
    let before = leaves(&session)["Sleep"];
    session.set_text(&VILLAGER.replace("state Sleep", "state Nap"), None);
    assert_eq!(leaves(&session)["Nap"], before);
}
