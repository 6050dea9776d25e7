//! Files that are not charts, and those past a limit.

#[track_caller]
fn assert_refused(contents: impl AsRef<[u8]>, name: &str, place: &str, cause: &str) {
    let message = fsm_formats::import(contents.as_ref(), name).unwrap_err().to_string();
    assert!(message.contains(&format!("{name}{place}")) && message.contains(cause), "{message}");
}

#[test]
fn a_file_that_is_no_chart_is_told_with_its_place_and_cause() {
    for (text, name, place, cause) in [
        (
            "%% steps\nflowchart TD\na --> b",
            "a.mmd",
            ":2:1",
            "is a `flowchart`, not a state diagram",
        ),
        ("sequenceDiagram\nA->>B: hi", "a.txt", ":1:1", "is a `sequenceDiagram`"),
        ("# Title\n\n```mermaid\ngraph LR\n```", "a.md", ":4:1", "is a `graph`"),
        ("# Title\n\nWords.", "a.md", ":1:1", "no Mermaid state diagram"),
        ("# Title\n```mermaid\nstateDigram\n```", "a.md", ":3:1", "no Mermaid state diagram"),
        ("", "a.mmd", ":1:1", "the file is empty"),
        ("", "a.scxml", ":1:1", "the file is empty"),
        ("", "a.json", ":1:1", "the file is empty"),
        ("{\nstates: {} }", "a.json", ":2:1", ".ts or .js file"),
        (" \n", "a", ":1:1", "the file is empty"),
        ("\nconst machine = createMachine({});", "a.ts", ":2:31", "has no states"),
        ("const a = 1;", "a.ts", ":1:1", "no XState machine"),
        ("const a = {\n  b: ,\n};", "a.js", ":2:6", "syntax error"),
        (
            "import { config } from './a';\ncreateMachine(config);",
            "a.ts",
            ":2:15",
            "only known when the script runs",
        ),
        ("@startuml\nAl -> Bo : hi\n@enduml", "a.puml", ":1:1", "no PlantUML state diagram"),
        ("@startuml\n[*] --> A\nA => B\n@enduml", "a.puml", ":3:1", "no part of a state diagram"),
        ("@startuml\nstate A {\n@enduml", "a.puml", ":2:1", "never closed"),
        ("@startuml\nstate A\nnote left of A\n@enduml", "a.puml", ":3:1", "never closed"),
        ("Dear diary", "a.txt", ":1:1", "not a chart in any format"),
        (r#"{ "name": "left-pad" }"#, "package.json", ":1:1", "this JSON is not a chart"),
        ("{ \"states\": {\n\"a\": {},\n} }", "a.json", ":3:1", "this is not JSON"),
    ] {
        assert_refused(text, name, place, cause);
    }
    for name in ["a.png", "a.mmd", "a.json"] {
        assert_refused(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", name, ":", "a binary file");
    }
}

#[test]
fn a_mistake_in_a_diagram_is_told_where_it_stands_in_the_file() {
    for (body, place, cause) in [
        ("", ":3:1", "has no states"),
        ("A -> B", ":4:3", "expected the name of a state"),
        ("A -->", ":4:6", "expected the name of a state"),
        ("A --> B --> C", ":4:9", "one arrow to a line"),
        ("state A {\nB", ":4:1", "block is never closed"),
        ("A\n}", ":5:1", "closes no block"),
        ("state \"A\" as A --> B", ":4:16", "no part of a state's declaration"),
        ("state \"Open as A", ":4:7", "text is never closed"),
        ("note left of A\nwords", ":4:1", "note is never closed"),
    ] {
        assert_refused(
            format!("Text\n```mermaid\nstateDiagram\n{body}\n```\n\"}}"),
            "a.md",
            place,
            cause,
        );
    }
}

#[test]
fn a_value_of_the_wrong_kind_is_told() {
    for (states, place, cause) in [
        ("", ":1:1", "has no states"),
        (r#""facing": "north""#, ":2:11", "expected a state"),
        (r#""a": { "on": 5 }"#, ":2:14", "expected an object of transitions"),
        (r#""a": { "on": { "GO": true } }"#, ":2:22", "expected a transition"),
        (r#""a": { "always": { "target": {} } }"#, ":2:30", "expected the name of a state"),
    ] {
        assert_refused(format!("{{ \"states\": {{\n{states} }} }}"), "a.json", place, cause);
    }
}

#[test]
fn limits_are_refused_by_name() {
    let nested =
        |depth| format!("{}{{}}{}", r#"{"states":{"a":"#.repeat(depth), "}}".repeat(depth));
    crate::import(&nested(64), "a.json");
    assert_refused(nested(65), "a.json", ":1:", "limit of 64 levels");
    assert_refused(nested(50_000), "a.json", ":1:", "limit of 256 levels");
    assert_refused(
        format!(r#"{{"states":{{"{}":{{}}}}}}"#, "k".repeat(1001)),
        "a.json",
        ":1:12",
        "limit of 1,000 bytes",
    );

    let values = format!(r#"{{"states":{{"a":{{"meta":[{}0]}}}}}}"#, "0,".repeat(1_000_000));
    assert_refused(values, "a.json", ":1:", "1,000,000");

    let diagram = |count, line: fn(usize) -> String| {
        format!("stateDiagram\n{}", (0..count).map(line).collect::<String>())
    };
    let link = |at| format!("state s{at} {{ s{} }}\n", at + 1);
    assert_refused(diagram(200_001, |_| "a\n".into()), "a.mmd", ":", "200,000");
    crate::import(&diagram(63, link), "a.mmd");
    assert_refused(diagram(5000, link), "a.mmd", ":", "limit of 64 levels");
    assert_refused(
        diagram(5000, |at| format!("state s{at} {{\n")),
        "a.mmd",
        ":66:1",
        "limit of 64 levels",
    );
    assert_refused(
        diagram(10_001, |at| format!("s{at}\n")),
        "a.mmd",
        ":10002:1",
        "limit of 10,000 states",
    );
}
