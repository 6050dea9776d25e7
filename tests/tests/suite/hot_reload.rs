use std::fs;
use std::path::Path;

use fsm_core::hot::{FileWatch, Hot, NoticeKind, Reloader};
use fsm_core::interpreter::{Program, load};
use fsm_record::Recorder;

fsm_core::machine! {
    machine Sentry {
        var steps: i32 = 0;
        var stride: i32 = 1;
        event halt;

        state Duty {
            on halt -> Rest;
            state Look { after 1 -> Walk; }
            state Walk { update { steps += stride; } after 10 -> Look; }
        }
        state Rest { after 5 -> Duty; }
    }
}
use sentry::{Event, State, state};

const SOURCE: &str = "machine Sentry {
    var steps: i32 = 0;
    var stride: i32 = 1;
    event halt;
    state Duty {
        on halt -> Rest;
        state Look { after 1 -> Walk; }
        state Walk { update { steps += stride; } after 10 -> Look; }
    }
    state Rest { after 5 -> Duty; }
}";

/// One that has taken two steps.
fn walking(reloader: &Reloader<Sentry>) -> Hot<Sentry> {
    let mut sentry = Hot::new(reloader, reloader.default_vars(), &mut ());
    (0..3).for_each(|_| _ = sentry.tick(&mut ()));
    sentry
}

fn notices(reloader: &Reloader<Sentry>) -> Vec<(NoticeKind, String)> {
    reloader.poll().map(|notice| (notice.kind(), notice.to_string())).collect()
}

fn next_notice(reloader: &Reloader<Sentry>) -> (NoticeKind, String) {
    let looks = (0..100).map(|_| (std::thread::sleep(FileWatch::PAUSE), notices(reloader)).1);
    looks.flatten().next().expect("the change is noticed")
}

#[test]
fn saving_the_file_changes_the_running_machine_unless_the_chart_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("哨兵 1.fsm");
    fs::write(&path, Sentry::TABLE.source).unwrap();
    let reloader = Reloader::watching(path.to_str().unwrap());
    let mut sentry = walking(&reloader);
    fs::write(&path, SOURCE.replace("+= stride", "+= 10 * stride")).unwrap();
    let mut step = || (sentry.tick(&mut ()), sentry.vars().steps).1;
    assert_eq!((next_notice(&reloader).0, step()), (NoticeKind::Reloaded, 12));

    for (broken, cause, steps) in [
        (Some(SOURCE.replace("-> Rest", "-> Rust")), "哨兵 1.fsm:6:20", 22),
        (
            Some(SOURCE.replace("event halt;", "event halt; fn wave();")),
            "`wave` is not a function",
            32,
        ),
        (None, "cannot read", 42),
    ] {
        broken.map_or_else(|| fs::remove_file(&path), |text| fs::write(&path, text)).unwrap();
        let (kind, text) = next_notice(&reloader);
        assert!(text.contains(cause), "{text}");
        assert_eq!((kind, step()), (NoticeKind::Refused, steps));
    }

    fs::write(&path, SOURCE).unwrap();
    assert_eq!((next_notice(&reloader).0, step()), (NoticeKind::Reloaded, 43));
    assert_eq!(notices(&reloader), []);
}

#[test]
fn a_game_that_starts_after_an_edit_loads_a_save_of_the_edited_chart() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sentry.fsm");
    let edited = SOURCE.replace("Walk", "March");
    let first_run = Reloader::unwatched();
    first_run.load(&edited).unwrap();
    let mut sentry = Hot::<Sentry>::new(&first_run, first_run.default_vars(), &mut ());
    (0..2).for_each(|_| _ = sentry.tick(&mut ()));
    assert!(Sentry::restore(&sentry.save()).is_err());

    fs::write(&path, edited).unwrap();
    let second_run = Reloader::<Sentry>::watching(path.to_str().unwrap());
    assert_eq!(Hot::restore(&second_run, &sentry.save()).unwrap().save(), sentry.save());
    assert_eq!(notices(&second_run)[0].0, NoticeKind::Reloaded);
}

#[test]
fn a_machine_from_a_file_knows_where_that_is() {
    let file = fsm_demos::villager::Villager::TABLE.file.unwrap();
    assert!(Path::new(file).is_absolute() && Path::new(file).ends_with("villager.fsm"));
    assert_eq!(Sentry::TABLE.file, None);
}

#[test]
fn those_whose_state_is_gone_fall_back_and_are_reported_together() {
    let reloader = Reloader::unwatched();
    let mut sentries = [(); 3].map(|()| walking(&reloader));
    sentries[2].send(Event::Halt, &mut ());
    reloader.load(&SOURCE.replace("Walk", "March").replace("after 1 ", "after 2 ")).unwrap();
    sentries.iter_mut().for_each(|sentry| _ = sentry.tick(&mut ()));
    let seen = sentries.each_ref().map(|sentry| (sentry.state().unwrap(), sentry.vars().steps));
    assert_eq!(seen, [(State::Look, 2), (State::Look, 2), (State::Rest, 2)]);
    let text = "2 agents of `Sentry` fell back to `Look` in `Duty`: there is no state `Duty.Walk`, \
                and none is marked `#[was(Duty.Walk)]`";
    assert_eq!(notices(&reloader), [(NoticeKind::FellBack, text.to_owned())]);

    let [sentry, ..] = &mut sentries;
    sentry.tick(&mut ());
    assert!(sentry.state().is_none() && sentry.is_in::<state::Duty>());
}

