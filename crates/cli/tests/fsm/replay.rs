use crate::sandbox::{DOOR, SCXML, Sandbox};

#[test]
fn only_the_same_acts_are_a_success() {
    let sandbox = Sandbox::with("door.fsm", DOOR);
    sandbox.fsm("run door.fsm --record run.fsmrec 'knock(2)' open 'wait 70'", 0);
    for (from, to, status, headline) in [
        ("event open", "event spare; event open", 0, "acts the same on ticks 0 to 70"),
        ("1s", "30", 1, "acts otherwise at tick 30"),
        ("locked", "barred", 1, "cannot tell from tick 0"),
    ] {
        sandbox.write("edited.fsm", DOOR.replace(from, to));
        let out = sandbox.fsm("replay run.fsmrec --with edited.fsm", status).out;
        assert!(out.starts_with(headline), "{out}");
    }
    sandbox.write("edited.fsm", DOOR.replace("-> Shut", "-> Shot"));
    assert!(sandbox.fsm("replay run.fsmrec --with edited.fsm", 1).err.contains("edited.fsm:12"));
    assert!(sandbox.fsm("replay door.fsm --with door.fsm", 1).err.contains("not a recording"));
    sandbox.fsm("replay run.fsmrec", 2);
}

#[test]
fn the_chart_may_be_in_another_format() {
    let sandbox = Sandbox::with("lamp.scxml", SCXML);
    sandbox.fsm("run lamp.scxml --record run.fsmrec switch.on tick", 0);
    sandbox.fsm("replay run.fsmrec --with lamp.scxml", 0);
}
