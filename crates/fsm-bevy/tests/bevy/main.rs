//! The plugin, in real headless apps.

mod app;
mod hosts;
mod pace;
mod roster;
