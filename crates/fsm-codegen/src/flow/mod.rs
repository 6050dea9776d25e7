//! Where a call may leave a machine, worked out by running the chart with every guard unknown.
//!
//! The answers may hold a state too many, never one too few. Outside parallel states the queues are
//! followed exactly, so a state that a `when true` transition or a raised event always leaves is no outcome.

mod queues;
mod successors;

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use fsm_chart::program::max_timers;
use fsm_chart::{Chart, EventId, Signal, StateId, StateKind};

use successors::{Node, Successors};

/// `fsm_core::MAX_STEPS`, which this crate cannot depend on.
const MAX_STEPS: usize = 1000;

/// Past this many nodes in one run, any state is taken to be possible.
const MAX_NODES: usize = 4096;

pub struct Flow<'a> {
    chart: &'a Chart,
    successors: Successors<'a>,
    delayed: BTreeSet<Signal>,
    runs: HashMap<(StateId, Signal), Rc<Run>>,
}

/// All the ways of running to completion after one signal.
struct Run {
    /// Where it may come to rest, and the depth down to which states have stayed active throughout.
    rests: BTreeSet<(StateId, usize)>,
    /// Where it may be between two transitions, which is where too many steps stop it.
    passes: BTreeSet<StateId>,
    most_steps: usize,
}

impl Run {
    fn ends(&self) -> BTreeSet<StateId> {
        match self.most_steps > MAX_STEPS {
            true => self.passes.clone(),
            false => self.rests.iter().map(|&(state, _)| state).collect(),
        }
    }
}

impl<'a> Flow<'a> {
    pub fn new(chart: &'a Chart) -> Self {
        let delayed = chart.program().capacity.delayed.iter().copied().map(Signal::Event).collect();
        Self { chart, successors: Successors { chart }, delayed, runs: HashMap::new() }
    }

    pub fn start(&self) -> BTreeSet<StateId> {
        self.settle(self.successors.start()).ends()
    }

    /// `None` if `state` has no transition for `event`.
    pub fn send(&mut self, state: StateId, event: EventId) -> Option<BTreeSet<StateId>> {
        let chart = self.chart;
        let signal = Signal::Event(event);
        let mut rows = chart
            .lineage(state)
            .chain(chart.subtree(state))
            .flat_map(|other| chart.all_rows_of(other));
        let is_accepted =
            !chart.ends_machine(state) && rows.any(|row| chart[row].trigger.takes(Some(signal)));
        is_accepted.then(|| self.run(state, signal).ends())
    }

    pub fn tick(&mut self, state: StateId) -> BTreeSet<StateId> {
        let chart = self.chart;
        let first = self.run(state, Signal::Tick);
        let mut rests = first.rests.clone();
        let mut passes = first.passes.clone();
        let mut most_steps = first.most_steps;
        let mut work: Vec<_> = rests.iter().copied().collect();
        while let Some((at, kept)) = work.pop() {
            // A timer waits at least a tick, so only a state that was active before this one has any due.
            let waiting = chart
                .lineage(at)
                .chain(chart.subtree(at))
                .filter(|&other| chart[other].depth.min(chart[at].depth) <= kept);
            let timers =
                waiting.flat_map(|other| &chart[other].timers).map(|&timer| Signal::Timer(timer));
            for signal in timers.chain(self.delayed.clone()) {
                let run = self.run(at, signal);
                passes.extend(&run.passes);
                most_steps = most_steps.max(run.most_steps);
                let next = run.rests.iter().map(|&(end, still_kept)| (end, kept.min(still_kept)));
                work.extend(next.filter(|&rest| rests.insert(rest)));
            }
        }
        let timers =
            chart.lineage(state).skip(1).map(|above| chart[above].timers.len()).sum::<usize>()
                + max_timers(chart, state);
        let signals = 1 + timers + if self.delayed.is_empty() { 0 } else { chart.capacity };
        Run { rests, passes, most_steps: most_steps.saturating_mul(signals) }.ends()
    }

    fn run(&mut self, state: StateId, signal: Signal) -> Rc<Run> {
        if !self.runs.contains_key(&(state, signal)) {
            let run = self.settle(self.successors.begin(state, signal));
            self.runs.insert((state, signal), Rc::new(run));
        }
        self.runs[&(state, signal)].clone()
    }

    fn settle(&self, firsts: Vec<Node>) -> Run {
        let mut nodes: Vec<Node> = Vec::new();
        let mut ids: HashMap<Node, usize> = HashMap::new();
        let mut add = |nodes: &mut Vec<Node>, node: Node| {
            *ids.entry(node).or_insert_with_key(|node| {
                nodes.push(node.clone());
                nodes.len() - 1
            })
        };
        firsts.into_iter().for_each(|node| _ = add(&mut nodes, node));
        let mut rests = BTreeSet::new();
        let mut edges = Vec::<Vec<usize>>::new();
        while let Some(node) = nodes.get(edges.len()) {
            if nodes.len() > MAX_NODES {
                let passes = typestates(self.chart).collect();
                return Run { rests: BTreeSet::new(), passes, most_steps: usize::MAX };
            }
            let (next, may_rest) = self.successors.next(node);
            rests.extend(may_rest.then_some((node.state, node.kept)));
            edges.push(next.into_iter().map(|node| add(&mut nodes, node)).collect());
        }
        Run {
            rests,
            passes: nodes.iter().map(|node| node.state).collect(),
            most_steps: longest_path(&edges),
        }
    }
}

/// The leaves outside parallel states, and the outermost parallel states.
pub fn typestates(chart: &Chart) -> impl Iterator<Item = StateId> + Clone {
    chart.state_ids().filter(|&state| {
        let kind = chart[state].kind;
        (kind.is_leaf() || kind == StateKind::Parallel) && chart.region_of(state) == StateId::ROOT
    })
}

/// The most nodes on one path, or `usize::MAX` if the graph has a cycle.
fn longest_path(edges: &[Vec<usize>]) -> usize {
    let mut waiting_for = vec![0_usize; edges.len()];
    edges.iter().flatten().for_each(|&to| waiting_for[to] += 1);
    let mut layer: Vec<usize> = (0..edges.len()).filter(|&node| waiting_for[node] == 0).collect();
    let mut layers = 0;
    let mut placed = 0;
    while !layer.is_empty() {
        layers += 1;
        placed += layer.len();
        let successors = layer.iter().flat_map(|&node| &edges[node]).copied();
        layer = successors
            .filter(|&to| {
                waiting_for[to] -= 1;
                waiting_for[to] == 0
            })
            .collect();
    }
    if placed == edges.len() { layers } else { usize::MAX }
}
