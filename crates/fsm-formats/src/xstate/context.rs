//! The numbers and booleans of `context` as variables, and what `assign` does to them.

use std::collections::HashSet;

use fsm_chart::syntax::RESERVED;

use super::Importer;
use super::actions::Builtin;
use super::config::Config;
use super::value::{Json, Member};
use crate::draft::{Key, Names, Type, Var};
use crate::ecma::{self, Assignment};

impl ecma::Scope for Importer<'_> {
    fn variable(&self, name: &str) -> Option<(&str, Type)> {
        let var = &self.draft.vars[*self.variables.get(name)?];
        Some((&var.name.word, var.ty))
    }

    fn state_path(&self, _: &str) -> Option<String> {
        None
    }
}

/// The ECMAScript for a value. Stately's tools write an expression as `"{{ context.count + 1 }}"`.
fn code(value: &Json) -> String {
    let inside = value.text().and_then(|text| text.strip_prefix("{{")?.strip_suffix("}}"));
    let Some(expression) = inside else { return value.source.to_owned() };
    let body = expression.strip_prefix("({ context }) =>").unwrap_or(expression);
    body.replace("context.", "")
}

impl<'a> Importer<'a> {
    pub(super) fn declare_context(&mut self, root: &'a Config<'a>) {
        let Some(context) = root.json.get("context") else { return };
        if !context.is_object() {
            let reason = "this context is no object, so the game keeps it";
            return self.draft.set_aside(Key::MACHINE, context.source, context.span, reason);
        }
        let actions = self.outline.states.iter().flat_map(|(_, config)| config.actions());
        let assigned = actions.flat_map(|action| match Builtin::read(action) {
            Some(Builtin::Assign(members)) => members,
            _ => &[],
        });
        let starts = context.members().iter().map(|it| (it, it.value.source.to_owned(), true));
        let all: Vec<_> = starts.chain(assigned.map(|it| (it, code(&it.value), false))).collect();
        let assignments: Vec<Assignment> = all
            .iter()
            .map(|(member, code, is_initial)| Assignment {
                variable: &member.key,
                code,
                is_initial: *is_initial,
            })
            .collect();
        let keys: Vec<&str> = context.members().iter().map(|member| &*member.key).collect();
        let types = ecma::infer(&keys, &assignments);
        let names = Names::avoiding(RESERVED.iter().copied()).claim_all(&keys, "value");
        for (member, name) in context.members().iter().zip(names) {
            let literal = ecma::parse(member.value.source).filter(ecma::Expr::is_literal);
            let typed = literal.zip(types.get(&*member.key));
            match typed.and_then(|(literal, &ty)| Some((ty, ecma::value(&literal, ty, self)?))) {
                Some((ty, start)) => {
                    self.variables.insert(&member.key, self.draft.vars.len());
                    self.draft.vars.push(Var { name, ty, start });
                }
                None => {
                    let reason = "a chart holds only numbers and booleans, so the game keeps this";
                    self.set_aside(Key::MACHINE, member, reason);
                }
            }
        }
    }

    /// A statement for each of `members`, if the chart can make them all. `assign` reads only old
    /// values, so none may read what an earlier one has written.
    pub(super) fn assign(&self, members: &[Member]) -> Option<Vec<String>> {
        let mut written = HashSet::new();
        let statement = |member: &Member| {
            let code = code(&member.value);
            let (name, ty) = ecma::Scope::variable(self, &member.key)?;
            let mut words = code.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$');
            if words.any(|word| written.contains(word)) {
                return None;
            }
            written.insert(member.key.to_string());
            Some(format!("{name} = {}", ecma::value(&ecma::parse(&code)?, ty, self)?))
        };
        members.iter().map(statement).collect()
    }
}
