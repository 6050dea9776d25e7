//! What the game has drawn for its agents, and the menu that hides some of it.

use std::collections::BTreeSet;

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::emath::TSTransform;
use egui::{
    Color32, Mesh, Painter, PopupCloseBehavior, Pos2, Rect, RichText, Stroke, Ui, UiBuilder, Vec2,
};
use fsm_record::Shape;
use fsm_ui::theme::Palette;

use super::View;

/// With no more agents than this, all have their drawings shown unasked.
const FEW_AGENTS: usize = 4;
const MAX_AGENTS: usize = 1000;
/// In points. Shapes that reach further are wrong, and would not be drawn right.
const MAX_COORDINATE: f32 = 1e7;

#[derive(Default)]
pub struct Drawings {
    hidden: BTreeSet<String>,
    is_of_all_agents: Option<bool>,
}

/// A text that is still to be written where there is room.
pub type Caption = (String, Pos2, Color32);

impl Drawings {
    fn is_of_all_agents(&self, view: &View) -> bool {
        self.is_of_all_agents.unwrap_or(view.session.agent_list().in_order().len() <= FEW_AGENTS)
    }

    /// Those of the selected agent, and more faintly those of pinned agents or of all.
    pub fn paint(
        &self,
        ui: &Ui,
        view: &View,
        painter: &Painter,
        to_screen: TSTransform,
    ) -> Vec<Caption> {
        let session = view.session;
        let categories = session.recording().drawing_categories();
        let selected = view.agent.id();
        let is_of_all = self.is_of_all_agents(view);
        let members = session
            .crowd()
            .members()
            .iter()
            .map(|member| member.agent)
            .take_while(|_| !categories.is_empty());
        let others =
            members.filter(|&agent| agent != selected && (is_of_all || session.is_pinned(agent)));
        let mut captions = Vec::new();
        for id in others.take(MAX_AGENTS).chain([selected]) {
            let moment =
                session.recording().agent(id).and_then(|agent| agent.at(view.playback.cursor()));
            for (category, shape) in
                moment.iter().flat_map(|it| it.drawings()).filter(|it| !self.hidden.contains(it.0))
            {
                let place = categories.iter().position(|&it| it == category).unwrap_or(0);
                let colour =
                    colour(ui, place).gamma_multiply(if id == selected { 1.0 } else { 0.4 });
                captions.extend(paint(painter, to_screen, shape, colour).flatten());
            }
        }
        captions
    }

    /// In the top left corner of `world`, if there are any.
    pub fn menu(&mut self, ui: &mut Ui, view: &View, world: Rect) {
        let categories = view.session.recording().drawing_categories();
        if categories.is_empty() {
            return;
        }
        let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let corner = &mut ui.new_child(UiBuilder::new().max_rect(world.shrink(4.0)));
        MenuButton::new("Drawings").config(config).ui(corner, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            egui::ScrollArea::vertical().max_height(420.0).show(ui, |ui| {
                for (place, category) in categories.into_iter().enumerate() {
                    let mut is_shown = !self.hidden.contains(category);
                    if ui
                        .checkbox(&mut is_shown, RichText::new(category).color(colour(ui, place)))
                        .changed()
                        && !self.hidden.remove(category)
                    {
                        self.hidden.insert(category.to_owned());
                    }
                }
            });
            if view.session.agent_list().is_crowd() {
                ui.separator();
                let mut is_of_all = self.is_of_all_agents(view);
                if ui.checkbox(&mut is_of_all, "Of all agents").changed() {
                    self.is_of_all_agents = Some(is_of_all);
                }
            }
        });
    }
}

fn colour(ui: &Ui, category: usize) -> Color32 {
    let Palette { selected, literal, success, keyword, error, text, .. } = Palette::of(ui);
    let colours = [selected, literal, success, keyword, error, text];
    colours[category % colours.len()]
}

/// `None` if `shape` has a point that cannot be drawn.
fn paint(
    painter: &Painter,
    to_screen: TSTransform,
    shape: Shape,
    colour: Color32,
) -> Option<Option<Caption>> {
    const ARC_STEPS: u32 = 32;
    let at = |point: [f32; 2]| {
        Some(to_screen * Pos2::from(point)).filter(|it| it.to_vec2().length() < MAX_COORDINATE)
    };
    let length = |length: f32| {
        Some(length * to_screen.scaling).filter(|it| (0.0..MAX_COORDINATE).contains(it))
    };
    let stroke = Stroke::new(1.5, colour);
    let outline = Stroke::new(1.0, colour.gamma_multiply(0.6));
    match shape {
        Shape::Line(from, to) => _ = painter.line_segment([at(from)?, at(to)?], stroke),
        Shape::Arrow(from, to) if from != to => {
            fsm_ui::paint_arrow(painter, vec![at(from)?, at(to)?], stroke, 8.0);
        }
        Shape::Circle(centre, radius) => {
            _ = painter.circle_stroke(at(centre)?, length(radius)?, outline);
        }
        Shape::Cone { origin, direction, angle, range } => {
            let tip = at(origin)?;
            let range = length(range)?;
            let heading =
                Some(Vec2::from(direction).angle()).filter(|it| (it + angle).is_finite())?;
            let angle = angle.clamp(0.0, std::f32::consts::TAU);
            let arc = (0..=ARC_STEPS).map(|step| {
                tip + range * Vec2::angled(heading + angle * (step as f32 / ARC_STEPS as f32 - 0.5))
            });
            let points = Vec::from_iter([tip].into_iter().chain(arc));
            let mut fan = Mesh::default();
            points.iter().for_each(|&point| fan.colored_vertex(point, colour.gamma_multiply(0.12)));
            (1..=ARC_STEPS).for_each(|step| fan.add_triangle(0, step, step + 1));
            painter.add(fan);
            painter.add(egui::Shape::closed_line(points, outline));
        }
        Shape::Path(points) => {
            let points = points.into_iter().map(at).collect::<Option<Vec<_>>>()?;
            painter.extend(
                points.array_windows().map(|&ends| egui::Shape::line_segment(ends, stroke)),
            );
            painter
                .extend(points.iter().map(|&point| egui::Shape::circle_filled(point, 2.5, colour)));
        }
        Shape::Text(point, text) => return Some(Some((text, at(point)?, colour))),
        _ => {}
    }
    Some(None)
}
