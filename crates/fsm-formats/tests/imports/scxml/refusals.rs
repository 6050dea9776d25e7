//! Encodings, bad input and limits.

use fsm_chart::Code;
use fsm_formats::scxml;

use super::{document, import};

#[track_caller]
fn assert_refused(text: &str, code: Code, message: &str, at: &str) {
    let errors = scxml::import(text, "Test").unwrap_err();
    let [error] = errors.list() else { panic!("{errors}") };
    assert_eq!(error.code, code);
    assert!(error.message.contains(message), "{}", error.message);
    assert!(text[error.span.start..].starts_with(at), "{errors}");
}

fn nested(open: &str, close: &str, levels: usize) -> String {
    open.repeat(levels) + &close.repeat(levels)
}

#[test]
fn the_declared_encoding_is_read() {
    let latin = scxml::decode(
        b"<?xml version='1.0' encoding='ISO-8859-1'?><scxml><state id='caf\xe9'/></scxml>".to_vec(),
    );
    assert!(import(&latin.unwrap()).chart.contains("state café;"));

    let text = "\u{feff}<?xml version='1.0' encoding='UTF-16'?><scxml><state id='村'/></scxml>";
    let wide = scxml::decode(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
    assert!(import(&wide.unwrap()).chart.contains("state 村;"));
    assert_eq!(scxml::decode(text[3..].into()).unwrap(), text[3..]);

    let error = scxml::decode(b"<?xml version='1.0' encoding='runes'?>".to_vec()).unwrap_err();
    assert_eq!(error.to_string(), "the encoding \"runes\" is not known; save the file as UTF-8");
}

#[test]
fn what_is_not_scxml_is_refused_with_its_place() {
    assert_refused(
        "<scxml>\n<state id='é'></stat></scxml>",
        Code::Syntax,
        "expected 'state' tag",
        "</stat>",
    );
    assert_refused("", Code::Syntax, "not well-formed XML", "");
    assert_refused("<!-- a picture --><svg/>", Code::Import, "the root element is `<svg>`", "<svg");
    assert_refused("<scxml/>", Code::Import, "no states", "<scxml");
}

#[test]
fn limits_are_reached_and_then_refused_by_name() {
    import(&document(&nested("<state>", "</state>", 64)));
    assert_refused(
        &document(&nested("<state>", "</state>", 65)),
        Code::Limit,
        "64 levels",
        "<state></",
    );
    assert_refused(
        &document(&nested("<state>", "</state>", 100_000)),
        Code::Limit,
        "64 levels",
        "<state>",
    );

    import(&document(&"<state/>".repeat(10_000)));
    assert_refused(
        &document(&"<state/>".repeat(10_001)),
        Code::Limit,
        "10,000 states",
        "<state/></",
    );

    let blocks = |levels| {
        document(&format!(
            "<state><onentry>{}</onentry></state>",
            nested("<if cond='1'>", "</if>", levels)
        ))
    };
    import(&blocks(63));
    assert_refused(&blocks(64), Code::Limit, "64 levels", "<if cond='1'></");
}

#[test]
fn everything_can_be_at_its_deepest_at_once() {
    let cond = format!("{}true", "!".repeat(60));
    let blocks = nested(&format!("<if cond='{cond}'>"), "</if>", 63);
    import(&document(&format!(
        "{}<onentry>{blocks}</onentry>{}",
        "<state>".repeat(64),
        "</state>".repeat(64)
    )));
}

#[test]
fn entities_expand_within_the_limit_on_text() {
    let with = |value: &str, uses: usize| {
        format!(
            "<!DOCTYPE scxml [<!ENTITY e '{value}'>]><scxml><state id='{}'/></scxml>",
            "&e;".repeat(uses)
        )
    };
    assert!(import(&with("Ha", 2)).chart.contains("state HaHa;"));
    assert_refused(&with(&"a".repeat(10_000), 10_000), Code::Limit, "16 MB", "<!ENTITY");
}

#[test]
fn entities_neither_multiply_nor_read_files() {
    let with =
        |entities: &str| format!("<!DOCTYPE scxml [{entities}]><scxml><state id='&e9;'/></scxml>");
    let level = |n: usize| format!("<!ENTITY e{n} '{}'>", format!("&e{};", n - 1).repeat(10));
    let laughs = format!("<!ENTITY e0 'ha'>{}", (1..10).map(level).collect::<String>());
    let file = format!("<!ENTITY e9 SYSTEM 'file://{}/Cargo.toml'>", env!("CARGO_MANIFEST_DIR"));
    for (entities, cause) in
        [(&*laughs, "entit"), ("<!ENTITY e9 '&e9;'>", "loop"), (&file, "unknown entity")]
    {
        let refusal =
            fsm_formats::import(with(entities).as_bytes(), "a.scxml").unwrap_err().to_string();
        assert!(refusal.lines().next().unwrap().contains(cause), "{refusal}");
    }
}

#[test]
fn a_small_document_cannot_ask_for_an_enormous_chart() {
    let rows: String =
        (0..1000).map(|n| format!("<transition event='e e.{n}{}'/>", "x".repeat(80))).collect();
    assert_refused(
        &document(&format!("<state>{rows}</state>")),
        Code::Limit,
        "16 MB",
        "<transition",
    );
}
