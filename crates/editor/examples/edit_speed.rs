//! Times the editor's frames on charts of 50 and 500 states, without the graphics card's part.
//!
//! `cargo run --release -p fsm-editor --example edit_speed`

use std::fmt::Write;
use std::time::Instant;

use egui::{Context, Event, Modifiers, PointerButton, Pos2, RawInput, Rect, pos2, vec2};
use fsm_editor::{Editor, Start};

const FRAMES: u16 = 41;

/// Parents in a ring, each with a ring of nine children that are joined by a second row too.
fn chart(states: usize) -> String {
    let (mut text, parents) =
        ("machine Army {\n    event seen;\n    event lost;\n".to_owned(), states / 10);
    for parent in 0..parents {
        _ = writeln!(
            text,
            "    state P{parent} {{\n        after 2s -> P{};",
            (parent + 1) % parents
        );
        for child in 0..9 {
            let (next, other) = ((child + 1) % 9, (child * 4 + parent) % 9);
            _ = writeln!(text, "        state S{child} {{\n            on seen -> S{next};");
            _ = writeln!(text, "            on lost -> S{other};\n        }}");
        }
        text += "    }\n";
    }
    text + "}\n"
}

struct Bench {
    ctx: Context,
    editor: Editor,
}

impl Bench {
    /// Runs a frame, and gives its time in milliseconds.
    fn frame(&mut self, events: Vec<Event>) -> f64 {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0)));
        let start = Instant::now();
        let output =
            self.ctx.run_ui(RawInput { screen_rect, events, ..RawInput::default() }, |ui| {
                self.editor.show(ui);
            });
        self.ctx.tessellate(output.shapes, 1.0);
        let time = start.elapsed().as_secs_f64() * 1000.0;
        { output.textures_delta }.clear();
        time
    }

    fn median(&mut self, events: impl Fn(u16) -> Vec<Event>) -> f64 {
        let mut times: Vec<f64> = (0..FRAMES).map(|frame| self.frame(events(frame))).collect();
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    }

    fn button(&mut self, pos: Pos2, pressed: bool) -> f64 {
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        self.frame(vec![
            Event::PointerMoved(pos),
            Event::PointerButton { pos, button, pressed, modifiers },
        ])
    }
}

fn times(states: usize) -> [f64; 4] {
    let ctx = Context::default();
    let editor = Editor::new(&ctx, Start::unsaved("army.fsm", &chart(states)), None);
    let mut bench = Bench { ctx, editor };
    let idle = bench.median(|_| Vec::new());

    let child = bench.editor.session().drawing().chart().state_at("P1.S4").expect("it is there");
    let from = bench.editor.on_screen(child).center();
    bench.button(from, true);
    let to = |frame: u16| from + vec2(8.0 + f32::from(frame) / 8.0, 2.0);
    let dragging = bench.median(|frame| vec![Event::PointerMoved(to(frame))]);
    let dropping = bench.button(to(FRAMES), false);
    assert!(bench.editor.session().can_undo(), "the drag moved nothing");

    // Each key renames the machine, so the text parses and the picture is made anew.
    for pressed in [true, false] {
        bench.button(pos2(130.0, 54.0), pressed);
    }
    let typing = bench.median(|_| vec![Event::Text("x".to_owned())]);
    assert!(bench.editor.session().drawing().chart().name().contains("xxx"), "nothing was typed");
    [idle, dragging, dropping, typing]
}

fn main() {
    let [small, large] = [50, 500].map(times);
    println!("ms a frame   50 states  500 states  ratio");
    for (at, name) in ["idle", "dragging", "dropping", "typing"].into_iter().enumerate() {
        println!(
            "{name:<12} {:>9.2} {:>11.2} {:>6.1}",
            small[at],
            large[at],
            large[at] / small[at]
        );
    }
}
