use fsm_formats::Format;

use super::json::trace;
use super::play::{assert_same, moments, simple_chart, steps};
use super::{VILLAGER, charts, import, load, text, warnings};

#[test]
fn any_chart_comes_back_and_behaves_the_same() {
    for chart in charts(15) {
        let imported = import(&text(&chart, Format::Scxml));
        assert_eq!(imported.warnings, []);
        assert_eq!(imported.chart, chart.source);
        assert!(trace(&load(&imported.chart)) == trace(&chart));
    }
}

#[test]
fn characters_that_xml_forbids_come_back() {
    let source = "machine M {\n    state A \"\u{1}\u{ffff} ]]> &lt;\"; // \u{b}<!--\n}\n";
    assert_eq!(import(&text(&load(source), Format::Scxml)).chart, source);
}

#[test]
fn an_editor_may_move_boxes_and_lay_the_file_out_anew() {
    let saved = text(&load(VILLAGER), Format::Scxml)
        .replace("\n    <transition", "<!-- a transition --><transition type='external'")
        .replace("<state id=\"Hang\">", "<state id='Hang'><qt:editorinfo xmlns:qt='urn:qt'/>");
    assert_eq!(import(&saved).chart, load(VILLAGER).source);
}

#[test]
fn an_edit_made_elsewhere_wins_and_is_told() {
    let edited = text(&load(VILLAGER), Format::Scxml).replace("hunger &lt; 20", "hunger &lt; 35");
    let imported = import(&edited);
    assert!(imported.chart.contains("on tick if hunger < 35 -> Hungry;"), "{}", imported.chart);
    assert!(imported.chart.contains("// machine Villager {"), "{}", imported.chart);
    let lines = imported.warning_lines();
    assert!(
        lines.iter().any(|line| line.starts_with("35:3: the document has changed")),
        "{lines:?}"
    );
}

/// A fingerprint that does not fit leaves the importer only the plain SCXML.
#[test]
fn the_plain_scxml_behaves_the_same_too() {
    let mut compared = 0;
    for seed in 0..100 {
        let chart = simple_chart(seed, false);
        // `_` needs a test of the event's name, which would come back as a `fn`.
        if !warnings(&chart, Format::Scxml).iter().all(|it| it.contains("numbers"))
            || text(&chart, Format::Scxml).contains("_event.name")
        {
            continue;
        }
        let scxml = text(&chart, Format::Scxml).replace("fingerprint=\"", "fingerprint=\"0");
        let back = load(&import(&scxml).chart);
        let mut steps = steps(&chart, seed, 30);
        steps.retain(|step| {
            step.event == "tick" || back.events.iter().any(|it| it.decl.name == step.event)
        });
        let (mut ours, mut theirs) = (moments(&chart, &steps), moments(&back, &steps));
        // The export goes on to a final state of its own.
        ours.retain(|it| !chart.ends_machine(chart.state_at(&it.leaves[0]).unwrap()));
        for leaf in theirs.iter_mut().flat_map(|moment| &mut moment.leaves) {
            *leaf = leaf.trim_start_matches("Random.").to_owned();
        }
        assert_same(&chart, &steps, &ours, &theirs);
        compared += ours.len();
    }
    assert!(compared > 500, "only {compared} steps were compared");
}
