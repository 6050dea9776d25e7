//! The inspector on a recording, with the whole run in view.

use std::path::Path;

use egui::{Context, Event, Key, pos2};
use fsm_inspector::Inspector;
use fsm_speed::{Clock, Outcome, open_in_inspector};

use crate::window::Window;
use crate::{report, report_times};

const FRAMES: u16 = 400;

pub fn measure(path: &Path, clock: Clock) -> Outcome {
    let (session, opening) = clock.time(|| open_in_inspector(path));
    let ctx = Context::default();
    let app = Inspector::new(&ctx, fsm_demos::DEMOS).with_session(session?);
    let mut window = Window { ctx, app, show: Inspector::show, clock };
    let first = window.frame(Vec::new());
    report("opening", format!("{opening:.0} ms, and {first:.0} for the first frame"));
    report_times("a frame, paused", &window.frames(FRAMES, |_| Vec::new()));

    // Along the lowest plot, there and back.
    let cursor = |window: &Window<Inspector>| window.app.session().unwrap().playback().cursor();
    let along = |frame: u16| pos2(1220.0 - 5.4 * f32::from(frame.abs_diff(FRAMES / 2)), 1040.0);
    window.button(along(0), true);
    let scrubbing = window.frames(FRAMES, |frame| vec![Event::PointerMoved(along(frame))]);
    window.button(along(FRAMES), false);
    let dropped_at = cursor(&window);
    (dropped_at > 0).then_some(()).ok_or("the drag did not move the cursor")?;
    report_times("a frame, scrubbing", &scrubbing);

    window.press(Key::Space);
    let playing = window.frames(FRAMES, |_| Vec::new());
    window.press(Key::Space);
    (cursor(&window) > dropped_at).then_some(()).ok_or("it did not play")?;
    report_times("a frame, playing", &playing);

    if window.app.session().unwrap().agent_list().is_crowd() {
        report_times("selecting another agent", &select_agents(&mut window)?);
    }
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    report("peak memory", peak.map_or("known only on Linux", str::trim));
    Ok(())
}

/// Clicks down the table of agents. Each time is of the click's frame and the next.
fn select_agents(window: &mut Window<Inspector>) -> Outcome<Vec<f64>> {
    let first = window.app.session().unwrap().agent().id();
    let rows = (0..21_u8).map(|row| pos2(1700.0, 240.0 + 22.0 * f32::from(row)));
    let times = Vec::from_iter(rows.map(|row| {
        window.button(row, true);
        window.button(row, false) + window.frame(Vec::new())
    }));
    let has_selected = window.app.session().unwrap().agent().id() != first;
    Ok(has_selected.then_some(times).ok_or("the clicks selected nobody")?)
}
