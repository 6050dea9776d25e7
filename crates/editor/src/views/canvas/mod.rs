//! The canvas: the shared picture, with the pointer's gestures on it.

mod gesture;
mod hit;
mod menu;
mod overlay;

use std::sync::Arc;

use egui::emath::TSTransform;
use egui::{
    CursorIcon, Id, Key, Modifiers, PointerButton, Pos2, Rect, Response, Role, Sense, Ui,
    UiBuilder, Vec2, WidgetInfo, vec2,
};
use fsm_chart::StateId;
use fsm_chart::model::Symbol;
use fsm_layout::metrics::TITLE_HEIGHT;
use fsm_ui::theme::Palette;
use fsm_ui::{Camera, Picture};
use gesture::{GRID, Gesture, Stroke};
use hit::Hit;
use overlay::Overlay;

use super::{Action, View};
use crate::commands::Command;
use crate::model::Drawing;
use fsm_ide::edit::{Document, Edit, Field, Selection};

/// Zoomed out, even text too small to read shows what a box holds.
const MIN_TEXT: f32 = 4.0;

#[derive(Default)]
pub struct Canvas {
    camera: Camera,
    drag: Option<Drag>,
    /// In the picture: where the pointer is, or its menu was opened, or else the middle of the view.
    spot: Pos2,
    renaming: Option<Renaming>,
    /// The user has asked to see everything, however small.
    is_overview: bool,
    scroll: Option<ScrollMode>,
    /// The states that were lit on the last frame.
    active: Vec<StateId>,
}

/// How the view is to come to the selection.
#[derive(Clone, Copy)]
enum ScrollMode {
    Reveal,
    /// With no change of scale.
    Pan,
}

struct Drag {
    gesture: Gesture,
    from: Pos2,
    /// The text whose ids the gesture has.
    document: Arc<Document>,
}

struct Renaming {
    state: StateId,
    has_begun: bool,
    /// Where Enter takes the keyboard.
    next: Option<Field>,
}

impl Canvas {
    pub fn camera(&mut self) -> &mut Camera {
        &mut self.camera
    }

    /// Keeps the view still through the change that follows.
    pub fn hold(&mut self) {
        self.camera.hold();
    }

    pub fn reveal_selection(&mut self) {
        self.scroll = Some(ScrollMode::Reveal);
    }

    pub fn pan_to_selection(&mut self) {
        self.scroll = self.scroll.or(Some(ScrollMode::Pan));
    }

    /// Shows the whole chart.
    pub fn fit(&mut self) {
        self.is_overview = true;
        self.scroll = None;
        self.camera.fit();
    }

    /// Lets the name of `state` be typed in its box.
    pub fn rename(&mut self, state: StateId, next: Option<Field>) {
        self.renaming = Some(Renaming { state, has_begun: false, next });
    }

    /// The parent and position for a state that is added without pointing at a place.
    pub fn spot(&self, drawing: &Drawing) -> (StateId, Pos2) {
        let parent = hit::state_at(drawing, self.spot, |state| hit::is_open(drawing, state));
        (parent, gesture::position_around(drawing, parent, self.spot))
    }

    pub fn show(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let session = view.session;
        let drawing = view.session.drawing();
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Canvas"));
        let lit = view.highlights();
        let to_screen = self.aim(ui, &response, view, &lit.active);
        let pointer = response.interact_pointer_pos().or(response.hover_pos());
        let pointer = pointer.map(|pointer| to_screen.inverse() * pointer);
        let hit = pointer.map(|it| Hit::at(drawing, session.selection(), it, to_screen.scaling));
        let menu_is_in_use = response.context_menu_opened() || egui::Popup::is_any_open(ui.ctx());
        if !menu_is_in_use || response.secondary_clicked() {
            self.spot = pointer.unwrap_or(to_screen.inverse() * response.rect.center());
        }
        if response.is_pointer_button_down_on() {
            ui.memory_mut(|memory| memory.stop_text_input());
        }
        hit.zip(pointer).into_iter().for_each(|(hit, at)| self.click(ui, &response, view, hit, at));
        let dragging = self.drag(ui, &response, view, to_screen);
        nudge(ui, view);

        let preview =
            dragging.as_ref().and_then(|(gesture, stroke)| gesture.preview(drawing, *stroke));
        let diagram = preview.as_ref().unwrap_or(drawing.diagram());
        let picture = Picture {
            chart: drawing.chart(),
            diagram,
            colours: drawing.colours(),
            lit: &lit,
            min_text: MIN_TEXT,
        };
        painter.rect_filled(response.rect, 6.0, Palette::of(ui).canvas);
        picture.paint(ui, &painter, to_screen);
        let overlay = Overlay { ui, painter: &painter, to_screen, session, diagram };
        if ui.ctx().has_accesskit_node(response.id) {
            overlay.describe();
        }
        overlay.paint();
        if let Some(game) = view.game {
            overlay.census(&game.census(view.agents, drawing.chart()));
        }
        match (&dragging, hit, pointer) {
            (Some((gesture, stroke)), ..) => overlay.drag(gesture, *stroke),
            (None, Some(hit), Some(point)) if !session.is_stale() && self.renaming.is_none() => {
                overlay.hover(hit);
                ui.ctx().set_cursor_icon(cursor_for(hit));
                overlay.tooltip(&response, &picture, hit, point);
            }
            _ => {}
        }
        self.name_field(ui, view, to_screen, response.rect);
        response.context_menu(|ui| menu::show(ui, view, self.spot(drawing)));
    }

