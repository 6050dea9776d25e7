//! Opening recordings and logs, and the list of recent ones.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use fsm_inspector::Inspector;
use fsm_inspector::files::{InputFile, Loaded, Loading, Start};

use crate::widgets::{App, click, enter, painted, paused_at, settle};
use crate::{setup, villager};

const LOG: &str = "tick,agent,state\n0,ann,Idle\n0,bob,Idle\n5,bob,Walk\n9,ann,Walk\n";

fn write(folder: &Path, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
    std::fs::write(folder.join(name), content).unwrap();
    folder.join(name)
}

fn load(source: InputFile, agent: Option<&str>) -> Result<Loaded, String> {
    let start = Start { agent: agent.map(str::to_owned), tick: None };
    Loading::begin(source, start)
        .wait(Duration::MAX)
        .unwrap()
        .map_err(|problem| problem.to_string())
}

#[test]
fn saving_an_opened_recording_suggests_another_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.fsmrec");
    let mut app = paused_at(10);
    app.state().session().unwrap().recording().save(&path).unwrap();
    click(&mut app, "Open…");
    enter(&mut app, &path.to_string_lossy());
    click(&mut app, "Save…");
    click(&mut app, "Save");
    settle(&mut app);
    assert!(folder.path().join("run.copy.fsmrec").is_file());
}

#[test]
fn a_log_opens_with_a_chart_of_any_format_and_the_agent_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let path = write(folder.path(), "game.csv", LOG);
    let scxml = r#"<scxml xmlns="http://www.w3.org/2005/07/scxml">
        <state id="Idle"/><state id="Walk"/><state id="Unseen"/></scxml>"#;
    let text = "machine M { state Idle; state Walk; state Unseen; }";
    for (name, chart) in [("m.scxml", scxml), ("m.fsm", text)] {
        let chart = Some(write(folder.path(), name, chart));
        let session =
            load(InputFile { chart, ..path.clone().into() }, Some("bob")).unwrap().session;
        assert!(session.chart().state_at("Unseen").is_some());
        assert_eq!(session.agent_list().label(session.agent().id()), "bob");
    }
    let chart = Some(write(folder.path(), "bad.fsm", "machine M { state }"));
    assert!(
        load(InputFile { chart, ..path.clone().into() }, None)
            .err()
            .unwrap()
            .contains("bad.fsm:1:")
    );
    assert_eq!(
        load(path.into(), Some("cy")).err().unwrap(),
        "there is no agent `cy`; the agents are: ann, bob"
    );
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|cause| cause.to_string())
    }
}

#[test]
fn a_dropped_file_opens_with_its_warnings_or_leaves_the_run_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = paused_at(7);
    let cut = format!("{LOG}12,an");
    for (content, told, is_demo) in [("junk", "cannot open", true), (&cut, "is cut off", false)] {
        let file = Dropped(write(folder.path(), "game.csv", content));
        app.input_mut().dropped_files.push(Arc::new(file));
        settle(&mut app);
        assert!(app.query_by_label_contains(told).is_some(), "{told}");
        assert_eq!(app.state().session().unwrap().is_demo(), is_demo);
    }
}

#[test]
fn damage_is_told_as_the_file_opens() {
    let mut run = setup().start();
    let mut bytes = Vec::new();
    run.advance_to(9000);
    run.recorder().recording().write(&mut bytes).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 0xFF;
    let folder = tempfile::tempdir().unwrap();
    let mut app = paused_at(0);
    click(&mut app, "Open…");
    enter(&mut app, &write(folder.path(), "hurt.fsmrec", bytes).to_string_lossy());
    assert!(app.query_by_label_contains("is damaged. The rest is shown.").is_some());
}

#[test]
#[cfg(unix)]
fn a_file_that_is_slow_to_come_shows_progress_and_can_be_cancelled() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("slow.csv");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let mut app = paused_at(7);
    app.state_mut().wait_for(Loading::begin(pipe.into(), Start::default()));
    app.run_steps(3);
    assert!(painted(&app).contains(&"Opening"));
    click(&mut app, "Cancel");
    assert!(!painted(&app).contains(&"Opening") && app.state().session().unwrap().is_demo());
}

