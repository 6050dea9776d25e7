//! The inspector, from the model up to the real window.

mod crowds;
mod debugger;
mod demos;
mod dialogs;
mod doctor;
mod files;
mod games;
mod graph;
mod live;
mod other_games;
mod playback;
mod roster;
mod text;
mod timeline;
mod what_if;
mod why;
mod widgets;
mod window;

use fsm_demos::{DEMOS, Setup};
use fsm_inspector::model::Session;

fn setup() -> Setup {
    Setup::new(&DEMOS[0])
}

fn villager() -> Session {
    Session::of_demo(&setup())
}
