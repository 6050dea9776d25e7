//! The server, as an editor sees it. Each test runs in both encodings.

mod client;
mod robustness;

use client::Client;
use serde_json::{Value, json};

const LIBRARY: &str = "\u{feff}const SPEED = 1.0;
/// Someone has struck.
event hit(damage: i32);
fn distance() -> f32;
fn walk(speed: f32);
behaviour Approach(reach: f32) {
    when distance() < reach -> Near;
    state Walk { update { walk(SPEED); } }
    final Near;
}
";

const GUARD: &str = "use \"lib/parts.fsm\";
machine 守卫 {
    const SPEED = 2.0;
    const NAP = 1.5s;
    preset Lazy { NAP = 3s; }
    var 血量 = 10;
    /* 😀😀 */ state 巡逻 \"😀\" { on hit(damage) -> Chase { 血量 -= damage; } }
    /* 😀😀 */ state Chase = Approach(reach: 2.0) { on done -> Rest; }
    /** Two lines
        of 😀 comment. */
    state Rest {
        after NAP -> 巡逻;
    }
}
test \"a hit starts a chase\" {
    send hit(1);
    expect in(Chase.Near) && 血量 == 8;
}
";

const DOG: &str = "use \"../lib/parts.fsm\";
machine Dog { state Run = Approach(reach: SPEED) { on hit | done -> Run; } }
";

fn clients() -> [Client; 2] {
    let guard = GUARD.replace('\n', "\r\n");
    let files = [("lib/parts.fsm", LIBRARY), ("guard.fsm", &guard), ("pets/dog.fsm", DOG)];
    ["utf-16", "utf-8"].map(|encoding| {
        let mut client = Client::new(encoding, &files);
        client.open("guard.fsm");
        client
    })
}

fn each<'a>(list: &'a Value, key: &'a str) -> impl Iterator<Item = &'a str> {
    list.as_array().unwrap().iter().map(move |it| it.pointer(key).unwrap().as_str().unwrap())
}

#[test]
fn diagnostics_follow_typing_and_an_unsaved_library() {
    for mut client in clients() {
        assert_eq!(client.problems("guard.fsm"), [""; 0]);
        client.open("lib/parts.fsm");
        client.set_text("lib/parts.fsm", &LIBRARY[3..].replace("event hit", "event hurt"));
        assert_eq!(client.problems("guard.fsm"), ["unknown hit", "unknown hit"]);
        client
            .notify("didClose", json!({ "textDocument": { "uri": client.uri("lib/parts.fsm") } }));
        assert_eq!(client.problems("guard.fsm"), [""; 0]);

        let whole = client.texts["guard.fsm"].clone();
        client.set_text("guard.fsm", &whole.replace("-> Chase", "-> Chace"));
        assert_eq!(client.problems("guard.fsm"), ["unknown Chace"]);
        let actions = client
            .ask("codeAction", "guard.fsm", "Cha^ce", json!({ "context": { "diagnostics": [] } }))
            .unwrap();
        assert_eq!(
            Vec::from_iter(each(&actions, "/title")),
            ["Change it to Chase", "Add the state Chace"]
        );
        client.apply(&actions[0]["edit"]);
        assert_eq!(client.texts["guard.fsm"], whole);
    }
}

#[test]
fn completion_knows_its_place_in_text_that_does_not_parse() {
    for mut client in clients() {
        for (place, typed, wanted, unwanted) in [
            ("after NAP -> 巡逻;", "on tick -> ^", "巡逻", "hit(damage)"),
            ("after NAP -> 巡逻;", "on ^", "hit(damage)", "Chase"),
            ("after NAP -> 巡逻;", "on hit(^", "damage", "血量"),
            ("after NAP -> 巡逻;", "on hit(blow) if 血量 < bl^", "blow", "Chase"),
            ("after NAP -> 巡逻;", "on hit(blow) { 血量 -= ^", "blow", "walk(speed)"),
            ("after NAP -> 巡逻;", "enter { wa^", "walk(speed)", "Chase"),
            ("after NAP -> 巡逻;", "enter { become ^", "Lazy", "血量"),
            ("after NAP -> 巡逻;", "state New = ^", "Approach", "Chase"),
            ("after NAP -> 巡逻;", "state New = Approach(^", "reach:", "Approach"),
            ("after NAP -> 巡逻;", "alw^", "always", "machine"),
            ("after NAP -> 巡逻;", "when in(Chase.^", "Near", "Rest"),
            ("after NAP -> 巡逻;", "initial ^\nstate Deep;", "Deep", "Chase"),
            ("after NAP -> 巡逻;", "#[allow(^", "stuck", "Chase"),
            ("NAP = 3s;", "^", "NAP", "血量"),
            ("send hit(1);", "expect ^", "血量", "distance()"),
            ("send hit(1);", "ex^", "expect", "state"),
            ("send hit(1);", "start ^", "Rest", "血量"),
            ("send hit(1);", "set ^", "distance()", "walk()"),
            ("send hit(1);", "expect calls(^", "walk", "血量"),
        ] {
            client.set_text(
                "guard.fsm",
                &GUARD.replace(place, &format!("/*😀*/{}", typed.replace('^', ""))),
            );
            let items =
                client.ask("completion", "guard.fsm", &format!("*/{typed}"), json!({})).unwrap();
            let labels = Vec::from_iter(each(&items, "/label"));
            assert!(labels.contains(&wanted) && !labels.contains(&unwanted), "{typed}: {labels:?}");
            let word = typed.split('^').next().unwrap().rsplit([' ', '(', '.']).next().unwrap();
            assert_eq!(client.slice("guard.fsm", &items[0]["textEdit"]["range"]), word);
        }
    }
}

