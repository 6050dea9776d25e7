//! The world: its landmarks, every agent, and the selected one with its trail and what it is doing.

use egui::emath::TSTransform;
use egui::{
    Painter, Pos2, Rect, Response, Role, Sense, Shape, Stroke, StrokeKind, Ui, WidgetInfo, vec2,
};
use fsm_record::{Moment, Tick};
use fsm_ui::theme::Palette;
use fsm_ui::{Camera, Swatch};

use super::View;
use super::drawings::{Caption, Drawings};
use super::maximise::{self, Area};
use super::sprites::{Sprites, ground_colour};
use crate::model::extent::extent;
use crate::model::{Command, Member, moment};

const TRAIL_TICKS: Tick = 360;

/// With more agents than this, only the pinned ones have names.
const MAX_LABELLED: usize = 4;

#[derive(Default)]
pub struct World {
    camera: Camera,
    drawings: Drawings,
}

impl World {
    pub fn show(&mut self, ui: &mut Ui, view: &mut View) {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        let recording = view.session.recording();
        let cursor = view.playback.cursor();
        let palette = Palette::of(ui);
        let own = view.moment.clone();
        let position = own.as_ref().and_then(place);
        let caption = own.as_ref().and_then(moment::caption);
        let names = view.names.list(own.iter().flat_map(Moment::leaves)).to_string();
        let whereabouts = own.as_ref().and_then(moment::whereabouts).unwrap_or_default();
        response.widget_info(|| {
            WidgetInfo::labeled(Role::Image, true, format!("World, {names} at {whereabouts}"))
        });

        let bounds = recording
            .scene()
            .bounds
            .map(|[a, b]| Rect::from_two_pos(a.into(), b.into()))
            .filter(|it| it.is_finite() && it.is_positive());
        let field = bounds.unwrap_or_else(|| roamed(view));
        let to_screen = self.camera.update(
            ui,
            &response,
            extent(position.into_iter()).map_or(field, |own| field.union(own)),
            1e4,
        );
        painter.rect_filled(response.rect, 6.0, palette.canvas);
        ground(&painter, to_screen * field, palette);
        let mut sprites = Sprites::new(&painter, palette);
        for &[a, b] in &recording.scene().solids {
            sprites.solid(to_screen * Rect::from_two_pos(a.into(), b.into()));
        }
        let mut captions = self.drawings.paint(ui, view, &painter, to_screen);
        captions.extend(others(ui, view, &response, &painter, to_screen));
        for landmark in &recording.scene().landmarks {
            sprites.landmark(landmark, to_screen * Pos2::from(landmark.position));
        }

        trail(ui, view, &painter, to_screen);
        let original = view.session.original().and_then(|(original, _)| place(&original.moment()?));
        if let Some(at) = original.map(|position| to_screen * position) {
            painter.circle_stroke(at, 7.0, Stroke::new(2.0, palette.selected));
            captions.insert(0, ("original".to_owned(), at, palette.selected));
        }
        for (thing, at) in own.iter().flat_map(|own| things(view, own)) {
            sprites.thing(to_screen * at);
            captions.insert(0, (thing.to_owned(), to_screen * at, palette.text));
        }
        // The buttons come last, to be on top.
        sprites.reserve(Rect::from_min_size(
            response.rect.right_top() - vec2(30.0, 0.0),
            vec2(30.0, 30.0),
        ));
        if !recording.drawing_categories().is_empty() {
            sprites.reserve(Rect::from_min_size(response.rect.min, vec2(80.0, 30.0)));
        }
        if let Some(feet) = position
            .map(|position| to_screen * position)
            .filter(|&feet| response.rect.contains(feet))
            && let Some(own) = &own
        {
            let swatch = swatch(ui, view, own);
            let is_moving =
                view.agent.at(cursor.saturating_sub(1)).as_ref().and_then(place) != position;
            if view.session.agent_list().is_crowd() {
                sprites.halo(feet);
            }
            sprites.figure(feet, swatch, is_moving);
            sprites.bubble(feet, &names, caption.as_deref(), swatch);
        }
        captions.iter().for_each(|(text, at, colour)| sprites.tag(text, *at, *colour));
        let whereabouts = match (view.session.agent_list().is_crowd(), position) {
            (false, _) => whereabouts,
            (true, Some(_)) => format!("{}: {whereabouts}", view.agent_title(view.agent.id())),
            (true, None) => format!("{}: no position", view.agent_title(view.agent.id())),
        };
        let room = (to_screen * field).intersect(response.rect).shrink2(vec2(8.0, 6.0));
        sprites.footnote(whereabouts, room);
        self.drawings.menu(ui, view, response.rect);
        maximise::corner_button(ui, view, Area::World, response.rect);
    }
}

