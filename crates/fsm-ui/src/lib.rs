//! The look that the apps share, and the canvas on which they draw a chart.

mod camera;
mod canvas;
mod colours;
pub mod theme;

pub use camera::Camera;
pub use canvas::{Canvas, Highlights};
pub use colours::{StateColours, Swatch};
