//! Expressions, with Rust's precedence.

use super::{Nest, Parsed, Parser};
use crate::model::{Arithmetic, Comparison};
use crate::syntax::ast::{Call, Expr, ExprKind, Name};
use crate::syntax::{RESERVED, Role, TokenKind};

type Operand<'a> = fn(&mut Parser<'a>) -> Parsed<Expr>;

impl<'a> Parser<'a> {
    pub(super) fn expr(&mut self) -> Parsed<Expr> {
        self.logic("||", ExprKind::Any, |parser| {
            parser.logic("&&", ExprKind::All, Self::comparison)
        })
    }

    /// An expression that decides something, where a lone `=` is a slip.
    pub(super) fn condition(&mut self) -> Parsed<Expr> {
        let condition = self.expr()?;
        match self.peek() {
            "=" => Err(self.expected_with_help("an operator", "to compare, write `==`")),
            "|" | "or" => Err(self.expected_with_help("an operator", "write `||`")),
            "and" => Err(self.expected_with_help("an operator", "write `&&`")),
            _ => Ok(condition),
        }
    }

    fn logic(
        &mut self,
        symbol: &str,
        join: fn(Vec<Expr>) -> ExprKind,
        operand: Operand<'a>,
    ) -> Parsed<Expr> {
        let first = operand(self)?;
        if !self.at(symbol) {
            return Ok(first);
        }
        let start = first.span;
        let mut operands = vec![first];
        while self.eat(symbol) {
            operands.push(operand(self)?);
        }
        Ok(Expr { span: self.since(start), kind: join(operands) })
    }

    fn comparison(&mut self) -> Parsed<Expr> {
        let left = self.sum()?;
        let Some(op) = Comparison::from_symbol(self.peek()) else { return Ok(left) };
        self.take();
        let right = self.sum()?;
        if Comparison::from_symbol(self.peek()).is_some() {
            return Err(self.expected_with_help(
                "the comparison to end",
                "comparisons do not chain: write `a < b && b < c`",
            ));
        }
        Ok(Expr {
            span: left.span.to(right.span),
            kind: ExprKind::Compare(op, left.into(), right.into()),
        })
    }

    fn sum(&mut self) -> Parsed<Expr> {
        self.arithmetic(&["+", "-"], |parser| parser.arithmetic(&["*", "/", "%"], Self::cast))
    }

    fn arithmetic(&mut self, symbols: &[&str], operand: Operand<'a>) -> Parsed<Expr> {
        let first = operand(self)?;
        let mut rest = Vec::new();
        while let Some(op) =
            Arithmetic::from_symbol(self.peek()).filter(|op| symbols.contains(&op.symbol()))
        {
            self.take();
            rest.push((op, operand(self)?));
        }
        if rest.is_empty() {
            return Ok(first);
        }
        Ok(Expr { span: self.since(first.span), kind: ExprKind::Arithmetic(first.into(), rest) })
    }

    fn cast(&mut self) -> Parsed<Expr> {
        let operand = self.unary()?;
        let mut types = Vec::new();
        while self.eat("as") {
            types.push(self.name("a type")?);
        }
        if types.is_empty() {
            return Ok(operand);
        }
        Ok(Expr { span: self.since(operand.span), kind: ExprKind::Cast(operand.into(), types) })
    }

    fn unary(&mut self) -> Parsed<Expr> {
        let wrap = match self.peek() {
            "!" => ExprKind::Not,
            "-" => ExprKind::Negate,
            _ => return self.atom(),
        };
        let start = self.take_as(Role::Prefix);
        let operand = self.nested(Nest::Expressions, Self::unary)?;
        Ok(Expr { span: self.since(start), kind: wrap(operand.into()) })
    }

    fn atom(&mut self) -> Parsed<Expr> {
        let start = self.span();
        let kind = if self.kind() == Some(TokenKind::Number) {
            ExprKind::Number(self.number()?)
        } else if self.eat("(") {
            let inner = self.nested(Nest::Expressions, Self::expr)?;
            self.expect(")")?;
            inner.kind
        } else if self.eat("true") {
            ExprKind::Bool(true)
        } else if self.eat("false") {
            ExprKind::Bool(false)
        } else if self.eat("none") {
            ExprKind::None
        } else if self.eat("if") {
            self.nested(Nest::Expressions, Self::if_expression)?
        } else if self.eat("in") {
            self.expect_as("(", Role::Arguments)?;
            let path = self.path()?;
            self.expect(")")?;
            ExprKind::In(path)
        } else {
            self.named()?
        };
        if self.at(".") {
            return Err(self.expected_with_help(
                "an operator",
                "values have no fields or methods: write `abs(x)`, or ask the game through a `fn`",
            ));
        }
        Ok(Expr { span: self.since(start), kind })
    }

    fn if_expression(&mut self) -> Parsed<ExprKind> {
        let mut branches = Vec::new();
        loop {
            branches.push((self.condition()?, self.braced_value()?));
            if !self.eat("else") {
                return Err(self.expected_with_help(
                    "`else`",
                    "an `if` that gives a value needs one for each case",
                ));
            }
            if !self.eat("if") {
                return Ok(ExprKind::If(branches, self.braced_value()?.into()));
            }
        }
    }

    fn braced_value(&mut self) -> Parsed<Expr> {
        self.like("if near { 1.0 } else { 0.5 }", |parser| {
            parser.expect_as("{", Role::Value)?;
            let value = parser.expr()?;
            parser.expect_as("}", Role::Value).map(|()| value)
        })
    }

    fn named(&mut self) -> Parsed<ExprKind> {
        if RESERVED.contains(&self.peek()) {
            return Err(self.expected("a value"));
        }
        let name = self.name("a value")?;
        Ok(if self.at("(") {
            ExprKind::Call(self.call(name)?)
        } else if self.eat("::") {
            ExprKind::Variant(name, self.name("a variant")?)
        } else {
            ExprKind::Name(name)
        })
    }

    fn at_path(&self) -> bool {
        self.kind() == Some(TokenKind::Word)
            && !RESERVED.contains(&self.peek())
            && (self.second_is(".") || self.second_is(")"))
    }

    pub(super) fn call(&mut self, name: Name) -> Parsed<Call> {
        self.expect_as("(", Role::Arguments)?;
        let args = self.list(")", |parser| match name.text == "since" && parser.at_path() {
            true => parser.path().map(|path| Expr { span: path.span, kind: ExprKind::Path(path) }),
            false => parser.nested(Nest::Expressions, Self::expr),
        })?;
        Ok(Call { span: self.since(name.span), name, args })
    }
}
