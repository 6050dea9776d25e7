//! Checks the ticks that playback has passed for a hit, a bounded amount at a time.

use std::ops::{ControlFlow, RangeInclusive};

use fsm_explain::search::Query;
use fsm_record::{Agent, AgentId, Recording, Tick};

/// What it costs to turn to an agent at all, in ticks checked.
const VISIT: Tick = 10;

/// Where playback was paused, and by what.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hit {
    pub agent: AgentId,
    pub tick: Tick,
    /// The condition, or the breakpoint's title.
    pub cause: String,
}

/// The ticks that are still to be checked.
#[derive(Default)]
pub(super) struct Watch {
    pass: Option<Pass>,
    /// Those that no pass has begun on.
    later: Option<RangeInclusive<Tick>>,
}

/// Some ticks of one block, which for a crowd are more than one frame's work.
struct Pass {
    ticks: RangeInclusive<Tick>,
    /// The last agent that was checked.
    done: Option<AgentId>,
    earliest: Option<Hit>,
}

impl Watch {
    /// Adds `ticks`, which follow or overlap those that it has.
    pub fn add(&mut self, ticks: RangeInclusive<Tick>) {
        if !ticks.is_empty() {
            let first =
                self.later.as_ref().map_or(ticks.start(), |it| it.start().min(ticks.start()));
            self.later = Some(*first..=*ticks.end());
        }
    }

    /// The first tick that has not been checked for all agents.
    pub fn unchecked(&self) -> Option<Tick> {
        self.pass.as_ref().map(|pass| &pass.ticks).or(self.later.as_ref()).map(|it| *it.start())
    }

    /// Begins the pass again, since what is watched has changed.
    pub fn reconsider(&mut self) {
        if let Some(Pass { ticks, .. }) = self.pass.take() {
            let last = self.later.as_ref().map_or(ticks.end(), RangeInclusive::end);
            self.later = Some(*ticks.start()..=*last);
        }
    }

    /// Checks about `budget` ticks, of all agents and queries together. A hit ends the watch.
    pub fn work(
        &mut self,
        recording: &Recording,
        only: Option<AgentId>,
        queries: &mut [&mut Query],
        mut budget: Tick,
    ) -> Option<Hit> {
        while let Some(mut pass) = self.pass.take().or_else(|| self.next_pass(recording)) {
            let done = pass.done;
            let is_due = |it: &Agent| only.map_or(Some(it.id()) > done, |only| it.id() == only);
            for agent in recording.agents().filter(is_due) {
                if budget == 0 {
                    self.pass = Some(pass);
                    return None;
                }
                budget = budget.saturating_sub(pass.visit(recording, agent, queries));
            }
            if pass.earliest.is_some() {
                self.later = None;
                return pass.earliest;
            }
        }
        None
    }

    fn next_pass(&mut self, recording: &Recording) -> Option<Pass> {
        let later = self.later.take()?;
        let ticks = recording.pieces(later.clone()).into_iter().next()?;
        self.add(ticks.end() + 1..=*later.end());
        Some(Pass { ticks, done: None, earliest: None })
    }
}

impl Pass {
    /// Gives what it has cost.
    fn visit(&mut self, recording: &Recording, agent: Agent, queries: &mut [&mut Query]) -> Tick {
        self.done = Some(agent.id());
        let ticks = &self.ticks;
        let life = agent.life();
        let lived = *life.start().max(ticks.start())..=*life.end().min(ticks.end());
        if lived.is_empty() {
            return 1;
        }
        for query in queries.iter_mut() {
            let go_on = &mut |_| ControlFlow::Continue(());
            if let Ok(Some((agent, tick))) =
                query.first_hit(recording, self.done, lived.clone(), go_on)
                && self.earliest.as_ref().is_none_or(|hit| tick < hit.tick)
            {
                self.earliest = Some(Hit { agent, tick, cause: query.to_string() });
            }
        }
        (VISIT + lived.end() - lived.start() + 1) * queries.len() as Tick
    }
}

#[cfg(test)]
mod tests {
    use fsm_demos::{DEMOS, Setup};

    use super::*;

    #[test]
    fn each_call_checks_only_as_many_agents_as_it_can_afford() {
        let mut run = Setup { agents: 100, ..Setup::new(&DEMOS[0]) }.start();
        run.advance_to(120);
        let recording = run.recorder().recording();
        let mut query = Query::condition(&recording, "sleep < 900").unwrap();
        let whole = query.first_hit(&recording, None, 91..=110, &mut |_| ControlFlow::Continue(()));

        let mut watch = Watch::default();
        watch.add(91..=110);
        let ten_agents = 10 * (VISIT + 20);
        for calls in 1..10 {
            assert_eq!(watch.work(&recording, None, &mut [&mut query], ten_agents), None);
            assert_eq!(watch.pass.as_ref().unwrap().done, Some(AgentId(10 * calls - 1)));
        }
        let hit = watch.work(&recording, None, &mut [&mut query], ten_agents).unwrap();
        assert_eq!((Ok(Some((hit.agent, hit.tick))), watch.unchecked()), (whole, None));
    }
}
