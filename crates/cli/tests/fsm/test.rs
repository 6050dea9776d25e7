//! `fsm test`, and what the other commands make of tests and `always`.

use serde_json::{Value, json};

use crate::sandbox::{DOOR, Sandbox};

const TESTS: &str = "
/// Why it matters.
test \"It \\\"opens\\\"\" {
    // By hand.
    send open;
    expect in(Open);
}

test \"it stays open\" {
    send open;
    wait 1s;
    expect in(Open);
}
";

fn project() -> Sandbox {
    let sandbox = Sandbox::with(
        "my charts/deep/door.fsm",
        format!("\u{feff}{DOOR}{TESTS}").replace('\n', "\r\n"),
    );
    sandbox.write("my charts/library.fsm", "event open;");
    sandbox.write("my charts/.git/broken.fsm", "machine");
    sandbox
}

#[test]
fn a_folder_is_searched_and_a_failure_has_its_line() {
    let report: Value =
        serde_json::from_str(&project().fsm("test 'my charts' --json", 1).out).unwrap();
    let tests = report["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["name"], it["passed"], it["line"]]));
    assert_eq!(
        Value::from_iter(tests),
        json!([["It \"opens\"", true, null], ["it stays open", false, 26]])
    );
    assert_eq!(
        report["unreached"][0]["transitions"],
        json!([{ "from": "Shut", "text": "on knock(times)" }])
    );
}

#[test]
fn a_name_picks_tests_and_must_fit_one() {
    assert!(
        project().fsm("test 'my charts' --name OPENS", 0).out.ends_with("1 passed, 0 failed\n")
    );
    assert!(
        project()
            .fsm("test 'my charts' --name shuts", 1)
            .err
            .contains("no test has `shuts` in its name")
    );
}

#[test]
fn a_chart_with_an_error_fails_the_run_and_the_others_are_still_tested() {
    let sandbox = project();
    sandbox.write("my charts/a.fsm", "machine A { state B { on nothing; } }");
    assert!(sandbox.fsm("test 'my charts' --json", 1).out.ends_with("a.fsm\"]}\n"));
    let printed = sandbox.fsm("test 'my charts' --name opens", 1);
    assert!(
        printed.out.ends_with("1 passed, 0 failed, 1 chart with errors\n")
            && printed.err.contains("a.fsm:1:26")
    );
}

#[test]
fn the_first_failure_is_recorded() {
    let sandbox = project();
    sandbox.fsm("test 'my charts' --record failure.fsmrec", 1);
    assert!(sandbox.fsm("trace failure.fsmrec", 0).out.ends_with("59,0,Open,0\n60,0,Shut,0\n"));
}

#[test]
fn run_takes_a_broken_always_for_a_fault() {
    let sandbox =
        Sandbox::with("door.fsm", DOOR.replace("state Shut {", "state Shut { always knocks < 3;"));
    sandbox.fsm("run door.fsm 'knock(2)' open 'set knocks=9' 'wait 59'", 0);
    let printed = sandbox.fsm("run door.fsm 'knock(5)' 'wait 100'", 1);
    assert!(
        printed.err.contains("this does not hold on tick 0, at the step `knock(5)`: knocks 5 < 3"),
        "{}",
        printed.err
    );
}

#[test]
fn json_keeps_them_and_the_compiled_machine_has_none_of_them() {
    let whole = format!(
        "{}{TESTS}",
        DOOR.replace("state Shut {", "state Shut {\n        always knocks < 3;")
    );
    let sandbox = Sandbox::with("door.fsm", &whole);
    sandbox.fsm("export door.fsm --to json -o door.json", 0);
    let back = sandbox.fsm("import door.json", 0).out;
    assert!(back.ends_with(TESTS) && back.contains("        always knocks < 3;\n"), "{back}");

    let code = |text: &str| {
        let rust = Sandbox::with("door.fsm", text).fsm("export door.fsm --to rust", 0).out;
        Vec::from_iter(
            rust.lines()
                .filter(|line| !line.contains("machine Door {") && !line.contains("_span"))
                .map(str::to_owned),
        )
    };
    assert_eq!(code(&whole), code(DOOR));
}
