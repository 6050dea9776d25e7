//! Runs other people's programs.

use std::io::{Seek, Write};
use std::process::Command;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// What `program` prints for `input`. It must succeed without a word of complaint.
pub fn run(program: &str, args: &[&str], input: &str) -> String {
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input.as_bytes()).and_then(|()| stdin.rewind()).unwrap();
    let output = Command::new(program).args(args).env("LC_ALL", "C.UTF-8").stdin(stdin).output();
    let output = output.unwrap_or_else(|cause| panic!("cannot run {program}: {cause}"));
    let complaints = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && complaints.is_empty(), "{program}: {complaints}");
    String::from_utf8(output.stdout).unwrap()
}

/// The answer of a script in `tests/judges`.
pub fn judge<T: DeserializeOwned>(script: &str, question: &impl Serialize) -> T {
    let script = format!("{}/judges/{script}", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_str(&run("node", &[&script], &serde_json::to_string(question).unwrap()))
        .unwrap()
}
