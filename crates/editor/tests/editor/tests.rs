//! The chart's own tests: made of a trial, listed, and carried through edits.

use fsm_chart::model::Symbol;
use fsm_chart::{EnumId, EventId, FnId, Id, Status, Value, VarId};
use fsm_editor::model::{Session, Step};
use fsm_ide::edit::{Edit, Field};

use crate::driver::App;
use crate::{apply, state};

const TURRET: &str = "\
machine Turret {
    const AMMO = 3;
    preset Heavy { AMMO = 9; }
    enum Side { Left, Right }
    var ammo = AMMO;
    event seen(who: id, side: Side, distance: f32);
    event calm;
    fn clear() -> bool;
    task aim(at: id);
    state Idle {
        on seen(who, _, _) if clear() -> Aim(who);
    }
    state Aim(who: id) {
        run aim(who);
        on done | failed -> Fire;
    }
    state Fire {
        enter { ammo -= 1; }
        after 10 -> Idle;
        on calm -> Idle;
    }
}
";

#[test]
fn a_trial_becomes_a_test_that_passes_without_what_was_taken_back() {
    let mut session = Session::new(TURRET);
    let chart = session.document().expanded.clone();
    let aim = chart.function_ids().find(|&it| chart[it].decl.name == "aim").unwrap();
    let side = chart.enum_ids().find(|&it| chart[it].decl.name == "Side").unwrap();
    let heavy: EnumId = chart.preset_enum().unwrap();
    let trial = session.trial_mut();
    for step in [
        Step::Set(chart.preset_var.unwrap(), Value::Enum(heavy, 1)),
        Step::Set(VarId(0), Value::I32(4)),
        Step::Set(VarId(0), Value::I32(5)),
        Step::Answer(FnId(0), Value::Bool(true)),
        Step::Ticks(7),
        Step::Back,
        Step::Send(EventId(0), vec![Value::Id(Id(7)), Value::Enum(side, 1), Value::F32(-2.0)]),
        Step::Ticks(2),
        Step::EndTask(aim, Status::Done),
        Step::Ticks(12),
    ] {
        trial.take(&step);
    }
    let test = trial.to_test("it fires").unwrap();
    apply(&mut session, |_| Edit::AddTest(test.clone()));
    assert_eq!(
        &session.text()[TURRET.len()..],
        r#"
test "it fires" as Heavy {
    set ammo = 5;
    set clear() = true;
    send seen(7, Side::Right, -2.0);
    expect in(Aim);
    wait 2;
    set aim() = done;
    wait 1;
    expect in(Fire);
    set aim() = running;
    wait 10;
    expect in(Idle);
    wait 2;
    expect in(Idle);
    expect ammo == 4;
}
"#
    );
    let chart = &session.document().expanded;
    fsm_test::run(chart, &chart.tests[0], &mut ()).unwrap();
}

#[test]
fn a_test_follows_a_rename_and_a_move() {
    let mut session = Session::new(&format!(
        "{TURRET}test \"t\" {{ start Fire; wait 10; expect in(Turret.Idle); }}\n"
    ));
    apply(&mut session, |it| {
        Edit::Set(Field::Name(Symbol::State(state(it, "Fire"))), "Shoot".into())
    });
    apply(&mut session, |it| Edit::Nest {
        states: vec![(state(it, "Idle"), egui::Pos2::ZERO)],
        parent: state(it, "Shoot"),
    });
    assert!(
        session.text().contains("test \"t\" { start Shoot; wait 10; expect in(Idle); }"),
        "{}",
        session.text()
    );
}

#[test]
fn the_tab_lists_a_saved_run_and_says_why_it_fails_after_an_edit() {
    let mut app = App::on(
        "machine Lamp {\n    const ON = 60;\n    state Lit { after ON -> Dark; }\n    final Dark;\n}\n",
    );
    app.press("Try it");
    app.press("1 s");
    app.fill("Name of the test", "it goes out");
    app.key(egui::Key::Enter);
    let until_shown = |app: &mut App, words| {
        while !app.shows(words) {
            assert!(app.shows("of 1 pass"));
            app.settle();
        }
    };
    until_shown(&mut app, "1 of 1 pass");
    assert!(
        app.text().ends_with("test \"it goes out\" {\n    wait 60;\n    expect in(Dark);\n}\n")
    );

    let mut app = App::on(&app.text().replace("ON = 60", "ON = 65"));
    app.press("Tests");
    until_shown(&mut app, "Line 9, on tick 60");
    assert!(app.shows("due in 5 ticks"));
    app.press("Delete it goes out");
    assert!(app.text().ends_with("final Dark;\n}\n"));
}
