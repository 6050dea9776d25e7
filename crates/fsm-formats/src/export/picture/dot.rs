//! A Graphviz graph. Each state is one node; one with children heads a cluster that holds them.

use fsm_chart::{Chart, StateId, StateKind};

use super::{Arrow, Picture};
use crate::export::losses::Losses;
use crate::export::text::{Lines, xml};

const RESERVED: [&str; 6] = ["digraph", "edge", "graph", "node", "strict", "subgraph"];

const STYLE: &str = r##"graph [compound=true, newrank=true, nodesep=0.45, color="#8a90a0"];
node [shape=box, style="rounded,filled", color="#4c5260", fillcolor="#f5f6f9", fontname=Helvetica, fontsize=12];
edge [color="#4c5260", arrowsize=0.8, fontname=Helvetica, fontsize=10];"##;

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
        let (picture, state, name) = (self.picture, &self.picture.chart[id], &self.picture.ids[id]);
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
        self.out.line(format!("{name} [label=<{label}>, shape=plaintext, style=solid];"));
        self.contents(id);
        // These keep the heading above what it heads.
        if state.kind == StateKind::Parallel {
            for &region in &state.children {
                self.out.line(format!("{name} -> {} [style=invis];", &picture.ids[region]));
            }
        } else {
            self.out.line(format!("{name} -> \"{name} start\" [style=invis];"));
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
        starts.iter().for_each(|start| self.edge(&dot, start, self.clip("lhead", start.to)));
    }

    fn label(&self, state: StateId) -> String {
        let shown = self.picture.of(state);
        let bold = |line: &String| format!("<b>{}</b>", escape(line));
        let title = shown.title.iter().map(bold).collect::<Vec<_>>().join("<br/>");
        let kind = (self.picture.chart[state].kind == StateKind::Parallel).then_some("parallel");
        let lines = kind.into_iter().chain(shown.lines.iter().map(String::as_str));
        match lines.map(|line| escape(line) + "<br align=\"left\"/>").collect::<String>() {
            lines if lines.is_empty() => title,
            lines => format!("{title}<br/><font point-size=\"10\">{lines}</font>"),
        }
    }

    /// An arrow ends at a cluster's border, or at its heading if the other end is inside.
    fn arrow(&mut self, from: &str, arrow: &Arrow) {
        let ends = [("ltail", arrow.from, arrow.to), ("lhead", arrow.to, arrow.from)];
        let outer =
            ends.into_iter().filter(|&(_, end, other)| !self.picture.chart.is_within(other, end));
        let clips = outer.flat_map(|(attribute, end, _)| self.clip(attribute, end)).collect();
        self.edge(from, arrow, clips);
    }

    fn clip(&self, attribute: &str, end: StateId) -> Vec<String> {
        match self.picture.chart[end].children.is_empty() {
            true => Vec::new(),
            false => vec![format!("{attribute}=cluster_{}", &self.picture.ids[end])],
        }
    }

    fn edge(&mut self, from: &str, arrow: &Arrow, mut attributes: Vec<String>) {
        if !arrow.label.is_empty() {
            let lines = super::joined(&arrow.label, escape, "<br/>");
            let padded = format!("<table border=\"0\"><tr><td>{lines}</td></tr></table>");
            attributes.insert(0, format!("label=<{padded}>"));
        }
        let list = match attributes.is_empty() {
            true => String::new(),
            false => format!(" [{}]", attributes.join(", ")),
        };
        self.out.line(format!("{from} -> {}{list};", &self.picture.ids[arrow.to]));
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
