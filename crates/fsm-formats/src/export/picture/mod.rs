//! What Mermaid, DOT and PlantUML all show: boxes with lines of text, and labelled arrows.

pub mod dot;
pub mod mermaid;
pub mod plantuml;
mod wording;

use fsm_chart::{Chart, StateId, StateKind};

use super::ids::Ids;
use super::losses::{Loss, Losses};
use super::text::wrap;

/// In characters. None of the tools breaks a long line well.
const WIDTH: usize = 44;

const LAYOUT: Loss = Loss {
    lack: "places the states itself, so `layout` is left out",
    help: "SVG and PNG keep the arrangement",
};
const HISTORY: Loss = Loss {
    lack: "has no named history states",
    help: "it is drawn as a plain state that says what it is",
};

struct Picture<'a> {
    chart: &'a Chart,
    ids: Ids,
    /// By state.
    boxes: Vec<StateBox>,
    arrows: Vec<Arrow>,
}

/// Each text is a list of lines, with no invisible characters.
struct StateBox {
    title: Vec<String>,
    /// Each thing that it does without leaving.
    lines: Vec<Vec<String>>,
    /// Its docs and declarations, which are kept as comments.
    comments: Vec<String>,
    /// The arrows from its start dot.
    starts: Vec<Arrow>,
}

struct Arrow {
    from: StateId,
    to: StateId,
    label: Vec<String>,
}

impl<'a> Picture<'a> {
    /// `is_reserved` tells whether the format would misread an id, given in lower case.
    fn new(chart: &'a Chart, losses: &mut Losses, is_reserved: impl Fn(&str) -> bool) -> Self {
        let ids = Ids::new(chart, |name| match name.trim_start_matches('_') {
            word if !word.is_ascii() || !word.starts_with(char::is_alphabetic) => "S".to_owned(),
            word if is_reserved(&word.to_lowercase()) => format!("{word}_"),
            word => word.to_owned(),
        });
        let mut picture = Self { chart, ids, boxes: Vec::new(), arrows: Vec::new() };
        for (state, comments) in chart.state_ids().zip(wording::comments(chart)) {
            picture.add(state, comments);
        }
        let layout = fsm_chart::syntax::parse(&chart.source).file.layout;
        if let Some(entry) = layout.as_ref().and_then(|layout| layout.entries.first()) {
            losses.add(LAYOUT, entry.span);
        }
        picture
    }

    fn add(&mut self, id: StateId, comments: Vec<String>) {
        let chart = self.chart;
        let state = &self.chart[id];
        let arrows = |targets: &[StateId], label: &str| -> Vec<Arrow> {
            let label = wrap(label, WIDTH);
            // The first arrow of a row tells it all, so that text grows only in step with the chart.
            let mut labels = std::iter::once(label).chain(std::iter::repeat(Vec::new()));
            let arrow = |&to| Arrow { from: id, to, label: labels.next().unwrap_or_default() };
            targets.iter().map(arrow).collect()
        };
        let mut lines = wording::blocks(chart, id);
        for (&row, text) in state.rows.iter().zip(wording::rows(chart, id)) {
            match &chart[row].targets[..] {
                [] => lines.push(text),
                targets => self.arrows.extend(arrows(targets, &text)),
            }
        }
        let targets = &state.initial.targets;
        let block = &state.initial.block;
        let mut starts = Vec::new();
        match state.kind {
            StateKind::History { .. } => {
                self.arrows.extend(arrows(targets, &wording::doing("default", chart, block)));
            }
            StateKind::Parallel if !targets.is_empty() => {
                self.arrows.extend(arrows(targets, &wording::doing("initial", chart, block)));
            }
            _ => starts = arrows(targets, wording::doing("", chart, block).trim_start()),
        }
        let title = Some(state.decl.title()).filter(|title| !title.trim().is_empty());
        self.boxes.push(StateBox {
            title: wrap(title.unwrap_or(&state.decl.name), WIDTH),
            lines: lines.iter().map(|line| wrap(line, WIDTH)).collect(),
            comments,
            starts,
        });
    }

    fn of(&self, state: StateId) -> &StateBox {
        &self.boxes[state.index()]
    }

    /// The machine has a box of its own only when it does something itself.
    fn shows_machine(&self) -> bool {
        !self.of(StateId::ROOT).lines.is_empty() || !self.chart[StateId::ROOT].rows.is_empty()
    }

    /// The states directly in `parent`: its history states, then its children.
    fn inside(&self, parent: StateId) -> impl Iterator<Item = StateId> + use<'a> {
        self.chart[parent].histories.iter().chain(&self.chart[parent].children).copied()
    }

    /// The arrows, listed under the state that `home` gives for each.
    fn arrows_by(&self, home: impl Fn(&Arrow) -> StateId) -> Vec<Vec<&Arrow>> {
        let mut lists = vec![Vec::new(); self.boxes.len()];
        self.arrows.iter().for_each(|arrow| lists[home(arrow).index()].push(arrow));
        lists
    }

    /// `A --> B : label`, as Mermaid and PlantUML both write it.
    fn uml_arrow(&self, from: &str, arrow: &Arrow, text: fn(&[String]) -> String) -> String {
        let colon = if arrow.label.is_empty() { "" } else { " : " };
        format!("{from} --> {}{colon}{}", &self.ids[arrow.to], text(&arrow.label))
    }

    fn warn_of_histories(&self, losses: &mut Losses) {
        for state in self.chart.states.iter().filter(|state| state.kind.is_history()) {
            losses.add(HISTORY, state.decl.name_span);
        }
    }
}

/// `lines` as one text, each made harmless by `escape`.
fn joined(lines: &[String], escape: fn(&str) -> String, line_break: &str) -> String {
    lines.iter().map(|line| escape(line)).collect::<Vec<_>>().join(line_break)
}
