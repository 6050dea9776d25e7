//! What a plot shows: a column's values, and the constants that guards compare it with.

use std::ops::RangeInclusive;

use fsm_chart::model::{Expr, ExprKind, Symbol};
use fsm_chart::{Chart, Type, Value, VarId};
use fsm_record::{Column, Tick, Track};

/// The columns worth a plot. A position is shown in the world instead, and an `id` has no size.
pub fn plotted(track: &Track) -> impl Iterator<Item = &Column> {
    let is_position = |column: &Column| {
        column.var().is_none()
            && matches!(column.name(), "x" | "y")
            && super::moment::has_position(track)
    };
    track.columns().iter().filter(move |column| column.ty() != Type::Id && !is_position(column))
}

/// The outline of `column` over `ticks`, as steps. With more ticks than `pixels`, each pixel keeps
/// its lowest and highest value, so that no spike is lost.
pub fn outline(column: &Column, ticks: RangeInclusive<Tick>, pixels: usize) -> Vec<[f64; 2]> {
    let (first, last) = (*ticks.start(), *ticks.end());
    // A power of two, counted from tick 0, so that the line holds still as the window slides.
    let width = (last.saturating_sub(first) / pixels.max(1) as Tick).next_power_of_two();
    let mut points = Vec::new();
    for start in (first / width * width..=last).step_by(width as usize) {
        let values = column.over(start..=last.min(start + width - 1));
        let mut finite = values
            .map(|(tick, value)| [tick as f64, value.to_f64()])
            .filter(|point| point[1].is_finite());
        let Some(only) = finite.next() else { continue };
        let (low, high) = finite.fold((only, only), |(low, high), point| {
            (
                if point[1] < low[1] { point } else { low },
                if point[1] >= high[1] { point } else { high },
            )
        });
        points.extend(match width {
            1 => [only, [only[0] + 1.0, only[1]]],
            _ if low[0] < high[0] => [low, high],
            _ => [high, low],
        });
    }
    points
}

/// A constant that a guard compares a variable with.
#[derive(Clone, Debug, PartialEq)]
pub struct Threshold {
    pub value: f64,
    /// Its name, if the guard uses one, and its value.
    pub label: String,
}

/// From the lowest up.
pub fn thresholds(chart: &Chart, var: VarId) -> Vec<Threshold> {
    let mut found = Vec::new();
    for (guard, span) in chart.rows.iter().filter_map(|row| row.guard.as_ref().zip(row.guard_span))
    {
        guard.visit(&mut |part| {
            let Some(limit) = compared_with(part, var) else { return };
            let name = chart.references_in(span).iter().find_map(|&(_, symbol)| match symbol {
                Symbol::Const(index) if chart.consts[index].value == limit => {
                    Some(&chart.consts[index].decl.name)
                }
                _ => None,
            });
            let label = name
                .map_or_else(|| chart.show(limit), |name| format!("{name} {}", chart.show(limit)));
            found.push(Threshold { value: limit.to_f64(), label });
        });
    }
    found.retain(|threshold| threshold.value.is_finite());
    found.sort_by(|a, b| a.value.total_cmp(&b.value).then(b.label.len().cmp(&a.label.len())));
    found.dedup_by_key(|threshold| threshold.value);
    found
}

fn compared_with(expr: &Expr, var: VarId) -> Option<Value> {
    let ExprKind::Compare(_, left, right) = &expr.kind else { return None };
    let other = [(left, right), (right, left)]
        .into_iter()
        .find(|(side, _)| side.kind == ExprKind::Var(var))?
        .1;
    other.constant().filter(|limit| limit.ty().is_number())
}

#[cfg(test)]
mod tests {
    use fsm_core::{Call, Observer, Variables};
    use fsm_record::Recording;

    use super::*;

    #[test]
    fn thresholds_come_from_guards_on_either_side() {
        let source = "machine M { const LOW = 5; var a: i32 = 0; var b: i32 = 0;
            state S { on tick if 90 < a && b < 7 -> S; when a < LOW -> S; when a == 5 || a < b -> S; } }";
        let labels: Vec<_> = thresholds(&fsm_chart::analyze(source).chart, VarId(0))
            .into_iter()
            .map(|it| it.label)
            .collect();
        assert_eq!(labels, ["LOW 5", "90"]);
    }

    #[test]
    fn a_spike_of_one_tick_survives_zooming_out() {
        struct NoVars;
        impl Variables for NoVars {
            fn get(&self, _: VarId) -> Option<Value> {
                None
            }
        }
        let mut recording = Recording::new("machine M { state S; }").unwrap();
        let track = recording.add_track();
        for tick in 1..=50_000 {
            track.begin(Call::Tick, &NoVars);
            track.show("load", if tick == 31_337 { 99 } else { 1 });
        }
        let points = outline(track.column("load").unwrap(), 0..=50_000, 100);
        assert!(points.len() <= 200 && points.contains(&[31_337.0, 99.0]));
        assert!(points.is_sorted_by_key(|point| point[0] as u64));
    }
}
