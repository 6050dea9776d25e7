//! Works out the declaration that an unknown name needs, from how it is used.

use fsm_chart::syntax::ast::{self, Action, Block, Call, Expr, ExprKind, ItemKind, Name, Trigger};
use fsm_chart::{Span, model::Param};

use super::{Declaration, Definition, Document, Literal, Signature, ValueType, unused_name};

/// One place where a name stands.
struct Use<'a> {
    name: &'a Name,
    role: Role<'a>,
    /// The type that is wanted there, if anything says.
    wanted: Option<ValueType>,
}

enum Role<'a> {
    Read,
    Written,
    Called { args: &'a [Expr], has_result: bool },
    Run(&'a [Expr]),
    Sent(&'a [Expr]),
    Heard(&'a [Name]),
}

impl Document {
    /// How to declare the name at `span`.
    pub(super) fn infer(&self, span: Span) -> Option<(Declaration, Definition)> {
        let mut finder = UseFinder { document: self, locals: Vec::new(), uses: Vec::new() };
        finder.item(&self.find_item(span)?.kind);
        let found = finder.uses.iter().find(|it| it.name.span == span)?;
        let ty = || finder.type_by_use(&found.name.text);
        let signature = |params, result, is_event| {
            Definition::Signature(Signature { label: None, params, result, is_event })
        };
        let value =
            |has_type| Definition::Value { literal: ty().convert(&self.chart, None), has_type };
        Some(match found.role {
            Role::Read
                if !found.name.text.chars().any(char::is_lowercase)
                    && found.name.text.chars().any(char::is_uppercase) =>
            {
                (Declaration::Const, value(false))
            }
            Role::Read | Role::Written => (Declaration::Var, value(true)),
            Role::Called { args, has_result } => {
                (Declaration::Function, signature(finder.params(args), has_result.then(ty), false))
            }
            Role::Run(args) => (Declaration::Task, signature(finder.params(args), None, false)),
            Role::Sent(args) => (Declaration::Event, signature(finder.params(args), None, true)),
            Role::Heard(bindings) => {
                let params =
                    bindings.iter().map(|it| (it.text.clone(), finder.type_by_use(&it.text)));
                (Declaration::Event, signature(distinct(params), None, true))
            }
        })
    }
}

struct UseFinder<'a> {
    document: &'a Document,
    /// The payload, and each `let`.
    locals: Vec<(&'a str, ValueType)>,
    uses: Vec<Use<'a>>,
}

impl<'a> UseFinder<'a> {
    fn type_by_use(&self, name: &str) -> ValueType {
        let mut uses = self.uses.iter().filter(|it| it.name.text == name);
        uses.find_map(|it| it.wanted.clone()).unwrap_or(ValueType::Integer)
    }

    /// Each goes by the name that is passed for it, if it is a name.
    fn params(&self, args: &[Expr]) -> Vec<(String, ValueType)> {
        distinct(args.iter().map(|arg| match &arg.kind {
            ExprKind::Name(name) => (
                name.text.to_lowercase(),
                self.type_of(arg).unwrap_or_else(|| self.type_by_use(&name.text)),
            ),
            _ => ("_".to_owned(), self.type_of(arg).unwrap_or(ValueType::Integer)),
        }))
    }

    fn add(&mut self, name: &'a Name, role: Role<'a>, wanted: Option<ValueType>) {
        self.uses.push(Use { name, role, wanted });
    }

    fn item(&mut self, item: &'a ItemKind) {
        match item {
            ItemKind::Const(binding) | ItemKind::Var(binding) => self.binding(binding),
            ItemKind::Row(row) => self.row(row),
            ItemKind::Hook(_, block) => self.block(block),
            ItemKind::Initial(entry) => entry.block.iter().for_each(|block| self.block(block)),
            ItemKind::Run(call) => self.call(call, Role::Run(&call.args), None),
            ItemKind::Always(condition) => self.expr(condition, Some(ValueType::Bool)),
            ItemKind::Score(score) => {
                self.expr(&score.value, Some(ValueType::Number));
                self.all(&score.condition, &ValueType::Bool);
            }
            ItemKind::Choose(choose) => {
                self.all(choose.roll.iter().chain(&choose.margin), &ValueType::Number);
                self.all(&choose.every, &ValueType::Duration);
            }
            ItemKind::Buffer(buffer) => {
                buffer.events.iter().for_each(|event| self.add(event, Role::Heard(&[]), None));
                self.all(&buffer.ticks, &ValueType::Duration);
            }
            _ => {}
        }
    }

    fn row(&mut self, row: &'a ast::Row) {
        let chart = &self.document.chart;
        match &row.trigger {
            Trigger::After(delay) => self.expr(delay, Some(ValueType::Duration)),
            Trigger::On(patterns) => {
                for pattern in patterns {
                    let bindings = pattern.bindings.as_deref().unwrap_or_default();
                    let typed = bindings.iter().zip(self.params_of(&pattern.name.text));
                    self.locals.extend(
                        typed.map(|(name, param)| (&*name.text, ValueType::of(chart, param.ty))),
                    );
                    self.add(&pattern.name, Role::Heard(bindings), None);
                }
            }
            Trigger::When => {}
        }
        self.all(&row.guard, &ValueType::Bool);
        self.all(&row.hold, &ValueType::Duration);
        row.block.iter().for_each(|block| self.block(block));
    }

    fn binding(&mut self, binding: &'a ast::Binding) {
        self.expr(&binding.value, binding.ty.as_ref().map(|ty| ValueType::named(&ty.text)));
    }

    fn block(&mut self, block: &'a Block) {
        for action in &block.actions {
            match action {
                Action::Let(binding) => {
                    self.binding(binding);
                    self.locals
                        .extend(self.type_of(&binding.value).map(|ty| (&*binding.name.text, ty)));
                }
                Action::Assign { target, value, .. } => {
                    self.add(target, Role::Written, self.type_of(value));
                    self.expr(value, self.type_of_name(&target.text));
                }
                Action::Call(call) => {
                    self.call(call, Role::Called { args: &call.args, has_result: false }, None);
                }
                Action::If { branches, otherwise } => {
                    self.all(branches.iter().map(|branch| &branch.0), &ValueType::Bool);
                    branches
                        .iter()
                        .map(|branch| &branch.1)
                        .chain(otherwise)
                        .for_each(|block| self.block(block));
                }
                Action::Post { event, delay, .. } => {
                    self.call(event, Role::Sent(&event.args), None);
                    self.all(delay, &ValueType::Duration);
                }
                Action::Cancel(event) => self.add(event, Role::Sent(&[]), None),
                Action::Become(_) => {}
            }
        }
    }

    fn call(&mut self, call: &'a Call, role: Role<'a>, wanted: Option<ValueType>) {
        self.add(&call.name, role, wanted.clone());
        if ["min", "max", "abs", "clamp"].contains(&&*call.name.text) {
            return self.alike(&Vec::from_iter(&call.args), wanted);
        }
        let params = self.params_of(&call.name.text);
        for (place, arg) in call.args.iter().enumerate() {
            self.expr(
                arg,
                params.get(place).map(|param| ValueType::of(&self.document.chart, param.ty)),
            );
        }
    }

    fn all(&mut self, exprs: impl IntoIterator<Item = &'a Expr>, wanted: &ValueType) {
        exprs.into_iter().for_each(|expr| self.expr(expr, Some(wanted.clone())));
    }

    /// Operands that must have one type.
    fn alike(&mut self, operands: &[&'a Expr], wanted: Option<ValueType>) {
        let wanted = operands.iter().find_map(|it| self.type_of(it)).or(wanted);
        operands.iter().for_each(|operand| self.expr(operand, wanted.clone()));
    }

    fn expr(&mut self, expr: &'a Expr, wanted: Option<ValueType>) {
        match &expr.kind {
            ExprKind::Name(name) => self.add(name, Role::Read, wanted),
            ExprKind::Call(call) => {
                self.call(call, Role::Called { args: &call.args, has_result: true }, wanted);
            }
            ExprKind::Not(inner) => self.expr(inner, Some(ValueType::Bool)),
            ExprKind::All(parts) | ExprKind::Any(parts) => self.all(parts, &ValueType::Bool),
            ExprKind::Negate(inner) => self.expr(inner, wanted),
            ExprKind::Cast(inner, _) => self.expr(inner, None),
            ExprKind::Compare(_, left, right) => self.alike(&[left, right], None),
            ExprKind::Arithmetic(first, rest) => {
                self.alike(
                    &Vec::from_iter([&**first].into_iter().chain(rest.iter().map(|it| &it.1))),
                    wanted,
                );
            }
            ExprKind::If(branches, otherwise) => {
                self.all(branches.iter().map(|branch| &branch.0), &ValueType::Bool);
                self.alike(
                    &Vec::from_iter(branches.iter().map(|it| &it.1).chain([&**otherwise])),
                    wanted,
                );
            }
            _ => {}
        }
    }

    fn params_of(&self, name: &str) -> &'a [Param] {
        let chart = &self.document.chart;
        let functions = chart.functions.iter().map(|it| (&it.decl, &it.params));
        let own = chart.own_functions.iter().map(|it| (&it.decl, &it.params));
        let mut all =
            functions.chain(own).chain(chart.events.iter().map(|it| (&it.decl, &it.params)));
        all.find(|it| it.0.name == name).map_or(&[], |it| it.1)
    }

    fn type_of_name(&self, name: &str) -> Option<ValueType> {
        let chart = &self.document.chart;
        let vars = chart.vars.iter().map(|it| (&it.decl, it.ty()));
        let mut declared = vars.chain(chart.consts.iter().map(|it| (&it.decl, it.value.ty())));
        let local = self.locals.iter().rfind(|local| local.0 == name).map(|local| local.1.clone());
        local.or_else(|| declared.find(|it| it.0.name == name).map(|it| ValueType::of(chart, it.1)))
    }

    fn type_of(&self, expr: &Expr) -> Option<ValueType> {
        let chart = &self.document.chart;
        match &expr.kind {
            ExprKind::Name(name) => self.type_of_name(&name.text),
            ExprKind::Call(call) if call.name.text == "elapsed" => Some(ValueType::Duration),
            ExprKind::Call(call) => {
                let functions = chart.functions.iter().map(|it| (&it.decl, it.result));
                let mut all =
                    functions.chain(chart.own_functions.iter().map(|it| (&it.decl, it.result)));
                Some(ValueType::of(chart, all.find(|it| it.0.name == call.name.text)?.1?))
            }
            ExprKind::Not(_)
            | ExprKind::All(_)
            | ExprKind::Any(_)
            | ExprKind::Compare(..)
            | ExprKind::In(_) => Some(ValueType::Bool),
            ExprKind::Negate(inner) | ExprKind::If(_, inner) => self.type_of(inner),
            ExprKind::Cast(_, types) => types.last().map(|ty| ValueType::named(&ty.text)),
            ExprKind::Arithmetic(first, rest) => {
                self.type_of(first).or_else(|| rest.iter().find_map(|it| self.type_of(&it.1)))
            }
            _ => Literal::parse(self.document.slice(expr.span)).map(|literal| literal.ty()),
        }
    }
}

/// Gives a name to each `_`, and a number to each repeat.
fn distinct(params: impl Iterator<Item = (String, ValueType)>) -> Vec<(String, ValueType)> {
    let mut all = Vec::<(String, ValueType)>::new();
    for (name, ty) in params {
        let name = unused_name(if name == "_" { "value" } else { &name }, |name| {
            all.iter().any(|it| it.0 == name)
        });
        all.push((name, ty));
    }
    all
}
