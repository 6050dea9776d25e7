//! XState, in a Node process that runs a round whenever it is told to.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use crate::crowd::{Checksum, Contender, Crowd, Load};
use crate::ours::INTERPRETED;

/// A larger crowd takes gigabytes.
const MAX_AGENTS: u32 = 10_000;

/// It has a race of its own, with rounds this many times shorter, which would else take seconds.
pub const SHORTER_ROUNDS: u32 = 10;

/// `None` unless it has been installed, and has this load.
pub fn contender<L: Load>(agents: u32) -> Option<Contender> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("xstate");
    let can_run = agents <= MAX_AGENTS
        && [L::NAME.to_owned() + ".js", "node_modules".to_owned()]
            .iter()
            .all(|it| folder.join(it).exists());
    can_run.then(|| {
        Contender::new("XState", move |count| Node::new(&folder, L::NAME, count))
            .against(INTERPRETED)
    })
}

struct Node(Child, BufReader<ChildStdout>);

impl Node {
    fn new(folder: &Path, load: &str, count: u32) -> Self {
        let mut child = Command::new("node")
            .args(["main.js", load, &count.to_string()])
            .current_dir(folder)
            .env("NODE_ENV", "production")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("node starts");
        let answers = BufReader::new(child.stdout.take().expect("it is piped"));
        let mut node = Self(child, answers);
        node.checksum();
        node
    }

    fn ask(&mut self, question: &str) -> u32 {
        let mut answer = String::new();
        writeln!(self.0.stdin.as_ref().expect("it is piped"), "{question}")
            .and_then(|()| self.1.read_line(&mut answer))
            .expect("node is running");
        answer.trim().parse().expect("node answers with a number")
    }
}

impl Crowd for Node {
    fn run(&mut self, ticks: u32) {
        self.ask(&ticks.to_string());
    }

    fn checksum(&mut self) -> Checksum {
        Checksum { hash: self.ask("checksum"), work: 0 }
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        // This closes its input, which ends it.
        _ = self.0.wait();
    }
}
