//! An expression over numbers and booleans.

/// A larger one is not translated, which bounds every recursion over one.
const MAX_SIZE: usize = 1000;

#[derive(Clone, Debug)]
pub enum Expr {
    Bool(bool),
    Integer(i32),
    Float(f64),
    /// SCXML's `<data>`, or a member of XState's `context`.
    Variable(String),
    /// A member of XState's `event`.
    Field(String),
    /// A member of a function's second argument, or with an empty name that argument itself.
    Param(String),
    /// SCXML's `In('id')`.
    In(String),
    Apply(Operator, Vec<Self>),
}

/// Each text is how a chart writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Not,
    Negate,
    Abs,
    Extreme(&'static str),
    Logic(&'static str),
    Compare(&'static str),
    Arithmetic(&'static str),
    If,
}

impl Expr {
    /// `None` if a chart's number cannot hold it.
    pub fn number(value: f64, is_whole: bool) -> Option<Self> {
        match is_whole {
            true => (f64::from(value as i32) == value).then_some(Self::Integer(value as i32)),
            false => (value as f32).is_finite().then_some(Self::Float(value)),
        }
    }

    pub fn apply(operator: Operator, operands: Vec<Self>) -> Option<Self> {
        Some(Self::Apply(operator, operands)).filter(|it| it.parts().count() <= MAX_SIZE)
    }

    /// Itself, and all that is in it.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            if let Self::Apply(_, operands) = next {
                pending.extend(operands.iter().rev());
            }
            Some(next)
        })
    }

    pub fn variables(&self) -> impl Iterator<Item = &str> {
        self.parts()
            .filter_map(|it| if let Self::Variable(name) = it { Some(&**name) } else { None })
    }

    pub fn fields(&self) -> impl Iterator<Item = &str> {
        self.parts().filter_map(|it| if let Self::Field(name) = it { Some(&**name) } else { None })
    }

    pub fn is_literal(&self) -> bool {
        match self {
            Self::Apply(Operator::Negate, operands) => operands[0].is_literal(),
            _ => matches!(self, Self::Bool(_) | Self::Integer(_) | Self::Float(_)),
        }
    }

    /// Its value, if it is arithmetic on numbers that are written out.
    pub fn constant(&self) -> Option<f64> {
        let Self::Apply(operator, operands) = self else {
            return match *self {
                Self::Integer(value) => Some(value.into()),
                Self::Float(value) => Some(value),
                _ => None,
            };
        };
        let left = operands[0].constant()?;
        let right = || operands[1].constant();
        let value = match operator {
            Operator::Negate => -left,
            Operator::Arithmetic("+") => left + right()?,
            Operator::Arithmetic("-") => left - right()?,
            Operator::Arithmetic("*") => left * right()?,
            Operator::Arithmetic("/") => left / right()?,
            _ => return None,
        };
        value.is_finite().then_some(value)
    }

    /// With what `param` gives in place of each [`Self::Param`].
    pub fn with_params(&self, param: &impl Fn(&str) -> Option<Self>) -> Option<Self> {
        match self {
            Self::Param(name) => param(name),
            Self::Apply(operator, operands) => Self::apply(
                *operator,
                operands.iter().map(|it| it.with_params(param)).collect::<Option<_>>()?,
            ),
            _ => Some(self.clone()),
        }
    }
}
