//! The edits that mend a problem.

use fsm_chart::syntax::is_name;
use fsm_chart::{Code, Diagnostic, Fix, Lint, Span, StateId, Undeclared};

use super::fragment::Fragment;
use super::lines::Section;
use super::rewrite::Rewrite;
use super::{Document, Edit, Edited, Result};

/// An edit, and what its button says.
#[derive(Clone, Debug, PartialEq)]
pub struct QuickFix {
    pub title: String,
    pub edit: Edit,
}

impl Document {
    /// The likeliest first.
    pub fn quick_fixes(&self, problem: &Diagnostic) -> Vec<QuickFix> {
        let span = problem.span;
        let Some(written) = self.text().get(span.range()).filter(|_| !self.is_broken()) else {
            return Vec::new();
        };
        let mut fixes = Vec::new();
        let mut offer = |title, edit| fixes.push(QuickFix { title, edit });
        for fix in &problem.fixes {
            if let Fix::Replace(meant) = fix {
                offer(format!("Change it to {meant}"), Edit::Replace(span, meant.clone()));
            }
        }
        let name = written.to_owned();
        match problem.code {
            Code::Unknown if problem.undeclared() == Some(Undeclared::State) && is_name(&name) => {
                let state = self.at(span.start).0;
                let parent = self.chart[state]
                    .parent
                    .filter(|_| !self.chart.is_definition(state))
                    .unwrap_or(state);
                offer(format!("Add the state {name}"), Edit::AddNamedState { parent, name });
            }
            Code::Unknown if let Some((what, definition)) = self.infer(span) => {
                offer(
                    format!("Declare the {} {name}", what.noun()),
                    Edit::DeclareAs { what, name, definition },
                );
            }
            Code::Lint(lint) if self.find_item(span).is_some() => {
                offer("Allow it here".to_owned(), Edit::Allow(span, lint));
            }
            _ => {}
        }
        fixes
    }
}

impl Edited {
    pub(super) fn replace(&mut self, span: Span, text: &str) -> Result<()> {
        let old = self.current();
        let mut rewrite = Rewrite::new(&old);
        rewrite.replace(span, text);
        self.commit(rewrite).map(drop)
    }

    pub(super) fn allow(&mut self, span: Span, lint: Lint) -> Result<()> {
        let old = self.current();
        let mut rewrite = Rewrite::new(&old);
        rewrite.add_above(
            old.item(span).span.start,
            &Fragment::new(&format!("#[allow({})]", lint.name())),
            false,
        );
        self.commit(rewrite).map(drop)
    }

    pub(super) fn add_named_state(&mut self, parent: StateId, name: &str) -> Result<()> {
        let old = self.current();
        let mut rewrite = Rewrite::new(&old);
        rewrite.add(parent, Section::States, &Fragment::new(&format!("state {name};")));
        self.restructure(rewrite).map(drop)
    }
}
