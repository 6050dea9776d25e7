//! The Search tab: a condition, its matches, and the breakpoints.

use std::ops::Range;

use egui::text::{LayoutJob, TextFormat};
use egui::{
    Align, Button, FontId, Key, Label, Layout, ProgressBar, RichText, Role, ScrollArea, Stroke,
    TextBuffer, TextEdit, Ui, WidgetInfo,
};
use fsm_chart::{Diagnostics, StateId};
use fsm_explain::search::Match;
use fsm_ui::theme::Palette;

use super::View;
use super::side::Tab;
use crate::model::{Command, Request, SearchProgress, Session};

pub const TITLE: &str = "Search";

#[derive(Default)]
pub struct Search {
    text: String,
    has_been_shown: bool,
    wants_focus: bool,
}

impl Tab for Search {
    fn title(&self) -> &'static str {
        TITLE
    }

    fn is_offered(&self, _: &Session) -> bool {
        true
    }

    fn opened(&mut self) {
        self.wants_focus = true;
    }

    fn show(&mut self, ui: &mut Ui, view: &mut View) {
        if view.session.agent_list().is_crowd() {
            scope(ui, view);
        }
        if !std::mem::replace(&mut self.has_been_shown, true) {
            view.debugger.typed().clone_into(&mut self.text);
        }
        let is_entered = self.field(ui, view);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            match (view.debugger.errors(), view.debugger.search_progress()) {
                (Some(errors), _) => complain(ui, errors),
                (None, Some(search_progress)) => matches(ui, view, search_progress, is_entered),
                (None, None) => {
                    ui.weak(
                        "Type a condition as in a guard, over states, variables, shown values and the host's answers.",
                    );
                }
            }
            ui.add_space(6.0);
            ui.separator();
            breakpoints(ui, view);
        });
    }
}

impl Search {
    /// Says whether Enter was pressed in it.
    fn field(&mut self, ui: &mut Ui, view: &mut View) -> bool {
        let errors = view.debugger.errors();
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, _| {
            ui.painter().layout_job(underlined(text.as_str(), errors, Palette::of(ui)))
        };
        let example = view.chart.state_ids().rfind(|&it| it != StateId::ROOT);
        let example = example.map(|state| format!("in({})", view.chart.path(state)));
        let field = TextEdit::singleline(&mut self.text).font(FontId::monospace(12.5));
        let field = field.hint_text(example.unwrap_or_default()).layouter(&mut layouter);
        let response = ui.add(field.desired_width(f32::INFINITY).margin(5.0));
        response.widget_info(|| WidgetInfo::labeled(Role::TextInput, true, "Condition"));
        if std::mem::take(&mut self.wants_focus) {
            response.request_focus();
        }
        let is_entered = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        // A name that was unknown may have been recorded since.
        if response.changed() || (is_entered && errors.is_some()) {
            view.requests.push(Request::Find(self.text.clone()));
        }
        is_entered && !response.changed()
    }
}

/// `text`, with the places of `errors` marked if they are about it.
fn underlined(text: &str, errors: Option<&Diagnostics>, palette: Palette) -> LayoutJob {
    let errors = errors.filter(|it| it.text() == text).map_or(&[][..], Diagnostics::list);
    // What is missing at the end is marked on the last letter.
    let last = text.trim_end().char_indices().next_back().map_or(0, |(at, _)| at);
    let covers = |span: Range<usize>, at| span.contains(&at) || span.start.min(last) == at;
    let mut job = LayoutJob::default();
    for (at, letter) in text.char_indices() {
        let mut format = TextFormat::simple(FontId::monospace(12.5), palette.text);
        if errors.iter().any(|error| covers(error.span.range(), at)) {
            format.color = palette.error;
            format.underline = Stroke::new(1.5, palette.error);
        }
        job.append(&text[at..at + letter.len_utf8()], 0.0, format);
    }
    if text.is_empty() {
        job.append("", 0.0, TextFormat::simple(FontId::monospace(12.5), palette.text));
    }
    job
}

fn complain(ui: &mut Ui, errors: &Diagnostics) {
    for error in errors.list() {
        ui.colored_label(Palette::of(ui).error, &error.message);
        if let Some(help) = &error.help {
            ui.weak(help);
        }
    }
}

fn scope(ui: &mut Ui, view: &mut View) {
    let mut is_of_all = view.debugger.is_of_all_agents();
    ui.horizontal(|ui| {
        ui.radio_value(&mut is_of_all, false, "This agent");
        ui.radio_value(&mut is_of_all, true, "All agents");
    });
    if is_of_all != view.debugger.is_of_all_agents() {
        view.requests.push(Request::SetAllAgents(is_of_all));
    }
}

