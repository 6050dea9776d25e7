//! The lines of the agent table: filtered, then sorted.

use std::cmp::Ordering;

use fsm_chart::StateId;
use fsm_record::{AgentId, ChartId, Stay, Tick};

use super::{Member, Session};

/// What the table is sorted by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// Name or number.
    #[default]
    Agent,
    /// Chart, then state as they are written, then the longest there first.
    State,
    /// Time in state.
    Time,
}

/// Which agents to list, and how.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    /// A part of the name or number, in any case.
    pub text: String,
    /// Only those in this state or below it.
    pub state: Option<(ChartId, StateId)>,
    /// Only those that have been in their state for this many ticks or more.
    pub at_least: Tick,
    pub order: Order,
    /// Whether it runs from high to low.
    pub is_descending: bool,
}

/// One agent in the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    pub agent: AgentId,
    /// The latest begun of the stays that the query is about. `None` if the agent is not there.
    pub stay: Option<Stay>,
}

impl Query {
    /// The agents that match at the cursor. Those that are not there come last, and match no state
    /// or time.
    pub fn lines(&self, session: &Session) -> Vec<Line> {
        let agent_list = session.agent_list();
        let text = self.text.trim().to_lowercase();
        let is_named = |id| text.is_empty() || agent_list.label(id).to_lowercase().contains(&text);
        let takes_anyone = self.state.is_none() && self.at_least == 0;
        let lines = agent_list.in_order().iter().filter(|&&id| is_named(id)).map(|&agent| {
            let member = session.crowd().member(agent);
            let stays = member.into_iter().flat_map(|member| self.stays(session, member));
            Line { agent, stay: stays.min_by_key(|stay| stay.length()) }
        });
        let mut lines: Vec<_> = lines
            .filter(|line| {
                line.stay
                    .map_or(takes_anyone, |stay| self.is_long_enough(session, line.agent, stay))
            })
            .collect();
        if self.is_descending && self.order == Order::Agent {
            lines.reverse();
        }
        lines.sort_by(|a, b| match (a.stay, b.stay) {
            (Some(a), Some(b)) => self.compare(a, b),
            (a, b) => a.is_none().cmp(&b.is_none()),
        });
        lines
    }

    /// The stays of `member` that lie in the state that is asked for.
    pub fn stays(&self, session: &Session, member: &Member) -> impl Iterator<Item = Stay> {
        member.stays.iter().copied().filter(move |stay| {
            self.state.is_none_or(|(id, state)| {
                let chart = session.recording().chart(id).filter(|_| id == stay.chart);
                chart.is_some_and(|chart| chart.is_within(stay.state, state))
            })
        })
    }

    /// For a parent, time in one of its children after another counts as time in it.
    fn is_long_enough(&self, session: &Session, agent: AgentId, stay: Stay) -> bool {
        let (Some((id, state)), Some(agent)) = (self.state, session.recording().agent(agent))
        else {
            return stay.length() >= self.at_least;
        };
        let mut from = stay.from;
        while stay.until - from < self.at_least {
            let before =
                from.checked_sub(1).filter(|_| state != stay.state).and_then(|it| agent.at(it));
            let inside = before.filter(|it| it.chart_id() == id).and_then(|it| {
                it.stays()
                    .filter(|stay| it.chart().is_within(stay.state, state))
                    .map(|it| it.from)
                    .min()
            });
            let Some(earlier) = inside else { return false };
            from = earlier;
        }
        true
    }

    fn compare(&self, a: Stay, b: Stay) -> Ordering {
        let directed = |order: Ordering| if self.is_descending { order.reverse() } else { order };
        let by_time = a.length().cmp(&b.length());
        match self.order {
            Order::Agent => Ordering::Equal,
            Order::State => {
                directed((a.chart, a.state).cmp(&(b.chart, b.state))).then(by_time.reverse())
            }
            Order::Time => directed(by_time),
        }
    }
}

/// `ticks` as game time, to two or three figures.
pub(crate) fn duration(ticks: Tick, rate: u32) -> String {
    match ticks / Tick::from(rate) {
        0 => format!("{:.2} s", ticks as f64 / f64::from(rate)),
        1..60 => format!("{:.1} s", ticks as f64 / f64::from(rate)),
        seconds @ 60..3600 => format!("{} m {:02} s", seconds / 60, seconds % 60),
        seconds => format!("{} h {:02} m", seconds / 3600, seconds / 60 % 60),
    }
}
