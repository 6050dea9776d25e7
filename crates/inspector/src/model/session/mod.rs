//! A recording, the agent that is shown, and the commands that move the cursor.

mod simulation;
mod source;

use std::sync::Arc;

use fsm_chart::Chart;

use fsm_record::{Agent, AgentId, ChartId, Moment, Recording, Tick};

pub use source::MAX_AGENTS;

use super::{AgentList, Crowd, History, Playback};

/// What a widget or a key asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    /// Play or pause.
    Toggle,
    /// Pause, and move by this many ticks.
    Step(i64),
    /// Pause at this tick. A live run is run as far as that: if it is far, on a [`PendingSeek`].
    GoTo(Tick),
    /// End a [`PendingSeek`] where it is.
    Cancel,
    /// Pause at this tick, or at the latest if that comes first.
    Scrub(Tick),
    /// Pause at the transition before the cursor.
    PreviousTransition,
    /// Pause at the transition after the cursor.
    NextTransition,
    /// Return to the latest tick.
    Follow,
    /// Play at this multiple of the chart's rate.
    SetSpeed(f64),
    /// Move by this many notches among the speeds on offer.
    ShiftSpeed(isize),
    /// Magnify time by this factor, around this tick or else the cursor.
    Zoom(f64, Option<f64>),
    /// Move the time window by this many ticks.
    Pan(f64),
    /// Show the whole run.
    Fit,
    /// Show this agent, if there is one with that number.
    Select(AgentId),
    /// Show this agent, and pause at the nearest tick of its life if the cursor is outside that.
    Visit(AgentId),
    /// Keep this agent's lanes on the timeline, or stop doing so.
    TogglePin(AgentId),
    /// Show an agent, pause at the first of some ticks, and bring them all into view.
    Review { agent: AgentId, from: Tick, to: Tick },
}

impl Command {
    fn keeps_a_pending_seek(self) -> bool {
        use Command::{Fit, Pan, Select, SetSpeed, ShiftSpeed, TogglePin, Zoom};
        matches!(
            self,
            SetSpeed(_) | ShiftSpeed(_) | Zoom(..) | Pan(_) | Fit | Select(_) | TogglePin(_)
        )
    }
}

/// The way to a tick that is too far ahead to be run in one frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PendingSeek {
    /// The latest tick when it began.
    pub from: Tick,
    /// The tick that was asked for.
    pub to: Tick,
    /// It ends early, at the agent's next transition.
    stops_at_a_transition: bool,
}

/// The most ticks, of all agents together, that are run between two frames.
const MAX_TICKS_PER_FRAME: Tick = 100_000;

/// A demo in the background is kept so far ahead of the cursor.
const FRAMES_AHEAD: Tick = 4;

/// A recording with at least one agent, the agent that is shown, and the cursor.
pub struct Session {
    recording: Recording,
    demo: Option<Box<source::Demo>>,
    agent: AgentId,
    /// The one that the agent runs at the cursor, or nearest to it.
    chart: ChartId,
    history: History,
    pinned: Vec<History>,
    agent_list: AgentList,
    crowd: Crowd,
    playback: Playback,
    pending_seek: Option<PendingSeek>,
    /// Once the seek has ended.
    plays_on_arrival: bool,
}

impl Session {
    fn new(recording: Recording, demo: Option<Box<source::Demo>>, end: Tick) -> Option<Self> {
        let first = recording.agents().find_map(|agent| agent.nearest(0))?;
        let agent = first.agent();
        let chart = first.chart_id();
        let playback = Playback::new(first.chart().rate, recording.ticks(), end);
        let history = History::new(agent, chart);
        let agent_list = AgentList::new(&recording);
        let crowd = Crowd::default();
        let mut session = Self {
            recording,
            demo,
            plays_on_arrival: false,
            agent,
            chart,
            history,
            pinned: Vec::new(),
            agent_list,
            crowd,
            playback,
            pending_seek: None,
        };
        session.catch_up();
        Some(session)
    }

