//! What a plot shows: a column's values, and the constants that guards compare it with.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use fsm_chart::model::{Expr, ExprKind, Symbol};
use fsm_chart::{Chart, Type, Value, VarId};
use fsm_record::{Agent, Bucket, Column, Kind, Sample, Tick};

/// A tick and a value.
pub type Point = [f64; 2];

/// By column: what was last read, with the ticks and the resolution that it was read for.
type Cache<T> = RefCell<HashMap<String, ((RangeInclusive<Tick>, u64), Arc<[T]>)>>;

/// One agent's plots and lanes, kept for as long as the time window holds still.
#[derive(Debug, Default)]
pub struct SeriesCache {
    outlines: Cache<Vec<Point>>,
    holds: Cache<ConstantSpan>,
}

impl SeriesCache {
    /// As [`outline`].
    pub fn outline(
        &self,
        agent: Agent,
        name: &str,
        ticks: RangeInclusive<Tick>,
        pixels: usize,
    ) -> Arc<[Vec<Point>]> {
        cached(&self.outlines, name, (ticks.clone(), pixels as u64), || {
            outline(agent, name, ticks, pixels)
        })
    }

    /// As [`holds`].
    pub fn holds(
        &self,
        agent: Agent,
        name: &str,
        ticks: RangeInclusive<Tick>,
        narrow: f64,
    ) -> Arc<[ConstantSpan]> {
        cached(&self.holds, name, (ticks.clone(), narrow.to_bits()), || {
            holds(agent, name, ticks, narrow)
        })
    }
}

fn cached<T>(
    cache: &Cache<T>,
    name: &str,
    extent: (RangeInclusive<Tick>, u64),
    read: impl FnOnce() -> Vec<T>,
) -> Arc<[T]> {
    let mut cache = cache.borrow_mut();
    if cache.get(name).is_none_or(|kept| kept.0 != extent) {
        cache.insert(name.to_owned(), (extent, read().into()));
    }
    cache[name].1.clone()
}

/// Only a number has a size to plot. All else gets a lane.
pub fn is_plotted(column: &Column) -> bool {
    matches!(column.kind, Kind::Value(Type::I32 | Type::F32) | Kind::Number)
}

/// A bucket's lowest and highest point, the earlier first.
fn ends(&Bucket { from, until, low, high, .. }: &Bucket) -> [Point; 2] {
    let [earlier, later] = if low.tick < high.tick { [low, high] } else { [high, low] };
    let (start, end) = if low == high { (from, until) } else { (earlier.tick, later.tick) };
    [[start as f64, earlier.value], [end as f64, later.value]]
}

/// The outline of the column `name` over `ticks`, as lines of steps, broken where it has no finite
/// value. With more ticks than `pixels`, each pixel keeps its lowest and highest value, so that no
/// spike is lost.
pub fn outline(
    agent: Agent,
    name: &str,
    ticks: RangeInclusive<Tick>,
    pixels: usize,
) -> Vec<Vec<Point>> {
    let buckets = agent.outline(name, ticks, pixels);
    let lines = buckets.chunk_by(|a, b| a.until == b.from);
    lines.map(|line| line.iter().flat_map(ends).collect()).collect()
}

/// A height on the plot of a column, as the number that it stands for.
pub fn number_at(kind: Kind, height: f64) -> Option<Sample> {
    match kind {
        Kind::Value(Type::I32) => Some(Sample::Value(Value::I32(height as i32))),
        Kind::Value(Type::F32) => Some(Sample::Value(Value::F32(height as f32))),
        Kind::Number => Some(Sample::Number(height)),
        _ => None,
    }
}

/// A stretch of time for which a column kept one value, or several short ones together.
#[derive(Clone, Debug, PartialEq)]
pub struct ConstantSpan {
    /// `None` for several.
    pub value: Option<Sample>,
    pub from: Tick,
    /// The tick after its last.
    pub until: Tick,
}

/// What the column `name` held over `ticks`. Neighbours shorter than `narrow` ticks merge.
pub fn holds(
    agent: Agent,
    name: &str,
    ticks: RangeInclusive<Tick>,
    narrow: f64,
) -> Vec<ConstantSpan> {
    let is_narrow = |from: Tick, until: Tick| ((until - from) as f64) < narrow;
    let mut holds: Vec<ConstantSpan> = Vec::new();
    for (ticks, value) in agent.values(name, ticks) {
        let from = ticks.start;
        let until = ticks.end;
        let value = Some(value);
        match holds.last_mut() {
            Some(last)
                if is_narrow(from, until)
                    && is_narrow(last.until, from)
                    && (last.value.is_none() || is_narrow(last.from, last.until)) =>
            {
                last.value.take_if(|held| Some(&*held) != value.as_ref());
                last.until = until;
            }
            _ => holds.push(ConstantSpan { value, from, until }),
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
    use fsm_record::{AgentId, Recorder, Recording};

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

    fn search_progress(ticks: u64) -> Recording {
        let recorder = Recorder::options().in_memory();
        let track = &mut recorder.track(Hunter::TABLE.source);
        let mut hunter = Hunter::new_with(Default::default(), &mut (), track);
        for tick in 1..=ticks {
            recorder.tick();
            hunter.tick_with(&mut (), track);
            track.show("prey", fsm_core::Id(tick.max(10)));
        }
        recorder.recording()
    }

    #[test]
    fn a_variable_has_no_line_while_its_state_is_inactive() {
        let recording = search_progress(8);
        let agent = recording.agent(AgentId(0)).unwrap();
        let stay =
            |from: f64| [[from, 7.0], [from + 1.0, 7.0], [from + 1.0, 8.0], [from + 2.0, 8.0]];
        assert_eq!(outline(agent, "Chase.n", 0..=8, 100), [stay(2.0), stay(6.0)]);
    }

    #[test]
    fn an_id_is_shown_as_the_values_that_it_held() {
        let recording = search_progress(20);
        let agent = recording.agent(AgentId(0)).unwrap();
        let at = |narrow| holds(agent, "prey", 0..=20, narrow);
        let first = ConstantSpan {
            value: Some(Sample::Value(Value::Id(fsm_core::Id(10)))),
            from: 1,
            until: 11,
        };
        assert_eq!(at(4.0), [first, ConstantSpan { value: None, from: 11, until: 21 }]);
        assert_eq!(at(0.5).len(), 11);
    }

    #[test]
    fn a_spike_of_one_tick_survives_zooming_out() {
        let recorder = Recorder::options().in_memory();
        let mut track = recorder.track("machine M { state S; }");
        for tick in 1..=50_000 {
            recorder.tick();
            track.show("load", if tick == 31_337 { 99 } else { 1 });
        }
        let recording = recorder.recording();
        let points =
            outline(recording.agent(track.id()).unwrap(), "load", 0..=50_000, 100).concat();
        assert!(points.len() <= 200 && points.contains(&[31_337.0, 99.0]));
        assert!(points.is_sorted_by_key(|point| point[0] as u64));
    }
}
