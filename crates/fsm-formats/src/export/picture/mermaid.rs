//! Mermaid's `stateDiagram-v2`.

use fsm_chart::{Chart, StateId, StateKind};

use super::{Arrow, Picture, joined};
use crate::export::losses::{Loss, Losses};
use crate::export::text::Lines;

/// Its keywords, and what every JavaScript object has.
const RESERVED: &str = "accdescr acctitle as class classdef click default end hide href left note \
    right root scale state statediagram style constructor hasownproperty isprototypeof \
    propertyisenumerable tolocalestring tostring valueof";

/// It calls the dots in `A` `A_start` and `A_end`, and looks for `direction` anywhere in a line.
const RESERVED_ENDINGS: [&str; 3] = ["_start", "_end", "direction"];

const MAX_CHARACTERS: usize = 50_000;
const TOO_LONG: Loss = Loss {
    lack: "does not draw a diagram of over 50,000 characters unless it is set up to",
    help: "raise its `maxTextSize`, or export SVG",
};

pub fn write(chart: &Chart, losses: &mut Losses) -> String {
    let picture = &Picture::new(chart, losses, |id| {
        RESERVED.split(' ').any(|word| word == id)
            || RESERVED_ENDINGS.iter().any(|ending| id.ends_with(ending))
    });
    picture.warn_of_histories(losses);
    // A block claims every state that it mentions, so only arrows between siblings stand in one.
    let is_local = |arrow: &Arrow| {
        chart[arrow.from].parent.is_some_and(|parent| {
            chart[arrow.to].parent == Some(parent) && chart[parent].kind != StateKind::Parallel
        })
    };
    let home = |arrow: &Arrow| chart[arrow.from].parent.unwrap_or(StateId::ROOT);
    let mut arrows = picture.arrows_by(home);
    arrows.iter_mut().for_each(|arrows| arrows.retain(|arrow| is_local(arrow)));

    let mut writer = Writer { picture, arrows: &arrows, out: Lines::new("    ") };
    writer.out.open("stateDiagram-v2");
    if picture.shows_machine() {
        writer.state(StateId::ROOT);
    } else {
        writer.comments(StateId::ROOT);
        writer.contents(StateId::ROOT);
    }
    for arrow in picture.arrows.iter().filter(|arrow| !is_local(arrow)) {
        writer.arrow(&picture.ids[arrow.from], arrow);
    }
    let diagram = writer.out.finish();
    if diagram.encode_utf16().count() > MAX_CHARACTERS {
        losses.add(TOO_LONG, chart[StateId::ROOT].decl.name_span);
    }
    diagram
}

struct Writer<'a> {
    picture: &'a Picture<'a>,
    /// By state: the arrows between its children.
    arrows: &'a [Vec<&'a Arrow>],
    out: Lines,
}

impl Writer<'_> {
    fn state(&mut self, state: StateId) {
        let picture = self.picture;
        let id = &self.picture.ids[state];
        let title = text(&picture.of(state).title);
        let lines = text(&picture.of(state).lines.concat());
        self.comments(state);
        let header = format!("state \"{title}\" as {id}");
        if picture.chart[state].children.is_empty() {
            self.out.line(header);
            if !lines.is_empty() {
                self.out.line(format!("{id} : {lines}"));
            }
        } else {
            self.out.open(header + " {");
            self.contents(state);
            self.out.close("}");
            // A state with children can have no text but its title.
            if !lines.is_empty() {
                self.out.line(format!("note right of {id} : {lines}"));
            }
        }
        if picture.chart[state].kind == StateKind::Final {
            self.out.line(format!("{id} --> [*]"));
        }
    }

    fn contents(&mut self, parent: StateId) {
        let picture = self.picture;
        let state = &self.picture.chart[parent];
        // These come first: the last block to mention a state keeps it.
        picture.of(parent).starts.iter().for_each(|start| self.arrow("[*]", start));
        for child in picture.inside(parent) {
            if picture.chart.is_region(child) && state.children[0] != child {
                self.out.line("--");
            }
            self.state(child);
        }
        for arrow in &self.arrows[parent.index()] {
            self.arrow(&picture.ids[arrow.from], arrow);
        }
    }

    fn arrow(&mut self, from: &str, arrow: &Arrow) {
        self.out.line(self.picture.uml_arrow(from, arrow, text));
    }

    fn comments(&mut self, state: StateId) {
        for comment in self.picture.of(state).comments.iter().filter(|it| !it.trim().is_empty()) {
            // `%%{` starts a directive, even inside a comment.
            self.out.line(format!("%% {}", comment.replace('%', "#37;")));
        }
    }
}

fn text(lines: &[String]) -> String {
    joined(lines, escape, "<br>")
}

/// A label passes through Mermaid's grammar, Markdown and HTML. Its entity codes survive all three.
fn escape(line: &str) -> String {
    let mut escaped = String::new();
    let first_after_digits = line.find(|c: char| !c.is_ascii_digit());
    for (at, c) in line.char_indices() {
        let (before, after) = (&line[..at], &line[at + c.len_utf8()..]);
        let is_plain = match c {
            ' ' => !before.is_empty() && !after.is_empty() && !before.ends_with(' '),
            '_' => {
                before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)
            }
            // These start a list.
            '-' | '+' | '.' | ')' => Some(at) != first_after_digits,
            'd' | 'D' => !after.get(..8).is_some_and(|it| it.eq_ignore_ascii_case("irection")),
            // It rewrites `="…"`, which a label's last character and closing quote would start.
            '=' => !after.is_empty(),
            '(' | ',' | '!' | '?' | '/' | '|' | '\'' => true,
            // It stands these in for `&` and `;` while it parses.
            '°' | '¶' => false,
            _ => c.is_ascii_alphanumeric() || !(c.is_ascii() || c.is_whitespace()),
        };
        match c {
            _ if is_plain => escaped.push(c),
            '<' => escaped += "#lt;",
            '>' => escaped += "#gt;",
            '&' => escaped += "#amp;",
            '"' => escaped += "#quot;",
            _ => escaped += &format!("#{};", u32::from(c)),
        }
    }
    escaped
}
