//! That a restored machine goes on exactly as the saved one, in either form, is tested on random
//! charts in `agreement.rs`.

use fsm_core::interpreter::{Interpreter, load};
use fsm_core::{EventId, FnId, Id, Save, Value};
use fsm_tests::Dice;
use serde_json::json;

fsm_core::machine! {
    machine Cook {
        enum Mood { Calm, Cross }
        var heat: f32 = 0.0;
        var guest: id = none;
        var mood: Mood = Mood::Calm;
        event call(by: id);
        event back;
        event ready(dishes: i32, to: id);

        state Work {
            history deep Again;
            on call(by) -> Away {
                guest = by;
                mood = Mood::Cross;
                heat = 1.0 / 0.0;
                send ready(3, by) after 9;
            }
            state Chop { after 1 -> Stir; }
            state Stir { after 5 -> Chop; }
        }
        state Away {
            var sighs: i32 = 0;
            on back | ready -> Again;
            #[allow(preempted)]
            on tick if elapsed() > 0 && mood == Mood::Cross for 40 -> Again;
            after 1 { sighs += 1; }
            after 20 -> Work;
        }
    }
}
use cook::{Event, Mood, State, Vars};

const GUEST: Id = Id(u64::MAX - 1);

fn away() -> Cook {
    let mut cook = Cook::new(Default::default(), &mut ());
    cook.tick(&mut ());
    cook.send(Event::Call { by: GUEST }, &mut ());
    cook.tick(&mut ());
    cook
}

fn idle(_: FnId, _: &[Value]) -> Option<Value> {
    None
}

/// The leaves after each of the next ticks.
fn story(machine: &mut Interpreter, ticks: usize) -> String {
    let leaves = (0..ticks).map(|_| {
        machine.tick(&mut idle, &mut ());
        machine.leaves().map(|leaf| machine.chart().path(leaf)).collect::<Vec<_>>().join("+")
    });
    leaves.collect::<Vec<_>>().join(" ")
}

/// Saves a machine of `old` after three ticks, and gives its next four in `new`, or the error.
fn across(old: &str, new: &str) -> String {
    let chart = |body| load(&format!("machine M {{ {body} }}")).unwrap();
    let mut machine = Interpreter::start(chart(old), &[], &mut idle, &mut ());
    story(&mut machine, 3);
    match Interpreter::restore(chart(new), &machine.save()) {
        Ok(mut restored) => story(&mut restored, 4),
        Err(error) => error.to_string().replace("this save does not fit `M`: ", ""),
    }
}

/// Each file was written by the first release with its version. They are never written again.
#[test]
fn released_saves_load_in_every_format() {
    let saves: [Save; 6] = [
        serde_json::from_str(include_str!("../../fixtures/cook-v1.json")).unwrap(),
        ron::from_str(include_str!("../../fixtures/cook-v1.ron")).unwrap(),
        postcard::from_bytes(include_bytes!("../../fixtures/cook-v1.postcard")).unwrap(),
        serde_json::from_str(include_str!("../../fixtures/cook-v2.json")).unwrap(),
        ron::from_str(include_str!("../../fixtures/cook-v2.ron")).unwrap(),
        postcard::from_bytes(include_bytes!("../../fixtures/cook-v2.postcard")).unwrap(),
    ];
    for save in saves {
        assert_eq!(Cook::restore(&save).unwrap().save(), away().save());
        let with_more = (save.clone(), 77);
        assert_eq!(postcard::from_bytes(&postcard::to_stdvec(&with_more).unwrap()), Ok(with_more));
        assert_eq!(save.enclosed::<Cook>().unwrap(), [Event::Back]);
        let mut cook = Cook::restore(&save).unwrap();
        assert_eq!(*cook.vars(), Vars { heat: f32::INFINITY, guest: GUEST, mood: Mood::Cross });
        let states = [(); 8].map(|()| (cook.tick(&mut ()), cook.state().unwrap()).1);
        assert_eq!(states[6..], [State::Away, State::Stir]);
    }
}

