//! The same behaviour as a tree. That reacts a tick sooner or later here and there, so its runs are alike and not equal.

use bonsai_bt::Behavior::{
    self, Action, AlwaysSucceed, Race, Select, Sequence, Timeout, Wait, WaitForever, While,
};
use bonsai_bt::Status::{Failure, Running, Success};
use bonsai_bt::{ActionArgs, BT, Float, UpdateArgs};

use super::*;

#[derive(Clone, Copy)]
pub enum Leaf {
    StartGo(Goal, f32),
    Go(Goal, f32),
    StartSwing,
    Swing,
    Strike,
    Shout,
    Forget,
    Heal,
    /// Runs until the condition holds.
    Until(Condition),
}

#[derive(Clone, Copy)]
pub enum Condition {
    Sees,
    Alerted,
    InReach,
    Lost,
    Threatened,
    Safe,
}

#[derive(Default)]
pub struct Blackboard {
    health: i32,
    fear: i32,
    alerted: bool,
    unseen: i32,
    stunned: i32,
    dead: i32,
}

fn tree() -> Behavior<Leaf> {
    let until = |condition| Action(Leaf::Until(condition));
    let forever = |body| While(Box::new(WaitForever), body);
    let ending_anyhow = |node| AlwaysSucceed(Box::new(node));
    let wait = |ticks: i32| Wait(ticks as Float);
    let go = |goal, speed| {
        Sequence(vec![Action(Leaf::StartGo(goal, speed)), Action(Leaf::Go(goal, speed))])
    };

    let walk = forever(vec![go(Goal::Target, SPEED)]);
    let retry = Sequence(vec![wait(RETRY), walk.clone()]);
    let approach =
        While(Box::new(until(Condition::InReach)), vec![Select(vec![walk, retry.clone(), retry])]);
    let blow = Sequence(vec![wait(WIND_UP), Action(Leaf::Strike), WaitForever]);
    let attack = Sequence(vec![Action(Leaf::StartSwing), Race(vec![Action(Leaf::Swing), blow])]);
    let fight = While(Box::new(until(Condition::Lost)), vec![approach, attack]);
    let look = |goal| Sequence(vec![ending_anyhow(go(goal, SPEED)), wait(LOOK)]);
    let looking = Sequence(vec![look(Goal::LastKnown), forever(vec![look(Goal::Nearby)])]);
    let search = Sequence(vec![
        ending_anyhow(Timeout(SEARCH as Float, Box::new(looking))),
        Action(Leaf::Forget),
    ]);
    let idle = forever(vec![until(Condition::Alerted), search.clone()]);
    let watch = |meanwhile| Race(vec![until(Condition::Sees), meanwhile]);
    let engage = vec![
        Action(Leaf::Shout),
        ending_anyhow(fight),
        watch(Sequence(vec![search, idle.clone()])),
    ];
    let hunt = Sequence(vec![watch(idle), forever(engage)]);
    let run = vec![ending_anyhow(go(Goal::Away, SPEED * 1.3)), wait(COWER)];
    let flee = While(Box::new(until(Condition::Safe)), run);
    forever(vec![Race(vec![until(Condition::Threatened), hunt]), flee, Action(Leaf::Heal)])
}

/// `dt` is 0 for a leaf that follows one which has used the tick up.
fn run(
    leaf: Leaf,
    dt: Float,
    board: &mut Blackboard,
    body: &mut Body,
) -> (bonsai_bt::Status, Float) {
    let of_task = |status| match status {
        Status::Running => (Running, 0.0),
        Status::Done => (Success, 0.0),
        Status::Failed => (Failure, 0.0),
    };
    match leaf {
        Leaf::Go(..) | Leaf::Swing if dt == 0.0 => return (Running, 0.0),
        Leaf::Go(goal, speed) => return of_task(body.go(goal, speed)),
        Leaf::Swing => return of_task(body.play(Clip::Swing, 0)),
        Leaf::Until(condition) => {
            return (if holds(condition, board, body) { Success } else { Running }, 0.0);
        }
        Leaf::StartGo(goal, speed) => body.start_go(goal, speed),
        Leaf::StartSwing => body.start_play(Clip::Swing, 0),
        Leaf::Strike => body.strike(Clip::Swing),
        Leaf::Shout => {
            body.shout();
            board.alerted = false;
            board.unseen = 0;
        }
        Leaf::Forget => board.alerted = false,
        Leaf::Heal => board.health += 10,
    }
    (Success, dt)
}

fn holds(condition: Condition, board: &mut Blackboard, body: &mut Body) -> bool {
    match condition {
        Condition::Sees => body.sees(),
        Condition::Alerted => board.alerted,
        Condition::InReach => body.distance() <= REACH && body.sees(),
        Condition::Threatened => board.health <= 10 + board.fear && body.distance() < TOO_NEAR,
        Condition::Safe => body.distance() > SAFE,
        Condition::Lost => {
            board.unseen = if body.sees() { 0 } else { board.unseen + 1 };
            board.unseen >= LOST
        }
    }
}

pub fn start(Vars { health, .. }: Vars, _: &mut Body) -> BT<Leaf, Blackboard> {
    BT::new(tree(), Blackboard { health, ..Blackboard::default() })
}

/// A stun and death are outside the tree, which is then not ticked and so keeps its place.
#[inline]
pub fn step(tree: &mut BT<Leaf, Blackboard>, body: &mut Body) {
    let board = tree.blackboard_mut();
    match Battle::sense(body).filter(|_| board.health > 0) {
        Some(Event::Hit { damage }) => board.health -= damage,
        Some(Event::Stun { ticks }) => board.stunned = ticks,
        Some(Event::Spotted { x, y }) => {
            body.remember(x, y);
            board.alerted = true;
        }
        Some(Event::AllyDown) => board.fear += 2,
        None => {}
    }
    if board.health <= 0 {
        board.dead += 1;
        if board.dead >= DEAD {
            *board = Blackboard { health: HEALTH, ..Blackboard::default() };
            body.respawn();
            tree.reset_bt();
        }
    } else if board.stunned > 0 {
        board.stunned -= 1;
    } else {
        let tick = bonsai_bt::Event::from(UpdateArgs { dt: 1.0 });
        tree.tick(&tick, &mut |args: ActionArgs<_, Leaf>, board| {
            run(*args.action, args.dt, board, body)
        });
    }
}
