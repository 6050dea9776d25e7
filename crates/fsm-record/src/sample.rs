use std::sync::Arc;

use fsm_core::{FnId, Type, Value, VarId};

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

#[cfg(feature = "read")]
impl Sample {
    /// As [`show`](Self::show), with a number cut to the digits that matter to a reader.
    pub fn show_rounded(&self, chart: &fsm_chart::Chart) -> String {
        match *self {
            Self::Value(value) => chart.show_rounded(value),
            Self::Number(number) if number.fract() != 0.0 => {
                Self::Number(fsm_chart::model::rounded(number)).show(chart)
            }
            _ => self.show(chart),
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

/// Something of an agent's that changes over time: a variable, a value that the game shows, or an answer
/// of its host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Column<'a> {
    /// What to ask for it by. A variable of a state goes by `Path.name`, and a shown value with the
    /// name of a variable by `name (shown)`.
    pub name: &'a str,
    /// What it holds.
    pub kind: Kind,
    /// The variable that it follows, if any.
    pub var: Option<VarId>,
    /// The function whose latest answer it holds, if any. It goes by a call such as `sees()` or
    /// `is_near(Door, _)`, where `_` stands for any number or `id`.
    pub function: Option<FnId>,
}
