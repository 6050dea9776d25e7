//! A game with no engine: a loop at the chart's rate, with hot reload, the live link and a save.
//!
//! ```sh
//! cargo run -p fsm-record --example lighthouse -- lighthouse.json    # a second run resumes the first
//! cargo run -p fsm-inspector -- --connect
//! cargo run -p fsm-editor -- crates/fsm-record/examples/lighthouse.fsm    # each save changes the game
//! ```

use std::convert::Infallible;
use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use fsm_core::Save;
use fsm_core::hot::{Hot, Reloader};
use fsm_record::{LIVE_ADDRESS, Recorder, Track};

fsm_core::machine!("examples/lighthouse.fsm");

struct Coast {
    minute: u32,
}

impl keeper::Host for Coast {
    fn is_dark(&mut self) -> bool {
        self.minute % 120 >= 30
    }

    fn lamp(&mut self, is_lit: bool) {
        println!("minute {}: the lamp is {}", self.minute, if is_lit { "lit" } else { "out" });
    }
}

struct Game {
    reloader: Reloader<Keeper>,
    coast: Coast,
    keeper: Hot<Keeper>,
    track: Track,
}

impl Game {
    fn open(saved: Option<&str>, recorder: &Recorder) -> Result<Self, Box<dyn Error>> {
        let reloader = Reloader::new();
        let mut track = recorder.track(Keeper::TABLE.source);
        let mut coast = Coast { minute: 0 };
        let keeper = match saved {
            Some(json) => {
                let save: Save;
                (coast.minute, save) = serde_json::from_str(json)?;
                Hot::restore(&reloader, &save)?
            }
            None => Hot::new_with(&reloader, reloader.default_vars(), &mut coast, &mut track),
        };
        Ok(Self { reloader, coast, keeper, track })
    }

    fn tick(&mut self) {
        self.reloader.poll().for_each(|notice| eprintln!("{notice}"));
        self.coast.minute += 1;
        self.keeper.tick_with(&mut self.coast, &mut self.track);
    }

    fn save(&self) -> serde_json::Result<String> {
        serde_json::to_string(&(self.coast.minute, &self.keeper))
    }
}

fn main() -> ExitCode {
    let Err(problem) = play();
    eprintln!("error: {problem}");
    ExitCode::FAILURE
}

fn play() -> Result<Infallible, Box<dyn Error>> {
    let file = std::env::args_os().nth(1);
    let file = file.as_deref().map(Path::new);
    let saved = file.filter(|file| file.exists()).map(std::fs::read_to_string).transpose()?;
    let recorder = Recorder::flight(16 << 20);
    if let Err(cause) = recorder.listen(LIVE_ADDRESS) {
        eprintln!("playing with no live link, as {LIVE_ADDRESS} cannot be opened: {cause}");
    }
    let mut game = Game::open(saved.as_deref(), &recorder)?;
    loop {
        recorder.tick();
        game.tick();
        if let Some(file) = file.filter(|_| game.coast.minute.is_multiple_of(10)) {
            fsm_record::replace_file(file, game.save()?.as_bytes())?;
        }
        std::thread::sleep(Duration::from_secs(1) / game.reloader.rate());
    }
}

#[test]
fn a_resumed_game_goes_on_as_the_first_would() {
    let recorder = Recorder::options().in_memory();
    let mut first = Game::open(None, &recorder).unwrap();
    (0..65).for_each(|_| first.tick());
    assert_eq!(first.keeper.state(), Some(keeper::State::Refill));
    let mut second = Game::open(Some(&first.save().unwrap()), &recorder).unwrap();
    for game in [&mut first, &mut second] {
        (0..10).for_each(|_| game.tick());
        assert_eq!(game.keeper.vars().oil, 25);
    }
}
