//! Each edit, by the lines that it changes.

use egui::{Pos2, pos2};
use fsm_chart::StateId;
use fsm_chart::model::Symbol;
use fsm_chart::syntax::ast::{Hook, StateKeyword};
use fsm_editor::model::Session;
use fsm_ide::edit::{Declaration, Edit, Field, Selection, copy};
use insta::assert_snapshot;

use crate::{VILLAGER, apply, changed_lines, row, state, symbol};

const TOWN: &str = "\
machine Town {
    const LIMIT = 3;
    enum Mood { Calm, Cross }
    var n: i32 = 0;
    var mood: Mood = Mood::Calm;
    event bell;

    // The day shift.
    /// Up and about.
    state Day {
        on bell if n < LIMIT -> Night; // bedtime
        state Idle {
            // Impatient.
            after 1s -> Work { n += 1; }
            on tick if in(Rest) -> Idle;
        }
        state Work {
            after 2s -> Rest;
        }
    }
    state Night {
        initial Rest;
        history Again -> Rest;
        on bell -> .Dream { mood = Mood::Cross; }
        state Dream;
        state Rest {
            after 3s -> Idle;
        }
    }
}

layout {
    Day: 0, 0; // top left
    Day.Work: 200, 0;
    Rest: 10, 90;
}
";

/// What `edit` does to `text`: the changed lines and the notes, or the refusal.
fn effect_on(text: &str, edit: impl FnOnce(&Session) -> Edit) -> String {
    let mut session = Session::new(text);
    match session.edit(&edit(&session), None) {
        Ok(notes) => [changed_lines(text, session.text()), notes].concat().join("\n"),
        Err(refusal) => {
            assert!(session.text() == text && !session.can_undo());
            format!("refused: {refusal}")
        }
    }
}

fn effect(edit: impl FnOnce(&Session) -> Edit) -> String {
    effect_on(TOWN, edit)
}

fn add(parent: StateId) -> Edit {
    Edit::AddState { parent, kind: StateKeyword::State, at: pos2(5.0, 6.0), from: None }
}

fn nest(it: &Session, path: &str, parent: &str) -> Edit {
    Edit::Nest { states: vec![(state(it, path), Pos2::ZERO)], parent: state(it, parent) }
}

fn link(it: &Session, source: &str, target: &str) -> Edit {
    Edit::AddRow { source: state(it, source), target: Some(state(it, target)) }
}

fn delete(it: &Session, path: &str) -> Edit {
    Edit::Delete(Selection::state(state(it, path)))
}

fn rename(symbol: Symbol, name: &str) -> Edit {
    set(Field::Name(symbol), name)
}

fn set(field: Field, typed: &str) -> Edit {
    Edit::Set(field, typed.to_owned())
}

/// One snapshot for a list of cases.
macro_rules! effects {
    ($($title:literal: $effect:expr,)*) => {
        insta::with_settings!({ omit_expression => true }, {
            assert_snapshot!([$(format!("# {}\n{}", $title, $effect)),*].join("\n\n"));
        })
    };
}

#[test]
fn moving_a_box_changes_one_line_of_the_layout() {
    let moved = |path| effect(|it| Edit::Place(vec![(state(it, path), pos2(-30.4, 70.0))]));
    assert_eq!(moved("Day"), "-    Day: 0, 0; // top left\n+    Day: -30, 70; // top left");
    assert_eq!(moved("Night.Dream"), "+    Night.Dream: -30, 70;");
}

#[test]
fn states_are_added() {
    effects! {
        "at the top": effect(|_| add(StateId::ROOT)),
        "in a leaf": effect(|it| add(state(it, "Night.Dream"))),
        "in a history": effect(|it| add(state(it, "Night.Again"))),
        "to an empty machine": effect_on("machine M {}", |_| add(StateId::ROOT)),
        "beside a comment": effect_on("machine M {\n    // Soon.\n}\nlayout {\n}", |_| add(StateId::ROOT)),
        "on one line": effect_on("machine M { state A; } layout { A: 0, 0; }", |_| add(StateId::ROOT)),
        "with tabs": effect_on("machine M {\n\tstate A;\n}\n", |it| add(state(it, "A"))),
        "under a name in use": effect_on("machine M {\n  state A {\n    state State;\n  }\n}\n", |_| add(StateId::ROOT)),
    }
}

