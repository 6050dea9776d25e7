//! The game's side. Each inspector has a thread that asks the recorder's thread what is new, so the
//! game's own threads never hear of it.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::net::{SocketAddr, TcpListener, TcpStream, ToSocketAddrs};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use fsm_core::hot::Refusal;

use super::greeting::{self, MAX_TOKEN_LENGTH};
use super::{HEARTBEAT_INTERVAL, IDLE_TIMEOUT, Refusals};
use crate::format::frame::{self, kind};
use crate::format::index::Definitions;
use crate::format::opening;
use crate::record::{DumpHandle, RetainedBlocks};
use crate::{Recorder, Tick, lock};

const MAX_INSPECTORS: usize = 8;

/// A stuck inspector keeps at most this much, and one block, from being freed.
const MAX_BATCH: usize = 1 << 20;
const MIN_REST: Duration = Duration::from_millis(50);

/// A draft is packed on the recorder's thread, which must have time left for the game's own blocks.
const REST_PER_WORK: u32 = 2 * MAX_INSPECTORS as u32;

/// How long a game that is ending lets its inspectors have the last ticks.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_millis(500);

impl Recorder {
    /// Lets inspectors on this computer follow the run: `fsm-inspector --connect ADDRESS`. Gives the
    /// address that it listens on, for when the port was 0.
    ///
    /// ```
    /// let recorder = fsm_record::Recorder::flight(64 << 20);
    /// # const LIVE_ADDRESS: &str = "127.0.0.1:0";
    /// recorder.listen(LIVE_ADDRESS)?;
    /// # Ok::<(), std::io::Error>(())
    /// ```
    ///
    /// The usual address is [`LIVE_ADDRESS`](crate::LIVE_ADDRESS). Any but a loopback address is
    /// refused: that needs [`listen_with_token`](Self::listen_with_token).
    pub fn listen(&self, address: impl ToSocketAddrs) -> io::Result<SocketAddr> {
        let addresses: Vec<SocketAddr> = address.to_socket_addrs()?.collect();
        if let Some(open) = addresses.iter().find(|address| !address.ip().is_loopback()) {
            let why = format!("other computers can reach {open}, so it needs `listen_with_token`");
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, why));
        }
        self.serve(&addresses[..], None)
    }

    /// As [`listen`](Self::listen), on any address, for inspectors that give `token`. Nothing is
    /// encrypted, the token included, so this is for a network that you trust.
    pub fn listen_with_token(
        &self,
        address: impl ToSocketAddrs,
        token: &str,
    ) -> io::Result<SocketAddr> {
        if !(1..=MAX_TOKEN_LENGTH).contains(&token.len()) || token.contains(char::is_control) {
            let why = format!("a token is one line of 1 to {MAX_TOKEN_LENGTH} bytes");
            return Err(io::Error::new(io::ErrorKind::InvalidInput, why));
        }
        self.serve(address, Some(token.to_owned()))
    }

    fn serve(&self, address: impl ToSocketAddrs, token: Option<String>) -> io::Result<SocketAddr> {
        let listener = TcpListener::bind(address)?;
        listener.set_nonblocking(true)?;
        let address = listener.local_addr()?;
        let dump_handle = self.dump_handle();
        let run = RandomState::new().hash_one((Instant::now(), std::process::id()));
        let server =
            Arc::new(Server { dump_handle, token, run, is_closing: AtomicBool::new(false) });
        lock(&self.servers().0).push(server.clone());
        spawn(move || server.accept(&listener))?;
        Ok(address)
    }
}

/// A recorder's servers.
#[derive(Default)]
pub struct Servers(Mutex<Vec<Arc<Server>>>);

impl Servers {
    /// Has each send what is left and let go of its port. A stuck inspector is not waited for.
    pub fn close(&self) {
        let servers = std::mem::take(&mut *lock(&self.0));
        // With no server there may be no clock either, as in a browser.
        let mut began = None;
        servers.iter().for_each(|server| server.is_closing.store(true, Relaxed));
        while servers.iter().any(|it| Arc::strong_count(it) > 1)
            && began.get_or_insert_with(Instant::now).elapsed() < SHUTDOWN_TIMEOUT
        {
            thread::sleep(MIN_REST / 10);
        }
    }
}

