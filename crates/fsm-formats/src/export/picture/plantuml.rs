//! A PlantUML state diagram.

use fsm_chart::{Chart, StateId, StateKind};

use super::{Arrow, Picture, joined};
use crate::export::losses::{Loss, Losses};
use crate::export::text::Lines;

/// The words that start a command.
const RESERVED: &str = "as bottom caption center end footer frame header hide left legend \
    mainframe minwidth newpage note page remove restore right rotate scale set show skin skinparam \
    sprite state title top url";

const CROSSING: Loss = Loss {
    lack: "allows no arrow into or out of a concurrent region",
    help: "the regions are drawn as dashed states, and their parent says that it is parallel",
};

pub fn write(chart: &Chart, losses: &mut Losses) -> String {
    let picture = &Picture::new(chart, losses, |id| RESERVED.split(' ').any(|word| word == id));
    picture.warn_of_histories(losses);
    let is_crossed = crossed_parallels(picture);
    for state in chart.state_ids().filter(|state| is_crossed[state.index()]) {
        losses.add(CROSSING, chart[state].decl.name_span);
    }
    let arrows = &picture.arrows_by(|arrow| chart.common_ancestor(arrow.from, arrow.to));
    let mut writer = Writer { picture, arrows, is_crossed, out: Lines::new("  ") };
    writer.out.line("@startuml");
    writer.out.line("hide empty description");
    if picture.shows_machine() {
        writer.state(StateId::ROOT);
    } else {
        writer.comments(StateId::ROOT);
        writer.contents(StateId::ROOT);
    }
    writer.out.line("@enduml");
    writer.out.finish()
}

/// By state: whether it is a parallel state with an arrow over the border of one of its regions.
fn crossed_parallels(picture: &Picture) -> Vec<bool> {
    let chart = picture.chart;
    let mut is_crossed = vec![false; chart.states.len()];
    for arrow in picture.arrows.iter().chain(picture.boxes.iter().flat_map(|it| &it.starts)) {
        let top = chart.common_ancestor(arrow.from, arrow.to);
        for end in [arrow.from, arrow.to] {
            let left = chart.lineage(end).take_while(|&state| state != top);
            for parent in left.filter_map(|state| chart[state].parent) {
                is_crossed[parent.index()] = chart[parent].kind == StateKind::Parallel;
            }
        }
    }
    is_crossed
}

struct Writer<'a> {
    picture: &'a Picture<'a>,
    /// By state: the arrows that it is the innermost to hold both ends of.
    arrows: &'a [Vec<&'a Arrow>],
    is_crossed: Vec<bool>,
    out: Lines,
}

impl Writer<'_> {
    fn state(&mut self, state: StateId) {
        let picture = self.picture;
        let chart = self.picture.chart;
        let id = &self.picture.ids[state];
        self.comments(state);
        let title = text(&picture.of(state).title);
        let mut header = match title == id {
            true => format!("state {id}"),
            false => format!("state \"{title}\" as {id}"),
        };
        if chart.is_region(state)
            && chart[state].parent.is_some_and(|it| self.is_crossed[it.index()])
        {
            header += " ##[dashed]";
        }
        if chart[state].children.is_empty() {
            self.out.line(header);
        } else {
            self.out.open(header + " {");
            self.contents(state);
            self.out.close("}");
        }
        if self.is_crossed[state.index()] {
            self.out.line(format!("{id} : parallel"));
        }
        for line in &picture.of(state).lines {
            self.out.line(format!("{id} : {}", text(line)));
        }
        self.arrows(state, true);
        if chart[state].kind == StateKind::Final {
            self.out.line(format!("{id} --> [*]"));
        }
    }

    /// A state belongs where it is first mentioned, so every arrow follows both its ends.
    fn contents(&mut self, parent: StateId) {
        let picture = self.picture;
        let chart = self.picture.chart;
        for child in picture.inside(parent) {
            let follows_region = chart.is_region(child) && chart[parent].children[0] != child;
            if follows_region && !self.is_crossed[parent.index()] {
                self.out.line("--");
            }
            self.state(child);
        }
        picture.of(parent).starts.iter().for_each(|start| self.arrow("[*]", start));
        self.arrows(parent, false);
    }

    /// Of the arrows that `state` holds, those that have it as an end, or else the others.
    fn arrows(&mut self, state: StateId, are_its_own: bool) {
        for arrow in &self.arrows[state.index()] {
            if [arrow.from, arrow.to].contains(&state) == are_its_own {
                self.arrow(&self.picture.ids[arrow.from], arrow);
            }
        }
    }

    fn arrow(&mut self, from: &str, arrow: &Arrow) {
        self.out.line(self.picture.uml_arrow(from, arrow, text));
    }

    fn comments(&mut self, state: StateId) {
        for comment in self.picture.of(state).comments.iter().filter(|it| !it.trim().is_empty()) {
            // A backslash would join the next line to this one, and a quote may close a block comment.
            let comment = comment.replace('\\', "<U+005C>").replace('\'', "’");
            self.out.line(format!("' {comment}"));
        }
    }
}

fn text(lines: &[String]) -> String {
    joined(lines, escape, "\\n")
}

/// A label passes through the preprocessor, the grammar and Creole markup.
fn escape(line: &str) -> String {
    let mut escaped = String::new();
    for (at, c) in line.char_indices() {
        let (before, after) = (&line[..at], &line[at + c.len_utf8()..]);
        let is_at_edge = before.is_empty() || after.is_empty();
        let is_plain = match c {
            ' ' | '|' | '.' | ':' | '{' | '}' => !is_at_edge,
            '<' | '>' | '%' => before.ends_with(' ') && after.starts_with([' ', '=']),
            '=' => !before.is_empty(),
            '*' | '/' | '-' | '_' => {
                !(before.is_empty() || before.ends_with(c) || after.starts_with(c))
            }
            '&' => !after.starts_with('#'),
            '(' | ')' | ',' | ';' | '!' | '?' | '+' | '$' => true,
            _ => c.is_ascii_alphanumeric() || !c.is_ascii(),
        };
        if is_plain { escaped.push(c) } else { escaped += &format!("<U+{:04X}>", u32::from(c)) }
    }
    escaped
}