#[test]
fn states_are_nested_and_keep_their_meaning() {
    let shadows = "machine M {\n  state Idle;\n  state P {\n    after 1 -> Idle;\n  }\n  state Q {\n    state Idle;\n  }\n}\n";
    let values = "machine M {\n  var n: i32 = 0;\n  state A { update { n += 1; } }\n  state P { var n: i32 = 0; }\n}\n";
    effects! {
        "with its comments, and the positions inside it": effect(|it| nest(it, "Day", "Night.Dream")),
        "the first child leaves": effect(|it| nest(it, "Day.Idle", "")),
        "the initial child leaves": effect(|it| nest(it, "Night.Rest", "Day")),
        "a dotted target leaves": effect(|it| nest(it, "Night.Dream", "")),
        "the first child goes into its sibling": effect(|it| nest(it, "Day.Idle", "Day.Work")),
        "it would capture a target": effect_on(shadows, |it| nest(it, "Q.Idle", "P")),
        "beside its namesake": effect_on(shadows, |it| nest(it, "Q.Idle", "")),
        "under another variable of the same name": effect_on(values, |it| nest(it, "A", "P")),
        "into itself": effect(|it| nest(it, "Day", "Day.Work")),
    }
}

#[test]
fn states_are_deleted() {
    let twins = "machine M {\n  state P {\n    state A;\n    when in(B) -> A;\n    state B;\n  }\n  state B;\n}\n";
    let fork =
        "machine M {\n  after 1 -> A, B;\n  parallel P {\n    state A;\n    state B;\n  }\n}\n";
    effects! {
        "with the transitions that led there": effect(|it| delete(it, "Day.Work")),
        "with its docs, and not a heading": effect(|it| delete(it, "Day")),
        "an initial state": effect(|it| delete(it, "Night.Rest")),
        "one of several targets": effect_on(fork, |it| delete(it, "P.A")),
        "where a question would pass to its namesake": effect_on(twins, |it| delete(it, "P.B")),
        "a state's only transition": effect(|it| Edit::Delete(Selection::row(row(it, "Day.Work", 0)))),
    }
}

#[test]
fn kinds_and_initial_states_change() {
    let kind = |path, kind| effect(|it| Edit::SetKind(state(it, path), kind));
    let history_first = "machine M {\n  history H;\n  state A;\n}\n";
    effects! {
        "parallel": kind("Day", StateKeyword::Parallel),
        "deep history": kind("Night.Again", StateKeyword::History { deep: true, keeps: false }),
        "no longer a history": kind("Night.Again", StateKeyword::Final { failed: false }),
        "a history that stood first": effect_on(history_first, |it| Edit::SetKind(state(it, "H"), StateKeyword::State)),
        "a history with transitions": kind("Day.Work", StateKeyword::History { deep: false, keeps: false }),
        "a final with children": kind("Day", StateKeyword::Final { failed: false }),
        "initial": effect(|it| Edit::MakeInitial(state(it, "Day.Work"))),
        "initial, where there is one": effect(|it| Edit::MakeInitial(state(it, "Night.Dream"))),
    }
}

#[test]
fn rows_are_drawn_and_moved() {
    let moved = |from, rank, to, before: Option<usize>| {
        effect(|it| {
            let before = before.map(|rank| row(it, to, rank));
            Edit::MoveRow { row: row(it, from, rank), state: state(it, to), before }
        })
    };
    let retarget = |source, from, to| {
        effect(|it| Edit::Retarget {
            row: row(it, source, 0),
            from: state(it, from),
            to: state(it, to),
        })
    };
    effects! {
        "to a sibling": effect(|it| link(it, "Night.Dream", "Night.Rest")),
        "to its own child": effect(|it| link(it, "Day", "Day.Work")),
        "to itself": effect(|it| link(it, "Day.Work", "Day.Work")),
        "from a history": effect(|it| link(it, "Night.Again", "Night.Dream")),
        "retargeted inward": retarget("Day", "Night", "Day.Work"),
        "retargeted outward": retarget("Night", "Night.Dream", "Day"),
        "down, with its comment": moved("Day.Idle", 0, "Day.Idle", None),
        "up": moved("Day.Idle", 1, "Day.Idle", Some(0)),
        "to another state": moved("Night", 0, "Day.Work", Some(0)),
    }
}

