//! A label's guard and actions, as functions for the game to supply.

use fsm_chart::syntax::is_name;

use super::label::Label;
use crate::draft::{Action, Draft, Function, STANDS_FOR, Type, condition_name, summary};

/// `code`, or just the name if it is a call with no arguments.
fn plain(code: &str) -> &str {
    code.strip_suffix("()").filter(|name| is_name(name)).unwrap_or(code)
}

/// `[loaded]` and `[!loaded]` ask the same function.
pub fn guard(draft: &mut Draft, code: &str) -> String {
    let negated =
        code.strip_prefix('!').or(code.strip_prefix("not ")).map(|it| plain(it.trim_start()));
    let (sign, code) =
        negated.filter(|it| is_name(it)).map_or(("", plain(code)), |name| ("!", name));
    let function =
        Function { purpose: STANDS_FOR, code: code.to_owned(), result: Some(Type::Bool) };
    format!("{sign}{}", draft.supplied(function, &condition_name(code)))
}

pub fn actions(draft: &mut Draft, label: &Label) -> Vec<Action> {
    let calls =
        label.actions.iter().map(|code| {
            let code = plain(code);
            let name = if is_name(code) { code.to_owned() } else { summary(code) };
            Action::Statement(draft.supplied(
                Function { purpose: STANDS_FOR, code: code.to_owned(), result: None },
                &name,
            ))
        });
    calls.collect()
}

/// The actions, behind the guard if there is one.
pub fn guarded_actions(draft: &mut Draft, label: &Label) -> Vec<Action> {
    match label.guard.as_deref().map(|code| guard(draft, code)) {
        Some(condition) => vec![Action::If(vec![(Some(condition), actions(draft, label))])],
        None => actions(draft, label),
    }
}
