//! Stepping allocates nothing. For compiled machines, `tests/no-std` links one with no allocator at all.

use allocation_counter::measure;
use fsm_core::interpreter::{Interpreted, Interpreter, Program, load};
use fsm_core::{FaultKind, FnId, Value};
use fsm_tests::{Dice, random};

#[test]
fn an_interpreter_and_its_clone_step_any_chart_without_allocating() {
    for seed in 0..100 {
        let chart = load(&random::chart(seed)).unwrap();
        let mut inputs = Dice::new(seed);
        let mut answers = Dice::new(!seed);
        let mut host = |id: FnId, _: &[Value]| chart[id].result.map(|ty| answers.value(ty));
        let calls: Vec<_> = (0..60).map(|_| inputs.event(&chart)).collect();
        let first = Interpreter::start(chart.clone(), &[], &mut host, &mut ());
        for mut machine in [first.clone(), first] {
            let counted = measure(|| {
                for call in &calls {
                    let report = match call {
                        Some((event, payload)) => machine.send(*event, payload, &mut host, &mut ()),
                        None => machine.tick(&mut host, &mut ()),
                    };
                    // More of a livelock is slow, and shows nothing new.
                    if report.fault().is_some_and(|it| it.kind == FaultKind::TooManySteps) {
                        break;
                    }
                }
                machine.stop(&mut host, &mut ());
            });
            assert_eq!(counted.count_total, 0, "{}", chart.source);
        }
    }
}

fsm_core::machine! {
    machine Archer {
        enum Arrow { Plain, Fire }
        var shots: i32 = 0;
        event order(arrow: Arrow, count: i32);
        fn loose(arrow: Arrow, count: i32);

        state Wait { on order(arrow, count) -> Rest { loose(arrow, count); shots += count; } }
        state Rest { after 2 -> Wait; }
    }
}

struct Bow;

impl archer::Host for Bow {
    fn loose(&mut self, _: archer::Arrow, _: i32) {}
}

#[test]
fn neither_form_allocates_on_the_games_own_types() {
    let order = archer::event::Order { arrow: archer::Arrow::Fire, count: 2 };
    let reordered = Archer::TABLE.source.replace("Plain, Fire", "Fire, Plain");
    assert_ne!(reordered, Archer::TABLE.source);
    let program = Program::<Archer>::load(&reordered).unwrap();
    let mut compiled = Archer::new(archer::Vars::default(), &mut Bow);
    let mut interpreted = Interpreted::new(&program, program.default_vars(), &mut Bow);
    let counted = measure(|| {
        for _ in 0..10 {
            compiled.send(order, &mut Bow);
            compiled.tick(&mut Bow);
            interpreted.vars_mut().shots += 1;
            interpreted.send(order, &mut Bow);
            interpreted.tick(&mut Bow);
        }
    });
    assert_eq!((counted.count_total, compiled.vars().shots, interpreted.vars().shots), (0, 10, 20));
}
