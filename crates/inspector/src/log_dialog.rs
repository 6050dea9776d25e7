//! Asks which column of a log is which, or which of its runs to show.

use egui::{ComboBox, Context, DragValue, Grid, Label, RichText, ScrollArea, Ui};
use fsm_record::{ColumnRole, Question};
use fsm_ui::dialog::{self, Reply};

use crate::files::InputFile;

const MAX_COLUMNS: usize = 60;
const MAX_CELL_CHARACTERS: usize = 24;

pub struct LogDialog {
    file: InputFile,
    question: Question,
    /// What were taken for runs may be the agents of another column.
    agent_at_first: Option<String>,
    run: usize,
}

fn title(role: Option<ColumnRole>) -> &'static str {
    match role {
        None => "value",
        Some(ColumnRole::Time) => "seconds or date",
        Some(role) => role.name(),
    }
}

impl LogDialog {
    pub fn new(file: InputFile, question: Question) -> Self {
        Self {
            agent_at_first: question.columns.0.get(&ColumnRole::Agent).cloned(),
            run: file.run.unwrap_or(1),
            file,
            question,
        }
    }

    pub fn complain(&mut self, problem: String) {
        self.question.cause = problem;
    }

    pub fn show(&mut self, ctx: &Context) -> Option<Reply<InputFile>> {
        let name = self.file.path.file_name().unwrap_or_default().display().to_string();
        dialog::modal(ctx, &format!("How is {name} to be read?"), 720.0, |ui| {
            ui.label(fsm_ui::prose(&self.question.cause, ui.visuals().text_color()));
            ScrollArea::horizontal().show(ui, |ui| {
                Grid::new("log").striped(true).spacing([12.0, 4.0]).show(ui, |ui| self.table(ui));
                ui.add_space(8.0);
            });
            if self.question.runs > 1 {
                ui.horizontal(|ui| {
                    let label = ui.label("Run");
                    ui.add(DragValue::new(&mut self.run).range(1..=self.question.runs))
                        .labelled_by(label.id);
                    ui.label(format!("of {}", self.question.runs));
                });
            }
            let answer = self.answer();
            if answer.is_none() {
                ui.weak("Choose the column with the state, and the one with the tick or the time.");
            }
            dialog::buttons(ui, "Open", answer, true)
        })
    }

    fn table(&mut self, ui: &mut Ui) {
        let Question { names, rows, columns, .. } = &mut self.question;
        let names = &names[..names.len().min(MAX_COLUMNS)];
        for (place, name) in names.iter().enumerate() {
            let old = columns.0.iter().find(|(_, it)| *it == name).map(|(&role, _)| role);
            let mut new = old;
            let menu = ComboBox::from_id_salt(place)
                .selected_text(title(old))
                .width(72.0)
                .height(320.0)
                .show_ui(ui, |ui| {
                    for role in [None].into_iter().chain(ColumnRole::ALL.map(Some)) {
                        ui.selectable_value(&mut new, role, title(role));
                    }
                });
            menu.response.widget_info(|| {
                egui::WidgetInfo::labeled(egui::Role::ComboBox, true, format!("Role of {name}"))
            });
            if new != old {
                let is_clock = |role| matches!(role, ColumnRole::Tick | ColumnRole::Time);
                columns.0.retain(|&role, it| {
                    it != name && !(is_clock(role) && new.is_some_and(is_clock))
                });
                columns.0.extend(new.map(|role| (role, name.clone())));
            }
        }
        ui.end_row();
        let cell = |text: &str| {
            let end = text.char_indices().nth(MAX_CELL_CHARACTERS).map(|(at, _)| at);
            RichText::new(
                end.map_or(text.to_owned(), |end| format!("{}…", &text[..end]))
                    .replace(char::is_control, " "),
            )
        };
        names.iter().for_each(|name| _ = ui.add(Label::new(cell(name).strong()).extend()));
        ui.end_row();
        for row in rows {
            row.iter()
                .take(MAX_COLUMNS)
                .for_each(|text| _ = ui.add(Label::new(cell(text)).extend()));
            ui.end_row();
        }
    }

    fn answer(&self) -> Option<InputFile> {
        let mut columns = self.question.columns.clone();
        let has = |role| columns.0.contains_key(&role);
        if !has(ColumnRole::State) || !has(ColumnRole::Tick) && !has(ColumnRole::Time) {
            return None;
        }
        let has_new_agents = columns
            .0
            .get(&ColumnRole::Agent)
            .is_some_and(|it| Some(it) != self.agent_at_first.as_ref());
        // With no column chosen, it has been said that there is one agent.
        columns.0.entry(ColumnRole::Agent).or_default();
        let run = (self.question.runs > 1 && !has_new_agents)
            .then_some(self.run)
            .or(self.file.run.filter(|_| self.question.runs == 0));
        Some(InputFile { columns, run, ..self.file.clone() })
    }
}
