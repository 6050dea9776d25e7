//! What is known of each of an agent's values over its whole life, and which of them matter most.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use fsm_chart::Chart;
use fsm_chart::model::ExprKind;
use fsm_record::{Column, Kind, Moment, Segment, Tick};

use super::Session;

/// One value of one agent, as far as it has been read.
#[derive(Debug, Default)]
pub struct ColumnSummary {
    first: Option<u64>,
    pub varies: bool,
    /// The ticks on which it is NaN or infinite, and which of those.
    pub non_finite: Vec<(Range<Tick>, f64)>,
}

/// By the name of the column. An answer is there once it has been asked for.
#[derive(Debug, Default)]
pub struct ColumnSummaries(HashMap<String, ColumnSummary>);

impl ColumnSummaries {
    pub fn get(&self, name: &str) -> Option<&ColumnSummary> {
        self.0.get(name)
    }

    pub(super) fn read(&mut self, segment: &Segment, ticks: &Range<Tick>) {
        let ticks = ticks.start..ticks.end.min(segment.ticks().end);
        for (column, changes) in segment.columns() {
            self.add(&column, changes, &ticks);
        }
        for (column, answers) in segment.answers() {
            self.add(&column, answers.into_iter(), &ticks);
        }
    }

    fn add(
        &mut self,
        column: &Column,
        changes: impl Iterator<Item = (Tick, f64)>,
        ticks: &Range<Tick>,
    ) {
        let summary = self.0.entry(column.name.to_owned()).or_default();
        let mut changes = changes.take_while(|change| change.0 < ticks.end).peekable();
        while let Some((from, value)) = changes.next() {
            let until = changes.peek().map_or(ticks.end, |next| next.0);
            if column.kind == Kind::Text {
                summary.varies |= until < ticks.end;
                continue;
            }
            summary.varies |= *summary.first.get_or_insert(value.to_bits()) != value.to_bits();
            let held = from.max(ticks.start)..until;
            match summary.non_finite.last_mut() {
                _ if value.is_finite() || held.is_empty() => {}
                Some((last, same))
                    if last.end == held.start && same.to_bits() == value.to_bits() =>
                {
                    last.end = until;
                }
                _ => summary.non_finite.push((held, value)),
            }
        }
    }

    pub(super) fn forget_from(&mut self, tick: Tick) {
        for ColumnSummary { non_finite, .. } in self.0.values_mut() {
            non_finite.truncate(non_finite.partition_point(|it| it.0.start < tick));
            non_finite.last_mut().into_iter().for_each(|last| last.0.end = last.0.end.min(tick));
        }
    }
}

/// How often a chart's guards read each variable and each function.
pub struct GuardReads {
    vars: Vec<u32>,
    functions: Vec<u32>,
}

impl GuardReads {
    pub fn new(chart: &Chart) -> Self {
        let mut reads =
            Self { vars: vec![0; chart.vars.len()], functions: vec![0; chart.functions.len()] };
        for guard in chart.rows.iter().filter_map(|row| row.guard.as_ref()) {
            guard.visit(&mut |part| match part.kind {
                ExprKind::Var(var) => reads.vars[var.index()] += 1,
                ExprKind::Call(function, _) => reads.functions[function.index()] += 1,
                _ => {}
            });
        }
        reads
    }

    pub fn of(&self, column: &Column) -> u32 {
        let of_function = column.function.map(|function| self.functions[function.index()]);
        column.var.map(|var| self.vars[var.index()]).or(of_function).unwrap_or(0)
    }
}

/// The agent's values and answers. First come those that change and that guards read.
pub fn ranked<'a>(session: &'a Session, sample: &'a Moment, reads: &GuardReads) -> Vec<Column<'a>> {
    let summaries = session.history().columns();
    let answers = session.recording().answer_columns(sample.chart_id());
    let mut columns = Vec::from_iter(
        sample.columns().chain(answers.filter(|it| summaries.get(it.name).is_some())),
    );
    columns.sort_by_cached_key(|column| {
        let varies = summaries.get(column.name).is_some_and(|it| it.varies);
        let is_of_machine =
            column.var.is_some_and(|var| sample.chart()[var].state == fsm_chart::StateId::ROOT);
        Reverse((!is_obscure(sample.chart(), column), varies, reads.of(column), is_of_machine))
    });
    columns
}

/// An `id`, what a task or `since` keeps for itself, or the answers to a call whose arguments keep changing.
pub fn is_obscure(chart: &Chart, column: &Column) -> bool {
    let is_mixed = column.function.is_some_and(|function| {
        chart[function].task.is_some()
            || chart[function]
                .params
                .iter()
                .any(|it| it.ty.is_number() || it.ty == fsm_chart::Type::Id)
    });
    let is_internal = column.var.is_some_and(|var| chart[var].kind.is_internal());
    is_mixed || is_internal || column.kind == Kind::Value(fsm_chart::Type::Id)
}
