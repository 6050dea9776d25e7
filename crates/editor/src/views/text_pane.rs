//! The chart's text, to read and to type in.

use std::sync::Arc;

use egui::text::{CCursor, CCursorRange, CharIndex, LayoutJob};
use egui::text_edit::TextEditOutput;
use egui::{
    Align2, Event, EventFilter, Frame, Galley, Id, Key, Margin, Rect, ScrollArea, Shape, Stroke,
    TextBuffer, TextEdit, Ui, pos2,
};
use fsm_chart::{LineIndex, Span};
use fsm_ui::theme::Palette;

use super::highlight::{FONT, highlight};
use super::text_completion::{Reply, TextCompletion};
use super::{Action, View, colour_of, explain_for_text};
use crate::model::{PlainText, UndoGroup};

/// In seconds. Typing after a longer pause is undone on its own.
const PAUSE: f64 = 1.0;
const GUTTER: i8 = 40;

#[derive(Default)]
pub struct TextPane {
    shown: Option<HighlightedText>,
    scroll_target: Option<ScrollTarget>,
    /// The cursor's character, as the selection last followed it.
    cursor: Option<usize>,
    undo_group: u64,
    last_key: f64,
    completion: Option<TextCompletion>,
}

/// One version of the text, in one theme's colours.
struct HighlightedText {
    plain: PlainText,
    is_dark: bool,
    job: LayoutJob,
}

enum ScrollTarget {
    Selection,
    /// The cursor goes there too.
    Place(Span),
}

impl TextPane {
    pub fn reveal_selection(&mut self) {
        self.scroll_target = Some(ScrollTarget::Selection);
    }

    pub fn jump_to(&mut self, span: Span) {
        self.scroll_target = Some(ScrollTarget::Place(span));
    }

    pub fn show(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let document = view.session.document();
        let drawing = view.session.drawing();
        let is_dark = ui.visuals().dark_mode;
        let is_new = self.shown.is_none();
        if is_new {
            self.reveal_selection();
        }
        let shown = self.shown.take();
        let shown =
            shown.filter(|it| Arc::ptr_eq(it.plain.document(), document) && it.is_dark == is_dark);
        let shown = shown.unwrap_or_else(|| {
            let plain = PlainText::new(document);
            HighlightedText { job: highlight(ui, plain.text(), drawing), plain, is_dark }
        });
        Frame::new().fill(Palette::of(ui).canvas).corner_radius(6).show(ui, |ui| {
            let area = ScrollArea::both().auto_shrink(false).animated(false);
            let area = if is_new { area.scroll_offset(egui::Vec2::ZERO) } else { area };
            area.show(ui, |ui| self.text(ui, view, &shown));
        });
        self.shown = Some(shown);
    }

