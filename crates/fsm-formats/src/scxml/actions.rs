//! Executable content.

use fsm_chart::limits;

use super::{Element, Importer, data};
use crate::draft::{Action, Function, Key, summary};
use crate::{ImportFailure, past_limit};

impl<'a> Importer<'a> {
    /// What the children of `parent` do, as a block that stands in `state`.
    pub(super) fn block(
        &mut self,
        state: Key,
        parent: Element<'a>,
    ) -> Result<Vec<Action>, ImportFailure> {
        let mut actions = Vec::new();
        for element in parent.children() {
            self.action(state, element, 1, &mut actions)?;
        }
        Ok(actions)
    }

    /// Adds to `block`, which is `depth` blocks deep.
    fn action(
        &mut self,
        state: Key,
        element: Element<'a>,
        depth: usize,
        block: &mut Vec<Action>,
    ) -> Result<(), ImportFailure> {
        let action = match element.tag() {
            "if" => self.branches(state, element, depth + 1)?,
            "raise" => match element.attribute("event") {
                Some(event) => Action::Statement(format!("raise {}", self.events[event])),
                None => self.commented_out(element, "this `<raise>` names no event"),
            },
            "assign" => match data::assignment(element) {
                Some(assignment) => self.assign(state, &assignment, element.span())?,
                None => self.commented_out(element, "this `<assign>` lacks a location or a value"),
            },
            "send" => {
                block.extend(self.send(element));
                return Ok(());
            }
            "cancel" => {
                block.extend(self.cancel(element)?);
                return Ok(());
            }
            "log" => self.log(element),
            "script" => self.script(element),
            "else" | "elseif" => self.commented_out(element, "this branch belongs to no `<if>`"),
            _ => self.left_to_game(element, "Performs", element.local_name()),
        };
        block.push(action);
        Ok(())
    }

    fn branches(
        &mut self,
        state: Key,
        element: Element<'a>,
        depth: usize,
    ) -> Result<Action, ImportFailure> {
        if depth > limits::NESTING {
            let message = format!("blocks are nested past the limit of {} levels", limits::NESTING);
            return Err(past_limit(
                element.span(),
                message,
                "use `<elseif>`, or join the conditions with `&&`",
            ));
        }
        let mut branches = Vec::new();
        let mut condition = Some(self.branch_condition(state, element)?);
        let mut block = Vec::new();
        for child in element.children() {
            let next = match child.tag() {
                "elseif" if condition.is_some() => Some(self.branch_condition(state, child)?),
                "else" if condition.is_some() => None,
                _ => {
                    self.action(state, child, depth, &mut block)?;
                    continue;
                }
            };
            branches.push((condition, block));
            condition = next;
            block = Vec::new();
            // SCXML wants these two empty, but some people put the branch inside.
            for inner in child.children() {
                block.push(self.commented_out(
                    inner,
                    "a branch follows its `<else/>` or `<elseif/>`, and is not inside it",
                ));
            }
        }
        branches.push((condition, block));
        Ok(Action::If(branches))
    }

    fn branch_condition(&mut self, state: Key, branch: Element) -> Result<String, ImportFailure> {
        Ok(self.condition(state, branch)?.unwrap_or_else(|| {
            self.draft.warn(
                branch.span(),
                "this branch has no `cond`, so it never runs",
                "give it a condition",
            );
            "false".to_owned()
        }))
    }

    fn log(&mut self, element: Element) -> Action {
        let help = "to log, call a `fn` of the game's";
        self.draft.warn_once(element.span(), "each `<log>` becomes a comment", help);
        let parts: Vec<&str> =
            ["label", "expr"].into_iter().filter_map(|name| element.attribute(name)).collect();
        Action::Comment(format!("log {}", parts.join(": ")))
    }

    pub(super) fn script(&mut self, element: Element) -> Action {
        let Some(code) = element.content() else {
            let wanted = format!("run {}", element.attribute("src").unwrap_or("script"));
            return self.left_to_game(element, "Runs", &wanted);
        };
        let function = Function { purpose: "Runs", code: code.to_owned(), result: None };
        Action::Statement(self.draft.call(function, &summary(code), element.span()))
    }

    /// A call of a function that is named after `words` and documented with the whole element.
    pub(super) fn left_to_game(
        &mut self,
        element: Element,
        purpose: &'static str,
        words: &str,
    ) -> Action {
        let function = Function { purpose, code: element.source().to_owned(), result: None };
        Action::Statement(self.draft.call(function, &summary(words), element.span()))
    }

    pub(super) fn commented_out(&mut self, element: Element, reason: &str) -> Action {
        Action::Comment(self.draft.lost(element.source(), element.span(), reason))
    }
}
