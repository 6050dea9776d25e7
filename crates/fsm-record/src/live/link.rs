//! The inspector's side: a thread that keeps connecting, and hands over what it reads.

use std::io::{self, BufReader};
use std::net::{TcpStream, ToSocketAddrs};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Weak};
use std::time::Duration;
use std::{fmt, thread};

use fsm_core::hot::Refusal;

use super::greeting::{self, Answer};
use super::{IDLE_TIMEOUT, Refusals};
use crate::Recording;
use crate::format::frame::{self, kind};
use crate::read::preamble;

const RETRY_INTERVAL: Duration = Duration::from_millis(400);

/// While this many frames wait, no more are read, and the game takes this for a slow inspector.
const MAX_WAITING: usize = 256;

/// How a [`Link`] stands. It goes on trying whatever this is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinkStatus {
    /// No game has answered yet.
    Waiting,
    /// A game is sending.
    Following,
    /// The game has ended, or is out of reach.
    Lost,
    /// The address cannot be used, or what listens there said no, for this reason.
    Refused(String),
}

impl fmt::Display for LinkStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Waiting => f.write_str("waiting for the game"),
            Self::Following => f.write_str("live"),
            Self::Lost => f.write_str("the game has gone; waiting for it"),
            Self::Refused(why) => f.write_str(why),
        }
    }
}

/// What [`Link::update`] did to the recording.
#[derive(Debug)]
#[non_exhaustive]
pub enum LinkUpdate {
    /// Nothing.
    Nothing,
    /// It has grown.
    More,
    /// The game was started again, so the recording was too. This is the one that it was.
    Restarted(Box<Recording>),
}

enum Message {
    Status(LinkStatus),
    Run(u64),
    Frame(Vec<u8>),
    Refusals(Vec<Refusal>),
}

/// Follows a game that [listens](crate::Recorder::listen), through any number of breaks and restarts.
/// It leaves when it is dropped.
#[derive(Debug)]
pub struct Link {
    messages: Receiver<Message>,
    status: LinkStatus,
    run: Option<u64>,
    refusals: Vec<Refusal>,
    /// Its thread ends when this is gone.
    _alive: Arc<()>,
}

impl Link {
    /// Starts to follow the game at `address`, which need not be running yet. `wake` is called, on
    /// another thread, whenever [`update`](Self::update) has something to take.
    pub fn connect(address: &str, token: Option<&str>, wake: impl Fn() + Send + 'static) -> Self {
        let (sender, messages) = mpsc::sync_channel(MAX_WAITING);
        let address = address.to_owned();
        let token = token.unwrap_or_default().to_owned();
        let alive = Arc::new(());
        let reader = LinkReader {
            address,
            token,
            sender,
            wake: Box::new(wake),
            link: Arc::downgrade(&alive),
        };
        let status =
            match thread::Builder::new().name("fsm-link".into()).spawn(move || reader.run()) {
                Ok(_) => LinkStatus::Waiting,
                Err(cause) => LinkStatus::Refused(format!("no thread can be started: {cause}")),
            };
        Self { messages, status, run: None, refusals: Vec::new(), _alive: alive }
    }

    /// As of the last [`update`](Self::update).
    pub fn status(&self) -> &LinkStatus {
        &self.status
    }

    /// The charts that the game's hot reload has [refused](fsm_core::hot::refusals).
    pub fn refusals(&self) -> &[Refusal] {
        &self.refusals
    }

    /// Adds what has come to `recording`, which starts as [`Recording::default`]. It never waits.
    pub fn update(&mut self, recording: &mut Recording) -> LinkUpdate {
        let mut news = LinkUpdate::Nothing;
        for message in self.messages.try_iter().take(2 * MAX_WAITING) {
            match message {
                Message::Status(LinkStatus::Waiting) if self.run.is_some() => {
                    self.status = LinkStatus::Lost;
                }
                Message::Status(status) => self.status = status,
                Message::Run(run) => {
                    self.status = LinkStatus::Following;
                    self.refusals.clear();
                    if self.run.replace(run).is_some_and(|earlier| earlier != run) {
                        return LinkUpdate::Restarted(Box::new(std::mem::take(recording)));
                    }
                }
                Message::Refusals(refusals) => self.refusals = refusals,
                Message::Frame(frame) => {
                    recording.take_in_frame(frame.into());
                    news = LinkUpdate::More;
                }
            }
        }
        news
    }
}

struct LinkReader {
    address: String,
    token: String,
    sender: SyncSender<Message>,
    wake: Box<dyn Fn() + Send>,
    link: Weak<()>,
}

impl LinkReader {
    fn run(&self) {
        let mut told = LinkStatus::Waiting;
        while self.is_wanted() {
            let status = match self.follow(&mut told) {
                Ok(why) => LinkStatus::Refused(why),
                Err(_) => LinkStatus::Waiting,
            };
            if std::mem::replace(&mut told, status) != told {
                _ = self.tell(Message::Status(told.clone()));
            }
            thread::sleep(RETRY_INTERVAL);
        }
    }

    /// One connection, to its end. Gives the reason if that was a refusal.
    fn follow(&self, told: &mut LinkStatus) -> io::Result<String> {
        let mut addresses = match self.address.to_socket_addrs() {
            Ok(addresses) => addresses,
            Err(cause) => {
                return Ok(format!(
                    "`{}` is no HOST:PORT that can be found: {cause}",
                    self.address
                ));
            }
        };
        let stream =
            addresses.find_map(|it| TcpStream::connect_timeout(&it, IDLE_TIMEOUT / 5).ok());
        let mut stream = stream.ok_or(io::ErrorKind::NotConnected)?;
        let run = match greeting::ask(&mut stream, &self.token)? {
            Answer::Welcome(run) => run,
            Answer::Refused(why) => return Ok(why),
        };
        stream.set_read_timeout(Some(IDLE_TIMEOUT))?;
        let mut stream = BufReader::new(stream);
        match preamble(&mut stream) {
            Err(crate::FileError::Io(error)) => return Err(error),
            Err(other) => return Ok(format!("the game's recording cannot be read: {other}")),
            Ok(_) => *told = LinkStatus::Following,
        }
        self.tell(Message::Run(run))?;
        while self.is_wanted() {
            match frame::read(&mut stream)? {
                (kind::HEARTBEAT, _) => {}
                (kind::REFUSALS, frame) => {
                    let Refusals(all) = frame::head_of(&frame).unwrap_or_default();
                    let all = all.into_iter().map(|[machine, source, why]| Refusal {
                        machine,
                        source,
                        why,
                    });
                    self.tell(Message::Refusals(all.collect()))?;
                }
                (_, frame) => self.tell(Message::Frame(frame))?,
            }
        }
        Err(io::ErrorKind::BrokenPipe.into())
    }

    fn is_wanted(&self) -> bool {
        self.link.strong_count() > 0
    }

    fn tell(&self, message: Message) -> io::Result<()> {
        self.sender.send(message).or(Err(io::ErrorKind::BrokenPipe))?;
        (self.wake)();
        Ok(())
    }
}
