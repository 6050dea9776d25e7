//! What can be done with a chart's tests.

use super::Editor;
use crate::model::passing_test;
use crate::views::{Notice, Tab};

impl Editor {
    pub(super) fn save_trial(&mut self, name: &str) {
        let test = self.session.trial_mut().to_test(name);
        match test.and_then(|test| passing_test(self.session.document(), test)) {
            Ok(edit) => {
                self.edit(&edit);
                self.panels.tab = Tab::Tests;
            }
            Err(cause) => self.notice = Some(Notice::Error(format!("no test was added: {cause}"))),
        }
    }

    pub(super) fn inspect_test(&mut self, test: usize) {
        let chart = &self.session.document().expanded;
        let recording = fsm_test::record_to_temp_file(chart, &chart.tests[test]);
        let opened =
            recording.and_then(|(file, last)| fsm_ide::programs::open_inspector(&file, last));
        self.notice = opened.err().map(|cause| Notice::Error(cause.to_string()));
    }
}
