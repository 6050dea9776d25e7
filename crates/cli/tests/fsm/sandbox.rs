//! A scratch folder to run `fsm` in.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const DOOR: &str = r#"machine Door {
    var knocks: i32 = 0;
    event open "open up";
    event knock(times: i32);
    fn locked() -> bool;
    fn creak();
    state Shut {
        on open if !locked() -> Open { creak(); }
        on knock(times) { knocks += times; }
    }
    state Open "Wide open" {
        after 1s -> Shut;
    }
}
"#;

pub const SCXML: &str = r#"<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">
  <state id="off"><transition event="switch.on" target="lit-up"/></state>
  <state id="lit-up"><transition event="switch.off" target="off"/></state>
</scxml>"#;

pub struct Sandbox(TempDir);

pub struct Printed {
    pub out: String,
    pub err: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let sandbox = Self::new();
        sandbox.write(name, contents);
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fsm"));
        command.current_dir(&self.0).args(words(line));
        command
    }

    /// Runs `fsm` with the arguments in `line`, and requires it to exit with `status`.
    #[track_caller]
    pub fn fsm(&self, line: &str, status: i32) -> Printed {
        let output = self.command(line).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        assert_eq!(output.status.code(), Some(status), "fsm {line}\n{out}{err}");
        Printed { out, err }
    }
}

impl Printed {
    pub fn json_lines(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// Splits at spaces, except between single quotes.
fn words(line: &str) -> Vec<&str> {
    let pieces = line.split('\'').enumerate();
    pieces
        .flat_map(|(at, piece)| match at % 2 {
            0 => piece.split_whitespace().collect(),
            _ => vec![piece],
        })
        .collect()
}
