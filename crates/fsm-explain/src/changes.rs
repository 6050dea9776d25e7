//! When a value changed, and what changed it.

use std::fmt;

use fsm_record::{Agent, Recording, Sample, Tick};

use crate::why::{Effect, Step, StepKind, why};

/// A column taking a new value. It prints as `80 → 75`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// The first tick at whose end it had the new value.
    pub tick: Tick,
    /// `None` if it had no value on the tick before.
    pub old: Option<Sample>,
    /// The new value.
    pub new: Sample,
    text: String,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// Whether a value has stayed as it was. NaN can.
pub fn is_same(a: &Sample, b: &Sample) -> bool {
    a == b || matches!((a, b), (Sample::Number(a), Sample::Number(b)) if a.is_nan() && b.is_nan())
}

/// The changes of the column `name` on or before `tick`, the latest first.
pub fn changes_until<'a>(
    recording: &Recording,
    agent: Agent<'a>,
    name: &'a str,
    tick: Tick,
) -> impl Iterator<Item = Change> + use<'a> {
    let pieces = recording.pieces(*agent.life().start()..=tick.min(*agent.life().end()));
    pieces.into_iter().rev().flat_map(move |piece| {
        let first = *piece.start();
        let values = agent.values(name, first.saturating_sub(1)..=*piece.end());
        (0..values.len()).rev().filter_map(move |at| {
            let (held, new) = &values[at];
            let old =
                values[..at].last().filter(|it| it.0.end == held.start).map(|it| it.1.clone());
            let is_change =
                held.start >= first && old.as_ref().is_none_or(|old| !is_same(old, new));
            let chart = is_change.then(|| agent.at(held.start))??.chart().clone();
            let text = match &old {
                Some(old) if old.show_rounded(&chart) == new.show_rounded(&chart) => {
                    format!("{} → {}", old.show(&chart), new.show(&chart))
                }
                Some(old) => format!("{} → {}", old.show_rounded(&chart), new.show_rounded(&chart)),
                None => new.show_rounded(&chart),
            };
            Some(Change { tick: held.start, old, new: new.clone(), text })
        })
    })
}

/// What gave the column `name` its value on `tick`, in words: each action or write, in order.
pub fn causes(recording: &Recording, agent: Agent, name: &str, tick: Tick) -> Vec<String> {
    let Some(moment) = agent.at(tick) else { return Vec::new() };
    let Some(var) = moment.columns().find(|it| it.name == name).and_then(|it| it.var) else {
        let cause = match moment.asked_at(name) {
            Some(_) => "the game answered so",
            None if recording.is_inferred(moment.chart_id()) => "the log has it so",
            None => "the game showed it",
        };
        return vec![cause.to_owned()];
    };
    let explanation = match why(recording, agent, tick) {
        Ok(explanation) => explanation,
        Err(error) => return vec![error.to_string()],
    };
    let chart = moment.chart();
    let cause = |step: &Step, effect: &Effect| match *effect {
        Effect::Wrote(written, _) if written == var => Some("the game wrote it".to_owned()),
        Effect::Changed(block, changed, _) if changed == var => {
            let occasion = match &step.kind {
                StepKind::Offered(fsm_chart::Signal::Event(_), _) => {
                    format!(", on {}", step.title())
                }
                _ => String::new(),
            };
            Some(format!(
                "`{}` in {}{occasion}",
                chart.show_block(&chart[block]),
                chart.show_owner(block)
            ))
        }
        Effect::Entered(state) if state == chart[var].state => {
            Some(format!("its value on entering {}", chart.path_or_name(state)))
        }
        _ => None,
    };
    let steps =
        explanation.steps().iter().filter(|step| std::sync::Arc::ptr_eq(&step.chart, chart));
    let mut causes = Vec::from_iter(
        steps.flat_map(|step| step.effects.iter().filter_map(move |it| cause(step, it))),
    );
    if causes.is_empty() {
        let is_written = chart[var].kind.is_written();
        causes.push(
            if is_written {
                "it had this value when the machine was first heard of"
            } else {
                "the machine keeps it"
            }
            .to_owned(),
        );
    }
    causes
}
