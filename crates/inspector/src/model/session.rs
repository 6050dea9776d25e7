use fsm_demos::{Run, Setup};
use fsm_record::{Recording, Tick, Track};

use super::Playback;

/// What a widget or a key asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    /// Play or pause.
    Toggle,
    /// Pause, and move by this many ticks.
    Step(i64),
    /// Pause at this tick. A live run is run as far as that: if it is far, on a [`Journey`].
    GoTo(Tick),
    /// End a [`Journey`] where it is.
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
    /// Show this agent.
    Select(usize),
}

impl Command {
    fn spares_a_journey(self) -> bool {
        use Command::{Fit, Pan, Select, SetSpeed, ShiftSpeed, Zoom};
        matches!(self, SetSpeed(_) | ShiftSpeed(_) | Zoom(..) | Pan(_) | Fit | Select(_))
    }
}

/// The way to a tick that is too far ahead to be run in one frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Journey {
    /// The latest tick when it began.
    pub from: Tick,
    /// The tick that was asked for.
    pub to: Tick,
}

/// The most ticks, of all agents together, that are run between two frames.
const STRIDE: Tick = 100_000;

enum Source {
    Demo(Run),
    File(Recording),
}

/// A recording with at least one agent, the agent that is shown, and the cursor.
pub struct Session {
    source: Source,
    agent: usize,
    playback: Playback,
    journey: Option<Journey>,
}

impl Session {
    /// A demo, running as it is watched.
    pub fn of_demo(setup: &Setup) -> Self {
        let run = Setup { agents: setup.agents.max(1), ..setup.clone() }.start();
        let playback = Playback::new(run.recording().chart().rate, 0, run.final_tick());
        Self { source: Source::Demo(run), agent: 0, playback, journey: None }
    }

    /// A finished recording. `None` if it has no agents.
    pub fn of_recording(recording: Recording) -> Option<Self> {
        recording.tracks().first()?;
        let playback =
            Playback::new(recording.chart().rate, recording.last_tick(), recording.last_tick());
        Some(Self { source: Source::File(recording), agent: 0, playback, journey: None })
    }

    /// Opens a file, or says why it cannot.
    pub fn open(path: &std::path::Path) -> Result<Self, String> {
        let session =
            Recording::open(path).map_err(|cause| cause.to_string()).and_then(|recording| {
                Self::of_recording(recording).ok_or_else(|| "it has no agents".to_owned())
            });
        session.map_err(|cause| format!("cannot open {}: {cause}", path.display()))
    }

    /// All that has been recorded.
    pub fn recording(&self) -> &Recording {
        match &self.source {
            Source::Demo(run) => run.recording(),
            Source::File(recording) => recording,
        }
    }

    /// The number of the agent that is shown.
    pub fn agent(&self) -> usize {
        self.agent
    }

    /// The track of the agent that is shown.
    pub fn track(&self) -> &Track {
        &self.recording().tracks()[self.agent]
    }

    /// The cursor.
    pub fn playback(&self) -> &Playback {
        &self.playback
    }

    /// Whether this is a demo, and not a file.
    pub fn is_demo(&self) -> bool {
        matches!(self.source, Source::Demo(_))
    }

    /// The journey that is under way. Any command that moves the cursor ends it.
    pub fn journey(&self) -> Option<Journey> {
        self.journey
    }

    /// Whether the next frame will differ from this one, even with no input.
    pub fn is_moving(&self) -> bool {
        self.playback.is_playing() || self.journey.is_some()
    }

    /// Lets `seconds` of real time pass, or takes one stride of a journey.
    pub fn advance(&mut self, seconds: f64) {
        if let Some(journey) = self.journey {
            self.stride_along(journey);
        }
        self.playback.advance(seconds);
        self.catch_up();
    }

    /// Does what is asked.
    pub fn apply(&mut self, command: Command) {
        let cursor = self.playback.cursor();
        if !command.spares_a_journey() {
            self.journey = None;
        }
        match command {
            Command::Toggle => self.playback.toggle(),
            Command::Step(ticks) => self.playback.seek(cursor.saturating_add_signed(ticks)),
            Command::GoTo(tick) => self.stride_along(Journey {
                from: self.playback.now(),
                to: tick.min(self.playback.end()),
            }),
            Command::Cancel => {}
            Command::Scrub(tick) => self.playback.seek(tick.min(self.playback.now())),
            Command::PreviousTransition => {
                let transitions = self.track().transitions();
                let earlier = &transitions
                    [..transitions.partition_point(|transition| transition.tick < cursor)];
                self.playback.seek(earlier.last().map_or(0, |transition| transition.tick));
            }
            Command::NextTransition => {
                let next = self.run_to_next_transition();
                self.playback.seek(next.unwrap_or(self.playback.now()));
            }
            Command::Follow => self.playback.follow(),
            Command::SetSpeed(speed) => self.playback.set_speed(speed, 0),
            Command::ShiftSpeed(notches) => self.playback.set_speed(self.playback.speed(), notches),
            Command::Zoom(factor, pivot) => {
                self.playback.zoom(factor, pivot.unwrap_or(cursor as f64));
            }
            Command::Pan(ticks) => self.playback.pan(ticks),
            Command::Fit => self.playback.fit(),
            Command::Select(agent) => self.agent = agent.min(self.recording().tracks().len() - 1),
        }
        self.catch_up();
    }

    fn stride(&self) -> Tick {
        (STRIDE / self.recording().tracks().len() as Tick).max(1)
    }

    fn stride_along(&mut self, journey: Journey) {
        let reached = journey.to.min(self.playback.now().saturating_add(self.stride()));
        self.playback.seek(reached);
        self.journey = Some(journey).filter(|_| reached < journey.to);
    }

    /// The tick of the first transition after the cursor. A live run is run on to find one.
    fn run_to_next_transition(&mut self) -> Option<Tick> {
        let cursor = self.playback.cursor();
        loop {
            let transitions = self.track().transitions();
            let next = transitions
                .get(transitions.partition_point(|transition| transition.tick <= cursor));
            if next.is_some()
                || !self.playback.is_live()
                || self.playback.now() >= cursor + self.stride()
            {
                return next.map(|transition| transition.tick);
            }
            self.playback.extend_to(self.playback.now() + 1);
            self.catch_up();
        }
    }

    fn catch_up(&mut self) {
        if let Source::Demo(run) = &mut self.source {
            run.advance_to(self.playback.now());
        }
    }
}
