//! The data model and executable content.

use insta::assert_snapshot;

use super::{document, import, show};

#[track_caller]
fn guard(cond: &str) -> String {
    let cond = cond.replace('&', "&amp;").replace('<', "&lt;");
    let chart = import(&document(&format!(
        r#"<datamodel><data id="n"/><data id="x" expr="0.5"/><data id="b" expr="true"/></datamodel>
           <state id="A"><transition event="e" cond="{cond}"/></state>"#
    )))
    .chart;
    chart.split_once("on e if ").unwrap().1.split_once(';').unwrap().0.to_owned()
}

#[test]
fn conditions_gain_the_conversions_that_ecmascript_implies() {
    for (cond, expected) in [
        ("n === 1 && !b", "n == 1 && !b"),
        ("n", "n != 0"),
        ("!n || x", "!(n != 0) || abs(x) > 0.0"),
        ("n / 2 > 1", "n as f32 / 2.0 > 1.0"),
        ("(n + 1) * x <= -3", "(n + 1) as f32 * x <= -3.0"),
        ("n - (n - 1) % 0x10 !== 0", "n - (n - 1) % 16 != 0"),
        ("n < 1 == b", "(n < 1) == b"),
        ("(b || n) && In('A')", "(b || n != 0) && in(A)"),
        ("In('nowhere')", "false"),
        ("Math.max(n, .5) > Math.abs(x);", "max(n as f32, 0.5) > abs(x)"),
    ] {
        assert_eq!(guard(cond), expected);
    }
}

#[test]
fn other_conditions_are_left_to_the_game() {
    let deep = format!("{}b{}", "(".repeat(100_000), ")".repeat(100_000));
    let long = ["n"; 100_000].join(" + ");
    let chained = ["b"; 100].join(" == ");
    for cond in [
        "n++",
        "--n",
        "b + 1",
        "n == 'a'",
        "n == 010",
        "n < 3000000000",
        "unknown",
        &deep,
        &long,
        &chained,
    ] {
        assert!(guard(cond).ends_with("()"), "{cond}");
    }
}

#[test]
fn a_variable_takes_the_type_of_all_that_is_assigned_to_it() {
    assert_snapshot!(show(
        r#"
        <datamodel>
            <data id="count">-3</data>
            <data id="copy" expr="half"/>
            <data id="half" expr="1"/>
            <data id="ready"/>
            <data id="name" expr="'Ann'"/>
            <data id="$let"/>
        </datamodel>
        <state id="A"><onentry>
            <assign location="half" expr="count / 2"/>
            <assign location="ready" expr="count > 0"/>
            <assign location="count" expr="_event.data.count"/>
            <assign location="name" expr="'Bo'"/>
        </onentry></state>"#
    ));
}

#[test]
fn executable_content() {
    assert_snapshot!(show(
        r##"
        <state id="A"><onentry>
            <if cond="In('A')"><send event="a" target="#_internal"/>
            <elseif cond="false"/><send eventexpr="'b'" delayexpr="'250ms'"/>
            <else/><send event="b" delay="0s"/><log label="at" expr="1"/></if>
            <send event="a" delayexpr="pause + 'ms'"/>
            <send event="a"><param name="p" expr="1"/></send>
            <send event="bye" target="#_parent"/>
            <foreach array="items" item="item"><raise event="each"/></foreach>
            <script>playSound()</script>
            <script>playSound()</script>
        </onentry></state>"##
    ));
}

#[test]
fn code_in_another_language_is_translated_only_where_it_means_the_same() {
    let chart = |datamodel: &str, cond: &str| {
        let text = format!(
            r#"<scxml datamodel="{datamodel}"><datamodel><data id="n" expr="3"/></datamodel>
            <state id="A"><transition event="go" cond="{cond}" target="B"/></state><state id="B"/></scxml>"#
        );
        crate::import(&text, "a.scxml").chart
    };
    for (datamodel, cond, is_translated) in [
        ("lua", "n + 1 > 2", true),
        ("lua", "n", false),
        ("python", "n > 4 // 2", false),
        ("cplusplus:Model:model.h", "n / 2 > 1", false),
        ("xpath", "n > 1", false),
        ("ECMAScript", "n / 2", true),
    ] {
        assert_eq!(!chart(datamodel, cond).contains("fn "), is_translated, "{datamodel}: {cond}");
    }
}

#[test]
fn a_delay_with_no_unit_is_told() {
    let text =
        r#"<scxml><state id="A"><onentry><send event="go" delay="5"/></onentry></state></scxml>"#;
    assert!(crate::import(text, "a.scxml").warning_lines()[0].contains("has no unit"));
}