#[test]
fn renaming_updates_every_reference() {
    let renamed = |name, to| effect(|it| rename(symbol(it, name), to));
    let hidden = "machine M {\n  var n: i32 = 0;\n  state A { update { let x = 1; n += x; } }\n}\n";
    effects! {
        "a state": renamed("Rest", "Nap"),
        "a state, to a name used elsewhere": renamed("Dream", "Idle"),
        "a parent": renamed("Day", "白天"),
        "a constant": renamed("LIMIT", "MOST"),
        "a variable": renamed("n", "count"),
        "an enum": renamed("Mood", "Temper"),
        "a variant": renamed("Cross", "Angry"),
        "an event": renamed("bell", "gong"),
        "to a sibling's name": renamed("Work", "Idle"),
        "to a built-in": renamed("bell", "tick"),
        "to two words": renamed("Work", "Go home"),
        "a variable, to two words": renamed("n", "my count"),
        "to the name of a let": effect_on(hidden, |it| rename(symbol(it, "n"), "x")),
    }
}

#[test]
fn fields_are_written() {
    let of_row = |field: fn(_) -> Field, typed| effect(|it| set(field(row(it, "Day", 0)), typed));
    let of_day = |field: fn(_) -> Field, typed| effect(|it| set(field(state(it, "Day")), typed));
    effects! {
        "a guard": of_row(Field::Guard, "n > 1 && mood == Mood::Calm"),
        "a guard after a comment": effect_on("machine M { state A { on tick /* why */ if true; } }", |it| set(Field::Guard(row(it, "A", 0)), "false")),
        "no guard": of_row(Field::Guard, " "),
        "half a guard": of_row(Field::Guard, "n >"),
        "a guard that would add a state": of_row(Field::Guard, "true; state X; when true"),
        "a guard that would hide the target": of_row(Field::Guard, "true //"),
        "a trigger": of_row(Field::Trigger, "when"),
        "a bare event": of_row(Field::Trigger, "tick"),
        "no target": of_row(Field::Targets, ""),
        "an action": of_row(Field::Actions, "n = 0"),
        "several actions": of_row(Field::Actions, "if n > 0 {\n    n = 0;\n}\nraise bell // again"),
        "actions that would leave the block": of_row(Field::Actions, "} state X {"),
        "a label": of_day(Field::Label, "say \"hi\"\n\\"),
        "notes": of_day(Field::Docs, "One.\n\nTwo."),
        "attributes": of_day(Field::Attributes, "#[was(Noon)]"),
        "an entry": of_day(Field::Entry, "Work { n = 1; }"),
        "a hook": of_day(|it| Field::Hook(it, Hook::Enter), "n = 0;"),
        "a bare value": effect(|it| set(Field::Definition(symbol(it, "LIMIT")), "(1 + 2)")),
        "the rate": effect(|_| set(Field::Rate, "30")),
        "a definition": effect(|it| set(Field::Definition(symbol(it, "bell")), "(volume: f32)")),
    }
}

#[test]
fn declarations_come_and_go() {
    let declare =
        |owner, what| effect(|it| Edit::Declare { owner: state(it, owner), what, name: None });
    effects! {
        "a constant": declare("", Declaration::Const),
        "the first function": declare("", Declaration::Function),
        "a state's variable": declare("Day.Work", Declaration::Var),
        "a variant": effect(|it| Edit::AddVariant(it.drawing().chart().enum_ids().next().unwrap())),
        "without a variant": effect(|it| Edit::Undeclare(symbol(it, "Cross"))),
        "under a heading": effect_on(VILLAGER, |it| Edit::Undeclare(symbol(it, "wander"))),
    }
}

#[test]
fn a_pasted_copy_keeps_to_itself_and_to_what_lay_outside() {
    let pasted = |paths: &[&str], parent| {
        effect(|it| {
            let roots: Vec<_> = paths.iter().map(|path| state(it, path)).collect();
            let text = copy(it.document(), &roots, |state| pos2(state.0.into(), 0.0)).unwrap();
            Edit::Paste { text, parent: state(it, parent), at: pos2(100.0, 100.0) }
        })
    };
    let typed = |text: &str| {
        effect(|_| Edit::Paste { text: text.to_owned(), parent: StateId::ROOT, at: Pos2::ZERO })
    };
    effects! {
        "beside the originals": pasted(&["Day.Idle", "Day.Work"], "Day"),
        "a parent, inside another": pasted(&["Night"], "Day"),
        "text from elsewhere": typed("state Dawn { after 1 -> Day; }"),
        "other text": typed("Dear Sir"),
    }
}

#[test]
fn a_broken_text_is_changed_only_by_typing() {
    let mut session = Session::new(TOWN);
    apply(&mut session, |it| delete(it, "Day.Work"));
    session.set_text("machine Town { state", None);
    assert!(session.edit(&add(StateId::ROOT), None).is_err());
    assert_eq!(session.text(), "machine Town { state");
}