#[test]
fn hover_gives_the_declaration_its_docs_and_its_ticks() {
    for mut client in clients() {
        for (near, expected) in [
            ("on h^it", "```fsm\nevent hit(damage: i32)\n```\n\nSomeone has struck."),
            (
                "after N^AP",
                "```fsm\nconst NAP: i32 = 90\n```\n\n90 ticks, at 60 a second\n\n`180` as `Lazy`",
            ),
            ("= ^3s", "```fsm\n3s\n```\n\n180 ticks, at 60 a second"),
            ("血^量 -=", "```fsm\nvar 血量: i32\n```"),
            ("-= dam^age", "```fsm\ndamage: i32\n```"),
            ("(re^ach", "```fsm\nreach: f32\n```"),
            ("= App^roach", "```fsm\nbehaviour Approach(reach: f32)\n```"),
        ] {
            assert_eq!(
                client.ask("hover", "guard.fsm", near, json!({})).unwrap()["contents"]["value"],
                expected
            );
        }
    }
}

#[test]
fn definitions_and_references_reach_files_that_are_not_open() {
    for mut client in clients() {
        for (near, expected) in [
            ("-> 巡^逻", "guard.fsm:7 巡逻"),
            ("Chase.N^ear", "lib/parts.fsm:9 Near"),
            ("lib/p^arts", "lib/parts.fsm:1 "),
        ] {
            let found = client.ask("definition", "guard.fsm", near, json!({})).unwrap();
            assert_eq!(client.show(&found), expected);
        }
        let found = client
            .ask(
                "references",
                "guard.fsm",
                "const SP^EED",
                json!({ "context": { "includeDeclaration": true } }),
            )
            .unwrap();
        assert_eq!(
            Vec::from_iter(found.as_array().unwrap().iter().map(|it| client.show(it))),
            [
                "lib/parts.fsm:1 SPEED",
                "lib/parts.fsm:8 SPEED",
                "guard.fsm:3 SPEED",
                "pets/dog.fsm:2 SPEED"
            ]
        );
    }
}

#[test]
fn a_rename_reaches_every_file_and_each_place_in_it() {
    for old in ["SPEED", "hit(", "reach", "Approach", "Near", "血量", "Lazy", "Chase"] {
        for mut client in clients() {
            let (word, new) = (old.trim_end_matches('('), "新");
            let renamed = |text: &String| {
                text.replace(old, &old.replace(word, new))
                    .replace(&format!("on {word} |"), "on 新 |")
            };
            let expected =
                client.texts.iter().map(|(name, text)| (name.clone(), renamed(text))).collect();
            let edit = client
                .ask("rename", "guard.fsm", &format!("^{old}"), json!({ "newName": new }))
                .unwrap();
            client.apply(&edit);
            assert_eq!(client.texts, expected, "{old}");
        }
    }
}

#[test]
fn a_rename_follows_a_local_and_the_calls_of_a_task() {
    let text = "machine M { var n = 0; event a(x: i32); task go();
    state S { run go(); on a(by) if by > 0 { let twice = by * 2; n = twice; } on failed; } }
test \"t\" { expect calls(start_go) == calls(go); }";
    for old in ["by", "twice", "go"] {
        let mut client = Client::new("utf-16", &[("m.fsm", text)]);
        let edit = client
            .ask("rename", "m.fsm", &format!("^{old}"), json!({ "newName": "other" }))
            .unwrap();
        assert!(client.ask("rename", "m.fsm", "if ^by", json!({ "newName": "n" })).is_err());
        client.apply(&edit);
        assert_eq!(client.texts["m.fsm"], text.replace(old, "other"));
    }
}

#[test]
fn a_rename_never_makes_one_declaration_take_the_place_of_another() {
    let library = "const K = 1; behaviour B { state S { after K -> T; } final T; }";
    let chart = "use \"l.fsm\"; behaviour Q { final Z; } machine M { const J = 9; state A = B { after J -> C; } state C = Q; }";
    let mut client = Client::new("utf-8", &[("l.fsm", library), ("m.fsm", chart)]);
    for (file, near, name) in
        [("m.fsm", "^J", "K"), ("l.fsm", "^K", "J"), ("m.fsm", "^Q", "B"), ("l.fsm", "^B", "Q")]
    {
        let refusal = client.ask("rename", file, near, json!({ "newName": name })).unwrap_err();
        assert!(refusal.contains("would take"), "{refusal}");
    }
}

