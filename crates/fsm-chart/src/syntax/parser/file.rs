//! What stands at the top of a file: `use` lines, declarations, the machine, its tests and the layout.

use super::{Parsed, Parser, Reported, normalise};
use crate::syntax::ast::{ItemKind, StateKeyword};
use crate::syntax::{FILE_KEYWORDS, Role};
use crate::{Code, Diagnostic};

impl Parser<'_> {
    /// A library may be empty, but not the file that is checked.
    pub(super) fn file(&mut self, is_own: bool) {
        while !self.at_end() {
            let first = self.next;
            if self.top_level().is_ok() {
                continue;
            }
            let word = &self.text[self.tokens[first].span.range()];
            if is_declaration(word) || word == "test" {
                self.recover(first, FILE_KEYWORDS);
                continue;
            }
            // Whatever follows a stray piece is likely the rest of it.
            while !self.at_end() && (self.next == first || !self.at_top_level()) {
                self.file.skipped_words.insert(normalise(self.peek()));
                self.take();
            }
        }
        if let (Some(test), None, []) =
            (self.file.tests.first(), &self.file.machine, &self.errors[..])
        {
            let error = Diagnostic::error(
                Code::Misplaced,
                test.keyword,
                "there is no machine to test in this file",
            );
            self.report(
                error.help(
                    "a test stands after a machine: move it to a chart that uses this library",
                ),
            );
        }
        if is_own
            && self.file.machine.is_none()
            && self.file.items.is_empty()
            && self.errors.is_empty()
        {
            self.expected_machine();
        }
    }

    fn at_top_level(&self) -> bool {
        let is_at_margin = self.text[..self.span().start].ends_with('\n');
        matches!(self.peek(), "machine" | "layout")
            || is_at_margin && (is_declaration(self.peek()) || self.at("test"))
    }

    fn expected_machine(&mut self) -> Reported {
        self.expected_with_help("`machine`", "a chart starts `machine Name { … }`")
    }

    fn top_level(&mut self) -> Parsed<()> {
        let start = self.span();
        if self.eat("layout") {
            let layout = self.like("layout { Parent.Child: 40, 120; }", Self::layout)?;
            if self.file.layout.is_some() {
                let error = Diagnostic::error(Code::Duplicate, start, "a chart has one `layout`");
                self.report(error.help("move these entries into the first"));
            }
            self.file.layout.get_or_insert(layout);
            return Ok(());
        }
        let item = self.item_of(Self::top_level_kind)?;
        if matches!(item.kind, ItemKind::Test(_)) {
            self.file.tests.push(item);
        } else if !matches!(item.kind, ItemKind::State(_)) {
            self.file.items.push(item);
        } else if self.file.machine.is_some() {
            let error = Diagnostic::error(Code::Duplicate, item.keyword, "a chart has one machine");
            self.report(error.help("give this one a file, or a `machine!`, of its own"));
        } else {
            self.file.machine = Some(item);
        }
        Ok(())
    }

    fn top_level_kind(&mut self) -> Parsed<ItemKind> {
        match self.peek() {
            "machine" => {
                self.take_as(Role::Keyword);
                self.state(StateKeyword::Machine).map(ItemKind::State)
            }
            "use" => self.like("use \"fighter.fsm\";", |parser| {
                parser.take_as(Role::Keyword);
                let Some(path) = parser.label() else {
                    return Err(parser.expected("a library's path, in quotes"));
                };
                parser.semicolon("`;`").map(|()| ItemKind::Use(path))
            }),
            "test" => self.like("test \"what holds\" { … }", Self::test).map(ItemKind::Test),
            word if is_declaration(word) => self.item_kind(),
            word @ ("preset" | "rate") => {
                Err(self
                    .expected_with_help("a declaration", format!("`{word}` stands in the machine")))
            }
            _ if self.file.machine.is_some() => Err(self.expected_with_help(
                "`test`, `layout` or the end of the text",
                "the machine has ended: look for an extra `}` above",
            )),
            _ if self.file.items.is_empty() => Err(self.expected_machine()),
            _ => Err(self.expected_with_help(
                "a declaration or `machine`",
                "states and transitions stand in a `machine` or a `behaviour`",
            )),
        }
    }
}

fn is_declaration(word: &str) -> bool {
    word == "behavior"
        || FILE_KEYWORDS.contains(&word) && !matches!(word, "machine" | "test" | "layout")
}
