//! Interleaved rounds, and their table.

use std::fmt::Write;
use std::time::Instant;

use crate::crowd::{Checksum, Contender};

pub struct Race {
    pub agents: u32,
    /// In a round.
    pub ticks: u32,
    pub rounds: u32,
}

impl Race {
    /// The table, or who did other work than the first.
    pub fn run(&self, contenders: &[Contender]) -> Result<String, String> {
        let mut crowds: Vec<_> = contenders.iter().map(|it| (it.spawn)(self.agents)).collect();
        let mut times = vec![Vec::new(); crowds.len()];
        for round in 0..self.rounds as usize {
            let mut sums = vec![Checksum::default(); crowds.len()];
            // Each round starts with another, so that none always follows the same one.
            for at in (0..crowds.len()).map(|turn| (turn + round) % sums.len()).collect::<Vec<_>>()
            {
                let start = Instant::now();
                crowds[at].run(self.ticks);
                let work = f64::from(self.agents) * f64::from(self.ticks);
                times[at].push(start.elapsed().as_secs_f64() * 1e9 / work);
                sums[at] = crowds[at].checksum();
            }
            let agrees = |(sum, contender): (&Checksum, &Contender)| {
                sum.hash == sums[0].hash
                    || contender.is_approximate && sum.is_within_a_tenth_of(sums[0])
            };
            if let Some(at) = sums.iter().zip(contenders).position(|it| !agrees(it)) {
                let first = contenders[0].name;
                let other = contenders[at].name;
                return Err(format!("in round {round}, `{other}` did other work than `{first}`"));
            }
        }
        Ok(table(contenders, &times))
    }
}

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// A ratio is the median of the rounds' own ratios, which a slow spell of the computer leaves alone.
fn table(contenders: &[Contender], times: &[Vec<f64>]) -> String {
    let mut table = String::new();
    for (contender, own) in contenders.iter().zip(times) {
        let nanos = median(own.iter().copied());
        _ = write!(table, "  {:18} {nanos:8.2} ns", contender.name);
        for (at, rival) in contenders.iter().enumerate() {
            if at == 0 || contender.rivals.contains(&rival.name) {
                let ratio = median(own.iter().zip(&times[at]).map(|(own, other)| own / other));
                _ = write!(table, " {ratio:9.2} × {}", rival.name);
            }
        }
        table.push('\n');
    }
    table
}