    fn text(
        &mut self,
        ui: &mut Ui,
        view: &mut View<'_>,
        HighlightedText { plain, job, .. }: &HighlightedText,
    ) {
        let backdrop = ui.painter().add(Shape::Noop);
        let drawing = view.session.drawing();
        let mut typed = plain.text().to_owned();
        // egui asks several times a frame, and even to find a galley in its cache takes long.
        let mut latest: Option<Arc<Galley>> = None;
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, _: f32| {
            if let Some(galley) = latest.as_ref().filter(|it| it.text() == text.as_str()) {
                return galley.clone();
            }
            let is_known = text.as_str() == plain.text();
            let job = if is_known { job.clone() } else { highlight(ui, text.as_str(), drawing) };
            latest.insert(ui.fonts_mut(|fonts| fonts.layout_job(job))).clone()
        };
        let margin = Margin { left: GUTTER, right: 8, top: 6, bottom: 6 };
        let id = Id::unique("text");
        let reply = self.completion.as_mut().and_then(|completion| completion.take_keys(ui));
        let tabs =
            if ui.memory(|memory| memory.has_focus(id)) { take_tabs(ui) } else { Vec::new() };
        let edit = TextEdit::multiline(&mut typed).id(id).font(FONT);
        let escape = self.completion.is_some();
        let edit = edit.event_filter(EventFilter {
            tab: true,
            horizontal_arrows: true,
            vertical_arrows: true,
            escape,
        });
        let edit = edit.frame(Frame::new().inner_margin(margin)).min_size(ui.available_size());
        let mut output = edit.desired_width(f32::INFINITY).layouter(&mut layouter).show(ui);
        let response = output.response.response.clone().accessible_name("Chart text");
        if let Some(range) = output.cursor_range.filter(|_| !tabs.is_empty()) {
            let mut ends = [range.secondary, range.primary].map(|end| end.index.0);
            tabs.into_iter().for_each(|has_shift| plain.tab(&mut typed, &mut ends, has_shift));
            put_cursor(
                &mut output,
                CCursorRange::two(CCursor::new(ends[0]), CCursor::new(ends[1])),
            );
        }

        let page = Page {
            galley: &output.galley.clone(),
            corner: output.galley_pos,
            lines: LineIndex::new(plain.document().text()),
        };
        page.number_lines(ui);
        let selected = selected_spans(view);
        let band = |&span: &Span| {
            let rect = Rect::from_x_y_ranges(ui.clip_rect().x_range(), page.rect(span).y_range());
            Shape::rect_filled(rect, 0.0, Palette::of(ui).selected.gamma_multiply(0.13))
        };
        ui.painter().set(backdrop, Shape::Vec(selected.iter().map(band).collect()));
        for problem in &plain.document().problems {
            let rect = page.rect(page.first_line_of(problem.span)).expand2(egui::vec2(1.0, 0.0));
            ui.painter().hline(
                rect.x_range(),
                rect.bottom(),
                Stroke::new(1.5, colour_of(problem, ui)),
            );
            if response.hover_pos().is_some_and(|pointer| rect.expand(2.0).contains(pointer)) {
                response.clone().on_hover_ui_at_pointer(|ui| explain_for_text(ui, problem));
            }
        }

        match self.scroll_target.take() {
            Some(ScrollTarget::Selection) => {
                selected.first().into_iter().for_each(|&span| page.reveal(ui, span));
            }
            Some(ScrollTarget::Place(span)) => {
                let [start, end] = [span.start, span.end].map(|at| CCursor::new(plain.char_at(at)));
                self.cursor = Some(end.index.0);
                put_cursor(&mut output, CCursorRange::two(start, end));
                response.request_focus();
                page.reveal(ui, span);
            }
            None => {
                self.complete(ui, view, reply, typed != plain.text(), &mut typed, &mut output);
                self.take_input(view, plain, typed, &mut output);
            }
        }
    }

    /// Offers names while a word is being typed, and writes the one that is accepted into `typed`.
    fn complete(
        &mut self,
        ui: &Ui,
        view: &View<'_>,
        reply: Option<Reply>,
        has_changed: bool,
        typed: &mut String,
        output: &mut TextEditOutput,
    ) {
        let cursor = output.cursor_range.map(|range| range.primary.index.0);
        if has_changed {
            self.completion =
                cursor.and_then(|cursor| TextCompletion::new(view.document(), typed, cursor));
        }
        let Some(completion) = self.completion.take() else { return };
        let word = completion.word.clone();
        let corner = output.galley.pos_from_cursor(CCursor::new(word.start)).left_bottom()
            + output.galley_pos.to_vec2();
        let (clicked, is_pointed_at) = completion.show(ui, corner);
        match reply.or(clicked) {
            Some(Reply::Accepted(name)) => {
                typed.delete_char_range(CharIndex(word.start)..CharIndex(word.end));
                typed.insert_text(&name, CharIndex(word.start));
                let end = CCursorRange::one(CCursor::new(word.start + name.chars().count()));
                put_cursor(output, end);
                output.cursor_range = Some(end);
                output.response.request_focus();
            }
            None if is_pointed_at && !output.response.has_focus() || cursor == Some(word.end) => {
                self.completion = Some(completion);
            }
            _ => {}
        }
    }

