//! That a loaded machine goes on exactly as the saved one is tested in `tests/agreement`.

use serde_json::{Value, json};

fsm_core::machine! {
    machine Cook {
        var heat: f32 = 0.0;
        event call;
        event back;
        event ready(dishes: i32);

        state Work {
            history deep Again;
            on call -> Away { send ready(3) after 9; heat = 1.0 / 0.0; }
            state Chop { after 1 -> Stir; }
            state Stir { after 5 -> Chop; }
        }
        state Away {
            on back | ready -> Again;
            on tick if elapsed() > 0 for 4 -> Again;
            after 7 -> Work;
        }
    }
}

fn away() -> Cook {
    let mut cook = Cook::new(Default::default(), &mut ());
    cook.tick(&mut ());
    cook.send(cook::event::Call, &mut ());
    cook.tick(&mut ());
    cook
}

#[test]
fn a_save_names_everything() {
    assert_eq!(
        serde_json::to_value(away()).unwrap(),
        json!({
            "version": 1,
            "active": ["Away"],
            "vars": { "heat": "inf" },
            "elapsed": { "Away": 1 },
            "held": [["Away", 0, 1]],
            "history": { "Work": ["Work.Stir"] },
            "waiting": [[6, { "Timer": ["Away", 0] }], [8, { "Event": ["ready", ["3"]] }]],
        })
    );
}

#[test]
fn it_outlives_an_edit_and_a_binary_format() {
    fsm_core::machine! {
        machine Chef {
            var stars: i32 = 2;
            var heat: f32 = 0.0;
            event ready(dishes: i32);

            state Away {
                on tick if stars > 0 && heat > 0.0 for 2 -> Again { send ready(1) after 1; }
                after 7 -> Work;
            }
            state Work {
                on ready -> Away;
                state Stir { after 5 -> Chop; }
                state Chop;
                history deep Again -> Chop;
            }
        }
    }
    let mut chef: Chef = postcard::from_bytes(&postcard::to_stdvec(&away()).unwrap()).unwrap();
    chef.tick(&mut ());
    assert_eq!(
        (chef.state(), *chef.vars()),
        (Some(chef::State::Stir), chef::Vars { stars: 2, heat: f32::INFINITY })
    );
}

#[test]
fn a_save_that_does_not_fit_says_why() {
    let timer = json!([1, { "Timer": ["Away", 0] }]);
    let cases: [(&str, Value, &str); 11] = [
        ("version", json!(2), "it has format version 2, and this release reads version 1"),
        ("active", json!(["Gone"]), "there is no state `Gone`"),
        (
            "active",
            json!(["Away", "Work.Chop"]),
            "`Cook` would have 2 active children, and needs 1",
        ),
        ("active", json!(["Work"]), "`Work` would have 0 active children, and needs 1"),
        ("active", json!(["Work.Chop"]), "`Away` is counting ticks but is not active"),
        ("vars", json!({ "heat": "hot" }), "`heat` cannot hold `hot`"),
        ("history", json!({ "Work": ["Away"] }), "`Away` is not inside `Work`"),
        ("history", json!({ "Away": [] }), "`Away` has no history"),
        ("waiting", json!([timer, timer]), "`Away` has no timer number 0 left to arm"),
        (
            "waiting",
            json!([[1, { "Event": ["ready", []] }]]),
            "there is no event `ready` with such a payload",
        ),
        (
            "waiting",
            json!([[1, { "Event": ["call", []] }]]),
            "the chart never delays `call`, or has no room for so many",
        ),
    ];
    for (field, value, cause) in cases {
        let mut save = serde_json::to_value(away()).unwrap();
        save[field] = value;
        let error = serde_json::from_value::<Cook>(save).unwrap_err();
        assert_eq!(error.to_string(), format!("this save does not fit `Cook`: {cause}"));
    }
}
