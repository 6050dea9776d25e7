//! A chart loaded at run time, on a compiled machine's host.

use fsm_core::interpreter::{Interpreted, Program};

fsm_core::machine! {
    machine Actor {
        enum Clip { Idle, Walk, Run }
        var clip: Clip = Clip::Idle;
        var speed: i32 = 1;
        event rest;
        event go(how: Clip);
        fn pick() -> Clip;
        fn play(clip: Clip);

        state Still { on go(how) -> Moving { clip = how; play(pick()); } }
        state Moving { on rest -> Still { speed = 0; } }
    }
}
use actor::Clip;

/// Borrows from the world, as a host may.
struct Stage<'a>(&'a mut Vec<Clip>);

impl actor::Host for Stage<'_> {
    fn pick(&mut self) -> Clip {
        Clip::Run
    }

    fn play(&mut self, clip: Clip) {
        self.0.push(clip);
    }
}

#[test]
fn everything_is_matched_by_name_whatever_its_order() {
    let program = Program::<Actor>::load(
        "machine Actor {
            fn play(clip: Clip);
            fn pick() -> Clip;
            event go(how: Clip);
            var added: bool = true;
            var speed: i32 = 5;
            var clip: Clip = Clip::Walk;
            enum Clip { Run, Idle, Walk }
            state Waiting { on go(how) if added && how == Clip::Idle -> Moving { play(clip); play(pick()); clip = how; } }
            state Moving { on _ { speed *= 2; } }
        }",
    )
    .unwrap();
    let mut played = Vec::new();
    let mut actor = Interpreted::new(&program, program.default_vars(), &mut Stage(&mut played));
    assert!(actor.send(actor::event::Go { how: Clip::Idle }, &mut Stage(&mut played)).taken());
    actor.vars_mut().speed += 1;
    actor.send(actor::event::Rest, &mut Stage(&mut played));
    assert_eq!(played, [Clip::Walk, Clip::Run]);
    assert_eq!(*actor.vars(), actor::Vars { clip: Clip::Idle, speed: 12 });
    assert!(actor.is_in::<actor::state::Moving>() && !actor.is_in::<actor::state::Still>());
}

#[test]
fn whatever_the_game_lacks_is_named_at_once() {
    let error = Program::<Actor>::load(
        "machine Actor { enum Clip { Idle, Fly } var speed: f32 = 1.0; event rest(long: bool); fn sing(); fn pick() -> i32; state Still; }",
    );
    let messages: Vec<_> = error.unwrap_err().list().iter().map(|it| it.message.clone()).collect();
    assert_eq!(
        messages,
        [
            "`Clip` has other variants in the game",
            "`sing` is not a function that the game supplies",
            "`pick` has other types in the game",
            "`rest` has other types in the game",
            "`speed` has another type in the game",
        ]
    );
}
