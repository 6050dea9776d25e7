//! A running game, as far as it concerns the chart that is being edited.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use fsm_chart::{Chart, StateId};
use fsm_record::{AgentId, ChartId, Link, LinkStatus, LinkUpdate, Recording};

/// Only its latest tick is kept.
pub struct LiveGame {
    pub address: String,
    link: Link,
    recording: Recording,
    agents: Vec<LiveAgent>,
    /// The agent whose states are lit, if it is still there.
    pub chosen: Option<AgentId>,
}

pub struct LiveAgent {
    pub id: AgentId,
    pub name: String,
    chart: ChartId,
    leaves: Vec<StateId>,
}

/// What the game has made of the saved text.
#[derive(Debug, PartialEq, Eq)]
pub enum Verdict<'a> {
    /// So many of the agents run it.
    Taken(usize),
    Refused(&'a str),
    /// Its agents run another version, and it has not said why.
    NotTaken,
    NoAgents,
}

/// The chart's file, as it was last saved.
#[derive(Clone, Copy)]
pub struct SavedChart<'a> {
    pub chart: &'a Chart,
    pub path: Option<&'a Path>,
    pub text: &'a str,
}

impl SavedChart<'_> {
    /// Whether `running` is some version of this machine, or uses some version of this library.
    fn concerns(self, running: &Chart) -> bool {
        let name = self.path.and_then(Path::file_name);
        match self.chart.is_library {
            true => running
                .files
                .iter()
                .skip(1)
                .any(|file| Path::new(file.source.path()).file_name() == name),
            false => running.name() == self.chart.name(),
        }
    }

    /// Whether it is one of the files in `source`.
    fn is_in(self, source: &str) -> bool {
        source.contains(bare(self.text))
            && fsm_chart::files(source)
                .iter()
                .any(|file| bare(&source[file.span.range()]) == bare(self.text))
    }
}

fn bare(text: &str) -> &str {
    text.trim_start_matches('\u{feff}').trim_end()
}

impl LiveGame {
    pub fn new(address: String, link: Link) -> Self {
        Self { address, link, recording: Recording::default(), agents: Vec::new(), chosen: None }
    }

    pub fn status(&self) -> &LinkStatus {
        self.link.status()
    }

    /// Takes in what the game has sent.
    pub fn update(&mut self) {
        if !matches!(self.link.update(&mut self.recording), LinkUpdate::Nothing) {
            let now = self.recording.last_tick();
            self.recording.forget_before(now);
            let agents = self.recording.crowd(now).into_iter().map(|moment| LiveAgent {
                id: moment.agent(),
                name: moment.name().map_or_else(
                    || format!("{} {}", moment.chart().name(), moment.agent()),
                    str::to_owned,
                ),
                chart: moment.chart_id(),
                leaves: moment.leaves().collect(),
            });
            self.agents = agents.collect();
        }
        if *self.status() != LinkStatus::Following {
            self.agents.clear();
        }
    }

    fn charts(&self, is_wanted: impl Fn(&Chart) -> bool) -> BTreeSet<ChartId> {
        let running = BTreeSet::from_iter(self.agents.iter().map(|agent| agent.chart));
        running
            .into_iter()
            .filter(|&id| self.recording.chart(id).is_some_and(|it| is_wanted(it)))
            .collect()
    }

    /// Those that run some version of `saved`.
    pub fn agents(&self, saved: SavedChart<'_>) -> Vec<&LiveAgent> {
        let charts = self.charts(|running| saved.concerns(running));
        self.agents.iter().filter(|agent| charts.contains(&agent.chart)).collect()
    }

    /// The chosen one of `agents`, or else the first.
    pub fn followed<'a>(&self, agents: &[&'a LiveAgent]) -> Option<&'a LiveAgent> {
        agents.iter().find(|agent| Some(agent.id) == self.chosen).or(agents.first()).copied()
    }

    /// `agents` are those that run some version of `saved`.
    pub fn verdict(&self, saved: SavedChart<'_>, agents: &[&LiveAgent]) -> Verdict<'_> {
        if let Some(refusal) = self.link.refusals().iter().find(|it| saved.is_in(&it.source)) {
            return Verdict::Refused(&refusal.why);
        }
        let current = self.charts(|running| saved.is_in(&running.source));
        match agents.iter().filter(|agent| current.contains(&agent.chart)).count() {
            _ if agents.is_empty() => Verdict::NoAgents,
            0 => Verdict::NotTaken,
            count => Verdict::Taken(count),
        }
    }

    /// The states of `page` that `agent` is in, in written order. They are matched by their paths.
    pub fn active(&self, agent: &LiveAgent, page: &Chart) -> Vec<StateId> {
        let Some(running) = self.recording.chart(agent.chart) else { return Vec::new() };
        let behaviour = |user: StateId| {
            Some(&running.behaviours[running[user].behaviour.as_ref()?.behaviour].decl.name)
        };
        let paths =
            |state: StateId| match (page.is_library, running[state].owner.and_then(behaviour)) {
                (false, owner) => [owner.is_none().then(|| running.path(state)), None],
                (true, owner) => [
                    owner.map(|name| format!("{name}.{}", running.own_path(state))),
                    behaviour(state).cloned(),
                ],
            };
        let active = agent.leaves.iter().flat_map(|&leaf| running.lineage(leaf));
        Vec::from_iter(BTreeSet::from_iter(
            active.flat_map(paths).flatten().filter_map(|path| page.state_at(&path)),
        ))
    }

    /// How many of `agents` are in each state of `page`.
    pub fn census(&self, agents: &[&LiveAgent], page: &Chart) -> BTreeMap<StateId, usize> {
        let mut alike = BTreeMap::new();
        for &agent in agents {
            alike.entry((agent.chart, &agent.leaves)).or_insert((agent, 0)).1 += 1;
        }
        let mut counts = BTreeMap::new();
        for (agent, count) in alike.into_values() {
            self.active(agent, page)
                .into_iter()
                .for_each(|state| *counts.entry(state).or_default() += count);
        }
        counts
    }
}