    pub fn recording(&self) -> &Recording {
        &self.recording
    }

    /// The agent that is shown.
    pub fn agent(&self) -> Agent<'_> {
        self.recording.agent(self.agent).expect("only an agent that is there is selected")
    }

    /// That agent at the cursor. `None` outside its life, and in a gap.
    pub fn moment(&self) -> Option<Moment<'_>> {
        self.agent().at(self.playback.cursor())
    }

    pub fn chart_id(&self) -> ChartId {
        self.chart
    }

    /// The chart that the agent runs at the cursor, or nearest to it.
    pub fn chart(&self) -> &Arc<Chart> {
        self.recording.chart(self.chart).expect("an agent's chart is in its recording")
    }

    /// All that the agent has done on that chart.
    pub fn history(&self) -> &History {
        &self.history
    }

    /// The pinned agents, in the order they were pinned.
    pub fn pinned(&self) -> &[History] {
        &self.pinned
    }

    pub fn is_pinned(&self, agent: AgentId) -> bool {
        self.pinned.iter().any(|history| history.agent() == agent)
    }

    /// Every agent that was ever there.
    pub fn agent_list(&self) -> &AgentList {
        &self.agent_list
    }

    /// Every agent at the cursor.
    pub fn crowd(&self) -> &Crowd {
        &self.crowd
    }

    pub fn playback(&self) -> &Playback {
        &self.playback
    }

    /// The seek that is under way. Any command that moves the cursor ends it.
    pub fn pending_seek(&self) -> Option<PendingSeek> {
        self.pending_seek
    }

    /// Whether the next frame will differ from this one, even with no input.
    pub fn is_moving(&self) -> bool {
        self.playback.moves_by_itself() || self.pending_seek.is_some() || self.plays_on_arrival
    }

    /// Lets `seconds` of real time pass, or takes the next part of a pending seek.
    pub fn advance(&mut self, seconds: f64) {
        if let Some(pending_seek) = self.pending_seek {
            self.continue_seek(pending_seek);
        }
        if self.pending_seek.is_none() && std::mem::take(&mut self.plays_on_arrival) {
            self.playback.toggle();
        }
        // A crowd's demo runs slower than was asked, rather than for seconds between two frames.
        let cursor = self.playback.cursor();
        let step = if self.playback.is_playing() {
            (seconds * self.playback.ticks_per_second()).ceil() as Tick
        } else {
            0
        };
        let ahead = if step > 0 { FRAMES_AHEAD * step + self.lead() } else { 0 };
        let room = self.reach(cursor.saturating_add(ahead)) - cursor;
        let longest = room as f64 / self.playback.ticks_per_second();
        self.playback.advance(if self.playback.is_live() { seconds.min(longest) } else { seconds });
        self.catch_up();
    }

    pub fn apply(&mut self, command: Command) {
        let cursor = self.playback.cursor();
        if !command.keeps_a_pending_seek() {
            self.pending_seek = None;
            self.plays_on_arrival = false;
        }
        match command {
            Command::Toggle => self.playback.toggle(),
            Command::Step(ticks) => self.go_to(cursor.saturating_add_signed(ticks)),
            Command::GoTo(tick) => self.go_to(tick),
            Command::Cancel => {}
            Command::Scrub(tick) => self.playback.seek(tick.min(self.playback.now())),
            Command::PreviousTransition => {
                let earlier = self.agent().transitions(0..=cursor).rfind(|it| it.tick < cursor);
                self.playback.seek(earlier.map_or(0, |transition| transition.tick));
            }
            Command::NextTransition => self.go_to_next_transition(),
            Command::Follow => self.playback.follow(),
            Command::SetSpeed(speed) => self.playback.set_speed(speed, 0),
            Command::ShiftSpeed(notches) => self.playback.set_speed(self.playback.speed(), notches),
            Command::Zoom(factor, pivot) => {
                self.playback.zoom(factor, pivot.unwrap_or(cursor as f64));
            }
            Command::Pan(ticks) => self.playback.pan(ticks),
            Command::Fit => self.playback.fit(),
            Command::Select(id) => {
                self.agent = self.recording.agent(id).map_or(self.agent, Agent::id);
            }
            Command::Visit(id) => self.visit(id),
            Command::TogglePin(id) if self.is_pinned(id) => {
                self.pinned.retain(|history| history.agent() != id);
            }
            Command::TogglePin(id) => {
                self.pinned.extend(self.recording.agent(id).map(|_| History::new(id, self.chart)));
            }
            Command::Review { agent, from, to } => {
                self.visit(agent);
                self.playback.review(from, to);
            }
        }
        self.catch_up();
    }

    fn visit(&mut self, id: AgentId) {
        let Some(life) = self.recording.agent(id).map(Agent::life) else { return };
        let cursor = self.playback.cursor();
        self.agent = id;
        if !life.contains(&cursor) {
            self.playback.seek(cursor.clamp(*life.start(), *life.end()));
        }
    }

    fn ticks_per_frame(&self) -> Tick {
        // A browser runs them several times as slowly.
        let ticks = MAX_TICKS_PER_FRAME / if fsm_platform::is_desktop() { 1 } else { 4 };
        (ticks / self.recording.agents().len() as Tick).max(1)
    }

    fn go_to(&mut self, tick: Tick) {
        self.continue_seek(self.seek_to(tick));
    }

    fn seek_to(&self, tick: Tick) -> PendingSeek {
        let to = tick.min(self.playback.end());
        PendingSeek { from: self.playback.now(), to, stops_at_a_transition: false }
    }

    fn continue_seek(&mut self, pending_seek: PendingSeek) {
        /// So that a demo is not run far past the transition.
        const STEP: Tick = 64;
        let now = self.playback.now();
        let goal = if pending_seek.stops_at_a_transition {
            pending_seek.to.min(now + STEP)
        } else {
            pending_seek.to
        };
        let reached = goal.min(self.reach(goal));
        self.playback.extend_to(reached);
        self.run_demo();
        let sought = pending_seek
            .stops_at_a_transition
            .then(|| self.agent().transitions(now + 1..=reached).next());
        let found = sought.flatten().map(|transition| transition.tick);
        self.playback.seek(found.unwrap_or(reached));
        self.pending_seek =
            Some(pending_seek).filter(|_| reached < pending_seek.to && found.is_none());
    }

    /// A live run is run on to find one.
    fn go_to_next_transition(&mut self) {
        let now = self.playback.now();
        let next = self.agent().transitions(self.playback.cursor() + 1..=now).next();
        if let Some(next) = next.map(|transition| transition.tick) {
            return self.playback.seek(next);
        }
        let seek = self.seek_to(now.saturating_add(self.ticks_per_frame()));
        self.continue_seek(PendingSeek { stops_at_a_transition: true, ..seek });
        while let Some(pending_seek) = self.pending_seek.filter(|_| !self.is_in_background()) {
            self.continue_seek(pending_seek);
        }
    }

    fn catch_up(&mut self) {
        self.run_demo();
        let Some(agent) = self.recording.agent(self.agent) else { return };
        self.chart = agent.nearest(self.playback.cursor()).map_or(self.chart, |it| it.chart_id());
        self.history.update(&self.recording, agent, self.chart, self.playback.now());
        for history in &mut self.pinned {
            let Some(agent) = self.recording.agent(history.agent()) else { continue };
            let chart = agent
                .nearest(self.playback.cursor())
                .map_or(history.chart_id(), |it| it.chart_id());
            history.update(&self.recording, agent, chart, self.playback.now());
        }
        self.crowd.update(&self.recording, self.playback.cursor());
    }
}
