//! A condition that is typed on its own, about a chart that has been checked.

use super::{Checker, Linked, Subject};

use crate::model::{Expr, Symbol};
use crate::syntax::ast::Name;
use crate::syntax::{Parse, parse_condition};
use crate::{Chart, Diagnostic, Span, StateId, Type};

/// Checks `text` as a condition on the states, constants and enums of `chart`, and on `inputs`.
///
/// An input is read as the [`Param`](crate::model::ExprKind::Param) of its place in the list. The
/// chart's variables and functions are not in view. Each of `phrases` is a run of tokens in `text` to
/// be read as one name, so an input can be called anything. The errors point into `text`.
pub fn check_condition(
    chart: &Chart,
    text: &str,
    inputs: &[(&str, Type)],
    phrases: &[Span],
) -> Result<Expr, Vec<Diagnostic>> {
    let written = parse_condition(text, phrases)?;
    let no_file = Parse::default();
    let linked = Linked::new("", &no_file);
    let mut in_view = Chart { source: text.to_owned(), behaviours: Vec::new(), ..chart.clone() };
    // It is written nowhere, so no behaviour hides its states from it.
    in_view.states.iter_mut().for_each(|state| state.owner = None);
    let mut checker = Checker::new(in_view, &linked, Subject::Machine { preset: None });
    for (id, state) in chart.state_ids().zip(&chart.states) {
        checker.paths.insert(&checker.out.chart, id, &state.decl.name);
    }
    for (id, of) in chart.enum_ids().zip(&chart.enums) {
        checker.enums.insert(&of.decl.name, id);
        checker.variants.extend((0..).zip(&of.variants).map(|(at, it)| ((id, &*it.name), at)));
    }
    for (at, constant) in chart.consts.iter().enumerate() {
        // A state's constant is in view too, unless its name could mean another value.
        let mut namesakes = chart.consts.iter().filter(|it| it.decl.name == constant.decl.name);
        if constant.state == StateId::ROOT || namesakes.all(|it| it.expr == constant.expr) {
            checker.values.insert((StateId::ROOT, None, &constant.decl.name), Symbol::Const(at));
        }
    }
    let name = |text: &str| Name { text: text.to_owned(), span: Span::default() };
    let names: Vec<_> = inputs.iter().map(|input| name(input.0)).collect();
    let bound: Vec<_> = names.iter().zip(inputs).map(|(name, it)| (name, Some(it.1))).collect();
    let scope = &mut checker.scope(StateId::ROOT, &bound);
    checker.expr_of(scope, &written, Some(Type::Bool)).ok_or(checker.out.diagnostics)
}