#[test]
fn the_next_window_has_the_recent_file_and_the_side_panel() {
    let folder = tempfile::tempdir().unwrap();
    let window = || {
        let settings = fsm_ui::Settings::kept_in(folder.path().join("settings.json"));
        let mut app = Harness::builder().with_size([1280.0, 720.0]).build_eframe(|context| {
            settings.install(&context.egui_ctx);
            Inspector::new(&context.egui_ctx, fsm_demos::DEMOS).with_session(villager())
        });
        app.run_steps(2);
        app
    };
    let mut first = window();
    click(&mut first, "Open…");
    enter(&mut first, &write(folder.path(), "game.csv", LOG).to_string_lossy());

    click(&mut first, "Side panel");

    let mut second = window();
    click(&mut second, "Recent");
    second.get_by_label_contains("game.csv").click();
    settle(&mut second);
    assert!(second.query_by_label("Doctor").is_none());
    click(&mut second, "Side panel");
    assert!(second.query_by_label_contains("Agent bob: ").is_some());
}

#[test]
fn files_from_windows_open_and_are_never_saved_over() {
    let folder = tempfile::tempdir().unwrap();
    let utf16 = |text: &str| {
        let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes))
    };
    let path = write(folder.path(), "我的 game.CSV", utf16(LOG));
    let chart = utf16("machine M {\n\tstate Idle;\n\tstate Walk;\n\tstate 村;\n}");
    let chart = Some(write(folder.path(), "我的 chart.FSM", chart));
    let session = load(InputFile { chart, ..path.clone().into() }, Some("bob")).unwrap().session;
    assert!(session.chart().state_at("村").is_some());

    // These windows have none of the system's fonts.
    let path = write(folder.path(), "game.CSV", utf16(LOG));
    let mut app = paused_at(10);
    for (button, path) in [("Open…", path.clone()), ("Save…", folder.path().join("./game.CSV"))]
    {
        click(&mut app, button);
        enter(&mut app, &path.to_string_lossy());
    }
    click(&mut app, "Replace");
    settle(&mut app);
    assert!(app.query_by_label_contains("this run was read from it").is_some());
    assert_eq!(std::fs::read(&path).unwrap(), utf16(LOG));
}

#[test]
fn a_log_with_names_of_its_own_is_asked_about_until_it_is_clear() {
    let folder = tempfile::tempdir().unwrap();
    let run = "1,red,Dig\n1,blue,Rest\n2,red,Haul\n";
    let path = write(
        folder.path(),
        "mine.csv",
        format!("cycle,crew,errand\n{run}{}", run.replace("Dig", "Blast")),
    );
    let mut app = paused_at(7);
    let source = InputFile::from(path);
    app.state_mut().present(
        &source,
        Loading::begin(source.clone(), Start::default()).wait(Duration::MAX).unwrap(),
    );
    app.run_steps(3);
    assert!(painted(&app).contains(&"Haul"));
    for (column, role) in [("cycle", "tick"), ("crew", "agent"), ("errand", "state")] {
        app.get_by_label(&format!("Role of {column}")).click();
        app.run_steps(3);
        app.get_by_label(role).click();
        app.run_steps(3);
    }
    for is_answered in [
        |app: &App| app.query_by_label("Run").is_some(),
        |app: &App| app.state().session().is_some_and(|it| !it.is_demo()),
    ] {
        app.key_press(egui::Key::Enter);
        while !is_answered(&app) {
            app.step();
        }
        app.run_steps(3);
    }
    let session = app.state().session().unwrap();
    assert_eq!(session.recording().agents().len(), 2);
    assert!(
        session.chart().state_at("Dig").is_some() && session.chart().state_at("Blast").is_none()
    );
}
