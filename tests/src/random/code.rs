//! Random guards and actions.

use crate::Dice;

pub struct Coder<'a> {
    pub dice: &'a mut Dice,
    /// How many states there are, with the machine.
    pub states: usize,
    /// The share of actions that raise or send, in percent.
    pub posts: usize,
    /// The `i32` names in view besides the machine's own.
    pub numbers: Vec<String>,
}

impl Coder<'_> {
    pub fn block(&mut self, depth: usize) -> String {
        let in_view = self.numbers.len();
        let actions: Vec<String> = (0..=self.dice.below(3)).map(|_| self.action(depth)).collect();
        self.numbers.truncate(in_view);
        format!("{{ {} }}", actions.join(" "))
    }

    fn action(&mut self, depth: usize) -> String {
        if self.dice.percent(self.posts) {
            let event = if self.dice.percent(25) {
                format!("hit({})", self.number(1))
            } else {
                self.dice.pick(&["a", "b", "c"]).to_owned()
            };
            return match self.dice.below(7) {
                0..=2 => format!("raise {event};"),
                3 => format!("send {event};"),
                4..=5 => format!(
                    "send {event} after {};",
                    self.dice.pick(&["0", "1", "2", "3", "roll() % 5"])
                ),
                _ => format!("cancel {};", self.dice.pick(&["a", "b", "hit"])),
            };
        }
        match self.dice.below(10) {
            0..=1 if depth < 2 => {
                let branches: Vec<_> = (0..=self.dice.below(2))
                    .map(|_| format!("if {} {}", self.condition(1), self.block(depth + 1)))
                    .collect();
                branches.join(" else ")
                    + &if self.dice.percent(50) {
                        format!(" else {}", self.block(depth + 1))
                    } else {
                        String::new()
                    }
            }
            0..=3 => format!("note({}, mood);", self.number(1)),
            4 => {
                let name = self.dice.pick(&["x", "y"]);
                let value = self.number(2);
                self.numbers.push(name.to_owned());
                format!("let {name} = {value};")
            }
            5 => format!("up = {};", self.condition(1)),
            6 => self
                .dice
                .pick(&[
                    "mood = Mood::Cross;",
                    "mood = Mood::Calm;",
                    "f = f * 2.0 - n as f32;",
                    "f /= m as f32;",
                ])
                .to_owned(),
            _ => {
                let name =
                    Some(self.name()).filter(|name| name != "power").unwrap_or("n".to_owned());
                format!(
                    "{name} {} {};",
                    self.dice.pick(&["=", "=", "+=", "-=", "*=", "/=", "%="]),
                    self.number(2)
                )
            }
        }
    }

    fn name(&mut self) -> String {
        if !self.numbers.is_empty() && self.dice.percent(60) {
            self.dice.pick(&self.numbers)
        } else {
            self.dice.pick(&["n", "m"]).to_owned()
        }
    }

    pub fn number(&mut self, depth: usize) -> String {
        match self.dice.below(if depth == 0 { 5 } else { 9 }) {
            0..=1 => self.name(),
            2..=4 => self
                .dice
                .pick(&[
                    "0",
                    "1",
                    "3",
                    "TWO",
                    "-1",
                    "roll()",
                    "elapsed()",
                    "(f as i32)",
                    "(up as i32)",
                ])
                .to_owned(),
            5 => format!(
                "{}({}, {})",
                self.dice.pick(&["min", "max"]),
                self.number(depth - 1),
                self.number(depth - 1)
            ),
            6 => format!("-abs({})", self.number(depth - 1)),
            _ => {
                let [first, second] =
                    [(); 2].map(|()| self.dice.pick(&["+", "-", "*", "+", "-", "/", "%"]));
                format!(
                    "({} {first} {} {second} {})",
                    self.number(depth - 1),
                    self.number(0),
                    self.number(0)
                )
            }
        }
    }

    pub fn condition(&mut self, depth: usize) -> String {
        match self.dice.below(if depth == 0 { 7 } else { 10 }) {
            0..=1 => "flip()".to_owned(),
            2 => format!("in(S{})", 1 + self.dice.below(self.states - 1)),
            3 => {
                self.dice.pick(&["up", "!up", "mood == Mood::Cross", "f < 1.0", "false"]).to_owned()
            }
            4..=6 => format!(
                "{} {} {}",
                self.number(1),
                self.dice.pick(&["<", "<=", "==", "!=", ">", ">="]),
                self.number(0)
            ),
            7 => format!("!({})", self.condition(depth - 1)),
            _ => format!(
                "({} {} {})",
                self.condition(depth - 1),
                self.dice.pick(&["&&", "||"]),
                self.condition(depth - 1)
            ),
        }
    }
}
