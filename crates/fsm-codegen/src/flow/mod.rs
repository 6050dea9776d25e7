//! Where a call may leave a machine, worked out by running the chart with every guard unknown.
//!
//! The answers may hold a state too many, never one too few. Outside parallel states the queues are
//! followed exactly, so a state that a `when true` transition or a raised event always leaves is no outcome.

mod queues;
mod successors;

use std::cell::Cell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use fsm_chart::model::Trigger;
use fsm_chart::program::max_timers;
use fsm_chart::{Chart, EventId, RowId, Signal, StateId, StateKind};

use successors::{Node, Successors};

/// `fsm_core::MAX_STEPS`, which this crate cannot depend on.
const MAX_STEPS: usize = 1000;

/// Past this many nodes in one run, any state is taken to be possible.
const MAX_NODES: usize = 4096;

/// Each run may have this many. Beyond that, all of a chart's runs share [`SHARED_NODES`], so that a tangle
/// which every state leads into is not explored from each.
const OWN_NODES: usize = 64;
const SHARED_NODES: usize = 16 * MAX_NODES;

/// Any state is also possible for one that inherits more `on tick` or `when` transitions than this. Following them from
/// each leaf would take the square of the chart's size.
const MAX_INHERITED: usize = 64;

pub struct Flow<'a> {
    chart: &'a Chart,
    successors: Successors<'a>,
    delayed: BTreeSet<Signal>,
    runs: HashMap<(StateId, Signal), Rc<Run>>,
    /// By event, in written order.
    rows: Vec<Vec<RowId>>,
    shared_nodes: Cell<usize>,
}

/// The typestates that a step may end in.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Ends {
    Any,
    Among(BTreeSet<StateId>),
}

/// All the ways of running to completion after one signal.
struct Run {
    /// Where it may come to rest, and the depth down to which states have stayed active throughout.
    rests: BTreeSet<(StateId, usize)>,
    /// Where it may be between two transitions, which is where too many steps stop it. `None` for anywhere.
    passes: Option<BTreeSet<StateId>>,
    most_steps: usize,
}

impl Run {
    const UNKNOWN: Self = Self { rests: BTreeSet::new(), passes: None, most_steps: usize::MAX };

    fn ends(&self) -> Ends {
        match self.most_steps > MAX_STEPS {
            true => self.passes.clone().map_or(Ends::Any, Ends::Among),
            false => Ends::Among(self.rests.iter().map(|&(state, _)| state).collect()),
        }
    }
}

impl<'a> Flow<'a> {
    pub fn new(chart: &'a Chart) -> Self {
        let delayed = chart.program().capacity.delayed.iter().copied().map(Signal::Event).collect();
        let mut rows = vec![Vec::new(); chart.events.len()];
        for row in chart.row_ids() {
            if chart[row].trigger == Trigger::AnyEvent {
                rows.iter_mut().for_each(|rows| rows.push(row));
            }
            for signal in chart[row].trigger.signals() {
                if let Signal::Event(event) = signal {
                    rows[event.index()].push(row);
                }
            }
        }
        Self {
            chart,
            successors: Successors { chart },
            delayed,
            runs: HashMap::new(),
            rows,
            shared_nodes: Cell::new(SHARED_NODES),
        }
    }

    pub fn start(&self) -> Ends {
        self.settle(self.successors.start()).ends()
    }

    /// For each event, the typestates that have a transition for it, in groups that it takes to the same ends.
    pub fn sends(&mut self) -> Vec<Vec<(Vec<StateId>, Ends)>> {
        let chart = self.chart;
        let live = Vec::from_iter(typestates(chart).filter(|&state| !chart.ends_machine(state)));
        let is_plain =
            |state: StateId| chart[state].kind.is_leaf() && self.successors.exits_quietly(state);
        let plain = Vec::from_iter(chart.state_ids().map(is_plain));
        let of_event = |event: EventId| {
            let rows = self.rows[event.index()].clone();
            let has_priority =
                chart.program().has_priority_when || rows.iter().any(|&it| chart[it].is_priority);
            let mut groups: Vec<(Vec<StateId>, Ends)> = Vec::new();
            let mut by_ends = HashMap::new();
            let mut by_row = vec![None; rows.len()];
            for &state in &live {
                let sources = rows.iter().map(|&row| chart[row].source).enumerate();
                let related = sources
                    .filter(|&(_, it)| chart.is_within(state, it) || chart.is_within(it, state));
                let Some((first, _)) = related.rev().max_by_key(|&(_, source)| source) else {
                    continue;
                };
                let row = &chart[rows[first]];
                // Such a transition leaves no trace of the leaf that it was taken from.
                let is_alike = plain[state.index()]
                    && !has_priority
                    && row.guard.is_none()
                    && row.domain.is_some();
                let group = by_row[first].filter(|_| is_alike).unwrap_or_else(|| {
                    *by_ends.entry(self.run(state, Signal::Event(event)).ends()).or_insert_with_key(
                        |ends| {
                            groups.push((Vec::new(), ends.clone()));
                            groups.len() - 1
                        },
                    )
                });
                by_row[first] = by_row[first].or(is_alike.then_some(group));
                groups[group].0.push(state);
            }
            groups
        };
        chart.event_ids().map(of_event).collect()
    }

    pub fn tick(&mut self, state: StateId) -> Ends {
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
                passes = passes.zip(run.passes.as_ref()).map(|(mut all, more)| {
                    all.extend(more);
                    all
                });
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
            let run = match self.inherits_too_many(state, signal == Signal::Tick) {
                true => Run::UNKNOWN,
                false => self.settle(self.successors.begin(state, signal)),
            };
            self.runs.insert((state, signal), Rc::new(run));
        }
        self.runs[&(state, signal)].clone()
    }

    fn inherits_too_many(&self, state: StateId, is_tick: bool) -> bool {
        let above = self.chart.lineage(state).skip(1).map(|it| &self.chart.program()[it]);
        let counts =
            above.map(|code| code.when.len() + if is_tick { code.on_tick.len() } else { 0 });
        !self.chart.ends_machine(state) && counts.sum::<usize>() > MAX_INHERITED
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
        let shared = self.shared_nodes.get();
        while let Some(node) = nodes.get(edges.len()) {
            self.shared_nodes.set(shared.saturating_sub(nodes.len().saturating_sub(OWN_NODES)));
            if nodes.len() > MAX_NODES.min(OWN_NODES + shared)
                || self.inherits_too_many(node.state, false)
            {
                return Run::UNKNOWN;
            }
            let (next, may_rest) = self.successors.next(node);
            rests.extend(may_rest.then_some((node.state, node.kept)));
            edges.push(next.into_iter().map(|node| add(&mut nodes, node)).collect());
        }
        Run {
            rests,
            passes: Some(nodes.iter().map(|node| node.state).collect()),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tangle_is_explored_only_so_often_and_the_rest_stays_exact() {
        let ring =
            (0..400).map(|at| format!("state S{at} {{ when go() -> S{}; }}", (at + 1) % 400));
        let text = format!(
            "machine M {{ fn go() -> bool; state Door {{ on tick if go() -> Hall; }} state Hall {{ after 5 -> Door; }} {} }}",
            String::from_iter(ring)
        );
        let chart = fsm_chart::analyze(&text).chart;
        let states = Vec::from_iter(typestates(&chart));
        let mut flow = Flow::new(&chart);
        let is_known = Vec::from_iter(states[2..].iter().map(|&it| flow.tick(it) != Ends::Any));
        assert!(is_known[0] && !is_known[399]);
        assert!(flow.tick(states[0]) == Ends::Among(states[..2].iter().copied().collect()));
    }
}
