//! Types expressions and folds their constants. `None` means that an error has been reported.

use super::Checker;
use super::mismatch::Unit;
use super::scope::Scope;
use crate::model::{self, Arithmetic, Comparison, Expr, ExprKind};
use crate::syntax::Literal;
use crate::syntax::ast::{self, Name};
use crate::{Code, Diagnostic, Id, Span, Type, Value};

impl Checker<'_> {
    /// The declared or inferred type, and the value.
    pub(super) fn binding(
        &mut self,
        scope: &mut Scope,
        binding: &ast::Binding,
    ) -> (Option<Type>, Option<Expr>) {
        match &binding.ty {
            Some(name) => {
                let ty = self.named_type(name);
                (ty, self.expr_of(scope, &binding.value, ty))
            }
            None => {
                let value = self.expr(scope, &binding.value);
                (value.as_ref().map(|value| value.ty), value)
            }
        }
    }

    /// An expression of type `wanted`. If that is unknown, it is only searched for errors.
    pub(super) fn expr_of(
        &mut self,
        scope: &mut Scope,
        written: &ast::Expr,
        wanted: Option<Type>,
    ) -> Option<Expr> {
        if let Some(id) = self.numbered_id(written, wanted) {
            return Some(id);
        }
        let expr = self.expr(scope, written)?;
        let wanted = wanted?;
        if expr.ty == wanted {
            return Some(expr);
        }
        self.mismatch(scope, written, (expr.ty, wanted), scope.unit)
    }

    /// A delay, or the count of a `for`.
    pub(super) fn duration(&mut self, scope: &mut Scope, written: &ast::Expr) -> Option<Expr> {
        scope.with_unit(Unit::Ticks, |scope| self.expr_of(scope, written, Some(Type::I32)))
    }

    pub(super) fn expr(&mut self, scope: &mut Scope, written: &ast::Expr) -> Option<Expr> {
        use ast::ExprKind as Written;
        match &written.kind {
            Written::Bool(value) => Some(Value::Bool(*value).into()),
            Written::None => Some(Value::Id(Id::NONE).into()),
            Written::Number(literal) => self.number(*literal, 1, written.span),
            Written::Name(name) => self.read(scope, name),
            Written::Variant(of, variant) => self.variant(of, variant),
            Written::Call(call) => self.call(scope, call),
            Written::In(path) => {
                self.require_running(scope, written.span, "`in(…)`")?;
                let state = self.asked_state(scope.state, path)?;
                Some(Expr { ty: Type::Bool, kind: ExprKind::In(state) })
            }
            Written::Path(path) if let [name] = &path.segments[..] => self.read(scope, name),
            Written::Path(path) => {
                let error = Diagnostic::error(Code::Type, path.span, "a state is not a value");
                self.report(error.help("the chart's own `since` hides the built-in one: rename it"))
            }
            Written::If(branches, otherwise) => self.if_expression(scope, branches, otherwise),
            Written::Not(operand) => {
                let operand = self.expr_of(scope, operand, Some(Type::Bool))?;
                Some(fold(
                    Type::Bool,
                    operand,
                    |value| Value::Bool(value == Value::Bool(false)),
                    ExprKind::Not,
                ))
            }
            Written::Negate(operand) => match operand.kind {
                Written::Number(literal) => self.number(literal, -1, written.span),
                _ => {
                    let operand = self.numeric(scope, operand, "`-`")?;
                    Some(fold(operand.ty, operand, model::negate, ExprKind::Negate))
                }
            },
            Written::Cast(operand, types) => self.cast(scope, operand, types),
            Written::Arithmetic(first, rest) => self.arithmetic(scope, first, rest),
            Written::Compare(op, left, right) => self.comparison(scope, *op, left, right),
            Written::All(operands) => self.logic(scope, operands, false, ExprKind::All),
            Written::Any(operands) => self.logic(scope, operands, true, ExprKind::Any),
        }
    }

    pub(super) fn require_running(&mut self, scope: &Scope, span: Span, what: &str) -> Option<()> {
        let Some(help) = scope.only_constants else { return Some(()) };
        let message = format!("{what} is not known before the machine runs");
        self.report(Diagnostic::error(Code::Constant, span, message).help(help))
    }

    fn number(&mut self, literal: Literal, sign: i8, span: Span) -> Option<Expr> {
        if let Literal::Float(value) = literal {
            return Some(Value::F32(f32::from(sign) * value).into());
        }
        let count = literal.count(self.chart().rate).and_then(|count| i64::try_from(count).ok());
        match count.and_then(|count| i32::try_from(i64::from(sign) * count).ok()) {
            Some(value) => Some(Value::I32(value).into()),
            None => self.report(
                Diagnostic::error(Code::Type, span, "this does not fit an `i32`")
                    .help("whole numbers and tick counts run from -2147483648 to 2147483647"),
            ),
        }
    }

    pub(super) fn numeric(
        &mut self,
        scope: &mut Scope,
        written: &ast::Expr,
        user: &str,
    ) -> Option<Expr> {
        let expr = self.expr(scope, written)?;
        self.require_number(expr.ty, written.span, user).map(|()| expr)
    }

    pub(super) fn require_number(&mut self, ty: Type, span: Span, user: &str) -> Option<()> {
        if ty.is_number() {
            return Some(());
        }
        let message = format!("{user} needs a number, found `{}`", self.chart().type_name(ty));
        let help = if ty == Type::Id {
            "an `id` has only `==` and `!=`"
        } else {
            "`as i32` makes a number of it"
        };
        self.report(Diagnostic::error(Code::Type, span, message).help(help))
    }

    fn cast(&mut self, scope: &mut Scope, operand: &ast::Expr, written: &[Name]) -> Option<Expr> {
        let operand = self.expr(scope, operand)?;
        let mut from = operand.ty;
        let mut types = Vec::new();
        for name in written {
            let to = self.named_type(name)?;
            if from != to {
                if !(from.is_number() && to.is_number() || to == Type::I32 && from != Type::Id) {
                    let message = format!(
                        "`{}` cannot be cast to `{}`",
                        self.chart().type_name(from),
                        name.text
                    );
                    let help =
                        "`as` turns numbers into each other, and a `bool` or an enum into `i32`";
                    return self
                        .report(Diagnostic::error(Code::Type, name.span, message).help(help));
                }
                types.push(to);
            }
            from = to;
        }
        Some(match operand.constant() {
            Some(value) => types.into_iter().fold(value, model::cast).into(),
            None if types.is_empty() => operand,
            None => Expr { ty: from, kind: ExprKind::Cast(operand.into(), types) },
        })
    }

    fn arithmetic(
        &mut self,
        scope: &mut Scope,
        first: &ast::Expr,
        written: &[(Arithmetic, ast::Expr)],
    ) -> Option<Expr> {
        let mut head = self.numeric(scope, first, "arithmetic");
        let operands: Vec<_> = written
            .iter()
            .map(|(op, operand)| {
                let scales = matches!(op, Arithmetic::Mul | Arithmetic::Div);
                Some((*op, self.partner(scope, (first, &mut head), operand, scales)?))
            })
            .collect();
        let mut head = head?;
        let mut rest = Vec::new();
        for operand in operands {
            let (op, operand) = operand?;
            // A constant divided by zero is left as it is, to be a fault when it runs.
            match head
                .constant()
                .zip(operand.constant())
                .filter(|_| rest.is_empty())
                .and_then(|(a, b)| op.apply(a, b))
            {
                Some(value) => head = value.into(),
                None => rest.push((op, operand)),
            }
        }
        Some(if rest.is_empty() {
            head
        } else {
            Expr { ty: head.ty, kind: ExprKind::Arithmetic(head.into(), rest) }
        })
    }

    /// An operand that must have the type of the first. In `2 * speed` the slip is the `2`, so
    /// there the first is the one reported, and forgotten. So it is with a time that is scaled,
    /// and with seconds that meet a time.
    pub(super) fn partner(
        &mut self,
        scope: &mut Scope,
        (first_written, first): (&ast::Expr, &mut Option<Expr>),
        written: &ast::Expr,
        scales: bool,
    ) -> Option<Expr> {
        if let Some(id) = self.numbered_id(written, first.as_ref().map(|it| it.ty)) {
            return Some(id);
        }
        let expr = self.expr(scope, written)?;
        let wanted = first.as_ref()?.ty;
        if expr.ty == wanted {
            return Some(expr);
        }
        let is_ticks = |side| scope.unit == Unit::Ticks || self.is_time(scope, side);
        let is_integer =
            |side: &ast::Expr| matches!(side.kind, ast::ExprKind::Number(Literal::Integer(_)));
        let (blames_first, unit) = match (wanted, expr.ty) {
            (Type::I32, Type::F32) if is_integer(first_written) => (true, Unit::Unknown),
            (Type::I32, Type::F32) if is_ticks(first_written) && scales => (true, Unit::Factor),
            (Type::I32, Type::F32) if is_ticks(first_written) => (false, Unit::Ticks),
            (Type::F32, Type::I32) if scales => (false, Unit::Factor),
            (Type::F32, Type::I32) if is_ticks(written) && !is_integer(written) => {
                (true, Unit::Ticks)
            }
            _ => (false, Unit::Unknown),
        };
        if blames_first {
            *first = None;
            return self.mismatch(scope, first_written, (wanted, expr.ty), unit);
        }
        self.mismatch(scope, written, (expr.ty, wanted), unit)
    }

    fn comparison(
        &mut self,
        scope: &mut Scope,
        op: Comparison,
        left: &ast::Expr,
        right: &ast::Expr,
    ) -> Option<Expr> {
        let mut first = match op {
            Comparison::Eq | Comparison::Ne => self.expr(scope, left),
            _ => self.numeric(scope, left, &format!("`{}`", op.symbol())),
        };
        let times = [self.is_time(scope, right), self.is_time(scope, left)];
        let right = self.partner(scope, (left, &mut first), right, false);
        let (left, right) = (first?, right?);
        for (side, is_time) in [&left, &right].into_iter().zip(times) {
            self.note_time(side, is_time);
        }
        Some(match left.constant().zip(right.constant()) {
            Some((a, b)) => Value::Bool(op.apply(a, b)).into(),
            None => Expr { ty: Type::Bool, kind: ExprKind::Compare(op, left.into(), right.into()) },
        })
    }

    fn if_expression(
        &mut self,
        scope: &mut Scope,
        written: &[(ast::Expr, ast::Expr)],
        otherwise: &ast::Expr,
    ) -> Option<Expr> {
        let first = &written[0].1;
        let mut head = self.expr(scope, first);
        let conditions =
            Vec::from_iter(written.iter().map(|it| self.expr_of(scope, &it.0, Some(Type::Bool))));
        let later = written[1..].iter().map(|it| &it.1).chain([otherwise]);
        let later = Vec::from_iter(
            later.map(|value| self.partner(scope, (first, &mut head), value, false)),
        );
        let mut values: Vec<Expr> = [head].into_iter().chain(later).collect::<Option<_>>()?;
        let mut otherwise = values.pop()?;
        let mut branches = Vec::new();
        for (condition, value) in
            conditions.into_iter().collect::<Option<Vec<_>>>()?.into_iter().zip(values)
        {
            match condition.constant() {
                Some(Value::Bool(true)) => {
                    otherwise = value;
                    break;
                }
                Some(_) => {}
                None => branches.push((condition, value)),
            }
        }
        Some(match branches.is_empty() {
            true => otherwise,
            false => Expr { ty: otherwise.ty, kind: ExprKind::If(branches, otherwise.into()) },
        })
    }

    /// `&&` or `||`: the first operand that is `decisive` is the answer.
    fn logic(
        &mut self,
        scope: &mut Scope,
        written: &[ast::Expr],
        decisive: bool,
        join: fn(Vec<Expr>) -> ExprKind,
    ) -> Option<Expr> {
        let operands: Vec<_> =
            written.iter().map(|operand| self.expr_of(scope, operand, Some(Type::Bool))).collect();
        let mut operands: Vec<Expr> = operands.into_iter().collect::<Option<_>>()?;
        operands.retain(|operand| operand.constant() != Some(Value::Bool(!decisive)));
        Some(match &operands[..] {
            [] => Value::Bool(!decisive).into(),
            [first, ..] if first.constant().is_some() || operands.len() == 1 => {
                operands.swap_remove(0)
            }
            _ => Expr { ty: Type::Bool, kind: join(operands) },
        })
    }
}

fn fold(
    ty: Type,
    operand: Expr,
    apply: fn(Value) -> Value,
    wrap: fn(Box<Expr>) -> ExprKind,
) -> Expr {
    match operand.constant() {
        Some(value) => apply(value).into(),
        None => Expr { ty, kind: wrap(operand.into()) },
    }
}
