//! Times the inspector's frames on a recording, without the graphics card's part.
//!
//! `cargo run --release -p fsm-inspector --example frame_speed -- run.fsmrec`

use std::path::PathBuf;
use std::time::{Duration, Instant};

use egui::{Context, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, pos2, vec2};
use fsm_demos::{DEMOS, Setup};
use fsm_inspector::Inspector;
use fsm_inspector::files::{Loading, Start};

const FRAMES: u16 = 400;

struct Bench {
    ctx: Context,
    inspector: Inspector,
}

impl Bench {
    /// Runs a frame, and gives its time in milliseconds.
    fn frame(&mut self, events: Vec<Event>) -> f64 {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0)));
        let (input, start) =
            (RawInput { screen_rect, events, ..RawInput::default() }, Instant::now());
        let output = self.ctx.run_ui(input, |ui| self.inspector.show(ui));
        self.ctx.tessellate(output.shapes, 1.0);
        { output.textures_delta }.clear();
        start.elapsed().as_secs_f64() * 1000.0
    }

    fn report(&mut self, name: &str, frames: u16, events: impl Fn(u16) -> Vec<Event>) {
        let mut times: Vec<f64> = (0..frames).map(|frame| self.frame(events(frame))).collect();
        times.sort_by(f64::total_cmp);
        let [median, high] = [50, 95].map(|percent| times[times.len() * percent / 100]);
        println!("{name:<12} {median:>7.1} {high:>7.1}");
    }

    fn cursor(&self) -> u64 {
        self.inspector.session().playback().cursor()
    }
}

fn button(pos: Pos2, pressed: bool) -> Vec<Event> {
    let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
    vec![Event::PointerMoved(pos), Event::PointerButton { pos, button, pressed, modifiers }]
}

fn press(key: Key) -> Vec<Event> {
    let modifiers = Modifiers::NONE;
    vec![Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers }]
}

fn main() -> Result<(), String> {
    let path = PathBuf::from(std::env::args_os().nth(1).ok_or("name a recording of a crowd")?);
    let start = Instant::now();
    let loading = Loading::begin(path.into(), Start { tick: Some(0), ..Start::default() });
    let session = loading.wait(Duration::MAX).ok_or("it did not open")??.session;
    println!("opened in {} ms", start.elapsed().as_millis());

    let ctx = Context::default();
    let inspector = Inspector::new(&ctx, session, Setup::new(&DEMOS[0]));
    let mut bench = Bench { ctx, inspector };
    println!("first frame in {:.0} ms\nms a frame    median    95th", bench.frame(Vec::new()));
    bench.report("paused", FRAMES, |_| Vec::new());

    // Along the lowest plot, there and back, with the whole run in view.
    let along = |frame: u16| pos2(1220.0 - 5.4 * f32::from(frame.abs_diff(FRAMES / 2)), 1040.0);
    bench.frame(button(along(0), true));
    bench.report("scrubbing", FRAMES, |frame| vec![Event::PointerMoved(along(frame))]);
    bench.frame(button(along(FRAMES), false));
    assert!(bench.cursor() > 0, "the drag did not move the cursor");

    bench.frame(press(Key::Space));
    bench.report("playing", FRAMES, |_| Vec::new());
    bench.frame(press(Key::Space));

    let row = |frame: u16| pos2(1700.0, 240.0 + 22.0 * f32::from(frame));
    let first = bench.inspector.session().agent().id();
    let mut times = Vec::new();
    for pos in (0..21).map(row) {
        bench.frame(button(pos, true));
        times.push(bench.frame(button(pos, false)) + bench.frame(Vec::new()));
    }
    assert_ne!(bench.inspector.session().agent().id(), first, "the clicks selected nobody");
    times.sort_by(f64::total_cmp);
    println!("another agent in {:.0} ms", times[times.len() / 2]);

    // Only Linux has this file.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    if let Some(peak) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
        println!("peak memory {}", peak.trim());
    }
    Ok(())
}