#[test]
fn a_machine_goes_through_every_format() {
    let cook = away();
    let copies: [Cook; 3] = [
        serde_json::from_str(&serde_json::to_string(&cook).unwrap()).unwrap(),
        ron::from_str(&ron::to_string(&cook).unwrap()).unwrap(),
        postcard::from_bytes(&postcard::to_stdvec(&cook).unwrap()).unwrap(),
    ];
    assert_eq!(copies.map(|copy| copy.save()), [(); 3].map(|()| cook.save()));
}

#[test]
fn a_clone_is_a_rollback_point() {
    let mut cook = away();
    let point = away().clone();
    let run =
        |cook: &mut Cook| (0..30).map(|_| (cook.tick(&mut ()), cook.save())).collect::<Vec<_>>();
    let first = run(&mut cook);
    cook.clone_from(&point);
    assert_eq!(run(&mut cook), first);
}

#[test]
fn a_compiled_machine_follows_every_kind_of_rename() {
    fsm_core::machine! {
        #[was(Cook)]
        machine Chef {
            enum Temper { Sunny, Cross }
            var stars: i32 = 2;
            #[was(Away.sighs)] var groans: i32 = 0;
            #[was(heat)] var flame: f32 = 0.0;
            #[was(mood)] var temper: Temper = Temper::Sunny;
            var guest: id = none;
            var served: i32 = 0;
            #[was(ready)] event done_cooking(dishes: i32, to: id);

            state Shift {
                #[was(Away)]
                state Out {
                    on done_cooking(dishes, to) if to == guest -> Again { served = dishes; }
                    on tick if stars < groans && flame < 0.0 && temper == Temper::Sunny -> Kitchen {
                        send done_cooking(1, none) after 1;
                    }
                }
                #[was(Work)]
                state Kitchen {
                    state Chop { after 1 -> Whisk; }
                    #[was(Stir)] state Whisk { after 5 -> Chop; }
                    history deep Again;
                }
            }
        }
    }
    let mut chef: Chef = postcard::from_bytes(&postcard::to_stdvec(&away()).unwrap()).unwrap();
    assert_eq!(chef.state(), Some(chef::State::Out));
    (0..8).for_each(|_| _ = chef.tick(&mut ()));
    let temper = chef::Temper::Cross;
    let vars =
        chef::Vars { stars: 2, groans: 1, flame: f32::INFINITY, temper, guest: GUEST, served: 3 };
    assert_eq!((chef.state(), *chef.vars()), (Some(chef::State::Whisk), vars));
}

#[test]
fn states_can_be_added_and_reordered() {
    let old = "state P { state A { after 5 -> B; } state B; }";
    for (new, expected) in [
        ("state New; state P { state B; state A { after 5 -> B; } }", "P.A P.B P.B P.B"),
        (
            "state P { state A { after 5 -> B; initial Y; state X; state Y; } state B; }",
            "P.A.Y P.B P.B P.B",
        ),
        (
            "state P { state A { initial H; history H -> Y; state X; state Y; } }",
            "P.A.Y P.A.Y P.A.Y P.A.Y",
        ),
        (
            "parallel P { state A; state B { state C { after 2 -> D; } state D; } }",
            "P.A+P.B.C P.A+P.B.D P.A+P.B.D P.A+P.B.D",
        ),
        ("state P { state B; }", "there is no state `P.A`, and none is marked `#[was(P.A)]`"),
        (
            "state P { state A; #[was(A)] state Z; }",
            "by `#[was]`, the state `P.A` could be `A` or `Z`",
        ),
    ] {
        assert_eq!(across(old, new), expected, "{new}");
    }
    let twins = "state A; #[was(A)] state Z;";
    assert_eq!(across(twins, twins), "A A A A");
    assert_eq!(
        across("parallel P { state A; state B; }", "state P { state A; state B; }"),
        "`P` would have 2 active children, and needs 1"
    );
}

