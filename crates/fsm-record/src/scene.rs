/// The backdrop of a run. An agent stands in it if it shows values named `x` and `y`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    /// The top left and bottom right corners, with y downward. Without them, the view fits the agents.
    pub bounds: Option<[[f32; 2]; 2]>,
    /// Places worth a label.
    pub landmarks: Vec<Landmark>,
    /// Walls and ground, each by its top left and bottom right corners.
    pub solids: Vec<[[f32; 2]; 2]>,
}

/// A labelled place.
#[derive(Clone, Debug, PartialEq)]
pub struct Landmark {
    /// Its name.
    pub label: String,
    /// An emoji, or a letter.
    pub icon: char,
    /// Where it is.
    pub position: [f32; 2],
}

impl Landmark {
    /// A landmark at `x`, `y`.
    pub fn new(label: impl Into<String>, icon: char, x: f32, y: f32) -> Self {
        Self { label: label.into(), icon, position: [x, y] }
    }
}
