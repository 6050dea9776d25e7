//! What the tabs share that wait for a long answer.

use std::time::Duration;

use egui::Ui;
use egui::text::LayoutJob;
use fsm_ui::dialog::error_text;

use super::explanation::sentence;
use super::search::progress;
use crate::model::Task;

/// Shows the progress of `task`, with a way to cancel it, or else why it has no answer.
pub fn status<T>(ui: &mut Ui, task: &mut Task<T>, doing: &str) {
    task.wait(Duration::ZERO);
    match task {
        Task::Running(job) => {
            ui.ctx().request_repaint_after(Duration::from_millis(50));
            if progress(ui, job.share(), doing, "Cancel") {
                *task = Task::Cancelled;
            }
        }
        Task::Cancelled => _ = ui.weak("Cancelled."),
        Task::Failed(problem) => failure(ui, problem),
        Task::Unasked | Task::Answered(_) => {}
    }
}

/// The cause and the place wrap, since the panel is narrow. Only what quotes a file scrolls.
fn failure(ui: &mut Ui, problem: &str) {
    let lines: Vec<_> = problem.lines().collect();
    let quote_at = lines.iter().position(|line| line.trim() == "|").unwrap_or(lines.len());
    let (head, quote) = lines.split_at(quote_at);
    head.iter().for_each(|line| error_text(ui, line.trim().trim_start_matches("--> ")));
    if !quote.is_empty() {
        error_text(ui, &quote.join("\n"));
    }
}

/// A library's message as a sentence.
pub fn prose(ui: &Ui, message: &str) -> LayoutJob {
    fsm_ui::prose(&sentence(message), ui.visuals().text_color())
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use egui_kittest::Harness;
    use egui_kittest::kittest::Queryable;

    use super::*;
    use crate::model::Job;

    #[test]
    fn cancel_stops_the_thread() {
        let (tell, told) = mpsc::channel();
        let job = Job::begin(move |progress| {
            while progress(0.5).is_continue() {
                std::thread::sleep(Duration::from_millis(1));
            }
            tell.send("stopped").map_err(|it| it.to_string())
        });
        let panel = |ui: &mut Ui, task: &mut Task<()>| status(ui, task, "Working");
        let mut app = Harness::new_ui_state(panel, Task::Running(job));
        app.get_by_label("Cancel").click();
        app.run_steps(3);
        assert!(app.query_by_label("Cancelled.").is_some());
        assert_eq!(told.recv(), Ok("stopped"));
    }
}
