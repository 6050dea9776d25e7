//! The `layout` block.

use super::{Parsed, Parser};
use crate::model::{Appearance, Colour, Route};
use crate::syntax::ast::{Layout, LayoutEntry, LayoutKind};
use crate::syntax::{Literal, Role, TokenKind};
use crate::{Code, Diagnostic};

impl Parser<'_> {
    pub(super) fn layout(&mut self) -> Parsed<Layout> {
        let open = self.span();
        self.expect_as("{", Role::Body)?;
        let entries = self.braced(open, &[], Self::layout_entry);
        Ok(Layout { body: self.since(open), entries })
    }

    fn layout_entry(&mut self) -> Parsed<LayoutEntry> {
        let path = self.path()?;
        let target = self.eat("->").then(|| self.path()).transpose()?;
        let has_number = target.is_some() && self.kind() == Some(TokenKind::Number);
        let number =
            if has_number { self.whole_number()?.try_into().unwrap_or(usize::MAX) } else { 1 };
        let colon = self.span();
        self.expect(":")?;
        let kind = match target {
            Some(target) => LayoutKind::Arrow { target, number, route: self.route()? },
            None => {
                let has_position = !["collapsed", "colour", "color", "note"].contains(&self.peek());
                let position = has_position.then(|| self.point()).transpose()?;
                LayoutKind::State { position, appearance: self.appearance()? }
            }
        };
        self.semicolon("`;`")?;
        Ok(LayoutEntry { span: self.since(path.span), path, values: self.since(colon), kind })
    }

    fn appearance(&mut self) -> Parsed<Appearance> {
        let mut appearance = Appearance::default();
        loop {
            if self.eat("collapsed") {
                appearance.is_collapsed = true;
            } else if self.eat("colour") || self.eat("color") {
                let Some(colour) = Colour::named(self.peek()) else {
                    let help = format!("the colours are {}", Colour::NAMES.join(", "));
                    return Err(self.expected_with_help("a colour", &help));
                };
                self.take();
                appearance.colour = Some(colour);
            } else if self.eat("note") {
                let Some(note) = self.label() else {
                    return Err(self.expected("a note in quotes"));
                };
                appearance.note = Some(note.text);
            } else {
                return Ok(appearance);
            }
        }
    }

    fn route(&mut self) -> Parsed<Route> {
        let mut route = Route::default();
        loop {
            if self.eat("via") {
                route.via = Some(self.point()?);
            } else if self.eat("label") {
                route.label = Some(self.point()?);
            } else if route == Route::default() {
                return Err(self.expected("`via` or `label`"));
            } else {
                return Ok(route);
            }
        }
    }

    fn point(&mut self) -> Parsed<[f32; 2]> {
        let x = self.coordinate()?;
        self.expect(",")?;
        Ok([x, self.coordinate()?])
    }

    fn coordinate(&mut self) -> Parsed<f32> {
        const MAX_COORDINATE: f32 = 1e7;
        let start = self.span();
        let sign = if self.eat_as("-", Role::Prefix) { -1.0 } else { 1.0 };
        match self.number()? {
            Literal::Integer(value) if value as f32 <= MAX_COORDINATE => Ok(sign * value as f32),
            Literal::Float(value) if value <= MAX_COORDINATE => Ok(sign * value),
            _ => {
                let error =
                    Diagnostic::error(Code::Syntax, self.since(start), "this is not a position");
                Err(self
                    .report(error.help("write a plain number, of at most 10,000,000 either way")))
            }
        }
    }
}