/// A dot for each agent but the selected one. A click selects the nearest. Gives the names to put beside them.
fn others(
    ui: &Ui,
    view: &mut View,
    response: &Response,
    painter: &Painter,
    to_screen: TSTransform,
) -> Vec<Caption> {
    const REACH: f32 = 10.0;
    let palette = Palette::of(ui);
    let members = view.session.crowd().members();
    let selected = view.agent.id();
    let dots = members.iter().filter(|member| member.agent != selected);
    let dots = dots.filter_map(|member| Some((member, to_screen * member.position?)));
    let dots: Vec<(&Member, Pos2)> = dots.filter(|(_, at)| response.rect.contains(*at)).collect();
    let radius = (0.14 * (response.rect.area() / dots.len().max(1) as f32).sqrt()).clamp(1.5, 5.0);
    let mut shapes = Vec::with_capacity(dots.len());
    for of_one_chart in dots.chunk_by(|a, b| a.0.chart == b.0.chart) {
        let colours = &view.styles[&of_one_chart[0].0.chart].colours;
        shapes.extend(of_one_chart.iter().map(|(member, at)| {
            let colour = colours.solid(member.state(), ui).gamma_multiply(0.8);
            Shape::circle_filled(*at, radius, colour)
        }));
    }
    painter.extend(shapes);
    let named = dots.iter().filter(|(member, _)| {
        members.len() <= MAX_LABELLED || view.session.is_pinned(member.agent)
    });
    let names =
        named.map(|(member, at)| (view.agent_title(member.agent), *at, palette.muted)).collect();

    let pointer = response.interact_pointer_pos().or(response.hover_pos());
    let Some(pointer) = pointer.filter(|_| !response.dragged()) else { return names };
    let near = dots.iter().filter(|(_, at)| at.distance(pointer) < REACH);
    let nearest = near.min_by(|a, b| a.1.distance(pointer).total_cmp(&b.1.distance(pointer)));
    let Some(&(member, at)) = nearest else { return names };
    painter.circle_stroke(at, radius + 2.5, Stroke::new(1.5, palette.text));
    let states = view.styles[&member.chart].names.list(member.stays.iter().map(|stay| stay.state));
    let hovered = response.clone().on_hover_cursor(egui::CursorIcon::PointingHand);
    hovered.on_hover_text_at_pointer(format!("{}: {states}", view.agent_title(member.agent)));
    if response.clicked() {
        view.send(Command::Select(member.agent));
    }
    names
}

fn things<'a>(view: &View, own: &'a Moment) -> Vec<(&'a str, Pos2)> {
    let placed = |thing| Some((thing, moment::place_of(thing, own)?.into()));
    moment::things(view.session, own).filter_map(placed).collect()
}

fn place(moment: &Moment) -> Option<Pos2> {
    moment.position().map(Pos2::from)
}

fn swatch(ui: &Ui, view: &View, moment: &Moment) -> Swatch {
    let state = moment.leaves().next().unwrap_or(fsm_chart::StateId::ROOT);
    view.styles[&moment.chart_id()].colours.of(state, ui)
}

/// For a scene with no bounds: the landmarks, the crowd and the agent's whole path.
fn roamed(view: &View) -> Rect {
    let [xs, ys] = ["x", "y"].map(|axis| view.agent.outline(axis, view.agent.life(), 1000));
    let path = xs.iter().zip(&ys).flat_map(|(x, y)| [(x.low, y.low), (x.high, y.high)]);
    let path = path.map(|(x, y)| Pos2::new(x.value as f32, y.value as f32));
    let landmarks = view
        .session
        .recording()
        .scene()
        .landmarks
        .iter()
        .map(|landmark| Pos2::from(landmark.position));
    let crowd = view.session.crowd().members().iter().filter_map(|member| member.position);
    let earlier = view.session.agent_list().extent().into_iter().flat_map(|it| [it.min, it.max]);
    let [path, crowd] =
        [extent(path), extent(crowd)].map(|it| it.into_iter().flat_map(|it| [it.min, it.max]));
    let all = path.chain(crowd).chain(earlier).chain(landmarks.filter(|it| it.is_finite()));
    let extent = all.map(Rect::from_pos).reduce(Rect::union).unwrap_or(Rect::ZERO);
    extent.expand((0.15 * extent.size().max_elem()).max(1.0))
}

fn ground(painter: &Painter, field: Rect, palette: Palette) {
    const SQUARES: u8 = 16;
    painter.rect(
        field,
        4.0,
        ground_colour(palette),
        Stroke::new(1.0, palette.rule),
        StrokeKind::Outside,
    );
    let side = field.size().max_elem() / f32::from(SQUARES);
    let crossings = (1..SQUARES)
        .flat_map(|x| (1..SQUARES).map(move |y| field.min + side * vec2(x.into(), y.into())));
    for crossing in crossings.filter(|&crossing| field.shrink(1.0).contains(crossing)) {
        painter.circle_filled(crossing, 1.0, palette.rule);
    }
}

fn trail(ui: &Ui, view: &View, painter: &Painter, to_screen: TSTransform) {
    let cursor = view.playback.cursor();
    let mut last = None;
    for tick in cursor.saturating_sub(TRAIL_TICKS)..=cursor {
        let moment = view.agent.at(tick);
        let here = moment.as_ref().and_then(place);
        if let (Some(from), Some(to), Some(moment)) = (last, here, moment)
            && from != to
        {
            let freshness = 1.0 - (cursor - tick) as f32 / TRAIL_TICKS as f32;
            let colour = swatch(ui, view, &moment).solid.gamma_multiply(0.08 + 0.7 * freshness);
            painter.line_segment([to_screen * from, to_screen * to], Stroke::new(1.8, colour));
        }
        last = here;
    }
}
