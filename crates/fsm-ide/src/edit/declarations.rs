//! Declaring, renaming and removing constants, variables, enums, events and functions.

use fsm_chart::model::{Symbol, TaskCall};
use fsm_chart::syntax::is_name;
use fsm_chart::{EnumId, Span, StateId};

use super::fragment::Fragment;
use super::lines::Section;
use super::rewrite::Rewrite;
use super::{Definition, Document, Edited, Field, Result, refuse, unused_name};

/// What can be declared, other than a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Declaration {
    Const,
    Var,
    Enum,
    Event,
    /// `fn`
    Function,
    Task,
}

impl Declaration {
    /// Those of this kind that `owner` declares, in written order.
    pub fn all_in(self, document: &Document, owner: StateId) -> Vec<Symbol> {
        let chart = &document.chart;
        let mut all: Vec<Symbol> = match self {
            Self::Const => (0..chart.consts.len())
                .filter(|&at| chart.consts[at].state == owner)
                .map(Symbol::Const)
                .collect(),
            Self::Var => chart[owner].vars.iter().copied().map(Symbol::Var).collect(),
            _ if owner != StateId::ROOT => Vec::new(),
            Self::Enum => chart.enum_ids().map(Symbol::Enum).collect(),
            Self::Event => chart.event_ids().map(Symbol::Event).collect(),
            Self::Function | Self::Task => {
                let task = (self == Self::Task).then_some(TaskCall::Poll);
                chart
                    .function_ids()
                    .filter(|&it| chart[it].task == task)
                    .map(Symbol::Function)
                    .collect()
            }
        };
        all.retain(|&it| {
            chart.is_declared(it) && document.file().source.span.contains(chart.decl(it).span)
        });
        all
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Const => "constant",
            Self::Var => "variable",
            Self::Enum => "enum",
            Self::Event => "event",
            Self::Function => "function",
            Self::Task => "task",
        }
    }

    /// Its section, its keyword, a name for a new one, and what follows that name.
    fn template(self) -> (Section, &'static str, &'static str, &'static str) {
        match self {
            Self::Const => (Section::Consts, "const", "LIMIT", " = 0;"),
            Self::Var => (Section::Vars, "var", "value", ": i32 = 0;"),
            Self::Enum => (Section::Enums, "enum", "Kind", " { First }"),
            Self::Event => (Section::Events, "event", "happened", ";"),
            Self::Function => (Section::Functions, "fn", "act", "();"),
            Self::Task => (Section::Functions, "task", "work", "();"),
        }
    }
}

impl Edited {
    pub(super) fn declare(
        &mut self,
        owner: StateId,
        what: Declaration,
        name: Option<&str>,
        definition: Option<&Definition>,
    ) -> Result<()> {
        let old = self.current();
        old.require_body(owner)?;
        let (section, keyword, stem, rest) = what.template();
        let rest = definition.map_or(rest.to_owned(), |definition| format!("{definition};"));
        let is_written = |name: &str| old.tokens().iter().any(|it| old.slice(it.span) == name);
        let name = name.map_or_else(|| unused_name(stem, is_written), str::to_owned);
        require_name(&name)?;
        let mut rewrite = Rewrite::new(&old);
        rewrite.add(owner, section, &Fragment::new(&format!("{keyword} {name}{rest}")));
        self.restructure(rewrite).map(drop)
    }

    pub(super) fn add_variant(&mut self, of: EnumId) -> Result<()> {
        let old = self.current();
        let declared = &old.chart[of];
        let name = unused_name("Other", |name| declared.variants.iter().any(|it| it.name == name));
        let mut rewrite = Rewrite::new(&old);
        match declared.variants.last().map(|last| last.name_span) {
            Some(last) if old.starts_line(last.start) => {
                let indent = old.indent_at(last.start);
                rewrite.replace(Span::at(last.end), format!(",{}{indent}{name}", old.newline()));
            }
            Some(last) => rewrite.replace(Span::at(last.end), format!(", {name}")),
            None => rewrite.replace(Span::at(declared.decl.span.end - 1), format!(" {name} ")),
        }
        self.commit(rewrite).map(drop)
    }

    pub(super) fn undeclare(&mut self, symbol: Symbol) -> Result<()> {
        let old = self.current();
        let decl = old.chart.decl(symbol);
        let mut rewrite = Rewrite::new(&old);
        match symbol {
            Symbol::State(_) => return refuse("a state is deleted, not undeclared"),
            Symbol::Variant(of, at) => {
                let variants = &old.chart[of].variants;
                let at = at as usize;
                let gone = match (variants.get(at + 1), at.checked_sub(1)) {
                    (Some(next), _) => Span::new(decl.name_span.start, next.name_span.start),
                    (_, Some(last)) => Span::new(variants[last].name_span.end, decl.name_span.end),
                    _ => return refuse("an enum has at least one variant"),
                };
                rewrite.replace(gone, "");
            }
            _ => rewrite.remove(decl.span),
        }
        self.restructure(rewrite).map(drop)
    }

    /// Takes free text for a state's name: it becomes the label, and a name is made of it.
    pub(super) fn entitle(&mut self, state: StateId, title: &str) -> Result<()> {
        self.rename(Symbol::State(state), &heck::ToUpperCamelCase::to_upper_camel_case(title))?;
        self.set(Field::Label(state), title)
    }

    pub(super) fn rename(&mut self, symbol: Symbol, name: &str) -> Result<()> {
        require_name(name)?;
        let old = self.current();
        let own = crate::Name { span: Span::default(), chart: &old.chart, symbol };
        if old.chart.decl(symbol).name != name && own.replaced_in(&old, name).is_some() {
            return refuse(format!(
                "a library declares `{name}`, and this would take its place there too"
            ));
        }
        let mut rewrite = Rewrite::new(&old);
        rewrite.rename(old.chart.decl(symbol).name_span, name);
        self.restructure(rewrite).map(drop)
    }
}

pub(crate) fn require_name(name: &str) -> Result<()> {
    match is_name(name) {
        true => Ok(()),
        false => refuse("a name is one word of letters, digits and `_`, and starts with no digit"),
    }
}
