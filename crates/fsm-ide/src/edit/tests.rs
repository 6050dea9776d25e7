//! Adding a test to a chart.

use fsm_chart::syntax::quote;

use super::fragment::Fragment;
use super::rewrite::Rewrite;
use super::{Edited, Result, refuse};

/// A test that is yet to be written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NewTest {
    pub name: String,
    pub preset: Option<String>,
    /// Each in the chart language, without its `;`.
    pub steps: Vec<String>,
}

impl Edited {
    pub(super) fn add_test(&mut self, test: &NewTest) -> Result<()> {
        let old = self.current();
        let file = old.syntax();
        let Some(last) = file.tests.last().or(file.machine.as_ref()) else {
            return refuse("there is no machine to test");
        };
        if old.expanded.tests.iter().any(|it| it.name == test.name) {
            return refuse("the chart has a test of that name");
        }
        let preset = test.preset.as_ref().map(|name| format!(" as {name}")).unwrap_or_default();
        let steps = Vec::from_iter(test.steps.iter().map(|step| format!("{step};"))).join("\n");
        let written = Fragment::new(&steps)
            .inside(&format!("test {}{preset}", quote(&test.name)), old.indent_unit());
        let mut rewrite = Rewrite::new(&old);
        rewrite.add_after(last.span, &written, true);
        self.commit(rewrite).map(drop)
    }

    pub(super) fn remove_test(&mut self, test: usize) -> Result<()> {
        let old = self.current();
        let mut rewrite = Rewrite::new(&old);
        rewrite.remove(old.expanded.tests[test].span);
        self.commit(rewrite).map(drop)
    }
}
