use crate::sandbox::{DOOR, SCXML, Sandbox};

#[test]
fn fmt_prints_checks_and_rewrites() {
    let untidy = DOOR.replace("knocks += times", "knocks+=times");
    let sandbox = Sandbox::with("door.fsm", &untidy);
    assert_eq!(sandbox.fsm("fmt door.fsm", 0).out, DOOR);
    assert!(sandbox.fsm("fmt door.fsm --check", 1).err.contains("door.fsm:9:"));
    assert_eq!(sandbox.read("door.fsm"), untidy);

    sandbox.fsm("fmt door.fsm --write", 0);
    assert_eq!(sandbox.read("door.fsm"), DOOR);
    assert_eq!(sandbox.fsm("fmt door.fsm --check", 0).out, "");
}

#[test]
fn fmt_leaves_alone_what_it_cannot_rewrite() {
    for contents in ["machine M { state }", SCXML] {
        let sandbox = Sandbox::with("chart", contents);
        sandbox.fsm("fmt chart --write", 1);
        assert_eq!(sandbox.read("chart"), contents);
    }
}

#[test]
fn an_import_is_formatted_and_sound() {
    let sandbox = Sandbox::with("lamp.scxml", SCXML);
    sandbox.fsm("import lamp.scxml -o lamp.fsm", 0);
    assert_eq!(sandbox.fsm("import lamp.scxml", 0).out, sandbox.read("lamp.fsm"));
    sandbox.fsm("fmt lamp.fsm --check", 0);
    assert_eq!(sandbox.fsm("check lamp.fsm", 0).out, "lamp.fsm: 2 states, 2 rows, no problems\n");
}

#[test]
fn a_failed_import_keeps_the_old_output() {
    let sandbox = Sandbox::with("lamp.scxml", &SCXML[..100]);
    sandbox.write("lamp.fsm", DOOR);
    assert!(sandbox.fsm("import lamp.scxml -o lamp.fsm", 1).err.contains("lamp.scxml:"));
    assert_eq!(sandbox.read("lamp.fsm"), DOOR);
}

#[test]
fn an_output_never_replaces_its_input() {
    let sandbox = Sandbox::with("lamp.scxml", SCXML);
    sandbox.fsm("import lamp.scxml -o ./lamp.scxml", 2);
    sandbox.fsm("run lamp.scxml --record lamp.scxml", 2);
    assert_eq!(sandbox.read("lamp.scxml"), SCXML);
}
