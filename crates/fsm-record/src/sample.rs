use std::sync::Arc;

use fsm_core::{Type, Value, VarId};

/// What a variable or a shown value holds at one tick.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Sample {
    /// A value of one of the chart language's types.
    Value(Value),
    /// A number that is wider than those.
    Number(f64),
    /// Text.
    Text(Arc<str>),
}

impl Sample {
    /// As a point on a plot's axis. Text is NaN.
    pub fn to_f64(&self) -> f64 {
        match self {
            Self::Value(value) => value.to_f64(),
            Self::Number(number) => *number,
            Self::Text(_) => f64::NAN,
        }
    }

    /// As text. `chart` names the variants of enums.
    #[cfg(feature = "read")]
    pub fn show(&self, chart: &fsm_chart::Chart) -> String {
        match self {
            Self::Value(value) => chart.show(*value),
            Self::Number(number) if number.abs() < 1e16 => number.to_string(),
            Self::Number(number) => format!("{number:e}"),
            Self::Text(text) => text.to_string(),
        }
    }
}

/// The kind of [`Sample`] that a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// [`Sample::Value`], of this type.
    Value(Type),
    /// [`Sample::Number`]
    Number,
    /// [`Sample::Text`]
    Text,
}

/// Something of an agent's that changes over time: a variable, or a value that the game shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Column<'a> {
    /// What to ask for it by. A variable of a state goes by `Path.name`, and a shown value with the
    /// name of a variable by `name (shown)`.
    pub name: &'a str,
    /// What it holds.
    pub kind: Kind,
    /// The variable that it follows, or `None` for a shown value.
    pub var: Option<VarId>,
}
