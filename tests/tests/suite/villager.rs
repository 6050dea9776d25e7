use fsm_core::table::Trigger;
use fsm_core::{At, Signal};
use fsm_demos::villager::outcome::HangTick;
use fsm_demos::villager::state::Sleep;
use fsm_demos::villager::{Body, HOUSE, State, Vars, Villager};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

fn body(seed: u64, speed: i32) -> Body {
    Body { x: 320, y: 240, speed, dice: Xoshiro256PlusPlus::seed_from_u64(seed) }
}

/// Ticks until the state changes. Gives how many that took, the new state, hunger and sleep.
fn next_change(villager: &mut Villager, body: &mut Body) -> (u32, State, i32, i32) {
    let before = villager.state();
    let ticks =
        (1..100_000).find(|_| villager.tick(body).taken() && villager.state() != before).unwrap();
    (ticks, villager.state().unwrap(), villager.vars().hunger, villager.vars().sleep)
}

#[test]
fn its_first_day_is_the_same_whatever_the_dice() {
    for seed in 0..20 {
        let body = &mut body(seed, 2);
        let villager = &mut Villager::new(Vars::default(), body);
        assert_eq!(next_change(villager, body), (992, State::Sleep, 1009, 9));
        assert!(matches!(next_change(villager, body), (_, State::Hang, 1009, 1000)));
        assert_eq!((body.x, body.y), HOUSE);
        assert_eq!(next_change(villager, body), (991, State::Hungry, 19, 10));
        assert!(matches!(next_change(villager, body), (_, State::Hang, 2000, 10)));
        assert_eq!(next_change(villager, body), (2, State::Sleep, 1999, 9));
    }
}

#[test]
fn a_faster_villager_takes_longer_to_get_through_the_door() {
    let median_walk = |speed| {
        let walk = |seed| {
            let body = &mut body(seed, speed);
            next_change(&mut Villager::new(Vars { sleep: 0, ..Vars::default() }, body), body);
            (0..)
                .take_while(|_| {
                    fsm_demos::villager::Host::walk_to_house(body);
                    (body.x, body.y) != HOUSE
                })
                .count()
        };
        let mut walks: Vec<usize> = (0..101).map(walk).collect();
        walks.sort_unstable();
        walks[50]
    };
    assert!(median_walk(20) > 3 * median_walk(2));
}

#[test]
fn typestates_follow_it_to_bed() {
    let body = &mut body(1, 2);
    let mut hang = Villager::start(Vars::default(), body);
    let asleep: At<Sleep, Villager> = loop {
        match hang.tick(body) {
            HangTick::Hang(next) => hang = next,
            HangTick::Sleep(next) => break next,
            HangTick::Hungry(_) => panic!("it tires first"),
        }
    };
    assert_eq!(
        format!("{asleep:?}"),
        r#"Villager { in: ["Sleep"], vars: Vars { hunger: 1009, sleep: 9 } }"#
    );
}

#[test]
fn its_machine_is_twelve_bytes_that_any_thread_may_copy() {
    fn size_of_portable<T: Clone + Send + Sync>() -> usize {
        size_of::<T>()
    }
    assert_eq!(size_of_portable::<Villager>(), 12);
}

#[test]
fn its_table_is_a_constant() {
    const ROWS: usize = Villager::TABLE.rows.len();
    let table = Villager::TABLE;
    let first = Villager::TABLE.rows[0];
    assert_eq!(ROWS, 9);
    assert_eq!(
        (first.trigger, first.guard),
        (Trigger::On(&[Signal::Tick]), Some("hunger < MIN_HUNGER"))
    );
    assert_eq!(
        [first.source, first.targets[0]].map(|state| table.states[state.index()].name),
        ["Hang", "Hungry"]
    );
    assert!(table.source.starts_with("/// Wanders"));
}
