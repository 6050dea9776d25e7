//! A panel that suits the window until its edge is dragged, and then keeps that share of it.

use std::ops::RangeInclusive;

use egui::{Frame, Panel, PointerButton, Rangef, Rect, Ui};

use crate::Settings;

/// How far from its edge a panel can be gripped.
const GRIP: f32 = 5.0;

/// The side of the window that a [`Pane`] is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dock {
    Left,
    Right,
    Bottom,
}

/// A resizable panel whose size is remembered.
#[derive(Clone, Debug)]
pub struct Pane {
    /// The name of its setting.
    pub name: &'static str,
    pub dock: Dock,
    /// Its width or height until it is dragged, and after a double click on its edge.
    pub usual: f32,
    /// The sizes that it can have.
    pub sizes: RangeInclusive<f32>,
}

impl Pane {
    /// The width or height that it is meant to have now.
    pub fn size(&self, ui: &Ui) -> f32 {
        let share = Settings::of(ui.ctx()).get::<f32>(self.name);
        let size = share.map_or(self.usual, |share| share * self.along(ui.ctx().content_rect()));
        size.min(*self.sizes.end()).max(*self.sizes.start()).round()
    }

    pub fn show(&self, ui: &mut Ui, frame: Frame, contents: impl FnOnce(&mut Ui)) {
        let id = ui.scope_id().with(("pane", self.name));
        let size = self.size(ui);
        let last = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, 0.0), size));
        // egui keeps a panel at its last size, unless that is out of range.
        let sizes = if last == size { self.sizes.clone().into() } else { Rangef::point(size) };
        let panel = match self.dock {
            Dock::Left => Panel::left(self.name),
            Dock::Right => Panel::right(self.name),
            Dock::Bottom => Panel::bottom(self.name),
        };
        let panel = panel.frame(frame).resizable(true).size_range(sizes);
        let shown = panel.show(ui, contents).response.rect;

        let ctx = ui.ctx();
        let dragged_to = self.along(shown);
        let double_click = ui.input(|input| {
            let pointer = &input.pointer;
            pointer.interact_pos().filter(|_| pointer.button_double_clicked(PointerButton::Primary))
        });
        if double_click.is_some_and(|at| self.edge(shown).expand(GRIP).contains(at)) {
            Settings::of(ctx).set(self.name, None::<f32>);
            ctx.request_repaint();
        } else if ctx.drag_stopped_id().is_some() && (dragged_to - size).abs() > GRIP {
            Settings::of(ctx).set(self.name, dragged_to / self.along(ctx.content_rect()));
        }
    }

    fn along(&self, rect: Rect) -> f32 {
        if self.dock == Dock::Bottom { rect.height() } else { rect.width() }
    }

    fn edge(&self, rect: Rect) -> Rect {
        match self.dock {
            Dock::Left => rect.with_min_x(rect.right()),
            Dock::Right => rect.with_max_x(rect.left()),
            Dock::Bottom => rect.with_max_y(rect.top()),
        }
    }
}

#[cfg(test)]
mod tests {
    use egui::pos2;
    use egui_kittest::Harness;

    use super::*;

    fn window(settings: &Settings, width: f32) -> Harness<'static, f32> {
        let settings = settings.clone();
        let draw = move |ui: &mut Ui, right: &mut f32| {
            settings.clone().install(ui.ctx());
            let pane = Pane { name: "list", dock: Dock::Left, usual: 100.0, sizes: 50.0..=900.0 };
            pane.show(ui, Frame::NONE, |ui| ui.take_available_space());
            *right = ui.cursor().left();
        };
        Harness::builder().with_size([width, 400.0]).build_ui_state(draw, 0.0)
    }

    #[test]
    fn a_dragged_pane_has_the_same_share_of_the_next_window() {
        let settings = Settings::default();
        let mut first = window(&settings, 500.0);
        let usual = *first.state();
        let at = |x| pos2(x, 200.0);
        first.hover_at(at(usual));
        first.drag_at(at(usual));
        first.hover_at(at(usual + 50.0));
        first.hover_at(at(usual + 100.0));
        first.drop_at(at(usual + 100.0));
        first.run();
        assert!((window(&settings, 1000.0).state() - (usual + 300.0)).abs() < 3.0);
    }
}
