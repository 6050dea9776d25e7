/// The backdrop of a run. An agent stands in it if it shows values named `x` and `y`.
///
/// ```
/// use fsm_record::{Landmark, Recorder, Scene};
///
/// let yard = Scene::default()
///     .with_bounds([0.0, 0.0], [300.0, 120.0])
///     .with_landmarks([Landmark::new("Gate", 'G', 150.0, 0.0)]);
/// let recorder = Recorder::options().scene(yard.clone()).in_memory();
/// assert_eq!(*recorder.recording().scene(), yard);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Scene {
    /// The top left and bottom right corners, with y downward. Without them, the view fits the agents.
    pub bounds: Option<[[f32; 2]; 2]>,
    /// Places worth a label.
    pub landmarks: Vec<Landmark>,
    /// Walls and ground, each by its top left and bottom right corners.
    pub solids: Vec<[[f32; 2]; 2]>,
}

impl Scene {
    /// Sets its [`bounds`](Self::bounds).
    #[must_use]
    pub fn with_bounds(self, top_left: [f32; 2], bottom_right: [f32; 2]) -> Self {
        Self { bounds: Some([top_left, bottom_right]), ..self }
    }

    /// Adds to its [`landmarks`](Self::landmarks).
    #[must_use]
    pub fn with_landmarks(mut self, landmarks: impl IntoIterator<Item = Landmark>) -> Self {
        self.landmarks.extend(landmarks);
        self
    }

    /// Adds to its [`solids`](Self::solids).
    #[must_use]
    pub fn with_solids(mut self, solids: impl IntoIterator<Item = [[f32; 2]; 2]>) -> Self {
        self.solids.extend(solids);
        self
    }
}

/// A labelled place.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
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
