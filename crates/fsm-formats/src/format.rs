//! The formats that a chart can be exported to.

/// A format that a chart can be exported to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// A Mermaid `stateDiagram-v2`.
    Mermaid,
    /// A Graphviz graph.
    Dot,
    /// A PlantUML state diagram.
    PlantUml,
    /// W3C SCXML, with the ECMAScript data model.
    Scxml,
    /// An XState 5 machine config, as JSON.
    XState,
    /// The whole chart as versioned JSON, which imports back.
    Json,
    /// The picture that the apps draw.
    Svg,
    /// The same picture, in pixels.
    Png,
    /// What `machine!` expands to.
    Rust,
}

impl Format {
    /// Every format whose feature is on, in the order of a menu.
    pub const ALL: &[Self] = &[
        #[cfg(feature = "mermaid")]
        Self::Mermaid,
        #[cfg(feature = "dot")]
        Self::Dot,
        #[cfg(feature = "plantuml")]
        Self::PlantUml,
        #[cfg(feature = "scxml")]
        Self::Scxml,
        #[cfg(feature = "xstate")]
        Self::XState,
        #[cfg(feature = "json")]
        Self::Json,
        #[cfg(feature = "svg")]
        Self::Svg,
        #[cfg(feature = "png")]
        Self::Png,
        #[cfg(feature = "rust")]
        Self::Rust,
    ];

    /// What `fsm export --to` calls it: `mermaid`.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// The format with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|format| format.name() == name)
    }

    /// What people call it: `Mermaid`.
    pub fn title(self) -> &'static str {
        self.words().1
    }

    /// How its files' names end, without the leading dot: `mmd`.
    pub fn extension(self) -> &'static str {
        self.words().2
    }

    /// Whether its bytes are UTF-8 text.
    pub fn is_text(self) -> bool {
        self != Self::Png
    }

    fn words(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Mermaid => ("mermaid", "Mermaid", "mmd"),
            Self::Dot => ("dot", "DOT", "dot"),
            Self::PlantUml => ("plantuml", "PlantUML", "puml"),
            Self::Scxml => ("scxml", "SCXML", "scxml"),
            Self::XState => ("xstate", "XState", "json"),
            Self::Json => ("json", "JSON", "json"),
            Self::Svg => ("svg", "SVG", "svg"),
            Self::Png => ("png", "PNG", "png"),
            Self::Rust => ("rust", "Rust", "rs"),
        }
    }
}
