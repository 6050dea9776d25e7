//! What the user is looking for in a session: a condition, breakpoints, and a part of the graph.

use std::time::Duration;

use fsm_chart::Diagnostics;
use fsm_explain::search::Query;
use fsm_record::{AgentId, ChartId, Tick};
use fsm_ui::Part;

use super::breakpoints::Breakpoints;
use super::watch::Watch;
use super::{Breakpoint, Command, Hit, SearchProgress, Session};

/// How long a frame may spend on a long question.
pub(crate) const FRAME_BUDGET: Duration = Duration::from_millis(6);

/// The most ticks, of all watched agents together, that playback passes before they are checked.
const MAX_PASSED: usize = 100_000;

/// The most ticks, of all agents and breakpoints together, that are checked for a hit at a time.
const MAX_CHECKED: Tick = 50_000;

/// What a widget asks of an [`Debugger`].
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// Search for this condition, or for nothing if it is blank.
    Find(String),
    /// Search and watch all agents, or only the one that is shown.
    SetAllAgents(bool),
    /// Whether playback pauses where the condition becomes true.
    SetPausing(bool),
    /// Stop searching, and keep what was found.
    Cancel,
    /// Go on after [`Request::Cancel`].
    Resume,
    /// Ask about this part of the chart that is shown, or about none.
    Pick(Option<Part>),
    /// Set a breakpoint, or remove it.
    ToggleBreakpoint(ChartId, Part),
}

/// The search, the breakpoints and the picked part of one [`Session`].
#[derive(Default)]
pub struct Debugger {
    typed: String,
    search_progress: Option<SearchProgress>,
    /// The hunt's query again, since looking for a hit changes it.
    condition: Option<Query>,
    errors: Option<Diagnostics>,
    is_of_all_agents: bool,
    is_pausing: bool,
    breakpoints: Breakpoints,
    picked: Option<(ChartId, Part)>,
    watch: Watch,
    /// Where playback has put the cursor. If it is elsewhere, the user has moved it.
    played_to: Tick,
    hit: Option<Hit>,
    /// The tick of the latest hit, which playing on must not hit again.
    stopped_at: Option<Tick>,
}

impl Debugger {
    /// The same questions, of another run. A breakpoint stays if its state or row is still there.
    #[must_use]
    pub fn carried_to(&self, session: &Session) -> Self {
        let Self { is_of_all_agents, is_pausing, .. } = *self;
        let breakpoints = self.breakpoints.carried_to(session);
        let mut carried = Self { is_of_all_agents, is_pausing, breakpoints, ..Self::default() };
        carried.find(session, &self.typed);
        carried
    }

    /// Has playback go back to the first hit that a game had passed before it was followed.
    pub(crate) fn look_back(&mut self, session: &Session) {
        if self.is_watching(session) {
            self.watch_from(session, session.playback().first());
        }
    }

    /// The condition, as it was typed.
    pub fn typed(&self) -> &str {
        &self.typed
    }

    /// The search for the condition, if there is a sound one.
    pub fn search_progress(&self) -> Option<&SearchProgress> {
        self.search_progress.as_ref()
    }

    /// Whether a condition has been typed, sound or not.
    pub(crate) fn has_condition(&self) -> bool {
        self.search_progress.is_some() || self.errors.is_some()
    }

    /// What is wrong with the condition.
    pub(crate) fn errors(&self) -> Option<&Diagnostics> {
        self.errors.as_ref()
    }

    /// Whether all agents are searched and watched, and not only the one that is shown.
    pub(crate) fn is_of_all_agents(&self) -> bool {
        self.is_of_all_agents
    }

    /// Whether playback pauses where the condition becomes true.
    pub(crate) fn is_pausing(&self) -> bool {
        self.is_pausing
    }

    /// In the order they were set.
    pub fn breakpoints(&self) -> &[Breakpoint] {
        &self.breakpoints.all
    }

    /// The parts of `chart` that have a breakpoint.
    pub(crate) fn breakpoints_in(&self, chart: ChartId) -> Vec<Part> {
        self.breakpoints().iter().filter(|it| it.chart == chart).map(|it| it.part).collect()
    }

    /// The part that is asked about, if it is of `chart`.
    pub(crate) fn picked_in(&self, chart: ChartId) -> Option<Part> {
        self.picked.filter(|picked| picked.0 == chart).map(|picked| picked.1)
    }

    /// What paused playback, for as long as the cursor stays there.
    pub fn hit(&self) -> Option<&Hit> {
        self.hit.as_ref()
    }

    /// The first tick that playback has passed and that is still to be checked for a hit.
    pub fn unchecked(&self) -> Option<Tick> {
        self.watch.unchecked()
    }

    /// Whether a search or a check needs another frame.
    pub fn is_busy(&self, session: &Session) -> bool {
        self.unchecked().is_some()
            || self
                .search_progress
                .as_ref()
                .is_some_and(|search_progress| search_progress.has_work(session.recording()))
    }