#[test]
fn a_rename_that_would_clash_is_refused_with_its_cause() {
    for mut client in clients() {
        for (near, name, cause) in [
            ("state ^Rest", "Chase", "two states"),
            ("const ^SPEED", "NAP", "guard.fsm"),
            ("on ^hit", "two words", "one word"),
        ] {
            let refusal =
                client.ask("rename", "guard.fsm", near, json!({ "newName": name })).unwrap_err();
            assert!(refusal.contains(cause), "{refusal}");
        }
    }
}

#[test]
fn after_a_rename_was_is_offered_with_the_name_that_saves_have() {
    for mut client in clients() {
        for (near, name) in [("state ^Rest", "Nap"), ("state ^Nap", "Doze")] {
            let edit = client.ask("rename", "guard.fsm", near, json!({ "newName": name })).unwrap();
            client.apply(&edit);
        }
        assert_eq!(client.problems("guard.fsm"), ["renamed Doze"]);
        let actions = client
            .ask(
                "codeAction",
                "guard.fsm",
                "state ^Doze",
                json!({ "context": { "diagnostics": [] } }),
            )
            .unwrap();
        client.apply(&actions[0]["edit"]);
        assert!(client.texts["guard.fsm"].contains("    #[was(Rest)]\r\n    state Doze"));
        assert_eq!(client.problems("guard.fsm"), [""; 0]);
    }
}

#[test]
fn the_shape_and_the_colours_of_a_text() {
    for mut client in clients() {
        let outline = client.ask("documentSymbol", "guard.fsm", "^", json!({})).unwrap();
        assert_eq!(Vec::from_iter(each(&outline, "/name")), ["守卫", "a hit starts a chase"]);
        assert_eq!(
            Vec::from_iter(each(&outline[0]["children"], "/name")),
            ["SPEED", "NAP", "Lazy", "血量", "巡逻", "Chase", "Rest"]
        );

        let folds = client.ask("foldingRange", "guard.fsm", "^", json!({})).unwrap();
        let lines =
            folds.as_array().unwrap().iter().map(|it| json!([it["startLine"], it["endLine"]]));
        assert_eq!(Value::from_iter(lines), json!([[1, 12], [8, 9], [10, 11], [14, 16]]));

        let tokens = client.ask("semanticTokens/full", "guard.fsm", "^", json!({})).unwrap();
        let numbers = Vec::from_iter(
            tokens["data"].as_array().unwrap().iter().map(|it| it.as_u64().unwrap()),
        );
        let (mut line, mut column) = (0, 0);
        let coloured = Vec::from_iter(numbers.chunks(5).map(|token| {
            (line, column) = (line + token[0], token[1] + if token[0] == 0 { column } else { 0 });
            let [start, end] =
                [column, column + token[2]].map(|it| json!({ "line": line, "character": it }));
            (client.slice("guard.fsm", &json!({ "start": start, "end": end })).to_owned(), token[3])
        }));
        for (text, ty) in [
            ("state", 0),
            ("        of 😀 comment. */", 1),
            ("\"😀\"", 2),
            ("巡逻", 5),
            ("Approach", 6),
            ("hit", 7),
            ("血量", 8),
            ("reach", 9),
        ] {
            assert!(coloured.contains(&(text.to_owned(), ty)), "{text} in {coloured:?}");
        }

        let edits = client
            .ask(
                "formatting",
                "guard.fsm",
                "^",
                json!({ "options": { "tabSize": 2, "insertSpaces": true } }),
            )
            .unwrap();
        assert_eq!(
            client.edited("guard.fsm", &edits),
            fsm_chart::format(&client.texts["guard.fsm"]).unwrap()
        );
    }
}

#[test]
fn a_lens_runs_a_test_and_its_failure_stays_until_the_next_change() {
    for mut client in clients() {
        let lenses = client.ask("codeLens", "guard.fsm", "^", json!({})).unwrap();
        assert_eq!(
            Vec::from_iter(each(&lenses, "/command/title")),
            ["Open in the visual editor", "Run test", "Open in the inspector"]
        );
        let run = |client: &mut Client| {
            client.request("workspace/executeCommand", lenses[1]["command"].clone()).unwrap()
        };
        assert_eq!(run(&mut client), json!({ "passed": false }));
        assert_eq!(client.problems("guard.fsm"), ["test expect in(Chase.Near) && 血量 == 8;"]);
        client.set_text("guard.fsm", &GUARD.replace("in(Chase.Near) && 血量 == 8", "血量 == 9"));
        assert_eq!(client.problems("guard.fsm"), [""; 0]);
        assert_eq!(run(&mut client), json!({ "passed": true }));
    }
}
