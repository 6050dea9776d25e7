//! Opening files off the window's thread, and remembering which were opened.

mod loading;
mod recent;
mod saving;

pub(crate) use loading::read_chart;
pub use loading::{Loaded, Loading, Source, Start};
pub use recent::Recent;
pub(crate) use saving::Saving;
