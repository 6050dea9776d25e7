//! A hero against a band of ten, with four townsfolk about. Those far from the hero take long steps.

use std::ops::Range;

use fsm_core::Value;
use fsm_core::hot::Reloader;
use fsm_record::{AgentId, Track};
use fsm_sim::{AnyActor, Demo, Group, Sample, Spawner, set_var};

use super::{OWN, draw, show};
use crate::Point;
use crate::skirmish::fighter::Event;
use crate::skirmish::{
    Archer, Blow, Body, Boss, FIELD, Fighter, Grunt, Hero, INN, KEEP, SIZE, Senses, Townsperson,
    WALLS, WELL, grunt,
};

pub const DEMO: Demo = Demo {
    name: "skirmish",
    about: "grunts, elites, archers, a boss and townsfolk, from one library, against a hero",
    group_size: BAND.len(),
    speed: 1.0,
    settings: &[],
    samples: &[
        Sample::of::<Grunt>("grunt.fsm"),
        Sample::of::<Archer>("archer.fsm"),
        Sample::of::<Boss>("boss.fsm"),
        Sample::of::<Townsperson>("townsperson.fsm"),
    ],
    scene: || {
        super::scene(
            SIZE,
            &[
                ("Keep", '🏰', KEEP),
                ("Field", '🌾', FIELD),
                ("Inn", '🍴', INN),
                ("Well", '⛲', WELL),
            ],
        )
        .with_solids(WALLS)
    },
    spawn: |spawner, numbers| Box::new(Battle::new(spawner, numbers)),
};

#[derive(Clone, Copy, Debug)]
enum Kind {
    Grunt,
    Elite,
    Archer,
    Boss,
    Townsperson,
}
const BAND: [(Kind, Point); 14] = [
    (Kind::Grunt, Point::new(250.0, 70.0)),
    (Kind::Archer, Point::new(270.0, 220.0)),
    (Kind::Boss, Point::new(560.0, 220.0)),
    (Kind::Elite, Point::new(390.0, 380.0)),
    (Kind::Grunt, Point::new(60.0, 330.0)),
    (Kind::Grunt, Point::new(230.0, 400.0)),
    (Kind::Archer, Point::new(370.0, 50.0)),
    (Kind::Grunt, Point::new(360.0, 190.0)),
    (Kind::Elite, Point::new(590.0, 70.0)),
    (Kind::Archer, Point::new(590.0, 400.0)),
    (Kind::Townsperson, Point::new(30.0, 410.0)),
    (Kind::Townsperson, Point::new(610.0, 20.0)),
    (Kind::Townsperson, Point::new(520.0, 420.0)),
    (Kind::Townsperson, Point::new(200.0, 20.0)),
];

const EARSHOT: f32 = 170.0;
/// Further than this from the hero, an agent takes one step in so many ticks.
const FAR: (f32, u32) = (260.0, 10);

struct Enemy {
    machine: Fighter,
    body: Body,
    track: Track,
    /// The ticks since its last step.
    owed: u32,
}

impl Enemy {
    fn new(spawner: &mut Spawner, number: usize, hero: &mut Hero) -> Self {
        let (kind, post) = BAND[number % BAND.len()];
        let name = Some(format!("{kind:?} {number}").to_lowercase());
        let mut body = Body::new(post, spawner.dice());
        let host = &mut Senses { body: &mut body, hero, ticks: 1 };
        let elite = |chart: &Reloader<Grunt>| chart.preset_vars(grunt::Preset::Elite);
        let (machine, track) = match kind {
            Kind::Grunt => {
                as_fighter(spawner.start::<Grunt, _>(name, Reloader::default_vars, host))
            }
            Kind::Elite => as_fighter(spawner.start(name, elite, host)),
            Kind::Archer => {
                as_fighter(spawner.start::<Archer, _>(name, Reloader::default_vars, host))
            }
            Kind::Townsperson => {
                as_fighter(spawner.start::<Townsperson, _>(name, Reloader::default_vars, host))
            }
            Kind::Boss => as_fighter(spawner.start::<Boss, _>(name, Reloader::default_vars, host)),
        };
        Self { machine, body, track, owed: 0 }
    }

    fn catch_up(&mut self, hero: &mut Hero) {
        let ticks = std::mem::take(&mut self.owed);
        self.machine.advance_with(
            ticks,
            &mut Senses { body: &mut self.body, hero, ticks },
            &mut self.track,
        );
    }

