//! The pointer and the keys, on the canvas.

use egui::{Event, Key, PointerButton, vec2};

use crate::driver::App;
use crate::{GUARD, VILLAGER, changed_lines, state};

const THREE: &str = "\
machine M {
    state A {
        after 1s -> B;
    }
    state B;
    state C;
}

layout {
    A: 0, 0;
    B: 300, 0;
    C: 150, 200;
}
";

fn changes(app: &App) -> Vec<String> {
    changed_lines(THREE, app.text())
}

#[test]
fn a_chart_is_drawn_from_nothing() {
    let mut app = App::on("machine M {\n}\n");
    for (name, x) in [("Shut", 0.3), ("Open", 0.7)] {
        app.double_click(app.canvas(x, 0.4));
        app.enter(name);
    }
    app.drag(app.edge("Shut"), app.title("Open"));
    app.enter("on push");
    app.press("Declare the event push");
    app.drag(app.edge("Open"), app.canvas(0.5, 0.7));
    app.enter("Gone");
    app.enter("after 5s");
    let logic = app.text().split("\n\nlayout").next().unwrap();
    let expected = "machine M {\n    event push;\n\n    state Shut {\n        on push -> Open;\n    }\n    \
        state Open {\n        after 5s -> Gone;\n    }\n    state Gone;\n}";
    assert_eq!(logic, expected);
    assert!(app.rect("State Gone").contains(app.canvas(0.5, 0.7)));
}

#[test]
fn a_drag_moves_one_box_and_is_one_step() {
    let mut app = App::on(THREE);
    let others = [app.rect("State A"), app.rect("State B")];
    app.drag(app.title("C"), app.title("C") + vec2(-172.0, 61.0));
    assert_eq!(changes(&app), ["-    C: 150, 200;", "+    C: -20, 260;"]);
    assert_eq!([app.rect("State A"), app.rect("State B")], others);
    app.command(Key::Z);
    assert!(app.text() == THREE && !app.session().can_undo());
    app.command(Key::Y);
    app.key(Key::ArrowRight);
    assert_eq!(changes(&app)[1], "+    C: -10, 260;");
}

#[test]
fn a_state_is_dragged_into_another_and_out_again() {
    let mut app = App::on(THREE);
    app.drag(app.title("C"), app.title("B"));
    assert!(app.rect("State B").contains_rect(app.rect("State B.C")));
    app.drag(app.edge("B"), app.title("B.C"));
    assert!(app.text().contains("after 1s -> .C;"));
    app.drag(app.title("B.C"), app.canvas(0.3, 0.8));
    assert!(
        app.rect("State C").contains(app.canvas(0.3, 0.8)) && app.text().contains("after 1s -> C;")
    );
}

#[test]
fn either_end_of_an_arrow_is_dragged() {
    let mut app = App::on(THREE);
    app.drag(app.rect("State B").left_center() - vec2(3.0, 0.0), app.title("C"));
    assert_eq!(changes(&app), ["-        after 1s -> B;", "+        after 1s -> C;"]);
    app.command(Key::Z);
    app.drag(app.rect("State A").right_center(), app.title("C"));
    assert!(
        app.text().contains("state A;") && app.text().contains("state C {\n        after 1s -> B;")
    );
}

#[test]
fn several_states_are_selected_moved_copied_and_deleted() {
    let mut app = App::on(THREE);
    let around = app.rect("State A").union(app.rect("State B")).expand(40.0);
    app.drag(around.min, around.max);
    app.drag(app.title("B"), app.title("B") - vec2(0.0, 100.0));
    assert_eq!(changes(&app)[2..], ["+    A: 0, -100;", "+    B: 300, -100;"]);
    let copy = app.copied(|it| it.event(Event::Copy));
    app.0.hover_at(app.canvas(0.2, 0.85));
    app.settle();
    app.0.event(Event::Paste(copy));
    app.settle();
    assert!(app.text().contains("state A2 {\n        after 1s -> B2;"));
    assert!(app.rect("State A2").contains(app.canvas(0.2, 0.85)));
    app.key(Key::Delete);
    assert_eq!(changes(&app).len(), 4);
}

