//! The lanes of states: the selected agent's, its other course, and those of pinned agents with the messages
//! between them.

use egui::{
    Align2, Color32, FontId, Painter, Rect, Role, Sense, Stroke, Ui, WidgetInfo, pos2, vec2,
};
use fsm_chart::{StateId, StateKind};
use fsm_record::{AgentId, Entry, Recording};
use fsm_ui::theme::Palette;

use super::axis::{self, Axis};
use super::text::{name_in, one_line, shortened};
use super::{OtherCourse, Styles, View, marks};
use crate::model::lanes::Block;
use crate::model::names::Name;
use crate::model::{Command, History, activity};

pub const PIN_WIDTH: f32 = 18.0;

/// One region of one agent.
#[derive(Clone)]
pub struct Lane<'a> {
    name: Name,
    region: StateId,
    history: &'a History,
    recording: &'a Recording,
    styles: &'a Styles,
    /// Whose name it has, when it is the first of an agent among several.
    pub agent: Option<AgentId>,
}

/// From the top down.
pub fn all<'a>(view: &View<'a>) -> Vec<Lane<'a>> {
    let session = view.session;
    let selected = Some(session.history()).filter(|history| !session.is_pinned(history.agent()));
    let mut lanes = Vec::new();
    for history in selected.into_iter().chain(session.pinned()) {
        let agent = Some(history.agent()).filter(|_| !session.pinned().is_empty());
        let title = agent.map(|agent| view.agent_title(agent));
        let first = lanes.len();
        lanes.extend(of_agent(history, session.recording(), view.styles, title.as_deref()));
        lanes.get_mut(first).into_iter().for_each(|lane| lane.agent = agent);
        if let Some(OtherCourse { name, session, styles, .. }) =
            view.other_course.filter(|_| history.agent() == view.agent.id())
        {
            lanes.extend(of_agent(session.history(), session.recording(), styles, Some(name)));
        }
    }
    lanes
}

/// The first goes by `title`, if there is one. The machine has none when it holds one parallel state throughout.
fn of_agent<'a>(
    history: &'a History,
    recording: &'a Recording,
    styles: &'a Styles,
    title: Option<&str>,
) -> Vec<Lane<'a>> {
    let Some(chart) = recording.chart(history.chart_id()) else { return Vec::new() };
    let is_constant = matches!(chart[StateId::ROOT].children[..], [only] if chart[only].kind == StateKind::Parallel);
    let lanes = chart.regions().skip(is_constant.into()).enumerate().map(|(place, region)| {
        let name = match title.filter(|_| place == 0) {
            Some(title) => Name::plain(title),
            None if region == StateId::ROOT => Name::plain("State"),
            None => styles[&history.chart_id()].names[region].clone(),
        };
        Lane { name, region, history, recording, styles, agent: None }
    });
    lanes.collect()
}

/// The button that pins `agent`.
pub fn pin(ui: &Ui, view: &mut View, agent: AgentId, place: Rect) {
    let is_pinned = view.session.is_pinned(agent);
    let words = format!("{} {}", if is_pinned { "Unpin" } else { "Pin" }, view.agent_title(agent));
    let response =
        ui.interact(place, ui.scope_id().with(("pin", agent, place.top() as i32)), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &words));
    let palette = Palette::of(ui);
    let colour = match (is_pinned, response.hovered()) {
        (true, _) => palette.accent,
        (false, true) => palette.text,
        (false, false) => palette.muted.gamma_multiply(0.6),
    };
    ui.painter().text(
        place.center(),
        Align2::CENTER_CENTER,
        "📌",
        FontId::proportional(12.0),
        colour,
    );
    if response.on_hover_text(words).clicked() {
        view.send(Command::TogglePin(agent));
    }
}

