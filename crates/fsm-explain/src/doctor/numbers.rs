//! Finds a value that turns NaN or infinite, or reaches the limit of an `i32`.

use std::collections::BTreeMap;

use fsm_chart::model::{Action, Expr, ExprKind};
use fsm_chart::{Chart, Type, Value, VarId, VarKind};
use fsm_record::{Column, Entry, Kind, Segment, Tick};

use super::Severity;
use super::cases::{AgentCases, CaseKey};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extreme {
    Nan,
    Infinite,
    Saturated,
}

impl Extreme {
    fn of(kind: Kind, number: f64) -> Option<Self> {
        match kind {
            Kind::Value(Type::I32) => {
                (number.abs() >= f64::from(i32::MAX)).then_some(Self::Saturated)
            }
            _ if number.is_nan() => Some(Self::Nan),
            _ => number.is_infinite().then_some(Self::Infinite),
        }
    }

    fn of_value(value: Value) -> Option<Self> {
        Self::of(Kind::Value(value.ty()), value.to_f64())
    }
}

/// One agent's numbers.
#[derive(Default)]
pub struct Numbers {
    /// The last value of each, in the order of the columns.
    latest: Vec<Option<f64>>,
    troubles: BTreeMap<String, Trouble>,
}

struct Trouble {
    var: Option<VarId>,
    extreme: Extreme,
    from: Tick,
    before: f64,
    /// When it was last ordinary again, and how often.
    recovered: Option<Tick>,
    recoveries: u64,
    /// The game gave that very value, which may be its way to say "none".
    is_given: bool,
}

/// A variable that is written in the chart, or a shown number but the place of something that may be absent.
fn is_watched(chart: &Chart, column: &Column) -> bool {
    let is_number = matches!(column.kind, Kind::Value(Type::I32 | Type::F32) | Kind::Number);
    is_number
        && column.var.map_or_else(
            || !matches!(column.name.rsplit_once('.'), Some((_, "x" | "y" | "z"))),
            |var| chart[var].kind.is_written(),
        )
}

impl Numbers {
    pub fn read(&mut self, segment: &Segment) {
        for (place, (column, changes)) in
            segment.columns().enumerate().filter(|(_, it)| is_watched(segment.chart(), &it.0))
        {
            self.latest.resize(self.latest.len().max(place + 1), None);
            for (tick, number) in changes {
                let Some(before) = self.latest[place].replace(number) else { continue };
                match (Extreme::of(column.kind, before), Extreme::of(column.kind, number)) {
                    (None, Some(extreme)) => {
                        let trouble =
                            self.troubles.entry(column.name.to_owned()).or_insert_with(|| {
                                let is_given =
                                    extreme != Extreme::Nan && gives(segment, tick, extreme);
                                Trouble {
                                    var: column.var,
                                    extreme,
                                    from: tick,
                                    before,
                                    recovered: None,
                                    recoveries: 0,
                                    is_given,
                                }
                            });
                        trouble.recovered = None;
                    }
                    (Some(_), None) if let Some(trouble) = self.troubles.get_mut(column.name) => {
                        trouble.recovered = Some(tick);
                        trouble.recoveries += 1;
                    }
                    _ => {}
                }
            }
        }
    }

    pub fn finish(self, chart: &Chart, last: Tick, cases: &mut AgentCases) {
        for (name, Trouble { var, extreme, from, before, recovered, recoveries, is_given }) in
            self.troubles
        {
            // A game may show NaN or infinity for "none", and then it comes and goes.
            let is_often_meant = match var {
                Some(var) if is_assigned(chart, var, extreme) => continue,
                Some(_) => is_given,
                None => recoveries > u64::from(extreme == Extreme::Nan),
            };
            let severity = if is_often_meant { Severity::Note } else { Severity::Warning };
            let to = recovered.map_or(last, |tick| tick - 1).max(from);
            cases.add(
                CaseKey::Extreme { name, var, extreme, severity },
                from..=to,
                to - from + 1,
                before.to_bits(),
            );
        }
    }
}

/// Whether the game gives the machine such a value on `tick`.
fn gives(segment: &Segment, tick: Tick, extreme: Extreme) -> bool {
    let is_it = |&value: &Value| Extreme::of_value(value) == Some(extreme);
    let mut entries = segment.journal().filter(|run| run.0.contains(&tick)).flat_map(|run| run.1);
    entries.any(|entry| match entry {
        Entry::Write(_, value) | Entry::Asked(_, _, Some(value)) => is_it(&value),
        Entry::Send(_, payload, _) => payload.iter().any(is_it),
        _ => false,
    })
}

/// Whether the chart itself sets `var` to such a value, as a constant or as `since` gives it for "never".
fn is_assigned(chart: &Chart, var: VarId, extreme: Extreme) -> bool {
    let is_it = |expr: &Expr| match expr.kind {
        ExprKind::Value(value) => Extreme::of_value(value) == Some(extreme),
        ExprKind::Var(other) => chart[other].kind == VarKind::Since,
        _ => false,
    };
    let sets =
        |action: &Action| matches!(action, Action::SetVar(it, value) if *it == var && is_it(value));
    is_it(&chart[var].start) || chart.blocks().any(|block| block.any(sets))
}
