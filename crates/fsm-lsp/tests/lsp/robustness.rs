//! No message ends the server, or meets a bug in it.

use std::io::Cursor;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::json;

use crate::{GUARD, LIBRARY, clients};

const METHODS: [&str; 12] = [
    "completion",
    "hover",
    "definition",
    "references",
    "documentSymbol",
    "foldingRange",
    "semanticTokens/full",
    "formatting",
    "codeAction",
    "prepareRename",
    "rename",
    "codeLens",
];

#[test]
fn any_request_at_any_place_in_a_damaged_text_is_answered() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    for mut client in clients() {
        for round in 0..300 {
            let (name, whole) =
                if round % 3 == 0 { ("lib/parts.fsm", LIBRARY) } else { ("guard.fsm", GUARD) };
            let mut text = whole.to_owned();
            for _ in 0..random.random_range(0..3) {
                let start = text.floor_char_boundary(random.random_range(0..=text.len()));
                let length = if random.random_ratio(1, 10) {
                    text.len()
                } else {
                    random.random_range(0..12)
                };
                let pieces = ["", "", "{", "}", "(", "\"", "/*", "\r", "😀", "test", "->", "x:"];
                text.replace_range(
                    start..text.floor_char_boundary(start + length),
                    pieces[random.random_range(0..pieces.len())],
                );
            }
            client.set_text(name, &text);
            for method in METHODS {
                let position = json!({ "line": random.random_range(0..19), "character": random.random_range(0..70) });
                let params = json!({
                    "textDocument": { "uri": client.uri(name) },
                    "position": position,
                    "range": { "start": { "line": 0, "character": 0 }, "end": position },
                    "context": { "diagnostics": [], "includeDeclaration": true, "triggerKind": 1 },
                    "options": { "tabSize": 4, "insertSpaces": true },
                    "newName": "Other",
                });
                if let Err(refusal) = client.request(&format!("textDocument/{method}"), params) {
                    assert!(
                        method == "rename" && !refusal.contains("a bug"),
                        "{refusal}, at {position} in {text}"
                    );
                }
            }
        }
    }
}

#[test]
fn what_is_no_message_gets_an_error_and_the_next_is_read() {
    let bodies = [
        r#"{"id":1,"method":"textDocument/hover"}"#,
        r#"{"id":2,"method":"initialize","params":{"capabilities":7}}"#,
        "{ not json",
        "[]",
        r#"{"method":"textDocument/didOpen","params":null}"#,
        r#"{"id":3,"method":"textDocument/hover","params":{}}"#,
        r#"{"id":4,"method":"dance"}"#,
        r#"{"id":5,"method":"textDocument/codeLens","params":{"textDocument":{"uri":"untitled:none"}}}"#,
        r#"{"id":6,"method":"shutdown"}"#,
    ];
    let framed = bodies
        .map(|body| format!("stray\r\nContent-Length: {}\r\n\r\n{body}", body.len()))
        .concat();
    let mut output = Vec::new();
    let input = Cursor::new(framed + "Content-Length: 99999999999999999\r\n\r\n{");
    assert!(fsm_lsp::serve(input, &mut output).unwrap());
    let output = String::from_utf8(output).unwrap();
    let answers = output.split("Content-Length: ").skip(1).map(|framed| {
        let answer: serde_json::Value =
            serde_json::from_str(framed.split_once("\r\n\r\n").unwrap().1).unwrap();
        answer["error"]["code"].as_i64().unwrap_or(0)
    });
    assert_eq!(
        Vec::from_iter(answers),
        [-32002, 0, -32700, -32600, -32602, -32601, -32803, 0, -32700]
    );
}
