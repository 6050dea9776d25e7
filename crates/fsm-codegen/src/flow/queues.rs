//! What may be in the two queues, and what a block may do to them.

use std::collections::{BTreeSet, VecDeque};

use fsm_chart::Signal;
use fsm_chart::model::{Action, Block, Expr, Queue};

/// The most signals that are followed one by one.
const MAX_EXACT: usize = 6;

/// The most ways through one block that are told apart.
const MAX_WAYS: usize = 64;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Queues {
    inner: VecDeque<Signal>,
    outer: VecDeque<Signal>,
    /// Signals that may come at any time, any number of times or never.
    pub loose: BTreeSet<Signal>,
}

impl Queues {
    /// The next signal that is certain to be offered.
    pub fn pop(&mut self) -> Option<Signal> {
        self.inner.pop_front().or_else(|| self.outer.pop_front())
    }

    /// Adds `signal`, unless the queue is certainly full.
    pub fn post(&mut self, queue: Queue, signal: Signal, capacity: usize) -> bool {
        let is_exact = self.loose.is_empty() && self.inner.len() + self.outer.len() < MAX_EXACT;
        let queue = if queue == Queue::Inner { &mut self.inner } else { &mut self.outer };
        if !is_exact {
            self.loose.insert(signal);
        } else if queue.len() < capacity {
            queue.push_back(signal);
        } else {
            return false;
        }
        true
    }

    pub fn withdraw(&mut self, signal: Signal) {
        self.inner.retain(|&queued| queued != signal);
    }

    /// Each way that `block` may leave these queues.
    pub fn after(self, block: &Block, capacity: usize) -> BTreeSet<Self> {
        if posts(block).is_empty() {
            return [self].into();
        }
        let mut walk = Walk { capacity, abandoned: BTreeSet::new() };
        let finished = walk.run(&block.actions, [self].into());
        merged_if_many(finished.into_iter().chain(walk.abandoned).collect())
    }
}

/// Every signal that `block` might raise or send.
pub fn posts(block: &Block) -> Vec<Signal> {
    let mut signals = Vec::new();
    block.visit(&mut |action| {
        if let Action::Post(_, event, _) = action {
            signals.push(Signal::Event(*event));
        }
    });
    signals
}

fn merged_if_many(ways: BTreeSet<Queues>) -> BTreeSet<Queues> {
    if ways.len() <= MAX_WAYS {
        return ways;
    }
    let loose = ways
        .into_iter()
        .flat_map(|way| way.inner.into_iter().chain(way.outer).chain(way.loose))
        .collect();
    [Queues { loose, ..Queues::default() }].into()
}

struct Walk {
    capacity: usize,
    /// The ways on which a fault has cut the block short.
    abandoned: BTreeSet<Queues>,
}

impl Walk {
    fn run(&mut self, actions: &[Action], mut ways: BTreeSet<Queues>) -> BTreeSet<Queues> {
        for action in actions {
            if matches!(action, Action::Delay(..))
                || action.exprs().into_iter().any(Expr::can_fault)
            {
                self.abandoned.extend(ways.iter().cloned());
            }
            ways = match action {
                Action::Post(queue, event, _) => ways
                    .into_iter()
                    .filter_map(|way| self.post(way, *queue, Signal::Event(*event)))
                    .collect(),
                Action::If(branches, otherwise) => {
                    let bodies = branches.iter().map(|(_, body)| body).chain([otherwise]);
                    merged_if_many(bodies.flat_map(|body| self.run(body, ways.clone())).collect())
                }
                Action::Inline(body, _) => self.run(&body.actions, ways),
                _ => ways,
            };
        }
        ways
    }

    fn post(&mut self, mut way: Queues, queue: Queue, signal: Signal) -> Option<Queues> {
        if way.post(queue, signal, self.capacity) {
            return Some(way);
        }
        self.abandoned.insert(way);
        None
    }
}
