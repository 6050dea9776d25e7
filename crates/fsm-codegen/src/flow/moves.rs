//! One step of a machine of which only the typestate and the queues are known.

use fsm_chart::model::{Block, Expr, ExprKind, Queue, Row};
use fsm_chart::{Chart, Signal, StateId, StateKind, Value};

use super::queues::{Queues, posts};
use super::typestates_in;

/// A machine between two transitions.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Node {
    pub state: StateId,
    /// States down to this depth have been active since the call began.
    pub kept: usize,
    queues: Queues,
}

impl Node {
    fn at(state: StateId) -> Self {
        Self { state, kept: usize::MAX, queues: Queues::default() }
    }

    fn loosened(mut self, signals: impl IntoIterator<Item = Signal>) -> Self {
        self.queues.loose.extend(signals);
        self
    }
}

pub struct Moves<'a> {
    chart: &'a Chart,
}

impl<'a> Moves<'a> {
    pub fn new(chart: &'a Chart) -> Self {
        Self { chart }
    }

    pub fn start(&self) -> Vec<Node> {
        self.enter(vec![Node::at(StateId::ROOT)], StateId::ROOT, &[])
    }

    /// Where offering `signal` to a machine at rest in `state` may lead.
    pub fn begin(&self, state: StateId, signal: Signal) -> Vec<Node> {
        let chart = self.chart;
        let mut nodes = vec![Node::at(state)];
        if chart.ends_machine(state) {
            return nodes;
        }
        if signal == Signal::Tick {
            for above in chart.lineage(state).collect::<Vec<_>>().into_iter().rev() {
                nodes = self.run(nodes, &chart[above].update);
            }
            let inside =
                || chart.subtree(state).skip(1).flat_map(|below| posts(&chart[below].update));
            nodes = nodes.into_iter().map(|node| node.loosened(inside())).collect();
        }
        nodes.iter().flat_map(|node| self.offer(node, signal)).collect()
    }

    /// The nodes one step on, and whether the call may end here instead.
    pub fn next(&self, node: &Node) -> (Vec<Node>, bool) {
        if self.chart.ends_machine(node.state) {
            return (Vec::new(), true);
        }
        let (mut next, may_miss) = self.choose(node, None);
        if !may_miss {
            return (next, false);
        }
        next.extend(node.queues.loose.iter().flat_map(|&signal| self.offer(node, signal)));
        let mut popped = node.clone();
        let signal = popped.queues.pop();
        next.extend(signal.into_iter().flat_map(|signal| self.offer(&popped, signal)));
        (next, signal.is_none())
    }

    fn offer(&self, node: &Node, signal: Signal) -> Vec<Node> {
        let (mut next, may_miss) = self.choose(node, Some(signal));
        next.extend(may_miss.then(|| node.clone()));
        next
    }

    /// Where the rows that may fire lead, and whether it may be that none does.
    fn choose(&self, node: &Node, signal: Option<Signal>) -> (Vec<Node>, bool) {
        let (chart, state) = (self.chart, node.state);
        let rows_of = |owner: StateId| {
            let rows = chart[owner].rows.iter().map(|&row| &chart[row]);
            rows.filter(move |row| {
                row.trigger.takes(signal) && self.applies(row, state) != Some(false)
            })
        };
        let mut rows: Vec<&Row> = chart.subtree(state).skip(1).flat_map(rows_of).collect();
        let mut may_miss = true;
        for row in chart.lineage(state).flat_map(rows_of) {
            rows.push(row);
            if self.applies(row, state) == Some(true) {
                may_miss = false;
                break;
            }
        }
        if chart[state].kind != StateKind::Parallel {
            return (
                rows.into_iter().flat_map(|row| self.fire(node.clone(), row)).collect(),
                may_miss,
            );
        }
        // Any of the rows that stay inside may fire, together or beside one that leaves.
        let (staying, leaving): (Vec<&Row>, _) = rows
            .into_iter()
            .partition(|row| row.domain.is_none_or(|domain| chart.is_within(domain, state)));
        let stirred =
            node.clone().loosened(staying.iter().flat_map(|row| self.posts_of_firing(row)));
        let mut next: Vec<Node> =
            leaving.into_iter().flat_map(|row| self.fire(stirred.clone(), row)).collect();
        next.extend((!staying.is_empty()).then_some(stirred));
        (next, may_miss)
    }

    /// Whether `row` applies in the typestate `state`, if that can be told.
    fn applies(&self, row: &Row, state: StateId) -> Option<bool> {
        let known = row.guard.as_ref().map_or(Some(true), |guard| {
            self.truth(guard, state).filter(|&holds| !holds || !guard.can_fault())
        });
        known.filter(|&holds| !holds || row.hold.is_none())
    }

    fn truth(&self, condition: &Expr, state: StateId) -> Option<bool> {
        let decided_by = |operands: &[Expr], decisive: bool| {
            let truths: Vec<_> =
                operands.iter().map(|operand| self.truth(operand, state)).collect();
            if truths.contains(&Some(decisive)) {
                Some(decisive)
            } else {
                (!truths.contains(&None)).then_some(!decisive)
            }
        };
        match &condition.kind {
            ExprKind::Value(value) => Some(*value == Value::Bool(true)),
            ExprKind::In(other) if !self.chart.is_below(*other, state) => {
                Some(self.chart.is_within(state, *other))
            }
            ExprKind::Not(operand) => self.truth(operand, state).map(|holds| !holds),
            ExprKind::All(operands) => decided_by(operands, false),
            ExprKind::Any(operands) => decided_by(operands, true),
            _ => None,
        }
    }

