//! Names and numbers, as they are painted.

use egui_kittest::kittest::Queryable;

use crate::widgets::{open, painted, recorded};

#[test]
fn states_of_one_name_are_told_apart_and_labels_keep_to_one_line() {
    let source = r#"machine M {
        state Day { state Idle { after 5 -> Night; } }
        state Night { state Idle "" { after 5 -> Home; } }
        state Home "go\nhome";
    }"#;
    let app = open(recorded(source, 15));
    for entry in ["Tick 5: Day.Idle to Night", "Tick 10: Night.Idle to go home"] {
        assert!(app.query_by_label(entry).is_some(), "{entry}");
    }
    let in_lane_and_list = painted(&app).into_iter().filter(|&text| text == "Night.Idle");
    assert_eq!(in_lane_and_list.count(), 2);
}

#[test]
fn a_variable_keeps_its_name_however_long_its_path() {
    let source = "machine M { state Alive { state Fight { state Chase { var n = 1;
        state FollowingTheScentUphill { var paces = 2; } } } } }";
    let app = open(recorded(source, 1));
    let texts = painted(&app);
    assert!(texts.contains(&"Chase.n"), "{texts:?}");
    assert!(texts.iter().any(|it| it.starts_with("Foll") && it.ends_with("….paces")), "{texts:?}");
}

#[test]
fn numbers_have_the_digits_that_matter_and_none_is_cut_off() {
    let source = "machine M { var big = -2147483647; var tiny = -1.2345678e-30;
        var prey: id = none; state S; }";
    let app = open(recorded(source, 9));
    for (text, places) in [("-2147483647", 2), ("-1.235e-30", 2), ("prey", 0)] {
        assert_eq!(painted(&app).iter().filter(|&&it| it == text).count(), places, "{text}");
    }
}
