//! The live link, on real sockets on loopback.

use std::io::{Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use fsm_record::{Cause, Link, LinkStatus, LinkUpdate, Recorder, Recording, Tick, Track};

fsm_core::machine! {
    machine Lamp {
        state Off { after 3 -> On; }
        state On { after 2 -> Off; }
    }
}

const ANY_PORT: &str = "127.0.0.1:0";

struct Game {
    recorder: Recorder,
    track: Track,
    lamp: Lamp,
    noise: u64,
}

impl Game {
    fn new(recorder: Recorder) -> Self {
        let mut track = recorder.track(Lamp::TABLE.source);
        let lamp = Lamp::new_with(Default::default(), &mut (), &mut track);
        Self { recorder, track, lamp, noise: 1 }
    }

    fn listening(address: &str) -> (Self, SocketAddr) {
        let game = Self::new(Recorder::options().lossless().stream(std::io::sink()));
        let address = game.recorder.listen(address).unwrap();
        (game, address)
    }

    fn play_to(&mut self, tick: Tick) {
        while self.recorder.now() < tick {
            self.recorder.tick();
            self.lamp.tick_with(&mut (), &mut self.track);
        }
    }

    /// Plays on, showing about a megabyte that cannot be packed for each of `megabytes`.
    fn flood(&mut self, megabytes: u64) {
        for _ in 0..megabytes * 300 {
            self.play_to(self.recorder.now() + 1);
            let letters = (0..4000).map(|_| {
                self.noise = self.noise.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                char::from((self.noise >> 57) as u8)
            });
            self.track.show_text("noise", &letters.collect::<String>());
        }
    }
}

struct Inspector {
    link: Link,
    recording: Recording,
    earlier: Vec<Recording>,
}

impl Inspector {
    fn new(address: SocketAddr, token: Option<&str>) -> Self {
        let link = Link::connect(&address.to_string(), token, || ());
        Self { link, recording: Recording::default(), earlier: Vec::new() }
    }

    fn wait(&mut self, until: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !until(self) {
            assert!(
                start.elapsed().as_secs() < 120,
                "{}, {:?}",
                self.link.status(),
                self.recording
            );
            thread::sleep(Duration::from_millis(5));
            if let LinkUpdate::Restarted(earlier) = self.link.update(&mut self.recording) {
                self.earlier.push(*earlier);
            }
        }
    }

    fn follow_to(&mut self, tick: Tick) {
        self.wait(|it| it.recording.last_tick() == tick);
    }

    fn refusal(&mut self) -> String {
        self.wait(|it| matches!(it.link.status(), LinkStatus::Refused(_)));
        self.link.status().to_string()
    }
}

fn transitions(recording: &Recording) -> usize {
    recording.agents().next().unwrap().transitions(recording.ticks()).count()
}

#[test]
fn an_inspector_joins_late_follows_to_the_last_tick_and_saves_it_all() {
    let (mut game, address) = Game::listening(ANY_PORT);
    game.play_to(700);
    let mut inspector = Inspector::new(address, None);
    inspector.follow_to(700);
    game.play_to(703);
    inspector.follow_to(703);
    game.play_to(1000);
    game.recorder.finish().unwrap();
    inspector.follow_to(1000);
    inspector.wait(|it| *it.link.status() == LinkStatus::Lost);

    let mut file = Vec::new();
    inspector.recording.write(&mut file).unwrap();
    let saved = Recording::read(std::io::Cursor::new(file)).unwrap();
    assert_eq!((saved.ticks(), transitions(&saved), saved.gaps()), (0..=1000, 400, Vec::new()));
}

#[test]
fn a_game_that_is_started_again_is_a_new_recording() {
    let (mut game, address) = Game::listening(ANY_PORT);
    let mut inspector = Inspector::new(address, None);
    game.play_to(50);
    inspector.follow_to(50);
    drop(game);
    let (mut game, _) = Game::listening(&address.to_string());
    game.play_to(20);
    inspector.follow_to(20);
    assert_eq!(inspector.earlier.iter().map(Recording::last_tick).collect::<Vec<_>>(), [50]);
}

/// Stands between an inspector and the game at `game`. The list holds the wires, to be cut.
fn relay(game: SocketAddr) -> (SocketAddr, Arc<Mutex<Vec<TcpStream>>>) {
    let listener = TcpListener::bind(ANY_PORT).unwrap();
    let wires = Arc::<Mutex<Vec<_>>>::default();
    let answer = (listener.local_addr().unwrap(), wires.clone());
    thread::spawn(move || {
        for near in listener.incoming().flatten() {
            let Ok(far) = TcpStream::connect(game) else { return };
            for (from, to) in [(&near, &far), (&far, &near)] {
                let [mut from, mut to] = [from, to].map(|it| it.try_clone().unwrap());
                thread::spawn(move || std::io::copy(&mut from, &mut to));
            }
            wires.lock().unwrap().extend([near, far]);
        }
    });
    answer
}

#[test]
fn after_a_break_the_same_run_goes_on_with_nothing_lost_or_doubled() {
    let (mut game, address) = Game::listening(ANY_PORT);
    let (address, wires) = relay(address);
    let mut inspector = Inspector::new(address, None);
    game.play_to(600);
    inspector.follow_to(600);
    wires.lock().unwrap().drain(..).for_each(|wire| _ = wire.shutdown(Shutdown::Both));
    game.play_to(1500);
    inspector.follow_to(1500);
    assert!(inspector.earlier.is_empty() && inspector.recording.gaps().is_empty());
    assert_eq!(transitions(&inspector.recording), 600);
}

#[test]
fn what_a_stalled_inspector_misses_is_a_gap_and_the_game_loses_nothing() {
    let (mut game, address) = Game::listening(ANY_PORT);
    let mut inspector = Inspector::new(address, None);
    // An inspector that takes in nothing stops reading, once its own queue is full.
    game.play_to(100_000);
    inspector.wait(|it| *it.link.status() == LinkStatus::Following);
    game.play_to(200_000);
    game.flood(48);
    assert!(game.recorder.problems().is_empty());
    inspector.follow_to(game.recorder.now());
    let gaps = inspector.recording.gaps();
    assert!(!gaps.is_empty() && gaps.iter().all(|gap| gap.cause == Cause::Missing), "{gaps:?}");
}

#[test]
fn silent_and_rude_clients_are_sent_away_and_change_nothing() {
    let (mut game, address) = Game::listening(ANY_PORT);
    let mut browser = TcpStream::connect(address).unwrap();
    browser.write_all(b"GET / HTTP/1.1\r\n").unwrap();
    let mut reply = String::new();
    browser.read_to_string(&mut reply).unwrap();
    assert_eq!(reply, "NO this is a live link for fsm-inspector\n");

    let silent: Vec<_> = (0..20).map(|_| TcpStream::connect(address).unwrap()).collect();
    for greeting in [&b""[..], b"FSMLIVE 1 \n"] {
        let mut babbler = TcpStream::connect(address).unwrap();
        _ = babbler.write_all(&[greeting, &[0xf5; 10_000]].concat());
    }
    game.play_to(1000);
    let mut inspector = Inspector::new(address, None);
    inspector.follow_to(1000);
    assert_eq!(transitions(&inspector.recording), 400);
    drop(silent);
    game.recorder.finish().unwrap();
}

#[test]
fn any_address_but_loopback_needs_a_token_and_the_token_is_checked() {
    let mut game = Game::new(Recorder::flight(1 << 20));
    assert!(
        game.recorder.listen("0.0.0.0:0").unwrap_err().to_string().contains("listen_with_token")
    );
    assert!(game.recorder.listen_with_token(ANY_PORT, "").is_err());
    let address = game.recorder.listen_with_token(ANY_PORT, "open sesame").unwrap();
    game.play_to(10);
    assert_eq!(Inspector::new(address, None).refusal(), "the game needs a token");
    assert_eq!(Inspector::new(address, Some("open")).refusal(), "the token is wrong");
    Inspector::new(address, Some("open sesame")).follow_to(10);
}

#[test]
fn something_else_on_the_port_is_named_as_such() {
    let listener = TcpListener::bind(ANY_PORT).unwrap();
    let mut inspector = Inspector::new(listener.local_addr().unwrap(), None);
    let (mut stream, _) = listener.accept().unwrap();
    stream.write_all(b"220 mail ready\r\n").unwrap();
    assert_eq!(inspector.refusal(), "what listens there is no game's recorder");
}