    fn aim(
        &mut self,
        ui: &Ui,
        response: &Response,
        view: &View<'_>,
        active: &[StateId],
    ) -> TSTransform {
        let drawing = view.session.drawing();
        let bounds = drawing.diagram().bounds;
        self.camera.aim(response.rect, bounds, 1.0);
        if !self.is_overview {
            self.camera.start_at(drawing.node(drawing.first_leaf()).header(), bounds);
        }
        self.camera.zoom_on_scroll(ui, response);
        let entered = active.iter().rfind(|state| !self.active.contains(state));
        if let Some(&state) = entered.filter(|_| view.is_trying && self.drag.is_none()) {
            self.camera.pan_to(drawing.node(state).header());
        }
        active.clone_into(&mut self.active);
        let state = || {
            view.session
                .subject()
                .filter(|&state| state != StateId::ROOT)
                .map(|it| drawing.node(it).header())
        };
        let label = || {
            view.session
                .selection()
                .only_row()
                .and(view.session.selected_arrows().next())
                .map(|it| it.label_rect)
        };
        match self.scroll.take().and_then(|scroll| Some((scroll, label().or_else(state)?))) {
            Some((ScrollMode::Reveal, part)) => self.camera.reveal(part),
            Some((ScrollMode::Pan, part)) => self.camera.pan_to(part),
            None => {}
        }
        if let Some(Renaming { state, has_begun: false, .. }) = self.renaming {
            self.camera.reveal(drawing.node(state).header());
        }
        self.camera.to_screen()
    }

    fn click(&mut self, ui: &Ui, response: &Response, view: &mut View<'_>, hit: Hit, point: Pos2) {
        let drawing = view.session.drawing();
        let selection = view.session.selection();
        let picked = hit.selection(drawing);
        if response.secondary_clicked()
            && selection.toggled(&picked).len() != selection.len().wrapping_sub(1)
        {
            view.actions.push(Action::Select(picked));
        } else if response.clicked() {
            let adds = ui.input(|input| input.modifiers.shift || input.modifiers.command);
            view.actions.push(Action::Select(if adds {
                selection.toggled(&picked)
            } else {
                picked
            }));
            if let Hit::Fold(_) = hit {
                view.actions.push(Action::Run(Command::Collapse));
            }
        }
        if response.double_clicked() && view.session.is_blank() {
            view.actions.push(Action::BeginChart);
        }
        if !response.double_clicked() || view.session.is_stale() {
            return;
        }
        match hit {
            Hit::Space(parent) => view.edit(gesture::new_state(drawing, parent, point, None)),
            Hit::State(state) | Hit::Edge(state) => match drawing.node(state).row_at(point) {
                Some(row) => view.actions.push(Action::Focus(Field::Actions(row))),
                None if view.document().definition_of(state).is_some() => {
                    view.actions.push(Action::OpenUse(state));
                }
                None => self.rename(state, None),
            },
            Hit::Fold(_) => {}
            Hit::Arrow(at) | Hit::Label(at) | Hit::Tail(at) | Hit::Tip(at) => {
                let row = drawing.diagram().arrows[at].row;
                view.actions.extend(row.map(|row| Action::Focus(Field::Trigger(row))));
            }
        }
    }