fn matches(ui: &mut Ui, view: &mut View, search_progress: &SearchProgress, is_entered: bool) {
    let search = search_progress.search();
    let cursor = view.playback.cursor();
    let share = search_progress.progress(view.session.recording());
    match (share, search_progress.is_cancelled()) {
        (Some(share), false) if progress(ui, share, &search.to_string(), "Cancel") => {
            view.requests.push(Request::Cancel);
        }
        (Some(share), true) if progress(ui, share, &format!("Stopped: {search}"), "Go on") => {
            view.requests.push(Request::Resume);
        }
        (Some(_), _) => {}
        (None, _) => {
            let may_grow = view.playback.is_live() || view.playback.is_fed();
            let so_far = if may_grow { " so far" } else { "" };
            ui.horizontal(|ui| ui.label(format!("{search}{so_far}")));
        }
    }
    let previous = search.previous(cursor);
    let next = search.next(cursor);
    let mut goal = next.or(previous.filter(|_| share.is_none())).filter(|_| is_entered);
    ui.horizontal(|ui| {
        for (name, found) in [("Previous match", previous), ("Next match", next)] {
            if ui.add_enabled(found.is_some(), Button::new(name)).clicked() {
                goal = found;
            }
        }
    });
    if let Some(Match { agent, from, .. }) = goal {
        view.send(Command::Select(agent));
        view.send(Command::GoTo(from));
    }
    let mut is_pausing = view.debugger.is_pausing();
    if ui.checkbox(&mut is_pausing, "Pause playback on the next match").changed() {
        view.requests.push(Request::SetPausing(is_pausing));
    }
    let here = search.matches(cursor..=cursor).find(|found| found.agent == view.agent.id());
    let words = match here.map(|found| (found.from, found.until - 1)) {
        Some((from, last)) if from < last => format!("It holds here, in ticks {from} to {last}"),
        Some(_) => "It holds on this tick alone".to_owned(),
        None if cursor < search.settled() || share.is_none() => "It does not hold here".to_owned(),
        None => "This tick has not been searched".to_owned(),
    };
    ui.add(Label::new(RichText::new(words).weak()).truncate());
    list(ui, view, search_progress);
}

/// Who matched and when, in order.
fn list(ui: &mut Ui, view: &mut View, search_progress: &SearchProgress) {
    let row_height = ui.spacing().interact_size.y;
    let height = (ui.available_height() - 130.0).max(5.0 * row_height);
    ScrollArea::vertical().max_height(height).auto_shrink([false, true]).show_rows(
        ui,
        row_height,
        search_progress.starts().len(),
        |ui, rows| {
            for Match { agent, from, until, .. } in
                rows.filter_map(|place| search_progress.nth(place))
            {
                let ticks = if from + 1 == until {
                    format!("tick {from}")
                } else {
                    format!("ticks {from} to {}", until - 1)
                };
                let is_here =
                    agent == view.agent.id() && (from..until).contains(&view.playback.cursor());
                if ui
                    .add(
                        Button::selectable(
                            is_here,
                            format!("{}, {ticks}", view.agent_title(agent)),
                        )
                        .truncate(),
                    )
                    .clicked()
                {
                    view.send(Command::Select(agent));
                    view.send(Command::GoTo(from));
                }
            }
        },
    );
}

fn breakpoints(ui: &mut Ui, view: &mut View) {
    ui.label(RichText::new("Breakpoints").size(15.0));
    for breakpoint in view.debugger.breakpoints() {
        let mut title = breakpoint.query.to_string();
        if view.styles.len() > 1 {
            title = format!("{}: {title}", view.chart_title(breakpoint.chart));
        }
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            let remove = ui.button("Remove");
            remove
                .widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Remove {title}")));
            if remove.clicked() {
                view.requests.push(Request::ToggleBreakpoint(breakpoint.chart, breakpoint.part));
            }
            ui.with_layout(Layout::left_to_right(Align::Min), |ui| {
                let (_, dot) = ui.allocate_space(egui::vec2(10.0, 22.0));
                ui.painter().circle_filled(dot.center(), 4.5, Palette::of(ui).error);
                ui.vertical(|ui| {
                    ui.add_space(3.0);
                    ui.add(Label::new(&title).wrap());
                });
            });
        });
    }
    ui.weak(
        "Click a state or a transition in the graph to pause playback when it is entered or fires. \
         A right-click does so from any tab.",
    );
}

/// A bar with `words` on it, beside a button. Says whether that was clicked.
pub fn progress(ui: &mut Ui, share: f32, words: &str, button: &str) -> bool {
    let row = ui.horizontal(|ui| {
        let is_clicked = ui.button(button).clicked();
        ui.add(ProgressBar::new(share).text(words).corner_radius(4));
        is_clicked
    });
    row.inner
}
