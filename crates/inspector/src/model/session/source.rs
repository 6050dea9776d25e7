//! Where a session's recording comes from: a file, a demo, a branch of a demo, or a running game.

use fsm_core::hot::Notice;
use fsm_record::{Recording, Tick};
use fsm_sim::{Run, Setup, SetupError, WhatIf};

use super::simulation::Simulation;
use super::{Command, Session};
use crate::model::{AgentList, Crowd};

/// The most agents of a demo that is run as it is watched.
pub const MAX_AGENTS: usize = 10_000;

/// Where a demo stops, since it is held in memory: in ticks, and in ticks of all agents together.
const MAX_DEMO_TICKS: Tick = 20_000_000;
const MAX_DEMO_AGENT_TICKS: Tick = 250_000_000;

/// A demo with more agents than this starts at its chart's own rate.
const LARGE_CROWD: usize = 1000;

/// A demo that adds to the recording as the cursor moves on.
pub(super) struct Demo {
    simulation: Simulation,
    /// If not, it is run as the cursor needs it, by whoever moves that.
    is_in_background: bool,
    /// For a branch: the session that it left, and how it differs.
    original: Option<(Session, WhatIf)>,
}

impl Session {
    /// A demo, running as it is watched.
    pub fn of_demo(setup: &Setup) -> Self {
        let setup = Setup { agents: setup.agents.clamp(1, MAX_AGENTS), ..setup.clone() };
        let mut session = Self::of_run(setup.start());
        let pace = if setup.agents > LARGE_CROWD { 1.0 } else { setup.demo.speed };
        // The timeline takes as long to fill at any pace.
        session.apply(Command::Zoom(session.playback.speed() / setup.demo.speed, Some(0.0)));
        session.apply(Command::SetSpeed(pace));
        session
    }

    fn of_run(run: Run) -> Self {
        let end = MAX_DEMO_TICKS.min(MAX_DEMO_AGENT_TICKS / run.setup().agents as Tick);
        let recording = run.recorder().recording();
        let demo =
            Demo { simulation: Simulation::new(run), is_in_background: false, original: None };
        Self::new(recording, Some(Box::new(demo)), end).expect("a demo has agents from its start")
    }

    /// A finished recording. `None` if it has no agents.
    pub fn of_recording(recording: Recording) -> Option<Self> {
        let end = recording.last_tick();
        Self::new(recording, None, end)
    }

    /// The recording so far of a running game, which [`feed`](Self::feed) adds to.
    pub fn of_game(recording: Recording) -> Option<Self> {
        let mut session = Self::of_recording(recording)?;
        session.playback.follow_live();
        session.catch_up();
        Some(session)
    }

    /// Lets `add` add to a running game's recording. It says whether it did, and so does this.
    pub fn feed(&mut self, add: impl FnOnce(&mut Recording) -> bool) -> bool {
        let mut known_gaps = self.recording.gaps().into_iter();
        let has_grown = add(&mut self.recording);
        if has_grown {
            // The game may have been in the middle of what was its last tick.
            let mut unsure = self.playback.now();
            // A new block may take back ticks that were read long ago.
            let mut gaps = self.recording.gaps().into_iter();
            if let Some(new) = gaps.find(|&gap| known_gaps.next() != Some(gap)) {
                unsure = unsure.min(new.from);
            }
            self.pinned
                .iter_mut()
                .chain([&mut self.history])
                .for_each(|history| history.forget_from(unsure));
            self.crowd = Crowd::default();
            if self.agent_list.in_order().len() != self.recording.agents().len()
                || self.agent_list.extent().is_none()
            {
                self.agent_list = AgentList::new(&self.recording);
            }
            self.playback.grow_to(self.recording.last_tick());
            self.catch_up();
        }
        has_grown
    }

    /// Whether this is a demo, and not a file or a game.
    pub fn is_demo(&self) -> bool {
        self.demo.is_some()
    }

    /// What the demo was started from.
    pub fn setup(&self) -> Option<&Setup> {
        self.demo.as_ref().map(|demo| demo.simulation.setup())
    }

