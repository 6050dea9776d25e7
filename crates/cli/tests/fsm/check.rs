use serde_json::json;

use crate::sandbox::{DOOR, SCXML, Sandbox};

#[test]
fn a_sound_chart_gets_one_line() {
    let printed = Sandbox::with("door.fsm", DOOR).fsm("check door.fsm", 0);
    assert_eq!(
        (&*printed.out, &*printed.err),
        ("door.fsm: 2 states, 3 transitions, no problems\n", "")
    );
}

#[test]
fn warnings_go_to_standard_error_and_do_not_fail() {
    let printed = Sandbox::with("m.fsm", "machine M { event e; state A; }").fsm("check m.fsm", 0);
    assert_eq!(printed.out, "m.fsm: 1 state, 0 transitions, 1 warning\n");
    assert!(printed.err.starts_with("warning[unused]"), "{}", printed.err);
}

#[test]
fn json_lists_every_state_and_row() {
    let chart = r#"machine M { on tick; parallel P { history H; after 1 -> A, F;
        state A "a"; state B { final F; } } }"#;
    let report = &Sandbox::with("m.fsm", chart).fsm("check m.fsm --json", 0).json_lines()[0];
    let column = |list: &str, key: &str| {
        json!(report[list].as_array().unwrap().iter().map(|it| &it[key]).collect::<Vec<_>>())
    };
    assert_eq!(column("states", "path"), json!(["P", "P.H", "P.A", "P.B", "P.B.F"]));
    assert_eq!(column("states", "label"), json!(["P", "H", "a", "B", "F"]));
    assert_eq!(column("transitions", "from"), json!(["", "P"]));
    assert_eq!(column("transitions", "to"), json!([[], ["P.A", "P.B.F"]]));
}

#[test]
fn json_is_printed_after_a_syntax_error() {
    let sandbox = Sandbox::with("m.fsm", "\u{feff}machine M {\r\n  state 村 { on => }\r\n}");
    let report = &sandbox.fsm("check m.fsm --json", 1).json_lines()[0];
    let error = &report["diagnostics"][0];
    assert_eq!(report["states"][0]["path"], "村");
    let found = json!([error["severity"], error["code"], error["line"], error["column"]]);
    assert_eq!(found, json!(["error", "syntax", 2, 16]));
}

#[test]
fn the_format_is_told_from_the_content() {
    let utf16: Vec<u8> =
        format!("\u{feff}{DOOR}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for contents in [SCXML.as_bytes(), &utf16] {
        let printed = Sandbox::with("chart", contents).fsm("check chart", 0);
        assert!(printed.out.starts_with("chart: 2 states"), "{}", printed.out);
    }
}

#[test]
fn json_is_printed_for_a_file_that_gives_no_text() {
    for (contents, line, column, mention) in [
        (&b"machine M {\r\n// caf\xe9\r\n}"[..], 2, 7, "not UTF-8"),
        (b"<scxml>\n\n\xe9</scxml>", 3, 1, "not UTF-8"),
        (b"\xff\xfem\0a", 1, 1, "damaged UTF-16"),
        (b"FSMREC", 1, 1, "is a recording"),
    ] {
        let report = &Sandbox::with("m", contents).fsm("check m --json", 1).json_lines()[0];
        let error = &report["diagnostics"][0];
        let found = json!([report["states"], error["code"], error["line"], error["column"]]);
        assert_eq!(found, json!([[], "unreadable", line, column]));
        assert!(error["message"].as_str().unwrap().contains(mention), "{error}");
    }
}
