//! A demo's machine, which a branch may change while it runs.

use fsm_core::Machine;
use fsm_core::hot::Reloader;
use fsm_core::interpreter::Diagnostics;

/// A reloader whose chart is `source`. It is made once for a whole crowd.
pub fn reloader<M: Machine>(source: &str) -> Result<Reloader<M>, Diagnostics> {
    let reloader = Reloader::unwatched();
    reloader.load(source).map(|()| reloader)
}
