//! Grunts, elites, archers, a boss and townsfolk: four charts, one library and one host.

mod arena;
mod hero;

use fsm_core::Status;
use fsm_core::hot::Hot;
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

pub use arena::{FIELD, INN, KEEP, SIZE, WALLS, WELL};
use fighter::{Clip, Goal};
pub use hero::{Blow, Hero};

use crate::Point;
use crate::sight::FieldOfView;

fsm_core::library!("charts/skirmish/fighter.fsm");
fsm_core::machine!("charts/skirmish/grunt.fsm");
fsm_core::machine!("charts/skirmish/archer.fsm");
fsm_core::machine!("charts/skirmish/boss.fsm");
fsm_core::machine!("charts/skirmish/townsperson.fsm");
#[cfg(test)]
fsm_test::tests!("charts/skirmish/grunt.fsm");
#[cfg(test)]
fsm_test::tests!("charts/skirmish/boss.fsm");

fsm_core::family! {
    /// The machine of anyone but the hero.
    pub enum Fighter: fighter { Grunt(Hot<Grunt>), Archer(Hot<Archer>), Boss(Hot<Boss>), Townsperson(Hot<Townsperson>) }
}

const SIGHT: f32 = 190.0;

/// What the game keeps of one enemy.
#[derive(Clone, Debug)]
pub struct Body {
    /// Where it is.
    pub at: Point,
    /// It has called the others since this was last cleared.
    pub has_shouted: bool,
    post: Point,
    view: FieldOfView,
    last_known: Point,
    /// The corners still to pass, the next one last. `None` if there is no way.
    path: Option<Vec<Point>>,
    clip_ticks_left: i32,
    dice: Xoshiro256PlusPlus,
}

impl Body {
    /// One that stands at its `post`, and comes back to life there.
    pub fn new(post: Point, dice: Xoshiro256PlusPlus) -> Self {
        Self {
            at: post,
            has_shouted: false,
            post,
            view: FieldOfView::default(),
            last_known: post,
            path: None,
            clip_ticks_left: 0,
            dice,
        }
    }

    pub(crate) fn sight(&self) -> [fsm_record::Shape; 2] {
        self.view.shapes(self.at, SIGHT)
    }

    /// From where it is to where it is going.
    pub(crate) fn route(&self) -> Vec<Point> {
        [self.at].into_iter().chain(self.path.iter().flatten().rev().copied()).collect()
    }
}

/// The host of every kind of enemy.
pub struct Senses<'a> {
    /// The enemy that is being asked.
    pub body: &'a mut Body,
    /// The one that it is after.
    pub hero: &'a mut Hero,
    /// How long the step is.
    pub ticks: u32,
}

impl Senses<'_> {
    fn destination(&mut self, goal: Goal) -> Point {
        let Body { at, dice, last_known, post, .. } = self.body;
        let mut near = |middle: Point, spread: f32| {
            middle
                + Point::new(dice.random_range(-spread..spread), dice.random_range(-spread..spread))
        };
        match goal {
            Goal::Target => near(self.hero.at, 12.0),
            Goal::LastKnown => near(*last_known, 12.0),
            Goal::Home => *post,
            Goal::Field => near(FIELD, 18.0),
            Goal::Inn => near(INN, 10.0),
            Goal::Well => near(WELL, 12.0),
            Goal::Nearby => near(*at, 50.0),
            Goal::Away => {
                let scale = 60.0 / at.distance(self.hero.at).max(1.0);
                let away = *at
                    + Point::new((at.x - self.hero.at.x) * scale, (at.y - self.hero.at.y) * scale);
                // One that is cornered looks further to the sides.
                [30.0, 80.0, 140.0]
                    .map(|spread| near(away, spread))
                    .into_iter()
                    .find(|&it| arena::is_open(it))
                    .unwrap_or(away)
            }
        }
    }
}

impl fighter::Host for Senses<'_> {
    fn sees(&mut self) -> bool {
        let Body { at, view, .. } = *self.body;
        let sees = view.covers(at, SIGHT, self.hero.at) && arena::is_clear(at, self.hero.at);
        if sees {
            self.body.view.face(at, self.hero.at);
            self.body.last_known = self.hero.at;
        }
        sees
    }

    /// In whole pixels, which pack many times smaller in a recording.
    fn distance(&mut self) -> f32 {
        self.body.at.distance(self.hero.at).round()
    }

    fn strike(&mut self, weapon: Clip) {
        let (range, damage) = match weapon {
            Clip::Draw => (SIGHT, 2),
            Clip::Slam => (45.0, 12),
            Clip::Sweep => (60.0, 6),
            Clip::Swing | Clip::Roar => (30.0, 3),
        };
        if self.distance() <= range && self.sees() {
            self.hero.health -= damage;
        }
    }

    fn remember(&mut self, x: f32, y: f32) {
        self.body.last_known = Point::new(x, y);
    }

    fn shout(&mut self) {
        self.body.has_shouted = true;
    }

    fn respawn(&mut self) {
        self.body.at = self.body.post;
    }

    fn start_go(&mut self, goal: Goal, _speed: f32) {
        let destination = self.destination(goal);
        self.body.path = arena::path(self.body.at, destination);
    }

    fn go(&mut self, _goal: Goal, speed: f32) -> Status {
        let Body { at, view, path: Some(path), .. } = self.body else { return Status::Failed };
        path.last().inspect(|&&next| view.face(*at, next));
        if arena::follow(at, path, speed * self.ticks as f32) {
            Status::Done
        } else {
            Status::Running
        }
    }

    fn start_play(&mut self, clip: Clip, from: i32) {
        let length = match clip {
            Clip::Swing => 50,
            Clip::Draw | Clip::Slam | Clip::Sweep => 75,
            Clip::Roar => 110,
        };
        self.body.clip_ticks_left = length - from;
        self.body.path = None;
        self.body.view.face(self.body.at, self.body.last_known);
    }

    fn play(&mut self, _clip: Clip, _from: i32) -> Status {
        self.body.clip_ticks_left -= self.ticks as i32;
        if self.body.clip_ticks_left > 0 { Status::Running } else { Status::Done }
    }
}
