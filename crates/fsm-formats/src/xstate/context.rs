//! The numbers and booleans of `context` as variables and those of events as payloads, and what `assign` does.

use std::collections::{HashMap, HashSet};

use super::Importer;
use super::actions::Builtin;
use super::config::Config;
use super::implementations::{Use, own_formula};
use super::value::{Json, Member, Value};
use crate::draft::{Action, Function, Key, Type, Var};
use crate::ecma::{self, Assigned, Assignment, Expr};

impl ecma::Scope for Importer<'_> {
    fn variable(&self, name: &str) -> Option<(&str, Type)> {
        let var = &self.draft.vars[*self.variables.get(name)?];
        Some((&var.name.word, var.ty))
    }

    fn field(&self, name: &str) -> Option<(&str, Type)> {
        self.payload.as_ref()?;
        Some((self.field_names.get(name)?, *self.field_types.get(name)?))
    }
}

fn assigned(json: &Json, formula: Option<Expr>) -> Assigned {
    let is_template = json.text().is_some_and(|text| text.starts_with("{{"));
    match (formula, &json.result().value) {
        (Some(formula), _) => Assigned::Formula(formula),
        (None, Value::Text(_) | Value::List(_) | Value::Object(_) | Value::Null)
            if !is_template =>
        {
            Assigned::Other
        }
        _ => Assigned::Unknown,
    }
}

impl<'a> Importer<'a> {
    pub(super) fn declare_context(&mut self, root: &'a Config<'a>) {
        let Some(written) = root.json.get("context") else { return };
        let context = written.result();
        if !context.is_object() {
            let reason = "this context is not written out as an object, so the game keeps it";
            return self.draft.set_aside(Key::MACHINE, written.source, written.span, reason);
        }
        let start = |member: &Member| own_formula(&member.value).filter(Expr::is_literal);
        let mut assignments = Vec::from_iter(context.members().iter().map(|member| Assignment {
            variable: &member.key,
            value: assigned(&member.value, start(member)),
            is_initial: true,
        }));
        let flags = context.members().iter().filter(|it| it.value.flag().is_some());
        let flags = HashSet::<&str>::from_iter(flags.map(|it| &*it.key));
        for action in self.outline.states.iter().flat_map(|(_, config)| config.actions()) {
            let action = self.implementations.action(action);
            let Some(Builtin::Assign(members)) = Builtin::read(action.body) else { continue };
            for Member { key, value, .. } in members {
                let formula = action.formula(value);
                if let Some(formula) = &formula {
                    ecma::field_types(
                        formula,
                        flags.contains(&**key),
                        &|it| flags.contains(it),
                        &mut self.field_types,
                    );
                }
                assignments.push(Assignment {
                    variable: key,
                    value: assigned(value, formula),
                    is_initial: false,
                });
            }
        }
        let keys = Vec::from_iter(context.members().iter().map(|member| &*member.key));
        let types = ecma::infer(&keys, &assignments, &self.field_types);
        for (member, name) in context.members().iter().zip(self.names.claim_all(&keys, "value")) {
            let typed = start(member).zip(types.get(&*member.key));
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

    /// `expr` as a value of type `ty`, or with none as a condition. The event gains the values that it uses.
    pub(super) fn translate(&mut self, expr: &Expr, ty: Option<Type>) -> Option<String> {
        let is_flag = |name: &str| {
            self.variables.get(name).is_some_and(|&it| self.draft.vars[it].ty == Type::Bool)
        };
        ecma::field_types(
            expr,
            ty.is_none_or(|it| it == Type::Bool),
            &is_flag,
            &mut self.field_types,
        );
        expr.fields().for_each(|field| _ = self.field_name(field));
        let code = match ty {
            Some(ty) => ecma::value(expr, ty, self)?,
            None => ecma::condition(expr, self)?,
        };
        for field in expr.fields() {
            let (event, reads) = self.payload.as_mut()?;
            self.draft.add_to_payload(event, &self.field_names[field], self.field_types[field]);
            reads.push(self.field_names[field].clone());
        }
        Some(code)
    }

    fn field_name(&mut self, field: &str) -> &str {
        let wanted = if self.variables.contains_key(field) {
            format!("new_{field}")
        } else {
            field.to_owned()
        };
        self.field_names
            .entry(field.to_owned())
            .or_insert_with(|| self.names.claim(&wanted, "value").word)
    }

    /// The name and the value that `member` has in the payload of `event`, if a chart can send it.
    pub(super) fn event_value(
        &mut self,
        event: &str,
        action: Use,
        member: &Member,
    ) -> Option<(String, String)> {
        let formula = action.formula(&member.value)?;
        let known = self.field_types.get(&member.key).copied();
        let mut types = known
            .into_iter()
            .chain([Type::F32, Type::Bool].into_iter().filter(|_| known.is_none()));
        let (ty, value) = types.find_map(|ty| Some((ty, self.translate(&formula, Some(ty))?)))?;
        self.field_types.insert(member.key.clone(), ty);
        let name = self.field_name(&member.key).to_owned();
        self.draft.add_to_payload(event, &name, ty);
        Some((name, value))
    }

    /// `assign` reads only old values, so one that a later member needs is written last.
    pub(super) fn assign(&mut self, action: Use<'a>, members: &[Member]) -> Vec<Action> {
        let (own, foreign): (Vec<&Member>, Vec<&Member>) =
            members.iter().partition(|it| self.variables.contains_key(&*it.key));
        let mut statements = Vec::new();
        if let Some(first) = foreign.first() {
            statements.push(match own.is_empty() && action.written.span != action.body.span {
                true => self.named(action, None),
                false => {
                    let code = Vec::from_iter(foreign.iter().map(|it| it.source())).join(",\n");
                    let function = Function { purpose: "Assigns", code, result: None };
                    self.draft.call(function, &format!("set_{}", first.key), first.key_span)
                }
            });
        }
        let formulas = Vec::from_iter(own.iter().map(|it| action.formula(&it.value)));
        let last_readers = formulas
            .iter()
            .enumerate()
            .flat_map(|(at, it)| it.iter().flat_map(Expr::variables).map(move |name| (name, at)));
        let last_readers = HashMap::<&str, usize>::from_iter(last_readers);
        let mut deferred = Vec::new();
        for (at, (member, formula)) in own.iter().zip(&formulas).enumerate() {
            let Var { name, ty, .. } = &self.draft.vars[self.variables[&*member.key]];
            let (name, ty) = (name.word.clone(), *ty);
            let value =
                formula.as_ref().and_then(|it| self.translate(it, Some(ty))).unwrap_or_else(|| {
                    let params = action
                        .params
                        .map(|it| format!("\nwith {}", it.compact()))
                        .unwrap_or_default();
                    let code = member.value.compact() + &params;
                    let function = Function { purpose: "The value of", code, result: Some(ty) };
                    self.draft.call(function, &format!("next_{name}"), member.value.span)
                });
            if last_readers.get(&*member.key).is_some_and(|&last| last > at) {
                let held = self.names.claim(&format!("next_{name}"), "next").word;
                statements.push(format!("let {held} = {value}"));
                deferred.push(format!("{name} = {held}"));
            } else {
                statements.push(format!("{name} = {value}"));
            }
        }
        statements.into_iter().chain(deferred).map(Action::Statement).collect()
    }
}
