//! States, targets, names and positions.

use insta::assert_snapshot;

use super::{document, import, show};

#[test]
fn states_and_transitions_map_one_to_one() {
    assert_snapshot!(show(
        r#"
        <state id="Alive">
            <initial><transition target="Memory"><raise event="spawned"/></transition></initial>
            <onentry><raise event="a"/></onentry>
            <onentry><send event="b" delay=".5s" id="later"/></onentry>
            <onexit><cancel sendid="later"/></onexit>
            <transition event="rest" type="internal" target="Idle"/>
            <transition event="die" type="internal" target="Dead"/>
            <history id="Memory" type="deep"><transition target="Run Aim"/></history>
            <state id="Idle"/>
            <parallel id="Fight">
                <transition event="again" type="internal" target="Run"/>
                <state id="Legs"><state id="Stand"/><state id="Run"/></state>
                <state id="Arms"><state id="Aim"/></state>
            </parallel>
        </state>
        <final id="Dead"/>"#
    ));
}

#[test]
fn a_name_that_changes_stays_as_the_label() {
    assert_snapshot!(show(
        r#"
        <state id="go home"><transition event="tick done a.b a_b" target="go home"/></state>
        <state id="go_home"/><state id="2nd"/><state id="Test"/><state id="村"/><state id="?"/><state/>"#
    ));
}

#[test]
fn what_cannot_be_entered_is_mended_with_a_warning() {
    assert_snapshot!(show(
        r#"
        <state id="A" initial="B">
            <transition event="lost" target="Nowhere"/>
            <transition event="both" target="A1 A2"/>
            <transition event="nested" target="A A2"/>
            <transition event="back" target="Empty"/>
            <history id="H1"><transition target="H2"/></history>
            <history id="H2"><transition target="H1"/></history>
            <state id="A1"/><state id="A2"/>
        </state>
        <state id="B"><history id="Empty"/><transition/></state>
        <parallel id="P"><final id="F"/><state id="A1"/></parallel>"#
    ));
}

#[test]
fn several_start_arrows_leave_a_choice() {
    assert_snapshot!(show(
        r#"
        <initial><transition target="New"/><transition cond="hasSave()" target="Resumed"/></initial>
        <state id="New"/><state id="Resumed"/>"#
    ));
}

#[test]
fn an_invoked_chart_is_no_part_of_this_one() {
    assert_snapshot!(show(
        r#"
        <state id="A">
            <invoke id="child"><content><scxml><state id="B"><transition event="e" target="C"/></state></scxml></content></invoke>
        </state>"#
    ));
}

#[test]
fn positions_move_apart_for_boxes_and_labels_and_stay_in_line() {
    let state = |id: &str, x: i32, y: i32, inside: &str| {
        format!(
            r#"<state id="{id}"><!-- node-size-and-position x={x},0 y={y} w=30 h=30 -->{inside}</state>"#
        )
    };
    let arrow = r#"<transition event="a.rather.long.name" target="B"/>"#;
    let body = [
        state("A", 0, 0, arrow),
        state("B", 50, 0, ""),
        state("C", 0, 50, ""),
        state("D", 50, 50, ""),
    ];
    let chart = fsm_chart::analyze(&import(&document(&body.concat())).chart).chart;
    let [a, b, c, d] = [1, 2, 3, 4].map(|at| chart.states[at].position.unwrap());
    assert_eq!([a, b, c], [[0.0, 0.0], [d[0], 0.0], [0.0, d[1]]]);
    let picture = fsm_layout::Diagram::new(&chart, 1.5);
    let room = picture.nodes[2].rect.left() - picture.nodes[1].rect.right();
    assert!(room > picture.arrows[0].label_rect.width(), "{room}");
}

#[test]
fn editors_positions_go_to_the_layout() {
    let imported = import(
        r#"
        <scxml xmlns:qt="urn:qt" xmlns:viz="urn:viz">
            <state id="A">
                <qt:editorinfo geometry="100;200;-60;-50;400;300"/>
                <state id="A1"><qt:editorinfo geometry="10;90;-20;-20;40;40"/></state>
                <state id="A2"><qt:editorinfo geometry="150.4;30;-20;-20;40;40"/></state>
            </state>
            <state id="B" viz:xywh="-5 7 100 40"/>
            <state id="C" viz:xywh="NaN 1e30 1 1"/>
        </scxml>"#,
    );
    let (_, layout) = imported.chart.split_once("layout").unwrap();
    assert_eq!(layout, " {\n    A: 40, 150;\n    A1: 0, 60;\n    A2: 140, 0;\n    B: -5, 7;\n}\n");
    assert_eq!(imported.warnings, []);
}

#[test]
fn scxml_editors_picture_gives_positions_unless_it_is_damaged() {
    let picture = [
        &b"TPF0\x07TTreeEx\x00\x04Tags\x0b\x01a\x00\x05Items\x0e\x01\x01X\x02\x01\x00\x00\x00"[..],
        b"\x0bTStateShape\x01a\x02X0\x02\x0a\x04Text\x01\x06\x01A\x00\x02Id\x06\x01A\x00\x00",
        b"\x0bTFinalShape\x01b\x02X0\x03\x2c\x01\x02Y0\x02\xfb\x02Id\x12\x01\0\0\0\x16\x04\x00\x00",
        b"\x0aTSendShape\x01c\x04Icon\x0a\x02\0\0\0\0\0\x02Id\x06\x01A\x00\x00\x00",
    ]
    .concat();
    let layout = |picture: &[u8]| {
        let comment = base64::Engine::encode(&base64::prelude::BASE64_STANDARD, picture);
        let text = document(r#"<state id="A"/><final id="Ж"/>"#) + &format!("<!--{comment}\n-->");
        import(&text).chart.split_once("layout").map(|(_, layout)| layout.to_owned())
    };
    assert_eq!(layout(&picture).unwrap(), " {\n    A: 10, 0;\n    Ж: 300, -5;\n}\n");
    assert!((0..picture.len()).all(|length| layout(&picture[..length]).is_none()));
    assert_eq!(layout(&[&b"TPF0\0\0"[..], &[1; 100_000]].concat()), None);
}

#[test]
fn what_is_in_another_file_is_listed_as_lost() {
    let shown = show(r#"<state id="A" src="a.scxml"/><state id="B"><include href="b"/></state>"#);
    assert!(shown.contains(r#"// src="a.scxml""#), "{shown}");
    assert_eq!(shown.matches(" is not read\n").count(), 2, "{shown}");
}

#[test]
fn text_stays_text() {
    let shown = show(
        r#"
        <state id="a&quot; {} state b &#x202e;">
            <onentry>
                <log label="x&#10;raise y;&#13;}" expr="&#x2066;*/"/>
                <script>a&#13;} ```
                    b&#x2028;c</script>
            </onentry>
        </state>"#,
    );
    assert!(!shown.contains(['\r', '\u{202e}', '\u{2066}', '\u{2028}']));
    assert_snapshot!(shown);
}

#[test]
fn more_cycles_than_one_check_reports_are_all_broken() {
    let cycles = fsm_chart::limits::ERRORS + 100;
    let imported = import(&document(&"<state><transition/></state>".repeat(cycles)));
    assert_eq!(imported.chart.matches("on tick;").count(), cycles);
}
