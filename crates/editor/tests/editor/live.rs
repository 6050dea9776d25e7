//! The editor beside a game that reloads its chart.

use std::time::Duration;

use egui::Key;
use fsm_core::hot::{Hot, Reloader};
use fsm_editor::Start;
use fsm_record::{Recorder, Track};
use fsm_ui::Game;

use crate::driver::App;

fsm_core::machine! {
    machine Sentry {
        event alarm;
        state Idle { on alarm -> Alert; }
        state Alert { on alarm -> Idle; }
    }
}

const FILE: &str = "\
machine Sentry {
    event alarm;
    state Idle { on alarm -> Alert; }
    state Alert { on alarm -> Idle; }
}
";

struct Keep {
    recorder: Recorder,
    reloader: Reloader<Sentry>,
    sentries: Vec<(Hot<Sentry>, Track)>,
}

impl Keep {
    /// Plays until the editor shows `words`.
    fn play_until(&mut self, app: &mut App, words: &str) {
        let is_shown = (0..3000).any(|_| {
            self.reloader.poll().for_each(drop);
            self.recorder.tick();
            self.sentries
                .iter_mut()
                .for_each(|(sentry, track)| _ = sentry.tick_with(&mut (), track));
            std::thread::sleep(Duration::from_millis(10));
            app.0.step();
            app.shows(words)
        });
        assert!(is_shown, "{words}");
    }
}

#[test]
fn it_counts_the_agents_and_tells_what_the_game_makes_of_each_save() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sentry.fsm");
    std::fs::write(&path, FILE).unwrap();
    let recorder = Recorder::flight(1 << 20);
    let address = recorder.listen("127.0.0.1:0").unwrap().to_string();
    let reloader = Reloader::<Sentry>::watching(path.to_str().unwrap());
    let sentries = ["north", "east", "south"].map(|name| {
        let mut track = recorder.track(Sentry::TABLE.source).named(name);
        (Hot::new_with(&reloader, reloader.default_vars(), &mut (), &mut track), track)
    });
    let mut keep = Keep { recorder, reloader, sentries: sentries.into() };

    let mut app = App::small(Start::at(&path).unwrap());
    app.command(Key::K);
    app.enter(&address);
    keep.play_until(&mut app, "3 in Idle");
    let (east, track) = &mut keep.sentries[1];
    _ = east.send_with(sentry::Event::Alarm, &mut (), track);
    keep.play_until(&mut app, "1 in Alert");
    assert!(app.shows("2 in Idle") && app.shows("The game runs the saved chart."));

    app.click(app.title("Alert"));
    app.reach("Enter");
    app.type_text("shout()");
    app.reach("Declare the function shout");
    assert!(app.shows("No problems") && app.shows("Save to give it your changes."));
    app.command(Key::S);
    keep.play_until(&mut app, "The game refused the saved chart");
    assert!(app.shows("`shout`"));

    std::fs::write(&path, FILE.replace("on alarm -> Idle", "after 1 -> Idle")).unwrap();
    keep.play_until(&mut app, "3 in Idle");
    assert!(app.shows("The game runs the saved chart.") && !app.shows("refused"));
    app.press("Disconnect");
    assert!(!app.shows("3 in Idle"));
}

#[test]
fn a_designer_changes_a_running_skirmish() {
    let demo = fsm_demos::Demo::find(fsm_demos::DEMOS, "skirmish").unwrap();
    let grunt = demo.samples.iter().find(|sample| sample.file == "grunt.fsm").unwrap();
    let folder = tempfile::tempdir().unwrap();
    let original = std::path::Path::new(grunt.table.file.unwrap());
    for name in ["grunt.fsm", "fighter.fsm"] {
        std::fs::copy(original.with_file_name(name), folder.path().join(name)).unwrap();
    }
    let path = folder.path().join("grunt.fsm");
    let setup = fsm_demos::Setup::new(demo).with_one_group();
    let mut run = setup.start_with(setup.recorder_options().flight(1 << 20));
    let address = run.recorder().listen("127.0.0.1:0").unwrap().to_string();
    let mut app = App::small(Start::at(&path).unwrap());
    let ctx = app.0.ctx.clone();
    app.0.state_mut().connect(&ctx, Game { address, ..Game::default() });
    let play_until = |app: &mut App, run: &mut fsm_demos::Run, words: &str| {
        let is_shown = (0..3000).any(|_| {
            run.advance_to(run.recorder().now() + 1);
            std::thread::sleep(Duration::from_millis(10));
            app.0.step();
            app.shows(words)
        });
        assert!(is_shown, "{words}");
    };
    play_until(&mut app, &mut run, "The game runs the saved chart.");

    app.press("Declarations");
    app.reach("Add a constant");
    app.enter("PATIENCE_OF_A_SAINT");
    app.command(Key::S);
    assert!(app.shows("The game runs another version"));
    run.reload(&fsm_chart::read_with_libraries(&path).unwrap()).unwrap();
    play_until(&mut app, &mut run, "The game runs the saved chart.");

    app.reach("Add a function");
    app.enter("taunt");
    app.command(Key::S);
    run.reload(&fsm_chart::read_with_libraries(&path).unwrap()).unwrap_err();
    play_until(&mut app, &mut run, "`taunt` is not a function that the game supplies");

    app.press("fighter.fsm");
    app.key(Key::F);
    play_until(&mut app, &mut run, " in Hunt.");
}