#[test]
fn the_game_keeps_its_names_for_what_the_chart_renames() {
    let reloader = Reloader::unwatched();
    let mut sentry = walking(&reloader);
    let renamed = [("Walk", "March"), ("stride", "pace"), ("halt", "stop_now")];
    let source =
        renamed.iter().fold(SOURCE.to_owned(), |source, (old, new)| source.replace(old, new));
    let source = source
        .replace("state March", "#[was(Walk)] state March")
        .replace("var pace", "#[was(stride)] var pace")
        .replace("event stop_now", "#[was(halt)] event stop_now");
    for (stride, steps) in [(5, 7), (100, 107)] {
        sentry.vars_mut().stride = stride;
        reloader.load(&source).unwrap();
        sentry.tick(&mut ());
        assert_eq!((sentry.state(), sentry.vars().steps), (Some(State::Walk), steps));
    }
    assert!(sentry.send(Event::Halt, &mut ()).taken() && sentry.is_in::<state::Rest>());
    assert_eq!(notices(&reloader), []);
}

#[test]
fn new_and_restored_machines_have_the_latest_chart() {
    let reloader = Reloader::unwatched();
    let save = walking(&reloader).save();
    reloader
        .load(&SOURCE.replace("= 1;", "= 4; rate 30;").replace("+= stride", "-= stride"))
        .unwrap();
    assert_eq!((walking(&reloader).vars().steps, reloader.rate()), (-8, 30));
    let mut restored = Hot::restore(&reloader, &save).unwrap();
    restored.tick(&mut ());
    assert_eq!(restored.vars().steps, 1);

    restored.follow(&Reloader::unwatched());
    restored.tick(&mut ());
    assert_eq!(restored.vars().steps, 2);
}

#[test]
fn the_recording_has_the_right_chart_on_each_side_of_the_change() {
    let reloader = Reloader::<Sentry>::unwatched();
    let recorder = Recorder::options().in_memory();
    let edited =
        SOURCE.replace("state Look", "#[allow(unreachable)] state Nap; initial Look; state Look");
    let mut agents = Vec::new();
    for tick in 0..8 {
        if tick == 4 {
            reloader.load(&edited).unwrap();
        }
        if tick % 5 == 0 {
            let mut track = recorder.track(Sentry::TABLE.source);
            agents.push((Hot::new_with(&reloader, Default::default(), &mut (), &mut track), track));
        }
        recorder.tick();
        agents.iter_mut().for_each(|(sentry, track)| _ = sentry.tick_with(&mut (), track));
    }
    let recording = recorder.recording();
    let seen = |agent: usize, tick| {
        let moment = recording.agent(agents[agent].1.id()).unwrap().at(tick).unwrap();
        (moment.state_path(), moment.chart().source == edited)
    };
    let walk = |is_edited| ("Duty.Walk".to_owned(), is_edited);
    assert_eq!([seen(0, 4), seen(0, 5), seen(1, 7)], [walk(false), walk(true), walk(true)]);
}

#[test]
fn a_machine_of_any_chart_goes_on_under_any_other() {
    fsm_core::machine! { machine Blank { final Over; } }
    let reloader = Reloader::<Blank>::unwatched();
    let charts =
        (0..60).map(fsm_tests::random::plain_chart).map(|source| without_functions(&source));
    let mut machine = None;
    for source in charts {
        reloader.set_program(Program::load(&source).unwrap());
        machine.take_if(|machine: &mut Hot<Blank>| machine.is_ended());
        let machine =
            machine.get_or_insert_with(|| Hot::new(&reloader, Default::default(), &mut ()));
        (0..7).for_each(|_| _ = machine.tick(&mut ()));
        assert_eq!(Hot::restore(&reloader, &machine.save()).unwrap().save(), machine.save());
    }
    assert!(reloader.poll().any(|notice| notice.kind() == NoticeKind::FellBack));
}

/// Its states alone, each with a timer and a history where it can have one.
fn without_functions(source: &str) -> String {
    use fsm_core::{StateId, StateKind};
    fn write(chart: &fsm_chart::Chart, id: StateId) -> String {
        let state = &chart[id];
        let name = &chart[id].decl.name;
        let inside: String = chart.substates(id).map(|child| write(chart, child)).collect();
        let next = &chart[StateId::at(1 + id.index() * 7 % (chart.states.len() - 1))].decl.name;
        let body = format!("{{ {inside} after {} -> {next}; }}", 1 + id.index() % 5);
        match state.kind {
            _ if id == StateId::ROOT => format!("machine Blank {{ {inside} }}"),
            StateKind::History { deep } => {
                format!("history {} {name};", if deep { "deep" } else { "" })
            }
            StateKind::Final => format!("final {name};"),
            StateKind::Parallel => format!("parallel {name} {body}"),
            _ => format!("state {name} {body}"),
        }
    }
    write(&load(source).unwrap(), StateId::ROOT)
}
