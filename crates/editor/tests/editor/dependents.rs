//! Changes that reach other files.

use std::fs;
use std::path::{Path, PathBuf};

use egui::Key;
use fsm_editor::Start;
use fsm_editor::model::Session;
use fsm_ide::edit::Selection;

use crate::driver::App;
use crate::state;

const LIBRARY: &str = "\
const REACH = 2;
event seen;
fn doubled(n: i32) -> i32 { n * 2 }

behaviour Chase {
    state Run { on seen if REACH > 1 -> There; }
    final There;
}
";

const WOLF: &str = "\
use \"hunt.fsm\";

machine Wolf {
    // REACH is in metres.
    preset Big { REACH = 5; }
    state Hunt = Chase { on done if in(Hunt.There) && REACH < doubled(9) -> Rest; }
    state Rest { on seen -> Hunt; }
}
";

fn errors(path: &Path) -> Vec<String> {
    let problems = fsm_chart::analyze(&fsm_chart::read_with_libraries(path).unwrap()).diagnostics;
    problems.into_iter().filter(fsm_chart::Diagnostic::is_error).map(|it| it.message).collect()
}

#[test]
fn renames_in_a_library_reach_the_charts_that_use_it_once_they_have_been_shown() {
    let folder = tempfile::tempdir().unwrap();
    let [library, wolf, sheep] =
        ["hunt.fsm", "wolf.fsm", "sheep.fsm"].map(|name| folder.path().join(name));
    let unrelated = "machine Sheep { const REACH = 1; state Chase { after REACH -> Chase; } }";
    fs::write(&library, LIBRARY).unwrap();
    fs::write(&wolf, WOLF.replace('\n', "\r\n")).unwrap();
    fs::write(&sheep, unrelated).unwrap();
    assert_eq!(errors(&wolf), [""; 0]);

    let mut app = App::start(Start::at(&library).unwrap(), None);
    for (old, new) in [("Chase.There", "Arrived"), ("Chase", "Pursue")] {
        app.click(app.title(old));
        app.key(Key::F2);
        app.enter(new);
    }
    app.press("Declarations");
    app.press("Name of REACH");
    app.enter("RANGE");
    app.press("Name of doubled");
    app.enter("twice");
    app.command(Key::S);
    assert!(
        app.shows("REACH is now RANGE.")
            && app.shows("wolf.fsm: 5 places")
            && !app.shows("sheep.fsm")
    );
    assert!(!errors(&wolf).is_empty());
    app.press("Rename there too");

    let expected = WOLF
        .replace("Chase", "Pursue")
        .replace("There", "Arrived")
        .replace("doubled", "twice")
        .replace("REACH <", "RANGE <")
        .replace("REACH =", "RANGE =");
    assert_eq!(fs::read_to_string(&wolf).unwrap(), expected.replace('\n', "\r\n"));
    assert_eq!(fs::read_to_string(&sheep).unwrap(), unrelated);
    assert_eq!(errors(&wolf), [""; 0]);
}

const TURRET: &str = "\
machine Turret {
    enum Ammo { Shell, Flak }
    const BASE = 30;
    /// Between shots.
    const RELOAD = BASE * 2;
    var heat: i32 = 0;
    var awake: bool = false;
    event seen;
    fn fire(ammo: Ammo);

    state Idle {
        on seen -> Aim { awake = true; }
    }
    state Aim {
        after RELOAD -> Shoot;
    }
    state Shoot {
        enter { fire(Ammo::Flak); heat += 1; }
        after 1 -> Aim;
    }
}

layout {
    Idle: 0, 0;
    Aim: 200, 0 colour red;
    Shoot: 200, 150;
    Aim -> Shoot: via 80, 0;
}
";

#[test]
fn a_selection_moves_to_a_new_library_with_what_it_needs() {
    let folder = tempfile::tempdir().unwrap();
    let [path, library] = ["turret.fsm", "guns.fsm"].map(|name| folder.path().join(name));
    let mut session = Session::at(TURRET, Some(&path));
    session.select(Selection::states(["Aim", "Shoot"].map(|name| state(&session, name))));
    assert!(
        session
            .extract_to_library(&folder.path().join("far/guns.fsm"))
            .unwrap_err()
            .contains("folder")
    );
    session.extract_to_library(&library).unwrap();
    session.save_libraries().unwrap();
    insta::assert_snapshot!(format!(
        "{}\n---\n{}",
        session.text(),
        fs::read_to_string(&library).unwrap()
    ));
    assert_eq!(session.document().first_error(), None);

    let (old, new) = (fsm_chart::analyze(TURRET).chart, &session.document().expanded);
    let diff = fsm_chart::Diff::new(&old, &**new);
    assert!(old.state_ids().all(|state| diff.state(state).is_some()));
    assert_eq!(new.routes.len(), 1);

    session.undo();
    assert_eq!(session.text(), TURRET);
}

const GUNS: &str = "// Ours.\r\nbehaviour Jam {\r\n  state Stuck;\r\n}\r\n\r\nlayout {\r\n  Jam.Stuck: 0, 0;\r\n}\r\n";

/// The turret with its shooting selected, and the path of a library beside it.
fn turret_beside(folder: &Path, guns: &str) -> (Session, PathBuf) {
    let library = folder.join("guns.fsm");
    fs::write(&library, guns).unwrap();
    let mut session = Session::at(TURRET, Some(&folder.join("turret.fsm")));
    session.select(Selection::states(["Aim", "Shoot"].map(|name| state(&session, name))));
    (session, library)
}

#[test]
fn what_is_added_to_a_library_is_undone_and_saved_with_the_chart() {
    let folder = tempfile::tempdir().unwrap();
    let (mut session, library) = turret_beside(folder.path(), GUNS);
    let on_disk = || fs::read_to_string(&library).unwrap();
    session.extract_to_library(&library).unwrap();
    assert_eq!(session.document().first_error(), None);
    assert_eq!(on_disk(), GUNS);

    session.undo();
    assert_eq!(session.unsaved_libraries().count(), 0);
    session.redo();
    session.save_libraries().unwrap();
    assert_eq!(errors(&library), [""; 0]);
    assert_eq!(on_disk().matches('\n').count(), on_disk().matches("\r\n").count());
    insta::assert_snapshot!(on_disk().replace('\r', ""));

    session.undo();
    assert_eq!(session.text(), TURRET);
    session.save_libraries().unwrap();
    assert_eq!(on_disk(), GUNS);
}

#[test]
fn an_extraction_breaks_no_other_file() {
    let folder = tempfile::tempdir().unwrap();
    let (mut session, library) = turret_beside(folder.path(), GUNS);
    let tank = folder.path().join("tank.fsm");
    fs::write(&tank, "use \"guns.fsm\"; machine Tank { var heat = 1.0; state A = Jam; }").unwrap();
    assert!(session.extract_to_library(&tank).unwrap_err().contains("tank.fsm has a machine"));
    assert!(session.extract_to_library(&library).unwrap_err().contains("give tank.fsm an error"));

    fs::remove_file(&tank).unwrap();
    session.extract_to_library(&library).unwrap();
    fs::write(&library, "event theirs;").unwrap();
    assert!(session.save_libraries().unwrap_err().contains("has changed on disk"));
    session.save_libraries().unwrap();
    assert_eq!(fs::read_to_string(&library).unwrap(), "event theirs;");
}
