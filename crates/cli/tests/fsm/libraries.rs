//! Charts of several files.

use std::fs;

use crate::sandbox::Sandbox;

const LIBRARY: &str = include_str!("../../../../tests/roster/fighter.fsm");
const GRUNT: &str = include_str!("../../../../tests/roster/grunt.fsm");

fn roster() -> Sandbox {
    let sandbox = Sandbox::with("ai/grunt.fsm", GRUNT);
    sandbox.write("ai/fighter.fsm", LIBRARY);
    sandbox
}

#[test]
fn a_recording_needs_none_of_its_files_and_reads_none() {
    let sandbox = roster();
    sandbox.fsm(
        "run ai/grunt.fsm --preset Elite --record run.fsmrec 'set sees()=true' 'wait 30' 'hit(5)'",
        0,
    );
    fs::remove_dir_all(sandbox.path("ai")).unwrap();
    sandbox.write("fighter.fsm", "not a chart");
    let trace = sandbox.fsm("trace run.fsmrec", 0).out;
    assert!(
        trace.starts_with("tick,agent,state,health,preset\n") && trace.ends_with(",55,Elite\n"),
        "{trace}"
    );
    assert!(sandbox.fsm("doctor run.fsmrec", 0).out.contains("nothing looks wrong"));
}

#[test]
fn a_problem_names_its_file_and_the_use_that_brought_it_in() {
    let sandbox = roster();
    sandbox.write("ai/fighter.fsm", LIBRARY.replace("-= damage", "-= 0.5"));
    let found = &sandbox.fsm("check ai/grunt.fsm --json", 1).json_lines()[0]["diagnostics"][0];
    let file = |place: &serde_json::Value| place["file"].as_str().unwrap().replace('\\', "/");
    assert_eq!([file(found), file(&found["used_at"][0])], ["ai/fighter.fsm", "ai/grunt.fsm"]);
}

#[test]
fn exported_json_comes_back_whole_where_its_libraries_are_not() {
    let sandbox = roster();
    sandbox.fsm("export ai/grunt.fsm --to json -o grunt.json", 0);
    sandbox.fsm("import grunt.json -o back.fsm", 0);
    let run = |file| {
        sandbox.fsm(&format!("run {file} --preset Elite 'set sees()=true' 'wait 60'"), 0).out
    };
    assert_eq!(run("back.fsm"), run("ai/grunt.fsm"));
}

#[test]
fn a_library_is_checked_and_formatted_but_not_run() {
    let sandbox = roster();
    assert!(sandbox.fsm("check ai/fighter.fsm", 0).out.contains("a library with 3 behaviours"));
    assert_eq!(sandbox.fsm("fmt ai/fighter.fsm", 0).out, LIBRARY);
    assert_eq!(sandbox.fsm("fmt ai/grunt.fsm", 0).out, GRUNT);
    assert!(sandbox.fsm("run ai/fighter.fsm", 1).err.contains("it has no machine to run"));
    assert!(sandbox.fsm("run ai/grunt.fsm --preset Elit", 2).err.contains("Elite"));
}
