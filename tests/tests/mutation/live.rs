//! Each end of the live link against a mock of the other, on loopback.

use std::io::{Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::mpsc;

use fsm_record::{Link, LinkStatus, Recorder, Recording};
use fsm_tests::Dice;

use crate::harness::Reader;
use crate::mutate;
use crate::recordings::{Files, put_to_use};

const ANY_PORT: &str = "127.0.0.1:0";
const WELCOME: &str = "RUN 7\n";
const GREETING: &str = "FSMLIVE 1 open sesame\n";

pub struct MockGame(Files);

impl MockGame {
    pub fn new() -> Self {
        Self(Files::new())
    }
}

impl Reader for MockGame {
    fn mutant(&self, dice: &mut Dice) -> Vec<u8> {
        let answer = match dice.percent(10) {
            true => mutate::text(&[WELCOME.into(), "NO the token is wrong\n".into()], dice),
            false => WELCOME.into(),
        };
        [answer, self.0.mutant(dice)].concat()
    }

    fn read(&self, input: &[u8], dice: &mut Dice) -> bool {
        let listener = TcpListener::bind(ANY_PORT).unwrap();
        let (wake, woken) = mpsc::channel();
        let address = listener.local_addr().unwrap().to_string();
        let mut link = Link::connect(&address, None, move || _ = wake.send(()));
        let (mut stream, _) = listener.accept().unwrap();
        // The link may hang up at any byte.
        _ = stream.write_all(input).and_then(|()| stream.shutdown(Shutdown::Write));
        _ = stream.read_to_end(&mut Vec::new());
        // It has hung up, so all that it took is waiting.
        let mut recording = Recording::default();
        woken.try_iter().for_each(|()| _ = link.update(&mut recording));
        if let LinkStatus::Refused(why) = link.status() {
            assert!(!why.contains(char::is_control), "{why:?}");
        }
        put_to_use(&recording, dice);
        recording.agents().len() > 0
    }
}

pub struct MockInspector {
    game: Recorder,
    address: SocketAddr,
}

impl MockInspector {
    pub fn new() -> Self {
        let game = Recorder::flight(1 << 20);
        Self { address: game.listen_with_token(ANY_PORT, "open sesame").unwrap(), game }
    }
}

impl Reader for MockInspector {
    fn mutant(&self, dice: &mut Dice) -> Vec<u8> {
        // What follows the first line is never read.
        mutate::text(&[GREETING.into(), GREETING.repeat(2)], dice)
    }

    fn read(&self, input: &[u8], _: &mut Dice) -> bool {
        self.game.tick();
        let mut stream = TcpStream::connect(self.address).unwrap();
        let mut answer = [0; 4];
        _ = stream.write_all(input).and_then(|()| stream.shutdown(Shutdown::Write));
        let is_welcome = stream.read_exact(&mut answer).is_ok() && answer == *b"RUN ";
        assert!(!is_welcome || input.starts_with(GREETING.as_bytes()), "a stranger was let in");
        assert!(self.game.problems().is_empty());
        is_welcome
    }
}