    /// Starts, continues or ends a drag, and gives it while it lasts.
    fn drag(
        &mut self,
        ui: &Ui,
        response: &Response,
        view: &mut View<'_>,
        to_screen: TSTransform,
    ) -> Option<(Gesture, Stroke)> {
        let session = view.session;
        let drawing = view.session.drawing();
        let to_picture = to_screen.inverse();
        let (modifiers, origin) = ui.input(|input| (input.modifiers, input.pointer.press_origin()));
        if let Some(from) = origin.filter(|_| response.drag_started()).map(|it| to_picture * it) {
            let pans = !response.dragged_by(PointerButton::Primary)
                || ui.input(|it| it.key_down(Key::Space));
            let hit = Hit::at(drawing, session.selection(), from, to_screen.scaling);
            let gesture = match pans || session.is_stale() {
                true => Gesture::Pan,
                false => Gesture::from(
                    hit,
                    drawing,
                    session.selection(),
                    modifiers.shift || modifiers.command,
                ),
            };
            if matches!(&gesture, Gesture::Carry { held, .. } if !session.selection().states.contains(held))
                || matches!(gesture, Gesture::Bend(_) | Gesture::MoveLabel(_))
            {
                view.actions.push(Action::Select(hit.selection(drawing)));
            }
            self.drag = Some(Drag { gesture, from, document: session.document().clone() });
        }
        let is_cancelled = ui.input(|input| input.key_pressed(Key::Escape));
        let drag = self
            .drag
            .take()
            .filter(|it| !is_cancelled && Arc::ptr_eq(&it.document, session.document()))?;
        let to = to_picture * ui.ctx().pointer_interact_pos()?;
        let gesture = drag.gesture.clone();
        let stroke = Stroke { from: drag.from, to, keeps_parent: modifiers.alt };
        match &gesture {
            Gesture::Pan => self.camera.pan(response.drag_delta()),
            _ if response.dragged() => self.scroll_at_the_edge(ui, response.rect, to_screen * to),
            Gesture::Lasso { kept } => {
                let caught = gesture::lassoed(drawing, kept, Rect::from_two_pos(stroke.from, to));
                view.actions.push(Action::Select(caught));
            }
            _ => view.actions.extend(gesture.edit(drawing, stroke).map(Action::Edit)),
        }
        self.drag = Some(drag).filter(|_| response.dragged());
        Some((gesture, stroke))
    }

    /// A drag that leaves the canvas takes the view along.
    fn scroll_at_the_edge(&mut self, ui: &Ui, view: Rect, pointer: Pos2) {
        const SPEED: f32 = 8.0;
        let beyond = (pointer - view.clamp(pointer)).clamp(Vec2::splat(-80.0), Vec2::splat(80.0));
        if beyond != Vec2::ZERO {
            self.camera.pan(-beyond * SPEED * ui.input(|input| input.stable_dt.min(0.05)));
            ui.ctx().request_repaint();
        }
    }

    fn name_field(
        &mut self,
        ui: &mut Ui,
        view: &mut View<'_>,
        to_screen: TSTransform,
        canvas: Rect,
    ) {
        let drawing = view.session.drawing();
        self.renaming.take_if(|it| {
            view.session.is_stale() || it.state.index() >= drawing.chart().states.len()
        });
        let Some(Renaming { state, has_begun, next }) = &mut self.renaming else { return };
        let title = drawing.node(*state).rect;
        let title = to_screen * title.with_max_y(title.top() + TITLE_HEIGHT);
        let width = (title.width() - 8.0).clamp(110.0, 220.0);
        let place = Rect::from_min_size(title.left_center() + vec2(4.0, -10.0), vec2(width, 20.0));
        let mut over = ui.new_child(UiBuilder::new().max_rect(place));
        over.set_clip_rect(canvas);
        let name = Field::Name(Symbol::State(*state));
        let field = view.field_as(&mut over, Id::unique("new name"), name, "New name", width);
        if !std::mem::replace(has_begun, true) {
            fsm_ui::dialog::focus_and_select(&field, &view.text_of(name));
        } else if !field.has_focus() {
            let has_entered = ui.input(|input| input.key_pressed(Key::Enter));
            view.actions.extend(next.filter(|_| has_entered).map(Action::Focus));
            self.renaming = None;
        }
    }
}

fn cursor_for(hit: Hit) -> CursorIcon {
    match hit {
        Hit::Edge(_) => CursorIcon::Crosshair,
        Hit::Tail(_) | Hit::Tip(_) => CursorIcon::Grab,
        Hit::Arrow(_) | Hit::Label(_) | Hit::Fold(_) => CursorIcon::PointingHand,
        Hit::Space(_) | Hit::State(_) => CursorIcon::Default,
    }
}

/// The arrow keys move the selected states, and Escape lets go of them.
fn nudge(ui: &Ui, view: &mut View<'_>) {
    let is_free = ui.memory(|it| it.focused().is_none() && it.top_modal_layer().is_none())
        && !egui::Popup::is_any_open(ui.ctx());
    let was_free = ui.data_mut(|data| {
        std::mem::replace(data.get_temp_mut_or(Id::unique("keys"), false), is_free)
    });
    // The key that closes a field or a menu is not for the canvas.
    if !is_free || !was_free {
        return;
    }
    let keys = [
        (Key::ArrowLeft, Vec2::LEFT),
        (Key::ArrowRight, Vec2::RIGHT),
        (Key::ArrowUp, Vec2::UP),
        (Key::ArrowDown, Vec2::DOWN),
    ];
    let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
    let by =
        keys.into_iter().fold(Vec2::ZERO, |sum, (key, way)| sum + way * GRID * presses(key) as f32);
    let drawing = view.session.drawing();
    if by != Vec2::ZERO {
        ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        let roots = view.session.selection().roots(drawing.chart()).into_iter();
        view.edit(Edit::Place(roots.map(|it| (it, drawing.node(it).position + by)).collect()));
    } else if presses(Key::Escape) > 0 {
        view.actions.push(Action::Select(Selection::default()));
    }
}
