//! The side panel, the text pane and the export dialog.

use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;

use crate::driver::App;
use crate::{GUARD, VILLAGER, changed_lines, row, state};

#[test]
fn a_guard_is_typed_with_completion_and_undone_as_one() {
    let mut app = App::on(VILLAGER);
    app.click(app.rect("Arrow from Hang to Sleep").center());
    app.fill("Guard", "sleep <");
    assert!(app.shows("expected") && app.text().contains("on tick if sleep -> Sleep;"));
    app.type_text(" max_sl");
    app.key(Key::Tab);
    assert_eq!(
        changed_lines(VILLAGER, app.text())[1..],
        ["+        on tick if sleep < MAX_SLEEP -> Sleep;"]
    );
    app.command(Key::Z);
    assert_eq!(app.text(), VILLAGER);
}

#[test]
fn rows_are_dragged_into_order_and_inherited_ones_are_shown() {
    let mut app = App::on(VILLAGER);
    app.click(app.title("Hang"));
    let first = app.rect("Transition on tick if hunger < MIN_HUNGER -> Hungry");
    app.drag(app.rect("Transition on tick").center(), first.center_top());
    let chart = app.session().drawing().chart();
    assert_eq!(chart.show_row(row(app.session(), "Hang", 0)), "on tick");
    assert!(app.shows("never"));

    let mut app = App::on(GUARD);
    app.key(Key::F);
    app.click(app.title("Alive.Body.Able.Search"));
    app.press("on stun -> Stunned;");
    assert_eq!(
        app.session().selection().only_row(),
        Some(row(app.session(), "Alive.Body.Able", 0))
    );
}

#[test]
fn declarations_are_added_and_renamed_everywhere() {
    let mut app = App::on(VILLAGER);
    app.press("Declarations");
    app.press("Add a variable");
    app.enter("thirst");
    app.press("Type of thirst");
    app.press("number");
    app.press("Value of thirst");
    app.enter("1.5");
    app.fill("Name of hunger", "food");
    assert!(app.text().contains("var thirst: f32 = 1.5;") && app.text().contains("hunger -= 1"));
    app.click(app.canvas(0.5, 0.95));
    assert!(app.text().contains("food -= 1") && app.session().document().first_error().is_none());
}

#[test]
fn typing_updates_the_picture_and_a_broken_text_leaves_it_stale() {
    let mut app = App::on("machine M {\n    state A;\n    state B;\n}\n");
    app.click(app.rect("Chart text").left_top() + vec2(300.0, 41.0));
    assert_eq!(app.session().subject(), Some(state(app.session(), "B")));
    app.key(Key::Enter);
    app.type_text("state New {");
    assert!(app.shows("This picture is stale") && app.shows("State B") && !app.shows("State New"));
    app.type_text(" after 1 -> A; }");
    assert!(!app.shows("This picture is stale") && app.shows("Arrow from New to A"));
    assert_eq!(
        app.text(),
        "machine M {\n    state A;\n    state B;\n    state New { after 1 -> A; }\n}\n"
    );
}

#[test]
fn a_problem_jumps_to_its_place() {
    let mut app = App::on(&VILLAGER.replace("-> Sleep;", "-> Slep;"));
    app.click(app.0.get_by_label_contains("there is no state Slep").rect().center());
    assert_eq!(app.session().selection().only_row(), Some(row(app.session(), "Hang", 1)));
    app.type_text("Sleep");
    assert!(app.text() == VILLAGER && app.shows("No problems"));
}

#[test]
fn a_long_problem_is_shown_whole() {
    let target = format!("-> {};", "SleepUntilTheCockCrowsOrTheBellRings".repeat(3));
    let app = App::on(&VILLAGER.replace("-> Sleep;", &target));
    let message = app.0.get_by_label_contains("there is no state").rect();
    let status = app.0.get_by_label_contains("Double-click to add a state").rect();
    assert!(message.height() > 50.0 && message.bottom() < status.top(), "{message} {status}");
}

