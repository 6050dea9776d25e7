//! Runs the cases in a copy of this process, so that a hang, a full stack or spent memory is a
//! finding with a seed, like a panic.

use std::alloc::System;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{self, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, fs, panic, thread};

use fsm_tests::Dice;

#[global_allocator]
static MEMORY: cap::Cap<System> = cap::Cap::new(System, 256 << 20);

const TIME_A_CASE: Duration = Duration::from_secs(20);

/// That of a main thread on Windows.
const STACK: usize = 1 << 20;
const MAX_FINDINGS: usize = 10;

/// Tells the copy the seeds to try: the first, a space, and the one after the last.
const SEEDS: &str = "FSM_MUTATE_WORKER";
const REPORT: &str = "mutation case: ";

pub trait Reader {
    /// Good input, made worse.
    fn mutant(&self, dice: &mut Dice) -> Vec<u8>;

    /// Reads `input` and uses what comes of it. Says whether it was accepted.
    fn read(&self, input: &[u8], dice: &mut Dice) -> bool;
}

/// `name` is that of the calling test.
pub fn fuzz<R: Reader>(name: &str, cases: u64, reader: impl FnOnce() -> R + Send) {
    if let Ok(seeds) = env::var(SEEDS) {
        let (first, end) = seeds.split_once(' ').unwrap();
        return work(name, first.parse().unwrap()..end.parse().unwrap(), reader);
    }
    let setting = |name| env::var(name).ok().map(|it| it.parse::<u64>().expect("a whole number"));
    let first = setting("FSM_MUTATE_SEED");
    let seconds = setting("FSM_MUTATE_SECONDS");
    let mut run = Run {
        name,
        next: first.unwrap_or(0),
        end: seconds.map_or(first.map_or(cases, |seed| seed + 1), |_| u64::MAX),
        deadline: seconds.map(|seconds| Instant::now() + Duration::from_secs(seconds)),
        ..Run::default()
    };
    let findings = Vec::from_iter(std::iter::from_fn(|| run.next_finding()).take(MAX_FINDINGS));
    let Run { accepted, slowest: (time, seed), .. } = run;
    let tried = run.next - first.unwrap_or(0);
    println!("{name}: {tried} cases, {accepted} accepted; the slowest, {seed}, took {time:.1?}");
    assert!(findings.is_empty(), "{}", findings.join("\n"));
    assert!(first.is_some() || (1..tried).contains(&accepted), "the mutations prove little");
}

/// A file of this reader's own.
pub fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("mutation-{name}"))
}

fn work<R: Reader>(name: &str, seeds: std::ops::Range<u64>, reader: impl FnOnce() -> R + Send) {
    // A panic on a recorder's or a link's own thread counts too.
    let report_panic = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        report_panic(panic);
        process::exit(101);
    }));
    let try_all = || {
        let reader = reader();
        for seed in seeds {
            let dice = &mut Dice::new(seed);
            let input = reader.mutant(dice);
            fs::write(scratch(name), &input).unwrap();
            let start = Instant::now();
            let is_accepted = reader.read(&input, dice);
            println!("{REPORT}{is_accepted} {}", start.elapsed().as_micros());
        }
    };
    thread::scope(|scope| {
        thread::Builder::new().stack_size(STACK).spawn_scoped(scope, try_all).unwrap();
    });
}

#[derive(Default)]
struct Run<'a> {
    name: &'a str,
    next: u64,
    end: u64,
    deadline: Option<Instant>,
    accepted: u64,
    slowest: (Duration, u64),
}

impl Run<'_> {
    fn is_over(&self) -> bool {
        self.next >= self.end || self.deadline.is_some_and(|deadline| Instant::now() > deadline)
    }

    fn next_finding(&mut self) -> Option<String> {
        let mut worker = Command::new(env::current_exe().unwrap())
            .args(["--exact", self.name, "--nocapture"])
            .env(SEEDS, format!("{} {}", self.next, self.end))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let lines = worker.stdout.take().unwrap();
        let (sender, reports) = mpsc::channel();
        thread::spawn(move || {
            let lines = BufReader::new(lines).lines().map_while(Result::ok);
            let mut reports = lines.filter_map(|it| Some(it.split_once(REPORT)?.1.to_owned()));
            reports.try_for_each(|report| sender.send(report))
        });
        let mut failure = None;
        while failure.is_none() && !self.is_over() {
            match reports.recv_timeout(TIME_A_CASE) {
                Ok(report) => self.count(&report),
                Err(cause) => failure = Some(cause),
            }
        }
        _ = worker.kill();
        let status = worker.wait().unwrap();
        let cause = match failure? {
            RecvTimeoutError::Timeout => format!("it took over {TIME_A_CASE:?}"),
            RecvTimeoutError::Disconnected => format!("it crashed ({status})"),
        };
        let name = self.name;
        let seed = self.next;
        let kept = scratch(&format!("{name}-{seed}"));
        _ = fs::rename(scratch(name), &kept);
        self.next += 1;
        Some(format!("{name}, FSM_MUTATE_SEED={seed}: {cause}; the input is {}", kept.display()))
    }

    fn count(&mut self, report: &str) {
        let (is_accepted, micros) = report.split_once(' ').unwrap();
        self.accepted += u64::from(is_accepted == "true");
        let time = Duration::from_micros(micros.parse().unwrap());
        self.slowest = self.slowest.max((time, self.next));
        self.next += 1;
    }
}
