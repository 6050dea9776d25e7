//! The look that the apps share, and the canvas on which they draw a chart.

mod camera;
mod canvas;
mod colours;
mod picture;
pub mod theme;

pub use camera::Camera;
pub use canvas::Canvas;
pub use colours::{StateColours, Swatch};
pub use picture::{Highlights, Picture, paint_arrow};