    fn is_fighting(&self) -> bool {
        self.machine.vars().health > 0 && !matches!(self.machine, Fighter::Townsperson(_))
    }

    fn send(&mut self, event: Event, sender: Option<AgentId>, hero: &mut Hero) {
        self.catch_up(hero);
        sender.inspect(|&sender| _ = self.track.sent_by(sender));
        self.machine.send_with(
            event,
            &mut Senses { body: &mut self.body, hero, ticks: 1 },
            &mut self.track,
        );
    }
}

fn as_fighter((machine, track): (impl Into<Fighter>, Track)) -> (Fighter, Track) {
    (machine.into(), track)
}

impl AnyActor for Enemy {
    fn id(&self) -> AgentId {
        self.track.id()
    }

    fn set(&mut self, name: &str, value: Value) {
        match &mut self.machine {
            Fighter::Grunt(machine) => set_var::<Grunt>(machine.vars_mut(), name, value),
            Fighter::Archer(machine) => set_var::<Archer>(machine.vars_mut(), name, value),
            Fighter::Townsperson(machine) => {
                set_var::<Townsperson>(machine.vars_mut(), name, value);
            }
            Fighter::Boss(machine) => set_var::<Boss>(machine.vars_mut(), name, value),
        }
    }
}

struct Battle {
    hero: Hero,
    enemies: Vec<Enemy>,
}

impl Battle {
    fn new(spawner: &mut Spawner, numbers: Range<usize>) -> Self {
        let mut hero = Hero::default();
        let enemies = numbers.map(|number| Enemy::new(spawner, number, &mut hero)).collect();
        Self { hero, enemies }
    }

    fn hero_acts(&mut self) {
        let Self { hero, enemies } = self;
        let living = enemies.iter().enumerate().filter(|(_, enemy)| enemy.is_fighting());
        let distance = |enemy: &Enemy| enemy.body.at.distance(hero.at);
        let nearest = living
            .min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)))
            .map(|(at, enemy)| (at, enemy.body.at));
        match (hero.tick(nearest.map(|it| it.1)), nearest) {
            (Some(Blow::Swing(damage)), Some((victim, _))) => {
                enemies[victim].send(Event::Hit { damage }, None, hero);
                if !enemies[victim].is_fighting() {
                    self.tell_allies(victim, Event::AllyDown);
                }
            }
            (Some(Blow::Stomp(ticks)), _) => {
                let at = hero.at;
                let near = enemies
                    .iter_mut()
                    .filter(|it| it.is_fighting() && it.body.at.distance(at) <= Hero::STOMP_RANGE);
                near.for_each(|enemy| enemy.send(Event::Stun { ticks }, None, hero));
            }
            _ => {}
        }
    }

    fn tell_allies(&mut self, teller: usize, event: Event) {
        let at = self.enemies[teller].body.at;
        let id = self.enemies[teller].track.id();
        let allies = self.enemies.iter_mut().filter(|it| it.track.id() != id && it.is_fighting());
        for ally in allies.filter(|it| it.body.at.distance(at) <= EARSHOT) {
            ally.send(event, Some(id), &mut self.hero);
        }
    }
}

impl Group for Battle {
    fn tick(&mut self) {
        for enemy in &mut self.enemies {
            enemy.owed += 1;
            if enemy.owed >= FAR.1 || enemy.body.at.distance(self.hero.at) <= FAR.0 {
                enemy.catch_up(&mut self.hero);
            }
        }
        self.hero_acts();
        let Point { x, y } = self.hero.at;
        for enemy in 0..self.enemies.len() {
            if std::mem::take(&mut self.enemies[enemy].body.has_shouted) {
                self.tell_allies(enemy, Event::Spotted { x: x.round(), y: y.round() });
            }
        }
    }

    fn show(&mut self) {
        for enemy in &mut self.enemies {
            let is_fighting = enemy.is_fighting();
            let Enemy { machine, body, track, .. } = enemy;
            let route = if machine.vars().health > 0 { body.route() } else { Vec::new() };
            draw(track, is_fighting.then(|| body.sight()), &route);
            show(track, OWN, Some(body.at));
            show(track, ["hero.x", "hero.y"], Some(self.hero.at));
        }
    }

    /// It has no settings.
    fn set(&mut self, _: &str, _: i32) {}

    fn actors(&mut self) -> Vec<&mut dyn AnyActor> {
        self.enemies.iter_mut().map(|enemy| enemy as &mut dyn AnyActor).collect()
    }
}
