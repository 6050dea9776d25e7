//! What is written in a box or on an arrow, and how much room it takes.

use emath::{Pos2, Rect, Vec2, vec2};
use fsm_chart::model::{Block, Hook, Trigger};
use fsm_chart::{Chart, RowId, Signal, Span, StateId, StateKind};
use textwrap::{WordSeparator, WordSplitter, WrapAlgorithm};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::{Diagram, Line, Node, initial};
use metrics::*;

/// The sizes that the layout assumes, for whatever draws it.
pub mod metrics {
    /// The size of a title's font, which is proportional.
    pub const TITLE_FONT: f32 = 15.0;
    /// The size of the font of lines and labels, which is monospaced.
    pub const CODE_FONT: f32 = 11.5;
    /// The height of a box's title bar.
    pub const TITLE_HEIGHT: f32 = 30.0;
    /// The height of a line or a label.
    pub const LINE_HEIGHT: f32 = 17.0;
    /// The space between a box's edge and its text.
    pub const INSET: f32 = 10.0;
    /// The length of the mark on an initial state.
    pub const START_MARK: f32 = 22.0;
}

const TITLE_ADVANCE: f32 = TITLE_FONT * 0.6;
const CODE_ADVANCE: f32 = CODE_FONT * 0.61;
const MAX_LINES: usize = 6;
/// Numbering takes time by the square of a state's transitions.
const MAX_NUMBERED: usize = 99;

/// How much is written in a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    Full,
    /// A box has only its title, and a label is short.
    Short,
    /// Nor has an arrow a label.
    Bare,
}

/// Each state's box at the origin, just large enough for its own text.
pub fn nodes(chart: &Chart, detail: Detail) -> Vec<Node> {
    let states = chart.state_ids().zip(initial::initial_states(chart));
    states.map(|(state, is_initial)| Node { is_initial, ..node(chart, state, detail) }).collect()
}

fn node(chart: &Chart, id: StateId, detail: Detail) -> Node {
    let state = &chart[id];
    let is_default = initial::is_default(chart, id);
    let lines = if detail == Detail::Full { lines(chart, id) } else { Vec::new() };
    let (title, size) = match state.kind {
        StateKind::History { deep } => (
            if state.keeps {
                "H+"
            } else if deep {
                "H*"
            } else {
                "H"
            }
            .to_owned(),
            Vec2::splat(TITLE_HEIGHT),
        ),
        _ => {
            let title = shorten(state.decl.title(), 32);
            let size = size_for(&title, &lines);
            (title, size)
        }
    };
    let is_drawn = id != StateId::ROOT || !lines.is_empty() || !state.rows.is_empty();
    let rect = Rect::from_min_size(Pos2::ZERO, size);
    let position = Pos2::ZERO;
    let origin = Pos2::ZERO;
    let caption = state.kind.is_history().then(|| shorten(state.decl.title(), 12));
    Node {
        rect,
        title,
        caption,
        lines,
        is_initial: false,
        is_default,
        is_drawn,
        shown_as: id,
        position,
        origin,
    }
}

/// Shrinks the `node` of `state` to its title, any behaviour, and a line that counts the states inside it.
pub fn collapse(chart: &Chart, state: StateId, node: &mut Node) {
    let hidden = chart.subtree(state).count() - 1;
    let text = format!("{hidden} state{} inside", if hidden == 1 { "" } else { "s" });
    node.lines.truncate(chart.show_header(state).len());
    node.lines.extend(note(chart, state));
    node.lines.push(Line::plain(text));
    // The apps have a button beside the title.
    node.rect =
        Rect::from_min_size(node.rect.min, size_for(&format!("{}++", node.title), &node.lines));
}

fn size_for(title: &str, lines: &[Line]) -> Vec2 {
    let widest =
        lines.iter().map(|line| line.text.width() as f32 * CODE_ADVANCE).fold(0.0, f32::max);
    let width = widest.max(title.width() as f32 * TITLE_ADVANCE).max(60.0) + 2.0 * INSET;
    vec2(width, header_height(lines.len()))
}

/// The room for a label or a caption.
pub fn text_size(text: &str) -> Vec2 {
    let Some(columns) = text.lines().map(UnicodeWidthStr::width).max() else { return Vec2::ZERO };
    vec2(columns as f32 * CODE_ADVANCE + 8.0, text.lines().count() as f32 * LINE_HEIGHT)
}

pub fn header_height(lines: usize) -> f32 {
    TITLE_HEIGHT + if lines == 0 { 0.0 } else { lines as f32 * LINE_HEIGHT + INSET }
}

fn lines(chart: &Chart, id: StateId) -> Vec<Line> {
    let state = &chart[id];
    let line = |head: &str, block: &Block, row| {
        let text = match &*chart.show_block(block) {
            "" => format!("{head};"),
            actions => format!("{head} {{ {actions} }}"),
        };
        Line { text: shorten(&text, 46), row, is_note: false }
    };
    let header = chart.show_header(id).into_iter().map(|text| Line::plain(shorten(&text, 46)));
    let of_hook = |hook: Hook| {
        chart.written_hooks(id, hook).map(move |block| line(hook.keyword(), block, None))
    };
    let hooks = header.chain(Hook::ALL.into_iter().flat_map(of_hook));
    let staying = state.rows.iter().filter(|&&row| chart[row].targets.is_empty());
    let mut lines: Vec<Line> = hooks
        .chain(staying.map(|&row| line(&chart.show_row(row), &chart[row].block, Some(row))))
        .collect();
    if lines.len() > MAX_LINES {
        let hidden = lines.split_off(MAX_LINES - 1).len();
        lines.push(Line::plain(format!("and {hidden} more")));
    }
    lines.extend(note(chart, id));
    lines
}

