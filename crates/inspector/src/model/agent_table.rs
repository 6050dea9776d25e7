//! The lines of the agent table: filtered, then sorted.

use std::cmp::Ordering;

use fsm_chart::StateId;
use fsm_explain::stays::UsualStays;
use fsm_record::{AgentId, ChartId, Sample, Stay, Tick};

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
    /// Time in state, over what is usual for that state.
    Unusual,
    /// The value at this place among the [`Query::columns`].
    Value(usize),
}

/// Which agents to list, and how.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    /// A part of the name or number, in any case.
    pub text: String,
    /// Only those whose machine has this name.
    pub kind: Option<String>,
    /// Only those in this state or below it.
    pub state: Option<(ChartId, StateId)>,
    /// Only those that have been in their state for this many ticks or more.
    pub at_least: Tick,
    /// The values that get a column.
    pub columns: Vec<String>,
    pub order: Order,
    /// Whether it runs from high to low.
    pub is_descending: bool,
}

/// One agent in the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    pub agent: AgentId,
    /// Of the stays that the query is about, the latest begun, or the most unusual if that is the order. `None`
    /// if the agent is not there.
    pub stay: Option<Stay>,
}

impl Query {
    /// The agents that match at the cursor. Those that are not there come last, and match no state
    /// or time.
    pub fn lines(&self, session: &Session, usual: &UsualStays) -> Vec<Line> {
        let agent_list = session.agent_list();
        let text = self.text.trim().to_lowercase();
        let is_named = |id| text.is_empty() || agent_list.label(id).to_lowercase().contains(&text);
        let takes_anyone = self.kind.is_none() && self.state.is_none() && self.at_least == 0;
        let lines = agent_list.in_order().iter().filter(|&&id| is_named(id)).map(|&agent| {
            let member = session.crowd().member(agent);
            let stays = member.into_iter().flat_map(|member| self.stays(session, member));
            let stay = match self.order {
                Order::Unusual => {
                    stays.max_by(|a, b| ratio(usual, *a).total_cmp(&ratio(usual, *b)))
                }
                _ => stays.min_by_key(|stay| stay.length()),
            };
            Line { agent, stay }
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
        if let Order::Value(place) = self.order {
            return self.sorted_by_value(session, lines, &self.columns[place]);
        }
        lines.sort_by(|a, b| match (a.stay, b.stay) {
            (Some(a), Some(b)) => self.compare(a, b, usual),
            (a, b) => a.is_none().cmp(&b.is_none()),
        });
        lines
    }

    /// The stays of `member` that lie in the state that is asked for.
    pub fn stays(&self, session: &Session, member: &Member) -> impl Iterator<Item = Stay> {
        let name = session.recording().chart(member.chart).map(|chart| chart.name());
        let is_of_kind = self.kind.is_none() || self.kind.as_deref() == name;
        member.stays.iter().copied().filter(move |stay| {
            is_of_kind
                && self.state.is_none_or(|(id, state)| {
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

    /// Those that have no such value come last.
    fn sorted_by_value(&self, session: &Session, lines: Vec<Line>, name: &str) -> Vec<Line> {
        let value = |line: Line| {
            session.recording().agent(line.agent)?.at(session.playback().cursor())?.value(name)
        };
        let mut valued = Vec::from_iter(lines.into_iter().map(|line| (value(line), line)));
        let text = |sample: &Sample| {
            if let Sample::Text(text) = sample { Some(text.clone()) } else { None }
        };
        valued.sort_by(|a, b| match (&a.0, &b.0) {
            (Some(a), Some(b)) => {
                self.directed(a.to_f64().total_cmp(&b.to_f64()).then_with(|| text(a).cmp(&text(b))))
            }
            (a, b) => a.is_none().cmp(&b.is_none()),
        });
        valued.into_iter().map(|(_, line)| line).collect()
    }

    fn directed(&self, order: Ordering) -> Ordering {
        if self.is_descending { order.reverse() } else { order }
    }

    fn compare(&self, a: Stay, b: Stay, usual: &UsualStays) -> Ordering {
        let by_time = a.length().cmp(&b.length());
        match self.order {
            Order::Agent | Order::Value(_) => Ordering::Equal,
            Order::Unusual => self.directed(ratio(usual, a).total_cmp(&ratio(usual, b))),
            Order::State => {
                self.directed((a.chart, a.state).cmp(&(b.chart, b.state))).then(by_time.reverse())
            }
            Order::Time => self.directed(by_time),
        }
    }
}

/// A final state is never stayed in too long.
fn ratio(usual: &UsualStays, stay: Stay) -> f64 {
    usual.ratio(stay).unwrap_or(0.0)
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