    pub fn apply(&mut self, session: &Session, request: Request) {
        self.watch.reconsider();
        match request {
            Request::Find(text) => self.find(session, &text),
            Request::SetAllAgents(is_of_all) => self.is_of_all_agents = is_of_all,
            Request::SetPausing(is_pausing) => self.is_pausing = is_pausing,
            Request::Cancel => self
                .search_progress
                .iter_mut()
                .for_each(|search_progress| search_progress.set_cancelled(true)),
            Request::Resume => self
                .search_progress
                .iter_mut()
                .for_each(|search_progress| search_progress.set_cancelled(false)),
            Request::Pick(part) => self.picked = part.map(|part| (session.chart_id(), part)),
            Request::ToggleBreakpoint(chart, part) => {
                self.breakpoints.toggle(session, chart, part);
            }
        }
    }

    /// Lets `seconds` pass in `session`, as far as the first hit, and searches for a moment.
    pub fn advance(&mut self, session: &mut Session, seconds: f64) {
        self.heed_the_user(session);
        let playback = session.playback();
        if self.is_watching(session) {
            // Playback slows down, and waits for the check, so that the window does neither.
            let watched = self.only(session).map_or(session.recording().agents().len(), |_| 1);
            let longest = (MAX_PASSED / watched).max(1) as f64 / playback.ticks_per_second();
            let next = playback.cursor() + 1;
            session.advance(if self.unchecked().is_some() { 0.0 } else { seconds.min(longest) });
            self.watch_from(session, next);
        } else {
            session.advance(seconds);
        }
        self.stop_at_a_hit(session);
        let here = (session.agent().id(), session.playback().cursor());
        self.hit.take_if(|hit| (hit.agent, hit.tick) != here);
        self.search(session, FRAME_BUDGET);
    }

    /// Lets `feed` add to a running game's `session`, whose cursor is taken back to the first
    /// hit as soon as that is found. `feed` says whether it added anything, and so does this.
    pub fn follow(
        &mut self,
        session: &mut Session,
        feed: impl FnOnce(&mut Session) -> bool,
    ) -> bool {
        self.heed_the_user(session);
        let is_watching = self.is_watching(session) && session.playback().is_following();
        let cursor = session.playback().cursor();
        let has_grown = feed(session);
        if has_grown {
            // The game may have been in the middle of what was its last tick.
            self.search_progress.iter_mut().for_each(SearchProgress::reopen);
            if is_watching {
                self.watch_from(session, cursor + Tick::from(self.stopped_at == Some(cursor)));
                self.stop_at_a_hit(session);
            }
        }
        has_grown
    }

    /// Searches on for about as long as `slice`.
    pub fn search(&mut self, session: &Session, slice: Duration) {
        let only = self.only(session);
        if let Some(search_progress) = &mut self.search_progress {
            search_progress.aim_at(only);
            search_progress.work(session.recording(), slice);
        }
    }

    fn is_watching(&self, session: &Session) -> bool {
        let has_any =
            !self.breakpoints().is_empty() || (self.is_pausing && self.condition.is_some());
        has_any && session.playback().is_playing()
    }

    /// Has the ticks from `first` to the cursor checked.
    fn watch_from(&mut self, session: &Session, first: Tick) {
        self.played_to = session.playback().cursor();
        self.watch.add(first..=self.played_to);
    }

    /// Stepping, scrubbing and jumping pass breakpoints by, and so does a check that they overtake.
    fn heed_the_user(&mut self, session: &Session) {
        if session.playback().cursor() != self.played_to {
            self.watch = Watch::default();
        }
    }

    /// Checks on, and takes the cursor back to the first hit that it has passed.
    fn stop_at_a_hit(&mut self, session: &mut Session) {
        self.breakpoints.meet_new_charts(session);
        let only = self.only(session);
        let condition = self.condition.as_mut().filter(|_| self.is_pausing);
        let mut queries = Vec::from_iter(
            self.breakpoints.all.iter_mut().map(|it| &mut it.query).chain(condition),
        );
        if queries.is_empty() {
            self.watch = Watch::default();
        } else if let Some(hit) =
            self.watch.work(session.recording(), only, &mut queries, MAX_CHECKED)
        {
            session.apply(Command::Select(hit.agent));
            session.apply(Command::Scrub(hit.tick));
            self.stopped_at = Some(hit.tick);
            self.hit = Some(hit);
        }
    }

    fn only(&self, session: &Session) -> Option<AgentId> {
        (!self.is_of_all_agents).then(|| session.agent().id())
    }

    fn find(&mut self, session: &Session, text: &str) {
        text.clone_into(&mut self.typed);
        let query = (!text.trim().is_empty()).then(|| Query::condition(session.recording(), text));
        (self.condition, self.errors) = match query.transpose() {
            Ok(query) => (query, None),
            Err(errors) => (None, Some(errors)),
        };
        self.search_progress =
            self.condition.clone().map(|query| SearchProgress::new(query, self.only(session)));
    }
}
