//! Grouping, extracting, lining up and finding.

use fsm_core::interpreter::{Interpreter, load};
use fsm_core::{FnId, Value};
use fsm_editor::model::{Alignment, Session};
use fsm_ide::edit::{Edit, Literal, PresetEdit, Selection};

use crate::state;

const CAT: &str = "machine Cat {
    var naps = 0;
    event poke;

    state Sit {
        after 1 -> Nap;
    }
    // It counts them.
    state Nap {
        after 2 -> Purr { naps += 1; }
    }
    state Purr {
        after 9 -> Nap;
    }
    state Walk {
        state Purr;
    }
    on poke -> Walk;
}

layout {
    Sit: 0, 0;
    Nap: 210, 100;
    Purr: 500, 230;
}
";

fn select(session: &mut Session, paths: &[&str]) -> Vec<(fsm_chart::StateId, egui::Pos2)> {
    session
        .select(Selection::states(Vec::from_iter(paths.iter().map(|path| state(session, path)))));
    session.selected_places()
}

#[test]
fn a_group_or_a_behaviour_is_one_undo_and_old_saves_load() {
    let host = &mut |_: FnId, _: &[Value]| None;
    let mut cat = Interpreter::start(load(CAT).unwrap(), &[], host, &mut ());
    (0..4).for_each(|_| _ = cat.tick(host, &mut ()));
    for edit in [Edit::Group, Edit::Extract] {
        let mut session = Session::new(CAT);
        let edit = edit(select(&mut session, &["Nap", "Purr"]));
        session.edit(&edit, None).unwrap();
        let text = session.text();
        assert_eq!(
            text.contains("state Group = Group;"),
            matches!(edit, Edit::Extract(_)),
            "{text}"
        );
        assert!(
            text.contains("// It counts them.")
                && ["Nap: 0, 0;", "Group.Purr: 290, "].iter().all(|it| text.contains(it)),
            "{text}"
        );
        let restored = Interpreter::restore(load(text).unwrap(), &cat.save()).unwrap();
        assert_eq!(
            Vec::from_iter(restored.leaves().map(|leaf| restored.chart().path(leaf))),
            ["Group.Purr"]
        );
        session.undo();
        assert_eq!(session.text(), CAT);
    }
}

#[test]
fn what_would_change_its_meaning_is_refused() {
    let mut session = Session::new(CAT);
    let leaves_it = Edit::Extract(select(&mut session, &["Sit", "Nap"]));
    let cousins = Edit::Group(select(&mut session, &["Sit", "Walk.Purr"]));
    for (edit, why) in [(leaves_it, "cannot reach outside"), (cousins, "the same parent")] {
        assert!(session.edit(&edit, None).unwrap_err().to_string().contains(why), "{why}");
    }
    assert_eq!(session.text(), CAT);
}

#[test]
fn states_are_lined_up_and_spaced_evenly() {
    let mut session = Session::new(CAT);
    let states = ["Sit", "Nap", "Purr"].map(|path| state(&session, path));
    for alignment in [Alignment::Align { axis: 1, share: 0.0 }, Alignment::Distribute { axis: 0 }] {
        session.edit(&alignment.edit(session.drawing(), &states), None).unwrap();
    }
    assert!(
        session.text().contains("Sit: 0, 0;\n    Nap: 250, 0;\n    Purr: 500, 0;"),
        "{}",
        session.text()
    );
}

#[test]
fn a_whole_name_finds_its_uses_and_a_part_finds_anything() {
    let session = Session::new(CAT);
    let found = |typed| {
        Vec::from_iter(fsm_ide::find(session.document(), typed).into_iter().map(|it| it.detail))
    };
    assert_eq!(found("naps"), ["declaration", "in Nap"]);
    assert_eq!(found("nap"), ["", "declaration", "in Sit", "in Nap", "in Purr"]);
}

#[test]
fn deleting_the_last_placed_state_leaves_no_layout() {
    let mut session =
        Session::new("machine M {\n    state A;\n    state B;\n}\n\nlayout {\n    B: 0, 0;\n}\n");
    session.edit(&Edit::Delete(Selection::state(state(&session, "B"))), None).unwrap();
    assert_eq!(session.text(), "machine M {\n    state A;\n}\n");
}

#[test]
fn a_preset_is_filled_in_and_renamed_where_it_is_named() {
    let text = "machine M {\n    const A = 1;\n    const B = 2s;\n    preset Big {}\n    state S { enter { become Big; } }\n}\n";
    let mut session = Session::new(text);
    let set = |constant: &str, value| PresetEdit::Set {
        preset: "Big".to_owned(),
        constant: constant.to_owned(),
        value,
    };
    let rename = PresetEdit::Rename { preset: "Big".to_owned(), to: "Huge".to_owned() };
    for edit in [
        set("A", Some(Literal::Integer(5))),
        set("B", Some(Literal::Seconds(0.25))),
        set("A", None),
        rename,
    ] {
        session.edit(&Edit::Preset(edit), None).unwrap();
    }
    assert_eq!(session.text(), text.replace("{}", "{ B = 250ms; }").replace("Big", "Huge"));
}
