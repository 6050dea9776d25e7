use core::time::Duration;

const NANOS_IN_A_SECOND: u128 = 1_000_000_000;
/// A speed is kept in millionths, so that one such as 0.1 is exact.
const FULL_SPEED: u128 = 1_000_000;
const ONE_TICK: u128 = NANOS_IN_A_SECOND * FULL_SPEED;

/// Turns the length of each frame into whole ticks, and carries the rest over, so that it never drifts.
///
/// ```
/// use std::time::Duration;
///
/// let mut clock = fsm_core::Clock::new(60);
/// let ticks: u32 = (0..1000).map(|_| clock.ticks(Duration::from_millis(7))).sum();
/// assert_eq!(ticks, 7 * 60);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clock {
    rate: u32,
    speed: u32,
    is_paused: bool,
    longest_frame: Duration,
    /// Less than [`ONE_TICK`].
    carried: u128,
}

impl Clock {
    /// One with `rate` ticks a second, as a machine's `TABLE.rate` has it.
    pub const fn new(rate: u32) -> Self {
        Self {
            rate,
            speed: FULL_SPEED as u32,
            is_paused: false,
            longest_frame: Duration::from_millis(250),
            carried: 0,
        }
    }

    /// The ticks that have passed in a frame of this length.
    pub fn ticks(&mut self, frame: Duration) -> u32 {
        if self.is_paused {
            return 0;
        }
        let factor = u128::from(self.rate) * u128::from(self.speed);
        let passed = frame
            .min(self.longest_frame)
            .as_nanos()
            .saturating_mul(factor)
            .saturating_add(self.carried);
        self.carried = passed % ONE_TICK;
        u32::try_from(passed / ONE_TICK).unwrap_or(u32::MAX)
    }

    /// How much of the next tick has passed, from 0 to 1: for drawing between two ticks.
    pub fn fraction(&self) -> f32 {
        self.carried as f32 / ONE_TICK as f32
    }

    /// Stops it, or lets it go on at the speed that it had.
    pub fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
    }

    /// Whether it is stopped.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Makes it run at this multiple of real time, such as 0.25 for slow motion. Below 0 counts as 0.
    pub fn set_speed(&mut self, speed: f32) {
        self.speed = (f64::from(speed) * FULL_SPEED as f64 + 0.5) as u32;
    }

    /// Its multiple of real time.
    pub fn speed(&self) -> f32 {
        self.speed as f32 / FULL_SPEED as f32
    }

    /// A longer frame is a hitch, and counts as only this long. It is a quarter of a second at first.
    pub fn set_longest_frame(&mut self, longest: Duration) {
        self.longest_frame = longest;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks_in(clock: &mut Clock, frames: u32, frame: Duration) -> u32 {
        (0..frames).map(|_| clock.ticks(frame)).sum()
    }

    #[test]
    fn an_hour_of_uneven_frames_is_an_hour_of_ticks() {
        let mut clock = Clock::new(60);
        let frames = [6_944_444, 6_944_445, 33_333_333, 2_777_778].map(Duration::from_nanos);
        let ticks: u32 = frames.iter().cycle().take(4 * 20 * 3600).map(|&it| clock.ticks(it)).sum();
        assert_eq!((ticks, clock.fraction()), (60 * 3600, 0.0));
    }

    #[test]
    fn it_pauses_slows_down_and_forgets_a_hitch() {
        let mut clock = Clock::new(50);
        let frame = Duration::from_millis(10);
        assert_eq!((clock.ticks(frame), clock.fraction()), (0, 0.5));
        clock.set_paused(true);
        assert_eq!(ticks_in(&mut clock, 100, frame), 0);
        clock.set_paused(false);
        assert_eq!(clock.ticks(frame), 1);
        clock.set_speed(0.1);
        assert_eq!(ticks_in(&mut clock, 100_000, frame), 5000);
        clock.set_speed(1.0);
        assert_eq!(clock.ticks(Duration::MAX), 12);
        clock.set_longest_frame(Duration::MAX);
        assert_eq!(clock.ticks(Duration::MAX), u32::MAX);
        clock.set_speed(f32::NAN);
        assert_eq!(clock.ticks(Duration::from_secs(1)), 0);
    }
}
