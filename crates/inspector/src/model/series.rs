//! What a plot shows: a column's values, and the constants that guards compare it with.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use fsm_chart::model::{Expr, ExprKind, Symbol};
use fsm_chart::{Chart, Type, Value, VarId};
use fsm_record::{Column, Tick, Track};

use super::extremes::{Extremes, Point};

/// The columns that get a plot.
pub fn plotted(track: &Track) -> impl Iterator<Item = &Column> {
    on_timeline(track).filter(|column| column.ty() != Type::Id)
}

/// The columns that get a lane instead, since an `id` has no size.
pub fn ids(track: &Track) -> impl Iterator<Item = &Column> {
    on_timeline(track).filter(|column| column.ty() == Type::Id)
}

/// A position is shown in the world instead.
fn on_timeline(track: &Track) -> impl Iterator<Item = &Column> {
    let is_position = |column: &Column| {
        column.var().is_none()
            && matches!(column.name(), "x" | "y")
            && super::moment::has_position(track)
    };
    track.columns().iter().filter(move |column| !is_position(column))
}

/// The outline of `column` over `ticks`, as lines of steps, broken where it has no finite value.
/// With more ticks than `pixels`, each pixel keeps its lowest and highest value, so that no spike
/// is lost.
pub fn outline(
    track: &Track,
    column: &Column,
    extremes: &mut Extremes,
    ticks: RangeInclusive<Tick>,
    pixels: usize,
) -> Vec<Vec<Point>> {
    let (first, last) = (*ticks.start(), *ticks.end());
    // A power of two, counted from tick 0, so that the line holds still as the window slides.
    let width = (last.saturating_sub(first) / pixels.max(1) as Tick).next_power_of_two();
    let (mut lines, mut points) = (Vec::new(), Vec::new());
    for start in (first / width * width..=last).step_by(width as usize) {
        let step = start..=last.min(start + width - 1);
        let Some([low, high]) = extremes.over(track, column, step) else {
            lines.push(std::mem::take(&mut points));
            continue;
        };
        points.extend(match low[0].total_cmp(&high[0]) {
            Ordering::Equal => [low, [low[0] + 1.0, low[1]]],
            Ordering::Less => [low, high],
            Ordering::Greater => [high, low],
        });
    }
    lines.push(points);
    lines.retain(|line| !line.is_empty());
    lines
}

/// A height on the plot of a column of type `ty`, as the number that it stands for.
pub fn number_at(ty: Type, height: f64) -> Option<Value> {
    match ty {
        Type::I32 => Some(Value::I32(height as i32)),
        Type::F32 => Some(Value::F32(height as f32)),
        _ => None,
    }
}

/// A stretch of time for which a column kept one value, or several short ones together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hold {
    /// `None` for several.
    pub value: Option<Value>,
    pub from: Tick,
    /// The tick after its last.
    pub until: Tick,
}

/// What `column` held over `ticks`. Neighbours shorter than `narrow` ticks merge.
pub fn holds(
    track: &Track,
    column: &Column,
    ticks: RangeInclusive<Tick>,
    narrow: f64,
) -> Vec<Hold> {
    let is_narrow = |from: Tick, until: Tick| ((until - from) as f64) < narrow;
    let mut values = ticks.map(|tick| (tick, track.value(column, tick))).peekable();
    let mut holds: Vec<Hold> = Vec::new();
    while let Some((from, value)) = values.next() {
        let same = std::iter::from_fn(|| values.next_if(|&(_, next)| next == value));
        let until = from + 1 + same.count() as Tick;
        match holds.last_mut() {
            _ if value.is_none() => {}
            Some(last)
                if is_narrow(from, until)
                    && is_narrow(last.until, from)
                    && (last.value.is_none() || is_narrow(last.from, last.until)) =>
            {
                (last.value, last.until) = (last.value.filter(|_| last.value == value), until);
            }
            _ => holds.push(Hold { value, from, until }),
        }
    }
    holds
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

    fsm_core::machine! {
        machine Hunter {
            state Rest { after 2 -> Chase; }
            state Chase {
                var n = 7;
                update { n += 1; }
                on tick if n == 9 -> Rest;
            }
        }
    }

    fn hunt(ticks: u64) -> Recording {
        let mut recording = Recording::new(Hunter::TABLE.source).unwrap();
        let track = recording.add_track();
        let mut hunter = Hunter::new_with(Default::default(), &mut (), track);
        for tick in 1..=ticks {
            hunter.tick_with(&mut (), track);
            track.show("prey", fsm_core::Id(tick.max(10)));
        }
        recording
    }

    #[test]
    fn a_variable_has_no_line_while_its_state_is_inactive() {
        let recording = hunt(8);
        let track = &recording.tracks()[0];
        let stay =
            |from: f64| [[from, 7.0], [from + 1.0, 7.0], [from + 1.0, 8.0], [from + 2.0, 8.0]];
        assert_eq!(
            outline(track, &track.columns()[0], &mut Extremes::default(), 0..=8, 100),
            [stay(2.0), stay(6.0)]
        );
    }

    #[test]
    fn an_id_is_shown_as_the_values_that_it_held() {
        let recording = hunt(20);
        let track = &recording.tracks()[0];
        let at = |narrow| holds(track, ids(track).next().unwrap(), 0..=20, narrow);
        let first = Hold { value: Some(Value::Id(fsm_core::Id(10))), from: 1, until: 11 };
        assert_eq!(at(4.0), [first, Hold { value: None, from: 11, until: 21 }]);
        assert_eq!(at(0.5).len(), 11);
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
        let points = outline(
            track,
            track.column("load").unwrap(),
            &mut Extremes::default(),
            0..=50_000,
            100,
        )
        .concat();
        assert!(points.len() <= 200 && points.contains(&[31_337.0, 99.0]));
        assert!(points.is_sorted_by_key(|point| point[0] as u64));
    }
}