#[test]
fn timers_and_counts_go_by_what_they_are_and_not_by_their_place() {
    let chart = |rows| format!("var n: i32 = 5; state A {{ {rows} }} state B; state C;");
    let spent = "after 2 { n = 0; } after 6 -> B;";
    let computed = "after n -> B; after n + 1 -> C;";
    let counts = "on tick if n > 9 for 2 -> C; on tick if n > 0 for 5 -> B;";
    for (old, new, expected) in [
        ("after 5 -> B; after 6 -> C;", "after 6 -> C; after 5 -> B;", "A B B B"),
        (computed, "after n + 1 -> C; after n -> B;", "A B B B"),
        ("after 5 -> B;", "after 7 -> B;", "A A A B"),
        ("after 5 -> B;", "after 2 -> B;", "B B B B"),
        ("after 9 -> B;", "after 3 -> C; after 9 -> B;", "A A C C"),
        ("after 4 -> C; after 6 -> B;", "after 6 -> B;", "A A B B"),
        (spent, "after 7 -> B; after 1 -> C;", "A A A B"),
        (spent, "after 7 -> B;", "the timers of `A` have changed in both delay and number"),
        (counts, "on tick if n > 0 for 6 -> B; on tick if n > 1 for 4 -> C;", "A A B B"),
        (counts, "on tick if n > 1 for 4 -> B;", "A A A B"),
    ] {
        assert_eq!(across(&chart(old), &chart(new)), expected, "{old} to {new}");
    }
}

#[test]
fn a_shallow_history_does_not_mind_what_changes_deeper() {
    let chart = |inner| {
        format!(
            "state P {{ history H; state A {{ after 1 -> B; }} state B {{ state {inner}; }} after 2 -> Q; }}
             state Q {{ after 3 -> H; }}"
        )
    };
    assert_eq!(across(&chart("Old"), &chart("New")), "Q P.B.New P.B.New Q");
}

#[test]
fn a_history_that_moves_to_the_top_remembers_nothing() {
    fsm_core::machine! {
        machine Unwrapped {
            history H;
            state A { after 9 -> B; }
            state B { after 9 -> Q; }
            state Q { after 1 -> H; }
        }
    }
    let old = "machine Unwrapped {
        state P { history H; state A { after 1 -> B; } state B { after 1 -> Q; } }
        state Q { after 1 -> H; }
    }";
    let mut old = Interpreter::start(load(old).unwrap(), &[], &mut idle, &mut ());
    assert_eq!(story(&mut old, 2), "P.B Q");
    let (mut new, _) = Unwrapped::restore_lossy(&old.save());
    new.tick(&mut ());
    assert_eq!(new.state(), Some(unwrapped::State::A));
}

#[test]
fn ids_are_remapped_wherever_they_are() {
    let mut save = away().save();
    save.enclose::<Cook>(Event::Call { by: GUEST });
    save.enclose::<Cook>(Event::Call { by: Id::NONE });
    save.remap_ids(|id| Id(u64::MAX - id.0 + 6));
    let json = serde_json::to_value(&save).unwrap();
    assert_eq!(json["waiting"][0], json!([8, { "Event": ["ready", ["3", "#7"]] }]));
    assert_eq!(Cook::restore(&save).unwrap().vars().guest, Id(7));
    assert_eq!(save.enclosed::<Cook>().unwrap(), [Id(7), Id::NONE].map(|by| Event::Call { by }));
}