#[test]
fn make_initial_is_offered_only_where_it_changes_something() {
    let chart = "machine M { state A; parallel P { state L; state R; } }";
    for (state, is_offered) in [("A", false), ("P", true), ("P.R", false)] {
        let mut app = App::on(chart);
        app.clicks(app.title(state), PointerButton::Secondary, 1);
        assert!(app.shows("Rename"));
        assert_eq!(app.shows("Make initial"), is_offered, "{state}");
    }
}

#[test]
fn the_context_menu_changes_the_kind_and_the_initial_state() {
    let mut app = App::on(THREE);
    app.clicks(app.title("C"), PointerButton::Secondary, 1);
    app.press("Make initial I");
    app.clicks(app.title("B"), PointerButton::Secondary, 1);
    app.press("Kind");
    app.press("Final");
    assert_eq!(changes(&app), ["+    initial C;", "+", "-    state B;", "+    final B;"]);
}

#[test]
fn the_view_pans_zooms_fits_and_finds() {
    let mut app = App::on(GUARD);
    app.key(Key::F);
    let fitted = app.rect("State Dead");
    app.drag_with(
        PointerButton::Secondary,
        app.canvas(0.5, 0.5),
        app.canvas(0.5, 0.5) + vec2(0.0, 40.0),
    );
    assert!((app.rect("State Dead").min - fitted.min - vec2(0.0, 40.0)).length() < 0.1);
    app.key(Key::Minus);
    assert!(app.rect("State Dead").width() < fitted.width());
    app.key(Key::F);
    assert_eq!(app.rect("State Dead"), fitted);

    app.click(app.title("Alive"));
    app.key(Key::C);
    assert!(!app.shows("State Alive.Body"));
    app.command(Key::F);
    app.enter("swi");
    assert_eq!(app.session().subject(), Some(state(app.session(), "Alive.Body.Able.Fight.Swing")));
    assert!(app.rect("Canvas").contains_rect(app.rect("State Alive.Body.Able.Fight.Swing")));
    assert_eq!(app.text(), format!("{GUARD}\nlayout {{\n    Alive: collapsed;\n}}\n"));
}

#[test]
fn a_refused_name_says_why_and_escape_takes_typing_back() {
    let mut app = App::on(VILLAGER);
    app.double_click(app.title("Sleep"));
    app.enter("Hang");
    assert!(app.shows("not changed: there are two states named Hang"));
    app.key(Key::F2);
    app.type_text("Nap");
    app.key(Key::Escape);
    assert_eq!(app.text(), VILLAGER);
}

#[test]
fn a_near_miss_is_a_hit_and_a_new_state_pushes_none_aside() {
    let mut app = App::on(THREE);
    let target = app.rect("State C");
    app.drag(app.edge("B"), target.left_top() - vec2(4.0, 4.0));
    assert!(app.shows("Arrow from B to C"));
    app.double_click(target.left_center() - vec2(20.0, 0.0));
    assert!(app.shows("State State") && app.rect("State C") == target);
}

#[test]
fn cut_and_paste_is_a_move_that_keeps_the_rows_that_led_there() {
    let mut app = App::on(THREE);
    app.click(app.title("B"));
    let cut = app.copied(|it| it.event(Event::Cut));
    assert!(!app.text().contains('B'));
    app.0.hover_at(app.canvas(0.8, 0.8));
    app.settle();
    app.0.event(Event::Paste(cut));
    app.settle();
    assert!(changes(&app).len() == 2 && app.rect("State B").contains(app.canvas(0.8, 0.8)));
}

#[test]
fn duplicates_lie_clear_of_their_originals() {
    let mut app = App::on(VILLAGER);
    app.command(Key::A);
    app.command(Key::D);
    let nodes = &app.session().drawing().diagram().nodes[1..];
    assert_eq!(nodes.len(), 6);
    let (old, new) = nodes.split_at(3);
    assert!(old.iter().all(|old| new.iter().all(|new| new.rect.top() > old.rect.bottom())));
}
