//! Every agent at the cursor, read once for all the views.

use egui::Pos2;
use fsm_chart::StateId;
use fsm_record::{AgentId, ChartId, Recording, Stay, Tick};

/// One agent of a [`Crowd`].
#[derive(Clone, Debug)]
pub struct Member {
    pub agent: AgentId,
    pub chart: ChartId,
    /// Its stay in each active leaf, so far.
    pub stays: Vec<Stay>,
    /// Where it stands, if anywhere.
    pub position: Option<Pos2>,
}

impl Member {
    /// The state whose colour it has.
    pub fn state(&self) -> StateId {
        self.stays.first().map_or(StateId::ROOT, |stay| stay.state)
    }
}

/// The agents that are known at one tick.
#[derive(Debug, Default)]
pub struct Crowd {
    tick: Option<Tick>,
    members: Vec<Member>,
}

impl Crowd {
    pub(super) fn update(&mut self, recording: &Recording, tick: Tick) {
        if self.tick.replace(tick) == Some(tick) {
            return;
        }
        // The last tick's lists are filled again, which spares a crowd as many allocations.
        let mut spare = std::mem::take(&mut self.members).into_iter().map(|member| member.stays);
        let members = recording.crowd(tick).into_iter().map(|moment| {
            let mut stays = spare.next().unwrap_or_default();
            stays.clear();
            stays.extend(moment.stays().filter(|it| moment.chart()[it.state].kind.is_leaf()));
            let position = moment.position().map(Pos2::from);
            Member { agent: moment.agent(), chart: moment.chart_id(), stays, position }
        });
        self.members = members.collect();
    }

    /// By rising number.
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// The agent with this number, if it is there.
    pub(crate) fn member(&self, agent: AgentId) -> Option<&Member> {
        let place = self.members.binary_search_by_key(&agent, |member| member.agent);
        Some(&self.members[place.ok()?])
    }
}
