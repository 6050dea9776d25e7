//! What one call did that the game can notice, and how two such differ.

use fsm_chart::{Chart, ChartDiff, EventId, FnId, RowId, StateId, Value, VarId};
use fsm_core::{Call, Fault, FaultKind, Observer, Part, Variables};

use super::mapping::ChartMapping;

/// A call to the host, with its answer.
pub(super) type Asked = (FnId, Vec<Value>, Option<Value>);

#[derive(Default)]
pub(super) struct Outcome {
    pub asked: Vec<Asked>,
    active: Vec<StateId>,
    vars: Vec<Value>,
    fault: Option<FaultKind>,
    /// Whether the call is an event that no transition has taken yet.
    is_untaken: bool,
    is_dropped: bool,
}

impl Observer for Outcome {
    fn begin(&mut self, call: Call<'_>, _: &dyn Variables) {
        self.asked.clear();
        self.fault = None;
        self.is_dropped = false;
        self.is_untaken = matches!(call, Call::Send(..));
    }

    fn end(&mut self, machine: &dyn Variables) {
        self.active.clear();
        self.vars.clear();
        self.vars.extend((0..).map_while(|var| machine.get(VarId(var))));
        machine.parts(&mut |part| {
            if let Part::Active(state) = part {
                self.active.push(state);
            }
        });
    }

    fn fired(&mut self, _: RowId) {
        self.is_untaken = false;
    }

    fn dropped(&mut self, _: EventId, _: &[Value]) {
        self.is_dropped |= self.is_untaken;
    }

    fn asked(&mut self, function: FnId, args: &[Value], answer: Option<Value>) {
        self.asked.push((function, args.to_vec(), answer));
    }

    fn fault(&mut self, fault: Fault) {
        self.fault.get_or_insert(fault.kind);
    }
}

pub(super) fn show_call(chart: &Chart, (function, args, _): &Asked) -> String {
    chart.show_call(*function, args)
}

/// The first command that differs. If `new` is only the start of a call, `old` may have more.
pub(super) fn other_command(
    mapping: &ChartMapping,
    old: &[Asked],
    new: &[Asked],
    is_whole: bool,
) -> Option<String> {
    let mut old = old.iter().filter(|it| mapping.old_commands[it.0.index()]);
    let mut new = new.iter().filter(|it| mapping.new_commands[it.0.index()]);
    loop {
        return match (old.next(), new.next()) {
            (Some(was), Some(is)) if is_same_call(mapping, was, is.0, &is.1) => continue,
            (Some(was), Some(is)) => Some(format!(
                "it calls `{}`, not `{}`",
                show_call(&mapping.diff.new, is),
                show_call(&mapping.diff.old, was)
            )),
            (None, Some(is)) => {
                Some(format!("it also calls `{}`", show_call(&mapping.diff.new, is)))
            }
            (Some(was), None) if is_whole => {
                Some(format!("it does not call `{}`", show_call(&mapping.diff.old, was)))
            }
            (_, None) => None,
        };
    }
}

pub(super) fn is_same_call(
    mapping: &ChartMapping,
    was: &Asked,
    function: FnId,
    args: &[Value],
) -> bool {
    mapping.diff.function(was.0) == Some(function) && mapping.are_same(&was.1, args)
}

/// Each way in which `is`, of the edited chart, differs from `was`.
pub(super) fn differences(mapping: &ChartMapping, was: &Outcome, is: &Outcome) -> Vec<String> {
    let mut found = Vec::new();
    let ChartDiff { old, new, .. } = &mapping.diff;
    let is_kept = |leaf: StateId| {
        mapping.diff.state(leaf).is_some_and(|it| is.leaves(new).any(|leaf| leaf == it))
    };
    if was.leaves(old).count() != is.leaves(new).count() || !was.leaves(old).all(is_kept) {
        found.push(format!("it is in {}, not {}", is.show_leaves(new), was.show_leaves(old)));
    }
    found.extend(other_command(mapping, &was.asked, &is.asked, true));
    for &var in &old[StateId::ROOT].vars {
        let Some(same) = mapping.diff.var(var) else { continue };
        let was = was.vars[var.index()];
        let is = is.vars[same.index()];
        if mapping.diff.value(was) != Some(is) {
            found.push(format!(
                "`{}` is {}, not {}",
                new.var_path(same),
                new.show(is),
                old.show(was)
            ));
        }
    }
    if was.is_dropped != is.is_dropped {
        let (does, did) = if is.is_dropped { ("drops", "taken") } else { ("takes", "dropped") };
        found.push(format!("it {does} an event that was {did}"));
    }
    match (was.fault, is.fault) {
        (was, Some(is)) if was != Some(is) => found.push(format!("it has a fault: {is}")),
        (Some(was), None) => found.push(format!("it no longer has a fault: {was}")),
        _ => {}
    }
    found
}

impl Outcome {
    fn leaves(&self, chart: &Chart) -> impl Iterator<Item = StateId> {
        self.active.iter().copied().filter(|&state| chart[state].kind.is_leaf())
    }

    fn show_leaves(&self, chart: &Chart) -> String {
        let paths = self.leaves(chart).map(|leaf| chart.path_or_name(leaf));
        paths.reduce(|all, path| format!("{all}+{path}")).unwrap_or_else(|| "no state".to_owned())
    }
}
