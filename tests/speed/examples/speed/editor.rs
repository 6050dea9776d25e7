//! The editor on a large chart, with all of it and its text in view.

use std::fmt::Write;

use egui::{Context, Event, Key, pos2, vec2};
use fsm_editor::{Editor, Start};
use fsm_speed::{Clock, Outcome};

use crate::report_times;
use crate::window::Window;

const STATES: usize = 500;
const FRAMES: u16 = 100;
const DRAGS: u8 = 20;

/// Parents in a ring, each with a ring of nine children that are joined by a second row too.
fn chart(states: usize) -> String {
    let mut text = "machine Army {\n    event seen;\n    event lost;\n".to_owned();
    let parents = states / 10;
    for parent in 0..parents {
        _ = writeln!(
            text,
            "    state P{parent} {{\n        after 2s -> P{};",
            (parent + 1) % parents
        );
        for child in 0..9 {
            let next = (child + 1) % 9;
            let other = (child * 4 + parent) % 9;
            _ = writeln!(text, "        state S{child} {{\n            on seen -> S{next};");
            _ = writeln!(text, "            on lost -> S{other};\n        }}");
        }
        text += "    }\n";
    }
    text + "}\n"
}

pub fn measure(clock: Clock) -> Outcome {
    println!("the editor on {STATES} states");
    let ctx = Context::default();
    let app = Editor::new(&ctx, Start::unsaved("army.fsm", &chart(STATES)), None);
    let mut window = Window { ctx, app, show: Editor::show, clock };
    window.frame(Vec::new());
    report_times("a frame, idle", &window.frames(FRAMES, |_| Vec::new()));

    // Each key renames the machine, so the text parses and the picture is made anew.
    for pressed in [true, false] {
        window.button(pos2(130.0, 54.0), pressed);
    }
    let typing = window.frames(FRAMES, |_| vec![Event::Text("x".to_owned())]);
    let name = window.app.session().drawing().chart().name();
    name.contains("xxx").then_some(()).ok_or("nothing was typed")?;
    report_times("a frame, with a key", &typing);

    // It opens on a readable part of the chart.
    window.press(Key::Escape);
    window.press(Key::F);
    window.frames(FRAMES, |_| Vec::new());
    let mut dragging = Vec::new();
    let mut dropping = Vec::new();
    for parent in 0..DRAGS {
        let before = window.app.session().text().to_owned();
        let chart = window.app.session().drawing().chart();
        let child = chart.state_at(&format!("P{parent}.S4")).ok_or("the state is gone")?;
        let from = window.app.on_screen(child).center();
        let to = |frame: u16| from + vec2(8.0 + f32::from(frame) / 2.0, 2.0);
        window.button(from, true);
        dragging.extend(window.frames(10, |frame| vec![Event::PointerMoved(to(frame))]));
        // The edit is made on one frame, and drawn on the next.
        dropping.push(window.button(to(10), false).max(window.frame(Vec::new())));
        (window.app.session().text() != before).then_some(()).ok_or("a drag moved nothing")?;
    }
    report_times("a frame, dragging", &dragging);
    report_times("a frame, on a drop", &dropping);
    Ok(())
}
