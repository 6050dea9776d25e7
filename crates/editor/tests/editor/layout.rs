//! What is placed, coloured or collapsed by hand is kept in `layout`, and the view keeps up.

use egui::{Key, vec2};
use fsm_chart::model::{Route, Symbol};
use fsm_editor::Start;
use fsm_editor::model::Session;
use fsm_ide::edit::{Edit, Field, Selection};

use crate::driver::App;
use crate::{GUARD, apply, changed_lines, row, state};

const TWO_WAYS: &str = "\
machine M {
    event go;
    state A {
        on go -> B;
        after 1s -> B;
    }
    state B {
        after 2s -> C;
    }
    final C;
}

layout {
    A: 0, 0;
    B: 300, 0;
    C: 300, 200;
    A -> B 2: via 0, -90;
}
";

/// The labels of the arrows that are placed by hand.
fn routed(session: &Session) -> Vec<&str> {
    assert!(
        session
            .document()
            .problems
            .iter()
            .all(|it| !it.message.contains("never used") || it.message.contains("`go`"))
    );
    let arrows = session.drawing().diagram().arrows.iter();
    arrows.filter(|arrow| arrow.route != Route::default()).map(|arrow| &*arrow.label).collect()
}

#[test]
fn a_route_stays_with_its_transition_and_goes_with_it() {
    type Change = fn(&Session) -> Edit;
    let keeping: [Change; 6] = [
        |it| Edit::Delete(Selection::row(row(it, "A", 0))),
        |it| Edit::MoveRow {
            row: row(it, "A", 1),
            state: state(it, "A"),
            before: Some(row(it, "A", 0)),
        },
        |it| Edit::Retarget { row: row(it, "A", 0), from: state(it, "B"), to: state(it, "C") },
        |it| Edit::Set(Field::Name(Symbol::State(state(it, "B"))), "Other".to_owned()),
        |it| {
            Edit::Group(vec![
                (state(it, "A"), [0.0, 0.0].into()),
                (state(it, "B"), [300.0, 0.0].into()),
            ])
        },
        |it| Edit::Set(Field::Actions(row(it, "A", 0)), "raise go;".to_owned()),
    ];
    for change in keeping {
        let mut session = Session::new(TWO_WAYS);
        apply(&mut session, change);
        assert_eq!(routed(&session), ["after 1s"], "{}", session.text());
    }
    let losing: [Change; 4] = [
        |it| Edit::Delete(Selection::row(row(it, "A", 1))),
        |it| Edit::Delete(Selection::state(state(it, "B"))),
        |it| Edit::Retarget { row: row(it, "A", 1), from: state(it, "B"), to: state(it, "C") },
        Session::arrangement,
    ];
    for change in losing {
        let mut session = Session::new(TWO_WAYS);
        apply(&mut session, change);
        assert!(!session.text().contains("via"), "{}", session.text());
    }
}

#[test]
fn a_label_and_its_arrow_are_dragged_and_reset() {
    let mut app = App::on(TWO_WAYS);
    let label = app.rect("Arrow from B to C").center();
    app.drag(label, label + vec2(90.0, 10.0));
    assert!(app.rect("Arrow from B to C").center().distance(label + vec2(90.0, 10.0)) < 1.5);
    let on_arrow = app.rect("State B").center_bottom() + vec2(0.0, 40.0);
    app.drag(on_arrow, on_arrow + vec2(-80.0, 30.0));
    let [line] = &changed_lines(TWO_WAYS, app.text())[..] else { panic!("{}", app.text()) };
    assert!(line.starts_with("+    B -> C: via -") && line.contains(" label "), "{line}");
    app.press("Reset the arrow");
    assert_eq!(app.text(), TWO_WAYS);
}

#[test]
fn retargeting_an_arrow_moves_no_label_that_it_stays_clear_of() {
    let before = Session::new(GUARD).drawing().diagram().arrows.clone();
    for (at, arrow) in before.iter().enumerate() {
        let mut session = Session::new(GUARD);
        let to = state(&session, "Alive.Body.Able.Search");
        let retarget = arrow.row.map(|row| Edit::Retarget { row, from: arrow.target, to });
        let boxes = |it: &Session| {
            Vec::from_iter(it.drawing().diagram().nodes.iter().map(|node| node.rect))
        };
        let old_boxes = boxes(&session);
        // A parent may grow to make room for the label.
        if retarget.is_none_or(|edit| session.edit(&edit, None).is_err())
            || boxes(&session) != old_boxes
        {
            continue;
        }
        let after = &session.drawing().diagram().arrows;
        let passes = |label: egui::Rect| {
            after[at].points().iter().any(|&it| label.distance_to_pos(it) < 30.0)
        };
        for (old, new) in before.iter().zip(after).filter(|(old, _)| old.row != arrow.row) {
            assert!(
                old.path == new.path && old.label_rect == new.label_rect || passes(old.label_rect),
                "{}",
                old.label
            );
        }
    }
}

#[test]
fn a_collapsed_parent_its_colour_and_its_note_are_there_when_it_is_opened_again() {
    let mut app = App::on(GUARD);
    app.click(app.title("Alive.Senses"));
    app.key(Key::C);
    app.reach("More");
    app.reach("Colour of state");
    app.press("teal");
    app.reach("Note");
    app.type_text("Too \"keen\"?");
    let line = r#"+    Alive.Senses: collapsed colour teal note "Too \"keen\"?";"#;
    assert_eq!(changed_lines(GUARD, app.text()), ["+", "+layout {", line, "+}"]);
    let reopened = Session::new(app.text());
    let senses = reopened.drawing().node(state(&reopened, "Alive.Senses"));
    assert!(senses.lines.iter().any(|line| line.is_note && line.text == "Too \"keen\"?"));
    assert!(!reopened.drawing().node(state(&reopened, "Alive.Senses.Calm")).is_drawn);
}

#[test]
fn every_sample_opens_readable_in_a_small_window_with_its_first_state_in_view() {
    for sample in fsm_demos::samples() {
        let mut app = App::small(Start::sample(sample));
        let drawing = app.session().drawing();
        let chart = drawing.chart();
        let leaves = Vec::from_iter(
            chart.state_ids().filter(|&it| !chart.has_substates(it) && drawing.node(it).is_initial),
        );
        let width = drawing.node(leaves[0]).rect.width();
        let scale = app.0.state_mut().on_screen(leaves[0]).width() / width;
        assert!(scale * fsm_layout::metrics::CODE_FONT >= 11.0, "{}", sample.file);
        let canvas = app.rect("Canvas");
        assert!(
            leaves.iter().any(|&leaf| canvas.contains(app.0.state_mut().on_screen(leaf).min)),
            "{}",
            sample.file
        );
    }
}

#[test]
fn the_view_follows_a_trial_to_a_distant_state() {
    let text = "machine M { state Near { after 1 -> Far; } final Far; } layout { Near: 0, 0; Far: 4000, 3000; }";
    let mut app = App::small(Start::unsaved("far.fsm", text));
    assert!(app.shows("State Near") && !app.shows("State Far"));
    app.key(Key::F5);
    app.press("Tick");
    assert!(app.shows("State Far") && !app.shows("State Near"));
}
