//! Values, enums, events, functions, tasks and presets.

use super::{Parsed, Parser};
use crate::syntax::Role;
use crate::syntax::ast::{Binding, Body, Enum, Param, Preset, Signature};

impl Parser<'_> {
    pub(super) fn binding(&mut self) -> Parsed<Binding> {
        if self.at("mut") && self.second_is_word() {
            self.expected_with_help(
                "a name",
                "leave out `mut`: a `var` or a `let` can always be assigned to",
            );
            self.take();
        }
        let name = self.name_or_blank("a name")?;
        let ty = if self.eat(":") { Some(self.name("a type")?) } else { None };
        if !self.eat("=") {
            return Err(self
                .expected_with_help("`=`", format!("give `{}` a value to start with", name.text)));
        }
        let value = self.expr()?;
        self.semicolon("`;`")?;
        Ok(Binding { name, ty, value })
    }

    pub(super) fn enumeration(&mut self) -> Parsed<Enum> {
        let name = self.name("a name")?;
        self.expect_as("{", Role::Variants)?;
        Ok(Enum { name, variants: self.list("}", |parser| parser.name("a variant"))? })
    }

    pub(super) fn event(&mut self) -> Parsed<Signature> {
        let name = self.name("a name")?;
        let label = self.label();
        let params =
            if self.eat_as("(", Role::Arguments) { self.params(false)? } else { Vec::new() };
        let label = label.or_else(|| self.label());
        self.semicolon("`;`")?;
        Ok(Signature { name, label, params, result: None, body: None })
    }

    pub(super) fn function(&mut self) -> Parsed<Signature> {
        let name = self.name("a name")?;
        self.expect_as("(", Role::Arguments)?;
        let params = self.params(false)?;
        let result = if self.eat("->") { Some(self.name("a type")?) } else { None };
        let body = match (self.at("{"), &result) {
            (true, Some(_)) => Some(self.value_body()?),
            (true, None) => Some(Body { block: self.block()?, result: None }),
            (false, _) => self.semicolon("`->`, `{` or `;`").map(|()| None)?,
        };
        Ok(Signature { name, label: None, params, result, body })
    }

    pub(super) fn params(&mut self, take_defaults: bool) -> Parsed<Vec<Param>> {
        self.list(")", |parser| {
            let name = parser.name("a parameter's name")?;
            if !parser.eat(":") {
                return Err(parser.expected_with_help(
                    "`:`",
                    "a parameter has a name and a type: `damage: i32`",
                ));
            }
            let ty = parser.name("a type")?;
            if parser.at("=") && !take_defaults {
                return Err(parser.expected_with_help(
                    "`,` or `)`",
                    "only the arguments of states and behaviours have defaults",
                ));
            }
            let default = parser.eat("=").then(|| parser.expr()).transpose()?;
            Ok(Param { name, ty, default })
        })
    }

    pub(super) fn task(&mut self) -> Parsed<Signature> {
        let name = self.name("a name")?;
        self.expect_as("(", Role::Arguments)?;
        let params = self.params(false)?;
        if self.at("->") || self.at("{") {
            return Err(self.expected_with_help(
                "`;`",
                "the game does a task, and answers whether it is running, done or failed",
            ));
        }
        self.semicolon("`;`")?;
        Ok(Signature { name, label: None, params, result: None, body: None })
    }

    pub(super) fn preset(&mut self) -> Parsed<Preset> {
        let name = self.name("a name")?;
        let open = self.span();
        self.expect("{")?;
        let values = self.braced(open, &[], |parser| {
            if parser.at("const") && parser.second_is_word() || parser.second_is(":") {
                return Err(parser.expected("a constant's name and `=`"));
            }
            parser.binding()
        });
        Ok(Preset { name, values })
    }
}
