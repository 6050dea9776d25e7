//! Opening and saving files off the window's thread.

mod loading;
mod saving;

pub(crate) use loading::read_chart;
pub use loading::{InputFile, Loaded, Loading, NotLoaded, Start};
pub(crate) use saving::Saving;