    /// Whether it has enough agents for a table and counts to be shown unasked.
    pub(crate) fn has_many(&self) -> bool {
        self.agent_list.is_crowd()
            && self.setup().is_none_or(|setup| setup.agents > setup.demo.group_size)
    }

    /// Puts a demo, and any original, on an edited chart. Gives the first tick under that.
    pub fn reload(&mut self, source: &str) -> Option<Result<Tick, SetupError>> {
        let Demo { simulation, original, .. } = self.demo.as_deref_mut()?;
        original.iter_mut().for_each(|(original, _)| _ = original.reload(source));
        Some(simulation.reload(source))
    }

    /// What a demo's agents could not keep under a new chart, since it was last asked.
    pub(crate) fn notices(&mut self) -> Vec<Notice> {
        self.demo.iter_mut().flat_map(|demo| demo.simulation.take_notices()).collect()
    }

    /// For a branch: the original, at the same tick and agent, and how the branch differs.
    pub fn original(&self) -> Option<(&Self, &WhatIf)> {
        let (original, what_if) = self.demo.as_ref()?.original.as_ref()?;
        Some((original, what_if))
    }

    /// Becomes a branch of its demo, which is run up to the change and then plays on.
    pub fn branch(&mut self, what_if: WhatIf) {
        self.end_branch();
        let Some(setup) = self.setup() else { return };
        let run = setup.branch(what_if.clone());
        let tick = what_if.tick;
        let original = std::mem::replace(self, Self::of_run(run));
        self.apply(Command::Select(original.agent));
        self.playback.look_like(&original.playback);
        if let Some(demo) = &mut self.demo {
            demo.is_in_background = original.is_in_background();
            demo.original = Some((original, what_if));
        }
        self.apply(Command::GoTo(tick));
        self.plays_on_arrival = true;
    }

    /// Goes back to the original, at the tick where the branch left it.
    pub(crate) fn end_branch(&mut self) {
        if let Some((original, what_if)) = self.demo.as_mut().and_then(|demo| demo.original.take())
        {
            *self = original;
            self.apply(Command::GoTo(what_if.tick));
        }
    }

    /// From now on a demo runs in the background, and the cursor waits for it.
    pub fn run_in_background(&mut self) {
        if let Some(demo) = &mut self.demo {
            demo.is_in_background = true;
            demo.original.iter_mut().for_each(|(original, _)| original.run_in_background());
        }
    }

    pub(super) fn is_in_background(&self) -> bool {
        self.demo.as_ref().is_some_and(|demo| demo.is_in_background)
    }

    /// Has a demo head for `tick`, and gives the furthest tick that the cursor may go to in this frame.
    pub(super) fn reach(&mut self, tick: Tick) -> Tick {
        let most = self.ticks_per_frame();
        let Some(demo) = self.demo.as_deref_mut().filter(|demo| demo.is_in_background) else {
            return self.playback.now().saturating_add(most);
        };
        demo.simulation.run_toward(tick.min(self.playback.end()), most, &mut self.recording);
        let of_original = demo.original.as_mut().map(|(original, _)| original.reach(tick));
        self.recording.last_tick().min(of_original.unwrap_or(Tick::MAX)).max(self.playback.now())
    }

    /// How far a demo is run past what is needed. An update packs the open block of every agent anew, so a
    /// crowd has fewer of them.
    pub(super) fn lead(&self) -> Tick {
        (self.recording.agents().len() as Tick / 16).min(32).min(self.playback.now())
    }

    /// Runs the demo, and any original, as far as the cursor has pushed.
    pub(super) fn run_demo(&mut self) {
        let now = self.playback.now();
        let goal = (now + self.lead()).min(self.playback.end());
        let Some(Demo { simulation, original, .. }) = self.demo.as_deref_mut() else { return };
        if self.recording.last_tick() < now {
            simulation.run_now(goal, &mut self.recording);
        }
        if let Some((original, _)) = original {
            original.agent = self.agent;
            original.playback.extend_to(self.playback.now());
            original.playback.seek(self.playback.cursor());
            original.catch_up();
        }
    }
}
