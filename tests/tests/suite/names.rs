//! A chart may use any names, and `machine!` may stand anywhere.

fsm_core::machine! {
    /// Named like everything that the generated code uses.
    #[allow(dead_end, unused)]
    machine Step {
        enum Option { Some, None }
        enum Vars { Self, r#type }
        enum H { O }
        enum u8 { usize }

        var type: Option = Option::None;
        var self: Vars = Vars::Self;
        var slots: H = H::O;

        event go_home(self: i32, r#fn: Option);
        event GoHome "the \"other\" one";
        event _1;
        event loop;

        fn send(host: Option) -> Option;
        fn call();

        state Patrol {
            state Wait { on go_home(n, maybe) -> Search { type = send(maybe); call(); } }
        }
        state Search {
            state Wait { on GoHome -> Self; }
        }
        state Self { on _1 | loop -> M; }
        state M;
    }
}

fsm_core::machine! {
    machine 村民 {
        event 走;
        state 闲逛 { on 走 -> 家; }
        final 家;
    }
}

impl step::Host for Vec<&str> {
    fn send(&mut self, _: step::Option) -> step::Option {
        self.push("send");
        step::Option::Some
    }

    fn call(&mut self) {
        self.push("call");
    }
}

#[test]
fn keywords_and_repeated_names_are_mangled() {
    let mut calls = Vec::new();
    let waiting: fsm_core::At<step::state::PatrolWait, _> =
        Step::start(Default::default(), &mut calls);
    let searching =
        waiting.send(step::event::GoHome { self_: 1, r#fn: step::Option::None }, &mut calls);
    assert_eq!(
        (searching.vars().r#type, searching.vars().self_),
        (step::Option::Some, step::Vars_::Self_)
    );
    let last = searching.send(step::event::GoHome_, &mut calls).send(step::event::Loop, &mut calls);
    assert_eq!((last.machine().state(), calls), (Some(step::State::M), vec!["send", "call"]));
}

#[test]
fn a_name_with_no_case_gets_a_module_of_its_own() {
    assert!(
        村民::start(Default::default(), &mut ())
            .send(村民_::event::走, &mut ())
            .machine()
            .is_ended()
    );
}

#[test]
fn it_works_inside_a_function_and_under_macro_rules() {
    macro_rules! doubler {
        ($name:ident, $state:ident, $ty:ty, $start:expr) => {
            fsm_core::machine! {
                machine $name {
                    var total: $ty = $start * 2;
                    state $state { update { total -= -1; } }
                }
            }
        };
    }
    doubler!(Counter, Counting, i32, 1 + 2);
    assert_eq!(Counter::start(Default::default(), &mut ()).tick(&mut ()).vars().total, 7);
}

#[test]
fn an_inline_chart_carries_tidy_source() {
    assert_eq!(
        村民::TABLE.source,
        "machine 村民 {\n    event 走;\n    state 闲逛 {\n        on 走 -> 家;\n    }\n    final 家;\n}\n"
    );
    assert!(Step::TABLE.source.starts_with("/// Named like everything"));
}

/// A chart in which everything has one name, beside code that names the crates.
macro_rules! all_called {
    ($($name:ident => $machine:ident),* $(,)?) => {$({
        fsm_core::machine! {
            machine $name {
                enum $name { $name, Other }
                var $name: $name = $name::$name;
                event $name($name: $name);
                fn $name($name: $name) -> $name;
                state $name {
                    on $name(it) if $name(it) != $name -> Last { send $name(it) after 2; }
                    after 3 -> Last;
                }
                final Last;
            }
        }
        use std::mem::size_of;
        assert!(size_of::<$machine>() > core::mem::size_of::<()>());
        assert_eq!($machine::TABLE.name, stringify!($name));
    })*};
}

#[test]
fn no_name_hides_a_crate_or_an_item_that_generated_code_needs() {
    all_called! {
        fsm_core => fsm_core_, FsmCore => FsmCore, core => core_, std => std_, Std => Std,
        Option => Option, None => None, Some => Some, Result => Result, Ok => Ok,
        Default => Default, Clone => Clone, Sized => Sized, Machine => Machine, Host => Host_,
        fsm => fsm, rt => rt, imp => imp_, u8 => u8, u32 => u32, usize => usize, isize => isize,
        str => str, drop => drop, clone => clone, sort => sort, other => other, M => M,
    }
}

#[test]
fn a_machine_in_a_file_may_be_named_like_a_primitive() {
    fsm_core::machine!("tests/suite/u8.fsm");
    assert_eq!(u8::TABLE.name, "u8");
}
