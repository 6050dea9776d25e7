use fsm_chart::StateId;
use fsm_record::{Agent, AgentId, ChartId, Gap, Stay, Tick, Transition};

/// What one agent has done on one chart, kept so that a long run is not read on every frame.
#[derive(Debug)]
pub struct History {
    agent: AgentId,
    chart: ChartId,
    /// The first tick that it does not have yet.
    next: Tick,
    /// By region, then in order.
    stays: Vec<Stay>,
    transitions: Vec<Transition>,
    gaps: Vec<Gap>,
}

impl History {
    pub(super) fn new(agent: AgentId, chart: ChartId) -> Self {
        Self { agent, chart, next: 0, stays: Vec::new(), transitions: Vec::new(), gaps: Vec::new() }
    }

    /// Reads what is new, or starts over for another agent or chart.
    pub(super) fn update(&mut self, agent: Agent, chart: ChartId) {
        if (self.agent, self.chart) != (agent.id(), chart) {
            *self = Self::new(agent.id(), chart);
        }
        let ticks = self.next..=*agent.life().end();
        if ticks.is_empty() {
            return;
        }
        for stay in agent.stays(ticks.clone()).into_iter().filter(|stay| stay.chart == chart) {
            let key = |stay: &Stay| (stay.region, stay.from);
            match self.stays.binary_search_by_key(&key(&stay), key) {
                Ok(under_way) => self.stays[under_way] = stay,
                Err(place) => self.stays.insert(place, stay),
            }
        }
        self.transitions.extend(agent.transitions(ticks.clone()).filter(|it| it.chart == chart));
        self.gaps.extend(agent.gaps(ticks.clone()));
        self.next = ticks.end() + 1;
    }

    /// The stays of one region, in order.
    pub fn lane(&self, region: StateId) -> &[Stay] {
        let later = &self.stays[self.stays.partition_point(|stay| stay.region < region)..];
        &later[..later.partition_point(|stay| stay.region == region)]
    }

    /// In the order they fired.
    pub fn transitions(&self) -> &[Transition] {
        &self.transitions
    }

    /// The ticks on which the agent is not known.
    pub fn gaps(&self) -> &[Gap] {
        &self.gaps
    }
}
