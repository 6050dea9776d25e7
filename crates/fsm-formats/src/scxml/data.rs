//! The data model: variables, and the code that reads and writes them.

use std::collections::{HashMap, HashSet};

use fsm_chart::Span;
use fsm_chart::syntax::RESERVED;

use super::{Element, Importer};
use crate::ImportFailure;
use crate::draft::{Action, Function, Key, Names, Type, Var, condition_name, summary};
use crate::ecma::{self, Assigned, Expr};

pub struct Assignment<'a> {
    variable: &'a str,
    code: &'a str,
    is_initial: bool,
}

/// The names as code in `state` sees them.
struct View<'i, 'a> {
    importer: &'i Importer<'a>,
    state: Key,
}

impl ecma::Scope for View<'_, '_> {
    fn variable(&self, name: &str) -> Option<(&str, Type)> {
        let var = &self.importer.draft.vars[*self.importer.variables.get(name)?];
        Some((&var.name.word, var.ty))
    }

    fn state_path(&self, id: &str) -> Option<String> {
        Some(self.importer.draft.path(self.state, self.importer.outline.state(id)?))
    }

    fn has_truthy_numbers(&self) -> bool {
        self.importer.language.is_none()
    }
}

/// What a `<data>` or an `<assign>` stores, and where.
pub fn assignment(element: Element<'_>) -> Option<Assignment<'_>> {
    let (variable, is_initial) = match element.tag() {
        "data" => (element.attribute("id")?, true),
        "assign" => (element.attribute("location")?, false),
        _ => return None,
    };
    let from_file = || element.attribute("src").map(|_| element.source());
    let code = element.attribute("expr").or_else(|| element.content()).or_else(from_file)?;
    Some(Assignment { variable, code, is_initial })
}

impl<'a> Importer<'a> {
    pub(super) fn declare_data(&mut self, elements: &[Element<'a>]) -> Result<(), ImportFailure> {
        let data = || elements.iter().copied().filter(|element| element.tag() == "data");
        let mut seen = HashSet::new();
        let mut ids: Vec<&str> =
            data().filter_map(|data| data.attribute("id")).filter(|&id| seen.insert(id)).collect();
        let assignments = elements.iter().copied().filter_map(assignment).map(|it| {
            let is_other = it.code.trim_start().starts_with(['\'', '"', '`', '[', '{', '<']);
            let untranslated = if is_other { Assigned::Other } else { Assigned::Unknown };
            let value = self.formula(it.code).map_or(untranslated, Assigned::Formula);
            ecma::Assignment { variable: it.variable, value, is_initial: it.is_initial }
        });
        let types = ecma::infer(&ids, &Vec::from_iter(assignments), &HashMap::new());
        ids.retain(|id| types.contains_key(id));

        let mut names = Names::avoiding(RESERVED.iter().copied());
        for (&id, name) in ids.iter().zip(names.claim_all(&ids, "value")) {
            self.variables.insert(id, self.draft.vars.len());
            self.draft.vars.push(Var { name, ty: types[id], start: types[id].zero().to_owned() });
        }
        let mut started = HashSet::new();
        for data in data() {
            let id = data.attribute("id").unwrap_or_default();
            match assignment(data) {
                Some(initial) => self.initialise(data, &initial, started.insert(id), &mut names)?,
                None if self.variables.contains_key(id) => {}
                None => self.set_aside(
                    Key::MACHINE,
                    data,
                    "a chart holds only numbers and booleans, so the game keeps this",
                ),
            }
        }
        Ok(())
    }

    fn initialise(
        &mut self,
        data: Element<'a>,
        initial: &Assignment,
        is_first: bool,
        names: &mut Names,
    ) -> Result<(), ImportFailure> {
        let owner =
            data.parent().and_then(Element::parent).and_then(|state| self.outline.key(state));
        let state =
            owner.filter(|&state| self.binds_late && !self.draft.tree()[state].kind.is_history());
        let state = state.unwrap_or(Key::MACHINE);
        let is_literal = self.formula(initial.code).is_some_and(|expr| expr.is_literal());
        if let Some(&var) = self
            .variables
            .get(initial.variable)
            .filter(|_| is_first && is_literal && state == Key::MACHINE)
            && let Some(start) = self.value(state, initial.code, self.draft.vars[var].ty)
        {
            self.draft.vars[var].start = start;
            return Ok(());
        }
        let mut action = self.assign(state, initial, data.span())?;
        if state != Key::MACHINE {
            let mut name = names.claim(&format!("{}_is_bound", initial.variable), "is_bound");
            name.label = None;
            let mark = Action::Statement(format!("{} = true", name.word));
            action = Action::If(vec![(Some(format!("!{}", name.word)), vec![mark, action])]);
            self.draft.vars.push(Var { name, ty: Type::Bool, start: "false".to_owned() });
        }
        self.draft[state].enter.push(action);
        Ok(())
    }

    pub(super) fn assign(
        &mut self,
        state: Key,
        assignment: &Assignment,
        origin: Span,
    ) -> Result<Action, ImportFailure> {
        let &Assignment { variable, code, .. } = assignment;
        let Some(&var) = self.variables.get(variable) else {
            let function =
                Function { purpose: "Runs", code: format!("{variable} = {code}"), result: None };
            return Ok(Action::Statement(self.draft.call(
                function,
                &format!("set_{}", summary(variable)),
                origin,
            )));
        };
        let ty = self.draft.vars[var].ty;
        let value = self.value(state, code, ty).unwrap_or_else(|| self.computed(code, ty, origin));
        let statement = format!("{} = {value}", self.draft.vars[var].name.word);
        self.draft.counted(statement, origin).map(Action::Statement)
    }

    /// The `cond` of `element`, if it has one.
    pub(super) fn condition(
        &mut self,
        state: Key,
        element: Element,
    ) -> Result<Option<String>, ImportFailure> {
        let Some(code) = element.attribute("cond") else { return Ok(None) };
        let translated = self
            .formula(code)
            .and_then(|expr| ecma::condition(&expr, &View { importer: self, state }));
        let condition =
            translated.unwrap_or_else(|| self.computed(code, Type::Bool, element.span()));
        self.draft.counted(condition, element.span()).map(Some)
    }

    /// `code`, if it is over numbers and booleans and means in its language what it does in ECMAScript.
    fn formula(&self, code: &str) -> Option<Expr> {
        let expr = ecma::formula(code)?;
        let is_same = match self.language {
            None => true,
            // A bare name is a path there.
            Some("xpath") => expr.is_literal() || matches!(expr, Expr::In(_)),
            // Languages differ on dividing whole numbers, and in Python `//` starts no comment.
            Some(_) => !code.contains(['/', '%', '?']) && !code.contains("Math"),
        };
        is_same.then_some(expr)
    }

    fn value(&self, state: Key, code: &str, ty: Type) -> Option<String> {
        ecma::value(&self.formula(code)?, ty, &View { importer: self, state })
    }

    fn computed(&mut self, code: &str, ty: Type, origin: Span) -> String {
        let function =
            Function { purpose: "The value of", code: code.to_owned(), result: Some(ty) };
        let name = if ty == Type::Bool { condition_name(code) } else { summary(code) };
        self.draft.call(function, &name, origin)
    }
}