    fn fire(&self, node: Node, row: &Row) -> Vec<Node> {
        let (chart, state) = (self.chart, node.state);
        let Some(domain) = row.domain else { return self.run(vec![node], &row.block) };
        let node = Node { kept: node.kept.min(chart[domain].depth), ..node };
        let mut nodes = vec![node.loosened(self.posts_of_clearing(state))];
        for exited in chart.lineage(state).take_while(|&above| above != domain) {
            nodes = self.run(nodes, &chart[exited].exit);
        }
        self.enter_toward(self.run(nodes, &row.block), domain, &row.targets, false)
    }

    fn run(&self, nodes: Vec<Node>, block: &Block) -> Vec<Node> {
        let after = |Node { state, kept, queues }| {
            queues.after(block, self.chart.capacity).into_iter().map(move |queues| Node {
                state,
                kept,
                queues,
            })
        };
        let mut nodes: Vec<Node> = nodes.into_iter().flat_map(after).collect();
        nodes.sort_unstable();
        nodes.dedup();
        nodes
    }

    fn enter(&self, nodes: Vec<Node>, id: StateId, targets: &[StateId]) -> Vec<Node> {
        let (chart, state) = (self.chart, &self.chart[id]);
        let mut nodes = self
            .run(nodes.into_iter().map(|node| Node { state: id, ..node }).collect(), &state.enter);
        for signal in self.dones(id) {
            nodes
                .iter_mut()
                .for_each(|node| _ = node.queues.post(Queue::Inner, signal, chart.capacity));
        }
        let (nodes, targets) = match targets {
            [] => (self.run(nodes, &state.initial.block), &state.initial.targets[..]),
            _ => (nodes, targets),
        };
        match state.kind {
            StateKind::Compound => self.enter_toward(nodes, id, targets, true),
            _ => nodes
                .into_iter()
                .map(|node| node.loosened(self.posts_of_entering(id, targets)))
                .collect(),
        }
    }

    fn enter_toward(
        &self,
        nodes: Vec<Node>,
        parent: StateId,
        targets: &[StateId],
        is_fresh: bool,
    ) -> Vec<Node> {
        let chart = self.chart;
        let (mut nodes, mut targets, mut ends) = (nodes, targets, Vec::new());
        // One history state's default may name the next.
        while let Some((child, below)) = chart.descend(parent, targets).next() {
            let StateKind::History { deep } = chart[child].kind else {
                ends.extend(self.enter(nodes, child, below));
                break;
            };
            // The machine is never left, so its own history never remembers anything.
            if parent != StateId::ROOT {
                ends.extend(self.restore(&nodes, parent, deep));
            }
            if is_fresh {
                nodes = self.run(nodes, &chart[child].initial.block);
            }
            targets = &chart[child].initial.targets;
        }
        ends
    }

    fn restore(&self, nodes: &[Node], parent: StateId, deep: bool) -> Vec<Node> {
        let chart = self.chart;
        if !deep {
            return chart[parent]
                .children
                .iter()
                .flat_map(|&child| self.enter(nodes.to_vec(), child, &[]))
                .collect();
        }
        let restored = typestates_in(chart, parent).flat_map(|state| {
            // Naming a region keeps a parallel state's `initial` block from running.
            let target = chart[state].children.first().copied().unwrap_or(state);
            let ends = self.enter_toward(nodes.to_vec(), parent, &[target], false);
            ends.into_iter().map(move |node| node.loosened(self.posts_of_entering_anything(state)))
        });
        restored.collect()
    }

    /// The `done`s that entering `state` may raise.
    fn dones(&self, state: StateId) -> impl Iterator<Item = Signal> + '_ {
        let chart = self.chart;
        let is_final = chart[state].kind == StateKind::Final;
        chart
            .completed_by(state)
            .filter(move |&done| is_final && chart.awaits_done(done))
            .map(Signal::Done)
    }

    fn posts_of_firing(&self, row: &Row) -> Vec<Signal> {
        let moving = row.domain.map(|domain| {
            [self.posts_of_clearing(domain), self.posts_of_entering(domain, &row.targets)].concat()
        });
        [posts(&row.block), moving.unwrap_or_default()].concat()
    }

    fn posts_of_clearing(&self, state: StateId) -> Vec<Signal> {
        self.chart.subtree(state).skip(1).flat_map(|below| posts(&self.chart[below].exit)).collect()
    }

    fn posts_of_entering(&self, state: StateId, targets: &[StateId]) -> Vec<Signal> {
        let chart = self.chart;
        let per_child = chart.descend(state, targets).map(|(id, below)| {
            let child = &chart[id];
            if child.kind.is_history() {
                return self.posts_of_entering_anything(state);
            }
            let (initial, below) = if below.is_empty() {
                (posts(&child.initial.block), &child.initial.targets[..])
            } else {
                (Vec::new(), below)
            };
            [
                posts(&child.enter),
                self.dones(id).collect(),
                initial,
                self.posts_of_entering(id, below),
            ]
            .concat()
        });
        per_child.flatten().collect()
    }

    fn posts_of_entering_anything(&self, state: StateId) -> Vec<Signal> {
        let of = |below: StateId| {
            [
                posts(&self.chart[below].enter),
                posts(&self.chart[below].initial.block),
                self.dones(below).collect(),
            ]
            .concat()
        };
        self.chart.subtree(state).skip(1).flat_map(of).collect()
    }
}
