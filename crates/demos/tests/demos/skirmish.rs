//! The band fights as its charts say.

use std::collections::BTreeSet;

use fsm_demos::Setup;
use fsm_demos::skirmish::WALLS;
use fsm_explain::tasks::Tasks;

use crate::{record, setup};

#[test]
fn nobody_walks_through_a_wall_and_tasks_end_in_every_way() {
    let recording = record(setup("skirmish").start(), 6000);
    let mut outcomes = BTreeSet::new();
    for agent in recording.agents() {
        let mut tasks = Tasks::default();
        tasks.read(&recording, agent, recording.ticks());
        outcomes.extend(tasks.lanes().iter().flatten().map(|run| run.outcome.name()));
    }
    outcomes.remove("running");
    assert_eq!(outcomes, ["cancelled", "done", "failed"].into());
    for moment in (0..6000).step_by(5).flat_map(|tick| recording.crowd(tick)) {
        let [x, y] = moment.position().unwrap();
        let is_inside =
            |[min, max]: &[[f32; 2]; 2]| min[0] < x && x < max[0] && min[1] < y && y < max[1];
        assert!(!WALLS.iter().any(is_inside), "{:?} on tick {}", moment.name(), moment.tick());
    }
}

#[test]
fn a_thousand_agents_fight() {
    let recording = record(Setup { agents: 1000, ..setup("skirmish") }.start(), 300);
    let crowd = recording.crowd(300);
    assert_eq!(crowd.len(), 1000);
    assert!(crowd.iter().filter(|it| it.state_path().contains("Fight")).count() >= 100);
}