impl Lane<'_> {
    /// `place` is its place among the lanes.
    pub fn show(
        &self,
        ui: &Ui,
        view: &mut View,
        axis: Axis,
        place: usize,
        [gutter, strip]: [Rect; 2],
    ) {
        self.label(ui, view, gutter);
        let palette = Palette::of(ui);
        let painter = ui.painter_at(strip);
        let response =
            ui.interact(strip, ui.scope_id().with(("lane", place)), Sense::CLICK | Sense::DRAG);
        response
            .widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("Lane {}", self.name)));
        axis.interact(ui, &response, view);

        painter.rect_filled(strip, 3.0, palette.canvas);
        let blocks = view.blocks(self.history, self.region, axis);
        let placed = axis.blocks(strip, &blocks, |block| (block.from, block.until));
        for &(block, rect) in &placed {
            let (name, colour) = self.fill(ui, &painter, block, rect);
            if rect.width() < axis::MIN_LABELLED_WIDTH {
                continue;
            }
            let font = FontId::proportional(12.5);
            let room = rect.width() - 7.0;
            let label =
                one_line(&painter, &shortened(&painter, &name, &font, room), font, colour, room);
            if (!label.elided && label.size().x < rect.width())
                || (block.stays == 1 && rect.width() > 30.0)
            {
                let place = Align2::LEFT_CENTER
                    .anchor_size(rect.left_center() + vec2(5.0, 0.0), label.size());
                if block.stays > 1 {
                    painter.rect_filled(place.expand2(vec2(2.0, 0.0)), 2.0, palette.card);
                }
                painter.galley(place.min, label, colour);
            }
        }

        let is_hovered = |rect: Rect| response.hover_pos().is_some_and(|it| rect.contains(it));
        if let Some((block, _)) = placed.iter().rfind(|(_, rect)| is_hovered(*rect)) {
            let what = match self.recording.chart(block.chart).filter(|_| block.stays == 1) {
                Some(chart) => chart.path(block.state),
                None => format!("{} short stays; zoom in to see them", block.stays),
            };
            response.on_hover_text_at_pointer(format!(
                "{what}\nticks {} to {}",
                block.from,
                block.until - 1
            ));
        }
    }

    /// A click on an agent's name selects it.
    fn label(&self, ui: &Ui, view: &mut View, mut gutter: Rect) {
        let palette = Palette::of(ui);
        let mut colour = palette.muted;
        if let Some(agent) = self.agent {
            let (name, button) = gutter.split_left_right_at_x(gutter.right() - PIN_WIDTH);
            gutter = name;
            pin(ui, view, agent, button);
            let response = ui.interact(name, ui.scope_id().with(("select", agent)), Sense::click());
            response.widget_info(|| {
                WidgetInfo::labeled(Role::Button, true, format!("Select {}", self.name))
            });
            colour = if agent == view.agent.id() { palette.accent } else { palette.text };
            if response.clicked() {
                view.send(Command::Select(agent));
            }
        }
        name_in(
            ui.painter(),
            gutter,
            Align2::LEFT_CENTER,
            &self.name,
            FontId::proportional(13.5),
            colour,
        );
    }

    /// Paints `block`, and gives the text for it with that text's colour.
    fn fill(&self, ui: &Ui, painter: &Painter, block: &Block, rect: Rect) -> (Name, Color32) {
        let style = &self.styles[&block.chart];
        let palette = Palette::of(ui);
        let swatch = style.colours.of(block.state, ui);
        if block.stays == 1 {
            painter.rect_filled(rect, 3.0, swatch.solid);
            return (style.names[block.state].clone(), swatch.on_solid);
        }
        axis::hatch(painter, rect, palette);
        (Name::plain(&format!("{} stays", block.stays)), palette.text)
    }
}

/// An arrow for each event that one of `lanes` sent to another. Each comes with its place.
pub fn messages(ui: &Ui, view: &View, axis: Axis, lanes: &[(Lane, Rect)]) {
    let palette = Palette::of(ui);
    let agents = || {
        lanes.iter().filter_map(|(lane, strip)| Some((lane.agent?, lane.history, strip.center().y)))
    };
    for ((sender, _, from), (receiver, history, to)) in
        agents().flat_map(|a| agents().map(move |b| (a, b)))
    {
        let from_sender =
            history.messages().iter().filter(|message| message.1 == sender && sender != receiver);
        let ticks = Vec::from_iter(from_sender.map(|message| message.0));
        for tick in marks::clusters(&ticks, axis).map(|cluster| cluster[0]) {
            let [tail, tip] = [from, to].map(|y| pos2(axis.x(tick), y));
            // Its outline sets it off from a lane of any colour.
            for (width, colour) in [(3.5, palette.canvas), (1.5, palette.text)] {
                fsm_ui::paint_arrow(
                    ui.painter(),
                    vec![tail, tip],
                    Stroke::new(width, colour),
                    5.0 + 1.5 * width,
                );
                ui.painter().circle_filled(tail, 1.0 + width, colour);
            }
            let words = || {
                let recording = view.session.recording();
                let sent = recording
                    .agent(receiver)
                    .into_iter()
                    .flat_map(|agent| agent.incidents(tick..=tick));
                let sent = sent.filter(
                    |noted| matches!(noted.entry, Entry::Send(_, _, by) if by == Some(sender)),
                );
                let events =
                    Vec::from_iter(sent.filter_map(|it| {
                        activity::show_call(recording.chart(it.chart)?, &it.entry)
                    }));
                format!(
                    "{} from {} to {} at tick {tick}",
                    events.join(", "),
                    view.agent_title(sender),
                    view.agent_title(receiver)
                )
            };
            let place = Rect::from_two_pos(tail, tip).expand(3.0);
            let response = ui.interact(
                place,
                ui.scope_id().with(("message", sender, receiver, tick)),
                Sense::hover(),
            );
            response.widget_info(|| WidgetInfo::labeled(Role::Image, true, words()));
            response.on_hover_ui_at_pointer(|ui| _ = ui.label(words()));
        }
    }
}