    fn take_input(
        &mut self,
        view: &mut View<'_>,
        plain: &PlainText,
        mut typed: String,
        output: &mut TextEditOutput,
    ) {
        let cursor = output.cursor_range.map(|range| range.primary.index.0);
        if typed != plain.text() {
            let cursor = cursor.unwrap_or(0);
            let added = plain.indent(&mut typed, cursor);
            if added > 0 {
                put_cursor(output, CCursorRange::one(CCursor::new(cursor + added)));
            }
            let now = output.response.ctx.input(|input| input.time);
            self.undo_group += u64::from(now > self.last_key + PAUSE || added > 0);
            self.last_key = now;
            view.actions.push(Action::Type(plain.with_change(&typed), UndoGroup(self.undo_group)));
        } else if let Some(at) =
            cursor.filter(|_| cursor != self.cursor || output.response.clicked())
        {
            self.cursor = cursor;
            view.actions.push(Action::PutCursor(plain.offset_of_char(at)));
        }
    }
}

/// Takes the presses of Tab from egui, which would replace the selection. Says which had Shift.
fn take_tabs(ui: &Ui) -> Vec<bool> {
    ui.input_mut(|input| {
        let is_tab = |it: &mut Event| matches!(it, Event::Key { key: Key::Tab, pressed: true, .. });
        let tabs = input.events.extract_if(.., is_tab);
        tabs.map(|tab| matches!(tab, Event::Key { modifiers, .. } if modifiers.shift)).collect()
    })
}

fn put_cursor(output: &mut TextEditOutput, range: CCursorRange) {
    output.state.cursor.set_char_range(Some(range));
    output.state.clone().store(&output.response.ctx, output.response.id);
}

fn selected_spans(view: &View<'_>) -> Vec<Span> {
    let chart = &view.document().chart;
    let selection = view.session.selection();
    let states = selection.roots(chart).into_iter().map(|state| chart[state].decl.span);
    let all = states.chain(selection.rows.iter().map(|&row| chart[row].span));
    all.filter(|&span| !view.session.is_stale() && view.document().holds(span)).collect()
}

/// Where the text lies on the screen. Nothing wraps, so each line is one transition.
struct Page<'a> {
    galley: &'a Galley,
    corner: egui::Pos2,
    lines: LineIndex<'a>,
}

impl Page<'_> {
    fn first_line_of(&self, span: Span) -> Span {
        Span::new(span.start, span.end.min(self.lines.line_around(span.start).end).max(span.start))
    }

    fn rect(&self, span: Span) -> Rect {
        let [start, end] = [span.start, span.end].map(|offset| {
            let place = self.lines.place(offset);
            let rows = &self.galley.rows;
            let Some(row) = rows.get(place.line - 1).or(rows.last()) else { return Rect::ZERO };
            let x = row.pos.x + row.x_offset(CharIndex(place.column - 1));
            Rect::from_x_y_ranges(x..=x + 2.0, row.rect().y_range())
        });
        start.union(end).translate(self.corner.to_vec2())
    }

    fn reveal(&self, ui: &Ui, span: Span) {
        let rect = self.rect(span);
        let view = ui.clip_rect();
        let top = rect.with_max_y(rect.bottom().min(rect.top() + 0.8 * view.height()));
        // Deep in a chart, the indentation alone may fill the pane.
        let line = self.rect(Span::at(span.start)).left();
        if line < view.left() || line > view.center().x {
            ui.scroll_with_delta(egui::vec2(view.left() + 0.25 * view.width() - line, 0.0));
        }
        if !view.y_range().contains(top.top()) || !view.y_range().contains(top.bottom()) {
            ui.scroll_with_delta(egui::vec2(0.0, view.center().y - top.center().y));
        }
    }

    fn number_lines(&self, ui: &Ui) {
        let rows = &self.galley.rows;
        let view = ui.clip_rect().translate(-self.corner.to_vec2());
        let first = rows.partition_point(|row| row.rect().bottom() < view.top());
        let colour = Palette::of(ui).muted.gamma_multiply(0.7);
        for (row, number) in
            rows[first..].iter().zip(first + 1..).take_while(|(row, _)| row.pos.y < view.bottom())
        {
            let at = pos2(self.corner.x - 10.0, self.corner.y + row.pos.y);
            ui.painter().text(at, Align2::RIGHT_TOP, number, FONT, colour);
        }
    }
}
