//! What a recording lets the doctor look for.

use fsm_record::Recording;

use super::Kind;
use crate::counted;

/// What any agent had.
#[derive(Default)]
pub struct Coverage {
    pub has_machine: bool,
    pub has_position: bool,
    pub has_senders: bool,
    /// The states with a long stay and too few others to judge it by.
    pub untried_states: usize,
}

impl Coverage {
    /// The kinds that were looked for, and in words what could not be judged.
    pub fn finish(self, recording: &Recording) -> (Vec<Kind>, Vec<String>) {
        use Kind::{
            Always, Deadlock, Dither, Dropped, EarlyEvent, Fault, Starved, Stopped, Task,
            TimerReset,
        };
        let is_crowd = recording.agents().len() > 1;
        let lacks: [(bool, &[Kind], &str); 3] = [
            (
                !self.has_machine,
                &[Fault, Always, Deadlock, EarlyEvent, Task, Starved, TimerReset, Dropped],
                "a log has no events, guards or tasks",
            ),
            (!self.has_position, &[Stopped, Dither], "no agent has values named `x` and `y`"),
            (
                is_crowd && self.has_machine && !self.has_senders,
                &[Deadlock],
                "no event names its sender",
            ),
        ];
        let mut checked = Kind::ALL.to_vec();
        let mut unjudged = Vec::new();
        for (_, kinds, cause) in lacks.into_iter().filter(|it| it.0) {
            checked.retain(|kind| !kinds.contains(kind));
            unjudged.push(format!(
                "{}: {cause}",
                Vec::from_iter(kinds.iter().map(|kind| kind.name())).join(", ")
            ));
        }
        if self.untried_states > 0 {
            let states = counted(self.untried_states as u64, "state");
            unjudged.push(format!(
                "stuck, in {states}: too few stays there have ended to tell what is usual"
            ));
        }
        if let lost @ 1.. = recording.gaps().iter().map(|gap| gap.until - gap.from).sum() {
            unjudged.push(format!("anything in the gaps, which have {}", counted(lost, "tick")));
        }
        (checked, unjudged)
    }
}
