//! Presets. The agent's preset is a variable, and a constant that any preset changes has a value for each.

use std::collections::HashMap;

use super::scope::Scope;
use super::{Checker, Subject, bare_decl, decl};
use crate::model::{Action, Enum, Expr, ExprKind, Symbol};
use crate::syntax::ast::{self, ItemKind, Name};
use crate::{Code, Diagnostic, EnumId, Span, StateId, Type, Value, VarKind, limits};

/// By constant: each preset that sets it, by its number from 1, and to what.
pub(super) type Overrides<'a> = HashMap<Symbol, Vec<(usize, &'a ast::Expr)>>;

impl<'a> Checker<'a> {
    pub(super) fn declare_presets(&mut self) -> Overrides<'a> {
        let mut overrides = Overrides::new();
        let mut variants = Vec::new();
        let id = EnumId::at(self.chart().enums.len());
        for item in self.items[0].clone() {
            let ItemKind::Preset(ast::Preset { name, values }) = &item.kind else { continue };
            if variants.is_empty() {
                variants.push(bare_decl("default", item.keyword));
            }
            if let Some(&first) = self.variants.get(&(id, &name.text)) {
                self.duplicate("presets", name, variants[first as usize].name_span);
            } else if variants.len() > limits::PRESETS {
                let message =
                    format!("the machine is over the limit of {} presets", limits::PRESETS);
                let error = Diagnostic::error(Code::Limit, name.span, message);
                self.error(
                    error.help(
                        "make variables of what differs, and load their start values from data",
                    ),
                );
                break;
            } else if !self.refuse_builtin("a preset", name, &["default"]) {
                self.require_distinct("values in this preset", values.iter().map(|it| &it.name));
                for binding in values {
                    if let Some(constant) = self.overridden(&binding.name) {
                        overrides
                            .entry(constant)
                            .or_default()
                            .push((variants.len(), &binding.value));
                    }
                }
                self.variants.insert((id, &name.text), variants.len() as u32);
                variants.push(decl(item, name, None));
            }
        }
        if let Some(span) = variants.first().map(|first| first.span) {
            let values = (0..variants.len() as u32).map(|variant| Value::Enum(id, variant));
            let start = Expr { ty: Type::Enum(id), kind: ExprKind::ByPreset(values.collect()) };
            let of = free_name("Preset", |name| self.enums.contains_key(name));
            self.out.chart.enums.push(Enum { decl: bare_decl(of, span), variants });
            let name =
                free_name("preset", |name| self.values.contains_key(&(StateId::ROOT, None, name)));
            let var = self.add_var(bare_decl(name, span), VarKind::Preset, StateId::ROOT, start);
            self.state_mut(StateId::ROOT).vars.push(var);
            self.out.chart.preset_var = Some(var);
        }
        overrides
    }

    fn overridden(&mut self, name: &Name) -> Option<Symbol> {
        match self.value_named(StateId::ROOT, name) {
            Some(symbol @ Symbol::Const(_)) => {
                self.out.chart.references.push((name.span, symbol));
                Some(symbol)
            }
            Some(_) => {
                let message = format!("`{}` is a variable, and a preset sets constants", name.text);
                let error = Diagnostic::error(Code::Constant, name.span, message);
                self.report(error.help("take its start value from a constant, and set that"))
            }
            None => self.unknown(
                "constant of the machine",
                name,
                |this| this.values.keys().map(|&(.., name)| name).collect(),
                "a preset sets the constants that stand directly in the machine or in its libraries",
                None,
            ),
        }
    }

    /// The presets whose values a constant has: all, unless the check is for one.
    fn presets_in_view(&self) -> std::ops::Range<usize> {
        match self.subject {
            Subject::Machine { preset: Some(preset) } => preset..preset + 1,
            _ => 0..self.chart().presets().len().max(1),
        }
    }

    /// `expr` as one value or as one for each preset, if it depends on nothing else.
    pub(super) fn constant(&self, expr: &Expr) -> Option<Expr> {
        let first = expr.evaluate(0)?;
        match expr.any(|part| matches!(part.kind, ExprKind::ByPreset(_))) {
            true => self
                .presets_in_view()
                .map(|it| expr.evaluate(it))
                .collect::<Option<_>>()
                .map(by_preset),
            false => Some(first.into()),
        }
    }

    /// A constant that is `base`, written at `span`, but in the presets that override it.
    pub(super) fn with_overrides(
        &mut self,
        scope: &mut Scope,
        base: Option<Expr>,
        span: Span,
        overrides: &[(usize, &ast::Expr)],
    ) -> Option<Expr> {
        let ty = base.as_ref().map(|base| base.ty);
        let checked = |&(preset, it): &(usize, &ast::Expr)| {
            Some((preset, (self.expr_of(scope, it, ty)?, it.span)))
        };
        let overrides = Vec::from_iter(overrides.iter().map(checked));
        let overrides: HashMap<_, _> = overrides.into_iter().collect::<Option<_>>()?;
        let base = (base?, span);
        if overrides.is_empty()
            && let Some(constant) = self.constant(&base.0)
        {
            return Some(constant);
        }
        let mut values = Vec::new();
        for preset in self.presets_in_view() {
            let (expr, span) = overrides.get(&preset).unwrap_or(&base);
            let Some(value) = expr.evaluate(preset) else {
                let name = self.chart().presets().get(preset).filter(|_| preset > 0);
                let with =
                    name.map(|it| format!(" with the preset `{}`", it.name)).unwrap_or_default();
                let error =
                    Diagnostic::error(Code::Constant, *span, format!("this divides by zero{with}"));
                return self.report(error.help("change the divisor"));
            };
            values.push(value);
        }
        Some(by_preset(values))
    }

    /// `become default;` does nothing in a machine with no presets.
    pub(super) fn become_preset(&mut self, name: &Name) -> Option<Action> {
        let variant = self.named_preset(name)?;
        let chart = self.chart();
        Some(Action::SetVar(chart.preset_var?, Value::Enum(chart.preset_enum()?, variant).into()))
    }

    /// Its number, where 0 is `default`.
    pub(super) fn named_preset(&mut self, name: &Name) -> Option<u32> {
        match self
            .chart()
            .preset_enum()
            .and_then(|of| Some((of, *self.variants.get(&(of, &name.text))?)))
        {
            Some((of, variant)) => {
                self.in_view("preset", name, Symbol::Variant(of, variant)).map(|_| variant)
            }
            None if name.text == "default" => Some(0),
            None => {
                let advice = format!("declare it in the machine: `preset {} {{ … }}`", name.text);
                self.unknown(
                    "preset",
                    name,
                    |this| this.chart().presets().iter().map(|it| it.name.as_str()).collect(),
                    &advice,
                    None,
                )
            }
        }
    }
}

fn by_preset(values: Vec<Value>) -> Expr {
    match values.iter().all(|&value| value == values[0]) {
        true => values[0].into(),
        false => Expr { ty: values[0].ty(), kind: ExprKind::ByPreset(values.into()) },
    }
}

fn free_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = wanted.to_owned();
    while is_taken(&name) {
        name.push('_');
    }
    name
}
