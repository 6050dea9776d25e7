//! A guard. The game tells its body where the intruder is, and afterwards collects what it did.

use crate::Point;
use crate::sight::FieldOfView;

fsm_core::machine!("charts/guard.fsm");
#[cfg(test)]
fsm_test::tests!("charts/guard.fsm");
pub use self::guard::{Event, Host, State, Vars, event, state};

/// How near a strike must be.
pub const REACH: f32 = 24.0;
const WALK: f32 = 1.0;
const RUN: f32 = 2.0;

/// What a guard does to others. A host cannot reach them during its machine's call, so it notes it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// It struck at the intruder.
    Strike,
    /// It called the other guards to this place.
    Call(Point),
}

/// The game's side of a guard.
#[derive(Clone, Debug)]
pub struct Body {
    /// Where it stands.
    pub at: Point,
    /// How far it sees.
    pub sight: f32,
    /// Its posts, with the next one first.
    pub beat: Vec<Point>,
    /// Where the intruder is, if there is one.
    pub intruder: Option<Point>,
    /// Where the intruder was last seen.
    pub clue: Point,
    /// For the game to take.
    pub actions: Vec<Action>,
    /// With none, it sees all round.
    pub(crate) view: Option<FieldOfView>,
}

impl Body {
    /// A guard at the last post of its beat.
    pub fn new(beat: Vec<Point>, sight: f32) -> Self {
        let at = beat[beat.len() - 1];
        Self { at, sight, beat, intruder: None, clue: at, actions: Vec::new(), view: None }
    }

    fn walk(&mut self, goal: Point, step: f32) {
        self.view.iter_mut().for_each(|view| view.face(self.at, goal));
        self.at.approach(goal, step);
    }

    fn intruder_within(&self, range: f32) -> Option<Point> {
        self.intruder.filter(|&intruder| self.at.distance(intruder) <= range)
    }
}

impl Host for Body {
    fn sees(&mut self) -> bool {
        let is_in_view = |&intruder: &Point| {
            self.view.is_none_or(|view| view.covers(self.at, self.sight, intruder))
        };
        let seen = self.intruder_within(self.sight).filter(is_in_view);
        seen.inspect(|&seen| self.clue = seen).is_some()
    }

    fn in_reach(&mut self) -> bool {
        self.intruder_within(REACH).is_some()
    }

    fn at_post(&mut self) -> bool {
        self.at == self.beat[0]
    }

    fn at_clue(&mut self) -> bool {
        self.at == self.clue
    }

    fn pick_post(&mut self) {
        self.beat.rotate_left(1);
    }

    fn walk_to_post(&mut self) {
        self.walk(self.beat[0], WALK);
    }

    fn walk_to_clue(&mut self) {
        self.walk(self.clue, RUN.midpoint(WALK));
    }

    fn chase(&mut self) {
        if !self.in_reach() {
            self.walk(self.clue, RUN);
        }
    }

    fn strike(&mut self) {
        self.actions.push(Action::Strike);
    }

    fn call_guards(&mut self) {
        self.actions.push(Action::Call(self.clue));
    }
}