/// Each of its threads holds one reference, and so does the recorder.
struct Server {
    dump_handle: DumpHandle,
    token: Option<String>,
    /// Tells a game that was started again from one that was only out of reach.
    run: u64,
    is_closing: AtomicBool,
}

fn spawn(work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    thread::Builder::new().name("fsm-live".into()).spawn(work).map(drop)
}

impl Server {
    fn accept(self: Arc<Self>, listener: &TcpListener) {
        while !self.is_closing.load(Relaxed) {
            let Ok((mut stream, _)) = listener.accept() else {
                thread::sleep(MIN_REST);
                continue;
            };
            // Whatever goes wrong with one inspector ends its link, and is no concern of the game's.
            if Arc::strong_count(&self) < MAX_INSPECTORS + 2 {
                let server = self.clone();
                _ = spawn(move || _ = server.attend(&mut stream));
            } else if stream.set_nonblocking(true).is_ok() {
                _ = greeting::refuse(&mut stream, "the game has as many inspectors as it takes");
            }
        }
    }

    fn attend(&self, stream: &mut TcpStream) -> io::Result<()> {
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(IDLE_TIMEOUT))?;
        if !greeting::answer(stream, self.token.as_deref(), self.run)? {
            return Ok(());
        }
        stream.write_all(&opening())?;
        let mut sent = ClientProgress::default();
        let mut last_word = Instant::now();
        loop {
            let is_last = self.is_closing.load(Relaxed);
            let asked = Instant::now();
            let Some(kept) = self.dump_handle.since(sent.block.as_ref().map_or(0, |it| it.0))
            else {
                return Ok(());
            };
            let rest = (asked.elapsed() * REST_PER_WORK).clamp(MIN_REST, HEARTBEAT_INTERVAL * 2);
            let (mut frames, is_all) = sent.take_news(kept)?;
            frames.extend(sent.take_refusals());
            if frames.is_empty() && last_word.elapsed() >= HEARTBEAT_INTERVAL {
                frames.push(frame::frame(kind::HEARTBEAT, &(), &[])?.into());
            }
            for frame in frames {
                stream.write_all(&frame)?;
                last_word = Instant::now();
            }
            match (is_all, is_last) {
                (true, true) => return Ok(()),
                (true, false) => self.rest(rest),
                (false, _) => {}
            }
        }
    }

    fn rest(&self, how_long: Duration) {
        let until = Instant::now() + how_long;
        while Instant::now() < until && !self.is_closing.load(Relaxed) {
            thread::sleep(MIN_REST);
        }
    }
}

/// What one inspector has been sent.
#[derive(Default)]
struct ClientProgress {
    definitions: Arc<Definitions>,
    /// The last, which may have been a draft.
    block: Option<(Tick, Arc<[u8]>)>,
    refusals: Vec<Arc<Refusal>>,
}

impl ClientProgress {
    /// A frame with all of them, if they have changed.
    fn take_refusals(&mut self) -> Option<Arc<[u8]>> {
        self.refusals = Some(fsm_core::hot::refusals()).filter(|now| *now != self.refusals)?;
        let all =
            self.refusals.iter().map(|it| [&it.machine, &it.source, &it.why].map(String::clone));
        Some(frame::frame(kind::REFUSALS, &Refusals(all.collect()), &[]).ok()?.into())
    }

    /// The frames to send next, and whether they are all that there is.
    fn take_news(&mut self, kept: RetainedBlocks) -> io::Result<(Vec<Arc<[u8]>>, bool)> {
        let mut frames = Vec::new();
        let mut bytes = 0;
        if !Arc::ptr_eq(&self.definitions, &kept.definitions) {
            let fresh = kept.definitions.without(&self.definitions);
            frames.push(fresh.frame()?.into());
            self.definitions = kept.definitions;
        }
        for block in kept.blocks {
            if bytes >= MAX_BATCH {
                return Ok((frames, false));
            }
            if self.block.as_ref() != Some(&block) {
                bytes += block.1.len();
                frames.push(self.block.insert(block).1.clone());
            }
        }
        Ok((frames, true))
    }
}
