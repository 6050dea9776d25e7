use core::fmt;

/// What a [`Notice`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoticeKind {
    /// There is a new chart. Each machine takes it up at its next call.
    Reloaded,
    /// The file is unreadable, would not compile or needs what the game lacks. The old chart runs on.
    Refused,
    /// An active state is gone, and machines are in the nearest state around it that remains.
    FellBack,
    /// The new chart has no place for something else that machines held, such as a variable.
    Lost,
}

/// What a [`Reloader`](super::Reloader) has to tell. It displays as a message for the developer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    pub(super) kind: NoticeKind,
    #[cfg(feature = "hot-reload")]
    pub(super) text: std::string::String,
    #[cfg(not(feature = "hot-reload"))]
    text: &'static str,
    /// How many machines it is true of, if it is about machines.
    pub(super) machines: usize,
}

impl Notice {
    /// What it is about.
    pub fn kind(&self) -> NoticeKind {
        self.kind
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.machines {
            0 => write!(f, "{}", self.text),
            1 => write!(f, "1 agent {}", self.text),
            many => write!(f, "{many} agents {}", self.text),
        }
    }
}
