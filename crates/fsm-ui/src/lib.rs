//! What the apps share: their window, their look, their dialogs, and the picture of a chart.

mod camera;
mod canvas;
mod colours;
pub mod dialog;
mod parts;
mod picture;
mod tally;
pub mod theme;
mod window;

pub use camera::Camera;
pub use canvas::Canvas;
pub use colours::{StateColours, Swatch};
pub use parts::Part;
pub use picture::{Highlights, Picture, paint_arrow};
pub use tally::Tally;
pub use window::{Program, WindowArgs};
