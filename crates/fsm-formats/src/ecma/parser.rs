//! Tokens to an expression tree.

use fsm_chart::limits;

use super::lexer::{Token, tokenize};

/// The binary operators, from those that bind loosest.
const LEVELS: &[&[&str]] = &[
    &["||"],
    &["&&"],
    &["==", "!=", "===", "!=="],
    &["<", "<=", ">", ">="],
    &["+", "-"],
    &["*", "/", "%"],
];

#[derive(Debug)]
pub enum Expr<'a> {
    Bool(bool),
    Integer(i32),
    Float(f32),
    Variable(&'a str),
    /// SCXML's `In('id')`.
    In(&'a str),
    Not(Box<Self>),
    Negate(Box<Self>),
    Abs(Box<Self>),
    /// `Math.min` or `Math.max`, by its name in a chart.
    Extreme(&'a str, Box<[Self; 2]>),
    Logic(&'static str, Box<[Self; 2]>),
    Compare(&'static str, Box<[Self; 2]>),
    Arithmetic(&'static str, Box<[Self; 2]>),
}

impl Expr<'_> {
    pub fn is_literal(&self) -> bool {
        match self {
            Self::Negate(operand) => operand.is_literal(),
            _ => matches!(self, Self::Bool(_) | Self::Integer(_) | Self::Float(_)),
        }
    }
}

pub fn parse(code: &str) -> Option<Expr<'_>> {
    let tokens = tokenize(code)?;
    let mut parser = Parser { rest: &tokens, depth: 0 };
    parser.binary(0).filter(|_| parser.rest.is_empty())
}

struct Parser<'t, 'a> {
    rest: &'t [Token<'a>],
    depth: usize,
}

impl<'a> Parser<'_, 'a> {
    fn take(&mut self) -> Option<Token<'a>> {
        self.rest.split_off_first().copied()
    }

    fn eat(&mut self, symbols: &[&str]) -> Option<&'static str> {
        let &Token::Symbol(symbol) = self.rest.first()? else { return None };
        symbols.contains(&symbol).then(|| self.take())?;
        Some(symbol)
    }

    fn binary(&mut self, level: usize) -> Option<Expr<'a>> {
        let Some(symbols) = LEVELS.get(level) else { return self.nested_operand() };
        let mut left = self.binary(level + 1)?;
        while let Some(symbol) = self.eat(symbols) {
            let operands = Box::new([left, self.binary(level + 1)?]);
            left = match symbol {
                "||" | "&&" => Expr::Logic(symbol, operands),
                "+" | "-" | "*" | "/" | "%" => Expr::Arithmetic(symbol, operands),
                "===" => Expr::Compare("==", operands),
                "!==" => Expr::Compare("!=", operands),
                _ => Expr::Compare(symbol, operands),
            };
        }
        Some(left)
    }

    fn nested_operand(&mut self) -> Option<Expr<'a>> {
        if self.depth > limits::NESTING {
            return None;
        }
        self.depth += 1;
        let operand = self.operand();
        self.depth -= 1;
        operand
    }

    fn operand(&mut self) -> Option<Expr<'a>> {
        Some(match self.take()? {
            Token::Integer(value) => Expr::Integer(value),
            Token::Float(value) => Expr::Float(value),
            Token::Symbol("!") => Expr::Not(self.nested_operand()?.into()),
            Token::Symbol("-") => Expr::Negate(self.nested_operand()?.into()),
            Token::Symbol("(") => self.closed_by(")")?,
            Token::Word("true") => Expr::Bool(true),
            Token::Word("false") => Expr::Bool(false),
            Token::Word("In") if self.eat(&["("]).is_some() => {
                let (Token::Text(id) | Token::Word(id)) = self.take()? else { return None };
                self.eat(&[")"])?;
                Expr::In(id)
            }
            Token::Word("Math") if self.eat(&["."]).is_some() => self.math()?,
            Token::Word(name) => Expr::Variable(name),
            Token::Text(_) | Token::Symbol(_) => return None,
        })
    }

    fn math(&mut self) -> Option<Expr<'a>> {
        let Token::Word(function) = self.take()? else { return None };
        self.eat(&["("])?;
        match function {
            "abs" => Some(Expr::Abs(self.closed_by(")")?.into())),
            "min" | "max" => {
                Some(Expr::Extreme(function, [self.closed_by(",")?, self.closed_by(")")?].into()))
            }
            _ => None,
        }
    }

    fn closed_by(&mut self, symbol: &str) -> Option<Expr<'a>> {
        let inner = self.binary(0)?;
        self.eat(&[symbol]).map(|_| inner)
    }
}
