//! The charts that the process has refused. A recorder knows no reloader, and finds them here.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

/// A chart that a [`Reloader`](super::Reloader) did not take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// The name of the machine that runs on unchanged.
    pub machine: String,
    /// The refused text, with its libraries.
    pub source: String,
    /// The places and the causes.
    pub why: String,
}

#[cfg(feature = "hot-reload")]
static LATEST: std::sync::Mutex<Vec<Arc<Refusal>>> = std::sync::Mutex::new(Vec::new());

/// The last refusal for each machine that has taken no chart since. The live link tells the editor of them.
pub fn refusals() -> Vec<Arc<Refusal>> {
    #[cfg(feature = "hot-reload")]
    return super::shared::lock(&LATEST).clone();
    #[cfg(not(feature = "hot-reload"))]
    Vec::new()
}

#[cfg(feature = "hot-reload")]
pub(super) fn set(machine: &str, refusal: Option<Refusal>) {
    let mut latest = super::shared::lock(&LATEST);
    latest.retain(|earlier| earlier.machine != machine);
    latest.extend(refusal.map(Arc::new));
}
