//! A Graphviz graph. Each state is one node; one with children heads a cluster that holds them.

use fsm_chart::{Chart, StateId, StateKind};

use super::{Arrow, Picture, joined};
use crate::export::losses::Losses;
use crate::export::text::{Lines, xml};

const RESERVED: [&str; 6] = ["digraph", "edge", "graph", "node", "strict", "subgraph"];

const STYLE: &str = r##"graph [newrank=true, nodesep=0.35, ranksep=0.35, color="#8a90a0"];
node [shape=box, style="rounded,filled", color="#4c5260", fillcolor="#f5f6f9", fontname=Helvetica, fontsize=12];
edge [color="#4c5260", arrowsize=0.8, fontname=Helvetica, fontsize=10];"##;

/// Arrows end at a heading. Cut off at the cluster's border, they would leave their labels behind.
const HEADING: &str = r##"style=filled, color="#d5daea", fillcolor="#d5daea""##;

pub fn write(chart: &Chart, losses: &mut Losses) -> String {
    let picture = &Picture::new(chart, losses, |id| RESERVED.contains(&id));
    let mut writer = Writer { picture, out: Lines::new("    ") };
    writer.out.open(format!("digraph {} {{", &picture.ids[StateId::ROOT]));
    STYLE.lines().for_each(|line| writer.out.line(line));
    if picture.shows_machine() {
        writer.state(StateId::ROOT);
    } else {
        writer.comments(StateId::ROOT);
        writer.contents(StateId::ROOT);
    }
    for arrow in &picture.arrows {
        writer.arrow(&picture.ids[arrow.from], arrow);
    }
    writer.out.close("}");
    writer.out.finish()
}

struct Writer<'a> {
    picture: &'a Picture<'a>,
    out: Lines,
}

impl Writer<'_> {
    fn state(&mut self, id: StateId) {
        let picture = self.picture;
        let state = &self.picture.chart[id];
        let name = &self.picture.ids[id];
        let is_region = picture.chart.is_region(id);
        self.comments(id);
        let label = self.label(id);
        if state.children.is_empty() {
            let look = match state.kind {
                StateKind::Final => ", peripheries=2",
                StateKind::History { .. } => ", shape=ellipse",
                _ if is_region => ", style=\"rounded,filled,dashed\"",
                _ => "",
            };
            return self.out.line(format!("{name} [label=<{label}>{look}];"));
        }
        self.out.open(format!("subgraph cluster_{name} {{"));
        self.out.line(format!("style=\"rounded{}\";", if is_region { ",dashed" } else { "" }));
        self.out.line(format!("{name} [label=<{label}>, {HEADING}];"));
        self.contents(id);
        // These keep the heading above what it heads.
        let start = (state.kind == StateKind::Compound).then(|| format!("\"{name} start\""));
        for below in picture.inside(id).map(|child| picture.ids[child].to_owned()).chain(start) {
            self.out.line(format!("{name} -> {below} [style=invis, weight=0];"));
        }
        self.out.close("}");
    }

    fn contents(&mut self, parent: StateId) {
        let picture = self.picture;
        picture.inside(parent).for_each(|child| self.state(child));
        let starts = &picture.of(parent).starts;
        let dot = format!("\"{} start\"", &picture.ids[parent]);
        if !starts.is_empty() {
            self.out.line(format!("{dot} [shape=point, width=0.12, fillcolor=\"#4c5260\"];"));
        }
        starts.iter().for_each(|start| self.arrow(&dot, start));
    }

    fn label(&self, state: StateId) -> String {
        let shown = self.picture.of(state);
        let bold = |line: &String| format!("<b>{}</b>", escape(line));
        let title = shown.title.iter().map(bold).collect::<Vec<_>>().join("<br/>");
        let kind = (self.picture.chart[state].kind == StateKind::Parallel).then_some("parallel");
        let lines = kind.into_iter().chain(shown.lines.iter().flatten().map(String::as_str));
        match lines.map(|line| escape(line) + "<br align=\"left\"/>").collect::<String>() {
            lines if lines.is_empty() => title,
            lines => format!("{title}<br/><font point-size=\"10\">{lines}</font>"),
        }
    }

    fn arrow(&mut self, from: &str, arrow: &Arrow) {
        // The table keeps the text clear of the line.
        let label = match joined(&arrow.label, escape, "<br/>") {
            text if text.is_empty() => text,
            text => format!(" [label=<<table border=\"0\"><tr><td>{text}</td></tr></table>>]"),
        };
        self.out.line(format!("{from} -> {}{label};", &self.picture.ids[arrow.to]));
    }

    fn comments(&mut self, state: StateId) {
        for comment in &self.picture.of(state).comments {
            self.out.line(format!("// {comment}").trim_end());
        }
    }
}

/// Graphviz replaces `\N` and its like even in HTML, misreads `]`, and refuses an empty element.
fn escape(line: &str) -> String {
    match line {
        "" => " ".to_owned(),
        _ => xml(line).replace('\\', "\\\\").replace(']', "&#93;"),
    }
}
