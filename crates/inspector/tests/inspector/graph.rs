//! A graph that can be read, and panels that fill the window.

use egui::{Key, Rect, Shape};
use egui_kittest::kittest::Queryable;
use fsm_demos::{DEMOS, Setup};
use fsm_inspector::model::{Command, Session};

use crate::widgets::{App, click, open, painted, recorded, settle};

/// Ten parents of five states each, and a transition on every tenth tick.
fn tour(tick: u64) -> App {
    let parent = |outer: usize| {
        let states =
            String::from_iter((0..4).map(|it| {
                format!("state Room{outer}{it} {{ after 10 -> Room{outer}{}; }}", it + 1)
            }));
        format!(
            "state Wing{outer} {{ {states} state Room{outer}4 {{ after 10 -> Wing{}; }} }}",
            (outer + 1) % 10
        )
    };
    let mut session =
        recorded(&format!("machine M {{ {} }}", String::from_iter((0..10).map(parent))), 400);
    session.apply(Command::GoTo(tick));
    let mut app = open(session);
    settle(&mut app);
    app
}

fn graph(app: &App) -> Rect {
    app.get_by_label_contains("State graph").rect()
}

fn is_in_graph(app: &App, name: &str) -> bool {
    let graph = graph(app);
    let is_it = |text: &egui::epaint::TextShape| {
        text.galley.text() == name && graph.contains_rect(text.visual_bounding_rect())
    };
    app.output().shapes.iter().any(|it| matches!(&it.shape, Shape::Text(text) if is_it(text)))
}

#[test]
fn no_text_is_under_eleven_points() {
    let demos = DEMOS.iter().map(|demo| {
        let mut session = Session::of_demo(&Setup::new(demo).with_one_group());
        session.apply(Command::GoTo(300));
        open(session)
    });
    for mut app in demos.chain([tour(5)]) {
        settle(&mut app);
        for clipped in &app.output().shapes {
            let Shape::Text(text) = &clipped.shape else { continue };
            assert!(
                text.galley.job.sections.iter().all(|it| it.format.font_id.size >= 11.0),
                "{}",
                text.galley.text()
            );
        }
    }
}

#[test]
fn a_large_chart_follows_the_active_state_and_keeps_open_what_is_pinned() {
    let mut app = tour(45);
    assert!(is_in_graph(&app, "Room04") && !is_in_graph(&app, "Room10"));
    click(&mut app, "Maximise the graph");
    click(&mut app, "Keep Wing0 open");
    for (room, open) in [("Room10", "Close Wing1"), ("Room20", "Close Wing2")] {
        while app.query_by_label_contains(&format!(".{room}")).is_none() {
            click(&mut app, "Next transition");
        }
        assert!(is_in_graph(&app, room) && app.query_by_label(open).is_some(), "{room}");
    }
    assert!(app.query_by_label("Open Wing0").is_none());
    click(&mut app, "Open Wing1");
    assert!(is_in_graph(&app, "Room10"));
}

#[test]
fn each_panel_fills_the_window_until_escape() {
    let mut app = crate::widgets::paused_at(1000);
    click(&mut app, "Side panel");
    let usual = graph(&app);
    for panel in ["graph", "world", "timeline", "side panel"] {
        click(&mut app, &format!("Maximise the {panel}"));
        let shown = ["State graph", "World,", "Lane State"]
            .map(|it| app.query_by_label_contains(it).is_some());
        assert_eq!(shown, ["graph", "world", "timeline"].map(|it| it == panel));
        assert_eq!(painted(&app).contains(&"Doctor"), panel == "side panel");
        app.key_press(Key::Escape);
        app.run_steps(3);
        assert_eq!(graph(&app), usual);
    }
}

#[test]
fn dragging_the_timeline_leaves_the_other_divider() {
    let mut app = crate::widgets::paused_at(1000);
    let before = graph(&app);
    let edge = before.center_bottom() + egui::vec2(0.0, 7.0);
    app.hover_at(edge);
    app.drag_at(edge);
    app.hover_at(edge - egui::vec2(0.0, 50.0));
    app.hover_at(edge - egui::vec2(0.0, 100.0));
    app.drop_at(edge - egui::vec2(0.0, 100.0));
    app.run_steps(4);
    assert!(graph(&app).bottom() < before.bottom() - 50.0);
    assert_eq!(graph(&app).left(), before.left());
}
