//! Finds a type for each variable from all that is assigned to it.

use std::collections::HashMap;

use super::{Expr, Operator};
use crate::draft::Type;

pub struct Assignment<'a> {
    pub variable: &'a str,
    pub value: Assigned,
    /// Whether this is the value that the variable is declared with.
    pub is_initial: bool,
}

pub enum Assigned {
    Formula(Expr),
    /// A string, a list or an object.
    Other,
    Unknown,
}

/// What a variable is known to hold. It only ever rises, so inference ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum InferredType {
    Unknown,
    Only(Type),
    /// Strings, objects, or both numbers and booleans.
    Foreign,
}

impl InferredType {
    fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unknown, known) | (known, Self::Unknown) => known,
            _ if self == other => self,
            (Self::Only(Type::I32 | Type::F32), Self::Only(Type::I32 | Type::F32)) => {
                Self::Only(Type::F32)
            }
            _ => Self::Foreign,
        }
    }
}

/// The types of those `variables` that a chart can hold. `fields` has those of the events' members.
pub fn infer<'a>(
    variables: &[&'a str],
    assignments: &[Assignment<'a>],
    fields: &HashMap<String, Type>,
) -> HashMap<&'a str, Type> {
    let mut known: HashMap<&str, InferredType> =
        variables.iter().map(|&name| (name, InferredType::Unknown)).collect();
    let mut rules = Vec::new();
    let mut readers: HashMap<&str, Vec<usize>> = HashMap::new();
    for Assignment { variable, value, is_initial } in assignments {
        match value {
            Assigned::Formula(expr) if expr.variables().all(|name| known.contains_key(name)) => {
                expr.variables()
                    .for_each(|name| readers.entry(name).or_default().push(rules.len()));
                rules.push((*variable, expr));
            }
            Assigned::Formula(_) | Assigned::Unknown if !is_initial => {}
            _ => _ = known.entry(variable).and_modify(|holds| *holds = InferredType::Foreign),
        }
    }
    let mut pending: Vec<usize> = (0..rules.len()).rev().collect();
    while let Some(rule) = pending.pop() {
        let (variable, expr) = &rules[rule];
        let assigned = result(expr, &known, fields);
        if let Some(holds) = known.get_mut(variable).filter(|holds| holds.or(assigned) != **holds) {
            *holds = holds.or(assigned);
            pending.extend(readers.get(variable).into_iter().flatten());
        }
    }
    let typed = |(name, holds)| match holds {
        InferredType::Unknown => Some((name, Type::I32)),
        InferredType::Only(ty) => Some((name, ty)),
        InferredType::Foreign => None,
    };
    known.into_iter().filter_map(typed).collect()
}

fn result(
    expr: &Expr,
    known: &HashMap<&str, InferredType>,
    fields: &HashMap<String, Type>,
) -> InferredType {
    let any_of = |operands: &[Expr]| {
        operands
            .iter()
            .map(|it| result(it, known, fields))
            .fold(InferredType::Unknown, InferredType::or)
    };
    match expr {
        Expr::Bool(_) | Expr::In(_) | Expr::Apply(Operator::Not | Operator::Compare(_), _) => {
            InferredType::Only(Type::Bool)
        }
        Expr::Integer(_) => InferredType::Only(Type::I32),
        Expr::Float(_) | Expr::Apply(Operator::Arithmetic("/"), _) => InferredType::Only(Type::F32),
        Expr::Variable(name) => known.get(&**name).copied().unwrap_or(InferredType::Unknown),
        Expr::Field(name) => {
            fields.get(name).copied().map_or(InferredType::Unknown, InferredType::Only)
        }
        Expr::Param(_) => InferredType::Unknown,
        Expr::Apply(Operator::If, operands) => any_of(&operands[1..]),
        Expr::Apply(_, operands) => any_of(operands),
    }
}

/// Adds a type for each member of an event in `expr` that has none. An event's number may be any, so it is an `f32`.
pub fn field_types(
    expr: &Expr,
    is_flag: bool,
    is_flag_variable: &impl Fn(&str) -> bool,
    fields: &mut HashMap<String, Type>,
) {
    let is_known_flag = |expr: &Expr| match expr {
        Expr::Variable(name) => is_flag_variable(name),
        _ => matches!(expr, Expr::Bool(_)),
    };
    match expr {
        Expr::Field(name) => {
            fields.entry(name.clone()).or_insert(if is_flag { Type::Bool } else { Type::F32 });
        }
        Expr::Apply(operator, operands) => {
            for (at, operand) in operands.iter().enumerate() {
                let is_flag = match operator {
                    Operator::Not => true,
                    Operator::Logic(_) => is_flag,
                    Operator::If => at == 0 || is_flag,
                    Operator::Compare("==" | "!=") => operands.iter().any(is_known_flag),
                    _ => false,
                };
                field_types(operand, is_flag, is_flag_variable, fields);
            }
        }
        _ => {}
    }
}
