//! Where an app's messages go. On Windows it has no console of its own, since closing one would end it.

use std::io::Write;
use std::process::ExitCode;

/// Runs an app's `main`, tells of any problem, and gives the status to end with.
pub fn main(run: impl FnOnce() -> Result<(), String>) -> ExitCode {
    let is_heard = attach();
    let Err(problem) = run() else { return ExitCode::SUCCESS };
    if is_heard {
        // A chart's diagnostics begin with their own "error".
        let start = if problem.starts_with("error") { "" } else { "error: " };
        _ = writeln!(std::io::stderr(), "{start}{problem}");
    } else {
        rfd::MessageDialog::new()
            .set_level(rfd::MessageLevel::Error)
            .set_title("fsm")
            .set_description(problem)
            .show();
    }
    ExitCode::FAILURE
}

/// Joins the console of the terminal that started it, if any did. Says whether standard error leads anywhere.
#[cfg(windows)]
fn attach() -> bool {
    use std::os::windows::io::AsRawHandle;

    let is_redirected = !std::io::stderr().as_raw_handle().is_null();
    is_redirected || winsafe::AttachConsole(winsafe::PidParent::Parent).is_ok()
}

#[cfg(not(windows))]
fn attach() -> bool {
    true
}