impl Line {
    fn plain(text: String) -> Self {
        Self { text, row: None, is_note: false }
    }
}

fn note(chart: &Chart, state: StateId) -> impl Iterator<Item = Line> {
    const COLUMNS: usize = 32;
    let paragraphs = chart[state].appearance.note.iter().flat_map(|note| note.lines());
    let mut lines = Vec::from_iter(paragraphs.flat_map(|text| wrapped(text, COLUMNS)));
    if lines.len() > MAX_LINES {
        let rest = lines.split_off(MAX_LINES - 1).join(" ");
        lines.push(rest);
    }
    lines.into_iter().map(|text| Line {
        text: shorten(&text, 2 * COLUMNS),
        row: None,
        is_note: true,
    })
}

/// `text` broken at spaces, into lines of at most `columns` where its words allow.
fn wrapped(text: &str, columns: usize) -> Vec<String> {
    let options = textwrap::Options::new(columns)
        .word_separator(WordSeparator::AsciiSpace)
        .wrap_algorithm(WrapAlgorithm::FirstFit)
        .break_words(false)
        .word_splitter(WordSplitter::NoHyphenation);
    textwrap::wrap(text, options).into_iter().map(String::from).collect()
}

/// `label`, and then ever smaller forms of it.
pub fn forms_of(label: &str) -> Vec<String> {
    let narrower = [0.7, 0.45, 0.3].map(|share| (label.width() as f32 * share) as usize);
    let wraps = narrower
        .into_iter()
        .filter(|&columns| columns >= 4)
        .map(|it| wrapped(label, it).join("\n"));
    let cuts =
        [18, 10, 5].into_iter().filter(|&it| it < label.width()).map(|it| shorten(label, it));
    let mut forms = Vec::from_iter(
        [label.to_owned()].into_iter().chain(wraps).chain(cuts).chain(["…".to_owned()]),
    );
    forms.dedup();
    forms
}

/// The states and rows whose text is too long to be shown whole.
pub fn shortened(chart: &Chart, diagram: &Diagram) -> impl Iterator<Item = Span> {
    let is_cut = |text: &str| text.ends_with('…');
    let states = chart.state_ids().filter(move |&state| {
        let Node { title, lines, .. } = node(chart, state, Detail::Full);
        is_cut(&title)
            || lines.get(MAX_LINES - 1).is_some_and(|it| it.row.is_none() && !it.is_note)
            || lines.iter().any(|line| is_cut(&line.text))
    });
    let rows = chart.written_row_ids().filter(move |&row| {
        !chart[row].targets.is_empty() && is_cut(&shorten(&described(chart, row), 40))
    });
    let rows =
        rows.chain(diagram.arrows.iter().filter(|it| it.is_label_cut()).filter_map(|it| it.row));
    states.map(|state| chart[state].decl.name_span).chain(rows.map(|row| chart[row].span))
}

/// The text on the arrow of `row`.
pub fn label(chart: &Chart, row: RowId, detail: Detail) -> String {
    let label = described(chart, row);
    match detail {
        Detail::Full => shorten(&label, 40) + &effect(chart, row),
        Detail::Short => shorten(label.strip_prefix("when ").unwrap_or(&label), 18),
        Detail::Bare => String::new(),
    }
}

/// `2: hit [health > 0]`: its place among the transitions that it competes with, its trigger and its guard.
fn described(chart: &Chart, id: RowId) -> String {
    let row = &chart[id];
    let competes = |other: &&RowId| {
        let other = &chart[**other];
        other.trigger == row.trigger
            || other.trigger.signals().iter().any(|it| row.trigger.signals().contains(it))
    };
    let mut rivals =
        Vec::from_iter(chart[row.source].rows.iter().take(MAX_NUMBERED).filter(competes));
    rivals.sort_by_key(|&&rival| !chart[rival].is_priority);
    let place = rivals.iter().position(|&&rival| rival == id).filter(|_| rivals.len() > 1);
    let order = place.map(|place| format!("{}: ", place + 1)).unwrap_or_default();

    let label = chart.arrow_label(id);
    let guard =
        row.guard_span.filter(|_| row.trigger != Trigger::When).map(|span| chart.excerpt(span));
    let around_guard = guard.as_deref().and_then(|guard| match row.trigger.signals() {
        [Signal::Tick] => Some((String::new(), guard, label.strip_prefix(guard)?)),
        _ => label
            .split_once(&format!(" if {guard}"))
            .map(|(trigger, hold)| (format!("{trigger} "), guard, hold)),
    });
    match around_guard {
        Some((trigger, guard, hold)) => format!("{order}{trigger}[{guard}]{hold}"),
        None => order + &label,
    }
}

/// The actions of `row` if they are short, or else a mark that it has some.
fn effect(chart: &Chart, row: RowId) -> String {
    match chart.show_block(&chart[row].block) {
        actions if actions.is_empty() => actions,
        actions if fits_on_an_arrow(&actions) => format!(" / {actions}"),
        _ => " / {…}".to_owned(),
    }
}

/// Whether a transition's `actions` are short enough to be written out in its label.
pub fn fits_on_an_arrow(actions: &str) -> bool {
    actions.width() <= 14
}

/// `text` as a line of a box that is `width` wide.
pub fn fitted(text: &str, width: f32) -> String {
    shorten(text, ((width - 2.0 * INSET) / CODE_ADVANCE) as usize)
}

/// `text` on one line of at most `columns`.
fn shorten(text: &str, columns: usize) -> String {
    let flat = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    if text.width() <= columns {
        return flat.collect();
    }
    let mut used = 0;
    let fitting = flat.take_while(|c| {
        used += c.width().unwrap_or(0);
        used < columns
    });
    fitting.chain(['…']).collect()
}
