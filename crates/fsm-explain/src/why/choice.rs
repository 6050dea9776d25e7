//! How a state chose among its children.

use std::fmt;

use fsm_chart::{Chart, Occasion, StateId};
use fsm_core::interpreter::{Decision, LeftOut};

use super::operands::OperandValues;

/// One choice. It prints as its verdict, and a line for each child.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ChoiceOutcome {
    /// The path of the state that chose, or the machine's name.
    pub name: String,
    /// Its children that have a score, in written order.
    pub scores: Vec<ChildScore>,
    /// The child that it went to or stayed in, if that has a score.
    pub chosen: Option<StateId>,
    /// The score that another child had to exceed, if the active one had a margin.
    pub bar: Option<f32>,
    /// How it came out, in words.
    pub verdict: String,
}

/// One child's part in a choice.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ChildScore {
    /// The child.
    pub state: StateId,
    /// Its label or name.
    pub name: String,
    /// `None` if it was left out.
    pub score: Option<f32>,
    /// Its score with the values behind it, or why it was left out. Empty for a plain number.
    pub reason: String,
}

impl ChildScore {
    pub(super) fn new(
        chart: &Chart,
        state: StateId,
        scored: Result<f32, LeftOut>,
        values: &OperandValues,
    ) -> Option<Self> {
        let choice = chart[chart[state].parent?].choice.as_ref()?;
        let candidate = choice.candidates.iter().find(|it| it.state == state)?;
        let worked = || values.show_expr(chart, &candidate.score);
        let is_weightless = |&score: &f32| choice.roll.is_some() && score <= 0.0;
        let reason = match scored {
            Ok(score) if is_weightless(&score) => format!("left out, with no weight: {}", worked()),
            Ok(_) if candidate.score.constant().is_some() => String::new(),
            Ok(_) => worked(),
            Err(LeftOut::Condition) => {
                format!("left out: {}", values.show_expr(chart, candidate.condition.as_ref()?))
            }
            Err(LeftOut::Failed) => "left out: it has just failed".to_owned(),
            Err(_) => format!("left out, as no number: {}", worked()),
        };
        let score = scored.ok().filter(|score| !is_weightless(score));
        Some(Self { state, name: chart[state].decl.title().to_owned(), score, reason })
    }
}

impl ChoiceOutcome {
    pub(super) fn new(chart: &Chart, decision: Decision, scores: Vec<ChildScore>) -> Self {
        let Decision { state, occasion, active, winner, moves, roll, margin, .. } = decision;
        let name = |state: StateId| chart[state].decl.title();
        let score = |state: StateId| scores.iter().find(|it| it.state == state)?.score;
        let verdict = match (winner, active.filter(|_| occasion == Occasion::Timer), roll) {
            (None, ..) => match occasion {
                Occasion::Start => {
                    "every child is left out, so it takes the initial one".to_owned()
                }
                Occasion::Timer => "every child is left out, so it stays".to_owned(),
                Occasion::Failure => "no child is left, so the failure goes on".to_owned(),
            },
            (Some(winner), _, Some(roll)) => {
                format!("the roll {roll:.3} falls on {}", name(winner))
            }
            (Some(winner), Some(active), _) if winner == active => {
                format!("{} is still the best", name(winner))
            }
            (Some(winner), Some(active), _) if !moves => {
                let margin = margin.unwrap_or_default();
                format!(
                    "{} stays: {} does not exceed it by more than the margin {margin:?}",
                    name(active),
                    name(winner)
                )
            }
            (Some(_), None, _) if !moves => "the active child has no score, so it stays".to_owned(),
            (Some(winner), ..) => format!("{} is the best", name(winner)),
        };
        let bar = margin.zip(active.and_then(score)).map(|(margin, score)| score + margin);
        let chosen = if moves { winner } else { active.filter(|_| occasion == Occasion::Timer) };
        Self { name: chart.path_or_name(state), scores, chosen, bar, verdict }
    }
}

impl fmt::Display for ChoiceOutcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} chooses: {}", self.name, self.verdict)?;
        self.scores.iter().try_for_each(|ChildScore { name, score, reason, .. }| match score {
            Some(score) if reason.is_empty() => writeln!(f, "  {name} {score:?}"),
            Some(score) => writeln!(f, "  {name} {score:?}: {reason}"),
            None => writeln!(f, "  {name} {reason}"),
        })
    }
}
