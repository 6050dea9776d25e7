//! One step of a machine of which only the typestate and the queues are known.

use fsm_chart::model::{BlockId, Expr, ExprKind, Queue, Row};
use fsm_chart::program::{Op, Routine};
use fsm_chart::{Chart, RowId, Signal, StateId, StateKind, Value};

use super::queues::{Queues, posts};

/// A machine between two transitions.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Node {
    pub state: StateId,
    /// States down to this depth have been active since the call began.
    pub kept: usize,
    queues: Queues,
    /// What the call goes on with, once a `priority when` that came before it has run to completion.
    later: Option<Stage>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Stage {
    Update,
    Offer(Signal),
}

impl Node {
    fn at(state: StateId) -> Self {
        Self { state, kept: usize::MAX, queues: Queues::default(), later: None }
    }
}

#[derive(Clone, Copy)]
pub struct Successors<'a> {
    pub chart: &'a Chart,
}

impl Successors<'_> {
    pub fn start(self) -> Vec<Node> {
        self.run(vec![Node::at(StateId::ROOT)], &[Op::Call(Routine::Start, StateId::ROOT)])
    }

    /// Where offering `signal` to a machine at rest in `state` may lead.
    pub fn begin(self, state: StateId, signal: Signal) -> Vec<Node> {
        let chart = self.chart;
        let mut node = Node::at(state);
        if chart.ends_machine(state) {
            return vec![node];
        }
        node.queues.loose.extend(chart.slots().map(|(event, _)| Signal::Event(event)));
        match signal {
            Signal::Tick => self.before(&node, Stage::Update),
            _ => self.before(&node, Stage::Offer(signal)),
        }
    }

    /// Where a round of `priority when` may lead, and `stage` if none fires.
    fn before(self, node: &Node, stage: Stage) -> Vec<Node> {
        let (mut next, may_miss) = match self.chart.program().has_priority_when {
            true => self.choose(node, None, true),
            false => (Vec::new(), true),
        };
        next.iter_mut().for_each(|node| node.later = Some(stage));
        // Timers and delayed events come this way too, and have no such round.
        if may_miss || stage != Stage::Update {
            next.extend(self.stage(node, stage));
        }
        next
    }

    fn stage(self, node: &Node, stage: Stage) -> Vec<Node> {
        let chart = self.chart;
        let node = Node { later: None, ..node.clone() };
        let Stage::Offer(signal) = stage else {
            let mut active =
                Vec::from_iter(chart.lineage(node.state).skip(1).chain(chart.subtree(node.state)));
            active.sort_unstable();
            let updates =
                Vec::from_iter(active.into_iter().map(|state| Op::Call(Routine::Update, state)));
            let nodes = self.run(vec![node], &updates);
            return nodes
                .iter()
                .flat_map(|node| self.before(node, Stage::Offer(Signal::Tick)))
                .collect();
        };
        self.offer(&node, signal)
    }

    /// The nodes one step on, and whether the call may end here instead.
    pub fn next(self, node: &Node) -> (Vec<Node>, bool) {
        if self.chart.ends_machine(node.state) {
            return (Vec::new(), true);
        }
        let (mut next, may_miss) = self.choose(node, None, false);
        if !may_miss {
            return (next, false);
        }
        next.extend(node.queues.loose.iter().flat_map(|&signal| self.offer(node, signal)));
        let mut popped = node.clone();
        let signal = popped.queues.pop();
        next.extend(signal.into_iter().flat_map(|signal| self.offer(&popped, signal)));
        let later = node.later.filter(|_| signal.is_none());
        next.extend(later.into_iter().flat_map(|stage| self.stage(node, stage)));
        (next, signal.is_none() && later.is_none())
    }

    fn offer(self, node: &Node, signal: Signal) -> Vec<Node> {
        let (mut next, may_miss) = self.choose(node, Some(signal), false);
        next.extend(may_miss.then(|| node.clone()));
        next
    }

    /// Where the transitions that may fire lead, and whether it may be that none does.
    fn choose(
        self,
        node: &Node,
        signal: Option<Signal>,
        needs_priority: bool,
    ) -> (Vec<Node>, bool) {
        let chart = self.chart;
        let state = node.state;
        let may_apply = |&row: &RowId| {
            let row = &chart[row];
            row.trigger.takes(signal)
                && (row.is_priority || !needs_priority)
                && self.applies(row, state) != Some(false)
        };
        let mut rows = Vec::from_iter(
            chart.subtree(state).skip(1).flat_map(|it| chart.all_rows_of(it)).filter(may_apply),
        );
        let mut may_miss = true;
        for row in chart.rows_asked_by(state).into_iter().filter(may_apply) {
            rows.push(row);
            if self.applies(&chart[row], state) == Some(true) {
                may_miss = false;
                break;
            }
        }
        // In a parallel state any of those that stay inside may fire, together or beside one that leaves.
        let (staying, leaving): (Vec<RowId>, _) = rows.into_iter().partition(|&row| {
            chart[state].kind == StateKind::Parallel
                && chart[row].domain.is_none_or(|domain| chart.is_within(domain, state))
        });
        let mut node = node.clone();
        for &row in &staying {
            node.queues.loose.extend(self.posts(&self.firing(row)));
        }
        let fire = |row| self.run(vec![node.clone()], &self.firing(row));
        let mut next = Vec::from_iter(leaving.into_iter().flat_map(fire));
        next.extend((!staying.is_empty()).then_some(node));
        (next, may_miss)
    }

    fn firing(self, row: RowId) -> Vec<Op> {
        let transition = &self.chart.program()[row];
        [&transition.exits[..], &[Op::Run(BlockId::Row(row))], &transition.entries].concat()
    }

    /// Whether `row` applies in the typestate `state`, if that can be told.
    fn applies(self, row: &Row, state: StateId) -> Option<bool> {
        let known = row.guard.as_ref().map_or(Some(true), |guard| {
            self.truth(guard, state).filter(|&holds| !holds || !guard.can_fault())
        });
        known.filter(|&holds| !holds || row.hold.is_none())
    }

    fn truth(self, condition: &Expr, state: StateId) -> Option<bool> {
        let decided_by = |operands: &[Expr], decisive: bool| {
            let truths = Vec::from_iter(operands.iter().map(|operand| self.truth(operand, state)));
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

    /// Each way that `ops` may leave `nodes`. What happens inside a parallel state is not followed.
    fn run(self, nodes: Vec<Node>, ops: &[Op]) -> Vec<Node> {
        let chart = self.chart;
        let mut ends = Vec::new();
        // Each branch has the instructions that it has yet to run, the next one last.
        let mut branches = vec![(nodes, Vec::from_iter(ops.iter().rev()))];
        while let Some((mut nodes, mut pending)) = branches.pop() {
            while let Some(op) = pending.pop() {
                let mut fork = |nodes: Vec<Node>, arm| {
                    let rest = pending.iter().copied().chain(<[Op]>::iter(arm).rev());
                    branches.extend((!nodes.is_empty()).then(|| (nodes, rest.collect())));
                };
                match *op {
                    _ if self.is_inside_parallel(op) => {
                        let signals = self.posts(std::slice::from_ref(op));
                        nodes.iter_mut().for_each(|node| node.queues.loose.extend(&signals));
                    }
                    Op::Call(routine, state) => {
                        pending.extend(chart.program()[state][routine].iter().rev());
                    }
                    Op::IfRemembers(state, ref then, ref otherwise) => {
                        // The machine is never left, so its own history never remembers anything.
                        if state != StateId::ROOT {
                            fork(nodes.clone(), then);
                        }
                        pending.extend(otherwise.iter().rev());
                    }
                    Op::MatchChild { history: Some(_), ref arms, .. } => {
                        arms.iter().for_each(|(_, arm)| fork(nodes.clone(), arm));
                        nodes.clear();
                        break;
                    }
                    Op::MatchChild { ref arms, .. } => {
                        for node in nodes.drain(..) {
                            let up_to = &arms[..arms.partition_point(|arm| arm.0 <= node.state)];
                            if let Some((_, arm)) =
                                up_to.last().filter(|arm| chart.is_within(node.state, arm.0))
                            {
                                fork(vec![node], arm);
                            }
                        }
                        break;
                    }
                    Op::MatchPicked(ref arms) => {
                        arms.iter().for_each(|arm| fork(nodes.clone(), arm));
                        nodes.clear();
                        break;
                    }
                    Op::Activate(state) => nodes.iter_mut().for_each(|node| node.state = state),
                    Op::Deactivate(state) => {
                        nodes
                            .iter_mut()
                            .for_each(|it| it.kept = it.kept.min(chart[state].depth - 1));
                    }
                    Op::Run(block) => nodes = self.run_block(nodes, block),
                    Op::IfStatus(_, _, ref then) => {
                        let ends = self.run(nodes.clone(), then);
                        nodes.extend(ends);
                        nodes.sort_unstable();
                        nodes.dedup();
                    }
                    Op::Raise { signal, .. } => nodes.iter_mut().for_each(|node| {
                        _ = node.queues.post(Queue::Inner, signal, chart.capacity);
                    }),
                    Op::Withdraw(signal) => {
                        nodes.iter_mut().for_each(|node| node.queues.withdraw(signal));
                    }
                    _ => {}
                }
            }
            ends.extend(nodes);
        }
        ends
    }

    fn run_block(self, nodes: Vec<Node>, block: BlockId) -> Vec<Node> {
        let after = |Node { state, kept, queues, later }| {
            let ways = queues.after(&self.chart[block], self.chart.capacity);
            ways.into_iter().map(move |queues| Node { state, kept, queues, later })
        };
        let mut nodes = Vec::from_iter(nodes.into_iter().flat_map(after));
        nodes.sort_unstable();
        nodes.dedup();
        nodes
    }

    fn is_inside_parallel(self, op: &Op) -> bool {
        let state = match *op {
            Op::Call(_, state) => state,
            Op::MatchChild { parent, .. } => parent,
            _ => return false,
        };
        self.chart.lineage(state).skip(1).any(|above| self.chart[above].kind == StateKind::Parallel)
    }

    /// Whether leaving `state` and all above it can raise or send nothing.
    pub fn exits_quietly(self, state: StateId) -> bool {
        let exits = self.chart.lineage(state).map(|it| Op::Call(Routine::Exit, it));
        self.posts(&Vec::from_iter(exits)).is_empty()
    }

    /// Every signal that `ops` might raise or send.
    fn posts(self, ops: &[Op]) -> Vec<Signal> {
        let mut signals = Vec::new();
        let mut pending = Vec::from_iter(ops);
        let mut called = std::collections::HashSet::new();
        while let Some(op) = pending.pop() {
            match *op {
                Op::Call(routine, state) if called.insert((routine, state)) => {
                    pending.extend(&self.chart.program()[state][routine]);
                }
                Op::IfRemembers(_, ref then, ref otherwise) => {
                    pending.extend(then.iter().chain(otherwise));
                }
                Op::MatchChild { ref arms, .. } => {
                    pending.extend(arms.iter().flat_map(|arm| &arm.1));
                }
                Op::MatchPicked(ref arms) => pending.extend(arms.iter().flatten()),
                Op::Run(block) => signals.extend(posts(&self.chart[block])),
                Op::Raise { signal, .. } => signals.push(signal),
                Op::IfStatus(_, _, ref then) => pending.extend(then),
                _ => {}
            }
        }
        signals
    }
}
