use std::ops::RangeInclusive;

use fsm_record::Tick;

use super::TimeWindow;

/// The speeds on offer, as multiples of the chart's own rate.
pub const SPEEDS: [f64; 9] = [0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 10.0, 25.0, 100.0];

/// A run longer than this many seconds, or one still going, starts at [`FAST_SPEED`] speed.
const LONG_RUN: f64 = 30.0;
const FAST_SPEED: f64 = 5.0;

/// How much of a live run is in view at first, in seconds.
const LIVE_WINDOW: f64 = 100.0;

/// The cursor, and how it moves.
///
/// A live run goes on only when the cursor pushes at its end, so looking back cannot disturb it.
#[derive(Clone, Debug)]
pub struct Playback {
    /// In ticks. The fraction carries slow playback from one frame to the next.
    position: f64,
    is_playing: bool,
    speed: f64,
    rate: f64,
    first: Tick,
    now: Tick,
    /// The last tick that there will ever be.
    end: Tick,
    window: TimeWindow,
    /// Off once the user has moved the window away from the cursor.
    window_trails_cursor: bool,
    /// A game moves the end on, at its own pace.
    is_fed: bool,
}

impl Playback {
    /// Playing from the start of a run that has `ticks` so far, and can go on to `end`.
    pub fn new(rate: u32, ticks: RangeInclusive<Tick>, end: Tick) -> Self {
        let rate = f64::from(rate);
        let (first, now) = ticks.into_inner();
        let in_view = if now < end { first + (LIVE_WINDOW * rate) as Tick } else { now };
        Self {
            position: first as f64,
            is_playing: end > first,
            speed: if (end - first) as f64 > LONG_RUN * rate { FAST_SPEED } else { 1.0 },
            rate,
            first,
            now,
            end,
            window: TimeWindow::over(first, in_view),
            window_trails_cursor: true,
            is_fed: false,
        }
    }

    /// The first tick of the run.
    pub fn first(&self) -> Tick {
        self.first
    }

    /// The tick that every view shows.
    pub fn cursor(&self) -> Tick {
        self.position as Tick
    }

    /// The latest tick of the run.
    pub fn now(&self) -> Tick {
        self.now
    }

    /// The last tick that there will ever be.
    pub fn end(&self) -> Tick {
        self.end
    }

    /// Whether the run can go on.
    pub(crate) fn is_live(&self) -> bool {
        self.now < self.end
    }

    /// Whether the cursor is moving.
    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    /// Whether time alone moves the cursor. At the end of a game's run, only the game does.
    pub(crate) fn moves_by_itself(&self) -> bool {
        self.is_playing && !(self.is_fed && self.is_following())
    }

    /// Whether it is of a running game.
    pub fn is_fed(&self) -> bool {
        self.is_fed
    }

    /// Whether the cursor is moving with the run's latest tick.
    pub fn is_following(&self) -> bool {
        self.is_playing && self.cursor() == self.now
    }

    /// As a multiple of the chart's rate.
    pub fn speed(&self) -> f64 {
        self.speed
    }

    /// The ticks that pass in a second of playing.
    pub(crate) fn ticks_per_second(&self) -> f64 {
        self.speed * self.rate
    }

    /// What the plots and lanes show.
    pub fn window(&self) -> TimeWindow {
        self.window
    }

    /// Lets `seconds` of real time pass.
    pub fn advance(&mut self, seconds: f64) {
        if self.is_playing {
            self.move_to(self.position + seconds * self.ticks_per_second());
            self.is_playing = self.cursor() < self.end || self.is_fed;
            if self.window_trails_cursor {
                self.window.trail(self.position);
            }
        }
    }

    /// Pauses, or plays. At the end of a finished run, it plays from the start.
    pub(crate) fn toggle(&mut self) {
        if self.is_playing {
            return self.is_playing = false;
        }
        self.seek(if self.cursor() == self.end && !self.is_fed { 0 } else { self.cursor() });
        self.is_playing = true;
    }

    pub fn seek(&mut self, tick: Tick) {
        self.move_to(tick as f64);
        self.is_playing = false;
        self.window_trails_cursor = true;
        self.window.reveal(self.position, self.first, self.now);
    }

    /// Returns to the latest tick, and plays on if the run can.
    pub fn follow(&mut self) {
        self.seek(self.now);
        self.is_playing = self.is_live() || self.is_fed;
    }

    /// Takes the nearest of [`SPEEDS`] at or above `speed`, then moves by `notches` among them.
    pub(crate) fn set_speed(&mut self, speed: f64, notches: isize) {
        let notch =
            SPEEDS.partition_point(|&offered| offered < speed).saturating_add_signed(notches);
        self.speed = SPEEDS[notch.min(SPEEDS.len() - 1)];
    }

    /// Magnifies time by `factor`, around the tick `pivot`.
    pub(crate) fn zoom(&mut self, factor: f64, pivot: f64) {
        let widest = TimeWindow::over(self.first, self.now)
            .span
            .max(if self.is_live() || self.is_fed { LIVE_WINDOW * self.rate } else { 0.0 });
        self.window.zoom(factor, pivot, 2.0 * widest, self.first);
        self.window_trails_cursor = self.window.contains(self.position);
    }

    pub(crate) fn pan(&mut self, ticks: f64) {
        self.window.pan(ticks, self.first, self.now);
        self.window_trails_cursor = self.window.contains(self.position);
    }

    /// Shows the whole run.
    pub(crate) fn fit(&mut self) {
        self.window = TimeWindow::over(self.first, self.now);
        self.window_trails_cursor = true;
    }

    /// Follows a running game from here on.
    pub(super) fn follow_live(&mut self) {
        let in_view = self.first + (LIVE_WINDOW * self.rate) as Tick;
        self.is_fed = true;
        self.speed = 1.0;
        self.window = TimeWindow::over(self.first, in_view);
        self.follow();
    }

    /// Notes that the game has reached `tick`.
    pub(super) fn grow_to(&mut self, tick: Tick) {
        let was_following = self.is_following();
        self.now = self.now.max(tick);
        self.end = self.end.max(tick);
        if was_following {
            self.position = self.now as f64;
        }
    }

    /// Takes the speed and the time window of `other`.
    pub(super) fn look_like(&mut self, other: &Self) {
        self.speed = other.speed;
        self.window = other.window;
    }

    /// Pauses at `from`, with the ticks up to `to` in view, and some on either side.
    pub(crate) fn review(&mut self, from: Tick, to: Tick) {
        const MIN_MARGIN: Tick = 20;
        let margin = (to.saturating_sub(from) / 4).max(MIN_MARGIN);
        self.seek(from);
        let first = self.cursor().saturating_sub(margin).max(self.first);
        self.window =
            TimeWindow::over(first, to.saturating_add(margin).clamp(self.cursor(), self.now));
    }

    /// Notes that the run has reached `tick`.
    pub(super) fn extend_to(&mut self, tick: Tick) {
        self.now = self.now.max(tick);
    }

    fn move_to(&mut self, position: f64) {
        self.position = position.clamp(self.first as f64, self.end as f64);
        self.extend_to(self.cursor());
    }
}
