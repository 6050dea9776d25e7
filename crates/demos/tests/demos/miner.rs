use fsm_demos::Setup;
use fsm_demos::miner::{Place, site};
use fsm_record::{Agent, Entry, Moment, Recording, Tick};

use crate::{received, record, setup};

const TICKS: Tick = 8000;

/// Each household has its own dice.
fn town(households: usize) -> Recording {
    record(Setup { agents: households, ..setup("miner") }.start(), TICKS)
}

fn named<'a>(town: &'a Recording, slot: &str) -> Vec<Agent<'a>> {
    town.agents().filter(|agent| agent.name().unwrap().starts_with(slot)).collect()
}

/// The agent just before and after each change of state.
fn changes<'a>(agent: Agent<'a>) -> Vec<[Moment<'a>; 2]> {
    let mut ticks: Vec<_> = agent.transitions(1..=TICKS).map(|it| it.tick).collect();
    ticks.dedup();
    ticks.into_iter().map(|tick| [tick - 1, tick].map(|at| agent.at(at).unwrap())).collect()
}

#[test]
fn the_miner_goes_by_his_pocket_his_thirst_his_savings_and_his_fatigue() {
    let town = town(10);
    let mut seen = std::collections::BTreeSet::new();
    for [before, after] in named(&town, "miner").into_iter().flat_map(changes) {
        let [was, is] =
            [&before, &after].map(|it| move |name| it.value(name).unwrap().to_f64() as i32);
        let is_at = |place| after.position() == Some([site(place).x, site(place).y]);
        let (from, to) = (before.state_path(), after.state_path());
        let is_right = match (&*from, &*to) {
            ("Dig", "Deposit") => is_at(Place::Mine) && (was("nuggets"), is("nuggets")) == (2, 3),
            ("Dig", "Drink") => (was("thirst"), is("thirst")) == (5, 6),
            ("Deposit", _) => {
                let next = match (is("bank") >= 5, is("thirst") > 5) {
                    (true, _) => "GoHome",
                    (false, true) => "Drink",
                    (false, false) => "Dig",
                };
                is_at(Place::Bank)
                    && (is("nuggets"), is("bank"), &*to) == (0, was("bank") + 3, next)
            }
            ("Drink", "Dig") => {
                is_at(Place::Saloon) && (is("thirst"), is("bank")) == (0, was("bank") - 1)
            }
            ("GoHome", "Home.Wait") => is_at(Place::Home),
            ("Home.Wait", "Home.Eat") | ("Home.Eat", "Home.Sleep") => is("fatigue") > 0,
            ("Home.Sleep", _) => {
                let next = if is("thirst") > 5 { "Drink" } else { "Dig" };
                (was("fatigue"), is("fatigue"), &*to) == (1, 0, next)
            }
            _ => false,
        };
        assert!(is_right, "{before:?}, then {to}");
        seen.insert(from);
    }
    assert_eq!(seen.len(), 7, "{seen:?}");
}

#[test]
fn the_stew_is_ready_ninety_ticks_after_each_homecoming_whatever_she_was_doing() {
    let town = town(40);
    let mut on_a_break = 0;
    for (miner, wife) in named(&town, "miner").into_iter().zip(named(&town, "wife")) {
        let arrivals = changes(miner).into_iter().filter(|[_, it]| it.state_path() == "Home.Wait");
        let arrivals: Vec<_> = arrivals.map(|[_, it]| (it.tick(), Some(miner.id()))).collect();
        assert_eq!(received(&town, wife, "miner_home"), arrivals);

        let stews = arrivals.iter().map(|&(tick, _)| (tick + 90, Some(wife.id())));
        let stews: Vec<_> = stews.filter(|&(tick, _)| tick <= TICKS).collect();
        assert!(stews.len() > 2);
        assert_eq!(received(&town, miner, "stew_ready"), stews);

        let doing = |tick| wife.at(tick).unwrap().state_path();
        assert!(arrivals.iter().all(|&(tick, _)| doing(tick) == "Cook"));
        on_a_break += arrivals.iter().filter(|&&(tick, _)| doing(tick - 1) == "Break").count();
        let mut all = [miner, wife].into_iter().flat_map(|it| it.incidents(0..=TICKS));
        assert!(!all.any(|noted| matches!(noted.entry, Entry::Dropped(..))));
    }
    assert!(on_a_break > 10, "{on_a_break}");
}

#[test]
fn she_returns_to_the_chore_that_she_broke_off_and_chooses_by_weight() {
    let town = town(20);
    let mut breaks = Vec::new();
    let mut chosen = Vec::new();
    for wife in named(&town, "wife") {
        let mut broken_off = None;
        for [before, after] in changes(wife) {
            let (from, to) = (before.state_path(), after.state_path());
            let rows = wife.transitions(after.tick()..=after.tick()).count();
            match [&from, &to].map(|path| path.starts_with("Housework")) {
                // With more rows, she had chosen anew on that same tick.
                [true, false] => broken_off = Some(from).filter(|_| rows == 1),
                [false, true] => broken_off.iter().for_each(|chore| assert_eq!(*chore, to)),
                [true, true] => chosen.push(to.clone()),
                [false, false] => {}
            }
            breaks.extend((to == "Break").then_some(after.tick()));
        }
    }
    breaks.sort_unstable();
    breaks.dedup();
    assert!(breaks.len() > 150, "{}", breaks.len());
    for (chore, weight) in [("Mop", 50), ("Wash", 30), ("Chop", 20)] {
        let share = 100 * chosen.iter().filter(|it| it.ends_with(chore)).count() / chosen.len();
        assert!(share.abs_diff(weight) <= 5, "{chore}: {share}");
    }
}
