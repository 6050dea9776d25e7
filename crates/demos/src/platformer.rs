//! A player's character. Each frame the game sends `jump` if it was pressed, ticks the machine, and
//! then [moves](Body::fly) the body.

use crate::Point;

fsm_core::machine!("charts/platformer.fsm");
#[cfg(test)]
fsm_test::tests!("charts/platformer.fsm");
pub use self::platformer::{Event, Host, State, Vars, event, state};

/// How far it runs in a tick.
pub const RUN: f32 = 3.0;
const LEAP: f32 = 9.0;
const GRAVITY: f32 = 0.5;

/// Ground that can be stood on, and jumped through from below.
#[derive(Clone, Copy, Debug)]
pub struct Ledge {
    /// The x of its left end.
    pub left: f32,
    /// The x of its right end.
    pub right: f32,
    /// The y of its surface.
    pub top: f32,
}

/// The game's side of the character.
#[derive(Clone, Debug, Default)]
pub struct Body {
    /// Where its feet are.
    pub at: Point,
    /// How far it falls in a tick. Negative while it rises.
    pub fall: f32,
    /// Whether it stands on a ledge.
    pub is_grounded: bool,
    /// From -1, left, to 1.
    pub stick: f32,
    /// Whether the trigger is held.
    pub trigger: bool,
    /// Where shots were fired from, for the game to take.
    pub shots: Vec<Point>,
}

impl Host for Body {
    fn grounded(&mut self) -> bool {
        self.is_grounded
    }

    fn rising(&mut self) -> bool {
        self.fall < 0.0
    }

    fn steering(&mut self) -> bool {
        self.stick != 0.0
    }

    fn firing(&mut self) -> bool {
        self.trigger
    }

    fn leap(&mut self) {
        self.fall = -LEAP;
        self.is_grounded = false;
    }

    fn shoot(&mut self) {
        self.shots.push(self.at);
    }
}

impl Body {
    /// One tick of physics.
    pub fn fly(&mut self, level: &[Ledge]) {
        self.fall += GRAVITY;
        let (from, to) = (self.at.y, self.at + Point::new(self.stick * RUN, self.fall));
        let met = level.iter().find(|ledge| {
            (ledge.left..=ledge.right).contains(&to.x) && (from..=to.y).contains(&ledge.top)
        });
        self.at = to;
        self.is_grounded = met.is_some();
        if let Some(ledge) = met {
            self.at.y = ledge.top;
            self.fall = 0.0;
        }
    }
}