#[test]
fn the_chart_is_tried_in_place() {
    let mut app = App::on(GUARD);
    app.key(Key::F5);
    app.press("Answer of sees");
    app.press("Next");
    assert!(app.shows("Tick 15 (0.25 s), in Wary, Search"));
    app.press("Value of health");
    app.enter("3");
    app.press("damage of hit");
    app.enter("5");
    app.press("Send hit");
    assert!(app.shows("Tick 15 (0.25 s), ended in Dead"));
}

fn preview(app: &mut App, format: &str) {
    app.press(format);
    while app.shows("Exporting") {
        app.settle();
    }
}

#[test]
fn an_export_is_previewed_and_goes_to_the_clipboard_or_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = App::on(VILLAGER);
    app.command(Key::E);
    preview(&mut app, "Mermaid");
    assert!(app.shows("stateDiagram-v2"));
    let copied = app.copied(|it| it.get_by_label("Copy to the clipboard").click_accesskit());
    assert!(copied.contains("Hang --> Hungry"));

    app.command(Key::E);
    preview(&mut app, "PNG");
    assert!(app.shows("Preview"));
    app.press("Save to a file…");
    app.enter(&folder.path().join("villager").display().to_string());
    assert!(image::open(folder.path().join("villager.png")).unwrap().height() > 600);
}

#[test]
fn text_that_does_not_parse_stays_in_its_field_and_leaves_no_part_in_the_chart() {
    let mut app = App::on(VILLAGER);
    app.click(app.rect("Arrow from Hang to Sleep").center());
    app.fill("Guard", "sleep < 5 & hunger");
    app.fill("Label", "Loafing");
    assert_eq!(changed_lines(VILLAGER, app.text()).len(), 2);
    app.double_click(app.canvas(0.5, 0.9));
    app.key(Key::Escape);
    app.press("A field of Hang is not in the chart");
    assert_eq!(
        app.0.get_all_by_label("Guard").next_back().unwrap().value().unwrap(),
        "sleep < 5 & hunger"
    );
    app.key(Key::Escape);
    assert!(!app.shows("is not in the chart"));
}

#[test]
fn escape_takes_back_what_was_typed() {
    let mut app = App::on(VILLAGER);
    app.click(app.rect("Arrow from Hang to Sleep").center());
    app.fill("Guard", "sleep > 7");
    app.key(Key::Escape);
    assert!(app.text() == VILLAGER && !app.session().can_undo());
}

#[test]
fn a_variable_is_typed_while_the_chart_plays() {
    let mut app = App::on(VILLAGER);
    app.key(Key::F5);
    app.press("Play");
    app.press("Value of hunger");
    app.enter("5");
    assert!(app.shows("in Hungry"));
}

#[test]
fn long_names_do_not_widen_the_side_panel() {
    let long = "Unreasonably".repeat(6);
    let mut app = App::on(&format!(
        "machine M {{ var v{long} = 0; event e{long}; fn f{long}() -> bool;
            state {long} {{ on e{long} if f{long}() {{ v{long} = 1; }} state Inner; }} }}"
    ));
    let width = app.rect("Canvas").width();
    app.click(app.title(&format!("{long}.Inner")));
    for tab in ["Declarations", "Try it", "Selection"] {
        app.press(tab);
        assert_eq!(app.rect("Canvas").width(), width, "{tab}");
    }
}

#[test]
fn tab_shifts_the_selected_lines_and_deletes_nothing() {
    let text = "machine M {\r\n  state é;\r\n\r\n  state B;\r\n}\r\n";
    let mut app = App::on(text);
    app.press("Chart text");
    app.command(Key::ArrowUp);
    app.key(Key::ArrowDown);
    (0..3).for_each(|_| app.0.key_press_modifiers(Modifiers::SHIFT, Key::ArrowDown));
    app.key(Key::Tab);
    assert_eq!(app.text(), text.replace("  state", "    state"));
    app.0.key_press_modifiers(Modifiers::SHIFT, Key::Tab);
    app.settle();
    assert_eq!(app.text(), text.replace("  state", "state"));
    app.key(Key::ArrowLeft);
    app.key(Key::Tab);
    app.type_text("/**/");
    assert_eq!(changed_lines(text, app.text())[1], "+    /**/state é;\r");
}
