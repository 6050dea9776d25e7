//! The two lines that open a link.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

const PROTOCOL: &str = "FSMLIVE";
const VERSION: &str = "1";
pub const MAX_TOKEN_LENGTH: usize = 200;
const MAX_LINE_LENGTH: usize = 400;
const GREETING_TIMEOUT: Duration = Duration::from_secs(3);

/// The game's answer.
#[derive(Debug, PartialEq, Eq)]
pub enum Answer {
    /// The frames that follow are of this run.
    Welcome(u64),
    Refused(String),
}

/// The inspector's side.
pub fn ask(stream: &mut TcpStream, token: &str) -> io::Result<Answer> {
    stream.write_all(format!("{PROTOCOL} {VERSION} {token}\n").as_bytes())?;
    let stranger = || Answer::Refused("what listens there is no game's recorder".to_owned());
    let line = match read_line(stream) {
        Err(error) if error.kind() == io::ErrorKind::InvalidData => return Ok(stranger()),
        line => line?,
    };
    Ok(match line.split_once(' ') {
        Some(("RUN", run)) => run.parse().map_or_else(|_| stranger(), Answer::Welcome),
        Some(("NO", why)) => Answer::Refused(why.replace(char::is_control, " ")),
        _ => stranger(),
    })
}

/// The game's side. Says whether to go on.
pub fn answer(stream: &mut TcpStream, token: Option<&str>, run: u64) -> io::Result<bool> {
    let line = read_line(stream)?;
    let refusal = match line.splitn(3, ' ').collect::<Vec<_>>()[..] {
        [PROTOCOL, VERSION, given] if token.is_none_or(|token| is_same(token, given)) => None,
        [PROTOCOL, VERSION, ""] => Some("the game needs a token"),
        [PROTOCOL, VERSION, _] => Some("the token is wrong"),
        [PROTOCOL, ..] => Some("the game's recorder is of another release, with link version 1"),
        _ => Some("this is a live link for fsm-inspector"),
    };
    match refusal {
        Some(why) => refuse(stream, why).map(|()| false),
        None => stream.write_all(format!("RUN {run}\n").as_bytes()).map(|()| true),
    }
}

pub fn refuse(stream: &mut TcpStream, why: &str) -> io::Result<()> {
    stream.write_all(format!("NO {why}\n").as_bytes())
}

/// It takes as long wherever the two differ.
fn is_same(token: &str, given: &str) -> bool {
    let differences = token.bytes().zip(given.bytes()).fold(0, |all, (a, b)| all | (a ^ b));
    differences == 0 && token.len() == given.len()
}

/// A byte at a time, so as to take nothing of what follows.
fn read_line(stream: &mut TcpStream) -> io::Result<String> {
    let deadline = Instant::now() + GREETING_TIMEOUT;
    let mut line = Vec::new();
    let mut byte = [0];
    while line.len() < MAX_LINE_LENGTH {
        let left = deadline.checked_duration_since(Instant::now()).filter(|left| !left.is_zero());
        stream.set_read_timeout(Some(left.ok_or(io::ErrorKind::TimedOut)?))?;
        stream.read_exact(&mut byte)?;
        if byte == *b"\n" {
            return Ok(String::from_utf8_lossy(&line).into_owned());
        }
        line.extend(byte);
    }
    Err(io::ErrorKind::InvalidData.into())
}
