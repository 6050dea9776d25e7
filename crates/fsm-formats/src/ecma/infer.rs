//! Finds a type for each variable from all that is assigned to it.

use std::collections::{HashMap, HashSet};

use super::{Expr, parse};
use crate::draft::Type;

pub struct Assignment<'a> {
    pub variable: &'a str,
    pub code: &'a str,
    /// Whether this is the value that the variable is declared with.
    pub is_initial: bool,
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

/// The types of those `variables` that a chart can hold.
pub fn infer<'a>(variables: &[&'a str], assignments: &[Assignment<'a>]) -> HashMap<&'a str, Type> {
    let mut known: HashMap<&str, InferredType> =
        variables.iter().map(|&name| (name, InferredType::Unknown)).collect();
    let mut rules = Vec::new();
    let mut readers: HashMap<&str, Vec<usize>> = HashMap::new();
    for &Assignment { variable, code, is_initial } in assignments {
        let mut read = HashSet::new();
        let expr = parse(code).inspect(|expr| collect_variables(expr, &mut read));
        if let Some(expr) = expr.filter(|_| read.iter().all(|name| known.contains_key(name))) {
            read.into_iter().for_each(|name| readers.entry(name).or_default().push(rules.len()));
            rules.push((variable, expr));
        } else if is_initial || code.trim_start().starts_with(['\'', '"', '`', '[', '{', '<']) {
            known.entry(variable).and_modify(|holds| *holds = InferredType::Foreign);
        }
    }
    let mut pending: Vec<usize> = (0..rules.len()).rev().collect();
    while let Some(rule) = pending.pop() {
        let (variable, expr) = &rules[rule];
        let assigned = result(expr, &known);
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

fn result(expr: &Expr, known: &HashMap<&str, InferredType>) -> InferredType {
    let either = |operands: &[Expr; 2]| result(&operands[0], known).or(result(&operands[1], known));
    match expr {
        Expr::Bool(_) | Expr::In(_) | Expr::Not(_) | Expr::Compare(..) => {
            InferredType::Only(Type::Bool)
        }
        Expr::Integer(_) => InferredType::Only(Type::I32),
        Expr::Float(_) | Expr::Arithmetic("/", _) => InferredType::Only(Type::F32),
        Expr::Variable(name) => known.get(name).copied().unwrap_or(InferredType::Unknown),
        Expr::Negate(operand) | Expr::Abs(operand) => result(operand, known),
        Expr::Extreme(_, operands) | Expr::Logic(_, operands) | Expr::Arithmetic(_, operands) => {
            either(operands)
        }
    }
}

fn collect_variables<'a>(expr: &Expr<'a>, found: &mut HashSet<&'a str>) {
    match expr {
        Expr::Variable(name) => _ = found.insert(name),
        Expr::Not(operand) | Expr::Negate(operand) | Expr::Abs(operand) => {
            collect_variables(operand, found);
        }
        Expr::Extreme(_, operands)
        | Expr::Logic(_, operands)
        | Expr::Compare(_, operands)
        | Expr::Arithmetic(_, operands) => {
            operands.iter().for_each(|operand| collect_variables(operand, found));
        }
        Expr::Bool(_) | Expr::Integer(_) | Expr::Float(_) | Expr::In(_) => {}
    }
}