#[test]
fn what_the_chart_has_dropped_is_refused_until_it_is_forgotten() {
    let chart = load(
        "machine Cook { state Away; state Work { history deep H; state Chop; } var heat: f32 = 0.0;
         var guest: id = none; }",
    )
    .unwrap();
    let mut save = away().save();
    for name in ["Away.sighs", "mood", "Work.Stir", "ready"] {
        let error = Interpreter::restore(chart.clone(), &save).unwrap_err().to_string();
        assert!(error.contains(&format!("`{name}`")), "{error}");
        save.forget(name);
    }
    assert_eq!(story(&mut Interpreter::restore(chart, &save).unwrap(), 1), "Away");
}

#[test]
fn an_edit_to_the_chart_does_not_excuse_a_save_that_contradicts_itself() {
    let chart = load(&Cook::TABLE.source.replacen("event back;", "event back; event added;", 1));
    let mut save = serde_json::to_value(away()).unwrap();
    save["active"] = json!(["Work.Chop"]);
    let refused = Interpreter::restore(chart.unwrap(), &serde_json::from_value(save).unwrap());
    let error = refused.unwrap_err().to_string();
    assert!(error.ends_with("`Away` is counting ticks but is not active"), "{error}");
}

#[test]
fn an_impossible_save_says_why() {
    let timer = json!([1, { "Timer": ["Away", "20"] }]);
    let ready = json!([1, { "Event": ["ready", ["1", "#none"]] }]);
    for (field, value, cause) in [
        ("version", json!(3), "it has format version 3, and this release reads up to 2"),
        ("machine", json!("Guard"), "it is of the machine `Guard`"),
        (
            "active",
            json!(["Away", "Work.Chop"]),
            "`Cook` would have 2 active children, and needs 1",
        ),
        ("active", json!(["Work"]), "`Work` would have 0 active children, and needs 1"),
        ("active", json!(["Work.Again"]), "there is no state `Work.Again`"),
        ("active", json!(["Work.Chop"]), "`Away` is counting ticks but is not active"),
        ("active", json!([]), "`Away` is counting ticks but is not active"),
        ("vars", json!({ "heat": "hot" }), "`heat` cannot hold `hot`"),
        ("vars", json!({ "guest": "7" }), "`guest` cannot hold `7`"),
        ("vars", json!({}), "it has no value for `"),
        ("elapsed", json!({ "Away": -1 }), "`Away` cannot have a count of -1 ticks"),
        ("history", json!({ "Work": ["Away"] }), "`Away` is not inside `Work`"),
        ("history", json!({ "Away": [] }), "`Away` has no history"),
        ("waiting", json!([timer, timer]), "`Away` has no timer `after 20` left to arm"),
        ("waiting", json!(vec![ready; 17]), "there is no room for another delayed `ready`"),
        ("waiting", json!([[1, { "Event": ["ready", []] }]]), "`ready` has a payload of 0"),
        ("waiting", json!([[1, { "Event": ["back", []] }]]), "the chart never delays `back`"),
    ] {
        let mut save = serde_json::to_value(away()).unwrap();
        save[field] = value;
        let error = serde_json::from_value::<Cook>(save).unwrap_err().to_string();
        assert!(error.starts_with(&format!("this save does not fit `Cook`: {cause}")), "{error}");
    }
}

#[test]
fn a_save_of_any_chart_is_refused_by_another_or_runs_on_it() {
    for seed in 0..60 {
        let chart = load(&fsm_tests::random::chart(seed)).unwrap();
        let mut dice = Dice::new(seed);
        let mut machine = Interpreter::start(chart.clone(), &[], &mut idle, &mut ());
        for _ in 0..12 {
            machine.send(EventId::at(dice.below(3)), &[], &mut idle, &mut ());
            story(&mut machine, dice.below(3));
        }
        let save = machine.save();
        let other = load(&fsm_tests::random::chart(seed + 1)).unwrap();
        _ = Interpreter::restore(other, &save).map(|mut restored| story(&mut restored, 5));
        assert_eq!(
            story(&mut Interpreter::restore(chart, &save).unwrap(), 20),
            story(&mut machine, 20)
        );
    }
}
