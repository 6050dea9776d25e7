//! Reaching a running game.

use egui::{Context, Grid, TextEdit};
use fsm_record::{LIVE_ADDRESS, Link};

use crate::dialog::{self, Reply};

/// Where a game listens, and what it asks for.
#[derive(Clone)]
pub struct Game {
    pub address: String,
    pub token: String,
}

impl Default for Game {
    fn default() -> Self {
        Self { address: LIVE_ADDRESS.to_owned(), token: String::new() }
    }
}

impl Game {
    /// A link that wakes the window when something comes.
    pub fn link(&self, ctx: &Context) -> Link {
        let ctx = ctx.clone();
        let token = Some(&*self.token).filter(|token| !token.is_empty());
        Link::connect(&self.address, token, move || ctx.request_repaint())
    }
}

pub struct ConnectDialog {
    game: Game,
    wants_focus: bool,
}

impl ConnectDialog {
    pub fn new(game: Game) -> Self {
        Self { game, wants_focus: true }
    }

    /// `effect` says what connecting will do.
    pub fn show(&mut self, ctx: &Context, effect: &str) -> Option<Reply<Game>> {
        const FIELD: f32 = 260.0;
        let Self { game, wants_focus } = self;
        dialog::modal(ctx, "Connect to a running game", 340.0, |ui| {
            Grid::new("game").num_columns(2).spacing([24.0, 6.0]).show(ui, |ui| {
                dialog::text_field(ui, "Address", &mut game.address, FIELD, wants_focus);
                ui.end_row();
                let label = ui.label("Token");
                let token = TextEdit::singleline(&mut game.token).password(true);
                let token = token.hint_text("if the game asks for one").desired_width(FIELD);
                ui.add(token).labelled_by(label.id);
                ui.end_row();
            });
            ui.weak(effect);
            let address = Some(game.address.trim()).filter(|it| !it.is_empty());
            let answer = address.map(|it| Game { address: it.to_owned(), ..game.clone() });
            dialog::buttons(ui, "Connect", answer, true)
        })
    }
}
