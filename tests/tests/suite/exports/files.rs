//! Which files `import` takes for what.

use fsm_formats::{Format, import};

use super::{VILLAGER, load, text};

#[test]
fn a_chart_is_left_as_it_is() {
    for (contents, name) in
        [(VILLAGER, "v"), (VILLAGER, "v.json"), ("<<<<<<< ours", "v.FSM"), ("machine {", "v.txt")]
    {
        assert!(import(contents.as_bytes(), name).unwrap().is_none(), "{name}");
    }
}

#[test]
fn an_export_is_known_by_its_content_in_any_encoding() {
    for format in [Format::Json, Format::Scxml] {
        let marked = format!("\u{feff}{}", text(&load(VILLAGER), format).replace('\n', "\r\n"));
        let wide: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [marked.as_bytes(), &wide] {
            let chart = import(bytes, "download.txt").unwrap().unwrap().chart;
            assert!(chart.contains("when hunger >= MAX_HUNGER -> Hang;"), "{format:?}");
        }
    }
}

#[test]
fn an_error_prints_with_its_file_place_and_cause() {
    for (bytes, name, parts) in [
        (&b"// saved by hand\n{}"[..], "v.json", ["v.json:1:1", "this is not JSON"]),
        (b"<scxml>\n</state>", "v.xml", ["v.xml:2:1", "not well-formed XML"]),
        (b"machine caf\xe9", "v.fsm", ["cannot read v.fsm", "not UTF-8"]),
    ] {
        let message = import(bytes, name).unwrap_err().to_string();
        assert!(parts.iter().all(|part| message.contains(part)), "{message}");
    }
}
