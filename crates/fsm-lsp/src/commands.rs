//! The lenses, and the commands behind them.

use fsm_chart::StateId;
use fsm_chart::syntax::quote;
use fsm_ide::programs;
use lsp_types::notification::ShowMessage;
use lsp_types::{
    CodeLens, CodeLensParams, Command, ExecuteCommandParams, MessageType, ShowMessageParams, Uri,
};
use serde_json::{Value, json};

use crate::Server;
use crate::server::{Answer, File};

const RUN_TEST: &str = "fsm.runTest";
const INSPECT_TEST: &str = "fsm.inspectTest";
const OPEN_EDITOR: &str = "fsm.openEditor";

/// Each takes a chart's URI, and the first two a test's name after it.
pub const ALL: [&str; 3] = [RUN_TEST, INSPECT_TEST, OPEN_EDITOR];

impl Server {
    pub(crate) fn lenses(&mut self, params: &CodeLensParams) -> Answer<Option<Vec<CodeLens>>> {
        let uri = &params.text_document.uri;
        let file = self.file(uri)?;
        let chart = &file.document.expanded;
        let lens = |span, title: &str, command: &str, arguments| CodeLens {
            range: file.positions.range(span),
            command: Some(Command::new(title.to_owned(), command.to_owned(), Some(arguments))),
            data: None,
        };
        let editor = file.path.is_file().then(|| {
            lens(
                chart[StateId::ROOT].decl.name_span,
                "Open in the visual editor",
                OPEN_EDITOR,
                vec![json!(uri)],
            )
        });
        let tests = chart.tests.iter().flat_map(|test| {
            [("Run test", RUN_TEST), ("Open in the inspector", INSPECT_TEST)].map(
                |(title, command)| {
                    lens(test.name_span, title, command, vec![json!(uri), json!(test.name)])
                },
            )
        });
        Ok(Some(editor.into_iter().chain(tests).collect()))
    }

    pub(crate) fn execute(&mut self, params: &ExecuteCommandParams) -> Answer<Option<Value>> {
        let argument = |at: usize| params.arguments.get(at).and_then(Value::as_str);
        let uri: Uri = argument(0)
            .and_then(|it| it.parse().ok())
            .ok_or("the first argument is the URI of a chart")?;
        let file = self.file(&uri)?;
        if params.command == OPEN_EDITOR {
            return programs::open_editor(&file.path)
                .map(|()| None)
                .map_err(|cause| cause.to_string());
        }
        let chart = &file.document.expanded;
        if let Some(error) = file.document.first_error() {
            return Err(format!("the chart has an error: {}", error.message));
        }
        let test = chart
            .tests
            .iter()
            .find(|it| Some(&*it.name) == argument(1))
            .ok_or("the chart has no such test")?;
        match &*params.command {
            RUN_TEST => Ok(Some(self.run_test(&file, test))),
            INSPECT_TEST => {
                let recording = fsm_test::record_to_temp_file(chart, test);
                recording
                    .and_then(|(file, last)| programs::open_inspector(&file, last))
                    .map(|()| None)
                    .map_err(|cause| cause.to_string())
            }
            other => Err(format!("there is no command `{other}`")),
        }
    }

    /// A failure stays as a diagnostic until the chart is changed.
    fn run_test(&mut self, file: &File, test: &fsm_chart::model::Test) -> Value {
        let failure =
            fsm_test::run(&file.document.expanded, test, &mut ()).err().map(|it| *it.diagnostic);
        let (typ, message) = match &failure {
            Some(failure) => (MessageType::ERROR, failure.message.clone()),
            None => (MessageType::INFO, format!("{} passes", quote(&test.name))),
        };
        self.notify::<ShowMessage>(ShowMessageParams { typ, message });
        let result = json!({ "passed": failure.is_none() });
        if let Some((open, failure)) = self.open.get_mut(&file.path).zip(failure) {
            open.failures.insert(test.name.clone(), failure);
            self.stale.insert(file.path.clone());
        }
        result
    }
}
