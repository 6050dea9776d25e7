//! What is drawn. A view reads the session and asks for [`Action`]s; it changes nothing itself.

mod bars;
mod canvas;
mod export;
mod fields;
mod find;
mod game_bar;
mod highlight;
mod pages;
mod problem;
pub mod questions;
mod side;
mod text_completion;
mod text_pane;
mod trial_bar;

pub use bars::{Notice, menu_bar, offer_old_names, status_bar};
pub use canvas::Canvas;
use egui::{Button, Ui};
pub use export::Export;
pub use fields::Fields;
pub use find::Find;
use fsm_chart::syntax::ast::StateKeyword;
use fsm_chart::{Diagnostic, Span, StateId};
use fsm_ui::Highlights;
pub use game_bar::game_bar;
pub use pages::page_bar;
use problem::{colour_of, explain, explain_for_text};
pub use side::{Tab, side};
pub use text_pane::TextPane;
pub use trial_bar::trial_bar;

use crate::commands::Command;
use crate::model::{LiveAgent, LiveGame, SavedChart, Session, Step, TestRuns, UndoGroup};
use fsm_ide::edit::{Document, Edit, Field, Item, Page, Selection};

pub enum Action {
    Run(Command),
    OpenSample(&'static fsm_demos::Sample),
    OpenFile(std::path::PathBuf),
    Edit(Edit),
    /// An edit by a control that is dragged, which is undone as one with the others of its drag.
    Adjust(Edit, UndoGroup),
    UseLibrary(String),
    FindUses(String),
    /// Goes to where it is edited.
    Reveal(Item),
    /// Gives a blank text a machine with one state.
    BeginChart,
    /// The whole text, as typing has left it.
    Type(String, UndoGroup),
    TypeInto(Field, String),
    CancelTyping(Field),
    /// Drops the oldest text that the chart has refused.
    DiscardRefused,
    IgnoreFormers,
    /// Selects, and shows the place in the text.
    Select(Selection),
    /// Shows the behaviour that a state uses.
    OpenUse(StateId),
    GoBack,
    TurnTo(Page),
    /// Selects, and shows the place in the text and on the canvas.
    Show(Selection),
    /// The text's cursor has been put at this offset.
    PutCursor(usize),
    /// Goes to a place in the text, and to whatever is written there.
    Jump(Span),
    Focus(Field),
    SwitchTo(Tab),
    Step(Step),
    /// Adds the trial so far to the chart, as a test with this name.
    SaveTrial(String),
    InspectTest(usize),
    /// Lights the states of this agent of the game.
    Follow(fsm_record::AgentId),
    Disconnect,
}

/// What every view is given.
pub struct View<'a> {
    pub session: &'a Session,
    pub fields: &'a mut Fields,
    pub tab: Tab,
    pub is_trying: bool,
    pub tests: &'a TestRuns,
    pub game: Option<&'a LiveGame>,
    /// Those of the game that run this chart.
    pub agents: &'a [&'a LiveAgent],
    pub saved: SavedChart<'a>,
    pub actions: Vec<Action>,
}

impl<'a> View<'a> {
    /// The text that the picture and the selection are of.
    fn document(&self) -> &'a Document {
        self.session.drawing().document()
    }

    /// The selection, and the states of the trial or else of the game's agent.
    fn highlights(&self) -> Highlights {
        let of_trial = self
            .session
            .trial()
            .filter(|_| self.is_trying)
            .map(|trial| trial.highlights_on(self.document()));
        let of_game = || {
            let agent = self.game?.followed(self.agents)?;
            Some(Highlights {
                active: self.game?.active(agent, &self.document().chart),
                ..Highlights::default()
            })
        };
        let selected = self.session.selection().rows.iter().copied().collect();
        Highlights { selected, ..of_trial.or_else(of_game).unwrap_or_default() }
    }

    fn edit(&mut self, edit: Edit) {
        self.actions.push(Action::Edit(edit));
    }

    /// Shows `problem`, with a button for each way to mend it.
    fn explain_and_mend(&mut self, ui: &mut Ui, problem: &Diagnostic) {
        let fixes = self.session.document().quick_fixes(problem);
        explain(ui, problem);
        for fix in fixes {
            if ui.add(Button::new(fix.title).wrap()).clicked() {
                self.edit(fix.edit);
            }
        }
    }

    fn menu_item(&mut self, ui: &mut Ui, command: Command) {
        let button = Button::new(command.name())
            .shortcut_text(ui.ctx().format_shortcut(&command.shortcut()));
        if ui.add_enabled(command.applies_to(self.session), button).clicked() {
            self.actions.push(Action::Run(command));
        }
    }

    fn button(&mut self, ui: &mut Ui, text: &str, command: Command) {
        self.command(ui, Button::new(text), command);
    }

    fn command(&mut self, ui: &mut Ui, button: Button<'_>, command: Command) {
        let tip = format!(
            "{} ({})",
            command.name().trim_end_matches('…'),
            ui.ctx().format_shortcut(&command.shortcut())
        );
        let button = ui.add_enabled(command.applies_to(self.session), button);
        if button.on_hover_text(tip).clicked() {
            self.actions.push(Action::Run(command));
        }
    }
}

/// The kinds of state, with their names.
const KINDS: [(StateKeyword, &str); 7] = [
    (StateKeyword::State, "Plain"),
    (StateKeyword::Parallel, "Parallel"),
    (StateKeyword::Final { failed: false }, "Final"),
    (StateKeyword::Final { failed: true }, "Failed final"),
    (StateKeyword::History { deep: false, keeps: false }, "History"),
    (StateKeyword::History { deep: true, keeps: false }, "Deep history"),
    (StateKeyword::History { deep: true, keeps: true }, "History that keeps"),
];
