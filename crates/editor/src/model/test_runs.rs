//! The results of a chart's tests, which run in the background.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use fsm_core::{Call, Observer, Variables};
use fsm_ide::edit::{Document, Edit, NewTest};
use fsm_test::Failure;

type Outcome = Result<(), Failure>;

/// Keeps a long test from freezing a page.
struct Yielding;

impl Observer for Yielding {
    fn begin(&mut self, _: Call<'_>, _: &dyn Variables) {
        fsm_platform::yield_now();
    }
}

#[derive(Default)]
pub struct TestRuns {
    /// The text that they are of.
    document: Option<Arc<Document>>,
    /// Of the first so many tests.
    outcomes: Vec<Outcome>,
    coming: Option<Receiver<Outcome>>,
}

impl TestRuns {
    /// Takes in what has ended, and starts over if `document` is new. Says whether any test is still to end.
    pub fn follow(&mut self, document: &Arc<Document>) -> bool {
        if self.document.as_ref().is_none_or(|known| !Arc::ptr_eq(known, document)) {
            let coming = document.first_error().is_none().then(|| {
                let (sender, receiver) = channel();
                let chart = document.expanded.clone();
                _ = fsm_platform::spawn(move || {
                    let mut outcomes =
                        chart.tests.iter().map(|test| fsm_test::run(&chart, test, &mut Yielding));
                    _ = outcomes.try_for_each(|outcome| sender.send(outcome).map_err(drop));
                });
                receiver
            });
            *self = Self { document: Some(document.clone()), outcomes: Vec::new(), coming };
        }
        self.outcomes.extend(self.coming.iter().flat_map(Receiver::try_iter));
        self.coming.is_some() && self.outcomes.len() < document.expanded.tests.len()
    }

    /// By the test's place in the chart. `None` until it has ended.
    pub fn outcome(&self, test: usize) -> Option<&Outcome> {
        self.outcomes.get(test)
    }
}

/// The edit that adds `test`, unless that would fail from the start.
pub fn passing_test(document: &Arc<Document>, test: NewTest) -> Result<Edit, String> {
    let edit = Edit::AddTest(test);
    let new = edit.apply(document).map_err(|refusal| refusal.to_string())?.document;
    let failure = match (new.first_error(), new.expanded.tests.last()) {
        (None, Some(test)) => fsm_test::run(&new.expanded, test, &mut ()).err().map(|it| it.cause),
        (error, _) => error.map(|it| it.message.clone()),
    };
    failure.map_or(Ok(edit), |cause| {
        Err(format!("as a test this run would fail ({cause}). A test starts before any answer is given, and keeps its constants and its preset: press Restart, and play it again"))
    })
}
